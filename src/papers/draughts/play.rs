//! Games of draughts between alpha-beta players that weigh the six counts.

use rand::seq::{IndexedRandom, SliceRandom};

use super::board::{BLACK, Board, WHITE};
use crate::random::GameRng;

/// Random first moves, so that games differ.
const OPENING: usize = 6;
/// A game this long is decided by material, as kings can circle for ever.
const LONGEST: usize = 240;
const WIN: f64 = 1e6;

/// The usual reckoning: a king is worth three men.
pub const MATERIAL: [f64; 6] = [1.0, -1.0, 2.0, -2.0, 0.0, 0.0];

fn weighed(board: &Board, side: usize, weights: &[f64]) -> f64 {
    board.counts(side).iter().zip(weights).map(|(count, weight)| count * weight).sum()
}

struct Searcher<'a> {
    weights: &'a [f64],
    side: usize,
}

impl Searcher<'_> {
    /// The value for the side to move, by the searcher's own weights.
    fn value(&self, board: &Board, depth: u32, mut floor: f64, ceiling: f64) -> f64 {
        if depth == 0 {
            return weighed(board, self.side, self.weights)
                * if board.side == self.side { 1.0 } else { -1.0 };
        }
        let mut best = -WIN - f64::from(depth);
        for action in board.moves() {
            best = best.max(-self.value(&board.after(action), depth - 1, -ceiling, -floor));
            floor = floor.max(best);
            if floor >= ceiling {
                break;
            }
        }
        best
    }

    /// The position after a best move; `None` if there is no move.
    fn reply(&self, board: &Board, depth: u32, rng: &mut GameRng) -> Option<Board> {
        let (mut moves, mut best, mut floor) = (board.moves(), None, f64::NEG_INFINITY);
        moves.shuffle(rng);
        for next in moves.into_iter().map(|action| board.after(action)) {
            let value = -self.value(&next, depth - 1, f64::NEG_INFINITY, -floor);
            if value > floor {
                (best, floor) = (Some(next), value);
            }
        }
        best
    }
}

/// Every position of a game, and its winner unless it is drawn. The weights are White's and Black's.
pub fn game(weights: [&[f64]; 2], depth: u32, seed: u64) -> (Vec<Board>, Option<usize>) {
    let (mut rng, mut boards, mut board) = (GameRng::new(seed), vec![Board::START], Board::START);
    while boards.len() <= LONGEST {
        let next = match boards.len() {
            ..=OPENING => board.moves().choose(&mut rng).map(|&action| board.after(action)),
            _ => Searcher { weights: weights[board.side], side: board.side }
                .reply(&board, depth, &mut rng),
        };
        let Some(next) = next else { return (boards, Some(1 - board.side)) };
        board = next;
        boards.push(next);
    }
    let lead = weighed(&board, WHITE, &MATERIAL);
    (boards, (lead != 0.0).then_some(if lead > 0.0 { WHITE } else { BLACK }))
}

/// The share that some weights score against [`MATERIAL`] in one opening, played with both colours.
pub fn score(weights: &[f64], depth: u32, seed: u64) -> f64 {
    let share = |side: usize| {
        game(if side == WHITE { [weights, &MATERIAL] } else { [&MATERIAL, weights] }, depth, seed)
            .1
            .map_or(0.25, |winner| f64::from(winner == side) / 2.0)
    };
    share(WHITE) + share(BLACK)
}
