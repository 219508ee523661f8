//! Games of draughts between alpha-beta players that weigh the six counts.

use rand::seq::{IndexedRandom, SliceRandom};

use super::board::{BLACK, DraughtsBoard, WHITE};
use crate::random::GameRng;

/// Random first moves, so that games differ.
const OPENING: usize = 6;
/// A game this long is decided by material, as kings can circle for ever.
const LONGEST: usize = 240;
const WIN: f64 = 1e6;

/// The usual reckoning: a king is worth three men.
pub const MATERIAL: [f64; 6] = [1.0, -1.0, 2.0, -2.0, 0.0, 0.0];

fn weighed(board: &DraughtsBoard, side: usize, weights: &[f64]) -> f64 {
    board.counts(side).iter().zip(weights).map(|(count, weight)| count * weight).sum()
}

/// An alpha-beta search for one side.
struct DraughtsPlayer<'a> {
    weights: &'a [f64],
    side: usize,
}

impl DraughtsPlayer<'_> {
    /// The value for the side to move, by the searcher's own weights.
    fn value(&self, board: &DraughtsBoard, depth: u32, mut floor: f64, ceiling: f64) -> f64 {
        if depth == 0 {
            let value = weighed(board, self.side, self.weights);
            return if board.side == self.side { value } else { -value };
        }

        // Without a move the game is lost, and the sooner that happens the worse.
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
    fn reply(&self, board: &DraughtsBoard, depth: u32, rng: &mut GameRng) -> Option<DraughtsBoard> {
        let mut moves = board.moves();
        moves.shuffle(rng);

        let mut best = None;
        let mut floor = f64::NEG_INFINITY;
        for next in moves.into_iter().map(|action| board.after(action)) {
            let value = -self.value(&next, depth - 1, f64::NEG_INFINITY, -floor);
            if value > floor {
                best = Some(next);
                floor = value;
            }
        }
        best
    }
}

/// A finished game.
pub struct DraughtsGame {
    /// Every position, from the start on.
    pub boards: Vec<DraughtsBoard>,
    /// `None` for a draw.
    pub winner: Option<usize>,
}

/// Plays a game. The weights are White's and Black's.
pub fn game(weights: [&[f64]; 2], depth: u32, seed: u64) -> DraughtsGame {
    let mut rng = GameRng::new(seed);
    let mut board = DraughtsBoard::START;
    let mut boards = vec![board];
    while boards.len() <= LONGEST {
        let next = if boards.len() <= OPENING {
            board.moves().choose(&mut rng).map(|&action| board.after(action))
        } else {
            let searcher = DraughtsPlayer { weights: weights[board.side], side: board.side };
            searcher.reply(&board, depth, &mut rng)
        };
        let Some(next) = next else {
            return DraughtsGame { boards, winner: Some(1 - board.side) };
        };
        board = next;
        boards.push(next);
    }

    let white_lead = weighed(&board, WHITE, &MATERIAL);
    let winner = if white_lead > 0.0 {
        Some(WHITE)
    } else if white_lead < 0.0 {
        Some(BLACK)
    } else {
        None
    };
    DraughtsGame { boards, winner }
}

/// The share that some weights score against [`MATERIAL`] in one opening, played with both colours.
pub fn score(weights: &[f64], depth: u32, seed: u64) -> f64 {
    let points = |side: usize| {
        let mut players: [&[f64]; 2] = [&MATERIAL; 2];
        players[side] = weights;
        match game(players, depth, seed).winner {
            Some(winner) if winner == side => 1.0,
            Some(_) => 0.0,
            None => 0.5,
        }
    };
    (points(WHITE) + points(BLACK)) / 2.0
}
