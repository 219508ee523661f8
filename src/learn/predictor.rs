//! What a learner produces: something that turns a row into class probabilities, or a number.

use serde::{Deserialize, Serialize};

use super::network::{Network, Pass};
use super::scaling::{Scaling, Span};
use super::skill::Skill;
use super::tree::{self, Tree};
use crate::stats::sample;
use crate::tables::sparse::{Cell, SparseRows};
use crate::tables::table::{Column, Table};

/// It is stored in the same form as a [`Skill`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Skill", try_from = "Skill")]
pub enum Predictor {
    /// A network that tells classes apart. A logistic regression is one without hidden layers.
    Classifier { scaling: Scaling, network: Network },
    /// A network that predicts a number.
    Regressor { scaling: Scaling, network: Network, span: Span },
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

impl Scratch {
    /// Sets `answer` to what the network makes of the row.
    #[inline]
    fn run(&mut self, scaling: &Scaling, network: &Network, row: &[Cell]) {
        self.row.clear();
        self.row.push(scaling.apply(row).map(|(column, value)| (column, value as f32)));
        self.pass.forward(network, &[self.row.row(0)]);
        network.output().read(self.pass.outputs(network, 0), &mut self.answer);
    }
}

/// The place of the first largest value.
pub fn likeliest(values: &[f64]) -> usize {
    let mut best = 0;
    for (index, &value) in values.iter().enumerate() {
        if value > values[best] {
            best = index;
        }
    }
    best
}

impl Predictor {
    /// A network that tells classes apart.
    pub fn classifier(scaling: Scaling, network: Network) -> Self {
        Self::Classifier { scaling, network }
    }

    /// Its network, unless it is made of trees.
    pub fn network(&self) -> Option<&Network> {
        match self {
            Self::Classifier { network, .. } | Self::Regressor { network, .. } => Some(network),
            Self::Trees(_) => None,
        }
    }

    /// The probability of each class, or the one predicted number.
    pub fn predict<'a>(&self, row: &[Cell], scratch: &'a mut Scratch) -> &'a [f64] {
        match self {
            Self::Classifier { scaling, network } => scratch.run(scaling, network, row),
            Self::Regressor { scaling, network, span } => {
                scratch.run(scaling, network, row);
                scratch.answer[0] = span.widen(scratch.answer[0]);
            }
            Self::Trees(trees) => tree::vote(trees, row, &mut scratch.answer),
        }
        &scratch.answer
    }

    /// The share of the given rows whose class it predicts. For a regressor, it is the share of
    /// the variance that it explains (R²).
    pub fn accuracy(&self, table: &Table, rows: &[usize]) -> f64 {
        match self {
            Self::Regressor { .. } => self.explained_variance(table, rows),
            Self::Classifier { .. } | Self::Trees(_) => self.share_right(table, rows),
        }
    }

    fn share_right(&self, table: &Table, rows: &[usize]) -> f64 {
        let mut scratch = Scratch::default();
        let mut right = 0_usize;
        for &row in rows {
            let predicted = likeliest(self.predict(table.rows.row(row), &mut scratch));
            if predicted as f64 == table.labels[row] {
                right += 1;
            }
        }
        right as f64 / rows.len() as f64
    }

    fn explained_variance(&self, table: &Table, rows: &[usize]) -> f64 {
        let mut scratch = Scratch::default();
        let mut squared_errors = Vec::new();
        let mut labels = Vec::new();
        for &row in rows {
            let predicted = self.predict(table.rows.row(row), &mut scratch)[0];
            squared_errors.push((predicted - table.labels[row]).powi(2));
            labels.push(table.labels[row]);
        }
        sample::explained(sample::mean(&squared_errors), &labels)
    }

    /// Whether a stored predictor takes rows of these columns, and answers for a label with so
    /// many classes. A numeric label has none.
    pub fn fits(&self, columns: &[Column], classes: usize) -> bool {
        let width = columns.len();
        match self {
            Self::Classifier { scaling, network } => {
                scaling.fits(width) && network.fits(width, classes)
            }
            Self::Regressor { scaling, network, .. } => {
                classes == 0 && scaling.fits(width) && network.fits_a_number(width)
            }
            Self::Trees(trees) => tree::can_vote(trees, columns, classes),
        }
    }
}
