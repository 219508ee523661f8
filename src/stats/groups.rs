//! Tests between players who met the same opponent. Both tests treat the players' games as
//! independent.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::Pairs;
use super::normal::SMALLEST_P;

/// The pooled two-proportion z statistic, positive if `a` won more often.
pub fn two_proportion_z(a: Pairs, b: Pairs) -> f64 {
    let a_games = 2.0 * a.deals() as f64;
    let b_games = 2.0 * b.deals() as f64;
    let pooled = (a.wins() + b.wins()) as f64 / (a_games + b_games);
    let error = (pooled * (1.0 - pooled) * (1.0 / a_games + 1.0 / b_games)).sqrt();
    if error > 0.0 { (a.win_rate() - b.win_rate()) / error } else { 0.0 }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anova {
    pub f: f64,
    pub degrees_of_freedom: [u64; 2],
    pub p_value: f64,
}

/// One-way analysis of variance of the share won in each deal. `None` for fewer than two groups,
/// or if nothing varies within the groups.
pub fn anova(groups: &[Pairs]) -> Option<Anova> {
    let deals: u64 = groups.iter().map(|group| group.deals()).sum();
    let wins: u64 = groups.iter().map(|group| group.wins()).sum();
    let grand_mean = wins as f64 / (2 * deals) as f64;

    let mut squares_between = 0.0;
    let mut squares_within = 0.0;
    for group in groups {
        squares_between += group.deals() as f64 * (group.win_rate() - grand_mean).powi(2);
        for (count, share) in group.0.into_iter().zip([0.0, 0.5, 1.0]) {
            squares_within += count as f64 * (share - group.win_rate()).powi(2);
        }
    }
    let varies = squares_within > 0.0;
    if !varies {
        return None;
    }

    let freedom_between = groups.len() as u64 - 1;
    let freedom_within = deals - groups.len() as u64;
    let distribution = FisherSnedecor::new(freedom_between as f64, freedom_within as f64).ok()?;
    let f = squares_between / freedom_between as f64 / (squares_within / freedom_within as f64);
    Some(Anova {
        f,
        degrees_of_freedom: [freedom_between, freedom_within],
        p_value: distribution.sf(f).max(SMALLEST_P),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{assert_close, normal};

    #[test]
    fn z_agrees_with_statsmodels_proportions_ztest() {
        let z = two_proportion_z(Pairs([240, 210, 50]), Pairs([275, 185, 40]));
        assert_close(z, 2.223239025);
        assert_close(normal::two_sided_p(z), 0.02619968665);
    }

    #[test]
    fn anova_agrees_with_scipy_f_oneway() {
        let found = anova(&[[10, 25, 15], [20, 22, 8], [12, 30, 18]].map(Pairs)).unwrap();
        assert_close(found.f, 3.947600291);
        assert_close(found.p_value, 0.02124679914);
        assert_eq!(anova(&[Pairs([0, 5, 0]); 2]), None);
    }
}
