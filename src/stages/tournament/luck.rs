//! `--luck`: whose luck is measured, and `luck.csv`, which has a row for each row of `games.csv`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use crate::analysis::luck::{cards_are_random, critic};
use crate::analysis::{Luck, LuckMeter};
use crate::arena::{Conditions, Round};
use crate::bots::{Player, Spec};
use crate::error::{Result, bad_input};
use crate::input::{limits, text};
use crate::learn::Network;
use crate::results::tournament::rows;
use crate::results::tournament::scores::LUCK_COLUMNS;
use crate::results::{LuckSources, Setup};
use crate::stages::Context;
use crate::store::{Inputs, digest};

/// With this many, the noise of asking again is a small part of what is left.
const USUAL_ROLLS: u32 = 16;
pub const MOST_ROLLS: u32 = 1_000;

/// How a tournament's luck is measured.
pub struct LuckPlan {
    critic: Arc<Network>,
    conditions: Conditions,
    /// Each bot that is asked again, in its place among all players.
    asked: Vec<Option<Player>>,
    rolls: u32,
}

/// A critic's file, and its digest.
pub fn read_critic(context: &Context, path: &Path) -> Result<(Arc<Network>, String)> {
    let bytes = text::read_bytes(&context.locate(path), limits::DOCUMENT_BYTES)?;
    match critic::unpack(&bytes) {
        Some(critic) => Ok((critic, digest::of_bytes(&bytes))),
        None => Err(bad_input!("{} is not a critic; `schnap critic` makes one", path.display())),
    }
}

/// Code from outside may remember what it was asked, or have dice of its own. Asking it again could
/// then change its games or give a false mean. A model may run such code for its features.
fn can_be_asked_again(player: &Player, spec: &Spec) -> bool {
    let may_call_python = !player.python_files.is_empty() && spec.models().next().is_some();
    !player.is_outside() && !may_call_python
}

impl LuckPlan {
    /// A critic's file is added to `inputs`.
    pub fn new(
        context: &Context,
        setup: &Setup,
        conditions: Conditions,
        entrants: impl Iterator<Item = (Player, Spec)>,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let critic = match &setup.critic {
            Some(path) => {
                let (critic, digest) = read_critic(context, path)?;
                inputs.insert("critic".into(), digest);
                critic
            }
            None => critic::built_in(),
        };
        let rolls = setup.rolls.unwrap_or(USUAL_ROLLS);
        let mut asked = Vec::new();
        for (player, spec) in entrants {
            asked.push((rolls > 0 && can_be_asked_again(&player, &spec)).then_some(player));
        }
        Ok(Self { critic, conditions, asked, rolls })
    }

    pub fn sources(&self) -> LuckSources {
        LuckSources {
            cards: cards_are_random(&self.conditions),
            dice_of: self.asked.iter().flatten().map(|player| player.name().into()).collect(),
            rolls: self.rolls,
        }
    }

    /// One thread's meter for the pairing of these players.
    pub fn meter(&self, pairing: [usize; 2]) -> Result<LuckMeter> {
        let asked = pairing.map(|player| self.asked[player].as_ref());
        LuckMeter::new(self.critic.clone(), self.conditions.clone(), asked, self.rolls)
    }
}

/// Appends the rows of some rounds. Only tournaments with `--luck` have this file, so its header
/// comes with the very first round.
pub fn write(
    text: &mut Vec<u8>,
    pairing: usize,
    names: [&str; 2],
    rounds: &[Round],
    luck: &[[Luck; 2]],
) {
    if luck.is_empty() {
        return;
    }
    let names = names.map(rows::cell).concat();
    for (round, games) in rounds.iter().zip(luck) {
        if pairing == 0 && round.number == 0 {
            text.extend_from_slice(
                format!("a,b,deal,a_seat,{}\n", LUCK_COLUMNS.join(",")).as_bytes(),
            );
        }
        for (a_seat, Luck { cards, dice: [a_dice, b_dice] }) in games.iter().enumerate() {
            text.extend_from_slice(&names);
            writeln!(text, "{},{a_seat},{cards:.5},{a_dice:.5},{b_dice:.5}", round.number)
                .expect("memory takes any text");
        }
    }
}
