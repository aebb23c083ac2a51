//! A role as Python sees it: senses as a flat row of numbers, and actions as a number or a row.

use animat::{Action, Reading, Role, Sense, SenseKind, Senses};
use pyo3::prelude::*;

/// The names and the bounds of a role's senses, actions and controls.
#[pyclass(frozen, get_all, module = "animat._native")]
#[derive(Clone)]
pub struct Body {
    role: String,
    senses: Vec<String>,
    symbols: Vec<Vec<String>>,
    /// That of a sense that can be absent is what stands for its absence.
    low: Vec<f32>,
    high: Vec<f32>,
    actions: Vec<String>,
    controls: Vec<(String, f32, f32)>,
}

fn range(sense: &Sense) -> (f32, f32) {
    match sense.kind {
        SenseKind::Number { low, high } => (low, high),
        _ => (0.0, sense.symbols().len().max(2) as f32 - 1.0),
    }
}

/// What stands for no reading: one less than the lowest.
fn absent(low: f32) -> f32 {
    (low - 1.0).min(low.next_down())
}

impl Body {
    pub fn of(role: &Role) -> Self {
        let lowest = |sense: &Sense| if sense.optional { absent(range(sense).0) } else { range(sense).0 };
        let symbols = |sense: &Sense| sense.symbols().iter().map(|symbol| symbol.name.clone()).collect();
        Self {
            role: role.name.clone(),
            senses: role.senses.iter().map(|sense| sense.name.clone()).collect(),
            symbols: role.senses.iter().map(symbols).collect(),
            low: role.senses.iter().map(lowest).collect(),
            high: role.senses.iter().map(|sense| range(sense).1).collect(),
            actions: role.actions.iter().map(|action| action.name.clone()).collect(),
            controls: role.controls.iter().map(|it| (it.name.clone(), it.low, it.high)).collect(),
        }
    }
}

/// The senses as members of the observation space. Only a table's held-out rows can lie outside it.
#[inline]
pub fn observe(role: &Role, senses: &Senses, row: &mut [f32]) {
    for ((number, reading), sense) in row.iter_mut().zip(&senses.readings).zip(&role.senses) {
        *number = match *reading {
            Reading::Symbol(position) => position.into(),
            Reading::Number(value) => value.max(range(sense).0).min(range(sense).1),
            Reading::Absent => absent(range(sense).0),
        };
    }
}

pub fn observation(role: &Role, senses: &Senses) -> Vec<f32> {
    let mut row = vec![0.0; role.senses.len()];
    observe(role, senses, &mut row);
    row
}

/// An action as Python gives it.
#[derive(Debug, FromPyObject)]
pub enum Given {
    Position(i64),
    Name(String),
    Controls(Vec<f32>),
}

impl Given {
    pub fn action(&self, role: &Role) -> Result<Action, animat::Error> {
        match self {
            &Self::Position(position) => {
                let choice = usize::try_from(position).ok().and_then(|position| role.choices().nth(position));
                let last = role.actions.len() - 1;
                let unknown =
                    || animat::Error::new(format!("there is no action {position}; expected 0 to {last}"));
                choice.map(Action::from).ok_or_else(unknown)
            }
            Self::Name(name) => role.choice(name).map(Action::from),
            Self::Controls(values) => steered(role, values),
        }
    }
}

/// Each control is kept within its range.
pub fn steered(role: &Role, values: &[f32]) -> Result<Action, animat::Error> {
    let count = role.controls.len();
    if count == 0 {
        return Err(animat::Error::new(format!("expected a whole number for an action, found {values:?}")));
    } else if values.len() != count || !values.iter().all(|value| value.is_finite()) {
        return Err(animat::Error::new(format!(
            "expected {count} finite numbers for the controls, found {values:?}"
        )));
    }
    let mut action = Action::default();
    action.steer(role, values);
    Ok(action)
}
