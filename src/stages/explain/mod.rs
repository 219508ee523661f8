//! The explanation stage: why a bot of a stored tournament wins or loses.

mod expressions;

use crate::analysis::decisions::explanation::Versions;
use crate::analysis::decisions::lines::lines;
use crate::analysis::decisions::table;
use crate::features::expression::advice::Advice;
use crate::input::text;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::keys::{KeyGroup, keys};
use super::tournament::again;
use super::{Context, Stage, players};
use crate::analysis::decisions::costs::costliest;
use crate::analysis::decisions::worst;
use crate::analysis::{
    Appearance, Costs, Explanation, Grouping, Judging, Jury, Phase, PlayedDeal, Profile,
};
use crate::bots::Spec;
use crate::error::{Result, require};
use crate::input::{limits, within};
use crate::results::{Archive, Stretch};
use crate::store::Staged;
use crate::store::folder::distinct_slug;

/// It plays tens of moves for each decision that is judged, so only this fast bot will do.
const STAND_IN: &str = "net";
/// All games are held in memory with their decisions.
const MOST_GAMES: u64 = 200_000;
const MOST_WORST: usize = 100;
const TRICKS: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct ExplanationSettings {
    tournament: Option<String>,
    bot: Option<String>,
    beside: Option<String>,
    against: Option<String>,
    games: u64,
    by: Vec<String>,
    trick: Option<usize>,
    judge: String,
    worlds: u32,
    worst: usize,
    advice: Option<PathBuf>,
    out: Option<PathBuf>,
}

impl Default for ExplanationSettings {
    fn default() -> Self {
        Self {
            tournament: None,
            bot: None,
            beside: None,
            against: None,
            games: 10_000,
            by: Vec::new(),
            trick: None,
            // The expert at its full strength would take minutes.
            judge: "expert:worlds=16:infer=no".into(),
            worlds: 12,
            worst: 5,
            advice: None,
            out: None,
        }
    }
}

keys! { GAME_KEYS, "Games":
    /// A stored tournament's name, or its folder
    tournament: Text "NAME",
    /// The bot to explain, as the tournament names it [default: the first]
    bot: Bot "BOT",
    /// Another of its bots to compare with [default: the opponent]
    beside: Bot "BOT",
    /// Look only at the games against this opponent
    against: Bot "BOT",
    /// Look at no more than this many games of the bot
    games: Number "N",
}

keys! { GROUP_KEYS, "Win rates":
    /// Also split the win rate by this number of the starting hand, such as 'count(hand & aces)';
    /// `schnap features` lists the words
    by: Texts "EXPRESSION",
    /// Compute --by at the start of this trick instead, from 1 to 10
    trick: Number "N",
}

keys! { JUDGE_KEYS, "Decisions":
    /// The built-in bot whose moves those of phase one are measured against
    judge: Bot "BOT",
    /// Worlds in which a move of phase one and the judge's are played out
    worlds: Number "N",
    /// How many of the worst decisions of each phase to show
    worst: Number "N",
    /// Show which rules of this file overrule each line of the bot's code; the tournament needs --record
    advice: File "FILE",
    /// The page to write. The table of all decisions goes beside it [default: DIR/explain-NAME-BOT.html]
    out: File "FILE",
}

pub struct Explained {
    pub explanation: Explanation,
    /// Where its page is to be written.
    pub page: PathBuf,
}

/// The bots that are looked at, by their names in the tournament.
struct Subjects {
    bot: String,
    beside: Option<String>,
    against: Option<String>,
}

impl Subjects {
    /// The places of the pairings in which one of the subjects is looked at.
    fn pairings_of(&self, subject: &str, archive: &Archive) -> Result<Vec<usize>> {
        let pairings = archive.pairings_of(subject, self.against.as_deref());
        require!(
            !pairings.is_empty(),
            "`{subject}` did not play against `{}` in `{}`; leave out --against or name another",
            self.against.as_deref().unwrap_or_default(),
            archive.name()
        );
        Ok(pairings)
    }

    fn appearances<'a>(&self, subject: &str, deals: &'a [PlayedDeal]) -> Vec<Appearance<'a>> {
        let mut appearances = Appearance::all_of(subject, deals);
        if let Some(opponent) = &self.against {
            appearances.retain(|it| it.deal.bots[it.seat.other()] == *opponent);
        }
        appearances
    }
}

impl ExplanationSettings {
    fn subjects(&self, archive: &Archive) -> Result<Subjects> {
        let find = |given: &Option<String>| match given {
            Some(name) => Ok(Some(archive.bot_named(name)?)),
            None => Result::<_>::Ok(None),
        };
        let bot = find(&self.bot)?.unwrap_or_else(|| archive.pairings()[0].a.clone());
        let mut beside = find(&self.beside)?;
        let against = find(&self.against)?;
        require!(
            beside.as_ref() != Some(&bot),
            "`{bot}` cannot be compared with itself; name another bot with --beside"
        );
        if beside == against {
            // The opponent is compared with anyway.
            beside = None;
        }
        Ok(Subjects { bot, beside, against })
    }

    pub(super) fn jury(&self, context: &Context) -> Result<Jury> {
        let judge = Spec::parse(&self.judge).map_err(|error| error.at("--judge"))?;
        let lineup = players::lineup(context, &[judge, Spec::parse(STAND_IN)?])
            .map_err(|error| error.at("--judge"))?;
        let judge = &lineup.players[0];
        require!(
            !judge.is_outside(),
            "`{}` cannot be the judge: it would be shown both sides of each deal, and a program \
             could remember the cards. Choose a built-in bot or a model",
            judge.name()
        );
        Jury::new(judge, &lineup.players[1], context.seed(), self.worlds, context.threads)
    }

    /// The deals of the subjects. Every pairing gives the same rounds, and so the same cards.
    fn deals(
        &self,
        context: &Context,
        archive: &Archive,
        subjects: &Subjects,
    ) -> Result<Vec<PlayedDeal>> {
        let mut pairings = subjects.pairings_of(&subjects.bot, archive)?;
        let mut most_opponents = pairings.len();
        if let Some(beside) = &subjects.beside {
            let its_pairings = subjects.pairings_of(beside, archive)?;
            most_opponents = most_opponents.max(its_pairings.len());
            pairings.extend(its_pairings);
        }

        let games_a_round = 2 * most_opponents as u64;
        require!(
            self.games >= games_a_round,
            "this needs --games {games_a_round} or more, for one deal from both seats against \
             each opponent"
        );
        let mut stretches = archive.stretches();
        stretches.retain(|stretch| pairings.contains(&stretch.place));
        for Stretch { numbers, .. } in &mut stretches {
            numbers.end = numbers.end.min(numbers.start + 2 * (self.games / games_a_round));
        }
        let mut deals = again::original(context, archive, &stretches)?;
        archive.add_whys(&mut deals)?;
        Ok(deals)
    }

    fn advice(&self, context: &Context) -> Result<Advice> {
        let Some(path) = &self.advice else { return Ok(Advice::default()) };
        Advice::parse(
            &text::read(&context.locate(path), limits::SOURCE_BYTES)?,
            &path.to_string_lossy(),
        )
    }

    fn explain(
        &self,
        context: &Context,
        archive: &Archive,
        subjects: &Subjects,
    ) -> Result<Explanation> {
        let rules = archive.rules();
        let questions = expressions::parse(context, &self.by)?;
        let mut jury = self.jury(context)?;
        let deals = self.deals(context, archive, subjects)?;

        let own = subjects.appearances(&subjects.bot, &deals);
        let other = match &subjects.beside {
            Some(beside) => subjects.appearances(beside, &deals),
            None => own.iter().map(|appearance| appearance.opposite()).collect(),
        };
        let both = [&own[..], &other].concat();
        let mut groupings = Grouping::built_in();
        groupings.extend(expressions::groupings(context, &questions, self.trick, &both));

        // A version may gain by leading its opponent into mistakes, so those are judged too.
        let opponents: Vec<_> =
            both.iter().map(|one| one.opposite()).filter(|_| subjects.beside.is_some()).collect();
        let bar = context.console.bar("judging", (both.len() + opponents.len()) as u64, "deals");
        let judged = jury.survey(&both, || bar.inc(1))?;
        let (own, other) = judged.split_at(own.len());
        let opponents = jury.survey(&opponents, || bar.inc(1))?;
        let versions = subjects
            .beside
            .is_some()
            .then(|| Versions::new([own, other], opponents.split_at(own.len()).into()));
        let lines = lines(own, &self.advice(context)?);
        if lines.is_empty() && self.advice.is_some() {
            context.console.warn(
                "--advice has no effect: it goes with a Python or exec: bot in a tournament with \
                 --record",
            );
        }
        let mut worst = Vec::new();
        for phase in Phase::BOTH {
            worst.extend(worst::in_phase(&mut jury, own, phase, self.worst)?);
        }

        let pairings = subjects.pairings_of(&subjects.bot, archive)?;
        let profile = Profile::new(&subjects.bot, own, &groupings, rules);
        let other_name = match (&subjects.beside, &profile.opponents[..]) {
            (Some(name), _) | (None, [name]) => name.as_str(),
            (None, _) => "its opponents",
        };
        Ok(Explanation {
            tournament: archive.name().into(),
            rules,
            stored_games: pairings.iter().map(|&place| archive.pairings()[place].games).sum(),
            conditions: archive.played.setup.special(),
            judging: Judging {
                bot: self.judge.clone(),
                stand_in: STAND_IN,
                worlds: self.worlds,
                seed: context.seed(),
            },
            beside: Profile::new(other_name, other, &groupings, rules),
            is_beside_opponent: subjects.beside.is_none(),
            differences: Costs::difference(own, other, rules),
            costliest: costliest(own),
            versions,
            lines,
            decisions: table::csv(own),
            worst,
            profile,
        })
    }

    fn page_path(&self, context: &Context, archive: &Archive, subjects: &Subjects) -> PathBuf {
        if let Some(path) = &self.out {
            return path.clone();
        }
        let bots = archive.played.summary.body.bots.iter().map(|bot| &bot.name);
        let tournament = distinct_slug(archive.name(), &archive.home.names("tournaments", ""));
        let name = format!("explain-{tournament}-{}.html", distinct_slug(&subjects.bot, bots));
        context.folder.0.join(name)
    }

    fn archive(&self, context: &Context) -> Result<Archive> {
        Archive::open(&context.folder, self.tournament.as_deref().unwrap_or_default())
    }
}

impl Stage for ExplanationSettings {
    type Outcome = Explained;

    const KEYS: &[KeyGroup] = &[GAME_KEYS, GROUP_KEYS, JUDGE_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        checks.at("games", within("--games", self.games, 2, MOST_GAMES))?;
        checks.at("worlds", within("--worlds", self.worlds, 1, limits::SAMPLES / 10))?;
        checks.at("worst", within("--worst", self.worst, 0, MOST_WORST))?;
        checks.at("advice", self.advice(checks.context))?;
        if let Some(trick) = self.trick {
            checks.at("trick", within("--trick", trick, 1, TRICKS))?;
        }
        if checks.at("by", expressions::parse(checks.context, &self.by))?.is_empty() {
            checks.unused("trick", "it says when --by is computed, and there is no --by");
        }
        if checks.at("tournament", self.archive(checks.context))?.played.setup.phase_two {
            checks.unused("worlds", "these deals start in phase two, which is solved");
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Explained> {
        let archive = self.archive(context)?;
        context.note_other_rules(&format!("`{}`", archive.name()), archive.rules());
        let context = &context.under(archive.rules());
        let subjects = self.subjects(&archive)?;

        // A place that cannot be written should show before the work, not after it.
        let page = self.page_path(context, &archive, &subjects);
        Staged::new(&page)?;
        let explanation = self.explain(context, &archive, &subjects)?;
        Ok(Explained { explanation, page })
    }
}
