//! Which columns of a file make one feature. In a user's table, a dot in a name may mean anything.

use std::collections::BTreeMap;

use super::{Column, Table, TableFile, value_at};

/// Whether no row has more than one 1 in these columns, and nothing else but 0.
fn is_one_hot(table: &Table, places: &[usize]) -> bool {
    table.rows.iter().all(|row| {
        let mut filled =
            places.iter().map(|&place| value_at(row, place as u32)).filter(|&value| value != 0.0);
        filled.next().is_none_or(|value| value == 1.0) && filled.next().is_none()
    })
}

/// Makes each column a feature of its own, unless it is one of `ours`, or one value of a one-hot
/// column such as `suit.H`.
pub fn regroup(file: &mut TableFile, is_ours: impl Fn(&Column) -> bool) {
    let table = &file.table;
    let mut by_stem = BTreeMap::<&str, Vec<usize>>::new();
    for (place, column) in table.columns.iter().enumerate() {
        if let Some((stem, _)) = column.name.rsplit_once('.')
            && !is_ours(column)
        {
            by_stem.entry(stem).or_default().push(place);
        }
    }

    let mut regrouped = BTreeMap::new();
    for (stem, places) in by_stem {
        let is_taken = table.columns.iter().any(|column| column.name == stem);
        let is_one_feature = places.len() > 1 && !is_taken && is_one_hot(table, &places);
        for place in places {
            let name = &table.columns[place].name;
            let feature = match file.coded_columns.get(name) {
                Some(source) => source,
                None if is_one_feature => stem,
                None => name,
            };
            regrouped.insert(name.clone(), feature.to_owned());
        }
    }
    file.table.regrouped = regrouped;
}
