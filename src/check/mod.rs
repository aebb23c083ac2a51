//! Tells the author of a world or a mind what is wrong with it, by running it and comparing copies.

mod mind;
mod twins;
mod world;

pub use mind::check_mind;
pub use world::check_world;

use crate::catalog::{Options, Registry, Run};
use crate::engine::{Error, Metric, Param, Result, Simulation, without_panic};

/// Each check runs for this many ticks, or fewer in a world of many agents.
const TICKS: usize = 400;
const AGENT_TICKS: usize = 20_000;
const FEWEST_TICKS: usize = 10;

/// A way to load the run that is being checked, as often as needed.
struct Bench<'a> {
    registry: &'a Registry,
    world: &'a str,
    options: Options,
}

type Check = fn(&Bench<'_>) -> Result<()>;

impl Bench<'_> {
    fn load(&self) -> Result<Run> {
        Run::load(&self.registry.find_world(self.world)?, &self.options)
    }

    /// The faults that the checks find. The others would only repeat a fault of the first.
    fn run(&self, first: Check, others: &[Check]) -> Vec<Error> {
        let fault = |check: &Check| without_panic(|| check(self)).err();
        fault(&first).map_or_else(|| others.iter().filter_map(fault).collect(), |fault| vec![fault])
    }
}

fn ticks_for(sim: &Simulation) -> usize {
    (AGENT_TICKS / sim.bodies().len()).clamp(FEWEST_TICKS, TICKS)
}

/// Runs on, and inspects the state before the first tick and after each.
fn inspect_run(sim: &mut Simulation, mut inspect: impl FnMut(&Simulation) -> Result<()>) -> Result<()> {
    for _ in 0..ticks_for(sim) {
        inspect(sim).map_err(|error| Error::new(format!("at tick {}, {error}", sim.tick())))?;
        if sim.world().is_finished() {
            break;
        }
        sim.step()?;
    }
    Ok(())
}

fn check_distinct<'a>(what: &str, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    for name in names {
        Error::unless(!name.is_empty(), format_args!("one of the {what} has no name"))?;
        Error::unless(seen.insert(name), format_args!("two {what} are called `{name}`"))?;
    }
    Ok(())
}

fn check_metrics(metrics: &[Metric], value: impl Fn(&str) -> Option<f64>) -> Result<()> {
    check_distinct("metrics", metrics.iter().map(|metric| metric.name))?;
    if let Some(odd) =
        metrics.iter().find(|metric| value(metric.name).is_some_and(|value| !value.is_finite()))
    {
        return Err(Error::new(format!(
            "the metric `{}` is no finite number; give None until it has a value",
            odd.name
        )));
    }
    Error::unless(
        value("no such metric").is_none(),
        "`metric` gives a value for a name that it does not list, which hides the metrics of others",
    )
}

fn check_params(params: &[Param], set: impl FnOnce(&str, &str) -> Result<()>) -> Result<()> {
    check_distinct("parameters", params.iter().map(|param| param.name.as_str()))?;
    Error::unless(set("no such parameter", "1").is_err(), "`set` accepts a name that it does not list")
}
