//! `[card-values.NAME]`: the bridge paper's experiment on Schnapsen. A network learns a deal's solved value from
//! who holds each card, and its weights tell what the cards are worth.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arena::dealer::Dealer;
use crate::error::Result;
use crate::game::{Card, Rank, State, Suit};
use crate::input::limits::{self, within};
use crate::learn::learner::Learner;
use crate::learn::network::{Activation, Optimizer, Schedule, Shape};
use crate::parallel;
use crate::random::Purpose;
use crate::report::plot::{Axis, HeatMap};
use crate::report::sheet::{Cell, Sheet, row};
use crate::search::solver::Solver;
use crate::stats::sample::mean;
use crate::study::{Figure, Findings, Job, Outline, Step};
use crate::tables::table::{Column, Table};

/// Deals are solved and stored in blocks, so that a run that is cut off loses little.
const BLOCK: u64 = 1000;
const SUITS: [&str; 4] = ["trump", "side1", "side2", "side3"];

#[derive(Serialize, Deserialize)]
pub struct CardValues {
    deals: u64,
    hidden: usize,
}

impl Default for CardValues {
    fn default() -> Self {
        Self { deals: 20_000, hidden: 8 }
    }
}

/// For each card, trumps first: 1 if the leader holds it, -1 if the follower does, else 0.
fn holders(state: &State) -> impl Iterator<Item = f64> {
    let leader = state.to_move();
    let card = |place: usize| {
        Card::new(Rank::ALL[place % 5], Suit::ALL[(state.board.trump() as usize + place / 5) % 4])
    };
    (0..20).map(card).map(move |card| {
        f64::from(state.hand(leader).contains(card))
            - f64::from(state.hand(leader.other()).contains(card))
    })
}

impl CardValues {
    fn table(&self, job: &Job) -> Result<Table> {
        let dealer = Dealer::new(job.context.rules(), job.context.seed(), Purpose::Dataset);
        let bar = job.context.console.bar("solving", self.deals, "deals");
        let blocks =
            parallel::map(job.context.threads, self.deals.div_ceil(BLOCK) as usize, |block| {
                let (numbers, mut solver) = (
                    block as u64 * BLOCK..self.deals.min((block as u64 + 1) * BLOCK),
                    Solver::new(),
                );
                let states = numbers
                    .clone()
                    .map(|number| dealer.deal(number).game.state)
                    .inspect(|_| bar.inc(1));
                job.kept("solved", json!({ "rules": dealer.rules, "deals": numbers }), || {
                    Ok(states
                        .map(|state| solver.value(&state, state.to_move()))
                        .collect::<Vec<_>>())
                })
            })?;
        let names: Vec<String> = SUITS
            .iter()
            .flat_map(|suit| Rank::ALL.iter().map(move |rank| format!("{suit} {rank}")))
            .collect();
        let mut table = Table { label: Column::numeric("value"), ..Table::of_games(&names) };
        (0..).zip(blocks.concat()).for_each(|(number, value)| {
            table.push_dense(holders(&dealer.deal(number).game.state), value.into())
        });
        Ok(table)
    }
}

impl Step for CardValues {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("deals", within("the number of deals", self.deals, 20, limits::DATASET_GAMES))?;
        job.at("hidden", within("the hidden layer's size", self.hidden, 1, limits::LAYER_SIZE))?;
        let cards = ["trump", "side"]
            .into_iter()
            .flat_map(|suit| Rank::ALL.iter().map(move |rank| format!("{suit} {rank}")));
        Ok(Outline::new(format!("{} solved deals", self.deals))
            .measuring(["linear", "hidden"], &["r2"])
            .measuring(cards, &["weight"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let (table, mut rows) = (self.table(job)?, Vec::new());
        for (name, hidden) in [("linear", vec![]), ("hidden", vec![self.hidden])] {
            let shape = Shape { hidden, activation: Activation::Sigmoid, ..Shape::default() };
            let schedule =
                Schedule { optimizer: Optimizer::Rprop, epochs: Some(300), ..Schedule::default() };
            let fitted = Learner { shape, schedule, validation: 0.2, ..Learner::default() }.fit(
                &table,
                job.context.seed(),
                |_| (),
            )?;
            rows.push(row![
                name,
                Cell::Rate(fitted.training_accuracy),
                Cell::Rate(fitted.validation_accuracy)
            ]);
            findings.add(format!("{name}/r2"), Figure::rate(fitted.validation_accuracy));
            let Some(network) = fitted.predictor.network() else { continue };
            let map = HeatMap::of_first_layer(
                network,
                &table.names().into_iter().enumerate().collect::<Vec<_>>(),
            );
            if network.layers().len() > 1 {
                findings.section.plot(
                    "hidden-units",
                    "The weights from each card to each hidden unit.",
                    &map,
                );
                continue;
            }
            for (rank, name) in Rank::ALL.iter().enumerate() {
                let weights: Vec<f64> =
                    map.cells.iter().flatten().copied().skip(rank).step_by(5).collect();
                findings.add(format!("trump {name}/weight"), Figure::number(weights[0]));
                findings.add(format!("side {name}/weight"), Figure::number(mean(&weights[1..])));
            }
            let (rows, columns) = (
                ("suit".into(), SUITS.map(String::from).into()),
                ("rank".into(), Rank::ALL.iter().map(Rank::to_string).collect()),
            );
            let caption = "What each card is worth, by the weights of the network without hidden units. Both hands have five cards, so only differences count.";
            findings.section.plot(
                "strengths",
                caption,
                &HeatMap { value: Axis::plain("weight"), rows, columns, cells: map.cells },
            );
        }
        let caption = "The share of the value's variance explained. The order of the stock, which the networks do not see, decides the rest.";
        findings.section.table(
            "fit",
            caption,
            Sheet::new(["network", "training deals", "held-out deals"], rows),
        );
        Ok(())
    }
}
