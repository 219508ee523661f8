//! The draughts paper's analysis, for any table: a C4.5 tree, cross-validated, and again without some columns.

use crate::error::Result;
use crate::learn::folds::cross_validate;
use crate::learn::learner::{Learner, LearnerKind};
use crate::learn::tree::{Growth, Tree};
use crate::report::plot::TreePlot;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::training::confusion_sheet;
use crate::stats::estimate::Estimate;
use crate::store::staged::Staged;
use crate::study::{Figure, Findings, Job};
use crate::tables::Format;
use crate::tables::table::Table;

pub const FOLDS: u64 = 10;

/// The names of the figures of [`examine`].
pub fn figures(tables: &[&str], ablations: &[&str]) -> Vec<String> {
    let variants =
        || ["all".to_owned()].into_iter().chain(ablations.iter().map(|word| format!("no-{word}")));
    tables
        .iter()
        .flat_map(|table| {
            variants().flat_map(move |variant| {
                ["accuracy", "leaves"].map(|measure| format!("{table}/{variant}/{measure}"))
            })
        })
        .collect()
}

/// Each ablation leaves out the columns whose names hold its word. The table is also stored as ARFF.
pub fn examine(
    job: &Job,
    name: &str,
    table: &Table,
    ablations: &[&str],
    findings: &mut Findings,
) -> Result<()> {
    let (mut text, file) = (Format::Arff.header(table), format!("{}-{name}.arff", job.name));
    Format::Arff.write_rows(table, table.columns.len(), &mut text);
    job.context.store(vec![Staged::holding(job.context.folder.dataset(&file), &text)?])?;

    let (learner, mut rows) =
        (Learner { kind: LearnerKind::C45, ..Learner::default() }, Vec::new());
    for left_out in [None].into_iter().chain(ablations.iter().map(Some)) {
        let table =
            table.with_columns(|column| left_out.is_none_or(|word| !column.name.contains(word)));
        let cv = cross_validate(
            &learner,
            &table,
            FOLDS as usize,
            job.context.seed(),
            job.context.threads,
        )?;
        let tree = Tree::fit(&table, &(0..table.len()).collect::<Vec<_>>(), Growth::C45);
        if left_out.is_none() {
            let caption = format!(
                "The tree for {name} positions, from {} rows (datasets/{file}).",
                table.len()
            );
            findings.section.plot(
                &format!("{name}-tree"),
                caption,
                &TreePlot::new(&tree, &table.columns, &table.label),
            );
            findings.section.table(
                &format!("{name}-confusion"),
                "Its confusion matrix over ten folds.",
                confusion_sheet(&cv.confusion, &table.label.levels),
            );
        }
        let variant = left_out.map_or("all".into(), |word| format!("no-{word}"));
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
    let label = crate::tables::table::Column {
        name: label.into(),
        levels: vec!["no".into(), "yes".into()],
    };
    Table { label, ..Table::of_games(&columns.iter().map(|&name| name.into()).collect::<Vec<_>>()) }
}
