//! Random games and positions for the tests of every module.

use super::{CardSet, Deal, Game, Rules, Seat, State};
use crate::random::GameRng;

/// Finished games of random play, taking the rule sets and the first leader in turn. Some `standard` ones are closed.
pub fn random_games(count: u64) -> impl Iterator<Item = Game> {
    (0..count).map(|seed| {
        let mut rng = GameRng::new(seed);
        let deal = Deal::shuffled(&mut rng, Seat::BOTH[seed as usize % 2]);
        let mut game = Game::new(Rules::ALL[seed as usize % 3], deal);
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
        let before = |&action| {
            let before = game;
            game.play_unchecked(action);
            before
        };
        whole.moves().iter().map(before).collect::<Vec<_>>()
    })
}

/// The same game for the player to move, past and present, but with the cards that they have not seen dealt anew.
pub fn rearranged(game: &Game, rng: &mut GameRng) -> Game {
    let seat = game.state.to_move();
    let unseen = game.state.view(seat).unseen();
    let attempt = |rng: &mut GameRng| {
        let (mut deal, mut left) = (game.deal, unseen);
        for card in deal
            .hands
            .0
            .as_flattened_mut()
            .iter_mut()
            .chain(&mut deal.stock)
            .filter(|card| unseen.contains(**card))
        {
            *card = left.choose(rng);
            left -= CardSet::only(*card);
        }
        let mut twin = Game::new(game.state.board.rules, deal);
        game.moves().iter().try_for_each(|&action| twin.play(action)).ok()?;
        Some(twin)
    };
    // After closing, a new hand may make an old reply illegal.
    (0..100).find_map(|_| attempt(rng)).unwrap_or(*game)
}
