//! One round of the champion's search. It makes each move in some worlds, and lets the actor play
//! on for both players, each from their own view. The critic then judges where that has led.

use rand::RngCore;

use super::belief::LikelyWorld;
use super::chances::pick;
use crate::bots::{Actor, Critic, Goal, Networks, Prospects, is_settled};
use crate::game::{Move, MoveSet, Seat, State};
use crate::random::GameRng;
use crate::search::chance::random_draw_by_seat;
use crate::search::{ByMove, after_move, awaits_draw, possible_draws};

/// A line ends after this trick and the next. Longer ones cost more, and gain nothing measurable.
const TRICKS: usize = 2;
/// A player in a line is taken to choose among the moves within about this of the actor's best.
const TEMPERATURE: f32 = 0.01;
/// The same for a line that picks one move. A lower number makes the search less noisy.
const PICKING_TEMPERATURE: f32 = 0.003;
/// A line that branches leaves out the moves that are this much less likely than the likeliest.
const UNLIKELY: f32 = 0.3;

/// Where one of our moves may lead.
#[derive(Clone, Copy)]
struct Line {
    first: Move,
    state: State,
    weight: f32,
    /// The lines of one world share this seed. So they draw the same cards, and the luck of the
    /// draw hardly shows in the difference between two moves.
    seed: u64,
}

/// What to find out, and how.
pub struct Question<'a> {
    pub worlds: &'a [LikelyWorld],
    pub moves: MoveSet,
    pub goal: Goal,
    /// Whether a line splits where several moves are likely. Otherwise it picks one.
    pub branches: bool,
}

fn tricks_played(state: &State) -> usize {
    (state.board.won[Seat::P1] | state.board.won[Seat::P2]).len() / 2
}

/// Whether only the last draw is left to chance. Once it is made, seeing the last hidden card
/// hardly helps, so the solver's value is nearly the true one.
fn nears_phase_two(state: &State) -> bool {
    state.board.is_open() && state.board.stock_size == 2 && awaits_draw(state)
}

/// The buffers of the search.
#[derive(Default)]
pub struct Lookahead {
    pub actor: Actor,
    pub critic: Critic,
}

impl Lookahead {
    /// The mean worth of each move over the worlds.
    pub fn values(
        &mut self,
        networks: &Networks,
        question: &Question,
        rng: &mut GameRng,
    ) -> ByMove {
        let mut lines = Vec::new();
        for &LikelyWorld { state, weight } in question.worlds {
            let seed = rng.next_u64();
            for first in question.moves.iter() {
                lines.push(Line { first, state: after_move(&state, first), weight, seed });
            }
        }

        let root = &question.worlds[0].state;
        let horizon = tricks_played(root) + TRICKS;
        let has_ended = |Line { state, .. }: &Line| {
            tricks_played(state) >= horizon || is_settled(state) || nears_phase_two(state)
        };
        let mut ended = Vec::new();
        while !lines.is_empty() {
            ended.extend(lines.extract_if(.., |line| has_ended(line)));
            lines = self.after_next_move(networks, lines, question.branches);
        }

        let is_second = root.to_move() != Seat::P1;
        let mut values = ByMove::default();
        for (line, prospects) in ended.iter().zip(self.judge(networks, &ended)) {
            let worth = question.goal.worth(prospects.turned_if(is_second));
            values[line.first] += f64::from(line.weight * worth);
        }
        values
    }

    /// Takes each line one move further, after its draw if one is due.
    fn after_next_move(
        &mut self,
        networks: &Networks,
        mut lines: Vec<Line>,
        branches: bool,
    ) -> Vec<Line> {
        let mut views = Vec::new();
        for line in &mut lines {
            if awaits_draw(&line.state) {
                line.state = random_draw_by_seat(&line.state, &mut GameRng::new(line.seed));
            }
            views.push(line.state.view(line.state.to_move()));
        }

        let mut next = Vec::new();
        for (line, ratings) in lines.iter().zip(self.actor.rate(&networks.actor, &views)) {
            let mut chances;
            if branches {
                chances = ratings.chances(TEMPERATURE);
                let likeliest = chances.iter().copied().fold(0.0, f32::max);
                chances.keep_from(UNLIKELY * likeliest);
            } else {
                chances = ratings.chances(PICKING_TEMPERATURE);
                let seed = line.seed ^ u64::from(line.state.hands[line.state.to_move()].0);
                let picked = pick(&chances, &mut GameRng::new(seed));
                chances.keep_only(picked);
            }
            for (action, &chance) in line.state.legal_moves().iter().zip(&*chances) {
                if chance > 0.0 {
                    let state = after_move(&line.state, action);
                    next.push(Line { state, weight: line.weight * chance, ..*line });
                }
            }
        }
        next
    }

    /// The prospects of `P1` at the end of each line.
    fn judge(&mut self, networks: &Networks, lines: &[Line]) -> Vec<Prospects> {
        let is_solved = |state: &State| state.outcome().is_none() && nears_phase_two(state);
        let unsolved: Vec<State> =
            lines.iter().map(|line| line.state).filter(|state| !is_solved(state)).collect();
        let mut opinions = self.critic.judge(&networks.critic, &unsolved).into_iter();

        let mut all = Vec::new();
        for Line { state, .. } in lines {
            if is_solved(state) {
                all.push(self.mean_over_draws(state));
            } else {
                all.extend(opinions.next());
            }
        }
        all
    }

    fn mean_over_draws(&mut self, waiting: &State) -> Prospects {
        let draws = possible_draws(waiting);
        let mut mean = Prospects::default();
        for drawn in &draws {
            mean.add(1.0 / draws.len() as f32, self.critic.solve(drawn));
        }
        mean
    }
}
