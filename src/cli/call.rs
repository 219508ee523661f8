//! Runs a stage's command for another front end, and hands back what it would print.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::output::{Printer, Shown};
use super::stage_flags::StageFlags;
use super::{dataset, exploit, global, rank, run, tournament, train};
use crate::error::{Error, Result};
use crate::input::names::unknown;
use crate::stages::context::Context;

pub struct Called {
    pub json: Value,
    pub text: String,
    /// The error of a command that showed its result and then failed, as on a missed gate.
    pub failure: Option<Error>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StudyKeys {
    study: String,
    #[serde(default)]
    quick: bool,
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    require_claims: bool,
}

fn dispatch(
    command: &str,
    keys: &Map<String, Value>,
    others: &[&str],
    context: &Context,
    printer: &Printer,
) -> Result<()> {
    match command {
        "dataset" => {
            dataset::Args { flags: StageFlags::of_keys(keys, others)? }.run(context, printer)
        }
        "rank" => rank::Args { flags: StageFlags::of_keys(keys, others)? }.run(context, printer),
        "train" => train::Args { flags: StageFlags::of_keys(keys, others)? }.run(context, printer),
        "tournament" => {
            tournament::Args { flags: StageFlags::of_keys(keys, others)? }.run(context, printer)
        }
        "exploit" => {
            exploit::Args { flags: StageFlags::of_keys(keys, others)? }.run(context, printer)
        }
        "run" => {
            let StudyKeys { study, quick, dry_run, require_claims } =
                crate::input::json::from_loose_value(keys.clone().into())?;
            run::Args { study, quick, dry_run, require_claims }.run(context, printer)
        }
        other => Err(unknown(
            "stage",
            other,
            ["dataset", "rank", "train", "tournament", "exploit", "run"],
        )),
    }
}

/// `others` are the keys that the caller has dealt with, for the hint after a misspelt one.
pub fn call(
    command: &str,
    keys: &Map<String, Value>,
    others: &[&str],
    context: &Context,
) -> Result<Called> {
    context.folder.sweep();
    let printer = Printer::keeping();
    let outcome = dispatch(command, keys, others, context, &printer);
    match printer.into_kept() {
        Some(Shown { json, text }) => {
            global::warn_of_unused_bot_flags(context);
            Ok(Called { json, text, failure: outcome.err() })
        }
        None => Err(outcome.expect_err("a stage that succeeds shows its result")),
    }
}
