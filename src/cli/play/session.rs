//! One deal or one match between the person, in the first seat, and a bot.

use std::path::Path;

use serde_json::json;

use super::person::Person;
use crate::arena::{Dealer, Seated, referee};
use crate::bots::{Bot, Player};
use crate::error::Result;
use crate::game::match_chances::MATCH_POINTS;
use crate::game::record::{Occasion, Record};
use crate::game::{BySeat, Game, Seat};
use crate::store::Staged;
use crate::views::transcript::outcome_sentence;

pub struct Session {
    pub person: Person,
    pub opponent: Player,
    /// The bot that the opponent has made for this session.
    pub bot: Box<dyn Bot>,
    pub is_match: bool,
    /// In a match, the lead then alternates.
    pub bot_leads_first: bool,
}

impl Session {
    /// Plays to the end or until the person leaves, and returns the game points. The records are
    /// saved to `path` after each deal.
    pub fn play(mut self, dealer: &Dealer, path: &Path) -> Result<BySeat<u8>> {
        let names = BySeat(["you".to_owned(), self.person.opponent.clone()]);
        let mut score = BySeat([0; 2]);
        let mut records = String::new();

        for number in 0.. {
            let dealt = dealer.deal(number);
            let [own_rng, other_rng] = dealt.generators(Seat::P1);
            let BySeat([own, other]) = score;
            let mut deal = dealt.game.deal;
            deal.leader = deal.leader.flipped_if(self.bot_leads_first);
            let mut game = Game::new(dealer.rules, deal);
            let mut seats = BySeat([
                Seated {
                    bot: &mut self.person,
                    rng: own_rng,
                    match_score: self.is_match.then_some([own, other]),
                    clock: None,
                    whys: Vec::new(),
                },
                Seated {
                    bot: self.bot.as_mut(),
                    rng: other_rng,
                    match_score: self.is_match.then_some([other, own]),
                    clock: None,
                    whys: Vec::new(),
                },
            ]);
            let verdict = referee::play(&mut game, &mut seats);
            self.opponent.require_sound_features()?;

            // To the referee, leaving is a forfeit. The record shows an unfinished deal.
            if self.person.has_quit {
                game.state.board.outcome = None;
            }
            let match_score = self.is_match.then_some(score);
            let record = Record::of(&game, Occasion { bots: Some(names.clone()), match_score });
            records += &format!("{}\n", json!(record));
            Staged::holding(path, records.as_bytes())?.commit()?;
            if self.person.has_quit {
                break;
            }

            let outcome = verdict.outcome;
            score[outcome.winner] += outcome.game_points;
            if let Some(forfeit) = &verdict.forfeit {
                self.person.say(&format!("{} failed: {}\n", names[Seat::P2], forfeit.reason));
            }
            let sentence = outcome_sentence(outcome, &names).replacen("you wins", "You win", 1);
            let BySeat([own, other]) = game.state.points();
            self.person.say(&format!("\n{sentence} Points {own}:{other}.\n"));
            if !self.is_match || score[outcome.winner] >= MATCH_POINTS {
                break;
            }

            let BySeat([own, other]) = score;
            self.person.say(&format!("The match stands at {own}:{other}. Next deal.\n\n"));
        }
        Ok(score)
    }
}
