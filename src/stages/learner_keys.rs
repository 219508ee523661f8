//! The keys that say what is learned from a table, which several stages share.

use crate::error::Result;
use crate::features::FeatureSide;
use crate::learn::learner::Learner;
use crate::learn::network::{Optimizer, Schedule};
use crate::stages::GivenKeys;
use crate::stages::checks::Checks;
use crate::stages::features::FEATURE_KEYS;
use crate::stages::games::GAME_KEYS;
use crate::stages::keys::{Holds, Key, KeyGroup};
use crate::tables::table::Table;

pub const LEARNER_KEYS: KeyGroup = KeyGroup {
    heading: "Learner",
    keys: &[
        Key::word("learner", "The method: mlp, logistic, c45, id3 or vote"),
        Key::new(
            "split",
            Holds::Text,
            "UNIT",
            "Hold out whole games for validation (game), or single rows as the paper did (row)",
        ),
        Key::new("validation", Holds::Number, "SHARE", "The share held out for validation"),
        NO_SCALE,
        Key::new(
            "cv",
            Holds::Number,
            "FOLDS",
            "Also cross-validate with this many folds, for accuracy, kappa and the confusion \
             matrix",
        ),
        Key::count("trees", "The trees of a vote, each grown on games drawn with replacement"),
        Key::word("voters", "The kind of those trees: c45 or id3"),
        Key::word(
            "solver",
            "What fits a logistic regression for two classes: linfa (the reference) or newton \
             (much faster) [default: linfa]",
        ),
    ],
};

pub const NO_SCALE: Key =
    Key::switch("no_scale", "Do not standardise the columns that leave the range -1 to 1");

pub const HIDDEN: Key =
    Key::new("hidden", Holds::Numbers, "SIZES", "The sizes of the hidden layers");

pub const NETWORK_KEYS: KeyGroup = KeyGroup {
    heading: "Network",
    keys: &[
        HIDDEN,
        Key::word(
            "activation",
            "The hidden units: relu, tanh or sigmoid; with --regression, sigmoid is the output's \
             too",
        ),
        Key::count(
            "groups",
            "Cut the columns and the first layer's units into this many equal runs, each \
             connected only to its own",
        ),
        Key::count("grouped_layers", "How many hidden layers keep to those groups"),
        Key::count(
            "epochs",
            "Train exactly this many epochs and keep the last weights [default: stop early and \
             keep the best]",
        ),
        Key::count(
            "max_epochs",
            "The most epochs when stopping early [default: 200; more for a small table]",
        ),
        Key::count(
            "patience",
            "Stop after this many epochs without gain [default: 3; 6 with --side paper; \
             more for a small table]",
        ),
        Key::word("monitor", "What must gain on the validation rows: loss or accuracy"),
        Key::word(
            "optimizer",
            "adam, or rprop, which takes one step an epoch and so wants more --max-epochs and \
             --patience",
        ),
        Key::new(
            "learning_rate",
            Holds::Number,
            "RATE",
            "Adam's step size [default: 0.001; 0.0001 with --side paper]",
        ),
        Key::new(
            "l2",
            Holds::Number,
            "ALPHA",
            "The L2 penalty on the weights [default: 0.05; 0.0001 with --side paper, or for \
             a table of other things]",
        ),
        Key::count("batch", "Rows in a batch"),
    ],
};

/// The keys of [`Roles`](crate::tables::Roles).
pub const ROLE_KEYS: KeyGroup = KeyGroup {
    heading: "The table's columns",
    keys: &[
        Key::new(
            "label",
            Holds::Text,
            "COLUMN",
            "The table's label column [default: won, else the last]",
        ),
        Key::new(
            "group",
            Holds::Text,
            "COLUMN",
            "The column whose rows belong together [default: one that names games, else runs of \
             rows]",
        ),
        Key::switch("regression", "Take the label as a number to predict, not as a class"),
        Key::new("ignore", Holds::Words, "COLUMNS", "Columns to leave out"),
        Key::new(
            "include",
            Holds::Words,
            "COLUMNS",
            "Columns that are features, although they look like the names of rows or games",
        ),
        Key::new(
            "one_hot",
            Holds::Words,
            "COLUMNS",
            "Text columns to code as one column of 0 and 1 for each value",
        ),
        Key::switch(
            "separate_columns",
            "Rank each column by itself, also those of a one-hot feature",
        ),
    ],
};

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
    checks.conflicting_group(&FEATURE_KEYS, reason);
    checks.conflicting_group(&GAME_KEYS, reason);
}
