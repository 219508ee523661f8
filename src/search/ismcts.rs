//! Single-observer information set Monte Carlo tree search (Cowling, Powley and Whitehouse 2012).
//!
//! Each iteration samples a world and descends one shared tree along the moves that are legal
//! there. A move's exploration bonus counts how often it was available, not how often its parent
//! was visited.

use std::num::NonZeroUsize;

use super::{ByMove, Solver, Worlds};
use crate::game::{Move, MoveSet, Seat, State, View};
use crate::random::GameRng;

/// The root's place among the nodes.
const ROOT: usize = 0;

/// The place of a node below the root. It is never 0, so an `Option` of it takes no extra room.
type Link = Option<NonZeroUsize>;

/// A move in the search tree. The children of a node form a linked list.
struct SearchNode {
    action: Move,
    visits: u32,
    /// How often the move was legal when the search came to its parent.
    availability: u32,
    /// The summed game points of the player who made the move.
    total: i32,
    first_child: Link,
    next_sibling: Link,
}

impl SearchNode {
    fn new(action: Move, next_sibling: Link) -> Self {
        Self { action, visits: 0, availability: 1, total: 0, first_child: None, next_sibling }
    }

    /// The move's mean result, plus a bonus that is larger the less it has been tried.
    #[inline]
    fn promise(&self, exploration: f64) -> f64 {
        let visits = f64::from(self.visits);
        let bonus = (f64::from(libm::logf(self.availability as f32)) / visits).sqrt();
        f64::from(self.total) / visits + exploration * bonus
    }
}

/// The search's settings, and memory that it reuses from move to move.
pub struct Ismcts {
    pub iterations: u32,
    pub exploration: f64,
    /// Whether the searching player may close the stock.
    pub closes: bool,
    nodes: Vec<SearchNode>,
    solver: Solver,
}

impl Ismcts {
    pub fn new(iterations: u32, exploration: f64, closes: bool) -> Self {
        Self { iterations, exploration, closes, nodes: Vec::new(), solver: Solver::new() }
    }

    fn add_child(&mut self, parent: usize, action: Move) -> usize {
        let child = self.nodes.len();
        self.nodes.push(SearchNode::new(action, self.nodes[parent].first_child));
        self.nodes[parent].first_child = NonZeroUsize::new(child);
        child
    }

    /// The child to go to: a new one for an untried move if there is any, else the most promising.
    fn select(&mut self, parent: usize, legal: MoveSet, rng: &mut GameRng) -> usize {
        let mut untried = legal;
        let mut best = ROOT;
        let mut best_promise = f64::NEG_INFINITY;
        let mut next = self.nodes[parent].first_child;
        while let Some(child) = next {
            let node = &mut self.nodes[child.get()];
            if legal.contains(node.action) {
                untried -= MoveSet::only(node.action);
                node.availability += 1;
                let promise = node.promise(self.exploration);
                if promise > best_promise {
                    best_promise = promise;
                    best = child.get();
                }
            }
            next = node.next_sibling;
        }
        if untried.is_empty() { best } else { self.add_child(parent, untried.choose(rng)) }
    }

    /// Seat 0's game points after random play in phase one and perfect play in phase two.
    /// The random play misses no marriage or exchange.
    fn play_out(&mut self, mut state: State, rng: &mut GameRng) -> i8 {
        while state.outcome().is_none() && state.board.is_open() {
            let moves = state.legal_moves().without_closing();
            state.play_unchecked(moves.declarations().or(moves).choose(rng));
        }
        self.solver.value(&state, Seat::P1)
    }

    /// How often the search tried each move.
    pub fn visits(&mut self, view: &View, rng: &mut GameRng) -> ByMove {
        let worlds = Worlds::new(view);
        let mut path = Vec::new();
        self.nodes.clear();
        // No move leads to the root, so its own is never read.
        self.nodes.push(SearchNode::new(Move::CLOSE, None));

        for _ in crate::interrupt::while_wanted(0..self.iterations) {
            let mut state = worlds.sample(rng);
            let mut node = ROOT;
            // Past the first move, a position without an open stock is solved rather than searched.
            while state.outcome().is_none() && (node == ROOT || state.board.is_open()) {
                let mut moves = state.legal_moves();
                if !self.closes && state.to_move() == view.seat() {
                    moves = moves.without_closing();
                }
                node = self.select(node, moves, rng);
                path.push((node, state.to_move()));
                state.play_unchecked(self.nodes[node].action);
                // The tree grows by one node in each iteration.
                if self.nodes[node].visits == 0 {
                    break;
                }
            }

            let value = i32::from(self.play_out(state, rng));
            for (node, mover) in path.drain(..) {
                self.nodes[node].visits += 1;
                self.nodes[node].total += if mover == Seat::P1 { value } else { -value };
            }
        }
        self.visits_of_first_moves()
    }

    fn visits_of_first_moves(&self) -> ByMove {
        let mut visits = ByMove::default();
        let mut next = self.nodes[ROOT].first_child;
        while let Some(child) = next {
            let node = &self.nodes[child.get()];
            visits[node.action] = node.visits.into();
            next = node.next_sibling;
        }
        visits
    }
}
