//! Room for recursion over expressions, whose depth the rule language bounds.

/// Enough for the deepest legal rules in every pass, unoptimised too.
pub const DEEP_STACK: usize = 16 << 20;

/// Runs `work` on a stack that holds the deepest legal rules, however small the caller's own is.
#[cfg(not(target_family = "wasm"))]
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    // Half is still ample, and a call inside another then needs no new stack.
    stacker::maybe_grow(DEEP_STACK / 2, DEEP_STACK, work)
}

/// Runs `work`. A WebAssembly module has one stack, and is linked with a deep one.
#[cfg(target_family = "wasm")]
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    work()
}
