//! Claims, and the verdict that the figures give on each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Figure;
use crate::error::{Result, require};
use crate::input::names::{named, unknown};
use crate::report::sheet::{Sheet, row};
use crate::stats::estimate::Estimate;

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or the name of a figure")]
enum Bound {
    Number(f64),
    Figure(String),
}

/// Says that each of `ours` is above every one of `above`, below every one of `below`, and near `near`.
#[derive(Default, Serialize, Deserialize)]
pub struct Claim {
    text: String,
    /// What the source reports, in its own terms.
    paper: String,
    ours: Vec<String>,
    above: Vec<Bound>,
    below: Vec<Bound>,
    near: Option<f64>,
    /// How far from `near` still agrees: the source's own uncertainty.
    within: f64,
}

/// From the worst to the best, so that the least of several is their joint verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Fails,
    Undecided,
    Holds,
}

named!(Verdict, "verdict", { Fails => "does not hold", Undecided => "undecided", Holds => "holds" });

#[derive(Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub claim: String,
    pub paper: String,
    pub ours: String,
    pub verdict: Verdict,
    #[serde(skip)]
    pub is_timed: bool,
}

/// Whether `a` is above `b`, by Newcombe's interval for the difference of independent estimates.
fn is_above(a: Estimate, b: Estimate) -> Verdict {
    let (difference, [a_low, a_high], [b_low, b_high]) = (a.value - b.value, a.ends(), b.ends());
    if difference > libm::hypot(a.value - a_low, b_high - b.value) {
        Verdict::Holds
    } else if -difference >= libm::hypot(a_high - a.value, b.value - b_low) {
        Verdict::Fails
    } else {
        Verdict::Undecided
    }
}

impl Claim {
    /// Each figure that it names, with the key that does.
    pub fn figures(&self) -> Vec<(&'static str, &String)> {
        let bounds = self
            .above
            .iter()
            .map(|bound| ("above", bound))
            .chain(self.below.iter().map(|bound| ("below", bound)));
        let named = bounds.filter_map(|(key, bound)| {
            if let Bound::Figure(name) = bound { Some((key, name)) } else { None }
        });
        self.ours.iter().map(|name| ("ours", name)).chain(named).collect()
    }

    pub fn validate(&self) -> Result<()> {
        let has_test = self.near.is_some() || !self.above.is_empty() || !self.below.is_empty();
        require!(
            !self.text.is_empty() && !self.ours.is_empty() && has_test,
            "a claim needs `text`, `ours`, and `above`, `below` or `near`"
        );
        Ok(())
    }

    pub fn judge(&self, figures: &BTreeMap<String, Figure>) -> Result<Judgement> {
        let find = |name: &String| {
            let found = figures.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
            found.map(|(_, figure)| *figure).ok_or_else(|| unknown("figure", name, figures.keys()))
        };
        let resolve = |bound: &Bound| match bound {
            Bound::Number(number) => Ok(Estimate::from(*number)),
            Bound::Figure(name) => find(name).map(|figure| figure.estimate),
        };
        let mut verdict = Verdict::Holds;
        for name in &self.ours {
            let ours = find(name)?.estimate;
            for (bound, is_floor) in self
                .above
                .iter()
                .map(|bound| (bound, true))
                .chain(self.below.iter().map(|bound| (bound, false)))
            {
                verdict = verdict.min(if is_floor {
                    is_above(ours, resolve(bound)?)
                } else {
                    is_above(resolve(bound)?, ours)
                });
            }
            if let Some(near) = self.near {
                let reach = ours.ends()[usize::from(near > ours.value)] - ours.value;
                verdict =
                    verdict.min(if (ours.value - near).abs() <= libm::hypot(reach, self.within) {
                        Verdict::Holds
                    } else {
                        Verdict::Fails
                    });
            }
        }
        let named =
            self.figures().into_iter().map(|(_, name)| find(name)).collect::<Result<Vec<_>>>()?;
        let (ours, others) = named.split_at(self.ours.len());
        let listed = |figures: &[Figure]| match figures {
            [] | [_] | [_, _] => {
                figures.iter().map(Figure::to_string).collect::<Vec<_>>().join(", ")
            }
            _ => figures
                .iter()
                .map(|figure| {
                    Figure { estimate: figure.estimate.value.into(), ..*figure }.to_string()
                })
                .collect::<Vec<_>>()
                .join(", "),
        };
        let ours = if others.is_empty() {
            listed(ours)
        } else {
            format!("{} against {}", listed(ours), listed(others))
        };
        let is_timed = named.iter().any(|figure| figure.is_timed);
        Ok(Judgement {
            claim: self.text.clone(),
            paper: self.paper.clone(),
            ours,
            verdict,
            is_timed,
        })
    }
}

pub fn sheet(judgements: &[Judgement]) -> Sheet {
    let rows = judgements.iter().map(|one| {
        row![
            &one.claim,
            Some(&one.paper).filter(|paper| !paper.is_empty()),
            &one.ours,
            one.verdict.name()
        ]
    });
    Sheet::new(["claim", "the paper", "ours (95% interval)", "verdict"], rows)
        .without_empty_columns()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_follow_the_intervals() {
        let figure = |name: &str, value: f64| {
            (name.to_owned(), Figure::rate(Estimate::within(value, [value - 0.03, value + 0.03])))
        };
        let figures = BTreeMap::from([figure("a", 0.55), figure("b", 0.52), figure("c", 0.4)]);
        let about_a = || Claim { ours: vec!["a".into()], ..Claim::default() };
        for (claim, expected) in [
            (
                Claim { above: vec![Bound::Number(0.5), Bound::Figure("c".into())], ..about_a() },
                Verdict::Holds,
            ),
            (
                Claim { above: vec![Bound::Number(0.5), Bound::Figure("b".into())], ..about_a() },
                Verdict::Undecided,
            ),
            (Claim { below: vec![Bound::Figure("c".into())], ..about_a() }, Verdict::Fails),
            (Claim { near: Some(0.51), within: 0.03, ..about_a() }, Verdict::Holds),
            (Claim { near: Some(0.51), ..about_a() }, Verdict::Fails),
        ] {
            assert_eq!(claim.judge(&figures).unwrap().verdict, expected);
        }
    }
}
