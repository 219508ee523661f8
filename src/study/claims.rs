//! Claims, and the verdict that the figures give on each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Figure;
use crate::error::{Result, require};
use crate::input::names::{named, unknown};
use crate::report::sheet::{Sheet, row};
use crate::stats::estimate::Estimate;

type Figures = BTreeMap<String, Figure>;

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or the name of a figure")]
enum Bound {
    Number(f64),
    Figure(String),
}

/// Says that each of `ours` is above all of `above`, below all of `below`, and near `near`.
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

named!(Verdict, "verdict", {
    Fails => "does not hold",
    Undecided => "undecided",
    Holds => "holds",
});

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
    let difference = a.value - b.value;
    let [a_low, a_high] = a.ends();
    let [b_low, b_high] = b.ends();
    if difference > libm::hypot(a.value - a_low, b_high - b.value) {
        Verdict::Holds
    } else if -difference >= libm::hypot(a_high - a.value, b.value - b_low) {
        Verdict::Fails
    } else {
        Verdict::Undecided
    }
}

/// Whether a figure is near `target`, whose own uncertainty is `margin`.
fn is_near(ours: Figure, target: f64, margin: f64) -> Verdict {
    let value = ours.estimate.value;
    let [low, high] = ours.estimate.ends();
    let reach = if target > value { high - value } else { value - low };
    if (value - target).abs() > libm::hypot(reach, margin) {
        return Verdict::Fails;
    }

    // A wide interval holds almost any target, so failing to refute the claim shows nothing.
    let widest_half =
        if ours.is_rate { margin.clamp(0.05, 0.1) } else { margin.max(0.1 * target.abs()) };
    let is_narrow = (high - low) / 2.0 <= widest_half;
    let is_all_within_margin = target - margin <= low && high <= target + margin;
    if is_narrow || is_all_within_margin { Verdict::Holds } else { Verdict::Undecided }
}

/// The figure of this name, or else the one that has it in another letter case.
fn find(figures: &Figures, name: &str) -> Result<Figure> {
    let in_any_case = || figures.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
    match figures.get_key_value(name).or_else(in_any_case) {
        Some((_, figure)) => Ok(figure.as_evidence()),
        None => Err(unknown("figure", name, figures.keys())),
    }
}

/// More than two figures are listed without their intervals, to keep the line short.
fn listed(figures: &[Figure]) -> String {
    let mut texts = Vec::new();
    for &figure in figures {
        let shown = if figures.len() > 2 { figure.without_interval() } else { figure };
        texts.push(shown.to_string());
    }
    texts.join(", ")
}

impl Bound {
    fn estimate(&self, figures: &Figures) -> Result<Estimate> {
        match self {
            Self::Number(number) => Ok(Estimate::from(*number)),
            Self::Figure(name) => Ok(find(figures, name)?.estimate),
        }
    }
}

impl Claim {
    /// Each figure that it names, with the key that does. Those of `ours` come first.
    pub fn figures(&self) -> Vec<(&'static str, &String)> {
        let mut named: Vec<_> = self.ours.iter().map(|name| ("ours", name)).collect();
        for (key, bounds) in [("above", &self.above), ("below", &self.below)] {
            for bound in bounds {
                if let Bound::Figure(name) = bound {
                    named.push((key, name));
                }
            }
        }
        named
    }

    pub fn validate(&self) -> Result<()> {
        let has_test = self.near.is_some() || !self.above.is_empty() || !self.below.is_empty();
        require!(
            !self.text.is_empty() && !self.ours.is_empty() && has_test,
            "a claim needs `text`, `ours`, and `above`, `below` or `near`"
        );
        Ok(())
    }

    /// Whether `within` is given without a `near` that it could apply to.
    pub fn has_idle_margin(&self) -> bool {
        self.within != 0.0 && self.near.is_none()
    }

    fn verdict(&self, ours: Figure, figures: &Figures) -> Result<Verdict> {
        let mut verdict = Verdict::Holds;
        for floor in &self.above {
            verdict = verdict.min(is_above(ours.estimate, floor.estimate(figures)?));
        }
        for ceiling in &self.below {
            verdict = verdict.min(is_above(ceiling.estimate(figures)?, ours.estimate));
        }
        if let Some(target) = self.near {
            verdict = verdict.min(is_near(ours, target, self.within.abs()));
        }
        Ok(verdict)
    }

    pub fn judge(&self, figures: &Figures) -> Result<Judgement> {
        let mut named = Vec::new();
        for (_, name) in self.figures() {
            named.push(find(figures, name)?);
        }
        let (ours, others) = named.split_at(self.ours.len());

        let mut verdict = Verdict::Holds;
        for &figure in ours {
            verdict = verdict.min(self.verdict(figure, figures)?);
        }
        let mut evidence = listed(ours);
        if !others.is_empty() {
            evidence += &format!(" against {}", listed(others));
        }
        Ok(Judgement {
            claim: self.text.clone(),
            paper: self.paper.clone(),
            ours: evidence,
            verdict,
            is_timed: named.iter().any(|figure| figure.is_timed),
        })
    }
}

pub fn sheet(judgements: &[Judgement]) -> Sheet {
    let mut rows = Vec::new();
    for Judgement { claim, paper, ours, verdict, .. } in judgements {
        rows.push(row![claim, (!paper.is_empty()).then_some(paper), ours, verdict.name()]);
    }
    Sheet::new(["claim", "the paper", "ours (95% interval)", "verdict"], rows)
        .without_empty_columns()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(value: f64, half_width: f64) -> Figure {
        Figure::rate(Estimate::within(value, [value - half_width, value + half_width]))
    }

    #[test]
    fn verdicts_follow_the_intervals() {
        let figures = [("a", 0.55), ("b", 0.52), ("c", 0.4)];
        let figures = figures.map(|(name, value)| (name.to_owned(), rate(value, 0.03))).into();
        let about_a = || Claim { ours: vec!["a".into()], ..Claim::default() };
        let named = |name: &str| Bound::Figure(name.into());
        for (claim, expected) in [
            (Claim { above: vec![Bound::Number(0.5), named("c")], ..about_a() }, Verdict::Holds),
            (Claim { above: vec![named("b")], ..about_a() }, Verdict::Undecided),
            (Claim { below: vec![named("c")], ..about_a() }, Verdict::Fails),
            (Claim { near: Some(0.51), within: 0.03, ..about_a() }, Verdict::Holds),
            (Claim { near: Some(0.51), ..about_a() }, Verdict::Fails),
        ] {
            assert_eq!(claim.judge(&figures).unwrap().verdict, expected);
        }
    }

    #[test]
    fn near_holds_only_on_an_interval_that_could_have_refuted_it() {
        assert_eq!(is_near(rate(0.5, 0.3), 0.5, 0.0), Verdict::Undecided);
        assert_eq!(is_near(rate(0.5, 0.3), 0.5, 0.03), Verdict::Undecided);
        assert_eq!(is_near(rate(0.5, 0.08), 0.52, 0.1), Verdict::Holds);
        assert_eq!(is_near(rate(0.4, 0.3), 0.9, 0.0), Verdict::Fails);
        let rank = Figure::number(Estimate::within(3.0, [1.0, 40.0]));
        assert_eq!(is_near(rank, 1.0, 0.0), Verdict::Undecided);
    }

    #[test]
    fn a_share_of_a_few_rows_decides_nothing() {
        let accuracy = Figure::rate(0.75).with_sampling_error(Estimate::of_hits(3, 4).ci95);
        let claim =
            Claim { ours: vec!["a".into()], above: vec![Bound::Number(0.5)], ..Claim::default() };
        let judgement = claim.judge(&[("a".into(), accuracy)].into()).unwrap();
        assert_eq!(judgement.verdict, Verdict::Undecided);
    }
}
