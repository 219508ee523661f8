//! The training loop: shuffled batches, a validation score after each epoch, and early stopping.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::pass::Batch;
use super::rprop::Rprop;
use crate::error::{Result, failed, require};
use crate::input::names::named;
use crate::input::{limits, within};
use crate::learn::{Layer, Network, Pass, Score, Shape};
use crate::random::{Purpose, stream};
use crate::stats::sample::explained;
use crate::tables::SparseRows;

/// A smaller improvement does not count as a gain.
const LEAST_GAIN: f64 = 1e-4;

const CELLS_PER_CACHE_LINE: usize = 8;

/// The validation figure that early stopping watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Monitor {
    Loss,
    Accuracy,
}

named!(Monitor, "monitor", { Loss => "loss", Accuracy => "accuracy" });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimizer {
    Adam,
    Rprop,
}

named!(Optimizer, "optimizer", { Adam => "adam", Rprop => "rprop" });

/// How a network is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    /// Train exactly this many epochs and keep the last weights.
    /// Without it: stop early and keep the best.
    pub epochs: Option<usize>,
    /// The most epochs when stopping early.
    pub max_epochs: usize,
    /// Stop after this many epochs without gain.
    pub patience: usize,
    /// What must gain on the validation rows: loss or accuracy.
    pub monitor: Monitor,
    /// adam, or rprop, which takes one step an epoch and so wants more --max-epochs and --patience.
    pub optimizer: Optimizer,
    /// Adam's step size.
    pub learning_rate: f64,
    /// The L2 penalty on the weights.
    pub l2: f64,
    /// Rows in a batch.
    pub batch: usize,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            epochs: None,
            max_epochs: 200,
            patience: 6,
            monitor: Monitor::Loss,
            optimizer: Optimizer::Adam,
            learning_rate: 1e-4,
            l2: 1e-4,
            batch: 200,
        }
    }
}

impl Schedule {
    /// The epochs that a training takes unless it stops early.
    pub fn most_epochs(&self) -> usize {
        self.epochs.unwrap_or(self.max_epochs)
    }

    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        within("the number of epochs", self.most_epochs(), 1, limits::EPOCHS)?;
        within("patience", self.patience, 1, limits::EPOCHS)?;
        within("the batch size", self.batch, 1, 1 << 16)?;
        within("the L2 penalty", self.l2, 0.0, 1e6)?;
        let rate = self.learning_rate;
        require!(
            rate > 0.0 && rate <= 10.0,
            "the learning rate is {rate}; choose one above 0 and at most 10"
        );
        Ok(())
    }
}

/// Rows, and what the network should answer for each.
pub struct Examples {
    pub rows: SparseRows<f32>,
    pub targets: Vec<f32>,
}

/// One point of a learning curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    pub epoch: usize,
    pub training_loss: f64,
    pub validation_loss: f64,
    pub validation_accuracy: f64,
}

impl Examples {
    /// Visits the rows named by `order` in batches.
    fn in_batches(&self, order: &[usize], size: usize, mut visit: impl FnMut(&Batch, &[f32])) {
        let mut batch = Vec::new();
        let mut targets = Vec::new();
        for rows in crate::interrupt::while_wanted(order.chunks(size)) {
            batch.clear();
            batch.extend(rows.iter().map(|&row| self.rows.row(row)));
            load_into_cache(&batch);
            targets.clear();
            targets.extend(rows.iter().map(|&row| self.targets[row]));
            visit(&batch, &targets);
        }
    }
}

/// Shuffled rows are seldom in the CPU's cache. Reading a little of all of them at once lets the
/// CPU fetch them side by side, instead of waiting for each in turn.
#[inline]
fn load_into_cache(batch: &Batch) {
    let mut all = 0;
    for row in batch {
        for (column, _) in row.iter().step_by(CELLS_PER_CACHE_LINE) {
            all ^= column;
        }
        if let Some((column, _)) = row.last() {
            all ^= column;
        }
    }
    // Without this, the compiler would remove the reads.
    std::hint::black_box(all);
}

/// An optimizer with what it remembers between steps.
enum OptimizerState {
    Adam(Adam),
    Rprop(Rprop),
}

/// A network in training.
struct Learning<'a> {
    network: Network,
    shape: &'a Shape,
    schedule: &'a Schedule,
    optimizer: OptimizerState,
    pass: Pass,
    gradient: Vec<Layer>,
}

impl<'a> Learning<'a> {
    fn new(network: Network, shape: &'a Shape, schedule: &'a Schedule) -> Self {
        let optimizer = match schedule.optimizer {
            Optimizer::Adam => OptimizerState::Adam(Adam::new(&network)),
            Optimizer::Rprop => OptimizerState::Rprop(Rprop::new(&network)),
        };
        let gradient = network.zeros();
        Self { network, shape, schedule, optimizer, pass: Pass::default(), gradient }
    }

    /// Learns from each row once, and returns the mean loss. Adam takes a step after each batch,
    /// and Rprop takes one at the end.
    fn run_epoch(&mut self, examples: &Examples, order: &[usize]) -> f64 {
        let rate = self.schedule.learning_rate as f32;
        let l2 = self.schedule.l2 as f32;
        let mut score = Score::default();

        examples.in_batches(order, self.schedule.batch, |batch, targets| {
            self.pass.judge(&self.network, batch, targets, &mut score);
            self.pass.add_gradient(&self.network, batch, &mut self.gradient);
            if let OptimizerState::Adam(adam) = &mut self.optimizer {
                self.shape.separate(&mut self.gradient);
                adam.step(&mut self.network, &mut self.gradient, batch.len(), rate, l2);
            }
        });
        if let OptimizerState::Rprop(rprop) = &mut self.optimizer {
            self.shape.separate(&mut self.gradient);
            rprop.step(&mut self.network, &mut self.gradient, l2);
        }
        score.loss() / order.len() as f64
    }

    /// Scores the network on the validation rows, for a point of the learning curve.
    fn validate(&mut self, examples: &Examples, epoch: usize, training_loss: f64) -> Epoch {
        let rows: Vec<usize> = (0..examples.targets.len()).collect();
        let mut score = Score::default();
        examples.in_batches(&rows, self.schedule.batch, |batch, targets| {
            self.pass.judge(&self.network, batch, targets, &mut score);
        });

        let validation_loss = score.loss() / rows.len() as f64;
        let validation_accuracy = if self.network.output.is_number() {
            let targets: Vec<f64> = examples.targets.iter().map(|&target| target.into()).collect();
            explained(validation_loss, &targets)
        } else {
            score.right as f64 / rows.len() as f64
        };
        Epoch { epoch, training_loss, validation_loss, validation_accuracy }
    }

    /// The figure that early stopping wants to rise. For a number it is always R², which follows
    /// the loss but does not depend on the label's range.
    fn merit(&self, point: &Epoch) -> f64 {
        if self.schedule.monitor == Monitor::Loss && !self.network.output.is_number() {
            -point.validation_loss
        } else {
            point.validation_accuracy
        }
    }
}

/// Trains a network, and returns it with its learning curve.
pub fn train(
    start: Network,
    training: &Examples,
    validation: &Examples,
    shape: &Shape,
    schedule: &Schedule,
    seed: u64,
    on_epoch: impl Fn(&Epoch),
) -> Result<(Network, Vec<Epoch>)> {
    let stops_early = schedule.epochs.is_none();
    let mut best = start.clone();
    let mut best_merit = f64::NEG_INFINITY;
    let mut epochs_without_gain = 0;

    let mut learning = Learning::new(start, shape, schedule);
    let mut rng = stream(seed, Purpose::Training, 1);
    let mut order: Vec<usize> = (0..training.targets.len()).collect();
    let mut curve = Vec::new();

    for epoch in 1..=schedule.most_epochs() {
        // Rprop sums over all rows before it steps, so their order does not matter to it.
        if schedule.optimizer == Optimizer::Adam {
            order.shuffle(&mut rng);
        }
        let training_loss = learning.run_epoch(training, &order);
        if !learning.network.is_finite() {
            return Err(failed!(
                "training diverged in epoch {epoch}; lower --learning-rate or scale the columns"
            ));
        }

        let point = learning.validate(validation, epoch, training_loss);
        let merit = learning.merit(&point);
        on_epoch(&point);
        crate::interrupt::check()?;
        curve.push(point);

        if merit > best_merit + LEAST_GAIN {
            epochs_without_gain = 0;
        } else {
            epochs_without_gain += 1;
        }
        if merit > best_merit {
            best_merit = merit;
            best.clone_from(&learning.network);
        }
        if stops_early && epochs_without_gain >= schedule.patience {
            break;
        }
    }
    Ok((if stops_early { best } else { learning.network }, curve))
}
