//! Every engine against the reference solver.

mod search;
