//! Several trees that vote.

use super::first_largest;
use crate::learn::{Growth, Tree};
use crate::random::{Purpose, below, stream};
use crate::tables::{Cell, Column, Table};

/// The trees' probabilities together weigh this share of one vote: enough to break a tie.
const TIE_BREAK: f64 = 0.01;

/// Grows `count` trees, each on as many games as the rows hold, drawn with replacement.
pub fn fit_voters(
    table: &Table,
    rows: &[usize],
    growth: Growth,
    count: usize,
    seed: u64,
) -> Vec<Tree> {
    let mut rows = rows.to_vec();
    rows.sort_by_key(|&row| table.groups[row]);
    let games: Vec<&[usize]> = rows.chunk_by(|&a, &b| table.groups[a] == table.groups[b]).collect();

    let mut rng = stream(seed, Purpose::Training, 2);
    let mut trees = Vec::new();
    for _ in 0..count {
        let mut drawn = Vec::new();
        for _ in 0..games.len() {
            drawn.extend_from_slice(games[below(&mut rng, games.len() as u32) as usize]);
        }
        trees.push(Tree::fit(table, &drawn, growth));
        if crate::interrupt::is_raised() {
            break;
        }
    }
    trees
}

/// Whether stored trees are sound, for these columns and so many classes.
pub fn can_vote(trees: &[Tree], columns: &[Column], classes: usize) -> bool {
    !trees.is_empty() && trees.iter().all(|tree| tree.fits(columns, classes))
}

/// Sets `answer` to each class's share of the votes. A single tree answers with its probabilities.
pub fn vote(trees: &[Tree], row: &[Cell], answer: &mut Vec<f64>) {
    let classes = trees[0].root().counts.len();
    let voters = trees.len() as f64;
    // This share of a tree's say goes to its likeliest class, and the rest follows its chances.
    let ballot = if trees.len() == 1 { 0.0 } else { 1.0 - TIE_BREAK / voters };

    // The second half of `answer` holds one tree's chances, so that nothing is allocated.
    answer.clear();
    answer.resize(2 * classes, 0.0);
    let (votes, chances) = answer.split_at_mut(classes);
    for tree in trees {
        chances.fill(0.0);
        tree.add_prediction(row, 1.0, chances);
        votes[first_largest(chances)] += ballot / voters;
        for (sum, chance) in votes.iter_mut().zip(&*chances) {
            *sum += (1.0 - ballot) * chance / voters;
        }
    }
    answer.truncate(classes);
}
