//! From an observation space to named senses, and from each observation to their readings.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::space::{Bounds, MOST_NUMBERS, Space, check_distinct, leaves, word};
use crate::engine::{Cuts, Error, Reading, Result, Scale, Sense, Senses, counted};

/// With more values than this, a `Discrete` is a plain number.
const MOST_CASES: u64 = u16::MAX as u64;
/// A reading holds no larger whole number exactly.
const LARGEST_WHOLE: u64 = 1 << 24;
/// A box of whole numbers with more values than this is taken for a measurement.
const MOST_CASES_IN_A_BOX: f32 = 32.0;

/// One number of an observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gauge {
    pub name: String,
    pub range: Range,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Range {
    /// So many whole numbers, from 0.
    Whole(u16),
    /// A name for each whole number, from `start`.
    Named {
        start: i32,
        names: Vec<String>,
    },
    Between(f32, f32),
    /// It lacks a bound, so its range is that of a sample.
    Open {
        bounds: Bounds,
        seen: Option<Sample>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub low: f32,
    pub high: f32,
    pub cuts: Cuts,
}

/// Where the numbers lie in an observation.
pub enum Layout {
    Numbers(usize),
    Tuple(Vec<Layout>),
    Dict(Vec<(String, Layout)>),
}

pub fn describe(space: &Value) -> Result<(Layout, Vec<Gauge>)> {
    let mut gauges = Vec::new();
    let layout = add(space, None, &mut gauges)?;
    Error::unless(!gauges.is_empty(), "the observation holds no number")?;
    check_distinct("senses", gauges.iter().map(|gauge| &gauge.name))?;
    Ok((layout, gauges))
}

/// `path` names the space, unless it is the whole observation.
fn add(space: &Value, path: Option<&str>, gauges: &mut Vec<Gauge>) -> Result<Layout> {
    let space = Space::read(space)?;
    let own = path.unwrap_or("obs");
    let below = |key: &str| path.map_or_else(|| word(key), |path| format!("{path}.{}", word(key)));
    let ranges = match space.kind.as_str() {
        "Discrete" => {
            let size = space.size()?;
            let range = discrete(size, space.starts(1)?[0], space.names(size as usize)?)?;
            gauges.push(Gauge { name: path.unwrap_or("state").to_owned(), range });
            return check_count(gauges).map(|()| Layout::Numbers(1));
        }
        "MultiDiscrete" => multi_discrete(&space)?,
        "Box" => space.bounds()?.into_iter().map(|bounds| boxed(bounds, space.integer)).collect(),
        "Tuple" => {
            let members = space.members()?;
            let names = space.names(members.len())?;
            let name = |index: usize| {
                names.as_ref().map_or_else(|| format!("{own}.{index}"), |it| below(&it[index]))
            };
            let members = members.iter().enumerate().map(|(index, it)| add(it, Some(&name(index)), gauges));
            return members.collect::<Result<_>>().map(Layout::Tuple);
        }
        "Dict" => {
            let entry =
                |(key, space): (&String, _)| Ok((key.clone(), add(space, Some(&below(key)), gauges)?));
            return space.entries()?.iter().map(entry).collect::<Result<_>>().map(Layout::Dict);
        }
        other => {
            let place = path.map_or(String::new(), |path| format!(" at `{path}`"));
            return Err(Error::new(format!(
                "the observation has a `{other}` space{place}; senses are made of Discrete, Box, MultiDiscrete, Tuple and Dict"
            )));
        }
    };
    let count = ranges.len();
    let names = space.names(count)?;
    let name = |index: usize| match &names {
        Some(names) => below(&names[index]),
        None if count == 1 => own.to_owned(),
        None => format!("{own}.{index}"),
    };
    gauges.extend(ranges.into_iter().enumerate().map(|(index, range)| Gauge { name: name(index), range }));
    check_count(gauges).map(|()| Layout::Numbers(count))
}

fn check_count(gauges: &[Gauge]) -> Result<()> {
    Error::unless(
        gauges.len() <= MOST_NUMBERS,
        format_args!("the observation has more than {MOST_NUMBERS} numbers"),
    )
}

fn discrete(size: u64, start: i32, names: Option<Vec<String>>) -> Result<Range> {
    let reach = size.saturating_add(start.unsigned_abs().into());
    Error::unless(
        reach <= LARGEST_WHOLE,
        format_args!("a `Discrete` reaches {reach}, and the limit is {LARGEST_WHOLE}"),
    )?;
    let numbers = || (start..).take(size as usize).map(|number| number.to_string()).collect();
    Ok(match names {
        Some(names) if size <= MOST_CASES => Range::Named { start, names },
        _ if start == 0 && size <= MOST_CASES => Range::Whole(size as u16),
        _ if size as f32 <= MOST_CASES_IN_A_BOX => Range::Named { start, names: numbers() },
        _ => Range::Between(start as f32, start as f32 + (size - 1) as f32),
    })
}

fn multi_discrete(space: &Space) -> Result<Vec<Range>> {
    let mut sizes = Vec::new();
    leaves(&space.nvec, &mut sizes);
    let starts = space.starts(sizes.len())?;
    let range = |(size, start): (&Value, i32)| match size.as_u64() {
        Some(size @ 1..) => discrete(size, start, None),
        _ => Err(Error::expected("nvec", "whole numbers of 1 or more", size)),
    };
    sizes.into_iter().zip(starts).map(range).collect()
}

fn boxed(bounds: Bounds, is_whole: bool) -> Range {
    match bounds {
        [Some(0.0), Some(high)] if is_whole && high < MOST_CASES_IN_A_BOX => Range::Whole(high as u16 + 1),
        [Some(low), Some(high)] => Range::Between(low, high),
        _ => Range::Open { bounds, seen: None },
    }
}

impl Gauge {
    pub fn sense(&self) -> Sense {
        // Minds divide by the width of a range.
        let measure = |low: f32, high: f32| Sense {
            may_overshoot: true,
            ..Sense::number(&self.name, low, if high > low { high } else { (low + 1.0).next_up() })
        };
        match &self.range {
            Range::Whole(count) => Sense::whole(&self.name, usize::from(*count).saturating_sub(1)),
            Range::Named { names, .. } => Sense::among(&self.name, names),
            Range::Between(low, high) => measure(*low, *high),
            Range::Open { seen: None, .. } => measure(0.0, 1.0),
            Range::Open { bounds: [low, high], seen: Some(seen) } => Sense {
                scale: Scale::Ranked(seen.cuts.clone()),
                ..measure(low.unwrap_or(seen.low), high.unwrap_or(seen.high))
            },
        }
    }

    pub fn is_continuous(&self) -> bool {
        matches!(self.range, Range::Between(..) | Range::Open { .. })
    }

    fn read(&self, value: &Value) -> Result<Reading> {
        let number = value.as_f64().or(value.as_bool().map(f64::from));
        let position = |start: i32, count: usize| {
            let position = number.map(|it| it - f64::from(start));
            let position = position.filter(|it| it.fract() == 0.0 && (0.0..count as f64).contains(it));
            let last = i64::from(start) + count as i64 - 1;
            position.ok_or_else(|| {
                Error::expected(&self.name, format!("a whole number from {start} to {last}"), value)
            })
        };
        match &self.range {
            Range::Whole(count) => position(0, usize::from(*count)).map(|it| Reading::Number(it as f32)),
            Range::Named { start, names } => {
                position(*start, names.len()).map(|it| Reading::Symbol(it as u16))
            }
            Range::Between(..) | Range::Open { .. } => {
                let number = number.map(|it| it as f32).filter(|it| it.is_finite());
                number
                    .map(Reading::Number)
                    .ok_or_else(|| Error::expected(&self.name, "a finite number", value))
            }
        }
    }
}

impl Layout {
    pub fn read(&self, observation: &Value, gauges: &[Gauge]) -> Result<Senses> {
        let mut numbers = Vec::with_capacity(gauges.len());
        self.flatten(observation, &mut numbers)?;
        let readings = gauges.iter().zip(numbers).map(|(gauge, value)| gauge.read(value));
        readings.collect::<Result<Vec<_>>>().map(Senses::of)
    }

    fn flatten<'a>(&self, value: &'a Value, numbers: &mut Vec<&'a Value>) -> Result<()> {
        let wrong = |wanted: String| Error::expected("the observation", wanted, value);
        match (self, value) {
            (&Self::Numbers(count), _) => {
                let before = numbers.len();
                leaves(value, numbers);
                if numbers.len() == before + count {
                    Ok(())
                } else {
                    Err(wrong(counted(count as u64, "number")))
                }
            }
            (Self::Tuple(members), Value::Array(values)) if members.len() == values.len() => {
                members.iter().zip(values).try_for_each(|(member, value)| member.flatten(value, numbers))
            }
            (Self::Tuple(members), _) => Err(wrong(format!("a list of {}", members.len()))),
            (Self::Dict(entries), _) => entries.iter().try_for_each(|(key, member)| {
                member
                    .flatten(value.get(key).ok_or_else(|| wrong(format!("an object with `{key}`")))?, numbers)
            }),
        }
    }
}
