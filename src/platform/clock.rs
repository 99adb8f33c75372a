//! The clock. `wasm32-unknown-unknown` has none, and the standard library's `Instant::now` panics
//! there.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use stopped::Instant;

/// Whether the target has a clock. Without one, every deadline counts as past, so that no search
/// waits for it forever.
pub(crate) const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod stopped {
    use std::ops::AddAssign;
    use std::time::Duration;

    /// A stand-in for `Instant` that has only one value.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) struct Instant;

    impl Instant {
        pub(crate) fn now() -> Self {
            Self
        }

        pub(crate) fn elapsed(&self) -> Duration {
            Duration::ZERO
        }

        pub(crate) fn checked_add(&self, _: Duration) -> Option<Self> {
            Some(Self)
        }

        pub(crate) fn saturating_duration_since(&self, _: Self) -> Duration {
            Duration::ZERO
        }
    }

    impl AddAssign<Duration> for Instant {
        fn add_assign(&mut self, _: Duration) {}
    }
}

/// A value that changes every few milliseconds and is several times cheaper to read than the
/// precise clock, where the system has one.
#[inline]
pub(crate) fn coarse_tick() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        let mut now = std::mem::MaybeUninit::<libc::timespec>::uninit();
        // SAFETY: the pointer is valid for a write, and is read only after the call has filled it.
        let now = unsafe {
            let status = libc::clock_gettime(libc::CLOCK_MONOTONIC_COARSE, now.as_mut_ptr());
            (status == 0).then(|| now.assume_init())?
        };
        Some((now.tv_sec as u64) << 30 | now.tv_nsec as u64)
    }
    #[cfg(not(target_os = "linux"))]
    None
}
