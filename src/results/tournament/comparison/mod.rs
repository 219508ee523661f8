//! Comparisons deal by deal: variants with a baseline, a bot with several opponents, the values of
//! an option, and all of them without their luck.
//!
//! Every pairing of a tournament plays the same deals. A deal that is hard for one variant is
//! mostly hard for the other, so their difference in each deal varies less than their results do.

pub mod checks;
mod effect;
mod judge;
mod roster;

use crate::game::Seat;
use crate::results::{BySide, SideRecord, Totals};
use crate::stats::Measure;
use std::path::Path;

use self::judge::Standards;
use self::roster::Roster;
use super::findings::GameUnit;
use super::scores;
use crate::error::Result;
use crate::results::{Difference, Dimension, Pairing, Setup, Summary, Together};
use crate::stats::{ALPHA, Blend, Mean, STEP, Scores};

pub use self::checks::fits_pairings;

/// Which comparisons a tournament's settings ask for.
pub struct Wanted<'a> {
    roster: Option<Roster<'a>>,
    /// The variant that the others are compared with.
    baseline: Option<usize>,
    has_several_opponents: bool,
    is_sweep: bool,
}

impl<'a> Wanted<'a> {
    /// `pairings` has the two names of each, and `baseline` is the bot that `--baseline` names.
    pub fn new(
        setup: &Setup,
        pairings: &[[&'a str; 2]],
        sweep: &[Dimension],
        baseline: Option<&str>,
    ) -> Self {
        let has_several_opponents = setup.has_several_opponents();
        if baseline.is_none() && sweep.is_empty() && !has_several_opponents {
            return Self { roster: None, baseline: None, has_several_opponents, is_sweep: false };
        }
        let roster = Roster::new(pairings, Dimension::vary_only_opponent(sweep));
        let variants = roster.as_ref().map_or(&[][..], |roster| &roster.variants);
        let named = variants.iter().position(|&variant| Some(variant) == baseline);
        let baseline = if sweep.is_empty() { named } else { named.or(Some(0)) };
        // In a race, the variants play too few of the same deals to be compared.
        let baseline = baseline.filter(|_| !setup.race);
        Self { roster, baseline, has_several_opponents, is_sweep: !sweep.is_empty() }
    }

    /// The pairings of each variant of the swept bot, if there are several to pick the best from.
    pub fn candidates(&self) -> Vec<Vec<usize>> {
        match &self.roster {
            Some(roster) if self.is_sweep && !roster.is_turned && roster.variants.len() > 1 => {
                roster.pairings.clone()
            }
            _ => Vec::new(),
        }
    }

    /// The bots that get a difference from the baseline.
    pub fn compared(&self) -> Vec<&'a str> {
        let (Some(roster), Some(baseline)) = (&self.roster, self.baseline) else {
            return Vec::new();
        };
        let mut others = roster.variants.clone();
        others.remove(baseline);
        others
    }

    /// The bots that get a result against all opponents together.
    pub fn pooled(&self) -> &[&'a str] {
        match &self.roster {
            Some(roster) if self.has_several_opponents => &roster.variants,
            _ => &[],
        }
    }
}

/// Works out the comparisons of one tournament.
struct Comparer<'a> {
    standards: Standards,
    roster: &'a Roster<'a>,
    scores: &'a [Scores],
}

impl<'a> Comparer<'a> {
    /// A variant's results against some of the opponents.
    fn blend(&self, variant: usize, opponents: &[usize]) -> Blend<'a> {
        let pairings = &self.roster.pairings[variant];
        let scores: Vec<_> = opponents.iter().map(|&one| &self.scores[pairings[one]]).collect();
        Blend::mean_of(&scores)
    }

    fn all_opponents(&self) -> Vec<usize> {
        (0..self.roster.opponents.len()).collect()
    }

    fn names(&self, opponents: &[usize]) -> Vec<String> {
        opponents.iter().map(|&opponent| self.roster.opponents[opponent].into()).collect()
    }

    /// One family of tests: each other variant less the baseline, against each group of opponents.
    fn family(&self, baseline: usize, groups: &[Vec<usize>]) -> Vec<Difference> {
        let variants = &self.roster.variants;
        // Scores are those of a pairing's first bot, and its loss is the second bot's gain.
        let sign = if self.roster.is_turned { -1.0 } else { 1.0 };
        let mut bots = Vec::new();
        let mut blends = Vec::new();
        for variant in (0..variants.len()).filter(|&variant| variant != baseline) {
            for opponents in groups {
                let blend = Blend::default()
                    .plus(sign, &self.blend(variant, opponents))
                    .plus(-sign, &self.blend(baseline, opponents));
                bots.push(variants[variant]);
                blends.push(blend);
            }
        }

        let gaps = self.standards.gaps(means(&blends, self.standards.measure));
        let margins = self.standards.margins(|measure| means(&blends, measure), 2);
        let adjusted = self.standards.adjusted(&blends, Standards::gaps);
        let mut differences = Vec::new();
        for (index, blend) in blends.iter().enumerate() {
            differences.push(Difference {
                bot: bots[index].into(),
                baseline: variants[baseline].into(),
                against: self.names(&groups[index % groups.len()]),
                deals: blend.deals() as u64,
                plain: gaps[index].clone(),
                game_point_margin: margins[index].0.clone(),
                card_point_margin: margins[index].1.clone(),
                adjusted: adjusted[index].clone(),
                by_opponent: Vec::new(),
            });
        }
        differences
    }

    fn differences(&self, baseline: usize) -> Vec<Difference> {
        let mut differences = self.family(baseline, &[self.all_opponents()]);
        let alone: Vec<Vec<usize>> = self.all_opponents().iter().map(|&one| vec![one]).collect();
        if alone.len() > 1 {
            let parts = self.family(baseline, &alone);
            for (whole, own) in differences.iter_mut().zip(parts.chunks(alone.len())) {
                whole.by_opponent = own.to_vec();
            }
        }
        differences
    }

    fn together(&self) -> Vec<Together> {
        let opponents = self.all_opponents();
        let variants = 0..self.roster.variants.len();
        let blends: Vec<Blend> = variants.map(|variant| self.blend(variant, &opponents)).collect();
        together(self.standards, &self.roster.variants, &self.names(&opponents), &blends)
    }
}

/// One family of tests. Each bot has a blend: its mean against all the opponents.
fn together(
    standards: Standards,
    bots: &[&str],
    against: &[String],
    blends: &[Blend],
) -> Vec<Together> {
    let rates = standards.rates(means(blends, Measure::Wins));
    let margins = standards.margins(|measure| means(blends, measure), 1);
    let adjusted = standards.adjusted(blends, Standards::rates);
    let mut together = Vec::new();
    for (index, more_games) in standards.games_needed(means(blends, standards.measure)).enumerate()
    {
        let mut plain = rates[index].clone();
        plain.test.more_games = more_games;
        together.push(Together {
            bot: bots[index].into(),
            against: against.into(),
            games: (2 * blends[index].deals() * against.len()) as u64,
            plain,
            game_point_margin: margins[index].0.clone(),
            card_point_margin: margins[index].1.clone(),
            adjusted: adjusted[index].clone(),
        });
    }
    together
}

/// A bot's result in games beside those of the summary. It has `scores` against each opponent.
pub fn retested(
    summary: &Summary,
    setup: &Setup,
    bot: &str,
    against: &[String],
    scores: &[Scores],
) -> Together {
    let standards = Standards {
        is_sequential: false,
        has_luck: false,
        ..Standards::of(summary, setup.matches)
    };
    together(standards, &[bot], against, &[Blend::mean_of(&Vec::from_iter(scores))]).remove(0)
}

fn means(blends: &[Blend], measure: Measure) -> Vec<Mean> {
    blends.iter().map(|blend| blend.mean(measure)).collect()
}

/// Gives each pairing what its totals tell.
fn add_totals(standards: Standards, setup: &Setup, pairings: &mut [Pairing], totals: &[Totals]) {
    let deals: Vec<u64> = pairings.iter().map(|pairing| pairing.deals_by_wins.deals()).collect();
    let means = |measure| {
        totals.iter().zip(&deals).map(|(own, &deals)| own.margin(measure, deals)).collect()
    };
    for (index, (of_games, of_cards)) in standards.margins(means, 1).into_iter().enumerate() {
        let (pairing, totals) = (&mut pairings[index], &totals[index]);
        pairing.game_point_margin = Some(of_games);
        pairing.card_point_margin = of_cards;
        let counted: u64 = totals.wins_by_game_points.as_flattened().iter().sum();
        pairing.wins_by_game_points =
            (counted == pairing.games).then_some(totals.wins_by_game_points);
        pairing.by_side = setup.dealing.chosen_seat().map(|seat| by_side(pairing, totals, seat));
    }
    if standards.measure.is_wins() {
        add_games_needed(standards, pairings);
    } else {
        for (pairing, needed) in
            pairings.iter_mut().zip(standards.games_needed(means(standards.measure)))
        {
            pairing.test.more_games = needed;
        }
    }
}

fn by_side(pairing: &Pairing, totals: &Totals, chosen: Seat) -> [BySide; 2] {
    let games = pairing.deals_by_wins.deals();
    let [with, against] = [chosen, chosen.other()].map(|seat| totals.wins_by_seat[seat as usize]);
    // Where one bot has the hand, the other plays against it.
    let both = [(&pairing.a, with, against), (&pairing.b, games - against, games - with)];
    both.map(|(bot, with, against)| BySide {
        bot: bot.clone(),
        with_hand: SideRecord::new(with, games),
        against_hand: SideRecord::new(against, games),
    })
}

fn add_games_needed(standards: Standards, pairings: &mut [Pairing]) {
    let is_open = |pairing: &Pairing| pairing.test.p_holm >= ALPHA && !standards.is_sequential;
    let open = pairings.iter().filter(|pairing| is_open(pairing)).count();
    for pairing in pairings.iter_mut().filter(|pairing| is_open(pairing)) {
        let pairs = pairing.deals_by_wins;
        let [_, split, won] = pairs.0.map(|deals| deals as f64);
        let mean =
            Mean::of_sums(pairs.deals(), STEP * split + won, STEP * STEP * split + won, STEP);
        pairing.test.more_games = judge::more_games(mean, 0.5, open);
    }
}

/// Adds the comparisons to the summary of the tournament in `folder`.
///
/// `baseline` is the bot that `--baseline` names. `totals` has those of each pairing, if they are known.
pub fn add(
    summary: &mut Summary,
    setup: &Setup,
    baseline: Option<&str>,
    totals: Option<Vec<Totals>>,
    folder: &Path,
) -> Result<()> {
    let standards = Standards::of(summary, setup.matches);
    let pairings = summary.pairings.clone();
    let names: Vec<[&str; 2]> = pairings.iter().map(|one| [&*one.a, &*one.b]).collect();
    let wanted = Wanted::new(setup, &names, &summary.sweep, baseline);

    let (scores, totals) = match totals {
        Some(totals) if wanted.roster.is_none() && !standards.has_luck => (Vec::new(), totals),
        _ => scores::read_with_totals(folder, &pairings, standards.has_luck)?,
    };
    add_totals(standards, setup, &mut summary.pairings, &totals);

    if standards.has_luck {
        let blends: Vec<Blend> = scores.iter().map(|one| one.alone()).collect();
        let adjusted = standards.adjusted(&blends, Standards::rates);
        for (pairing, adjusted) in summary.pairings.iter_mut().zip(adjusted) {
            pairing.adjusted = adjusted;
        }
    }

    let Some(roster) = &wanted.roster else { return Ok(()) };
    let comparer = Comparer { standards, roster, scores: &scores };
    if let Some(baseline) = wanted.baseline {
        summary.differences = comparer.differences(baseline);
    }
    if wanted.has_several_opponents {
        summary.together = comparer.together();
        // The z-tests take each bot to have one opponent.
        summary.baseline = None;
    }
    if !setup.race {
        summary.effects = effect::effects(standards, &summary.sweep, &scores);
    }
    Ok(())
}

impl Standards {
    fn of(summary: &Summary, are_matches: bool) -> Self {
        Self {
            measure: summary.measure,
            unit: if are_matches { GameUnit::Match } else { GameUnit::Deal },
            is_sequential: summary.is_sequential(),
            has_luck: summary.luck.is_some(),
            has_own_engine: summary.engine.is_some(),
        }
    }
}
