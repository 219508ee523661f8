//! The Euchre paper's five tables, with our figures beside its own.

use super::experiment::{AgreementShares, EuchreScores, LEARNERS, WinShares};
use super::teachers::TEACHERS;
use crate::learn::Method;
use crate::render::{Axis, Cell, Intervals, Plot, Sheet, row};
use crate::results::Figure;
use crate::stats::Estimate;
use crate::stats::sample::{deviation, mean};
use crate::study::Findings;

/// In the paper, each learner played this many hands against each of the three others.
const PAPER_HANDS: f64 = 30.0;

/// One of the paper's tables with a row for each learner.
struct PaperTable {
    /// The name of the table and of its figures.
    measure: &'static str,
    caption: &'static str,
    /// The paper's mean for each learner.
    paper: [f64; LEARNERS],
}

const AGREEMENT: PaperTable = PaperTable {
    measure: "agreement",
    caption: "Table 1: agreement with the teacher on all test cases.",
    paper: [0.1833, 0.3, 0.6033, 0.6333],
};

const UNFORCED: PaperTable = PaperTable {
    measure: "unforced",
    caption: "Table 2: on the unforced cases.",
    paper: [0.2, 0.4, 0.2067, 0.2733],
};

const WINS: PaperTable = PaperTable {
    measure: "wins",
    caption: "Table 3: hands won when an illegal card loses the hand.",
    paper: [0.3555, 0.4555, 0.5778, 0.6111],
};

const REFEREED: PaperTable = PaperTable {
    measure: "refereed",
    caption: "Table 4: when illegal cards are ruled out.",
    paper: [0.4778, 0.5222, 0.4889, 0.5111],
};

/// A learner's cells in one repeat. It has none against itself.
type LearnerRow = Vec<Option<f64>>;

pub fn all(repeats: &[EuchreScores], findings: &mut Findings) {
    let agreement: Vec<_> = repeats.iter().map(|scores| scores.agreement).collect();
    let unforced: Vec<_> = repeats.iter().map(|scores| scores.unforced_agreement).collect();
    AGREEMENT.show_agreement(&agreement, findings);
    UNFORCED.show_agreement(&unforced, findings);

    let wins: Vec<_> = repeats.iter().map(|scores| scores.wins).collect();
    let refereed: Vec<_> = repeats.iter().map(|scores| scores.refereed_wins).collect();
    let mut totals = Vec::new();
    WINS.show_wins(&wins, findings);
    totals.extend(WINS.totals("illegal cards lose", &wins, findings));
    REFEREED.show_wins(&refereed, findings);
    totals.extend(REFEREED.totals("ruled out", &refereed, findings));

    let mut header = vec!["test"];
    header.extend(Method::ALL.iter().map(|method| method.name()));
    header.push("sd");
    let section = &mut findings.section;
    section.table("totals", "Table 5: hands won out of 90.", Sheet::new(header, totals));
    section.text("The concepts and rules learned from the best teacher in the first repeat:");
    section.listing(&repeats[0].rules);
}

fn mean_of_filled(cells: &LearnerRow) -> f64 {
    let filled: Vec<f64> = cells.iter().flatten().copied().collect();
    mean(&filled)
}

impl PaperTable {
    fn show_agreement(&self, repeats: &[AgreementShares], findings: &mut Findings) {
        let mut columns: Vec<String> = (1..TEACHERS).map(|nth| format!("bot {nth}")).collect();
        columns.push("random".into());
        let rows_of = |learner: usize| {
            repeats.iter().map(|shares| shares[learner].map(Some).to_vec()).collect()
        };
        self.show(columns, rows_of, findings);
    }

    fn show_wins(&self, repeats: &[WinShares], findings: &mut Findings) {
        let columns = Method::ALL.iter().map(|method| format!("vs {method}")).collect();
        let rows_of = |learner: usize| {
            let mut rows = Vec::new();
            for shares in repeats {
                let mut cells = shares[learner].map(Some);
                cells[learner] = None;
                rows.push(cells.to_vec());
            }
            rows
        };
        self.show(columns, rows_of, findings);
    }

    /// Shows each learner's means over the repeats. `rows_of` gives its row in each repeat.
    fn show(
        &self,
        columns: Vec<String>,
        rows_of: impl Fn(usize) -> Vec<LearnerRow>,
        findings: &mut Findings,
    ) {
        let mut rows = Vec::new();
        let mut points = Vec::new();
        for (learner, method) in Method::ALL.iter().enumerate() {
            let repeats = rows_of(learner);
            let repeat_means: Vec<f64> = repeats.iter().map(mean_of_filled).collect();
            let overall = Estimate::of_shares(&repeat_means);

            let mut cells = row![method.name()];
            let mut column_means = Vec::new();
            for column in 0..columns.len() {
                let shares: Option<Vec<f64>> = repeats.iter().map(|row| row[column]).collect();
                let column_mean = shares.map(|shares| mean(&shares));
                cells.push(column_mean.map(Cell::Rate).into());
                column_means.extend(column_mean);
            }
            cells.extend(row![
                Cell::Rate(overall.value),
                overall.ci95.map(Cell::RateRange),
                Cell::Rate(deviation(&column_means)),
                Cell::Rate(self.paper[learner])
            ]);
            rows.push(cells);

            points.push((method.to_string(), overall));
            points.push((format!("{method}, the paper"), self.paper[learner].into()));
            findings.add(format!("{method}/{}", self.measure), Figure::rate(overall));
        }

        let mut header = vec!["learner".to_owned()];
        header.extend(columns);
        header.extend(["mean", "95% interval", "sd", "the paper"].map(String::from));
        findings.section.table(self.measure, self.caption, Sheet::new(header, rows));
        findings.section.plot(
            self.measure,
            "The means, with 95% intervals over the repeats.",
            Plot::Intervals(Intervals { axis: Axis::rate(self.measure), rows: points }),
        );
    }

    /// Our row and the paper's for table 5: the hands won out of 90, and their spread.
    fn totals(&self, name: &str, repeats: &[WinShares], findings: &mut Findings) -> [Vec<Cell>; 2] {
        let hands_won: Vec<[f64; LEARNERS]> = repeats
            .iter()
            .map(|shares| shares.map(|row| PAPER_HANDS * row.iter().sum::<f64>()))
            .collect();
        let deviations: Vec<f64> = hands_won.iter().map(|won| deviation(won)).collect();
        let spread = Estimate::of_repeats(&deviations);
        findings.add(format!("{}/spread", self.measure), Figure::number(spread));

        let mut ours = row![name];
        for learner in 0..LEARNERS {
            let by_repeat: Vec<f64> = hands_won.iter().map(|won| won[learner]).collect();
            ours.push(Cell::Number(mean(&by_repeat), 1));
        }
        ours.push(Cell::Number(spread.value, 1));

        let paper_won = self.paper.map(|share| (3.0 * PAPER_HANDS * share).round());
        let mut papers = row![format!("{name}, the paper")];
        papers.extend(paper_won.map(|won| Cell::Number(won, 1)));
        papers.push(Cell::Number(deviation(&paper_won), 1));
        [ours, papers]
    }
}
