//! The weights of one layer: a row for each input, then a row of biases, each padded with zeros to whole lanes.

use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};

use super::kernels::{LANE, Lane};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Layer {
    lanes: Array2<Lane>,
    outputs: usize,
}

impl Layer {
    pub(super) fn zeros(inputs: usize, outputs: usize) -> Self {
        Self { lanes: Array2::default((inputs + 1, outputs.div_ceil(LANE))), outputs }
    }

    /// The last row of `weights` holds the biases.
    pub(super) fn new(weights: &Array2<f32>) -> Self {
        let mut layer = Self::zeros(weights.nrows() - 1, weights.ncols());
        for ((input, output), &weight) in weights.indexed_iter() {
            layer.lanes[(input, output / LANE)].0[output % LANE] = weight;
        }
        layer
    }

    pub fn inputs(&self) -> usize {
        self.lanes.nrows() - 1
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The weights by input and output, with the biases as the last row.
    pub fn weights(&self) -> ArrayView2<'_, f32> {
        let padded = ArrayView2::from_shape(
            (self.inputs() + 1, self.width() * LANE),
            bytemuck::cast_slice(self.all()),
        );
        padded.expect("a row is whole lanes").slice_move(s![.., ..self.outputs])
    }

    /// Adds another layer of the same size, and clears that.
    pub fn absorb(&mut self, other: &mut Self) {
        let (sums, parts): (&mut [f32], &mut [f32]) =
            (bytemuck::cast_slice_mut(self.all_mut()), bytemuck::cast_slice_mut(other.all_mut()));
        sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += std::mem::take(part));
    }

    /// Clears the weights that lead from one of `groups` equal runs of inputs to another's run of outputs.
    pub(super) fn separate(&mut self, groups: usize) {
        let (inputs, outputs, width) = (self.inputs(), self.outputs, self.width());
        for (input, row) in self.parts_mut().0.chunks_exact_mut(width).enumerate() {
            let (row, group): (&mut [f32], _) =
                (bytemuck::cast_slice_mut(row), input * groups / inputs);
            row[..group * outputs / groups].fill(0.0);
            row[(group + 1) * outputs / groups..].fill(0.0);
        }
    }

    /// The lanes in a row.
    pub(super) fn width(&self) -> usize {
        self.lanes.ncols()
    }

    pub(super) fn all(&self) -> &[Lane] {
        self.lanes.as_slice().expect("lanes are stored row by row")
    }

    pub(super) fn all_mut(&mut self) -> &mut [Lane] {
        self.lanes.as_slice_mut().expect("lanes are stored row by row")
    }

    /// The inputs' rows and the row of biases.
    pub(super) fn parts(&self) -> (&[Lane], &[Lane]) {
        self.all().split_at(self.inputs() * self.width())
    }

    pub(super) fn parts_mut(&mut self) -> (&mut [Lane], &mut [Lane]) {
        let biases_start = self.inputs() * self.width();
        self.all_mut().split_at_mut(biases_start)
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    weights: Vec<Vec<f32>>,
    biases: Vec<f32>,
}

impl From<Layer> for Stored {
    fn from(layer: Layer) -> Self {
        let mut weights: Vec<Vec<f32>> =
            layer.weights().rows().into_iter().map(|row| row.to_vec()).collect();
        Self { biases: weights.pop().unwrap_or_default(), weights }
    }
}

impl TryFrom<Stored> for Layer {
    type Error = &'static str;

    fn try_from(Stored { mut weights, biases }: Stored) -> Result<Self, Self::Error> {
        let outputs = biases.len();
        weights.push(biases);
        if outputs == 0
            || weights
                .iter()
                .any(|row| row.len() != outputs || row.iter().any(|weight| !weight.is_finite()))
        {
            return Err("a layer needs one finite weight for each input and bias");
        }
        Ok(Self::new(&Array2::from_shape_fn((weights.len(), outputs), |(input, output)| {
            weights[input][output]
        })))
    }
}
