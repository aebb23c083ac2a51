//! The command line: a file for each subcommand.

mod attach;
mod bench;
mod classify;
mod compare;
mod completions;
mod design;
mod fcm;
mod fuzzy;
mod invocation;
mod learn;
mod list;
mod new;
mod open;
mod options;
mod output;
mod progress;
mod report;
mod reproduce;
mod run;
mod search;
mod serve;
mod show;
mod summary;
mod sweep;
mod warnings;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::catalog::Registry;
use crate::engine::Result;

/// A terminal workbench for watching, debugging and teaching adaptive agents.
///
/// With no command, it opens on a list of worlds and saves.
#[derive(Parser)]
#[command(name = "animat", version, max_term_width = 100, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    screen: open::ScreenArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Open a world, a save or a demonstration in the workbench, paused
    Open(open::Args),
    /// Reopen the latest autosave, with its history
    Resume(open::ScreenArgs),
    /// Host a world in real time, for people to join and leave
    Serve(serve::Args),
    /// Join a world that is being served
    Attach(attach::Args),
    /// Run a world with no screen, then print a summary
    Run(run::Args),
    /// Teach a mind from the demonstrations in traces, and save it
    Learn(learn::Args),
    /// Learn rules from a table of examples, measure them, and predict new rows
    Classify(classify::Args),
    /// Write a commented file to start from: a grid world, a maze, rules or a cognitive map
    New(new::Args),
    /// Check and describe a world, mind, save or trace
    Show(show::Args),
    /// List the built-in worlds, minds and experiments
    List(list::Args),
    /// Run every combination of some settings on several seeds
    Sweep(sweep::Args),
    /// Sum up sweeps: intervals, learning curves, significance tests, CSV or a figure
    Report(report::Args),
    /// Find good parameters, dropping poor ones early, and write them as a mind file
    Search(search::Args),
    /// Rerun published experiments, and set our figures beside theirs
    Reproduce(reproduce::Args),
    /// Measure this machine's speed on each hot path
    Bench(bench::Args),
    /// Measure how alike the behaviours in some traces are
    Compare(compare::Args),
    /// Run, study, merge or fit a fuzzy cognitive map
    Fcm(fcm::Args),
    /// Run, plot or convert a fuzzy rule base
    Fuzzy(fuzzy::Args),
    /// Print shell completions
    Completions(completions::Args),
}

impl Registry {
    /// Runs the whole `animat` command line with these worlds and minds, and returns its exit status.
    ///
    /// `args` starts with the program's name, as [`std::env::args_os`] does. Call it once in a process: it takes
    /// over signals and the terminal, and `--help` exits.
    pub fn main(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        match self.try_main(args) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                output::say("error", &error);
                ExitCode::from(error.exit_status())
            }
        }
    }

    /// The same as [`main`](Self::main), but an error is returned and not printed.
    pub fn try_main(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Result<()> {
        let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
        invocation::note(&args);
        warnings::install();
        dispatch(self, Cli::parse_from(args))
    }
}

/// The command line with the built-in worlds and minds.
pub fn main() -> ExitCode {
    Registry::default().main(std::env::args_os())
}

fn dispatch(registry: &Registry, cli: Cli) -> Result<()> {
    match cli.command {
        None => open::start_page(registry, &cli.screen),
        Some(Command::Open(args)) => open::run(registry, &args),
        Some(Command::Resume(args)) => open::resume(registry, &args),
        Some(Command::Serve(args)) => serve::run(registry, &args),
        Some(Command::Attach(args)) => attach::run(&args),
        Some(Command::Run(args)) => run::run(registry, &args),
        Some(Command::Learn(args)) => learn::run(registry, &args),
        Some(Command::Classify(args)) => classify::run(registry, &args),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Show(args)) => show::run(registry, &args),
        Some(Command::List(args)) => list::run(registry, &args),
        Some(Command::Sweep(args)) => sweep::run(registry, &args),
        Some(Command::Report(args)) => report::run(&args),
        Some(Command::Search(args)) => search::run(registry, &args),
        Some(Command::Reproduce(args)) => reproduce::run(registry, &args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::Fcm(args)) => fcm::run(registry, &args),
        Some(Command::Fuzzy(args)) => fuzzy::run(registry, &args),
        Some(Command::Completions(args)) => completions::run(&args),
    }
}
