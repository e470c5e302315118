//! The prover, from rules to theorems.
