//! The limit on expansions, which all the threads of a search share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The expansions that are left, if there is a limit. A monitor, its forks and its workers hold
/// clones of one allowance, so no expansion can be spent twice.
#[derive(Clone, Debug, Default)]
pub(super) struct Allowance(Option<Arc<AtomicU64>>);

impl Allowance {
    #[inline]
    pub(super) fn new(limit: Option<u64>) -> Self {
        Self(limit.filter(|&most| most < u64::MAX).map(|most| Arc::new(AtomicU64::new(most))))
    }

    #[inline]
    pub(super) fn left(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |left| left.load(Relaxed))
    }

    /// Takes up to `wanted` expansions, and returns how many it got.
    #[inline]
    pub(super) fn take(&self, wanted: u64) -> u64 {
        let Some(left) = &self.0 else { return wanted };
        let before = left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(wanted)));
        before.map_or(0, |left| left.min(wanted))
    }

    pub(super) fn give_back(&self, unused: u64) {
        if let Some(left) = &self.0 {
            left.fetch_add(unused, Relaxed);
        }
    }
}
