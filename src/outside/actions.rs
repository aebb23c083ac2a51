//! From an action space to choices and controls, and from each action to what the environment is sent.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::space::{Bounds, Space, check_distinct};
use crate::engine::{Action, ActionSpec, Compass, Control, Error, Result, Role, Sense, Stream};

const MOST_CHOICES: u64 = 4096;
const MOST_CONTROLS: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Actions {
    /// A name for each whole number, from `start`.
    Choices { start: i32, names: Vec<String> },
    /// The name and the bounds of each number.
    Controls(Vec<(String, f32, f32)>),
}

fn arrow(name: &str) -> Option<Compass> {
    match name.to_lowercase().as_str() {
        "up" | "north" | "forward" => Some(Compass::North),
        "right" | "east" => Some(Compass::East),
        "down" | "south" => Some(Compass::South),
        "left" | "west" => Some(Compass::West),
        _ => None,
    }
}

fn choice(name: &str) -> ActionSpec {
    match arrow(name) {
        Some(arrow) => ActionSpec::on_arrow(name, arrow),
        None if name.parse::<i64>().is_ok() => {
            ActionSpec { in_words: format!("action {name}"), ..ActionSpec::new(name) }
        }
        None => ActionSpec::new(name),
    }
}

impl Actions {
    pub fn describe(space: &Value) -> Result<Self> {
        let space = Space::read(space)?;
        let actions = match space.kind.as_str() {
            "Discrete" => Self::choices(&space)?,
            "Box" => Self::controls(&space)?,
            other => {
                return Err(Error::new(format!(
                    "the actions are a `{other}` space; they must be Discrete or Box"
                )));
            }
        };
        actions.check().map(|()| actions)
    }

    fn choices(space: &Space) -> Result<Self> {
        let size = space.size()?;
        Error::unless(
            size <= MOST_CHOICES,
            format_args!("there are {size} actions, and the limit is {MOST_CHOICES}"),
        )?;
        let start = space.starts(1)?[0];
        let numbers = || (i64::from(start)..).take(size as usize).map(|number| number.to_string()).collect();
        Ok(Self::Choices { start, names: space.names(size as usize)?.unwrap_or_else(numbers) })
    }

    fn controls(space: &Space) -> Result<Self> {
        let bounds = space.bounds()?;
        let numbered = || (0..bounds.len()).map(|index| format!("control{index}")).collect();
        let names = space.names(bounds.len())?.unwrap_or_else(numbered);
        let control = |(name, bounds): (String, Bounds)| match bounds {
            [Some(low), Some(high)] => Ok((name, low, high)),
            _ => Err(Error::new(format!(
                "the actions are a `Box` in which `{name}` is unbounded; a control needs both bounds"
            ))),
        };
        names.into_iter().zip(bounds).map(control).collect::<Result<_>>().map(Self::Controls)
    }

    /// They can come from a save too.
    pub fn check(&self) -> Result<()> {
        let (names, most): (Vec<&String>, usize) = match self {
            Self::Choices { names, .. } => (names.iter().collect(), MOST_CHOICES as usize),
            Self::Controls(controls) => (controls.iter().map(|(name, ..)| name).collect(), MOST_CONTROLS),
        };
        let count = names.len();
        Error::unless(
            (1..=most).contains(&count),
            format_args!("there are {count} actions or controls; expected 1 to {most}"),
        )?;
        check_distinct("actions", names)
    }

    /// A body with controls gets choices too, for the keyboard and for minds that only choose: all controls at the
    /// middle, and each at either end.
    pub fn role(&self, name: &str, senses: Vec<Sense>) -> Role {
        let controls = match self {
            Self::Choices { names, .. } => {
                return Role::new(name, senses, names.iter().map(|it| choice(it)).collect());
            }
            Self::Controls(controls) => controls,
        };
        let middle: Vec<f32> = controls.iter().map(|(_, low, high)| low.midpoint(*high)).collect();
        let mut choices = vec![ActionSpec { controls: middle.clone(), ..ActionSpec::new("middle") }];
        for (index, (name, low, high)) in controls.iter().enumerate() {
            for (end, value) in [("low", low), ("high", high)] {
                let mut controls = middle.clone();
                controls[index] = *value;
                choices.push(ActionSpec { controls, ..ActionSpec::new(&format!("{name}-{end}")) });
            }
        }
        let controls = controls.iter().map(|(name, low, high)| Control::new(name, *low, *high));
        Role::new(name, senses, choices).with_controls(controls.collect())
    }

    pub fn write(&self, role: &Role, action: &Action) -> Value {
        match self {
            Self::Choices { start, .. } => json!(i64::from(*start) + action.choice.index() as i64),
            Self::Controls(_) => json!(role.controls_of(action)),
        }
    }

    pub fn at_random(&self, stream: &mut Stream) -> Value {
        match self {
            Self::Choices { start, names } => json!(i64::from(*start) + stream.below(names.len()) as i64),
            Self::Controls(controls) => {
                controls.iter().map(|(_, low, high)| low + (high - low) * stream.unit()).collect()
            }
        }
    }
}
