//! Picks the ideas that look best to the built-in network, in the positions that a bot really met.
//!
//! The network expects strong play afterwards, so this only makes a shortlist.

use super::ideas::{CONDITIONS, Idea, Phrase, ROLES, Role, advice_of};
use super::watching::Decision;
use crate::bots::{Policy, net};
use crate::features::expression::advice::Rule;

/// Each further condition or deed must add this share of the gain.
const PRICE_OF_A_PART: f64 = 0.03;
/// The ideas with one action are much alike, so only so many of them are kept.
const FOR_EACH_ACTION: usize = 3;

/// What each action of a role would gain in one decision.
struct Prospect {
    /// A bit for each condition that holds.
    holding: u64,
    gains: Vec<f64>,
}

fn conditions_of(role: &'static Role) -> Vec<&'static Phrase> {
    CONDITIONS.iter().chain(role.conditions).collect()
}

/// The decisions that a rule between those `before` and those `after` would get to see.
fn prospects(
    role: &'static Role,
    decisions: &[Decision],
    before: &[Idea],
    after: &[Idea],
) -> Vec<Prospect> {
    let rule = |condition, deeds| Idea { conditions: vec![condition], deeds }.rule();
    let tests: Vec<Rule> =
        conditions_of(role).into_iter().map(|one| rule(one, role.actions[0])).collect();
    let actions: Vec<Rule> =
        role.actions.iter().map(|deeds| rule(&role.condition, deeds)).collect();
    let [before, after] = [before, after].map(advice_of);
    let mut policy = Policy::default();

    let mut prospects = Vec::new();
    for &Decision { ref view, own } in decisions {
        if !actions[0].holds(view) || before.choice(view, own).is_some() {
            continue;
        }
        let values = policy.rate(&net::built_in(view.rules()), view, view.legal_moves());
        let otherwise = after.choice(view, own).map_or(own, |(_, action)| action);
        let gain = |rule: &Rule| {
            values[rule.action.choice(view, own).unwrap_or(otherwise)] - values[otherwise]
        };
        let holding =
            tests.iter().enumerate().map(|(bit, test)| u64::from(test.holds(view)) << bit).sum();
        prospects.push(Prospect { holding, gains: actions.iter().map(gain).collect() });
    }
    prospects
}

/// An idea, with what it may gain over all decisions, and the same less the price of its parts.
struct Rated {
    idea: Idea,
    gain: f64,
    score: f64,
}

/// For each action of a role, its best ideas.
fn best_of(role: &'static Role, prospects: &[Prospect]) -> Vec<Vec<Rated>> {
    let conditions = conditions_of(role);
    let mut choices = vec![Vec::new()];
    for first in 0..conditions.len() {
        choices.push(vec![first]);
        choices.extend((first + 1..conditions.len()).map(|second| vec![first, second]));
    }

    let mut by_action: Vec<Vec<Rated>> = role.actions.iter().map(|_| Vec::new()).collect();
    for chosen in choices {
        let needed: u64 = chosen.iter().map(|place| 1 << place).sum();
        let mut gains = vec![0.0; role.actions.len()];
        for prospect in prospects.iter().filter(|one| one.holding & needed == needed) {
            gains.iter_mut().zip(&prospect.gains).for_each(|(sum, gain)| *sum += gain);
        }
        for (action, gain) in gains.into_iter().enumerate().filter(|&(_, gain)| gain > 0.0) {
            let all =
                [&role.condition].into_iter().chain(chosen.iter().map(|&place| conditions[place]));
            let idea = Idea { conditions: all.collect(), deeds: role.actions[action] };
            let score = gain * (1.0 - PRICE_OF_A_PART * idea.parts() as f64);
            by_action[action].push(Rated { idea, gain, score });
        }
    }

    for ideas in &mut by_action {
        ideas.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut kept: Vec<Rated> = Vec::new();
        for rated in ideas.drain(..) {
            // A condition that only trims a kept idea makes no new one.
            let extends = |other: &Rated| {
                other
                    .idea
                    .conditions
                    .iter()
                    .all(|one| rated.idea.conditions.iter().any(|own| own.code == one.code))
            };
            if kept.len() < FOR_EACH_ACTION
                && !kept.iter().any(|other| extends(other) || other.gain == rated.gain)
            {
                kept.push(rated);
            }
        }
        *ideas = kept;
    }
    by_action
}

/// At most `count` ideas for a rule between those `before` and those `after`, the likeliest first.
pub fn shortlist(
    decisions: &[Decision],
    before: &[Idea],
    after: &[Idea],
    count: usize,
) -> Vec<Idea> {
    let mut all = Vec::new();
    for role in &ROLES {
        for ideas in best_of(role, &prospects(role, decisions, before, after)) {
            // A second idea with the same action is less likely to tell us something new.
            all.extend(
                (0..)
                    .zip(ideas)
                    .map(|(rank, rated)| (rated.score * (1.0 - 0.2 * f64::from(rank)), rated)),
            );
        }
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut kept: Vec<Rated> = Vec::new();
    for (_, rated) in all {
        // Equal gains mean the same moves in every position, and the simpler idea came first.
        if kept.len() < count && kept.iter().all(|other| other.gain != rated.gain) {
            kept.push(rated);
        }
    }
    kept.into_iter().map(|rated| rated.idea).collect()
}
