//! A position as people write it down, from the side of the player to move.

mod checks;

use serde::{Deserialize, Serialize};

use super::{Board, BySeat, Card, CardSet, Game, Move, Rank, Rules, Seat, Suit, View, stand_in};
use crate::error::{Result, bad_input, require};
use crate::input::names::named;

pub const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Me,
    Opponent,
}

named!(Side, "player", { Me => "me", Opponent => "opponent" });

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

/// Pairs have the player's own figure first.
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

    /// The position of a view, for a bot in another process.
    pub fn of(view: &View) -> Self {
        let (seats, list) =
            ([view.seat(), view.seat().other()], |cards: CardSet| cards.iter().collect::<Vec<_>>());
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

    /// The view, and a game that leads to it if the history is given. `rules` serve if the position names none.
    pub fn resolve(&self, rules: Rules) -> Result<(View, Option<Game>)> {
        let (version, rules, me) =
            (self.version.unwrap_or(VERSION), self.rules.unwrap_or(rules), self.seat());
        require!(
            version <= VERSION,
            "the position has version {version}, newer than {VERSION}; upgrade schnap"
        );
        let (unseen, gone) = self.unseen_and_gone()?;
        let trump = self
            .trump
            .or(self.trump_card.map(Card::suit))
            .ok_or_else(|| bad_input!("name the trump suit or the face-up card"))?;
        require!(
            self.trump_card.is_none_or(|card| card.suit() == trump),
            "the face-up card names trumps, so it must be of suit {trump}"
        );
        let outside_stock = gone.len() + 2 * self.hand.len();
        let stock = self.stock_size.unwrap_or(20usize.saturating_sub(outside_stock) as u8);
        self.check_counts(stock, unseen)?;
        let [own, other] = self.tricks(gone, trump, rules)?;
        let opponent_known =
            if stock == 0 { set(&self.opponent_known) | unseen } else { set(&self.opponent_known) };
        let partner_shown = self.led.is_some_and(|card| {
            Move::marry(card).is_some()
                && !(CardSet::couple(card.suit()) & opponent_known).is_empty()
        });
        require!(
            !self.led_marriage || partner_shown,
            "a led marriage needs a led king or queen, with its partner among the opponent's known cards"
        );

        let (closed, pair) =
            (self.closing(rules, stock)?, |[own, other]: [u8; 2]| BySeat::new(me, own, other));
        let board = Board {
            stock_size: stock,
            tricks_left: self.hand.len() as u8 + if closed.is_some() { 0 } else { stock / 2 },
            led: self.led,
            led_marriage: self.led_marriage,
            points: pair(self.points),
            pending: pair(self.pending),
            won: BySeat::new(me, own, other),
            shown: BySeat::new(me, CardSet::EMPTY, opponent_known),
            closed,
            ..Board::new(
                rules,
                self.trump_card.unwrap_or(Card::new(Rank::Jack, trump)),
                me.flipped_if(self.led.is_some()),
            )
        };
        let view = View { board, seat: me, hand: set(&self.hand), opponent_known };
        // Before the first move, the history is known without being told.
        let is_start =
            stock == 10 && self.led.is_none() && closed.is_none() && opponent_known.is_empty();
        let start = is_start.then(|| Past {
            leader: Side::Me,
            trump_card: board.trump_card,
            moves: Vec::new(),
        });
        let Some(past) = self.history.as_ref().or(start.as_ref()) else { return Ok((view, None)) };
        let game = stand_in::game(&view, past.trump_card, self.seat_of(past.leader), &past.moves)
            .map_err(|error| error.at("history"))?;
        let told = game.state.view(me);
        let outline = |view: &View| {
            (
                view.legal_moves(),
                view.hand(),
                view.unseen() | view.opponent_known(),
                view.trump(),
                view.face_up(),
                view.led(),
                view.board.points,
                view.board.pending,
                view.closed(),
            )
        };
        require!(
            outline(&told) == outline(&view),
            "the history leads to another position; correct it or leave it out"
        );
        Ok((told, Some(game)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;
    use crate::input::mutations::fuzz;
    use crate::random::GameRng;
    use crate::search::{solver::Solver, worlds::Worlds};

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
        samples.push(r#"{"hand":["AH","TH","KC","QC","JD"],"trump_card":"JH","points":[14,0],"pending":[0,20],"won":[["AS","QS"],[]],"opponent_known":["KS"],
    "history":{"leader":"opponent","trump_card":"QH","moves":["exchange","marry:QS","AS"]}}"#.into());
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
