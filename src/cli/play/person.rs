//! The person at the terminal, as a bot. Like any bot, they are shown only their own view.

use std::io::{BufRead, Read, Write};

use super::typed::{self, Typed};
use crate::bots::{Bot, Forfeit};
use crate::game::{Card, CardSet, History, Move, MoveKind, MoveSet, Seat, Suit, Turn, View};
use crate::platform::{self, terminal};
use crate::random::GameRng;

const LONGEST_LINE: u64 = 1024;

pub struct Person {
    pub opponent: String,
    /// The bot that gives hints.
    pub adviser: Box<dyn Bot>,
    /// With `--json`, the table goes to stderr.
    pub on_stderr: bool,
    /// How many moves of the deal they have been told.
    pub told: usize,
    pub has_quit: bool,
}

fn symbol(suit: Suit) -> char {
    match suit {
        Suit::Clubs => '♣',
        Suit::Diamonds => '♦',
        Suit::Hearts => '♥',
        Suit::Spades => '♠',
    }
}

impl Person {
    pub fn say(&self, text: &str) {
        // Errors can be ignored: if the person has gone, the end of the input stops the game.
        if self.on_stderr {
            let text = platform::text_for(&std::io::stderr(), text);
            std::io::stderr().write_all(text.as_bytes()).ok();
        } else {
            let text = platform::text_for(&std::io::stdout(), text);
            std::io::stdout().write_all(text.as_bytes()).ok();
            std::io::stdout().flush().ok();
        }
    }

    fn card(&self, card: Card) -> String {
        let text = format!("{}{}", card.rank(), symbol(card.suit()));
        let has_colour =
            !self.on_stderr && std::env::var_os("NO_COLOR").is_none() && terminal::shows_colours();
        if has_colour && matches!(card.suit(), Suit::Diamonds | Suit::Hearts) {
            format!("\x1b[31m{text}\x1b[0m")
        } else {
            text
        }
    }

    fn cards(&self, cards: CardSet) -> String {
        if cards.is_empty() {
            "none".into()
        } else {
            cards.iter().map(|card| self.card(card)).collect::<Vec<_>>().join(" ")
        }
    }

    fn action(&self, action: Move) -> String {
        match action.kind() {
            MoveKind::Play(card) => self.card(card),
            MoveKind::Marry(card) => format!("marry {}", self.card(card)),
            _ => action.to_string(),
        }
    }

    fn name(&self, view: &View, seat: Seat) -> &str {
        if seat == view.seat() { "You" } else { &self.opponent }
    }

    /// What a move did, as the rest of a sentence that starts with the mover's name.
    fn deed(&self, view: &View, action: Move) -> String {
        match action.kind() {
            MoveKind::Exchange => {
                format!("exchanged the jack for {}.", self.card(view.board.trump_card))
            }
            MoveKind::Close => "closed the stock.".into(),
            MoveKind::Marry(card) => {
                let points = view.board.marriage_points(card.suit());
                format!("declared a marriage for {points} and led {}.", self.card(card))
            }
            MoveKind::Play(card) => {
                let Some(lead) = view.led() else { return format!("led {}.", self.card(card)) };
                let beats_lead = CardSet::beating(lead, view.trump()).contains(card);
                let taker = self.name(view, view.leader().flipped_if(beats_lead));
                let points = lead.points() + card.points();
                format!("played {}. {taker} took the trick (+{points}).", self.card(card))
            }
        }
    }

    /// Tells the moves that the person has not been told yet.
    fn catch_up(&mut self, history: &History) {
        for (view, action) in history.steps().skip(self.told) {
            let mover = self.name(&view, view.to_move());
            self.say(&format!("{mover} {}\n", self.deed(&view, action)));
            self.told += 1;
        }
    }

    fn stock(&self, view: &View) -> String {
        match view.face_up() {
            None => format!("used up; trumps are {}", symbol(view.trump())),
            Some(card) if view.is_stock_open() => {
                format!("{} cards, trump card {}", view.stock_size(), self.card(card))
            }
            Some(card) => format!("closed, trump card {}", self.card(card)),
        }
    }

    /// All that the person may know, and their moves.
    fn table(&self, view: &View) -> String {
        let line = |title: &str, text: String| format!("  {title:<10} {text}\n");
        let score = |seat| match view.pending(seat) {
            0 => view.points(seat).to_string(),
            pending => format!("{} (+{pending} pending)", view.points(seat)),
        };
        let own = score(view.seat());
        let other = score(view.seat().other());

        let mut table = String::from("\n");
        table += &line("Points", format!("you {own}, {} {other}", self.opponent));
        table += &line("Stock", self.stock(view));
        if !view.opponent_known().is_empty() {
            table += &line("They hold", self.cards(view.opponent_known()));
        }
        if let Some(card) = view.led() {
            table += &line("They led", self.card(card));
        }
        table += &line("Your hand", self.cards(view.hand()));

        let mut moves = Vec::new();
        for (index, action) in view.legal_moves().iter().enumerate() {
            moves.push(format!("[{}] {}", index + 1, self.action(action)));
        }
        table + &line("Moves", moves.join("  "))
    }

    fn hint(&mut self, turn: &Turn, rng: &GameRng) -> String {
        // With a copy of the generator, asking twice gives the same hint.
        match self.adviser.choose(turn, &mut rng.clone()) {
            Ok(action) => format!("Hint: {}", self.action(action)),
            Err(forfeit) => forfeit.reason,
        }
    }

    fn tricks(&self, view: &View) -> String {
        let own = self.cards(view.won(view.seat()));
        let other = self.cards(view.won(view.seat().other()));
        format!("You won {own}; {} won {other}.", self.opponent)
    }
}

/// Reads a line from the keyboard. The end of the input means that the person has left.
fn listen(legal: MoveSet) -> Typed {
    let mut line = Vec::new();
    match std::io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        Ok(0) | Err(_) => Typed::Quit,
        Ok(_) => typed::read(&String::from_utf8_lossy(&line), legal),
    }
}

impl Bot for Person {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        if let Some(history) = turn.history() {
            self.catch_up(&history);
        }
        let view = turn.view();
        self.say(&self.table(&view));

        loop {
            self.say("> ");
            let answer = match listen(turn.legal_moves()) {
                Typed::Move(action) => return Ok(action),
                Typed::Quit => {
                    self.has_quit = true;
                    return Err(Forfeit::new("left the table"));
                }
                Typed::Help => typed::HELP.to_owned(),
                Typed::Hint => self.hint(turn, rng),
                Typed::Tricks => self.tricks(&view),
                Typed::Retry(message) => message,
            };
            self.say(&(answer + "\n"));
        }
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        self.catch_up(history);
        // The person does not forfeit because the adviser fails.
        self.adviser.finish(history).ok();
        self.told = 0;
        Ok(())
    }
}
