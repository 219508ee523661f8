//! The words that a tournament's figures allow.
//!
//! They follow from a summary's numbers alone. So a stored summary is checked, and an older one
//! brought up to date, by judging it again.

use crate::error::{Error, failed};
use crate::results::{Difference, EffectTests, Pairing, Setup, Significance, Summary, TestedRate};
use crate::stats::{ALPHA, NO_VERDICT, holm, open_verdict};

/// What stands for several opponents in a verdict.
const THE_OPPONENTS: &str = "the field of opponents";
/// So many forfeited deals lose a match.
const FORFEITS_A_MATCH: u64 = 3;

/// What a tournament's verdicts must allow for.
#[derive(Clone)]
pub struct Circumstances {
    pub is_sequential: bool,
    pub is_one_deal: bool,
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
        let stopped = self.is_sequential.then(|| "--sprt chose when to stop".into());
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
        let finding = if self.is_one_deal { "wins more on this deal" } else { "is stronger" };
        format!("{winner} {finding}")
    }

    fn judge(&self, names: [&str; 2], opponents: &[String], lead: f64, test: &mut Significance) {
        test.verdict = self.verdict(names, opponents, lead, [test.p_value, test.p_holm]);
        // More games do not help where no test applies.
        test.more_games.take_if(|_| test.verdict.starts_with(NO_VERDICT));
    }

    fn judge_rate(&self, names: [&str; 2], opponents: &[String], rate: &mut TestedRate) {
        self.judge(names, opponents, rate.win_rate - 0.5, &mut rate.test);
    }

    fn judge_pairing(&self, pairing: &mut Pairing) {
        let names = [pairing.a.as_str(), &pairing.b];
        self.judge(names, &[], pairing.win_rate - 0.5, &mut pairing.test);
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

    /// Each option of a sweep is one more try for chance, so their tests are corrected together.
    fn judge_effects(&self, mut effects: Vec<&mut EffectTests>) {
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
            tests.verdict = match self.obstacle(self.forfeiters.iter().map(String::as_str)) {
                Some(obstacle) => format!("{NO_VERDICT}: {obstacle}"),
                None => effect_verdict(tests),
            };
        }
    }
}

fn effect_verdict(EffectTests { overall, p_holm, trend, .. }: &EffectTests) -> String {
    let clear_trend = trend.as_ref().filter(|trend| trend.p_holm < ALPHA);
    let trend_looks_clear = trend.as_ref().is_some_and(|trend| trend.p_value < ALPHA);
    // If either test could give a finding, chance would have two tries at one.
    match (*p_holm < ALPHA, clear_trend) {
        (false, Some(_)) => "only a hint of a trend".into(),
        (false, None) => {
            open_verdict("no clear effect", overall.p_value < ALPHA || trend_looks_clear, "Holm")
        }
        (true, Some(trend)) if trend.slope > 0.0 => "it matters: the win rate rises with it".into(),
        (true, Some(_)) => "it matters: the win rate falls with it".into(),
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
            is_sequential: self.is_sequential(),
            is_one_deal: self.is_one_deal,
            forfeiters: self.forfeiters.clone(),
        }
    }

    /// Gives every result its verdict.
    pub fn judge(&mut self, setup: &Setup) {
        self.is_one_deal = setup.deal.is_some();
        self.forfeiters = forfeiters(&self.pairings, setup.matches);
        let circumstances = self.circumstances();

        for pairing in &mut self.pairings {
            circumstances.judge_pairing(pairing);
        }
        for difference in &mut self.differences {
            circumstances.judge_difference(difference);
        }
        for one in &mut self.together {
            let names = [&one.bot, THE_OPPONENTS];
            circumstances.judge_rate(names, &one.against, &mut one.plain);
            if let Some(adjusted) = &mut one.adjusted {
                circumstances.judge_rate(names, &one.against, &mut adjusted.result);
            }
        }
        circumstances.judge_effects(self.effects.iter_mut().map(|one| &mut one.plain).collect());
        circumstances.judge_effects(
            self.effects.iter_mut().filter_map(|one| one.adjusted.as_mut()).collect(),
        );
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
