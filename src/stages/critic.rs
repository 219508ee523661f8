//! The critic stage: trains the network by which `--luck` judges positions.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::checks::Checks;
use super::keys::{KeyGroup, keys};
use super::learning::PlayTraining;
use super::{Context, Stage, players};
use crate::arena::{Conditions, Dealer, rounds_for};
use crate::bots::Spec;
use crate::error::{Result, require};
use crate::game::Rules;
use crate::input::within;
use crate::random::Purpose;
use crate::selfplay::critic::untrained;
use crate::selfplay::{Budget, CriticExercise, Teachers};
use crate::store::{Inputs, Staged};

const MOST_TEACHERS: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct CriticSettings {
    teachers: Vec<String>,
    pub games: u64,
    hidden: Vec<usize>,
    learning_rate: f64,
    lambda: f64,
    out: Option<PathBuf>,
}

impl Default for CriticSettings {
    fn default() -> Self {
        Self {
            teachers: vec!["rdeep".into(), "net".into()],
            games: 1_500_000,
            hidden: vec![128, 32],
            learning_rate: 0.003,
            lambda: 0.6,
            out: None,
        }
    }
}

keys! { CRITIC_KEYS, "The critic":
    /// The bots whose games it learns from; each plays itself and each other
    teachers: Texts "BOTS",
    /// The games to learn from, shared among the rule sets unless --rules names one
    games: Number "N",
    /// The sizes of the hidden layers
    hidden: Numbers "SIZES",
    /// The first step size; it falls to 0
    learning_rate: Number "RATE",
    /// 1 learns from each game's result, 0 from its own opinion of the next position
    lambda: Number "SHARE",
    /// The critic's file [default: DIR/critic.net]
    out: File "FILE",
}

/// How well the critic foretold a stretch of games, before it learned from them.
#[derive(Serialize, Deserialize)]
pub struct CriticError {
    /// The games up to the end of the stretch.
    pub games: u64,
    /// Between its chance to win and the result. Always saying 50% gives 0.25.
    pub mean_squared_error: f64,
}

pub struct TrainedCritic {
    pub path: PathBuf,
    pub curve: Vec<CriticError>,
}

impl CriticSettings {
    fn teacher_specs(&self) -> Result<Vec<Spec>> {
        let specs = Spec::parse_list(&self.teachers.join(","))?;
        within("the number of teachers", specs.len(), 1, MOST_TEACHERS)?;
        Ok(specs)
    }

    /// The files that the teachers play by are added to `inputs`.
    fn exercise(&self, context: &Context, inputs: &mut Inputs) -> Result<CriticExercise> {
        let rule_sets = match context.chosen_rules {
            Some(rules) => vec![rules],
            None => vec![Rules::Vu2019, Rules::Vu2023, Rules::Standard],
        };
        let mut pairs = Vec::new();
        for rules in rule_sets {
            let context = context.under(rules);
            let lineup = players::lineup(&context, &self.teacher_specs()?)?;
            inputs.extend(lineup.inputs);
            let teachers = lineup.players;
            let dealer = Dealer::new(rules, context.seed(), Purpose::SelfPlay);
            let conditions = Conditions { dealer, matches: false, record: true };
            for (index, first) in teachers.iter().enumerate() {
                require!(
                    !first.is_outside(),
                    "`{}` runs in another process, which is too slow for so many games; name a \
                     built-in bot that plays like it",
                    first.name()
                );
                for second in &teachers[index..] {
                    pairs.push(Teachers {
                        conditions: conditions.clone(),
                        players: [first.clone(), second.clone()],
                    });
                }
            }
        }
        Ok(CriticExercise { teachers: pairs, lambda: self.lambda })
    }
}

impl Stage for CriticSettings {
    type Outcome = TrainedCritic;

    const KEYS: &[KeyGroup] = &[CRITIC_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        checks.at("teachers", self.teacher_specs())?;
        checks.at("games", rounds_for(self.games))?;
        checks.at("hidden", untrained(&self.hidden, 0))?;
        checks.at("learning_rate", within("--learning-rate", self.learning_rate, 1e-9, 0.1))?;
        checks.at("lambda", within("--lambda", self.lambda, 0.0, 1.0))?;
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<TrainedCritic> {
        let path = self.out.clone().unwrap_or_else(|| context.folder.0.join("critic.net"));

        let mut inputs = Inputs::new();
        let exercise = self.exercise(context, &mut inputs)?;
        let settings = json!({ "critic": self, "rules": context.chosen_rules });
        let training = PlayTraining::of_file(context, &path, settings, inputs)?;
        let budget = Budget { games: self.games, learning_rate: self.learning_rate };
        let critic = untrained(&self.hidden, context.seed())?;
        let (learned, curve) = training.run(&exercise, budget, vec![critic], |now| {
            Ok(CriticError { games: now.games, mean_squared_error: now.take_mean_error() })
        })?;
        training.store(Staged::holding(&path, &learned.networks[0].pack())?)?;
        Ok(TrainedCritic { path, curve })
    }
}
