//! Reading a trace back, less what was retracted.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::engine::{
    Action, By, Error, Outcome, Place, Point, Reading, Result, Role, Senses, SightingId, Spot,
};
use crate::store::{Format, json_error};

#[derive(Debug, Deserialize)]
pub struct Header {
    pub world: String,
    pub seed: u64,
    pub roles: Map<String, Value>,
}

/// One decision, with everything still by name.
#[derive(Debug, Deserialize)]
pub struct Line {
    pub tick: u64,
    pub agent: String,
    pub role: String,
    pub by: By,
    pos: Option<[f32; 2]>,
    senses: Map<String, Value>,
    action: String,
    controls: Option<Map<String, Value>>,
    target: Option<SightingId>,
    #[serde(default)]
    also: Vec<String>,
    pub reward: f32,
    pub done: bool,
    #[serde(default)]
    truncated: bool,
}

#[derive(Deserialize)]
struct Retraction {
    retract: u64,
}

pub struct Trace<T> {
    pub header: Header,
    /// What was made of each decision that stands, with its tick.
    pub decisions: Vec<(u64, T)>,
    /// Says so if the last line was cut short and skipped.
    pub warning: Option<Error>,
}

/// Reads a trace. `keep` turns each decision into what the caller needs of it, if anything.
pub fn read<T>(text: &str, mut keep: impl FnMut(Line) -> Result<Option<T>>) -> Result<Trace<T>> {
    read_with_text(text, |decision, _| keep(decision))
}

/// The same, where `keep` is given the text of the line too.
pub fn read_with_text<T>(
    text: &str,
    mut keep: impl FnMut(Line, &str) -> Result<Option<T>>,
) -> Result<Trace<T>> {
    Format::Trace.require(text)?;
    let mut lines = (1..).zip(text.split_inclusive('\n')).filter(|(_, line)| !line.trim().is_empty());
    let (number, first) = lines.next().unwrap_or((1, ""));
    let header = serde_json::from_str(first.trim_end()).map_err(|error| json_error(&error, number))?;
    let mut trace = Trace { header, decisions: Vec::new(), warning: None };
    for (number, line) in lines {
        let place = Place::Text(Spot { line: number, column: 1 });
        match serde_json::from_str::<Line>(line.trim_end()) {
            Ok(decision) => {
                let tick = decision.tick;
                trace.decisions.extend(
                    keep(decision, line.trim()).map_err(|error| error.at(&place))?.map(|kept| (tick, kept)),
                );
            }
            Err(error) if error.is_eof() && !line.ends_with('\n') => {
                trace.warning = Some(Error::new("the last line was cut short, and is skipped").at(&place));
            }
            Err(error) => {
                let Retraction { retract } =
                    serde_json::from_str(line).map_err(|_| json_error(&error, number))?;
                trace.decisions.retain(|(tick, _)| *tick < retract);
            }
        }
    }
    Ok(trace)
}

/// An action as traces and drivers give it: by name, by controls, or both.
pub fn read_action(
    role: &Role,
    name: Option<&str>,
    controls: Option<&Map<String, Value>>,
    also: &[String],
    target: Option<SightingId>,
) -> Result<Action> {
    let mut action = Action::default();
    if let Some(given) = controls {
        let names = || role.controls.iter().map(|control| &control.name);
        if let Some(odd) = given.keys().find(|key| !names().any(|name| name == *key)) {
            return Err(Error::unknown("control", odd, names()));
        }
        let value = |name: &String| {
            let value = given.get(name).unwrap_or(&Value::Null);
            value.as_f64().map(|number| number as f32).ok_or_else(|| Error::expected(name, "a number", value))
        };
        action.steer(role, &names().map(value).collect::<Result<Vec<f32>>>()?);
    }
    match name {
        Some(name) => action.choice = role.choice(name)?,
        None if action.controls.is_empty() => {
            return Err(Error::new("it names no action and sets no control"));
        }
        None => {}
    }
    action.also = also.iter().map(|name| role.choice(name)).collect::<Result<_>>()?;
    action.target = target;
    Ok(action)
}

impl Line {
    /// The senses in the terms of a role, which need not be the one that they were recorded in.
    pub fn senses(&self, role: &Role) -> Result<Senses> {
        let readings = role.senses.iter().map(|sense| match self.senses.get(&sense.name) {
            None => Err(Error::new(format!("the decision has no sense `{}`", sense.name))),
            Some(Value::Null) if sense.optional => Ok(Reading::Absent),
            Some(Value::String(symbol)) => sense.read(symbol),
            Some(Value::Bool(flag)) => sense.read(&u8::from(*flag).to_string()),
            Some(other) => sense.read(&other.to_string()),
        });
        let place = self.position()?.filter(|_| role.locates);
        Ok(Senses { readings: readings.collect::<Result<_>>()?, place, ..Senses::default() })
    }

    pub fn position(&self) -> Result<Option<Point>> {
        match self.pos {
            Some([x, y]) if x.abs().max(y.abs()) > 1e6 => {
                Err(Error::expected("pos", "a place within a million tiles of 0", format!("{x}, {y}")))
            }
            pos => Ok(pos.map(|[x, y]| Point::new(x, y))),
        }
    }

    pub fn action(&self, role: &Role) -> Result<Action> {
        read_action(role, Some(&self.action), self.controls.as_ref(), &self.also, self.target)
    }

    pub fn outcome(&self) -> Result<Outcome> {
        if self.reward.abs() > 1e12 {
            return Err(Error::expected("reward", "a number within 1e12 of zero", self.reward));
        }
        Ok(Outcome { reward: self.reward, done: self.done, truncated: self.done && self.truncated })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{decision_line, header_line, retraction_line};
    use super::*;
    use crate::engine::AgentId;
    use crate::engine::testing::{Drifter, Line as LineWorld};

    #[test]
    fn what_is_written_reads_back_less_retractions_and_a_cut_line() {
        let mut sim = LineWorld::simulation(1, Drifter::boxed);
        let follower = AgentId(1);
        let mut text = header_line("line", &sim);
        let mut made = Vec::new();
        for _ in 0..6 {
            sim.step().unwrap();
            let decision = sim.decision(follower).unwrap();
            text += &decision_line(&decision);
            made.push((
                decision.tick,
                (decision.senses.readings.clone(), decision.action.clone(), decision.outcome),
            ));
        }
        assert!(text.contains(
            r#""pos":[5,0.5],"senses":{"beacon":null,"west":0},"sightings":[{"id":0,"kind":"leader""#
        ));
        text += &(retraction_line(4) + "{\"tick\":4,\"age");
        let role = sim.role(follower);
        let trace =
            read(&text, |line| Ok(Some((line.senses(role)?.readings, line.action(role)?, line.outcome()?))))
                .unwrap();
        assert_eq!(trace.decisions, made[..4]);
        assert_eq!(trace.warning.unwrap().to_string(), "9:1: the last line was cut short, and is skipped");
    }
}
