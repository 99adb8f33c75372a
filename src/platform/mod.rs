//! Safe wrappers over what the hardware and the system offer. All of the crate's `unsafe` is here;
//! `docs/architecture.md` gives the speed that each piece gains.
#![allow(unsafe_code)]

mod allocation;
mod block;
mod clock;
#[cfg(feature = "tables")]
mod dispatch;
mod pages;
pub(crate) mod threads;

pub(crate) use allocation::{Allocation, limit_kept_memory};
pub(crate) use block::{Block, Buffer};
pub(crate) use clock::{HAS_CLOCK, Instant, coarse_tick};
#[cfg(feature = "tables")]
pub(crate) use dispatch::with_best_instructions;

/// Starts loading `item` into the cache without waiting for it.
#[inline]
pub(crate) fn prefetch<T>(item: &T) {
    prefetch_address(item);
}

#[inline]
fn prefetch_address<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no visible effect at any address, and SSE is part of every x86-64.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
