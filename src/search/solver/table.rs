//! The solver's memory of positions.
//!
//! More points never harm a player, so a bound proved for one score holds for every score that is
//! at least as good. Positions are therefore filed by their cards alone, and each bound keeps the
//! score at which it was proved.

use super::node::Node;
use crate::game::{MoveSet, WINNING_POINTS};

const SLOTS: usize = 1 << 16;
const HIGH_BITS: u32 = 0x8080_8080;

/// Both players' points in four bytes, in each of which more is better for the leader.
#[derive(Clone, Copy, Default)]
pub struct PackedScore(u32);

impl PackedScore {
    #[inline(always)]
    pub fn of(node: &Node) -> Self {
        // A total of 66 wins with the next trick, as any higher one does.
        Self(u32::from_le_bytes([
            node.points.leader,
            node.leader_total().min(WINNING_POINTS),
            127 - node.points.follower,
            127 - node.follower_total().min(WINNING_POINTS),
        ]))
    }

    /// Compares all four bytes at once: a byte loses its high bit if the other's is larger.
    #[inline(always)]
    fn is_at_least(self, other: Self) -> bool {
        ((self.0 | HIGH_BITS) - other.0) & HIGH_BITS == HIGH_BITS
    }
}

/// What the search has proved about one layout of the cards.
#[derive(Clone, Copy, Default)]
pub struct Memo {
    key: u64,
    /// The leader gets at least this with `floor_score` or a better one.
    floor: i8,
    floor_score: PackedScore,
    /// The leader gets at most this with `ceiling_score` or a worse one.
    ceiling: i8,
    ceiling_score: PackedScore,
    /// The last lead that succeeded here, if any did.
    pub best: MoveSet,
}

impl Memo {
    /// Whether the leader gets `target`, if that is known.
    #[inline(always)]
    pub fn answer(&self, score: PackedScore, target: i8) -> Option<bool> {
        if self.floor >= target && score.is_at_least(self.floor_score) {
            Some(true)
        } else if self.ceiling < target && self.ceiling_score.is_at_least(score) {
            Some(false)
        } else {
            None
        }
    }

    /// Remembers whether the leader got `target` with this score.
    #[inline(always)]
    pub fn note(&mut self, score: PackedScore, target: i8, reached: bool) {
        if reached {
            self.floor = target;
            self.floor_score = score;
        } else {
            self.ceiling = target - 1;
            self.ceiling_score = score;
        }
    }
}

/// A hash table of fixed size. A new memo replaces whichever one had its slot.
pub struct MemoTable(Box<[Memo; SLOTS]>);

impl MemoTable {
    pub fn new() -> Self {
        // An array this large would not fit on the stack, so it starts as a vector.
        Self(vec![Memo::default(); SLOTS].try_into().ok().expect("the vector has that length"))
    }

    /// The memo of a position, or a blank one.
    #[inline(always)]
    pub fn get(&self, key: u64) -> Memo {
        let memo = self.0[key as usize % SLOTS];
        if memo.key == key {
            memo
        } else {
            Memo { key, floor: i8::MIN, ceiling: i8::MAX, ..Memo::default() }
        }
    }

    #[inline(always)]
    pub fn put(&mut self, memo: Memo) {
        self.0[memo.key as usize % SLOTS] = memo;
    }
}
