//! The sieve's inner loop, for each set of vector instructions.
#![allow(unsafe_code, reason = "vector intrinsics; every load is within a range that is checked first")]

use crate::simd::{Level, Simd};

/// ORs into `out` the bits of `source` from byte `at`, moved up by each of `shifts` bytes and by `bits` more.
/// `WORDS` is a multiple of 8.
#[inline(always)]
pub(super) fn or_shifted<const WORDS: usize>(
    simd: Simd,
    out: &mut [u64; WORDS],
    source: &[u8],
    at: usize,
    shifts: &[usize],
    bits: usize,
) {
    if shifts.is_empty() {
        return;
    }
    // A window is the byte before, whose top bits move in, and then the words.
    let starts = source.len().checked_sub(8 * WORDS).expect("a bitmap holds a block");
    let windows = shifts.iter().map(|shift| {
        let start = (at - 1).wrapping_sub(*shift);
        assert!(start < starts);
        // SAFETY: `start + 8 * WORDS + 1` is at most the length, by the assertion.
        unsafe { source.get_unchecked(start..start + 8 * WORDS + 1) }
    });
    match simd.level() {
        Level::Portable => {
            for (i, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let mut all = [0u64; 8];
                let mut before = 0;
                for window in windows.clone() {
                    before |= window[64 * i];
                    let words = window[64 * i + 1..][..64].as_chunks().0;
                    all = std::array::from_fn(|i| all[i] | u64::from_le_bytes(words[i]));
                }
                let mut lower = u64::from(before) << 56;
                for (out, word) in out.iter_mut().zip(std::hint::black_box(all)) {
                    *out |= word << bits | lower >> 1 >> (63 - bits);
                    lower = word;
                }
            }
        }
        // SAFETY: the level was detected.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { x86::avx2(out, windows, bits) },
        // SAFETY: the level was detected.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { x86::avx512(out, windows, bits) },
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    /// Eight vectors are summed at a time, which the registers hold.
    macro_rules! or_windows {
        ($name:ident, $features:literal, $vector:ty, $words:literal, $splat:ident, $or:ident, $left:ident, $right:ident, $lower:expr) => {
            #[inline]
            #[target_feature(enable = $features)]
            pub(super) fn $name<'a, const WORDS: usize>(
                out: &mut [u64; WORDS],
                windows: impl Iterator<Item = &'a [u8]> + Clone,
                bits: usize,
            ) {
                let up = $splat(bits as i64);
                let down = $splat(64 - bits as i64);
                let vectors = (WORDS / $words).min(8);
                for (part, out) in out.chunks_exact_mut(vectors * $words).enumerate() {
                    let mut all = [$splat(0); 8];
                    let mut before = 0;
                    for window in windows.clone() {
                        let window = &window[part * vectors * $words * 8..][..vectors * $words * 8 + 1];
                        before |= window[0];
                        for i in 0..vectors {
                            // SAFETY: the slice is as long as the vector.
                            all[i] = $or(all[i], unsafe {
                                window[1 + i * $words * 8..][..$words * 8].as_ptr().cast::<$vector>().read_unaligned()
                            });
                        }
                    }
                    let mut previous = $splat(i64::from(before) << 56);
                    for i in 0..vectors {
                        let moved = $or($left(all[i], up), $right($lower(all[i], previous), down));
                        let out = out[i * $words..][..$words].as_mut_ptr().cast::<$vector>();
                        // SAFETY: the slice is as long as the vector.
                        unsafe { out.write_unaligned($or(out.read_unaligned(), moved)) };
                        previous = all[i];
                    }
                }
            }
        };
    }

    or_windows!(
        avx2,
        "avx2",
        __m256i,
        4,
        _mm256_set1_epi64x,
        _mm256_or_si256,
        _mm256_sllv_epi64,
        _mm256_srlv_epi64,
        |own, previous| _mm256_alignr_epi8::<8>(own, _mm256_permute2x128_si256::<0x21>(previous, own))
    );
    or_windows!(
        avx512,
        "avx512f",
        __m512i,
        8,
        _mm512_set1_epi64,
        _mm512_or_si512,
        _mm512_sllv_epi64,
        _mm512_srlv_epi64,
        _mm512_alignr_epi64::<7>
    );
}
