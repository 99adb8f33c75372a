//! One thread's share of an iteration's limits.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{StopReason, Worker};

/// Expansions between two looks at what the threads share: about a tenth of a millisecond.
const QUOTA: u64 = 2048;

/// What the threads of one iteration share.
pub(super) struct Budget {
    /// Expansions that no thread has claimed. Claiming them first keeps the limit exact.
    unclaimed: AtomicU64,
    over: AtomicBool,
}

impl Budget {
    pub fn new(worker: &Worker) -> Self {
        Self { unclaimed: AtomicU64::new(worker.expansions_left()), over: AtomicBool::new(false) }
    }

    /// Makes every thread stop soon.
    pub fn end(&self) {
        self.over.store(true, Relaxed);
    }
}

/// Grants expansions and counts them. The counts are complete once it is dropped.
pub(super) struct Meter<'a> {
    worker: Worker,
    budget: &'a Budget,
    quota: u64,
    expanded: u64,
    pub generated: u64,
}

impl<'a> Meter<'a> {
    pub fn new(worker: &Worker, budget: &'a Budget) -> Self {
        Self { worker: worker.clone(), budget, quota: 0, expanded: 0, generated: 0 }
    }

    /// Counts and returns as many of `wanted` expansions as are allowed now, at least one. Once
    /// the budget has been [ended](Budget::end), the reason given is `Pruned`.
    #[inline]
    pub fn grant(&mut self, wanted: usize) -> Result<usize, StopReason> {
        if self.quota < wanted as u64 {
            self.renew()?;
        }
        let granted = self.quota.min(wanted as u64);
        self.quota -= granted;
        self.expanded += granted;
        Ok(granted as usize)
    }

    fn renew(&mut self) -> Result<(), StopReason> {
        self.flush()?;
        if self.budget.over.load(Relaxed) {
            return Err(StopReason::Pruned);
        }
        let claim = |unclaimed: u64| Some(unclaimed.saturating_sub(QUOTA));
        self.quota += self
            .budget
            .unclaimed
            .fetch_update(Relaxed, Relaxed, claim)
            .map_or(0, |before| before.min(QUOTA));
        if self.quota == 0 { Err(StopReason::Expansions) } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), StopReason> {
        self.worker.count(std::mem::take(&mut self.expanded), std::mem::take(&mut self.generated))
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        // A limit that has just come is noticed at the next grant.
        let _ = self.flush();
    }
}
