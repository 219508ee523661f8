//! What the champion's networks learn from games against themselves.
//!
//! At each turn the critic judges every legal move with all cards open. The actor, which sees only
//! the view, learns these values. Over many games, that averages them over the hidden cards, as a
//! search would. The critic in turn learns where the actor's moves lead, back from endings that
//! are solved exactly.

use std::ops::Range;

use rand::RngCore;

use super::Exercise;
use super::trainer::Lessons;
use crate::bots::champion::chances::pick;
use crate::bots::{Actor, Critic, Goal, PerMove, Prospects, is_settled};
use crate::error::Result;
use crate::game::{Deal, Rules, Seat, State, View};
use crate::learn::{Gradient, Network};
use crate::random::{GameRng, Purpose, stream};
use crate::search::chance::random_draw;
use crate::search::{after_move, awaits_draw};

/// The actor chooses among the moves within about this of its best. A little mixing keeps the two
/// sides from chasing each other's habits in circles.
const TEMPERATURE: f32 = 0.01;
/// The share of the moves that are random.
pub const EXPLORATION: f32 = 0.08;
/// The share of a surprise that also counts for the position before.
const LAMBDA: f32 = 0.7;
/// The critic's target before a draw is its mean over so many random draws.
const DRAWS: usize = 3;

/// The places of the two networks among those that are trained.
pub const ACTOR: usize = 0;
pub const CRITIC: usize = 1;

/// The rule sets take turns in this order. Those of the course differ little.
const RULE_SETS: [Rules; 8] = [
    Rules::Vu2019,
    Rules::Standard,
    Rules::Vu2019,
    Rules::Standard,
    Rules::Vu2023,
    Rules::Standard,
    Rules::Vu2019,
    Rules::Vu2023Queen,
];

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
struct TrainingGame {
    position: State,
    rng: GameRng,
    steps: Vec<Step>,
}

impl TrainingGame {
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

#[derive(Default)]
pub struct Players {
    actor: Actor,
    critic: Critic,
}

impl Players {
    /// Plays the games side by side, since the networks are faster with many rows at once.
    fn learn_from(
        &mut self,
        networks: &[Network],
        games: &mut [TrainingGame],
        gradients: &mut [Gradient],
    ) {
        while games.iter().any(|game| !is_settled(&game.position)) {
            self.make_moves(networks, games, &mut gradients[ACTOR]);
            self.make_draws(networks, games);
        }

        let mut positions = Vec::new();
        let mut targets = Vec::new();
        for game in games {
            game.add_targets(&mut positions, &mut targets);
        }
        self.critic.learn(&networks[CRITIC], &positions, &targets, &mut gradients[CRITIC].layers);
        gradients[CRITIC].rows += positions.len();
    }

    fn make_moves(
        &mut self,
        networks: &[Network],
        games: &mut [TrainingGame],
        gradient: &mut Gradient,
    ) {
        let games: Vec<_> = games.iter_mut().filter(|game| !is_settled(&game.position)).collect();
        let mut views: Vec<View> = Vec::new();
        let mut afters = Vec::new();
        let mut spans = Vec::new();
        for TrainingGame { position, .. } in &games {
            views.push(position.view(position.to_move()));
            let first = afters.len();
            afters.extend(position.legal_moves().iter().map(|one| after_move(position, one)));
            spans.push(first..afters.len());
        }
        let prospects = self.critic.judge(&networks[CRITIC], &afters);

        let mut targets: Vec<PerMove> = Vec::new();
        for (view, span) in views.iter().zip(&spans) {
            let worth = |one: &Prospects| Goal::DEAL.worth(one.turned_if(view.seat() != Seat::P1));
            targets.push(prospects[span.clone()].iter().map(worth).collect());
        }
        let ratings = self.actor.learn(&networks[ACTOR], &views, &targets, &mut gradient.layers);
        gradient.rows += views.len();

        for ((game, span), ratings) in games.into_iter().zip(spans).zip(ratings) {
            game.play(ratings, &afters[span.clone()], &prospects[span]);
        }
    }

    fn make_draws(&mut self, networks: &[Network], games: &mut [TrainingGame]) {
        let must_draw = |position: &State| !is_settled(position) && awaits_draw(position);
        let mut games: Vec<_> = games.iter_mut().filter(|game| must_draw(&game.position)).collect();
        let mut draws = Vec::new();
        for game in &mut games {
            draws.extend((0..DRAWS).map(|_| random_draw(&game.position, &mut game.rng)));
        }
        let prospects = self.critic.judge(&networks[CRITIC], &draws);

        for (nth, game) in games.into_iter().enumerate() {
            let span = nth * DRAWS..(nth + 1) * DRAWS;
            game.draw(&draws[span.clone()], &prospects[span]);
        }
    }
}

pub struct ChampionExercise {
    pub seed: u64,
}

impl Exercise for ChampionExercise {
    type Worker = Players;

    const SHARES: usize = 2;
    const SHARE_GAMES: u64 = 128;

    fn worker(&self) -> Result<Players> {
        Ok(Players::default())
    }

    fn play(
        &self,
        players: &mut Players,
        networks: &[Network],
        numbers: Range<u64>,
        lessons: &mut Lessons,
    ) -> Result<()> {
        let mut games = Vec::new();
        for number in numbers {
            let mut source = stream(self.seed, Purpose::SelfPlay, number);
            let deal = Deal::shuffled(&mut source, Seat::P1);
            let position = State::new(RULE_SETS[number as usize % RULE_SETS.len()], &deal);
            games.push(TrainingGame {
                position,
                rng: GameRng::new(source.next_u64()),
                steps: Vec::new(),
            });
        }
        players.learn_from(networks, &mut games, &mut lessons.gradients);
        Ok(())
    }
}
