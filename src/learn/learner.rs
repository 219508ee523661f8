//! The learners by name, their settings, and the one call that trains any of them.

use serde::{Deserialize, Serialize};

use super::logistic;
use super::network::{self, Epoch, Network, Output, Schedule, Shape};
use super::predictor::Predictor;
use super::scaling::Scaling;
use super::split::{Shuffle, Split, Unit};
use super::table::Table;
use crate::error::{Result, require};
use crate::input::names::named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Mlp,
    Logistic,
}

named!(Kind, "learner", { Mlp => "mlp", Logistic => "logistic" });

/// Everything that decides what is learned from a table, but for the seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Learner {
    /// The method: mlp or logistic
    #[arg(long = "learner", value_name = "NAME", default_value_t = Self::default().kind)]
    #[serde(rename = "learner")]
    pub kind: Kind,
    /// Hold out whole games for validation (game), or single rows as the paper did (row)
    #[arg(long, value_name = "UNIT", default_value_t = Self::default().split)]
    pub split: Unit,
    /// The share held out for validation
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().validation)]
    pub validation: f64,
    /// Do not standardise the columns that leave the range -1 to 1
    #[arg(long)]
    pub no_scale: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub shape: Shape,
    #[command(flatten)]
    #[serde(flatten)]
    pub schedule: Schedule,
}

impl Default for Learner {
    fn default() -> Self {
        let (shape, schedule) = Default::default();
        Self { kind: Kind::Mlp, split: Unit::Game, validation: 0.1, no_scale: false, shape, schedule }
    }
}

/// A predictor, and how its training went.
pub struct Fitted {
    pub predictor: Predictor,
    /// Empty for learners that have no epochs.
    pub curve: Vec<Epoch>,
    pub training_accuracy: f64,
    pub validation_accuracy: f64,
}

impl Learner {
    pub fn validate(&self) -> Result<()> {
        let share = self.validation;
        require!(share > 0.0 && share < 1.0, "validation is {share}; give a share between 0 and 1, such as 0.1");
        self.shape.validate()?;
        self.schedule.validate()
    }

    /// Trains on a table, less the rows that it holds out for validation.
    pub fn fit(&self, table: &Table, seed: u64, on_epoch: impl Fn(&Epoch)) -> Result<Fitted> {
        table.require_varied_labels()?;
        let split = Shuffle::new(table, self.split, seed)?.hold_out(self.validation);
        let (predictor, curve) = self.fit_split(table, &split, seed, on_epoch)?;
        let training_accuracy = predictor.accuracy(table, &split.training);
        Ok(Fitted {
            training_accuracy,
            validation_accuracy: predictor.accuracy(table, &split.held_out),
            predictor,
            curve,
        })
    }

    /// Trains on the split's training rows. A network watches the held-out ones to stop early.
    pub fn fit_split(
        &self,
        table: &Table,
        split: &Split,
        seed: u64,
        on_epoch: impl Fn(&Epoch),
    ) -> Result<(Predictor, Vec<Epoch>)> {
        table.require_numbers(self.kind.name())?;
        let scaling = if self.no_scale { Scaling::default() } else { Scaling::fit(table, &split.training) };
        let (width, classes) = (table.columns.len(), table.label.levels.len());
        let (network, curve) = match self.kind {
            Kind::Mlp => {
                let examples = |rows: &[usize]| network::Examples {
                    rows: scaling.rows(table, rows, |value| value as f32),
                    targets: rows.iter().map(|&row| table.labels[row] as f32).collect(),
                };
                let start = Network::random(width, &self.shape, classes, seed)?;
                network::train(
                    start,
                    &examples(&split.training),
                    &examples(&split.held_out),
                    &self.schedule,
                    seed,
                    on_epoch,
                )?
            }
            Kind::Logistic => {
                let matrix = logistic::dense_matrix(&scaling.rows(table, &split.training, |value| value), width);
                let labels: Vec<f64> = split.training.iter().map(|&row| table.labels[row]).collect();
                let weights = logistic::fit(matrix, &labels, classes)?;
                (Network::linear(&weights.mapv(|weight| weight as f32), Output::for_classes(classes)), Vec::new())
            }
        };
        Ok((Predictor::Network { scaling, network }, curve))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::testing::noisy_table;

    fn quick(kind: Kind) -> Learner {
        Learner { kind, schedule: Schedule { learning_rate: 0.01, ..Schedule::default() }, ..Learner::default() }
    }

    #[test]
    fn every_learner_finds_a_plain_signal() {
        for &kind in Kind::ALL {
            let fitted = quick(kind).fit(&noisy_table(3000, 1), 1, |_| ()).unwrap();
            assert!(fitted.validation_accuracy > 0.85, "{kind}: {}", fitted.validation_accuracy);
        }
    }

    #[test]
    fn every_learner_tells_three_classes_apart() {
        let mut table = noisy_table(3000, 2);
        table.label.levels.push("2".into());
        table.labels = table.rows.iter().map(|row| ((row[1].1 + 1.0) * 1.5).floor()).collect();
        for &kind in Kind::ALL {
            let fitted = quick(kind).fit(&table, 1, |_| ()).unwrap();
            assert!(fitted.validation_accuracy > 0.9, "{kind}: {}", fitted.validation_accuracy);
        }
    }

    #[test]
    fn early_stopping_keeps_the_best_epoch_and_a_fixed_count_runs_in_full() {
        let table = noisy_table(400, 3);
        let stopped = quick(Kind::Mlp).fit(&table, 1, |_| ()).unwrap();
        let best = stopped.curve.iter().min_by(|a, b| a.validation_loss.total_cmp(&b.validation_loss)).unwrap();
        assert!(stopped.curve.len() < 200);
        assert_eq!(stopped.validation_accuracy, best.validation_accuracy);

        let mut fixed = quick(Kind::Mlp);
        fixed.schedule.epochs = Some(stopped.curve.len() + 5);
        assert_eq!(fixed.fit(&table, 1, |_| ()).unwrap().curve.len(), stopped.curve.len() + 5);
    }
}
