//! The person at the terminal, as a bot. Like any bot, they are shown only their own view.

use std::io::{BufRead, IsTerminal, Read, Write};

use super::entry::{self, Entry};
use crate::bots::{Bot, Forfeit};
use crate::game::{Card, CardSet, History, Move, MoveKind, Suit, Turn, View};
use crate::random::GameRng;

pub struct Person {
    pub opponent: String,
    pub adviser: Box<dyn Bot>,
    /// With `--json`, the table goes to stderr.
    pub on_stderr: bool,
    /// How many moves of the deal they have been told.
    pub told: usize,
    pub has_quit: bool,
}

impl Person {
    pub fn say(&self, text: &str) {
        // If nobody is reading, the end of the input stops the game.
        drop(if self.on_stderr {
            std::io::stderr().write_all(text.as_bytes())
        } else {
            write!(std::io::stdout(), "{text}").and_then(|()| std::io::stdout().flush())
        });
    }

    fn card(&self, card: Card) -> String {
        let text = format!("{}{}", card.rank(), ["♣", "♦", "♥", "♠"][card.suit() as usize]);
        let has_colour = !self.on_stderr
            && std::io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none();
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

    fn catch_up(&mut self, history: &History) {
        for (view, action) in history.steps().skip(self.told) {
            let name = |is_own: bool| if is_own { "You" } else { &self.opponent };
            let deed = match (action.kind(), view.led()) {
                (MoveKind::Exchange, _) => {
                    format!("exchanged the jack for {}.", self.card(view.board.trump_card))
                }
                (MoveKind::Close, _) => "closed the stock.".into(),
                (MoveKind::Marry(card), _) => format!(
                    "declared a marriage for {} and led {}.",
                    view.board.marriage_points(card.suit()),
                    self.card(card)
                ),
                (MoveKind::Play(card), None) => format!("led {}.", self.card(card)),
                (MoveKind::Play(card), Some(lead)) => {
                    let taker = view
                        .leader()
                        .flipped_if(CardSet::beating(lead, view.trump()).contains(card));
                    format!(
                        "played {}. {} took the trick (+{}).",
                        self.card(card),
                        name(taker == view.seat()),
                        lead.points() + card.points()
                    )
                }
            };
            self.say(&format!("{} {deed}\n", name(view.to_move() == view.seat())));
            self.told += 1;
        }
    }

    fn table(&self, view: &View) -> String {
        let score = |seat| match view.pending(seat) {
            0 => view.points(seat).to_string(),
            pending => format!("{} (+{pending} pending)", view.points(seat)),
        };
        let stock = match view.face_up() {
            None => format!("used up; trumps are {}", ["♣", "♦", "♥", "♠"][view.trump() as usize]),
            Some(card) if view.is_stock_open() => {
                format!("{} cards, trump card {}", view.stock_size(), self.card(card))
            }
            Some(card) => format!("closed, trump card {}", self.card(card)),
        };
        let moves = (1..)
            .zip(view.legal_moves().iter())
            .map(|(number, action)| format!("[{number}] {}", self.action(action)));
        let lines = [
            Some((
                "Points",
                format!(
                    "you {}, {} {}",
                    score(view.seat()),
                    self.opponent,
                    score(view.seat().other())
                ),
            )),
            Some(("Stock", stock)),
            (!view.opponent_known().is_empty())
                .then(|| ("They hold", self.cards(view.opponent_known()))),
            view.led().map(|card| ("They led", self.card(card))),
            Some(("Your hand", self.cards(view.hand()))),
            Some(("Moves", moves.collect::<Vec<_>>().join("  "))),
        ];
        format!(
            "\n{}",
            lines
                .iter()
                .flatten()
                .map(|(name, text)| format!("  {name:<10} {text}\n"))
                .collect::<String>()
        )
    }
}

fn typed_line() -> Option<String> {
    let mut line = Vec::new();
    let length = std::io::stdin().lock().take(1024).read_until(b'\n', &mut line).ok()?;
    (length > 0).then(|| String::from_utf8_lossy(&line).into())
}

impl Bot for Person {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        turn.history().iter().for_each(|history| self.catch_up(history));
        let view = turn.view();
        self.say(&self.table(&view));
        loop {
            self.say("> ");
            let answer = match typed_line()
                .map_or(Entry::Quit, |line| entry::read(&line, turn.legal_moves()))
            {
                Entry::Move(action) => return Ok(action),
                Entry::Quit => {
                    self.has_quit = true;
                    return Err(Forfeit::new("left the table"));
                }
                Entry::Hint => self
                    .adviser
                    .choose(turn, &mut rng.clone())
                    .map(|action| format!("Hint: {}", self.action(action)))
                    .unwrap_or_else(|forfeit| forfeit.reason),
                Entry::Tricks => format!(
                    "You won {}; {} won {}.",
                    self.cards(view.won(view.seat())),
                    self.opponent,
                    self.cards(view.won(view.seat().other()))
                ),
                Entry::Retry(message) => message,
            };
            self.say(&(answer + "\n"));
        }
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        self.catch_up(history);
        // An adviser's breakdown is not the person's.
        self.adviser.finish(history).ok();
        self.told = 0;
        Ok(())
    }
}
