//! How models were made, in sentences.

use crate::arena::watch::Watch;
use crate::bots::Spec;
use crate::features::FeatureSide;
use crate::features::Target;
use crate::learn::{Learner, LearnerKind, Optimizer};
use crate::render::sentence::with_owners;
use crate::render::words::program;
use crate::render::{
    ADAM, BAGGING, C45, ID3, Paragraph, RPROP, Sentence, counted, list, percent, thousands,
};
use crate::results::{
    Evolving, Imitation, Making, ModelRecord, SelfPlay, SplitMade, SplitUnit, Summary, Watched,
};

/// More features than these are counted, not named.
pub const MOST_NAMED: usize = 12;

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
        Optimizer::Rprop => Sentence::citing(
            format!("{start} iRprop− on all rows at once (L2 penalty {}).", schedule.l2),
            &[RPROP],
        ),
    };
    let stopping = match schedule.epochs {
        Some(epochs) => format!("Training lasted {}.", counted(epochs as u64, "epoch")),
        None => format!(
            "Training stopped after {} without a better {} on held-out data, or after {} in all, \
             and the best weights were kept.",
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

pub fn about_learner(learner: &Learner, split: Option<SplitMade>) -> Paragraph {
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
    sentences.extend(about_split(learner, split));
    sentences
}

fn about_split(learner: &Learner, split: Option<SplitMade>) -> Paragraph {
    let share = percent(learner.validation);
    let together = match split.map(|split| split.unit) {
        Some(SplitUnit::Games) => "data, keeping the rows of a game together",
        Some(SplitUnit::Groups) => {
            "data, keeping the rows with the same value in its group column together"
        }
        Some(SplitUnit::Runs) => {
            "data, in runs of neighbouring rows, since the table has no group column"
        }
        Some(SplitUnit::Rows) => "rows, each by itself",
        None => "data",
    };
    let mut sentences = vec![format!("We validated on a held-out {share} of the {together}.")];
    if let Some(split) = split {
        let further = [
            (split.kept_back, "Before that, a quarter of the table was kept back as test data."),
            (
                split.stopped_by_other_rows,
                "A second part of that size, and not the first, decided when to stop.",
            ),
            (split.grown_again, "After the validation, the model was grown again on all rows."),
        ];
        sentences.extend(
            further.iter().filter(|(was_done, _)| *was_done).map(|(_, text)| (*text).into()),
        );
    }
    sentences
        .extend(learner.cv.map(|folds| format!("We also cross-validated with {folds} folds.")));
    sentences.into_iter().map(Sentence::from).collect()
}

/// `2,000 games of rdeep against itself under the vu2019 rules`
pub fn games_of(watched: &Watched) -> String {
    let Watched { games, teacher, opponent, rules, extras, .. } = watched;
    let bots = |specs: &str| {
        Spec::items_of(specs)
            .map_or(vec![], |items| items.map(|item| item.trim().to_owned()).collect())
    };
    let (teachers, opponents) = (bots(teacher), bots(opponent.as_deref().unwrap_or("itself")));
    let each = if teachers.len() > 1 { ", each" } else { "" };
    let mut words = format!(
        "{} games of {}{each} against {} under the {rules} rules",
        thousands(*games),
        list(&teachers),
        list(&opponents)
    );
    let further = [
        (teachers.len() * opponents.len() > 1).then(|| "with an equal share for each pair".into()),
        watched.dealing.in_words().map(|deals| format!("on {deals}")),
        (watched.watch == Watch::Teacher)
            .then(|| format!("keeping only the decisions of {}", list(&teachers))),
        (watched.target == Target::GamePoints)
            .then(|| "labelled with the game points won or lost".into()),
        (extras.side == FeatureSide::Mover)
            .then(|| "as seen by the player who had just moved".into()),
    ];
    words.extend(further.into_iter().flatten().map(|part: String| format!(", {part}")));
    words
}

pub fn origin(build: &str, seed: u64) -> String {
    format!("({}, seed {seed})", program(build))
}

/// The rest of a sentence that begins with "The model … was", and the sentences about its learner.
fn about_making(model: &ModelRecord, making: &Making) -> (String, Paragraph) {
    let mut method = Vec::new();
    let rules = model.rules.map(|rules| format!(" under the {rules} rules")).unwrap_or_default();
    let data = match making {
        Making::Fitted { games, tables, rows, learner, split } => {
            method = about_learner(learner, *split);
            let sources = Vec::from_iter(tables.iter().map(games_of)).join("; and from ");
            let from = if sources.is_empty() { "" } else { ", with rows from " };
            format!(
                "trained on {}{from}{sources}",
                games
                    .as_deref()
                    .map_or_else(|| format!("a table of {}", counted(*rows, "row")), games_of)
            )
        }
        Making::SelfPlay(SelfPlay { games, from, .. }) => {
            let start = from
                .as_ref()
                .map(|earlier| format!(", starting from {earlier}"))
                .unwrap_or_default();
            format!("trained in {} games against itself{rules}{start}", thousands(*games))
        }
        Making::Response { bot, games } => format!(
            "trained in {} games against {bot}{rules}, starting from the network of the bot net",
            thousands(*games)
        ),
        Making::Imitated(Imitation { imitate, teacher, games }) => format!(
            "taught to imitate {teacher} from {} games{rules}, with the learner {imitate}",
            thousands(*games)
        ),
        Making::Evolved(Evolving { bot, generations, population, games }) => format!(
            "evolved as a heuristic for {bot}, in {} of {population} candidates with {} games \
             each{rules}",
            counted(*generations, "generation"),
            thousands(*games)
        ),
    };
    (format!("{data} {}", origin(&model.build, model.seed)), method)
}

/// Models that were made alike share their sentences.
pub fn about_models(models: &[ModelRecord]) -> Paragraph {
    let mut origins = Vec::new();
    let mut learners = Vec::new();
    let mut feature_lists = Vec::new();
    for model @ ModelRecord { name, training, .. } in models {
        let Some(making) = training else { continue };
        let (origin, learner) = about_making(model, making);
        origins.push((name.as_str(), origin));
        learners.extend(learner.into_iter().map(|sentence| (name.as_str(), sentence)));
        if let Making::Fitted { games: Some(games), .. } = making {
            feature_lists.push((name.as_str(), &games.features));
        }
    }
    let subject = |names: &[&str], [one, several]: [&str; 2]| match names {
        [only] => format!("The model {only} {one}"),
        _ => format!("The models {} {several}", list(names)),
    };

    let described = origins.len();
    let mut sentences = Vec::new();
    for (origin, names) in with_owners(origins) {
        sentences.push(format!("{} {origin}.", subject(&names, ["was", "were each"])).into());
    }
    for (sentence, names) in with_owners(learners) {
        sentences.push(if names.len() == described { sentence } else { sentence.only_for(&names) });
    }
    for (features, names) in with_owners(feature_lists) {
        let features = match features.len() {
            ..=MOST_NAMED => format!("the features {}", list(features)),
            count => format!("{count} features"),
        };
        sentences.push(format!("{} {features}.", subject(&names, ["uses", "use"])).into());
    }
    sentences
}

/// The models of a tournament, as they were when it was played. Those that are `described` in a
/// section of their own are left to that.
pub fn about_players(summary: &Summary, described: &[&ModelRecord]) -> Paragraph {
    let mut sentences = Vec::new();
    let mut others = Vec::new();
    for model in &summary.models {
        if described.iter().any(|other| other.digest == model.digest) {
            continue;
        }
        if described.iter().any(|other| other.name == model.name) {
            sentences.push(
                format!(
                    "The model {} of the tournament {} has since been replaced by another of that \
                     name.",
                    model.name, summary.name
                )
                .into(),
            );
        }
        others.push(ModelRecord {
            name: format!("{} of the tournament {}", model.name, summary.name),
            ..model.clone()
        });
    }
    sentences.extend(about_models(&others));
    sentences
}
