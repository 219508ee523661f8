//! What a tournament found, with the uncertainty of each figure.

use super::findings::{Best, BySide, Measured};
use crate::stats::Measure;
use serde::{Deserialize, Serialize};

use super::standings::{Standing, standings};
use super::verdicts;
use crate::arena::{Clock, Tally};
use crate::game::Rules;
use crate::outside::python::engine::EngineRecord;
use crate::results::{
    Adjusted, Difference, Dimension, Effect, LuckSources, Margin, ModelRecord, PairingList, Setup,
    Significance, TestedRate, Together,
};
use crate::stats::groups::{self, Anova};
use crate::stats::{Decision, Estimate, Pairs, Sprt, holm, normal};

/// The result of `a` against `b`. Rates are fractions, and are those of `a`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub a: String,
    pub b: String,
    pub games: u64,
    pub wins: [u64; 2],
    pub game_points: [u64; 2],
    pub forfeits: [u64; 2],
    pub deals_by_wins: Pairs,
    pub win_rate: f64,
    #[serde(flatten)]
    pub test: Significance,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sequential>,

    /// Absent only from an older tournament whose games are gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_point_margin: Option<Margin>,
    /// Absent for matches, and from a tournament of an earlier release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card_point_margin: Option<Margin>,
    /// For each bot, the games that it won by 1, 2 and 3 game points, if no game was won otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wins_by_game_points: Option<[[u64; 3]; 2]>,
    /// Present if the deals were chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_side: Option<[BySide; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Adjusted<TestedRate>>,
}

/// Where a sequential test between two win rates ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sequential {
    pub win_rates: [f64; 2],
    pub log_likelihood_ratio: f64,
    pub decision: Decision,
}

/// One bot's wins against the common opponent, tested against the baseline's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    pub bot: String,
    pub difference: f64,
    pub z: f64,
    pub p_value: f64,
    pub p_holm: f64,
}

/// Tests against the bot that `--baseline` names, as older papers report them. They ignore that
/// the deals are shared, so no verdict goes by them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub bot: String,
    pub z_tests: Vec<Contrast>,
    /// Over all bots, the baseline among them.
    pub anova: Option<Anova>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    /// Absent if a project's own engine refereed.
    pub rules: Option<Rules>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<EngineRecord>,
    /// What the verdicts, the differences and the effects go by.
    #[serde(default, skip_serializing_if = "Measure::is_wins")]
    pub measure: Measure,
    pub pairings: Vec<Pairing>,
    pub bots: Vec<Standing>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<Dimension>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    /// Each other variant beside the baseline. Without `--baseline`, a sweep takes its first one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// One for each bot, if `--against` names several opponents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub together: Vec<Together>,
    /// One for each option of a sweep.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<Best>,
    /// Whether variants were dropped along the way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_race: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luck: Option<LuckSources>,
    /// Whether every game had the same cards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_one_deal: bool,
    /// Whether the games had various cards, but not just any.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_chosen_deals: bool,
    /// The bots that forfeited most games of a pairing. No result with one of them has a verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forfeiters: Vec<String>,
    /// The models that played, as they were then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<ModelRecord>,
}

/// Each bot's mean CPU time for a move, in the order of the summary.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    pub seconds_per_move: Vec<(String, f64)>,
}

impl Timing {
    pub fn new(bots: &[String], clocks: &[Clock]) -> Self {
        let times = bots.iter().cloned().zip(clocks.iter().map(Clock::seconds_per_move));
        Self { seconds_per_move: times.collect() }
    }

    pub fn microseconds(&self, bot: &str) -> Option<f64> {
        self.seconds_per_move
            .iter()
            .find(|(name, seconds)| name == bot && *seconds > 0.0)
            .map(|(_, seconds)| 1e6 * seconds)
    }
}

impl Sequential {
    fn new(test: Sprt, pairs: Pairs) -> Self {
        Self {
            win_rates: test.0,
            log_likelihood_ratio: test.log_likelihood_ratio(pairs),
            decision: test.decide(pairs),
        }
    }

    pub fn verdict(&self, name: &str) -> String {
        let [low, high] = self.win_rates.map(|rate| (1e4 * rate).round() / 100.0);
        match self.decision {
            Decision::Accepted => format!("accepted: {name} wins more than {low}%"),
            Decision::Rejected => format!("rejected: {name} wins less than {high}%"),
            Decision::Inconclusive => "inconclusive: allow more --games".into(),
        }
    }
}

impl Baseline {
    fn new(pairings: &[Pairing], baseline: &Pairing) -> Self {
        let mut z_tests = Vec::new();
        for pairing in pairings.iter().filter(|pairing| pairing.a != baseline.a) {
            let z = groups::two_proportion_z(pairing.deals_by_wins, baseline.deals_by_wins);
            z_tests.push(Contrast {
                bot: pairing.a.clone(),
                difference: pairing.win_rate - baseline.win_rate,
                z,
                p_value: normal::two_sided_p(z),
                p_holm: 1.0,
            });
        }
        let p_values: Vec<f64> = z_tests.iter().map(|test| test.p_value).collect();
        for (test, p_holm) in z_tests.iter_mut().zip(holm::adjust(&p_values)) {
            test.p_holm = p_holm;
        }

        let results: Vec<Pairs> = pairings.iter().map(|pairing| pairing.deals_by_wins).collect();
        Self { bot: baseline.a.clone(), z_tests, anova: groups::anova(&results) }
    }
}

impl Pairing {
    /// [`Summary::test_pairings`] fills in its p-values, and [`Summary::judge`] its verdict.
    fn new([a, b]: [&str; 2], tally: &Tally, test: Option<Sprt>) -> Self {
        let sprt = test.map(|test| Sequential::new(test, tally.pairs));
        Self {
            a: a.into(),
            b: b.into(),
            games: tally.games(),
            wins: tally.wins(),
            game_points: tally.game_points(),
            forfeits: tally.forfeits(),
            deals_by_wins: tally.pairs,
            win_rate: tally.win_rate(),
            test: Significance::default(),
            sprt,
            game_point_margin: None,
            card_point_margin: None,
            wins_by_game_points: None,
            by_side: None,
            adjusted: None,
        }
    }
}

impl Summary {
    /// Such as "under vu2023 rules".
    pub fn refereed(&self) -> String {
        refereed(self.rules, self.engine.as_ref())
    }

    /// Whether a sequential test or a race chose when to stop.
    pub fn is_sequential(&self) -> bool {
        self.is_race || self.pairings.iter().any(|pairing| pairing.sprt.is_some())
    }

    /// Gives each pairing its interval and its p-values.
    pub fn test_pairings(&mut self) {
        let p_values: Vec<f64> =
            self.pairings.iter().map(|pairing| pairing.deals_by_wins.p_value()).collect();
        let corrected = holm::adjust(&p_values);
        for (index, pairing) in self.pairings.iter_mut().enumerate() {
            pairing.test.p_value = p_values[index];
            pairing.test.p_holm = corrected[index];
            pairing.test.ci95 = pairing.deals_by_wins.interval();
        }
    }

    /// All that the totals tell. The comparisons need the games themselves, and come later.
    pub fn new(list: &PairingList, tallies: &[Tally], setup: &Setup) -> Self {
        let mut pairings = Vec::new();
        // A withdrawn bot leaves pairings unplayed.
        for (names, tally) in list.names().zip(tallies).filter(|(_, tally)| tally.games() > 0) {
            pairings.push(Pairing::new(names, tally, list.sprt));
        }
        let forfeiters = verdicts::forfeiters(&pairings, setup.matches);
        let is_round_robin =
            setup.against.is_none() && list.sweep.is_empty() && list.bots.len() > 2;

        let mut summary = Self {
            name: list.name.clone(),
            rules: list.rules,
            engine: list.engine.clone(),
            baseline: list.baseline.map(|baseline| Baseline::new(&pairings, &pairings[baseline])),
            pairings,
            bots: standings(list, tallies, &forfeiters, is_round_robin),
            sweep: list.sweep.clone(),
            differences: Vec::new(),
            together: Vec::new(),
            effects: Vec::new(),
            luck: list.luck.clone(),
            is_one_deal: false,
            has_chosen_deals: false,
            measure: setup.measure,
            best: None,
            is_race: setup.race,
            forfeiters,
            models: list.models.clone(),
        };
        summary.test_pairings();
        summary
    }
}

impl Pairing {
    pub fn estimate(&self) -> Estimate {
        self.measured(Measure::Wins).estimate()
    }

    pub fn measured(&self, measure: Measure) -> Measured {
        let margins = [self.game_point_margin.as_ref(), self.card_point_margin.as_ref()];
        Measured::new(measure, self.win_rate, &self.test, margins)
    }
}

/// Who decided what is legal and who won, in words that can follow "played".
pub fn refereed(rules: Option<Rules>, engine: Option<&EngineRecord>) -> String {
    match engine {
        Some(engine) => format!("on {engine}"),
        None => format!("under {} rules", rules.unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_decisive_deals_of_an_earlier_release_are_no_clear_difference() {
        let stored =
            include_str!("../../../tests/fixtures/stored/v1/store/tournaments/models/summary.json");
        let mut summary: Summary = serde_json::from_str(stored).unwrap();
        summary.pairings.truncate(1);
        summary.pairings[0].deals_by_wins = Pairs([0, 0, 4]);
        summary.pairings[0].sprt = None;
        summary.test_pairings();
        assert!((summary.pairings[0].test.p_holm - 0.125).abs() < 1e-9);
        assert_eq!(summary.pairings[0].test.verdict, "no clear difference");
    }
}
