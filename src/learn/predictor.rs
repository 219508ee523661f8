//! What a learner produces: something that turns a row into class probabilities, or a number.

use serde::{Deserialize, Serialize};

use super::{Network, Pass, Scaling, Skill, Span, Tree, tree};
use crate::stats::{Estimate, sample};
use crate::tables::{Cell, Column, SparseRows, Table};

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
        self.score(table, rows).value
    }

    /// The same with its interval. The rows of a game are alike, so the game is the unit.
    pub fn score(&self, table: &Table, rows: &[usize]) -> Estimate {
        let mut scratch = Scratch::default();
        if !matches!(self, Self::Regressor { .. }) {
            return Estimate::of_grouped_hits(&table.sums_by_group(rows, |row| {
                let predicted = likeliest(self.predict(table.rows.row(row), &mut scratch));
                [f64::from(predicted as f64 == table.labels[row]), 1.0]
            }));
        }

        let labels: Vec<f64> = rows.iter().map(|&row| table.labels[row]).collect();
        if labels.iter().all(|&label| label == labels[0]) {
            return 0.0.into();
        }
        let mean = sample::mean(&labels);
        let explained = table.sums_by_group(rows, |row| {
            let error = self.predict(table.rows.row(row), &mut scratch)[0] - table.labels[row];
            let spread = (table.labels[row] - mean).powi(2);
            [spread - error * error, spread]
        });
        Estimate::of_ratio(&explained).cut_to(f64::MIN, 1.0)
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
