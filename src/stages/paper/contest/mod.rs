//! A tournament as a chapter of a paper.

mod methods;
mod plots;
mod sentences;
mod tables;

use std::collections::BTreeMap;

use super::labels::{Entry, Labels};
use super::words::{counted, list, thousands};
use crate::bots::registry;
use crate::bots::spec::Spec;
use crate::error::{Error, Result};
use crate::report::paper::Chapter;
use crate::stages::context::Context;
use crate::stages::tournament::plan::Programme;
use crate::stages::tournament::summary::{Pairing, Summary};
use crate::stages::tournament::{self, Played};

/// A stored tournament with its settings.
pub struct Stored {
    /// What the paper calls it.
    pub name: String,
    /// The seed that the user gave, which for a study's repeats is not their own.
    pub seed: u64,
    played: Played,
    programme: Programme,
    /// The bots as the user listed them, with those of `--against` last.
    listed: Vec<Spec>,
    /// The name of each.
    listed_names: Vec<String>,
}

impl Stored {
    pub fn read(context: &Context, name: &str) -> Result<Self> {
        let played = tournament::read(context, name)?;
        let at_fault = |error: Error| error.at(played.folder.display());
        let programme = Programme::stored(&played.summary.provenance).map_err(at_fault)?;
        let mut listed = programme.given_bots().map_err(at_fault)?;
        listed.extend(programme.opponents().map_err(at_fault)?);

        let summary = &played.summary.body;
        let has_comparisons = summary.pairings.iter().all(|one| one.game_point_margin.is_some());
        if !has_comparisons && (summary.baseline.is_some() || !summary.sweep.is_empty()) {
            context.console.warn(format_args!(
                "the paper has no differences for `{name}`: an earlier release stored it, and its \
                 games.csv is gone or changed. Play it again for them"
            ));
        }

        // A swept bot may meet its own usual form. Its settings then tell the two apart.
        let listed_names = if summary.sweep.is_empty() {
            registry::names(&listed)
        } else {
            listed.iter().map(|spec| spec.label().into()).collect()
        };
        let seed = played.summary.provenance.seed;
        Ok(Self { name: name.into(), seed, played, programme, listed, listed_names })
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let named = self.listed_names.iter().zip(&self.listed);
        named.map(|(name, spec)| Entry { name, spec, tournament: &self.name })
    }

    pub fn summary(&self) -> &Summary {
        &self.played.summary.body
    }
}

/// A bot of a sweep.
struct Variant<'a> {
    /// The label of the bot that was varied.
    bot: &'a str,
    /// Each as `samples=8`. Empty for an opponent that stays the same.
    settings: Vec<String>,
}

/// A tournament, and what the paper calls its bots.
pub struct Contest<'a> {
    stored: &'a Stored,
    summary: &'a Summary,
    programme: &'a Programme,
    labels: &'a Labels<'a>,
    /// By their names in the summary.
    variants: BTreeMap<&'a str, Variant<'a>>,
}

/// The value of each dimension in a sweep's pairing. The last one changes fastest.
fn values_of(summary: &Summary, pairing: usize) -> Vec<&str> {
    let mut values = Vec::new();
    let mut rest = pairing;
    for dimension in summary.sweep.iter().rev() {
        values.insert(0, dimension.values[rest % dimension.values.len()].as_str());
        rest /= dimension.values.len();
    }
    values
}

fn variants<'a>(stored: &'a Stored, labels: &'a Labels) -> BTreeMap<&'a str, Variant<'a>> {
    let Summary { sweep, pairings, .. } = stored.summary();
    let mut variants = BTreeMap::new();
    let [bot, opponents @ ..] = &stored.listed_names[..] else { return variants };
    if sweep.is_empty() || opponents.is_empty() {
        return variants;
    }

    for (index, pairing) in pairings.iter().enumerate() {
        let mut own = Variant { bot: labels.of(bot), settings: Vec::new() };
        let opponent = labels.of(&opponents[index % opponents.len()]);
        let mut other = Variant { bot: opponent, settings: Vec::new() };
        for (dimension, value) in sweep.iter().zip(values_of(stored.summary(), index)) {
            if let Some(option) = dimension.option.strip_prefix("against.") {
                other.settings.push(format!("{option}={value}"));
            } else if !dimension.lists_opponents() {
                own.settings.push(format!("{}={value}", dimension.option));
            }
        }
        variants.insert(pairing.a.as_str(), own);
        variants.insert(pairing.b.as_str(), other);
    }
    variants
}

impl<'a> Contest<'a> {
    pub fn new(stored: &'a Stored, labels: &'a Labels) -> Self {
        let variants = variants(stored, labels);
        Self { stored, summary: stored.summary(), programme: &stored.programme, labels, variants }
    }

    pub fn name(&self) -> &str {
        &self.stored.name
    }

    /// What a bot is called in a sentence: `rdeep`, or in a sweep `rdeep with samples=8`.
    pub fn called(&self, name: &str) -> String {
        match self.variants.get(name) {
            None => self.labels.of(name).into(),
            Some(Variant { bot, settings }) if settings.is_empty() => (*bot).into(),
            Some(Variant { bot, settings }) => format!("{bot} with {}", settings.join(" and ")),
        }
    }

    /// The same for a table or a plot whose caption names the bot that was varied.
    fn briefly(&self, name: &str) -> String {
        match self.variants.get(name) {
            Some(variant) if !variant.settings.is_empty() => variant.settings.join(", "),
            _ => self.called(name),
        }
    }

    /// The labels of the bots as they were listed, with those of `--against` last.
    fn listed(&self) -> Vec<&str> {
        self.stored.listed_names.iter().map(|name| self.labels.of(name)).collect()
    }

    pub fn swept_bot(&self) -> &str {
        self.listed().first().copied().unwrap_or_default()
    }

    /// The bot that is second in every pairing.
    pub fn only_opponent(&self) -> Option<String> {
        let pairings = &self.summary.pairings;
        let opponent = &pairings.first()?.b;
        pairings.iter().all(|pairing| pairing.b == *opponent).then(|| self.called(opponent))
    }

    /// `games`, or `matches` if each went to 7 game points.
    fn unit(&self) -> &'static str {
        if self.programme.matches { "matches" } else { "games" }
    }

    /// The same with all that makes them unusual, so that no sentence hides it.
    pub fn games(&self) -> String {
        let mut games = self.unit().to_owned();
        if self.programme.phase_two {
            games += " from phase two";
        }
        if self.programme.deal.is_some() {
            games += " on one fixed deal";
        }
        games
    }

    /// The deals that were forfeited in some pairings.
    fn forfeits_in(&self, is_meant: impl Fn(&Pairing) -> bool) -> u64 {
        let pairings = self.summary.pairings.iter().filter(|pairing| is_meant(pairing));
        pairings.flat_map(|pairing| pairing.forfeits).sum()
    }

    /// The end of every caption: what was played, and what the reader must allow for.
    pub fn conditions(&self) -> String {
        let at_most = if self.summary.is_sequential() { "At most " } else { "" };
        let mut text = format!(
            "{at_most}{} {} for each pairing, under {} rules.",
            thousands(self.games_planned()),
            self.games(),
            self.summary.rules
        );
        if self.summary.is_sequential() {
            text += " A sequential test chose when to stop, which the figures do not allow for.";
        }
        let forfeits = self.forfeits_in(|_| true);
        if forfeits > 0 {
            text += &format!(" They include {}.", counted(forfeits, "forfeited deal"));
        }
        if !self.summary.forfeiters.is_empty() {
            let bots = list(self.summary.forfeiters.iter().map(|bot| self.called(bot)));
            text +=
                &format!(" Results with {bots} say nothing about strength: most were forfeits.");
        }
        text
    }

    /// The games of a pairing, unless a sequential test stops it sooner.
    pub fn games_planned(&self) -> u64 {
        let played = self.summary.pairings.iter().map(|pairing| pairing.games).max().unwrap_or(0);
        if self.summary.is_sequential() { self.programme.games } else { played }
    }

    pub fn chapter(&self) -> Chapter {
        let mut chapter = Chapter::new(self.name(), format!("Tournament {}", self.name()));
        self.add_setup(&mut chapter);
        self.add_statistics(&mut chapter);
        chapter.results = self.results();
        chapter.tables = self.tables();
        self.add_plots(&mut chapter);
        chapter
    }
}
