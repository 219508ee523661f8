//! The list of bots, and the way from a spec to a player.

use super::options::{Entry, Options};
use super::spec::{Part, Spec};
use super::{
    Player, Resources, bot::Factory, bully, expert, ismcts, kb, minimax, ml, net, outside, phases,
    pimc, rand, rdeep, rule,
};
use crate::error::{Result, require};
use crate::input::names::{echo, unknown};

pub const BOTS: &[Entry] = &[
    rand::ENTRY,
    bully::ENTRY,
    rdeep::ENTRY,
    minimax::MINIMAX,
    minimax::ALPHABETA,
    rule::RULE,
    rule::NONTRUMP,
    kb::ENTRY,
    ml::ENTRY,
    pimc::ENTRY,
    ismcts::ENTRY,
    net::ENTRY,
    expert::ENTRY,
    outside::EXEC,
    outside::PY,
];

fn build_part(part: &Part, resources: &dyn Resources) -> Result<Factory> {
    let entry = BOTS.iter().find(|entry| entry.name == part.kind);
    require!(
        entry.is_some() || !part.kind.ends_with(".py"),
        "`{0}` is a file, not a bot's name; write py:{0}",
        echo(&part.kind)
    );
    let entry =
        entry.ok_or_else(|| unknown("bot", &part.kind, BOTS.iter().map(|entry| entry.name)))?;
    let built = Options::new(entry, part).and_then(|options| (entry.build)(&options, resources));
    built.map_err(|error| {
        error.at(format_args!(
            "bot `{}`",
            echo(
                &[&part.kind].into_iter().chain(&part.value).cloned().collect::<Vec<_>>().join(":")
            )
        ))
    })
}

pub fn build(spec: &Spec, resources: &dyn Resources) -> Result<Player> {
    let mut factory = build_part(&spec.parts[0], resources)?;
    if let Some(second) = spec.parts.get(1) {
        factory = phases::join(factory, build_part(second, resources)?);
    }
    Ok(Player { name: spec.label().into(), factory })
}

/// Builds each spec. A name that is taken gets `#2`, `#3` and so on.
pub fn build_all(specs: &[Spec], resources: &dyn Resources) -> Result<Vec<Player>> {
    let mut players: Vec<Player> = Vec::new();
    for spec in specs {
        let mut player = build(spec, resources)?;
        let mut copies = 1;
        while players.iter().any(|other| other.name == player.name) {
            copies += 1;
            player.name = format!("{}#{copies}", spec.label());
        }
        players.push(player);
    }
    Ok(players)
}
