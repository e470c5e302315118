//! The sets of options of 64 heaps at once, where each heap's value is an 8-bit code in a byte lane.
#![allow(unsafe_code, reason = "vector intrinsics; every load is within a range that is checked first")]

use crate::simd::{Level, Simd};

/// How many heaps a block holds.
pub(crate) const LANES: usize = 64;
/// Codes come in groups of 16, and there are 256.
pub(crate) const GROUPS: usize = 16;
/// A low half that stands for no code.
pub(crate) const BLANK: u8 = 0x80;

/// For each heap of a block a set of codes: code c is bit `c % 8` of `planes[c / 8][heap]`.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Planes(pub [[u8; LANES]; 2 * GROUPS]);

impl Planes {
    pub const EMPTY: Planes = Planes([[0; LANES]; 2 * GROUPS]);
}

/// For each 64 codes, a set for each heap of the block.
#[repr(align(64))]
pub(crate) struct Sets(pub [[u64; LANES]; 4]);

/// Gathers each heap's byte of eight planes into one word.
#[inline(always)]
pub(crate) fn transpose(planes: &Planes, sets: &mut Sets, words: usize) {
    for (planes, sets) in planes.0.chunks_exact(8).zip(&mut sets.0).take(words) {
        let mut rows = [[0u64; 8]; 8];
        for (row, plane) in rows.iter_mut().zip(planes) {
            *row = std::array::from_fn(|i| u64::from_le_bytes(plane.as_chunks().0[i]));
        }
        for (step, mask) in [(1, 0x00ff_00ff_00ff_00ff_u64), (2, 0x0000_ffff_0000_ffff), (4, 0x0000_0000_ffff_ffff)] {
            for upper in 0..8 {
                if upper & step == 0 {
                    let a = rows[upper];
                    let b = rows[upper + step];
                    rows[upper] = std::array::from_fn(|i| a[i] & mask | (b[i] & mask) << (8 * step));
                    rows[upper + step] = std::array::from_fn(|i| a[i] >> (8 * step) & mask | b[i] & !mask);
                }
            }
        }
        for (lane, set) in sets.iter_mut().enumerate() {
            *set = rows[lane % 8][lane / 8];
        }
    }
}

/// A move as a block sees it: heap n has the option `code of (n - back)` xor `code`.
#[derive(Clone, Copy)]
struct Pivot {
    back: usize,
    /// The code's halves, in every byte, since a broadcast of four bytes costs only a load.
    low: u32,
    high: u32,
}

/// A list of pivots that knows how far back it reaches.
#[derive(Clone, Default)]
pub(crate) struct Pivots {
    list: Vec<Pivot>,
    reach: usize,
}

impl Pivots {
    pub fn push(&mut self, back: usize, code: u8) {
        let spread = |half: u8| u32::from(half) * 0x0101_0101;
        self.list.push(Pivot { back, low: spread(code & 15), high: spread(code >> 4) });
        self.reach = self.reach.max(back);
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn reach(&self) -> usize {
        self.reach
    }

    /// Adds to the first `groups` groups of `out` the options of the heaps whose halves start at index `at`.
    pub fn cover(&self, simd: Simd, low: &[u8], high: &[u8], at: usize, groups: usize, out: &mut Planes) {
        assert!(self.reach <= at && at + LANES <= low.len() && low.len() == high.len() && groups <= GROUPS);
        match simd.level() {
            Level::Portable => self.cover_portable(low, high, at, out),
            // SAFETY: the level was detected, and the assertion puts every `at - back..+ LANES` in both slices.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                x86::cover_avx2(&self.list, low.as_ptr().add(at), high.as_ptr().add(at), groups, out)
            },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                x86::cover_avx512(&self.list, low.as_ptr().add(at), high.as_ptr().add(at), groups, out)
            },
        }
    }

    /// Marks a byte for each option, with the second half of each row to catch the blanks.
    fn cover_portable(&self, low: &[u8], high: &[u8], at: usize, out: &mut Planes) {
        const WIDTH: usize = 16;
        for first in (0..LANES).step_by(WIDTH) {
            let mut seen = [[0u8; WIDTH]; 512];
            for pivot in &self.list {
                let from = at + first - pivot.back;
                let low = &low[from..from + WIDTH];
                let high = &high[from..from + WIDTH];
                let code = (pivot.low & 15 | (pivot.high & 15) << 4) as usize;
                for lane in 0..WIDTH {
                    let low = usize::from(low[lane]);
                    let high = usize::from(high[lane]);
                    seen[((low & 15 | high << 4 | (low & 0x80) << 1) ^ code) & 511][lane] = 1;
                }
            }
            for (plane, rows) in out.0.iter_mut().zip(seen.chunks_exact(8)) {
                for lane in 0..WIDTH {
                    plane[first + lane] |= (0..8).fold(0, |byte, bit| byte | rows[bit][lane] << bit);
                }
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Pivot, Planes};

    /// Shuffle tables: a low half's bit in the group's first and second plane, then a mask for each high half.
    const TABLES: [[u8; 16]; 18] = {
        let mut tables = [[0; 16]; 18];
        let mut i = 0;
        while i < 16 {
            tables[i / 8][i] = 1 << (i % 8);
            tables[2 + i][i] = 0xff;
            i += 1;
        }
        tables
    };

    /// Each plane is the outer product of a one-hot low half and a mask of the high half.
    macro_rules! cover {
        ($name:ident, $features:literal, $bytes:literal, [$($size:literal),*], $vector:ty,
         $table:ident, $splat:ident, $xor:ident, $shuffle:ident, $merge:expr) => {
            /// # Safety
            /// For each pivot, 64 bytes from `low - back` and from `high - back` must be readable.
            #[target_feature(enable = $features)]
            pub(super) unsafe fn $name(pivots: &[Pivot], low: *const u8, high: *const u8, groups: usize, out: &mut Planes) {
                #[target_feature(enable = $features)]
                unsafe fn pass<const N: usize>(pivots: &[Pivot], low: *const u8, high: *const u8, first: usize, lane: usize, out: &mut Planes) {
                    // SAFETY: a table is 16 bytes.
                    let table = |i: usize| $table(unsafe { _mm_loadu_si128(std::hint::black_box(&TABLES)[i].as_ptr().cast()) });
                    let bits = [table(0), table(1)];
                    let masks: [$vector; N] = std::array::from_fn(|group| table(2 + first + group));
                    let mut sets = [[$splat(0); 2]; N];
                    for pivot in pivots {
                        // SAFETY: the caller's promise, as `lane` plus the vector's width is at most 64.
                        let load = |half: *const u8| unsafe { half.add(lane).sub(pivot.back).cast::<$vector>().read_unaligned() };
                        let low = $xor(load(low), $splat(pivot.low as i32));
                        let high = $xor(load(high), $splat(pivot.high as i32));
                        let bits = [$shuffle(bits[0], low), $shuffle(bits[1], low)];
                        for group in 0..N {
                            let mask = $shuffle(masks[group], high);
                            sets[group] = [$merge(sets[group][0], bits[0], mask), $merge(sets[group][1], bits[1], mask)];
                        }
                    }
                    for (plane, set) in out.0[2 * first..].iter_mut().zip(sets.as_flattened()) {
                        // SAFETY: the slice is as long as the vector.
                        unsafe {
                            let plane = plane[lane..lane + $bytes].as_mut_ptr().cast::<$vector>();
                            plane.write_unaligned($merge(plane.read_unaligned(), *set, *set));
                        }
                    }
                }
                for lane in (0..64).step_by($bytes) {
                    let mut first = 0;
                    $(while groups - first >= $size {
                        // SAFETY: the caller's promise.
                        unsafe { pass::<$size>(pivots, low, high, first, lane, out) };
                        first += $size;
                    })*
                }
            }
        };
    }

    cover!(
        cover_avx2,
        "avx2",
        32,
        [4, 3, 2, 1],
        __m256i,
        _mm256_broadcastsi128_si256,
        _mm256_set1_epi32,
        _mm256_xor_si256,
        _mm256_shuffle_epi8,
        |set, bit, mask| _mm256_or_si256(set, _mm256_and_si256(bit, mask))
    );
    cover!(
        cover_avx512,
        "avx512f,avx512bw",
        64,
        [8, 7, 6, 5, 4, 3, 2, 1],
        __m512i,
        _mm512_broadcast_i32x4,
        _mm512_set1_epi32,
        _mm512_xor_si512,
        _mm512_shuffle_epi8,
        |set, bit, mask| _mm512_ternarylogic_epi32::<0xf8>(set, bit, mask)
    );
}
