//! A tree in the words and the layout that Weka uses.

use super::{SLACK, TreeNode, first_largest};
use crate::learn::Tree;
use crate::tables::Column;

/// Rounds, so that the number prints without trailing zeros.
fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding 0 turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

impl TreeNode {
    /// The condition of one branch, as in `power <= 10.8`. A leaf has none.
    pub fn condition(&self, branch: usize, columns: &[Column]) -> String {
        let Some(test) = self.test else { return String::new() };
        let column = &columns[test.column as usize];
        match test.threshold {
            Some(threshold) => {
                let sign = if branch == 0 { "<=" } else { ">" };
                format!("{} {sign} {}", column.name, rounded(threshold, 6))
            }
            None => format!("{} = {}", column.name, column.levels[branch]),
        }
    }

    /// The class, the rows and the errors, as in `low (12.8/3.18)`. A leaf without rows has its
    /// parent's class.
    pub fn verdict(&self, parent: &Self, label: &Column) -> String {
        let counts = if self.has_rows() { &self.counts } else { &parent.counts };
        let class = &label.levels[first_largest(counts)];
        let rows = rounded(self.total(), 2);
        if self.errors() > SLACK {
            format!("{class} ({rows:?}/{:?})", rounded(self.errors(), 2))
        } else {
            format!("{class} ({rows:?})")
        }
    }
}

impl Tree {
    /// Appends a line for each branch under a node.
    fn write(
        &self,
        node: &TreeNode,
        depth: usize,
        columns: &[Column],
        label: &Column,
        text: &mut String,
    ) {
        for (branch, child) in self.children(node).enumerate() {
            *text += &"|   ".repeat(depth);
            *text += &node.condition(branch, columns);
            if child.test.is_none() {
                *text += &format!(": {}", child.verdict(node, label));
            }
            text.push('\n');
            self.write(child, depth + 1, columns, label, text);
        }
    }

    /// The whole tree, and its size.
    pub fn text(&self, columns: &[Column], label: &Column) -> String {
        let root = self.root();
        let mut text = String::new();
        if root.test.is_none() {
            text += &format!(": {}\n", root.verdict(root, label));
        }
        self.write(root, 0, columns, label, &mut text);
        text + &format!("\nleaves: {}\nsize: {}\n", self.leaves(), self.0.len())
    }
}
