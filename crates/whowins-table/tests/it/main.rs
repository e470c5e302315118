//! Every engine against the reference solver.

mod periods;
mod search;
mod shapes;
