//! The native part of the Python module. It gives plain Python values, which the package beside it puts in classes.
//!
//! This crate is private to whowins and promises nothing: use the Python package `whowins`.

#![cfg(feature = "module")]

mod documents;
mod errors;
mod game;
mod results;
mod values;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _engine {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::documents::{Editorial, Plot, Tree};
    #[pymodule_export]
    use crate::game::Game;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The names of the built-in games.
    #[pyfunction]
    fn games() -> Vec<&'static str> {
        whowins::Builtin::all().iter().map(|builtin| builtin.name).collect()
    }

    /// Runs the `whowins` command, and gives its exit code. `again` starts another process of it.
    #[pyfunction]
    fn run_command(py: Python<'_>, again: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| whowins_cli::run(&again, &arguments))
    }
}
