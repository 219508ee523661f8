//! Single-observer information set Monte Carlo tree search (Cowling, Powley and Whitehouse 2012).
//!
//! Each iteration samples a world and descends one shared tree along the moves that are legal there. A move's
//! exploration bonus counts how often it was available, not how often its parent was visited.

use super::averages::ByMove;
use super::solver::Solver;
use super::worlds::Worlds;
use crate::game::{Move, MoveSet, Seat, State, View};
use crate::random::GameRng;

struct Node {
    action: Move,
    visits: u32,
    availability: u32,
    /// The summed game points of the player who made the move.
    total: i32,
    /// 0 for none: the root is nobody's child.
    first_child: usize,
    next_sibling: usize,
}

pub struct Ismcts {
    pub iterations: u32,
    pub exploration: f64,
    pub closes: bool,
    nodes: Vec<Node>,
    solver: Solver,
}

impl Ismcts {
    pub fn new(iterations: u32, exploration: f64, closes: bool) -> Self {
        Self { iterations, exploration, closes, nodes: Vec::new(), solver: Solver::new() }
    }

    fn add(&mut self, parent: usize, action: Move) -> usize {
        let child = self.nodes.len();
        let next_sibling = self
            .nodes
            .get_mut(parent)
            .map_or(0, |parent| std::mem::replace(&mut parent.first_child, child));
        self.nodes.push(Node {
            action,
            visits: 0,
            availability: 1,
            total: 0,
            first_child: 0,
            next_sibling,
        });
        child
    }

    /// The child to go to, and whether it is new.
    fn select(&mut self, parent: usize, legal: MoveSet, rng: &mut GameRng) -> (usize, bool) {
        let (mut untried, mut best, mut child) =
            (legal, (f64::NEG_INFINITY, 0), self.nodes[parent].first_child);
        while child != 0 {
            let node = &mut self.nodes[child];
            if legal.contains(node.action) {
                untried -= MoveSet::only(node.action);
                node.availability += 1;
                let visits = f64::from(node.visits);
                let bound = f64::from(node.total) / visits
                    + self.exploration
                        * (f64::from(libm::logf(node.availability as f32)) / visits).sqrt();
                if bound > best.0 {
                    best = (bound, child);
                }
            }
            child = node.next_sibling;
        }
        if untried.is_empty() {
            (best.1, false)
        } else {
            (self.add(parent, untried.choose(rng)), true)
        }
    }

    /// Seat 0's game points after random play that misses no marriage or exchange, and perfect play in phase two.
    fn play_out(&mut self, mut state: State, rng: &mut GameRng) -> i8 {
        while state.outcome().is_none() && state.board.is_open() {
            let moves = state.legal_moves().without_closing();
            state.play_unchecked(moves.declarations().or(moves).choose(rng));
        }
        self.solver.value(&state, Seat::P1)
    }

    /// How often the search tried each move.
    pub fn visits(&mut self, view: &View, rng: &mut GameRng) -> ByMove {
        let (worlds, mut path) = (Worlds::new(view), Vec::new());
        self.nodes.clear();
        self.add(0, Move::CLOSE);
        for _ in 0..self.iterations {
            let (mut state, mut node, mut is_new) = (worlds.sample(rng), 0, false);
            // Past the first move, a position without an open stock is solved rather than searched.
            while !is_new && state.outcome().is_none() && (node == 0 || state.board.is_open()) {
                let may_close = self.closes || state.to_move() != view.seat();
                (node, is_new) = self.select(
                    node,
                    if may_close {
                        state.legal_moves()
                    } else {
                        state.legal_moves().without_closing()
                    },
                    rng,
                );
                path.push((node, state.to_move()));
                state.play_unchecked(self.nodes[node].action);
            }
            let value = i32::from(self.play_out(state, rng));
            for (node, mover) in path.drain(..) {
                self.nodes[node].visits += 1;
                self.nodes[node].total += if mover == Seat::P1 { value } else { -value };
            }
        }
        let (mut visits, mut child) = (ByMove::default(), self.nodes[0].first_child);
        while child != 0 {
            visits[self.nodes[child].action] = self.nodes[child].visits.into();
            child = self.nodes[child].next_sibling;
        }
        visits
    }
}
