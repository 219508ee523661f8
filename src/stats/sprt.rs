//! Wald's sequential probability ratio test between two win rates, on deals played from both seats.
//!
//! The share of split deals is unknown, so each hypothesis gets the share that fits it best. This
//! is called the generalised test.

use std::fmt;
use std::str::FromStr;

use super::{ALPHA, Pairs};
use crate::error::{Error, bad_input};
use crate::input::echo;
use crate::input::names::{named, serde_as_text};

/// The win rates under the null hypothesis and under the alternative. Each of the two wrong
/// decisions has a chance of at most 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt(pub [f64; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The games favour the higher rate.
    Accepted,
    Rejected,
    Inconclusive,
}

named!(Decision, "decision", {
    Accepted => "accepted",
    Rejected => "rejected",
    Inconclusive => "inconclusive"
});

impl Sprt {
    /// Positive if the games favour the higher rate.
    pub fn log_likelihood_ratio(self, pairs: Pairs) -> f64 {
        // Without an extra deal of each kind, early luck could make an outcome look impossible.
        let smoothed = Pairs(pairs.0.map(|count| count + 1));
        let [null, alternative] = self.0.map(|rate| smoothed.likeliest_chances(rate));
        let seen = (0..3).filter(|&wins| pairs.0[wins] > 0);
        seen.map(|wins| pairs.0[wins] as f64 * libm::log(alternative[wins] / null[wins])).sum()
    }

    pub fn decide(self, pairs: Pairs) -> Decision {
        let bound = -libm::log(ALPHA);
        match self.log_likelihood_ratio(pairs) {
            ratio if ratio >= bound => Decision::Accepted,
            ratio if ratio <= -bound => Decision::Rejected,
            _ => Decision::Inconclusive,
        }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self([low, high]) = self;
        write!(formatter, "{low},{high}")
    }
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some((low, high)) = text.split_once(',')
            && let Ok(low) = low.trim().parse::<f64>()
            && let Ok(high) = high.trim().parse::<f64>()
            && (0.0 < low && low < high && high < 1.0)
        {
            return Ok(Self([low, high]));
        }
        Err(bad_input!(
            "`{}` is not two win rates between 0 and 1, the lower first; write them as 0.5,0.55",
            echo(text)
        ))
    }
}

serde_as_text!(Sprt);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::paired::simulate;

    #[test]
    fn both_errors_stay_within_five_percent() {
        let test = Sprt([0.5, 0.55]);
        let mut rng = GameRng::new(1);
        for (chances, wrong) in [
            ([0.25, 0.5, 0.25], Decision::Accepted),
            ([0.08, 0.84, 0.08], Decision::Accepted),
            ([0.2, 0.5, 0.3], Decision::Rejected),
            ([0.03, 0.84, 0.13], Decision::Rejected),
        ] {
            let mut run = || {
                let mut pairs = Pairs::default();
                while pairs.deals() == 0 || test.decide(pairs) == Decision::Inconclusive {
                    let next = simulate(chances, 1, &mut rng);
                    pairs = Pairs(std::array::from_fn(|wins| pairs.0[wins] + next.0[wins]));
                }
                test.decide(pairs)
            };
            let errors = (0..4000).filter(|_| run() == wrong).count();
            // 5% of 4,000, plus two standard errors of the simulation.
            assert!((60..=228).contains(&errors), "{errors} errors for {chances:?}");
        }
    }
}
