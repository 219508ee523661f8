//! The command line: it parses, calls a stage and prints. A stage's flags come from its keys, and
//! each other command has a file.

mod analyze;
mod bots;
mod check;
mod clean;
mod completions;
mod examples;
mod features;
mod global;
mod init;
mod inspect;
mod licenses;
mod merge;
mod output;
mod play;
mod power;
mod replay;
mod report;
mod run;
mod signals;
mod stage_flags;

use crate::stages::AdviceSettings;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::global::{Global, GlobalFlag};
use self::output::Printer;
use self::stage_flags::{StageFlags, without_flag};
use crate::error::{Error, Result};
use crate::stages::{
    ChampionSettings, Context, CriticSettings, DatasetSettings, EvolutionSettings,
    ExplanationSettings, ExploitSettings, ImitationSettings, IterationSettings, RankingSettings,
    SelfPlaySettings, TournamentSettings, TrainingSettings,
};

const EXAMPLES: &str = "\
Examples:
  schnap train --features top11     Rank the features, then train a network on the best eleven
  schnap rank --rfe                 Show that ranking
  schnap tournament --games 1000    Play the baselines and your models against each other";

/// Commands that serve one job, under a heading of the help.
struct CommandGroup {
    heading: &'static str,
    commands: &'static [&'static str],
}

/// Every command is in exactly one of these.
const GROUPS: &[CommandGroup] = &[
    CommandGroup { heading: "Compare bots", commands: &["tournament", "exploit", "power", "bots"] },
    CommandGroup {
        heading: "Find out why",
        commands: &["advise", "explain", "replay", "analyze", "play"],
    },
    CommandGroup {
        heading: "Learn from games",
        commands: &["features", "dataset", "rank", "train", "inspect"],
    },
    CommandGroup {
        heading: "Train in other ways",
        commands: &["selfplay", "iterate", "imitate", "evolve", "critic", "champion"],
    },
    CommandGroup { heading: "Run a study and write it up", commands: &["init", "run", "report"] },
    CommandGroup {
        heading: "Housekeeping",
        commands: &["merge", "clean", "check", "completions", "licenses", "help"],
    },
];

/// Experiments with Schnapsen bots: datasets, feature rankings, models and tournaments with sound
/// statistics.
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
    #[command(after_help = examples::DATASET)]
    Dataset(StageFlags<DatasetSettings>),
    /// Rank features by how much they tell about who wins
    #[command(after_help = examples::RANK)]
    Rank(Box<StageFlags<RankingSettings>>),
    /// Train a model that can play as ml:NAME
    #[command(after_help = examples::TRAIN)]
    Train(Box<StageFlags<TrainingSettings>>),
    /// Play bots against each other and test the differences
    #[command(after_help = examples::TOURNAMENT)]
    Tournament(StageFlags<TournamentSettings>),
    /// Measure how much a bot loses to an opponent that has learned its habits
    #[command(after_help = examples::EXPLOIT, mut_arg("bot", without_flag))]
    Exploit(StageFlags<ExploitSettings>),
    /// Find short rules that make a bot win more, and prove each in real games
    #[command(after_help = examples::ADVISE, mut_arg("bot", without_flag))]
    Advise(StageFlags<AdviceSettings>),
    /// Say why a bot of a tournament wins or loses, and show its worst decisions
    #[command(after_help = examples::EXPLAIN, mut_arg("tournament", without_flag))]
    Explain(StageFlags<ExplanationSettings>),
    /// Train generations of models, each on the games of those before
    #[command(after_help = examples::ITERATE)]
    Iterate(Box<StageFlags<IterationSettings>>),
    /// Train a network by playing against itself
    #[command(after_help = examples::SELFPLAY)]
    Selfplay(StageFlags<SelfPlaySettings>),
    /// Train the network by which `tournament --luck` judges positions
    #[command(after_help = examples::CRITIC)]
    Critic(StageFlags<CriticSettings>),
    /// Train the networks of the bot `champion`
    #[command(after_help = examples::CHAMPION)]
    Champion(StageFlags<ChampionSettings>),
    /// Learn which card a teacher plays, as trees or rules
    #[command(after_help = examples::IMITATE)]
    Imitate(StageFlags<ImitationSettings>),
    /// Breed a search bot's heuristic with a genetic algorithm
    #[command(after_help = examples::EVOLVE)]
    Evolve(StageFlags<EvolutionSettings>),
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
    /// Show a game trick by trick, play it again to debug a bot, or check recorded games
    Replay(replay::Args),
    /// Value each move of a position, or find the blunders in a game
    Analyze(analyze::Args),
    /// Play against a bot yourself
    Play(play::Args),
    /// Join the shards of a tournament or a dataset
    Merge(merge::Args),
    /// Show or remove what can be made again: cached datasets and leftovers
    Clean(clean::Args),
    /// List the bots and their options, or test one
    Bots(bots::Args),
    /// List the features and their sets
    Features,
    /// Print a script that completes commands and flags in your shell
    Completions(completions::Args),
    /// Print the licences of schnap, of its font and of the libraries in it
    Licenses,
}

impl Command {
    /// What to add to the word "interrupted".
    fn resume_hint(&self) -> &'static str {
        match self {
            Self::Tournament(_) => "; go on with the same command and --resume",
            Self::Run(_)
            | Self::Critic(_)
            | Self::Champion(_)
            | Self::Selfplay(_)
            | Self::Exploit(_)
            | Self::Iterate(_) => "; the same command goes on from here",
            _ => "",
        }
    }

    /// Whether it plays no game and computes nothing that could be stored and reused.
    fn plays_nothing(&self) -> bool {
        matches!(
            self,
            Self::Inspect(_)
                | Self::Power(_)
                | Self::Report(_)
                | Self::Merge(_)
                | Self::Clean(_)
                | Self::Features
                | Self::Completions(_)
                | Self::Licenses
        )
    }

    /// Whether it starts by removing what killed runs left. `clean` removes only when it is asked.
    fn sweeps(&self) -> bool {
        !matches!(
            self,
            Self::Clean(_)
                | Self::Power(_)
                | Self::Features
                | Self::Completions(_)
                | Self::Licenses
        )
    }

    fn run(self, context: &Context, output: &Printer) -> Result<()> {
        match self {
            Self::Dataset(flags) => flags.run(context, output),
            Self::Rank(flags) => flags.run(context, output),
            Self::Train(flags) => flags.run(context, output),
            Self::Tournament(flags) => flags.run(context, output),
            Self::Explain(flags) => flags.run(context, output),
            Self::Exploit(flags) => flags.run(context, output),
            Self::Advise(flags) => flags.run(context, output),
            Self::Replay(args) => args.run(context, output),
            Self::Iterate(flags) => flags.run(context, output),
            Self::Selfplay(flags) => flags.run(context, output),
            Self::Critic(flags) => flags.run(context, output),
            Self::Champion(flags) => flags.run(context, output),
            Self::Imitate(flags) => flags.run(context, output),
            Self::Evolve(flags) => flags.run(context, output),
            Self::Inspect(args) => args.run(context, output),
            Self::Power(args) => args.run(context, output),
            Self::Run(args) => args.run(context, output),
            Self::Init(args) => args.run(output),
            Self::Report(args) => args.run(context, output),
            Self::Check(args) => args.run(context, output),
            Self::Analyze(args) => args.run(context, output),
            Self::Play(args) => args.run(context, output),
            Self::Merge(args) => args.run(context, output),
            Self::Clean(args) => args.run(context, output),
            Self::Bots(args) => args.run(context, output),
            Self::Completions(args) => args.run(output),
            Self::Features => features::run(output),
            Self::Licenses => licenses::run(output),
        }
    }
}

/// The layout of `schnap --help`. Left to itself, clap puts all commands in one long list.
fn help_template(cli: &clap::Command) -> String {
    let title = cli.get_styles().get_header();
    let literal = cli.get_styles().get_literal();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for CommandGroup { heading, commands } in GROUPS {
        template += &format!("{title}{heading}:{title:#}\n");
        for name in *commands {
            let about = match cli.find_subcommand(name).and_then(clap::Command::get_about) {
                Some(about) => about.to_string(),
                // clap adds `help` only when it parses.
                None => "Print this list, or the flags of one command".into(),
            };
            template += &format!("  {literal}{name:12}{literal:#} {about}\n");
        }
        template += "\n";
    }
    template + &format!("{title}Everywhere:{title:#}\n{{options}}{{after-help}}")
}

/// Reads the arguments. On a fault in them, or after `--help`, it prints and exits.
fn parse(arguments: impl IntoIterator<Item = OsString>) -> Cli {
    let plain = Cli::command();
    let template = help_template(&plain);
    let mut matches = plain.help_template(template).get_matches_from(arguments);
    Cli::from_arg_matches_mut(&mut matches)
        .unwrap_or_else(|error| error.format(&mut Cli::command()).exit())
}

fn run(Cli { command, global }: Cli) -> Result<()> {
    signals::handle(command.resume_hint());
    let context = global.context()?;

    if command.plays_nothing() {
        for flag in GlobalFlag::ALL {
            flag.warn_if_given(&context, "this command plays no games and trains nothing");
        }
    }
    if matches!(command, Command::Explain(_)) {
        GlobalFlag::Fresh.warn_if_given(&context, "an explanation is always made anew");
    }
    if command.sweeps() {
        context.folder.sweep();
    }
    command.run(&context, &Printer { json: global.json })?;
    context.outside.warn_of_unused(&context.console);
    Ok(())
}

/// Runs the command with these arguments, the first being its name. Returns its exit code.
pub fn run_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = run(parse(arguments));
    crate::outside::python::pool::close();
    let Err(error) = outcome else { return 0 };
    let line = format!("error: {error}");
    writeln!(std::io::stderr(), "{}", crate::platform::text_for(&std::io::stderr(), &line)).ok();
    match error {
        Error::Input(_) => 2,
        _ => 1,
    }
}

/// Runs the `schnap` command with this process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(run_with(std::env::args_os()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_exactly_one_group_of_the_help() {
        let mut cli = Cli::command();
        cli.build();
        let mut commands: Vec<&str> = cli.get_subcommands().map(clap::Command::get_name).collect();
        let mut grouped: Vec<&str> =
            GROUPS.iter().flat_map(|group| group.commands).copied().collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands, "put a new command into `GROUPS`");
    }
}
