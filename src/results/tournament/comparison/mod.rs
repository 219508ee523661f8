//! Comparisons deal by deal: variants with a baseline, a bot with several opponents, the values of
//! an option, and all of them without their luck.
//!
//! Every pairing of a tournament plays the same deals. A deal that is hard for one variant is
//! mostly hard for the other, so their difference in each deal varies less than their results do.

pub mod checks;
mod effect;
mod judge;
mod roster;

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
            return Self { roster: None, baseline: None, has_several_opponents };
        }
        let roster = Roster::new(pairings, Dimension::vary_only_opponent(sweep));
        let variants = roster.as_ref().map_or(&[][..], |roster| &roster.variants);
        let named = variants.iter().position(|&variant| Some(variant) == baseline);
        let baseline = if sweep.is_empty() { named } else { named.or(Some(0)) };
        Self { roster, baseline, has_several_opponents }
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

        let gaps = self.standards.gaps(means(&blends, Blend::wins));
        let margins = self.standards.margins(means(&blends, Blend::margin), 2);
        let adjusted = self.standards.adjusted(&blends, Standards::gaps);
        let mut differences = Vec::new();
        for (index, blend) in blends.iter().enumerate() {
            differences.push(Difference {
                bot: bots[index].into(),
                baseline: variants[baseline].into(),
                against: self.names(&groups[index % groups.len()]),
                deals: blend.deals() as u64,
                plain: gaps[index].clone(),
                game_point_margin: margins[index].clone(),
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
        let rates = self.standards.rates(means(&blends, Blend::wins));
        let margins = self.standards.margins(means(&blends, Blend::margin), 1);
        let adjusted = self.standards.adjusted(&blends, Standards::rates);
        let mut together = Vec::new();
        for (index, blend) in blends.iter().enumerate() {
            together.push(Together {
                bot: self.roster.variants[index].into(),
                against: self.names(&opponents),
                games: (2 * blend.deals() * opponents.len()) as u64,
                plain: rates[index].clone(),
                game_point_margin: margins[index].clone(),
                adjusted: adjusted[index].clone(),
            });
        }
        together
    }
}

fn means<'a>(blends: &[Blend<'a>], mean: fn(&Blend<'a>) -> Mean) -> Vec<Mean> {
    blends.iter().map(mean).collect()
}

/// `squares` has each pairing's sum of the squared margins of its deals.
fn add_margins(standards: Standards, pairings: &mut [Pairing], squares: &[f64]) {
    let mut means = Vec::new();
    for (pairing, &squares) in pairings.iter().zip(squares) {
        let [own, other] = pairing.game_points;
        let sum = STEP * (own as f64 - other as f64);
        let deals = pairing.deals_by_wins.deals();
        means.push(Mean::of_sums(deals, sum, STEP * STEP * squares, STEP));
    }
    for (pairing, margin) in pairings.iter_mut().zip(standards.margins(means, 1)) {
        pairing.game_point_margin = Some(margin);
    }
}

fn add_games_needed(pairings: &mut [Pairing]) {
    let is_open = |pairing: &Pairing| pairing.test.p_holm >= ALPHA && pairing.sprt.is_none();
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
/// `baseline` is the bot that `--baseline` names. `margin_squares` has [`Scores::margin_squares`]
/// for each pairing if they are known, which spares a plain tournament from reading its games.
pub fn add(
    summary: &mut Summary,
    setup: &Setup,
    baseline: Option<&str>,
    margin_squares: Option<Vec<u64>>,
    folder: &Path,
) -> Result<()> {
    let standards = Standards::of(summary, setup.matches);
    let pairings = summary.pairings.clone();
    let names: Vec<[&str; 2]> = pairings.iter().map(|one| [&*one.a, &*one.b]).collect();
    let wanted = Wanted::new(setup, &names, &summary.sweep, baseline);

    let mut scores = Vec::new();
    if wanted.roster.is_some() || standards.has_luck || margin_squares.is_none() {
        scores = scores::read(folder, &pairings, standards.has_luck)?;
    }
    let squares = match margin_squares {
        Some(squares) => squares.into_iter().map(|squares| squares as f64).collect(),
        None => scores.iter().map(Scores::margin_squares).collect::<Vec<f64>>(),
    };
    add_margins(standards, &mut summary.pairings, &squares);
    add_games_needed(&mut summary.pairings);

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
    summary.effects = effect::effects(standards, &summary.sweep, &scores);
    Ok(())
}

impl Standards {
    fn of(summary: &Summary, are_matches: bool) -> Self {
        Self {
            unit: if are_matches { GameUnit::Match } else { GameUnit::Deal },
            is_sequential: summary.is_sequential(),
            has_luck: summary.luck.is_some(),
            has_own_engine: summary.engine.is_some(),
        }
    }
}
