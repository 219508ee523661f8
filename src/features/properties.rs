//! What holds for every feature in every game.

use proptest::prelude::any;

use super::expression::vocabulary::words;
use super::{Definitions, Encoder, Extras, FeatureSide, Meaning, sets};
use crate::game::testing::{any_game, rearranged};
use crate::game::{BySeat, Deal, Game, Move, Suit, View};
use crate::input::for_all;
use crate::random::GameRng;
use crate::tables::Cell;

/// The twenty features, and expressions that show all there is to every word.
fn everything(side: FeatureSide) -> Encoder {
    let mut text = String::new();
    for word in words() {
        let name = word.name;
        if !matches!(word.meaning, Meaning::Cards(_)) {
            text += &format!("x_{name} = {name}\n");
            continue;
        }
        for suit in ["clubs", "diamonds", "hearts", "spades"] {
            text += &format!("{name}_{suit} = points({name} & {suit})\n");
        }
        text += &format!("x_{name} = chance(above({name})) + 2 * chance(lowest({name}))\n");
    }
    let definitions = Definitions::parse(&text, "f").unwrap().stored().to_vec();
    let extras = Extras { definitions, side, ..Extras::default() };
    sets::encoder("all", &extras, &|| unreachable!()).unwrap()
}

/// The row that a dataset gets for a move.
fn in_training(encoder: &Encoder, view: &View, action: Move) -> Vec<Cell> {
    let mut row = Vec::new();
    encoder.encode(view, action, &mut row).unwrap();
    row
}

/// The row that `ml:` rates for a move.
fn in_play(encoder: &Encoder, view: &View, action: Move) -> Vec<Cell> {
    let mut row = Vec::new();
    encoder.encode_position(&view.after(action), &mut row).unwrap();
    row
}

#[test]
fn on_the_movers_side_a_row_is_the_same_in_training_in_play_and_in_either_seat() {
    let encoder = everything(FeatureSide::Mover);
    for_all(40, any_game(), |game| {
        let Deal { hands: BySeat([first, second]), stock, leader } = game.deal;
        let swapped = Deal::new([second, first], stock, leader.other()).unwrap();
        let mut twin = Game::new(game.state.board.rules, swapped);
        for (state, action) in game.steps() {
            let view = state.view(state.to_move());
            let row = in_training(&encoder, &view, action);
            assert_eq!(row, in_play(&encoder, &view, action));
            assert_eq!(row, in_play(&encoder, &twin.state.view(view.seat().other()), action));
            assert_eq!(encoder.layout().labelled_seat(view.seat()), view.seat());
            twin.play(action).unwrap();
        }
    });
}

/// The stock is rearranged too, so this covers the card that the mover is about to draw.
#[test]
fn no_row_depends_on_a_hidden_card() {
    let encoders = [FeatureSide::Paper, FeatureSide::Mover].map(everything);
    for_all(25, (any_game(), any::<u64>()), |(whole, seed)| {
        let mut rng = GameRng::new(seed);
        let mut game = Game::new(whole.state.board.rules, whole.deal);
        for &action in whole.moves() {
            let seat = game.state.to_move();
            let real = game.state.view(seat);
            let other = rearranged(&game, &mut rng).state.view(seat);
            for encoder in &encoders {
                let row = in_training(encoder, &real, action);
                assert_eq!(row, in_training(encoder, &other, action));
                assert_eq!(in_play(encoder, &real, action), in_play(encoder, &other, action));
            }
            game.play(action).unwrap();
        }
    });
}

#[test]
fn on_the_movers_side_the_names_of_the_suits_change_no_built_in_column() {
    use Suit::{Clubs, Diamonds, Hearts, Spades};
    let extras = Extras { side: FeatureSide::Mover, ..Extras::default() };
    let encoder = sets::encoder("all", &extras, &|| unreachable!()).unwrap();
    assert_eq!(encoder.columns().len(), 167);
    let row = |view: &View| {
        let mut row = Vec::new();
        encoder.encode_position(view, &mut row).unwrap();
        row
    };
    for_all(100, any_game(), |game| {
        for (state, action) in game.steps() {
            let view = state.view(state.to_move()).after(action);
            for order in [[Spades, Clubs, Diamonds, Hearts], [Clubs, Hearts, Diamonds, Spades]] {
                assert_eq!(row(&view), row(&view.with_suits_in(crate::game::SuitOrder(order))));
            }
        }
    });
}
