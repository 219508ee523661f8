//! A learner's settings in sentences.

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Result, bad_input};
use crate::learn::learner::{Learner, LearnerKind};
use crate::learn::network::Optimizer;
use crate::learn::split::Unit;
use crate::report::paper::references::{ADAM, BAGGING, C45, ID3, RPROP};
use crate::report::paper::{Paragraph, Sentence};
use crate::stages::paper::words::{counted, list, percent};

fn about_network(Learner { shape, schedule, .. }: &Learner) -> Paragraph {
    let layers = match &shape.hidden[..] {
        [] => "without a hidden layer".into(),
        [only] => format!("with one hidden layer of {only} {} units", shape.activation),
        sizes => format!("with hidden layers of {} {} units", list(sizes), shape.activation),
    };
    let start = format!("The learner was a neural network {layers}, trained with");
    let training = match schedule.optimizer {
        Optimizer::Adam => Sentence::citing(
            format!(
                "{start} Adam (learning rate {}, L2 penalty {}, batches of {}).",
                schedule.learning_rate, schedule.l2, schedule.batch
            ),
            &[ADAM],
        ),
        Optimizer::Rprop => Sentence::citing(format!("{start} Rprop."), &[RPROP]),
    };
    let stopping = match schedule.epochs {
        Some(epochs) => format!("It was trained for {}.", counted(epochs as u64, "epoch")),
        None => format!(
            "Training stopped after {} without a better validation {}, or after {} in all, and \
             the best weights were kept.",
            counted(schedule.patience as u64, "epoch"),
            schedule.monitor,
            schedule.max_epochs
        ),
    };

    let mut sentences = vec![training, stopping.into()];
    if shape.groups > 1 {
        let text = format!("Its columns formed {} groups with their own units.", shape.groups);
        sentences.push(text.into());
    }
    sentences
}

pub fn about_learner(learner: &Learner) -> Paragraph {
    let mut sentences = match learner.kind {
        LearnerKind::Mlp => about_network(learner),
        LearnerKind::Logistic => {
            vec!["The learner was a logistic regression with an L2 penalty.".into()]
        }
        LearnerKind::C45 => vec![Sentence::citing("The learner was a C4.5 decision tree.", &[C45])],
        LearnerKind::Id3 => vec![Sentence::citing("The learner was an ID3 decision tree.", &[ID3])],
        LearnerKind::Vote => vec![Sentence::citing(
            format!(
                "The learner was a vote of {} decision trees ({}), each grown on data drawn with \
                 replacement.",
                learner.trees, learner.voters
            ),
            &[BAGGING],
        )],
    };
    let held_out = match learner.split {
        Unit::Game => "of the data, keeping the rows of a game together",
        Unit::Row => "of the rows, regardless of their games",
    };
    let share = percent(learner.validation);
    sentences.push(format!("For validation we held out {share} {held_out}.").into());
    if let Some(folds) = learner.cv {
        sentences.push(format!("We also cross-validated with {folds} folds.").into());
    }
    sentences
}

/// The learner in the stored settings of the result `name`.
pub fn learner_in(settings: &Value, name: &str) -> Result<Learner> {
    Learner::deserialize(settings)
        .map_err(|cause| bad_input!("the settings of `{name}` are damaged: {cause}. Make it again"))
}
