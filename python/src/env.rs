//! One world in which Python decides for some agents.

use animat::Environment;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::body::{Body, Given, observation};
use crate::loading::{Error, raise, registry};
use crate::simulation::{Picture, Reduced, Simulation, picture, reduced};

type Observation<'py> = Bound<'py, PyArray1<f32>>;
/// The observation, the reward, and whether the episode is terminated and whether it is truncated.
type Step<'py> = (Observation<'py>, f32, bool, bool);

#[pyclass(module = "animat._native")]
pub struct Env {
    pub inner: Environment,
}

impl Env {
    fn known(&self, agent: usize) -> PyResult<usize> {
        if agent < self.inner.agents() {
            Ok(agent)
        } else {
            Err(Error::new_err(format!("there is no agent {agent}")))
        }
    }

    fn result<'py>(&self, py: Python<'py>, agent: usize) -> Step<'py> {
        let outcome = self.inner.outcome(agent);
        let row = observation(self.inner.role(agent), self.inner.senses(agent));
        (PyArray1::from_slice(py, &row), outcome.reward, outcome.is_final(), outcome.truncated)
    }
}

#[pymethods]
impl Env {
    #[new]
    fn new(sim: &Simulation, agents: Vec<String>, time_limit: Option<u64>, is_drawn: bool) -> PyResult<Self> {
        let names: Vec<&str> = agents.iter().map(String::as_str).collect();
        let inner = Environment::new(sim.0.clone(), &names).map_err(raise)?.with_time_limit(time_limit);
        Ok(Self { inner: if is_drawn { inner.drawn() } else { inner } })
    }

    fn body(&self, agent: usize) -> PyResult<Body> {
        Ok(Body::of(self.inner.role(self.known(agent)?)))
    }

    fn reset(&mut self, seed: Option<u64>) -> PyResult<()> {
        self.inner.reset(seed).map_err(raise)
    }

    fn observe<'py>(&self, py: Python<'py>, agent: usize) -> PyResult<Observation<'py>> {
        Ok(self.result(py, self.known(agent)?).0)
    }

    /// For the first agent.
    fn step<'py>(&mut self, py: Python<'py>, action: Given) -> PyResult<Step<'py>> {
        let action = action.action(self.inner.role(0)).map_err(raise)?;
        self.inner.step([(0, action)]).map_err(raise)?;
        Ok(self.result(py, 0))
    }

    fn step_all<'py>(&mut self, py: Python<'py>, given: Vec<(usize, Given)>) -> PyResult<Vec<Step<'py>>> {
        let action = |(agent, given): &(usize, Given)| {
            Ok((*agent, given.action(self.inner.role(self.known(*agent)?)).map_err(raise)?))
        };
        let actions = given.iter().map(action).collect::<PyResult<Vec<_>>>()?;
        py.detach(|| self.inner.step(actions)).map_err(raise)?;
        Ok(given.iter().map(|(agent, _)| self.result(py, *agent)).collect())
    }

    fn text(&self) -> String {
        self.inner.to_draw().to_text()
    }

    fn image<'py>(&self, py: Python<'py>) -> PyResult<Picture<'py>> {
        picture(py, &self.inner.to_draw())
    }

    fn metrics(&self) -> Vec<(&'static str, Option<f64>)> {
        self.inner.simulation().metrics()
    }

    fn __deepcopy__(&self, _memo: Py<PyAny>) -> Self {
        Self { inner: self.inner.clone() }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, (String,)>> {
        reduced(py, "restore_env", (self.inner.snapshot().map_err(raise)?,))
    }
}

#[pyfunction]
pub fn restore_env(snapshot: &str) -> PyResult<Env> {
    Ok(Env { inner: Environment::restore(registry(), snapshot).map_err(raise)? })
}
