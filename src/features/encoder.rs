//! Fills a chosen list of columns from a view.

use super::catalogue;
use super::feature::{Cells, Feature, Layout, Reading};
use crate::error::{Result, require};
use crate::game::{Move, MoveSet, View};
use crate::input::names::unknown;
use crate::learn::sparse::Cell;
use crate::learn::table::Column;

pub struct Encoder {
    layout: Layout,
    columns: Vec<String>,
    /// Each feature in use, with the column of each of its items.
    parts: Vec<(&'static Feature, Vec<Option<u32>>)>,
}

fn find(name: &str) -> Result<&'static Feature> {
    let found = catalogue().find(|feature| feature.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| unknown("feature", name, catalogue().map(|feature| feature.name)))
}

impl Encoder {
    /// Every column of the named features.
    pub fn of_features(names: &[String]) -> Result<Self> {
        let columns = names.iter().map(|name| Ok(find(name)?.columns())).collect::<Result<Vec<_>>>()?;
        Self::of_columns(&columns.concat().into_iter().map(Column::numeric).collect::<Vec<_>>())
    }

    /// Exactly these columns, in this order.
    pub fn of_columns(wanted: &[Column]) -> Result<Self> {
        let mut parts: Vec<(&'static Feature, Vec<Option<u32>>)> = Vec::new();
        let mut items: Vec<Vec<String>> = Vec::new();
        let mut columns = Vec::new();
        for (index, column) in wanted.iter().enumerate() {
            let feature = find(column.feature())?;
            let part = parts.iter().position(|(known, _)| known.name == feature.name).unwrap_or_else(|| {
                items.push(feature.columns());
                parts.push((feature, vec![None; items[parts.len()].len()]));
                parts.len() - 1
            });
            let item = items[part].iter().position(|name| name.eq_ignore_ascii_case(&column.name));
            let item = item.ok_or_else(|| unknown("column", &column.name, &items[part]))?;
            require!(parts[part].1[item].replace(index as u32).is_none(), "column `{}` is named twice", column.name);
            columns.push(items[part][item].clone());
        }
        require!(!parts.is_empty(), "no feature is named; `schnap features` lists them");
        let (first, layout) = (parts[0].0.name, parts[0].0.layout);
        for (feature, _) in &parts {
            let name = feature.name;
            require!(
                feature.layout == layout,
                "`{first}` and `{name}` have different labels and cannot share a table; use features of one layout"
            );
        }
        Ok(Self { layout, columns, parts })
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn features(&self) -> Vec<&str> {
        self.parts.iter().map(|(feature, _)| feature.name).collect()
    }

    /// The legal moves that these columns can tell apart.
    pub fn expressible(&self, legal: MoveSet) -> MoveSet {
        if self.layout == Layout::Action { legal.without_closing().without_queen_leads() } else { legal }
    }

    /// Sets `row` to the row of a view in which `action` is made.
    pub fn encode(&self, view: &View, action: Move, row: &mut Vec<Cell>) {
        row.clear();
        for (feature, slots) in &self.parts {
            let mut cells = Cells { slots, row };
            match feature.reading {
                Reading::Number(value) => cells.set(0, value(view)),
                Reading::Group { fill, .. } => fill(view, &mut cells),
                Reading::MoveGroup { fill, .. } => fill(view, action, &mut cells),
            }
        }
        if !row.is_sorted_by_key(|cell| cell.0) {
            row.sort_unstable_by_key(|cell| cell.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::sets::expand;
    use crate::game::testing::random_states;
    use crate::learn::sparse::dense;

    #[test]
    fn any_columns_in_any_order_and_case_hold_the_same_values() {
        let all = Encoder::of_features(&expand("all", &|| unreachable!()).unwrap()).unwrap();
        let picks = [100, 3, 166, 0, 50];
        let some = Encoder::of_columns(&picks.map(|pick| Column::numeric(all.columns()[pick].to_uppercase()))).unwrap();
        let (mut whole, mut part) = (Vec::new(), Vec::new());
        for view in random_states(10).map(|state| state.view(state.to_move())) {
            all.encode(&view, Move::CLOSE, &mut whole);
            some.encode(&view, Move::CLOSE, &mut part);
            assert_eq!(dense(&part, 5), picks.map(|pick| dense(&whole, 167)[pick]));
        }
    }
}
