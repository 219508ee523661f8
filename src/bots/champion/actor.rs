//! The champion's actor: a network that sees one player's view, and rates all moves at once.
//!
//! Changing its inputs needs new built-in networks.

use super::networks::ROWS_AT_ONCE;
use crate::bots::PerMove;
use crate::features::{Relative, RowWriter, SITUATION_COLUMNS};
use crate::game::{Card, CardSet, Rules, View, WINNING_POINTS};
use crate::learn::{Layer, Network, Pass};
use crate::tables::{Cell, SparseRows};

pub const COLUMNS: usize = SITUATION_COLUMNS + 200;
/// One for each move, with the suits in the order of their roles.
pub const OUTPUTS: usize = 30;

/// Ratings differ by hundredths, and a network learns numbers near 1 more easily.
const RATING_PER_OUTPUT: f32 = 0.1;
/// In learning, a move that is rated this far below the best counts 2.7 times less.
const FOCUS: f32 = 0.05;
/// Even a hopeless move counts this much, so that a wrong rating can recover.
const LEAST_WEIGHT: f32 = 0.01;

/// The player's replies that beat the lead, or their leads that the opponent cannot beat in suit.
fn masters(view: &View, relative: &Relative) -> CardSet {
    match view.led() {
        Some(lead) => view.hand() & CardSet::beating(lead, view.trump()),
        None => {
            let is_highest = |&card: &Card| (CardSet::above(card) & relative.threats()).is_empty();
            view.hand().iter().filter(is_highest).collect()
        }
    }
}

fn write_inputs(view: &View, relative: &Relative, cells: &mut Vec<Cell<f32>>) {
    relative.situation(|column| cells.push((column as u32, 1.0)));

    let board = &view.board;
    let places = |cards: CardSet| relative.renamed(cards).iter().map(|card| card.index());
    let mut row = RowWriter::new(cells, SITUATION_COLUMNS);
    let threats = relative.renamed(relative.threats()).0 as usize;
    for role in 0..4 {
        row.mark(32, [threats >> (5 * role) & 31]);
    }
    row.mark(20, places(board.known_hand(view.seat())));
    let masters = masters(view, relative);
    row.mark(20, places(masters));

    let total = |seat| view.points(seat) + view.pending(seat);
    let before_the_card = total(view.seat()) + view.led().map_or(2, |lead| lead.points());
    let wins = |card: &Card| before_the_card + card.points() >= WINNING_POINTS;
    row.mark(20, places(masters.iter().filter(wins).collect()));

    for seat in [view.seat(), view.seat().other()] {
        row.number(f32::from(total(seat).min(WINNING_POINTS)) / 33.0);
        row.mark(1, (total(seat) % 2 == 1).then_some(0));
    }
    row.number(f32::from(masters.points()) / 33.0);
    row.mark(3, [view.hand().married_kings().len()]);
    let rules = match board.rules {
        Rules::Vu2019 => 0,
        Rules::Vu2023 => 1,
        Rules::Standard => 2,
        Rules::Vu2023Queen => 3,
    };
    row.mark(4, [rules]);
    debug_assert_eq!(row.columns(), COLUMNS);
}

/// The buffers for asking an actor.
#[derive(Default)]
pub struct Actor {
    pass: Pass,
    rows: SparseRows<f32>,
    /// For each row of the last pass, the output of each legal move.
    outputs: SparseRows<()>,
}

impl Actor {
    /// The rating of each legal move in each view. Only the differences between them have a
    /// meaning: they are in the worth of [`Goal::DEAL`](super::prospects::Goal::DEAL).
    pub fn rate(&mut self, network: &Network, views: &[View]) -> Vec<PerMove> {
        let mut all = Vec::with_capacity(views.len());
        for some in views.chunks(ROWS_AT_ONCE) {
            self.forward(network, some);
            all.extend((0..some.len()).map(|row| self.ratings(network, row)));
        }
        all
    }

    /// Rates the moves as [`Self::rate`] does, and adds the gradient that moves the ratings
    /// toward the targets.
    pub fn learn(
        &mut self,
        network: &Network,
        views: &[View],
        targets: &[PerMove],
        gradient: &mut [Layer],
    ) -> Vec<PerMove> {
        let mut all = Vec::with_capacity(views.len());
        for (views, targets) in views.chunks(ROWS_AT_ONCE).zip(targets.chunks(ROWS_AT_ONCE)) {
            self.forward(network, views);
            self.pass.clear_errors(network, views.len());
            for (row, targets) in targets.iter().enumerate() {
                let ratings = self.ratings(network, row);
                let errors = self.pass.errors_mut(network, row);
                for (&(output, ()), &slope) in
                    self.outputs.row(row).iter().zip(&*slopes(&ratings, targets))
                {
                    errors[output as usize] = slope;
                }
                all.push(ratings);
            }
            self.pass.add_gradient(network, &self.rows.iter().collect::<Vec<_>>(), gradient);
        }
        all
    }

    fn forward(&mut self, network: &Network, views: &[View]) {
        self.rows.clear();
        self.outputs.clear();
        for view in views {
            let relative = Relative::new(view);
            self.rows.push_with(|cells| write_inputs(view, &relative, cells));
            let output = |action| (relative.renamed_move(action).index() as u32, ());
            self.outputs.push(view.legal_moves().iter().map(output));
        }
        self.pass.forward(network, &self.rows.iter().collect::<Vec<_>>());
    }

    fn ratings(&self, network: &Network, row: usize) -> PerMove {
        let sums = self.pass.outputs(network, row);
        let rating = |&(output, ()): &Cell<()>| RATING_PER_OUTPUT * sums[output as usize];
        self.outputs.row(row).iter().map(rating).collect()
    }
}

/// How each rating should change. A miss that all moves share is the luck of the hidden cards,
/// and is left out. Moves near the best count most, since only their order decides what is played.
fn slopes(ratings: &PerMove, targets: &PerMove) -> PerMove {
    let mut weights = ratings.chances(FOCUS);
    let mut total = 0.0;
    let mut shared_miss = 0.0;
    for (nth, weight) in weights.iter_mut().enumerate() {
        *weight += LEAST_WEIGHT;
        total += *weight;
        shared_miss += *weight * (ratings[nth] - targets[nth]);
    }
    shared_miss /= total;
    (0..weights.len())
        .map(|nth| weights[nth] * (ratings[nth] - targets[nth] - shared_miss))
        .collect()
}
