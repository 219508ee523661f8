//! Plays games of a stored tournament again, on the same seeds.

use crate::analysis::PlayedDeal;
use crate::arena::{Arena, Conditions};
use crate::bots::Player;
use crate::error::{Result, bad_input, require};
use crate::game::Seat;
use crate::game::record::Record;
use crate::results::tournament::row_checks::a_seat_in;
use crate::results::tournament::rows;
use crate::results::{Archive, Played, Stretch};
use crate::stages::{Context, players};

/// The two bots of a stretch as they are now.
struct Bots {
    players: Vec<Player>,
    /// An input that differs from the one that the tournament was played with.
    changed: Option<String>,
}

fn bots_of(context: &Context, archive: &Archive, stretch: &Stretch) -> Result<Bots> {
    let Played { setup, summary, .. } = &archive.played;
    let specs = setup.entrants()?.specs_of(stretch.names()).ok_or_else(|| {
        bad_input!(
            "the settings of `{}` do not fit its pairings; play the tournament again",
            archive.name()
        )
    })?;
    let context = Context { folder: archive.home.clone(), ..context.under(archive.rules()) };
    let lineup = players::lineup_for(&context, &specs, setup.phase_two)?;
    let mut inputs = lineup.inputs.into_iter().filter(|(input, _)| input != "move time");
    let changed =
        inputs.find(|(input, digest)| summary.provenance.inputs.get(input) != Some(digest));
    Ok(Bots { players: lineup.players, changed: changed.map(|(input, _)| input) })
}

/// One game, with its bots as they are now.
pub struct LiveGame {
    pub deals: Vec<Record>,
    /// Whether it gave the row that is stored.
    pub has_same_row: bool,
    /// Whether the bots' files are those that the tournament was played with.
    pub has_same_files: bool,
}

pub fn live(context: &Context, archive: &Archive, number: u64) -> Result<LiveGame> {
    let stretch = archive.game(number)?;
    let Bots { players, changed } = bots_of(context, archive, &stretch)?;
    let round = stretch.round_of(number);
    let (_, kept) =
        archive.conditions.play_again(round, a_seat_in(number), [&players[0], &players[1]])?;
    let placed = archive.placed(&stretch, number, kept.iter().map(|deal| deal.game).collect());
    Ok(LiveGame {
        deals: kept.iter().map(|deal| rows::record_of(deal, stretch.names(), round)).collect(),
        has_same_row: archive.first_misfit(&placed)?.is_none(),
        has_same_files: changed.is_none(),
    })
}

fn play_again(context: &Context, archive: &Archive, stretch: &Stretch) -> Result<Vec<PlayedDeal>> {
    require!(
        !archive.played.setup.entrants()?.runs_code(stretch.names()),
        "that would run code that the tournament names"
    );
    let Bots { players, changed } = bots_of(context, archive, stretch)?;
    if let Some(input) = changed {
        return Err(bad_input!("the {input} has changed"));
    }

    let numbers = &stretch.numbers;
    let bar = context.console.bar("playing again", numbers.end - numbers.start, "games");
    let rounds = stretch.round_of(numbers.start)..stretch.round_of(numbers.end - 1) + 1;
    // Each round begins with an odd number.
    let mut number = numbers.start - 1 + numbers.start % 2;
    let mut deals = Vec::new();
    let conditions = Conditions { record: true, ..archive.conditions.clone() };
    Arena::new(conditions, &players, context.threads).for_each([0, 1], rounds, |round| {
        for a_seat in Seat::BOTH {
            let games =
                round.kept.iter().filter(|kept| kept.a_seat == a_seat).map(|kept| kept.game);
            if numbers.contains(&number) {
                deals.extend(archive.placed(stretch, number, games.collect()));
            }
            number += 1;
            bar.inc(1);
        }
    })?;
    Ok(deals)
}

/// The deals of some stretches exactly as they were played, or an error if they cannot be known.
pub fn original(
    context: &Context,
    archive: &Archive,
    stretches: &[Stretch],
) -> Result<Vec<PlayedDeal>> {
    if let Some(deals) = archive.kept(stretches)? {
        return Ok(deals);
    }
    let cannot_repeat = |reason: String| {
        bad_input!(
            "the moves of `{}` were not kept, and its games cannot be played again as they were: \
             {reason}. Play the tournament again; with --record its moves are kept. If you trust \
             its bots, `schnap replay --live` plays a game with them as they are now",
            archive.name()
        )
    };
    let mut deals = Vec::new();
    for stretch in stretches {
        deals.extend(
            play_again(context, archive, stretch)
                .map_err(|error| cannot_repeat(error.to_string()))?,
        );
    }
    match archive.first_misfit(&deals)? {
        Some(number) => Err(cannot_repeat(format!(
            "game {number} now goes differently from its row in games.csv"
        ))),
        None => Ok(deals),
    }
}
