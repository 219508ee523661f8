//! The lines for the adapter, which `adapter/schnap_wire.py` reads. Python is slow, so each line
//! has ready whatever a bot usually asks for. The lines are made from one player's knowledge alone.

use std::io::Write;

use crate::game::{
    BySeat, Card, CardSet, Deal, Game, History, Move, MoveKind, MoveSet, Rank, Seat, State,
};

/// A card or a move is sent as this byte plus its index.
const FIRST_CODE: u8 = b'A';

// The places of a card, for the framework of 2017-2022.
const UNKNOWN: u8 = b'U';
const IN_STOCK: u8 = b'S';
const IN_HAND: BySeat<u8> = BySeat(*b"12");
const WON: BySeat<u8> = BySeat(*b"ab");

fn card_code(card: Card) -> u8 {
    FIRST_CODE + card.index() as u8
}

fn move_code(action: Move) -> u8 {
    FIRST_CODE + action.index() as u8
}

/// The move that a byte stands for.
pub fn move_of(code: u8) -> Option<Move> {
    let index = code.checked_sub(FIRST_CODE)?;
    (usize::from(index) < Move::CLOSE.index()).then(|| Move::from_index(index.into()))
}

/// What only the bot's side of the connection knows.
#[derive(Default)]
pub struct News {
    /// Present in the first line of a deal.
    pub seed: Option<u32>,
    /// How many of the moves the bot has heard of.
    pub moves_told: usize,
}

/// The cards on the table, in the order in which the frameworks keep them.
struct Table {
    hands: BySeat<Vec<Card>>,
    won: BySeat<Vec<Card>>,
    stock: Vec<Card>,
    places: [u8; 20],
    known_places: BySeat<[u8; 20]>,
    last_trick: Option<BySeat<Card>>,
    /// The state before the lead that waits for a reply, if there is one.
    before_lead: State,
    lead: Option<Move>,
    /// Who exchanged among the moves that are news.
    new_exchanger: Option<Seat>,
}

impl Table {
    fn dealt(game: &Game) -> Self {
        let mut table = Self {
            hands: BySeat::default(),
            won: BySeat::default(),
            stock: game.deal.stock.to_vec(),
            places: [IN_STOCK; 20],
            known_places: BySeat([[UNKNOWN; 20]; 2]),
            last_trick: None,
            before_lead: game.state,
            lead: None,
            new_exchanger: None,
        };
        table.show(game.deal.stock[9], IN_STOCK);
        for seat in Seat::BOTH {
            for card in game.deal.hands[seat] {
                table.give(seat, card);
            }
        }
        table
    }

    fn give(&mut self, seat: Seat, card: Card) {
        self.hands[seat].push(card);
        self.places[card.index()] = IN_HAND[seat];
        self.known_places[seat][card.index()] = IN_HAND[seat];
    }

    /// Puts a card somewhere in sight of both players.
    fn show(&mut self, card: Card, place: u8) {
        self.places[card.index()] = place;
        for seat in Seat::BOTH {
            self.known_places[seat][card.index()] = place;
        }
    }

    fn exchange(&mut self, seat: Seat, jack: Card) {
        if let Some(face_up) = self.stock.pop() {
            self.hands[seat].retain(|&card| card != jack);
            self.hands[seat].push(face_up);
            self.stock.push(jack);
            self.show(face_up, IN_HAND[seat]);
            self.show(jack, IN_STOCK);
        }
        self.last_trick = None;
    }

    fn finish_trick(&mut self, leader: Seat, led: Card, reply: Card, winner: Seat) {
        let mut trick = BySeat([led; 2]);
        trick[leader.other()] = reply;
        for seat in [leader, leader.other()] {
            self.hands[seat].retain(|&card| card != trick[seat]);
            self.won[winner].push(trick[seat]);
            self.show(trick[seat], WON[winner]);
        }
        self.last_trick = Some(trick);

        if !self.stock.is_empty() {
            for seat in [winner, winner.other()] {
                let card = self.stock.remove(0);
                self.give(seat, card);
            }
        }
    }

    /// Plays the moves in a game that has just been dealt.
    fn after(mut game: Game, moves: &[Move], moves_told: usize) -> Self {
        let mut table = Self::dealt(&game);
        for (number, &action) in moves.iter().enumerate() {
            let before = game.state.board;
            let mover = before.to_move();
            game.play_unchecked(action);

            match (before.led, action.card()) {
                (Some(led), Some(reply)) => {
                    table.finish_trick(before.leader, led, reply, game.state.board.leader);
                    table.lead = None;
                }
                (None, Some(card)) => {
                    let couple = CardSet::couple(card.suit());
                    let shown = if action.is_marriage() { couple } else { CardSet::only(card) };
                    for card in shown.iter() {
                        table.show(card, IN_HAND[mover]);
                    }
                    table.lead = Some(action);
                }
                (_, None) => {
                    table.exchange(mover, before.trump_jack());
                    if number >= moves_told {
                        table.new_exchanger = Some(mover);
                    }
                }
            }
            if table.lead.is_none() {
                table.before_lead = game.state;
            }
        }
        table
    }
}

/// The moves in the order of the frameworks since 2023: the cards as they are held, the exchange,
/// and the marriages as their queens are held.
fn in_framework_order(legal: MoveSet, hand: &[Card]) -> Vec<Move> {
    let mut moves: Vec<Move> = hand.iter().map(|&card| Move::play(card)).collect();
    moves.push(Move::EXCHANGE);
    for &card in hand {
        if card.rank() == Rank::Queen {
            moves.extend(CardSet::couple(card.suit()).iter().filter_map(Move::marry));
        }
    }
    moves.retain(|&action| legal.contains(action));
    moves
}

/// The other way to declare the same marriage.
pub fn with_other_lead(action: Move) -> Option<Move> {
    let MoveKind::Marry(card) = action.kind() else { return None };
    Move::marry((CardSet::couple(card.suit()) - CardSet::only(card)).first()?)
}

/// Appends fields, each with a space after it.
struct Fields<'a>(&'a mut Vec<u8>);

impl Fields<'_> {
    fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.0.extend(bytes);
        self.0.push(b' ');
    }

    fn text(&mut self, text: &str) {
        self.bytes(text.bytes());
    }

    fn flag(&mut self, is_set: bool) {
        self.text(if is_set { "y" } else { "" });
    }

    fn number(&mut self, number: impl std::fmt::Display) {
        write!(self.0, "{number} ").expect("a vector takes any bytes");
    }

    fn cards(&mut self, cards: &[Card]) {
        self.bytes(cards.iter().copied().map(card_code));
    }

    fn moves(&mut self, moves: &[Move]) {
        self.bytes(moves.iter().copied().map(move_code));
    }
}

/// Appends the line for a player's turn, or for the end of the deal. `deal` may differ from the
/// real one only in cards that the player has not seen.
pub fn write_line(line: &mut Vec<u8>, history: &History, deal: Deal, legal: MoveSet, news: &News) {
    let view = history.view();
    let seat = view.seat();
    let mut game = Game::new(view.rules(), deal);
    game.starts_in_phase_two = history.starts_in_phase_two();
    let table = Table::after(game, history.moves(), news.moves_told);
    let board = table.before_lead.board;

    let mut fields = Fields(line);
    fields.text(match view.outcome() {
        None => "move",
        Some(outcome) if outcome.winner == seat => "won",
        Some(_) => "lost",
    });
    match news.seed {
        Some(seed) => fields.number(seed),
        None => fields.text(""),
    }
    fields.text(match table.new_exchanger {
        None => "",
        Some(exchanger) if exchanger == seat => "own",
        Some(_) => "other",
    });

    fields.bytes([IN_HAND[seat]]);
    fields.bytes([IN_HAND[deal.leader]]);
    fields.flag(game.starts_in_phase_two);
    fields.bytes(deal.hands.0.as_flattened().iter().chain(&deal.stock).copied().map(card_code));
    fields.moves(history.moves());
    fields.moves(&in_framework_order(legal, &table.hands[seat]));
    fields.flag(board.leader == seat);
    fields.moves(table.lead.as_slice());

    fields.cards(&table.hands[seat]);
    fields.cards(&table.hands[seat.other()]);
    fields.cards(&table.won[seat]);
    fields.cards(&table.won[seat.other()]);
    fields.cards(&table.stock);
    for player in [seat, seat.other()] {
        fields.number(board.points[player]);
        fields.number(board.pending[player]);
    }
    fields.number(view.outcome().map_or(0, |outcome| outcome.game_points));

    fields.bytes(table.places);
    for player in Seat::BOTH {
        fields.bytes(table.known_places[player]);
    }
    fields.cards(table.last_trick.as_ref().map_or(&[], |trick| &trick.0));
    line.pop();
    line.push(b'\n');
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::{rearranged, unfinished_games};
    use crate::random::GameRng;

    fn line_of(game: &Game) -> Vec<u8> {
        let history = game.history(game.state.to_move());
        let mut line = Vec::new();
        let deal = history.stand_in().unwrap();
        write_line(&mut line, &history, deal, game.state.legal_moves(), &News::default());
        line
    }

    #[test]
    fn no_byte_of_a_line_depends_on_a_hidden_card() {
        let mut rng = GameRng::new(1);
        let mut compared = 0;
        for game in unfinished_games(150) {
            if !game.state.board.rules.allows_closing() {
                assert_eq!(line_of(&game), line_of(&rearranged(&game, &mut rng)));
                compared += 1;
            }
        }
        assert!(compared > 50);
    }
}
