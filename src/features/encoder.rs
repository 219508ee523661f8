//! Fills a chosen list of columns from a view.

use serde::{Deserialize, Serialize};

use super::expression::Definition;
use super::expression::vocabulary::Uses;
use super::feature::{Cells, Layout};
use super::naming::built_in_name;
use super::side::suits_by_role;
use super::{
    Arguments, Call, Definitions, Feature, FeatureSide, PythonFile, Scene, Term, catalogue,
};
use crate::error::{Result, require};
use crate::game::{Move, MoveSet, View};
use crate::input::unknown;
use crate::random::GameRng;
use crate::search::Worlds;
use crate::tables::{Cell, Column};

#[cfg(feature = "python")]
use crate::game::SuitOrder;

/// What it takes, beyond the names of the columns, to compute them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<Definition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python: Option<PythonFile>,
    /// The opponent's hand is a random one that fits the view.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sampled_world: bool,
    pub side: FeatureSide,
}

/// What columns mean if nothing is said about them. Their own names can still tell more.
impl Default for Extras {
    fn default() -> Self {
        Self {
            definitions: Vec::new(),
            python: None,
            sampled_world: false,
            side: FeatureSide::unnamed(),
        }
    }
}

impl Extras {
    /// The side of a table with these columns, whose names tell it even if `self` does not.
    pub fn side_of(&self, columns: &[Column]) -> FeatureSide {
        Encoder::of_columns(columns, self).map_or(self.side, |encoder| encoder.side())
    }
}

/// The end of every column that is taken on a sampled world. So a table still tells that without
/// its `.meta.json`, and so does a scikit-learn model that was fitted on it.
const SAMPLED_ENDING: &str = ".sampled";

/// A column's name without that ending, and the ending if it has it.
fn split_sampled(column: &str) -> (&str, &'static str) {
    match column.rsplit_once('.') {
        Some((start, end)) if end.eq_ignore_ascii_case(&SAMPLED_ENDING[1..]) => {
            (start, SAMPLED_ENDING)
        }
        _ => (column, ""),
    }
}

/// Where a feature's values come from.
enum Formula {
    BuiltIn(&'static Feature),
    Own {
        term: Term,
        uses: Uses,
    },
    /// The function at this place in the Python file.
    Python {
        place: usize,
        takes_move: bool,
    },
}

/// A feature that fills some of the table's columns.
struct UsedFeature {
    name: String,
    formula: Formula,
    /// The names of all of its columns, in the table or not.
    items: Vec<String>,
    /// The table's column for each item.
    slots: Vec<Option<u32>>,
}

/// Turns views into the rows of one table.
pub struct Encoder {
    layout: Layout,
    columns: Vec<String>,
    features: Vec<UsedFeature>,
    /// Whether any of the features is a Python function.
    calls_python: bool,
    /// Whether some of the twenty features are taken from the mover's side.
    orders_suits: bool,
    extras: Extras,
}

impl UsedFeature {
    fn new(name: String, formula: Formula, side: FeatureSide) -> Self {
        let items = match formula {
            Formula::BuiltIn(feature) => feature.columns_as(&name, side),
            Formula::Own { .. } | Formula::Python { .. } => vec![name.clone()],
        };
        Self { name, formula, slots: vec![None; items.len()], items }
    }

    /// The feature of this name, in any letter case, with no column in the table yet.
    fn find(wanted: &str, definitions: &Definitions, side: FeatureSide) -> Result<Self> {
        if let Some((name, term)) =
            definitions.features().find(|(name, _)| name.eq_ignore_ascii_case(wanted))
        {
            let formula = Formula::Own { term: term.clone(), uses: definitions.uses(name) };
            return Ok(Self::new(name.into(), formula, side));
        }
        for (place, function) in definitions.functions().iter().enumerate() {
            if function.name.eq_ignore_ascii_case(wanted) {
                let formula = Formula::Python { place, takes_move: function.takes_move };
                return Ok(Self::new(function.name.clone(), formula, side));
            }
        }

        // `builtin:NAME` is known only beside a user's NAME. Without that definition, a column
        // NAME in the same table would be taken for the built-in feature.
        let own = definitions.feature_names();
        let mut known = Vec::new();
        for feature in catalogue() {
            let name = built_in_name(feature.name, &own);
            if name.eq_ignore_ascii_case(wanted) {
                return Ok(Self::new(name, Formula::BuiltIn(feature), side));
            }
            known.push(name);
        }
        Err(unknown("feature", wanted, known.iter().map(String::as_str).chain(own)))
    }

    /// What its expression reads. Other features have none.
    fn uses(&self) -> Uses {
        match self.formula {
            Formula::Own { uses, .. } => uses,
            Formula::BuiltIn(_) | Formula::Python { .. } => Uses::default(),
        }
    }

    fn has_two_sides(&self) -> bool {
        matches!(self.formula, Formula::BuiltIn(feature) if feature.has_two_sides())
    }

    fn is_function_of_a_move(&self) -> bool {
        matches!(self.formula, Formula::Python { takes_move: true, .. })
    }

    /// Puts one of its items in the table's column `index`, and gives the item's usual spelling.
    fn assign(&mut self, column: &str, index: usize) -> Result<String> {
        let Some(item) = self.items.iter().position(|name| name.eq_ignore_ascii_case(column))
        else {
            return Err(unknown("column", column, &self.items));
        };
        require!(self.slots[item].is_none(), "column `{column}` is named twice");
        self.slots[item] = Some(index as u32);
        Ok(self.items[item].clone())
    }
}

/// Users' features take the layout of the built-in ones. Alone, they have a layout of their own.
fn common_layout(features: &[UsedFeature], side: FeatureSide) -> Result<Layout> {
    let mut built_in = features.iter().filter_map(|used| match used.formula {
        Formula::BuiltIn(feature) => Some(feature),
        Formula::Own { .. } | Formula::Python { .. } => None,
    });
    let Some(first) = built_in.next() else { return Ok(Layout::AfterMove) };
    for other in built_in {
        require!(
            first.layout == other.layout,
            "`{}` and `{}` have different labels and cannot share a table; \
             use features of one layout",
            first.name,
            other.name
        );
    }
    if first.has_two_sides() && side == FeatureSide::Mover {
        return Ok(Layout::AfterMove);
    }
    if let Some(of_move) = features.iter().find(|used| used.is_function_of_a_move()) {
        require!(
            first.layout != Layout::Position,
            "`{}` takes a move, but a table with `{}` has positions without moves; use \
             --side mover, or --features own, state-action or relative",
            of_move.name,
            first.name
        );
    }
    Ok(first.layout)
}

/// The position from the side of the player to move, as far as the view's own player knows it.
fn of_the_player_to_move(view: &View) -> View {
    let seat = view.to_move();
    let hand = view.known_hand(seat);
    View { seat, hand, opponent_known: view.known_hand(seat.other()), ..*view }
}

impl Encoder {
    /// Every column of the named features.
    pub fn of_features(names: &[String], extras: &Extras) -> Result<Self> {
        let definitions = Definitions::of_extras(extras)?;
        let ending = if extras.sampled_world { SAMPLED_ENDING } else { "" };
        let mut columns = Vec::new();
        for name in names {
            let feature = UsedFeature::find(name, &definitions, extras.side)?;
            columns.extend(feature.items.iter().map(|item| Column::numeric(item.clone() + ending)));
        }
        Self::of_columns(&columns, extras)
    }

    /// Every column of a list of built-in features and fixed sets.
    pub fn of_list(list: &str) -> Result<Self> {
        let names = super::sets::expand(list, &[], &|| Ok(Vec::new()))?;
        Self::of_features(&names, &Extras::default())
    }

    /// Exactly these columns, in this order. Their names can tell the mover's side, and a
    /// sampled world.
    pub fn of_columns(wanted: &[Column], extras: &Extras) -> Result<Self> {
        require!(!wanted.is_empty(), "no feature is named; `schnap features` lists them");
        let definitions = Definitions::of_extras(extras)?;

        let mut extras = extras.clone();
        for column in wanted {
            let (name, ending) = split_sampled(&column.name);
            extras.sampled_world |= !ending.is_empty();
            if FeatureSide::of_column(name) == FeatureSide::Mover {
                extras.side = FeatureSide::Mover;
            }
        }

        let mut features: Vec<UsedFeature> = Vec::new();
        let mut columns = Vec::new();
        for (index, column) in wanted.iter().enumerate() {
            let name = column.feature();
            let place = match features.iter().position(|used| used.name.eq_ignore_ascii_case(name))
            {
                Some(place) => place,
                None => {
                    features.push(UsedFeature::find(name, &definitions, extras.side)?);
                    features.len() - 1
                }
            };
            let (item, ending) = split_sampled(&column.name);
            columns.push(features[place].assign(item, index)? + ending);
        }

        let layout = common_layout(&features, extras.side)?;
        let calls_python =
            features.iter().any(|used| matches!(used.formula, Formula::Python { .. }));
        let orders_suits =
            extras.side == FeatureSide::Mover && features.iter().any(UsedFeature::has_two_sides);
        Ok(Self { layout, columns, features, calls_python, orders_suits, extras })
    }

    /// Whether a column depends on who won which cards.
    pub fn needs_tricks(&self) -> bool {
        self.features.iter().any(|used| match used.formula {
            Formula::BuiltIn(feature) => feature.needs_tricks(),
            Formula::Own { uses, .. } => uses.tricks,
            // There is no telling what a function looks at.
            Formula::Python { .. } => true,
        })
    }

    /// Refuses a written position that does not tell enough of its past for these columns.
    pub fn require_history(&self, view: &View) -> Result<()> {
        if view.has_history() {
            return Ok(());
        }
        let has_replies_since_closing = view.closed().is_some() && view.hand().len() < 5;
        for used in &self.features {
            let uses = used.uses();
            require!(
                !(uses.last_trick || uses.forced_replies && has_replies_since_closing),
                "the feature `{}` needs the moves so far, which the position does not tell; give \
                 it as a file with `history`",
                used.name
            );
        }
        Ok(())
    }

    /// Whether the columns' names alone prove what they hold, when no definitions came with them.
    ///
    /// A user's feature may be called `trump_count` too. It cannot have a dot in its name, and it
    /// is not part of a built-in set.
    pub fn is_told_by_names(&self) -> bool {
        let has_bare_name = self.columns.iter().any(|name| !split_sampled(name).0.contains('.'));
        !has_bare_name || super::sets::is_fixed_set(&self.features())
    }

    /// Whether any column holds other values on the other side.
    pub fn depends_on_side(&self) -> bool {
        self.features.iter().any(|used| used.has_two_sides() || used.uses().sign)
    }

    pub fn side(&self) -> FeatureSide {
        self.extras.side
    }

    /// Whether any of the twenty features is among them, for which the side matters.
    pub fn has_two_sides(&self) -> bool {
        self.features.iter().any(UsedFeature::has_two_sides)
    }

    /// The Python file that some of the columns come from, if any do.
    pub fn python_file(&self) -> Option<&PythonFile> {
        self.extras.python.as_ref().filter(|_| self.calls_python)
    }

    pub fn extras(&self) -> &Extras {
        &self.extras
    }

    /// The view that rows are taken from: the player's own, or one with a guess at the opponent's
    /// hand.
    pub fn outlook(&self, view: &View, rng: &mut GameRng) -> View {
        if !self.extras.sampled_world {
            return *view;
        }
        let world = Worlds::new(view).sample(rng);
        View { opponent_known: world.hand(view.seat().other()), ..*view }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn features(&self) -> Vec<&str> {
        self.features.iter().map(|used| used.name.as_str()).collect()
    }

    /// The legal moves that these columns can tell apart.
    pub fn expressible(&self, legal: MoveSet) -> MoveSet {
        match self.layout {
            Layout::Action => legal.without_closing().with_one_lead_a_marriage(),
            // Without a column for it, closing would look like a free move that costs no card.
            Layout::AfterMove if self.side() == FeatureSide::Mover && !self.shows_closing() => {
                legal.without_closing()
            }
            Layout::AfterMove | Layout::Position | Layout::Choice => legal,
        }
    }

    /// The expressible moves. Of those that a model rates alike, it plays the first.
    pub fn candidates(&self, legal: MoveSet) -> impl Iterator<Item = Move> + use<> {
        let moves = self.expressible(legal);
        // Without a column for pending points, a marriage has the row of its card led alone.
        let first =
            if self.side() == FeatureSide::Mover { moves.declarations() } else { MoveSet::EMPTY };
        first.iter().chain((moves - first).iter())
    }

    fn shows_closing(&self) -> bool {
        self.features.iter().any(|used| used.uses().closing)
    }

    /// On the mover's side the player is always `p1`, so no feature needs `sign`.
    #[inline]
    fn seated(&self, view: &View) -> View {
        if self.side() == FeatureSide::Mover { view.in_first_seat() } else { *view }
    }

    /// Sets `row` to the row of a view in which `action` is made. Only a Python feature can fail.
    pub fn encode(&self, view: &View, action: Move, row: &mut Vec<Cell>) -> Result<()> {
        let view = &self.seated(view);
        let shown = if self.layout == Layout::AfterMove { view.after(action) } else { *view };
        self.fill(&shown, Some(action), row);
        self.add_python(&shown, Some((view, action)), row)
    }

    /// Whether a row is about a position alone, so that [`Self::encode_position`] can make it.
    pub fn is_positional(&self) -> bool {
        let takes_move =
            self.calls_python && self.features.iter().any(UsedFeature::is_function_of_a_move);
        matches!(self.layout, Layout::Position | Layout::AfterMove) && !takes_move
    }

    /// Sets `row` to the row of a view as it is.
    pub fn encode_position(&self, view: &View, row: &mut Vec<Cell>) -> Result<()> {
        debug_assert!(self.is_positional());
        let view = &self.seated(view);
        self.fill(view, None, row);
        self.add_python(view, None, row)
    }

    /// Adds the columns of Python functions. `made` is the move, with the view before it.
    #[inline]
    fn add_python(
        &self,
        shown: &View,
        made: Option<(&View, Move)>,
        row: &mut Vec<Cell>,
    ) -> Result<()> {
        match self.python_file() {
            Some(file) => self.call_functions(file, shown, made, row),
            None => Ok(()),
        }
    }

    #[cold]
    fn call_functions(
        &self,
        file: &PythonFile,
        shown: &View,
        made: Option<(&View, Move)>,
        row: &mut Vec<Cell>,
    ) -> Result<()> {
        let of_view = match self.layout {
            Layout::Position => Arguments::Position(of_the_player_to_move(shown)),
            Layout::AfterMove => Arguments::Position(*shown),
            Layout::Action | Layout::Choice => Arguments::Turn(*shown),
        };
        let mut calls = Vec::new();
        let mut called = Vec::new();
        for used in &self.features {
            let Formula::Python { place, takes_move } = used.formula else { continue };
            let arguments = match made {
                _ if !takes_move => of_view,
                Some((before, action)) => Arguments::Move(*before, action),
                None => continue,
            };
            calls.push(Call { place, arguments });
            called.push(used);
        }

        for (used, value) in called.iter().zip(file.values(&calls)?) {
            Cells { slots: &used.slots, row }.set(0, value);
        }
        row.sort_unstable_by_key(|&(column, _)| column);
        Ok(())
    }

    fn fill(&self, view: &View, action: Option<Move>, row: &mut Vec<Cell>) {
        row.clear();
        let me = if self.layout == Layout::Position { view.to_move() } else { view.seat() };
        // The user's own features name real cards, so only the built-in ones get other suits.
        let by_role;
        let mut for_built_in = view;
        if self.orders_suits {
            by_role = view.with_suits_in(suits_by_role(view));
            for_built_in = &by_role;
        }

        for used in &self.features {
            let mut cells = Cells { slots: &used.slots, row };
            match &used.formula {
                Formula::BuiltIn(feature) => {
                    let scene = Scene { view: for_built_in, me };
                    feature.fill(scene, self.side(), action, &mut cells);
                }
                Formula::Own { term: Term::Number(value), .. } => {
                    cells.set(0, value(Scene { view, me }))
                }
                Formula::Own { term: Term::Cards(_), .. } | Formula::Python { .. } => {}
            }
        }

        if !row.is_sorted_by_key(|&(column, _)| column) {
            row.sort_unstable_by_key(|&(column, _)| column);
        }
    }
}

/// What a learner needs that sees a view, and then picks an action.
#[cfg(feature = "python")]
impl Encoder {
    /// The names that the columns give the suits of a view.
    pub(crate) fn suit_order(&self, view: &View) -> SuitOrder {
        match self.layout {
            Layout::Choice => super::Relative::new(view).suit_order(),
            _ if self.orders_suits => suits_by_role(view),
            _ => SuitOrder::REAL,
        }
    }

    /// The row for a view before its player has chosen a move. Columns about that move are 0.
    pub fn observe(&self, view: &View, row: &mut Vec<Cell>) -> Result<()> {
        let view = &self.seated(view);
        self.fill(view, None, row);
        self.add_python(view, None, row)
    }

    /// Whether any column can be other than 0 before the move is chosen.
    pub fn can_observe(&self) -> bool {
        self.features.iter().any(|used| match used.formula {
            Formula::BuiltIn(feature) => !["option", "reply"].contains(&feature.name),
            _ => !used.is_function_of_a_move(),
        })
    }

    /// Whether the rows of a view's moves can differ.
    pub fn tells_moves_apart(&self) -> bool {
        self.features() != ["situation"]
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
        let mut whole = Vec::new();
        let mut part = Vec::new();
        for view in random_states(10).map(|state| state.view(state.to_move())) {
            all.encode(&view, Move::CLOSE, &mut whole).unwrap();
            some.encode(&view, Move::CLOSE, &mut part).unwrap();
            assert_eq!(dense(&part, 5), picks.map(|pick| dense(&whole, 167)[pick]));
        }
    }

    #[test]
    fn only_columns_that_read_a_players_tricks_need_them() {
        let text = "mine = my_won\ntaken = count(mine)\nhas_won = 1\nperspective = has_won";
        let definitions = Definitions::parse(text, "f").unwrap().stored().to_vec();
        let extras = Extras { definitions, ..Extras::default() };
        let needs =
            |name: &str| Encoder::of_features(&[name.into()], &extras).unwrap().needs_tricks();
        assert!(needs("taken") && needs("builtin:perspective"));
        assert!(!needs("perspective"));
    }

    #[test]
    fn a_table_that_lost_its_definitions_is_not_taken_for_built_in_columns() {
        let columns = ["builtin:trump_count", "high_cards"].map(Column::numeric);
        assert!(Encoder::of_columns(&columns, &Extras::default()).is_err());
    }
}
