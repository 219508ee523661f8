//! The search itself: a lead, every reply to it, and on to the next trick.

use super::node::{Node, Stakes};
use super::table::PackedScore;
use crate::game::{Card, CardSet, Move, MoveKind, MoveSet, WINNING_POINTS, replies};
use crate::search::Solver;

/// The row of the merits that is about leads. Rows 0 to 19 are about the replies to each card.
const LEADS: usize = 31;

/// For each number of points, the cards that are worth at least as much.
const WORTH_AT_LEAST: [CardSet; 13] = {
    let mut sets = [CardSet::EMPTY; 13];
    let mut index = 0;
    while index < 20 {
        let card = Card::from_index(index);
        let mut points = 0;
        while points <= card.points() as usize {
            sets[points].0 |= CardSet::only(card).0;
            points += 1;
        }
        index += 1;
    }
    sets
};

/// Which table of merits a node uses. The remainder only spares a bounds check.
#[inline(always)]
fn stage(node: &Node) -> usize {
    usize::from(node.stock / 2) % 8
}

impl Solver {
    /// The leads worth trying. A king or queen of a marriage is only led with the declaration,
    /// which is never worse.
    #[inline(always)]
    pub(super) fn leads(&self, node: &Node) -> MoveSet {
        let hand = node.hands.leader;
        let is_open = node.stock > 0;
        let plain = hand.0 & !self.rules.marriage_leads(hand.married_kings().0);
        let marriages = self.rules.marriage_leads(MoveSet::king_marriages(hand).0);
        let exchange =
            u32::from(is_open & !(hand & self.trump_jack()).is_empty()) << Move::EXCHANGE.index();
        let close = u32::from(is_open & self.rules.allows_closing()) << Move::CLOSE.index();
        MoveSet(plain | marriages | exchange | close)
    }

    /// The index of the move with the most merit.
    #[inline(always)]
    fn likeliest(merits: &[u16; 32], options: MoveSet) -> u32 {
        // The index rides in the five bits below the merit, so one `max` finds both.
        let mut best = 0;
        for action in options.iter() {
            best = best.max(u32::from(merits[action.index()]) << 5 | action.index() as u32);
        }
        best & 31
    }

    /// Lets a merit fade by an eighth and rewards a success, so that recent results count most.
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
        // Clearing the lowest bit leaves nothing of a hand with one card.
        let hand = node.hands.leader.0;
        if hand & hand.wrapping_sub(1) == 0 {
            return self.last_trick(node) >= target;
        }
        if node.stock == 0 { self.search_ending(node, target) } else { self.search(node, target) }
    }

    /// [`Solver::reaches`] while the stock is open.
    fn search(&mut self, node: &Node, target: i8) -> bool {
        let mut memo = self.table.get(self.key(node));
        let score = PackedScore::of(node);
        if let Some(known) = memo.answer(score, target) {
            return known;
        }

        let stage = stage(node);
        let mut left = self.leads(node);
        let mut reached = false;
        while !left.is_empty() && !reached {
            let preferred = (left & memo.best).or(left.declarations().without_closing()).or(left);
            let action = Move::from_index(Self::likeliest(&self.merits[stage][LEADS], preferred));
            left -= MoveSet::only(action);
            reached = self.lead_reaches(*node, action, target);
            Self::learn(&mut self.merits[stage][LEADS][action.index()], reached);
            if reached {
                memo.best = MoveSet::only(action);
            }
        }

        memo.note(score, target, reached);
        self.table.put(memo);
        reached
    }

    /// Whether the leader gets `target` by making this move.
    #[inline(always)]
    pub(super) fn lead_reaches(&mut self, mut node: Node, action: Move, target: i8) -> bool {
        let card = match action.kind() {
            MoveKind::Play(card) => card,
            MoveKind::Marry(card) => {
                let worth = if card.suit() == self.trump { 40 } else { 20 };
                if self.rules.counts_marriage_at_once() && node.points.leader > 0 {
                    node.points.leader += worth;
                } else {
                    node.pending.leader += worth;
                }
                if node.points.leader >= WINNING_POINTS {
                    return node.best_case() >= target;
                }
                card
            }
            MoveKind::Exchange => {
                node.hands.leader = (node.hands.leader - self.trump_jack()) | self.draws[1];
                return self.reaches(&Node { has_exchanged: true, ..node }, target);
            }
            MoveKind::Close => {
                let stakes = Stakes::of_closer(node.points.follower);
                return self.reaches(&Node { stock: 0, stakes, ..node }, target);
            }
        };
        node.hands.leader -= CardSet::only(card);
        self.survives_replies(&node, card, target)
    }

    /// Whether the leader, who has put `lead` on the table, gets `target` against every reply.
    #[inline(always)]
    pub(super) fn survives_replies(&mut self, node: &Node, lead: Card, target: i8) -> bool {
        let mut left = if node.stock > 0 {
            node.hands.follower
        } else {
            replies(node.hands.follower, lead, self.trump)
        };
        let beating = CardSet::beating(lead, self.trump);
        let stage = stage(node);

        // If a reply takes the trick and brings the follower to 66, the deal ends here.
        let lacking = WINNING_POINTS.saturating_sub(node.follower_total() + lead.points());
        if !(left & beating & WORTH_AT_LEAST[usize::from(lacking.min(12))]).is_empty() {
            return node.worst_case() >= target;
        }

        while !left.is_empty() {
            let merits = &self.merits[stage][lead.index()];
            let reply = Card::from_index(Self::likeliest(merits, MoveSet::playing(left)));
            left -= CardSet::only(reply);
            let mut next = *node;
            next.hands.follower -= CardSet::only(reply);
            let points = lead.points() + reply.points();
            let refutes = if beating.contains(reply) {
                // The follower leads next, and holds us below `target` by getting `1 - target`.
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
        node.points.leader += points + std::mem::take(&mut node.pending.leader);
        if node.points.leader >= WINNING_POINTS {
            return node.best_case() >= target;
        }
        if node.stock > 0 {
            let size = usize::from(node.stock) % 16;
            node.hands.leader |= self.draws[size];
            node.hands.follower |=
                if size == 2 { self.face_up(&node) } else { self.draws[(size - 1) % 16] };
            node.stock -= 2;
        } else if node.hands.leader.is_empty() {
            return node.for_last_trick() >= target;
        }
        self.reaches(&node, target)
    }
}
