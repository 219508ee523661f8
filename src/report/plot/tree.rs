//! Pictures of models: a tree from left to right, and a network's first layer as a heat map.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Axis, COLOURS, Canvas, Drawn, HeatMap, INK, Plot, width_of, write};
use crate::learn::network::Network;
use crate::learn::tree::Tree;
use crate::tables::table::Column;

/// A tree is cut off at the depth that keeps it within so many rows.
const MOST_ROWS: usize = 64;
const MOST_DEPTH: usize = 8;
const ROW_HEIGHT: i32 = 28;

/// A branch that has been given its place.
struct Branch {
    depth: usize,
    /// The heights of its start and of its end, in rows.
    rows: [f64; 2],
    condition: String,
    ending: Option<String>,
}

pub struct TreePlot {
    branches: Vec<Branch>,
    rows: usize,
}

impl TreePlot {
    pub fn new(tree: &Tree, columns: &[Column], label: &Column) -> Self {
        let laid_out = |deepest| {
            let mut plot = Self { branches: Vec::new(), rows: 0 };
            plot.lay_out(tree, 0, [0, deepest], columns, label);
            plot
        };
        (2..=MOST_DEPTH)
            .rev()
            .map(laid_out)
            .find(|plot| plot.rows <= MOST_ROWS)
            .unwrap_or_else(|| laid_out(1))
    }

    /// Places the branches below a node, and returns the node's height.
    fn lay_out(
        &mut self,
        tree: &Tree,
        place: usize,
        [depth, deepest]: [usize; 2],
        columns: &[Column],
        label: &Column,
    ) -> f64 {
        let (node, mut branches) = (&tree.0[place], Vec::new());
        // A root that is a leaf is drawn as one branch without a condition.
        for (nth, &child) in
            node.children.iter().chain(node.test.is_none().then_some(&place)).enumerate()
        {
            let is_cut = tree.0[child].test.is_some();
            let ending = (!is_cut || depth + 1 == deepest).then(|| {
                format!(
                    "{}{}",
                    if is_cut { "… mostly " } else { "" },
                    tree.0[child].verdict(node, label)
                )
            });
            self.rows += usize::from(ending.is_some());
            let row = if ending.is_some() {
                self.rows as f64
            } else {
                self.lay_out(tree, child, [depth + 1, deepest], columns, label)
            };
            branches.push(Branch {
                depth,
                rows: [0.0, row],
                condition: node.condition(nth, columns),
                ending,
            });
        }
        let middle = (branches[0].rows[1] + branches[branches.len() - 1].rows[1]) / 2.0;
        self.branches.extend(
            branches.into_iter().map(|branch| Branch { rows: [middle, branch.rows[1]], ..branch }),
        );
        middle
    }

    /// Where the branches of a depth begin.
    fn left(&self, depth: usize) -> i32 {
        let width = |depth| {
            width_of(
                self.branches
                    .iter()
                    .filter(|branch| branch.depth == depth)
                    .map(|branch| &branch.condition),
            ) as i32
        };
        10 + (0..depth).map(width).sum::<i32>()
    }
}

impl Plot for TreePlot {
    fn size(&self) -> (u32, u32) {
        let right =
            |branch: &Branch| self.left(branch.depth + 1) as u32 + width_of(branch.ending.iter());
        (
            self.branches.iter().map(right).max().unwrap_or(0) + 10,
            (self.rows as i32 * ROW_HEIGHT + 20) as u32,
        )
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        for Branch { depth, rows, condition, ending } in &self.branches {
            let ([left, right], [start, end]) = (
                [self.left(*depth), self.left(depth + 1)],
                rows.map(|row| (row * f64::from(ROW_HEIGHT)) as i32),
            );
            canvas
                .draw(&PathElement::new([(left, start), (left, end), (right, end)], COLOURS[7]))?;
            write(canvas, condition, (left + 5, end - 9), HPos::Left, INK)?;
            ending.iter().try_for_each(|ending| {
                write(canvas, ending, (right + 5, end), HPos::Left, COLOURS[0])
            })?;
        }
        Ok(())
    }
}

impl HeatMap {
    /// The weights from each of the named inputs to the first units of the first layer.
    pub fn of_first_layer(network: &Network, inputs: &[(usize, String)]) -> Self {
        const MOST_UNITS: usize = 64;
        let weights = network.layers()[0].weights();
        let units = weights.ncols().min(MOST_UNITS);
        Self {
            value: Axis::plain("weight"),
            rows: ("input".into(), inputs.iter().map(|(_, name)| name.clone()).collect()),
            columns: (
                if network.layers().len() > 1 { "hidden unit" } else { "output" }.into(),
                (1..=units).map(|unit| unit.to_string()).collect(),
            ),
            cells: inputs
                .iter()
                .flat_map(|(input, _)| {
                    (0..units).map(move |unit| Some(weights[(*input, unit)].into()))
                })
                .collect(),
        }
    }
}
