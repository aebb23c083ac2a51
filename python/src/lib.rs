//! `animat._native`: the library's public API, for the Python package. `_native.pyi` describes it.

mod agent;
mod body;
mod env;
mod loading;
mod simulation;
mod vector;
mod workbench;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::body::Body;
    #[pymodule_export]
    use super::env::{Env, restore_env};
    #[pymodule_export]
    use super::loading::{Error, Options, read_trace, time_limits};
    #[pymodule_export]
    use super::simulation::{Simulation, restore_simulation};
    #[pymodule_export]
    use super::vector::Vector;
    #[pymodule_export]
    use super::workbench::{Workbench, main};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
