//! The tournament stage's settings, their checks, and its run.

use super::race;
use crate::outside::python::engine::NamedEngine;
use crate::stages::GivenKeys;
use crate::stages::deal_keys::DEAL_KEYS;
use crate::stats::Measure;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Start, luck, play, play_shard};
use crate::arena::rounds_for;
use crate::error::{Error, Result, failed, require};
use crate::input::within;
use crate::render::Cell;
use crate::results::tournament::sweep;
use crate::results::{Dimension, Played, Setup, Summary};
use crate::stages::checks::Checks;
use crate::stages::keys::{KeyGroup, keys};
use crate::stages::{Context, Stage};
use crate::store::{Shard, check_name};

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

keys! { SETUP_KEYS, "Games":
    /// The bots, comma-separated, or @FILE with one on each line; `schnap bots` lists them [default:
    /// rand, bully, rdeep and your models]
    bots: Texts "BOTS",
    /// Play each bot against these opponents only, instead of a round robin. Several are reported
    /// each and together
    against: Texts "BOTS",
    /// Games for each pairing: half as many deals, each played from both seats
    games: Number "N",
    /// Make each game a match to 7 game points
    matches: Switch,
    /// Start each deal in phase two, with level points
    phase_two: Switch,
    /// Keep every game in records.jsonl, for `schnap replay`
    record: Switch,
    /// Vary an option of the one bot in --bots: samples=1,2,4 or p=0..1:0.1. against.OPTION varies
    /// the opponent's, and phase1.OPTION or phase2.OPTION that of one bot in A+B. Repeat it for
    /// a grid
    sweep: Texts "OPTION=VALUES",
    /// In a sweep, drop the weaker settings early, to find the best with far fewer games
    race: Switch,
    /// What the verdicts, the differences and the plots go by: wins, game_points or card_points
    /// [default: wins]
    measure: Text "NAME",
    /// Stop a pairing once a sequential test decides between these two win rates; --games is the
    /// most to play
    sprt: TextOr("0.5,0.55") "LOW,HIGH",
    /// Compare each other bot with this one, deal by deal, in their games with --against [default:
    /// in a sweep, the first value]
    baseline: Text "BOT",
    /// Have this engine of the course framework referee, as FILE or FILE:class=NAME [default: that of
    /// the py: bots if it was changed, else schnap's own]
    engine: Text "FILE",
}

keys! { LUCK_KEYS, "Luck":
    /// Also give each result without the luck of the cards and of the built-in bots' dice, so that
    /// fewer games suffice
    luck: Switch,
    /// How often a built-in bot is asked again for a move, which takes time; 0 takes out only the
    /// luck of the cards [default: 16]
    rolls: Number "N",
    /// Judge positions by this file from `schnap critic` [default: built in]
    critic: File "FILE",
}

keys! { RUN_KEYS, "The run":
    /// The tournament's folder in DIR/tournaments [default: named after the settings]
    name: Text "NAME",
    /// Exit with 1 if the first bot (with --against: any other bot) wins less than this share of a
    /// pairing
    min_win_rate: Number "SHARE",
    /// Add each bot's CPU time for a move to the JSON, which then differs from run to run
    timing: Switch,
    /// Go on with the same tournament where it was cut off
    resume: Switch,
    /// Play only the Ith of N parts, counted from 1; `schnap merge` joins them
    shard: Text "I/N",
}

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

    fn check_deals(&self, checks: &mut Checks) -> Result<()> {
        let Setup { dealing, phase_two, matches, .. } = &self.setup;
        require!(
            dealing.is_usual() || !phase_two,
            "a start in phase two needs fresh deals; drop --phase-two, or --deal, --deal-if and \
             --deals"
        );
        if *matches {
            checks.conflict("deals", "a match takes as many deals as it needs");
        }
        dealing.check(checks)
    }

    fn check_measure(&self, checks: &mut Checks) {
        let Setup { measure, matches, luck, sprt, .. } = self.setup;
        let obstacles = [
            (luck, "--luck is taken out of wins only"),
            (sprt.is_some(), "--sprt goes by wins"),
            (matches && measure == Measure::CardPoints, "a match has no card points"),
        ];
        for (_, reason) in
            obstacles.into_iter().filter(|(applies, _)| *applies && !measure.is_wins())
        {
            checks.conflict("measure", reason);
        }
    }

    fn check_race(&self, checks: &mut Checks, sweep: &[Dimension]) {
        let setup = &self.setup;
        let has_variants = sweep.iter().any(|one| one.has_effect() && !one.varies_opponent());
        let obstacles = [
            (!has_variants, "it needs a --sweep with several settings of the bot"),
            (self.shard.is_some(), "a shard cannot tell which settings are behind"),
            (
                self.resume,
                "a race keeps its games only once it is over, so there is nothing to resume",
            ),
            (self.min_win_rate.is_some(), "--min-win-rate needs all games of each setting"),
            (setup.sprt.is_some(), "--sprt stops pairings too"),
            (setup.luck, "a race goes by plain results, without --luck"),
            (setup.baseline.is_some(), "a race compares no setting with a --baseline"),
            (
                setup.dealing.deals.is_some(),
                "its winner needs fresh deals, which --deals does not have",
            ),
        ];
        for (_, reason) in obstacles.into_iter().filter(|(applies, _)| *applies && setup.race) {
            checks.conflict("race", reason);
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
            let interval = Cell::RateRange(pairing.test.ci95);
            let finding = format!("{} won {won} ({interval}) against {}", pairing.a, pairing.b);
            let gate = Cell::Rate(least);
            let [low, high] = pairing.test.ci95;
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

    const KEYS: &[KeyGroup] = &[SETUP_KEYS, DEAL_KEYS, LUCK_KEYS, RUN_KEYS];

    fn follow(&mut self, given: &GivenKeys) {
        self.setup.dealing.follow(given);
    }

    fn check(&self, checks: &mut Checks) -> Result<()> {
        let setup = &self.setup;
        checks.at("games", rounds_for(setup.games))?;
        let context = checks.context;
        let listed = checks.at("bots", setup.with_listed_bots(context))?;
        checks.at("bots", listed.given_bots())?;
        checks.at("against", listed.opponents())?;
        if let Some(engine) = &setup.engine {
            checks.at("engine", NamedEngine::parse(engine, |file| context.locate(file)))?;
            // In a study, the rules of the whole file give way to the engine of one stage.
            if context.chosen_rules.is_some() && context.study.is_none() {
                checks.conflict("engine", "--rules has schnap's own engine referee");
            }
        }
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
        self.check_deals(checks)?;
        self.check_measure(checks);
        self.check_race(checks, &sweep);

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
        if plan.candidates.len() >= race::LARGE_GRID && !self.setup.race && self.shard.is_none() {
            context
                .console
                .note("to find only the best of so many settings, --race needs far fewer games");
        }
        if self.setup.dealing.is_one_deal() {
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
