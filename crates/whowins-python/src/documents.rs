//! Pictures and editorials, which are written out only on demand.

use pyo3::prelude::*;

#[pyclass(frozen, module = "whowins._engine")]
pub struct Plot(pub whowins::Plot);

#[pyclass(frozen, module = "whowins._engine")]
pub struct Tree(pub whowins::Tree);

#[pyclass(frozen, module = "whowins._engine")]
pub struct Editorial(pub whowins::Editorial);

#[pymethods]
impl Plot {
    fn svg(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_svg())
    }

    fn png(&self, py: Python<'_>) -> Option<Vec<u8>> {
        Some(py.detach(|| self.0.to_png()))
    }
}

#[pymethods]
impl Tree {
    fn svg(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_svg())
    }

    fn png(&self, py: Python<'_>) -> Option<Vec<u8>> {
        py.detach(|| self.0.to_png())
    }

    fn dot(&self) -> String {
        self.0.to_dot()
    }

    fn is_cut(&self) -> bool {
        self.0.is_cut()
    }
}

#[pymethods]
impl Editorial {
    fn status(&self) -> &'static str {
        self.0.status().name()
    }

    fn markdown(&self) -> String {
        self.0.to_markdown()
    }

    fn html(&self, py: Python<'_>) -> String {
        py.detach(|| whowins_json::page::html::render(&self.0))
    }
}
