//! The training loop: shuffled batches, a validation score after each epoch, and early stopping.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::output::Score;
use super::rprop::Rprop;
use super::{Network, Pass, Shape};
use crate::error::{Result, failed, require};
use crate::input::limits::{self, within};
use crate::input::names::named;
use crate::random::{Purpose, stream};
use crate::stats::sample::explained;
use crate::tables::sparse::SparseRows;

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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Network")]
pub struct Schedule {
    /// Train exactly this many epochs and keep the last weights [default: stop early and keep the best]
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// The most epochs when stopping early
    #[arg(long, value_name = "N", default_value_t = Self::default().max_epochs)]
    pub max_epochs: usize,
    /// Stop after this many epochs without gain
    #[arg(long, value_name = "N", default_value_t = Self::default().patience)]
    pub patience: usize,
    /// What must gain on the validation rows: loss or accuracy
    #[arg(long, value_name = "NAME", default_value_t = Self::default().monitor)]
    pub monitor: Monitor,
    /// adam, or rprop, which takes one step an epoch and so wants more --max-epochs and --patience
    #[arg(long, value_name = "NAME", default_value_t = Self::default().optimizer)]
    pub optimizer: Optimizer,
    /// Adam's step size
    #[arg(long, value_name = "RATE", default_value_t = Self::default().learning_rate)]
    pub learning_rate: f64,
    /// The L2 penalty on the weights
    #[arg(long, value_name = "ALPHA", default_value_t = Self::default().l2)]
    pub l2: f64,
    /// Rows in a batch
    #[arg(long, value_name = "N", default_value_t = Self::default().batch)]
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
    pub fn most_epochs(&self) -> usize {
        self.epochs.unwrap_or(self.max_epochs)
    }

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
    fn in_batches(
        &self,
        order: &[usize],
        size: usize,
        mut visit: impl FnMut(&super::pass::Batch, &[f32]),
    ) {
        let (mut batch, mut targets) = (Vec::new(), Vec::new());
        for rows in order.chunks(size) {
            batch.clear();
            batch.extend(rows.iter().map(|&row| self.rows.row(row)));
            // Shuffled rows are seldom in the cache. Touching them all at once lets the loads overlap.
            std::hint::black_box(
                batch
                    .iter()
                    .flat_map(|row| row.iter().step_by(CELLS_PER_CACHE_LINE).chain(row.last()))
                    .fold(0, |all, cell| all ^ cell.0),
            );
            targets.clear();
            targets.extend(rows.iter().map(|&row| self.targets[row]));
            visit(&batch, &targets);
        }
    }
}

/// Trains a network, and returns it with its learning curve.
pub fn train(
    mut network: Network,
    [training, validation]: [&Examples; 2],
    shape: &Shape,
    schedule: &Schedule,
    seed: u64,
    on_epoch: impl Fn(&Epoch),
) -> Result<(Network, Vec<Epoch>)> {
    let mut rng = stream(seed, Purpose::Training, 1);
    let (mut pass, mut adam, mut gradient) =
        (Pass::default(), Adam::new(&network), network.zeros());
    let mut rprop = (schedule.optimizer == Optimizer::Rprop).then(|| Rprop::new(&network));
    let targets: Vec<f64> = validation.targets.iter().map(|&target| target.into()).collect();
    let mut order: Vec<usize> = (0..training.targets.len()).collect();
    let held_out: Vec<usize> = (0..validation.targets.len()).collect();
    let (mut curve, mut best, mut best_merit, mut last_gain) =
        (Vec::new(), network.clone(), f64::NEG_INFINITY, 0);

    for epoch in 1..=schedule.most_epochs() {
        let (mut trained, mut validated) = (Score::default(), Score::default());
        if rprop.is_none() {
            order.shuffle(&mut rng);
        }
        training.in_batches(&order, schedule.batch, |batch, targets| {
            pass.judge(&network, batch, targets, &mut trained);
            pass.add_gradient(&network, batch, &mut gradient);
            if rprop.is_none() {
                shape.separate(&mut gradient);
                adam.step(
                    &mut network,
                    &mut gradient,
                    batch.len(),
                    schedule.learning_rate as f32,
                    schedule.l2 as f32,
                );
            }
        });
        if let Some(rprop) = &mut rprop {
            shape.separate(&mut gradient);
            rprop.step(&mut network, &mut gradient, schedule.l2 as f32);
        }
        if network
            .layers
            .iter()
            .any(|layer| layer.weights().iter().any(|weight| !weight.is_finite()))
        {
            return Err(failed!(
                "training diverged in epoch {epoch}; lower --learning-rate or scale the columns"
            ));
        }
        validation.in_batches(&held_out, schedule.batch, |batch, targets| {
            pass.judge(&network, batch, targets, &mut validated)
        });
        let (validation_loss, is_number) =
            (validated.loss() / held_out.len() as f64, network.output.is_number());
        let point = Epoch {
            epoch,
            training_loss: trained.loss() / order.len() as f64,
            validation_loss,
            validation_accuracy: if is_number {
                explained(validation_loss, &targets)
            } else {
                validated.right as f64 / held_out.len() as f64
            },
        };
        on_epoch(&point);
        let merit = if schedule.monitor == Monitor::Loss && !is_number {
            -point.validation_loss
        } else {
            point.validation_accuracy
        };
        curve.push(point);

        if merit > best_merit + LEAST_GAIN {
            last_gain = epoch;
        }
        if merit > best_merit {
            best_merit = merit;
            best.clone_from(&network);
        }
        if schedule.epochs.is_none() && epoch - last_gain >= schedule.patience {
            break;
        }
    }
    Ok((if schedule.epochs.is_some() { network } else { best }, curve))
}
