//! Fills a network's row of inputs from left to right, one group of columns after another.

use crate::tables::Cell;

pub struct RowWriter<'a> {
    cells: &'a mut Vec<Cell<f32>>,
    group_start: usize,
}

impl<'a> RowWriter<'a> {
    /// A writer whose first group starts at this column.
    pub fn new(cells: &'a mut Vec<Cell<f32>>, first_column: usize) -> Self {
        Self { cells, group_start: first_column }
    }

    /// A group of `size` columns, in which those of the `items` are 1.
    #[inline]
    pub fn mark(&mut self, size: usize, items: impl IntoIterator<Item = usize>) {
        for item in items {
            debug_assert!(item < size);
            self.cells.push(((self.group_start + item) as u32, 1.0));
        }
        self.group_start += size;
    }

    /// One column with this value.
    #[inline]
    pub fn number(&mut self, value: f32) {
        self.cells.push((self.group_start as u32, value));
        self.group_start += 1;
    }

    /// The width of the row so far.
    pub fn columns(&self) -> usize {
        self.group_start
    }
}
