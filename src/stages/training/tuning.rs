//! Many trainings side by side, and the games that tell which of them is best.

use super::VariedKey;
use super::grid::{Variant, repeat_name};
use super::single::TableFate;
use crate::error::Result;
use crate::features::Model;
use crate::learn::predictor::likeliest;
use crate::parallel;
use crate::results::tournament::verdicts::judge_effects;
use crate::results::{Effect, EffectTests};
use crate::results::{ModelFigures, ONE_TRAINING, Trainings, TunedVariant, Tuning};
use crate::stages::keys::as_label;
use crate::stages::strength::{StrengthTest, TestGames};
use crate::stages::{Context, Grid, memory, model_files, players, python_files};
use crate::stats::sample;
use crate::stats::{ALPHA, open_verdict};
use serde_json::Value;

/// Gives the context of a repeat, by its number.
pub type RepeatContexts<'a> = &'a (dyn Fn(usize) -> Context + Sync);

/// The test games that the models are to play.
pub struct WantedTest {
    /// One for each opponent.
    pub tests: Vec<StrengthTest>,
    /// Whether the user asked for them. If so, a model that cannot play is an error.
    pub is_asked_for: bool,
}

/// What one training gave.
struct Attempt {
    figures: ModelFigures,
    /// Absent if it did not play.
    wins: Option<TestGames>,
}

pub struct Tuned {
    pub record: Tuning,
    pub grid: Grid,
    pub best_variant: usize,
    /// One for each variant.
    pub models: Vec<Trainings>,
    /// The same, or none if the models did not play. The best is then the most accurate.
    pub games: Vec<TestGames>,
}

impl Tuned {
    /// Compares a variant with the best, deal by deal.
    fn variant(&self, index: usize) -> TunedVariant {
        let Variant { name, values, .. } = &self.grid.variants[index];
        let keys = self.grid.varied.iter().map(|varied| varied.key.name.to_owned());
        let score = self.models[index].score();
        let games = self.games.get(index);
        let lead = games
            .filter(|_| index != self.best_variant)
            .map(|own| self.games[self.best_variant].lead_over(own));
        let tested = lead.filter(|_| self.grid.has_fresh_repeats());
        let pairs = (self.models.len() * (self.models.len() - 1) / 2) as f64;
        let p_bonferroni = tested.map(|lead| (lead.p_value * pairs).min(1.0));
        let verdict = match (lead, p_bonferroni) {
            (None, _) => "the best here".into(),
            (Some(_), None) => ONE_TRAINING.into(),
            (Some(_), Some(p)) if p < ALPHA => "weaker".into(),
            (Some(gap), Some(_)) => {
                open_verdict("no clear difference", gap.estimate.excludes(0.0), "Bonferroni")
            }
        };
        TunedVariant {
            name: name.clone(),
            values: keys.zip(values.iter().cloned()).collect(),
            validation_accuracy: score.value,
            validation_ci95: score.ci95,
            strength: games.map(TestGames::strength),
            behind: tested
                .map(|lead| lead.estimate)
                .or(lead.map(|lead| lead.estimate.value.into())),
            p_value: tested.map(|lead| lead.p_value),
            p_bonferroni,
            verdict: games.map(|_| verdict),
        }
    }
}

fn play_all(
    tests: impl Iterator<Item = StrengthTest>,
    context: &Context,
    name: &str,
    model: &Model,
) -> Result<TestGames> {
    let mut games = TestGames::default();
    for test in tests {
        games.add(test.play(context, name, model)?);
    }
    Ok(games)
}

impl WantedTest {
    /// `None` for a model that cannot play, such as one of a table that is not about the game.
    pub fn play(&self, context: &Context, name: &str, model: &Model) -> Result<Option<TestGames>> {
        let mut model = model.clone();
        match model.require_playable().and_then(|()| python_files::supply(context, &mut model)) {
            Ok(()) => play_all(self.tests.iter().cloned(), context, name, &model).map(Some),
            Err(error) if self.is_asked_for => Err(error.at(format_args!("model `{name}`"))),
            Err(_) => Ok(None),
        }
    }
}

/// The games of each variant over all of its trainings, if every model played.
fn wins_by_variant(attempts: &[Attempt], repeats: usize) -> Option<Vec<TestGames>> {
    let mut by_variant = Vec::new();
    for trainings in attempts.chunks(repeats) {
        let mut wins = TestGames::default();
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
            if settings.data.is_empty() && !checked.contains(&teachers) {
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

    /// Tests each varied key. `merits` has each variant's result in each repeat, and the repeat is
    /// the unit: a value's score in it is the mean over the other keys' values.
    fn effects(&self, merits: &[Vec<f64>], result: &str) -> Vec<Effect> {
        let mut effects = Vec::new();
        for (place, VariedKey { key, values }) in
            self.varied.iter().enumerate().filter(|_| self.has_fresh_repeats())
        {
            let level = |value: &Value| {
                let own = self
                    .variants
                    .iter()
                    .zip(merits)
                    .filter(|(variant, _)| variant.values[place] == *value);
                let in_repeat = |repeat: usize| {
                    sample::mean(&Vec::from_iter(own.clone().map(|(_, merits)| merits[repeat])))
                };
                (0..self.repeats).map(in_repeat).collect()
            };
            let numbers: Option<Vec<f64>> =
                values.iter().map(|value| as_label(value).parse().ok()).collect();
            let tests =
                EffectTests::over_repeats(&Vec::from_iter(values.iter().map(level)), numbers);
            effects.extend(tests.map(|plain| Effect {
                option: key.name.into(),
                plain,
                adjusted: None,
            }));
        }
        judge_effects(effects.iter_mut().map(|effect| &mut effect.plain).collect(), None, result);
        effects
    }

    /// Trains and tests every model, picks the best, and tests that one again on fresh deals.
    ///
    /// Within a repeat, all variants learn from the same games and play the same deals.
    pub fn tune(
        self,
        context: &Context,
        contexts: RepeatContexts,
        wanted: Option<&WantedTest>,
    ) -> Result<Tuned> {
        let attempts = self.attempts(context, contexts, wanted)?;
        let by_variant = wins_by_variant(&attempts, self.repeats);
        let merit = |attempt: &Attempt| match &attempt.wins {
            Some(wins) if by_variant.is_some() => wins.strength().win_rate,
            _ => attempt.figures.fit.validation_accuracy,
        };

        let all_trainings: Vec<&[Attempt]> = attempts.chunks(self.repeats).collect();
        let merits: Vec<Vec<f64>> =
            all_trainings.iter().map(|trainings| trainings.iter().map(merit).collect()).collect();
        let best_variant = likeliest(&Vec::from_iter(merits.iter().map(|own| own.iter().sum())));
        let best_repeat = likeliest(&merits[best_variant]);
        let best_model = repeat_name(&self.variants[best_variant].name, best_repeat, self.repeats);

        let mut retest = None;
        if let Some(WantedTest { tests, .. }) = wanted
            && by_variant.is_some()
            && self.trainings() > 1
        {
            let context = &contexts(best_repeat);
            let mut model = model_files::read(context, &best_model)?.body.model;
            python_files::supply(context, &mut model)?;
            let fresh = tests.iter().map(StrengthTest::on_fresh_deals);
            retest = Some(play_all(fresh, context, &best_model, &model)?.strength());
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
        let record = Tuning {
            repeats: self.repeats,
            has_fresh_repeats: self.has_fresh_repeats(),
            predicts_number: models[best_variant].predicts_number(),
            variants: Vec::new(),
            effects: self.effects(&merits, if by_variant.is_some() { "win rate" } else { "score" }),
            best: best_model,
            retest,
            test_score: None,
        };
        let mut tuned = Tuned {
            record,
            grid: self,
            best_variant,
            models,
            games: by_variant.unwrap_or_default(),
        };
        tuned.record.variants = (0..tuned.models.len()).map(|index| tuned.variant(index)).collect();
        Ok(tuned)
    }
}
