//! `schnap completions`

use clap::CommandFactory;

use super::Cli;
use super::output::Printer;
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(schnap completions bash)")]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, output: &Printer) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "schnap", &mut script);
        let script = String::from_utf8_lossy(&script);
        output.result(&serde_json::json!({ "script": script }), || script.to_string())
    }
}
