//! Claims, and the verdict that the figures give on each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::evidence::{Basis, Found};
use crate::error::{Result, require};
use crate::input::unknown;
use crate::render::sentence::add_new;
use crate::results::{Figure, Judgement, NamedFigure, Threshold, Verdict};
use crate::stats::{Estimate, MOST_FREEDOM, sample};

pub type Figures = BTreeMap<String, Found>;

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

/// What a claim says of one estimate.
#[derive(Clone, Copy)]
enum Test {
    Above(f64),
    Below(f64),
    /// Near a target, whose own uncertainty is `margin`.
    Near {
        target: f64,
        margin: f64,
        is_rate: bool,
    },
}

impl Test {
    fn holds_for(self, estimate: Estimate) -> bool {
        let [low, high] = estimate.ends();
        match self {
            Self::Above(floor) => low > floor,
            Self::Below(ceiling) => high < ceiling,
            Self::Near { target, margin, is_rate } => {
                // A wide interval holds almost any target, so failing to refute that shows nothing.
                let widest_half =
                    if is_rate { margin.clamp(0.05, 0.1) } else { margin.max(0.1 * target.abs()) };
                let is_narrow = (high - low) / 2.0 <= widest_half;
                let is_all_within_margin = target - margin <= low && high <= target + margin;
                !self.is_refuted_by(estimate) && (is_narrow || is_all_within_margin)
            }
        }
    }

    fn is_refuted_by(self, estimate: Estimate) -> bool {
        let value = estimate.value;
        let [low, high] = estimate.ends();
        match self {
            Self::Above(floor) => high < floor || [low, high] == [floor; 2],
            Self::Below(ceiling) => low > ceiling || [low, high] == [ceiling; 2],
            Self::Near { target, margin, .. } => {
                let reach = if target > value { high - value } else { value - low };
                (value - target).abs() > libm::hypot(reach, margin)
            }
        }
    }
}

/// One of the comparisons that a claim is made of.
struct Part {
    test: Test,
    basis: Basis,
    /// The repeats that its interval is over, if there are several.
    repeats: usize,
    /// Whether it is about the difference of two figures.
    is_difference: bool,
}

impl Part {
    /// A claim holds only if all of its parts do, which needs no correction. But any one part can
    /// refute it, so for that the intervals grow with the number of `parts`.
    fn verdict(&self, parts: usize) -> Verdict {
        let Ok(estimate) = self.basis else { return Verdict::Undecided };
        let freedom = if self.repeats > 1 { self.repeats as f64 - 1.0 } else { MOST_FREEDOM };
        let growth = sample::growth_for_tests(parts, freedom) - 1.0;
        let wider = estimate.ends().map(|end| end + growth * (end - estimate.value));
        if self.test.is_refuted_by(Estimate::within(estimate.value, wider)) {
            Verdict::Fails
        } else if self.test.holds_for(estimate) {
            Verdict::Holds
        } else {
            Verdict::Undecided
        }
    }

    /// Why the claim is undecided, if the intervals do not show that.
    fn obstacle(&self) -> Option<String> {
        match self.basis {
            Err(ref reason) => Some(reason.clone()),
            Ok(estimate) if self.test.is_refuted_by(estimate) => {
                Some("only the correction for many comparisons leaves it open".into())
            }
            Ok(_) => None,
        }
    }
}

/// The figure of this name, or else the one that has it in another letter case.
fn find<'a>(figures: &'a Figures, name: &str) -> Result<&'a Found> {
    let in_any_case = || figures.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
    match figures.get_key_value(name).or_else(in_any_case) {
        Some((_, found)) => Ok(found),
        None => Err(unknown("figure", name, figures.keys())),
    }
}

/// A figure with the interval that a claim goes by.
fn shown(name: &str, figures: &Figures) -> Result<NamedFigure> {
    let found = find(figures, name)?;
    if found.evidence.is_decided_by_test {
        return Ok(NamedFigure {
            name: name.into(),
            figure: found.figure.like(found.figure.estimate.value),
        });
    }
    let estimate = found.estimate().ok().filter(|estimate| estimate.ends() != [estimate.value; 2]);
    Ok(NamedFigure {
        name: name.into(),
        figure: found.figure.like(estimate.unwrap_or(found.figure.estimate)),
    })
}

fn listed<'a>(figures: impl Iterator<Item = &'a NamedFigure>) -> String {
    figures.map(|named| named.figure.to_string()).collect::<Vec<_>>().join(", ")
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

    fn parts(&self, ours: &Found, figures: &Figures) -> Result<Vec<Part>> {
        let alone = |test| Part {
            test,
            basis: ours.estimate(),
            repeats: ours.evidence.repeats,
            is_difference: false,
        };
        let mut parts = Vec::new();
        for (bounds, test) in
            [(&self.above, Test::Above as fn(f64) -> Test), (&self.below, Test::Below)]
        {
            for bound in bounds {
                parts.push(match bound {
                    Bound::Number(number) => alone(test(*number)),
                    Bound::Figure(name) => {
                        let basis = ours.less(find(figures, name)?);
                        Part { basis, is_difference: true, ..alone(test(0.0)) }
                    }
                });
            }
        }
        if let Some(target) = self.near {
            let is_rate = ours.figure.is_rate;
            parts.push(alone(Test::Near { target, margin: self.within.abs(), is_rate }));
        }
        Ok(parts)
    }

    /// `kind` is one of its own figures. A plain number is shown as that is.
    fn thresholds(&self, kind: Figure, figures: &Figures) -> Result<Vec<Threshold>> {
        let near = Vec::from_iter(self.near.map(Bound::Number));
        let mut thresholds = Vec::new();
        for (relation, bounds) in [("above", &self.above), ("below", &self.below), ("near", &near)]
        {
            for bound in bounds {
                let bound = match bound {
                    Bound::Figure(name) => shown(name, figures)?,
                    Bound::Number(number) => {
                        NamedFigure { name: String::new(), figure: kind.like(*number) }
                    }
                };
                let within =
                    (relation == "near" && self.within != 0.0).then_some(self.within.abs());
                thresholds.push(Threshold { relation: relation.into(), bound, within });
            }
        }
        Ok(thresholds)
    }

    pub fn judge(&self, figures: &Figures) -> Result<Judgement> {
        let mut named = Vec::new();
        for (_, name) in self.figures() {
            named.push(find(figures, name)?);
        }
        let ours = &named[..self.ours.len()];
        let mut parts = Vec::new();
        for found in ours {
            parts.extend(self.parts(found, figures)?);
        }
        let verdicts = parts.iter().map(|part| part.verdict(parts.len()));
        let verdict = verdicts.min().unwrap_or(Verdict::Undecided);

        let mut remark = String::new();
        if let [Part { basis: Ok(estimate), is_difference: true, .. }] = parts[..] {
            remark += &format!(", a difference of {}", ours[0].figure.as_difference(estimate));
        }
        let mut conditions = Vec::new();
        named.iter().for_each(|found| add_new(&mut conditions, &found.evidence.conditions));
        remark.extend(conditions.iter().map(|condition| format!(", {condition}")));
        if verdict == Verdict::Undecided
            && let Some(obstacle) = parts.iter().find_map(Part::obstacle)
        {
            remark += &format!("; {obstacle}");
        }

        let own: Vec<NamedFigure> =
            self.ours.iter().map(|name| shown(name, figures)).collect::<Result<_>>()?;
        let thresholds = self.thresholds(ours[0].figure, figures)?;
        let others =
            listed(thresholds.iter().map(|one| &one.bound).filter(|bound| !bound.name.is_empty()));
        let against = if others.is_empty() { "" } else { " against " };
        Ok(Judgement {
            claim: self.text.clone(),
            paper: self.paper.clone(),
            ours: format!("{}{against}{others}{remark}", listed(own.iter())),
            verdict,
            figures: own,
            thresholds,
            remark,
            is_timed: named.iter().any(|found| found.figure.is_timed),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Figure;
    use crate::study::evidence::{Evidence, Sample};

    fn rate(value: f64, half_width: f64) -> Figure {
        Figure::rate(Estimate::within(value, [value - half_width, value + half_width]))
    }

    /// Figures that are each from a step of their own.
    fn independent<const N: usize>(figures: [(&str, Figure); N]) -> Figures {
        let found =
            |name: &str, figure| Found { step: name.into(), figure, evidence: Evidence::default() };
        figures.map(|(name, figure)| (name.to_owned(), found(name, figure))).into()
    }

    fn about_a() -> Claim {
        Claim { ours: vec!["a".into()], ..Claim::default() }
    }

    fn a_above_b(figures: &Figures) -> Verdict {
        let claim = Claim { above: vec![Bound::Figure("b".into())], ..about_a() };
        claim.judge(figures).unwrap().verdict
    }

    #[test]
    fn verdicts_follow_the_intervals() {
        let figures =
            independent([("a", rate(0.55, 0.03)), ("b", rate(0.52, 0.03)), ("c", rate(0.4, 0.03))]);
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
        let rank = Figure::number(Estimate::within(3.0, [1.0, 40.0]));
        for (figure, target, within, expected) in [
            (rate(0.5, 0.3), 0.5, 0.0, Verdict::Undecided),
            (rate(0.5, 0.3), 0.5, 0.03, Verdict::Undecided),
            (rate(0.5, 0.08), 0.52, 0.1, Verdict::Holds),
            (rate(0.4, 0.3), 0.9, 0.0, Verdict::Fails),
            (rank, 1.0, 0.0, Verdict::Undecided),
        ] {
            let claim = Claim { near: Some(target), within, ..about_a() };
            assert_eq!(claim.judge(&independent([("a", figure)])).unwrap().verdict, expected);
        }
    }

    #[test]
    fn a_figure_without_an_interval_decides_nothing_unless_it_is_exact() {
        let mut figures = independent([("a", Figure::number(9.0))]);
        let claim = Claim { above: vec![Bound::Number(1.0)], ..about_a() };
        assert_eq!(claim.judge(&figures).unwrap().verdict, Verdict::Undecided);
        figures.get_mut("a").unwrap().evidence.set_exact(9.0);
        assert_eq!(claim.judge(&figures).unwrap().verdict, Verdict::Holds);
    }

    #[test]
    fn one_of_many_parts_refutes_a_claim_only_after_the_correction() {
        let figures = independent([("a", rate(0.468, 0.03)), ("b", rate(0.5, 0.03))]);
        let mut claim = Claim { above: vec![Bound::Number(0.5)], ..about_a() };
        assert_eq!(claim.judge(&figures).unwrap().verdict, Verdict::Fails);
        claim.ours.push("b".into());
        let judgement = claim.judge(&figures).unwrap();
        assert_eq!(judgement.verdict, Verdict::Undecided);
        assert!(judgement.ours.contains("correction"), "{}", judgement.ours);
    }

    #[test]
    fn figures_of_the_same_deals_are_paired_unless_they_compare_single_trainings() {
        let mut figures = independent([("a", rate(0.6, 0.2)), ("b", rate(0.5, 0.2))]);
        assert_eq!(a_above_b(&figures), Verdict::Undecided);
        for (name, lead) in [("a", 0.1), ("b", 0.0)] {
            let scores = vec![(0..50).map(|deal| f64::from(deal % 2) + lead).collect()];
            let sample = Sample { units: "deals".into(), scores, step: 0.5 };
            figures.get_mut(name).unwrap().evidence.sample = Some(sample);
        }
        assert_eq!(a_above_b(&figures), Verdict::Holds);
        for (name, found) in &mut figures {
            found.evidence.set_single_training(name);
        }
        assert_eq!(a_above_b(&figures), Verdict::Undecided);
    }
}
