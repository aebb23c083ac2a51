//! Writing the lines of a trace, and those that an outside driver is sent.

use std::fs::File;
use std::io::{BufWriter, Write};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::engine::{
    ActionSpec, AgentId, Basis, By, Decision, Mode, Point, Reading, Result, Role, Sense, SenseKind, Senses,
    Sighting, SightingId, Simulation, Stage, Why,
};
use crate::store::{Format, Output, io_error};

/// Whole numbers are written without a fraction, so that they can serve as indices.
struct Number(f32);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            out.serialize_i64(self.0 as i64)
        } else {
            out.serialize_f32(self.0)
        }
    }
}

/// Pairs as a JSON object, in their order.
struct Object<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.clone())
    }
}

struct Sensed<'a>(&'a Sense, Reading);

impl Serialize for Sensed<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.1 {
            Reading::Absent => out.serialize_none(),
            Reading::Symbol(index) => {
                self.0.symbols().get(usize::from(index)).map(|symbol| &symbol.name).serialize(out)
            }
            Reading::Number(number) => Number(number).serialize(out),
        }
    }
}

struct Seen<'a>(&'a Sighting);

impl Serialize for Seen<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut object = out.serialize_map(None)?;
        object.serialize_entry("id", &self.0.id)?;
        object.serialize_entry("kind", self.0.kind)?;
        self.0.attributes().try_for_each(|(name, value)| object.serialize_entry(name, &Number(value)))?;
        object.end()
    }
}

#[derive(Serialize)]
struct Perception<'a, Readings> {
    pos: [Number; 2],
    senses: Readings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sightings: Vec<Seen<'a>>,
}

fn readings<'a>(role: &'a Role, senses: &'a Senses) -> impl Serialize + 'a {
    Object(
        role.senses
            .iter()
            .zip(&senses.readings)
            .map(|(sense, reading)| (&sense.name, Sensed(sense, *reading))),
    )
}

fn perception<'a>(role: &'a Role, at: Point, senses: &'a Senses) -> impl Serialize + 'a {
    Perception {
        pos: [Number(at.x), Number(at.y)],
        senses: readings(role, senses),
        sightings: senses.sightings.iter().map(Seen).collect(),
    }
}

fn explanation<'a>(role: &'a Role, why: &'a Why) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Explanation<'a, Scores, Values> {
        summary: &'a str,
        scores: Scores,
        #[serde(skip_serializing_if = "Option::is_none")]
        values: Option<Values>,
        basis: Basis,
        stages: Vec<Step<'a>>,
    }
    #[derive(Serialize)]
    struct Step<'a> {
        name: &'a str,
        summary: &'a str,
    }
    let scores = why.scores.iter().map(|(choice, score)| (&role.action(*choice).name, score));
    let stages = why.stages.iter().map(|Stage { name, summary, .. }| Step { name, summary }).collect();
    let values =
        why.quoted_values.as_ref().map(|values| Object(values.iter().map(|(name, value)| (name, value))));
    Explanation { summary: &why.summary, scores: Object(scores), values, basis: why.basis, stages }
}

fn line(value: &impl Serialize) -> String {
    // Nothing that is written here has a key other than a string, so this cannot fail.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

pub fn header_line(world: &str, sim: &Simulation) -> String {
    let sense = |sense: &Sense| match &sense.kind {
        SenseKind::Symbols(symbols) => {
            json!({"name": sense.name, "symbols": symbols.iter().map(|symbol| &symbol.name).collect::<Vec<_>>()})
        }
        SenseKind::Flag => json!({"name": sense.name, "range": [0, 1]}),
        SenseKind::Number { low, high } => {
            json!({"name": sense.name, "range": [Number(*low), Number(*high)]})
        }
    };
    let sense = |it: &Sense| {
        let mut described = sense(it);
        if it.optional {
            described["optional"] = true.into();
        }
        described
    };
    let role = |role: &Role| {
        let senses: Vec<Value> = role.senses.iter().map(sense).collect();
        let actions: Vec<&String> = role.actions.iter().map(|action| &action.name).collect();
        let controls =
            role.controls.iter().map(|c| json!({"name": c.name, "range": [Number(c.low), Number(c.high)]}));
        let mut described =
            json!({"senses": senses, "actions": actions, "controls": controls.collect::<Vec<_>>()});
        if !role.controls.is_empty() {
            let preset =
                |action: &ActionSpec| json!(action.controls.iter().copied().map(Number).collect::<Vec<_>>());
            described["presets"] = role.actions.iter().map(preset).collect();
        }
        (role.name.clone(), described)
    };
    let roles: Map<String, Value> = sim.world().roles().iter().map(role).collect();
    let format = Format::Trace.name();
    let version = Format::Trace.version();
    line(&json!({"format": format, "version": version, "world": world, "seed": sim.seed(), "roles": roles}))
}

pub fn decision_line(decision: &Decision<'_>) -> String {
    #[derive(Serialize)]
    struct Row<'a, Perceived, Controls, Readings, Explained> {
        tick: u64,
        episode: u64,
        agent: &'a str,
        role: &'a str,
        by: By,
        explore: bool,
        #[serde(flatten)]
        perceived: Perceived,
        action: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        controls: Option<Controls>,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<SightingId>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        also: Vec<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        proposed: Option<&'a str>,
        reward: Number,
        done: bool,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        truncated: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        last_senses: Option<Readings>,
        #[serde(skip_serializing_if = "Option::is_none")]
        why: Option<Explained>,
    }
    let Decision { role, action, outcome, .. } = *decision;
    let controls =
        role.controls.iter().zip(&action.controls).map(|(control, value)| (&control.name, Number(*value)));
    line(&Row {
        tick: decision.tick,
        episode: decision.episode,
        agent: decision.agent,
        role: &role.name,
        by: decision.by,
        explore: decision.mode == Mode::Explore,
        perceived: perception(role, decision.position, decision.senses),
        action: decision.action_name(),
        controls: (!action.controls.is_empty()).then_some(Object(controls)),
        target: action.target,
        also: action.also.iter().map(|&choice| role.action(choice).name.as_str()).collect(),
        proposed: decision.proposed.map(|choice| role.action(choice).name.as_str()),
        reward: Number(outcome.reward),
        done: outcome.done,
        truncated: outcome.truncated,
        last_senses: decision.last_senses.map(|senses| readings(role, senses)),
        why: decision.why.map(|why| explanation(role, why)),
    })
}

/// Withdraws the decisions so far from `tick` on.
pub fn retraction_line(tick: u64) -> String {
    line(&json!({"retract": tick}))
}

/// Why a driver is sent a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Decision,
    /// The run is over, and the line is not answered.
    End,
}

/// What an outside driver is told. `missed` holds the lines of decisions that it has not heard the end of.
pub fn question_line(sim: &Simulation, agent: AgentId, occasion: Occasion, missed: &[&str]) -> String {
    #[derive(Serialize)]
    struct Question<'a, Perceived, Readings> {
        tick: u64,
        episode: u64,
        agent: &'a str,
        role: &'a str,
        #[serde(flatten)]
        perceived: Perceived,
        last_reward: Number,
        last_done: bool,
        last_truncated: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        last_action: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        last_senses: Option<Readings>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        missed: Vec<Value>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        frozen: bool,
        #[serde(rename = "final", skip_serializing_if = "std::ops::Not::not")]
        is_final: bool,
    }

    let role = sim.role(agent);
    let senses = sim.senses(agent);
    let last = sim.decision(agent);
    let outcome = last.map(|decision| decision.outcome).unwrap_or_default();
    line(&Question {
        tick: sim.tick(),
        episode: sim.episode(agent),
        agent: sim.name(agent),
        role: &role.name,
        perceived: perception(role, sim.world().position(agent), &senses),
        last_reward: Number(outcome.reward),
        last_done: outcome.done,
        last_truncated: outcome.truncated,
        last_action: last.map(|decision| decision.action_name()),
        last_senses: last.and_then(|decision| decision.last_senses).map(|senses| readings(role, senses)),
        missed: missed.iter().filter_map(|line| serde_json::from_str(line).ok()).collect(),
        frozen: sim.is_frozen(),
        is_final: occasion == Occasion::End,
    })
}

/// A trace being written. An older one is not emptied until there is something to put in its place.
pub struct TraceFile {
    output: Output,
    header: String,
    file: Option<BufWriter<File>>,
}

impl TraceFile {
    pub fn new(output: Output, header: String) -> Self {
        Self { output, header, file: None }
    }

    pub fn write(&mut self, line: &str) -> Result<()> {
        let written = match &mut self.file {
            Some(file) => file.write_all(line.as_bytes()),
            None => write!(self.file.insert(BufWriter::new(self.output.create()?)), "{}{line}", self.header),
        };
        written.map_err(|error| io_error("write it", self.output.path(), &error))
    }

    pub fn flush(&mut self) -> Result<()> {
        let flushed = self.file.as_mut().map_or(Ok(()), Write::flush);
        flushed.map_err(|error| io_error("write it", self.output.path(), &error))
    }
}
