//! `schnap merge`

use std::path::{Path, PathBuf};

use super::global::warn_of_no_effect;
use super::output::Printer;
use crate::error::{Result, require};
use crate::stages::tournament::merge::{is_shard, merge};
use crate::stages::{Context, dataset};
use crate::store::{check_name, shard};
use crate::views::outcomes::{of_dataset, of_tournament};

const EXAMPLES: &str = "\
Examples:
  schnap tournament --bots net,rdeep --name big --shard 1/2
  schnap tournament --bots net,rdeep --name big --shard 2/2
  schnap merge big
  schnap merge part1.csv part2.csv --out whole.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Shards, folders of shards, or a name in DIR/shards
    #[arg(required_unless_present = "name")]
    shards: Vec<PathBuf>,
    /// The merged tournament's name [default: that of the shards]
    #[arg(long)]
    name: Option<String>,
    /// The merged dataset's file [default: in DIR/datasets]
    #[arg(long, value_name = "FILE", conflicts_with = "name")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let name = self.name.as_deref();
        let mut shards = Vec::new();
        if let Some(name) = name {
            check_name(name)?;
            if self.shards.is_empty() {
                shards = shard::find(&context.folder, Path::new(name), is_shard)?;
            }
        }
        for given in &self.shards {
            shards.extend(shard::find(&context.folder, given, is_shard)?);
        }

        let is_tournament = shards.iter().any(|path| is_shard(path));
        if !is_tournament {
            if name.is_some() && !self.shards.is_empty() {
                warn_of_no_effect(context, "--name", "a merged dataset is named with --out");
            }
            let dataset = dataset::merge(context, &shards, self.out.as_deref())?;
            return output.show(of_dataset(&dataset));
        }

        require!(
            shards.iter().all(|path| is_shard(path)),
            "some of these shards are foreign: merge a tournament and a dataset apart"
        );
        require!(self.out.is_none(), "--out is for datasets; a tournament takes --name and --dir");
        let played = merge(context, &shards, name)?;
        output.show(of_tournament(&played, false))
    }
}
