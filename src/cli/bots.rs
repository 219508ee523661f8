//! `schnap bots`

use serde_json::json;

use super::output::Output;
use crate::bots::registry::BOTS;
use crate::error::Result;
use crate::report::sheet::{Sheet, row};

const SYNTAX: &str = "\
Write a bot as name[:value][:key=value…], such as rdeep:samples=8:depth=4 or ml:top11; a bare value sets the first option.
A+B lets A play phase one and B phase two. Any bot takes name=. A value in double quotes may hold , : + and spaces.
";

pub fn run(output: &Output) -> Result<()> {
    output.result(&json!({ "bots": BOTS }), || {
        let rows = BOTS.iter().flat_map(|bot| {
            let options = bot
                .options
                .iter()
                .map(|option| row![format!("  {}={}", option.key, option.default), format!("  {}", option.meaning)]);
            [row![bot.name, bot.meaning]].into_iter().chain(options)
        });
        format!("{}\n{SYNTAX}", Sheet::new(["bot and options", "meaning"], rows))
    })
}
