//! What a search has spent and learnt. It borrows nothing, so a paused search can keep it.

use super::meter::Meter;
use super::omissions::Dropped;
use super::report::Report;
use super::steps::Accounts;
use crate::cost::{self, Cost};
use crate::error::{ProblemError, SearchError, StopReason};
use crate::solution::Solution;

pub(super) struct Record<C> {
    pub(super) meter: Meter,
    /// `INFINITY` if there is no bound.
    pub(super) max_cost: C,
    /// The least cost that the bound has cut off.
    pub(super) least_cut: C,
    /// No path that overflowed costs less. Only a tuple can overflow and be below `INFINITY`.
    pub(super) least_overflow: C,
    pub(super) stopped: Option<StopReason>,
    pub(super) lower_bound: Option<C>,
}

impl<C: Cost> Record<C> {
    /// The reported lower bound, or the cost of a path that overflowed if that is lower.
    #[inline]
    pub(super) fn proven_bound(&self) -> Option<C> {
        self.lower_bound.map(|bound| cost::min(bound, self.least_overflow))
    }

    #[inline]
    pub(super) fn new(mut meter: Meter, max_cost: C) -> Self {
        meter.omissions.is_invalid = !max_cost.is_valid();
        let (least_cut, least_overflow) = (C::INFINITY, C::INFINITY);
        Self { meter, max_cost, least_cut, least_overflow, stopped: None, lower_bound: None }
    }

    /// The error that should replace a strategy's result, given what the monitor saw. For a
    /// solution, `result` is its cost.
    pub(super) fn correction(&self, result: Result<C, &SearchError>) -> Option<SearchError> {
        match result {
            _ if self.meter.all_omissions().is_invalid => Some(self.meter.exhausted()),
            Err(SearchError::NoSolution) => Some(self.meter.exhausted()),
            // The strategy's promise rests on its lower bound, which a dropped path may undercut.
            Ok(cost) if self.stopped.is_none() => {
                let is_undercut = self.least_overflow < cost::min(cost, self.lower_bound?);
                is_undercut.then_some(SearchError::CostOverflow)
            }
            _ => None,
        }
    }

    pub(super) fn report<S, A>(
        &self,
        result: Result<Solution<S, A, C>, SearchError>,
        closest: Option<Solution<S, A, C>>,
    ) -> Report<S, A, C> {
        let result = self.correction(result.as_ref().map(Solution::cost)).map_or(result, Err);
        let mut lower_bound = self.proven_bound();
        let stopped = match &result {
            Ok(solution) => {
                // Rounding may put the bound above the cost. Any other excess is the fault of a
                // strategy or a heuristic, and stays visible.
                let cost = solution.cost();
                let sums = if self.meter.rounded_sums > 0 { u32::MAX } else { 1 };
                let mend =
                    |bound| if cost.is_below(bound, sums) { bound } else { cost::min(bound, cost) };
                lower_bound = lower_bound.map(mend);
                self.stopped
            }
            Err(SearchError::Stopped(reason)) => Some(*reason),
            Err(_) => None,
        };
        Report {
            stats: self.meter.stats(),
            closest: closest.filter(|_| result.is_err()),
            stopped,
            lower_bound,
            result,
        }
    }
}

impl<C: Cost> Accounts<C> for Record<C> {
    #[inline]
    fn max_cost(&self) -> C {
        self.max_cost
    }

    #[inline]
    fn rounded_sums(&mut self) -> &mut u32 {
        &mut self.meter.rounded_sums
    }

    fn keep_failure(&mut self, error: ProblemError) {
        self.meter.failure = Some(error);
    }

    fn drop_path(&mut self, dropped: Dropped<C>) {
        self.meter.omissions.add(dropped);
        match dropped {
            Dropped::InvalidCost => {}
            Dropped::Overflow(cost) => self.least_overflow = cost::min(self.least_overflow, cost),
            Dropped::AboveBound(cost) => self.least_cut = cost::min(self.least_cut, cost),
        }
    }
}
