//! What the champion's networks learn from games against themselves.
//!
//! At each turn the critic judges every legal move with all cards open. The actor, which sees only
//! the view, learns these values. Over many games, that averages them over the hidden cards, as a
//! search would. The critic in turn learns where the actor's moves lead, back from endings that
//! are solved exactly.

use super::actor::Actor;
use super::chances::{PerMove, pick};
use super::critic::{Critic, is_settled};
use super::networks::Networks;
use super::prospects::{Goal, Prospects};
use crate::game::{Seat, State, View};
use crate::learn::network::Layer;
use crate::random::GameRng;
use crate::search::chance::{after_move, awaits_draw, random_draw};

/// The actor chooses among the moves within about this of its best. A little mixing keeps the two
/// sides from chasing each other's habits in circles.
const TEMPERATURE: f32 = 0.01;
/// The share of the moves that are random.
const EXPLORATION: f32 = 0.08;
/// The share of a surprise that also counts for the position before.
const LAMBDA: f32 = 0.7;
/// The critic's target before a draw is its mean over so many random draws.
const DRAWS: usize = 3;

/// A turn or a draw in a game. All prospects are those of `P1`.
struct Step {
    position: State,
    /// The critic's mean over what could follow.
    expected: Prospects,
    /// The critic's opinion of what did follow.
    reached: Prospects,
    /// How far a surprise later in the game counts for this position, from 0 to 1.
    trust: f32,
}

/// A game under way.
pub struct Rehearsal {
    position: State,
    rng: GameRng,
    steps: Vec<Step>,
}

impl Rehearsal {
    pub fn new(position: State, rng: GameRng) -> Self {
        Self { position, rng, steps: Vec::new() }
    }

    /// Makes a move. `afters` and `prospects` have an entry for each legal one.
    fn play(&mut self, ratings: PerMove, afters: &[State], prospects: &[Prospects]) {
        let chances = ratings.chances(TEMPERATURE);
        let mut expected = Prospects::default();
        for (&chance, &after) in chances.iter().zip(prospects) {
            expected.add(chance, after);
        }

        // Now and then a move is random, so that the critic also gets to know bad moves.
        let random = EXPLORATION / chances.len() as f32;
        let tried: PerMove =
            chances.iter().map(|chance| (1.0 - EXPLORATION) * chance + random).collect();
        let nth = pick(&tried, &mut self.rng);
        // What follows a move that the actor would hardly make says little about this position.
        let trust = (chances[nth] / tried[nth]).min(1.0);
        self.go_on(afters[nth], expected, prospects[nth], trust);
    }

    /// Goes on with the first of some random draws.
    fn draw(&mut self, draws: &[State], prospects: &[Prospects]) {
        let mut expected = Prospects::default();
        for &drawn in prospects {
            expected.add(1.0 / prospects.len() as f32, drawn);
        }
        self.go_on(draws[0], expected, prospects[0], 1.0);
    }

    fn go_on(&mut self, next: State, expected: Prospects, reached: Prospects, trust: f32) {
        self.steps.push(Step { position: self.position, expected, reached, trust });
        self.position = next;
    }

    /// Appends each position of the finished game with the critic's target for it (Retrace, by
    /// Munos and others).
    fn add_targets(&self, positions: &mut Vec<State>, targets: &mut Vec<Prospects>) {
        let mut later: Option<Prospects> = None;
        for step in self.steps.iter().rev() {
            let mut target = step.expected;
            if let Some(mut surprise) = later {
                surprise.add(-1.0, step.reached);
                target.add(LAMBDA * step.trust, surprise);
            }
            positions.push(step.position);
            targets.push(target);
            later = Some(target);
        }
    }
}

/// The summed gradient of one network.
pub struct Slopes {
    pub layers: Vec<Layer>,
    pub rows: usize,
}

impl Slopes {
    /// Adds the other's, and clears those.
    pub fn absorb(&mut self, other: &mut Self) {
        Layer::absorb_each(&mut self.layers, &mut other.layers);
        self.rows += std::mem::take(&mut other.rows);
    }
}

/// What one thread has learned from its games since the last step.
pub struct Lessons {
    actor: Actor,
    critic: Critic,
    pub for_actor: Slopes,
    pub for_critic: Slopes,
}

impl Lessons {
    pub fn new(networks: &Networks) -> Self {
        Self {
            actor: Actor::default(),
            critic: Critic::default(),
            for_actor: Slopes { layers: networks.actor.zeros(), rows: 0 },
            for_critic: Slopes { layers: networks.critic.zeros(), rows: 0 },
        }
    }

    /// Plays the games side by side, since the networks are faster with many rows at once.
    pub fn learn_from(&mut self, networks: &Networks, games: &mut [Rehearsal]) {
        while games.iter().any(|game| !is_settled(&game.position)) {
            self.make_moves(networks, games);
            self.make_draws(networks, games);
        }

        let mut positions = Vec::new();
        let mut targets = Vec::new();
        for game in games {
            game.add_targets(&mut positions, &mut targets);
        }
        self.critic.learn(&networks.critic, &positions, &targets, &mut self.for_critic.layers);
        self.for_critic.rows += positions.len();
    }

    fn make_moves(&mut self, networks: &Networks, games: &mut [Rehearsal]) {
        let games: Vec<_> = games.iter_mut().filter(|game| !is_settled(&game.position)).collect();
        let mut views: Vec<View> = Vec::new();
        let mut afters = Vec::new();
        let mut spans = Vec::new();
        for Rehearsal { position, .. } in &games {
            views.push(position.view(position.to_move()));
            let first = afters.len();
            afters.extend(position.legal_moves().iter().map(|one| after_move(position, one)));
            spans.push(first..afters.len());
        }
        let prospects = self.critic.judge(&networks.critic, &afters);

        let mut targets: Vec<PerMove> = Vec::new();
        for (view, span) in views.iter().zip(&spans) {
            let worth = |one: &Prospects| Goal::DEAL.worth(one.turned_if(view.seat() != Seat::P1));
            targets.push(prospects[span.clone()].iter().map(worth).collect());
        }
        let ratings =
            self.actor.learn(&networks.actor, &views, &targets, &mut self.for_actor.layers);
        self.for_actor.rows += views.len();

        for ((game, span), ratings) in games.into_iter().zip(spans).zip(ratings) {
            game.play(ratings, &afters[span.clone()], &prospects[span]);
        }
    }

    fn make_draws(&mut self, networks: &Networks, games: &mut [Rehearsal]) {
        let must_draw = |position: &State| !is_settled(position) && awaits_draw(position);
        let mut games: Vec<_> = games.iter_mut().filter(|game| must_draw(&game.position)).collect();
        let mut draws = Vec::new();
        for game in &mut games {
            draws.extend((0..DRAWS).map(|_| random_draw(&game.position, &mut game.rng)));
        }
        let prospects = self.critic.judge(&networks.critic, &draws);

        for (nth, game) in games.into_iter().enumerate() {
            let span = nth * DRAWS..(nth + 1) * DRAWS;
            game.draw(&draws[span.clone()], &prospects[span]);
        }
    }
}
