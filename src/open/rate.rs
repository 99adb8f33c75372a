//! How fast the priorities rise, which decides the width of a calendar's buckets.

use crate::cost::Cost;

/// Fewer pops than this give no useful measurement.
const SHORTEST_PERIOD: usize = 32;

/// A measurement over a period, which is a number of pops. Only the entries that leave the ring or the
/// heap count as pops. The others never wait for long, and counting them would slow every pop.
pub(super) struct Rate<K> {
    /// The queue's lowest priority at the beginning of the period, and at the latest count.
    first: K,
    last: K,
    pops: usize,
    period: usize,
}

impl<K: Cost> Rate<K> {
    /// The first period only finds the priority to measure from.
    #[inline]
    pub(super) fn new() -> Self {
        Self { first: K::INFINITY, last: K::ZERO, pops: 0, period: 1 }
    }

    /// Counts `pops` entries while the lowest priority is `priority`. Returns whether the period is over.
    #[inline]
    pub(super) fn count(&mut self, priority: K, pops: usize) -> bool {
        (self.last, self.pops) = (priority, self.pops + pops);
        self.is_due()
    }

    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.pops >= self.period
    }

    /// Shortens the period by one pop.
    #[inline]
    pub(super) fn end_sooner(&mut self) {
        self.period = self.period.saturating_sub(1).max(1);
    }

    /// Lengthens the period to `pops`, if it is shorter.
    pub(super) fn extend_period_to(&mut self, pops: usize) {
        self.period = self.period.max(pops);
    }

    /// Begins the next period, for a queue of `len` entries. Returns how much the key rose for each
    /// pop in the period that has ended, and the priority at its end.
    pub(super) fn restart(&mut self, len: usize) -> (f64, K) {
        let Self { first, last, pops, .. } = *self;
        let period = len.min(2 * pops).max(SHORTEST_PERIOD);
        *self = Self { first: last, last, pops: 0, period };
        (last.sort_key().saturating_sub(first.sort_key()) as f64 / pops as f64, last)
    }
}
