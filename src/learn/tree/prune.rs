//! C4.5's pruning: by a pessimistic estimate of the errors, with subtree raising.

use super::sample::{Data, Sample};
use super::{Node, SLACK, Tree};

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
    let (rate, spread) = ((errors + 0.5) / rows, Z * Z / rows);
    rows * (rate + spread / 2.0 + Z * (rate * (1.0 - rate) / rows + spread / (4.0 * rows)).sqrt())
        / (1.0 + spread)
}

impl Node {
    fn estimated_errors(&self) -> f64 {
        if self.total() < SLACK { 0.0 } else { bound(self.total(), self.errors()) }
    }
}

impl Tree {
    fn over_leaves(&self, node: usize, figure: fn(&Node) -> f64) -> f64 {
        let node = &self.0[node];
        if node.test.is_none() {
            figure(node)
        } else {
            node.children.iter().map(|&child| self.over_leaves(child, figure)).sum()
        }
    }

    fn make_leaf(&mut self, node: usize) {
        (self.0[node].test, self.0[node].children) = (None, Vec::new());
    }

    /// Removes the subtrees that save no training error.
    pub(super) fn collapse(&mut self, node: usize) {
        if self.over_leaves(node, Node::errors) >= self.0[node].errors() - 1e-3 {
            self.make_leaf(node);
        }
        self.0[node].children.clone().into_iter().for_each(|child| self.collapse(child));
    }

    /// The estimated errors of a subtree if it had to take this sample.
    fn errors_with(&self, node: usize, data: &Data, sample: &Sample) -> f64 {
        match self.0[node].test {
            None => Node { counts: data.counts(sample), ..Node::default() }.estimated_errors(),
            Some(test) => data
                .split(sample, test)
                .iter()
                .zip(&self.0[node].children)
                .map(|(part, &child)| self.errors_with(child, data, part))
                .sum(),
        }
    }

    /// Also brings the counts up to date, which a raised subtree needs.
    pub(super) fn prune(&mut self, node: usize, data: &Data, sample: &Sample) {
        self.0[node].counts = data.counts(sample);
        let (Some(test), children) = (self.0[node].test, self.0[node].children.clone()) else {
            return;
        };
        data.split(sample, test)
            .into_iter()
            .zip(&children)
            .for_each(|(part, &child)| self.prune(child, data, &part));

        let largest = children.iter().copied().fold(children[0], |best, child| {
            if self.0[child].total() > self.0[best].total() - SLACK { child } else { best }
        });
        let (as_leaf, as_is, raised) = (
            self.0[node].estimated_errors(),
            self.over_leaves(node, Node::estimated_errors),
            self.errors_with(largest, data, sample),
        );
        if as_leaf < as_is.min(raised) + LENIENCY {
            self.make_leaf(node);
        } else if raised < as_is + LENIENCY {
            self.0[node] = self.0[largest].clone();
            self.prune(node, data, sample);
        }
    }
}
