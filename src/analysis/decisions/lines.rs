//! What each line of a bot's code decides, and what that costs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::jury::JudgedDeal;
use super::rounds::ByRound;
use crate::features::expression::advice::Advice;

/// A bot may give every move another reason, and nobody reads more than these.
const MOST_LINES: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overruling {
    /// Counted from 1.
    pub rule: usize,
    /// The share of the line's decisions that it changes.
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// `FILE:LINE` for a Python bot, and else what the bot said.
    pub why: String,
    pub decisions: u64,
    /// Of all the bot's decisions.
    pub share: f64,
    /// In game points.
    pub lost_per_deal: f64,
    pub ci95: Option<[f64; 2]>,
    pub overruled_by: Vec<Overruling>,
}

impl JudgedDeal<'_> {
    /// What chose the move after so many others.
    pub fn why(&self, step: usize) -> Option<&str> {
        self.appearance.deal.whys.iter().find(|(at, _)| *at == step).map(|(_, why)| why.as_str())
    }
}

fn line(why: &str, deals: &[JudgedDeal], advice: &Advice, all_decisions: usize) -> Line {
    let mut costs = ByRound::default();
    let mut decisions = 0;
    let mut changed = BTreeMap::<usize, u64>::new();
    for judged in deals {
        let mut cost = 0.0;
        for one in judged.assessments.iter().filter(|one| judged.why(one.step) == Some(why)) {
            cost += one.cost;
            decisions += 1;
            if let Some((rule, _)) =
                advice.choice(&one.view, one.played).filter(|&(_, it)| it != one.played)
            {
                *changed.entry(rule + 1).or_default() += 1;
            }
        }
        costs.add(judged.appearance.deal.round, cost);
    }

    let lost = costs.mean();
    let overruling =
        |(rule, count): (usize, u64)| Overruling { rule, share: count as f64 / decisions as f64 };
    Line {
        why: why.into(),
        decisions,
        share: decisions as f64 / all_decisions as f64,
        lost_per_deal: lost.value,
        ci95: lost.ci95,
        overruled_by: changed.into_iter().map(overruling).collect(),
    }
}

/// The costliest first. It is empty if the bot told nothing.
pub fn lines(deals: &[JudgedDeal], advice: &Advice) -> Vec<Line> {
    let mut counts = BTreeMap::<&str, u64>::new();
    for judged in deals {
        for why in judged.assessments.iter().filter_map(|one| judged.why(one.step)) {
            *counts.entry(why).or_default() += 1;
        }
    }
    let mut commonest = Vec::from_iter(counts);
    commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    commonest.truncate(MOST_LINES);

    let all_decisions = deals.iter().map(|judged| judged.assessments.len()).sum();
    let mut lines: Vec<Line> =
        commonest.iter().map(|(why, _)| line(why, deals, advice, all_decisions)).collect();
    lines.sort_by(|a, b| b.lost_per_deal.total_cmp(&a.lost_per_deal));
    lines
}
