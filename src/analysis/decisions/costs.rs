//! What a bot's decisions cost it in a deal, split by phase, by role and by kind of mistake.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::assessor::Assessment;
use super::jury::JudgedDeal;
use super::rounds::ByRound;
use crate::analysis::Mistake;
use crate::game::{Rules, View};
use crate::stats::Estimate;

/// How many kinds of mistake are named as the costliest.
const NAMED_KINDS: usize = 3;
/// A smaller cost would be shown as 0.00.
pub const NEGLIGIBLE: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    One,
    /// The stock is used up or closed.
    Two,
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];

    pub fn of(view: &View) -> Self {
        if view.is_stock_open() { Self::One } else { Self::Two }
    }
}

/// The decisions whose costs are added up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    All,
    Phase(Phase),
    /// The part of phase two in which cards are still hidden.
    AfterClosing,
    AsLeader,
    AsFollower,
    Kind(Mistake),
}

impl Topic {
    fn all_under(rules: Rules) -> Vec<Self> {
        let mut topics = vec![Self::All, Self::Phase(Phase::One), Self::Phase(Phase::Two)];
        if rules.allows_closing() {
            topics.push(Self::AfterClosing);
        }
        topics.extend([Self::AsLeader, Self::AsFollower]);
        for &kind in Mistake::ALL {
            if kind.is_possible_under(rules) {
                topics.push(Self::Kind(kind));
            }
        }
        topics
    }

    fn covers(self, assessment: &Assessment) -> bool {
        let view = &assessment.view;
        match self {
            Self::All => true,
            Self::Phase(phase) => Phase::of(view) == phase,
            Self::AfterClosing => view.closed().is_some(),
            Self::AsLeader => view.led().is_none(),
            Self::AsFollower => view.led().is_some(),
            Self::Kind(kind) => Mistake::of(assessment) == Some(kind),
        }
    }
}

/// The decisions under all of these topics at once, with their cost in each deal.
struct Selection {
    costs: ByRound,
    /// How often the better move was not played.
    cases: u64,
}

impl Selection {
    fn of(deals: &[JudgedDeal], topics: &[Topic]) -> Self {
        let mut selection = Self { costs: ByRound::default(), cases: 0 };
        for judged in deals {
            let mut cost = 0.0;
            for assessment in &judged.assessments {
                if topics.iter().all(|topic| topic.covers(assessment)) {
                    cost += assessment.cost;
                    selection.cases += u64::from(assessment.played != assessment.better);
                }
            }
            selection.costs.add(judged.appearance.deal.round, cost);
        }
        selection
    }
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub topic: Topic,
    /// Game points a deal.
    pub lost: Estimate,
    /// How often the better move was not played. A difference between two bots has no such count.
    pub cases: Option<u64>,
}

/// A cost for each topic that the rules allow.
pub struct Costs(pub Vec<Cost>);

impl Costs {
    pub fn of(deals: &[JudgedDeal], rules: Rules) -> Self {
        let cost_of = |topic| {
            let selection = Selection::of(deals, &[topic]);
            Cost { topic, lost: selection.costs.mean(), cases: Some(selection.cases) }
        };
        Self(Topic::all_under(rules).into_iter().map(cost_of).collect())
    }

    /// How much more one bot loses than another.
    pub fn difference(deals: &[JudgedDeal], others: &[JudgedDeal], rules: Rules) -> Self {
        let cost_of = |topic| {
            let own = Selection::of(deals, &[topic]);
            let other = Selection::of(others, &[topic]);
            Cost { topic, lost: own.costs.mean_less(&other.costs), cases: None }
        };
        Self(Topic::all_under(rules).into_iter().map(cost_of).collect())
    }

    /// The game points a deal, which are 0 for what the rules do not allow.
    pub fn lost(&self, topic: Topic) -> Estimate {
        self.0.iter().find(|cost| cost.topic == topic).map_or(0.0.into(), |cost| cost.lost)
    }
}

/// `overall` and `after_closing` are objects, and `by_phase`, `by_role` and `by_kind` lists.
impl Serialize for Costs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = json!({ "overall": null, "by_phase": [], "by_role": [], "by_kind": [] });
        for cost in &self.0 {
            let (field, mut entry) = match cost.topic {
                Topic::All => ("overall", json!({})),
                Topic::Phase(phase) => ("by_phase", json!({ "phase": phase })),
                Topic::AfterClosing => ("after_closing", json!({})),
                Topic::AsLeader => ("by_role", json!({ "role": "leading" })),
                Topic::AsFollower => ("by_role", json!({ "role": "following" })),
                Topic::Kind(kind) => ("by_kind", json!({ "kind": kind })),
            };
            entry["lost_per_deal"] = json!(cost.lost.value);
            entry["ci95"] = json!(cost.lost.ci95);
            if let Some(cases) = cost.cases {
                entry["cases"] = json!(cases);
            }
            match &mut fields[field] {
                Value::Array(list) => list.push(entry),
                single => *single = entry,
            }
        }
        fields.serialize(serializer)
    }
}

/// One of the kinds of mistake that cost a bot most.
#[derive(Clone, Copy)]
pub struct Weakness {
    pub kind: Mistake,
    pub lost: Estimate,
    /// The phase in which it costs more.
    pub phase: Phase,
    /// The game points a deal in that phase.
    pub lost_in_phase: f64,
}

/// The few kinds that cost most, the worst first.
pub fn costliest(deals: &[JudgedDeal]) -> Vec<Weakness> {
    let mut weaknesses = Vec::new();
    for &kind in Mistake::ALL {
        let lost = Selection::of(deals, &[Topic::Kind(kind)]).costs.mean();
        let in_phase_one = Selection::of(deals, &[Topic::Kind(kind), Topic::Phase(Phase::One)]);
        let early = in_phase_one.costs.mean().value;
        let late = lost.value - early;
        let phase = if early > late { Phase::One } else { Phase::Two };
        if lost.value >= NEGLIGIBLE {
            weaknesses.push(Weakness { kind, lost, phase, lost_in_phase: early.max(late) });
        }
    }
    weaknesses.sort_by(|a, b| b.lost.value.total_cmp(&a.lost.value));
    weaknesses.truncate(NAMED_KINDS);
    weaknesses
}
