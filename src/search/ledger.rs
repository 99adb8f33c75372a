//! The running account of a search. It borrows nothing, so a paused search can keep it.

use std::sync::Arc;
use std::time::Instant;

use super::worker::Tally;
use super::{Alarm, Limits, Report, Stats, Worker};
use crate::{Cost, SearchError, Solution, StopReason};

pub(crate) struct Ledger<S, A, C> {
    /// This thread's counts; those of workers are in `tally`.
    pub(super) stats: Stats,
    /// Limits need no look until this many expansions.
    pub(super) next_check: u64,
    pub(super) alarm: Alarm,
    pub(super) max_bytes: usize,
    /// `INFINITY` if there is no bound.
    pub(super) max_cost: C,
    max_expansions: u64,
    began: Instant,
    tally: Option<Arc<Tally>>,

    pub(super) met_invalid_cost: bool,
    pub(super) overflowed: bool,
    pub(super) dropped: Option<StopReason>,
    pub(super) stopped: Option<StopReason>,
    pub(super) lower_bound: Option<C>,
    pub(super) closest: Option<Solution<S, A, C>>,
}

impl<S, A, C: Cost> Ledger<S, A, C> {
    /// Starts the clock.
    pub(crate) fn new(limits: &Limits, max_cost: C) -> Self {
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
            began,
            tally: None,
            met_invalid_cost: !max_cost.is_valid(),
            overflowed: false,
            dropped: None,
            stopped: None,
            lower_bound: None,
            closest: None,
        }
    }

    /// Leaves the time since `paused` out of the time spent.
    pub(crate) fn resume(&mut self, paused: Instant) {
        let pause = paused.elapsed();
        self.began += pause;
        self.alarm.postpone(pause);
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = Stats { elapsed: self.began.elapsed(), ..self.stats };
        if let Some(tally) = &self.tally {
            stats.expanded += tally.expanded();
            stats.generated += tally.generated();
        }
        stats
    }

    /// Whether one more expansion is within the limits. If not, the search has left something out,
    /// whatever its strategy does with the error.
    #[inline(never)]
    pub(super) fn check_expansion(&mut self) -> Result<(), StopReason> {
        let by_workers = self.tally.as_deref().map_or(0, Tally::expanded);
        let reason = match self.alarm.check() {
            Ok(()) if self.stats.expanded + by_workers < self.max_expansions => return Ok(()),
            Ok(()) => StopReason::Expansions,
            Err(reason) => reason,
        };
        self.dropped = Some(reason);
        Err(reason)
    }

    /// Notes why a step did not extend its path: it was invalid, or its `total` overflowed or
    /// passed the bound.
    #[cold]
    pub(super) fn note_lost_path(&mut self, step_cost: C, total: Option<C>) {
        match total {
            _ if !step_cost.is_valid() => self.met_invalid_cost = true,
            None => self.overflowed = true,
            Some(_) => _ = self.dropped.get_or_insert(StopReason::Cost),
        }
    }

    /// Whether `cost` is within the bound. If not, the search has left something out.
    #[inline(always)]
    pub(super) fn is_affordable(&mut self, cost: C) -> bool {
        if self.max_cost.improves_on(cost) {
            self.dropped.get_or_insert(StopReason::Cost);
            return false;
        }
        true
    }

    pub(super) fn worker(&mut self) -> Worker {
        self.next_check = 0;
        Worker {
            alarm: self.alarm.clone(),
            tally: Arc::clone(self.tally.get_or_insert_default()),
            allowance: self.max_expansions.saturating_sub(self.stats.expanded),
        }
    }

    pub(super) fn exhausted(&self) -> SearchError {
        if self.met_invalid_cost {
            SearchError::InvalidCost
        } else if self.alarm.is_cancelled() {
            StopReason::Cancelled.into()
        } else if let Some(reason) = self.dropped {
            reason.into()
        } else if self.overflowed {
            SearchError::CostOverflow
        } else {
            SearchError::NoSolution
        }
    }

    /// Holds a strategy's result to what was seen on the way, even if the strategy did not.
    pub(crate) fn into_report(
        self,
        result: Result<Solution<S, A, C>, SearchError>,
    ) -> Report<S, A, C> {
        let result = match result {
            _ if self.met_invalid_cost => Err(SearchError::InvalidCost),
            Err(SearchError::NoSolution) => Err(self.exhausted()),
            result => result,
        };
        let stopped = match result {
            Ok(_) => self.stopped,
            Err(SearchError::Stopped(reason)) => Some(reason),
            Err(_) => None,
        };
        Report {
            stats: self.stats(),
            closest: self.closest.filter(|_| result.is_err()),
            stopped,
            lower_bound: self.lower_bound,
            result,
        }
    }
}
