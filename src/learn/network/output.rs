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

named!(Output, "output", {
    Logistic => "logistic",
    Softmax => "softmax",
    Linear => "linear",
    Sigmoid => "sigmoid"
});

/// The summed loss and the number of right answers over some rows.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    loss: f64,
    /// The product of the probabilities that are not yet in the loss. Logarithms are slow, and the
    /// logarithm of a product serves for many rows.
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

    /// Adds the log loss of a row whose true class got this probability.
    #[inline]
    fn add_log_loss(&mut self, chance: f64) {
        self.likelihood *= chance.max(1e-15);
        // Move the product into the loss before it gets too small for a float.
        if self.likelihood < 1e-280 {
            self.loss = self.loss();
            self.likelihood = 1.0;
        }
    }
}

#[inline]
fn sigmoid(sum: f32) -> f64 {
    1.0 / (1.0 + libm::exp(-f64::from(sum)))
}

impl Output {
    /// The output that tells so many classes apart.
    pub fn for_classes(classes: usize) -> Self {
        if classes == 2 { Self::Logistic } else { Self::Softmax }
    }

    /// Whether it predicts a number instead of a class.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Linear | Self::Sigmoid)
    }

    /// The size of the last layer.
    pub fn units(self, classes: usize) -> usize {
        if self == Self::Softmax { classes } else { 1 }
    }

    /// Sets `answer` to the probability of each class, or to the one number.
    #[inline]
    pub fn read(self, sums: &[f32], answer: &mut Vec<f64>) {
        answer.clear();
        match self {
            Self::Linear => answer.push(sums[0].into()),
            Self::Sigmoid => answer.push(sigmoid(sums[0])),
            Self::Logistic => {
                let chance = sigmoid(sums[0]);
                answer.extend([1.0 - chance, chance]);
            }
            Self::Softmax => {
                // Subtracting the largest sum keeps `exp` within range.
                let largest = sums.iter().copied().fold(f32::NEG_INFINITY, f32::max);
                answer.extend(sums.iter().map(|sum| libm::exp(f64::from(sum - largest))));
                let total: f64 = answer.iter().sum();
                for share in answer {
                    *share /= total;
                }
            }
        }
    }

    /// Adds one row to the score, and sets `errors` to the slope of its loss in each sum.
    #[inline]
    pub fn judge(self, answer: &[f64], target: f32, errors: &mut [f32], score: &mut Score) {
        // A logistic target may lie between 0 and 1. It is scored as the nearer class.
        let class = (target + 0.5) as usize;
        match self {
            Self::Linear | Self::Sigmoid => {
                let predicted = answer[0];
                let miss = predicted - f64::from(target);
                let slope = if self == Self::Linear { 1.0 } else { predicted * (1.0 - predicted) };
                score.loss += miss * miss;
                errors[0] = (2.0 * miss * slope) as f32;
            }
            Self::Logistic => {
                let predicted = usize::from(answer[1] > answer[0]);
                score.add_log_loss(answer[class]);
                score.right += usize::from(predicted == class);
                errors[0] = answer[1] as f32 - target;
            }
            Self::Softmax => {
                score.add_log_loss(answer[class]);
                score.right += usize::from(likeliest(answer) == class);
                for (error, &chance) in errors.iter_mut().zip(answer) {
                    *error = chance as f32;
                }
                errors[class] -= 1.0;
            }
        }
    }
}
