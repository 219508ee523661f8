//! Decision trees: C4.5 as Weka's J48 builds it (Quinlan 1993), ID3, and votes of several.

mod cuts;
mod grow;
mod prune;
mod sample;
mod text;

use serde::{Deserialize, Serialize};

pub use self::grow::Growth;
use crate::tables::sparse::{Cell, value_at};
use crate::tables::table::{Column, Table};

/// J48 takes numbers this close to be equal, and ties decide the shape of its trees.
const SLACK: f64 = 1e-6;

/// The place of the first value that no later one clearly exceeds.
fn first_largest(values: &[f64]) -> usize {
    (0..values.len())
        .fold(0, |best, index| if values[index] - values[best] > SLACK { index } else { best })
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub column: u32,
    /// Two branches, up to this and above it. Without one, there is a branch for each level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
}

impl Test {
    /// `None` for a missing value.
    #[inline]
    fn branch(self, value: f64) -> Option<usize> {
        (!value.is_nan()).then(|| {
            self.threshold
                .map_or(value as usize, |threshold| usize::from(value - threshold >= SLACK))
        })
    }

    fn branches(self, column: &Column) -> usize {
        if self.threshold.is_some() { 2 } else { column.levels.len() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// The weight of each class among the training rows that got here.
    pub counts: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Test>,
    /// Places in the tree's nodes, all after this one's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
}

impl Node {
    pub fn total(&self) -> f64 {
        self.counts.iter().sum()
    }

    fn errors(&self) -> f64 {
        self.total() - self.counts[first_largest(&self.counts)]
    }
}

/// The root is the first node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree(pub Vec<Node>);

impl Tree {
    /// Learns from the given rows, which may repeat.
    pub fn fit(table: &Table, rows: &[usize], growth: Growth) -> Self {
        let data = sample::Data::new(table, rows);
        let mut tree = Self(Vec::new());
        tree.grow(&data, &data.everything(), growth, 0);
        if growth == Growth::C45 {
            tree.collapse(0);
            tree.prune(0, &data, &data.everything());
        }
        let mut kept = Self(Vec::new());
        kept.copy(&tree, 0);
        kept
    }

    /// Appends the nodes that can be reached from `node`.
    fn copy(&mut self, from: &Self, node: usize) -> usize {
        let place = self.0.len();
        self.0.push(from.0[node].clone());
        self.0[place].children =
            from.0[node].children.iter().map(|&child| self.copy(from, child)).collect();
        place
    }

    pub fn leaves(&self) -> usize {
        self.0.iter().filter(|node| node.test.is_none()).count()
    }

    /// Adds `weight` times each class's probability. A row with a missing value goes down every branch.
    pub fn add_prediction(&self, row: &[Cell], weight: f64, answer: &mut [f64]) {
        self.add_from(&self.0[0], row, weight, answer);
    }

    fn add_from(&self, node: &Node, row: &[Cell], weight: f64, answer: &mut [f64]) {
        let children = || {
            node.children.iter().map(|&child| &self.0[child]).filter(|child| child.total() > SLACK)
        };
        match node.test.map(|test| test.branch(value_at(row, test.column))) {
            Some(None) => children().for_each(|child| {
                self.add_from(child, row, weight * child.total() / node.total(), answer)
            }),
            Some(Some(branch))
                if let Some(child) = node
                    .children
                    .get(branch)
                    .map(|&child| &self.0[child])
                    .filter(|child| child.total() > SLACK) =>
            {
                self.add_from(child, row, weight, answer);
            }
            _ => answer
                .iter_mut()
                .zip(&node.counts)
                .for_each(|(sum, count)| *sum += weight * count / node.total()),
        }
    }

    /// Whether a stored tree is one, for these columns and so many classes.
    pub fn fits(&self, columns: &[Column], classes: usize) -> bool {
        let mut depths = vec![None; self.0.len()];
        let mut is_sound = |(place, node): (usize, &Node)| {
            let branches = node.test.map_or(Some(0), |test| {
                columns.get(test.column as usize).map(|column| test.branches(column))
            });
            let depth = if place == 0 { 0 } else { depths[place].unwrap_or(grow::DEEPEST + 1) };
            let mut is_new = |child: usize| {
                child > place
                    && depths
                        .get_mut(child)
                        .is_some_and(|slot: &mut Option<usize>| slot.replace(depth + 1).is_none())
            };
            let has_counts = node.counts.len() == classes
                && node.counts.iter().all(|&count| (0.0..1e18).contains(&count));
            has_counts
                && depth <= grow::DEEPEST
                && branches == Some(node.children.len())
                && node.children.iter().all(|&child| is_new(child))
        };
        self.0.first().is_some_and(|root| root.total() > 0.0)
            && self.0.iter().enumerate().all(&mut is_sound)
    }
}

/// Sets `answer` to each class's share of the trees' votes. The trees' probabilities break ties.
pub fn vote(trees: &[Tree], row: &[Cell], answer: &mut Vec<f64>) {
    const TIE_BREAK: f64 = 0.01;
    let classes = trees[0].0[0].counts.len();
    answer.clear();
    answer.resize(2 * classes, 0.0);
    let (votes, opinion) = answer.split_at_mut(classes);
    for tree in trees {
        opinion.fill(0.0);
        tree.add_prediction(row, 1.0, opinion);
        // A single tree's answer is its probabilities.
        let ballot = if trees.len() == 1 { 0.0 } else { 1.0 - TIE_BREAK / trees.len() as f64 };
        votes[first_largest(opinion)] += ballot / trees.len() as f64;
        votes
            .iter_mut()
            .zip(&*opinion)
            .for_each(|(sum, chance)| *sum += (1.0 - ballot) * chance / trees.len() as f64);
    }
    answer.truncate(classes);
}
