//! Groups for a table that names none.
//!
//! Its neighbouring rows may well come from one game. If such rows fell on both sides of a split, a
//! model could recognise the game. So runs of rows are held out together.

use super::{Cell, Table, value_at};

/// A small table still gets about this many blocks, so that it can be cut into folds.
const BLOCKS: usize = 50;
/// Far more rows than a game has.
const LONGEST_BLOCK: usize = 100;

/// Calls `add` with each column in which two rows differ, and with the size of the difference.
fn differences(a: &[Cell], b: &[Cell], mut add: impl FnMut(usize, f64)) {
    let only_in_b = b.iter().filter(|(column, _)| value_at(a, *column) == 0.0);
    for &(column, _) in a.iter().chain(only_in_b) {
        let difference = (value_at(a, column) - value_at(b, column)).abs();
        if difference.is_finite() {
            add(column as usize, difference);
        }
    }
}

/// A row that is far from this one in the file.
fn stranger(table: &Table, row: usize) -> usize {
    (row + table.len() / 2) % table.len()
}

/// How much a difference in each column says that two rows are from different games. That is much
/// for a column in which neighbours differ far less than strangers do, and nothing for noise.
fn weights(table: &Table) -> Vec<f64> {
    let mut of_neighbours = vec![0.0; table.columns.len()];
    let mut of_strangers = vec![0.0; table.columns.len()];
    for row in 1..table.len() {
        let [own, before, far] =
            [row, row - 1, stranger(table, row)].map(|row| table.rows.row(row));
        differences(own, before, |column, size| of_neighbours[column] += size);
        differences(own, far, |column, size| of_strangers[column] += size);
    }
    let weight =
        |(near, far): (f64, f64)| if near < far { (1.0 - near / far).powi(2) / far } else { 0.0 };
    of_neighbours.into_iter().zip(of_strangers).map(weight).collect()
}

/// Makes each run of rows a group. A run ends where two neighbours are as unlike as any two rows,
/// since a new game most likely starts there.
pub fn group_in_blocks(table: &mut Table) {
    let rows = table.len();
    let weights = weights(table);
    let apart = |a: usize, b: usize| {
        let mut sum = 0.0;
        differences(table.rows.row(a), table.rows.row(b), |column, size| {
            sum += weights[column] * size
        });
        sum
    };
    let mut of_strangers: Vec<f64> =
        (0..rows).map(|row| apart(row, stranger(table, row))).collect();
    of_strangers.sort_by(f64::total_cmp);
    let usual = of_strangers[rows / 2];

    let shortest = (rows / BLOCKS).clamp(1, LONGEST_BLOCK);
    let patience = (rows / 10).clamp(1, LONGEST_BLOCK);
    let mut groups = Vec::with_capacity(rows);
    let mut group = 0;
    while groups.len() < rows {
        let earliest = groups.len() + shortest;
        let ends = earliest..rows.min(earliest + patience);
        // Of equal ones, this takes the first.
        let likeness = |end: usize| (usual - apart(end - 1, end)).max(0.0);
        let end = ends.min_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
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
                table.push_dense([hand + 0.001 * rng.fraction(), rng.fraction()], 0.0);
                games.push(game);
            }
        }
        group_in_blocks(&mut table);
        let cuts = (1..table.len()).filter(|&row| table.groups[row] != table.groups[row - 1]);
        assert!(cuts.filter(|&row| games[row] == games[row - 1]).count() <= 1);
        assert!(table.groups[table.len() - 1] >= 20);
    }
}
