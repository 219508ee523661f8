//! A tournament as tables, plots and sentences.

mod best;
mod comparisons;
mod measure;
pub mod methods;
pub mod overlay;
pub mod plots;
pub mod repeats;
mod sentences;
mod sides;
mod tables;
#[cfg(test)]
mod tests;

use crate::results::tournament::sweep::values_of;
use crate::stats::Measure;
use std::collections::BTreeMap;

use super::labels::Labels;
use crate::arena::SpecialConditions;
use crate::render::{Section, counted, list};
use crate::results::{Pairing, Played, Setup, Summary};
use crate::store::walk;

const FEW_BOTS: usize = 4;

/// A verdict on a screen does not repeat a longer name from its row.
const LONGEST_REPEATED: usize = 24;

/// A bot of a sweep.
struct Variant<'a> {
    /// The label of the bot that was varied.
    bot: &'a str,
    /// Each as `samples=8`. Empty for an opponent that stays the same.
    settings: Vec<String>,
    /// Those of them in which the variants differ.
    differing: Vec<String>,
}

/// A tournament, and what its bots are called.
pub struct TournamentView<'a> {
    played: &'a Played,
    summary: &'a Summary,
    setup: &'a Setup,
    labels: &'a Labels<'a>,
    /// By their names in the summary.
    variants: BTreeMap<&'a str, Variant<'a>>,
}

fn variants<'a>(played: &'a Played, labels: &'a Labels) -> BTreeMap<&'a str, Variant<'a>> {
    let Summary { sweep, pairings, .. } = &played.summary.body;
    let mut variants = BTreeMap::new();
    let [(bot, _), opponents @ ..] = &played.listed[..] else { return variants };
    if sweep.is_empty() || opponents.is_empty() {
        return variants;
    }

    for (index, pairing) in pairings.iter().enumerate() {
        let opponent = &opponents[index % opponents.len()].0;
        let [mut own, mut other] = [bot, opponent].map(|name| Variant {
            bot: labels.of(name),
            settings: Vec::new(),
            differing: Vec::new(),
        });
        for (dimension, value) in sweep.iter().zip(values_of(sweep, index)) {
            let (variant, option) = match dimension.option.strip_prefix("against.") {
                _ if dimension.lists_opponents() => continue,
                Some(option) => (&mut other, option),
                None => (&mut own, dimension.option.as_str()),
            };
            let setting = format!("{option}={value}");
            variant.differing.extend(dimension.has_effect().then(|| setting.clone()));
            variant.settings.push(setting);
        }
        variants.insert(pairing.a.as_str(), own);
        variants.insert(pairing.b.as_str(), other);
    }
    variants
}

impl<'a> TournamentView<'a> {
    pub fn new(played: &'a Played, labels: &'a Labels) -> Self {
        Self {
            played,
            summary: &played.summary.body,
            setup: &played.setup,
            labels,
            variants: variants(played, labels),
        }
    }

    pub fn name(&self) -> &str {
        &self.summary.name
    }

    /// What a bot is called in a sentence: `rdeep`, or in a sweep `rdeep with samples=8`.
    pub fn called(&self, name: &str) -> String {
        match self.variants.get(name) {
            None => self.labels.of(name).into(),
            Some(Variant { bot, settings, .. }) if settings.is_empty() => (*bot).into(),
            Some(Variant { bot, settings, .. }) => format!("{bot} with {}", list(settings)),
        }
    }

    /// The same for a table or a plot whose caption names the bot that was varied.
    fn briefly(&self, name: &str) -> String {
        match self.variants.get(name) {
            Some(variant) if !variant.differing.is_empty() => variant.differing.join(", "),
            _ => self.called(name),
        }
    }

    /// A screen has no key to the labels, so only the variants of a sweep get short names there.
    fn on_screen(&self, name: &str) -> String {
        match self.variants.get(name) {
            Some(variant) if !variant.differing.is_empty() => variant.differing.join(", "),
            _ => name.into(),
        }
    }

    /// A verdict for a row that names its bots. Each comes with the word that can stand for it.
    fn verdict_on_screen(&self, verdict: &str, bots: &[(&String, &str)]) -> String {
        for (name, stand_in) in bots {
            if let Some(finding) = verdict.strip_prefix(&format!("{name} ")).filter(|rest| {
                ["is ", "wins ", "scores "].iter().any(|verb| rest.starts_with(verb))
            }) {
                let short = self.on_screen(name);
                let subject =
                    if short.chars().count() > LONGEST_REPEATED { *stand_in } else { &short };
                return format!("{subject} {finding}");
            }
        }
        verdict.into()
    }

    pub fn measure(&self) -> Measure {
        self.summary.measure
    }

    /// The labels of the bots as they were listed, with those of `--against` last.
    fn listed(&self) -> Vec<&str> {
        self.played.listed.iter().map(|(name, _)| self.labels.of(name)).collect()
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
        if self.setup.matches { "matches" } else { "games" }
    }

    /// The same with all that makes them unusual, so that no sentence hides it.
    pub fn games(&self) -> String {
        let mut games = self.unit().to_owned();
        if self.setup.phase_two {
            games += " from phase two";
        }
        if self.summary.is_one_deal {
            games += " on one fixed deal";
        }
        if self.summary.has_chosen_deals {
            games += " on chosen deals";
        }
        games
    }

    /// The deals that were forfeited in some pairings.
    fn forfeits_in(&self, is_meant: impl Fn(&Pairing) -> bool) -> u64 {
        let pairings = self.summary.pairings.iter().filter(|pairing| is_meant(pairing));
        pairings.flat_map(|pairing| pairing.forfeits).sum()
    }

    /// What was played, and what the reader must allow for.
    pub fn conditions(&self, forfeits: u64) -> String {
        let at_most = if self.summary.is_sequential() { "At most " } else { "" };
        let seats = if self.summary.is_one_deal { "" } else { "each deal " };
        let mut text = format!(
            "{at_most}{} {} a pairing {}, {seats}played from both seats.",
            self.games_planned(),
            self.unit(),
            self.summary.refereed()
        );
        text += &caveats(&self.setup.special());
        if forfeits > 0 {
            text += &format!(" The results include {}.", counted(forfeits, "forfeited deal"));
        }
        if !self.summary.forfeiters.is_empty() {
            let bots = list(self.summary.forfeiters.iter().map(|bot| self.called(bot)));
            text +=
                &format!(" Results with {bots} say nothing about strength: most were forfeits.");
            text += self.about_withdrawals();
        }
        text
    }

    /// What became of the games of bots that mostly forfeited, with a space in front.
    fn about_withdrawals(&self) -> &'static str {
        let Summary { bots, pairings, forfeiters, .. } = self.summary;
        let is_short = |pairing: &Pairing| pairing.games < self.setup.games;
        // An earlier release rated such bots.
        if bots.iter().any(|bot| forfeiters.contains(&bot.name) && bot.elo.is_some()) {
            ""
        } else if pairings.iter().any(is_short) {
            " Those pairings ended early, and count for no other bot's totals or rating."
        } else {
            " They count for no other bot's totals or rating."
        }
    }

    /// A section with its conditions and its methods, but none of its results.
    fn blank_section(&self, forfeits: u64) -> Section {
        let mut section = Section::new(self.name(), format!("Tournament {}", self.name()));
        section.conditions = self.conditions(forfeits);
        self.add_setup(&mut section, forfeits);
        section
    }

    /// The games of a pairing, unless a sequential test stops it sooner.
    pub fn games_planned(&self) -> u64 {
        let played = self.summary.pairings.iter().map(|pairing| pairing.games).max().unwrap_or(0);
        if self.summary.is_sequential() { self.setup.games } else { played }
    }
}

/// A sentence for each special condition, with a space in front.
pub fn caveats(special: &SpecialConditions) -> String {
    let mut text = String::new();
    if let Some(deals) = &special.deals {
        text += &format!(
            " All games were played on {deals}, so the results say nothing about other deals."
        );
    }
    if special.starts_in_phase_two {
        text += " Each deal began in phase two.";
    }
    if special.is_sequential {
        let chooser = if special.is_race { "race" } else { "sequential test" };
        text += &format!(" A {chooser} chose when to stop, which the figures do not allow for.");
    }
    text
}

fn warn_of_forfeits(played: &Played, section: &mut Section) {
    let culprits = played.summary.body.bots.iter().filter(|bot| bot.forfeits > 0);
    let by: Vec<String> = culprits.map(|bot| format!("{} by {}", bot.forfeits, bot.name)).collect();
    if !by.is_empty() {
        section.hint(format!(
            "WARNING: {} deals were forfeited ({}); they count as losses. forfeits.jsonl in the \
             folder of {} has each reason.",
            played.forfeits(),
            by.join(", "),
            walk::name_of(&played.folder)
        ));
    }
}

pub fn section(played: &Played, labels: &Labels) -> Section {
    let view = TournamentView::new(played, labels);
    let mut section = view.blank_section(played.forfeits());
    view.add_statistics(&mut section);
    section.findings = view.results();

    warn_of_forfeits(played, &mut section);
    if view.summary.pairings.iter().any(|pairing| pairing.game_point_margin.is_none()) {
        section.text(
            "An earlier release stored this tournament, and its games.csv is gone or changed, so \
             nothing can be compared deal by deal. Play it again for that.",
        );
    }
    // Among many bots, who is best is the first question, and the pairings are a long list.
    let is_ranking_first = view.is_round_robin() && view.summary.bots.len() > FEW_BOTS;
    if is_ranking_first {
        view.add_bots(&mut section);
    }
    view.add_plots(&mut section);
    view.add_tables(&mut section);
    if !is_ranking_first {
        view.add_bots(&mut section);
    }
    view.add_ladder(&mut section);
    section
}
