//! `schnap clean`

use indicatif::DecimalBytes;
use serde_json::{Value, json};

use super::output::Printer;
use crate::error::{Result, failed};
use crate::render::{Sheet, row};
use crate::stages::Context;
use crate::store::{Cleaned, Cleaning, Clutter, Removable};

const EXAMPLES: &str = "\
Models, rankings, tournaments, shards and your own files always stay, and so does whatever a run
is using.

Examples:
  schnap clean                    Show what can go
  schnap clean --yes              Remove it
  schnap clean --backups --yes    Remove the backups too";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The same as --backups
    #[arg(value_parser = ["backups"], value_name = "backups", hide_possible_values = true)]
    named: Option<String>,
    /// Remove what is shown
    #[arg(long, short, visible_alias = "remove")]
    yes: bool,
    /// Take in the backups of replaced results, which may be their only copies
    #[arg(long)]
    backups: bool,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let cleaning = Cleaning { remove: self.yes, backups: self.backups || self.named.is_some() };
        let cleaned = cleaning.run(&context.folder)?;

        let item_json = |item: &Removable| json!({ "kind": item.kind, "path": item.path.to_string_lossy(), "bytes": item.bytes });
        let items: Vec<Value> = cleaned.items.iter().map(item_json).collect();
        let result = json!({
            "removed": cleaning.remove,
            "items": items,
            "bytes": cleaned.bytes(),
            "in_use": cleaned.in_use,
            "kept_backup_bytes": cleaned.kept_backup_bytes,
        });
        output.result(&result, || readable(context, cleaning, &cleaned))?;

        if !cleaned.failures.is_empty() {
            return Err(failed!(
                "these could not be removed; check their permissions:\n  {}",
                cleaned.failures.join("\n  ")
            ));
        }
        Ok(())
    }
}

fn readable(context: &Context, cleaning: Cleaning, cleaned: &Cleaned) -> String {
    let rows = cleaned.items.iter().map(|item| {
        let size = DecimalBytes(item.bytes).to_string();
        row![item.kind.name(), size, item.path.display().to_string()]
    });
    let sheet = Sheet::new(["what", "size", "path"], rows);
    let total = DecimalBytes(cleaned.bytes());

    let mut text = if cleaned.items.is_empty() {
        format!("Nothing to remove in {}.\n", context.folder.0.display())
    } else if cleaning.remove {
        format!("{sheet}\nRemoved {total}.\n")
    } else {
        format!("{sheet}\n{total} can go. Nothing was removed; add --yes to do so.\n")
    };

    let is_resumable =
        |item: &Removable| matches!(item.kind, Clutter::UnfinishedRun | Clutter::Checkpoint);
    if !cleaning.remove && cleaned.items.iter().any(is_resumable) {
        text += "An unfinished run or a checkpoint cannot be resumed once it is removed.\n";
    }
    if cleaned.in_use > 0 {
        text += &format!("Left alone because a run may be using them: {}.\n", cleaned.in_use);
    }
    if cleaned.kept_backup_bytes > 0 {
        let size = DecimalBytes(cleaned.kept_backup_bytes);
        text += &format!("The backups take {size}; add --backups to take them in.\n");
    }
    text
}
