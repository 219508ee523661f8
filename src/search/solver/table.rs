//! The solver's memory of positions.
//!
//! More points never harm a player, so a bound proved for one score holds for every score that is at least as
//! good. Entries are therefore filed by the cards alone, each bound with the score at which it was proved.

const ENTRIES: usize = 1 << 16;
const HIGH_BITS: u32 = 0x8080_8080;

/// The leader's counted points and those plus pending, then the same for the follower subtracted from 127:
/// four bytes, in each of which more is better for the leader.
#[derive(Clone, Copy, Default)]
pub struct Score(u32);

impl Score {
    #[inline(always)]
    pub fn new(points: [u8; 2], pending: [u8; 2]) -> Self {
        // A total of 66 wins with the next trick, as any higher one does.
        let total = |side: usize| (points[side] + pending[side]).min(66);
        Self(u32::from_le_bytes([points[0], total(0), 127 - points[1], 127 - total(1)]))
    }

    #[inline(always)]
    fn is_at_least(self, other: Self) -> bool {
        ((self.0 | HIGH_BITS) - other.0) & HIGH_BITS == HIGH_BITS
    }
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    key: u64,
    scores: [Score; 2],
    /// The leader gets at least the first with the first score, and at most the second with the second.
    bounds: [i8; 2],
    /// The last lead that succeeded here, as a bit of a move set.
    pub best: u32,
}

impl Entry {
    /// Whether the leader gets `target`, if that is known.
    #[inline(always)]
    pub fn answer(&self, score: Score, target: i8) -> Option<bool> {
        if self.bounds[0] >= target && score.is_at_least(self.scores[0]) {
            return Some(true);
        }
        (self.bounds[1] < target && self.scores[1].is_at_least(score)).then_some(false)
    }

    #[inline(always)]
    pub fn note(&mut self, score: Score, target: i8, reached: bool) {
        let side = usize::from(!reached);
        (self.scores[side], self.bounds[side]) = (score, target - i8::from(!reached));
    }
}

pub struct Table(Box<[Entry; ENTRIES]>);

impl Table {
    pub fn new() -> Self {
        Self(vec![Entry::default(); ENTRIES].try_into().ok().expect("the vector has that length"))
    }

    /// The entry of a position, or a blank one.
    #[inline(always)]
    pub fn get(&self, key: u64) -> Entry {
        let entry = self.0[key as usize % ENTRIES];
        if entry.key == key {
            entry
        } else {
            Entry { key, bounds: [i8::MIN, i8::MAX], ..Entry::default() }
        }
    }

    #[inline(always)]
    pub fn put(&mut self, entry: Entry) {
        self.0[entry.key as usize % ENTRIES] = entry;
    }
}
