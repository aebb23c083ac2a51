//! Many copies of a world of one agent, stepped without the GIL.

use animat::{Action, Environment};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::body::{Given, observe, steered};
use crate::env::Env;
use crate::loading::{Error, raise};

type Rows<'py> = Bound<'py, PyArray2<f32>>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// Observations, rewards, terminations, truncations, and the last observations of the copies that were reset.
type Steps<'py> = (Rows<'py>, Column<'py, f64>, Column<'py, bool>, Column<'py, bool>, Rows<'py>);

/// When a copy whose episode has ended begins the next. These are Gymnasium's modes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Autoreset {
    NextStep,
    SameStep,
    Disabled,
}

#[derive(FromPyObject)]
enum Actions<'py> {
    Positions(PyReadonlyArray1<'py, i64>),
    Controls(PyReadonlyArray2<'py, f32>),
}

#[pyclass(module = "animat._native")]
pub struct Vector {
    copies: Vec<Environment>,
    autoreset: Autoreset,
    /// The length of an observation.
    width: usize,
}

#[derive(Default)]
struct Results {
    observations: Vec<f32>,
    rewards: Vec<f64>,
    terminations: Vec<bool>,
    truncations: Vec<bool>,
    last_observations: Vec<f32>,
}

fn push_observation(rows: &mut Vec<f32>, copy: &Environment) {
    let start = rows.len();
    rows.resize(start + copy.role(0).senses.len(), 0.0);
    observe(copy.role(0), copy.senses(0), &mut rows[start..]);
}

impl Vector {
    fn rows<'py>(&self, py: Python<'py>, count: usize, numbers: Vec<f32>) -> PyResult<Rows<'py>> {
        let rows = Array2::from_shape_vec((count, self.width), numbers);
        Ok(rows.map_err(|error| Error::new_err(error.to_string()))?.into_pyarray(py))
    }

    fn step_each(&mut self, actions: Vec<Action>) -> Result<Results, animat::Error> {
        let mut results = Results::default();
        results.observations.reserve(self.copies.len() * self.width);
        for (copy, action) in self.copies.iter_mut().zip(actions) {
            if copy.outcome(0).done {
                copy.reset(None)?;
            } else {
                copy.step([(0, action)])?;
            }
            let outcome = copy.outcome(0);
            results.rewards.push(outcome.reward.into());
            results.terminations.push(outcome.is_final());
            results.truncations.push(outcome.truncated || copy.is_out_of_time());
            if outcome.done && self.autoreset == Autoreset::SameStep {
                push_observation(&mut results.last_observations, copy);
                copy.reset(None)?;
            }
            push_observation(&mut results.observations, copy);
        }
        Ok(results)
    }

    /// All are checked before any copy steps.
    fn read(&self, actions: &Actions<'_>) -> Result<Vec<Action>, animat::Error> {
        let role = self.copies[0].role(0);
        let actions: Vec<Action> = match actions {
            Actions::Positions(positions) => positions
                .as_array()
                .iter()
                .map(|&it| Given::Position(it).action(role))
                .collect::<Result<_, _>>()?,
            Actions::Controls(rows) => rows
                .as_array()
                .outer_iter()
                .map(|row| steered(role, &row.to_vec()))
                .collect::<Result<_, _>>()?,
        };
        let count = self.copies.len();
        let ended =
            self.copies.iter().position(|copy| self.autoreset == Autoreset::Disabled && copy.outcome(0).done);
        match ended {
            Some(index) => {
                Err(animat::Error::new(format!("environment {index} has ended; reset it with `reset_mask`")))
            }
            None if actions.len() == count => Ok(actions),
            None => Err(animat::Error::new(format!("expected {count} actions, found {}", actions.len()))),
        }
    }
}

#[pymethods]
impl Vector {
    #[new]
    fn new(copies: Vec<PyRef<'_, Env>>, autoreset: &str) -> PyResult<Self> {
        let autoreset = match autoreset {
            "NextStep" => Autoreset::NextStep,
            "SameStep" => Autoreset::SameStep,
            "Disabled" => Autoreset::Disabled,
            other => return Err(Error::new_err(format!("unknown autoreset mode `{other}`"))),
        };
        let first =
            copies.first().ok_or_else(|| Error::new_err("a vector needs at least one environment"))?;
        let width = first.inner.role(0).senses.len();
        Ok(Self { copies: copies.iter().map(|copy| copy.inner.clone()).collect(), autoreset, width })
    }

    /// Resets the copies that `mask` picks, and gives the observations of them all.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Vec<Option<u64>>,
        mask: Vec<bool>,
    ) -> PyResult<Rows<'py>> {
        let mut observations = Vec::new();
        py.detach(|| {
            let mut picked = self.copies.iter_mut().zip(seeds).zip(mask).filter(|(_, is_picked)| *is_picked);
            picked.try_for_each(|((copy, seed), _)| copy.reset(seed))
        })
        .map_err(raise)?;
        self.copies.iter().for_each(|copy| push_observation(&mut observations, copy));
        self.rows(py, self.copies.len(), observations)
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: Actions<'py>) -> PyResult<Steps<'py>> {
        let actions = self.read(&actions).map_err(raise)?;
        let results = py.detach(|| self.step_each(actions)).map_err(raise)?;
        let ended = results.last_observations.len() / self.width.max(1);
        Ok((
            self.rows(py, self.copies.len(), results.observations)?,
            results.rewards.into_pyarray(py),
            results.terminations.into_pyarray(py),
            results.truncations.into_pyarray(py),
            self.rows(py, ended, results.last_observations)?,
        ))
    }

    /// A copy of each.
    fn envs(&self) -> Vec<Env> {
        self.copies.iter().map(|copy| Env { inner: copy.clone() }).collect()
    }
}
