//! Rows in a form that is small, and quick to multiply by weights.
//!
//! Most columns of a game's table take only a few values, and so do a few neighbours together: the
//! 18 columns that say where three cards are can look only a few hundred ways. Each such way is a
//! pattern. A row is stored as the numbers of its patterns, its codes. A product with weights is
//! worked out once for each pattern, and a row then only adds up those of its codes.

use std::ops::Range;

use super::Scaling;
use crate::tables::{Cell, SparseRows, Table};

/// As many as there are codes, so that looking up a code needs no bounds check.
const MOST_PATTERNS: usize = 1 << u16::BITS;
/// The most patterns that a run of columns may have. More would not stay in the CPU's cache.
const LARGEST_RUN: usize = 512;
/// A pattern saves work only if several rows share it.
const ROWS_PER_PATTERN: usize = 16;
/// The memory of rows that have been coded is given back in steps of this many.
const ROWS_PER_RELEASE: usize = 4096;

pub struct CodedRows {
    patterns: SparseRows,
    /// The codes of one row after another.
    codes: Vec<u16>,
    codes_per_row: usize,
    /// The cells of the columns that have too many values for a pattern.
    rest: SparseRows,
    /// A number for each pattern, during a product.
    by_pattern: Box<[f64; MOST_PATTERNS]>,
}

/// What a first pass over the rows finds out about a column.
#[derive(Clone, Default)]
struct Survey {
    /// The bits of its different values, sorted. Counting stops once there are too many.
    values: Vec<u64>,
    /// No column from this one up to the surveyed one ever has a cell in the same row as that.
    alone_from: usize,
}

/// How the value of a column changes a row's codes.
#[derive(Clone, Copy)]
struct Digit {
    /// Which of the row's codes it changes.
    place: usize,
    /// What the column's first value adds to that code.
    first: usize,
    /// How much more each later value adds.
    step: usize,
}

/// The patterns of a table, and how to find those of a row.
struct Codebook {
    surveys: Vec<Survey>,
    /// `None` for a column that stays a plain cell.
    digits: Vec<Option<Digit>>,
    patterns: SparseRows,
    /// The codes of a row without cells.
    blank: Vec<u16>,
}

fn survey<'a>(
    rows: impl Iterator<Item = &'a [Cell]>,
    width: usize,
    scaling: &Scaling,
    limit: usize,
) -> Vec<Survey> {
    let mut surveys = vec![Survey::default(); width];
    for row in rows {
        let mut after_last_cell = 0;
        for (column, value) in scaling.apply(row) {
            let survey = &mut surveys[column as usize];
            survey.alone_from = survey.alone_from.max(after_last_cell);
            after_last_cell = column as usize + 1;

            if survey.values.len() < limit
                && let Err(place) = survey.values.binary_search(&value.to_bits())
            {
                survey.values.insert(place, value.to_bits());
            }
        }
    }
    surveys
}

/// Neighbouring columns of which a row fills at most one, such as those of a one-hot feature.
struct Choice {
    columns: Range<usize>,
    /// The ways to fill them, leaving all empty included.
    ways: usize,
}

/// Cuts the columns into choices of at most `limit` ways. A column with more is left out.
fn choices(surveys: &[Survey], limit: usize) -> Vec<Choice> {
    let mut choices: Vec<Choice> = Vec::new();
    for (column, survey) in surveys.iter().enumerate() {
        let values = survey.values.len();
        if let Some(last) = choices.last_mut()
            && last.columns.end == column
            && survey.alone_from <= last.columns.start
            && last.ways + values <= limit
        {
            last.columns.end += 1;
            last.ways += values;
        } else if values < limit {
            choices.push(Choice { columns: column..column + 1, ways: 1 + values });
        }
    }
    choices
}

impl Codebook {
    fn new<'a>(
        rows: impl ExactSizeIterator<Item = &'a [Cell]>,
        width: usize,
        scaling: &Scaling,
    ) -> Self {
        let limit = (rows.len() / ROWS_PER_PATTERN).clamp(2, LARGEST_RUN);
        let surveys = survey(rows, width, scaling, limit);
        let choices = choices(&surveys, limit);
        let digits = vec![None; surveys.len()];
        let mut book = Self { surveys, digits, patterns: SparseRows::default(), blank: Vec::new() };

        // Choices share a code for as long as their ways, multiplied, stay within the limit.
        let mut run = 0;
        for choice in choices {
            if run == 0 || run * choice.ways > limit {
                if book.patterns.len() + limit > MOST_PATTERNS {
                    break;
                }
                book.blank.push(book.patterns.len() as u16);
                book.patterns.push([]);
                run = 1;
            }
            book.combine(run, choice.columns);
            run *= choice.ways;
        }
        book
    }

    /// Repeats the last `run` patterns once with each value of each of these columns.
    fn combine(&mut self, run: usize, columns: Range<usize>) {
        let start = self.patterns.len() - run;
        for column in columns {
            let first = self.patterns.len() - start;
            self.digits[column] = Some(Digit { place: self.blank.len() - 1, first, step: run });
            for &bits in &self.surveys[column].values {
                for earlier in start..start + run {
                    let mut cells = self.patterns.row(earlier).to_vec();
                    cells.push((column as u32, f64::from_bits(bits)));
                    self.patterns.push(cells);
                }
            }
        }
    }

    /// Writes the codes of row `index` among those of all rows, and adds its other cells to `rest`.
    #[inline]
    fn code(
        &self,
        index: usize,
        row: impl Iterator<Item = Cell>,
        codes: &mut [u16],
        rest: &mut Vec<Cell>,
    ) {
        let start = index * self.blank.len();
        codes[start..][..self.blank.len()].copy_from_slice(&self.blank);
        for (column, value) in row {
            let Some(Digit { place, first, step }) = self.digits[column as usize] else {
                rest.push((column, value));
                continue;
            };
            let values = &self.surveys[column as usize].values;
            let nth = values.partition_point(|&other| other < value.to_bits());
            codes[start + place] += (first + nth * step) as u16;
        }
    }
}

#[inline(always)]
fn dot(cells: &[Cell], weights: &[f64]) -> f64 {
    let mut sum = 0.0;
    for &(column, value) in cells {
        sum += weights[column as usize] * value;
    }
    sum
}

#[inline(always)]
fn add_scaled(sums: &mut [f64], cells: &[Cell], factor: f64) {
    for &(column, value) in cells {
        sums[column as usize] += factor * value;
    }
}

impl CodedRows {
    /// The given rows of a table, scaled.
    pub fn new(table: &Table, rows: &[usize], scaling: &Scaling) -> Self {
        let chosen = rows.iter().map(|&row| table.rows.row(row));
        let book = Codebook::new(chosen.clone(), table.columns.len(), scaling);

        let codes_per_row = book.blank.len();
        let mut codes = vec![0; rows.len() * codes_per_row];
        let mut rest = SparseRows::default();
        for (index, row) in chosen.enumerate() {
            rest.push_with(|rest| book.code(index, scaling.apply(row), &mut codes, rest));
        }
        Self { patterns: book.patterns, codes, codes_per_row, ..Self::plain(rest) }
    }

    /// All of these rows, scaled. It works from the last to the first and frees them as it goes,
    /// so it needs hardly more memory than they had.
    pub fn replacing(mut rows: SparseRows, width: usize, scaling: &Scaling) -> Self {
        let length = rows.len();
        let book = Codebook::new((0..length).map(|row| rows.row(row)), width, scaling);

        let codes_per_row = book.blank.len();
        let mut codes = vec![0; length * codes_per_row];
        let mut backwards = SparseRows::default();
        for index in (0..length).rev() {
            let cells = scaling.apply(rows.row(index));
            backwards.push_with(|rest| book.code(index, cells, &mut codes, rest));
            if index.is_multiple_of(ROWS_PER_RELEASE) {
                rows.shorten(index);
            }
        }

        let mut rest = SparseRows::default();
        for index in (0..length).rev() {
            rest.push(backwards.row(index).iter().copied());
            if index.is_multiple_of(ROWS_PER_RELEASE) {
                backwards.shorten(index);
            }
        }
        Self { patterns: book.patterns, codes, codes_per_row, ..Self::plain(rest) }
    }

    /// Rows without patterns. Their products are summed cell by cell, in the order of the columns.
    pub fn plain(rows: SparseRows) -> Self {
        let by_pattern =
            vec![0.0; MOST_PATTERNS].try_into().expect("the length is that of the type");
        Self {
            patterns: SparseRows::default(),
            codes: Vec::new(),
            codes_per_row: 0,
            rest: rows,
            by_pattern,
        }
    }

    fn is_plain(&self) -> bool {
        self.codes_per_row == 0
    }

    /// Sets `cells` to those of one row. They need not be in the order of the columns.
    pub fn decode(&self, row: usize, cells: &mut Vec<Cell>) {
        cells.clear();
        for &code in &self.codes[row * self.codes_per_row..][..self.codes_per_row] {
            for &cell in self.patterns.row(code.into()) {
                cells.push(cell);
            }
        }
        cells.extend(self.rest.row(row));
    }

    /// Removes the cells of the columns that are not marked.
    pub fn retain_columns(&mut self, is_kept: &[bool]) {
        self.patterns.retain_columns(is_kept);
        self.rest.retain_columns(is_kept);
    }

    /// Sets each row's product to the sum of its cells times their columns' weights.
    pub fn multiply(&mut self, weights: &[f64], products: &mut [f64]) {
        products.fill(0.0);
        if self.rest.cell_count() > 0 {
            for (row, product) in products.iter_mut().enumerate() {
                *product = dot(self.rest.row(row), weights);
            }
        }
        if self.is_plain() {
            return;
        }

        let by_pattern = &mut *self.by_pattern;
        for (code, pattern) in self.patterns.iter().enumerate() {
            by_pattern[code] = dot(pattern, weights);
        }
        for (row, codes) in self.codes.chunks_exact(self.codes_per_row).enumerate() {
            let mut sum = products[row];
            for &code in codes {
                sum += by_pattern[usize::from(code)];
            }
            products[row] = sum;
        }
    }

    /// Adds every row, times its own factor, to the columns' sums.
    pub fn add_rows(&mut self, factors: &[f64], sums: &mut [f64]) {
        if self.rest.cell_count() > 0 {
            for (row, &factor) in factors.iter().enumerate() {
                add_scaled(sums, self.rest.row(row), factor);
            }
        }
        if self.is_plain() {
            return;
        }

        let by_pattern = &mut *self.by_pattern;
        by_pattern[..self.patterns.len()].fill(0.0);
        for (row, codes) in self.codes.chunks_exact(self.codes_per_row).enumerate() {
            let factor = factors[row];
            for &code in codes {
                by_pattern[usize::from(code)] += factor;
            }
        }
        for (code, pattern) in self.patterns.iter().enumerate() {
            add_scaled(sums, pattern, by_pattern[code]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;

    /// Threes of one-hot columns, between columns of counts and of fractions.
    fn mixed_table(rows: usize, blocks: u32) -> Table {
        let mut rng = GameRng::new(1);
        let names: Vec<String> = (0..5 * blocks).map(|column| format!("x{column}")).collect();
        let mut table = Table::of_games(&names);
        for _ in 0..rows {
            let mut cells = Vec::new();
            for start in (0..blocks).map(|block| 5 * block) {
                cells.push((start + rng.below(3), 1.0));
                cells.push((start + 3, f64::from(rng.below(120))));
                cells.push((start + 4, rng.fraction() * f64::from(rng.below(2))));
            }
            cells.retain(|&(_, value)| value != 0.0);
            table.push(&cells, 0.0, 0);
        }
        table
    }

    #[test]
    fn coded_rows_keep_every_cell_and_give_the_products_of_plain_ones() {
        // The last table has more patterns than there are codes.
        for (length, blocks) in [(1, 1), (300, 3), (8200, 150)] {
            let table = mixed_table(length, blocks);
            let rows: Vec<usize> = (0..length).collect();
            let scaling = Scaling::fit(&table, &rows);
            let scaled = scaling.rows(&table, &rows, |value| value);
            let mut coded = CodedRows::replacing(table.rows, table.columns.len(), &scaling);

            let mut cells = Vec::new();
            for row in 0..length {
                coded.decode(row, &mut cells);
                cells.sort_by_key(|&(column, _)| column);
                assert_eq!(cells, scaled.row(row));
            }

            let weights: Vec<f64> = (0..5 * blocks).map(|column| f64::from(column).sin()).collect();
            let there_and_back = |rows: &mut CodedRows| {
                let mut products = vec![0.0; length];
                let mut sums = vec![0.0; weights.len()];
                rows.multiply(&weights, &mut products);
                rows.add_rows(&products, &mut sums);
                sums
            };
            let expected = there_and_back(&mut CodedRows::plain(scaled));
            for (found, expected) in there_and_back(&mut coded).iter().zip(expected) {
                assert!((found - expected).abs() < 1e-7, "{found} against {expected}");
            }
        }
    }

    #[test]
    fn three_cards_in_six_places_take_one_code() {
        let mut rng = GameRng::new(1);
        let names: Vec<String> = (0..36).map(|column| format!("x{column}")).collect();
        let mut table = Table::of_games(&names);
        for _ in 0..6000 {
            let cells: Vec<Cell> = (0..6).map(|card| (6 * card + rng.below(6), 1.0)).collect();
            table.push(&cells, 0.0, 0);
        }
        let rows: Vec<usize> = (0..table.len()).collect();
        let coded = CodedRows::new(&table, &rows, &Scaling::default());
        assert_eq!(coded.codes_per_row, 2);
        assert_eq!(coded.rest.cell_count(), 0);
    }
}
