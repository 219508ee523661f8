//! How likely each of the opponent's possible hands is, given their moves so far.
//!
//! It follows every hand that they may have been dealt through the deal (Bayes's rule). A draw
//! splits a hand into one for each card, and a move weighs it by how likely the actor makes that
//! move with it. A deal has at most a few thousand such hands, so nothing is sampled.

use crate::bots::Actor;
use crate::game::{CardSet, Move, State, Turn, View};
use crate::learn::Network;
use crate::random::GameRng;
use crate::search::Worlds;

/// We take the opponent to choose among the moves within about this of the actor's best.
const TEMPERATURE: f32 = 0.03;
/// We also take this share of their moves to be random, so that no surprise rules a hand out.
const WHIM: f32 = 0.1;

/// A world, and its share of the chance. The order of its stock has no meaning.
#[derive(Clone, Copy)]
pub struct LikelyWorld {
    pub state: State,
    pub weight: f32,
}

/// One world for each hand that the opponent may hold.
pub struct Belief {
    pub worlds: Vec<LikelyWorld>,
}

/// A hand that the opponent may hold. Only the ratios between weights matter.
#[derive(Clone, Copy)]
struct Guess {
    hand: CardSet,
    weight: f32,
}

impl Belief {
    /// All hands are equally likely.
    pub fn even(view: &View) -> Self {
        let guess = |held| Guess { hand: held | view.opponent_known(), weight: 1.0 };
        Self::of(view, &Worlds::new(view).holdings().map(guess).collect::<Vec<_>>())
    }

    /// The hands are weighted by the opponent's moves, if the deal so far is known.
    pub fn from_moves(turn: &Turn, network: &Network, actor: &mut Actor) -> Self {
        let now = turn.view();
        let Some(history) = turn.history() else { return Self::even(&now) };
        let steps: Vec<(View, Move)> = history.steps().collect();
        Self::of(&now, &follow_deal(&now, &steps, network, actor))
    }

    fn of(view: &View, guesses: &[Guess]) -> Self {
        let layouts = Worlds::new(view);
        let total: f32 = guesses.iter().map(|guess| guess.weight).sum();
        let mut worlds = Vec::new();
        for guess in guesses {
            let held = guess.hand - view.opponent_known();
            let state = layouts.with(held, &layouts.rest(held));
            worlds.push(LikelyWorld { state, weight: guess.weight / total });
        }
        Self { worlds }
    }

    /// So many worlds, each about as often as it is likely.
    pub fn sample(&self, count: usize, rng: &mut GameRng) -> Vec<LikelyWorld> {
        // Lay the weights end to end, and take a world at even steps from a random start.
        let step = 1.0 / count as f64;
        let mut place = step * rng.fraction();
        let mut passed = 0.0;
        let mut sample = Vec::with_capacity(count);
        for (index, world) in self.worlds.iter().enumerate() {
            passed += f64::from(world.weight);
            // Rounding can leave the sum a little short of 1.
            let is_last = index + 1 == self.worlds.len();
            while sample.len() < count && (place < passed || is_last) {
                sample.push(LikelyWorld { weight: step as f32, ..*world });
                place += step;
            }
        }
        sample
    }
}

/// The hands that the opponent may hold after these steps, each a move with our view before it.
fn follow_deal(
    now: &View,
    steps: &[(View, Move)],
    network: &Network,
    actor: &mut Actor,
) -> Vec<Guess> {
    let mut pool = cards_that_came(now, steps);
    let mut guesses = vec![Guess { hand: CardSet::EMPTY, weight: 1.0 }];
    for _ in 0..5 {
        guesses = after_draw(&guesses, pool);
    }
    for (index, (view, action)) in steps.iter().enumerate() {
        if view.to_move() != now.seat() {
            guesses = after_move(&guesses, view, *action, network, actor);
            pool -= cards_given_up(view, *action);
        }
        let next = steps.get(index + 1).map_or(now, |(view, _)| view);
        if next.stock_size() < view.stock_size() {
            guesses = after_draw(&guesses, pool);
        }
    }
    guesses.retain(|guess| (now.opponent_known() - guess.hand).is_empty());
    guesses
}

/// The card that leaves the hand with this move, if one does.
fn cards_given_up(view: &View, action: Move) -> CardSet {
    if action == Move::EXCHANGE {
        return CardSet::only(view.board.trump_jack());
    }
    action.card().into_iter().collect()
}

/// The cards that the opponent may have been dealt or drawn, by all that we know now.
fn cards_that_came(now: &View, steps: &[(View, Move)]) -> CardSet {
    let opponent = now.seat().other();
    let mut cards = now.opponent_known() | (now.unseen() - now.board.lacks[opponent]);
    // Going back, an exchange comes after the play of the card that it brought.
    for (view, action) in steps.iter().rev().filter(|(view, _)| view.to_move() == opponent) {
        cards |= cards_given_up(view, *action);
        if *action == Move::EXCHANGE {
            cards -= CardSet::only(view.board.trump_card);
        }
    }
    cards
}

/// Each hand with one more card from the pool. Equal hands are joined.
fn after_draw(guesses: &[Guess], pool: CardSet) -> Vec<Guess> {
    let mut drawn = Vec::new();
    for guess in guesses {
        for card in (pool - guess.hand).iter() {
            drawn.push(Guess { hand: guess.hand | CardSet::only(card), ..*guess });
        }
    }
    drawn.sort_by_key(|guess| guess.hand.0);

    let mut joined = Vec::new();
    for equals in drawn.chunk_by(|a, b| a.hand == b.hand) {
        let weight = equals.iter().map(|guess| guess.weight).sum();
        joined.push(Guess { hand: equals[0].hand, weight });
    }
    joined
}

/// The hands that allow the opponent's move, as they are after it. `ours` is our view before it.
fn after_move(
    guesses: &[Guess],
    ours: &View,
    action: Move,
    network: &Network,
    actor: &mut Actor,
) -> Vec<Guess> {
    let opponent_known = ours.board.known_hand(ours.seat());
    let mut views = Vec::new();
    let mut weights = Vec::new();
    for &Guess { hand, weight } in guesses {
        let theirs = View { board: ours.board, seat: ours.to_move(), hand, opponent_known };
        if theirs.legal_moves().contains(action) {
            views.push(theirs);
            weights.push(weight);
        }
    }

    let mut after = Vec::new();
    for ((view, ratings), weight) in views.iter().zip(actor.rate(network, &views)).zip(weights) {
        let nth = view.legal_moves().place_of(action);
        let chances = ratings.chances(TEMPERATURE);
        let chance = (1.0 - WHIM) * chances[nth] + WHIM / chances.len() as f32;

        let mut hand = view.hand() - cards_given_up(view, action);
        if action == Move::EXCHANGE {
            hand |= CardSet::only(view.board.trump_card);
        }
        after.push(Guess { hand, weight: weight * chance });
    }
    after
}
