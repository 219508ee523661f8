//! The critic stage: trains the network by which `--luck` judges positions.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::context::Context;
use super::keys::{Holds, Key, KeyGroup};
use super::{Stage, players};
use crate::analysis::luck::learning::{Lessons, untrained};
use crate::arena::dealer::Dealer;
use crate::arena::round::{Conditions, Opponents};
use crate::arena::tournament::rounds_for;
use crate::bots::Player;
use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::game::Rules;
use crate::input::limits::within;
use crate::learn::network::{Adam, Network};
use crate::parallel;
use crate::random::Purpose;
use crate::store::staged::Staged;

/// A batch is cut into the same shares at any thread count, so that its sums are the same.
const SHARES: usize = 2;
const SHARE_ROUNDS: u64 = 16;
const BATCH_ROUNDS: u64 = SHARES as u64 * SHARE_ROUNDS;
const CURVE_POINTS: u64 = 10;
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

const CRITIC_KEYS: KeyGroup = KeyGroup {
    heading: "The critic",
    keys: &[
        Key::new(
            "teachers",
            Holds::Texts,
            "BOTS",
            "The bots whose games it learns from; each plays itself and each other",
        ),
        Key::count(
            "games",
            "The games to learn from, shared among the rule sets unless --rules \
                             names one",
        ),
        Key::new("hidden", Holds::Numbers, "SIZES", "The sizes of the hidden layers"),
        Key::new("learning_rate", Holds::Number, "RATE", "The first step size; it falls to 0"),
        Key::new(
            "lambda",
            Holds::Number,
            "SHARE",
            "1 learns from each game's result, 0 from its own opinion of the next position",
        ),
        Key::file("out", "The critic's file [default: DIR/critic.net]"),
    ],
};

/// How well the critic foretold a stretch of games, before it learned from them.
#[derive(Serialize)]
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

/// Two teachers under one rule set.
struct Fixture {
    conditions: Conditions,
    teachers: [Player; 2],
}

/// One share of each batch, with its own bots for each fixture.
struct Share {
    opponents: Vec<Opponents>,
    lessons: Lessons,
}

impl Share {
    fn new(fixtures: &[Fixture], critic: &Network) -> Result<Self> {
        let mut opponents = Vec::new();
        for Fixture { teachers: [a, b], .. } in fixtures {
            opponents.push(Opponents::new(a, b)?);
        }
        Ok(Self { opponents, lessons: Lessons::new(critic) })
    }

    /// The fixtures take turns.
    fn learn_round(&mut self, fixtures: &[Fixture], critic: &Network, round: u64, lambda: f64) {
        let turn = (round % fixtures.len() as u64) as usize;
        let played = fixtures[turn].conditions.play(round, &mut self.opponents[turn]);
        for kept in played.kept.iter().filter(|kept| kept.forfeit.is_none()) {
            self.lessons.learn_from(critic, &kept.game, lambda);
        }
    }
}

impl CriticSettings {
    fn teacher_specs(&self) -> Result<Vec<Spec>> {
        let specs = Spec::parse_list(&self.teachers.join(","))?;
        within("the number of teachers", specs.len(), 1, MOST_TEACHERS)?;
        Ok(specs)
    }

    fn fixtures(&self, context: &Context) -> Result<Vec<Fixture>> {
        let rule_sets = match context.chosen_rules {
            Some(rules) => vec![rules],
            None => vec![Rules::Vu2019, Rules::Vu2023, Rules::Standard],
        };
        let mut fixtures = Vec::new();
        for rules in rule_sets {
            let context = Context { chosen_rules: Some(rules), ..context.clone() };
            let teachers = players::lineup(&context, &self.teacher_specs()?)?.players;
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
                    fixtures
                        .push(Fixture { conditions, teachers: [first.clone(), second.clone()] });
                }
            }
        }
        Ok(fixtures)
    }

    fn train(&self, context: &Context, critic: &mut Network) -> Result<Vec<CriticError>> {
        let rounds = rounds_for(self.games)?;
        let fixtures = self.fixtures(context)?;
        let mut shares = Vec::new();
        for _ in 0..SHARES {
            shares.push(Share::new(&fixtures, critic)?);
        }
        let mut adam = Adam::new(critic);
        let bar = context.console.bar("training the critic", self.games, "games");

        let mut curve = Vec::new();
        let mut stretch_error = 0.0;
        let mut stretch_positions = 0;
        for start in (0..rounds).step_by(BATCH_ROUNDS as usize) {
            let end = rounds.min(start + BATCH_ROUNDS);
            parallel::for_each(context.threads, &mut shares, |index, share| {
                let first = start + index as u64 * SHARE_ROUNDS;
                for round in first..end.min(first + SHARE_ROUNDS) {
                    share.learn_round(&fixtures, critic, round, self.lambda);
                }
            })?;

            let (first, others) = shares.split_first_mut().expect("there are shares");
            let lessons = &mut first.lessons;
            for other in others {
                lessons.absorb(&mut other.lessons);
            }
            let positions = std::mem::take(&mut lessons.positions);
            let rate = self.learning_rate * (1.0 - start as f64 / rounds as f64);
            adam.step(critic, &mut lessons.gradient, positions.max(1), rate as f32, 0.0);

            stretch_positions += positions;
            stretch_error += std::mem::take(&mut lessons.squared_error);
            if end * CURVE_POINTS / rounds > start * CURVE_POINTS / rounds {
                let mean_squared_error = stretch_error / stretch_positions.max(1) as f64;
                curve.push(CriticError { games: 2 * end, mean_squared_error });
                stretch_error = 0.0;
                stretch_positions = 0;
            }
            bar.set_position(2 * end);
        }

        for teacher in fixtures.iter().flat_map(|fixture| &fixture.teachers) {
            teacher.require_sound()?;
        }
        Ok(curve)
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
        // A file that cannot be written should show before the training, not after it.
        Staged::new(&path)?;

        let mut critic = untrained(&self.hidden, context.seed())?;
        let curve = self.train(context, &mut critic)?;
        context.store(vec![Staged::holding(&path, &critic.pack())?])?;
        Ok(TrainedCritic { path, curve })
    }
}
