//! The worlds that fit a view: every way to lay out the cards that a player cannot see.

use crate::game::{BySeat, Card, CardSet, State, Stock, View};
use crate::random::GameRng;

/// Room for the 14 cards that can be unseen. With 16, `index % SLOTS` is a cheap way to spare
/// the bounds check.
const SLOTS: usize = 16;

/// The possible worlds behind a view.
///
/// ```
/// use schnap::game::{Deal, Rules, Seat, State};
/// use schnap::{GameRng, Worlds};
///
/// let mut rng = GameRng::new(1);
/// let view = State::new(Rules::Vu2019, &Deal::shuffled(&mut rng, Seat::P1)).view(Seat::P1);
///
/// // A world makes up the hidden cards, and keeps all that the player knows.
/// let world = Worlds::new(&view).sample(&mut rng);
/// assert_eq!(world.hand(Seat::P2).len(), 5);
/// assert_eq!(world.view(Seat::P1), view);
/// ```
#[derive(Clone, Debug)]
pub struct Worlds {
    /// The state with the unseen cards left out.
    known: State,
    view: View,
    /// The unseen cards that the opponent may hold.
    candidates: [Card; SLOTS],
    candidate_count: usize,
    /// The unseen cards that the opponent's replies after closing place in the stock.
    in_stock: CardSet,
    /// How many of the opponent's cards are unseen.
    held: usize,
}

impl Worlds {
    /// The worlds that fit the view.
    #[inline]
    pub fn new(view: &View) -> Self {
        let unseen = view.unseen();
        let in_stock = unseen & view.board.lacks[view.seat.other()];
        let mut candidates = [Card::from_index(0); SLOTS];
        for (slot, card) in candidates.iter_mut().zip((unseen - in_stock).iter()) {
            *slot = card;
        }
        let hands = BySeat::new(view.seat, view.hand, view.opponent_known);
        Self {
            known: State { board: view.board, hands, stock: Stock::default() },
            view: *view,
            candidates,
            candidate_count: (unseen - in_stock).len(),
            in_stock,
            held: unseen.len() - usize::from(view.stock_size().saturating_sub(1)),
        }
    }

    /// One world, each with the same chance.
    #[inline(always)]
    pub fn sample(&self, rng: &mut GameRng) -> State {
        let mut cards = self.candidates;
        for last in 1..self.candidate_count {
            cards.swap(last % SLOTS, rng.below(last as u32 + 1) as usize % SLOTS);
        }
        let (held, face_down) = cards[..self.candidate_count].split_at(self.held);
        self.with(held.iter().copied().collect(), face_down)
    }

    /// The world in which the opponent's unseen cards are `held` and the stock begins with
    /// `face_down`.
    #[inline]
    pub(crate) fn with(&self, held: CardSet, face_down: &[Card]) -> State {
        let mut world = self.known;
        world.hands[self.view.seat.other()] |= held;
        // Only a closed stock has such cards, and nobody draws from it, so their place does not
        // matter.
        for card in self.in_stock.iter() {
            world.stock.put_on_top(card);
        }
        for &card in face_down.iter().rev() {
            world.stock.put_on_top(card);
        }
        world
    }

    /// Every set of unseen cards that the opponent may hold.
    pub(crate) fn holdings(&self) -> impl Iterator<Item = CardSet> + '_ {
        // Each bit of a pick says whether the opponent holds that candidate.
        let picks = (0u32..1 << self.candidate_count)
            .filter(|pick| pick.count_ones() as usize == self.held);
        picks.map(|pick| CardSet(pick).iter().map(|nth| self.candidates[nth.index()]).collect())
    }

    /// The unseen cards that may be anywhere and are not `held`.
    pub(crate) fn rest(&self, held: CardSet) -> Vec<Card> {
        self.candidates[..self.candidate_count]
            .iter()
            .copied()
            .filter(|&card| !held.contains(card))
            .collect()
    }

    /// How many worlds [`Self::for_each`] visits.
    pub(crate) fn count(&self) -> u64 {
        let factorial = |number: usize| (1..=number as u64).product::<u64>();
        let orders = factorial(self.candidate_count) / factorial(self.held);
        if self.view.is_stock_open() {
            orders
        } else {
            orders / factorial(self.candidate_count - self.held)
        }
    }

    /// Every world if there are at most `few`, and else a sample of `samples`.
    pub(crate) fn all_or_sample(&self, few: u64, samples: u32, rng: &mut GameRng) -> Vec<State> {
        if self.count() > few.max(samples.into()) {
            return (0..samples).map(|_| self.sample(rng)).collect();
        }
        let mut worlds = Vec::new();
        self.for_each(|world| worlds.push(*world));
        worlds
    }

    /// Visits every world that plays differently. The order of a closed stock makes no difference.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(&State)) {
        for held in self.holdings() {
            let mut face_down = self.rest(held);
            let fixed = if self.view.is_stock_open() { 0 } else { face_down.len() };
            for_each_order(&mut face_down, fixed, &mut |order| visit(&self.with(held, order)));
        }
    }
}

/// Visits every order of the cards that keeps the first `fixed` in place.
fn for_each_order(cards: &mut [Card], fixed: usize, visit: &mut impl FnMut(&[Card])) {
    if fixed + 1 >= cards.len() {
        return visit(cards);
    }
    for next in fixed..cards.len() {
        cards.swap(fixed, next);
        for_each_order(cards, fixed + 1, visit);
        cards.swap(fixed, next);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::any;

    use super::*;
    use crate::game::Seat;
    use crate::game::testing::{any_game, random_states};
    use crate::input::for_all;

    #[test]
    fn a_sampled_world_gives_the_same_view() {
        for_all(300, (any_game(), any::<u64>()), |(game, seed)| {
            let mut rng = GameRng::new(seed);
            for (state, _) in game.steps() {
                for seat in Seat::BOTH {
                    let view = state.view(seat);
                    let world = Worlds::new(&view).sample(&mut rng);
                    assert_eq!(world.view(seat), view);
                    assert_eq!(world.hand(seat.other()).len(), state.hand(seat.other()).len());
                    assert!((world.hand(seat.other()) & view.board.lacks[seat.other()]).is_empty());
                }
            }
        });
    }

    #[test]
    fn the_true_hand_is_among_the_holdings() {
        for state in random_states(90) {
            let view = state.view(Seat::P1);
            assert!(
                Worlds::new(&view)
                    .holdings()
                    .any(|held| held | view.opponent_known == state.hand(Seat::P2))
            );
        }
    }

    #[test]
    fn sampling_is_uniform_over_the_enumerated_worlds() {
        let late = |view: &View| {
            view.stock_size() == 4 && view.is_stock_open() && view.unseen().len() == 8
        };
        let view = random_states(30).map(|state| state.view(state.to_move())).find(late).unwrap();
        let worlds = Worlds::new(&view);
        let mut counts = HashMap::new();
        worlds.for_each(|world| assert!(counts.insert(*world, 0.0).is_none()));
        assert_eq!((counts.len(), worlds.count()), (8 * 7 * 6, 8 * 7 * 6));

        let mut rng = GameRng::new(2);
        for _ in 0..100 * counts.len() {
            *counts.get_mut(&worlds.sample(&mut rng)).unwrap() += 1.0;
        }
        let chi_square: f64 =
            counts.values().map(|seen: &f64| (seen - 100.0).powi(2) / 100.0).sum();
        assert!((255.0..425.0).contains(&chi_square), "{chi_square} with 335 degrees of freedom");
    }
}
