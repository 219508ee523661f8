//! Measures the rules that were found, on deals that picked nothing.

use std::sync::atomic::Ordering;

use super::trials::{Results, Trials};
use crate::analysis::advice::ideas::{Idea, advice_of};
use crate::analysis::advice::watching::Decision;
use crate::bots::{Player, Policy, net, phases};
use crate::error::Result;
use crate::features::expression::advice::Advice;
use crate::game::Move;
use crate::results::advice::{AdviceRecord, AdvisedRule, ExactEnding, Example};
use crate::results::{Gap, Significance};
use crate::stats::{ALPHA, holm, open_verdict};

/// Each version's gain over another, with the tests corrected together.
fn gaps(pairs: &[[&Results; 2]]) -> Vec<Gap> {
    let gains: Vec<_> = pairs.iter().map(|[new, old]| new.gain_over(old)).collect();
    let p_values: Vec<f64> = gains.iter().map(|gain| gain.p_value(0.0)).collect();
    let mut gaps = Vec::new();
    for ((gain, &p_value), p_holm) in gains.iter().zip(&p_values).zip(holm::adjust(&p_values)) {
        let verdict = match (p_holm < ALPHA, gain.value > 0.0) {
            (true, true) => "it gains".into(),
            (true, false) => "it loses".into(),
            (false, _) => open_verdict("no clear difference", p_value < ALPHA, "Holm"),
        };
        let test = Significance {
            ci95: gain.interval([-1.0, 1.0]),
            p_value,
            p_holm,
            verdict,
            more_games: None,
        };
        gaps.push(Gap { difference: gain.value, test });
    }
    gaps
}

fn gap(new: &Results, old: &Results) -> Gap {
    gaps(&[[new, old]]).remove(0)
}

/// A telling but not a freak case: one in ten of the changes gains more, by the network's estimate.
fn example(mut changes: Vec<(&Decision, Move)>) -> Option<Example> {
    let mut policy = Policy::default();
    changes.sort_by_cached_key(|&(Decision { view, own }, advised)| {
        let values = policy.rate(&net::built_in(view.rules()), view, view.legal_moves());
        (1e6 * (values[*own] - values[advised])) as i64
    });
    let &(Decision { view, own }, advised) = changes.get(changes.len() / 10)?;
    Some(Example {
        hand: view.hand().iter().collect(),
        trump: view.trump(),
        stock: view.stock_size(),
        points: [view.points(view.seat()), view.points(view.seat().other())],
        led: view.led(),
        played: *own,
        advised,
    })
}

/// The decisions that one rule takes, with its move.
fn taken_by<'a>(
    advice: &Advice,
    place: usize,
    decisions: &'a [Decision],
) -> Vec<(&'a Decision, Move)> {
    let choices =
        decisions.iter().filter_map(|one| Some((one, advice.choice(&one.view, one.own)?)));
    choices
        .filter(|(_, (rule, _))| *rule == place)
        .map(|(one, (_, action))| (one, action))
        .collect()
}

impl Trials<'_> {
    /// `exact` plays phase two without a mistake.
    pub fn measure(
        &mut self,
        rules: &mut Vec<Idea>,
        exact: &Player,
        games: u64,
    ) -> Result<AdviceRecord> {
        let search_games = self.games_played();
        let watched = self.watch(rules, games / 30)?;
        let deals = self.deals_for((games - games / 30) / (rules.len() as u64 + 3));
        let mut results = Vec::new();
        for count in 0..=rules.len() {
            results.push(self.play(&self.with_advice(&rules[..count]), &deals)?);
        }
        // The test that kept a rule can err. Advice that does not clearly gain here is not given.
        let whole = gap(&results[rules.len()], &results[0]);
        if whole.difference <= 0.0 || whole.test.p_value >= crate::stats::ALPHA {
            rules.clear();
        }
        let (plain, advised) = (&results[0], &results[rules.len()]);

        let ending_of = |ideas: &[Idea], without: &Results| -> Result<Gap> {
            let version = self.with_advice(ideas);
            let factory = phases::join(version.factory.clone(), exact.factory.clone());
            Ok(gap(&self.play(&Player { factory, ..version }, &deals)?, without))
        };
        let after_advice = (!rules.is_empty()).then(|| ending_of(rules, advised)).transpose()?;
        let exact_phase_two = ExactEnding { alone: ending_of(&[], plain)?, after_advice };

        let advice = advice_of(rules);
        let steps: Vec<_> =
            (0..rules.len()).map(|place| [&results[place + 1], &results[place]]).collect();
        let a_game = |count: usize| count as f64 / watched.deals.len() as f64;
        let mut found = Vec::new();
        for (place, (idea, gain)) in rules.iter().zip(gaps(&steps)).enumerate() {
            let mut taken = taken_by(&advice, place, &watched.decisions);
            let applies = a_game(taken.len());
            taken.retain(|(decision, action)| decision.own != *action);
            found.push(AdvisedRule {
                sentence: idea.sentence(),
                rule: idea.code(),
                gain,
                applies,
                changes: a_game(taken.len()),
                example: example(taken),
            });
        }

        Ok(AdviceRecord {
            bot: self.bot.name().into(),
            against: self.opponents.iter().map(|opponent| opponent.name().into()).collect(),
            rule_set: self.context.rules(),
            seed: self.context.seed(),
            search_games,
            test_games: 2 * (deals.end - deals.start) * self.opponents.len() as u64,
            win_rates: [plain.win_rate(), advised.win_rate()],
            gain: gap(advised, plain),
            rules: found,
            exact_phase_two,
            lines: Vec::new(),
            forfeits: self.forfeits.load(Ordering::Relaxed),
        })
    }
}
