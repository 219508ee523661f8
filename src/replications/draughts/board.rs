//! International draughts on 10 × 10 squares.
//!
//! Men step forward and capture in all directions; kings fly. The capture of the most pieces is
//! compulsory, captured pieces stay until the move ends, and a man is crowned only if it stops on
//! the last row. Captures with the same start, end and victims are one move. A player without a
//! move loses.

/// A set of squares is a number with a bit for each. One bit after every ten is unused, which makes
/// each diagonal step the same shift from every square.
const SQUARES: u64 = ((1 << 54) - 1) & !(1 << 10 | 1 << 21 | 1 << 32 | 1 << 43);
/// White's two forward steps, then Black's.
const DIRECTIONS: [i32; 4] = [-6, -5, 5, 6];
/// Where White's men are crowned, and Black's.
const LAST_ROWS: [u64; 2] = [0b11111, 0b11111 << 49];

pub const WHITE: usize = 0;
pub const BLACK: usize = 1;

/// The squares one step further in a direction.
fn step(squares: u64, direction: i32) -> u64 {
    (if direction > 0 { squares << direction } else { squares >> -direction }) & SQUARES
}

/// Each square of a set, as a set of its own.
fn each(mut squares: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = squares & squares.wrapping_neg();
        squares ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The empty squares that pieces reach in a direction: at most one step, unless they fly.
fn reach(pieces: u64, direction: i32, empty: u64, flies: bool) -> u64 {
    let mut front = step(pieces, direction) & empty;
    let mut reached = 0;
    while front != 0 {
        reached |= front;
        front = if flies { step(front, direction) & empty } else { 0 };
    }
    reached
}

#[derive(Clone, Copy, PartialEq)]
pub struct DraughtsMove {
    from: u64,
    to: u64,
    captured: u64,
}

#[derive(Clone, Copy)]
pub struct DraughtsBoard {
    pieces: [u64; 2],
    kings: u64,
    /// The side to move.
    pub side: usize,
}

impl DraughtsBoard {
    pub const START: Self =
        Self { pieces: [SQUARES >> 33 << 33, SQUARES & ((1 << 21) - 1)], kings: 0, side: WHITE };

    fn empty(&self) -> u64 {
        SQUARES & !(self.pieces[WHITE] | self.pieces[BLACK])
    }

    /// The pieces among `prey` that `hunters` can jump in a direction.
    fn victims(hunters: u64, direction: i32, prey: u64, empty: u64, flies: bool) -> u64 {
        let approach = hunters | if flies { reach(hunters, direction, empty, true) } else { 0 };
        step(approach, direction) & prey & step(empty, -direction)
    }

    /// Goes on with a capture, and keeps those that take the most.
    fn capture(&self, so_far: DraughtsMove, moves: &mut Vec<DraughtsMove>) {
        let empty = self.empty() | so_far.from;
        let flies = self.kings & so_far.from != 0;
        let prey = self.pieces[1 - self.side] & !so_far.captured;
        for direction in DIRECTIONS {
            let victim = Self::victims(so_far.to, direction, prey, empty, flies);
            let captured = so_far.captured | victim;
            for to in each(reach(victim, direction, empty, flies)) {
                self.capture(DraughtsMove { from: so_far.from, to, captured }, moves);
            }
        }

        let taken = so_far.captured.count_ones();
        let most = moves.first().map_or(1, |best| best.captured.count_ones());
        if taken > most {
            moves.clear();
        }
        if taken >= most && !moves.contains(&so_far) {
            moves.push(so_far);
        }
    }

    pub fn moves(&self) -> Vec<DraughtsMove> {
        let own = self.pieces[self.side];
        let mut moves = Vec::with_capacity(16);
        if self.threatened(1 - self.side) != 0 {
            for from in each(own) {
                self.capture(DraughtsMove { from, to: from, captured: 0 }, &mut moves);
            }
            return moves;
        }

        for from in each(own) {
            let flies = self.kings & from != 0;
            let directions =
                if flies { &DIRECTIONS[..] } else { &DIRECTIONS[2 * self.side..][..2] };
            for &direction in directions {
                for to in each(reach(from, direction, self.empty(), flies)) {
                    moves.push(DraughtsMove { from, to, captured: 0 });
                }
            }
        }
        moves
    }

    #[must_use]
    pub fn after(mut self, DraughtsMove { from, to, captured }: DraughtsMove) -> Self {
        let is_king = self.kings & from != 0 || to & LAST_ROWS[self.side] != 0;
        self.pieces[self.side] = self.pieces[self.side] & !from | to;
        self.pieces[1 - self.side] &= !captured;
        self.kings &= !(from | captured);
        if is_king {
            self.kings |= to;
        }
        self.side = 1 - self.side;
        self
    }

    /// A side's pieces that the other could take with a first jump.
    fn threatened(&self, side: usize) -> u64 {
        let hunters = self.pieces[1 - side];
        let prey = self.pieces[side];
        let empty = self.empty();

        let mut victims = 0;
        for direction in DIRECTIONS {
            victims |= Self::victims(hunters, direction, prey, empty, false);
            victims |= Self::victims(hunters & self.kings, direction, prey, empty, true);
        }
        victims
    }

    /// The pieces, the kings and the threatened pieces, each of `side` and then of the other.
    pub fn counts(&self, side: usize) -> [f64; 6] {
        let own = self.pieces[side];
        let other = self.pieces[1 - side];
        [
            own,
            other,
            own & self.kings,
            other & self.kings,
            self.threatened(side),
            self.threatened(1 - side),
        ]
        .map(|squares| squares.count_ones().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_fen(fen: &str) -> DraughtsBoard {
        let mut board =
            DraughtsBoard { pieces: [0; 2], kings: 0, side: usize::from(fen.starts_with('B')) };
        for part in fen.split(':').skip(1) {
            for piece in part[1..].split(',') {
                let number = piece.trim_start_matches('K').parse::<u32>().unwrap() - 1;
                board.pieces[usize::from(part.starts_with('B'))] |= 1 << (number + number / 10);
                board.kings |= u64::from(piece.starts_with('K')) << (number + number / 10);
            }
        }
        board
    }

    /// The number of move sequences of a length.
    fn perft(board: DraughtsBoard, depth: usize) -> u64 {
        if depth == 0 {
            1
        } else {
            board.moves().into_iter().map(|action| perft(board.after(action), depth - 1)).sum()
        }
    }

    #[test]
    fn reference_move_counts_match() {
        let positions: Vec<serde_json::Value> =
            serde_json::from_str(&crate::replications::reference("draughts-perft.json")).unwrap();
        assert_eq!(
            of_fen(positions[0]["fen"].as_str().unwrap()).pieces,
            DraughtsBoard::START.pieces
        );
        for position in positions {
            for (depth, expected) in (1..).zip(position["perft"].as_array().unwrap()) {
                assert_eq!(
                    perft(of_fen(position["fen"].as_str().unwrap()), depth),
                    *expected,
                    "{} at depth {depth}",
                    position["name"]
                );
            }
        }
    }
}
