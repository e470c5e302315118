//! The reply of `package`.

use serde::Serialize;

use super::Kill;

#[derive(Serialize)]
pub struct Package {
    pub files: Vec<String>,
    pub tests: usize,
    pub solutions: Vec<PackagedSolution>,
    pub conjecture: bool,
    pub wrong: Vec<PackagedWrong>,
    pub kept: Vec<String>,
    pub moved: Vec<String>,
}

#[derive(Serialize)]
pub struct PackagedSolution {
    pub language: &'static str,
    pub method: &'static str,
}

#[derive(Serialize)]
pub struct PackagedWrong {
    pub command: String,
    pub file: Option<String>,
    pub kills: Vec<Kill>,
}
