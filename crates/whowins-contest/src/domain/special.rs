//! The numbers at which patterns change and programs break.

use fastrand::Rng;
use whowins_rules::Int;

/// Up to `most`: the powers of 2, 3 and 10, the Fibonacci numbers, and numbers with many divisors; each family ascends.
pub fn special_numbers(most: &Int) -> Vec<Vec<Int>> {
    let family = |next: &dyn Fn(&[Int]) -> Int| {
        let mut members = vec![Int::ONE];
        while let Some(member) = Some(next(&members)).filter(|member| member <= most && members.len() < 400) {
            members.push(member);
        }
        members
    };
    let powers = |base: i64| family(&|members| &members[members.len() - 1] * base);
    let fibonacci = family(&|members| &members[members.len() - 1] + &members[members.len().saturating_sub(2)]);
    let factors = [2, 3, 2, 5, 2, 7, 3, 2, 11, 13, 2, 5, 17, 3, 19, 2, 23, 7, 29, 31, 2, 37];
    let divisible = family(&|members| &members[members.len() - 1] * factors[(members.len() - 1) % factors.len()]);
    vec![powers(2), fibonacci, powers(10), powers(3), divisible]
}

/// A number from `low` to `high`, each about as likely.
pub fn uniform(rng: &mut Rng, low: &Int, high: &Int) -> Int {
    let count = &(high - low) + 1;
    let drawn = (0..count.bits() / 32 + 2).fold(Int::ZERO, |drawn, _| &drawn.shifted_left(32) + i64::from(rng.u32(..)));
    drawn.div_mod(&count).map_or(low.clone(), |(_, rest)| low + &rest)
}
