//! The exact game points of any position with all cards open, under every rule set.
//!
//! The search asks only "does the leader get at least this much?", a trick at a time. It remembers
//! answers across moves and worlds, and tries first the cards that succeeded before.

mod ending;
mod node;
mod table;
mod tricks;

use self::node::Node;
use self::table::MemoTable;
use crate::game::{Card, CardSet, Move, Rank, Rules, Seat, State, Suit};

/// An open-card solver. Keep one for many positions: what it remembers makes later ones faster,
/// never different.
///
/// ```
/// use schnap::game::{Deal, Rules, Seat, State};
///
/// let deal: Deal = "AH TH KH QH AS / JC QC JD QD JS / AC TC KC AD TD KD TS KS QS JH".parse()?;
/// let state = State::new(Rules::Standard, &deal);
/// assert_eq!(schnap::Solver::new().value(&state, Seat::P1), 3);
/// # Ok::<(), schnap::Error>(())
/// ```
pub struct Solver {
    table: MemoTable,
    rules: Rules,
    trump: Suit,
    /// For each size of the stock, the card that is drawn next.
    draws: [CardSet; 16],
    /// For each size of the stock, a hash of the rules, the trumps and the cards in it.
    stock_keys: [u64; 16],
    /// How often each lead and each reply has succeeded lately, for each stage of the deal.
    merits: Box<[[[u16; 32]; 32]; 8]>,
}

/// Scrambles the bits of a number, for a hash.
#[inline(always)]
fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value ^ value >> 32
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver that remembers nothing yet.
    pub fn new() -> Self {
        Self {
            table: MemoTable::new(),
            rules: Rules::default(),
            trump: Suit::Clubs,
            draws: Default::default(),
            stock_keys: Default::default(),
            merits: Box::default(),
        }
    }

    /// The game points that `seat` wins, or minus those that it loses, when both play perfectly.
    pub fn value(&mut self, state: &State, seat: Seat) -> i8 {
        if let Some(outcome) = state.outcome() {
            return outcome.value_for(seat);
        }
        self.load(state);
        let node = Node::of(state);
        let mut reaches = |target| match state.board.led {
            None => self.reaches(&node, target),
            Some(lead) => self.survives_replies(&node, lead, target),
        };
        // First ask who wins, then raise the stake for as long as the winner can still get it.
        let value = if reaches(1) {
            1 + (2..=3).take_while(|&target| reaches(target)).count() as i8
        } else {
            -1 - (1..=2).take_while(|&loss| !reaches(-loss)).count() as i8
        };
        if seat == state.board.leader { value } else { -value }
    }

    /// The mover's game points after a legal move.
    pub(crate) fn move_value(&mut self, state: &State, action: Move) -> i8 {
        self.value(&state.after(action), state.to_move())
    }

    /// Notes what stays the same throughout the search: the rules, the trumps and the stock.
    fn load(&mut self, state: &State) {
        self.rules = state.board.rules;
        self.trump = state.board.trump();

        let size = usize::from(Node::of(state).stock);
        let mut stock = state.stock;
        for left in (2..=size).rev() {
            self.draws[left] = CardSet::only(stock.draw());
        }
        self.draws[1] = CardSet::only(state.board.trump_card);

        self.stock_keys[0] = mix(1 + 4 * self.rules as u64 + self.trump as u64);
        // The face-up card is left out: an exchange changes it, and `key` adds it.
        self.stock_keys[1] = self.stock_keys[0];
        for left in 2..=size {
            self.stock_keys[left] = mix(self.stock_keys[left - 1] + u64::from(self.draws[left].0));
        }
    }

    #[inline(always)]
    fn trump_jack(&self) -> CardSet {
        CardSet::only(Card::new(Rank::Jack, self.trump))
    }

    #[inline(always)]
    fn face_up(&self, node: &Node) -> CardSet {
        if node.has_exchanged { self.trump_jack() } else { self.draws[1] }
    }

    /// A hash of all but the points: the hands, the stock, and the face-up card or the stakes.
    #[inline(always)]
    fn key(&self, node: &Node) -> u64 {
        let rest = if node.stock > 0 {
            u64::from(self.face_up(node).0) << 1 | 1
        } else {
            node.stakes.bits() << 1
        };
        let hands = u64::from(node.hands.leader.0) | u64::from(node.hands.follower.0) << 20;
        mix(self.stock_keys[usize::from(node.stock) % 16] ^ (hands | rest << 40))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;
    use crate::search::{Search, exact_move_value};

    #[test]
    fn every_move_has_the_value_that_plain_minimax_gives() {
        let mut solver = Solver::new();
        let mut plain = Search::new(false, &|_, _| 0.0);
        for state in random_states(240).filter(|state| {
            !state.board.is_open() || state.board.stock_size == 2 && state.board.led.is_some()
        }) {
            for action in state.legal_moves().iter() {
                let expected =
                    plain.move_value(&state, action, Search::TO_THE_END, f64::NEG_INFINITY);
                assert_eq!(
                    f64::from(solver.move_value(&state, action)),
                    expected,
                    "{action} in {state:?}"
                );
            }
        }
    }

    #[test]
    fn early_positions_have_the_values_that_alpha_beta_gives() {
        let mut solver = Solver::new();
        let states = random_states(300)
            .filter(|state| state.board.stock_size <= 4)
            .chain(random_states(24).filter(|state| state.board.stock_size == 6));
        for state in states.filter(|state| state.board.is_open()) {
            for action in state.legal_moves().iter() {
                assert_eq!(
                    solver.move_value(&state, action),
                    exact_move_value(&state, action),
                    "{action} in {state:?}"
                );
            }
        }
    }
}
