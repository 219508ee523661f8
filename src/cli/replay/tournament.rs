//! `schnap replay NAME`: a game of a stored tournament.

use std::path::Path;

use serde_json::json;

use super::Args;
use crate::analysis::difference::{Difference, first_difference};
use crate::analysis::replay::Replayer;
use crate::bots::Forfeit;
use crate::cli::global::{GlobalFlag, warn_of_no_effect};
use crate::cli::output::Printer;
use crate::error::Result;
use crate::game::Move;
use crate::game::record::Record;
use crate::input::unknown;
use crate::outside::BotConsole;
use crate::results::{Archive, GameFile, Pairing, SUMMARY};
use crate::stages::Context;
use crate::stages::tournament::again;
use crate::store::check_name;
use crate::views::transcript;

/// How many lost games of each pairing are listed.
const LOSSES_SHOWN: usize = 10;

/// The tournament that is meant by a name or by its folder. `None` if a file of records is meant.
pub fn find(context: &Context, given: &Path) -> Result<Option<Archive>> {
    let name = given.to_string_lossy();
    let is_name = check_name(&name).is_ok() && (!given.exists() || given.is_dir());
    if given.join(SUMMARY).is_file() || is_name && context.folder.tournament(&name).is_dir() {
        return Archive::open(&context.folder, &name).map(Some);
    }
    if !is_name || given.extension().is_some() {
        return Ok(None);
    }
    Err(unknown("tournament or file", &name, context.folder.names("tournaments", "")))
}

/// A game as it was played, if its moves were kept. Only a record has the reason for a forfeit.
fn kept(stored: &Archive, number: u64) -> Result<Option<Vec<Record>>> {
    let Some(deals) = stored.kept(&[stored.game(number)?])? else { return Ok(None) };
    if !stored.path(GameFile::Records).exists() {
        return Ok(Some(deals.iter().map(Record::from).collect()));
    }
    let mut records = Vec::new();
    stored.each_record(|game, record| {
        records.extend((game == number).then_some(record));
        Ok(())
    })?;
    Ok(Some(records))
}

fn list_losses(stored: &Archive, output: &Printer) -> Result<()> {
    let losses = stored.first_losses(LOSSES_SHOWN)?;
    let mut text = format!("It has {} games. Show one with --game N.\n", stored.games());
    for (Pairing { a, b, .. }, lost) in stored.pairings().iter().zip(&losses) {
        if lost.is_empty() {
            continue;
        }
        let numbers: Vec<String> = lost.iter().map(u64::to_string).collect();
        text += &format!("The first that {a} lost to {b}: {}\n", numbers.join(", "));
    }
    output.result(&json!({ "games": stored.games(), "first_losses": losses }), || text)
}

fn in_words(Difference { deal, trick, bot, was, now, .. }: &Difference, is_match: bool) -> String {
    let deal = if is_match { format!("deal {deal}, ") } else { String::new() };
    let deed = |action: &Option<Move>| match action {
        Some(action) => format!("played {action}"),
        None => "forfeited".into(),
    };
    format!(
        "The first move that differs is in {deal}trick {trick}: {bot} {} in the tournament, and \
         has now {}.\n",
        deed(was),
        deed(now)
    )
}

/// Why a deal was forfeited, if its record says so.
fn forfeit_in(record: &Record) -> Option<Forfeit> {
    let fault = record.other.get("forfeit")?;
    let mut forfeit = Forfeit::new(fault["reason"].as_str()?);
    forfeit.stderr = fault["stderr"].as_str().unwrap_or_default().into();
    Some(forfeit)
}

impl Args {
    /// `marked` is shown in the deal that it belongs to.
    fn show(
        &self,
        context: &Context,
        deals: Vec<Record>,
        marked: Option<&Difference>,
        output: &Printer,
    ) -> Result<()> {
        let replayer = Replayer { encoder: self.encoder(context)?, values: self.values };
        for (index, deal) in deals.into_iter().enumerate() {
            let (mut record, game) = replayer.replay(deal)?;
            let marked = marked.filter(|difference| difference.deal == index + 1);
            if output.json {
                if self.live {
                    record.other.insert("first_difference".into(), json!(marked));
                }
                output.json_line(&record)?;
                continue;
            }
            let trick = marked.map(|difference| difference.trick);
            output.text(&transcript::tell_marking(&game, &record.names(), trick))?;
            if let Some(forfeit) = forfeit_in(&record) {
                output.text(&format!("The reason: {forfeit}\n"))?;
            }
        }
        Ok(())
    }

    fn play_live(
        &self,
        context: &Context,
        stored: &Archive,
        number: u64,
        output: &Printer,
    ) -> Result<()> {
        let before = kept(stored, number)?;
        let mut attached = context.clone();
        attached.outside.bot_console = BotConsole::Attached;
        let again = again::live(&attached, stored, number)?;
        let difference = before.as_ref().and_then(|before| first_difference(before, &again.deals));

        let mut finding = match &difference {
            Some(difference) => in_words(difference, again.deals.len() > 1),
            None if !again.has_same_row => "It ended differently in the tournament.\n".into(),
            None if before.is_some() => "Every move is as in the tournament.\n".into(),
            None => "It ended as it did in the tournament.\n".into(),
        };
        if before.is_none() && !(again.has_same_row && again.has_same_files) {
            finding +=
                "Its moves were not kept, so they cannot be compared; --record keeps them.\n";
        }
        // Leaving the debugger forfeits the game, which needs no other explanation.
        let has_other_move = difference.as_ref().is_some_and(|difference| difference.now.is_some());
        if has_other_move && again.has_same_files {
            finding += "The bots' known files are unchanged. Does one keep state between games, \
                        or have dice of its own?\n";
        }

        self.show(context, again.deals, difference.as_ref(), output)?;
        if output.json {
            context.console.note(finding.trim_end());
            return Ok(());
        }
        output.text(&finding)
    }

    pub(super) fn of_tournament(
        &self,
        context: &Context,
        stored: &Archive,
        output: &Printer,
    ) -> Result<()> {
        let records = stored.path(GameFile::Records);
        if self.game.is_none() && records.exists() {
            return self.of_file(context, &records, output);
        }
        for flag in GlobalFlag::ALL {
            flag.warn_if_given(context, "the tournament's own settings are used");
        }
        let shows_steps = output.json && self.game.is_some();
        for (flag, is_given) in [("--values", self.values), ("--features", self.features.is_some())]
        {
            if is_given && !shows_steps {
                warn_of_no_effect(context, flag, "it is printed only with --game and --json");
            }
        }
        let Some(number) = self.game else { return list_losses(stored, output) };

        let number = number as u64;
        let stretch = stored.game(number)?;
        if !output.json {
            let [a, b] = stretch.names();
            output.text(&format!(
                "Game {number}: {a} against {b}, on deal {}.\n",
                stretch.round_of(number)
            ))?;
        }
        if self.live {
            return self.play_live(context, stored, number, output);
        }
        let deals = match kept(stored, number)? {
            Some(deals) => deals,
            None => {
                again::original(context, stored, &[stretch])?.iter().map(Record::from).collect()
            }
        };
        self.show(context, deals, None, output)
    }
}
