//! A multilayer perceptron over sparse rows.
//!
//! Every sum runs in a fixed order with fused multiply-adds, so the same seed gives the same weights on any CPU.

mod activation;
mod adam;
#[allow(clippy::needless_range_loop, reason = "loops over constant indices unroll into registers")]
mod kernels;
mod layer;
mod output;
mod packed;
mod pass;
mod rprop;
mod train;

use ndarray::Array2;
use rand::Rng;
use serde::{Deserialize, Serialize};

pub use activation::Activation;
pub use adam::Adam;
pub use layer::Layer;
pub use output::{Output, Score};
pub use pass::Pass;
pub use train::{Epoch, Examples, Optimizer, Schedule, train};

use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::random::{Purpose, stream};

/// The hidden part of a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Network")]
pub struct Shape {
    /// The sizes of the hidden layers
    #[arg(long, value_name = "SIZES", value_delimiter = ',', default_value = "64,32")]
    pub hidden: Vec<usize>,
    /// The hidden units: relu, tanh or sigmoid; with --regression, sigmoid is the output's too
    #[arg(long, value_name = "NAME", default_value_t = Self::default().activation)]
    pub activation: Activation,
    /// Cut the columns and the first layer's units into this many equal runs, each connected only to its own
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub groups: usize,
    /// How many hidden layers keep to those groups
    #[arg(long, value_name = "N", default_value_t = 1)]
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
        layers
            .iter_mut()
            .take(self.grouped_layers)
            .filter(|_| self.groups > 1)
            .for_each(|layer| layer.separate(self.groups));
    }

    pub fn validate(&self) -> Result<()> {
        if within("the number of groups", self.groups, 1, limits::LAYER_SIZE)? > 1 {
            let grouped = &self.hidden[..within(
                "the number of grouped layers",
                self.grouped_layers,
                1,
                self.hidden.len(),
            )?];
            require!(
                grouped.iter().all(|size| size % self.groups == 0),
                "a grouped layer's size must be a multiple of {}; change --hidden",
                self.groups
            );
        }
        within("the number of hidden layers", self.hidden.len(), 0, limits::LAYERS)?;
        self.hidden.iter().try_for_each(|&size| {
            within("a hidden layer's size", size, 1, limits::LAYER_SIZE).map(drop)
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    activation: Activation,
    output: Output,
    layers: Vec<Layer>,
}

impl Network {
    /// Starts with Glorot's uniform weights.
    pub fn random(inputs: usize, shape: &Shape, classes: usize, seed: u64) -> Result<Self> {
        require!(
            inputs.is_multiple_of(shape.groups),
            "{inputs} columns do not make {} equal groups; change --groups",
            shape.groups
        );
        let output = if classes == 0 && shape.activation == Activation::Sigmoid {
            Output::Sigmoid
        } else {
            Output::for_classes(classes)
        };
        let sizes: Vec<usize> = [&[inputs][..], &shape.hidden, &[output.units(classes)]].concat();
        let weights: usize = sizes.windows(2).map(|pair| pair[0] * pair[1]).sum();
        require!(
            weights <= limits::WEIGHTS,
            "the network has {weights} weights, over {}; use smaller layers",
            limits::WEIGHTS
        );
        let mut rng = stream(seed, Purpose::Training, 0);
        let layers = sizes.windows(2).map(|pair| {
            let bound = (6.0 / (pair[0] + pair[1]) as f32).sqrt();
            Layer::new(&Array2::from_shape_simple_fn((pair[0] + 1, pair[1]), || {
                rng.random_range(-bound..bound)
            }))
        });
        let mut layers: Vec<Layer> = layers.collect();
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
        let last = self
            .layers
            .iter()
            .try_fold(inputs, |size, layer| (layer.inputs() == size).then(|| layer.outputs()));
        !self.layers.is_empty()
            && (self.output == Output::for_classes(classes)
                || classes == 0 && self.output.is_number())
            && last == Some(self.output.units(classes))
    }

    /// Layers of the same sizes, filled with zeros.
    pub fn zeros(&self) -> Vec<Layer> {
        self.layers.iter().map(|layer| Layer::zeros(layer.inputs(), layer.outputs())).collect()
    }
}
