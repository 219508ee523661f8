//! The iteration stage: generations of models, each learning from all games that its ancestors
//! played, and then the tournaments that compare them.

mod lineage;

use serde::{Deserialize, Serialize};

use self::lineage::{Generations, Parents};
use super::checks::Checks;
use super::features::FEATURE_KEYS;
use super::keys::{KeyGroup, keys};
use super::learner_keys::{LEARNER_KEYS, NETWORK_KEYS, check_learner, on_side};
use super::tournament::{self, Start};
use super::{Context, GivenKeys, Recipe, Stage, memory, players};
use crate::arena::rounds_for;
use crate::bots::Spec;
use crate::error::Result;
use crate::input::{limits, within};
use crate::learn::{Activation, Learner};
use crate::results::{Lineage, Played, Setup};
use crate::store::{Document, check_name};

#[derive(Clone, Serialize, Deserialize)]
pub struct IterationSettings {
    pub name: String,
    against: String,
    pub test_games: u64,
    #[serde(flatten)]
    pub learning: Generations,
}

impl Default for IterationSettings {
    fn default() -> Self {
        let mut recipe = Recipe { teacher: "rand".into(), games: 1500, ..Recipe::default() };
        recipe.columns.features = "state-action".into();
        let mut learner = Learner::default();
        learner.shape.hidden = vec![30];
        learner.shape.activation = Activation::Tanh;
        Self {
            name: "gen".into(),
            against: "rdeep:samples=1:depth=1".into(),
            test_games: 1000,
            learning: Generations { generations: 7, parents: Parents::Recent, recipe, learner },
        }
    }
}

keys! { GENERATION_KEYS, "Generations":
    /// The models are NAME-1, NAME-2 and so on
    name: Text "NAME",
    /// The number of models to train
    generations: Number "N",
    /// The two models that play a generation's games: the newest (recent) or the most accurate
    /// (validation)
    parents: Text "RULE",
    /// The bot whose games the first generation learns from
    teacher: Bot "BOT",
    /// The teacher's opponent in those games [default: the teacher]
    opponent: Bot "BOT",
    /// The games that each generation adds
    games: Number "N",
    /// The opponent that the generations are measured by, with the teacher as the baseline
    against: Bot "BOT",
    /// Games for each pairing of the three tournaments; 0 plays none
    test_games: Number "N",
}

/// One of the tournaments after the training.
pub struct TestTournament {
    /// `round-robin`, `teacher` or `against`.
    pub name: &'static str,
    pub played: Played,
}

pub struct Iterated {
    pub lineage: Document<Lineage>,
    pub tests: Vec<TestTournament>,
}

impl IterationSettings {
    pub fn model_names(&self) -> Result<Vec<String>> {
        let count = self.learning.generations;
        within("the number of generations", count, 1, limits::GENERATIONS)?;
        Ok((1..=count).map(|number| format!("{}-{number}", self.name)).collect())
    }

    /// The generations meet each other, the teacher and the `against` bot.
    fn test(&self, context: &Context, models: &[String]) -> Result<Vec<TestTournament>> {
        let mut context = context.clone();
        let mut bots = Vec::new();
        for model in models {
            context = context.with_trained(model);
            bots.push(Spec::of_model(model).text);
        }
        let teacher = &self.learning.recipe.teacher;
        let each_other = Setup { bots, games: self.test_games, ..Setup::default() };
        let their_teacher = Setup { against: Some(teacher.clone()), ..each_other.clone() };
        let mut the_opponent = Setup {
            against: Some(self.against.clone()),
            baseline: Some(Spec::parse(teacher)?.label().into()),
            ..each_other.clone()
        };
        the_opponent.bots.insert(0, teacher.clone());

        let mut setups = vec![("teacher", their_teacher), ("against", the_opponent)];
        if models.len() > 1 {
            setups.insert(0, ("round-robin", each_other));
        }
        let mut tests = Vec::new();
        for (name, setup) in setups {
            let plan = setup.plan(&context, Some(&format!("{}-{name}", self.name)))?;
            let played = tournament::play(&context, &plan, Start::ResumeIfSame)?;
            if let Some(failure) = played.summary.body.failure() {
                return Err(failure);
            }
            tests.push(TestTournament { name, played });
        }
        Ok(tests)
    }
}

impl Stage for IterationSettings {
    type Outcome = Iterated;

    const KEYS: &[KeyGroup] = &[GENERATION_KEYS, FEATURE_KEYS, LEARNER_KEYS, NETWORK_KEYS];

    fn follow(&mut self, given: &GivenKeys) {
        let Generations { recipe, learner, .. } = &mut self.learning;
        *learner = on_side(learner, recipe.columns.side, given);
    }

    fn check(&self, checks: &mut Checks) -> Result<()> {
        let Generations { generations, recipe, learner, .. } = &self.learning;
        for model in checks.at("generations", self.model_names())? {
            checks.at("name", check_name(&model))?;
        }
        if *generations <= 2 {
            checks.unused("parents", "only the third generation has two earlier models to order");
        }
        check_learner(learner, checks)?;

        checks.at("teacher", Spec::parse(&recipe.teacher))?;
        checks.at("opponent", recipe.opponent.as_deref().map(Spec::parse).transpose())?;
        let size = recipe.check(checks)?;
        let all_games = recipe.games * *generations as u64;
        let limit = limits::DATASET_GAMES;
        checks.at("games", within("the games of all generations", all_games, 1, limit))?;
        if let Some(size) = size {
            let bytes = size.times(*generations as f64).to_train(learner.kind);
            checks.at("games", memory::require(bytes))?;
        }

        if self.test_games == 0 {
            checks.unused("against", "without `test_games`, no tournament is played");
        } else {
            checks.at("test_games", rounds_for(self.test_games))?;
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Iterated> {
        if self.test_games > 0 {
            // A slip in the opponent's spec must show before the training, not after it.
            players::check(context, &[Spec::parse(&self.against)?])?;
        }
        // Later generations have no py: teacher, but must keep to the rules that it implies.
        let teachers = self.learning.recipe.teachers()?;
        let context = &context.preferring(players::implied_rules(context, &teachers));

        let models = self.model_names()?;
        let lineage = self.learning.train(context, &self.name, &models)?;
        let tests = if self.test_games > 0 { self.test(context, &models)? } else { Vec::new() };
        Ok(Iterated { lineage, tests })
    }
}
