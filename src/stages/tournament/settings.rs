//! The tournament stage's settings, their checks, and its run.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Start, luck, play, play_shard};
use crate::arena::tournament::rounds_for;
use crate::error::{Error, Result, failed, require};
use crate::input::limits::within;
use crate::render::sheet::Cell;
use crate::results::tournament::Played;
use crate::results::tournament::setup::Setup;
use crate::results::tournament::summary::Summary;
use crate::results::tournament::sweep::{self, Dimension};
use crate::stages::Stage;
use crate::stages::checks::Checks;
use crate::stages::context::Context;
use crate::stages::keys::{Holds, Key, KeyGroup};
use crate::store::folder::check_name;
use crate::store::shard::Shard;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TournamentSettings {
    #[serde(flatten)]
    pub setup: Setup,
    pub name: Option<String>,
    min_win_rate: Option<f64>,
    pub timing: bool,
    resume: bool,
    pub shard: Option<Shard>,
}

const SETUP_KEYS: KeyGroup = KeyGroup {
    heading: "Games",
    keys: &[
        Key::new(
            "bots",
            Holds::Texts,
            "BOTS",
            "The bots, comma-separated; `schnap bots` lists them [default: rand, bully, rdeep and \
             your models]",
        ),
        Key::new(
            "against",
            Holds::Texts,
            "BOTS",
            "Play each bot against these opponents only, instead of a round robin. Several are \
             reported each and together",
        ),
        Key::count(
            "games",
            "Games for each pairing: half as many deals, each played from both seats",
        ),
        Key::switch("matches", "Make each game a match to 7 game points"),
        Key::switch("phase_two", "Start each deal in phase two, with level points"),
        Key::switch("record", "Keep every game in records.jsonl, for `schnap replay`"),
        Key::new(
            "sweep",
            Holds::Texts,
            "OPTION=VALUES",
            "Vary an option of the one bot in --bots: samples=1,2,4 or p=0..1:0.1. \
             against.OPTION varies the opponent's, and phase1.OPTION or phase2.OPTION that of one \
             bot in A+B. Give it twice for a grid",
        ),
        Key::new(
            "sprt",
            Holds::TextOr("0.5,0.55"),
            "LOW,HIGH",
            "Stop a pairing once a sequential test decides between these two win rates; --games \
             is the most to play",
        ),
        Key::new(
            "baseline",
            Holds::Text,
            "BOT",
            "Compare each other bot with this one, deal by deal, in their games with --against \
             [default: in a sweep, the first value]",
        ),
        Key::new(
            "deal",
            Holds::Text,
            "CARDS",
            "Play only this deal, to see what a study without fresh deals sees: \"leader's hand / \
             follower's / stock\"",
        ),
    ],
};

const LUCK_KEYS: KeyGroup = KeyGroup {
    heading: "Luck",
    keys: &[
        Key::switch(
            "luck",
            "Also give each result without the luck of the cards and of the built-in bots' dice, \
             so that fewer games suffice",
        ),
        Key::count(
            "rolls",
            "How often a built-in bot is asked again for a move, which takes time; 0 takes out \
             only the luck of the cards [default: 16]",
        ),
        Key::file(
            "critic",
            "Judge positions by this file from `schnap critic` [default: built in]",
        ),
    ],
};

const RUN_KEYS: KeyGroup = KeyGroup {
    heading: "The run",
    keys: &[
        Key::word(
            "name",
            "The tournament's folder in DIR/tournaments [default: named after the settings]",
        ),
        Key::new(
            "min_win_rate",
            Holds::Number,
            "SHARE",
            "Exit with 1 if the first bot (with --against: any other bot) wins less than this \
             share of a pairing",
        ),
        Key::switch(
            "timing",
            "Add each bot's CPU time for a move to the JSON, which then differs from run to run",
        ),
        Key::switch("resume", "Go on with the same tournament where it was cut off"),
        Key::new(
            "shard",
            Holds::Text,
            "I/N",
            "Play only the Ith of N parts, counted from 1; `schnap merge` joins them",
        ),
    ],
};

pub enum TournamentOutcome {
    Whole {
        played: Box<Played>,
        /// Present if a bot forfeited most games, or stayed below `min_win_rate`. A front end shows
        /// the result first, and then fails with this.
        shortfall: Option<Error>,
    },
    Shard {
        shard: Shard,
        path: PathBuf,
    },
}

impl TournamentSettings {
    fn start(&self, context: &Context) -> Start {
        if context.study.is_some() {
            // A study goes on where it stopped. Its file may have been edited since.
            Start::ResumeIfSame
        } else if self.resume {
            Start::Resume
        } else {
            Start::Anew
        }
    }

    fn check_luck(&self, checks: &mut Checks) -> Result<()> {
        let setup = &self.setup;
        if !setup.luck {
            checks.unused("rolls", "it goes with --luck");
            checks.unused("critic", "it goes with --luck");
            return Ok(());
        }
        if let Some(rolls) = setup.rolls {
            checks.at("rolls", within("--rolls", rolls, 0, luck::MOST_ROLLS))?;
        }
        if let Some(path) = &setup.critic {
            checks.at("critic", luck::read_critic(checks.context, path))?;
        }
        Ok(())
    }

    fn shortfall(&self, context: &Context, summary: &Summary) -> Option<Error> {
        let least = self.min_win_rate?;
        let gates_all = self.setup.against.is_some() || !summary.sweep.is_empty();
        for pairing in &summary.pairings {
            if !gates_all && pairing.a != summary.pairings[0].a {
                continue;
            }
            let won = Cell::Rate(pairing.win_rate);
            let interval = Cell::RateRange(pairing.ci95);
            let finding = format!("{} won {won} ({interval}) against {}", pairing.a, pairing.b);
            let gate = Cell::Rate(least);
            let [low, high] = pairing.ci95;
            if low <= least && least <= high {
                context.console.note(format_args!(
                    "{finding}: another seed could fall on the other side of {gate}; play more \
                     games"
                ));
            }
            if pairing.win_rate < least {
                return Some(failed!("{finding}, below the --min-win-rate of {gate}"));
            }
        }
        None
    }
}

impl Stage for TournamentSettings {
    type Outcome = TournamentOutcome;

    const KEYS: &[KeyGroup] = &[SETUP_KEYS, LUCK_KEYS, RUN_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        let setup = &self.setup;
        checks.at("games", rounds_for(setup.games))?;
        checks.at("bots", setup.given_bots())?;
        checks.at("against", setup.opponents())?;
        let sweep = checks.at("sweep", sweep::dimensions(&setup.sweep))?;
        if Dimension::vary_only_opponent(&sweep) {
            checks.unused("baseline", "the sweep compares the opponents, each with the first");
        }
        if let Some(name) = &self.name {
            checks.at("name", check_name(name))?;
        }
        if let Some(least) = self.min_win_rate {
            checks.at("min_win_rate", within("--min-win-rate", least, 0.0, 1.0))?;
        }
        require!(
            setup.deal.is_none() || !setup.phase_two,
            "a start in phase two needs fresh deals; drop --deal or --phase-two"
        );

        self.check_luck(checks)?;

        if self.shard.is_some() {
            require!(
                setup.sprt.is_none(),
                "a sequential test needs its games in order; drop --sprt or --shard"
            );
            require!(
                self.min_win_rate.is_none(),
                "a shard has no win rate yet; drop --min-win-rate or --shard"
            );
            checks.unused("timing", "a shard has no summary");
        }
        if checks.context.study.is_some() {
            checks.unused("timing", "a study always has the times, in timings.json");
        }
        if self.resume && !checks.context.reuse {
            checks.conflict("resume", "--fresh starts anew");
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<TournamentOutcome> {
        let plan = self.setup.plan(context, self.name.as_deref())?;
        if self.setup.deal.is_some() {
            context.console.note(
                "every game has the same deal, so the intervals say nothing about other deals",
            );
        }
        if self.setup.luck && self.setup.sprt.is_some() {
            context.console.note("--sprt goes by the plain wins, so --luck does not end it sooner");
        }
        if self.setup.luck && self.min_win_rate.is_some() {
            context.console.note("--min-win-rate goes by the plain win rate, also with --luck");
        }
        if let Some(shard) = self.shard {
            let path = play_shard(context, &plan, shard, self.start(context))?;
            return Ok(TournamentOutcome::Shard { shard, path });
        }
        let played = play(context, &plan, self.start(context))?;
        let summary = &played.summary.body;
        let shortfall = summary.failure().or_else(|| self.shortfall(context, summary));
        Ok(TournamentOutcome::Whole { played: Box::new(played), shortfall })
    }
}
