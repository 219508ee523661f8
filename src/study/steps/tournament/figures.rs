//! A tournament's figures, each with what a claim must know of it.

use crate::stats::Measure;
use std::collections::BTreeMap;

use super::Settled;
use super::subject::{Score, Subject};
use crate::error::Result;
use crate::results::tournament::verdicts::Circumstances;
use crate::results::{
    Baseline, Difference, Figure, ONE_TRAINING, Pairing, Played, PooledResult, Sequential,
    Significance, Standing, Summary,
};
use crate::stats::{ALPHA, Decision, Estimate, Pairs, Tested, Z95, holm, sample};
use crate::study::evidence::{Evidence, Sample};
use crate::study::{Findings, Job};

/// Adds the figures of one step.
pub struct Recorder<'a> {
    pub job: &'a Job<'a>,
    pub settled: &'a Settled,
    /// The tournament of each repeat.
    pub repeats: &'a [Played],
    /// Those of all repeats together.
    pub circumstances: Circumstances,
}

/// The interval that the uncertainty of a bot's own win rate gives its rating, at the least.
fn least_rating_error(summary: &Summary, bot: &Standing, elo: f64) -> [f64; 2] {
    /// Elo for a whole unit of win rate where that is fewest: at 50%, between just two bots.
    const ELO_PER_WIN_RATE: f64 = 347.0;
    let mut deals = Pairs::default();
    for pairing in &summary.pairings {
        let mut own = pairing.deals_by_wins.0;
        if pairing.b == bot.name {
            own.reverse();
        } else if pairing.a != bot.name {
            continue;
        }
        for (sum, count) in deals.0.iter_mut().zip(own) {
            *sum += count;
        }
    }
    deals.interval().map(|end| elo + ELO_PER_WIN_RATE * (end - deals.win_rate()))
}

/// The win rates that a sequential test leaves possible.
fn bounds_after(test: &Sequential) -> [f64; 2] {
    let [low, high] = test.win_rates;
    match test.decision {
        Decision::Accepted => [low.next_up(), 1.0],
        Decision::Rejected => [0.0, high.next_down()],
        Decision::Inconclusive => [0.0, 1.0],
    }
}

/// Whether several models are set against each other, and one of them had a single training.
fn lacks_repeats(models: &BTreeMap<String, bool>) -> bool {
    models.len() > 1 && models.values().any(|&is_repeated| !is_repeated)
}

impl Recorder<'_> {
    pub fn conditions(&self) -> Vec<String> {
        let setup = &self.settled.settings.setup;
        let all = [(setup.phase_two, "from phase two"), (setup.matches, "in matches")];
        let special =
            all.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words.into());
        let engine = &self.repeats[0].summary.body.engine;
        let deals = setup.dealing.in_words().map(|deals| format!("on {deals}"));
        deals
            .into_iter()
            .chain(special)
            .chain(engine.iter().map(|engine| format!("on {engine}")))
            .collect()
    }

    fn all_models(&self) -> BTreeMap<String, bool> {
        self.settled.models_in(self.job, &Vec::from_iter(&self.settled.entrants.names))
    }

    fn sample(&self, subject: &Subject) -> Result<Option<Sample>> {
        let setup = &self.settled.settings.setup;
        let units = format!(
            "the deals of seed {}, in matches: {}, chosen by {:?}",
            self.job.context.seed(),
            setup.matches,
            (setup.dealing.deal, &setup.dealing.deal_if, &setup.dealing.deals)
        );
        let mut sample = Sample { units, scores: Vec::new(), step: 0.0 };
        for played in self.repeats {
            let Some(by_deal) = subject.by_deal(played)? else { return Ok(None) };
            sample.scores.push(by_deal.scores);
            sample.step = by_deal.step;
        }
        Ok(Some(sample))
    }

    pub fn add<'f>(
        &self,
        findings: &'f mut Findings,
        name: String,
        figure: Figure,
        subject: &Subject,
    ) -> Result<&'f mut Evidence> {
        let bots = subject.bots(&self.settled.entrants.names);
        let flaw = self.circumstances.obstacle(bots.iter().map(|bot| bot.as_str()));
        let is_sampled = flaw.is_none() && self.job.is_claimed(&name);
        let sample = if is_sampled { self.sample(subject)? } else { None };
        let mut models = self.settled.models_in(self.job, &bots);
        if matches!(subject, Subject::Rating { .. }) && !models.is_empty() {
            // A rating sets a model against all the others.
            models = self.all_models();
        }
        let evidence = findings.add(name, figure);
        *evidence = Evidence {
            repeats: self.repeats.len(),
            models,
            sample,
            conditions: self.conditions(),
            flaw,
            ..Evidence::default()
        };
        Ok(evidence)
    }

    pub fn summaries(&self) -> Vec<&Summary> {
        self.repeats.iter().map(|played| &played.summary.body).collect()
    }

    /// Corrects the tests of one kind together. Each is of two bots, which met the listed opponents
    /// or else each other. `even` is what equal bots would get.
    fn judged(
        &self,
        tests: Vec<([&String; 2], &[String], Tested)>,
        even: f64,
    ) -> Vec<PooledResult> {
        let p_values: Vec<f64> = tests.iter().map(|(.., tested)| tested.p_value).collect();
        let mut results = Vec::new();
        for (([a, b], against, tested), p_holm) in tests.into_iter().zip(holm::adjust(&p_values)) {
            let verdict = if lacks_repeats(&self.settled.models_in(self.job, &[a, b])) {
                ONE_TRAINING.into()
            } else {
                self.circumstances.verdict(
                    [a, b],
                    against,
                    tested.estimate.value - even,
                    [tested.p_value, p_holm],
                )
            };
            let test = Significance {
                ci95: tested.estimate.ends(),
                p_value: tested.p_value,
                p_holm,
                verdict,
                more_games: None,
            };
            results.push(PooledResult {
                a: a.clone(),
                b: b.clone(),
                value: tested.estimate.value,
                test,
            });
        }
        results
    }

    pub fn pooled_pairings(&self, measure: Measure) -> Vec<PooledResult> {
        let summaries = self.summaries();
        let mut tests = Vec::new();
        for (index, Pairing { a, b, .. }) in summaries[0].pairings.iter().enumerate() {
            let repeats = summaries.iter().map(|one| &one.pairings[index]);
            let tested = if measure.is_wins() {
                Tested::pooled_wins(&Vec::from_iter(repeats.map(|pairing| pairing.deals_by_wins)))
            } else {
                Tested::pooled_estimates(&Vec::from_iter(
                    repeats.map(|pairing| pairing.measured(measure).estimate()),
                ))
            };
            tests.push(([a, b], &[][..], tested));
        }
        self.judged(tests, measure.even())
    }

    pub fn pooled_differences(&self) -> Vec<PooledResult> {
        let summaries = self.summaries();
        let mut tests = Vec::new();
        for (index, Difference { bot, baseline, against, .. }) in
            summaries[0].differences.iter().enumerate()
        {
            let gaps = summaries.iter().map(|summary| &summary.differences[index].plain);
            let repeats: Vec<_> =
                gaps.map(|gap| Estimate::within(gap.difference, gap.test.ci95)).collect();
            let most = if self.circumstances.measure.is_wins() { 1.0 } else { f64::MAX };
            tests.push((
                [bot, baseline],
                &against[..],
                Tested::pooled_estimates(&repeats).cut_to(-most, most),
            ));
        }
        self.judged(tests, 0.0)
    }

    /// Adds a test over all pairings.
    fn add_overall<'f>(
        &self,
        findings: &'f mut Findings,
        name: &str,
        value: f64,
    ) -> &'f mut Evidence {
        let evidence = findings.add(name, Figure::number(value));
        evidence.flaw =
            self.circumstances.obstacle(self.settled.entrants.names.iter().map(String::as_str));
        evidence.conditions = self.conditions();
        evidence
    }

    fn add_older_tests(&self, baseline: &Baseline, findings: &mut Findings) {
        for test in &baseline.z_tests {
            let evidence = self.add_overall(findings, &format!("{}/z", test.bot), test.z);
            evidence.models = self.settled.models_in(self.job, &[&test.bot, &baseline.bot]);
            evidence.bounds = Some([test.z - Z95, test.z + Z95]);
        }
        let anova_p = baseline.anova.as_ref().map_or(1.0, |anova| anova.p_value);
        let evidence = self.add_overall(findings, "anova_p", anova_p);
        evidence.set_p_value(anova_p);
        evidence.models = self.all_models();
    }

    pub fn has_single_trainings(&self) -> bool {
        lacks_repeats(&self.all_models())
    }

    /// The figures that only a single tournament has.
    pub fn add_bots(&self, findings: &mut Findings) -> Result<()> {
        let [Played { summary, timing, .. }] = self.repeats else { return Ok(()) };
        for bot in &summary.body.bots {
            let name = &bot.name;
            let subject = Subject::Rating { bot: name.clone() };
            if let Some(rating) = bot.rating() {
                self.add(findings, format!("{name}/elo"), Figure::number(rating), &subject)?
                    .bounds = Some(least_rating_error(&summary.body, bot, rating.value));
            }
            for (column, count) in bot.counts() {
                let subject = Subject::Total { column, bot: name.clone(), against: None };
                self.add(
                    findings,
                    format!("{name}/{column}"),
                    Figure::number(count as f64),
                    &subject,
                )?;
            }
            if let Some(time) = timing.microseconds(name) {
                findings.add(format!("{name}/microseconds"), Figure::timed(time));
            }
        }
        if let Some(baseline) = &summary.body.baseline {
            self.add_older_tests(baseline, findings);
        }
        Ok(())
    }

    /// The `pairings` are in the tournament's measure.
    pub fn add_pairings(&self, pairings: &[PooledResult], findings: &mut Findings) -> Result<()> {
        let mut wins = 0.0;
        let mut losses = 0.0;
        let win_rates = self.pooled_pairings(Measure::Wins);
        let even = self.circumstances.measure.even();
        for (index, pairing @ PooledResult { a, b, .. }) in pairings.iter().enumerate() {
            let win_rate = win_rates[index].estimate();
            let item = self.settled.item(a, b);
            let subject = Subject::of_pairing(Score::Plain(Measure::Wins), a, b);
            let evidence =
                self.add(findings, format!("{item}/win_rate"), Figure::rate(win_rate), &subject)?;
            let is_forfeited = self.circumstances.forfeit_of([&**a, &**b].into_iter()).is_some();
            if let [only] = self.repeats
                && let Some(test) = &only.summary.body.pairings[index].sprt
                && !is_forfeited
            {
                evidence.flaw = None;
                evidence.bounds = Some(bounds_after(test));
                evidence.is_decided_by_test = true;
                evidence.conditions.push(format!("by a sequential test ({})", test.verdict(a)));
            }

            for (side, (measure, [bot, other])) in
                [("game_points", [a, b]), ("opponent_points", [b, a])].into_iter().enumerate()
            {
                let subject = Subject::Total {
                    column: "game_points",
                    bot: bot.clone(),
                    against: Some(other.clone()),
                };
                let points: Vec<f64> = self
                    .summaries()
                    .iter()
                    .map(|one| one.pairings[index].game_points[side] as f64)
                    .collect();
                self.add(
                    findings,
                    format!("{item}/{measure}"),
                    Figure::number(sample::mean(&points)),
                    &subject,
                )?;
            }
            if pairing.test.p_holm < ALPHA && !is_forfeited {
                wins += f64::from(pairing.value > even);
                losses += f64::from(pairing.value < even);
            }
        }
        // Every open pairing may truly be a win, or a loss.
        let all = pairings.len() as f64;
        let mut compared = BTreeMap::new();
        for PooledResult { a, b, .. } in pairings {
            let models = self.settled.models_in(self.job, &[a, b]);
            if models.len() > 1 {
                compared.extend(models);
            }
        }
        for (name, count, against) in
            [("significant_wins", wins, losses), ("significant_losses", losses, wins)]
        {
            let evidence = self.add_overall(findings, name, count);
            evidence.bounds = Some([count, all - against]);
            evidence.models.clone_from(&compared);
        }
        Ok(())
    }
}
