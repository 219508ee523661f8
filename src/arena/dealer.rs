//! Deals by number. A deal and its players' random numbers depend on the seed and that number
//! alone, so results are the same for any thread count and any order of play.

use super::ChosenDeals;
use rand::RngCore;
use std::sync::Arc;

use crate::game::{Deal, Game, Rules, Seat};
use crate::random::{GameRng, Purpose, stream};

/// Makes the deal with any number. Each purpose has deals of its own.
#[derive(Clone)]
pub struct Dealer {
    pub rules: Rules,
    pub seed: u64,
    pub purpose: Purpose,
    pub starts_in_phase_two: bool,
    /// Absent if the whole deck is shuffled.
    pub chosen: Option<Arc<ChosenDeals>>,
}

/// A game that is ready for its players.
#[derive(Clone, Copy)]
pub struct Dealt {
    pub game: Game,
    /// By seating, then by player.
    seeds: [[u64; 2]; 2],
}

impl Dealt {
    /// The generators of both players when the first sits in `seating`.
    #[inline]
    pub fn generators(&self, seating: Seat) -> [GameRng; 2] {
        let [first, second] = self.seeds[seating as usize];
        [GameRng::new(first), GameRng::new(second)]
    }
}

impl Dealer {
    pub fn new(rules: Rules, seed: u64, purpose: Purpose) -> Self {
        Self { rules, seed, purpose, starts_in_phase_two: false, chosen: None }
    }

    /// Random numbers for this number that have nothing to do with any deal or its players.
    pub fn spare_generator(&self, number: u64) -> GameRng {
        let mut rng = stream(self.seed, self.purpose, number);
        rng.set_stream(1);
        GameRng::new(rng.next_u64())
    }

    /// The first leader alternates with the number.
    #[inline]
    pub fn deal(&self, number: u64) -> Dealt {
        let mut rng = stream(self.seed, self.purpose, number);
        let seeds = [[rng.next_u64(), rng.next_u64()], [rng.next_u64(), rng.next_u64()]];
        let leader = Seat::P1.flipped_if(number % 2 == 1);
        loop {
            let deal = match &self.chosen {
                Some(chosen) => chosen.deal(number, self.rules, &mut rng),
                None => Deal::shuffled(&mut rng, leader),
            };
            let mut game = Game::new(self.rules, deal);
            if !self.starts_in_phase_two
                || reach_phase_two(&mut game, &mut GameRng::new(rng.next_u64()))
            {
                return Dealt { game, seeds };
            }
        }
    }
}

/// Plays at random until the stock is used up. False if the deal ends first.
fn reach_phase_two(game: &mut Game, rng: &mut GameRng) -> bool {
    game.starts_in_phase_two = true;
    while game.state.board.stock_size > 0 && game.state.outcome().is_none() {
        game.play_unchecked(game.state.legal_moves().without_closing().choose(rng));
    }
    game.state.outcome().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_in_phase_two_has_level_points_and_full_hands() {
        let dealer = Dealer {
            starts_in_phase_two: true,
            ..Dealer::new(Rules::Standard, 1, Purpose::Tournament)
        };
        for number in 0..200 {
            let state = dealer.deal(number).game.state;
            let tricks = (state.board.won.0[0] | state.board.won.0[1]).points();
            assert_eq!(
                (
                    state.board.stock_size,
                    state.board.pending.0,
                    state.hands.0.map(|hand| hand.len())
                ),
                (0, [0, 0], [5, 5])
            );
            assert!(
                state.points().0[0] == state.points().0[1] && state.points().0[0] >= tricks / 2
            );
        }
    }

    #[test]
    fn training_and_tournaments_never_share_deals() {
        let first = |purpose| Dealer::new(Rules::Vu2019, 1, purpose).deal(0).game.deal;
        assert_eq!(first(Purpose::Dataset), first(Purpose::Dataset));
        assert_ne!(first(Purpose::Dataset), first(Purpose::Tournament));
    }
}
