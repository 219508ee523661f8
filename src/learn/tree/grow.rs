//! Growing a tree from the root.

use super::cuts::{self, Cut};
use super::sample::{Data, Sample};
use super::{Node, SLACK, Test, Tree};
use crate::input::names::named;

/// A limit for the call stack's sake, far past any useful tree.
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

fn first_best<'a>(cuts: impl Iterator<Item = &'a Cut>, merit: fn(&Cut) -> f64) -> Option<Test> {
    cuts.fold(
        None,
        |best: Option<&Cut>, cut| {
            if merit(cut) - best.map_or(0.0, merit) > SLACK { Some(cut) } else { best }
        },
    )
    .map(|cut| cut.test)
}

fn choose(data: &Data, sample: &Sample, node: &Node, growth: Growth) -> Option<Test> {
    let bins = data.bins(sample);
    let cuts: Vec<Cut> = (0..data.columns.len())
        .filter_map(|column| cuts::best(data, column, (sample, &bins), node, growth))
        .collect();
    if growth == Growth::Id3 {
        return first_best(cuts.iter(), |cut| cut.gain);
    }
    // A column with nearly a level for each row gains too easily to set the bar, unless all are like that.
    let is_modest = |column: usize| {
        (data.columns[column].levels.len() as f64) < 0.3 * data.labels.len() as f64 - SLACK
    };
    let has_modest = (0..data.columns.len()).any(is_modest);
    let gains: Vec<f64> = cuts
        .iter()
        .filter(|cut| !has_modest || is_modest(cut.test.column as usize))
        .map(|cut| cut.gain)
        .collect();
    let bar = crate::stats::sample::mean(&gains) - 1e-3;
    first_best(cuts.iter().filter(|cut| cut.gain >= bar), |cut| cut.gain_ratio)
}

impl Tree {
    /// Appends the subtree of a sample, and returns its place.
    pub(super) fn grow(
        &mut self,
        data: &Data,
        sample: &Sample,
        growth: Growth,
        depth: usize,
    ) -> usize {
        let (place, node) = (self.0.len(), Node { counts: data.counts(sample), ..Node::default() });
        let may_split = node.total() > 2.0 * growth.least_rows() - SLACK
            && node.errors() >= SLACK
            && depth < DEEPEST;
        let test = may_split.then(|| choose(data, sample, &node, growth)).flatten();
        self.0.push(Node { test, ..node });
        let parts = test.map_or(Vec::new(), |test| data.split(sample, test));
        self.0[place].children =
            parts.into_iter().map(|part| self.grow(data, &part, growth, depth + 1)).collect();
        place
    }
}
