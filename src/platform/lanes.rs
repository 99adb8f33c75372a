//! Comparing several words at once.

/// A bit for each of `words`, lowest first, that equals `wanted` in the bits of `mask`.
#[inline]
pub(crate) fn matching(words: &[u32; 8], mask: u32, wanted: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE2 is part of every x86-64, and each load reads four of the eight words.
    unsafe {
        use std::arch::x86_64::*;
        let (mask, wanted) = (_mm_set1_epi32(mask as i32), _mm_set1_epi32(wanted as i32));
        let low = _mm_and_si128(_mm_loadu_si128(words.as_ptr().cast()), mask);
        let high = _mm_and_si128(_mm_loadu_si128(words.as_ptr().add(4).cast()), mask);
        let equal = _mm_packs_epi32(_mm_cmpeq_epi32(low, wanted), _mm_cmpeq_epi32(high, wanted));
        _mm_movemask_epi8(_mm_packs_epi16(equal, _mm_setzero_si128())) as u32
    }
    #[cfg(not(target_arch = "x86_64"))]
    words.iter().rev().fold(0, |bits, word| bits << 1 | u32::from(word & mask == wanted))
}
