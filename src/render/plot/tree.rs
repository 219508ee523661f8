//! A decision tree, drawn from left to right.

use super::frame::GAP;
use crate::learn::Tree;
use crate::render::drawing::{Anchor, BLUE, Drawing, GREY, INK, Pen, font, point};
use crate::tables::Column;

/// A tree is cut off at the depth that keeps it within so many rows.
const MOST_ROWS: usize = 64;
const MOST_DEPTH: usize = 8;
const ROW_HEIGHT: f32 = 17.0;

/// A line from a node to one of its children.
#[derive(Clone)]
struct Limb {
    depth: usize,
    start_row: f32,
    end_row: f32,
    condition: String,
    /// What the tree answers, if the picture ends here.
    verdict: Option<String>,
}

/// The part of a tree that is to be drawn.
struct Crown<'a> {
    tree: &'a Tree,
    columns: &'a [Column],
    label: &'a Column,
    depth: usize,
}

#[derive(Clone)]
pub struct TreePlot {
    limbs: Vec<Limb>,
    rows: usize,
}

impl TreePlot {
    pub fn new(tree: &Tree, columns: &[Column], label: &Column) -> Self {
        let mut crown = Crown { tree, columns, label, depth: MOST_DEPTH };
        loop {
            let mut plot = Self { limbs: Vec::new(), rows: 0 };
            plot.lay_out(&crown, 0, 0);
            if plot.rows <= MOST_ROWS || crown.depth == 1 {
                return plot;
            }
            crown.depth -= 1;
        }
    }

    /// Places the limbs below the node at `index`, and returns the node's row.
    fn lay_out(&mut self, crown: &Crown, index: usize, depth: usize) -> f32 {
        let Tree(nodes) = crown.tree;
        let node = &nodes[index];
        // A root that is a leaf is drawn as one limb without a condition.
        let children = if node.test.is_some() { &node.children[..] } else { &[index] };

        let mut limbs = Vec::new();
        for (nth, &child) in children.iter().enumerate() {
            let is_leaf = nodes[child].test.is_none();
            let mut verdict = None;
            let end_row = if is_leaf || depth + 1 == crown.depth {
                let hedge = if is_leaf { "" } else { "… mostly " };
                verdict = Some(format!("{hedge}{}", nodes[child].verdict(node, crown.label)));
                self.rows += 1;
                self.rows as f32
            } else {
                self.lay_out(crown, child, depth + 1)
            };
            let condition = node.condition(nth, crown.columns);
            limbs.push(Limb { depth, start_row: 0.0, end_row, condition, verdict });
        }

        // The node stands halfway between its first and its last child.
        let start_row = (limbs[0].end_row + limbs[limbs.len() - 1].end_row) / 2.0;
        self.limbs.extend(limbs.into_iter().map(|limb| Limb { start_row, ..limb }));
        start_row
    }

    pub(super) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.limbs
            .iter_mut()
            .flat_map(|limb| [&mut limb.condition].into_iter().chain(&mut limb.verdict))
    }

    /// It takes the width that it needs.
    pub(super) fn drawing(&self) -> Drawing {
        let mut lefts = vec![GAP];
        for depth in 0..MOST_DEPTH {
            let limbs = self.limbs.iter().filter(|limb| limb.depth == depth);
            lefts.push(lefts[depth] + font::widest(limbs.map(|limb| &limb.condition)) + 2.0 * GAP);
        }
        let right_end = |limb: &Limb| lefts[limb.depth + 1] + font::widest(&limb.verdict);
        let width = self.limbs.iter().map(right_end).fold(0.0, f32::max) + 2.0 * GAP;

        let mut drawing = Drawing::new(width.ceil(), (self.rows as f32 + 0.5) * ROW_HEIGHT);
        for limb in &self.limbs {
            let [left, right] = [lefts[limb.depth], lefts[limb.depth + 1]];
            let [start, end] = [limb.start_row, limb.end_row].map(|row| row * ROW_HEIGHT);
            drawing.line(
                [point(left, start), point(left, end), point(right, end)],
                Pen::solid(GREY, 0.6),
            );
            drawing.text(&limb.condition, point(left + GAP, end - 6.0), Anchor::Start, INK);
            if let Some(verdict) = &limb.verdict {
                drawing.text(verdict, point(right + GAP, end), Anchor::Start, BLUE);
            }
        }
        drawing
    }
}
