//! Named and ranked sets of features, and lists that mix them with single features.

use super::{catalogue, position, state_action};
use crate::error::{Result, require};
use crate::input::limits::within;
use crate::input::names::unknown;

pub struct Set {
    pub name: &'static str,
    pub meaning: &'static str,
    members: fn() -> Vec<&'static str>,
}

const POINTS: [&str; 6] = ["p1_near66", "p2_near66", "p1_pending", "p2_pending", "p1_points", "p2_points"];

pub const FIXED: &[Set] = &[
    Set { name: "all", meaning: "the twenty position features", members: position_names },
    Set {
        name: "control",
        meaning: "the course's own features: the last eleven",
        members: || position_names().split_off(9),
    },
    Set {
        name: "paper-top11",
        meaning: "the eleven best in the paper's ranking",
        members: || [&POINTS[..], &["p1_near33", "p2_near33", "leader", "trump_count", "perspective"]].concat(),
    },
    Set {
        name: "paper-bottom11",
        meaning: "the eleven worst in the paper's ranking",
        members: || {
            let hand = ["marriage", "cheap_cards", "trump_jack", "high_cards", "trump_count"];
            [&hand[..], &["phase", "turn", "opponent_card", "stock_size", "trump_suit", "perspective"]].concat()
        },
    },
    Set {
        name: "paper-mixed",
        meaning: "places 1-6 and 12-16 in the paper's ranking",
        members: || [&POINTS[..], &["trump_suit", "stock_size", "opponent_card", "turn", "high_cards"]].concat(),
    },
    Set {
        name: "state-action",
        meaning: "the course framework's position and move",
        members: || state_action::FEATURES.iter().map(|feature| feature.name).collect(),
    },
];

/// The sets that come from a ranking, with their meaning.
pub const RANKED: [(&str, &str); 3] = [
    ("top11", "the best features of your ranking; any topN works"),
    ("bottom11", "the worst features of your ranking; any bottomN works"),
    ("mixed", "places 1-6 and 12-16 of your ranking"),
];

fn position_names() -> Vec<&'static str> {
    position::FEATURES.iter().map(|feature| feature.name).collect()
}

/// Gives the features of a ranking, the best first.
pub type Ranked<'a> = &'a dyn Fn() -> Result<Vec<String>>;

fn ranked_members(name: &str, ranked: Ranked) -> Result<Option<Vec<String>>> {
    let count = |prefix: &str| name.strip_prefix(prefix).and_then(|digits| digits.parse::<usize>().ok());
    if name == "mixed" {
        let order = ranked()?;
        require!(order.len() >= 16, "`mixed` needs a ranking of 16 features or more; this one has {}", order.len());
        return Ok(Some([&order[..6], &order[11..16]].concat()));
    }
    let Some(wanted) = count("top").or(count("bottom")) else { return Ok(None) };
    let order = ranked()?;
    within(&format!("the number in `{name}`"), wanted, 1, order.len())?;
    let first = if count("top").is_some() { 0 } else { order.len() - wanted };
    Ok(Some(order[first..first + wanted].to_vec()))
}

/// The features that a comma-separated list of sets and features names, each once.
/// The members of a set come in the catalogue's order.
pub fn expand(list: &str, ranked: Ranked) -> Result<Vec<String>> {
    let place = |name: &str| catalogue().position(|feature| feature.name == name);
    let mut features: Vec<String> = Vec::new();
    for name in list.split(',').map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty()) {
        let mut members = match FIXED.iter().find(|set| set.name == name) {
            Some(set) => (set.members)().into_iter().map(String::from).collect(),
            None if place(&name).is_some() => vec![name],
            None => ranked_members(&name, ranked)?.ok_or_else(|| {
                let sets = RANKED.iter().map(|(name, _)| *name).chain(FIXED.iter().map(|set| set.name));
                unknown("feature or set", &name, sets.chain(catalogue().map(|feature| feature.name)))
            })?,
        };
        members.sort_by_key(|member| place(member).unwrap_or(usize::MAX));
        members.retain(|member| !features.contains(member));
        features.extend(members);
    }
    Ok(features)
}

/// Finds what is wrong with a list without making a ranking first.
pub fn check(list: &str) -> Result<()> {
    let stand_in = || Ok(position_names().into_iter().map(String::from).collect());
    super::Encoder::of_features(&expand(list, &stand_in)?).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::Encoder;

    fn reversed() -> Result<Vec<String>> {
        Ok(position_names().into_iter().rev().map(String::from).collect())
    }

    #[test]
    fn the_fixed_sets_have_their_published_widths() {
        let width = |set: &Set| Encoder::of_features(&expand(set.name, &reversed).unwrap()).unwrap().columns().len();
        assert_eq!(FIXED.iter().map(width).collect::<Vec<_>>(), [167, 156, 131, 157, 35, 173]);
    }

    #[test]
    fn ranked_sets_follow_the_ranking_and_lists_repeat_nothing() {
        assert_eq!(expand("top2", &reversed).unwrap(), ["opponent_card", "perspective"]);
        assert_eq!(expand("Turn, bottom2,cheap_cards", &reversed).unwrap(), ["turn", "trump_count", "cheap_cards"]);
        assert_eq!(expand("mixed", &reversed).unwrap()[..5], position_names()[4..9]);
        assert!(check("top21").is_err() && check("top0").is_err() && check("all,lead").is_err() && check(",").is_err());
    }
}
