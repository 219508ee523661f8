//! Rows that store only their non-zero cells.

/// A column's number and its value.
pub type Cell<T = f64> = (u32, T);

/// Rows of cells in ascending column order, one after another in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseRows<T = f64> {
    cells: Vec<Cell<T>>,
    /// Row `i` is `cells[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

impl<T> Default for SparseRows<T> {
    fn default() -> Self {
        Self { cells: Vec::new(), bounds: vec![0] }
    }
}

impl<T: Copy> SparseRows<T> {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[Cell<T>] {
        &self.cells[self.bounds[index]..self.bounds[index + 1]]
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &[Cell<T>]> {
        self.bounds.windows(2).map(|bounds| &self.cells[bounds[0]..bounds[1]])
    }

    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell<T>>) {
        self.cells.extend(row);
        self.bounds.push(self.cells.len());
    }

    /// Adds the row that `fill` appends to the cells.
    #[inline]
    pub fn push_with(&mut self, fill: impl FnOnce(&mut Vec<Cell<T>>)) {
        fill(&mut self.cells);
        self.bounds.push(self.cells.len());
    }

    /// The cells of all rows together.
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Removes the cells of the columns that are not marked, without needing more memory.
    pub fn retain_columns(&mut self, is_kept: &[bool]) {
        let mut start = 0;
        let mut kept = 0;
        for end in &mut self.bounds[1..] {
            for place in start..*end {
                let (column, value) = self.cells[place];
                self.cells[kept] = (column, value);
                kept += usize::from(is_kept[column as usize]);
            }
            start = *end;
            *end = kept;
        }
        self.cells.truncate(kept);
    }

    /// Keeps the first `rows` rows, and gives the memory of the others back.
    pub fn shorten(&mut self, rows: usize) {
        self.bounds.truncate(rows + 1);
        self.cells.truncate(self.bounds[rows]);
        self.cells.shrink_to_fit();
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.bounds.truncate(1);
    }

    /// The same rows with each cell changed, or left out for `None`.
    pub fn filter_map<U: Copy>(
        &self,
        mut change: impl FnMut(Cell<T>) -> Option<Cell<U>>,
    ) -> SparseRows<U> {
        let mut changed = SparseRows::default();
        for row in self.iter() {
            changed.push(row.iter().filter_map(|&cell| change(cell)));
        }
        changed
    }
}

/// The value of one column in a row.
#[inline]
pub fn value_at(row: &[Cell], column: u32) -> f64 {
    let Ok(found) = row.binary_search_by_key(&column, |&(column, _)| column) else { return 0.0 };
    let (_, value) = row[found];
    value
}

/// Every value of a row, zeros included.
pub fn dense(row: &[Cell], width: usize) -> Vec<f64> {
    let mut values = vec![0.0; width];
    for &(column, value) in row {
        values[column as usize] = value;
    }
    values
}
