//! Fills a chosen list of columns from a view.

use serde::{Deserialize, Serialize};

use super::catalogue;
use super::expression::vocabulary::Scene;
use super::expression::{Definition, Definitions, Term};
use super::feature::{Cells, Feature, Layout, Reading};
use crate::error::{Result, require};
use crate::game::{Move, MoveSet, View};
use crate::input::names::unknown;
use crate::random::GameRng;
use crate::search::worlds::Worlds;
use crate::tables::sparse::Cell;
use crate::tables::table::Column;

/// What it takes, beyond the names of the columns, to compute them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<Definition>,
    /// The opponent's hand is a random one that fits the view.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sampled_world: bool,
}

#[derive(Clone)]
enum Origin {
    BuiltIn(&'static Feature),
    Defined(Term),
}

/// A feature in use.
struct Part {
    name: String,
    origin: Origin,
    items: Vec<String>,
    /// The table's column for each item.
    slots: Vec<Option<u32>>,
}

pub struct Encoder {
    layout: Layout,
    columns: Vec<String>,
    parts: Vec<Part>,
    extras: Extras,
}

fn find(name: &str, own: &Definitions) -> Result<Part> {
    let built_in = catalogue().map(|feature| (feature.name, Origin::BuiltIn(feature)));
    let known =
        built_in.chain(own.features().map(|(name, term)| (name, Origin::Defined(term.clone()))));
    let found = known.clone().find(|(other, _)| other.eq_ignore_ascii_case(name));
    let (name, origin) =
        found.ok_or_else(|| unknown("feature", name, known.map(|(name, _)| name)))?;
    let items =
        if let Origin::BuiltIn(feature) = origin { feature.columns() } else { vec![name.into()] };
    Ok(Part { name: name.into(), origin, slots: vec![None; items.len()], items })
}

/// Users' features go with either layout of the built-in ones, and have one of their own when they stand alone.
fn common_layout(parts: &[Part]) -> Result<Layout> {
    let mut built_in = parts.iter().filter_map(|part| {
        if let Origin::BuiltIn(feature) = part.origin { Some(feature) } else { None }
    });
    let Some(first) = built_in.next() else { return Ok(Layout::AfterMove) };
    for other in built_in {
        let (a, b) = (first.name, other.name);
        require!(
            first.layout == other.layout,
            "`{a}` and `{b}` have different labels and cannot share a table; use features of one layout"
        );
    }
    Ok(first.layout)
}

impl Encoder {
    /// Every column of the named features.
    pub fn of_features(names: &[String], extras: &Extras) -> Result<Self> {
        let own = Definitions::of_stored(&extras.definitions)?;
        let columns =
            names.iter().map(|name| Ok(find(name, &own)?.items)).collect::<Result<Vec<_>>>()?;
        Self::of_columns(
            &columns.concat().into_iter().map(Column::numeric).collect::<Vec<_>>(),
            extras,
        )
    }

    /// Every column of a list of built-in features and fixed sets.
    pub fn of_list(list: &str) -> Result<Self> {
        Self::of_features(&super::sets::expand(list, &[], &|| Ok(Vec::new()))?, &Extras::default())
    }

    /// Exactly these columns, in this order.
    pub fn of_columns(wanted: &[Column], extras: &Extras) -> Result<Self> {
        let own = Definitions::of_stored(&extras.definitions)?;
        let (mut parts, mut columns) = (Vec::<Part>::new(), Vec::new());
        for (index, column) in wanted.iter().enumerate() {
            let place = parts
                .iter()
                .take_while(|part| !part.name.eq_ignore_ascii_case(column.feature()))
                .count();
            if place == parts.len() {
                parts.push(find(column.feature(), &own)?);
            }
            let part = &mut parts[place];
            let item = part.items.iter().position(|name| name.eq_ignore_ascii_case(&column.name));
            let item = item.ok_or_else(|| unknown("column", &column.name, &part.items))?;
            require!(
                part.slots[item].replace(index as u32).is_none(),
                "column `{}` is named twice",
                column.name
            );
            columns.push(part.items[item].clone());
        }
        require!(!parts.is_empty(), "no feature is named; `schnap features` lists them");
        Ok(Self { layout: common_layout(&parts)?, columns, parts, extras: extras.clone() })
    }

    /// Whether a column depends on who won which cards.
    pub fn needs_tricks(&self) -> bool {
        let is_about_tricks = |definition: &Definition| definition.expression.contains("_won");
        self.parts.iter().any(|part| ["perspective", "cards"].contains(&part.name.as_str()))
            || self.extras.definitions.iter().any(is_about_tricks)
    }

    pub fn extras(&self) -> &Extras {
        &self.extras
    }

    /// The view that rows are taken from: the player's own, or one with a guess at the opponent's hand.
    pub fn outlook(&self, view: &View, rng: &mut GameRng) -> View {
        if !self.extras.sampled_world {
            return *view;
        }
        View { opponent_known: Worlds::new(view).sample(rng).hand(view.seat().other()), ..*view }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn features(&self) -> Vec<&str> {
        self.parts.iter().map(|part| part.name.as_str()).collect()
    }

    /// The legal moves that these columns can tell apart.
    pub fn expressible(&self, legal: MoveSet) -> MoveSet {
        if self.layout == Layout::Action {
            legal.without_closing().without_queen_leads()
        } else {
            legal
        }
    }

    /// Sets `row` to the row of a view in which `action` is made.
    pub fn encode(&self, view: &View, action: Move, row: &mut Vec<Cell>) {
        self.fill(
            &if self.layout == Layout::AfterMove { view.after(action) } else { *view },
            action,
            row,
        );
    }

    /// Whether a row is about a position alone, so that [`Self::encode_position`] can make it.
    pub fn is_positional(&self) -> bool {
        matches!(self.layout, Layout::Position | Layout::AfterMove)
    }

    pub fn encode_position(&self, view: &View, row: &mut Vec<Cell>) {
        debug_assert!(self.is_positional());
        self.fill(view, Move::CLOSE, row);
    }

    fn fill(&self, view: &View, action: Move, row: &mut Vec<Cell>) {
        row.clear();
        let me = if self.layout == Layout::Position { view.to_move() } else { view.seat() };
        for part in &self.parts {
            let mut cells = Cells { slots: &part.slots, row };
            match &part.origin {
                Origin::BuiltIn(feature) => match feature.reading {
                    Reading::Number(value) => cells.set(0, value(view)),
                    Reading::Group { fill, .. } => fill(view, &mut cells),
                    Reading::MoveGroup { fill, .. } => fill(view, action, &mut cells),
                },
                Origin::Defined(Term::Number(value)) => cells.set(0, value(Scene { view, me })),
                Origin::Defined(Term::Cards(_)) => {}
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

    use crate::game::testing::random_states;
    use crate::tables::sparse::dense;

    #[test]
    fn any_columns_in_any_order_and_case_hold_the_same_values() {
        let all = Encoder::of_list("all").unwrap();
        let picks = [100, 3, 166, 0, 50];
        let some = Encoder::of_columns(
            &picks.map(|pick| Column::numeric(all.columns()[pick].to_uppercase())),
            all.extras(),
        )
        .unwrap();
        let (mut whole, mut part) = (Vec::new(), Vec::new());
        for view in random_states(10).map(|state| state.view(state.to_move())) {
            all.encode(&view, Move::CLOSE, &mut whole);
            some.encode(&view, Move::CLOSE, &mut part);
            assert_eq!(dense(&part, 5), picks.map(|pick| dense(&whole, 167)[pick]));
        }
    }
}
