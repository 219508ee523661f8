//! A synthetic table for the tests of every learner.

use crate::random::GameRng;
use crate::tables::Table;

/// Groups of ten rows. `strong` and `weak` decide the label, with some noise. `idle` and the
/// one-hot `pair` say nothing.
pub fn noisy_table(rows: usize, seed: u64) -> Table {
    let mut rng = GameRng::new(seed);
    let mut table =
        Table::of_games(&["idle", "strong", "pair.no", "pair.yes", "weak"].map(String::from));
    for row in 0..rows {
        let [idle, strong, weak, noise] = [(); 4].map(|()| 2.0 * rng.fraction() - 1.0);
        let won = 3.0 * strong - weak + noise > 0.3;
        table.push(
            &[(0, idle), (1, strong), (2 + rng.below(2), 1.0), (4, weak)],
            f64::from(won),
            row as u32 / 10,
        );
    }
    table
}
