//! The claims of a study, each with its threshold, its figures and its verdict.

use crate::render::words::program;
use crate::render::{Cell, NEWCOMBE, ResultTable, Row, Section, Sentence, counted};
use crate::results::{Judgement, NamedFigure, StoredStudy, StudySummary, Threshold, Verdict};
use crate::store::slug;

/// A link's target. A page may show several studies.
pub fn anchor(study: &str, step: &str) -> String {
    slug(&format!("{study}-{}", step.to_lowercase()))
}

/// A text in parts, as [`Cell::Linked`] has them.
type Parts = Vec<(String, Option<String>)>;

/// A figure by its name, which leads to its step, and with its interval.
fn named(study: &str, NamedFigure { name, figure }: &NamedFigure) -> Parts {
    match name.split_once('/') {
        Some((step, _)) => {
            vec![(name.clone(), Some(anchor(study, step))), (format!(" = {figure}"), None)]
        }
        None => vec![(figure.to_string(), None)],
    }
}

fn threshold(study: &str, claim: &Judgement) -> Cell {
    let one = |Threshold { relation, bound, within }: &Threshold| {
        let margin =
            within.map(|within| format!(", within {}", bound.figure.as_difference(within.into())));
        [
            vec![(format!("{relation} "), None)],
            named(study, bound),
            Vec::from_iter(margin.map(|text| (text, None))),
        ]
        .concat()
    };
    let all: Vec<Parts> = claim.thresholds.iter().map(one).collect();
    if all.is_empty() { Cell::Empty } else { Cell::Linked(all.join(&(" and ".to_owned(), None))) }
}

fn evidence(study: &str, claim: &Judgement) -> Cell {
    if claim.figures.is_empty() {
        return claim.ours.as_str().into();
    }
    let all: Vec<Parts> = claim.figures.iter().map(|figure| named(study, figure)).collect();
    Cell::Linked([all.join(&(", ".to_owned(), None)), vec![(claim.remark.clone(), None)]].concat())
}

fn count_verdicts(claims: &[Judgement]) -> String {
    let count = |verdict| claims.iter().filter(|claim| claim.verdict == verdict).count();
    let [holds, fails, open] = [Verdict::Holds, Verdict::Fails, Verdict::Undecided].map(count);
    let form = |count, one, several| if count == 1 { one } else { several };
    format!(
        "Of {}, {holds} {}, {fails} {} not hold and {open} {} undecided.",
        counted(claims.len() as u64, "claim"),
        form(holds, "holds", "hold"),
        form(fails, "does", "do"),
        form(open, "is", "are")
    )
}

fn about_forfeits(summary: &StudySummary) -> impl Iterator<Item = String> {
    let steps = summary.steps.iter().filter(|step| step.forfeits > 0);
    steps.map(|step| {
        format!(
            "WARNING: {} deals were forfeited in the {} `{}`; the report says by whom.",
            step.forfeits, step.kind, step.name
        )
    })
}

pub fn claims(study: &StoredStudy) -> Section {
    let StudySummary { name, claims, steps, .. } = &study.summary;
    let mut section = Section::new(name, format!("Study {name}"));
    let form = if study.is_quick { ", in its quick form" } else { "" };
    section.setup.push(
        format!(
            "We ran the study {name}{form} ({}, seed {}).",
            program(&study.provenance.build),
            study.provenance.seed
        )
        .into(),
    );

    let quick =
        study.is_quick.then(|| "This is the quick form, too small to decide much.".to_owned());
    let forfeited = steps.iter().filter(|step| step.forfeits > 0).map(|step| {
        format!(
            "The results of {} include {}.",
            step.name,
            counted(step.forfeits, "forfeited deal")
        )
    });
    let unknown = study.provenance.is_older().then(|| {
        "The release that ran this study did not note which figures are from one fixed deal, \
         phase two, matches or a sequential test; its file tells."
            .to_owned()
    });
    let conditions: Vec<String> = quick.into_iter().chain(forfeited).chain(unknown).collect();
    section.conditions = conditions.join(" ");
    section.findings.push(conditions.into_iter().map(Sentence::from).collect());
    if claims.is_empty() {
        return section;
    }

    let comparison = if study.provenance.is_older() {
        "two figures were compared with Newcombe's interval, and one without an interval was \
         taken as exact"
    } else {
        "two figures from the same deals were compared deal by deal, independent ones with \
         Newcombe's interval, and others by adding their margins"
    };
    section.statistics.push(Sentence::citing(
        format!(
            "A claim is undecided while the 95% interval lies on both sides of it, or is too wide \
             to have refuted it; {comparison}."
        ),
        &[NEWCOMBE],
    ));
    let mut sentences = Vec::new();
    let mut rows = Vec::new();
    for claim in claims {
        let [threshold, evidence] = [threshold(name, claim), evidence(name, claim)];
        let is = if claim.verdict == Verdict::Undecided { "is " } else { "" };
        let needed = if threshold == Cell::Empty {
            String::new()
        } else {
            format!("it needs a result {threshold}, and ")
        };
        sentences.push(
            format!(
                "The claim “{}” {is}{}: {needed}we found {evidence}.",
                claim.claim.trim_end_matches('.'),
                claim.verdict
            )
            .into(),
        );
        let mut row = Row::default();
        row.name(["claim"; 2], &claim.claim);
        row.add(["the paper", "source"], (!claim.paper.is_empty()).then_some(&claim.paper));
        row.add(["threshold"; 2], threshold);
        row.add(["ours (95% interval)", "ours"], evidence);
        row.add(["verdict"; 2], claim.verdict.name());
        rows.push(row);
    }
    section.findings.push(sentences);
    section.text(count_verdicts(claims));
    section.add(ResultTable::of_rows(
        "claims",
        "The claims of the study, with 95% intervals in brackets.",
        rows,
    ));
    section
}

/// For a terminal, where they come last and so stay on the screen.
pub fn claims_in_lines(summary: &StudySummary) -> String {
    let mut text = String::new();
    for claim in &summary.claims {
        let source = if claim.paper.is_empty() {
            String::new()
        } else {
            format!("; paper: {}", claim.paper)
        };
        text += &format!(
            "{:<13}  {}\n{:17}threshold: {}{source}\n{:17}ours: {}\n",
            claim.verdict,
            claim.claim,
            "",
            threshold(&summary.name, claim),
            "",
            evidence(&summary.name, claim)
        );
    }
    if !text.is_empty() {
        text = format!("Claims\n\n{text}\n{}\n", count_verdicts(&summary.claims));
    }
    text.extend(about_forfeits(summary).map(|warning| format!("\n{warning}\n")));
    text
}
