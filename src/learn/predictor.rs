//! What a learner produces: something that turns a row into class probabilities.

use serde::{Deserialize, Serialize};

use super::network::{Network, Pass};
use super::scaling::{Scaling, Span};
use super::tree::{self, Tree};
use crate::stats::sample;
use crate::tables::sparse::{Cell, SparseRows};
use crate::tables::table::{Column, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Predictor {
    /// A logistic regression is a network without hidden layers.
    Network {
        scaling: Scaling,
        network: Network,
        /// Only if it predicts a number.
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<Span>,
    },
    /// One tree, or a vote of several.
    Trees(Vec<Tree>),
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
    /// A network that tells classes apart.
    pub fn classifier(scaling: Scaling, network: Network) -> Self {
        Self::Network { scaling, network, span: None }
    }

    /// Its trees, unless it is a network.
    pub fn into_trees(self) -> Option<Vec<Tree>> {
        match self {
            Self::Trees(trees) => Some(trees),
            Self::Network { .. } => None,
        }
    }

    /// Its network, unless it is made of trees.
    pub fn network(&self) -> Option<&Network> {
        match self {
            Self::Network { network, .. } => Some(network),
            Self::Trees(_) => None,
        }
    }

    /// The probability of each class, or the one predicted number.
    pub fn predict<'a>(&self, row: &[Cell], scratch: &'a mut Scratch) -> &'a [f64] {
        match self {
            Self::Trees(trees) => tree::vote(trees, row, &mut scratch.answer),
            Self::Network { scaling, network, span } => {
                scratch.row.clear();
                scratch.row.push(scaling.apply(row).map(|(column, value)| (column, value as f32)));
                scratch.pass.forward(network, &[scratch.row.row(0)]);
                network.output().read(scratch.pass.outputs(network, 0), &mut scratch.answer);
                span.iter().for_each(|span| scratch.answer[0] = span.widen(scratch.answer[0]));
            }
        }
        &scratch.answer
    }

    /// The share of the given rows whose class it predicts; for a number, the share of the variance (R²).
    pub fn accuracy(&self, table: &Table, rows: &[usize]) -> f64 {
        let mut scratch = Scratch::default();
        if table.label.is_numeric() {
            let errors: Vec<f64> = rows
                .iter()
                .map(|&row| {
                    (self.predict(table.rows.row(row), &mut scratch)[0] - table.labels[row]).powi(2)
                })
                .collect();
            return sample::explained(
                sample::mean(&errors),
                &rows.iter().map(|&row| table.labels[row]).collect::<Vec<_>>(),
            );
        }
        let mut is_right = |row: usize| {
            likeliest(self.predict(table.rows.row(row), &mut scratch)) as f64 == table.labels[row]
        };
        rows.iter().filter(|&&row| is_right(row)).count() as f64 / rows.len() as f64
    }

    /// Whether a stored predictor takes rows of these columns and answers for `classes` classes.
    pub fn fits(&self, columns: &[Column], classes: usize) -> bool {
        let are_sound = |trees: &[Tree]| {
            !trees.is_empty() && trees.iter().all(|tree| tree.fits(columns, classes))
        };
        match self {
            Self::Network { scaling, network, .. } => {
                scaling.fits(columns.len()) && network.fits(columns.len(), classes)
            }
            Self::Trees(trees) => are_sound(trees),
        }
    }
}
