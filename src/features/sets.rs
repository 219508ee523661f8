//! Named and ranked sets of features, and lists that mix them with single features.

use super::expression::Definitions;
use super::{Encoder, Extras, catalogue, position, state_action};
use crate::error::{Result, require};
use crate::input::limits::within;
use crate::input::names::unknown;

pub struct Set {
    pub name: &'static str,
    pub meaning: &'static str,
    members: fn() -> Vec<&'static str>,
}

const POINTS: [&str; 6] =
    ["p1_near66", "p2_near66", "p1_pending", "p2_pending", "p1_points", "p2_points"];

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
        members: || {
            [&POINTS[..], &["p1_near33", "p2_near33", "leader", "trump_count", "perspective"]]
                .concat()
        },
    },
    Set {
        name: "paper-bottom11",
        meaning: "the eleven worst in the paper's ranking",
        members: || {
            let hand = ["marriage", "cheap_cards", "trump_jack", "high_cards", "trump_count"];
            [
                &hand[..],
                &["phase", "turn", "opponent_card", "stock_size", "trump_suit", "perspective"],
            ]
            .concat()
        },
    },
    Set {
        name: "paper-mixed",
        meaning: "places 1-6 and 12-16 in the paper's ranking",
        members: || {
            [&POINTS[..], &["trump_suit", "stock_size", "opponent_card", "turn", "high_cards"]]
                .concat()
        },
    },
    Set {
        name: "state-action",
        meaning: "the course framework's position and move",
        members: || state_action::FEATURES.iter().map(|feature| feature.name).collect(),
    },
    Set {
        name: "relative",
        meaning: "the inputs of self-play networks",
        members: || vec!["situation", "option"],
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
    let count =
        |prefix: &str| name.strip_prefix(prefix).and_then(|digits| digits.parse::<usize>().ok());
    if name == "mixed" {
        let order = ranked()?;
        require!(
            order.len() >= 16,
            "`mixed` needs a ranking of 16 features or more; this one has {}",
            order.len()
        );
        return Ok(Some([&order[..6], &order[11..16]].concat()));
    }
    let Some(wanted) = count("top").or(count("bottom")) else { return Ok(None) };
    let order = ranked()?;
    within(&format!("the number in `{name}`"), wanted, 1, order.len())?;
    let first = if count("top").is_some() { 0 } else { order.len() - wanted };
    Ok(Some(order[first..first + wanted].to_vec()))
}

/// The set of all features in a user's file.
pub const OWN: &str = "own";

pub fn is_set(name: &str) -> bool {
    let is_ranked = |prefix| {
        name.strip_prefix(prefix).is_some_and(|digits: &str| digits.parse::<usize>().is_ok())
    };
    [OWN, "mixed"].contains(&name)
        || is_ranked("top")
        || is_ranked("bottom")
        || FIXED.iter().any(|set| set.name == name)
}

/// The features that a comma-separated list of sets and features names, each once.
/// The members of a set come in the catalogue's order.
pub fn expand(list: &str, own: &[&str], ranked: Ranked) -> Result<Vec<String>> {
    let known = || catalogue().map(|feature| feature.name).chain(own.iter().copied());
    let place = |name: &str| known().position(|other| other == name);
    let mut features: Vec<String> = Vec::new();
    for name in
        list.split(',').map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty())
    {
        let mut members = match FIXED.iter().find(|set| set.name == name) {
            Some(set) => (set.members)().into_iter().map(String::from).collect(),
            None if place(&name).is_some() => vec![name],
            None if name == OWN => {
                require!(
                    !own.is_empty(),
                    "`{OWN}` stands for the features in your own file; name it with --feature-file"
                );
                own.iter().map(|&name| name.into()).collect()
            }
            None => ranked_members(&name, ranked)?.ok_or_else(|| {
                let sets =
                    RANKED.iter().map(|(name, _)| *name).chain(FIXED.iter().map(|set| set.name));
                unknown("feature or set", &name, sets.chain(known()))
            })?,
        };
        members.sort_by_key(|member| place(member).unwrap_or(usize::MAX));
        members.retain(|member| !features.contains(member));
        features.extend(members);
    }
    Ok(features)
}

/// The columns of a list. The user's own features are added to a list that names none of them and no ranked set.
pub fn encoder(list: &str, extras: &Extras, ranked: Ranked) -> Result<Encoder> {
    let definitions = Definitions::of_stored(&extras.definitions)?;
    let own: Vec<&str> = definitions.features().map(|(name, _)| name).collect();
    let is_ranked = std::cell::Cell::new(false);
    let mut features = expand(list, &own, &|| ranked().inspect(|_| is_ranked.set(true)))?;
    if !is_ranked.get() && !features.iter().any(|feature| own.contains(&feature.as_str())) {
        features.extend(own.iter().map(|&name| name.into()));
    }
    Encoder::of_features(&features, extras)
}

/// Whether a list names a set that comes from a ranking, such as `top11`.
pub fn is_ranked(list: &str, extras: &Extras) -> bool {
    let is_asked = std::cell::Cell::new(false);
    let ranked = || {
        is_asked.set(true);
        Ok(Vec::new())
    };
    encoder(list, extras, &ranked).ok();
    is_asked.get()
}

/// Finds what is wrong with a list without making a ranking first.
pub fn check(list: &str, extras: &Extras) -> Result<()> {
    let own = Definitions::of_stored(&extras.definitions)?;
    let stand_in = || {
        Ok(position_names()
            .into_iter()
            .chain(own.features().map(|(name, _)| name))
            .map(String::from)
            .collect())
    };
    encoder(list, extras, &stand_in).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reversed() -> Result<Vec<String>> {
        Ok(position_names().into_iter().rev().map(String::from).collect())
    }

    #[test]
    fn the_fixed_sets_have_their_published_widths() {
        let width = |set: &Set| Encoder::of_list(set.name).unwrap().columns().len();
        assert_eq!(
            FIXED.iter().map(width).collect::<Vec<_>>(),
            [167, 156, 131, 157, 35, 173, crate::features::relative::COLUMNS]
        );
    }

    #[test]
    fn ranked_sets_follow_the_ranking_and_lists_repeat_nothing() {
        assert_eq!(expand("top2", &[], &reversed).unwrap(), ["opponent_card", "perspective"]);
        assert_eq!(
            expand("Turn, bottom2,cheap_cards", &[], &reversed).unwrap(),
            ["turn", "trump_count", "cheap_cards"]
        );
        assert_eq!(expand("mixed", &[], &reversed).unwrap()[..5], position_names()[4..9]);
        assert!(
            ["top21", "top0", "all,lead", ",", "own"].iter().all(|list| check(
                list,
                &Extras::default()
            )
            .is_err())
        );
    }
}
