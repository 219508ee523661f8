//! The Adam optimiser (Kingma and Ba 2015). The weights have an L2 penalty; the biases have none.

use bytemuck::fill_zeroes;

use crate::learn::{Layer, Network};
use crate::simd::dispatched;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Smaller values become 0, because subnormal numbers are very slow on some CPUs.
const NEGLIGIBLE: f32 = 1e-18;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Adam {
    /// A running mean of each weight's slope.
    means: Vec<Layer>,
    /// A running mean of its square.
    squares: Vec<Layer>,
    steps: u32,
}

impl Adam {
    pub fn new(network: &Network) -> Self {
        Self { means: network.zeros(), squares: network.zeros(), steps: 0 }
    }

    /// Whether this was made for a network of the same sizes.
    pub fn fits(&self, network: &Network) -> bool {
        let sizes = |layer: &Layer| (layer.inputs(), layer.outputs());
        let fits = |layers: &[Layer]| layers.iter().map(sizes).eq(network.layers.iter().map(sizes));
        fits(&self.means) && fits(&self.squares)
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
        // The running means start at 0, so at first they are too small. This makes up for it.
        let filled = |decay: f32| 1.0 - libm::powf(decay, self.steps as f32);
        let rate = rate * filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY);
        let rows = rows as f32;

        for (depth, layer) in network.layers.iter_mut().enumerate() {
            let values = layer.numbers_mut();
            let sums = gradient[depth].numbers_mut();
            let means = self.means[depth].numbers_mut();
            let squares = self.squares[depth].numbers_mut();
            update(values.weights, sums.weights, means.weights, squares.weights, rows, rate, l2);
            update(values.biases, sums.biases, means.biases, squares.biases, rows, rate, 0.0);
            fill_zeroes(gradient[depth].all_mut());
        }
    }
}

#[inline(always)]
fn zero_if_below(value: f32, least: f32) -> f32 {
    if value.abs() < least { 0.0 } else { value }
}

dispatched! {
    fn update(
        weights: &mut [f32],
        sums: &[f32],
        means: &mut [f32],
        squares: &mut [f32],
        rows: f32,
        rate: f32,
        l2: f32,
    ) {
        let per_row = 1.0 / rows;
        let history = means.iter_mut().zip(squares);
        for ((weight, sum), (mean, square)) in weights.iter_mut().zip(sums).zip(history) {
            let slope = zero_if_below(l2.mul_add(*weight, *sum) * per_row, NEGLIGIBLE);
            let new_mean = (slope - *mean).mul_add(1.0 - MEAN_DECAY, *mean);
            let new_square = slope.mul_add(slope, -*square).mul_add(1.0 - SQUARE_DECAY, *square);
            *mean = zero_if_below(new_mean, NEGLIGIBLE);
            *square = zero_if_below(new_square, NEGLIGIBLE * NEGLIGIBLE);
            *weight -= rate * *mean / (square.sqrt() + EPSILON);
        }
    }
}
