//! A few fixed deals that show every rule, to compare a project's engine with ours.

use super::wire::{self, News};
use crate::game::{Deal, Game, Move, MoveSet, Rules, Seat, State};
use crate::random::GameRng;

/// What a move shows of the rules.
type Lesson = fn(before: &State, action: Move, after: &State) -> bool;

fn is_trump(state: &State, action: Move) -> bool {
    action.card().is_some_and(|card| card.suit() == state.board.trump())
}

/// Whether this is a reply in phase two that leaves out some of the hand.
fn is_bound(state: &State) -> bool {
    state.legal_moves().len() < state.hand(state.to_move()).len()
}

fn follows_suit(state: &State, action: Move) -> bool {
    state.board.led.map(|card| card.suit()) == action.card().map(|card| card.suit())
}

/// The winner's and the loser's points, if the deal is over.
fn final_points(state: &State) -> Option<(u8, u8)> {
    let winner = state.outcome()?.winner;
    Some((state.board.points[winner], state.board.points[winner.other()]))
}

const LESSONS: [Lesson; 16] = [
    // An exchange at the first chance, and at the last.
    |before, action, _| action == Move::EXCHANGE && before.board.stock_size == 10,
    |before, action, _| action == Move::EXCHANGE && before.board.stock_size == 2,
    // Marriages: in trumps, before any trick, after one, and in phase two.
    |before, action, _| action.is_marriage() && is_trump(before, action),
    |before, action, _| action.is_marriage() && before.board.stock_size == 10,
    |before, action, _| action.is_marriage() && before.board.points[before.to_move()] > 0,
    |before, action, _| action.is_marriage() && before.board.stock_size == 0,
    // Pending points that a later trick redeems.
    |before, _, after| {
        let follower = before.board.leader.other();
        before.board.pending[follower] > after.board.pending[follower]
    },
    // The duties to win the trick, to follow suit, and to trump.
    |before, action, after| {
        let held = before.hand(before.to_move()).iter();
        let of_suit = held.filter(|&card| follows_suit(before, Move::play(card))).count();
        before.legal_moves().len() < of_suit
            && after.board.leader == before.to_move()
            && follows_suit(before, action)
    },
    |before, _, after| is_bound(before) && after.board.leader == before.board.leader,
    |before, action, _| is_bound(before) && !follows_suit(before, action),
    // The ends: on the last trick, at 66 but not at 65, and with each number of game points.
    |_, _, after| final_points(after).is_some_and(|(winner, _)| winner < 66),
    |_, _, after| final_points(after).is_some_and(|(winner, _)| winner == 66),
    |_, _, after| after.outcome().is_none() && after.board.points.0.contains(&65),
    |_, _, after| final_points(after).is_some_and(|(_, loser)| loser == 0),
    |_, _, after| final_points(after).is_some_and(|(_, loser)| loser == 32),
    |_, _, after| final_points(after).is_some_and(|(_, loser)| loser == 33),
];

/// Enough random games to find several lessons in one.
const CANDIDATES: usize = 600;

fn random_game(rules: Rules, leader: Seat, rng: &mut GameRng) -> Game {
    let mut game = Game::new(rules, Deal::shuffled(rng, leader));
    while game.state.outcome().is_none() {
        let legal = game.state.legal_moves();
        let plain = MoveSet::playing(legal.plain_cards());
        game.play_unchecked((legal - plain).or(legal).choose(rng));
    }
    game
}

/// A bit for each lesson that the game has.
fn lessons_of(game: &Game) -> u32 {
    let mut bits = 0;
    for (before, action, after) in game.transitions() {
        for (number, lesson) in LESSONS.iter().enumerate() {
            bits |= u32::from(lesson(&before, action, &after)) << number;
        }
    }
    bits
}

/// Few games that have all the lessons between them, because every start of Python replays them.
fn games(rules: Rules) -> Vec<Game> {
    let mut rng = GameRng::new(66);
    let mut candidates = Vec::new();
    for number in 0..CANDIDATES {
        let game = random_game(rules, Seat::BOTH[number % 2], &mut rng);
        candidates.push((game, lessons_of(&game)));
    }

    let mut chosen = Vec::new();
    let mut missing = u32::MAX;
    while let Some((game, lessons)) =
        candidates.iter().max_by_key(|(_, lessons)| (lessons & missing).count_ones())
        && lessons & missing != 0
    {
        missing &= !lessons;
        chosen.push(*game);
    }
    chosen
}

/// A line for every turn of the games, and one for each player at the end. These rules must have
/// one lead for a marriage.
pub fn lines(rules: Rules) -> String {
    let mut lines = Vec::new();
    let news = News::default();
    for whole in games(rules) {
        let mut game = Game::new(rules, whole.deal);
        for &action in whole.moves() {
            let history = game.history(game.state.to_move());
            wire::write_line(&mut lines, &history, game.deal, game.state.legal_moves(), &news);
            game.play_unchecked(action);
        }
        for seat in Seat::BOTH {
            wire::write_line(&mut lines, &game.history(seat), game.deal, MoveSet::EMPTY, &news);
        }
    }
    String::from_utf8_lossy(&lines).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_games_have_every_lesson() {
        for rules in [Rules::Vu2023, Rules::Vu2023Queen] {
            let games = games(rules);
            let lessons = games.iter().fold(0, |bits, game| bits | lessons_of(game));
            assert_eq!(lessons.count_ones() as usize, LESSONS.len());
            assert!(games.len() <= 7, "{}", games.len());
        }
    }
}
