//! The command line: a file for each subcommand, which parses, calls a stage and prints.

mod analyze;
mod bots;
mod check;
mod completions;
mod dataset;
mod evolve;
mod features;
mod global;
mod imitate;
mod init;
mod inspect;
mod iterate;
mod merge;
mod output;
mod play;
mod power;
mod rank;
mod replay;
mod report;
mod run;
mod selfplay;
mod tournament;
mod train;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::global::Global;
use self::output::Output;
use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  schnap train --features top11     Rank the features, then train a network on the best eleven
  schnap rank --rfe                 Show that ranking
  schnap tournament --games 1000    Play the baselines and your models against each other";

/// Experiments with Schnapsen bots: datasets, feature rankings, models and tournaments with sound statistics.
#[derive(Parser)]
#[command(name = "schnap", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Watch games and write a table of features
    Dataset(dataset::Args),
    /// Rank features by how much they tell about who wins
    Rank(rank::Args),
    /// Train a model that can play as ml:NAME
    Train(train::Args),
    /// Play bots against each other and test the differences
    Tournament(tournament::Args),
    /// Train generations of models, each on the games of those before
    Iterate(iterate::Args),
    /// Train a network by playing against itself
    Selfplay(selfplay::Args),
    /// Learn which card a teacher plays, as trees or rules
    Imitate(imitate::Args),
    /// Breed a search bot's heuristic with a genetic algorithm
    Evolve(evolve::Args),
    /// Print a model's tree or rules, and draw its tree or weights
    Inspect(inspect::Args),
    /// Tell how many games it takes to show a difference
    Power(power::Args),
    /// Run a whole study from a TOML file, with a report
    Run(run::Args),
    /// Write a study's file, to edit
    Init(init::Args),
    /// Write a page of plots and tables from the stored results
    Report(report::Args),
    /// Rerun the regression study and fail if a figure moved
    Check(check::Args),
    /// Check recorded games, or show one trick by trick
    Replay(replay::Args),
    /// Value each move of a position, or find the blunders in a game
    Analyze(analyze::Args),
    /// Play against a bot yourself
    Play(play::Args),
    /// Join the shards of a tournament or a dataset
    Merge(merge::Args),
    /// List the bots and their options, or test one
    Bots(bots::Args),
    /// List the features and their sets
    Features,
    /// Print a script that completes commands and flags in your shell
    Completions(completions::Args),
}

fn run(cli: Cli) -> Result<()> {
    let (context, output) = (&cli.global.context()?, &Output { json: cli.global.json });
    let hint = match cli.command {
        Command::Tournament(_) => "; go on with the same command and --resume",
        Command::Run(_) | Command::Selfplay(_) | Command::Iterate(_) => {
            "; the same command goes on from here"
        }
        _ => "",
    };
    let interrupted = move || {
        writeln!(std::io::stderr(), "\ninterrupted{hint}").ok();
        crate::store::temporary::abandon_all(130)
    };
    // Without the handler, Ctrl-C only leaves a temporary file behind.
    ctrlc::set_handler(interrupted).ok();
    match cli.command {
        Command::Dataset(args) => args.run(context, output),
        Command::Rank(args) => args.run(context, output),
        Command::Train(args) => args.run(context, output),
        Command::Tournament(args) => args.run(context, output),
        Command::Replay(args) => args.run(context, output),
        Command::Iterate(args) => args.run(context, output),
        Command::Selfplay(args) => args.run(context, output),
        Command::Imitate(args) => args.run(context, output),
        Command::Evolve(args) => args.run(context, output),
        Command::Inspect(args) => args.run(context, output),
        Command::Power(args) => args.run(output),
        Command::Run(args) => args.run(context, output),
        Command::Init(args) => args.run(output),
        Command::Report(args) => args.run(context, output),
        Command::Check(args) => args.run(context, output),
        Command::Analyze(args) => args.run(context, output),
        Command::Play(args) => args.run(context, output),
        Command::Merge(args) => args.run(context, output),
        Command::Bots(args) => args.run(context, output),
        Command::Completions(args) => args.run(output),
        Command::Features => features::run(output),
    }
}

/// Runs the `schnap` command with this process's arguments.
pub fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    writeln!(std::io::stderr(), "error: {error}").ok();
    ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
}
