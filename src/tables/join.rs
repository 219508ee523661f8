//! Joins tables that have the same columns.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use super::Table;
use crate::error::{Result, bad_input, require};
use crate::input::names::echo;

fn require_same_columns(first: &Table, other: &Table) -> Result<()> {
    let lacking = |one: &Table, two: &Table| {
        one.columns.iter().find(|column| !two.columns.contains(column)).cloned()
    };
    if let Some(column) = lacking(first, other).or(lacking(other, first)) {
        return Err(bad_input!(
            "only one has the column `{}`, or its words differ. Make both with the same features",
            echo(&column.name)
        ));
    }
    require!(
        first.columns == other.columns,
        "their columns are in another order. Make both with the same list of features"
    );
    require!(
        first.label.name == other.label.name,
        "one has the label `{}`, and the other `{}`. Make both with the same --target",
        echo(&first.label.name),
        echo(&other.label.name)
    );
    Ok(())
}

impl Table {
    /// For each group, a number that tells its rows' features from those of any other.
    fn fingerprints(&self) -> BTreeMap<u32, u128> {
        let mut groups = BTreeMap::<u32, u128>::new();
        for (row, &group) in self.rows.iter().zip(&self.groups) {
            let so_far = groups.entry(group).or_default();
            let mut hasher = Xxh3::new();
            so_far.hash(&mut hasher);
            row.iter().for_each(|(column, value)| (column, value.to_bits()).hash(&mut hasher));
            *so_far = hasher.digest128();
        }
        groups
    }

    /// Adds the rows of another table. Each of its groups stays apart from those here, unless it is
    /// one of them once more: tables of the same seed have the same games, and a game must not be
    /// on both sides of a split.
    pub fn join(&mut self, other: &Self) -> Result<()> {
        require_same_columns(self, other)?;
        let known: HashMap<u128, u32> =
            self.fingerprints().into_iter().map(|(group, print)| (print, group)).collect();
        let first_free = self.groups.iter().max().map_or(0, |last| last + 1);
        let mut groups = BTreeMap::new();
        for (fresh, (group, print)) in (first_free..).zip(other.fingerprints()) {
            groups.insert(group, known.get(&print).copied().unwrap_or(fresh));
        }

        // Each table knows only the classes that it has.
        let mut classes = Vec::new();
        for level in &other.label.levels {
            if !self.label.levels.contains(level) {
                self.label.levels.push(level.clone());
            }
            classes.extend(self.label.levels.iter().position(|known| known == level));
        }
        for (index, row) in other.rows.iter().enumerate() {
            let label = other.labels[index];
            let label = classes.get(label as usize).map_or(label, |&class| class as f64);
            self.push(row, label, groups[&other.groups[index]]);
        }
        self.first_non_number = self.first_non_number.take().or(other.first_non_number.clone());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a group, a value and a class.
    fn table(levels: &[&str], rows: &[(u32, f64, f64)]) -> Table {
        let mut table = Table::of_games(&["x".into()]);
        table.label.levels = levels.iter().map(|&level| level.into()).collect();
        rows.iter().for_each(|&(group, x, class)| table.push(&[(0, x)], class, group));
        table
    }

    #[test]
    fn games_stay_apart_unless_they_are_the_same_and_classes_keep_their_names() {
        let mut joined = table(&["-1", "2"], &[(0, 1.0, 0.0), (0, 2.0, 0.0), (1, 3.0, 1.0)]);
        let other =
            table(&["2", "3"], &[(0, 1.0, 1.0), (0, 9.0, 1.0), (1, 4.0, 0.0), (2, 3.0, 0.0)]);
        joined.join(&other).unwrap();
        assert_eq!(joined.groups, [0, 0, 1, 2, 2, 3, 1]);
        let classes = joined.labels.iter().map(|&class| &*joined.label.levels[class as usize]);
        assert_eq!(Vec::from_iter(classes), ["-1", "-1", "2", "3", "3", "2", "2"]);
    }
}
