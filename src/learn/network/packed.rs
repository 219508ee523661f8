//! A ReLU network in two bytes a weight: small enough to be built into
//! the program.
//!
//! After the mark come the layers: inputs and outputs (`u16`), the size of one step (`f32`), then
//! each row of weights and the row of biases in steps (`i16`). All numbers are little-endian.

use ndarray::Array2;

use crate::learn::{Activation, Layer, Network, Output};

const MARK: &[u8] = b"schnap-net 1\n";

/// Removes the first `N` bytes and returns them.
fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

impl Network {
    pub fn pack(&self) -> Vec<u8> {
        let mut bytes = MARK.to_vec();
        for layer in &self.layers {
            let weights = layer.weights();
            let largest =
                weights.iter().map(|weight| weight.abs()).fold(f32::MIN_POSITIVE, f32::max);
            let step = largest / f32::from(i16::MAX);

            bytes.extend((layer.inputs() as u16).to_le_bytes());
            bytes.extend((layer.outputs() as u16).to_le_bytes());
            bytes.extend(step.to_le_bytes());
            for weight in weights {
                bytes.extend(((weight / step).round() as i16).to_le_bytes());
            }
        }
        bytes
    }

    /// `None` if the bytes are not a packed network.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MARK)?;
        let mut layers = Vec::new();
        while !rest.is_empty() {
            let inputs = usize::from(u16::from_le_bytes(take(&mut rest)?));
            let outputs = usize::from(u16::from_le_bytes(take(&mut rest)?));
            let step = f32::from_le_bytes(take(&mut rest)?);

            let mut weights = Vec::new();
            for _ in 0..(inputs + 1) * outputs {
                weights.push(f32::from(i16::from_le_bytes(take(&mut rest)?)) * step);
            }
            layers.push(Layer::new(&Array2::from_shape_vec((inputs + 1, outputs), weights).ok()?));
        }
        Some(Self { activation: Activation::Relu, output: Output::Logistic, layers })
    }

    /// For a user's file: also `None` if the network has other sizes, or absurd weights.
    pub fn unpack_sound(bytes: &[u8], inputs: usize, outputs: usize) -> Option<Self> {
        let network = Self::unpack(bytes)?;
        let is_sound = |layer: &Layer| {
            layer.outputs() > 0 && layer.weights().iter().all(|weight| weight.abs() < 1e3)
        };
        let fits = network.leads_from(inputs, outputs) && network.layers.iter().all(is_sound);
        fits.then_some(network)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_each_weight_to_four_decimals() {
        let network = Network::random(9, &Default::default(), 2, 1).unwrap();
        let unpacked = Network::unpack(&network.pack()).unwrap();
        assert!(unpacked.fits(9, 2));
        for (a, b) in network.layers.iter().zip(&unpacked.layers) {
            assert!((&a.weights() - &b.weights()).iter().all(|error| error.abs() < 1e-4));
        }
    }
}
