//! Random games and positions for the tests of every module.

use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};

use super::{CardSet, Deal, Game, Rules, Seat, State};
use crate::random::GameRng;

/// Any finished game, for property tests. A failing one shrinks toward the first legal moves.
pub fn any_game() -> impl Strategy<Value = Game> {
    let choices = any::<[Index; 22]>();
    (select(Rules::ALL), any::<bool>(), any::<u64>(), choices).prop_map(
        |(rules, second_leads, seed, choices)| {
            let leader = Seat::P1.flipped_if(second_leads);
            let mut game = Game::new(rules, Deal::shuffled(&mut GameRng::new(seed), leader));
            for choice in choices {
                let legal: Vec<_> = game.state.legal_moves().iter().collect();
                if !legal.is_empty() {
                    game.play_unchecked(*choice.get(&legal));
                }
            }
            assert!(game.state.outcome().is_some(), "no deal has more than 22 moves");
            game
        },
    )
}

/// Finished games of random play, taking the rule sets and the first leader in turn. Some
/// `standard` ones are closed.
pub fn random_games(count: u64) -> impl Iterator<Item = Game> {
    (0..count).map(|seed| {
        let mut rng = GameRng::new(seed);
        let deal = Deal::shuffled(&mut rng, Seat::BOTH[seed as usize % 2]);
        let mut game = Game::new(Rules::ALL[seed as usize % Rules::ALL.len()], deal);
        while game.state.outcome().is_none() {
            game.play_unchecked(game.state.legal_moves().choose(&mut rng));
        }
        game
    })
}

/// Every state of [`random_games`] in which a player is to move.
pub fn random_states(games: u64) -> impl Iterator<Item = State> {
    random_games(games).flat_map(|game| game.steps().map(|(state, _)| state).collect::<Vec<_>>())
}

/// Each game of [`random_games`] cut off before each of its moves.
pub fn unfinished_games(count: u64) -> impl Iterator<Item = Game> {
    random_games(count).flat_map(|whole| {
        let mut game = Game::new(whole.state.board.rules, whole.deal);
        let mut cut_off = Vec::new();
        for &action in whole.moves() {
            cut_off.push(game);
            game.play_unchecked(action);
        }
        cut_off
    })
}

/// The same game for the player to move, past and present, but with the cards that they have not
/// seen dealt anew.
pub fn rearranged(game: &Game, rng: &mut GameRng) -> Game {
    let seat = game.state.to_move();
    let unseen = game.state.view(seat).unseen();
    let attempt = |rng: &mut GameRng| {
        let mut deal = game.deal;
        let mut left = unseen;
        for card in deal.hands.0.as_flattened_mut().iter_mut().chain(&mut deal.stock) {
            if unseen.contains(*card) {
                *card = left.choose(rng);
                left -= CardSet::only(*card);
            }
        }

        let mut twin = Game::new(game.state.board.rules, deal);
        for &action in game.moves() {
            twin.play(action).ok()?;
        }
        Some(twin)
    };
    // After closing, a new hand may make an old reply illegal.
    (0..100).find_map(|_| attempt(rng)).unwrap_or(*game)
}
