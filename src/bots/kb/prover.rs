//! Proof by contradiction: a move follows from the clauses and the facts if they cannot all be
//! true while the move is false.

use std::collections::BTreeMap;

use batsat::{Callbacks, Lit, Solver, SolverInterface, Var, lbool};

use super::clauses::{Atom, Clause};
use crate::features::{Meaning, Scene};
use crate::game::{Card, Move, MoveSet, View};

/// batsat's own callbacks cannot move between threads.
#[derive(Default)]
struct Silent;

impl Callbacks for Silent {}

/// An atom that a position makes true or false.
struct Observed {
    variable: Var,
    meaning: Meaning,
    card: Option<Card>,
}

pub struct Prover {
    solver: Solver<Silent>,
    observed: Vec<Observed>,
    moves: Vec<(Var, Move)>,
    assumptions: Vec<Lit>,
}

impl Prover {
    pub fn new<'a>(clauses: impl IntoIterator<Item = &'a Clause>) -> Self {
        let mut solver = Solver::<Silent>::default();
        let mut variables = BTreeMap::<&Atom, Var>::new();
        for clause in clauses {
            let mut variable =
                |atom| *variables.entry(atom).or_insert_with(|| solver.new_var_default());
            let mut literals = clause
                .literals
                .iter()
                .map(|literal| Lit::new(variable(&literal.atom), literal.is_positive))
                .collect();
            solver.add_clause_reuse(&mut literals);
        }

        let mut observed = Vec::new();
        let mut moves = Vec::new();
        for (atom, variable) in variables {
            if let Some(meaning) = atom.meaning() {
                observed.push(Observed { variable, meaning, card: atom.card });
            }
            if let Some(action) = atom.action() {
                moves.push((variable, action));
            }
        }
        Self { solver, observed, moves, assumptions: Vec::new() }
    }

    /// Whether the clauses can all hold in the position, or at all if none is given.
    pub fn is_consistent(&mut self, view: Option<&View>) -> bool {
        self.assumptions.clear();
        if let Some(view) = view {
            let scene = Scene { view, me: view.seat() };
            for &Observed { variable, meaning, card } in &self.observed {
                let holds = match meaning {
                    Meaning::Cards(cards) => card.is_some_and(|card| cards(scene).contains(card)),
                    Meaning::Fact(holds) => holds(scene),
                    Meaning::Number(_) => false,
                };
                self.assumptions.push(Lit::new(variable, holds));
            }
        }
        self.solver.solve_limited(&self.assumptions) == lbool::TRUE
    }

    /// The legal moves that follow from the clauses and the position. `None` if those contradict
    /// each other.
    pub fn entailed(&mut self, view: &View) -> Option<MoveSet> {
        if !self.is_consistent(Some(view)) {
            return None;
        }

        let mut entailed = MoveSet::EMPTY;
        for &(variable, action) in
            self.moves.iter().filter(|(_, action)| view.legal_moves().contains(*action))
        {
            self.assumptions.push(Lit::new(variable, false));
            if self.solver.solve_limited(&self.assumptions) == lbool::FALSE {
                entailed |= MoveSet::only(action);
            }
            self.assumptions.pop();
        }
        Some(entailed)
    }
}

/// Names lines that contradict each other, none of which can be spared.
pub fn contradiction(clauses: &[Clause], view: Option<&View>) -> String {
    let mut lines: Vec<usize> = clauses.iter().map(|clause| clause.line).collect();
    lines.dedup();
    // Halving the number of lines tried at once keeps a long file quick.
    let mut stride = lines.len();
    while stride > 0 {
        for spared in lines.clone().chunks(stride) {
            let rest: Vec<usize> =
                lines.iter().copied().filter(|line| spared.binary_search(line).is_err()).collect();
            let kept = clauses.iter().filter(|clause| rest.binary_search(&clause.line).is_ok());
            if !Prover::new(kept).is_consistent(view) {
                lines = rest;
            }
        }
        stride /= 2;
    }
    let plural = if lines.len() == 1 { "" } else { "s" };
    let lines = lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let position = view.map_or(String::new(), |view| {
        format!(" with the hand {} and trumps {}", view.hand(), view.trump())
    });
    format!(
        "the clauses on line{plural} {lines} are contradictory{position}, so they would entail \
         every move. Change or remove one"
    )
}
