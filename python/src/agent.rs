//! A Python agent as a mind. The object that is called here stands in for it: `_screen.py` has its methods.

use std::sync::Arc;

use animat::{Mode, OutsideMind, Reading, Reasons, Role, Seat, Senses};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::body::{Given, observation};
use crate::loading::caught;

/// How an agent is shown its senses.
#[derive(Clone, Copy)]
pub enum Sight {
    /// As a built-in world's environment would show them.
    Observation,
    /// As they are, for the environment's own observation to be made again.
    Readings,
}

pub struct Agent {
    pub stand_in: Py<PyAny>,
    pub role: Arc<Role>,
    pub sight: Sight,
}

/// The action, the sentence, the scores, the values, and whether it explores.
type Decision = (Given, String, Vec<(Given, f64)>, Vec<(String, f64)>, bool);

impl Agent {
    fn call<T>(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) -> Result<T, animat::Error>
    where
        T: for<'a, 'py> FromPyObject<'a, 'py>,
    {
        Python::attach(|py| {
            self.stand_in.bind(py).call_method1(method, arguments)?.extract().map_err(Into::into)
        })
        .map_err(|error: PyErr| caught(&error))
    }

    fn numbers(&self, senses: &Senses) -> Vec<f32> {
        let number = |reading: &Reading| match *reading {
            Reading::Number(number) => number,
            Reading::Symbol(position) => position.into(),
            Reading::Absent => f32::NAN,
        };
        match self.sight {
            Sight::Observation => observation(&self.role, senses),
            Sight::Readings => senses.readings.iter().map(number).collect(),
        }
    }
}

impl OutsideMind for Agent {
    fn decide(&mut self, seat: &mut Seat) -> Result<(), animat::Error> {
        let (action, why, scores, values, explores): Decision =
            self.call("act", (seat.is_hypothetical(), self.numbers(&seat.senses)))?;
        seat.action = action.action(&self.role)?;
        let mut reasons = Reasons::default();
        for (action, score) in scores {
            let scored = action
                .action(&self.role)
                .map_err(|error| animat::Error::new(format!("in its scores, {error}")))?;
            reasons.scores.push((scored.choice, score));
        }
        reasons.why = why;
        reasons.values = values;
        reasons.explores = explores;
        seat.give_reasons(&self.role, reasons);
        Ok(())
    }

    fn learn(&mut self, seat: &Seat) -> Result<(), animat::Error> {
        let Some(after) = seat.next_senses().filter(|_| seat.mode != Mode::Frozen) else { return Ok(()) };
        let Seat { action, outcome, .. } = seat;
        let controls = if action.controls.is_empty() {
            &self.role.action(action.choice).controls
        } else {
            &action.controls
        };
        let transition = (
            self.numbers(&seat.senses),
            (action.choice.index(), controls.clone()),
            outcome.reward,
            self.numbers(after),
            outcome.is_final(),
            outcome.truncated,
        );
        self.call::<Py<PyAny>>("learn", (seat.is_hypothetical(), transition)).map(drop)
    }

    fn copy(&mut self) -> Option<Box<dyn OutsideMind>> {
        let stand_in = self.call::<Option<Py<PyAny>>>("copy", ()).ok()??;
        Some(Box::new(Self { stand_in, role: Arc::clone(&self.role), sight: self.sight }))
    }

    fn take_over(&mut self) {
        self.call::<Py<PyAny>>("take_over", ()).ok();
    }

    fn is_copy_due(&self) -> bool {
        self.call("is_copy_due", ()).unwrap_or(false)
    }

    fn bytes(&self) -> usize {
        self.call("bytes", ()).unwrap_or(0)
    }
}
