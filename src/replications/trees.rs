//! The draughts paper's analysis, for any table: a C4.5 tree, cross-validated with all columns
//! and again without some.

use crate::error::Result;
use crate::learn::{Growth, Learner, LearnerKind, Tree, cross_validate};
use crate::render::plot::TreePlot;
use crate::render::{Cell, Plot, Sheet, row};
use crate::results::Figure;
use crate::stages::Context;
use crate::stats::Estimate;
use crate::store::Staged;
use crate::study::{Findings, Job};
use crate::tables::{Column, Table, arff_without_groups};
use crate::views::training::confusion_sheet;

pub const FOLDS: u64 = 10;

/// Each variant's name, and the word of the columns that it leaves out.
fn variants<'a>(ablations: &[&'a str]) -> Vec<(String, Option<&'a str>)> {
    let reduced = ablations.iter().map(|&word| (format!("no-{word}"), Some(word)));
    [("all".into(), None)].into_iter().chain(reduced).collect()
}

/// The names of the figures of [`examine`].
pub fn figures(tables: &[&str], ablations: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for table in tables {
        for (variant, _) in variants(ablations) {
            names.push(format!("{table}/{variant}/accuracy"));
            names.push(format!("{table}/{variant}/leaves"));
        }
    }
    names
}

/// Stores the table as ARFF and reports on its trees. Each ablation leaves out the columns whose
/// names hold its word.
pub fn examine(
    job: &Job,
    name: &str,
    table: &Table,
    ablations: &[&str],
    findings: &mut Findings,
) -> Result<()> {
    let file = format!("{}-{name}.arff", job.name);
    let text = arff_without_groups(table);
    job.context.store(vec![Staged::holding(job.context.folder.dataset(&file), &text)?])?;

    let learner = Learner { kind: LearnerKind::C45, ..Learner::default() };
    let mut rows = Vec::new();
    for (variant, left_out) in variants(ablations) {
        let table =
            table.with_columns(|column| left_out.is_none_or(|word| !column.name.contains(word)));
        let Context { threads, .. } = job.context;
        let cv = cross_validate(&learner, &table, FOLDS as usize, job.context.seed(), threads)?;
        let all_rows: Vec<usize> = (0..table.len()).collect();
        let tree = Tree::fit(&table, &all_rows, Growth::C45);

        if left_out.is_none() {
            let caption = format!(
                "The tree for {name} positions, from {} rows (datasets/{file}).",
                table.len()
            );
            findings.section.plot(
                &format!("{name}-tree"),
                caption,
                Plot::Tree(TreePlot::new(&tree, &table.columns, &table.label)),
            );
            findings.section.table(
                &format!("{name}-confusion"),
                "Its confusion matrix over ten folds.",
                confusion_sheet(&cv.confusion, &table.label.levels),
            );
        }

        rows.push(row![
            &variant,
            Cell::Rate(cv.accuracy),
            cv.ci95.map(Cell::RateRange),
            Cell::Number(cv.kappa, 3),
            tree.leaves()
        ]);
        findings.add(
            format!("{name}/{variant}/accuracy"),
            Figure::rate(Estimate { value: cv.accuracy, ci95: cv.ci95 }),
        );
        findings.add(format!("{name}/{variant}/leaves"), Figure::number(tree.leaves() as f64));
    }

    let sheet = Sheet::new(["counts", "accuracy", "95% interval", "kappa", "leaves"], rows);
    findings.section.table(
        &format!("{name}-ablation"),
        format!("Ten-fold cross-validation on {name} positions."),
        sheet,
    );
    Ok(())
}

/// An empty table of counts whose label is `no` or `yes`.
pub fn table(columns: &[&str], label: &str) -> Table {
    Table {
        columns: columns.iter().copied().map(Column::numeric).collect(),
        label: Column { name: label.into(), levels: vec!["no".into(), "yes".into()] },
        ..Table::default()
    }
}
