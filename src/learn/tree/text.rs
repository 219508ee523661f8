//! A tree in the words and the layout that Weka uses.

use super::{Node, SLACK, Tree, first_largest};
use crate::tables::table::Column;

/// Without trailing zeros.
fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

impl Node {
    /// The condition of one branch, as in `power <= 10.8`.
    pub fn condition(&self, branch: usize, columns: &[Column]) -> String {
        let Some((test, column)) = self.test.map(|test| (test, &columns[test.column as usize]))
        else {
            return String::new();
        };
        match test.threshold {
            Some(threshold) => {
                format!("{} {} {}", column.name, ["<=", ">"][branch], rounded(threshold, 6))
            }
            None => format!("{} = {}", column.name, column.levels[branch]),
        }
    }

    /// The class, the rows and the errors, as in `low (12.8/3.18)`. A leaf without rows has its parent's class.
    pub fn verdict(&self, parent: &Self, label: &Column) -> String {
        let class = &label.levels
            [first_largest(if self.total() > SLACK { &self.counts } else { &parent.counts })];
        let errors = if self.errors() > SLACK {
            format!("/{:?}", rounded(self.errors(), 2))
        } else {
            String::new()
        };
        format!("{class} ({:?}{errors})", rounded(self.total(), 2))
    }
}

impl Tree {
    fn write(
        &self,
        node: &Node,
        depth: usize,
        columns: &[Column],
        label: &Column,
        text: &mut String,
    ) {
        for (branch, child) in node.children.iter().map(|&child| &self.0[child]).enumerate() {
            let verdict = if child.test.is_none() {
                format!(": {}", child.verdict(node, label))
            } else {
                String::new()
            };
            *text +=
                &format!("{}{}{verdict}\n", "|   ".repeat(depth), node.condition(branch, columns));
            self.write(child, depth + 1, columns, label, text);
        }
    }

    pub fn text(&self, columns: &[Column], label: &Column) -> String {
        let root = &self.0[0];
        let mut text = if root.test.is_none() {
            format!(": {}\n", root.verdict(root, label))
        } else {
            String::new()
        };
        self.write(root, 0, columns, label, &mut text);
        text + &format!("\nleaves: {}\nsize: {}\n", self.leaves(), self.0.len())
    }
}
