//! `schnap play`

mod person;
mod session;
mod typed;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use serde_json::json;

use self::person::Person;
use self::session::Session;
use super::global::GlobalFlag;
use super::output::Printer;
use crate::arena::Dealer;
use crate::bots::Spec;
use crate::error::{Result, require};
use crate::game::BySeat;
use crate::game::position::Side;
use crate::random::Purpose;
use crate::stages::{Context, players};
use crate::store::Staged;

/// A longer name would not fit the table's lines; `name=` gives a bot a short one.
const LONGEST_NAME: usize = 20;

const EXAMPLES: &str = "\
Without --seed, the cards differ each time.

Examples:
  schnap play
  schnap play --bot champion --rules standard --match";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Your opponent
    #[arg(long, default_value = "expert")]
    bot: String,
    /// Play a match to 7 game points instead of one deal
    #[arg(long = "match")]
    is_match: bool,
    /// Who leads the first trick: me or opponent [default: drawn by lot]
    #[arg(long, value_name = "PLAYER")]
    leader: Option<Side>,
    /// The bot that gives hints
    #[arg(long, value_name = "BOT", default_value = "expert")]
    hints: String,
    /// Where to save the deals [default: the next free number in DIR/games]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// A seed that differs each time, and is short enough to type again.
fn any_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        GlobalFlag::Fresh.warn_if_given(context, "a game is never reused");
        let specs = [Spec::parse(&self.bot)?, Spec::parse(&self.hints)?];
        let lineup = players::lineup(context, &specs)?;
        let opponent = &lineup.players[0];
        let adviser = &lineup.players[1];
        let name = if opponent.name().len() <= LONGEST_NAME { opponent.name() } else { "the bot" };
        let bot = opponent.bot()?;

        let _claim;
        let path;
        match self.out {
            Some(out) => path = out,
            None => (path, _claim) = context.folder.next_game()?,
        }
        require!(!path.exists(), "{} exists already; name another file with --out", path.display());
        // Better to find out now than after the game that the file cannot be written.
        Staged::new(&path)?;

        let seed = context.chosen_seed.unwrap_or_else(any_seed);
        let person = Person {
            opponent: name.to_owned(),
            adviser: adviser.bot()?,
            on_stderr: output.json,
            told: 0,
            has_quit: false,
        };
        person.say(&format!(
            "Schnapsen against {name} under {} rules (--seed {seed}). \
             The first to 66 points wins.\n{}\n\n",
            lineup.rules,
            typed::PROMPT
        ));

        let dealer = Dealer::new(lineup.rules, seed, Purpose::Tournament);
        let bot_leads_first = match self.leader {
            Some(leader) => leader == Side::Opponent,
            None => dealer.spare_generator(0).below(2) == 1,
        };
        let is_match = self.is_match;
        let session =
            Session { person, opponent: opponent.clone(), bot, is_match, bot_leads_first };
        let score = session.play(&dealer, &path)?;

        let result =
            json!({ "record": path.to_string_lossy(), "game_points": score, "seed": seed });
        output.result(&result, || {
            let BySeat([own, other]) = score;
            format!(
                "\nGame points: you {own}, {name} {other}. \
                 To see what was better: schnap analyze {}\n",
                path.display()
            )
        })
    }
}
