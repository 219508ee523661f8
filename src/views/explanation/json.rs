//! An explanation as JSON. `docs/explain.md` describes the fields.

use crate::stats::Estimate;
use serde_json::{Value, json};

use super::sentences;
use crate::analysis::{Explanation, Mistake, Phase, Profile, Weakness, WorstDecision, trick_of};

fn of_weakness(weakness: &Weakness, profile: &Profile) -> Value {
    json!({
        "kind": weakness.kind,
        "phase": weakness.phase,
        "lost_per_deal": weakness.lost.value,
        "ci95": weakness.lost.ci95,
        "sentence": sentences::weakness(weakness, profile),
    })
}

fn of_decision(WorstDecision { deal, assessment, .. }: &WorstDecision) -> Value {
    json!({
        "game": deal.number,
        "deal": deal.place_in_match + 1,
        "step": assessment.step + 1,
        "trick": trick_of(&assessment.view),
        "phase": Phase::of(&assessment.view),
        "kind": Mistake::of(assessment),
        "move": assessment.played,
        "better": assessment.better,
        "cost": assessment.cost,
    })
}

/// The explained bot's figures are at the top level, and the other bot's under `beside`.
pub fn of(explanation: &Explanation) -> Value {
    let profile = &explanation.profile;
    let mut result = json!(profile);
    result["costliest"] = explanation.costliest.iter().map(|it| of_weakness(it, profile)).collect();
    result["worst"] = explanation.worst.iter().map(of_decision).collect();
    result["beside"] = json!(explanation.beside);
    result["differences"] = json!(explanation.differences);
    result["lines"] = json!(explanation.lines);
    if let Some(versions) = &explanation.versions {
        let cost = |lost: Estimate| json!({ "lost_per_deal": lost.value, "ci95": lost.ci95 });
        let difference = versions.win_rate;
        result["differences"]["win_rate"] =
            json!({ "difference": difference.value, "ci95": difference.ci95 });
        result["opponents_lose"] = cost(versions.opponents_lose[0]);
        result["beside"]["opponents_lose"] = cost(versions.opponents_lose[1]);
        result["differences"]["opponents_lose"] = cost(versions.opponents_difference);
    }
    result["judge"] = json!(explanation.judging);
    result["tournament"] = json!(explanation.tournament);
    result["conditions"] = json!(explanation.conditions);
    result["rules"] = json!(explanation.rules);
    result["stored_games"] = json!(explanation.stored_games);
    result
}
