//! A tournament as tables, plots and sentences.

mod comparisons;
pub mod methods;
pub mod overlay;
mod plots;
pub mod repeats;
mod sentences;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::labels::Labels;
use crate::arena::SpecialConditions;
use crate::render::{Section, counted, list};
use crate::results::{Pairing, Played, Setup, Summary};
use crate::store::walk;

const FEW_BOTS: usize = 4;

/// A bot of a sweep.
struct Variant<'a> {
    /// The label of the bot that was varied.
    bot: &'a str,
    /// Each as `samples=8`. Empty for an opponent that stays the same.
    settings: Vec<String>,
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

fn variants<'a>(played: &'a Played, labels: &'a Labels) -> BTreeMap<&'a str, Variant<'a>> {
    let Summary { sweep, pairings, .. } = &played.summary.body;
    let mut variants = BTreeMap::new();
    let [(bot, _), opponents @ ..] = &played.listed[..] else { return variants };
    if sweep.is_empty() || opponents.is_empty() {
        return variants;
    }

    for (index, pairing) in pairings.iter().enumerate() {
        let mut own = Variant { bot: labels.of(bot), settings: Vec::new() };
        let opponent = labels.of(&opponents[index % opponents.len()].0);
        let mut other = Variant { bot: opponent, settings: Vec::new() };
        for (dimension, value) in sweep.iter().zip(values_of(&played.summary.body, index)) {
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
        if self.setup.deal.is_some() {
            games += " on one fixed deal";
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
        let seats = if self.setup.deal.is_some() { "" } else { "each deal " };
        let mut text = format!(
            "{at_most}{} {} a pairing {}, {seats}played from both seats.",
            self.games_planned(),
            self.unit(),
            self.summary.refereed()
        );
        text += &caveats(self.setup.special());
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
pub fn caveats(special: SpecialConditions) -> String {
    let all = [
        (
            special.is_one_deal,
            " Every game had the same cards, so the results say nothing about other deals.",
        ),
        (special.starts_in_phase_two, " Each deal began in phase two."),
        (
            special.is_sequential,
            " A sequential test chose when to stop, which the figures do not allow for.",
        ),
    ];
    all.iter().filter(|(applies, _)| *applies).map(|(_, sentence)| *sentence).collect()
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
    section
}
