//! C4.5's pruning: by a pessimistic estimate of the errors, with subtree raising.

use super::sample::{Sample, TrainingRows};
use super::{SLACK, TreeNode};
use crate::learn::Tree;

const CONFIDENCE: f64 = 0.25;
/// The normal quantile of 1 - [`CONFIDENCE`].
const Z: f64 = 0.674_489_750_196_081_7;
/// A smaller tree is preferred even at this many more estimated errors.
const LENIENCY: f64 = 0.1 + SLACK;

/// The upper confidence bound on the errors among `rows`, of which `errors` were seen.
fn bound(rows: f64, errors: f64) -> f64 {
    if errors < 1.0 {
        let if_none = rows * (1.0 - libm::pow(CONFIDENCE, 1.0 / rows));
        return if_none + errors * (bound(rows, 1.0) - if_none);
    }
    if errors + 0.5 >= rows {
        return rows.max(errors);
    }

    // This is the upper end of Wilson's interval.
    let rate = (errors + 0.5) / rows;
    let spread = Z * Z / rows;
    let margin = Z * (rate * (1.0 - rate) / rows + spread / (4.0 * rows)).sqrt();
    rows * (rate + spread / 2.0 + margin) / (1.0 + spread)
}

impl TreeNode {
    fn estimated_errors(&self) -> f64 {
        if self.total() < SLACK { 0.0 } else { bound(self.total(), self.errors()) }
    }
}

impl Tree {
    /// The sum of a figure over the leaves under a node.
    fn over_leaves(&self, node: usize, figure: fn(&TreeNode) -> f64) -> f64 {
        let node = &self.0[node];
        if node.test.is_none() {
            figure(node)
        } else {
            node.children.iter().map(|&child| self.over_leaves(child, figure)).sum()
        }
    }

    fn make_leaf(&mut self, node: usize) {
        self.0[node].test = None;
        self.0[node].children.clear();
    }

    /// Removes the subtrees that save no training error.
    pub(super) fn collapse(&mut self, node: usize) {
        if self.over_leaves(node, TreeNode::errors) >= self.0[node].errors() - 1e-3 {
            self.make_leaf(node);
        }
        for child in self.0[node].children.clone() {
            self.collapse(child);
        }
    }

    /// The estimated errors of a subtree if it had to take this sample.
    fn errors_with(&self, node: usize, data: &TrainingRows, sample: &Sample) -> f64 {
        let Some(test) = self.0[node].test else {
            return TreeNode::leaf(data.counts(sample)).estimated_errors();
        };
        let parts = data.split(sample, test);
        let branches = self.0[node].children.iter().zip(&parts);
        branches.map(|(&child, part)| self.errors_with(child, data, part)).sum()
    }

    /// Of these nodes, the one with the most rows; the last, if several tie.
    fn largest(&self, nodes: &[usize]) -> usize {
        let mut largest = nodes[0];
        for &node in nodes {
            if self.0[node].total() > self.0[largest].total() - SLACK {
                largest = node;
            }
        }
        largest
    }

    /// Replaces a subtree by a leaf, or by its largest branch, where that promises no more errors.
    /// It also brings the counts up to date, because a raised branch gets more rows than before.
    pub(super) fn prune(&mut self, node: usize, data: &TrainingRows, sample: &Sample) {
        if crate::interrupt::is_raised() {
            return;
        }
        self.0[node].counts = data.counts(sample);
        let Some(test) = self.0[node].test else { return };
        let children = self.0[node].children.clone();
        for (&child, part) in children.iter().zip(data.split(sample, test)) {
            self.prune(child, data, &part);
        }

        let largest = self.largest(&children);
        let errors_as_leaf = self.0[node].estimated_errors();
        let errors_as_is = self.over_leaves(node, TreeNode::estimated_errors);
        let errors_if_raised = self.errors_with(largest, data, sample);
        if errors_as_leaf < errors_as_is.min(errors_if_raised) + LENIENCY {
            self.make_leaf(node);
        } else if errors_if_raised < errors_as_is + LENIENCY {
            self.0[node] = self.0[largest].clone();
            self.prune(node, data, sample);
        }
    }
}
