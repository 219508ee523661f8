//! What a learner produces: something that turns a row into class probabilities.

use serde::{Deserialize, Serialize};

use super::network::{Network, Pass};
use super::scaling::Scaling;
use super::sparse::{Cell, SparseRows};
use super::table::Table;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Predictor {
    /// A logistic regression is a network without hidden layers.
    Network { scaling: Scaling, network: Network },
}

/// Memory that one caller reuses between predictions.
#[derive(Default)]
pub struct Scratch {
    row: SparseRows<f32>,
    pass: Pass,
    answer: Vec<f64>,
}

/// The place of the first largest value.
pub fn likeliest(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

impl Predictor {
    /// The probability of each class.
    pub fn predict<'a>(&self, row: &[Cell], scratch: &'a mut Scratch) -> &'a [f64] {
        match self {
            Self::Network { scaling, network } => {
                scratch.row.clear();
                scratch.row.push(scaling.apply(row).map(|(column, value)| (column, value as f32)));
                scratch.pass.forward(network, &[scratch.row.row(0)]);
                network.output().read(scratch.pass.outputs(network, 0), &mut scratch.answer);
            }
        }
        &scratch.answer
    }

    /// The share of the given rows whose class it predicts.
    pub fn accuracy(&self, table: &Table, rows: &[usize]) -> f64 {
        let mut scratch = Scratch::default();
        let mut is_right =
            |row: usize| likeliest(self.predict(table.rows.row(row), &mut scratch)) as f64 == table.labels[row];
        rows.iter().filter(|&&row| is_right(row)).count() as f64 / rows.len() as f64
    }

    /// Whether a stored predictor takes rows of `width` columns and answers for `classes` classes.
    pub fn fits(&self, width: usize, classes: usize) -> bool {
        match self {
            Self::Network { scaling, network } => scaling.fits(width) && network.fits(width, classes),
        }
    }
}
