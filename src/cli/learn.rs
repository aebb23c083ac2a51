//! `animat learn`

use std::path::PathBuf;

use super::options::WorldArgs;
use super::output;
use super::summary::{self, Summary};
use crate::catalog::check_output;
use crate::engine::{Error, Result};
use crate::lab::learn::{Lessons, learn};
use crate::store::Format;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Traces to learn from, in order
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// Learn from every decision of the focus agent's role, not only from those that a driver made
    #[arg(long)]
    all: bool,
    /// Write the world with its taught mind
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.world.frozen {
        return Err(Error::new("a frozen mind would learn nothing").in_flag("--frozen"));
    }
    if args.world.driver().is_some() {
        return Err(Error::new("`learn` reads traces; to learn from a driver, use `run --driver --save`")
            .in_flag("--driver"));
    }
    let mut run = args.world.load()?;
    check_output(&args.save, Format::Save)?;
    let (mut decisions, untaught) = (0, run.sim.mind(run.sim.focus()).store()?);
    for path in &args.traces {
        let learned = learn(&mut run.sim, path, if args.all { Lessons::All } else { Lessons::Driven })?;
        learned.warning.iter().for_each(|warning| output::say("warning", warning));
        decisions += learned.decisions;
    }
    if decisions == 0 {
        let hint = if args.all { "" } else { " that a driver made; --all learns from the mind's own too" };
        return Err(Error::new(format!("the traces hold no decision of this role{hint}")));
    }
    run.sim.review(run.sim.focus());
    let is_unchanged = run.sim.mind(run.sim.focus()).store()? == untaught;
    if is_unchanged {
        output::say("warning", &"the mind is unchanged: it learned nothing from these decisions");
    }
    run.save(&args.save)?;
    if args.json {
        #[derive(serde::Serialize)]
        struct Learned<'a> {
            #[serde(flatten)]
            summary: Summary<'a>,
            decisions: usize,
        }
        output::print_json(&Learned { summary: Summary::of(&run, None)?, decisions })
    } else {
        let verb = if is_unchanged { "Read" } else { "Learned from" };
        output::print(&format!("{verb} {decisions} decisions.\n{}", summary::text(&run, None)))
    }
}
