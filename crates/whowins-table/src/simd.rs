//! Vector instructions, chosen when the program runs.
#![allow(unsafe_code, reason = "calling code compiled for features that were detected at run time")]

use std::sync::OnceLock;

/// A set of vector instructions. A value other than `Portable` exists only if this processor has the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Simd {
    /// Every set that this processor runs, the widest last.
    pub fn available() -> Vec<Simd> {
        #[allow(unused_mut, reason = "only x86-64 adds to it")]
        let mut sets = vec![Simd(Level::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt") {
                sets.push(Simd(Level::Avx2));
                if has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512dq") {
                    sets.push(Simd(Level::Avx512));
                }
            }
        }
        sets
    }

    /// The widest set, or the available one that `WHOWINS_SIMD` names.
    pub fn best() -> Simd {
        static BEST: OnceLock<Simd> = OnceLock::new();
        *BEST.get_or_init(|| {
            let sets = Simd::available();
            let wish = std::env::var("WHOWINS_SIMD").unwrap_or_default();
            sets.iter().copied().find(|set| set.name() == wish).unwrap_or(sets[sets.len() - 1])
        })
    }

    /// `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
        }
    }

    pub(crate) fn level(self) -> Level {
        self.0
    }

    /// Runs `work` compiled for this set. Mark the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512vl,avx512dq")]
        fn avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        match self.0 {
            Level::Portable => work(),
            // SAFETY: `available` made this level only after detecting these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512(work) },
        }
    }
}
