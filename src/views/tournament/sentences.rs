//! A sentence for each comparison of a tournament.
//!
//! A student will copy single sentences. So each says for itself if it is about matches, if games
//! were forfeited or stopped early, and if its result is undecided.

use super::TournamentView;
use crate::render::words::{including, signed, signed_interval};
use crate::render::{
    Cell, NOT_A_TEST, Paragraph, Sentence, counted, list, p_value, percent, rate_interval,
    thousands,
};
use crate::results::{
    Difference, Dimension, Effect, Gap, Margin, Measured, Pairing, Sequential, Significance,
    TestedRate, Together,
};
use crate::stats::{ALPHA, Decision, NO_VERDICT};
use crate::views::effects::EffectWords;

/// A long run of sentences is broken into paragraphs about so many comparisons.
const IN_A_PARAGRAPH: usize = 8;

const WITHOUT_LUCK: &str = "With the luck taken out";

fn paragraphs(comparisons: Vec<Paragraph>) -> Vec<Paragraph> {
    comparisons.chunks(IN_A_PARAGRAPH).map(<[_]>::concat).collect()
}

fn option_in_words(option: &str) -> String {
    match option.strip_prefix("against.") {
        Some(option) => format!("the opponent's option {option}"),
        None => format!("the option {option}"),
    }
}

pub fn against_half(win_rate: f64, p_holm: f64) -> &'static str {
    if p_holm >= ALPHA {
        "which leaves undecided whether it wins more or less than half"
    } else if win_rate > 0.5 {
        "which is significantly more than half"
    } else {
        "which is significantly less than half"
    }
}

fn against_zero(p_holm: f64) -> &'static str {
    if p_holm < ALPHA {
        "which differs significantly from 0"
    } else {
        "which leaves undecided who scores more"
    }
}

fn sequential_outcome(test: &Sequential) -> String {
    let [low, high] = test.win_rates.map(percent);
    let finding = match test.decision {
        Decision::Accepted => format!("it wins more than {low}"),
        Decision::Rejected => format!("it wins less than {high}"),
        Decision::Inconclusive => {
            return format!("and the sequential test between {low} and {high} ended undecided");
        }
    };
    format!(
        "when a sequential test stopped the pairing early and found that {finding}; a rate from a \
         stopped test leans toward its verdict"
    )
}

impl TournamentView<'_> {
    /// What stands in brackets after an estimate. A sequential test makes the p-value too small.
    fn evidence(&self, interval: String, p_holm: f64, tests: usize) -> String {
        if self.summary.is_sequential() {
            return interval;
        }
        format!("{interval}, {}", p_value(p_holm, tests))
    }

    /// What stands in place of a test's result, if none applies.
    fn untested(&self, test: &Significance) -> Option<String> {
        if self.summary.is_sequential() {
            return Some(NOT_A_TEST.into());
        }
        test.verdict.starts_with(NO_VERDICT).then(|| format!("with {}", test.verdict))
    }

    fn has_forfeiter<'b>(&self, mut bots: impl Iterator<Item = &'b String>) -> bool {
        bots.any(|bot| self.summary.forfeiters.contains(bot))
    }

    /// A pairing with a bot that hardly played gets its count, and no test.
    fn about_forfeited_pairing(&self, pairing: &Pairing) -> Paragraph {
        vec![Sentence::from(format!(
            "The {} {} between {} and {} say nothing about their strength, because {} forfeited \
             most games{}.",
            thousands(pairing.games),
            self.games(),
            self.called(&pairing.a),
            self.called(&pairing.b),
            list(
                [&pairing.a, &pairing.b]
                    .into_iter()
                    .filter(|bot| self.summary.forfeiters.contains(bot))
                    .map(|bot| self.called(bot))
            ),
            self.who_forfeited(pairing)
        ))]
    }

    fn conclusion(&self, pairing: &Pairing) -> String {
        if let Some(test) = &pairing.sprt {
            return sequential_outcome(test);
        }
        if !self.measure().is_wins() {
            return against_half(pairing.win_rate, pairing.test.p_holm).into();
        }
        if pairing.test.p_holm >= ALPHA {
            return "which leaves undecided which of the two is stronger".into();
        }
        // Forfeits, or chosen deals, can make a bot win that is not the stronger.
        if pairing.forfeits != [0; 2] || !self.setup.dealing.is_usual() {
            return against_half(pairing.win_rate, pairing.test.p_holm).into();
        }
        let winner = if pairing.win_rate > 0.5 { &pairing.a } else { &pairing.b };
        format!("so {} is the stronger of the two", self.called(winner))
    }

    fn who_forfeited(&self, pairing: &Pairing) -> String {
        let mut culprits = Vec::new();
        for (bot, forfeits) in [&pairing.a, &pairing.b].into_iter().zip(pairing.forfeits) {
            if forfeits > 0 {
                let deals = counted(forfeits, "deal");
                culprits.push(format!("{} forfeited {deals}", self.called(bot)));
            }
        }
        if culprits.is_empty() {
            return String::new();
        }
        format!("; {}, and a forfeit counts as a loss", list(culprits))
    }

    /// `62.0% (95% CI …), which is significantly more than half`
    pub fn tested_rate(&self, rate: &TestedRate, tests: usize) -> String {
        if let Some(why) = self.untested(&rate.test) {
            return format!(
                "{} ({}), {why}",
                Cell::Rate(rate.win_rate),
                rate_interval(rate.test.ci95)
            );
        }
        let conclusion = against_half(rate.win_rate, rate.test.p_holm);
        let evidence = self.evidence(rate_interval(rate.test.ci95), rate.test.p_holm, tests);
        format!("{} ({evidence}), {conclusion}", Cell::Rate(rate.win_rate))
    }

    /// `won 62.0% (…), which is …`, or the same for a margin.
    pub fn tested_result(&self, Measured { value, test }: &Measured, tests: usize) -> String {
        let measure = self.measure();
        if measure.is_wins() {
            return format!(
                "won {}",
                self.tested_rate(&TestedRate { win_rate: *value, test: test.clone() }, tests)
            );
        }
        let [margin, interval] = measure.gap_words(*value, test.ci95);
        let (evidence, conclusion) = match self.untested(test) {
            Some(why) => (interval, why),
            None => (self.evidence(interval, test.p_holm, tests), against_zero(test.p_holm).into()),
        };
        format!("had a {} of {margin} ({evidence}), {conclusion}", measure.noun())
    }

    fn about_adjusted(&self, bot: &str, rate: &TestedRate, tests: usize) -> Sentence {
        let bot = self.called(bot);
        format!("{WITHOUT_LUCK}, the win rate of {bot} is {}.", self.tested_rate(rate, tests))
            .into()
    }

    fn about_margin(&self, bot: &str, margin: &Margin) -> Sentence {
        let conclusion =
            if self.summary.is_sequential() { NOT_A_TEST } else { against_zero(margin.p_holm) };
        Sentence::from(format!(
            "The game points of {} less its opponent's were {} a {} ({}), {conclusion}.",
            self.called(bot),
            signed(margin.mean, 2),
            margin.per,
            self.evidence(signed_interval(margin.ci95, 2), margin.p_holm, 1)
        ))
    }

    fn about_pairing(&self, pairing: &Pairing) -> Paragraph {
        if self.has_forfeiter([&pairing.a, &pairing.b].into_iter()) {
            return self.about_forfeited_pairing(pairing);
        }
        let tests = self.summary.pairings.len();
        let [wins, _] = pairing.wins;
        let mut sentences = vec![Sentence::from(format!(
            "Against {}, {} won {} of {} {} ({}, {}), {}{}.",
            self.called(&pairing.b),
            self.called(&pairing.a),
            thousands(wins),
            thousands(pairing.games),
            self.games(),
            Cell::Rate(pairing.win_rate),
            self.evidence(rate_interval(pairing.test.ci95), pairing.test.p_holm, tests),
            self.conclusion(pairing),
            self.who_forfeited(pairing)
        ))];
        if let Some(adjusted) = &pairing.adjusted {
            sentences.push(self.about_adjusted(&pairing.a, &adjusted.result, tests));
        }
        if !self.measure().is_wins() {
            let [bot, opponent] = [&pairing.a, &pairing.b].map(|name| self.called(name));
            let result = self.tested_result(&pairing.measured(self.measure()), tests);
            sentences.insert(
                0,
                format!(
                    "In {} {} against {opponent}, {bot} {result}{}.",
                    thousands(pairing.games),
                    self.games(),
                    self.who_forfeited(pairing)
                )
                .into(),
            );
        } else if let Some(margin) = pairing.game_point_margin.as_ref().filter(|_| tests == 1) {
            sentences.push(self.about_margin(&pairing.a, margin));
        }
        sentences.extend(self.about_sides(pairing));
        sentences
    }

    /// `rand`, or `rand and bully together`
    pub fn opponents(&self, against: &[String]) -> String {
        match against {
            [only] => self.called(only),
            [_, _] | [_, _, _] => {
                format!("{} together", list(against.iter().map(|bot| self.called(bot))))
            }
            all => format!("all {} opponents together", all.len()),
        }
    }

    /// The forfeits in the games of some bots against some opponents.
    fn forfeits_between(&self, bots: &[&String], against: &[String]) -> u64 {
        self.forfeits_in(|Pairing { a, b, .. }| {
            bots.contains(&a) && against.contains(b) || bots.contains(&b) && against.contains(a)
        })
    }

    fn about_together(&self, together: &Together) -> Paragraph {
        if self.has_forfeiter(together.against.iter().chain([&together.bot])) {
            return Vec::new();
        }
        let tests = self.summary.together.len();
        let mut sentences = vec![Sentence::from(format!(
            "In {} {} against {}, {} {}{}.",
            thousands(together.games),
            self.games(),
            self.opponents(&together.against),
            self.called(&together.bot),
            self.tested_result(&together.measured(self.measure()), tests),
            including(self.forfeits_between(&[&together.bot], &together.against))
        ))];
        if let Some(adjusted) = &together.adjusted {
            sentences.push(self.about_adjusted(&together.bot, &adjusted.result, tests));
        }
        sentences
    }

    /// `+3.2 percentage points (95% CI …), so it did significantly better`
    fn tested_gap(&self, gap: &Gap, tests: usize) -> String {
        let untested = self.untested(&gap.test);
        let conclusion = if let Some(why) = &untested {
            why
        } else if gap.test.p_holm >= ALPHA {
            "which leaves undecided which of the two does better"
        } else if gap.difference > 0.0 {
            "so it did significantly better"
        } else {
            "so it did significantly worse"
        };
        let [difference, interval] = self.measure().gap_words(gap.difference, gap.test.ci95);
        let evidence = if untested.is_some() {
            interval
        } else {
            self.evidence(interval, gap.test.p_holm, tests)
        };
        // The pairings stopped at different deals, so their own win rates differ by another amount.
        let deals =
            if self.summary.is_sequential() { " on the deals that both played" } else { "" };
        format!("{difference} {}{deals} ({evidence}), {conclusion}", self.measure().gap_unit())
    }

    /// A sentence without its full stop.
    pub fn about_gap(
        &self,
        Difference { bot, baseline, against, .. }: &Difference,
        gap: &Gap,
        tests: usize,
    ) -> String {
        let opening = match self.games().as_str() {
            "games" => "Against".into(),
            unusual => format!("In {unusual} against"),
        };
        let [bot, baseline] = [bot, baseline].map(|name| self.called(name));
        format!(
            "{opening} {}, the {} of {bot} differed from that of {baseline} by {}",
            self.opponents(against),
            self.measure().noun(),
            self.tested_gap(gap, tests)
        )
    }

    fn about_difference(&self, difference: &Difference, tests: usize) -> Paragraph {
        let Difference { bot, baseline, against, .. } = difference;
        if self.has_forfeiter(against.iter().chain([bot, baseline])) {
            return Vec::new();
        }
        let forfeits = including(self.forfeits_between(&[bot, baseline], against));
        let mut sentences = vec![
            format!("{}{forfeits}.", self.about_gap(difference, &difference.plain, tests)).into(),
        ];
        if let Some(adjusted) = &difference.adjusted {
            let gap = self.tested_gap(&adjusted.result, tests);
            sentences.push(format!("{WITHOUT_LUCK}, the difference is {gap}.").into());
        }
        sentences
    }

    fn about_effect(&self, effect: &Effect) -> Paragraph {
        let option = option_in_words(&effect.option);
        if !self.summary.forfeiters.is_empty() {
            let why = "because a bot forfeited most games";
            return vec![format!("Whether {option} matters was not tested, {why}.").into()];
        }
        if self.summary.is_sequential() {
            let why = "because a sequential test chose when to stop";
            return vec![format!("Whether {option} matters was not tested, {why}.").into()];
        }

        let opponents = list(self.listed().iter().skip(1));
        let mut opening =
            format!("In {} of {} against {opponents}", self.games(), self.swept_bot());
        if self.summary.sweep.iter().any(Dimension::lists_opponents) {
            opening += " together";
        }
        let others = self
            .summary
            .sweep
            .iter()
            .filter(|one| one.option != effect.option && !one.lists_opponents());
        let others = list(others.map(|other| option_in_words(&other.option)));
        if !others.is_empty() {
            opening += &format!(", averaged over {others}");
        }
        let mut words = EffectWords {
            effects: &self.summary.effects,
            measure: self.measure(),
            result: self.measure().noun(),
            owner: self.swept_bot(),
            caveat: including(self.forfeits_in(|_| true)),
        };
        let mut sentences = words.about(&opening, &option, &effect.plain);
        if let Some(adjusted) = &effect.adjusted {
            words.result = "luck-adjusted win rate";
            sentences.extend(words.about(WITHOUT_LUCK, &option, adjusted));
        }
        sentences
    }

    /// First what the tournament was played for, and last the single pairings.
    pub fn results(&self) -> Vec<Paragraph> {
        let summary = self.summary;
        let effects = summary.effects.iter().map(|effect| self.about_effect(effect));
        let best = summary.best.iter().map(|best| vec![self.about_best(best).into()]);
        let mut results: Vec<Paragraph> = effects.chain(best).collect();
        if summary.is_race {
            // No other figure of a race can be quoted.
            return results;
        }

        let mut wholes = Vec::new();
        let mut parts = Vec::new();
        for whole in &summary.differences {
            wholes.push(self.about_difference(whole, summary.differences.len()));
            let tests = summary.differences.len() * whole.by_opponent.len();
            parts.extend(whole.by_opponent.iter().map(|part| self.about_difference(part, tests)));
        }
        let together = summary.together.iter().map(|one| self.about_together(one)).collect();
        let pairings = summary.pairings.iter().map(|one| self.about_pairing(one)).collect();
        for comparisons in [wholes, parts, together, pairings] {
            results.extend(paragraphs(comparisons));
        }
        results.retain(|paragraph| !paragraph.is_empty());
        results
    }
}
