//! `[dataset.NAME]`

use crate::error::Result;
use crate::results::{Figure, Made};
use crate::stages::{DatasetSettings, Recipe, Stage};
use crate::store::{DatasetMeta, Product};
use crate::study::job::plain_path;
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Findings, Job, Outline, Step};

impl Step for StageStep<DatasetSettings> {
    /// A shard is only a part of the table, so no other step may take it for the whole.
    fn makes(&self, _: &Job) -> Result<Makes> {
        let product = self.settings().shard.is_none().then_some(Product::Dataset);
        Ok(Makes { product, out: product.and(self.settings().out.clone()), ..Makes::default() })
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let recipe = &self.settings().recipe;
        let features = &recipe.columns.features;
        let work = format!("{} games of {}, features {features}", recipe.games, recipe.teacher);
        let mut outline = Outline::new(work).with_figures(&["rows"]);
        if let Some(out) = &self.settings().out {
            outline.writes.push(format!("the file {}", plain_path(out).display()));
        }
        self.check(job, outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let settings = self.settings();
        let dataset = settings.run(&job.context)?;
        let Recipe { games, teacher, dealing, .. } = settings.recipe.clone();
        let games = dealing.games(dealing.saved(&job.context)?.as_ref(), games, 1)?;
        let DatasetMeta { rows, columns, .. } = dataset.meta;
        findings.made = Made::Dataset { rows, columns, games, teacher, shard: settings.shard };
        let rows = dataset.meta.rows as f64;
        findings.add("rows", Figure::number(rows)).set_exact(rows);
        findings.file = Some(dataset.path);
        Ok(())
    }
}
