//! Where all randomness comes from: one ChaCha stream for each (seed, purpose, index).

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_pcg::Pcg64Mcg;

pub(crate) const DEFAULT_SEED: u64 = 66;

/// What a stream is for. Purposes never share deals, so no bot is tested on a deal that it learned
/// from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Tournament = 1,
    Dataset = 2,
    Split = 3,
    Training = 4,
    Repeat = 5,
    SelfPlay = 6,
    /// Games that watch or steer a training.
    Tuning = 7,
    /// Games that a learner in Python plays.
    #[cfg(feature = "python")]
    Environment = 8,
    /// Games in which a network learns to beat one bot.
    Response = 9,
    /// Games in which advice is found and measured.
    Advice = 10,
}

/// The random numbers for one item of work, such as a deal. They depend on nothing else.
pub(crate) fn stream(seed: u64, purpose: Purpose, index: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8] = purpose as u8;
    key[16..24].copy_from_slice(&index.to_le_bytes());
    ChaCha8Rng::from_seed(key)
}

/// The seed of one repeat of an experiment. It fits the integers of JSON readers and spreadsheets.
pub(crate) fn repeat_seed(seed: u64, repeat: usize) -> u64 {
    stream(seed, Purpose::Repeat, repeat as u64).next_u64() >> 16
}

/// The fast generator that a bot draws from during one game.
///
/// Its seed comes out of ChaCha, so it tells nothing about the deal.
///
/// ```
/// use schnap::GameRng;
///
/// let mut rng = GameRng::new(66);
/// let die = 1 + rng.below(6);
/// assert!((1..=6).contains(&die));
/// assert_eq!(die, 1 + GameRng::new(66).below(6));
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct GameRng(Pcg64Mcg);

impl GameRng {
    /// A generator that gives the same numbers for the same seed on every machine.
    #[inline]
    pub fn new(seed: u64) -> Self {
        // The generator needs an odd state. Multiplying sets seeds such as 1 and 2 far apart.
        const ODD_SPREADER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        Self(Pcg64Mcg::new((u128::from(seed) << 1 | 1).wrapping_mul(ODD_SPREADER)))
    }

    /// A number in `0..bound`.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        below(self, bound)
    }

    /// A number in `[0, 1)`.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        // An `f64` holds 53 bits exactly.
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// A number in `0..bound` from a single draw. The chances differ by less than `bound / 2^32`.
#[inline]
pub(crate) fn below(rng: &mut impl RngCore, bound: u32) -> u32 {
    ((u64::from(rng.next_u32()) * u64::from(bound)) >> 32) as u32
}

impl RngCore for GameRng {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }
}
