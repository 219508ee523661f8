//! The Adam optimiser (Kingma and Ba 2015), with an L2 penalty on the weights but not on the biases.

use bytemuck::{cast_slice_mut, fill_zeroes};

use super::{Layer, Network};
use crate::simd::dispatched;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Smaller values become 0, because subnormal numbers are very slow on some CPUs.
const NEGLIGIBLE: f32 = 1e-18;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Adam {
    means: Vec<Layer>,
    squares: Vec<Layer>,
    steps: u32,
}

impl Adam {
    pub fn new(network: &Network) -> Self {
        Self { means: network.zeros(), squares: network.zeros(), steps: 0 }
    }

    /// Whether this was made for a network of the same sizes.
    pub fn fits(&self, network: &Network) -> bool {
        let sizes = |layers: &[Layer]| {
            layers.iter().map(|layer| (layer.inputs(), layer.outputs())).collect::<Vec<_>>()
        };
        sizes(&self.means) == sizes(&network.layers)
            && sizes(&self.squares) == sizes(&network.layers)
    }

    /// Takes one step along a gradient summed over `rows` rows, and clears that gradient.
    pub fn step(
        &mut self,
        network: &mut Network,
        gradient: &mut [Layer],
        rows: usize,
        rate: f32,
        l2: f32,
    ) {
        self.steps = self.steps.saturating_add(1);
        let unbias = |decay: f32| 1.0 - libm::powf(decay, self.steps as f32);
        let rate = rate * unbias(SQUARE_DECAY).sqrt() / unbias(MEAN_DECAY);
        for (depth, layer) in network.layers.iter_mut().enumerate() {
            let parts =
                [layer, &mut gradient[depth], &mut self.means[depth], &mut self.squares[depth]];
            let [weights, sums, means, squares] = parts.map(Layer::parts_mut);
            update(
                [weights.0, sums.0, means.0, squares.0].map(cast_slice_mut),
                rows as f32,
                rate,
                l2,
            );
            update(
                [weights.1, sums.1, means.1, squares.1].map(cast_slice_mut),
                rows as f32,
                rate,
                0.0,
            );
            fill_zeroes(gradient[depth].all_mut());
        }
    }
}

dispatched! {
    fn update(parts: [&mut [f32]; 4], rows: f32, rate: f32, l2: f32) {
        let [weights, sums, means, squares] = parts;
        let flushed = |value: f32, least: f32| if value.abs() < least { 0.0 } else { value };
        let per_row = 1.0 / rows;
        for (((weight, sum), mean), square) in weights.iter_mut().zip(sums).zip(means).zip(squares) {
            let slope = flushed(l2.mul_add(*weight, *sum) * per_row, NEGLIGIBLE);
            *mean = flushed((slope - *mean).mul_add(1.0 - MEAN_DECAY, *mean), NEGLIGIBLE);
            *square = flushed(slope.mul_add(slope, -*square).mul_add(1.0 - SQUARE_DECAY, *square), NEGLIGIBLE * NEGLIGIBLE);
            *weight -= rate * *mean / (square.sqrt() + EPSILON);
        }
    }
}
