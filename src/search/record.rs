//! What a search has spent, left out and learnt. It borrows nothing, so a paused search can keep it.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::limits::{Alarm, Limits};
use super::report::{Report, Stats};
use super::steps::Loss;
use super::thresholds::Thresholds;
use super::worker::{Omissions, Shared, Worker};
use crate::cost::{Cost, lower};
use crate::error::{SearchError, StopReason};
use crate::platform::{HAS_CLOCK, Instant};
use crate::solution::Solution;

pub(super) struct Record<C> {
    /// This thread's counts; those of workers are in `shared`.
    pub(super) stats: Stats,
    /// Limits need no look until this many expansions.
    pub(super) next_check: u64,
    pub(super) alarm: Alarm,
    pub(super) max_bytes: usize,
    /// `INFINITY` if there is no bound.
    pub(super) max_cost: C,
    /// In a fork, the expansions that it has leased from `reserve`.
    max_expansions: u64,
    reserve: Option<Arc<AtomicU64>>,
    pub(super) thresholds: &'static Thresholds,
    began: Instant,
    shared: Option<Arc<Shared>>,
    /// The memory last reported, and the part of it that lies unused in the workspace.
    pub(super) bytes: usize,
    pub(super) idle_bytes: usize,

    pub(super) omissions: Omissions,
    /// The least cost that the bound has cut off.
    pub(super) least_cut: C,
    pub(super) stopped: Option<StopReason>,
    pub(super) lower_bound: Option<C>,
}

impl<C: Cost> Record<C> {
    /// Starts the clock.
    pub(super) fn new(limits: &Limits, max_cost: C) -> Self {
        let began = Instant::now();
        let alarm = Alarm::new(limits, began);
        let max_expansions = limits.expansions.unwrap_or(u64::MAX);
        Self {
            stats: Stats::default(),
            next_check: if alarm.is_set() { 0 } else { max_expansions },
            alarm,
            max_bytes: limits.memory.unwrap_or(usize::MAX),
            max_cost,
            max_expansions,
            reserve: None,
            thresholds: limits.thresholds.unwrap_or(Thresholds::MEASURED),
            began,
            shared: None,
            bytes: 0,
            idle_bytes: 0,
            omissions: Omissions { is_invalid: !max_cost.is_valid(), ..Omissions::default() },
            least_cut: C::INFINITY,
            stopped: None,
            lower_bound: None,
        }
    }

    /// Leaves the time since `paused` out of the time spent.
    pub(super) fn resume(&mut self, paused: Instant) {
        let pause = paused.elapsed();
        self.began += pause;
        self.alarm.postpone(pause);
    }

    pub(super) fn stats(&self) -> Stats {
        let mut stats = Stats { elapsed: self.began.elapsed(), ..self.stats };
        if let Some(shared) = &self.shared {
            shared.add_to(&mut stats);
        }
        stats
    }

    /// Notes that a limit was met: the search has left something out, whatever its strategy does
    /// with the error.
    #[cold]
    pub(super) fn stop(&mut self, reason: StopReason) -> SearchError {
        self.omissions.dropped = Some(reason);
        if reason == StopReason::Time && !HAS_CLOCK {
            return SearchError::Unsupported("this target has no clock for a time limit".into());
        }
        reason.into()
    }

    /// Whether one more expansion is within the limits.
    #[inline(never)]
    pub(super) fn check_expansion(&mut self) -> Result<(), SearchError> {
        let by_workers = self.shared.as_deref().map_or(0, Shared::expanded);
        match self.alarm.check() {
            Ok(()) if self.stats.expanded + by_workers < self.max_expansions => Ok(()),
            Ok(()) => self.renew_lease().ok_or_else(|| self.stop(StopReason::Expansions)),
            Err(reason) => Err(self.stop(reason)),
        }
    }

    /// The memory that the workers hold.
    #[inline(always)]
    pub(super) fn worker_bytes(&self) -> usize {
        self.shared.as_deref().map_or(0, Shared::bytes)
    }

    #[cold]
    pub(super) fn lose(&mut self, loss: Loss<C>) {
        self.omissions.note(loss);
        if let Loss::AboveBound(cost) = loss {
            self.least_cut = lower(self.least_cut, cost);
        }
    }

    pub(super) fn forget_omissions(&mut self) {
        self.omissions.forget();
        self.least_cut = C::INFINITY;
        if let Some(shared) = &self.shared {
            shared.forget_omissions();
        }
    }

    pub(super) fn worker(&mut self) -> Worker {
        self.next_check = 0;
        let allowance = match self.max_expansions {
            u64::MAX => u64::MAX,
            most => most.saturating_sub(self.stats.expanded),
        };
        let shared = Arc::clone(self.shared.get_or_insert_default());
        Worker::new(self.alarm.clone(), shared, allowance, self.bytes, self.max_bytes)
    }

    pub(super) fn expansions_left(&self) -> u64 {
        let reserve = self.reserve.as_ref().map_or(0, |reserve| reserve.load(Relaxed));
        self.max_expansions.saturating_sub(self.stats().expanded).saturating_add(reserve)
    }

    /// The record of one of `count` forks, which lease their expansions from `reserve`.
    pub(super) fn fork(&self, count: usize, reserve: &Arc<AtomicU64>) -> Self {
        let max_bytes = match self.max_bytes {
            usize::MAX => usize::MAX,
            most => most.saturating_sub(self.bytes + self.worker_bytes()) / count,
        };
        Self {
            next_check: 0,
            alarm: self.alarm.clone(),
            max_bytes,
            max_expansions: 0,
            reserve: Some(Arc::clone(reserve)),
            thresholds: self.thresholds,
            ..Self::new(&Limits::new(), self.max_cost)
        }
    }

    /// A lease is long enough that threads seldom contend for the reserve. Near the limit it is one
    /// expansion, so that none is left over in another fork.
    #[cold]
    fn renew_lease(&mut self) -> Option<()> {
        let longest = (self.stats.expanded / 16).clamp(1, 1024);
        let lease = |left: u64| if left < 1 << 20 { 1 } else { longest };
        let take = |left: u64| left.checked_sub(lease(left));
        self.max_expansions +=
            lease(self.reserve.as_ref()?.fetch_update(Relaxed, Relaxed, take).ok()?);
        if !self.alarm.is_set() && self.shared.is_none() {
            self.next_check = self.max_expansions;
        }
        Some(())
    }

    pub(super) fn return_lease(&mut self) {
        let unused = self.max_expansions.saturating_sub(self.stats().expanded);
        self.reserve.iter().for_each(|reserve| _ = reserve.fetch_add(unused, Relaxed));
        (self.max_expansions, self.next_check) = (self.max_expansions - unused, 0);
    }

    /// Takes over what a fork has left out.
    pub(super) fn add_omissions(&mut self, fork: &Self) {
        self.omissions = self.omissions.or(fork.all_omissions());
        self.least_cut = lower(self.least_cut, fork.least_cut);
    }

    fn all_omissions(&self) -> Omissions {
        self.shared.as_ref().map_or(self.omissions, |shared| self.omissions.or(*shared.omissions()))
    }

    pub(super) fn exhausted(&self) -> SearchError {
        let Omissions { is_invalid, has_overflowed, dropped } = self.all_omissions();
        if is_invalid {
            SearchError::InvalidCost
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

    /// Holds a strategy's result to what was seen on the way, even if the strategy did not.
    #[inline]
    pub(super) fn report<S, A>(
        &self,
        result: Result<Solution<S, A, C>, SearchError>,
        closest: Option<Solution<S, A, C>>,
    ) -> Report<S, A, C> {
        let result = match result {
            _ if self.all_omissions().is_invalid => Err(SearchError::InvalidCost),
            Err(SearchError::NoSolution) => Err(self.exhausted()),
            result => result,
        };
        let stopped = match result {
            Ok(_) => self.stopped,
            Err(SearchError::Stopped(reason)) => Some(reason),
            Err(_) => None,
        };
        // A bound that was rounded for a queue may be above the solution's cost by noise.
        let cost = result.as_ref().ok().map(Solution::cost);
        let lower_bound = self.lower_bound.map(|bound| {
            cost.filter(|&cost| cost < bound && bound <= cost.rounded()).unwrap_or(bound)
        });
        Report {
            stats: self.stats(),
            closest: closest.filter(|_| result.is_err()),
            stopped,
            lower_bound,
            result,
        }
    }
}
