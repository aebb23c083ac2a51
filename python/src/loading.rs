//! Finding and loading worlds, and passing on errors and warnings.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use animat::{Channel, Registry};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    animat,
    Error,
    PyValueError,
    "Bad input, or a run that cannot go on. It names the cause."
);

pub fn raise(error: animat::Error) -> PyErr {
    Error::new_err(error.to_string())
}

/// An exception of Python code that the library has called.
pub fn caught(error: &PyErr) -> animat::Error {
    Python::attach(|py| animat::Error::new(error.value(py)))
}

/// The built-in worlds and minds. From the first call on, warnings go to Python's `logging`.
pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::default);
    static LOGGER: std::sync::Once = std::sync::Once::new();
    LOGGER.call_once(|| drop(pyo3_log::try_init()));
    &REGISTRY
}

#[pyclass(frozen, module = "animat._native")]
pub struct Options(pub animat::Options);

#[pymethods]
impl Options {
    #[new]
    fn new(
        agent: Option<&str>,
        minds: Vec<String>,
        settings: Vec<(String, String)>,
        seed: Option<u64>,
        target: Option<&str>,
    ) -> Self {
        let options = animat::Options::default();
        let options = agent.into_iter().fold(options, animat::Options::agent);
        let options = minds.iter().fold(options, |options, mind| options.mind(mind));
        let options = settings.iter().fold(options, |options, (key, value)| options.set(key, value));
        let options = seed.into_iter().fold(options, animat::Options::seed);
        Self(target.into_iter().fold(options, animat::Options::target))
    }
}

/// A function that answers each line of the protocol of `--env`.
struct Answering(Arc<Py<PyAny>>);

impl Channel for Answering {
    fn ask(&mut self, request: &str) -> Result<String, animat::Error> {
        Python::attach(|py| self.0.call1(py, (request,))?.extract(py)).map_err(|error| caught(&error))
    }
}

pub fn add_env(registry: &mut Registry, name: &str, answer: Py<PyAny>) {
    let answer = Arc::new(answer);
    registry.add_env(name, move || Ok(Box::new(Answering(Arc::clone(&answer)))));
}

/// Each built-in world, with its usual time limit.
#[pyfunction]
pub fn time_limits() -> PyResult<Vec<(String, Option<u64>)>> {
    // The command line has a logger of its own, so importing the package must not set one.
    let registry = Registry::default();
    let limit = |name: &str| {
        let sim = registry.load(name, &animat::Options::default()).map_err(raise)?;
        Ok((name.to_owned(), sim.usual_time_limit()))
    };
    registry.worlds().into_iter().map(limit).collect()
}

#[pyfunction]
pub fn read_trace(path: PathBuf) -> PyResult<(String, Vec<String>)> {
    registry();
    animat::read_trace(path).map(|trace| (trace.header, trace.decisions)).map_err(raise)
}
