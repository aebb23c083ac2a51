//! The state of a run, as `run`, `learn` and `show` print it.

use serde::Serialize;
use serde_json::{Map, Value};

use super::output::table;
use crate::catalog::Run;
use crate::engine::{Result, figure, printable};
use crate::lab::runner::Stopped;
use crate::questions::Finding;

#[derive(Serialize)]
pub struct Summary<'a> {
    world: &'a str,
    agent: &'a str,
    mind: &'a str,
    seed: u64,
    tick: u64,
    episode: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stopped>,
    state_hash: String,
    /// A metric that has nothing to measure yet is null.
    metrics: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<String>,
}

impl<'a> Summary<'a> {
    pub fn of(Run { brief, sim, .. }: &'a Run, stopped: Option<Stopped>) -> Result<Self> {
        let number = |value: f64| {
            if value.fract() == 0.0 && value.abs() < 1e15 { Value::from(value as i64) } else { value.into() }
        };
        let metrics = sim
            .metrics()
            .into_iter()
            .map(|m| (m.name.to_owned(), sim.metric(m.name).map_or(Value::Null, number)));
        Ok(Self {
            world: &brief.name,
            agent: sim.name(sim.subject()),
            mind: &sim.group(sim.subject()).name,
            seed: sim.seed(),
            tick: sim.tick(),
            episode: sim.episode(sim.subject()),
            stopped,
            state_hash: sim.state_hash()?,
            metrics: metrics.collect(),
            finding: sim.world().ask(&Finding),
        })
    }
}

pub fn text(Run { brief, sim, .. }: &Run, stopped: Option<Stopped>) -> String {
    let focus = sim.subject();
    let ending = match stopped {
        Some(Stopped::Until) => " (the expression held)",
        Some(Stopped::Finished) => " (the world is finished)",
        Some(Stopped::Interrupted) => " (interrupted)",
        _ => "",
    };
    let agent = sim.name(focus);
    let mind = &sim.group(focus).name;
    let seed = sim.seed();
    let tick = sim.tick();
    let episode = sim.episode(focus);
    let title =
        format!("{}: {agent} ({mind}), seed {seed}, tick {tick}, episode {episode}{ending}", brief.name);
    let value = |name| sim.metric(name).map_or("-".to_owned(), figure);
    let rows: Vec<_> =
        sim.metrics().iter().map(|m| vec![m.name.to_owned(), value(m.name), m.about.to_owned()]).collect();
    format!(
        "{}\n{}{}",
        printable(&title),
        table(&rows),
        printable(&sim.world().ask(&Finding).unwrap_or_default())
    )
}
