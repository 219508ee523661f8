//! Win rates by what a bot was dealt, or by any number that its view gives.

use serde::Serialize;

use super::rounds::ByRound;
use crate::analysis::{Appearance, trick_of};
use crate::game::{CardSet, View};
use crate::stats::Estimate;

/// A number with more values than this is cut into ranges.
const MOST_VALUES: usize = 8;
const RANGES: usize = 5;

/// Deals whose number is at most `highest`, and above that of the band before.
struct Band {
    label: String,
    highest: f64,
}

/// A way to sort deals into groups.
pub struct Grouping<'a> {
    name: String,
    /// The trick at whose start the number is taken. `None` for the start of the deal.
    trick: Option<usize>,
    number: Box<dyn Fn(&View) -> f64 + 'a>,
    bands: Vec<Band>,
}

/// A bot's result in one group of deals.
#[derive(Serialize)]
pub struct GroupResult {
    pub group: String,
    pub deals: u64,
    /// `None` if it had no such deal.
    pub win_rate: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

impl GroupResult {
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate { value: self.win_rate?, ci95: self.ci95 })
    }
}

#[derive(Serialize)]
pub struct WinRates {
    pub by: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trick: Option<usize>,
    pub groups: Vec<GroupResult>,
}

/// The numbers as text, with as few decimals as keep different ones apart.
fn labels_for(numbers: &[f64]) -> impl Fn(f64) -> String + use<> {
    // Adding 0 turns -0 into 0.
    let write = |number: f64, decimals: usize| {
        let rounded: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
        (rounded + 0.0).to_string()
    };
    let keeps_apart = |decimals: &usize| {
        numbers.windows(2).all(|pair| write(pair[0], *decimals) != write(pair[1], *decimals))
    };
    let decimals = (3..17).find(keeps_apart).unwrap_or(17);
    move |number| write(number, decimals)
}

/// A band for each value, or a few ranges with about as many deals each.
fn bands_for(mut numbers: Vec<f64>) -> Vec<Band> {
    numbers.sort_by(f64::total_cmp);
    let mut values = numbers.clone();
    values.dedup();
    let label = labels_for(&values);

    let mut ends = values.clone();
    if values.len() > MOST_VALUES {
        ends = (1..=RANGES).map(|part| numbers[part * numbers.len() / RANGES - 1]).collect();
        ends.dedup();
    }

    let mut bands = Vec::new();
    let mut first = 0;
    for highest in ends {
        let lowest = values[first];
        first = values.partition_point(|&value| value <= highest);
        let label = if lowest == highest {
            label(highest)
        } else {
            format!("{} to {}", label(lowest), label(highest))
        };
        bands.push(Band { label, highest });
    }
    bands
}

impl<'a> Grouping<'a> {
    fn fixed(name: &str, number: fn(&View) -> f64, bands: &[(&str, f64)]) -> Self {
        let bands = bands.iter().map(|&(label, highest)| Band { label: label.into(), highest });
        Self { name: name.into(), trick: None, number: Box::new(number), bands: bands.collect() }
    }

    /// By trumps, points and marriages in the starting hand, and by who leads.
    pub fn built_in() -> Vec<Self> {
        const ANY: f64 = f64::INFINITY;
        vec![
            Self::fixed(
                "trumps",
                |view| (view.hand() & CardSet::of_suit(view.trump())).len() as f64,
                &[("0", 0.0), ("1", 1.0), ("2", 2.0), ("3 or more", ANY)],
            ),
            // Each further ace or ten moves a hand about one band up.
            Self::fixed(
                "points",
                |view| view.hand().points().into(),
                &[
                    ("up to 18", 18.0),
                    ("19 to 26", 26.0),
                    ("27 to 33", 33.0),
                    ("34 to 41", 41.0),
                    ("42 or more", ANY),
                ],
            ),
            Self::fixed(
                "marriages",
                |view| view.hand().married_kings().len() as f64,
                &[("0", 0.0), ("1 or more", ANY)],
            ),
            Self::fixed(
                "leader",
                |view| (view.leader() != view.seat()).into(),
                &[("it leads", 0.0), ("it follows", ANY)],
            ),
        ]
    }

    /// By a number of the user's, with groups that suit its values in these deals.
    pub fn by_number(
        name: &str,
        trick: Option<usize>,
        number: impl Fn(&View) -> f64 + 'a,
        appearances: &[Appearance],
    ) -> Self {
        let mut grouping =
            Self { name: name.into(), trick, number: Box::new(number), bands: Vec::new() };
        let numbers = appearances.iter().filter_map(|&appearance| grouping.number_in(appearance));
        grouping.bands = bands_for(numbers.collect());
        grouping
    }

    pub fn group_count(&self) -> usize {
        self.bands.len()
    }

    /// `None` if the bots did not play the trick that is asked for.
    fn number_in(&self, appearance: Appearance) -> Option<f64> {
        let Some(trick) = self.trick else {
            return Some((self.number)(&appearance.deal.start().view(appearance.seat)));
        };
        let moves = appearance.deal.chosen_moves();
        let first = moves.iter().find(|chosen| trick_of(&chosen.view()) == trick)?;
        Some((self.number)(&first.before.view(appearance.seat)))
    }

    pub fn win_rates(&self, appearances: &[Appearance]) -> WinRates {
        let mut tallies = vec![ByRound::default(); self.bands.len()];
        for &appearance in appearances {
            if let Some(number) = self.number_in(appearance)
                && let Some(band) = self.bands.iter().position(|band| number <= band.highest)
            {
                tallies[band].add(appearance.deal.round, appearance.has_won().into());
            }
        }

        let mut groups = Vec::new();
        for (band, tally) in self.bands.iter().zip(tallies) {
            let share = tally.share();
            groups.push(GroupResult {
                group: band.label.clone(),
                deals: tally.count(),
                win_rate: share.map(|share| share.value),
                ci95: share.and_then(|share| share.ci95),
            });
        }
        WinRates { by: self.name.clone(), trick: self.trick, groups }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(numbers: impl IntoIterator<Item = f64>) -> Vec<String> {
        bands_for(numbers.into_iter().collect()).into_iter().map(|band| band.label).collect()
    }

    #[test]
    fn few_values_get_a_group_each_and_many_are_cut_into_ranges() {
        assert_eq!(labels([1.0, -0.0, 0.0, 1.0 / 3.0]), ["0", "0.333", "1"]);
        assert_eq!(labels([1.0, 1.00001]), ["1", "1.00001"]);
        assert!(labels([]).is_empty());
        let even = labels((1..=20).map(f64::from));
        assert_eq!(even, ["1 to 4", "5 to 8", "9 to 12", "13 to 16", "17 to 20"]);
        let mostly_zero = labels((-40..10).map(|number| f64::from(number.max(0))));
        assert_eq!(mostly_zero, ["0", "1 to 9"]);
    }
}
