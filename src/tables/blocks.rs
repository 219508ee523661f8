//! Groups for a table that names none.
//!
//! Its neighbouring rows may well come from one game. If such rows fell on both sides of a split, a
//! model could recognise the game. So runs of rows are held out together.

use super::sparse::Cell;
use super::table::Table;

/// A small table still gets about this many blocks, so that it can be cut into folds.
const BLOCKS: usize = 50;
/// Far more rows than a game has.
const LONGEST_BLOCK: usize = 100;

/// The number of columns in which two rows differ.
fn distance(a: &[Cell], b: &[Cell]) -> usize {
    let mut differing = a.len() + b.len();
    for (column, value) in a {
        if let Ok(place) = b.binary_search_by_key(column, |&(other, _)| other) {
            differing -= if b[place].1.to_bits() == value.to_bits() { 2 } else { 1 };
        }
    }
    differing
}

/// Makes each run of rows a group. A run ends where two neighbours are as unlike as any two rows,
/// since a new game most likely starts there.
pub fn group_in_blocks(table: &mut Table) {
    let rows = table.len();
    let apart = |a: usize, b: usize| distance(table.rows.row(a), table.rows.row(b));
    let mut of_strangers: Vec<usize> =
        (0..rows).map(|row| apart(row, (row + rows / 2) % rows)).collect();
    of_strangers.sort_unstable();
    let usual = of_strangers[rows / 2];

    let shortest = (rows / BLOCKS).clamp(1, LONGEST_BLOCK);
    let patience = (rows / 10).clamp(1, LONGEST_BLOCK);
    let mut groups = Vec::with_capacity(rows);
    let mut group = 0;
    while groups.len() < rows {
        let earliest = groups.len() + shortest;
        let ends = earliest..rows.min(earliest + patience);
        // Of equal ones, this takes the first.
        let end = ends.min_by_key(|&end| usual.saturating_sub(apart(end - 1, end)));
        groups.resize(end.unwrap_or(rows), group);
        group += 1;
    }
    table.groups = groups;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;

    #[test]
    fn blocks_end_where_games_do() {
        let mut rng = GameRng::new(1);
        let mut table = Table::of_games(&["hand".into(), "move".into()]);
        let mut games = Vec::new();
        for game in 0..80 {
            let hand = rng.fraction();
            for _ in 0..5 + rng.below(10) {
                table.push_dense([hand, rng.fraction()], 0.0);
                games.push(game);
            }
        }
        group_in_blocks(&mut table);
        for row in 1..table.len() {
            let is_cut = table.groups[row] != table.groups[row - 1];
            assert!(!is_cut || games[row] != games[row - 1], "row {row}");
        }
        assert!(table.groups[table.len() - 1] >= 30);
    }
}
