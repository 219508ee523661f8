//! `schnap.View` and `schnap.Turn`: what one player knows.

use super::pickles::{Reduced, Saved};
use crate::error::Result;
use crate::game::story::Story;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::game::PyGame;
use super::job;
use super::names::{self, Name};
use super::rollouts::{RolloutPlan, Rollouts};
use crate::bots::Spec;
use crate::error::{failed, require};
use crate::game::{Game, MoveSet, Seat, Turn, View};
use crate::input::{limits, within};
use crate::outside::python::native::Retelling;
use crate::random::GameRng;
use crate::search::Worlds;
use crate::stages::players;

/// What one player knows of a deal. It holds no hidden card.
///
/// Pairs have the player's own figure first.
#[pyclass(name = "View", module = "schnap", frozen, subclass)]
pub struct PyView {
    pub view: View,
    /// Only its history for this seat is ever shown.
    story: Option<Game>,
    legal: MoveSet,
    /// Goes up with each call that draws random numbers without a seed.
    next_seed: AtomicU64,
}

#[derive(Serialize, Deserialize)]
pub struct SavedView {
    view: View,
    /// With made-up cards for the hidden ones.
    story: Option<Story>,
    seed: u64,
}

impl PyView {
    fn saved(&self) -> SavedView {
        let story = self.story.and_then(|game| Story::as_seen(&game.history(self.view.seat())));
        SavedView { view: self.view, story, seed: self.next_seed.load(Ordering::Relaxed) }
    }

    pub fn restored(SavedView { view, story, seed }: SavedView) -> Result<Self> {
        Ok(Self::seeded(view, story.as_ref().map(Story::game).transpose()?, seed))
    }

    pub fn new(view: View, story: Option<Game>) -> Self {
        Self::numbered(view, story, 0)
    }

    /// Views of one position draw different random numbers if their numbers differ.
    pub fn numbered(view: View, story: Option<Game>, number: u64) -> Self {
        // Made of what the player sees, so that even the random numbers tell nothing hidden.
        let seed = u64::from(view.hand().0) << 32 | u64::from(view.unseen().0);
        Self::seeded(view, story, seed ^ number)
    }

    fn seeded(view: View, story: Option<Game>, seed: u64) -> Self {
        let is_mover = view.outcome().is_none() && view.to_move() == view.seat();
        let legal = if is_mover { view.legal_moves() } else { MoveSet::EMPTY };
        Self { view, story, legal, next_seed: AtomicU64::new(seed) }
    }

    pub fn legal(&self) -> MoveSet {
        self.legal
    }

    pub fn rng(&self, seed: Option<u64>) -> GameRng {
        // The step is large and odd, so that the views of neighbouring seeds share no numbers.
        const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        GameRng::new(seed.unwrap_or_else(|| self.next_seed.fetch_add(STEP, Ordering::Relaxed)))
    }

    fn both<T>(&self, figure: impl Fn(Seat) -> T) -> (T, T) {
        (figure(self.view.seat()), figure(self.view.seat().other()))
    }

    fn side(&self, seat: Seat) -> &'static str {
        if seat == self.view.seat() { "me" } else { "opponent" }
    }
}

#[pymethods]
impl PyView {
    /// The name of the rule set.
    #[getter]
    fn rules(&self) -> &'static str {
        self.view.rules().name()
    }

    /// The player's seat, 0 or 1.
    #[getter]
    fn seat(&self) -> u8 {
        self.view.seat() as u8
    }

    /// The moves that the player may make now. It is empty when it is not their turn.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> Vec<Name<'py>> {
        names::of_moves(py, self.legal)
    }

    /// The player's cards, such as "AH" for the ace of hearts.
    #[getter]
    fn hand<'py>(&self, py: Python<'py>) -> Vec<Name<'py>> {
        names::of_cards(py, self.view.hand())
    }

    /// The cards that the opponent is known to hold.
    #[getter]
    fn opponent_known<'py>(&self, py: Python<'py>) -> Vec<Name<'py>> {
        names::of_cards(py, self.view.opponent_known())
    }

    /// The cards that may be in the opponent's hand or face down in the stock.
    #[getter]
    fn unseen<'py>(&self, py: Python<'py>) -> Vec<Name<'py>> {
        names::of_cards(py, self.view.unseen())
    }

    /// The trump suit: "C", "D", "H" or "S".
    #[getter]
    fn trump(&self) -> String {
        self.view.trump().to_string()
    }

    /// The face-up card, or None once it is drawn.
    #[getter]
    fn trump_card<'py>(&self, py: Python<'py>) -> Option<Name<'py>> {
        Some(names::of_card(py, self.view.face_up()?))
    }

    /// The cards in the stock, with the face-up one.
    #[getter]
    fn stock_size(&self) -> u8 {
        self.view.stock_size()
    }

    /// 1 while the stock is open, and 2 once it is used up or closed.
    #[getter]
    fn phase(&self) -> u8 {
        if self.view.is_stock_open() { 1 } else { 2 }
    }

    /// Who closed the stock: "me", "opponent" or None.
    #[getter]
    fn closed_by(&self) -> Option<&'static str> {
        Some(self.side(self.view.closed()?.by))
    }

    /// Whether the player leads this trick.
    #[getter]
    fn is_leader(&self) -> bool {
        self.view.leader() == self.view.seat()
    }

    /// The card that has been led to this trick, or None.
    #[getter]
    fn led<'py>(&self, py: Python<'py>) -> Option<Name<'py>> {
        Some(names::of_card(py, self.view.led()?))
    }

    /// The counted points.
    #[getter]
    fn points(&self) -> (u8, u8) {
        self.both(|seat| self.view.points(seat))
    }

    /// The marriage points that wait for a trick.
    #[getter]
    fn pending(&self) -> (u8, u8) {
        self.both(|seat| self.view.pending(seat))
    }

    /// The cards in each player's tricks.
    #[getter]
    fn won<'py>(&self, py: Python<'py>) -> (Vec<Name<'py>>, Vec<Name<'py>>) {
        self.both(|seat| names::of_cards(py, self.view.won(seat)))
    }

    /// The game points that the player won, or minus those lost. None while the deal goes on.
    #[getter]
    fn game_points(&self) -> Option<i8> {
        Some(self.view.outcome()?.value_for(self.view.seat()))
    }

    /// Every move so far, as ("me", "KH") or ("opponent", "AH"). None for a sampled world.
    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> Option<Vec<(&'static str, Name<'py>)>> {
        let history = self.story.as_ref()?.history(self.view.seat());
        let mut moves = Vec::new();
        for (before, action) in history.steps() {
            moves.push((self.side(before.to_move()), names::of_move(py, action)));
        }
        Some(moves)
    }

    /// `n` games that fit all that the player knows, with the hidden cards placed at random.
    #[pyo3(signature = (n, *, seed = None))]
    fn sample_worlds(&self, n: u32, seed: Option<u64>) -> PyResult<Vec<PyGame>> {
        within("the number of worlds", n, 0, limits::SAMPLES)?;
        Ok((0..n).scan(self.rng(seed), |rng, _| Some(self.world(rng))).collect())
    }

    /// One such game.
    #[pyo3(signature = (*, seed = None))]
    fn sample_world(&self, seed: Option<u64>) -> PyGame {
        self.world(&mut self.rng(seed))
    }

    /// Plays `n` random games on from here, each in a newly sampled world.
    ///
    /// They begin with `move` if it is given, and stop after `depth` tricks if that is.
    #[pyo3(signature = (n, r#move = None, *, depth = None, seed = None))]
    fn rollouts(
        &self,
        py: Python<'_>,
        n: usize,
        r#move: Option<&str>,
        depth: Option<u32>,
        seed: Option<u64>,
    ) -> PyResult<Rollouts> {
        let plan = RolloutPlan::new(n, r#move, depth, self.legal)?;
        let worlds = Worlds::new(&self.view);
        plan.play(py, self.view.seat(), &mut self.rng(seed), |rng| worlds.sample(rng))
    }

    /// The move that a bot would make here, such as "expert" or "rdeep:samples=8".
    #[pyo3(signature = (bot, *, seed = None, dir = None))]
    fn choice<'py>(
        &self,
        py: Python<'py>,
        bot: &str,
        seed: Option<u64>,
        dir: Option<std::path::PathBuf>,
    ) -> PyResult<Name<'py>> {
        let mut context = job::context(dir);
        context.chosen_rules = Some(self.view.rules());
        let mut rng = self.rng(seed);
        let action = job::run_here(py, || {
            require!(!self.legal.is_empty(), "the deal is over, or it is the other's turn");
            let turn = match &self.story {
                Some(game) => Turn::in_game(game, None),
                None => Turn::at(&self.view),
            };
            let mut bot = players::lineup(&context, &[Spec::parse(bot)?])?.players[0].bot()?;
            let choice = bot.choose(&turn, &mut rng);
            choice.map_err(|forfeit| failed!("the bot did not move: {forfeit}"))
        })?;
        job::pass_on_remarks(py, &context.console)?;
        Ok(names::of_move(py, action))
    }

    /// It never changes, so the copies of a bot can share it.
    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        Saved::View(self.saved()).reduced(py)
    }

    fn __repr__(&self) -> String {
        let (own, other) = self.points();
        let (hand, trump) = (self.view.hand(), self.view.trump());
        format!("<schnap.View: hand {hand}, trumps {trump}, points {own}:{other}>")
    }
}

impl PyView {
    fn world(&self, rng: &mut GameRng) -> PyGame {
        let state = Worlds::new(&self.view).sample(rng);
        PyGame::of_world(state, rng)
    }
}

/// The view that a bot is given when it must move, with its own random numbers.
#[pyclass(name = "Turn", module = "schnap", frozen, extends = PyView)]
pub struct PyTurn {
    seed: u64,
    match_score: [u8; 2],
    rng: PyOnceLock<Py<PyAny>>,
}

impl PyTurn {
    /// `deal_seed` is the same throughout a deal.
    pub fn new<'py>(
        py: Python<'py>,
        view: View,
        story: Option<Game>,
        match_score: [u8; 2],
        deal_seed: u32,
    ) -> PyResult<Bound<'py, Self>> {
        let moves_made = story.as_ref().map_or(0, |game| game.moves().len());
        let seed = u64::from(deal_seed) << 8 | moves_made as u64;
        Self::of_view(py, PyView::seeded(view, story, seed), seed, match_score)
    }

    pub fn of_view(
        py: Python<'_>,
        view: PyView,
        seed: u64,
        match_score: [u8; 2],
    ) -> PyResult<Bound<'_, Self>> {
        let turn = Self { seed, match_score, rng: PyOnceLock::new() };
        Bound::new(py, PyClassInitializer::from(view).add_subclass(turn))
    }
}

#[pymethods]
impl PyTurn {
    /// A `random.Random` for this move. Draw from it, and the same seed gives the same games.
    #[getter]
    fn rng(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let make =
            || Ok::<_, PyErr>(py.import("random")?.call_method1("Random", (self.seed,))?.unbind());
        Ok(self.rng.get_or_try_init(py, make)?.clone_ref(py))
    }

    /// The game points so far in a match.
    #[getter]
    fn match_score(&self) -> (u8, u8) {
        self.match_score.into()
    }

    fn __reduce__<'py>(this: PyRef<'py, Self>) -> PyResult<Reduced<'py>> {
        let view = this.as_super().saved();
        Saved::Turn { view, seed: this.seed, match_score: this.match_score }.reduced(this.py())
    }

    /// The turn itself, which is a View.
    #[getter]
    fn view(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }
}

/// The turn or the last view that the command's line to a `py:` bot stands for. With a deal's first
/// turn comes the seed of that deal.
#[pyfunction]
pub fn read_retelling<'py>(
    py: Python<'py>,
    line: &[u8],
) -> PyResult<(Bound<'py, PyAny>, Option<u32>)> {
    let retelling: Retelling = serde_json::from_slice(line).map_err(|cause| failed!("{cause}"))?;
    let game = retelling.story.game()?;
    let view = game.state.view(retelling.seat);
    let Some(question) = retelling.question else {
        return Ok((Bound::new(py, PyView::new(view, Some(game)))?.into_any(), None));
    };
    let turn = PyTurn::new(py, view, Some(game), question.match_score, question.seed)?;
    Ok((turn.into_any(), question.is_new_deal.then_some(question.seed)))
}
