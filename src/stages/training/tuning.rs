//! Many trainings side by side, and the games that tell which of them is best.

use super::grid::{Grid, Variant, repeat_name};
use super::show::{ModelFigures, Trainings};
use super::single::TableFate;
use crate::error::Result;
use crate::features::Model;
use crate::parallel;
use crate::stages::context::Context;
use crate::stages::strength::{DealWins, Strength, StrengthTest};
use crate::stages::{memory, model_files, players, python_files};
use crate::stats::estimate::Estimate;

/// Gives the context of a repeat, by its number.
pub type RepeatContexts<'a> = &'a (dyn Fn(usize) -> Context + Sync);

/// The test games that the models are to play.
pub struct WantedTest {
    pub test: StrengthTest,
    /// Whether the user asked for them. If so, a model that cannot play is an error.
    pub is_asked_for: bool,
}

/// What one training gave.
struct Attempt {
    figures: ModelFigures,
    /// Absent if it did not play.
    wins: Option<DealWins>,
}

/// How one variant played.
pub struct Standing {
    pub strength: Strength,
    pub wins: DealWins,
    /// How far it lies behind the best, which itself has none.
    pub behind: Option<Estimate>,
    /// The test of that gap. It allows for the best having been picked by these same games, and
    /// needs repeated trainings, as the gap's interval does.
    pub p_value: Option<f64>,
}

/// The games between the variants and their opponent.
pub struct Contest {
    /// One for each variant.
    pub standings: Vec<Standing>,
    /// How the best model did on fresh deals, if it was picked from several.
    pub retest: Option<Strength>,
}

pub struct Tuning {
    pub grid: Grid,
    /// One for each variant.
    pub models: Vec<Trainings>,
    /// Absent if the models did not play. The best is then the most accurate.
    pub contest: Option<Contest>,
    pub best_variant: usize,
    /// The stored name of the best of that variant's trainings.
    pub best_model: String,
    /// If no games picked that model: its score on rows that did not pick it either.
    pub test_score: Option<Estimate>,
}

/// The place of the first of the highest scores.
fn first_highest(scores: impl Iterator<Item = f64>) -> usize {
    crate::learn::predictor::likeliest(&scores.collect::<Vec<_>>())
}

impl WantedTest {
    /// `None` for a model that cannot play, such as one of a table that is not about the game.
    pub fn play(&self, context: &Context, name: &str, model: &Model) -> Result<Option<DealWins>> {
        let mut model = model.clone();
        match model.require_playable().and_then(|()| python_files::supply(context, &mut model)) {
            Ok(()) => Ok(Some(self.test.play(context, name, &model)?)),
            Err(error) if self.is_asked_for => Err(error.at(format_args!("model `{name}`"))),
            Err(_) => Ok(None),
        }
    }
}

/// Compares each variant with the best, deal by deal.
fn standings(
    test: &StrengthTest,
    by_variant: &[DealWins],
    best: usize,
    is_repeated: bool,
) -> Vec<Standing> {
    // Any two variants could have come out as the best and another, so all pairs count as tests.
    let pairs = (by_variant.len() * (by_variant.len() - 1) / 2) as f64;
    let mut standings = Vec::new();
    for (index, wins) in by_variant.iter().enumerate() {
        let lead = (index != best).then(|| by_variant[best].lead_over(wins));
        let tested = lead.filter(|_| is_repeated);
        standings.push(Standing {
            strength: test.strength(wins),
            wins: wins.clone(),
            behind: tested
                .map(|lead| lead.estimate)
                .or(lead.map(|lead| lead.estimate.value.into())),
            p_value: tested.map(|lead| (lead.p_value * pairs).min(1.0)),
        });
    }
    standings
}

/// The games of each variant over all of its trainings, if every model played.
fn wins_by_variant(attempts: &[Attempt], repeats: usize) -> Option<Vec<DealWins>> {
    let mut by_variant = Vec::new();
    for trainings in attempts.chunks(repeats) {
        let mut wins = DealWins::default();
        for attempt in trainings {
            wins.add(attempt.wins.clone()?);
        }
        by_variant.push(wins);
    }
    Some(by_variant)
}

impl Grid {
    /// Finds a slip in any variant's bots or name before the first training starts.
    pub(super) fn check_ready(&self, context: &Context) -> Result<()> {
        let mut checked = Vec::new();
        for variant in &self.variants {
            let settings = &variant.request.settings;
            let teachers = settings.recipe.teachers()?;
            if settings.data.is_none() && !checked.contains(&teachers) {
                players::check(context, &teachers)?;
                checked.push(teachers);
            }
        }
        for name in self.stored_names() {
            model_files::reserve(context, &name)?;
        }
        Ok(())
    }

    /// Whether the models of all variants will be able to play.
    pub(super) fn can_play(&self, context: &Context) -> Result<bool> {
        let mut checked = Vec::new();
        for Variant { request, .. } in &self.variants {
            let source = (&request.settings.data, &request.settings.roles);
            if !checked.contains(&source) && !request.settings.can_play(context)? {
                return Ok(false);
            }
            checked.push(source);
        }
        Ok(true)
    }

    fn attempts(
        &self,
        context: &Context,
        contexts: RepeatContexts,
        wanted: Option<&WantedTest>,
    ) -> Result<Vec<Attempt>> {
        // This also makes a default ranking, once, before the trainings could race to make it.
        let mut most_bytes: f64 = 0.0;
        for variant in &self.variants {
            most_bytes = most_bytes.max(variant.request.settings.memory_needed(context)?);
        }
        let at_once = memory::side_by_side(most_bytes, context.threads).min(self.trainings());

        let names = self.stored_names();
        let bar = context.console.bar("training", names.len() as u64, "models");
        parallel::map(at_once, names.len(), |index| {
            let settings = &self.variants[index / self.repeats].request.settings;
            let context = &contexts(index % self.repeats).shared_by(at_once);
            let trained = settings.train(context, &names[index], TableFate::Dropped)?;
            let wins = match wanted {
                Some(wanted) => wanted.play(context, &trained.name, &trained.model)?,
                None => None,
            };
            bar.inc(1);
            Ok(Attempt { figures: trained.figures(), wins })
        })
    }

    /// Trains and tests every model, picks the best, and tests that one again on fresh deals.
    ///
    /// Within a repeat, all variants learn from the same games and play the same deals.
    pub fn tune(
        self,
        context: &Context,
        contexts: RepeatContexts,
        wanted: Option<&WantedTest>,
    ) -> Result<Tuning> {
        let attempts = self.attempts(context, contexts, wanted)?;
        let by_variant = wins_by_variant(&attempts, self.repeats);
        let merit = |attempt: &Attempt| match &attempt.wins {
            Some(wins) if by_variant.is_some() => wins.win_rate().value,
            _ => attempt.figures.fit.validation_accuracy,
        };

        let all_trainings: Vec<&[Attempt]> = attempts.chunks(self.repeats).collect();
        let best_variant =
            first_highest(all_trainings.iter().map(|trainings| trainings.iter().map(merit).sum()));
        let best_repeat = first_highest(all_trainings[best_variant].iter().map(merit));
        let best_model = repeat_name(&self.variants[best_variant].name, best_repeat, self.repeats);

        let mut contest = None;
        if let Some(WantedTest { test, .. }) = wanted
            && let Some(by_variant) = &by_variant
        {
            let mut retest = None;
            if self.trainings() > 1 {
                let context = &contexts(best_repeat);
                let mut model = model_files::read(context, &best_model)?.body.model;
                python_files::supply(context, &mut model)?;
                let wins = test.on_fresh_deals().play(context, &best_model, &model)?;
                retest = Some(test.strength(&wins));
            }
            contest = Some(Contest {
                standings: standings(test, by_variant, best_variant, self.has_fresh_repeats()),
                retest,
            });
        }

        let mut models = Vec::new();
        for (variant, trainings) in self.variants.iter().zip(all_trainings) {
            let repeats = trainings.iter().map(|attempt| attempt.figures.clone()).collect();
            models.push(Trainings {
                name: variant.name.clone(),
                repeats,
                are_fresh: self.has_fresh_repeats(),
            });
        }
        Ok(Tuning { grid: self, models, contest, best_variant, best_model, test_score: None })
    }
}
