//! How many nodes of one priority to expand together.
//!
//! A batch expands nodes that the tie-break would have left for later. That costs nothing if the
//! search must expand every node of this priority anyway, but it is wasted work if the tie-break
//! leads straight to a goal. So batches shrink whenever estimates fall to a new low, and grow as
//! long as they do not.

use crate::cost::Cost;

/// Enough to keep the memory system busy.
pub(crate) const FULL_BATCH: usize = 32;

pub(super) struct BatchSize<C> {
    priority: f64,
    /// The lowest estimate that a batch of this priority has begun with, and the estimate that the
    /// last batch began with.
    lowest_h: C,
    last_h: C,
    /// How many batches in a row began with a lower estimate than the one before.
    falls: usize,
    /// The total size of the batches since the estimates last made progress.
    since_progress: usize,
}

impl<C: Cost> BatchSize<C> {
    /// This many falls in a row count as progress, even if an earlier dead end had a lower
    /// estimate.
    const LONG_DIVE: usize = 64;
    /// A batch is at most about `1 / SHARE` of the work since the last progress.
    const SHARE: usize = 4;

    #[inline]
    pub(super) fn new() -> Self {
        Self { priority: -1.0, lowest_h: C::ZERO, last_h: C::ZERO, falls: 0, since_progress: 0 }
    }

    /// The size of a batch whose first node has this priority and estimate.
    #[inline]
    pub(super) fn next(&mut self, priority: f64, h: C) -> usize {
        // If the estimates are zero, they break no ties, so a full batch wastes nothing.
        if h == C::ZERO {
            return FULL_BATCH;
        }
        self.falls = if h < self.last_h { self.falls + 1 } else { 0 };
        self.last_h = h;
        if priority != self.priority || h < self.lowest_h || self.falls >= Self::LONG_DIVE {
            (self.priority, self.lowest_h, self.since_progress) = (priority, h, 0);
        }
        let size = FULL_BATCH.min(1 + self.since_progress / Self::SHARE);
        self.since_progress += size;
        size
    }
}
