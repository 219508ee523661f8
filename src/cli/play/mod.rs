//! `schnap play`

mod entry;
mod person;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use serde_json::json;

use self::person::Person;
use super::output::Output;
use crate::arena::dealer::Dealer;
use crate::arena::referee::{self, Seated};
use crate::arena::round::MATCH_POINTS;
use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::game::record::{Occasion, Record};
use crate::game::{BySeat, Seat};
use crate::random::Purpose;
use crate::report::transcript::outcome_sentence;
use crate::stages::context::Context;
use crate::stages::players;
use crate::store::staged::Staged;

const EXAMPLES: &str = "\
Without --seed, the cards differ each time.

Examples:
  schnap play
  schnap play --bot rdeep --rules standard --match";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Your opponent
    #[arg(long, visible_alias = "against", default_value = "expert")]
    bot: String,
    /// Play a match to 7 game points instead of one deal
    #[arg(long = "match", visible_alias = "matches")]
    is_match: bool,
    /// The bot that gives hints
    #[arg(long, value_name = "BOT", default_value = "expert")]
    hints: String,
    /// Where to save the deals [default: the next free number in DIR/games]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let lineup =
            players::lineup(context, &[Spec::parse(&self.bot)?, Spec::parse(&self.hints)?])?;
        // A long spec would not fit the table's lines; name= gives a short one.
        let (mut bot, name) = (
            lineup.players[0].bot()?,
            Some(lineup.players[0].name())
                .filter(|name| name.len() <= 20)
                .unwrap_or("the bot")
                .to_owned(),
        );
        let (path, _claim) = match self.out {
            Some(path) => (path, None),
            None => context.folder.next_game().map(|(path, claim)| (path, Some(claim)))?,
        };
        require!(!path.exists(), "{} exists already; name another file with --out", path.display());
        Staged::new(&path)?;
        let seed =
            context.chosen_seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        let dealer = Dealer::new(lineup.rules, seed, Purpose::Tournament);
        let mut person = Person {
            opponent: name.clone(),
            adviser: lineup.players[1].bot()?,
            on_stderr: output.json,
            told: 0,
            has_quit: false,
        };
        person.say(&format!(
            "Schnapsen against {name} under {} rules (--seed {seed}). The first to 66 points wins.\n{}\n\n",
            lineup.rules,
            entry::HELP
        ));

        let (names, mut score, mut records) =
            (BySeat(["you".to_owned(), name]), BySeat([0; 2]), String::new());
        for number in 0.. {
            let dealt = dealer.deal(number);
            let (mut game, [own_rng, other_rng], [own, other]) =
                (dealt.game, dealt.generators(Seat::P1), score.0);
            let mut seats = BySeat([
                Seated { bot: &mut person, rng: own_rng, match_score: [own, other], clock: None },
                Seated {
                    bot: bot.as_mut(),
                    rng: other_rng,
                    match_score: [other, own],
                    clock: None,
                },
            ]);
            let verdict = referee::play(&mut game, &mut seats);
            if person.has_quit {
                game.state.board.outcome = None;
            }
            let record = Record::of(
                &game,
                Occasion { bots: Some(names.clone()), match_score: self.is_match.then_some(score) },
            );
            records += &format!("{}\n", json!(record));
            Staged::holding(&path, records.as_bytes())?.commit()?;
            if person.has_quit {
                break;
            }
            score[verdict.outcome.winner] += verdict.outcome.game_points;
            verdict.forfeit.iter().for_each(|forfeit| {
                person.say(&format!("{} failed: {}\n", names[Seat::P2], forfeit.reason))
            });
            let (sentence, [own, other]) = (
                outcome_sentence(verdict.outcome, &names).replacen("you wins", "You win", 1),
                game.state.points().0,
            );
            person.say(&format!("\n{sentence} Points {own}:{other}.\n"));
            if !self.is_match || score[verdict.outcome.winner] >= MATCH_POINTS {
                break;
            }
            person
                .say(&format!("The match stands at {}:{}. Next deal.\n\n", score.0[0], score.0[1]));
        }
        output.result(
            &json!({ "record": path.to_string_lossy(), "game_points": score, "seed": seed }),
            || {
                format!(
                    "\nGame points: you {}, {} {}. To see what was better: schnap analyze {}\n",
                    score.0[0],
                    names[Seat::P2],
                    score.0[1],
                    path.display()
                )
            },
        )
    }
}
