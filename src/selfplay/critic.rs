//! How a critic learns from finished games, by temporal differences (Sutton's TD(λ)).

use std::ops::Range;

use super::trainer::Lessons;
use super::{Exercise, Learning};
use crate::analysis::luck::critic::Appraiser;
use crate::arena::{Conditions, Opponents};
use crate::bots::{Forfeit, Player};
use crate::error::Result;
use crate::features::all_cards;
use crate::game::{Game, Seat, State};
use crate::learn::{Network, Shape};
use crate::search::{after_move, awaits_draw};

/// An untrained critic with these hidden layers.
pub fn untrained(hidden: &[usize], seed: u64) -> Result<Network> {
    let shape = Shape { hidden: hidden.to_vec(), ..Shape::default() };
    shape.validate()?;
    Network::random(all_cards::COLUMNS, &shape, 2, seed)
}

/// Every position of a game before its end, those that wait for a draw too.
fn positions(game: &Game) -> Vec<State> {
    let mut positions = Vec::new();
    for (state, action) in game.steps() {
        positions.push(state);
        let after = after_move(&state, action);
        if after.outcome().is_none() && awaits_draw(&after) {
            positions.push(after);
        }
    }
    positions
}

/// Two teachers under one rule set.
pub struct Teachers {
    pub conditions: Conditions,
    pub players: [Player; 2],
}

/// The critic watches other bots' games.
pub struct CriticExercise {
    /// They take turns.
    pub teachers: Vec<Teachers>,
    pub lambda: f64,
}

impl CriticExercise {
    /// A position's target mixes the critic's opinion of the next position with that position's own
    /// target, which has the share `lambda`. That is far less noisy than the game's result alone.
    fn learn_from(
        &self,
        appraiser: &mut Appraiser,
        critic: &Network,
        game: &Game,
        lessons: &mut Lessons,
    ) {
        let Some(outcome) = game.state.outcome() else { return };
        let positions = positions(game);
        let chances = appraiser.chances(critic, &positions, Seat::P1);

        let result = f64::from(outcome.winner == Seat::P1);
        let mut target = result;
        let mut targets = vec![0.0; positions.len()];
        for (index, position) in positions.iter().enumerate().rev() {
            let movers = if position.to_move() == Seat::P1 { target } else { 1.0 - target };
            targets[index] = movers as f32;
            target = self.lambda * target + (1.0 - self.lambda) * chances[index];
            lessons.squared_error += (chances[index] - result).powi(2);
        }
        appraiser.add_gradient(critic, &targets, &mut lessons.gradients[0].layers);
        lessons.gradients[0].rows += positions.len();
    }
}

impl Exercise for CriticExercise {
    type Worker = (Appraiser, Vec<Opponents>);

    const SHARES: usize = 2;
    const SHARE_GAMES: u64 = 32;

    fn worker(&self) -> Result<Self::Worker> {
        let bots =
            self.teachers.iter().map(|Teachers { players: [a, b], .. }| Opponents::new(a, b));
        Ok((Appraiser::default(), bots.collect::<Result<_>>()?))
    }

    fn play(
        &self,
        (appraiser, bots): &mut Self::Worker,
        networks: &[Network],
        games: Range<u64>,
        lessons: &mut Lessons,
    ) -> Result<()> {
        for round in games.start / 2..games.end / 2 {
            let turn = (round % self.teachers.len() as u64) as usize;
            let played = self.teachers[turn].conditions.play(round, &mut bots[turn]);
            for kept in played.kept.iter().filter(|kept| kept.forfeit.is_none()) {
                self.learn_from(appraiser, &networks[0], &kept.game, lessons);
            }
        }
        Ok(())
    }

    fn require_sound(&self, _: &Learning, _: Option<&Forfeit>) -> Result<()> {
        self.teachers.iter().flat_map(|pair| &pair.players).try_for_each(Player::require_sound)
    }
}
