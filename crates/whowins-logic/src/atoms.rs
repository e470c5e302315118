//! Automata for the atomic formulas about digits.

use whowins_budget::Budget;

use crate::{Dfa, Error, Numeration, Pattern, Track};

pub(crate) fn pattern(numeration: Numeration, track: Track, pattern: Pattern, budget: &Budget) -> Result<Dfa, Error> {
    const FAILED: u32 = u32::MAX;
    if pattern.numeration() != Some(numeration) {
        return Err(Error::Numeration);
    }
    // State 0 is the start, which only the number 0 ends in.
    let build = |step: &dyn Fn(u32, u8) -> u32, accepts: &dyn Fn(u32) -> bool| {
        let step = |_, &state: &u32, digit| if state == FAILED { FAILED } else { step(state, digit) };
        Dfa::from_machine(numeration, &[track], 0, step, |&state| u32::from(state != FAILED && accepts(state)), budget)
    };
    let one_then_zeros = |period: u32| {
        build(&|state, digit| if digit == u8::from(state == 0) { state % period + 1 } else { FAILED }, &|state| {
            state == 1
        })
    };
    match pattern {
        Pattern::Power(base) => one_then_zeros(base.ilog(numeration.radix() as u64)),
        Pattern::Fibonacci => one_then_zeros(1),
        Pattern::HasDigit { digit: wanted, .. } => {
            build(&|state, digit| if state == 2 || digit == wanted { 2 } else { 1 }, &|state| {
                state == 2 || (state == 0 && wanted == 0)
            })
        }
        Pattern::Ones { count, modulus } => {
            let step = |ones: u32, digit: u8| {
                modulus.map_or((ones + u32::from(digit)).min(count + 1), |modulus| (ones + u32::from(digit)) % modulus)
            };
            build(&step, &|ones| ones == count)
        }
    }
}

pub(crate) fn bitwise(
    numeration: Numeration,
    table: [bool; 4],
    roles: [Track; 3],
    budget: &Budget,
) -> Result<Dfa, Error> {
    const FAILED: u32 = 8;
    if numeration != Numeration::Base(2) {
        return Err(Error::Numeration);
    }
    let mut tracks = roles;
    tracks.sort_unstable();
    // A node holds the bits of this column so far: x, y, z from high to low.
    let step = |layer: usize, &bits: &u32, digit: u8| {
        let bits = bits | u32::from(digit) << roles.iter().rev().position(|&role| role == tracks[layer]).unwrap_or(0);
        match layer {
            _ if bits >= FAILED => FAILED,
            2 if table[bits as usize >> 1] == (bits & 1 == 1) => 0,
            2 => FAILED,
            _ => bits,
        }
    };
    Dfa::from_machine(numeration, &tracks, 0, step, |&bits| u32::from(bits == 0), budget)
}
