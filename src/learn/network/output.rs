//! The last layer's meaning: how its sums become an answer, and what a wrong answer costs.

use crate::input::names::named;
use crate::learn::predictor::likeliest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// One unit, the log-odds of class 1, with log loss.
    Logistic,
    /// A unit for each class, with log loss.
    Softmax,
    /// One unit, a number, with squared error.
    Linear,
    /// The same through a sigmoid.
    Sigmoid,
}

named!(Output, "output", { Logistic => "logistic", Softmax => "softmax", Linear => "linear", Sigmoid => "sigmoid" });

/// The summed loss and the number of right answers over some rows.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    loss: f64,
    /// The product of the probabilities that are not yet in the loss. One logarithm serves many rows.
    likelihood: f64,
    pub right: usize,
}

impl Default for Score {
    fn default() -> Self {
        Self { loss: 0.0, likelihood: 1.0, right: 0 }
    }
}

impl Score {
    pub fn loss(self) -> f64 {
        self.loss - libm::log(self.likelihood)
    }
}

impl Output {
    /// No classes stand for a number.
    pub fn for_classes(classes: usize) -> Self {
        match classes {
            0 => Self::Linear,
            2 => Self::Logistic,
            _ => Self::Softmax,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Linear | Self::Sigmoid)
    }

    pub fn units(self, classes: usize) -> usize {
        if self == Self::Softmax { classes } else { 1 }
    }

    /// Sets `answer` to the probability of each class.
    #[inline]
    pub fn read(self, sums: &[f32], answer: &mut Vec<f64>) {
        answer.clear();
        match self {
            Self::Linear => answer.push(sums[0].into()),
            Self::Sigmoid => answer.push(1.0 / (1.0 + libm::exp(-f64::from(sums[0])))),
            Self::Logistic => {
                let chance = 1.0 / (1.0 + libm::exp(-f64::from(sums[0])));
                answer.extend([1.0 - chance, chance]);
            }
            Self::Softmax => {
                let largest = sums.iter().copied().fold(f32::NEG_INFINITY, f32::max);
                answer.extend(sums.iter().map(|sum| libm::exp(f64::from(sum - largest))));
                let total: f64 = answer.iter().sum();
                answer.iter_mut().for_each(|share| *share /= total);
            }
        }
    }

    /// Adds one row to the score, and sets `errors` to the slope of its loss in each sum.
    #[inline]
    pub fn judge(self, answer: &[f64], target: f32, errors: &mut [f32], score: &mut Score) {
        if self.is_number() {
            let (miss, slope) = (
                answer[0] - f64::from(target),
                if self == Self::Linear { 1.0 } else { answer[0] * (1.0 - answer[0]) },
            );
            score.loss += miss * miss;
            errors[0] = (2.0 * miss * slope) as f32;
            return;
        }
        // A logistic target may lie between 0 and 1; it is scored as the nearer class.
        let class = (target + 0.5) as usize;
        score.likelihood *= answer[class].max(1e-15);
        if score.likelihood < 1e-280 {
            (score.loss, score.likelihood) = (score.loss(), 1.0);
        }
        score.right += usize::from(
            if self == Self::Logistic {
                usize::from(answer[1] > answer[0])
            } else {
                likeliest(answer)
            } == class,
        );
        if self == Self::Logistic {
            errors[0] = answer[1] as f32 - target;
        } else {
            errors.iter_mut().zip(answer).for_each(|(error, &chance)| *error = chance as f32);
            errors[class] -= 1.0;
        }
    }
}
