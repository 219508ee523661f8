//! The best test on one column, with its information gain.

use std::slice::ChunksExact;

use super::histogram::{Histogram, class_weight};
use super::sample::{Bins, Sample, TrainingRows};
use super::{SLACK, Test, TreeNode};
use crate::learn::Growth;

/// Values closer than this are not cut apart.
const LEAST_GAP: f64 = 1e-5;

/// A test, and how much it tells about the class.
pub struct Cut {
    pub test: Test,
    /// In bits for each row.
    pub gain: f64,
    /// The gain, divided by the entropy of the branches' sizes.
    pub gain_ratio: f64,
}

/// The best test on a column for the sample of a node, unless none is allowed or gains.
pub fn best(
    data: &TrainingRows,
    column: usize,
    sample: &Sample,
    bins: &Bins,
    node: &TreeNode,
    growth: Growth,
) -> Option<Cut> {
    let coded = &data.coded[column];
    let histogram = match coded.first_bin {
        Some(first) => Histogram::of_bins(coded, first, bins, &node.counts, sample.len())?,
        None => Histogram::of_rows(data, column, sample),
    };

    let known_weight = |class| class_weight(&histogram.weights, class, data.classes);
    let counts = ColumnCounts {
        column: column as u32,
        known: (0..data.classes).map(known_weight).collect(),
        total: node.total(),
        histogram,
    };
    if data.columns[column].is_numeric() {
        counts.cut_at_threshold(&coded.values, growth)
    } else {
        counts.cut_by_level(growth)
    }
}

/// weight × log₂(weight)
fn bits(weight: f64) -> f64 {
    if weight < SLACK { 0.0 } else { weight * libm::log(weight) / std::f64::consts::LN_2 }
}

/// The entropy of class counts, times their sum.
fn disorder(counts: &[f64]) -> f64 {
    bits(counts.iter().sum()) - counts.iter().map(|&count| bits(count)).sum::<f64>()
}

/// One column in one node.
struct ColumnCounts {
    column: u32,
    histogram: Histogram,
    /// The weight of each class among the rows whose value is known.
    known: Vec<f64>,
    /// The weight of all rows, known or not.
    total: f64,
}

/// A place to cut a numeric column in two.
struct Boundary {
    gain: f64,
    /// Halfway between the values on either side.
    middle: f64,
    weight_below: f64,
}

impl ColumnCounts {
    /// The class weights of each value.
    fn by_value(&self) -> ChunksExact<'_, f64> {
        self.histogram.weights.chunks_exact(self.known.len())
    }

    /// The gain over the known rows, scaled by their share.
    fn gain(&self, disorder_before: f64, disorder_after: f64) -> f64 {
        let known: f64 = self.known.iter().sum();
        let saved = (disorder_before - disorder_after) * known / self.total;
        if saved.abs() < SLACK { 0.0 } else { saved / known }
    }

    /// A cut whose branches have these weights.
    fn cut(&self, threshold: Option<f64>, gain: f64, mut branches: Vec<f64>) -> Cut {
        // The rows with a missing value count as one more branch.
        branches.push(self.total - branches.iter().sum::<f64>());
        let spread = disorder(&branches);
        let gain_ratio = if spread.abs() < SLACK { 0.0 } else { gain / (spread / self.total) };
        Cut { test: Test { column: self.column, threshold }, gain, gain_ratio }
    }

    /// A branch for each level of a nominal column.
    fn cut_by_level(&self, growth: Growth) -> Option<Cut> {
        let branches: Vec<f64> = self.by_value().map(|weights| weights.iter().sum()).collect();
        let large_enough = branches.iter().filter(|&&weight| weight > growth.least_rows() - SLACK);
        if large_enough.count() < 2 {
            return None;
        }
        let gain = self.gain(disorder(&self.known), self.by_value().map(disorder).sum());
        Some(self.cut(None, gain, branches))
    }

    /// Two branches for a numeric column with these distinct values.
    fn cut_at_threshold(&self, values: &[f64], growth: Growth) -> Option<Cut> {
        let known: f64 = self.known.iter().sum();
        let least = match growth {
            Growth::C45 => (0.1 * known / self.known.len() as f64).clamp(growth.least_rows(), 25.0),
            Growth::Id3 => growth.least_rows(),
        };
        if self.histogram.known_rows as f64 <= 2.0 * least - SLACK {
            return None;
        }

        let (boundary, tried) = self.best_boundary(values, least)?;
        let mut gain = boundary.gain;
        if growth == Growth::C45 {
            // The best of many boundaries gains a little by luck alone.
            gain -= libm::log2(tried as f64) / self.total;
        }
        if gain < SLACK {
            return None;
        }

        // The threshold is the largest value of the training rows up to the middle.
        let threshold = values[values.partition_point(|value| value - boundary.middle < SLACK) - 1];
        let branches = vec![boundary.weight_below, known - boundary.weight_below];
        Some(self.cut(Some(threshold), gain, branches))
    }

    /// The best boundary that leaves a weight of `least` on each side, and how many were tried.
    fn best_boundary(&self, values: &[f64], least: f64) -> Option<(Boundary, usize)> {
        let mut below = vec![0.0; self.known.len()];
        let mut above = self.known.clone();
        let mut previous: Option<f64> = None;
        let mut best: Option<Boundary> = None;
        let mut tried = 0;
        // Logarithms are slow, so this waits until a boundary needs it.
        let mut disorder_before = None;

        for (&code, weights) in self.histogram.codes.iter().zip(self.by_value()) {
            if !weights.iter().any(|&weight| weight > 0.0) {
                continue;
            }
            let value = values[code];
            let weight_below: f64 = below.iter().sum();
            let weight_above: f64 = above.iter().sum();

            if let Some(previous) = previous
                && previous + LEAST_GAP < value
                && weight_below.min(weight_above) > least - SLACK
            {
                let before = *disorder_before.get_or_insert_with(|| disorder(&self.known));
                let gain = self.gain(before, disorder(&below) + disorder(&above));
                if gain - best.as_ref().map_or(0.0, |best| best.gain) > SLACK {
                    // Between two huge values, the middle can round up to the larger one.
                    let middle = (previous + value) / 2.0;
                    let middle = if middle < value { middle } else { previous };
                    best = Some(Boundary { gain, middle, weight_below });
                }
                tried += 1;
            }

            for (class, weight) in weights.iter().enumerate() {
                below[class] += weight;
                above[class] -= weight;
            }
            previous = Some(value);
        }
        Some((best?, tried))
    }
}
