//! The bridge networks' results, and what their weights reveal.

use super::deal::{RANKS, SUITS, rank_points};
use super::networks::{Design, TrickPredictor};
use super::units::{self, READABLE, weights_into};
use crate::learn::Network;
use crate::render::{Axis, Cell, Intervals, Plot, Sheet, row};
use crate::results::Figure;
use crate::stats::Estimate;
use crate::stats::sample::{correlation, mean};
use crate::study::Findings;

/// The names of a network's figures, in the order of [`TrickPredictor::hits`].
pub const MEASURES: [&str; 3] = ["within2", "within1", "exact"];

/// The paper's table 2 in thousandths, by suit and then by rank.
const PAPER: [[u16; 13]; 4] = [
    [342, 340, 347, 341, 356, 380, 358, 496, 660, 1047, 1676, 2643, 3975],
    [327, 334, 314, 332, 349, 331, 361, 469, 663, 1032, 1688, 2643, 3971],
    [329, 328, 351, 341, 339, 354, 375, 461, 671, 1056, 1675, 2677, 3966],
    [342, 353, 345, 344, 329, 356, 400, 473, 684, 1030, 1656, 2655, 3989],
];

pub struct NetworkResult {
    pub design: Design,
    pub trained: TrickPredictor,
    pub training_hits: [Estimate; 3],
    pub test_hits: [Estimate; 3],
}

/// The paper's table 1: how often each network is right.
pub fn hits(results: &[NetworkResult], caption: String, findings: &mut Findings) {
    let mut rows = Vec::new();
    let mut points = Vec::new();
    for NetworkResult { design, trained, training_hits, test_hits } in results {
        let mut cells = row![design.name, trained.epochs];
        cells.extend(training_hits.iter().chain(test_hits).map(|share| Cell::Rate(share.value)));
        for measure in 0..MEASURES.len() {
            cells.push(design.paper.map(|percent| Cell::Rate(percent[measure] / 100.0)).into());
        }
        rows.push(cells);

        let [_, within_one, _] = *test_hits;
        points.push((design.name.to_owned(), within_one));
        for (measure, &share) in MEASURES.iter().zip(test_hits) {
            findings
                .add(format!("{}/{measure}", design.name), Figure::rate(share))
                .set_single_training(design.name);
        }
    }

    let mut header = vec!["network".to_owned(), "epochs".to_owned()];
    for part in ["training", "test", "paper"] {
        header.extend(["±2", "±1", "exact"].map(|measure| format!("{part} {measure}")));
    }
    findings.section.table("networks", caption, Sheet::new(header, rows));
    findings.section.plot(
        "networks",
        "Test deals within one trick, with 95% intervals.",
        Plot::Intervals(Intervals { axis: Axis::rate("within one trick"), rows: points }),
    );
}

/// The weights of the networks that are small enough to read.
pub fn weights(results: &[NetworkResult], findings: &mut Findings) {
    for NetworkResult { design, trained, .. } in results {
        let Some(network) = trained.predictor.network() else { continue };
        if design.name == "52-1" {
            card_weights(network, findings);
        } else if READABLE.contains(&design.name) {
            units::show(design.name, network, findings);
        }
    }
}

/// The four suits' weights for one rank.
fn of_rank(weights: &[f64], rank: usize) -> Vec<f64> {
    weights.iter().copied().skip(rank).step_by(13).collect()
}

/// The weights of the network without hidden units, against the paper's and the 4-3-2-1 count.
fn card_weights(network: &Network, findings: &mut Findings) {
    let ours = weights_into(network, 0);
    let paper: Vec<f64> =
        PAPER.as_flattened().iter().map(|&weight| f64::from(weight) / 1000.0).collect();
    let count: Vec<f64> = (0..52).map(|card| rank_points(card % 13)).collect();

    let two = mean(&of_rank(&ours, 0));
    let ace = mean(&of_rank(&ours, 12));
    let mut rows = Vec::new();
    for rank in (0..13).rev() {
        let mut figures = of_rank(&ours, rank);
        let rescaled = 4.0 * (mean(&figures) - two) / (ace - two);
        figures.extend([rescaled, mean(&of_rank(&paper, rank)), rank_points(rank)]);

        let mut cells = row![&RANKS[rank..=rank]];
        cells.extend(figures.into_iter().map(|figure| Cell::Number(figure, 3)));
        rows.push(cells);
    }

    let with_paper = correlation(&ours, &paper);
    let with_count = correlation(&ours, &count);
    let caption = format!(
        "Table 2: the weights of 52-1. Every deal has all cards, so scale and offset are \
         arbitrary. They correlate {with_paper:.4} with the paper's and {with_count:.4} with the \
         4-3-2-1 count."
    );
    let mut header = vec!["rank"];
    header.extend(SUITS);
    header.extend(["ours, from 0 to 4", "the paper's mean", "4-3-2-1"]);
    findings.section.table("card-weights", caption, Sheet::new(header, rows));
    findings.add("weights/paper", Figure::number(Estimate::of_correlation(with_paper, ours.len())));
    findings.add("weights/count", Figure::number(Estimate::of_correlation(with_count, ours.len())));
}
