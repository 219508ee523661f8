//! What stands behind a figure, and how far it lies from a number or from another figure.

use std::collections::BTreeMap;

use crate::results::Figure;
use crate::stats::{ALPHA, Estimate, Tested};

/// The independent scores whose mean a figure is.
pub struct Sample {
    /// Names the deals or the trainings that were scored. Samples of the same ones are paired.
    pub units: String,
    /// For each repeat, a score for each unit.
    pub scores: Vec<Vec<f64>>,
    /// As in [`Mean::step`].
    pub step: f64,
}

/// What a claim must know of a figure, beyond its value and its interval.
#[derive(Default)]
pub struct Evidence {
    /// Where the true value may lie at the least, if the figure's own interval does not tell.
    pub bounds: Option<[f64; 2]>,
    /// The repeats that its interval is over, if there are several.
    pub repeats: usize,
    /// The study's models that it is about, each with whether it was trained on several datasets.
    pub models: BTreeMap<String, bool>,
    pub sample: Option<Sample>,
    /// What is unusual about its games, each as the end of a sentence: "on a single deal".
    pub conditions: Vec<String>,
    /// Whether `bounds` are only what a test has decided, and so no interval to show.
    pub is_decided_by_test: bool,
    /// Why no claim can rest on it.
    pub flaw: Option<String>,
}

/// A figure, with the step that found it.
pub struct Found {
    pub step: String,
    pub figure: Figure,
    pub evidence: Evidence,
}

/// An estimate, or why there is none that a verdict could rest on.
pub type Basis = Result<Estimate, String>;

impl Evidence {
    /// For a figure that no chance has moved.
    pub fn set_exact(&mut self, value: f64) {
        self.bounds = Some([value; 2]);
    }

    /// For a p-value. A large one does not show that there is no effect, so it decides nothing.
    pub fn set_p_value(&mut self, p_value: f64) {
        self.is_decided_by_test = true;
        self.bounds = Some([0.0, if p_value < ALPHA { p_value } else { 1.0 }]);
    }

    /// For a figure of one model from one training.
    pub fn set_single_training(&mut self, model: &str) {
        self.models.insert(model.to_lowercase(), false);
    }
}

impl Sample {
    fn mean(&self) -> Estimate {
        Tested::pooled_scores(&self.scores, self.step).estimate
    }

    /// The difference in each unit, if both have scores for the same ones.
    fn less(&self, other: &Self) -> Option<Self> {
        let lengths = |sample: &Self| sample.scores.iter().map(Vec::len).collect::<Vec<_>>();
        if self.units != other.units || lengths(self) != lengths(other) {
            return None;
        }
        let mut scores = Vec::new();
        for (own, theirs) in self.scores.iter().zip(&other.scores) {
            scores.push(own.iter().zip(theirs).map(|(own, theirs)| own - theirs).collect());
        }
        Some(Self { units: self.units.clone(), scores, step: self.step.max(other.step) })
    }
}

/// Two trainings with the same settings differ by luck. So setting one model against another says
/// something about their settings only if each was trained several times.
fn require_repeats(figures: &[&Found]) -> Result<(), String> {
    let models: BTreeMap<_, _> = figures.iter().flat_map(|found| &found.evidence.models).collect();
    match models.iter().find(|&(_, &&is_repeated)| !is_repeated) {
        Some((model, _)) if models.len() > 1 => {
            Err(format!("comparing models needs repeats on fresh games, and `{model}` has none"))
        }
        _ => Ok(()),
    }
}

impl Found {
    /// The figure with the interval that a claim goes by.
    pub fn estimate(&self) -> Basis {
        if let Some(flaw) = &self.evidence.flaw {
            return Err(flaw.clone());
        }
        require_repeats(&[self])?;
        let estimate = self.figure.estimate;
        match (self.evidence.bounds, estimate.ci95, &self.evidence.sample) {
            (Some(bounds), None, _) => Ok(Estimate::within(estimate.value, bounds)),
            (Some(bounds), Some(_), _) => Ok(estimate.at_least_as_wide_as(bounds)),
            (None, Some(_), _) => Ok(estimate),
            (None, None, Some(sample)) => Ok(sample.mean()),
            (None, None, None) => Err("it was measured once, so its luck is unknown".into()),
        }
    }

    /// This figure less another.
    pub fn less(&self, other: &Self) -> Basis {
        require_repeats(&[self, other])?;
        let own = self.estimate()?;
        let theirs = other.estimate()?;
        let samples = self.evidence.sample.as_ref().zip(other.evidence.sample.as_ref());
        if let Some(differences) = samples.and_then(|(own, theirs)| own.less(theirs)) {
            return Ok(differences.mean());
        }

        // Independent errors partly cancel (Newcombe's interval). Those of figures that may share
        // games can add up in full.
        let are_independent = self.step != other.step && samples.is_none();
        let add = |a: f64, b: f64| if are_independent { libm::hypot(a, b) } else { a + b };
        let [own_low, own_high] = own.ends();
        let [their_low, their_high] = theirs.ends();
        let difference = own.value - theirs.value;
        let low = difference - add(own.value - own_low, their_high - theirs.value);
        let high = difference + add(own_high - own.value, theirs.value - their_low);
        Ok(Estimate::within(difference, [low, high]))
    }
}
