//! `animat sweep`

use std::path::PathBuf;

use super::design::DesignArgs;
use super::options::{ForceArgs, JobArgs};
use super::output;
use super::progress::{Interrupt, Progress};
use crate::catalog::Registry;
use crate::engine::{Error, Result, counted, printable};
use crate::lab::sweep::{Folder, GIVEN_UP, Shard, Sweep, Watching};

#[derive(clap::Args)]
#[command(mut_arg("world", |world| world.required_unless_present("vary")))]
pub struct Args {
    #[command(flatten)]
    design: DesignArgs,
    /// The folder for the results. A sweep goes on from what it holds, so more seeds or values extend it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run each combination on this many seeds, from --seed on
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seeds: u64,
    #[command(flatten)]
    jobs: JobArgs,
    /// Do only the Ith of every N runs, with I from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Also notice a change to this file, such as a module that a driver imports; may be repeated
    #[arg(long, value_name = "FILE")]
    watch: Vec<String>,
    /// Ignore changes to this file that a command names, such as its log; may be repeated
    #[arg(long, value_name = "FILE")]
    unwatch: Vec<String>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    if args.shard.is_some() && args.design.world.has_random_seed() {
        return Err(Error::new("each shard would pick another seed; give a number").in_flag("--seed"));
    }
    let design = args.design.design(registry)?;
    let console = design.source.registry.console().clone();
    let watching = Watching { also: &args.watch, not: &args.unwatch };
    let sweep = Sweep::claim(design, args.seeds, Folder(args.out.clone()), watching, args.force.replace())?;
    let plan = &sweep.plan;
    let interrupt = Interrupt::catch_for(&console)?;
    let progress = Progress::new(&plan.world);
    let tally = sweep.run(args.shard, args.jobs.jobs(), &|share| progress.pulse(share, &interrupt))?;
    drop(progress);
    if tally.given_up > 0 {
        output::say("warning", &format!("{} {GIVEN_UP}", counted(tally.given_up, "run")));
    }
    for path in &tally.changed {
        let remark = format!(
            "`{path}` changed during the sweep, so its runs may not be alike; if it is only an output, add `--unwatch {path}`"
        );
        output::say("warning", &remark);
    }
    let out = args.out.display().to_string();
    let seed = plan.first_seed;
    if tally.left > 0 {
        return Err(Error::new(format!(
            "interrupted with {} runs left; the same command, with seed {seed}, goes on from here",
            tally.left
        )));
    }
    if args.json {
        let ran = tally.ran;
        let already_done = tally.already_done;
        return output::print_json(
            &serde_json::json!({"out": out, "runs": plan.runs(), "ran": ran, "already_done": already_done, "seed": seed}),
        );
    }
    let counts = format!(
        "{} ran and {} were already done, of {} runs from seed {seed}",
        tally.ran,
        tally.already_done,
        plan.runs()
    );
    output::print(&printable(&format!(
        "{counts}. `{} report {out}` sums them up.",
        super::invocation::program()
    )))
}
