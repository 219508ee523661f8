//! Rprop in the form iRprop− (Igel and Hüsken 2000), with an L2 penalty: each weight has a step
//! size of its own, and only the sign of its slope counts.

use crate::learn::{Layer, Network};

const FIRST_STEP: f32 = 0.1;
const SMALLEST_STEP: f32 = 1e-6;
const LARGEST_STEP: f32 = 50.0;
/// A step grows by this factor while the slope keeps its sign.
const GROWTH: f32 = 1.2;
/// A step shrinks by this factor when the sign turns.
const SHRINKAGE: f32 = 0.5;

pub struct Rprop {
    steps: Vec<Layer>,
    last_signs: Vec<Layer>,
}

impl Rprop {
    pub fn new(network: &Network) -> Self {
        let mut steps = network.zeros();
        for layer in &mut steps {
            layer.all_numbers_mut().fill(FIRST_STEP);
        }
        Self { steps, last_signs: network.zeros() }
    }

    /// Takes one step along the gradient of all rows, and clears that gradient.
    pub fn step(&mut self, network: &mut Network, gradient: &mut [Layer], l2: f32) {
        for (depth, layer) in network.layers.iter_mut().enumerate() {
            let sums = gradient[depth].all_numbers_mut();
            let steps = self.steps[depth].all_numbers_mut();
            let last_signs = self.last_signs[depth].all_numbers_mut();

            for (place, weight) in layer.all_numbers_mut().iter_mut().enumerate() {
                let slope = l2.mul_add(*weight, sums[place]);
                let mut sign = f32::from(slope > 0.0) - f32::from(slope < 0.0);
                let agreement = sign * last_signs[place];
                if agreement > 0.0 {
                    steps[place] = (steps[place] * GROWTH).min(LARGEST_STEP);
                } else if agreement < 0.0 {
                    // The weight has jumped over a minimum. It rests for one step.
                    steps[place] = (steps[place] * SHRINKAGE).max(SMALLEST_STEP);
                    sign = 0.0;
                }
                *weight -= sign * steps[place];
                last_signs[place] = sign;
            }
            sums.fill(0.0);
        }
    }
}
