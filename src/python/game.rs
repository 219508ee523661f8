//! `schnap.Game`: a deal with all its cards.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Given};
use super::names::{self, Name};
use super::pickles::{Reduced, Saved};
use super::rollouts::{RolloutPlan, Rollouts};
use super::view::PyView;
use crate::arena::{ChosenDeals, Dealer};
use crate::error::{Result, bad_input};
use crate::game::record::{Occasion, Record};
use crate::game::story::Story;
use crate::game::{Game, State};
use crate::input::within;
use crate::random::{DEFAULT_SEED, GameRng, Purpose};
use crate::search::Solver;

thread_local! {
    /// A solver's table takes longer to make than an ending takes to solve, so it is kept.
    static SOLVER: std::cell::RefCell<Solver> = std::cell::RefCell::default();
}

/// A deal with all its cards, as the referee sees it.
///
/// `Game(rules, seed, number)` is a deal that no tournament plays, so a bot may learn from it.
/// Without a seed or a number, it is a fresh one. With `of_tournament=True` it is deal `number` of a
/// tournament with that seed. `cards` gives the deal yourself: "the leader's hand / the follower's /
/// the stock, with the face-up card last", and ? for cards that are dealt at random.
#[pyclass(name = "Game", module = "schnap")]
#[derive(Clone, Copy)]
pub struct PyGame {
    pub state: State,
    /// Absent for a position that was written down without its past.
    pub story: Option<Game>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    state: State,
    story: Option<Story>,
}

impl PyGame {
    pub fn restored(SavedGame { state, story }: SavedGame) -> Result<Self> {
        Ok(Self { state, story: story.as_ref().map(Story::game).transpose()? })
    }

    pub fn of(game: Game) -> Self {
        Self { state: game.state, story: Some(game) }
    }
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (rules = None, seed = None, number = None, *, cards = None, of_tournament = None))]
    fn new(
        py: Python<'_>,
        rules: Option<Given>,
        seed: Option<Given>,
        number: Option<Given>,
        cards: Option<Given>,
        of_tournament: Option<Given>,
    ) -> PyResult<Self> {
        let of_tournament = arguments::switch("of_tournament", of_tournament)?;
        let (seed, number) = match (seed, arguments::whole_or_none("number", number)?) {
            (None, None) if !of_tournament => {
                // The number decides who leads.
                let fresh = arguments::seed(py, None)?;
                (fresh, GameRng::new(fresh).below(2).into())
            }
            (_, number) => (
                arguments::whole_or_none("seed", seed)?.unwrap_or(DEFAULT_SEED),
                number.unwrap_or(0),
            ),
        };
        let purpose = if of_tournament { Purpose::Tournament } else { Purpose::Environment };
        let mut dealer =
            Dealer::new(arguments::named("rules", rules)?.unwrap_or_default(), seed, purpose);
        if let Some(pattern) = arguments::named("cards", cards)? {
            dealer.chosen = Some(ChosenDeals::fitting(Some(pattern), None, dealer.rules)?.into());
        }
        Ok(Self::of(dealer.deal(number).game))
    }

    /// The game of a record, such as a line of records.jsonl, or only its first `moves`.
    #[staticmethod]
    #[pyo3(signature = (record, *, moves = None))]
    fn from_record(record: Given, moves: Option<Given>) -> PyResult<Self> {
        let mut record: Record = arguments::object("record", record)?;
        if let Some(moves) = arguments::whole_or_none("moves", moves)? {
            record.steps.truncate(within("`moves`", moves, 0, record.steps.len() as u64)? as usize);
            record.ending = None;
        }
        match record.legal_part()? {
            (game, None) => Ok(Self::of(game)),
            (_, Some(illegal)) => Err(illegal.into()),
        }
    }

    /// A game in a position, as `schnap analyze` reads it. Its unseen cards are placed at random.
    #[staticmethod]
    #[pyo3(signature = (position, *, seed = None))]
    fn from_position(py: Python<'_>, position: Given, seed: Option<Given>) -> PyResult<Self> {
        PyView::from_position(position)?.sample_world(py, seed)
    }

    /// The name of the rule set.
    #[getter]
    fn rules(&self) -> &'static str {
        self.state.board.rules.name()
    }

    /// The seat that moves next, 0 or 1.
    #[getter(to_move)]
    fn seat_to_move(&self) -> u8 {
        self.state.to_move() as u8
    }

    /// The moves that may be played now. It is empty once the deal is over.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> Vec<Name<'py>> {
        names::of_moves(py, self.state.legal_moves())
    }

    /// The cards of seat 0 and of seat 1.
    #[getter]
    fn hands<'py>(&self, py: Python<'py>) -> (Vec<Name<'py>>, Vec<Name<'py>>) {
        let [first, second] = self.state.hands.0;
        (names::of_cards(py, first), names::of_cards(py, second))
    }

    /// The trump suit: "C", "D", "H" or "S".
    #[getter]
    fn trump(&self) -> String {
        self.state.board.trump().to_string()
    }

    /// The counted points of seat 0 and of seat 1.
    #[getter]
    fn points(&self) -> (u8, u8) {
        self.state.points().0.into()
    }

    /// Whether the deal has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.state.outcome().is_some()
    }

    /// The seat that won, or None while the deal goes on.
    #[getter]
    fn winner(&self) -> Option<u8> {
        Some(self.state.outcome()?.winner as u8)
    }

    /// What the winner gets, 1 to 3, or None while the deal goes on.
    #[getter]
    fn game_points(&self) -> Option<u8> {
        Some(self.state.outcome()?.game_points)
    }

    /// Plays one of `legal_moves`. Any other move raises InputError and changes nothing.
    fn play(&mut self, r#move: Given) -> PyResult<()> {
        let action = names::legal_move(r#move, self.state.legal_moves())?;
        match &mut self.story {
            Some(game) => {
                game.play_unchecked(action);
                self.state = game.state;
            }
            None => self.state.play_unchecked(action),
        }
        Ok(())
    }

    /// A copy to try moves on.
    fn copy(&self) -> Self {
        *self
    }

    fn __copy__(&self) -> Self {
        *self
    }

    fn __deepcopy__(&self, _memo: Given) -> Self {
        *self
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        Saved::Game(SavedGame { state: self.state, story: self.story.as_ref().map(Story::whole) })
            .reduced(py)
    }

    /// What one seat knows. Without `seat`, it is the one that moves next.
    #[pyo3(signature = (seat = None))]
    fn view(&self, seat: Option<Given>) -> PyResult<PyView> {
        let seat = arguments::whole_or_none("seat", seat)?
            .map_or(Ok(self.state.to_move()), names::seat)?;
        Ok(PyView::new(self.state.view(seat), self.story))
    }

    /// Plays `n` random games on from here, and tells how they went for the seat to move.
    ///
    /// They begin with `move` if it is given, and stop after `depth` tricks if that is.
    #[pyo3(signature = (n, r#move = None, *, depth = None, seed = None))]
    fn rollouts(
        &self,
        py: Python<'_>,
        n: Given,
        r#move: Option<Given>,
        depth: Option<Given>,
        seed: Option<Given>,
    ) -> PyResult<Rollouts> {
        let state = self.state;
        let plan = RolloutPlan::new(n, r#move, depth, state.legal_moves())?;
        plan.play(py, state.to_move(), &mut GameRng::new(arguments::seed(py, seed)?), |_| state)
    }

    /// Each legal move's exact game points for the seat to move, if both see all cards and play
    /// perfectly. A loss is negative.
    fn solve<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let state = self.state;
        let values: Vec<_> = py.detach(|| {
            SOLVER.with_borrow_mut(|solver| {
                let moves = state.legal_moves().iter();
                moves.map(|action| (action, solver.move_value(&state, action))).collect()
            })
        });
        let by_move = PyDict::new(py);
        for (action, value) in values {
            by_move.set_item(names::of_move(py, action), value)?;
        }
        Ok(by_move)
    }

    /// The deal so far as one line of JSON, which `schnap replay` and `schnap analyze` read.
    fn record(&self) -> Result<String> {
        let Some(game) = &self.story else {
            return Err(bad_input!("its position came without a `history`, so it has no record"));
        };
        Ok(serde_json::json!(Record::of(game, Occasion::default())).to_string())
    }

    fn __repr__(&self) -> String {
        let [first, second] = self.state.hands.0;
        let [own, other] = self.state.points().0;
        format!("<schnap.Game: {first} / {second}, trumps {}, points {own}:{other}>", self.trump())
    }
}
