//! The keys that say what is learned from a table, which several stages share.

use super::GivenKeys;
use super::checks::Checks;
use super::features::FEATURE_KEYS;
use super::games::GAME_KEYS;
use super::keys::{Holds, Key, KeyGroup};
use crate::error::Result;
use crate::features::FeatureSide;
use crate::learn::learner::Learner;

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
        Key::count("max_epochs", "The most epochs when stopping early"),
        Key::count("patience", "Stop after this many epochs without gain; with --side mover, 3"),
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
            "Adam's step size; with --side mover it is 0.001",
        ),
        Key::new(
            "l2",
            Holds::Number,
            "ALPHA",
            "The L2 penalty on the weights; with --side mover it is 0.05",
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
            "The column whose rows belong together [default: game, else none]",
        ),
        Key::switch("regression", "Take the label as a number to predict, not as a class"),
        Key::new("ignore", Holds::Words, "COLUMNS", "Columns to leave out"),
        Key::new(
            "one_hot",
            Holds::Words,
            "COLUMNS",
            "Text columns to code as one column of 0 and 1 for each value",
        ),
        Key::switch(
            "separate_columns",
            "Rank each column by itself, even if its name shares the part before a dot",
        ),
    ],
};

/// The learner with the defaults that made the strongest bots on this side, for the keys that the
/// user has not given.
pub fn on_side(learner: &Learner, side: FeatureSide, given: &GivenKeys) -> Learner {
    let mut learner = learner.clone();
    if side == FeatureSide::Paper {
        return learner;
    }
    if !given.contains("learning_rate") {
        learner.schedule.learning_rate = 0.001;
    }
    if !given.contains("l2") {
        learner.schedule.l2 = 0.05;
    }
    if !given.contains("patience") {
        learner.schedule.patience = 3;
    }
    learner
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
