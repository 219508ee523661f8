//! The learners by name, their settings, and the one call that trains any of them.

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use super::coded::CodedRows;
use super::newton::Newton;
use super::split::Split;
use super::{
    Epoch, Growth, LogisticSolver, Network, Output, Predictor, Scaling, Schedule, Shape, Shuffle,
    Span, Tree, Unit, logistic, network, tree,
};
use crate::error::{Result, require};
use crate::input::names::named;
use crate::input::{limits, within};
use crate::stats::Estimate;
use crate::tables::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LearnerKind {
    Mlp,
    Logistic,
    C45,
    Id3,
    Vote,
}

named!(LearnerKind, "learner", {
    Mlp => "mlp",
    Logistic => "logistic",
    C45 => "c45",
    Id3 => "id3",
    Vote => "vote"
});

/// Everything that decides what is learned from a table, but for the seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Learner {
    /// The method: mlp, logistic, c45, id3 or vote.
    #[serde(rename = "learner")]
    pub kind: LearnerKind,
    /// Hold out whole games for validation (game), or single rows as the paper did (row).
    pub split: Unit,
    /// The share held out for validation.
    pub validation: f64,
    /// Do not standardise the columns that leave the range -1 to 1.
    pub no_scale: bool,
    /// Also cross-validate with this many folds, for accuracy, kappa and the confusion matrix.
    pub cv: Option<usize>,
    /// The trees of a vote, each grown on games drawn with replacement.
    pub trees: usize,
    /// The kind of those trees: c45 or id3.
    pub voters: Growth,
    /// What fits a logistic regression for two classes. Without it, linfa does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver: Option<LogisticSolver>,
    /// Whether a network stops early by further held-out rows. In a small table, the best of many
    /// epochs would otherwise flatter the validation figure.
    #[serde(skip)]
    pub stops_by_other_rows: bool,
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(flatten)]
    pub schedule: Schedule,
}

impl Default for Learner {
    fn default() -> Self {
        Self {
            kind: LearnerKind::Mlp,
            split: Unit::Game,
            validation: 0.1,
            no_scale: false,
            cv: None,
            trees: 10,
            voters: Growth::C45,
            solver: None,
            stops_by_other_rows: false,
            shape: Shape::default(),
            schedule: Schedule::default(),
        }
    }
}

/// A predictor, and how its training went.
pub struct Fitted {
    pub predictor: Predictor,
    /// Empty for learners that have no epochs.
    pub curve: Vec<Epoch>,
    pub training_accuracy: f64,
    pub validation_accuracy: f64,
    pub validation_ci95: Option<[f64; 2]>,
    /// Whether other rows than those for validation told it when to stop.
    pub stopped_by_other_rows: bool,
}

impl Learner {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        let share = self.validation;
        require!(
            share > 0.0 && share < 1.0,
            "validation is {share}; give a share between 0 and 1, such as 0.1"
        );
        within("the number of trees", self.trees, 1, limits::REPEATS)?;
        if let Some(folds) = self.cv {
            within("the number of folds", folds, 2, limits::REPEATS)?;
        }
        self.shape.validate()?;
        self.schedule.validate()
    }

    /// Trains on a table, less the rows that it holds out for validation. Trees are then grown
    /// again on all rows.
    pub fn fit(&self, table: &Table, seed: u64, on_epoch: impl Fn(&Epoch)) -> Result<Fitted> {
        table.require_varied_labels()?;
        let shuffle = Shuffle::new(table, self.split, seed)?;
        let mut split = shuffle.hold_out(self.validation);
        let validation_rows = split.held_out.clone();
        let stops_early = self.kind == LearnerKind::Mlp && self.schedule.epochs.is_none();
        if stops_early && self.stops_by_other_rows {
            split = shuffle.hold_out_again(self.validation);
        }
        let (mut predictor, curve) = self.fit_split(table, &split, seed, on_epoch)?;
        let Estimate { value: validation_accuracy, ci95: validation_ci95 } =
            predictor.score(table, &validation_rows);

        if matches!(predictor, Predictor::Trees(_)) {
            split.training = (0..table.len()).collect();
            predictor = self.fit_rows(table, &split.training, seed)?;
        }
        let training_accuracy = predictor.accuracy(table, &split.training);
        let stopped_by_other_rows = split.held_out != validation_rows;
        Ok(Fitted {
            predictor,
            curve,
            training_accuracy,
            validation_accuracy,
            validation_ci95,
            stopped_by_other_rows,
        })
    }

    /// Trains on the given rows alone. A network holds some of them out to stop early.
    pub fn fit_rows(&self, table: &Table, rows: &[usize], seed: u64) -> Result<Predictor> {
        if self.kind == LearnerKind::Mlp {
            // Its validation figure is not wanted here.
            let learner = Self { stops_by_other_rows: false, ..self.clone() };
            return Ok(learner.fit(&table.with_rows(rows), seed, |_| ())?.predictor);
        }
        let split = Split { training: rows.to_vec(), held_out: Vec::new() };
        let (predictor, _curve) = self.fit_split(table, &split, seed, |_| ())?;
        Ok(predictor)
    }

    /// Trains on the split's training rows. A network watches the held-out ones to stop early.
    pub fn fit_split(
        &self,
        table: &Table,
        split: &Split,
        seed: u64,
        on_epoch: impl Fn(&Epoch),
    ) -> Result<(Predictor, Vec<Epoch>)> {
        require!(
            self.kind == LearnerKind::Mlp || !table.label.is_numeric(),
            "only mlp predicts a number; use it, or drop --regression"
        );

        let rows = &split.training;
        let predictor = match self.kind {
            LearnerKind::Mlp => return self.fit_network(table, split, seed, &on_epoch),
            LearnerKind::Logistic => self.fit_logistic(table, rows)?,
            LearnerKind::C45 => Predictor::Trees(vec![Tree::fit(table, rows, Growth::C45)]),
            LearnerKind::Id3 => Predictor::Trees(vec![Tree::fit(table, rows, Growth::Id3)]),
            LearnerKind::Vote => {
                Predictor::Trees(tree::fit_voters(table, rows, self.voters, self.trees, seed))
            }
        };
        Ok((predictor, Vec::new()))
    }

    fn scaling(&self, table: &Table, rows: &[usize]) -> Result<Scaling> {
        table.require_numbers(self.kind.name())?;
        Ok(if self.no_scale { Scaling::default() } else { Scaling::fit(table, rows) })
    }

    fn fit_network(
        &self,
        table: &Table,
        split: &Split,
        seed: u64,
        on_epoch: &dyn Fn(&Epoch),
    ) -> Result<(Predictor, Vec<Epoch>)> {
        let scaling = self.scaling(table, &split.training)?;
        let train = |start: Network, target_of: &dyn Fn(f64) -> f64| {
            let examples = |rows: &[usize]| network::Examples {
                rows: scaling.rows(table, rows, |value| value as f32),
                targets: rows.iter().map(|&row| target_of(table.labels[row]) as f32).collect(),
            };
            let training = examples(&split.training);
            let held_out = examples(&split.held_out);
            network::train(start, &training, &held_out, &self.shape, &self.schedule, seed, on_epoch)
        };

        let inputs = table.columns.len();
        if table.label.is_numeric() {
            let span = Span::of(&table.labels);
            let start = Network::random_for_a_number(inputs, &self.shape, seed)?;
            let (network, curve) = train(start, &|label| span.shrink(label))?;
            Ok((Predictor::Regressor { scaling, network, span }, curve))
        } else {
            let start = Network::random(inputs, &self.shape, table.label.levels.len(), seed)?;
            let (network, curve) = train(start, &|label| label)?;
            Ok((Predictor::Classifier { scaling, network }, curve))
        }
    }

    fn fit_logistic(&self, table: &Table, rows: &[usize]) -> Result<Predictor> {
        let scaling = self.scaling(table, rows)?;
        let labels: Vec<f64> = rows.iter().map(|&row| table.labels[row]).collect();
        let classes = table.label.levels.len();
        require!(
            self.solver.is_none() || classes == 2,
            "--solver is for a label of two classes, but `{}` has {classes}; drop --solver",
            table.label.name
        );

        let weights = if self.solver == Some(LogisticSolver::Newton) {
            fit_by_newton(table, rows, &scaling, &labels)?
        } else {
            let scaled = scaling.rows(table, rows, |value| value);
            logistic::fit(&scaled, table.columns.len(), &labels, classes)?
        };
        let weights = weights.mapv(|weight| weight as f32);
        let network = Network::linear(&weights, Output::for_classes(classes));
        Ok(Predictor::Classifier { scaling, network })
    }
}

/// One column of weights toward the second class, with the intercept last.
fn fit_by_newton(
    table: &Table,
    rows: &[usize],
    scaling: &Scaling,
    labels: &[f64],
) -> Result<Array2<f64>> {
    let width = table.columns.len();
    require!(
        width <= limits::RANKED_COLUMNS,
        "the solver newton takes at most {} columns, but there are {width}; drop --solver",
        limits::RANKED_COLUMNS
    );
    require!(
        labels.contains(&0.0) && labels.contains(&1.0),
        "the training rows have only one class; add rows of the other, or lower --validation"
    );
    let newton = Newton::new(CodedRows::new(table, rows, scaling), width, labels);
    Ok(Array1::from(newton.into_optimum()).insert_axis(Axis(1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::testing::noisy_table;

    fn quick(kind: LearnerKind) -> Learner {
        Learner {
            kind,
            schedule: Schedule { learning_rate: 0.01, ..Schedule::default() },
            ..Learner::default()
        }
    }

    #[test]
    fn every_learner_finds_a_plain_signal() {
        for &kind in LearnerKind::ALL {
            let fitted = quick(kind).fit(&noisy_table(3000, 1), 1, |_| ()).unwrap();
            assert!(fitted.validation_accuracy > 0.8, "{kind}: {}", fitted.validation_accuracy);
        }
    }

    #[test]
    fn newton_gives_the_model_of_linfa_and_refuses_what_it_cannot_fit() {
        let mut table = noisy_table(2000, 1);
        let newton =
            Learner { solver: Some(LogisticSolver::Newton), ..quick(LearnerKind::Logistic) };
        let weights = |learner: &Learner| {
            let predictor = learner.fit(&table, 1, |_| ()).unwrap().predictor;
            predictor.network().unwrap().layers()[0].weights().to_owned()
        };
        let gaps = weights(&newton) - weights(&quick(LearnerKind::Logistic));
        assert!(gaps.iter().all(|gap| gap.abs() < 0.02), "{gaps}");

        let won: Vec<usize> = (0..2000).filter(|&row| table.labels[row] == 1.0).collect();
        let refusal = newton.fit_rows(&table, &won, 1).unwrap_err();
        assert!(refusal.to_string().contains("only one class"));
        table.label.levels.push("2".into());
        let refusal = newton.fit_rows(&table, &won, 1).unwrap_err();
        assert!(refusal.to_string().contains("drop --solver"));
    }

    #[test]
    fn every_learner_tells_three_classes_apart() {
        let mut table = noisy_table(3000, 2);
        table.label.levels.push("2".into());
        table.labels = table.rows.iter().map(|row| ((row[1].1 + 1.0) * 1.5).floor()).collect();
        for &kind in LearnerKind::ALL {
            let fitted = quick(kind).fit(&table, 1, |_| ()).unwrap();
            assert!(fitted.validation_accuracy > 0.9, "{kind}: {}", fitted.validation_accuracy);
        }
    }

    #[test]
    fn rprop_fits_a_number_and_groups_stay_apart() {
        let mut table = noisy_table(1000, 4).with_columns(|column| column.name != "idle");
        table.label.levels.clear();
        table.labels =
            table.rows.iter().map(|row| 50.0 + 20.0 * row[0].1 - 10.0 * row[2].1).collect();
        for activation in [network::Activation::Sigmoid, network::Activation::Tanh] {
            let shape = Shape { hidden: vec![6], activation, groups: 2, ..Shape::default() };
            let schedule = Schedule {
                optimizer: network::Optimizer::Rprop,
                epochs: Some(150),
                ..Schedule::default()
            };
            let fitted =
                Learner { shape, schedule, ..Learner::default() }.fit(&table, 1, |_| ()).unwrap();
            assert!(
                fitted.validation_accuracy > 0.98,
                "{activation}: {}",
                fitted.validation_accuracy
            );
            let weights = fitted.predictor.network().unwrap().layers()[0].weights();
            for ((input, unit), &weight) in weights.indexed_iter() {
                let joins_two_groups = input < 4 && input / 2 != unit / 3;
                assert_eq!(weight == 0.0, joins_two_groups);
            }
        }
    }

    #[test]
    fn early_stopping_keeps_the_best_epoch_and_a_fixed_count_runs_in_full() {
        let table = noisy_table(400, 3);
        let stopped = quick(LearnerKind::Mlp).fit(&table, 1, |_| ()).unwrap();
        let best = stopped
            .curve
            .iter()
            .min_by(|a, b| a.validation_loss.total_cmp(&b.validation_loss))
            .unwrap();
        assert!(stopped.curve.len() < 200);
        assert_eq!(stopped.validation_accuracy, best.validation_accuracy);

        let mut fixed = quick(LearnerKind::Mlp);
        fixed.schedule.epochs = Some(stopped.curve.len() + 5);
        assert_eq!(fixed.fit(&table, 1, |_| ()).unwrap().curve.len(), stopped.curve.len() + 5);
    }
}
