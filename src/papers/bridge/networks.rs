//! The paper's networks: their shapes, their training, and how often they are right.

use serde::{Deserialize, Serialize};

use super::deal::BridgeDeal;
use crate::error::Result;
use crate::learn::learner::Learner;
use crate::learn::network::{Activation, Optimizer, Schedule, Shape};
use crate::learn::predictor::{Predictor, Scratch};
use crate::learn::split::Split;
use crate::stats::estimate::Estimate;
use crate::stats::paired::Pairs;
use crate::tables::table::{Column, Table};

/// A deal with the tricks that North and South take.
#[derive(Debug)]
pub struct SolvedDeal {
    pub deal: BridgeDeal,
    pub tricks: u8,
}

/// How a deal becomes a network's inputs.
#[derive(Clone, Copy)]
pub enum DealCoding {
    ByCard,
    ByHand,
    Points,
}

/// The same deals as a table in each coding.
pub struct CodedDeals {
    by_card: Table,
    by_hand: Table,
    points: Table,
}

impl CodedDeals {
    pub fn new(deals: &[SolvedDeal]) -> Self {
        Self {
            by_card: table(deals, BridgeDeal::by_card),
            by_hand: table(deals, BridgeDeal::by_hand),
            points: table(deals, |deal| vec![deal.points()]),
        }
    }

    pub fn table(&self, coding: DealCoding) -> &Table {
        match coding {
            DealCoding::ByCard => &self.by_card,
            DealCoding::ByHand => &self.by_hand,
            DealCoding::Points => &self.points,
        }
    }
}

fn table(deals: &[SolvedDeal], inputs: impl Fn(&BridgeDeal) -> Vec<f64>) -> Table {
    let width = inputs(&deals[0].deal).len();
    let names: Vec<String> = (1..=width).map(|input| format!("x{input}")).collect();
    let mut table = Table { label: Column::numeric("tricks"), ..Table::of_games(&names) };
    for solved in deals {
        table.push_dense(inputs(&solved.deal), solved.tricks.into());
    }
    table
}

/// A network to be trained.
pub struct Design {
    pub name: &'static str,
    pub coding: DealCoding,
    hidden: &'static [usize],
    /// How many of the hidden layers keep the four hands apart.
    grouped_layers: usize,
    /// The paper's percentages on test deals: within two tricks, within one, and exact.
    pub paper: Option<[f64; 3]>,
}

pub const DESIGNS: [Design; 9] = [
    Design::by_hand("(26x4)-(13x4)-1", &[52], 1, [94.77, 77.50, 32.05]),
    Design::by_hand("(26x4)-(13x4)-(7x4)-13-1", &[52, 28, 13], 2, [93.87, 75.70, 31.04]),
    Design::by_hand("(26x4)-(13x4)-(13x4)-26-13-1", &[52, 52, 26, 13], 2, [90.09, 69.17, 26.87]),
    Design::by_card("52-1", &[], [94.15, 76.15, 31.29]),
    Design::by_card("52-4-1", &[4], [94.44, 77.05, 32.13]),
    Design::by_card("52-8-1", &[8], [95.24, 78.53, 32.88]),
    Design::by_card("52-25-1", &[25], [95.81, 79.95, 34.02]),
    Design::by_card("52-52-1", &[52], [95.66, 79.46, 33.64]),
    // The point count alone, through one unit, is the yardstick that the paper mentions.
    Design {
        name: "4-3-2-1",
        coding: DealCoding::Points,
        hidden: &[],
        grouped_layers: 0,
        paper: None,
    },
];

impl Design {
    const fn by_hand(
        name: &'static str,
        hidden: &'static [usize],
        grouped_layers: usize,
        paper: [f64; 3],
    ) -> Self {
        Self { name, coding: DealCoding::ByHand, hidden, grouped_layers, paper: Some(paper) }
    }

    const fn by_card(name: &'static str, hidden: &'static [usize], paper: [f64; 3]) -> Self {
        Self { name, coding: DealCoding::ByCard, hidden, grouped_layers: 0, paper: Some(paper) }
    }

    pub fn train(
        &self,
        table: &Table,
        split: &Split,
        max_epochs: usize,
        seed: u64,
    ) -> Result<TrickPredictor> {
        let is_grouped = self.grouped_layers > 0;
        let shape = Shape {
            hidden: self.hidden.to_vec(),
            activation: Activation::Sigmoid,
            groups: if is_grouped { 4 } else { 1 },
            grouped_layers: self.grouped_layers,
        };
        let schedule = Schedule {
            optimizer: Optimizer::Rprop,
            max_epochs,
            patience: if is_grouped { 1000 } else { 200 },
            ..Schedule::default()
        };

        let learner = Learner { shape, schedule, ..Learner::default() };
        let (predictor, curve) = learner.fit_split(table, split, seed, |_| ())?;
        Ok(TrickPredictor { predictor, epochs: curve.len() })
    }
}

/// A trained network.
#[derive(Serialize, Deserialize)]
pub struct TrickPredictor {
    pub predictor: Predictor,
    pub epochs: usize,
}

impl TrickPredictor {
    /// The shares of some rows that are predicted within two tricks, within one, and exactly.
    pub fn hits(&self, table: &Table, rows: &[usize]) -> [Estimate; 3] {
        let mut scratch = Scratch::default();
        let mut misses = Vec::new();
        for &row in rows {
            let output = self.predictor.predict(table.rows.row(row), &mut scratch)[0];
            let tricks = output.round().clamp(0.0, 13.0);
            misses.push((tricks - table.labels[row]).abs());
        }

        [2.0, 1.0, 0.0].map(|tolerance| {
            let right = misses.iter().filter(|&&miss| miss <= tolerance).count() as u64;
            // With nothing between right and wrong, the interval of pairs is Wilson's.
            let pairs = Pairs([rows.len() as u64 - right, 0, right]);
            Estimate::within(pairs.win_rate(), pairs.interval())
        })
    }
}
