//! The imitation stage: a model of which card a teacher plays.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::checks::Checks;
use super::keys::{KeyGroup, keys};
use super::{Context, Stage, memory, model_files, players};
use crate::arena::{Dealer, watch};
use crate::bots::Spec;
use crate::error::{Result, require};
use crate::features::cases::{self, DOMAIN};
use crate::features::{Extras, Model};
use crate::game::Game;
use crate::input::{limits, text, within};
use crate::learn::{Agreement, Lesson, Method, Pupil, Skill, Theory};
use crate::random::Purpose;
use crate::results::{ModelFile, Training};
use crate::store::{MODEL, Provenance, check_name, digest};

/// One game in so many is held out.
const HELD_OUT: usize = 5;
/// The measured peak of memory.
const BYTES_PER_GAME: f64 = 10e3;

#[derive(Clone, Serialize, Deserialize)]
pub struct ImitationSettings {
    name: String,
    learner: Vec<Method>,
    pub teacher: String,
    pub games: u64,
    theory: Option<PathBuf>,
}

impl Default for ImitationSettings {
    fn default() -> Self {
        Self {
            name: "imitator".into(),
            learner: Method::ALL.to_vec(),
            teacher: "rdeep".into(),
            games: 1000,
            theory: None,
        }
    }
}

keys! { IMITATION_KEYS, "Imitation":
    /// The model's name; with several learners, NAME-tree and so on
    name: Text "NAME",
    /// tree (ID3), vote (of ten), rules (explained by the theory), or concepts (rules, after
    /// learning three concepts)
    learner: Words "NAME",
    /// The bot whose choice of card is learned
    teacher: Bot "BOT",
    /// The games to watch; a fifth is held out
    games: Number "N",
    /// A domain theory of your own [default: the rules of Schnapsen, which `schnap inspect` shows]
    theory: File "FILE",
}

/// A stored imitator, and how often it chose as its teacher did in the held-out games.
pub struct Imitated {
    pub name: String,
    pub agreement: Agreement,
}

/// A lesson for each move that plays a card.
fn lessons(games: &[Game]) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    for (group, game) in (0..).zip(games) {
        for (state, action) in game.steps() {
            let view = state.view(state.to_move());
            let (case, cards) = cases::case(&view);
            if let Some(choice) = cards.iter().position(|&card| Some(card) == action.card()) {
                lessons.push(Lesson { case, choice, concepts: cases::concepts(&view), group });
            }
        }
    }
    lessons
}

fn learn(
    context: &Context,
    method: Method,
    theory: &str,
    games: &[Game],
) -> Result<(Model, Agreement)> {
    let (held_out, taught) = games.split_at(games.len() / HELD_OUT);
    let imitator = DOMAIN.learn(method, theory, &lessons(taught), context.seed())?;
    let agreement = Pupil::new(&imitator, &DOMAIN)?.agreement(&lessons(held_out));
    let (columns, label) = DOMAIN.columns();
    let model = Model {
        rules: Some(context.rules()),
        columns,
        extras: Extras::default(),
        has_unproven_columns: false,
        label,
        skill: Skill::Imitates(imitator),
    };
    Ok((model, agreement))
}

impl ImitationSettings {
    /// One learner gets the name itself, and several get it with their own appended.
    pub fn model_names(&self) -> Vec<String> {
        match &self.learner[..] {
            [_] => vec![self.name.clone()],
            several => several.iter().map(|method| format!("{}-{method}", self.name)).collect(),
        }
    }

    pub fn held_out_games(&self) -> u64 {
        self.games / HELD_OUT as u64
    }

    fn theory_text(&self, context: &Context) -> Result<String> {
        let Some(path) = &self.theory else { return Ok(DOMAIN.theory.into()) };
        let theory = text::read(&context.locate(path), limits::SOURCE_BYTES)?;
        Theory::parse(&theory, &DOMAIN).map_err(|error| error.at(path.display()))?;
        Ok(theory)
    }
}

impl Stage for ImitationSettings {
    type Outcome = Vec<Imitated>;

    const KEYS: &[KeyGroup] = &[IMITATION_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        require!(
            !self.learner.is_empty(),
            "`learner` is empty; name tree, vote, rules or concepts"
        );
        for name in self.model_names() {
            checks.at("name", check_name(&name))?;
        }
        let least = HELD_OUT as u64;
        checks
            .at("games", within("the number of games", self.games, least, limits::DATASET_GAMES))?;
        checks.at("games", memory::require(self.games as f64 * BYTES_PER_GAME))?;
        checks.at("theory", self.theory_text(checks.context))?;
        if !self.learner.contains(&Method::Rules) && !self.learner.contains(&Method::Concepts) {
            checks.unused("theory", "only the learners rules and concepts use a theory");
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Vec<Imitated>> {
        let theory = self.theory_text(context)?;
        let teacher = Spec::parse(&self.teacher)?;
        let lineup = players::lineup(context, &[teacher.clone(), teacher])?;
        let context = &lineup.context(context);
        let mut inputs = lineup.inputs.clone();
        inputs.insert("theory".into(), digest::of_bytes(theory.as_bytes()));

        // The games are played when the first model needs them, and serve all learners.
        let mut games = Vec::new();
        let mut imitators = Vec::new();
        for (&method, name) in self.learner.iter().zip(self.model_names()) {
            model_files::reserve(context, &name)?;
            let settings = json!({
                "imitate": method,
                "teacher": self.teacher,
                "games": self.games,
                "rules": lineup.rules,
            });
            let provenance = Provenance::new(MODEL, context.seed(), settings, inputs.clone());
            if let Some(stored) = model_files::reusable(context, &name, &provenance)
                && let Training::Imitated(agreement) = stored.training
            {
                context.console.reused("model");
                imitators.push(Imitated { name, agreement });
                continue;
            }

            if games.is_empty() {
                let dealer = Dealer::new(lineup.rules, context.seed(), Purpose::Dataset);
                games = watch::games(&dealer, &lineup.players, self.games, context.threads)?;
            }
            let (model, agreement) = learn(context, method, &theory, &games)?;
            let file = ModelFile { training: Training::Imitated(agreement), model };
            context.store(vec![model_files::staged(context, &name, &provenance, &file)?])?;
            imitators.push(Imitated { name, agreement });
        }
        Ok(imitators)
    }
}
