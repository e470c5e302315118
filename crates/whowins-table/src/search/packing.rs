//! Positions as strings of bytes. This is all that the search's store knows of their form.
//!
//! Equal positions have equal bytes, and positions of natural numbers sort as their bytes do.

use num_bigint::BigInt;
use whowins_rules::Int;

/// A first byte below this is the number itself. From it on, it says that one to eight bytes follow.
const ONE_BYTE_FOLLOWS: u8 = 240;
/// Any other integer follows, as its length in four bytes and then its two's complement.
const LONG: u8 = ONE_BYTE_FOLLOWS + 8;

/// Replaces the contents of `packed`.
#[inline]
pub(super) fn pack(numbers: &[Int], packed: &mut Vec<u8>) {
    packed.clear();
    for number in numbers {
        match number.to_u64() {
            Some(small) if small < u64::from(ONE_BYTE_FOLLOWS) => packed.push(small as u8),
            Some(word) => {
                let zero_bytes = word.leading_zeros() as usize / 8;
                packed.push(LONG - 1 - zero_bytes as u8);
                word.to_be_bytes()[zero_bytes..].iter().for_each(|&byte| packed.push(byte));
            }
            None => {
                let bytes = number.to_big().to_signed_bytes_be();
                packed.push(LONG);
                packed.extend((bytes.len() as u32).to_be_bytes());
                packed.extend(bytes);
            }
        }
    }
}

pub(super) fn unpack(mut packed: &[u8]) -> Vec<Int> {
    let big_endian = |bytes: &[u8]| bytes.iter().fold(0u64, |word, &byte| word << 8 | u64::from(byte));
    let mut numbers = Vec::new();
    while let [first, rest @ ..] = packed {
        let (number, len) = match *first {
            ..ONE_BYTE_FOLLOWS => (Int::from(*first), 0),
            ONE_BYTE_FOLLOWS..LONG => {
                let len = usize::from(first - ONE_BYTE_FOLLOWS) + 1;
                (big_endian(&rest[..len]).into(), len)
            }
            LONG.. => {
                let len = 4 + big_endian(&rest[..4]) as usize;
                (BigInt::from_signed_bytes_be(&rest[4..len]).into(), len)
            }
        };
        numbers.push(number);
        packed = &rest[len..];
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_the_numbers_and_the_order_of_naturals() {
        let mut rng = whowins_testkit::Rng::with_seed(1);
        let mut position = || -> Vec<Int> { (0..2).map(|_| (rng.u128(..) >> rng.u32(..128)).into()).collect() };
        let packed = |numbers: &[Int]| {
            let mut packed = Vec::new();
            pack(numbers, &mut packed);
            packed
        };
        for _ in 0..5000 {
            let a = position();
            let b = position();
            assert_eq!(packed(&a).cmp(&packed(&b)), a.cmp(&b), "{a:?} {b:?}");
            let signed = [a[0].clone(), -&b[0], a[1].clone()];
            assert_eq!(unpack(&packed(&signed)), signed);
        }
    }
}
