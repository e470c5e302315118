//! Large arrays that are read at random. With small pages, nearly every read would also miss the table of pages.
#![allow(unsafe_code, reason = "advice to the system and the processor about memory that is ours")]

use whowins_budget::{Reservation, Stop};

/// So many words of zeros, on large pages where the system has them.
pub(super) fn zeros(len: usize, memory: &mut Reservation) -> Result<Vec<i64>, Stop> {
    let mut words = Vec::new();
    memory.make_room(&mut words, len)?;
    #[cfg(target_os = "linux")]
    ask_for_large_pages(words.spare_capacity_mut());
    words.resize(len, 0);
    Ok(words)
}

#[cfg(target_os = "linux")]
fn ask_for_large_pages<T>(array: &mut [T]) {
    const LARGE_PAGE: usize = 2 << 20;
    let start = array.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().next_multiple_of(LARGE_PAGE) - start.addr();
    let bytes = size_of_val(array).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
    if bytes > 0 {
        // SAFETY: the pages lie within the array, and this advice changes nothing that they hold. A refusal is no harm.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

/// Starts to fetch a word into the processor's cache.
#[inline(always)]
pub(super) fn prefetch(word: &i64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(*word);
}
