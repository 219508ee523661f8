//! `schnap merge`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::Output;
use crate::error::{Result, require};
use crate::input::names::unknown;
use crate::stages::context::Context;
use crate::stages::dataset;
use crate::stages::tournament::merge::{is_shard, merge};
use crate::store::document::meta_path;
use crate::store::folder::check_name;
use crate::store::shard::Shard;
use crate::store::staged::parent_of;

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

pub fn print_shard(shard: Shard, path: &Path, output: &Output) -> Result<()> {
    output.result(&json!({ "shard": shard, "path": path.to_string_lossy() }), || {
        format!(
            "Shard {shard} is in {}. When all are done: schnap merge {}\n",
            path.display(),
            parent_of(path).display()
        )
    })
}

/// The shards that one argument stands for.
fn shards_in(context: &Context, given: &Path) -> Result<Vec<PathBuf>> {
    let path =
        if given.exists() { given.into() } else { context.folder.shards(&given.to_string_lossy()) };
    if path.is_file() || is_shard(&path) {
        return Ok(vec![path]);
    }
    let entries = path.read_dir().map_err(|_| {
        unknown("shard or name", &given.to_string_lossy(), context.folder.names("shards", ""))
    })?;
    let is_finished = |path: &PathBuf| {
        !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    Ok(entries
        .flatten()
        .map(|entry| entry.path())
        .filter(is_finished)
        .filter(|path| is_shard(path) || meta_path(path).is_file())
        .collect())
}

impl Args {
    pub fn run(mut self, context: &Context, output: &Output) -> Result<()> {
        let name = self.name.as_deref().map(check_name).transpose()?;
        self.shards.extend(name.filter(|_| self.shards.is_empty()).map(PathBuf::from));
        let shards = self
            .shards
            .iter()
            .map(|given| shards_in(context, given))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let tournaments = shards.iter().filter(|path| is_shard(path)).count();
        require!(
            tournaments == 0 || tournaments == shards.len(),
            "some of these shards are foreign: merge a tournament and a dataset apart"
        );
        if tournaments == 0 {
            return super::dataset::print(
                &dataset::merge(context, &shards, self.out.as_deref())?,
                output,
            );
        }
        require!(self.out.is_none(), "--out is for datasets; a tournament takes --name and --dir");
        super::tournament::print(&merge(context, &shards, name)?, false, output)
    }
}
