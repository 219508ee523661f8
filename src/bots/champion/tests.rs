//! Tests of the champion's parts together.

use super::belief::Belief;
use super::*;
use crate::bots::Actor;
use crate::game::testing::{rearranged, unfinished_games};
use crate::game::{Deal, Game, Rules, Seat};

fn bot(spec: &str) -> Box<dyn Bot> {
    Player::from_spec(spec, Rules::Standard).unwrap().bot().unwrap()
}

fn belief_in(game: &Game) -> Belief {
    let turn = Turn::in_game(game, None);
    Belief::from_moves(&turn, &networks::built_in().actor, &mut Actor::default())
}

/// The position before each move of some games of the actor against itself, while cards are hidden.
fn positions(rules: Rules, games: u64) -> Vec<Game> {
    let mut actor = without_search(networks::built_in()).bot().unwrap();
    let mut rng = GameRng::new(1);
    let mut positions = Vec::new();
    for _ in 0..games {
        let mut game = Game::new(rules, Deal::shuffled(&mut rng, Seat::P1));
        while game.state.outcome().is_none() && game.state.board.stock_size > 0 {
            positions.push(game);
            game.play_unchecked(actor.choose(&Turn::in_game(&game, None), &mut rng).unwrap());
        }
    }
    positions
}

#[test]
fn the_belief_holds_exactly_the_hands_that_fit_the_view() {
    for game in unfinished_games(60).filter(|game| game.state.board.stock_size > 0) {
        let opponent = game.state.to_move().other();
        let hands = |belief: &Belief| {
            let mut hands: Vec<CardSet> =
                belief.worlds.iter().map(|world| world.state.hand(opponent)).collect();
            hands.sort_by_key(|hand| hand.0);
            hands
        };
        let belief = belief_in(&game);
        let even = Belief::even(&game.state.view(game.state.to_move()));
        assert_eq!(hands(&belief), hands(&even), "{game:?}");
        assert!(hands(&belief).contains(&game.state.hand(opponent)));
        assert!((belief.worlds.iter().map(|world| world.weight).sum::<f32>() - 1.0).abs() < 1e-3);
    }
}

#[test]
fn the_opponents_moves_make_their_true_hand_likelier() {
    let mut log_gain = 0.0;
    let positions = positions(Rules::Vu2019, 20);
    for game in &positions {
        let opponent = game.state.to_move().other();
        let worlds = belief_in(game).worlds;
        let hand = game.state.hand(opponent);
        let real = worlds.iter().find(|world| world.state.hand(opponent) == hand).unwrap();
        log_gain += (real.weight * worlds.len() as f32).ln();
    }
    // Even weights would give a factor of 1, and wrong ones less.
    let factor = (log_gain / positions.len() as f32).exp();
    assert!(factor > 1.1, "{factor}");
}

#[test]
fn the_full_search_never_sees_a_hidden_card() {
    let mut champion = bot("champion");
    let mut rng = GameRng::new(1);
    for game in positions(Rules::Standard, 3) {
        let twin = rearranged(&game, &mut rng);
        for score in [None, Some([5, 3])] {
            let mut choose = |game| champion.choose(&Turn::in_game(game, score), &mut rng);
            assert_eq!(choose(&game), choose(&twin));
        }
    }
}

#[test]
fn it_closes_more_for_game_points_than_when_any_win_ends_the_match() {
    let mut champion = bot("champion:worlds=40:infer=no");
    let may_close = |game: &&Game| game.state.legal_moves().contains(Move::CLOSE);
    let positions = positions(Rules::Standard, 150);
    let mut closings = |score| {
        let mut choose = |game| champion.choose(&Turn::in_game(game, score), &mut GameRng::new(1));
        positions.iter().filter(may_close).filter(|game| choose(game) == Ok(Move::CLOSE)).count()
    };
    // At 4:6 every loss ends the match, and only three game points win it at once.
    assert!(closings(Some([4, 6])) > closings(Some([6, 6])));
}

#[test]
fn only_a_whole_file_of_networks_is_read() {
    let bytes = Networks::untrained(&[4], &[3], 1).unwrap().pack();
    assert!(Networks::unpack(&bytes).is_some());
    for length in [0, 3, 30, bytes.len() / 2, bytes.len() - 1] {
        assert!(Networks::unpack(&bytes[..length]).is_none());
    }
    assert!(networks::built_in().pack().len() <= 1_500_000);
}
