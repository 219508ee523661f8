//! The hidden units' functions and their slopes.

use crate::input::names::named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Relu,
    Tanh,
    Sigmoid,
}

named!(Activation, "activation", { Relu => "relu", Tanh => "tanh", Sigmoid => "sigmoid" });

/// e^x to about seven digits. Unlike a library's, it works on whole vectors and gives the same bits
/// on every machine.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Write x as n × ln 2 + rest, so that e^x is 2^n × e^rest. Adding 1.5 × 2^23 rounds to the
    // whole number n, and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-40.0, 40.0);
    let rounded = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let rest = (rounded - ROUNDER).mul_add(-std::f32::consts::LN_2, x);

    // The rest is small, so a short Taylor series gives e^rest.
    let taylor = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let series = taylor.iter().fold(1.0 / 720.0, |sum: f32, &term| sum.mul_add(rest, term));

    // 2^n is the float whose exponent bits hold n + 127.
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

impl Activation {
    /// Turns the units' sums into their outputs.
    #[inline(always)]
    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Relu => {
                for value in values {
                    // An `if` would become a masked store, which is very slow on AMD's CPUs.
                    *value = value.max(0.0);
                }
            }
            Self::Sigmoid => {
                for value in values {
                    *value = 1.0 / (1.0 + exp(-*value));
                }
            }
            Self::Tanh => {
                for value in values {
                    *value = 1.0 - 2.0 / (exp(2.0 * *value) + 1.0);
                }
            }
        }
    }

    /// Multiplies each error by the slope of the unit that gave `outputs`.
    #[inline(always)]
    pub fn pass_back(self, errors: &mut [f32], outputs: &[f32]) {
        // With equal lengths, the loops need no bounds checks and become vector code.
        let outputs = &outputs[..errors.len()];
        match self {
            Self::Relu => {
                for unit in 0..errors.len() {
                    errors[unit] = if outputs[unit] > 0.0 { errors[unit] } else { 0.0 };
                }
            }
            Self::Sigmoid => {
                for unit in 0..errors.len() {
                    errors[unit] *= outputs[unit] * (1.0 - outputs[unit]);
                }
            }
            Self::Tanh => {
                for unit in 0..errors.len() {
                    errors[unit] *= 1.0 - outputs[unit] * outputs[unit];
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tanh_is_within_a_millionth() {
        let inputs: Vec<f32> = (-6000..6000).map(|step| step as f32 / 100.0).collect();
        let mut outputs = inputs.clone();
        Activation::Tanh.apply(&mut outputs);
        assert!(
            inputs.iter().zip(outputs).all(|(input, output)| (input.tanh() - output).abs() < 1e-6)
        );
    }
}
