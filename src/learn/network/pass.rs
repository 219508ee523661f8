//! A batch of rows on its way through a network, forward and back.

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Simd, WithSimd};

use super::kernels::{LANE, Lane, Scalars, Target, add_sparse_outer, add_sparse_product, multiply};
use super::layer::LayerParts;
use crate::learn::{Layer, Network, Score};
use crate::simd;
use crate::tables::Cell;

/// With fewer rows, copying them into a matrix costs more than the dense kernel saves.
const FEWEST_FULL_ROWS: usize = 6;

/// Rows that go through a network together.
pub type Batch<'a> = [&'a [Cell<f32>]];

/// The buffers of a pass. They are reused from batch to batch.
#[derive(Default)]
pub struct Pass {
    /// For each layer, what its units gave for each row.
    outputs: Vec<Vec<Lane>>,
    /// For each layer, the slope of each row's loss in each unit's sum.
    errors: Vec<Vec<Lane>>,
    /// One layer's weights, by output instead of by input.
    transposed: Vec<Lane>,
    /// The batch as a matrix, if its rows have a cell in every column. Otherwise empty.
    full_rows: Vec<f32>,
    /// What every row of a layer's sums starts from.
    start: Vec<Lane>,
    /// A 1 for each row of a batch: the input of every bias.
    ones: Vec<Cell<f32>>,
    answer: Vec<f64>,
}

/// Makes `lanes` so many zeros.
fn reset(lanes: &mut Vec<Lane>, length: usize) {
    lanes.clear();
    lanes.resize(length, Lane::default());
}

impl Pass {
    /// Runs a batch through the network. [`Self::outputs`] then has the results.
    pub fn forward(&mut self, network: &Network, batch: &Batch) {
        self.forward_sharing(network, &[], batch);
    }

    /// Runs rows that all begin with the `shared` cells, whose work is done only once.
    pub fn forward_sharing(&mut self, network: &Network, shared: &[Cell<f32>], batch: &Batch) {
        self.outputs.resize_with(network.layers.len(), Vec::new);
        self.copy_if_full(batch, network.layers[0].inputs());
        simd::arch().dispatch(Forward { pass: self, network, shared, batch });
    }

    /// Rows that have a cell in every column go faster as a matrix, and give the same sums.
    fn copy_if_full(&mut self, batch: &Batch, columns: usize) {
        if batch.len() < FEWEST_FULL_ROWS || batch.iter().any(|row| row.len() != columns) {
            self.full_rows.clear();
            return;
        }

        self.full_rows.resize(batch.len() * columns, 0.0);
        let mut misplaced = 0;
        for (index, row) in batch.iter().enumerate() {
            let values = &mut self.full_rows[index * columns..][..row.len()];
            for place in 0..row.len() {
                let (column, value) = row[place];
                misplaced |= column ^ place as u32;
                values[place] = value;
            }
        }
        if misplaced != 0 {
            self.full_rows.clear();
        }
    }

    /// The last layer's sums for a row of the last batch.
    #[inline]
    pub fn outputs(&self, network: &Network, row: usize) -> &[f32] {
        last_sums(&self.outputs, network, row)
    }

    /// Runs a batch forward and adds its loss and right answers to the score.
    pub fn judge(&mut self, network: &Network, batch: &Batch, targets: &[f32], score: &mut Score) {
        self.forward(network, batch);

        self.clear_errors(network, batch.len());
        let last = network.layers.len() - 1;
        let width = network.layers[last].width();
        for (row, errors) in self.errors[last].chunks_exact_mut(width).enumerate() {
            network.output.read(last_sums(&self.outputs, network, row), &mut self.answer);
            network.output.judge(&self.answer, targets[row], cast_slice_mut(errors), score);
        }
    }

    /// Sets the errors of the last layer to 0 for so many rows.
    #[inline]
    pub fn clear_errors(&mut self, network: &Network, rows: usize) {
        let last = network.layers.len() - 1;
        self.errors.resize_with(last + 1, Vec::new);
        reset(&mut self.errors[last], rows * network.layers[last].width());
    }

    /// The slope of a row's loss in each of its [`Self::outputs`], for a caller with a loss of its
    /// own to fill in.
    #[inline]
    pub fn errors_mut(&mut self, network: &Network, row: usize) -> &mut [f32] {
        let last = network.layers.len() - 1;
        let layer = &network.layers[last];
        &mut cast_slice_mut(&mut self.errors[last][row * layer.width()..])[..layer.outputs()]
    }

    /// Adds the gradient of the summed loss of the batch whose errors were just set.
    pub fn add_gradient(&mut self, network: &Network, batch: &Batch, gradient: &mut [Layer]) {
        simd::arch().dispatch(Backward { pass: self, network, batch, gradient });
    }
}

#[inline]
fn last_sums<'a>(outputs: &'a [Vec<Lane>], network: &Network, row: usize) -> &'a [f32] {
    let last = network.layers.len() - 1;
    let layer = &network.layers[last];
    &cast_slice(&outputs[last][row * layer.width()..])[..layer.outputs()]
}

/// The arguments of a forward pass. pulp calls `with_simd` with the CPU's best instructions.
struct Forward<'a> {
    pass: &'a mut Pass,
    network: &'a Network,
    shared: &'a [Cell<f32>],
    batch: &'a Batch<'a>,
}

impl WithSimd for Forward<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { pass, network, shared, batch } = self;
        for (depth, layer) in network.layers.iter().enumerate() {
            let (earlier, later) = pass.outputs.split_at_mut(depth);
            let sums = &mut later[0];
            let LayerParts { weights, biases } = layer.parts();
            let width = layer.width();
            let is_hidden = depth + 1 < network.layers.len();
            sums.resize(batch.len() * width, Lane::default());

            // Every row starts from the biases and the shared cells.
            let mut start = biases;
            if depth == 0 && !shared.is_empty() {
                pass.start.resize(width, Lane::default());
                add_sparse_product(simd, &mut pass.start, Some(biases), shared, weights);
                start = &pass.start;
            }

            if let Some(inputs) = dense_inputs(network, &pass.full_rows, earlier) {
                let columns = if is_hidden { width * LANE } else { layer.outputs() };
                multiply(
                    simd,
                    Target { sums, width, columns, start: Some(start) },
                    inputs,
                    weights,
                );
            } else {
                for (index, cells) in batch.iter().enumerate() {
                    let row_sums = &mut sums[index * width..][..width];
                    add_sparse_product(simd, row_sums, Some(start), cells, weights);
                }
            }

            if is_hidden {
                network.activation.apply(cast_slice_mut(sums));
            }
        }
    }
}

/// What goes into the layer after the `earlier` ones. `None` if that is the batch's sparse rows.
#[inline(always)]
fn dense_inputs<'a>(
    network: &Network,
    full_rows: &'a [f32],
    earlier: &'a [Vec<Lane>],
) -> Option<Scalars<'a, false>> {
    match earlier.last() {
        Some(outputs) => {
            let width = network.layers[earlier.len() - 1].width();
            Some(Scalars::new(cast_slice(outputs), width * LANE))
        }
        None if full_rows.is_empty() => None,
        None => Some(Scalars::new(full_rows, network.layers[0].inputs())),
    }
}

/// The arguments of a backward pass.
struct Backward<'a> {
    pass: &'a mut Pass,
    network: &'a Network,
    batch: &'a Batch<'a>,
    gradient: &'a mut [Layer],
}

impl WithSimd for Backward<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { pass, network, batch, gradient } = self;
        for row in pass.ones.len()..batch.len() {
            pass.ones.push((row as u32, 1.0));
        }

        for (depth, layer) in network.layers.iter().enumerate().rev() {
            let (earlier, later) = pass.errors.split_at_mut(depth);
            let errors = &later[0];
            let slopes = gradient[depth].parts_mut();
            let width = layer.width();

            // A weight's slope is its input times its unit's error. A bias has the input 1.
            add_sparse_product(simd, slopes.biases, None, &pass.ones[..batch.len()], errors);
            if let Some(inputs) = dense_inputs(network, &pass.full_rows, &pass.outputs[..depth]) {
                let columns = layer.outputs();
                let target = Target { sums: slopes.weights, width, columns, start: None };
                multiply(simd, target, inputs.transposed(), errors);
            } else {
                for (index, cells) in batch.iter().enumerate() {
                    let row_errors = &errors[index * width..][..width];
                    add_sparse_outer(simd, slopes.weights, cells, row_errors);
                }
            }

            // The errors go back through the weights to the layer before.
            let Some(input_errors) = earlier.last_mut() else { return };
            let inputs = &pass.outputs[depth - 1];
            let input_width = network.layers[depth - 1].width();
            transpose(layer, input_width, &mut pass.transposed);
            reset(&mut pass.start, input_width);
            input_errors.resize(inputs.len(), Lane::default());
            let target = Target {
                sums: input_errors,
                width: input_width,
                columns: input_width * LANE,
                start: Some(&pass.start),
            };
            let errors = Scalars::new(cast_slice(errors), width * LANE);
            multiply(simd, target, errors, &pass.transposed);
            network.activation.pass_back(cast_slice_mut(input_errors), cast_slice(inputs));
        }
    }
}

/// Sets `transposed` to the layer's weights, with a row of `input_width` lanes for each output.
#[inline(always)]
fn transpose(layer: &Layer, input_width: usize, transposed: &mut Vec<Lane>) {
    reset(transposed, layer.outputs() * input_width);
    let transposed: &mut [f32] = cast_slice_mut(transposed);
    for (input, row) in layer.parts().weights.chunks_exact(layer.width()).enumerate() {
        let row: &[f32] = cast_slice(row);
        for (output, &weight) in row[..layer.outputs()].iter().enumerate() {
            transposed[output * input_width * LANE + input] = weight;
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2, s};

    use super::*;
    use crate::learn::testing::noisy_table;
    use crate::learn::{Activation, Shape};
    use crate::tables::sparse::dense;

    /// The loss of one row, computed plainly and in double precision.
    fn plain_loss(network: &Network, layers: &[Array2<f64>], row: &[Cell], class: usize) -> f64 {
        let mut values = Array1::from(dense(row, 5));
        for (depth, weights) in layers.iter().enumerate() {
            values = values.dot(&weights.slice(s![..-1, ..])) + weights.row(weights.nrows() - 1);
            if depth + 1 < layers.len() {
                values.mapv_inplace(|sum| match network.activation {
                    Activation::Relu => sum.max(0.0),
                    Activation::Tanh => sum.tanh(),
                    Activation::Sigmoid => 1.0 / (1.0 + (-sum).exp()),
                });
            }
        }
        if network.output.is_number() {
            let is_squashed = network.activation == Activation::Sigmoid;
            let predicted = if is_squashed { 1.0 / (1.0 + (-values[0]).exp()) } else { values[0] };
            return (predicted - class as f64).powi(2);
        }
        let logits = if values.len() == 1 { vec![0.0, values[0]] } else { values.to_vec() };
        logits.iter().map(|logit| logit.exp()).sum::<f64>().ln() - logits[class]
    }

    /// Compares each slope with the change in the loss when that weight is moved a little.
    fn check_gradient(network: &Network, classes: usize) {
        let table = noisy_table(7, 1);
        let rows = table.rows.filter_map(|(column, value)| Some((column, value as f32)));
        let batch: Vec<_> = rows.iter().collect();
        let targets: Vec<f32> = (0..7).map(|row| (row % classes) as f32).collect();

        let mut pass = Pass::default();
        let mut gradient = network.zeros();
        pass.judge(network, &batch, &targets, &mut Score::default());
        pass.add_gradient(network, &batch, &mut gradient);

        let mut layers: Vec<_> =
            network.layers.iter().map(|layer| layer.weights().mapv(f64::from)).collect();
        for (depth, sums) in gradient.iter().enumerate() {
            for (place, &found) in sums.weights().indexed_iter() {
                let mut loss_after = |change: f64| {
                    layers[depth][place] += change;
                    let loss =
                        |row| plain_loss(network, &layers, table.rows.row(row), row % classes);
                    (0..7).map(loss).sum::<f64>()
                };
                let slope = (loss_after(1e-6) - loss_after(-2e-6)) / 2e-6;
                loss_after(1e-6);
                assert!(
                    (slope - f64::from(found)).abs() < 1e-4,
                    "{} {depth} {place:?}: {found} {slope}",
                    network.activation
                );
            }
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        for &activation in Activation::ALL {
            let shape = |hidden| Shape { hidden, activation, ..Shape::default() };
            for (hidden, classes) in [(vec![], 2), (vec![100, 7], 2), (vec![9, 35, 3], 3)] {
                check_gradient(&Network::random(5, &shape(hidden), classes, 1).unwrap(), classes);
            }
            check_gradient(&Network::random_for_a_number(5, &shape(vec![6]), 1).unwrap(), 2);
        }
    }
}
