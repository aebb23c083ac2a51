//! `animat sweep`

use std::path::PathBuf;

use super::options::{ForceArgs, JobArgs, StopArgs, WorldArgs, with_gymnasium};
use super::output;
use super::progress::{Interrupt, Progress};
use crate::catalog::Registry;
use crate::engine::{Error, Result, printable};
use crate::lab::sweep::{Axis, Design, Folder, Shard, Sweep};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// The folder for the results. A sweep that was cut short goes on from what it holds
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Try each of these values. KEY is `mind`, `world`, or any key of --set
    #[arg(long, value_name = "KEY=A,B,...")]
    vary: Vec<String>,
    /// Run each combination on this many seeds, from --seed on
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seeds: u64,
    #[command(flatten)]
    stop: StopArgs,
    #[command(flatten)]
    jobs: JobArgs,
    /// Do only the Ith of every N runs, with I from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    if args.shard.is_some() && args.world.has_random_seed() {
        return Err(Error::new("each shard would pick another seed; give a number").in_flag("--seed"));
    }
    let vary = args.vary.iter().map(|text| Axis::parse(text)).collect::<Result<Vec<_>>>();
    let vary = vary.map_err(|error| error.in_flag("--vary"))?;
    let worlds = vary.iter().filter(|axis| axis.key == "world").flat_map(|axis| &axis.values);
    let registry =
        with_gymnasium(&args.world.registry(registry), worlds.map(String::as_str), args.world.env_timeout());
    let sweep = Sweep::new(
        &registry,
        Design {
            world: args.world.name()?.to_owned(),
            options: args.world.options()?,
            vary,
            seeds: args.seeds,
            limits: args.stop.limits(),
            until: args.stop.until.clone(),
            driver: args.world.driver(),
        },
    )?;
    let plan = &sweep.plan;
    let interrupt = Interrupt::catch_for(registry.console())?;
    let progress = Progress::new(&sweep.plan.world);
    let folder = Folder(args.out.clone());
    folder.claim(plan, args.force.replace())?;
    let tally =
        sweep.run(&folder, args.shard, args.jobs.jobs(), &|share| progress.pulse(share, &interrupt))?;
    drop(progress);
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
