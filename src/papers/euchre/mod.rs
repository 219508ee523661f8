//! `[euchre.NAME]`: Holmes's four ways to learn a Euchre player's choice of card.

mod game;
mod teachers;

use serde::{Deserialize, Serialize};
use serde_json::json;

use self::game::Hand;
use self::teachers::{DOMAIN, TEACHERS};
use crate::error::Result;
use crate::input::limits::{self, within};
use crate::learn::imitation::{Imitator, Method, Pupil};
use crate::learn::skill::Skill;
use crate::parallel;
use crate::random::{GameRng, repeat_seed};
use crate::report::plot::{Axis, Intervals};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;
use crate::stats::sample::{deviation, mean};
use crate::study::{Figure, Findings, Job, Outline, Step};

const LEARNERS: usize = 4;
const AGREEMENTS: [(&str, &str, [f64; LEARNERS]); 2] = [
    (
        "agreement",
        "Table 1: agreement with the teacher on all test cases",
        [0.1833, 0.3, 0.6033, 0.6333],
    ),
    ("unforced", "Table 2: on the unforced cases", [0.2, 0.4, 0.2067, 0.2733]),
];
const PLAYS: [(&str, &str, [f64; LEARNERS]); 2] = [
    (
        "wins",
        "Table 3: hands won when an illegal card loses the hand",
        [0.3555, 0.4555, 0.5778, 0.6111],
    ),
    ("refereed", "Table 4: when illegal cards are ruled out", [0.4778, 0.5222, 0.4889, 0.5111]),
];

#[derive(Serialize, Deserialize)]
pub struct Euchre {
    /// For training, and as many for the test.
    cases: usize,
    /// For each pair of learners, each played from both sides.
    hands: usize,
    repeats: usize,
}

impl Default for Euchre {
    fn default() -> Self {
        Self { cases: 30, hands: 15, repeats: 1 }
    }
}

/// One run of the whole experiment.
#[derive(Default, Serialize, Deserialize)]
struct Outcome {
    /// By kind of case, learner and teacher.
    agreement: [[[f64; TEACHERS]; LEARNERS]; 2],
    /// By whether there is a referee, learner and opponent.
    wins: [[[f64; LEARNERS]; LEARNERS]; 2],
    /// What the last learner made of the first teacher.
    rules: String,
}

/// Whether the team in seats 0 and 2 wins.
fn first_team_wins(mut hand: Hand, teams: [&Pupil; 2], is_refereed: bool) -> bool {
    while !hand.held().is_empty() {
        let place = teams[hand.seat() % 2].choose(&teachers::case(&hand), is_refereed);
        if !hand.is_legal(hand.held()[place]) {
            return hand.seat() % 2 == 1;
        }
        hand.play(place);
    }
    hand.tricks[0] + hand.tricks[2] >= 3
}

impl Euchre {
    fn once(&self, seed: u64) -> Result<Outcome> {
        let (mut rng, mut outcome) = (GameRng::new(seed), Outcome::default());
        let positions = [(); 2].map(|()| teachers::positions(self.cases, &mut rng));
        let lessons: Vec<_> = (0..TEACHERS)
            .map(|teacher| {
                positions
                    .each_ref()
                    .map(|positions| teachers::lessons(teacher, positions, &mut rng))
            })
            .collect();
        let by_teacher = |method| {
            lessons
                .iter()
                .map(|[taught, _]| DOMAIN.learn(method, DOMAIN.theory, taught, seed))
                .collect::<Result<Vec<_>>>()
        };
        let trees = by_teacher(Method::Tree)?;
        // The paper's vote is among the trees of all ten teachers.
        let vote = Imitator::Trees(
            trees
                .iter()
                .flat_map(|one| Skill::Imitates(one.clone()).trees().unwrap_or_default().to_vec())
                .collect(),
        );
        let imitators = [
            trees,
            vec![vote; TEACHERS],
            by_teacher(Method::Rules)?,
            by_teacher(Method::Concepts)?,
        ];
        for (learner, imitators) in imitators.iter().enumerate() {
            for (teacher, imitator) in imitators.iter().enumerate() {
                let [all, _, unforced] =
                    Pupil::new(imitator, &DOMAIN)?.agreement(&lessons[teacher][1]).shares();
                (outcome.agreement[0][learner][teacher], outcome.agreement[1][learner][teacher]) =
                    (all, unforced);
            }
        }
        let pupils = imitators
            .iter()
            .map(|by_teacher| Pupil::new(&by_teacher[0], &DOMAIN))
            .collect::<Result<Vec<_>>>()?;
        for hand in (0..self.hands).map(|_| Hand::shuffled(&mut rng)) {
            for (refereed, wins) in outcome.wins.iter_mut().enumerate() {
                for (a, b) in (0..LEARNERS * LEARNERS)
                    .map(|cell| (cell / LEARNERS, cell % LEARNERS))
                    .filter(|(a, b)| a != b)
                {
                    let (winner, loser) =
                        if first_team_wins(hand.clone(), [&pupils[a], &pupils[b]], refereed == 1) {
                            (a, b)
                        } else {
                            (b, a)
                        };
                    wins[winner][loser] += 0.5 / self.hands as f64;
                }
            }
        }
        if let Imitator::Rules(text) = &imitators[LEARNERS - 1][0] {
            outcome.rules = text[DOMAIN.theory.trim_end().len()..].trim().into();
        }
        Ok(outcome)
    }
}

/// A table with a row for each learner: its cells, their mean over the repeats, and the paper's figure.
fn show(
    findings: &mut Findings,
    (measure, caption, paper): (&str, &str, [f64; LEARNERS]),
    header: Vec<String>,
    cells: &dyn Fn(usize) -> Vec<Vec<Option<f64>>>,
) {
    let (mut rows, mut points) = (Vec::new(), Vec::new());
    for (learner, method) in Method::ALL.iter().enumerate() {
        let repeats = cells(learner);
        let overall = Estimate::of_shares(
            &repeats
                .iter()
                .map(|cells| mean(&cells.iter().flatten().copied().collect::<Vec<_>>()))
                .collect::<Vec<_>>(),
        );
        let means: Vec<Option<f64>> = (0..header.len())
            .map(|column| {
                repeats
                    .iter()
                    .map(|cells| cells[column])
                    .collect::<Option<Vec<_>>>()
                    .map(|all| mean(&all))
            })
            .collect();
        let spread = Cell::Rate(deviation(&means.iter().flatten().copied().collect::<Vec<_>>()));
        let summary = row![
            Cell::Rate(overall.value),
            overall.ci95.map(Cell::RateRange),
            spread,
            Cell::Rate(paper[learner])
        ];
        rows.push(
            [
                row![method.name()],
                means.into_iter().map(|cell| cell.map(Cell::Rate).into()).collect(),
                summary,
            ]
            .concat(),
        );
        points.extend([
            (method.to_string(), overall),
            (format!("{method}, the paper"), paper[learner].into()),
        ]);
        findings.add(format!("{method}/{measure}"), Figure::rate(overall));
    }
    let header = ["learner".into()]
        .into_iter()
        .chain(header)
        .chain(["mean", "95% interval", "sd", "the paper"].map(String::from));
    findings.section.table(measure, format!("{caption}."), Sheet::new(header, rows));
    findings.section.plot(
        measure,
        "The means, with 95% intervals over the repeats.",
        &Intervals { axis: Axis::rate(measure), rows: points },
    );
}

impl Step for Euchre {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("cases", within("the number of cases", self.cases, 2, 1_000_000))?;
        job.at("hands", within("the number of hands", self.hands, 1, 1_000_000))?;
        job.at("repeats", within("repeats", self.repeats, 1, limits::REPEATS))?;
        let outline = Outline::new(format!(
            "{} × {} cases and {} hands",
            self.repeats, self.cases, self.hands
        ));
        Ok(outline
            .measuring(
                Method::ALL.iter().map(|method| method.name()),
                &["agreement", "unforced", "wins", "refereed"],
            )
            .measuring(["wins", "refereed"], &["spread"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let bar = job.context.console.bar(job.name, self.repeats as u64, "repeats");
        let outcomes = parallel::map(job.context.threads, self.repeats, |repeat| {
            let settings = json!({ "cases": self.cases, "hands": self.hands, "repeat": repeat });
            job.kept("euchre", settings, || self.once(repeat_seed(job.context.seed(), repeat)))
                .inspect(|_| bar.inc(1))
        })?;
        for (kind, table) in AGREEMENTS.into_iter().enumerate() {
            let header = (1..TEACHERS)
                .map(|teacher| format!("bot {teacher}"))
                .chain(["random".into()])
                .collect();
            show(findings, table, header, &|learner| {
                outcomes.iter().map(|one| one.agreement[kind][learner].map(Some).into()).collect()
            });
        }
        let mut totals = Vec::new();
        for (kind, table) in PLAYS.into_iter().enumerate() {
            let against = |one: &Outcome, learner: usize| {
                (0..LEARNERS)
                    .map(|other| (other != learner).then_some(one.wins[kind][learner][other]))
                    .collect()
            };
            show(
                findings,
                table,
                Method::ALL.iter().map(|method| format!("vs {method}")).collect(),
                &|learner| outcomes.iter().map(|one| against(one, learner)).collect(),
            );
            let of_90 = |one: &Outcome| one.wins[kind].map(|row| 30.0 * row.iter().sum::<f64>());
            let spread = Estimate::of_repeats(
                &outcomes.iter().map(|one| deviation(&of_90(one))).collect::<Vec<_>>(),
            );
            let means = (0..LEARNERS).map(|learner| {
                mean(&outcomes.iter().map(|one| of_90(one)[learner]).collect::<Vec<_>>())
            });
            let (name, figures) = (
                ["illegal cards lose", "ruled out"][kind],
                means.chain([spread.value]).map(|figure| Cell::Number(figure, 1)).collect(),
            );
            let paper = table.2.map(|share| (90.0 * share).round());
            totals.push([row![name], figures].concat());
            totals.push(
                [
                    row![format!("{name}, the paper")],
                    paper
                        .into_iter()
                        .chain([deviation(&paper)])
                        .map(|figure| Cell::Number(figure, 1))
                        .collect(),
                ]
                .concat(),
            );
            findings.add(format!("{}/spread", table.0), Figure::number(spread));
        }
        let header = ["test"]
            .into_iter()
            .chain(Method::ALL.iter().map(|method| method.name()))
            .chain(["sd"]);
        findings.section.table(
            "totals",
            "Table 5: hands won out of 90.",
            Sheet::new(header, totals),
        );
        findings
            .section
            .text("The concepts and rules learned from the best teacher in the first repeat:");
        findings.section.listing(&outcomes[0].rules);
        Ok(())
    }
}
