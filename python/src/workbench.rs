//! The command line, by itself or with a Python agent and environment.

use std::ffi::OsString;
use std::sync::{Arc, Mutex};

use animat::{Kind, MindKind, RecordedMind, Registry};
use pyo3::prelude::*;

use crate::agent::{Agent, Sight};
use crate::body::Body;
use crate::loading::{add_env, caught, raise};

const KIND: Kind = Kind::new("python", 1);
const MIND_FILE: &str = r#"(format: "animat-mind", version: 1, about: "The Python agent", kind: "python")"#;

/// Runs the command line. Returns the status to exit with, and an error to print.
#[pyfunction]
pub fn main(py: Python<'_>, args: Vec<OsString>) -> Option<(u8, String)> {
    py.detach(|| Registry::default().try_main(args))
        .err()
        .map(|error| (error.exit_status(), error.to_string()))
}

#[pyclass(module = "animat._native")]
pub struct Workbench {
    registry: Registry,
    sight: Sight,
}

#[pymethods]
impl Workbench {
    #[new]
    fn new() -> Self {
        Self { registry: Registry::default(), sight: Sight::Observation }
    }

    /// Call it before `add_agent`.
    fn add_env(&mut self, name: &str, answer: Py<PyAny>) {
        add_env(&mut self.registry, name, answer);
        self.sight = Sight::Readings;
    }

    fn add_agent(&mut self, name: &str, stand_in: Py<PyAny>) -> PyResult<()> {
        let sight = self.sight;
        let unused = Mutex::new(Some(stand_in));
        self.registry.add_mind(MindKind::new(KIND, move |role| {
            let stand_in = unused.lock().ok().and_then(|mut unused| unused.take());
            let stand_in = stand_in
                .ok_or_else(|| animat::Error::new("there is only one of it, and it has had its turn"))?;
            Python::attach(|py| stand_in.call_method1(py, "enter", (Body::of(role),)))
                .map_err(|error| caught(&error))?;
            Ok(Box::new(RecordedMind::new(Agent { stand_in, role: Arc::new(role.clone()), sight })))
        }));
        self.registry.add_file(name, MIND_FILE).map_err(raise)
    }

    fn print(&self, text: &str) {
        self.registry.console().write(text);
    }

    fn keep_waiting(&self) -> bool {
        self.registry.console().keep_waiting()
    }

    fn run(&self, py: Python<'_>, args: Vec<OsString>) -> PyResult<()> {
        py.detach(|| self.registry.try_main(args)).map_err(raise)
    }
}
