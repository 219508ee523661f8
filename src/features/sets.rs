//! Named and ranked sets of features, and lists that mix them with single features.

use super::naming::{self, built_in_name};
use super::{Definitions, Encoder, Extras, catalogue, position, state_action};
use crate::error::{Result, require};
use crate::input::{unknown, within};

/// A fixed list of built-in features, under one name.
pub struct Set {
    pub name: &'static str,
    pub meaning: &'static str,
    members: fn() -> Vec<&'static str>,
}

const POINTS: [&str; 6] =
    ["p1_near66", "p2_near66", "p1_pending", "p2_pending", "p1_points", "p2_points"];

pub const FIXED: &[Set] = &[
    Set { name: ALL, meaning: "the twenty position features", members: position_names },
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

/// Whether these are just the members of one of the fixed sets, in any order.
pub fn is_fixed_set(features: &[&str]) -> bool {
    FIXED.iter().any(|set| {
        let members = (set.members)();
        members.len() == features.len() && members.iter().all(|member| features.contains(member))
    })
}

/// Gives the features of a ranking, the best first.
pub type BestFirst<'a> = &'a dyn Fn() -> Result<Vec<String>>;

/// The set of all features in a user's file.
pub const OWN: &str = "own";

/// The set that commands use when they are given none.
pub const ALL: &str = "all";

/// A set that takes its members from a ranking.
#[derive(Clone, Copy)]
enum RankedSet {
    Top(usize),
    Bottom(usize),
    Mixed,
}

impl RankedSet {
    fn parse(name: &str) -> Option<Self> {
        if let Some(digits) = name.strip_prefix("top") {
            digits.parse().ok().map(Self::Top)
        } else if let Some(digits) = name.strip_prefix("bottom") {
            digits.parse().ok().map(Self::Bottom)
        } else if name == "mixed" {
            Some(Self::Mixed)
        } else {
            None
        }
    }

    /// Its part of a ranking that has the best feature first. `name` is for messages.
    fn members(self, name: &str, order: &[String]) -> Result<Vec<String>> {
        if let Self::Top(count) | Self::Bottom(count) = self {
            within(&format!("the number in `{name}`"), count, 1, order.len())?;
        }
        match self {
            Self::Top(count) => Ok(order[..count].to_vec()),
            Self::Bottom(count) => Ok(order[order.len() - count..].to_vec()),
            Self::Mixed => {
                require!(
                    order.len() >= 16,
                    "`mixed` needs a ranking of 16 features or more; this one has {}",
                    order.len()
                );
                Ok([&order[..6], &order[11..16]].concat())
            }
        }
    }
}

/// The names in a comma-separated list, in lower case.
fn names_in(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty())
}

/// The built-in features in the catalogue's order, then the user's.
fn every_feature(own: &[&str]) -> Vec<String> {
    let built_in = catalogue().map(|feature| built_in_name(feature.name, own));
    built_in.chain(own.iter().map(|&name| name.into())).collect()
}

/// The features that one name in a list stands for. The user's own names come first.
fn members_of(name: &str, own: &[&str], ranked: BestFirst) -> Result<Vec<String>> {
    if own.contains(&name) {
        return Ok(vec![name.into()]);
    }
    if name == OWN {
        require!(
            !own.is_empty(),
            "`{OWN}` stands for the features in your own file; name it with --feature-file"
        );
        return Ok(own.iter().map(|&name| name.into()).collect());
    }

    let plain = naming::without_prefix(name);
    if let Some(set) = FIXED.iter().find(|set| set.name == plain) {
        return Ok((set.members)().into_iter().map(|member| built_in_name(member, own)).collect());
    }
    if catalogue().any(|feature| feature.name == plain) {
        return Ok(vec![built_in_name(plain, own)]);
    }
    if let Some(set) = RankedSet::parse(plain) {
        return set.members(name, &ranked()?);
    }

    let sets = RANKED.iter().map(|(name, _)| *name).chain(FIXED.iter().map(|set| set.name));
    Err(unknown("feature or set", name, sets.map(String::from).chain(every_feature(own))))
}

/// The features that a comma-separated list of sets and features names, each once.
/// The members of a set come in the catalogue's order.
pub fn expand(list: &str, own: &[&str], ranked: BestFirst) -> Result<Vec<String>> {
    let known = every_feature(own);
    let place = |name: &String| known.iter().position(|other| other == name).unwrap_or(usize::MAX);

    let mut features: Vec<String> = Vec::new();
    for name in names_in(list) {
        let mut members = members_of(&name, own, ranked)?;
        members.sort_by_key(place);
        members.retain(|member| !features.contains(member));
        features.extend(members);
    }
    Ok(features)
}

/// The columns of a list. The user's own features join a list that names none of them and no
/// ranked set.
pub fn encoder(list: &str, extras: &Extras, ranked: BestFirst) -> Result<Encoder> {
    encoder_with(list, extras, ranked, true)
}

/// The same, but they join only if they `may_join`.
pub fn encoder_with(
    list: &str,
    extras: &Extras,
    ranked: BestFirst,
    may_join: bool,
) -> Result<Encoder> {
    let definitions = Definitions::of_extras(extras)?;
    let own = definitions.feature_names();

    let mut features = expand(list, &own, ranked)?;
    if may_join && is_joined_by_own(list, extras) {
        features.extend(own.iter().map(|&name| name.into()));
    }
    Encoder::of_features(&features, extras)
}

/// Whether a list gets the user's own features although it names none of them.
pub fn is_joined_by_own(list: &str, extras: &Extras) -> bool {
    misses_own(list, extras) && !is_ranked(list, extras)
}

/// Whether the user has features of their own, and the list names none of them.
pub fn misses_own(list: &str, extras: &Extras) -> bool {
    let definitions = Definitions::of_extras(extras).unwrap_or_default();
    let own = definitions.feature_names();
    !own.is_empty() && !names_in(list).any(|name| name == OWN || own.contains(&name.as_str()))
}

/// Whether a list names a set that comes from a ranking, such as `top11`.
pub fn is_ranked(list: &str, extras: &Extras) -> bool {
    // Faulty definitions are reported when the encoder is made.
    let definitions = Definitions::of_extras(extras).unwrap_or_default();
    let own = definitions.feature_names();
    names_in(list).any(|name| {
        !own.contains(&name.as_str()) && RankedSet::parse(naming::without_prefix(&name)).is_some()
    })
}

/// Finds what is wrong with a list without making a ranking first.
pub fn check(list: &str, extras: &Extras) -> Result<()> {
    let definitions = Definitions::of_extras(extras)?;
    let own = definitions.feature_names();

    // The default ranking has these features. Their order does not matter for a check.
    let any_ranking = || expand(&format!("{ALL},{}", own.join(",")), &own, &|| Ok(Vec::new()));
    encoder(list, extras, &any_ranking)?;
    Ok(())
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
        for list in ["top21", "top0", "all,lead", ",", "own"] {
            assert!(check(list, &Extras::default()).is_err(), "{list}");
        }
    }

    fn defining(text: &str) -> Extras {
        let definitions = Definitions::parse(text, "f").unwrap().stored().to_vec();
        Extras { definitions, ..Extras::default() }
    }

    #[test]
    fn a_users_name_wins_in_a_list_and_sets_keep_their_built_in_members() {
        let extras = defining("phase = 1\ncontrol = 2\ntop3 = 3\nturn = hand");
        let columns = |list| encoder(list, &extras, &reversed).unwrap().columns().to_vec();
        assert_eq!(columns("top3,control,Phase"), ["top3", "control", "phase"]);
        assert_eq!(
            columns("phase,builtin:phase"),
            ["phase", "builtin:phase.one", "builtin:phase.two"]
        );
        // A set of cards is no feature, so it hides none.
        assert_eq!(columns("turn,phase"), ["turn.p1", "turn.p2", "phase"]);
        assert_eq!(columns("all").len(), 167 + 3);
        assert_eq!(columns("builtin:control").len(), 156 + 3);
        check("top23", &extras).unwrap();
    }

    #[test]
    fn only_ranked_sets_need_a_ranking() {
        let extras = defining("top3 = 3");
        for list in ["top4", "turn, Mixed", "bottom3", "builtin:top3"] {
            assert!(is_ranked(list, &extras), "{list}");
        }
        for list in ["top3", "all,own", "paper-top11"] {
            assert!(!is_ranked(list, &extras), "{list}");
        }
    }
}
