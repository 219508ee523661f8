//! Growing a tree from the root.

use super::cuts::{self, Cut};
use super::sample::{Sample, TrainingRows};
use super::{SLACK, Test, TreeNode};
use crate::input::names::named;
use crate::learn::Tree;
use crate::stats::sample::mean;

/// Deeper trees could overflow the call stack. No useful tree comes near this.
pub const DEEPEST: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// By gain ratio, then pruned.
    C45,
    /// By information gain, until no test gains.
    Id3,
}

named!(Growth, "kind of tree", { C45 => "c45", Id3 => "id3" });

impl Growth {
    /// The weight that at least two branches must have.
    pub(super) fn least_rows(self) -> f64 {
        if self == Self::C45 { 2.0 } else { 1.0 }
    }
}

/// The test of the first cut whose merit is above 0, and that no later one clearly exceeds.
fn first_best<'a>(cuts: impl Iterator<Item = &'a Cut>, merit: fn(&Cut) -> f64) -> Option<Test> {
    let mut best = None;
    let mut best_merit = 0.0;
    for cut in cuts {
        if merit(cut) - best_merit > SLACK {
            best = Some(cut.test);
            best_merit = merit(cut);
        }
    }
    best
}

/// The test for a node, unless none gains.
fn choose(data: &TrainingRows, sample: &Sample, node: &TreeNode, growth: Growth) -> Option<Test> {
    let bins = data.bins(sample);
    let cuts: Vec<Cut> = (0..data.columns.len())
        .filter_map(|column| cuts::best(data, column, sample, &bins, node, growth))
        .collect();
    if growth == Growth::Id3 {
        return first_best(cuts.iter(), |cut| cut.gain);
    }

    // C4.5 takes the best gain ratio among the cuts with at least an average gain. A column with
    // very many levels gains too easily, so it is left out of the average, unless all are so.
    let has_few_levels = |column: usize| {
        (data.columns[column].levels.len() as f64) < 0.3 * data.labels.len() as f64 - SLACK
    };
    let all_have_many = !(0..data.columns.len()).any(has_few_levels);
    let gains: Vec<f64> = cuts
        .iter()
        .filter(|cut| all_have_many || has_few_levels(cut.test.column as usize))
        .map(|cut| cut.gain)
        .collect();
    let least_gain = mean(&gains) - 1e-3;
    first_best(cuts.iter().filter(|cut| cut.gain >= least_gain), |cut| cut.gain_ratio)
}

impl Tree {
    /// Appends the subtree of a sample, and returns its place.
    pub(super) fn grow(
        &mut self,
        data: &TrainingRows,
        sample: &Sample,
        growth: Growth,
        depth: usize,
    ) -> usize {
        let node = TreeNode::leaf(data.counts(sample));
        let may_split = node.total() > 2.0 * growth.least_rows() - SLACK
            && node.errors() >= SLACK
            && depth < DEEPEST
            && !crate::interrupt::is_raised();
        let test = if may_split { choose(data, sample, &node, growth) } else { None };

        let place = self.0.len();
        self.0.push(TreeNode { test, ..node });
        if let Some(test) = test {
            for part in data.split(sample, test) {
                let child = self.grow(data, &part, growth, depth + 1);
                self.0[place].children.push(child);
            }
        }
        place
    }
}
