//! Looking for a split with a given value, for each set of vector instructions.
#![allow(unsafe_code, reason = "vector intrinsics; every load is within a slice")]

use crate::simd::{Level, Simd};

/// The least i with `front[i] ^ back[len - 1 - i] == target`, for two slices of one length.
#[inline]
pub(super) fn find_pair(simd: Simd, front: &[u16], back: &[u16], target: u16) -> Option<usize> {
    assert_eq!(front.len(), back.len());
    let clear = match simd.level() {
        Level::Portable => {
            let hit = |(a, b): (&[u16], &[u16])| {
                a.iter().zip(b.iter().rev()).fold(false, |hit, (a, b)| hit | (a ^ b == target))
            };
            32 * front.chunks_exact(32).zip(back.rchunks_exact(32)).take_while(|&pair| !hit(pair)).count()
        }
        // SAFETY: the level was detected.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { x86::skip_avx2(front, back, target) },
        // SAFETY: the level was detected.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { x86::skip_avx512(front, back, target) },
    };
    (clear..front.len()).find(|&i| front[i] ^ back[back.len() - 1 - i] == target)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    /// How many leading pairs certainly miss the target.
    #[target_feature(enable = "avx2")]
    pub(super) fn skip_avx2(front: &[u16], back: &[u16], target: u16) -> usize {
        let order = _mm256_broadcastsi128_si256(_mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1));
        let target = _mm256_set1_epi16(target as i16);
        let mut done = 0;
        for (front, back) in front.chunks_exact(32).zip(back.rchunks_exact(32)) {
            // SAFETY: each chunk holds two vectors.
            let load = |chunk: &[u16], i: usize| unsafe { _mm256_loadu_si256(chunk[16 * i..].as_ptr().cast()) };
            let hits = |i: usize| {
                let reversed = _mm256_permute4x64_epi64::<0x4e>(_mm256_shuffle_epi8(load(back, 1 - i), order));
                u64::from(
                    _mm256_movemask_epi8(_mm256_cmpeq_epi16(_mm256_xor_si256(load(front, i), target), reversed)) as u32
                )
            };
            let hits = hits(0) | hits(1) << 32;
            if hits != 0 {
                return done + hits.trailing_zeros() as usize / 2;
            }
            done += 32;
        }
        done
    }

    /// How many leading pairs certainly miss the target.
    #[target_feature(enable = "avx512f,avx512bw")]
    pub(super) fn skip_avx512(front: &[u16], back: &[u16], target: u16) -> usize {
        // SAFETY: each chunk holds at least `i + 1` vectors.
        let load = |chunk: &[u16], i: usize| unsafe { _mm512_loadu_si512(chunk[32 * i..32 * i + 32].as_ptr().cast()) };
        let order = load(&std::array::from_fn::<u16, 32, _>(|i| 31 - i as u16), 0);
        let target = _mm512_set1_epi16(target as i16);
        let mut done = 0;
        for (front, back) in front.chunks_exact(128).zip(back.rchunks_exact(128)) {
            let differences: [__m512i; 4] = std::array::from_fn(|i| {
                _mm512_ternarylogic_epi32::<0x96>(
                    load(front, i),
                    target,
                    _mm512_permutexvar_epi16(order, load(back, 3 - i)),
                )
            });
            let [a, b, c, d] = differences;
            let least = _mm512_min_epu16(_mm512_min_epu16(a, b), _mm512_min_epu16(c, d));
            if _mm512_testn_epi16_mask(least, least) != 0 {
                let hits = (0..4).fold(0u128, |hits, i| {
                    hits | u128::from(_mm512_testn_epi16_mask(differences[i], differences[i])) << (32 * i)
                });
                return done + hits.trailing_zeros() as usize;
            }
            done += 128;
        }
        done
    }
}
