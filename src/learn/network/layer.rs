//! The weights of one layer: a row for each input, then a row of biases. Each row is padded with
//! zeros to whole lanes.

use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};

use super::kernels::{LANE, Lane};
use crate::simd::dispatched;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredLayer", try_from = "StoredLayer")]
pub struct Layer {
    lanes: Array2<Lane>,
    outputs: usize,
}

/// A layer's memory, cut in two.
pub(super) struct LayerParts<T> {
    /// A row for each input.
    pub weights: T,
    pub biases: T,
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
        let shape = (self.inputs() + 1, self.width() * LANE);
        let padded = ArrayView2::from_shape(shape, cast_slice(self.all()));
        padded.expect("a row is whole lanes").slice_move(s![.., ..self.outputs])
    }

    /// Adds to each layer of `sums` its twin in `parts`, and clears that.
    pub fn absorb_each(sums: &mut [Self], parts: &mut [Self]) {
        for (sum, part) in sums.iter_mut().zip(parts) {
            move_into(sum.all_numbers_mut(), part.all_numbers_mut());
        }
    }

    /// Cuts the inputs and the outputs into `groups` equal runs, and clears every weight that
    /// leads from one group to another.
    pub(super) fn separate(&mut self, groups: usize) {
        let inputs = self.inputs();
        let outputs = self.outputs;
        let row_length = self.width() * LANE;
        for (input, row) in self.numbers_mut().weights.chunks_exact_mut(row_length).enumerate() {
            let group = input * groups / inputs;
            row[..group * outputs / groups].fill(0.0);
            row[(group + 1) * outputs / groups..].fill(0.0);
        }
    }

    /// The lanes in a row.
    pub(super) fn width(&self) -> usize {
        self.lanes.ncols()
    }

    fn all(&self) -> &[Lane] {
        self.lanes.as_slice().expect("lanes are stored row by row")
    }

    pub(super) fn all_mut(&mut self) -> &mut [Lane] {
        self.lanes.as_slice_mut().expect("lanes are stored row by row")
    }

    /// The weights and the biases, with their padding.
    pub(super) fn all_numbers_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(self.all_mut())
    }

    pub(super) fn parts(&self) -> LayerParts<&[Lane]> {
        let (weights, biases) = self.all().split_at(self.inputs() * self.width());
        LayerParts { weights, biases }
    }

    pub(super) fn parts_mut(&mut self) -> LayerParts<&mut [Lane]> {
        let biases_start = self.inputs() * self.width();
        let (weights, biases) = self.all_mut().split_at_mut(biases_start);
        LayerParts { weights, biases }
    }

    /// The same parts as plain numbers.
    pub(super) fn numbers_mut(&mut self) -> LayerParts<&mut [f32]> {
        let LayerParts { weights, biases } = self.parts_mut();
        LayerParts { weights: cast_slice_mut(weights), biases: cast_slice_mut(biases) }
    }
}

dispatched! {
    fn move_into(sums: &mut [f32], parts: &mut [f32]) {
        let parts = &mut parts[..sums.len()];
        for place in 0..sums.len() {
            sums[place] += std::mem::take(&mut parts[place]);
        }
    }
}

/// A layer as a model file holds it, without padding.
#[derive(Serialize, Deserialize)]
struct StoredLayer {
    weights: Vec<Vec<f32>>,
    biases: Vec<f32>,
}

impl From<Layer> for StoredLayer {
    fn from(layer: Layer) -> Self {
        let mut weights: Vec<Vec<f32>> =
            layer.weights().rows().into_iter().map(|row| row.to_vec()).collect();
        let biases = weights.pop().expect("the last row holds the biases");
        Self { weights, biases }
    }
}

impl TryFrom<StoredLayer> for Layer {
    type Error = &'static str;

    fn try_from(stored: StoredLayer) -> Result<Self, Self::Error> {
        let outputs = stored.biases.len();
        let mut rows = stored.weights;
        rows.push(stored.biases);

        let is_sound = |row: &Vec<f32>| row.len() == outputs && row.iter().all(|x| x.is_finite());
        if outputs == 0 || !rows.iter().all(is_sound) {
            return Err("a layer needs one finite weight for each input and bias");
        }
        let shape = (rows.len(), outputs);
        Ok(Self::new(&Array2::from_shape_fn(shape, |(input, output)| rows[input][output])))
    }
}

/// The sum of the slopes of some rows, for each layer of a network.
pub struct Gradient {
    pub layers: Vec<Layer>,
    pub rows: usize,
}

impl Gradient {
    /// Adds the other's sums, and clears those.
    pub fn absorb(&mut self, other: &mut Self) {
        Layer::absorb_each(&mut self.layers, &mut other.layers);
        self.rows += std::mem::take(&mut other.rows);
    }
}
