//! Which bots of a tournament are variants of each other, and whom they all met.

use std::collections::BTreeMap;

/// Bots that each played the same opponents on the same deals.
pub struct Roster<'a> {
    pub variants: Vec<&'a str>,
    pub opponents: Vec<&'a str>,
    /// For each variant, its pairing with each opponent.
    pub pairings: Vec<Vec<usize>>,
    /// Whether the variants are the second bots of their pairings, as when a sweep varies only
    /// the opponent.
    pub is_turned: bool,
}

fn without_repeats<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut distinct = Vec::new();
    for name in names {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    distinct
}

impl<'a> Roster<'a> {
    /// From the two names of each pairing. `None` unless each first bot met each second one.
    pub fn new(pairings: &[[&'a str; 2]], varies_only_opponent: bool) -> Option<Self> {
        let turned = |&[a, b]: &[&'a str; 2]| if varies_only_opponent { [b, a] } else { [a, b] };
        let meetings: Vec<[&str; 2]> = pairings.iter().map(turned).collect();
        let variants = without_repeats(meetings.iter().map(|&[variant, _]| variant));
        let opponents = without_repeats(meetings.iter().map(|&[_, opponent]| opponent));

        let places: BTreeMap<[&str; 2], usize> = meetings.into_iter().zip(0..).collect();
        let mut pairings = Vec::new();
        for &variant in &variants {
            let place = |&opponent: &&'a str| places.get(&[variant, opponent]).copied();
            pairings.push(opponents.iter().map(place).collect::<Option<_>>()?);
        }
        Some(Self { variants, opponents, pairings, is_turned: varies_only_opponent })
    }
}
