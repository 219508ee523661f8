//! Whether an option of a sweep matters at all, and whether the win rate follows its value.

use super::judge::Standards;
use crate::results::tournament::findings::Trend;
use crate::results::{Dimension, Effect, EffectTests};
use crate::stats::levels::{repeated_anova, trend_weights};
use crate::stats::{Blend, Mean, Scores};

/// A blend for each value of a dimension: the mean of the pairings that have that value.
/// `stride` pairings in a row share a value.
fn levels<'a>(dimension: &Dimension, stride: usize, scores: &'a [Scores]) -> Vec<Blend<'a>> {
    let mut pairings = vec![Vec::new(); dimension.values.len()];
    for (index, one) in scores.iter().enumerate() {
        pairings[index / stride % dimension.values.len()].push(one);
    }
    pairings.iter().map(|same_value| Blend::mean_of(same_value)).collect()
}

/// The blend whose score is the slope over the values, if they are numbers.
fn slope<'a>(dimension: &Dimension, levels: &[Blend<'a>]) -> Option<Blend<'a>> {
    let mut slope = Blend::default();
    for (level, weight) in levels.iter().zip(trend_weights(&dimension.numbers()?)?) {
        slope = slope.plus(weight, level);
    }
    Some(slope)
}

/// `shares` and `mean` read a blend with its luck or without it.
fn tests<'a>(
    dimension: &Dimension,
    levels: &[Blend<'a>],
    shares: fn(&Blend<'a>) -> Vec<f64>,
    mean: fn(&Blend<'a>) -> Mean,
) -> Option<EffectTests> {
    // Subtracting the first level from all leaves the test as it is. But luck that the levels
    // share then cancels before any is taken out.
    let deals = levels.iter().map(Blend::deals).min()?;
    let mut by_level = Vec::new();
    for level in levels {
        let mut scores = shares(&level.clone().plus(-1.0, &levels[0]));
        scores.truncate(deals);
        by_level.push(scores);
    }
    let overall = repeated_anova(&by_level, levels[0].step())?;

    let trend = slope(dimension, levels).map(|slope| {
        let slope = mean(&slope);
        let p_value = slope.p_value(0.0);
        Trend { slope: slope.value, ci95: slope.interval([-1.0, 1.0]), p_value, p_holm: p_value }
    });
    Some(EffectTests { overall, p_holm: overall.p_value, trend, verdict: String::new() })
}

/// The effect of each option that has several values.
pub fn effects(standards: Standards, sweep: &[Dimension], scores: &[Scores]) -> Vec<Effect> {
    let mut effects = Vec::new();
    let mut stride = scores.len();
    for dimension in sweep {
        stride /= dimension.values.len();
        if !dimension.has_effect() {
            continue;
        }
        let levels = levels(dimension, stride, scores);
        let Some(plain) = tests(dimension, &levels, Blend::shares, Blend::wins) else {
            continue;
        };
        let adjusted = if standards.has_luck {
            tests(dimension, &levels, Blend::adjusted_shares, Blend::adjusted_wins)
        } else {
            None
        };
        effects.push(Effect { option: dimension.option.clone(), plain, adjusted });
    }
    effects
}
