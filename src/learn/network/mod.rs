//! A multilayer perceptron over sparse rows.
//!
//! Every sum runs in a fixed order with fused multiply-adds, so the same seed gives the same
//! weights on any CPU.

pub mod activation;
mod adam;
#[allow(clippy::needless_range_loop, reason = "loops over constant indices unroll into registers")]
mod kernels;
pub mod layer;
pub mod output;
mod packed;
pub mod pass;
mod rprop;
pub mod train;

use ndarray::Array2;
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require};
use crate::input::{limits, within};
use crate::random::{Purpose, stream};

pub use self::layer::{Gradient, Layer};
pub use activation::Activation;
pub use adam::Adam;
pub use output::{Output, Score};
pub use pass::Pass;
pub use train::{Epoch, Examples, Optimizer, Schedule, train};

/// The hidden part of a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// The sizes of the hidden layers.
    pub hidden: Vec<usize>,
    /// The hidden units: relu, tanh or sigmoid; with --regression, sigmoid is the output's too.
    pub activation: Activation,
    /// Cut the columns and the first layer's units into this many equal runs, each connected
    /// only to its own.
    pub groups: usize,
    /// How many hidden layers keep to those groups.
    pub grouped_layers: usize,
}

impl Default for Shape {
    fn default() -> Self {
        Self { hidden: vec![64, 32], activation: Activation::Relu, groups: 1, grouped_layers: 1 }
    }
}

impl Shape {
    /// Clears what would connect different groups, in weights or in their gradient.
    fn separate(&self, layers: &mut [Layer]) {
        if self.groups > 1 {
            for layer in layers.iter_mut().take(self.grouped_layers) {
                layer.separate(self.groups);
            }
        }
    }

    /// Refuses sizes that are out of range, or that the groups do not divide.
    pub fn validate(&self) -> Result<()> {
        within("the number of groups", self.groups, 1, limits::LAYER_SIZE)?;
        if self.groups > 1 {
            within("the number of grouped layers", self.grouped_layers, 1, self.hidden.len())?;
            require!(
                self.hidden[..self.grouped_layers].iter().all(|size| size % self.groups == 0),
                "a grouped layer's size must be a multiple of {}; change --hidden",
                self.groups
            );
        }

        within("the number of hidden layers", self.hidden.len(), 0, limits::LAYERS)?;
        for &size in &self.hidden {
            within("a hidden layer's size", size, 1, limits::LAYER_SIZE)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    activation: Activation,
    output: Output,
    layers: Vec<Layer>,
}

impl Network {
    /// An untrained network that tells `classes` classes apart.
    pub fn random(inputs: usize, shape: &Shape, classes: usize, seed: u64) -> Result<Self> {
        let output = Output::for_classes(classes);
        Self::with_random_weights(inputs, shape, output, output.units(classes), seed)
    }

    /// An untrained network that predicts a number.
    pub fn random_for_a_number(inputs: usize, shape: &Shape, seed: u64) -> Result<Self> {
        let output = match shape.activation {
            Activation::Sigmoid => Output::Sigmoid,
            Activation::Relu | Activation::Tanh => Output::Linear,
        };
        Self::with_random_weights(inputs, shape, output, 1, seed)
    }

    /// Draws Glorot's uniform weights: the larger a layer, the smaller they are.
    fn with_random_weights(
        inputs: usize,
        shape: &Shape,
        output: Output,
        output_units: usize,
        seed: u64,
    ) -> Result<Self> {
        require!(
            inputs.is_multiple_of(shape.groups),
            "{inputs} columns do not make {} equal groups; change --groups",
            shape.groups
        );
        let mut sizes = vec![inputs];
        sizes.extend(&shape.hidden);
        sizes.push(output_units);
        let weights: usize = sizes.array_windows().map(|[from, to]| from * to).sum();
        require!(
            weights <= limits::WEIGHTS,
            "the network has {weights} weights, over {}; use smaller layers",
            limits::WEIGHTS
        );

        let mut rng = stream(seed, Purpose::Training, 0);
        let mut layers = Vec::new();
        for &[from, to] in sizes.array_windows() {
            let bound = (6.0 / (from + to) as f32).sqrt();
            let draw = || rng.random_range(-bound..bound);
            layers.push(Layer::new(&Array2::from_shape_simple_fn((from + 1, to), draw)));
        }
        shape.separate(&mut layers);
        Ok(Self { activation: shape.activation, output, layers })
    }

    /// A network without hidden layers. The last row of `weights` holds the biases.
    pub fn linear(weights: &Array2<f32>, output: Output) -> Self {
        Self { activation: Activation::Relu, output, layers: vec![Layer::new(weights)] }
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn output(&self) -> Output {
        self.output
    }

    /// Whether the layers lead from `inputs` columns to an answer for `classes` classes.
    pub fn fits(&self, inputs: usize, classes: usize) -> bool {
        self.output == Output::for_classes(classes)
            && self.leads_from(inputs, self.output.units(classes))
    }

    /// Whether it is sound, and takes and gives as many numbers as the other.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let outputs = other.layers.last().map_or(0, Layer::outputs);
        self.output == other.output && self.leads_from(other.layers[0].inputs(), outputs)
    }

    /// Whether the layers lead from `inputs` columns to one number.
    pub fn fits_a_number(&self, inputs: usize) -> bool {
        self.output.is_number() && self.leads_from(inputs, 1)
    }

    /// Whether each layer takes what the one before gives, and the last has so many units.
    fn leads_from(&self, inputs: usize, output_units: usize) -> bool {
        let mut size = inputs;
        for layer in &self.layers {
            if layer.inputs() != size {
                return false;
            }
            size = layer.outputs();
        }
        !self.layers.is_empty() && size == output_units
    }

    fn is_finite(&self) -> bool {
        self.layers.iter().all(|layer| layer.weights().iter().all(|weight| weight.is_finite()))
    }

    /// Layers of the same sizes, filled with zeros.
    pub fn zeros(&self) -> Vec<Layer> {
        self.layers.iter().map(|layer| Layer::zeros(layer.inputs(), layer.outputs())).collect()
    }
}
