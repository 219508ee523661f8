//! `schnap.View` and `schnap.Turn`: what one player knows.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Given};
use super::game::PyGame;
use super::names::{self, Name};
use super::pickles::{Reduced, Saved};
use super::rollouts::{RolloutPlan, Rollouts};
use super::{choices, job};
use crate::bots::Spec;
use crate::error::{Result, bad_input, failed, require};
use crate::game::position::Position;
use crate::game::story::Story;
use crate::game::{CardSet, Game, MoveSet, Rules, Seat, State, Turn, View};
use crate::input::{limits, within};
use crate::outside::python::native::Retelling;
use crate::random::GameRng;
use crate::search::Worlds;

const MOST_WORLDS: u64 = 100_000;

/// What one player knows of a deal. It holds no hidden card.
///
/// Pairs have the player's own figure first. Two views are equal if they show the same position; `key`
/// also tells apart the ways to get there.
#[pyclass(name = "View", module = "schnap", frozen, subclass)]
pub struct PyView {
    pub view: View,
    /// Only its history for this seat is ever shown.
    story: Option<Game>,
    legal: MoveSet,
}

#[derive(Serialize, Deserialize)]
pub struct SavedView {
    view: View,
    /// With made-up cards for the hidden ones.
    story: Option<Story>,
}

/// The moves of a view's player, who has none when it is not their turn.
pub fn legal_in(view: &View) -> MoveSet {
    let is_mover = view.outcome().is_none() && view.to_move() == view.seat();
    if is_mover { view.legal_moves() } else { MoveSet::EMPTY }
}

impl PyView {
    fn saved(&self) -> SavedView {
        let story = self.story.and_then(|game| Story::as_seen(&game.history(self.view.seat())));
        SavedView { view: self.view, story }
    }

    pub fn restored(SavedView { view, story }: SavedView) -> Result<Self> {
        Ok(Self::new(view, story.as_ref().map(Story::game).transpose()?))
    }

    pub fn new(view: View, story: Option<Game>) -> Self {
        Self { view, story, legal: legal_in(&view) }
    }

    /// Gives each world the moves so far, as far as the player knows them.
    fn games(&self, worlds: impl Iterator<Item = State>) -> Vec<PyGame> {
        let seen = self
            .story
            .and_then(|game| Story::as_seen(&game.history(self.view.seat()))?.game().ok());
        let with_past = |state| PyGame {
            state,
            story: seen.as_ref().and_then(|seen| seen.leading_to(&state, self.view.seat())),
        };
        worlds.map(with_past).collect()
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

    /// Every move so far, as ("me", "KH") or ("opponent", "AH"). None for a position without its past.
    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> Option<Vec<(&'static str, Name<'py>)>> {
        let history = self.story.as_ref()?.history(self.view.seat());
        let mut moves = Vec::new();
        for (before, action) in history.steps() {
            moves.push((self.side(before.to_move()), names::of_move(py, action)));
        }
        Some(moves)
    }

    /// The information state as a text: the player's first cards, every move, and each card that they
    /// drew. Two views have the same key exactly if the player cannot tell their deals apart.
    #[getter]
    fn key(&self) -> Result<String> {
        let Some(game) = &self.story else {
            return Err(bad_input!("its position came without a `history`, so it has no key"));
        };
        let history = game.history(self.view.seat());
        let (leader, face_up) = history.opening();
        let mut key = format!("{} {face_up} {}", self.view.rules(), self.side(leader));
        let mut held = CardSet::EMPTY;
        let steps = history.steps().map(|(view, action)| (view.hand(), Some(action)));
        for (hand, action) in steps.chain([(self.view.hand(), None)]) {
            key.extend((hand - held).iter().map(|card| format!(" +{card}")));
            key.extend(action.map(|action| format!(" {action}")));
            held = hand;
        }
        Ok(key)
    }

    /// The view of the player to move in a position, as `schnap analyze` reads it.
    #[staticmethod]
    pub fn from_position(position: Given) -> PyResult<Self> {
        let (view, story) =
            arguments::object::<Position>("position", position)?.resolve(Rules::default())?;
        Ok(Self::new(view, story))
    }

    /// `n` games that fit all that the player knows, with the hidden cards placed at random.
    #[pyo3(signature = (n, *, seed = None))]
    fn sample_worlds(
        &self,
        py: Python<'_>,
        n: Given,
        seed: Option<Given>,
    ) -> PyResult<Vec<PyGame>> {
        let count =
            within("the number of worlds", arguments::whole("n", n)?, 0, limits::SAMPLES.into())?;
        let (worlds, rng) =
            (Worlds::new(&self.view), &mut GameRng::new(arguments::seed(py, seed)?));
        Ok(self.games((0..count).map(|_| worlds.sample(rng))))
    }

    /// One such game.
    #[pyo3(signature = (*, seed = None))]
    pub fn sample_world(&self, py: Python<'_>, seed: Option<Given>) -> PyResult<PyGame> {
        let world = Worlds::new(&self.view).sample(&mut GameRng::new(arguments::seed(py, seed)?));
        Ok(self.games([world].into_iter())[0])
    }

    /// How many games fit all that the player knows. The order of a closed stock does not count.
    #[getter]
    fn world_count(&self) -> u64 {
        Worlds::new(&self.view).count()
    }

    /// All of those games, if there are at most 100,000.
    fn worlds(&self) -> Result<Vec<PyGame>> {
        let count = self.world_count();
        require!(
            count <= MOST_WORLDS,
            "this view has {count} worlds, and at most {MOST_WORLDS} are listed; use \
             sample_worlds(n) where world_count is larger"
        );
        let mut all = Vec::new();
        Worlds::new(&self.view).for_each(|world| all.push(*world));
        Ok(self.games(all.into_iter()))
    }

    /// Plays `n` random games on from here, each in a newly sampled world.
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
        let plan = RolloutPlan::new(n, r#move, depth, self.legal)?;
        let worlds = Worlds::new(&self.view);
        plan.play(py, self.view.seat(), &mut GameRng::new(arguments::seed(py, seed)?), |rng| {
            worlds.sample(rng)
        })
    }

    /// The move that a bot would make here, such as "expert" or "ml:top11". The bot is loaded once, and
    /// again when a file that it names has changed.
    #[pyo3(signature = (bot, *, seed = None, dir = None))]
    fn choice<'py>(
        &self,
        py: Python<'py>,
        bot: Given,
        seed: Option<Given>,
        dir: Option<Given>,
    ) -> PyResult<Name<'py>> {
        names::require_turn(self.legal)?;
        let context = job::context(arguments::path("dir", dir)?).under(self.view.rules());
        let spec = Spec::parse(&arguments::text("bot", bot)?)?;
        let rng = &mut GameRng::new(arguments::seed(py, seed)?);
        let action = job::run_here(py, || {
            let turn = match &self.story {
                Some(game) => Turn::in_game(game, None),
                None => Turn::at(&self.view),
            };
            choices::ask(&context, spec, &turn, rng)
        })?;
        job::pass_on_remarks(py, &context.console)?;
        Ok(names::of_move(py, action))
    }

    fn __eq__(&self, other: Given) -> bool {
        other.cast::<Self>().is_ok_and(|other| other.get().view == self.view)
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self.view)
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
        Self::of_view(py, PyView::new(view, story), seed, match_score)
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
