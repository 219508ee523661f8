//! `[bridge.NAME]`: Mossakowski and Mańdziuk's networks for the double-dummy problem.

mod deal;
mod files;
mod show;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use self::deal::Deal;
use self::files::Entry;
use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::input::text::Lines;
use crate::learn::learner::Learner;
use crate::learn::network::{Activation, Optimizer, Schedule, Shape};
use crate::learn::predictor::{Predictor, Scratch};
use crate::learn::split::Split;
use crate::parallel;
use crate::report::plot::{Axis, Intervals};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;
use crate::stats::paired::Pairs;
use crate::store::digest;
use crate::study::{Figure, Findings, Job, Outline, Step};
use crate::tables::table::{Column, Table};

/// Deals are solved and stored in blocks, so that a run that is cut off loses little.
const BLOCK: usize = 50;
const MEASURES: [&str; 3] = ["within2", "within1", "exact"];

/// A name, the hidden layers, how many of them keep the hands apart, and the paper's results on test deals.
const SHAPES: [(&str, &[usize], usize, [f64; 3]); 8] = [
    ("(26x4)-(13x4)-1", &[52], 1, [94.77, 77.50, 32.05]),
    ("(26x4)-(13x4)-(7x4)-13-1", &[52, 28, 13], 2, [93.87, 75.70, 31.04]),
    ("(26x4)-(13x4)-(13x4)-26-13-1", &[52, 52, 26, 13], 2, [90.09, 69.17, 26.87]),
    ("52-1", &[], 0, [94.15, 76.15, 31.29]),
    ("52-4-1", &[4], 0, [94.44, 77.05, 32.13]),
    ("52-8-1", &[8], 0, [95.24, 78.53, 32.88]),
    ("52-25-1", &[25], 0, [95.81, 79.95, 34.02]),
    ("52-52-1", &[52], 0, [95.66, 79.46, 33.64]),
];

#[derive(Serialize, Deserialize)]
pub struct Bridge {
    /// Deals as PBN, CSV or GIB, instead of random ones.
    file: Option<PathBuf>,
    training: usize,
    validation: usize,
    test: usize,
    max_epochs: usize,
}

impl Default for Bridge {
    fn default() -> Self {
        Self { file: None, training: 10_000, validation: 1000, test: 9000, max_epochs: 4000 }
    }
}

#[derive(Serialize, Deserialize)]
struct Trained {
    predictor: Predictor,
    epochs: usize,
}

/// The shares of some rows that are predicted within two tricks, within one, and exactly.
fn hits(predictor: &Predictor, table: &Table, rows: &[usize]) -> [Estimate; 3] {
    let mut scratch = Scratch::default();
    let misses: Vec<f64> = rows
        .iter()
        .map(|&row| {
            (predictor.predict(table.rows.row(row), &mut scratch)[0].round().clamp(0.0, 13.0)
                - table.labels[row])
                .abs()
        })
        .collect();
    [2.0, 1.0, 0.0].map(|most| {
        // Without split deals, this is Wilson's interval.
        let right = misses.iter().filter(|&&miss| miss <= most).count() as u64;
        let pairs = Pairs([rows.len() as u64 - right, 0, right]);
        Estimate::within(pairs.win_rate(), pairs.interval())
    })
}

fn table(deals: &[(Deal, u8)], coding: impl Fn(&Deal) -> Vec<f64>) -> Table {
    let names: Vec<String> =
        (1..=coding(&deals[0].0).len()).map(|input| format!("x{input}")).collect();
    let mut table = Table { label: Column::numeric("tricks"), ..Table::of_games(&names) };
    deals.iter().for_each(|(deal, tricks)| table.push_dense(coding(deal), (*tricks).into()));
    table
}

impl Bridge {
    fn entries(&self, job: &Job) -> Result<Vec<Entry>> {
        let wanted = within(
            "the number of deals",
            self.training.saturating_add(self.validation).saturating_add(self.test),
            3,
            limits::DATASET_GAMES as usize,
        )?;
        require!(
            self.training.min(self.validation).min(self.test) > 0,
            "training, validation and test each need a deal or more"
        );
        let Some(file) = &self.file else {
            return Ok((0..wanted as u64)
                .map(|number| (Deal::numbered(job.context.seed(), number), None))
                .collect());
        };
        let mut entries = job.at(
            "file",
            Lines::open(&job.context.locate(file), limits::STREAM_BYTES).and_then(files::read),
        )?;
        let (found, least) = (entries.len(), self.training + self.validation + 1);
        require!(
            found >= least,
            "{} has {found} deals, but {least} or more are needed; lower `training` and `validation`",
            file.display()
        );
        entries.truncate(wanted);
        Ok(entries)
    }

    fn solved(&self, job: &Job) -> Result<Vec<(Deal, u8)>> {
        let entries = self.entries(job)?;
        let (blocks, bar): (Vec<_>, _) = (
            entries.chunks(BLOCK).collect(),
            job.context.console.bar("solving", entries.len() as u64, "deals"),
        );
        let tricks = parallel::map(job.context.threads, blocks.len(), |block| {
            let solve = || {
                let mut solver =
                    pons_dds::Solver::with_memory(contract_bridge::Strain::Notrump, 64, 128);
                blocks[block]
                    .iter()
                    .map(|(deal, known)| known.map_or_else(|| deal.solve(&mut solver), Ok))
                    .collect()
            };
            let (given, digest) = (
                blocks[block].iter().map(|entry| entry.1).collect::<Option<Vec<u8>>>(),
                digest::of_bytes(format!("{:?}", blocks[block]).as_bytes()),
            );
            given
                .map_or_else(|| job.kept("bridge-deals", json!({ "deals": digest }), solve), Ok)
                .inspect(|tricks| bar.inc(tricks.len() as u64))
        })?;
        Ok(entries.iter().map(|entry| entry.0).zip(tricks.concat()).collect())
    }

    fn train(
        &self,
        table: &Table,
        split: &Split,
        (hidden, grouped_layers): (&[usize], usize),
        seed: u64,
    ) -> Result<Trained> {
        let shape = Shape {
            hidden: hidden.to_vec(),
            activation: Activation::Sigmoid,
            groups: if grouped_layers > 0 { 4 } else { 1 },
            grouped_layers,
        };
        let patience = if grouped_layers > 0 { 1000 } else { 200 };
        let schedule = Schedule {
            optimizer: Optimizer::Rprop,
            max_epochs: self.max_epochs,
            patience,
            ..Schedule::default()
        };
        let (predictor, curve) = Learner { shape, schedule, ..Learner::default() }.fit_split(
            table,
            split,
            seed,
            |_| (),
        )?;
        Ok(Trained { predictor, epochs: curve.len() })
    }
}

impl Step for Bridge {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("max_epochs", within("the number of epochs", self.max_epochs, 1, limits::EPOCHS))?;
        let outline = Outline::new(format!("{} deals, eight networks", self.entries(job)?.len()));
        Ok(outline
            .measuring(SHAPES.iter().map(|shape| shape.0).chain(["4-3-2-1"]), &MEASURES)
            .measuring(["weights"], &["paper", "count"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let (deals, tested) = (self.solved(job)?, self.training + self.validation);
        let (split, test): (_, Vec<usize>) = (
            Split {
                training: (0..self.training).collect(),
                held_out: (self.training..tested).collect(),
            },
            (tested..deals.len()).collect(),
        );
        let tables = [
            table(&deals, Deal::by_card),
            table(&deals, Deal::by_hand),
            table(&deals, |deal| vec![deal.points()]),
        ];
        // The count alone, through one unit, is the yardstick that the paper mentions.
        let shapes = SHAPES.iter().map(|&(name, hidden, grouped, paper)| {
            (name, (hidden, grouped), &tables[grouped.min(1)], Some(paper))
        });
        let shapes: Vec<_> = shapes.chain([("4-3-2-1", (&[][..], 0), &tables[2], None)]).collect();
        let (data, bar) = (
            digest::of_bytes(format!("{:?}", &deals[..tested]).as_bytes()),
            job.context.console.bar("training", shapes.len() as u64, "networks"),
        );
        let trained = parallel::map(job.context.threads, shapes.len(), |nth| {
            let ((name, layers, table, _), settings) = (
                shapes[nth],
                json!({ "deals": data, "training": self.training, "max_epochs": self.max_epochs }),
            );
            job.kept(name, settings, || self.train(table, &split, layers, job.context.seed()))
                .inspect(|_| bar.inc(1))
        })?;

        let (mut rows, mut points) = (Vec::new(), Vec::new());
        for ((name, _, table, paper), Trained { predictor, epochs }) in shapes.iter().zip(&trained)
        {
            let [seen, unseen] = [&split.training, &test].map(|rows| hits(predictor, table, rows));
            let shares = seen
                .iter()
                .chain(&unseen)
                .map(|share| Some(share.value))
                .chain((0..3).map(|nth| paper.map(|paper| paper[nth] / 100.0)));
            rows.push(
                [row![*name, *epochs], shares.map(|share| share.map(Cell::Rate).into()).collect()]
                    .concat(),
            );
            points.push((name.to_string(), unseen[1]));
            MEASURES.iter().zip(unseen).for_each(|(measure, share)| {
                findings.add(format!("{name}/{measure}"), Figure::rate(share))
            });
        }
        let header = ["training", "test", "paper"]
            .into_iter()
            .flat_map(|part| ["±2", "±1", "exact"].map(|measure| format!("{part} {measure}")));
        let caption = format!(
            "Table 1, from {} training deals, with {} to stop by and {} to test on.",
            self.training,
            self.validation,
            test.len()
        );
        findings.section.table(
            "networks",
            caption,
            Sheet::new(["network".into(), "epochs".into()].into_iter().chain(header), rows),
        );
        findings.section.plot(
            "networks",
            "Test deals within one trick, with 95% intervals.",
            &Intervals { axis: Axis::rate("within one trick"), rows: points },
        );
        for ((name, ..), one) in shapes.iter().zip(&trained) {
            match (*name, one.predictor.network()) {
                ("52-1", Some(network)) => show::card_weights(network, findings),
                ("52-4-1" | "52-8-1" | "52-25-1", Some(network)) => {
                    show::hidden_units(name, network, findings)
                }
                _ => {}
            }
        }
        Ok(())
    }
}
