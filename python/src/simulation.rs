//! A world and its minds, run from Python.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use crate::loading::{Options, add_env, raise, registry};

/// How often a run lets Python hear of Ctrl-C.
const BEAT: Duration = Duration::from_millis(20);

pub type Picture<'py> = Bound<'py, PyArray3<u8>>;
/// What `pickle` wants: a function, and its arguments.
pub type Reduced<'py, Arguments> = (Bound<'py, PyAny>, Arguments);

pub fn picture<'py>(py: Python<'py>, sim: &animat::Simulation) -> PyResult<Picture<'py>> {
    let image = sim.to_image().map_err(raise)?;
    PyArray1::from_vec(py, image.rgb).reshape([image.height, image.width, 3])
}

pub fn reduced<'py, T>(py: Python<'py>, function: &str, arguments: T) -> PyResult<Reduced<'py, T>> {
    Ok((py.import("animat._native")?.getattr(function)?, arguments))
}

#[pyclass(module = "animat._native")]
pub struct Simulation(pub animat::Simulation);

#[pymethods]
impl Simulation {
    /// With `env`, the world is the environment that this function answers for.
    #[new]
    fn new(py: Python<'_>, world: &str, options: &Options, env: Option<Py<PyAny>>) -> PyResult<Self> {
        let mut registry = registry().clone();
        env.into_iter().for_each(|answer| add_env(&mut registry, world, answer));
        py.detach(|| registry.load(world, &options.0)).map(Self).map_err(raise)
    }

    /// An exception from `pulse` stops the run between two ticks.
    #[expect(clippy::too_many_arguments, reason = "they are the keywords of the Python method")]
    fn run(
        &mut self,
        py: Python<'_>,
        ticks: Option<u64>,
        episodes: Option<u64>,
        until: Option<String>,
        trace: Option<PathBuf>,
        force: bool,
        pulse: Py<PyAny>,
    ) -> PyResult<()> {
        let mut plan = animat::Plan::default();
        plan.ticks = ticks;
        plan.episodes = episodes;
        plan.until = until;
        plan.trace = trace;
        plan.force = force;
        let mut due = Instant::now() + BEAT;
        let mut heard = Ok(());
        let beat = || {
            if Instant::now() >= due {
                heard = Python::attach(|py| py.check_signals().and_then(|()| pulse.call0(py).map(drop)));
                due = Instant::now() + BEAT;
            }
            if heard.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        py.detach(|| self.0.run(&plan, beat)).map_err(raise)?;
        heard
    }

    fn tick(&self) -> u64 {
        self.0.tick()
    }

    fn episode(&self) -> u64 {
        self.0.episode()
    }

    fn focus(&self) -> &str {
        self.0.focus()
    }

    /// Each with the name of its role.
    fn agents(&self) -> Vec<(&str, &str)> {
        self.0.agents().zip(self.0.roles().map(|role| role.name.as_str())).collect()
    }

    fn time_limit(&self) -> Option<u64> {
        self.0.usual_time_limit()
    }

    fn metrics(&self) -> Vec<(&'static str, Option<f64>)> {
        self.0.metrics()
    }

    fn rules(&self) -> PyResult<Vec<String>> {
        self.0.rules().map_err(raise)
    }

    fn text(&self) -> String {
        self.0.to_text()
    }

    fn freeze(&mut self, frozen: bool) {
        self.0.freeze(frozen);
    }

    fn save(&self, path: PathBuf, force: bool) -> PyResult<()> {
        if force { self.0.force_save(path) } else { self.0.save(path) }.map_err(raise)
    }

    fn __deepcopy__(&self, _memo: Py<PyAny>) -> Self {
        Self(self.0.clone())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, (String,)>> {
        reduced(py, "restore_simulation", (self.0.snapshot().map_err(raise)?,))
    }
}

#[pyfunction]
pub fn restore_simulation(snapshot: &str) -> PyResult<Simulation> {
    registry().restore(snapshot).map(Simulation).map_err(raise)
}
