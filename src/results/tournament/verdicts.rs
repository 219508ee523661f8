//! The words that a tournament's figures allow.
//!
//! They follow from a summary's numbers alone. So a stored summary is checked, and an older one
//! brought up to date, by judging it again.

use super::findings::{Best, Measured, Together};
use crate::error::{Error, failed};
use crate::results::{Difference, EffectTests, Pairing, Setup, Significance, Summary, TestedRate};
use crate::stats::Measure;
use crate::stats::{ALPHA, NO_VERDICT, holm, open_verdict};

/// What stands for several opponents in a verdict.
const THE_OPPONENTS: &str = "the field of opponents";
/// So many forfeited deals lose a match.
const FORFEITS_A_MATCH: u64 = 3;

/// What a tournament's verdicts must allow for.
#[derive(Clone)]
pub struct Circumstances {
    /// The flag that chose when to stop, if one did.
    pub stopped_by: Option<&'static str>,
    pub measure: Measure,
    /// Which deals a finding holds for, unless it holds for all.
    scope: Option<&'static str>,
    pub forfeiters: Vec<String>,
}

impl Circumstances {
    /// Why results with these bots in them say nothing about strength, if one has forfeited.
    pub fn forfeit_of<'a>(&self, mut bots: impl Iterator<Item = &'a str>) -> Option<String> {
        let bot = bots.find(|bot| self.forfeiters.iter().any(|name| name == bot))?;
        Some(format!("{bot} forfeited most games"))
    }

    /// The same, or why no ordinary test applies to them.
    pub fn obstacle<'a>(&self, bots: impl Iterator<Item = &'a str>) -> Option<String> {
        // Stopping when a result looks clear makes an ordinary p-value too small.
        let stopped = self.stopped_by.map(|flag| format!("{flag} chose when to stop"));
        self.forfeit_of(bots).or(stopped)
    }

    /// The verdict when the first of two bots is ahead by `lead`. The first p-value is that of the
    /// interval, and the second is corrected. `opponents` are whom they met, if not each other.
    pub fn verdict(
        &self,
        [a, b]: [&str; 2],
        opponents: &[String],
        lead: f64,
        [p_value, p_holm]: [f64; 2],
    ) -> String {
        let bots = [a, b].into_iter().chain(opponents.iter().map(String::as_str));
        if let Some(obstacle) = self.obstacle(bots) {
            return format!("{NO_VERDICT}: {obstacle}");
        }
        if p_holm >= ALPHA {
            return open_verdict("no clear difference", p_value < ALPHA, "Holm");
        }
        let winner = if lead < 0.0 { b } else { a };
        let finding = match (self.measure, self.scope) {
            (Measure::Wins, None) => "is stronger".into(),
            (Measure::Wins, Some(_)) => "wins more".into(),
            (points, _) => format!("scores more {}", points.in_words()),
        };
        format!(
            "{winner} {finding}{}",
            self.scope.map(|deals| format!(" on {deals}")).unwrap_or_default()
        )
    }

    fn judge(&self, names: [&str; 2], opponents: &[String], lead: f64, test: &mut Significance) {
        test.verdict = self.verdict(names, opponents, lead, [test.p_value, test.p_holm]);
        // More games do not help where no test applies.
        test.more_games.take_if(|_| test.verdict.starts_with(NO_VERDICT));
    }

    /// Gives `test` the verdict of the result that is `measured`.
    fn judge_by(
        &self,
        names: [&str; 2],
        opponents: &[String],
        mut measured: Measured,
        test: &mut Significance,
    ) {
        self.judge(names, opponents, measured.value - self.measure.even(), &mut measured.test);
        test.verdict = measured.test.verdict;
        test.more_games = measured.test.more_games;
    }

    fn judge_together(&self, one: &mut Together) {
        let opponent = match &one.against[..] {
            [only] => only,
            _ => THE_OPPONENTS,
        };
        let names = [&one.bot, opponent];
        self.judge_by(names, &one.against, one.measured(self.measure), &mut one.plain.test);
        if let Some(adjusted) = &mut one.adjusted {
            self.judge_rate(names, &one.against, &mut adjusted.result);
        }
    }

    fn judge_rate(&self, names: [&str; 2], opponents: &[String], rate: &mut TestedRate) {
        self.judge(names, opponents, rate.win_rate - 0.5, &mut rate.test);
    }

    fn judge_pairing(&self, pairing: &mut Pairing) {
        let names = [pairing.a.as_str(), &pairing.b];
        self.judge_by(names, &[], pairing.measured(self.measure), &mut pairing.test);
        if let Some(test) = &pairing.sprt
            && self.forfeit_of(names.into_iter()).is_none()
        {
            pairing.test.verdict = test.verdict(&pairing.a);
        }
        if let Some(adjusted) = &mut pairing.adjusted {
            self.judge_rate(names, &[], &mut adjusted.result);
        }
    }

    fn judge_difference(&self, difference: &mut Difference) {
        let Difference { bot, baseline, against, plain, adjusted, by_opponent, .. } = difference;
        for gap in [plain].into_iter().chain(adjusted.iter_mut().map(|one| &mut one.result)) {
            self.judge([bot, baseline], against, gap.difference, &mut gap.test);
        }
        for part in by_opponent {
            self.judge_difference(part);
        }
    }
}

/// Each option of a sweep is one more try for chance, so their tests are corrected together.
/// `result` names what was measured.
pub fn judge_effects(mut effects: Vec<&mut EffectTests>, obstacle: Option<&str>, result: &str) {
    let p_values: Vec<f64> = effects.iter().map(|tests| tests.overall.p_value).collect();
    for (tests, p_holm) in effects.iter_mut().zip(holm::adjust(&p_values)) {
        tests.p_holm = p_holm;
    }
    let trends: Vec<_> = effects.iter_mut().filter_map(|tests| tests.trend.as_mut()).collect();
    let p_values: Vec<f64> = trends.iter().map(|trend| trend.p_value).collect();
    for (trend, p_holm) in trends.into_iter().zip(holm::adjust(&p_values)) {
        trend.p_holm = p_holm;
    }
    for tests in effects {
        tests.verdict = match obstacle {
            Some(obstacle) => format!("{NO_VERDICT}: {obstacle}"),
            None => effect_verdict(tests, result),
        };
    }
}

fn effect_verdict(
    EffectTests { overall, p_holm, trend, .. }: &EffectTests,
    result: &str,
) -> String {
    let clear_trend = trend.as_ref().filter(|trend| trend.p_holm < ALPHA);
    let trend_looks_clear = trend.as_ref().is_some_and(|trend| trend.p_value < ALPHA);
    // If either test could give a finding, chance would have two tries at one.
    match (*p_holm < ALPHA, clear_trend) {
        (false, Some(_)) => "only a hint of a trend".into(),
        (false, None) => {
            open_verdict("no clear effect", overall.p_value < ALPHA || trend_looks_clear, "Holm")
        }
        (true, Some(trend)) if trend.slope > 0.0 => {
            format!("it matters: the {result} rises with it")
        }
        (true, Some(_)) => format!("it matters: the {result} falls with it"),
        (true, None) if trend.is_some() => {
            open_verdict("it matters, with no clear trend", trend_looks_clear, "Holm")
        }
        (true, None) => "it matters".into(),
    }
}

/// The games of a pairing that each bot forfeited, and those that neither did.
pub fn forfeited_games(games: u64, forfeits: [u64; 2], are_matches: bool) -> ([u64; 2], u64) {
    let forfeited =
        forfeits.map(|deals| if are_matches { deals.div_ceil(FORFEITS_A_MATCH) } else { deals });
    (forfeited, games.saturating_sub(forfeited[0]).saturating_sub(forfeited[1]))
}

/// The bots that forfeited most of their games against some opponent. Games in which the opponent
/// forfeited first do not speak for a bot.
pub fn forfeiters(pairings: &[Pairing], are_matches: bool) -> Vec<String> {
    let mut bots = Vec::new();
    for pairing in pairings {
        let (forfeited, finished) = forfeited_games(pairing.games, pairing.forfeits, are_matches);
        for (bot, own) in [&pairing.a, &pairing.b].into_iter().zip(forfeited) {
            if own > finished && own > pairing.games / 4 && !bots.contains(bot) {
                bots.push(bot.clone());
            }
        }
    }
    bots
}

impl Summary {
    pub fn circumstances(&self) -> Circumstances {
        Circumstances {
            stopped_by: self.is_sequential().then_some(if self.is_race {
                "--race"
            } else {
                "--sprt"
            }),
            measure: self.measure,
            scope: if self.is_one_deal {
                Some("this deal")
            } else {
                self.has_chosen_deals.then_some("these deals")
            },
            forfeiters: self.forfeiters.clone(),
        }
    }

    /// Gives every result its verdict.
    pub fn judge(&mut self, setup: &Setup) {
        self.is_one_deal = setup.dealing.is_one_deal();
        self.has_chosen_deals = !setup.dealing.is_usual() && !self.is_one_deal;
        self.forfeiters = forfeiters(&self.pairings, setup.matches);
        let circumstances = self.circumstances();

        for pairing in &mut self.pairings {
            circumstances.judge_pairing(pairing);
        }
        for difference in &mut self.differences {
            circumstances.judge_difference(difference);
        }
        for one in &mut self.together {
            circumstances.judge_together(one);
        }
        if let Some(Best { result, forfeits, .. }) = &mut self.best {
            // Its fresh games were all played, whatever stopped those that picked it.
            let mut fresh = Circumstances { stopped_by: None, ..circumstances.clone() };
            let (forfeited, finished) = forfeited_games(result.games, *forfeits, setup.matches);
            let culprits = [&result.bot].into_iter().chain(&result.against).zip(forfeited);
            fresh
                .forfeiters
                .extend(culprits.filter(|(_, own)| *own > finished).map(|(bot, _)| bot.clone()));
            fresh.judge_together(result);
        }
        let obstacle = circumstances.obstacle(self.forfeiters.iter().map(String::as_str));
        let result = if self.measure.is_wins() { "win rate" } else { "margin" };
        let (plain, adjusted): (Vec<_>, Vec<_>) =
            self.effects.iter_mut().map(|one| (&mut one.plain, one.adjusted.as_mut())).unzip();
        judge_effects(plain, obstacle.as_deref(), result);
        judge_effects(adjusted.into_iter().flatten().collect(), obstacle.as_deref(), result);
    }

    /// Why the run must fail once its result has been shown, if a bot hardly played.
    pub fn failure(&self) -> Option<Error> {
        (!self.forfeiters.is_empty()).then(|| {
            failed!(
                "{} forfeited most games, and so {} no verdict. forfeits.jsonl in the folder of \
                 `{}` has each reason, and `schnap bots --check` tests a bot",
                self.forfeiters.join(", "),
                if self.forfeiters.len() == 1 { "gets" } else { "get" },
                self.name
            )
        })
    }
}
