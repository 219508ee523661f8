//! The keys that say what is learned from a table, which several stages share.

use super::GivenKeys;
use super::checks::Checks;
use super::deal_keys::DEAL_KEYS;
use super::features::FEATURE_KEYS;
use super::games::GAME_KEYS;
use super::games::TARGET_KEYS;
use super::keys::keys;
use crate::error::Result;
use crate::features::FeatureSide;
use crate::learn::{Learner, Optimizer, Schedule};
use crate::tables::Table;

keys! { pub LEARNER_KEYS, "Learner":
    /// The method: mlp, logistic, c45, id3 or vote
    learner: Text "NAME",
    /// Hold out whole games for validation (game), or single rows as the paper did (row)
    split: Text "UNIT",
    /// The share held out for validation
    validation: Number "SHARE",
    /// Do not standardise the columns that leave the range -1 to 1
    no_scale: Switch,
    /// Also cross-validate with this many folds, for accuracy, kappa and the confusion matrix
    cv: Number "FOLDS",
    /// The trees of a vote, each grown on games drawn with replacement
    trees: Number "N",
    /// The kind of those trees: c45 or id3
    voters: Text "NAME",
    /// What fits a logistic regression for two classes: linfa (the reference) or newton (much
    /// faster) [default: linfa]
    solver: Text "NAME",
}

keys! { pub NETWORK_KEYS, "Network":
    /// The sizes of the hidden layers
    hidden: Numbers "SIZES",
    /// The hidden units: relu, tanh or sigmoid; with --regression, sigmoid is the output's too
    activation: Text "NAME",
    /// Cut the columns and the first layer's units into this many equal runs, each connected only
    /// to its own
    groups: Number "N",
    /// How many hidden layers keep to those groups
    grouped_layers: Number "N",
    /// Train exactly this many epochs and keep the last weights [default: stop early and keep the
    /// best]
    epochs: Number "N",
    /// The most epochs when stopping early [default: 200; more for a small table]
    max_epochs: Number "N",
    /// Stop after this many epochs without gain [default: 3; 6 with --side paper; more for a small
    /// table]
    patience: Number "N",
    /// What must gain on the validation rows: loss or accuracy
    monitor: Text "NAME",
    /// adam, or rprop, which takes one step an epoch and so wants more --max-epochs and --patience
    optimizer: Text "NAME",
    /// Adam's step size [default: 0.001; 0.0001 with --side paper]
    learning_rate: Number "RATE",
    /// The L2 penalty on the weights [default: 0.05; 0.0001 with --side paper, or for a table of
    /// other things]
    l2: Number "ALPHA",
    /// Rows in a batch
    batch: Number "N",
}

// The keys of `tables::Roles`.
keys! { pub ROLE_KEYS, "The table's columns":
    /// The table's label column [default: won, else the last]
    label: Text "COLUMN",
    /// The column whose rows belong together [default: one that names games, else runs of rows]
    group: Text "COLUMN",
    /// Take the label as a number to predict, not as a class
    regression: Switch,
    /// Columns to leave out
    ignore: Words "COLUMNS",
    /// Columns that are features, although they look like the names of rows or games
    include: Words "COLUMNS",
    /// Text columns to code as one column of 0 and 1 for each value
    one_hot: Words "COLUMNS",
    /// Rank each column by itself, also those of a one-hot feature
    separate_columns: Switch,
}

/// However small its table, a network may take so many steps, and so many without a gain.
const MOST_STEPS: usize = 5_000;
const STEPS_WITHOUT_GAIN: usize = 200;

/// The learner with another schedule, but for the keys that the user has given.
fn with_defaults(learner: &Learner, usual: &Schedule, given: &GivenKeys) -> Learner {
    let mut learner = learner.clone();
    if !given.contains("learning_rate") {
        learner.schedule.learning_rate = usual.learning_rate;
    }
    if !given.contains("l2") {
        learner.schedule.l2 = usual.l2;
    }
    if !given.contains("patience") {
        learner.schedule.patience = usual.patience;
    }
    if !given.contains("max_epochs") {
        learner.schedule.max_epochs = usual.max_epochs;
    }
    learner
}

/// The learner with the paper's defaults, or with those that made the strongest bots on the
/// mover's side.
pub fn on_side(learner: &Learner, side: FeatureSide, given: &GivenKeys) -> Learner {
    let usual = match side {
        FeatureSide::Paper => Schedule::default(),
        FeatureSide::Mover => {
            Schedule { learning_rate: 0.001, l2: 0.05, patience: 3, ..Schedule::default() }
        }
    };
    with_defaults(learner, &usual, given)
}

/// The same for a table, which has no side if it is not about our game. Such a table may be so
/// small that an epoch is a single step.
pub fn for_table(
    learner: &Learner,
    table: &Table,
    side: Option<FeatureSide>,
    given: &GivenKeys,
) -> Learner {
    if let Some(side) = side {
        return on_side(learner, side, given);
    }
    let steps_an_epoch = match learner.schedule.optimizer {
        Optimizer::Adam => table.len().div_ceil(learner.schedule.batch).max(1),
        Optimizer::Rprop => 1,
    };
    let mut usual = Schedule { learning_rate: 0.001, ..Schedule::default() };
    usual.patience = usual.patience.max(STEPS_WITHOUT_GAIN / steps_an_epoch);
    usual.max_epochs = usual.max_epochs.max(MOST_STEPS / steps_an_epoch);
    Learner { stops_by_other_rows: true, ..with_defaults(learner, &usual, given) }
}

pub fn check_learner(learner: &Learner, checks: &mut Checks) -> Result<()> {
    learner.validate()?;
    for (key, reason) in learner.unused_settings() {
        checks.unused(key, reason);
    }
    Ok(())
}

/// With a table, the keys for fresh games have nothing to do.
pub fn rule_out_games(checks: &mut Checks) {
    let reason = "the table in `data` brings its own games and columns";
    for group in [FEATURE_KEYS, GAME_KEYS, TARGET_KEYS, DEAL_KEYS] {
        checks.conflicting_group(&group, reason);
    }
}
