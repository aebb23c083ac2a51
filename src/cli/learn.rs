//! `animat learn`

use std::path::PathBuf;

use super::options::{ForceArgs, WorldArgs};
use super::output;
use super::progress::{Interrupt, Progress};
use super::summary::{self, Summary};
use crate::catalog::Registry;
use crate::engine::{Error, Result};
use crate::lab::learn::{Lessons, learn};
use crate::lab::runner::Stopped;
use crate::store::{Content, Format, Output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Traces to learn from, in order
    #[arg(value_name = "TRACE", required_unless_present = "env")]
    traces: Vec<PathBuf>,
    /// Learn from every decision of the focus agent's role, not only from those that a driver made
    #[arg(long)]
    all: bool,
    /// Write the world with its taught mind
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    if args.world.frozen {
        return Err(Error::new("a frozen mind would learn nothing").in_flag("--frozen"));
    }
    if args.world.driver().is_some() {
        return Err(Error::new("`learn` reads traces; to learn from a driver, use `run --driver --save`")
            .in_flag("--driver"));
    }
    let mut world = args.world.clone();
    // With --env there is no WORLD, and the parser has taken the first trace for one.
    let first = world.world.take_if(|_| args.world.env.is_some()).map(PathBuf::from);
    let traces: Vec<&PathBuf> = first.iter().chain(&args.traces).collect();
    let mut run = world.load(registry)?;
    run.sim.check_storage()?;
    let save = Output::claim(&args.save, Content::Own(Format::Save), args.force.replace())?;
    let untaught = run.sim.mind(run.sim.subject()).store()?;
    let lessons = if args.all { Lessons::All } else { Lessons::Driven };
    let interrupt = Interrupt::catch()?;
    let progress = Progress::new(&run.brief.name);
    let mut decisions = 0;
    let mut stopped = None;
    for (index, path) in traces.iter().enumerate() {
        let pulse = |share| progress.pulse((index as f64 + share) / traces.len() as f64, &interrupt);
        let learned = learn(&mut run.sim, path, lessons, &pulse)?;
        learned.warning.iter().for_each(|warning| output::say("warning", warning));
        decisions += learned.decisions;
        if learned.is_interrupted || (index + 1 < traces.len() && pulse(1.0).is_break()) {
            stopped = Some(Stopped::Interrupted);
            break;
        }
    }
    drop(progress);
    if decisions == 0 {
        let hint = if args.all { "" } else { " that a driver made; --all learns from the mind's own too" };
        return Err(Error::new(format!("the traces hold no decision of this role{hint}")));
    }
    run.sim.review(run.sim.subject());
    let is_unchanged = run.sim.mind(run.sim.subject()).store()? == untaught;
    if is_unchanged {
        output::say("warning", &"the mind is unchanged: it learned nothing from these decisions");
    }
    run.save(&save)?;
    if args.json {
        #[derive(serde::Serialize)]
        struct Learned<'a> {
            #[serde(flatten)]
            summary: Summary<'a>,
            decisions: usize,
        }
        output::print_json(&Learned { summary: Summary::of(&run, stopped)?, decisions })
    } else {
        let verb = if is_unchanged { "Read" } else { "Learned from" };
        output::print(&format!("{verb} {decisions} decisions.\n{}", summary::text(&run, stopped)))
    }
}
