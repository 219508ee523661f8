//! What the hidden units of the networks that read cards attend to.

use super::deal::{RANKS, SUITS};
use crate::learn::Network;
use crate::learn::predictor::likeliest;
use crate::render::{Axis, Cell, HeatMap, Plot, Sheet, row};
use crate::results::Figure;
use crate::stats::sample::mean;
use crate::study::Findings;

/// The networks whose units the paper shows.
pub const READABLE: [&str; 3] = ["52-4-1", "52-8-1", "52-25-1"];
/// Their figures: how many units keep to one suit, and how many suits have such a unit.
pub const UNIT_MEASURES: [&str; 2] = ["suit_units", "suits_with_a_unit"];

/// A unit keeps to a suit that has this share of its squared weights. An even share is a quarter.
const ONE_SUIT: f64 = 0.9;

/// The weights from the 52 cards into a unit of the first layer.
pub fn weights_into(network: &Network, unit: usize) -> Vec<f64> {
    let weights = network.layers()[0].weights();
    weights.column(unit).iter().take(52).map(|&weight| weight.into()).collect()
}

/// The suit that a unit weighs most.
struct MainSuit {
    suit: usize,
    /// That suit's share of the unit's squared weights.
    share: f64,
    /// Its ranks, the heaviest first.
    ranks: Vec<usize>,
}

impl MainSuit {
    fn of(weights: &[f64]) -> Self {
        // Every deal has the same sum of inputs, so adding one number to all weights changes
        // nothing. The cards that a unit ignores lie near its median weight.
        let mut sorted = weights.to_vec();
        sorted.sort_by(f64::total_cmp);
        let median = sorted[sorted.len() / 2];
        let squares: Vec<f64> = weights.iter().map(|weight| (weight - median).powi(2)).collect();

        let by_suit: Vec<f64> = squares.chunks(13).map(|suit| suit.iter().sum()).collect();
        let suit = likeliest(&by_suit);
        let mut ranks: Vec<usize> = (0..13).collect();
        ranks.sort_by(|a, b| squares[13 * suit + b].total_cmp(&squares[13 * suit + a]));
        let total = by_suit.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        Self { suit, share: by_suit[suit] / total, ranks }
    }
}

pub fn show(name: &str, network: &Network, findings: &mut Findings) {
    let count = network.layers()[0].outputs();
    let units: Vec<Vec<f64>> = (0..count).map(|unit| weights_into(network, unit)).collect();
    heat_map(name, &units, findings);

    let mut rows = Vec::new();
    let mut units_by_suit = [0_u32; 4];
    for (index, weights) in units.iter().enumerate() {
        let MainSuit { suit, share, ranks } = MainSuit::of(weights);
        let heaviest: Vec<&str> = ranks[..3].iter().map(|&rank| &RANKS[rank..=rank]).collect();
        rows.push(row![index + 1, SUITS[suit], Cell::Rate(share), heaviest.join(" ")]);
        if share >= ONE_SUIT {
            units_by_suit[suit] += 1;
        }
    }

    let suit_units: u32 = units_by_suit.iter().sum();
    let suits = units_by_suit.iter().filter(|&&units| units > 0).count();
    findings.add(format!("{name}/suit_units"), Figure::number(f64::from(suit_units)));
    findings.add(format!("{name}/suits_with_a_unit"), Figure::number(suits as f64));

    let caption = format!(
        "The suit that each hidden unit of {name} weighs most, with its share of the unit's \
         squared weights. From {:.0}% on, a unit counts as keeping to one suit: {suit_units} of \
         {count} do.",
        100.0 * ONE_SUIT
    );
    let header = ["unit", "suit", "share", "heaviest cards"];
    findings.section.table(&format!("{name}-units"), caption, Sheet::new(header, rows));
}

/// A row for each hidden unit, and a column for each card.
fn heat_map(name: &str, units: &[Vec<f64>], findings: &mut Findings) {
    let mut cells = Vec::new();
    for weights in units {
        // A unit's offset and scale say nothing about which cards it tells apart.
        let centre = mean(weights);
        let reach = weights.iter().map(|weight| (weight - centre).abs()).fold(1e-9, f64::max);
        cells.extend(weights.iter().map(|weight| Some((weight - centre) / reach)));
    }

    let cards =
        SUITS.iter().flat_map(|suit| RANKS.chars().map(move |rank| format!("{rank} {suit}")));
    let map = HeatMap {
        value: Axis::plain("relative weight"),
        rows: ("unit".into(), (1..=units.len()).map(|unit| unit.to_string()).collect()),
        columns: ("card".into(), cards.collect()),
        cells,
    };
    findings.section.plot(
        name,
        format!("The weights into the hidden units of {name}, each unit's centred and scaled."),
        Plot::Heat(map),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_for_the_heart_honours_is_told_from_one_that_counts_points_in_all_suits() {
        let mut hearts = [0.7; 52];
        hearts[13 + 9..26].copy_from_slice(&[0.2, -2.0, -3.0, 0.5]);
        let found = MainSuit::of(&hearts);
        assert_eq!((SUITS[found.suit], found.share), ("hearts", 1.0));
        assert_eq!(found.ranks[..3], [11, 10, 9]);

        let points: Vec<f64> = (0..52).map(|card| f64::from(card % 13)).collect();
        assert_eq!(MainSuit::of(&points).share, 0.25);
        assert_eq!(MainSuit::of(&[0.0; 52]).share, 0.0);
    }
}
