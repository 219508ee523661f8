//! Plays the games that a tournament lacks, pairing by pairing, and hands them to its writer.

use super::race;
use std::ops::{ControlFlow, Range};

use super::plan::Plan;
use super::progress::PairingProgress;
use super::withdrawal::Withdrawals;
use super::writer::GameWriter;
use super::{luck, output};
use crate::analysis::Luck;
use crate::arena::{Clock, Round, Tally};
use crate::error::Result;
use crate::results::tournament::{moves, rows};
use crate::results::{ByFile, GameFile};
use crate::stages::Context;
use crate::stats::Decision;
use crate::store::Shard;

struct Playing<'a> {
    context: &'a Context,
    plan: &'a Plan,
    writer: &'a mut GameWriter,
    withdrawals: Withdrawals,
    bar: indicatif::ProgressBar,
    texts: ByFile<Vec<u8>>,
    /// For each bot, whether the user has been shown one of its forfeits.
    has_forfeited: Vec<bool>,
}

/// Whether a sequential test or a withdrawal ends a pairing.
fn is_over(plan: &Plan, withdrawals: &Withdrawals, tally: &Tally) -> bool {
    plan.list.sprt.is_some_and(|test| test.decide(tally.pairs) != Decision::Inconclusive)
        || withdrawals.end(plan, tally)
}

/// Adds rounds to the tally until the pairing is over, and returns those that were added.
fn count<'a>(
    plan: &Plan,
    withdrawals: &Withdrawals,
    played: &mut PairingProgress,
    rounds: &'a [Round],
) -> &'a [Round] {
    for (index, round) in rounds.iter().enumerate() {
        played.add(round);
        if is_over(plan, withdrawals, &played.tally) {
            return &rounds[..=index];
        }
    }
    rounds
}

impl Playing<'_> {
    fn tally(&self, pairing: usize) -> &Tally {
        &self.writer.progress.pairings[pairing].tally
    }

    /// How many games the whole tournament has before a pairing's, also if this is one shard of it.
    fn games_before(&self, pairing: usize) -> u64 {
        match self.writer.progress.shard {
            Some(_) => 2 * self.plan.rounds * pairing as u64,
            None => (0..pairing).map(|earlier| self.tally(earlier).games()).sum(),
        }
    }

    fn warn_of_first_forfeits(&mut self, players: [usize; 2], rounds: &[Round]) {
        let names = players.map(|player| &self.plan.list.bots[player]);
        for (side, forfeit, _) in rounds.iter().flat_map(Round::forfeits) {
            if !std::mem::replace(&mut self.has_forfeited[players[side]], true) {
                let [bot, opponent] = [names[side], names[1 - side]];
                self.context.console.warn(format_args!(
                    "the first forfeit of {bot}, against {opponent}: {forfeit}"
                ));
            }
        }
    }

    /// Counts and writes the next rounds of a pairing, as far as it is not over.
    fn keep(
        &mut self,
        pairing: usize,
        rounds: &[Round],
        luck: &[[Luck; 2]],
        clocks: [Clock; 2],
    ) -> Result<ControlFlow<()>> {
        let plan = self.plan;
        let players = plan.list.pairings[pairing];
        let names = players.map(|player| plan.list.bots[player].as_str());
        let games_before = self.games_before(pairing);
        let progress = &mut self.writer.progress;
        let rounds = count(plan, &self.withdrawals, &mut progress.pairings[pairing], rounds);
        for (player, clock) in players.into_iter().zip(clocks) {
            progress.clocks[player].add(clock);
        }

        let texts = &mut self.texts;
        rows::write(texts, names, rounds, plan.setup.record);
        luck::write(&mut texts[GameFile::Luck], pairing, names, rounds, luck);
        output::write(
            &mut texts[GameFile::Output],
            &mut progress.printed,
            games_before,
            names,
            rounds,
        );
        if plan.keeps_moves {
            moves::write(&mut texts[GameFile::Moves], rounds);
        }
        if !texts[GameFile::Forfeits].is_empty() {
            self.warn_of_first_forfeits(players, rounds);
        }
        for file in GameFile::ALL {
            self.writer.append(pairing, file, &self.texts[file])?;
            self.texts[file].clear();
        }
        self.writer.checkpoint()?;
        self.bar.inc(2 * rounds.len() as u64);
        let is_over = is_over(plan, &self.withdrawals, self.tally(pairing));
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// Plays some rounds of a pairing, or fewer if it is over sooner.
    fn play(&mut self, pairing: usize, left: Range<u64>) -> Result<()> {
        let plan = self.plan;
        let players = plan.list.pairings[pairing];
        let arena = plan.arena(self.context);
        let Some(luck) = &plan.luck else {
            return arena
                .play(players, left, |rounds, clocks| self.keep(pairing, rounds, &[], clocks));
        };
        let new_observer = || {
            let mut meter = luck.meter(players)?;
            Ok(move |round: &Round| meter.measure(round))
        };
        arena.play_observed(players, left, new_observer, |rounds, luck, clocks| {
            self.keep(pairing, rounds, luck, clocks)
        })
    }
}

pub fn fill(context: &Context, plan: &Plan, writer: &mut GameWriter) -> Result<()> {
    let share = writer.progress.shard.unwrap_or(Shard::WHOLE).of(plan.rounds);
    let games = (2 * (share.end - share.start)).saturating_mul(plan.list.pairings.len() as u64);
    // A race goes from pairing to pairing and back, while the files have them one after another.
    let raced = if plan.setup.race { Some(race::run(context, plan)?) } else { None };
    let mut playing = Playing {
        context,
        plan,
        withdrawals: Withdrawals::new(plan, &writer.progress, context.study.is_some()),
        writer,
        bar: context.console.bar("playing", games, "games"),
        texts: ByFile::default(),
        has_forfeited: vec![false; plan.players.len()],
    };

    if let Some(raced) = raced {
        for (pairing, games) in raced.into_iter().enumerate() {
            let _ = playing.keep(pairing, &games.rounds, &[], games.clocks)?;
        }
        return Ok(());
    }
    for (pairing, &players) in plan.list.pairings.iter().enumerate() {
        let done = playing.tally(pairing);
        playing.bar.inc(done.games());
        let end = playing.withdrawals.rounds_left_of(players).unwrap_or(share.end);
        if !is_over(plan, &playing.withdrawals, done) {
            playing.play(pairing, share.start + done.pairs.deals()..end)?;
        }

        let tally = playing.tally(pairing).clone();
        for bot in playing.withdrawals.note(plan, players, &tally) {
            let name = &plan.list.bots[bot];
            context.console.warn(format_args!("{name} keeps forfeiting, and is withdrawn"));
        }
    }
    Ok(())
}
