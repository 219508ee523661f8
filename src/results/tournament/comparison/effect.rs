//! Whether an option of a sweep matters at all, and whether the result follows its value.

use super::judge::Standards;
use crate::results::tournament::findings::Trend;
use crate::results::{Dimension, Effect, EffectTests};
use crate::stats::RepeatedAnova;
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
    most: f64,
    shares: impl Fn(&Blend<'a>) -> Vec<f64>,
    mean: impl Fn(&Blend<'a>) -> Mean,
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

    Some(EffectTests::new(overall, slope(dimension, levels).map(|slope| mean(&slope)), most))
}

impl EffectTests {
    /// No slope can be steeper than `most`. The verdict comes later.
    fn new(overall: RepeatedAnova, slope: Option<Mean>, most: f64) -> Self {
        let trend = slope.map(|slope| {
            let p_value = slope.p_value(0.0);
            Trend {
                slope: slope.value,
                ci95: slope.interval([-most, most]),
                p_value,
                p_holm: p_value,
            }
        });
        Self { overall, p_holm: overall.p_value, trend, verdict: String::new() }
    }

    /// The same tests where each level has a score for each repeated training. `numbers` are the
    /// levels' values, if they are numbers.
    pub fn over_repeats(levels: &[Vec<f64>], numbers: Option<Vec<f64>>) -> Option<Self> {
        // Levels that always agree then get a p-value of 1, instead of none.
        const LEAST_STEP: f64 = 1e-9;
        let overall = repeated_anova(levels, LEAST_STEP)?;
        let slope = numbers.as_deref().and_then(trend_weights).map(|weights| {
            let in_repeat = |repeat: usize| {
                levels.iter().zip(&weights).map(|(level, weight)| weight * level[repeat]).sum()
            };
            Mean::of(&Vec::from_iter((0..levels[0].len()).map(in_repeat)), LEAST_STEP)
        });
        // Only an R² can be below 0, and so change by more than 1.
        Some(Self::new(overall, slope, slope.map_or(1.0, |slope| slope.value.abs().max(1.0))))
    }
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
        let measure = standards.measure;
        let most = if measure.is_wins() { 1.0 } else { f64::MAX };
        let Some(plain) = tests(
            dimension,
            &levels,
            most,
            |blend| blend.scores(measure),
            |blend| blend.mean(measure),
        ) else {
            continue;
        };
        let adjusted = if standards.has_luck {
            tests(dimension, &levels, most, Blend::adjusted_shares, Blend::adjusted_wins)
        } else {
            None
        };
        effects.push(Effect { option: dimension.option.clone(), plain, adjusted });
    }
    effects
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::results::tournament::verdicts::judge_effects;
    use crate::stats::assert_covers;

    /// Four values of a key that gains `slope` with each, in three trainings that differ by luck.
    fn trainings(rng: &mut GameRng, slope: f64) -> EffectTests {
        let mut noise = || (0..12).map(|_| rng.fraction() - 0.5).sum::<f64>() / 50.0;
        let shared = [noise(), noise(), noise()];
        let levels: Vec<Vec<f64>> = (0..4)
            .map(|level| shared.map(|luck| 0.5 + slope * f64::from(level) + luck + noise()).into())
            .collect();
        EffectTests::over_repeats(&levels, Some(vec![1.0, 2.0, 4.0, 8.0])).unwrap()
    }

    #[test]
    fn keys_without_effect_matter_in_one_sweep_in_twenty() {
        let rng = &mut GameRng::new(3);
        let finds = |_: &u32| {
            let mut keys = [trainings(rng, 0.0), trainings(rng, 0.0)];
            judge_effects(keys.iter_mut().collect(), None, "win rate");
            keys.iter().any(|key| key.verdict.starts_with("it matters"))
        };
        let findings = (0..2000).filter(finds).count();
        assert!((20..=120).contains(&findings), "{findings}");
    }

    #[test]
    fn a_trend_over_trainings_has_a_true_interval() {
        let rng = &mut GameRng::new(4);
        assert_covers(0.02, || trainings(rng, 0.02).trend.unwrap().ci95);
    }
}
