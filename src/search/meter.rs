//! The counters and limits of one thread. Nothing here is generic, so it is compiled only once.

use std::sync::Arc;
use std::time::Duration;

use super::allowance::Allowance;
use super::limits::{Alarm, Limits};
use super::omissions::Omissions;
use super::report::Stats;
use super::thresholds::Thresholds;
use super::worker::{Shared, Worker};
use super::workspace::{Spare, Spares, Workspace};
use crate::error::{ProblemError, SearchError, StopReason};
use crate::platform::{HAS_CLOCK, Instant, limit_kept_memory};

pub(super) struct Meter {
    /// This thread's counts. Those of its workers are in `shared`.
    pub(super) stats: Stats,
    /// The limits need no check until `stats.expanded` reaches this.
    pub(super) next_check: u64,
    /// `stats.expanded` may rise to this before more expansions are taken from the allowance.
    allowed: u64,
    allowance: Allowance,
    pub(super) alarm: Alarm,
    /// `None` if there are no limits and nobody will read the statistics.
    pub(super) began: Option<Instant>,
    pub(super) max_bytes: usize,
    /// The memory that was last reported.
    pub(super) bytes: usize,
    pub(super) spares: Option<Spares>,
    /// The memory that lies unused in `spares`.
    pub(super) idle_bytes: usize,
    shared: Option<Arc<Shared>>,
    pub(super) omissions: Omissions,
    pub(super) failure: Option<ProblemError>,
    /// How many sums of costs have been rounded so far.
    pub(super) rounded_sums: u32,
    pub(super) thresholds: &'static Thresholds,
}

impl Meter {
    /// A meter with no limits and no clock.
    #[inline]
    pub(super) fn unlimited() -> Self {
        Self {
            stats: Stats::default(),
            next_check: u64::MAX,
            allowed: u64::MAX,
            allowance: Allowance::default(),
            alarm: Alarm::default(),
            began: None,
            max_bytes: usize::MAX,
            bytes: 0,
            spares: None,
            idle_bytes: 0,
            shared: None,
            omissions: Omissions::default(),
            failure: None,
            rounded_sums: 0,
            thresholds: Thresholds::MEASURED,
        }
    }

    /// Starts the clock.
    pub(super) fn new(limits: &Limits) -> Self {
        let (began, mut meter) = (Instant::now(), Self::unlimited());
        (meter.next_check, meter.allowed, meter.began) = (0, 0, Some(began));
        meter.allowance = Allowance::new(limits.expansions);
        meter.alarm = Alarm::new(limits, began);
        meter.max_bytes = limits.memory.unwrap_or(usize::MAX);
        meter.thresholds = limits.thresholds.unwrap_or(Thresholds::MEASURED);
        meter
    }

    /// Leaves `pause` out of the time spent.
    pub(super) fn postpone(&mut self, pause: Duration) {
        self.began.iter_mut().for_each(|began| *began += pause);
        self.alarm.postpone(pause);
    }

    pub(super) fn stats(&self) -> Stats {
        let elapsed = self.began.map_or(Duration::ZERO, |began| began.elapsed());
        let mut stats = Stats { elapsed, ..self.stats };
        if let Some(shared) = &self.shared {
            shared.add_to(&mut stats);
        }
        stats
    }

    /// Records that a limit was reached, so that the search cannot claim there is no solution.
    #[cold]
    pub(super) fn stop(&mut self, reason: StopReason) -> SearchError {
        self.omissions.dropped = Some(reason);
        if reason == StopReason::Time && !HAS_CLOCK {
            return SearchError::Unsupported("this target has no clock for a time limit".into());
        }
        reason.into()
    }

    /// Checks the time limit and the cancel token.
    pub(super) fn check(&mut self) -> Result<(), SearchError> {
        self.alarm.check().map_err(|reason| self.stop(reason))
    }

    /// Checks that the limits allow one more expansion, and sets `next_check`.
    pub(super) fn check_expansion(&mut self) -> Result<(), SearchError> {
        /// Taking several expansions at once keeps threads from contending for the allowance.
        const AT_ONCE: u64 = 256;
        self.check()?;
        if self.stats.expanded >= self.allowed {
            // Near the limit, a thread takes one at a time, so that none has unused expansions
            // while another is refused.
            let is_plentiful = self.allowance.left() >= 1 << 20 && self.shared.is_none();
            let taken = self.allowance.take(if is_plentiful { AT_ONCE } else { 1 });
            if taken == 0 {
                return Err(self.stop(StopReason::Expansions));
            }
            self.allowed = self.stats.expanded + taken;
        }
        self.next_check = if self.alarm.is_set() { 0 } else { self.allowed };
        Ok(())
    }

    /// Returns the expansions that this thread has taken and not used.
    pub(super) fn give_back_unused(&mut self) {
        self.allowance.give_back(self.allowed.saturating_sub(self.stats.expanded));
        (self.allowed, self.next_check) = (0, 0);
    }

    /// Records that the strategy holds `bytes`, if the memory limit allows that.
    pub(super) fn hold(&mut self, bytes: usize) -> Result<(), SearchError> {
        let in_use = bytes.saturating_add(self.worker_bytes());
        if in_use > self.max_bytes {
            return Err(self.stop(StopReason::Memory));
        }
        // Memory that lies unused in the workspace must not be what stops a search.
        if in_use.saturating_add(self.idle_bytes) > self.max_bytes {
            self.spares.iter().for_each(|spares| spares.clear());
            self.idle_bytes = 0;
        }
        limit_kept_memory(self.max_bytes - in_use - self.idle_bytes);
        self.stats.peak_bytes = self.stats.peak_bytes.max((in_use + self.idle_bytes) as u64);
        self.bytes = bytes;
        Ok(())
    }

    fn worker_bytes(&self) -> usize {
        self.shared.as_deref().map_or(0, Shared::bytes)
    }

    /// Uses the memory of `workspace`, unless that would take up over half the memory limit.
    pub(super) fn attach<S, A, C>(&mut self, workspace: &Workspace<S, A, C>) {
        let spares = self.spares.insert(workspace.spares.clone());
        if spares.bytes() > self.max_bytes / 2 {
            spares.clear();
        }
    }

    /// The workspace, if there is one, and the memory for one search space out of it.
    pub(super) fn take_spare(&mut self) -> Option<(Spares, Option<Spare>)> {
        let spares = self.spares.clone()?;
        let spare = spares.take();
        self.idle_bytes = spares.bytes();
        Some((spares, spare))
    }

    pub(super) fn worker(&mut self) -> Worker {
        self.give_back_unused();
        let shared = Arc::clone(self.shared.get_or_insert_default());
        Worker::new(self.alarm.clone(), self.allowance.clone(), shared, self.bytes, self.max_bytes)
    }

    /// The meter of one of `count` forks, which gets an equal part of the memory that is left.
    pub(super) fn fork(&mut self, count: usize) -> Self {
        self.give_back_unused();
        let mut fork = Self::new(&Limits::new());
        (fork.alarm, fork.allowance) = (self.alarm.clone(), self.allowance.clone());
        (fork.thresholds, fork.rounded_sums) = (self.thresholds, self.rounded_sums);
        if self.max_bytes < usize::MAX {
            fork.max_bytes =
                self.max_bytes.saturating_sub(self.bytes + self.worker_bytes()) / count;
        }
        fork
    }

    /// What this thread and its workers have left out.
    pub(super) fn all_omissions(&self) -> Omissions {
        self.shared.as_ref().map_or(self.omissions, |shared| self.omissions.or(*shared.omissions()))
    }

    /// The error of a successor function on this thread or a worker's.
    pub(super) fn any_failure(&self) -> Option<ProblemError> {
        self.failure.as_ref().or_else(|| self.shared.as_ref()?.failure.get()).cloned()
    }

    pub(super) fn forget_omissions(&mut self) {
        self.omissions.forget();
        self.shared.iter().for_each(|shared| shared.forget_omissions());
    }

    pub(super) fn exhausted(&self) -> SearchError {
        let Omissions { is_invalid, has_overflowed, dropped } = self.all_omissions();
        if is_invalid {
            self.any_failure().map_or(SearchError::InvalidCost, SearchError::Failed)
        } else if self.alarm.is_cancelled() {
            StopReason::Cancelled.into()
        } else if let Some(reason) = dropped {
            reason.into()
        } else if has_overflowed {
            SearchError::CostOverflow
        } else {
            SearchError::NoSolution
        }
    }
}
