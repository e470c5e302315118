//! Every claim of the analysis against the plain evaluator.

mod ranges;
mod reach;
mod shapes;
