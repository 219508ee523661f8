//! The imitation stage: a model of which card a teacher plays.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Context;
use super::players;
use super::training::{self, Stored, Training};
use crate::arena::dealer::Dealer;
use crate::arena::watch;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::features::cases::{self, DOMAIN};
use crate::features::{Extras, Model};
use crate::game::Game;
use crate::input::limits::{self, within};
use crate::input::text;
use crate::learn::imitation::{Agreement, Lesson, Method, Pupil, Theory};
use crate::learn::skill::Skill;
use crate::random::Purpose;
use crate::report::page::Section;
use crate::report::sheet::{Cell, Sheet, row};
use crate::store::digest;
use crate::store::document::{MODEL, Provenance};

/// One game in so many is held out.
const HELD_OUT: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Imitation {
    /// tree (ID3), vote (of ten), rules (explained by the theory), or concepts (rules, after learning three concepts)
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        default_value = "tree,vote,rules,concepts"
    )]
    pub learner: Vec<Method>,
    /// The bot whose choice of card is learned
    #[arg(long, value_name = "BOT", default_value_t = Self::default().teacher)]
    pub teacher: String,
    /// The games to watch; a fifth is held out
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    pub games: u64,
    /// A domain theory of your own [default: the rules of Schnapsen, which `schnap inspect` shows]
    #[arg(long, value_name = "FILE")]
    pub theory: Option<PathBuf>,
}

impl Default for Imitation {
    fn default() -> Self {
        Self { learner: Method::ALL.to_vec(), teacher: "rdeep".into(), games: 1000, theory: None }
    }
}

fn lessons(games: &[Game]) -> Vec<Lesson> {
    let steps =
        (0..).zip(games).flat_map(|(group, game)| game.steps().map(move |step| (group, step)));
    let lessons = steps.filter_map(|(group, (state, action))| {
        let view = state.view(state.to_move());
        let (case, cards) = cases::case(&view);
        Some(Lesson {
            case,
            choice: cards.iter().position(|&card| Some(card) == action.card())?,
            concepts: cases::concepts(&view),
            group,
        })
    });
    lessons.collect()
}

pub fn show(agreements: &[(String, Agreement)], section: &mut Section) {
    let rows = agreements.iter().map(|(name, one)| {
        [row![name, one.forced[1], one.unforced[1]], one.shares().map(Cell::Rate).into()].concat()
    });
    let sheet = Sheet::new(
        ["model", "forced moves", "unforced moves", "agreement", "on forced", "on unforced"],
        rows,
    );
    section.table(
        "agreement",
        "On held-out games. A forced move has one legal card, which a tree must have learned to find.",
        sheet,
    );
}

impl Imitation {
    /// One learner gets the name itself, and several get it with their own appended.
    pub fn model_names(&self, name: &str) -> Vec<String> {
        self.learner
            .iter()
            .map(
                |method| {
                    if self.learner.len() > 1 { format!("{name}-{method}") } else { name.into() }
                },
            )
            .collect()
    }

    /// The theory's text, once all is found sound.
    pub fn validate(&self, context: &Context) -> Result<String> {
        within("the number of games", self.games, HELD_OUT as u64, limits::DATASET_GAMES)?;
        let Some(path) = &self.theory else { return Ok(DOMAIN.theory.into()) };
        let theory = text::read(&context.locate(path), limits::SOURCE_BYTES)?;
        Theory::parse(&theory, &DOMAIN).map_err(|error| error.at(path.display())).map(|_| theory)
    }

    pub fn train(&self, context: &Context, name: &str) -> Result<Vec<(String, Agreement)>> {
        let (theory, teacher) = (self.validate(context)?, Spec::parse(&self.teacher)?);
        let mut lineup = players::lineup(context, &[teacher.clone(), teacher])?;
        lineup.inputs.insert("theory".into(), digest::of_bytes(theory.as_bytes()));
        let (dealer, mut games, mut agreements) =
            (Dealer::new(lineup.rules, context.seed(), Purpose::Dataset), Vec::new(), Vec::new());
        for (&method, name) in self.learner.iter().zip(self.model_names(name)) {
            let settings = json!({ "imitate": method, "teacher": self.teacher, "games": self.games, "rules": lineup.rules });
            let (_, stored) = training::reuse_or_make(
                context,
                &name,
                Provenance::new(MODEL, context.seed(), settings, lineup.inputs.clone()),
                || {
                    if games.is_empty() {
                        games =
                            watch::games(&dealer, &lineup.players, self.games, context.threads)?;
                    }
                    let (held_out, taught) = games.split_at(games.len() / HELD_OUT);
                    let (imitator, (columns, label)) = (
                        DOMAIN.learn(method, &theory, &lessons(taught), context.seed())?,
                        DOMAIN.columns(),
                    );
                    let training = Training {
                        agreement: Some(
                            Pupil::new(&imitator, &DOMAIN)?.agreement(&lessons(held_out)),
                        ),
                        ..Training::default()
                    };
                    Ok(Stored {
                        training,
                        model: Model {
                            rules: Some(lineup.rules),
                            columns,
                            extras: Extras::default(),
                            label,
                            skill: Skill::Imitates(imitator),
                        },
                    })
                },
            )?;
            agreements.push((name, stored.training.agreement.unwrap_or_default()));
        }
        Ok(agreements)
    }
}
