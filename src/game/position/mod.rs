//! A position as people write it down, from the side of the player to move.

mod checks;

use serde::{Deserialize, Serialize};

use super::{Board, BySeat, Card, CardSet, Game, Move, Rank, Rules, Seat, Suit, View, stand_in};
use crate::error::{Result, require};
use crate::input::names::named;

pub const VERSION: u32 = 1;

/// A player, as the one to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Me,
    Opponent,
}

named!(Side, "player", { Me => "me", Opponent => "opponent" });

/// Who closed the stock, and what the other player had counted by then.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Closed {
    pub by: Side,
    pub other_points: u8,
}

/// The deal so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Past {
    /// Who led first.
    pub leader: Side,
    /// The card that lay face up at the start.
    pub trump_card: Card,
    pub moves: Vec<Move>,
}

/// The fields of a position file. Pairs have the player's own figure first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Position {
    pub version: Option<u32>,
    pub rules: Option<Rules>,
    pub trump: Option<Suit>,
    pub hand: Vec<Card>,
    pub opponent_known: Vec<Card>,
    /// By default, every card that is named nowhere else.
    pub unseen: Option<Vec<Card>>,
    pub trump_card: Option<Card>,
    pub stock_size: Option<u8>,
    pub points: [u8; 2],
    pub pending: [u8; 2],
    pub led: Option<Card>,
    pub closed: Option<Closed>,
    pub led_marriage: bool,
    pub seat: Option<Seat>,
    pub won: Option<[Vec<Card>; 2]>,
    /// The points were levelled when the stock ran out, so they need not match the cards.
    #[serde(skip_serializing)]
    pub phase_two_start: bool,
    #[serde(skip_serializing)]
    pub history: Option<Past>,
}

fn set(cards: &[Card]) -> CardSet {
    cards.iter().copied().collect()
}

impl Position {
    fn seat(&self) -> Seat {
        self.seat.unwrap_or(Seat::P1)
    }

    fn seat_of(&self, side: Side) -> Seat {
        self.seat().flipped_if(side == Side::Opponent)
    }

    /// The player to move leads, unless a card waits for their reply.
    fn leader(&self) -> Seat {
        self.seat().flipped_if(self.led.is_some())
    }

    /// Sorts a pair that has the player's own figure first by seat.
    fn by_seat<T>(&self, [own, other]: [T; 2]) -> BySeat<T> {
        BySeat::new(self.seat(), own, other)
    }

    /// The position of a view, for a bot in another process.
    pub fn of(view: &View) -> Self {
        let seats = [view.seat(), view.seat().other()];
        let list = |cards: CardSet| cards.iter().collect::<Vec<_>>();
        let side = |seat: Seat| if seat == view.seat() { Side::Me } else { Side::Opponent };
        Self {
            version: Some(VERSION),
            rules: Some(view.rules()),
            trump: Some(view.trump()),
            hand: list(view.hand()),
            opponent_known: list(view.opponent_known()),
            unseen: Some(list(view.unseen())),
            trump_card: view.face_up(),
            stock_size: Some(view.stock_size()),
            points: seats.map(|seat| view.points(seat)),
            pending: seats.map(|seat| view.pending(seat)),
            led: view.led(),
            closed: view
                .closed()
                .map(|closing| Closed { by: side(closing.by), other_points: closing.other_points }),
            led_marriage: view.board.led_marriage,
            seat: Some(view.seat()),
            won: Some(seats.map(|seat| list(view.won(seat)))),
            ..Self::default()
        }
    }

    /// The view, and a game that leads to it if the history is known.
    /// `rules` serve if the position names none.
    pub fn resolve(&self, rules: Rules) -> Result<(View, Option<Game>)> {
        let version = self.version.unwrap_or(VERSION);
        require!(
            version <= VERSION,
            "the position has version {version}, newer than {VERSION}; upgrade schnap"
        );

        let view = self.view(self.rules.unwrap_or(rules))?;
        let Some(past) = self.history.clone().or_else(|| Past::before_first_move(&view)) else {
            return Ok((view, None));
        };

        let game = stand_in::game(&view, past.trump_card, self.seat_of(past.leader), &past.moves)
            .map_err(|error| error.at("history"))?;
        let replayed = game.state.view(self.seat());
        require!(
            are_alike(&replayed, &view),
            "the history leads to another position; correct it or leave it out"
        );
        Ok((replayed, Some(game)))
    }

    /// The view that the fields describe, if it can arise in play.
    fn view(&self, rules: Rules) -> Result<View> {
        let (unseen, gone) = self.unseen_and_gone()?;
        let trump = self.trump_suit()?;
        let outside_stock = gone.len() + 2 * self.hand.len();
        let stock = self.stock_size.unwrap_or(20usize.saturating_sub(outside_stock) as u8);
        self.check_counts(stock, unseen)?;
        self.check_points(gone, trump)?;
        let won = self.tricks(gone, rules)?;

        let mut opponent_known = set(&self.opponent_known);
        if stock == 0 {
            opponent_known |= unseen;
        }
        self.check_led_marriage(opponent_known)?;
        let closed = self.closing(rules, stock)?;

        let me = self.seat();
        let draws_left = if closed.is_some() { 0 } else { stock / 2 };
        // Once the face-up card is drawn, the board needs only its suit.
        let trump_card = self.trump_card.unwrap_or(Card::new(Rank::Jack, trump));
        let board = Board {
            stock_size: stock,
            tricks_left: self.hand.len() as u8 + draws_left,
            led: self.led,
            led_marriage: self.led_marriage,
            points: self.by_seat(self.points),
            pending: self.by_seat(self.pending),
            won,
            shown: BySeat::new(me, CardSet::EMPTY, opponent_known),
            closed,
            ..Board::new(rules, trump_card, self.leader())
        };
        Ok(View { board, seat: me, hand: set(&self.hand), opponent_known })
    }
}

impl Past {
    /// Before the first move, the history is known without being told.
    fn before_first_move(view: &View) -> Option<Self> {
        let is_start = view.stock_size() == 10
            && view.led().is_none()
            && view.closed().is_none()
            && view.opponent_known().is_empty();
        is_start.then(|| Self {
            leader: Side::Me,
            trump_card: view.board.trump_card,
            moves: Vec::new(),
        })
    }
}

/// Whether two views agree on all that a written position must state.
fn are_alike(a: &View, b: &View) -> bool {
    a.legal_moves() == b.legal_moves()
        && a.hand() == b.hand()
        && (a.unseen() | a.opponent_known()) == (b.unseen() | b.opponent_known())
        && a.trump() == b.trump()
        && a.face_up() == b.face_up()
        && a.led() == b.led()
        && a.board.points == b.board.points
        && a.board.pending == b.board.pending
        && a.closed() == b.closed()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::bad_input;
    use crate::game::testing::random_states;
    use crate::input::mutations::fuzz;
    use crate::random::GameRng;
    use crate::search::{Solver, Worlds};

    #[test]
    fn every_position_of_real_play_is_accepted_and_keeps_its_value() {
        let mut solver = Solver::new();
        for view in random_states(150).map(|state| state.view(state.to_move())) {
            let (read, _) =
                Position { won: None, ..Position::of(&view) }.resolve(Rules::Vu2019).unwrap();
            assert_eq!((read.legal_moves(), read.unseen()), (view.legal_moves(), view.unseen()));
            if view.stock_size() <= 4 && view.board.lacks == BySeat::default() {
                let [a, b] = [read, view].map(|view| {
                    solver.value(&Worlds::new(&view).sample(&mut GameRng::new(1)), view.seat())
                });
                assert_eq!(a, b);
            }
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        let late =
            random_states(9).filter(|state| !state.board.is_open() || state.board.stock_size == 2);
        let mut samples: Vec<String> = late
            .map(|state| {
                serde_json::json!(Position {
                    won: None,
                    ..Position::of(&state.view(state.to_move()))
                })
                .to_string()
            })
            .collect();
        let with_history = r#"{"hand":["AH","TH","KC","QC","JD"],"trump_card":"JH",
"points":[14,0],"pending":[0,20],"won":[["AS","QS"],[]],"opponent_known":["KS"],
"history":{"leader":"opponent","trump_card":"QH","moves":["exchange","marry:QS","AS"]}}"#;
        samples.push(with_history.into());
        let solver = std::cell::RefCell::new(Solver::new());
        fuzz(&samples.iter().map(String::as_str).collect::<Vec<_>>(), |text| {
            let position: Position =
                serde_json::from_str(text).map_err(|error| bad_input!("{error}"))?;
            let (view, _) = position.resolve(Rules::Vu2019)?;
            let mut world = Worlds::new(&view).sample(&mut GameRng::new(1));
            assert!(
                view.stock_size() > 2 || solver.borrow_mut().value(&world, view.seat()).abs() <= 3
            );
            while world.outcome().is_none() {
                world
                    .play(world.legal_moves().choose(&mut GameRng::new(2)))
                    .expect("an accepted position can be played out");
            }
            Ok::<_, crate::error::Error>(())
        });
    }
}
