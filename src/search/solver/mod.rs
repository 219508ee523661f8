//! The exact game points of any position with all cards open, under every rule set.
//!
//! The search asks only "does the leader get at least this much?", a trick at a time. It remembers answers across
//! moves and worlds, and tries first the cards that succeeded before.

mod ending;
mod node;
mod table;

use self::node::Node;
use self::table::{Score, Table};
use crate::game::{Card, CardSet, Move, MoveKind, MoveSet, Rank, Rules, Seat, State, Suit, WINNING_POINTS, replies};

/// An open-card solver. Keep one for many positions: what it remembers makes later ones faster, never different.
///
/// ```
/// use schnap::game::{Deal, Rules, Seat, State};
///
/// let deal: Deal = "AH TH KH QH AS / JC QC JD QD JS / AC TC KC AD TD KD TS KS QS JH".parse()?;
/// assert_eq!(schnap::Solver::new().value(&State::new(Rules::Standard, &deal), Seat::P1), 3);
/// # Ok::<(), schnap::Error>(())
/// ```
pub struct Solver {
    table: Table,
    rules: Rules,
    trump: Suit,
    /// By the size of the stock, the card that is drawn next.
    draws: [CardSet; 16],
    /// By the size of the stock, a hash of the rules, the trumps and the cards in it.
    stock_keys: [u64; 16],
    /// By half the size of the stock, how often each lead and each reply to it has succeeded of late.
    merits: Box<[[[u16; 32]; 32]; 8]>,
}

/// Where the merits of leads are kept among those of the replies.
const LEADS: usize = 31;

/// The cards worth at least so many points.
const WORTH_AT_LEAST: [CardSet; 13] = {
    let (mut sets, mut index) = ([CardSet::EMPTY; 13], 0);
    while index < 13 * 20 {
        let (points, card) = (index / 20, Card::from_index(index as u32 % 20));
        sets[points].0 |= ((card.points() as usize >= points) as u32) << card.index();
        index += 1;
    }
    sets
};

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
        let (rules, draws, stock_keys, merits) = Default::default();
        Self { table: Table::new(), rules, trump: Suit::Clubs, draws, stock_keys, merits }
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

    fn load(&mut self, state: &State) {
        (self.rules, self.trump) = (state.board.rules, state.board.trump());
        let (size, mut stock) = (usize::from(Node::of(state).stock), state.stock);
        (2..=size).rev().for_each(|left| self.draws[left] = CardSet::only(stock.draw()));
        self.draws[1] = CardSet::only(state.board.trump_card);
        self.stock_keys[0] = mix(1 + 4 * self.rules as u64 + self.trump as u64);
        // The face-up card is left out: an exchange changes it, and `key` adds it.
        self.stock_keys[1] = self.stock_keys[0];
        (2..=size)
            .for_each(|left| self.stock_keys[left] = mix(self.stock_keys[left - 1] + u64::from(self.draws[left].0)));
    }

    #[inline(always)]
    fn trump_jack(&self) -> CardSet {
        CardSet::only(Card::new(Rank::Jack, self.trump))
    }

    #[inline(always)]
    fn face_up(&self, node: &Node) -> CardSet {
        if node.has_exchanged { self.trump_jack() } else { self.draws[1] }
    }

    #[inline(always)]
    fn key(&self, node: &Node) -> u64 {
        let stakes = (node.stakes[0] as u64 & 7) | (node.stakes[1] as u64 & 7) << 3 | (node.stakes[2] as u64 & 7) << 6;
        let rest = if node.stock > 0 { u64::from(self.face_up(node).0) << 1 | 1 } else { stakes << 1 };
        mix(self.stock_keys[usize::from(node.stock) % 16]
            ^ (u64::from(node.hands[0].0) | u64::from(node.hands[1].0) << 20 | rest << 40))
    }

    /// The leads worth trying. Declaring a marriage is never worse than leading the same card without.
    #[inline(always)]
    fn leads(&self, node: &Node) -> MoveSet {
        let (hand, is_open) = (node.hands[0], node.stock > 0);
        let both = |kings: u32| if self.rules.allows_queen_lead() { kings | kings << 1 } else { kings };
        let exchange = u32::from(is_open & !(hand & self.trump_jack()).is_empty()) << Move::EXCHANGE.index();
        let close = u32::from(is_open & self.rules.allows_closing()) << Move::CLOSE.index();
        MoveSet(hand.0 & !both(hand.married_kings().0) | both(MoveSet::king_marriages(hand).0) | exchange | close)
    }

    /// The one of `options` with the most merit.
    #[inline(always)]
    fn likeliest(merits: &[u16; 32], options: u32) -> u32 {
        MoveSet(options)
            .iter()
            .map(|action| u32::from(merits[action.index()]) << 5 | action.index() as u32)
            .max()
            .unwrap_or(0)
            & 31
    }

    /// Moves a merit a step toward success or failure.
    #[inline(always)]
    fn learn(merit: &mut u16, succeeded: bool) {
        *merit = *merit - (*merit >> 3) + if succeeded { 8000 } else { 0 };
    }

    /// Whether the leader gets `target` game points or more.
    #[inline(always)]
    fn reaches(&mut self, node: &Node, target: i8) -> bool {
        if node.best_case() < target || node.worst_case() >= target {
            return node.worst_case() >= target;
        }
        if node.hands[0].0 & node.hands[0].0.wrapping_sub(1) == 0 {
            return self.last_trick(node) >= target;
        }
        if node.stock == 0 { self.search_ending(node, target) } else { self.search(node, target) }
    }

    fn search(&mut self, node: &Node, target: i8) -> bool {
        let (mut entry, score) = (self.table.get(self.key(node)), Score::new(node.points, node.pending));
        if let Some(known) = entry.answer(score, target) {
            return known;
        }
        let (mut left, stage, mut reached) = (self.leads(node).0, usize::from(node.stock / 2) % 8, false);
        while left != 0 && !reached {
            let preferred =
                MoveSet(left & entry.best).or(MoveSet(left).declarations().without_closing()).or(MoveSet(left));
            let index = Self::likeliest(&self.merits[stage][LEADS], preferred.0);
            left &= !(1 << index);
            reached = self.lead_reaches(*node, Move::from_index(index), target);
            Self::learn(&mut self.merits[stage][LEADS][index as usize], reached);
            if reached {
                entry.best = 1 << index;
            }
        }
        entry.note(score, target, reached);
        self.table.put(entry);
        reached
    }

    #[inline(always)]
    fn lead_reaches(&mut self, mut node: Node, action: Move, target: i8) -> bool {
        let card = match action.kind() {
            MoveKind::Play(card) => card,
            MoveKind::Marry(card) => {
                let counts_now = self.rules.counts_marriage_at_once() && node.points[0] > 0;
                *if counts_now { &mut node.points[0] } else { &mut node.pending[0] } +=
                    if card.suit() == self.trump { 40 } else { 20 };
                if node.points[0] >= WINNING_POINTS {
                    return node.best_case() >= target;
                }
                card
            }
            MoveKind::Exchange => {
                node.hands[0] = (node.hands[0] - self.trump_jack()) | self.draws[1];
                return self.reaches(&Node { has_exchanged: true, ..node }, target);
            }
            MoveKind::Close => {
                return self.reaches(&Node { stock: 0, stakes: Node::closer_stakes(node.points[1]), ..node }, target);
            }
        };
        node.hands[0] -= CardSet::only(card);
        self.survives_replies(&node, card, target)
    }

    /// Whether the leader, who has put `lead` on the table, gets `target` against every reply.
    #[inline(always)]
    fn survives_replies(&mut self, node: &Node, lead: Card, target: i8) -> bool {
        let mut left = if node.stock > 0 { node.hands[1] } else { replies(node.hands[1], lead, self.trump) };
        let (beating, stage) = (CardSet::beating(lead, self.trump), usize::from(node.stock / 2) % 8);
        // The follower's dearest winning card may end the deal at once.
        let lacking = WINNING_POINTS.saturating_sub(node.points[1] + node.pending[1] + lead.points());
        if !(left & beating & WORTH_AT_LEAST[usize::from(lacking.min(12))]).is_empty() {
            return node.worst_case() >= target;
        }
        while !left.is_empty() {
            let reply = Card::from_index(Self::likeliest(&self.merits[stage][lead.index()], left.0));
            left -= CardSet::only(reply);
            let mut next = *node;
            next.hands[1] -= CardSet::only(reply);
            let points = lead.points() + reply.points();
            let refutes = if beating.contains(reply) {
                self.after_trick(next.swapped(), points, 1 - target)
            } else {
                !self.after_trick(next, points, target)
            };
            Self::learn(&mut self.merits[stage][lead.index()][reply.index()], refutes);
            if refutes {
                return false;
            }
        }
        true
    }

    /// Whether the node's leader, who has just taken a trick of so many points, gets `target`.
    #[inline(always)]
    fn after_trick(&mut self, mut node: Node, points: u8, target: i8) -> bool {
        node.points[0] += points + std::mem::take(&mut node.pending[0]);
        if node.points[0] >= WINNING_POINTS {
            return node.best_case() >= target;
        }
        if node.stock > 0 {
            let size = usize::from(node.stock) % 16;
            node.hands[0] |= self.draws[size];
            node.hands[1] |= if size == 2 { self.face_up(&node) } else { self.draws[(size - 1) % 16] };
            node.stock -= 2;
        } else if node.hands[0].is_empty() {
            return node.for_last_trick() >= target;
        }
        self.reaches(&node, target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;
    use crate::search::minimax::{Search, exact_move_value};

    #[test]
    fn every_move_has_the_value_that_plain_minimax_gives() {
        let (mut solver, mut plain) = (Solver::new(), Search::new(false, &|_, _| 0.0));
        for state in random_states(240)
            .filter(|state| !state.board.is_open() || state.board.stock_size == 2 && state.board.led.is_some())
        {
            for action in state.legal_moves().iter() {
                let expected = plain.move_value(&state, action, Search::TO_THE_END, f64::NEG_INFINITY);
                assert_eq!(f64::from(solver.move_value(&state, action)), expected, "{action} in {state:?}");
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
