//! The champion stage: trains the two networks of the bot `champion`.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::checks::Checks;
use super::keys::{KeyGroup, keys};
use super::learning::{PlayTraining, check_learning_rate, milestone};
use super::{Context, Stage};
use crate::arena::rounds_for;
use crate::bots::{Networks, champion, net};
use crate::error::{Result, require};
use crate::input::{limits, within};
use crate::results::Milestone;
use crate::selfplay::{ACTOR, Budget, CRITIC, ChampionExercise, Learning};
use crate::store::{Inputs, Staged};

#[derive(Clone, Serialize, Deserialize)]
pub struct ChampionSettings {
    pub games: u64,
    actor: Vec<usize>,
    critic: Vec<usize>,
    learning_rate: f64,
    test_games: u64,
    out: Option<PathBuf>,
}

impl Default for ChampionSettings {
    fn default() -> Self {
        Self {
            games: 14_000_000,
            actor: vec![256, 96],
            critic: vec![320, 32, 32],
            learning_rate: 0.002,
            test_games: 20_000,
            out: None,
        }
    }
}

keys! { CHAMPION_KEYS, "The networks":
    /// The games against itself, shared among all rule sets
    games: Number "N",
    /// The sizes of the actor's hidden layers
    actor: Numbers "SIZES",
    /// The sizes of the critic's hidden layers
    critic: Numbers "SIZES",
    /// The first step size; it falls to 0
    learning_rate: Number "RATE",
    /// The games against `net` for each point of the curve
    test_games: Number "N",
    /// The networks' file [default: DIR/champion.net]
    out: File "FILE",
}

pub struct TrainedChampion {
    pub path: PathBuf,
    /// The actor's strength against `net`, which it never learns from.
    pub curve: Vec<Milestone>,
}

impl Stage for ChampionSettings {
    type Outcome = TrainedChampion;

    const KEYS: &[KeyGroup] = &[CHAMPION_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        checks.at("games", within("the number of games", self.games, 1, limits::GAMES))?;
        checks.at("learning_rate", check_learning_rate(self.learning_rate))?;
        checks.at("test_games", rounds_for(self.test_games))?;
        Networks::untrained(&self.actor, &self.critic, 0)?;
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<TrainedChampion> {
        let path = self.out.clone().unwrap_or_else(|| context.folder.0.join("champion.net"));

        if let Some(rules) = context.chosen_rules {
            context.console.note(format_args!(
                "the networks always learn all rule sets; only the curve is measured under {rules}"
            ));
        }

        let seed = context.seed();
        let Networks { actor, critic } = Networks::untrained(&self.actor, &self.critic, seed)?;
        let settings = json!({ "champion": self, "rules": context.rules() });
        let training = PlayTraining::of_file(context, &path, settings, Inputs::new())?;
        let both = |now: &Learning| Networks {
            actor: now.networks[ACTOR].clone(),
            critic: now.networks[CRITIC].clone(),
        };
        let budget = Budget { games: self.games, learning_rate: self.learning_rate };
        let (learned, curve) =
            training.run(&ChampionExercise { seed }, budget, vec![actor, critic], |now| {
                let players = [
                    champion::without_search(Arc::new(both(now))),
                    net::player("net", net::built_in(context.rules())),
                ];
                milestone(context, &players, self.test_games, now.games)
            })?;

        let bytes = both(&learned).pack();
        require!(
            Networks::unpack(&bytes).is_some(),
            "the weights grew out of bounds; choose a lower learning rate"
        );
        training.store(Staged::holding(&path, &bytes)?)?;
        Ok(TrainedChampion { path, curve })
    }
}
