//! `[tournament.NAME]`. With models that were trained several times, it is played once for each
//! training.

mod comparisons;
mod curve;
mod figures;
mod subject;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::figures::Recorder;
use crate::arena::COUNTERS;
use crate::bots::Spec;
use crate::error::{Result, require};
use crate::results::{
    Artifact, Curves, Entrants, Figure, Made, Pooled, PooledResult, Setup, Summary,
};
use crate::stages::{Stage, TournamentOutcome, TournamentSettings, players};
use crate::study::job::repeat_name;
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Findings, Job, Outline, Step};

#[derive(Default, Serialize, Deserialize)]
pub struct Plots {
    /// Plots the results over what is varied between the bots, with this title on the x axis.
    curve: Option<String>,
    /// Puts the plot of strength against time first.
    ladder: bool,
}

/// The step's tournament, with the study's own names written out.
struct Settled {
    settings: TournamentSettings,
    entrants: Entrants,
    repeats: usize,
}

impl Settled {
    fn has_one_opponent(&self) -> bool {
        self.settings.setup.against.is_some()
            && !self.settings.setup.has_several_opponents()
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

        let mut bot_measures = vec!["elo", "microseconds"];
        bot_measures.extend(COUNTERS.iter().map(|counter| counter.name));
        outline = outline.measuring(names, &bot_measures);
        if self.entrants.baseline.is_some() && !self.settings.setup.has_several_opponents() {
            outline = outline.measuring(names, &["z"]).with_figures(&["anova_p"]);
        }
        outline
    }

    /// The study's models in some of its bots, each with whether it is trained on several datasets.
    fn models_in(&self, job: &Job, bots: &[&String]) -> BTreeMap<String, bool> {
        let entrants = self.entrants.names.iter().zip(&self.entrants.specs);
        let meant = entrants.filter(|(name, _)| bots.contains(name));
        meant.flat_map(|(_, spec)| job.models_in(spec)).collect()
    }

    fn curves(&self, job: &Job, title: &str, pairings: &[PooledResult]) -> Curves {
        let mut found = Curves { title: title.into(), curves: Vec::new(), left_out: Vec::new() };
        for (pairing, spot) in pairings.iter().zip(curve::spots(job, &self.entrants, title)) {
            let Some(spot) = spot else {
                found.left_out.push(pairing.a.clone());
                continue;
            };
            let point = (spot.x, pairing.estimate());
            match found.curves.iter_mut().find(|(name, _)| *name == spot.curve) {
                Some((_, points)) => points.push(point),
                None => found.curves.push((spot.curve, vec![point])),
            }
        }
        found
    }
}

impl StageStep<TournamentSettings, Plots> {
    /// The bots, with `ml:STEP` replaced by each model of that step.
    fn bots(setup: &Setup, job: &Job) -> Result<Vec<String>> {
        let given = setup.given_bots()?;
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
        settings.setup = job.at("bots", settings.setup.with_listed_bots(&job.context))?;
        settings.setup.bots = job.at("bots", Self::bots(&settings.setup, job))?;
        let entrants = settings.setup.entrants()?;
        let makers = job.makers_of(&entrants.specs);
        let repeats = makers.iter().map(|(_, makes)| makes.repeats).max().unwrap_or(1);
        // Only an opponent that all bots share may stay the same from repeat to repeat.
        let bots: Vec<Spec> =
            entrants.pairings.iter().map(|&[a, _]| entrants.specs[a].clone()).collect();
        let of_the_bots = job.makers_of(&bots);
        for (step, &Makes { repeats: own, .. }) in makers {
            let is_opponent = settings.setup.against.is_some()
                && of_the_bots.iter().all(|(other, _)| *other != step);
            require!(
                own == repeats || own == 1 && is_opponent,
                "`{step}` has {own} of the {repeats} trainings that other models here have, and \
                 playing one again is no new training. Give the models the same `repeats`, or \
                 tournaments of their own"
            );
        }
        require!(
            repeats == 1 || settings.setup.dealing.deals.is_none(),
            "each of the {repeats} trainings needs deals of its own, and `deals` has one list; \
             use `deal_if`, or one training"
        );
        Ok(Settled { settings, entrants, repeats })
    }

    fn warn_of_unused_plots(&self, job: &Job, settled: &Settled) {
        let Plots { curve, ladder } = &self.own;
        if settled.settings.shard.is_some() {
            let keys = [
                ("ladder", *ladder),
                ("baseline", settled.entrants.baseline.is_some()),
                ("curve", curve.is_some()),
            ];
            for (key, _) in keys.into_iter().filter(|&(_, is_given)| is_given) {
                job.warn_of_unused(key, "a shard has no summary");
            }
            return;
        }
        if *ladder && settled.repeats > 1 {
            job.warn_of_unused(
                "ladder",
                "with repeated trainings, ratings and times are not pooled",
            );
        }
        if curve.is_some() && !settled.can_have_curve() {
            job.warn_of_unused("curve", "a curve needs one opponent; name it in `against`");
        }
    }
}

impl Step for StageStep<TournamentSettings, Plots> {
    fn outline(&self, job: &Job) -> Result<Outline> {
        let mut outline = self.check(job, Outline::default())?;
        let settled = self.settled(job)?;
        let Settled { settings: TournamentSettings { setup, .. }, entrants, .. } = &settled;
        let key = if entrants.sweep.is_empty() { "bots" } else { "sweep" };
        for (key, specs) in [("against", &setup.opponents()?), (key, &entrants.specs)] {
            job.at(
                key,
                players::check_for_tournament(&job.context, specs, setup.engine.as_deref()),
            )?;
            job.needs_models_of(key, specs, &mut outline);
        }
        self.warn_of_unused_plots(job, &settled);

        let name = settled.settings.name.as_deref().unwrap_or(job.name);
        let shard = settled.settings.shard.map(|shard| format!("shard {shard} of "));
        outline.writes.push(format!("{}the tournament {name}", shard.unwrap_or_default()));
        let saved = job.at("deals", setup.dealing.saved(&job.context))?;
        let games = job.at("games", setup.dealing.games(saved.as_ref(), setup.games, 2))?;
        outline.work =
            format!("{} × {} pairings of {games} games", settled.repeats, entrants.pairings.len());
        let is_whole = settled.settings.shard.is_none();
        Ok(if is_whole { settled.promise_figures(outline) } else { outline })
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let settled = self.settled(job)?;
        let repeats = settled.repeats;
        let name = settled.settings.name.as_deref().unwrap_or(job.name);

        let mut all_played = Vec::new();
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
            findings.forfeits += played.forfeits();
            all_played.push(*played);
        }
        if settled.settings.shard.is_some() {
            return Ok(());
        }

        let summaries: Vec<&Summary> =
            all_played.iter().map(|played| &played.summary.body).collect();
        let mut circumstances = summaries[0].circumstances();
        circumstances.forfeiters =
            summaries.iter().flat_map(|one| one.forfeiters.clone()).collect();
        let recorder = Recorder { job, settled: &settled, repeats: &all_played, circumstances };
        let pairings = recorder.pooled_pairings(settled.settings.setup.measure);
        recorder.add_bots(findings)?;
        recorder.add_pairings(&pairings, findings)?;
        let comparisons = recorder.add_comparisons(findings)?;
        let curve = self.own.curve.as_ref().filter(|_| settled.can_have_curve());
        findings.made = Made::Tournaments {
            repeats: all_played.iter().map(Artifact::of_tournament).collect::<Result<_>>()?,
            curves: curve.map(|title| settled.curves(job, title, &pairings)),
            pooled: (repeats > 1).then(|| Pooled {
                pairings,
                differences: recorder.pooled_differences(),
                comparisons,
            }),
            with_ladder: self.own.ladder && repeats == 1,
            has_single_trainings: recorder.has_single_trainings(),
        };
        if findings.forfeits > 0 {
            findings.add("forfeits", Figure::number(findings.forfeits as f64));
        }
        Ok(())
    }
}
