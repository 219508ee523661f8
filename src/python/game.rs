//! `schnap.Game`: a deal with all its cards.

use super::pickles::{Reduced, Saved};
use crate::arena::ChosenDeals;
use crate::game::story::Story;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rand::RngCore;
use serde::{Deserialize, Serialize};

use super::names::{self, Name};
use super::rollouts::{RolloutPlan, Rollouts};
use super::view::PyView;
use crate::arena::Dealer;
use crate::error::{Result, bad_input};
use crate::game::record::{Occasion, Record};
use crate::game::{Game, State};
use crate::random::{DEFAULT_SEED, GameRng, Purpose};
use crate::search::Solver;

thread_local! {
    /// A solver's table takes longer to make than an ending takes to solve, so it is kept.
    static SOLVER: std::cell::RefCell<Solver> = std::cell::RefCell::default();
}

/// A deal with all its cards, as the referee sees it.
///
/// `Game(rules, seed, number)` is a deal that no tournament plays, so a bot may learn from it.
/// With `of_tournament=True` it is deal `number` of a tournament with that seed. `cards` gives the
/// deal yourself: "the leader's hand / the follower's / the stock, with the face-up card last".
#[pyclass(name = "Game", module = "schnap")]
pub struct PyGame {
    state: State,
    /// Absent for a sampled world, which has no past.
    story: Option<Game>,
    /// For the rollouts that are given no seed.
    rng: GameRng,
    /// Numbers the views. It does not depend on the cards.
    view_numbers: GameRng,
}

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    state: State,
    story: Option<Story>,
    rng: GameRng,
    view_numbers: GameRng,
}

/// A generator whose numbers differ from all that `parent` goes on to draw.
fn fork(parent: &mut GameRng) -> GameRng {
    GameRng::new(parent.next_u64())
}

impl PyGame {
    pub fn of_world(state: State, rng: &mut GameRng) -> Self {
        let mut rng = fork(rng);
        Self { state, story: None, view_numbers: fork(&mut rng), rng }
    }

    pub fn restored(SavedGame { state, story, rng, view_numbers }: SavedGame) -> Result<Self> {
        Ok(Self { state, story: story.as_ref().map(Story::game).transpose()?, rng, view_numbers })
    }

    fn dealt_by(dealer: &Dealer, number: u64) -> Self {
        let dealt = dealer.deal(number);
        let game = dealt.game;
        let [rng, _] = dealt.generators(game.state.to_move());
        Self { state: game.state, story: Some(game), rng, view_numbers: GameRng::new(0) }
    }
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (
        rules = "vu2023", seed = DEFAULT_SEED, number = 0, *, cards = None, of_tournament = false,
    ))]
    fn new(
        rules: &str,
        seed: u64,
        number: u64,
        cards: Option<&str>,
        of_tournament: bool,
    ) -> Result<Self> {
        let purpose = if of_tournament { Purpose::Tournament } else { Purpose::Environment };
        let mut dealer = Dealer::new(rules.parse()?, seed, purpose);
        if let Some(cards) = cards {
            let chosen = ChosenDeals::fitting(Some(cards.parse()?), None, dealer.rules)?;
            dealer.chosen = Some(chosen.into());
        }
        Ok(Self::dealt_by(&dealer, number))
    }

    /// The name of the rule set.
    #[getter]
    fn rules(&self) -> &'static str {
        self.state.board.rules.name()
    }

    /// The seat that moves next, 0 or 1.
    #[getter]
    fn to_move(&self) -> u8 {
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
    fn play(&mut self, r#move: &str) -> Result<()> {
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

    /// A copy to try moves on. It draws random numbers of its own.
    fn copy(&mut self) -> Self {
        Self { rng: fork(&mut self.rng), view_numbers: fork(&mut self.view_numbers), ..*self }
    }

    fn __copy__(&mut self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&mut self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let Self { state, story, rng, view_numbers } = self;
        let story = story.as_ref().map(Story::whole);
        let saved = SavedGame {
            state: *state,
            story,
            rng: rng.clone(),
            view_numbers: view_numbers.clone(),
        };
        Saved::Game(saved).reduced(py)
    }

    /// What one seat knows. Without `seat`, it is the one that moves next.
    #[pyo3(signature = (seat = None))]
    fn view(&mut self, seat: Option<i64>) -> Result<PyView> {
        let seat = seat.map_or(Ok(self.state.to_move()), names::seat)?;
        Ok(PyView::numbered(self.state.view(seat), self.story, self.view_numbers.next_u64()))
    }

    /// Plays `n` random games on from here, and tells how they went for the seat to move.
    ///
    /// They begin with `move` if it is given, and stop after `depth` tricks if that is.
    #[pyo3(signature = (n, r#move = None, *, depth = None, seed = None))]
    fn rollouts(
        &mut self,
        py: Python<'_>,
        n: usize,
        r#move: Option<&str>,
        depth: Option<u32>,
        seed: Option<u64>,
    ) -> PyResult<Rollouts> {
        let state = self.state;
        let plan = RolloutPlan::new(n, r#move, depth, state.legal_moves())?;
        let mut seeded = seed.map(GameRng::new);
        plan.play(py, state.to_move(), seeded.as_mut().unwrap_or(&mut self.rng), |_| state)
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
            return Err(bad_input!("a sampled world has no past, so it has no record"));
        };
        Ok(serde_json::json!(Record::of(game, Occasion::default())).to_string())
    }

    fn __repr__(&self) -> String {
        let [first, second] = self.state.hands.0;
        let [own, other] = self.state.points().0;
        format!("<schnap.Game: {first} / {second}, trumps {}, points {own}:{other}>", self.trump())
    }
}
