//! Numbers for each legal move, and the way from ratings to chances.

use std::ops::{Deref, DerefMut};

use crate::game::MoveSet;
use crate::random::GameRng;

/// Turns numbers into chances that sum to 1. A number that is `temperature` lower than another
/// gets a chance that is 2.7 times smaller.
pub fn softmax(numbers: &mut [f32], temperature: f32) {
    // Subtracting the highest keeps `exp` within range.
    let highest = numbers.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut total = 0.0;
    for number in numbers.iter_mut() {
        // Chances that are tinier still would slow the CPU down.
        *number = libm::expf(((*number - highest) / temperature).max(-20.0));
        total += *number;
    }
    for number in numbers {
        *number /= total;
    }
}

/// Draws one of the places by their chances.
pub fn pick(chances: &[f32], rng: &mut GameRng) -> usize {
    let mut left = rng.fraction() as f32;
    for (place, chance) in chances.iter().enumerate() {
        left -= chance;
        if left < 0.0 {
            return place;
        }
    }
    // Rounding can leave a little over.
    chances.len() - 1
}

/// A number for each legal move of a view, in the moves' order. It is used like a slice.
#[derive(Clone, Copy, Default)]
pub struct PerMove {
    numbers: [f32; MoveSet::MOST_LEGAL],
    length: usize,
}

impl Deref for PerMove {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.numbers[..self.length]
    }
}

impl DerefMut for PerMove {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.numbers[..self.length]
    }
}

impl FromIterator<f32> for PerMove {
    fn from_iter<Numbers: IntoIterator<Item = f32>>(numbers: Numbers) -> Self {
        let mut all = Self::default();
        for number in numbers {
            all.numbers[all.length] = number;
            all.length += 1;
        }
        all
    }
}

impl PerMove {
    /// The [`softmax`] of these ratings.
    #[must_use]
    pub fn chances(mut self, temperature: f32) -> Self {
        softmax(&mut self, temperature);
        self
    }

    /// Shares the chances below `least` among the other moves.
    pub fn keep_from(&mut self, least: f32) {
        let kept: f32 = self.iter().filter(|&&chance| chance >= least).sum();
        for chance in self.iter_mut() {
            *chance = if *chance >= least { *chance / kept } else { 0.0 };
        }
    }

    /// Makes one move certain.
    pub fn keep_only(&mut self, place: usize) {
        self.fill(0.0);
        self[place] = 1.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_picked_as_often_as_their_ratings_say() {
        let chances = PerMove::from_iter([0.0, 0.1 * 3f32.ln(), -9.0]).chances(0.1);
        let mut rng = GameRng::new(1);
        let mut counts = [0; 3];
        for _ in 0..4000 {
            counts[pick(&chances, &mut rng)] += 1;
        }
        assert!((900..1100).contains(&counts[0]) && counts[2] == 0, "{counts:?}");
    }
}
