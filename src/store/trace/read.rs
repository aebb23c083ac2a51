//! Reading a trace back, less what was retracted.
//!
//! A file may be several traces, joined with `cat`. Each header then starts a part, with ticks of its own.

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
    /// The number of headers before the one that it comes under.
    #[serde(skip)]
    pub part: usize,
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
    /// Those of the other parts, each with its place.
    pub later_headers: Vec<(Header, Place)>,
    /// What was made of each decision that stands, with its tick.
    pub decisions: Vec<(u64, T)>,
    /// One for each part whose last line was cut short and skipped.
    pub warnings: Vec<Error>,
}

/// How every header that we write begins. In a JSON string the quotes would be escaped.
const HEADER_START: &str = "{\"format\":\"animat-trace\"";

/// The lines with their numbers. Where a cut line runs on into the next header, the two are parted.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = (1..).zip(text.split_inclusive('\n'));
    let pieces = numbered.flat_map(|(number, line)| {
        let (cut, rest) = line.split_at(line.find(HEADER_START).unwrap_or(0));
        // Each of the joined files may have had a byte-order mark.
        [cut, rest].map(|piece| (number, piece.trim_matches('\u{feff}')))
    });
    pieces.filter(|(_, line)| !line.trim().is_empty())
}

fn header(line: &str, number: usize) -> Result<Header> {
    serde_json::from_str(line.trim_end()).map_err(|error| json_error(&error, number))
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
    let mut lines = lines(text);
    let (number, first) = lines.next().unwrap_or((1, ""));
    let mut trace = Trace {
        header: header(first, number)?,
        later_headers: Vec::new(),
        decisions: Vec::new(),
        warnings: Vec::new(),
    };
    let mut in_this_part = Vec::new();
    for (number, line) in lines {
        let place = Place::Text(Spot { line: number, column: 1 });
        match serde_json::from_str::<Line>(line.trim_end()) {
            Ok(decision) => {
                let tick = decision.tick;
                let kept = keep(Line { part: trace.later_headers.len(), ..decision }, line.trim());
                in_this_part.extend(kept.map_err(|error| error.at(&place))?.map(|kept| (tick, kept)));
            }
            Err(error) if error.is_eof() && !line.ends_with('\n') => {
                trace.warnings.push(Error::new("the last line was cut short, and is skipped").at(&place));
            }
            Err(_) if Format::named_in(line).is_some() => {
                Format::Trace.require(line).map_err(|error| error.without_place().at(&place))?;
                trace.later_headers.push((header(line, number)?, place));
                trace.decisions.append(&mut in_this_part);
            }
            Err(error) => {
                let Retraction { retract } =
                    serde_json::from_str(line).map_err(|_| json_error(&error, number))?;
                in_this_part.retain(|(tick, _)| *tick < retract);
            }
        }
    }
    trace.decisions.append(&mut in_this_part);
    Ok(trace)
}

impl<T> Trace<T> {
    /// Refuses parts that the first header does not describe, for a reader that goes by that alone.
    pub fn require_one_body(&self) -> Result<()> {
        match self.later_headers.iter().find(|(header, _)| header.roles != self.header.roles) {
            None => Ok(()),
            Some((header, place)) => {
                let world = &header.world;
                let cause =
                    format!("a trace of {world} is joined on here, and it has other senses or actions");
                Err(Error::new(cause).at(place))
            }
        }
    }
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
        assert_eq!(trace.warnings[0].to_string(), "9:1: the last line was cut short, and is skipped");
    }

    #[test]
    fn joined_traces_read_as_they_do_apart() {
        let mut sim = LineWorld::simulation(1, Drifter::boxed);
        let mut whole = header_line("line", &sim);
        for _ in 0..3 {
            sim.step().unwrap();
            whole += &decision_line(&sim.decision(AgentId(1)).unwrap());
        }
        let cut = &whole[..whole.len() - 20];
        let text = format!("{whole}\u{feff}{cut}{whole}{}", retraction_line(1));
        let trace = read(&text, |line| Ok(Some(line.part))).unwrap();
        assert_eq!(trace.decisions, [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (0, 2)]);
        assert_eq!(trace.warnings[0].to_string(), "8:1: the last line was cut short, and is skipped");
        let newer = whole.clone() + &whole.replace("\"version\":1", "\"version\":9");
        assert!(
            read(&newer, |_| Ok(Some(()))).err().unwrap().to_string().starts_with("5:1: this is version 9")
        );
    }
}
