//! Every engine against the reference solver.

mod checkpoints;
mod compiled;
mod kernels;
mod listing;
mod periods;
mod runs;
mod search;
mod solver;
mod support;
mod words;
