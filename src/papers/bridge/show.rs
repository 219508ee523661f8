//! What the bridge networks' weights reveal.

use super::deal::{RANKS, SUITS};
use crate::learn::network::Network;
use crate::report::plot::{Axis, HeatMap};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::sample::{correlation, mean};
use crate::study::{Figure, Findings};

/// The paper's table 2 in thousandths, by suit and then by rank.
const PAPER: [[u16; 13]; 4] = [
    [342, 340, 347, 341, 356, 380, 358, 496, 660, 1047, 1676, 2643, 3975],
    [327, 334, 314, 332, 349, 331, 361, 469, 663, 1032, 1688, 2643, 3971],
    [329, 328, 351, 341, 339, 354, 375, 461, 671, 1056, 1675, 2677, 3966],
    [342, 353, 345, 344, 329, 356, 400, 473, 684, 1030, 1656, 2655, 3989],
];

/// The weights of the network without hidden units, against the paper's and the 4-3-2-1 count.
pub fn card_weights(network: &Network, findings: &mut Findings) {
    let ours: Vec<f64> = network.layers()[0]
        .weights()
        .column(0)
        .iter()
        .take(52)
        .map(|&weight| weight.into())
        .collect();
    let paper: Vec<f64> =
        PAPER.as_flattened().iter().map(|&weight| f64::from(weight) / 1000.0).collect();
    let count: Vec<f64> = (0..52usize).map(|card| (card % 13).saturating_sub(8) as f64).collect();
    let of_rank = |weights: &[f64], rank: usize| {
        weights.iter().copied().skip(rank).step_by(13).collect::<Vec<_>>()
    };
    let (two, ace) = (mean(&of_rank(&ours, 0)), mean(&of_rank(&ours, 12)));
    let rows = (0..13).rev().map(|rank| {
        let figures = [
            4.0 * (mean(&of_rank(&ours, rank)) - two) / (ace - two),
            mean(&of_rank(&paper, rank)),
            count[rank],
        ];
        [
            row![&RANKS[rank..=rank]],
            of_rank(&ours, rank)
                .into_iter()
                .chain(figures)
                .map(|figure| Cell::Number(figure, 3))
                .collect(),
        ]
        .concat()
    });
    let [with_paper, with_count] = [&paper, &count].map(|other| correlation(&ours, other));
    let caption = format!(
        "Table 2: the weights of 52-1. Every deal has all cards, so scale and offset are arbitrary. \
         They correlate {with_paper:.4} with the paper's and {with_count:.4} with the 4-3-2-1 count."
    );
    let header = ["rank"].into_iter().chain(SUITS).chain([
        "ours, from 0 to 4",
        "the paper's mean",
        "4-3-2-1",
    ]);
    findings.section.table("card-weights", caption, Sheet::new(header, rows));
    findings.add("weights/paper", Figure::number(with_paper));
    findings.add("weights/count", Figure::number(with_count));
}

/// A row for each hidden unit, and a column for each card.
pub fn hidden_units(name: &str, network: &Network, findings: &mut Findings) {
    let weights = network.layers()[0].weights();
    let cards =
        SUITS.iter().flat_map(|suit| RANKS.chars().map(move |rank| format!("{rank} {suit}")));
    let cells = weights.columns().into_iter().flat_map(|unit| {
        // A unit's offset and scale say nothing about which cards it tells apart.
        let unit: Vec<f64> = unit.iter().take(52).map(|&weight| weight.into()).collect();
        let centre = mean(&unit);
        let reach = unit.iter().fold(1e-9, |reach: f64, weight| reach.max((weight - centre).abs()));
        unit.into_iter().map(move |weight| Some((weight - centre) / reach))
    });
    let rows = ("unit".into(), (1..=weights.ncols()).map(|unit| unit.to_string()).collect());
    let map = HeatMap {
        value: Axis::plain("relative weight"),
        rows,
        columns: ("card".into(), cards.collect()),
        cells: cells.collect(),
    };
    findings.section.plot(
        name,
        format!("The weights into the hidden units of {name}, each unit's centred and scaled."),
        &map,
    );
}
