//! Checks that two runs which should be the same are: the premise of rewinding, of saves and of sweeps.

use super::{Bench, ticks_for};
use crate::catalog::{Options, Run};
use crate::engine::{Action, Error, Explain, Outcome, Param, Point, Result, Senses, Simulation};
use crate::store::Save;

/// All that can be seen of one tick.
#[derive(PartialEq)]
struct Observed {
    decisions: Vec<Option<(Senses, Point, Action, Outcome)>>,
    metrics: Vec<Option<u64>>,
}

fn observe(sim: &mut Simulation, explain: Explain<'_>) -> Result<Vec<Observed>> {
    let mut ticks = Vec::new();
    while ticks.len() < ticks_for(sim) && !sim.world().is_finished() {
        sim.step_with(&[], explain)?;
        let decision = |agent| {
            sim.decision(agent)
                .map(|made| (made.senses.clone(), made.position, made.action.clone(), made.outcome))
        };
        let metric = |metric: crate::engine::Metric| sim.metric(metric.name).map(f64::to_bits);
        ticks.push(Observed {
            decisions: sim.agents().map(decision).collect(),
            metrics: sim.metrics().into_iter().map(metric).collect(),
        });
    }
    Ok(ticks)
}

/// Runs one to its end and then the other, so that whatever they share has changed by then.
fn compare(mut first: Simulation, mut second: Simulation, explain: Explain<'_>, fault: &str) -> Result<()> {
    let start = first.tick();
    let wanted = observe(&mut first, Explain::Nobody)?;
    let found = observe(&mut second, explain)?;
    let alike = wanted.iter().zip(&found).take_while(|(wanted, found)| wanted == found).count();
    let tick = start + alike as u64;
    Error::unless(
        alike == wanted.len().max(found.len()),
        format_args!("{fault} (they differ at tick {tick})"),
    )?;
    Error::unless(
        first.state_hash()? == second.state_hash()?,
        format_args!("{fault} (their stored forms differ)"),
    )
}

/// A run that has been going for a while, and stands at no round number.
fn under_way(bench: &Bench<'_>) -> Result<Run> {
    let mut run = bench.load()?;
    for _ in 0..ticks_for(&run.sim) / 3 {
        if !run.sim.world().is_finished() {
            run.sim.step()?;
        }
    }
    Ok(run)
}

pub fn is_repeatable(bench: &Bench<'_>) -> Result<()> {
    let fault = "two runs from one seed differ; take every random number from the stream, and nothing from a clock \
        or from the order of a hash map";
    compare(bench.load()?.sim, bench.load()?.sim, Explain::Nobody, fault)
}

pub fn clones_are_independent(bench: &Bench<'_>) -> Result<()> {
    let sim = under_way(bench)?.sim;
    let fault =
        "a clone goes on otherwise than the original, so rewinding would lie; share nothing that changes";
    compare(sim.clone(), sim, Explain::Nobody, fault)
}

pub fn explaining_changes_nothing(bench: &Bench<'_>) -> Result<()> {
    let fault = "a run goes otherwise when it is explained; filling `seat.why` must draw no random number and \
        change no state";
    compare(bench.load()?.sim, bench.load()?.sim, Explain::Everybody, fault)
}

fn through_a_save(bench: &Bench<'_>, run: &Run) -> Result<Run> {
    let save = bench.registry.source("its save", Save::write(&run.brief, &run.sim)?.into())?;
    Run::load(&save, &Options::default())
}

pub fn a_save_continues(bench: &Bench<'_>) -> Result<()> {
    let run = under_way(bench)?;
    if run.sim.check_storage().is_err() {
        return Ok(());
    }
    let restored = through_a_save(bench, &run)?;
    let fault =
        "a restored save goes on otherwise than the original; `store` or `restore` leaves something out";
    compare(run.sim, restored.sim, Explain::Nobody, fault)
}

/// Values that a parameter may accept in place of its own, the nearest first.
fn other_values(param: &Param) -> Vec<String> {
    let numbers = param.value.parse().map(|it: f64| [it * 0.9, it + 1.0, it - 1.0, it + 0.1]);
    let numbers = numbers.into_iter().flatten().map(|number| number.to_string());
    let words = param.words.iter().cloned();
    words.chain(numbers).filter(|value| *value != param.value).collect()
}

/// A run with its defaults would not show a `restore` that goes back to them.
pub fn a_save_keeps_parameters(bench: &Bench<'_>) -> Result<()> {
    let mut run = bench.load()?;
    if run.sim.check_storage().is_err() {
        return Ok(());
    }
    let agent = run.sim.subject();
    for (key, param) in run.sim.keyed_params(agent) {
        // Some parameters can be set only before a run, and refuse every value.
        let _ = other_values(&param).iter().find(|value| run.sim.set(agent, &key, value).is_ok());
    }
    let kept = through_a_save(bench, &run)?.sim.keyed_params(agent);
    match run.sim.keyed_params(agent).into_iter().find(|param| !kept.contains(param)) {
        Some((key, _)) => {
            Err(Error::new(format!("a save loses the value of `{key}`; store the parameters too")))
        }
        None => Ok(()),
    }
}

/// Each of these would fail for a run that is not repeatable, so they stop at the first fault.
pub fn all(bench: &Bench<'_>) -> Result<()> {
    is_repeatable(bench)?;
    clones_are_independent(bench)?;
    explaining_changes_nothing(bench)?;
    a_save_continues(bench)?;
    a_save_keeps_parameters(bench)
}
