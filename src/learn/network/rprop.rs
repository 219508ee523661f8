//! Rprop (Riedmiller and Braun 1993): each weight has a step of its own, and only the sign of its slope counts.

use bytemuck::{cast_slice_mut, fill_zeroes};

use super::{Layer, Network};

const FIRST_STEP: f32 = 0.1;
const STEP_RANGE: (f32, f32) = (1e-6, 50.0);

pub struct Rprop {
    steps: Vec<Layer>,
    last_slopes: Vec<Layer>,
}

impl Rprop {
    pub fn new(network: &Network) -> Self {
        let mut steps = network.zeros();
        steps.iter_mut().for_each(|layer| cast_slice_mut(layer.all_mut()).fill(FIRST_STEP));
        Self { steps, last_slopes: network.zeros() }
    }

    /// Takes one step along the gradient of all rows, and clears that gradient.
    pub fn step(&mut self, network: &mut Network, gradient: &mut [Layer], decay: f32) {
        for (depth, layer) in network.layers.iter_mut().enumerate() {
            let parts =
                [layer, &mut gradient[depth], &mut self.steps[depth], &mut self.last_slopes[depth]];
            let [weights, sums, steps, last_slopes]: [&mut [f32]; 4] =
                parts.map(|part| cast_slice_mut(part.all_mut()));
            for (((weight, sum), step), last) in
                weights.iter_mut().zip(sums).zip(steps).zip(last_slopes)
            {
                let slope = decay.mul_add(*weight, *sum);
                let sign = f32::from(slope > 0.0) - f32::from(slope < 0.0);
                // After jumping a minimum, the weight rests for one step.
                let (factor, sign) = if sign * *last < 0.0 {
                    (0.5, 0.0)
                } else {
                    (if sign * *last > 0.0 { 1.2 } else { 1.0 }, sign)
                };
                *step = (*step * factor).clamp(STEP_RANGE.0, STEP_RANGE.1);
                (*weight, *last) = (*weight - sign * *step, sign);
            }
            fill_zeroes(gradient[depth].all_mut());
        }
    }
}
