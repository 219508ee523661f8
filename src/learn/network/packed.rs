//! A ReLU network with one logistic output in two bytes a weight, small enough to be built into the program.
//!
//! After the mark come the layers: inputs and outputs (`u16`), the size of one step (`f32`), then each row of
//! weights and the row of biases in steps (`i16`). All numbers are little-endian.

use ndarray::Array2;

use super::{Activation, Layer, Network, Output};

const MARK: &[u8] = b"schnap-net 1\n";

impl Network {
    pub fn pack(&self) -> Vec<u8> {
        let mut bytes = MARK.to_vec();
        for layer in &self.layers {
            let step = layer
                .weights()
                .iter()
                .fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()))
                / f32::from(i16::MAX);
            bytes.extend(
                [layer.inputs(), layer.outputs()]
                    .into_iter()
                    .flat_map(|size| (size as u16).to_le_bytes()),
            );
            bytes.extend(step.to_le_bytes());
            bytes.extend(
                layer
                    .weights()
                    .iter()
                    .flat_map(|weight| ((weight / step).round() as i16).to_le_bytes()),
            );
        }
        bytes
    }

    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let (mut rest, mut layers) = (bytes.strip_prefix(MARK)?, Vec::new());
        while let Some((&[a, b, c, d, e, f, g, h], after)) = rest.split_first_chunk() {
            let shape = (
                usize::from(u16::from_le_bytes([a, b])) + 1,
                usize::from(u16::from_le_bytes([c, d])),
            );
            let (steps, after) = after.split_at_checked(2 * shape.0 * shape.1)?;
            let weights = steps.as_chunks().0.iter().map(|&pair| {
                f32::from(i16::from_le_bytes(pair)) * f32::from_le_bytes([e, f, g, h])
            });
            layers.push(Layer::new(&Array2::from_shape_vec(shape, weights.collect()).ok()?));
            rest = after;
        }
        Some(Self { activation: Activation::Relu, output: Output::Logistic, layers })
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
