//! `[card-values.NAME]`: the bridge paper's experiment on Schnapsen. A network learns a deal's
//! solved value from who holds each card, and its weights tell what the cards are worth.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arena::Dealer;
use crate::error::Result;
use crate::game::{Card, Rank, State, Suit};
use crate::input::{limits, within};
use crate::learn::{Activation, Learner, Optimizer, Schedule, Shape};
use crate::parallel;
use crate::random::{Purpose, repeat_seed};
use crate::render::{Axis, Cell, HeatMap, Plot, Sheet, row};
use crate::results::Figure;
use crate::search::Solver;
use crate::stats::Estimate;
use crate::stats::sample::mean;
use crate::study::{Findings, Job, Outline, Step};
use crate::tables::{Column, Table};

/// Deals are solved and stored in blocks, so that a run that is cut off loses little.
const BLOCK: u64 = 1000;
/// The weights are learned again from so many separate parts of the deals, to show their luck.
const PARTS: usize = 5;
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
    let trump = state.board.trump() as usize;
    (0..20).map(move |place| {
        let card = Card::new(Rank::ALL[place % 5], Suit::ALL[(trump + place / 5) % 4]);
        let leader_has_it = state.hand(leader).contains(card);
        let follower_has_it = state.hand(leader.other()).contains(card);
        f64::from(leader_has_it) - f64::from(follower_has_it)
    })
}

/// Names such as `trump A`, for each rank of each suit.
fn card_names(suits: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for suit in suits {
        names.extend(Rank::ALL.iter().map(|rank| format!("{suit} {rank}")));
    }
    names
}

/// A weight for each card, from the network without hidden units.
type Weights = Vec<Option<f64>>;

/// The weight of a rank in trumps, and its mean in the other suits.
fn weights_of_rank(weights: &Weights, place: usize) -> [f64; 2] {
    let by_suit: Vec<f64> = weights.iter().flatten().copied().skip(place).step_by(5).collect();
    [by_suit[0], mean(&by_suit[1..])]
}

fn weights_by_part(learner: &Learner, table: &Table, seed: u64) -> Result<Vec<Weights>> {
    let inputs: Vec<(usize, String)> = table.names().into_iter().enumerate().collect();
    let mut by_part = Vec::new();
    for part in 0..PARTS {
        let rows: Vec<usize> = (part..table.len()).step_by(PARTS).collect();
        let predictor = learner.fit_rows(table, &rows, repeat_seed(seed, part))?;
        by_part.extend(
            predictor.network().map(|network| HeatMap::of_first_layer(network, &inputs).cells),
        );
    }
    Ok(by_part)
}

fn show_card_weights(weights: Weights, by_part: &[Weights], findings: &mut Findings) {
    for (place, rank) in Rank::ALL.iter().enumerate() {
        for (index, suit) in ["trump", "side"].into_iter().enumerate() {
            let weight_in = |weights| weights_of_rank(weights, place)[index];
            let over_parts = Estimate::of_repeats(&Vec::from_iter(by_part.iter().map(weight_in)));
            let weight = Estimate::from(weight_in(&weights)).at_least_as_wide_as(over_parts.ends());
            findings.add(format!("{suit} {rank}/weight"), Figure::number(weight)).repeats = PARTS;
        }
    }

    let map = HeatMap {
        value: Axis::plain("weight"),
        rows: ("suit".into(), SUITS.map(String::from).into()),
        columns: ("rank".into(), Rank::ALL.iter().map(Rank::to_string).collect()),
        cells: weights,
    };
    let caption = "What each card is worth, by the weights of the network without hidden units. \
                   Both hands have five cards, so only differences count.";
    findings.section.plot("strengths", caption, Plot::Heat(map));
}

impl CardValues {
    /// A row for each deal: who holds each card, and the deal's value for the leader.
    fn table(&self, job: &Job) -> Result<Table> {
        let dealer = Dealer::new(job.context.rules(), job.context.seed(), Purpose::Dataset);
        let bar = job.context.console.bar("solving", self.deals, "deals");
        let blocks = self.deals.div_ceil(BLOCK) as usize;
        let values = parallel::map(job.context.threads, blocks, |block| {
            let first = block as u64 * BLOCK;
            let numbers = first..self.deals.min(first + BLOCK);
            job.kept("solved", json!({ "rules": dealer.rules, "deals": numbers }), || {
                let mut solver = Solver::new();
                let mut values = Vec::new();
                for number in numbers {
                    let state = dealer.deal(number).game.state;
                    values.push(solver.value(&state, state.to_move()));
                    bar.inc(1);
                }
                Ok(values)
            })
        })?;

        let mut table =
            Table { label: Column::numeric("value"), ..Table::of_games(&card_names(&SUITS)) };
        for (number, value) in (0..).zip(values.concat()) {
            table.push_dense(holders(&dealer.deal(number).game.state), value.into());
        }
        Ok(table)
    }
}

impl Step for CardValues {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("deals", within("the number of deals", self.deals, 20, limits::DATASET_GAMES))?;
        job.at("hidden", within("the hidden layer's size", self.hidden, 1, limits::LAYER_SIZE))?;
        Ok(Outline::new(format!("{} solved deals", self.deals))
            .measuring(["linear", "hidden"], &["r2"])
            .measuring(card_names(&["trump", "side"]), &["weight"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let table = self.table(job)?;
        let inputs: Vec<(usize, String)> = table.names().into_iter().enumerate().collect();

        let mut rows = Vec::new();
        for (name, hidden) in [("linear", vec![]), ("hidden", vec![self.hidden])] {
            let shape = Shape { hidden, activation: Activation::Sigmoid, ..Shape::default() };
            let schedule =
                Schedule { optimizer: Optimizer::Rprop, epochs: Some(300), ..Schedule::default() };
            let learner = Learner { shape, schedule, validation: 0.2, ..Learner::default() };
            let fitted = learner.fit(&table, job.context.seed(), |_| ())?;

            // The label is a number, so the learner's scores are R².
            let training_r2 = fitted.training_accuracy;
            let held_out_r2 = fitted.validation_accuracy;
            rows.push(row![name, Cell::Rate(training_r2), Cell::Rate(held_out_r2)]);
            findings
                .add(
                    format!("{name}/r2"),
                    Figure::rate(Estimate { value: held_out_r2, ci95: fitted.validation_ci95 }),
                )
                .set_single_training(name);

            let Some(network) = fitted.predictor.network() else { continue };
            let map = HeatMap::of_first_layer(network, &inputs);
            if network.layers().len() > 1 {
                let caption = "The weights from each card to each hidden unit.";
                findings.section.plot("hidden-units", caption, Plot::Heat(map));
            } else {
                show_card_weights(
                    map.cells,
                    &weights_by_part(&learner, &table, job.context.seed())?,
                    findings,
                );
            }
        }

        let caption = "R², the share of the value's variance explained. The order of the stock, \
                       which the networks do not see, decides the rest.";
        let header = ["network", "training deals", "held-out deals"];
        findings.section.table("fit", caption, Sheet::new(header, rows));
        Ok(())
    }
}
