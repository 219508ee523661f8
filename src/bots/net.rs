//! `net`: the built-in self-play network, without search.

use std::sync::{Arc, LazyLock};

use super::bot::{factory, first_best};
use super::options::{BotOption, BotType, CLOSES, MODEL};
use super::rand::allowed;
use super::{Bot, Forfeit, ModelUse, Options, Player, Policy, Resources};
use crate::error::Result;
use crate::game::{Move, Rules, Turn};
use crate::learn::Network;
use crate::random::GameRng;

pub const NETWORK: BotOption =
    MODEL.option("model", "", "a model from `schnap selfplay` (default: the built-in one)");

pub const NET: BotType = BotType {
    name: "net",
    meaning: "plays what a network from self-play rates best, without search",
    options: &[NETWORK, CLOSES],
    build: |options, resources| {
        let network = network(options, resources)?;
        let closes = options.flag("close")?;
        Ok(factory(move || Net { network: network.clone(), closes, policy: Policy::default() }))
    },
};

fn unpacked(bytes: &[u8]) -> Arc<Network> {
    Arc::new(Network::unpack(bytes).expect("the built-in networks are whole"))
}

/// The two course rule sets differ only in a move that `vu2023` lacks, so they share a network.
static COURSE: LazyLock<Arc<Network>> =
    LazyLock::new(|| unpacked(include_bytes!("networks/course.net")));
static STANDARD: LazyLock<Arc<Network>> =
    LazyLock::new(|| unpacked(include_bytes!("networks/standard.net")));

pub fn built_in(rules: Rules) -> Arc<Network> {
    Arc::clone(if rules == Rules::Standard { &STANDARD } else { &COURSE })
}

/// The network that the options name, or the built-in one for the rules.
pub fn network(options: &Options, resources: &dyn Resources) -> Result<Arc<Network>> {
    let Some(name) = options.text(NETWORK.key) else { return Ok(built_in(resources.rules())) };
    let model = resources.model(name, ModelUse::Policy)?;
    let network = model.into_policy().map_err(|error| error.at(format_args!("model `{name}`")))?;
    Ok(Arc::new(network))
}

/// A player that follows a network which is not stored.
pub fn player(name: &str, network: Arc<Network>) -> Player {
    Player::new(name, move || Net {
        network: network.clone(),
        closes: true,
        policy: Policy::default(),
    })
}

struct Net {
    network: Arc<Network>,
    closes: bool,
    policy: Policy,
}

impl Bot for Net {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let moves = allowed(turn, self.closes);
        if moves.len() == 1 {
            return Ok(moves.choose(rng));
        }
        let values = self.policy.rate(&self.network, &turn.view(), moves);
        first_best(moves.iter(), |action| values[action])
    }
}
