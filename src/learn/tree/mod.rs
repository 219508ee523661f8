//! Decision trees: C4.5 as Weka's J48 builds it (Quinlan 1993), ID3, and votes of several.

mod cuts;
pub mod grow;
mod histogram;
mod prune;
mod sample;
mod text;
mod vote;

use serde::{Deserialize, Serialize};

use self::sample::TrainingRows;
use crate::tables::{Cell, Column, Table, value_at};

pub use self::grow::Growth;
pub use self::vote::{can_vote, fit_voters, vote};

/// J48 treats numbers this close as equal. Ties decide the shape of its trees, so we do the same.
const SLACK: f64 = 1e-6;

/// The place of the first value that no later one clearly exceeds.
fn first_largest(values: &[f64]) -> usize {
    let mut best = 0;
    for (index, value) in values.iter().enumerate() {
        if value - values[best] > SLACK {
            best = index;
        }
    }
    best
}

/// The question that a node asks about a row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub column: u32,
    /// Two branches, up to this and above it. Without one, there is a branch for each level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
}

impl Test {
    /// The branch that a value takes. `None` for a missing value.
    #[inline]
    fn branch(self, value: f64) -> Option<usize> {
        if value.is_nan() {
            return None;
        }
        Some(match self.threshold {
            Some(threshold) => usize::from(value - threshold >= SLACK),
            None => value as usize,
        })
    }

    fn branches(self, column: &Column) -> usize {
        if self.threshold.is_some() { 2 } else { column.levels.len() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeNode {
    /// The weight of each class among the training rows that got here.
    pub counts: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Test>,
    /// Places in the tree's nodes, all after this one's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
}

impl TreeNode {
    fn leaf(counts: Vec<f64>) -> Self {
        Self { counts, test: None, children: Vec::new() }
    }

    /// The weight of the training rows that got here.
    pub fn total(&self) -> f64 {
        self.counts.iter().sum()
    }

    fn has_rows(&self) -> bool {
        self.total() > SLACK
    }

    /// The weight of those that are not of the commonest class.
    fn errors(&self) -> f64 {
        self.total() - self.counts[first_largest(&self.counts)]
    }

    /// Whether a stored node has a count for each class and a child for each branch.
    fn fits(&self, columns: &[Column], classes: usize) -> bool {
        let branches = match self.test {
            None => 0,
            Some(test) => match columns.get(test.column as usize) {
                Some(column) => test.branches(column),
                None => return false,
            },
        };
        self.children.len() == branches
            && self.counts.len() == classes
            && self.counts.iter().all(|count| (0.0..1e18).contains(count))
    }
}

/// The root is the first node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree(pub Vec<TreeNode>);

impl Tree {
    /// Learns from the given rows, which may repeat.
    pub fn fit(table: &Table, rows: &[usize], growth: Growth) -> Self {
        let data = TrainingRows::new(table, rows);
        let mut tree = Self(Vec::new());
        tree.grow(&data, &data.everything(), growth, 0);
        if growth == Growth::C45 {
            tree.collapse(0);
            tree.prune(0, &data, &data.everything());
        }

        // Pruning leaves nodes behind that nothing leads to. A copy does not have them.
        let mut kept = Self(Vec::new());
        kept.copy(&tree, 0);
        kept
    }

    /// Appends the nodes that can be reached from `node`, and returns the first one's place.
    fn copy(&mut self, from: &Self, node: usize) -> usize {
        let place = self.0.len();
        self.0.push(from.0[node].clone());
        self.0[place].children =
            from.0[node].children.iter().map(|&child| self.copy(from, child)).collect();
        place
    }

    fn root(&self) -> &TreeNode {
        &self.0[0]
    }

    fn children<'a>(&'a self, node: &'a TreeNode) -> impl Iterator<Item = &'a TreeNode> {
        node.children.iter().map(|&child| &self.0[child])
    }

    pub fn leaves(&self) -> usize {
        self.0.iter().filter(|node| node.test.is_none()).count()
    }

    /// Adds `weight` times each class's probability to `answer`.
    pub fn add_prediction(&self, row: &[Cell], weight: f64, answer: &mut [f64]) {
        self.add_from(self.root(), row, weight, answer);
    }

    fn add_from(&self, node: &TreeNode, row: &[Cell], weight: f64, answer: &mut [f64]) {
        if let Some(test) = node.test {
            let Some(branch) = test.branch(value_at(row, test.column)) else {
                // A row with a missing value goes down every branch, as the training rows did.
                for child in self.children(node).filter(|child| child.has_rows()) {
                    self.add_from(child, row, weight * child.total() / node.total(), answer);
                }
                return;
            };
            if let Some(&child) = node.children.get(branch)
                && self.0[child].has_rows()
            {
                return self.add_from(&self.0[child], row, weight, answer);
            }
        }

        // This is a leaf, or no training row took the row's branch.
        for (sum, count) in answer.iter_mut().zip(&node.counts) {
            *sum += weight * count / node.total();
        }
    }

    /// Whether stored nodes make a tree, for these columns and so many classes.
    pub fn fits(&self, columns: &[Column], classes: usize) -> bool {
        if !self.0.first().is_some_and(|root| root.total() > 0.0) {
            return false;
        }

        // Each node but the root must be the child of exactly one earlier node.
        let mut depths = vec![None; self.0.len()];
        depths[0] = Some(0);
        for (place, node) in self.0.iter().enumerate() {
            let Some(depth) = depths[place] else { return false };
            if depth > grow::DEEPEST || !node.fits(columns, classes) {
                return false;
            }
            for &child in &node.children {
                if child <= place || child >= depths.len() || depths[child].is_some() {
                    return false;
                }
                depths[child] = Some(depth + 1);
            }
        }
        true
    }
}
