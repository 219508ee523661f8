//! The search itself: a lead, every reply to it, and on to the next trick.

use super::Solver;
use super::node::Node;
use super::table::Score;
use crate::game::{Card, CardSet, Move, MoveKind, MoveSet, WINNING_POINTS, replies};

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

impl Solver {
    /// The leads worth trying. Declaring a marriage is never worse than leading the same card without.
    #[inline(always)]
    pub(super) fn leads(&self, node: &Node) -> MoveSet {
        let (hand, is_open) = (node.hands[0], node.stock > 0);
        let both =
            |kings: u32| if self.rules.allows_queen_lead() { kings | kings << 1 } else { kings };
        let exchange =
            u32::from(is_open & !(hand & self.trump_jack()).is_empty()) << Move::EXCHANGE.index();
        let close = u32::from(is_open & self.rules.allows_closing()) << Move::CLOSE.index();
        MoveSet(
            hand.0 & !both(hand.married_kings().0)
                | both(MoveSet::king_marriages(hand).0)
                | exchange
                | close,
        )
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
    pub(super) fn reaches(&mut self, node: &Node, target: i8) -> bool {
        if node.best_case() < target || node.worst_case() >= target {
            return node.worst_case() >= target;
        }
        if node.hands[0].0 & node.hands[0].0.wrapping_sub(1) == 0 {
            return self.last_trick(node) >= target;
        }
        if node.stock == 0 { self.search_ending(node, target) } else { self.search(node, target) }
    }

    fn search(&mut self, node: &Node, target: i8) -> bool {
        let (mut entry, score) =
            (self.table.get(self.key(node)), Score::new(node.points, node.pending));
        if let Some(known) = entry.answer(score, target) {
            return known;
        }
        let (mut left, stage, mut reached) =
            (self.leads(node).0, usize::from(node.stock / 2) % 8, false);
        while left != 0 && !reached {
            let preferred = MoveSet(left & entry.best)
                .or(MoveSet(left).declarations().without_closing())
                .or(MoveSet(left));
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
    pub(super) fn lead_reaches(&mut self, mut node: Node, action: Move, target: i8) -> bool {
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
                return self.reaches(
                    &Node { stock: 0, stakes: Node::closer_stakes(node.points[1]), ..node },
                    target,
                );
            }
        };
        node.hands[0] -= CardSet::only(card);
        self.survives_replies(&node, card, target)
    }

    /// Whether the leader, who has put `lead` on the table, gets `target` against every reply.
    #[inline(always)]
    pub(super) fn survives_replies(&mut self, node: &Node, lead: Card, target: i8) -> bool {
        let mut left =
            if node.stock > 0 { node.hands[1] } else { replies(node.hands[1], lead, self.trump) };
        let (beating, stage) =
            (CardSet::beating(lead, self.trump), usize::from(node.stock / 2) % 8);
        // The follower's dearest winning card may end the deal at once.
        let lacking =
            WINNING_POINTS.saturating_sub(node.points[1] + node.pending[1] + lead.points());
        if !(left & beating & WORTH_AT_LEAST[usize::from(lacking.min(12))]).is_empty() {
            return node.worst_case() >= target;
        }
        while !left.is_empty() {
            let reply =
                Card::from_index(Self::likeliest(&self.merits[stage][lead.index()], left.0));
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
            node.hands[1] |=
                if size == 2 { self.face_up(&node) } else { self.draws[(size - 1) % 16] };
            node.stock -= 2;
        } else if node.hands[0].is_empty() {
            return node.for_last_trick() >= target;
        }
        self.reaches(&node, target)
    }
}
