//! `[tournament.NAME]`. With models that were trained several times, it is played once for each training.

use serde::{Deserialize, Serialize};

use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::report::plot::{Axis, Intervals, Lines, Scatter};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::tournament::plan::Settings;
use crate::stages::tournament::summary::{Pairing, Summary, verdict};
use crate::stages::tournament::{self, Played, Start};
use crate::stats::estimate::Estimate;
use crate::stats::{ALPHA, holm, sample};
use crate::study::{Figure, Findings, Job, Outline, Step};

#[derive(Default, Serialize, Deserialize)]
pub struct TournamentStage {
    /// Plots the win rates over the numbers that end the bots' names, with this title on the x axis.
    curve: Option<String>,
    /// Plots each bot's rating against its time for a move.
    ladder: bool,
    #[serde(flatten)]
    settings: Settings,
}

/// One pairing over all repeats.
struct Pooled<'a> {
    first: &'a Pairing,
    win_rate: Estimate,
    p_holm: f64,
    game_points: [f64; 2],
}

fn pooled(summaries: &[Summary]) -> Vec<Pooled<'_>> {
    let over = |index: usize, figure: &dyn Fn(&Pairing) -> f64| {
        summaries.iter().map(|one| figure(&one.pairings[index])).collect::<Vec<_>>()
    };
    let rates = |index| over(index, &|pairing| pairing.win_rate);
    let adjusted = holm::adjust(
        &(0..summaries[0].pairings.len())
            .map(|index| sample::p_value(&rates(index), 0.5))
            .collect::<Vec<_>>(),
    );
    let pool = |(index, first): (usize, _)| {
        let game_points = [0, 1]
            .map(|side| sample::mean(&over(index, &|pairing| pairing.game_points[side] as f64)));
        match summaries.len() {
            1 => Pooled {
                first,
                win_rate: Pairing::estimate(first),
                p_holm: first.p_holm,
                game_points,
            },
            _ => Pooled {
                first,
                win_rate: Estimate::of_shares(&rates(index)),
                p_holm: adjusted[index],
                game_points,
            },
        }
    };
    summaries[0].pairings.iter().enumerate().map(pool).collect()
}

const BOT_MEASURES: [&str; 5] = ["elo", "marriages", "exchanges", "closings", "microseconds"];

impl TournamentStage {
    /// The bots, with `ml:STAGE` replaced by each model of that stage.
    fn bots(&self, job: &Job) -> Result<Vec<Spec>> {
        require!(
            !self.settings.bots.is_empty(),
            "a study's tournament needs `bots`, such as [\"rand\", \"rdeep\"]"
        );
        let mut bots = Vec::new();
        for spec in self
            .settings
            .bots
            .iter()
            .map(|list| Spec::parse_list(list))
            .collect::<Result<Vec<_>>>()?
            .concat()
        {
            match spec.text.strip_prefix("ml:").map_or(&[][..], |stage| job.family(stage)) {
                [] => bots.push(spec),
                models => models.iter().try_for_each(|model| {
                    Spec::parse(&format!("ml:{model}")).map(|spec| bots.push(spec))
                })?,
            }
        }
        Ok(bots)
    }

    /// The settings to play with, and the number of repeats.
    fn settled(&self, job: &Job, outline: &mut Outline) -> Result<(Settings, usize)> {
        let bots = job.at("bots", self.bots(job))?;
        let against: Vec<Spec> = job
            .at("against", self.settings.against.as_deref().map(Spec::parse).transpose())?
            .into_iter()
            .collect();
        job.needs_bots("bots", &bots, outline)?;
        job.needs_bots("against", &against, outline)?;
        let repeats = job
            .trainers(&[bots.clone(), against].concat())
            .into_iter()
            .map(|(_, repeats)| repeats)
            .max();
        Ok((
            Settings {
                bots: bots.into_iter().map(|spec| spec.text).collect(),
                ..self.settings.clone()
            },
            repeats.unwrap_or(1),
        ))
    }

    /// What a pairing is called in figures.
    fn item(&self, [a, b]: [&str; 2]) -> String {
        let has_one_opponent = self.settings.against.is_some()
            && !self.settings.sweep.iter().any(|one| one.trim().starts_with("against."));
        if has_one_opponent { a.into() } else { format!("{a} vs {b}") }
    }

    fn show_repeated(&self, pairings: &[Pooled], repeats: usize, findings: &mut Findings) {
        let caption = format!(
            "Means of {repeats} trainings, each with {} games a pairing on its own deals; intervals are over the trainings.",
            self.settings.games
        );
        let rows =
            pairings.iter().map(|one| (self.item([&one.first.a, &one.first.b]), one.win_rate));
        if self.curve.is_none() {
            findings.section.plot(
                "win-rates",
                &caption,
                &Intervals { axis: self.axis(), rows: rows.collect() },
            );
        }
        let rows = pairings.iter().map(|Pooled { first, win_rate, p_holm, .. }| {
            let finding = verdict([&first.a, &first.b], win_rate.value, *p_holm);
            row![
                &first.a,
                &first.b,
                Cell::Rate(win_rate.value),
                Cell::RateRange(win_rate.ends()),
                Cell::PValue(*p_holm),
                finding
            ]
        });
        findings.section.table(
            "pairings",
            caption,
            Sheet::new(["a", "b", "a wins", "95% interval", "p (Holm)", "verdict"], rows),
        );
    }

    fn axis(&self) -> Axis {
        Axis::win_rate(
            self.settings.against.as_ref().map_or("wins of the first bot".into(), |opponent| {
                format!("wins against {opponent}")
            }),
        )
    }

    fn add_bots(&self, Played { summary, timing, .. }: &Played, findings: &mut Findings) {
        for bot in &summary.body.bots {
            let counts = [bot.marriages, bot.exchanges, bot.closings]
                .map(|count| Figure::number(count as f64));
            let figures = [Figure::number(bot.rating())]
                .into_iter()
                .chain(counts)
                .chain(timing.microseconds(&bot.name).map(Figure::timed));
            BOT_MEASURES.iter().zip(figures).for_each(|(measure, figure)| {
                findings.add(format!("{}/{measure}", bot.name), figure)
            });
        }
        if let Some(baseline) = &summary.body.baseline {
            baseline
                .z_tests
                .iter()
                .for_each(|test| findings.add(format!("{}/z", test.bot), Figure::number(test.z)));
            findings.add(
                "anova_p",
                Figure::number(baseline.anova.as_ref().map_or(1.0, |anova| anova.p_value)),
            );
        }
        if self.ladder {
            let points = summary.body.bots.iter().filter_map(|bot| {
                Some((bot.name.clone(), timing.microseconds(&bot.name)?, bot.rating()))
            });
            let plot = Scatter {
                x: Axis::plain("µs a move"),
                y: Axis::plain("Elo"),
                points: points.collect(),
            };
            findings.section.plot("ladder", "Strength against time, with 95% intervals.", &plot);
        }
    }
}

impl Step for TournamentStage {
    fn outline(&self, job: &Job) -> Result<Outline> {
        let mut outline = Outline::default();
        let (settings, repeats) = self.settled(job, &mut outline)?;
        job.at("games", crate::arena::tournament::rounds_for(settings.games))?;
        let plan = settings.plan(&job.repeat(0, 1), Some(job.name))?;
        outline.work = format!(
            "{repeats} × {} pairings of {} games",
            plan.draw.pairings.len(),
            settings.games
        );
        let items = plan.draw.names().map(|names| self.item(names));
        let outline = outline
            .measuring(items, &["win_rate", "game_points", "opponent_points"])
            .measuring([""], &["significant_wins", "significant_losses"]);
        let names = || plan.players.iter().map(|player| player.name()).filter(|_| repeats == 1);
        let tested = plan.draw.baseline.is_some() && repeats == 1;
        Ok(outline
            .measuring(names(), &BOT_MEASURES)
            .measuring(names().filter(|_| tested), &["z"])
            .measuring(tested.then_some(""), &["anova_p"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let (settings, repeats) = self.settled(job, &mut Outline::default())?;
        let mut summaries = Vec::new();
        for repeat in 0..repeats {
            let context = job.repeat(repeat, repeats);
            let played = tournament::play(
                &context,
                &settings.plan(&context, Some(&Job::repeat_name(job.name, repeat, repeats)))?,
                Start::ResumeIfSame,
            )?;
            if repeats == 1 {
                self.add_bots(&played, findings);
                played.summary.body.show(&played.timing, &mut findings.section, true);
            } else {
                played.summary.body.warn_of_forfeits(&mut findings.section);
            }
            summaries.push(played.summary.body);
        }
        let pairings = pooled(&summaries);
        if let forfeits @ 1.. =
            summaries.iter().flat_map(|summary| &summary.bots).map(|bot| bot.forfeits).sum::<u64>()
        {
            findings.add("forfeits", Figure::number(forfeits as f64));
        }
        if let Some(title) = &self.curve {
            let number = |name: &str| {
                name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].to_owned()
            };
            let points = pairings
                .iter()
                .map(|one| (number(&one.first.a), one.win_rate))
                .filter(|(number, _)| !number.is_empty());
            findings.section.plot(
                "curve",
                "Win rates with 95% intervals.",
                &Lines::over(Axis::plain(title), self.axis(), points.collect()),
            );
        }
        if repeats > 1 {
            self.show_repeated(&pairings, repeats, findings);
        }
        for one in &pairings {
            let item = self.item([&one.first.a, &one.first.b]);
            findings.add(format!("{item}/win_rate"), Figure::rate(one.win_rate));
            findings.add(format!("{item}/game_points"), Figure::number(one.game_points[0]));
            findings.add(format!("{item}/opponent_points"), Figure::number(one.game_points[1]));
        }
        for (name, won) in [("significant_wins", true), ("significant_losses", false)] {
            let count = pairings
                .iter()
                .filter(|one| one.p_holm < ALPHA && (one.win_rate.value > 0.5) == won)
                .count();
            findings.add(name, Figure::number(count as f64));
        }
        Ok(())
    }
}
