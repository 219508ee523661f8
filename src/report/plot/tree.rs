//! A decision tree, drawn from left to right.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Plot;
use super::draw::{BLUE, Canvas, Drawn, GREY, INK, width_of, write};
use crate::learn::tree::Tree;
use crate::tables::table::Column;

/// A tree is cut off at the depth that keeps it within so many rows.
const MOST_ROWS: usize = 64;
const MOST_DEPTH: usize = 8;
const ROW_HEIGHT: f64 = 28.0;

/// A line from a node to one of its children.
struct Limb {
    depth: usize,
    start_row: f64,
    end_row: f64,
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
    fn lay_out(&mut self, crown: &Crown, index: usize, depth: usize) -> f64 {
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
                self.rows as f64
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

    /// Where the limbs of a depth begin.
    fn left(&self, depth: usize) -> u32 {
        let mut left = 10;
        for earlier in 0..depth {
            let limbs = self.limbs.iter().filter(|limb| limb.depth == earlier);
            left += width_of(limbs.map(|limb| &limb.condition));
        }
        left
    }
}

impl Plot for TreePlot {
    fn size(&self) -> (u32, u32) {
        let right_end = |limb: &Limb| self.left(limb.depth + 1) + width_of(limb.verdict.iter());
        let width = self.limbs.iter().map(right_end).max().unwrap_or(0) + 10;
        (width, (self.rows as f64 * ROW_HEIGHT) as u32 + 20)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        for limb in &self.limbs {
            let left = self.left(limb.depth) as i32;
            let right = self.left(limb.depth + 1) as i32;
            let start = (limb.start_row * ROW_HEIGHT) as i32;
            let end = (limb.end_row * ROW_HEIGHT) as i32;

            canvas.draw(&PathElement::new([(left, start), (left, end), (right, end)], GREY))?;
            write(canvas, &limb.condition, (left + 5, end - 9), HPos::Left, INK)?;
            if let Some(verdict) = &limb.verdict {
                write(canvas, verdict, (right + 5, end), HPos::Left, BLUE)?;
            }
        }
        Ok(())
    }
}
