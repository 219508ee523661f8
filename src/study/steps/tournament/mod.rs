//! `[tournament.NAME]`. With models that were trained several times, it is played once for each
//! training.

mod comparisons;
mod curve;
mod pooled;

use serde::{Deserialize, Serialize};

use self::pooled::Pooled;
use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::report::plot::{Axis, Intervals, LinePlot, Scatter};
use crate::stages::Stage;
use crate::stages::tournament::Played;
use crate::stages::tournament::plan::Entrants;
use crate::stages::tournament::settings::{TournamentOutcome, TournamentSettings};
use crate::stages::tournament::summary::{Standing, Summary};
use crate::stats::ALPHA;
use crate::stats::estimate::Estimate;
use crate::stats::paired::Pairs;
use crate::study::job::repeat_name;
use crate::study::stage_step::StageStep;
use crate::study::{Figure, Findings, Job, Outline, Step};

#[derive(Default, Serialize, Deserialize)]
pub struct Plots {
    /// Plots the win rates over what is varied between the bots, with this title on the x axis.
    curve: Option<String>,
    /// Plots each bot's rating against its time for a move.
    ladder: bool,
    /// Makes figures of the differences, margins and trends too, so that claims can name them.
    comparisons: bool,
}

/// The step's tournament, with the study's own names written out.
struct Settled {
    settings: TournamentSettings,
    entrants: Entrants,
    repeats: usize,
    asks_for_comparisons: bool,
}

impl Settled {
    fn has_one_opponent(&self) -> bool {
        self.settings.programme.against.is_some()
            && !self.settings.programme.has_several_opponents()
            && !self.entrants.sweep.iter().any(|dimension| dimension.varies_opponent())
    }

    /// What a pairing is called in figures.
    fn item(&self, a: &str, b: &str) -> String {
        if self.has_one_opponent() { a.into() } else { format!("{a} vs {b}") }
    }

    /// Outside a sweep, several win rates for each bot make no curve.
    fn can_have_curve(&self) -> bool {
        self.has_one_opponent() || !self.entrants.sweep.is_empty()
    }

    fn axis(&self) -> Axis {
        match &self.settings.programme.against {
            Some(opponent) if !self.settings.programme.has_several_opponents() => {
                Axis::win_rate(format!("wins against {opponent}"))
            }
            _ => Axis::win_rate("wins of the first bot"),
        }
    }

    fn promise_figures(&self, mut outline: Outline) -> Outline {
        let names = &self.entrants.names;
        let items = self.entrants.pairings.iter().map(|&[a, b]| self.item(&names[a], &names[b]));
        outline = outline
            .measuring(items, &["win_rate", "game_points", "opponent_points"])
            .with_figures(&["significant_wins", "significant_losses"]);
        outline = self.promise_comparisons(outline);
        if self.repeats > 1 {
            return outline;
        }

        let mut bot_measures = vec!["elo"];
        bot_measures.extend(Standing::default().counts().map(|(name, _)| name));
        if self.settings.timing {
            bot_measures.push("microseconds");
        }
        outline = outline.measuring(names, &bot_measures);
        if self.entrants.baseline.is_some() && !self.settings.programme.has_several_opponents() {
            outline = outline.measuring(names, &["z"]).with_figures(&["anova_p"]);
        }
        outline
    }

    fn add_bot_figures(&self, Played { summary, timing, .. }: &Played, findings: &mut Findings) {
        for bot in &summary.body.bots {
            let name = &bot.name;
            let error = least_rating_error(&summary.body, bot);
            findings.add(
                format!("{name}/elo"),
                Figure::number(bot.rating()).with_sampling_error(Some(error)),
            );
            for (counter, count) in bot.counts() {
                findings.add(format!("{name}/{counter}"), Figure::number(count as f64));
            }
            if let Some(time) = timing.microseconds(name).filter(|_| self.settings.timing) {
                findings.add(format!("{name}/microseconds"), Figure::timed(time));
            }
        }
        if let Some(baseline) = &summary.body.baseline {
            for test in &baseline.z_tests {
                findings.add(format!("{}/z", test.bot), Figure::number(test.z));
            }
            let anova_p = baseline.anova.as_ref().map_or(1.0, |anova| anova.p_value);
            findings.add("anova_p", Figure::number(anova_p));
        }
    }

    fn add_pairing_figures(&self, pairings: &[Pooled], findings: &mut Findings) {
        let mut wins = 0;
        let mut losses = 0;
        for pairing in pairings {
            let item = self.item(&pairing.a, &pairing.b);
            let [own_points, opponent_points] = pairing.game_points;
            findings.add(format!("{item}/win_rate"), Figure::rate(pairing.win_rate));
            findings.add(format!("{item}/game_points"), Figure::number(own_points));
            findings.add(format!("{item}/opponent_points"), Figure::number(opponent_points));
            if pairing.p_holm < ALPHA && pairing.win_rate.value > 0.5 {
                wins += 1;
            } else if pairing.p_holm < ALPHA {
                losses += 1;
            }
        }
        findings.add("significant_wins", Figure::number(f64::from(wins)));
        findings.add("significant_losses", Figure::number(f64::from(losses)));
    }

    fn show_repeats(&self, pairings: &[Pooled], with_plot: bool, findings: &mut Findings) {
        let caption = format!(
            "Means of {} trainings, each with {} games a pairing on its own deals. Intervals are \
             over the trainings, and at least as wide as the games' own sampling error.",
            self.repeats, self.settings.programme.games
        );
        if with_plot {
            let rows = pairings.iter().map(|one| (self.item(&one.a, &one.b), one.win_rate));
            let plot = Intervals { axis: self.axis(), rows: rows.collect() };
            findings.section.plot("win-rates", &caption, &plot);
        }
        findings.section.table("pairings", caption, pooled::sheet(pairings));
    }

    fn show_curve(&self, job: &Job, title: &str, pairings: &[Pooled], findings: &mut Findings) {
        let mut curves: Vec<(String, Vec<(String, Estimate)>)> = Vec::new();
        let mut caption = "Win rates with 95% intervals.".to_owned();
        for (pairing, spot) in pairings.iter().zip(curve::spots(job, &self.entrants, title)) {
            let Some(spot) = spot else {
                caption += &format!(" {} has no place on this axis.", pairing.a);
                continue;
            };
            let point = (spot.x, pairing.win_rate);
            match curves.iter_mut().find(|(name, _)| *name == spot.curve) {
                Some((_, points)) => points.push(point),
                None => curves.push((spot.curve, vec![point])),
            }
        }
        // A single curve needs no legend.
        if let [(name, _)] = &mut curves[..] {
            name.clear();
        }
        let plot = LinePlot::over_each(Axis::plain(title), self.axis(), curves);
        findings.section.plot("curve", caption, &plot);
    }
}

/// The interval that the uncertainty of a bot's own win rate gives its rating, at the least.
fn least_rating_error(summary: &Summary, bot: &Standing) -> [f64; 2] {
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
    deals.interval().map(|end| bot.elo + ELO_PER_WIN_RATE * (end - deals.win_rate()))
}

fn show_ladder(Played { summary, timing, .. }: &Played, findings: &mut Findings) {
    let mut points = Vec::new();
    for bot in &summary.body.bots {
        if let Some(time) = timing.microseconds(&bot.name) {
            points.push((bot.name.clone(), time, bot.rating()));
        }
    }
    let plot = Scatter { x: Axis::plain("µs a move"), y: Axis::plain("Elo"), points };
    findings.section.plot("ladder", "Strength against time, with 95% intervals.", &plot);
}

impl StageStep<TournamentSettings, Plots> {
    /// The bots, with `ml:STEP` replaced by each model of that step.
    fn bots(&self, job: &Job) -> Result<Vec<String>> {
        let given = self.settings().programme.given_bots()?;
        require!(
            !given.is_empty(),
            "a study's tournament needs `bots`, such as [\"rand\", \"rdeep\"]"
        );
        let mut bots = Vec::new();
        for spec in given {
            let family = match spec.models().next() {
                Some(step) if spec == Spec::of_model(step) => job.models_of(step),
                _ => &[],
            };
            if family.is_empty() {
                bots.push(spec.text);
            }
            bots.extend(family.iter().map(|model| Spec::of_model(&model.name).text));
        }
        Ok(bots)
    }

    fn settled(&self, job: &Job) -> Result<Settled> {
        let mut settings = self.settings().clone();
        settings.programme.bots = job.at("bots", self.bots(job))?;
        let entrants = settings.programme.entrants(&job.context)?;
        let makers = job.makers_of(&entrants.specs);
        let repeats = makers.iter().map(|maker| maker.repeats).max().unwrap_or(1);
        for maker in makers {
            if 1 < maker.repeats && maker.repeats < repeats {
                job.context.console.warn(format_args!(
                    "`{}` is trained {} times but plays in {repeats} repeats, so its trainings \
                     recur and its intervals are too narrow; give the models the same `repeats`",
                    maker.step, maker.repeats
                ));
            }
        }
        Ok(Settled { settings, entrants, repeats, asks_for_comparisons: self.own.comparisons })
    }

    fn warn_of_unused_plots(&self, job: &Job, settled: &Settled) {
        let no_summary = if settled.settings.shard.is_some() {
            Some("a shard has no summary")
        } else if settled.repeats > 1 {
            Some("with repeated trainings, ratings and times are not pooled")
        } else {
            None
        };
        if let Some(reason) = no_summary
            && self.own.ladder
        {
            job.warn_of_unused("ladder", reason);
        }
        if settled.settings.shard.is_some() {
            if settled.entrants.baseline.is_some() {
                job.warn_of_unused("baseline", "a shard has no summary");
            }
            if self.own.comparisons {
                job.warn_of_unused("comparisons", "a shard has no summary");
            }
        } else if settled.repeats > 1 && settled.entrants.baseline.is_some() {
            job.context.console.warn(
                "with repeated trainings, `baseline` gives the differences, but no z-tests or \
                 ANOVA",
            );
        }
        if self.own.curve.is_some() && settled.settings.shard.is_some() {
            job.warn_of_unused("curve", "a shard has no summary");
        } else if self.own.curve.is_some() && !settled.can_have_curve() {
            job.warn_of_unused("curve", "a curve needs one opponent; name it in `against`");
        }
    }
}

impl Step for StageStep<TournamentSettings, Plots> {
    fn outline(&self, job: &Job) -> Result<Outline> {
        let mut outline = self.check(job, Outline::default())?;
        job.needs_bots("against", &self.settings().programme.opponents()?, &mut outline)?;
        let settled = self.settled(job)?;
        let entrants = &settled.entrants;
        let key = if entrants.sweep.is_empty() { "bots" } else { "sweep" };
        job.needs_bots(key, &entrants.specs, &mut outline)?;
        self.warn_of_unused_plots(job, &settled);

        let name = settled.settings.name.as_deref().unwrap_or(job.name);
        let shard = settled.settings.shard.map(|shard| format!("shard {shard} of "));
        outline.writes.push(format!("{}the tournament {name}", shard.unwrap_or_default()));
        outline.work = format!(
            "{} × {} pairings of {} games",
            settled.repeats,
            entrants.pairings.len(),
            settled.settings.programme.games
        );
        let is_whole = settled.settings.shard.is_none();
        Ok(if is_whole { settled.promise_figures(outline) } else { outline })
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let settled = self.settled(job)?;
        let repeats = settled.repeats;
        let name = settled.settings.name.as_deref().unwrap_or(job.name);

        let mut summaries = Vec::new();
        for repeat in 0..repeats {
            let mut settings = settled.settings.clone();
            settings.name = Some(repeat_name(name, repeat, repeats));
            let played = match settings.run(&job.repeat(repeat, repeats))? {
                TournamentOutcome::Whole { played, shortfall } => {
                    findings.shortfall = findings.shortfall.take().or(shortfall);
                    played
                }
                TournamentOutcome::Shard { shard, path } => {
                    findings.section.text(format!("Shard {shard} is in {}.", path.display()));
                    continue;
                }
            };
            if repeats > 1 {
                played.summary.body.warn_of_forfeits(&mut findings.section);
            } else {
                settled.add_bot_figures(&played, findings);
                if self.own.ladder {
                    show_ladder(&played, findings);
                }
                played.summary.body.show(&played.timing, &mut findings.section, true);
            }
            findings.forfeits +=
                played.summary.body.bots.iter().map(|bot| bot.forfeits).sum::<u64>();
            summaries.push(played.summary.body);
        }
        if settled.settings.shard.is_some() {
            return Ok(());
        }

        let pairings = pooled::pool(&summaries);
        let curve = self.own.curve.as_ref().filter(|_| settled.can_have_curve());
        if let Some(title) = curve {
            settled.show_curve(job, title, &pairings, findings);
        }
        if repeats > 1 {
            settled.show_repeats(&pairings, curve.is_none(), findings);
        }
        settled.add_pairing_figures(&pairings, findings);
        settled.add_comparisons(&summaries, findings);
        if findings.forfeits > 0 {
            findings.add("forfeits", Figure::number(findings.forfeits as f64));
        }
        Ok(())
    }
}
