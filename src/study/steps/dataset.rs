//! `[dataset.NAME]`, and the checks on a recipe that the other stages share.

use crate::bots::spec::Spec;
use crate::error::Result;
use crate::features::sets;
use crate::stages::dataset::{Recipe, Source};
use crate::study::{Figure, Findings, Job, Outline, Step};

impl Job<'_> {
    /// Checks a recipe, and notes the stages that it needs.
    pub fn needs_games(&self, recipe: &Recipe, outline: &mut Outline) -> Result<()> {
        for (key, bot) in
            [("teacher", Some(&recipe.teacher)), ("opponent", recipe.opponent.as_ref())]
        {
            bot.map(|bot| self.needs_bots(key, &[self.at(key, Spec::parse(bot))?], outline))
                .transpose()?;
        }
        self.at("games", recipe.teachers())?;
        let extras = self.at("feature_file", recipe.extras(&self.context))?;
        self.at("features", sets::check(&recipe.features, &extras))?;
        self.needs_file("ranking", "ranking", recipe.ranking.as_deref(), outline)
    }

    /// The recipe with the file of the ranking stage that it names.
    pub fn recipe(&self, recipe: &Recipe) -> Recipe {
        Recipe {
            ranking: recipe.ranking.as_deref().map(|named| self.file(named)),
            ..recipe.clone()
        }
    }
}

impl Step for Recipe {
    fn outline(&self, job: &Job) -> Result<Outline> {
        let mut outline = Outline::new(format!(
            "{} games of {}, features {}",
            self.games, self.teacher, self.features
        ))
        .measuring([""], &["rows"]);
        job.needs_games(self, &mut outline).map(|()| outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let context = job.repeat(0, 1);
        let dataset = Source::new(&context, &job.recipe(self))?.write(
            &context,
            &Default::default(),
            |_| (),
        )?;
        findings.section.text(format!(
            "{} rows of {} columns from {} games of {}.",
            dataset.meta.rows, dataset.meta.columns, self.games, self.teacher
        ));
        findings.add("rows", Figure::number(dataset.meta.rows as f64));
        findings.file = Some(dataset.path);
        Ok(())
    }
}
