//! What a strategy tells its monitor, for the report and the observer.

use std::time::Duration;

use super::event::Event;
use super::monitor::SearchMonitor;
use crate::cost::{Cost, Incumbent};
use crate::error::{SearchError, StopReason};
use crate::outcome::Outcome;
use crate::solution::Solution;

/// Reporting.
impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// Reports all the memory that the strategy holds, or is about to allocate.
    ///
    /// # Errors
    ///
    /// `Stopped`, if that is over the memory limit.
    #[inline]
    pub fn report_memory(&mut self, bytes: usize) -> Result<(), SearchError> {
        self.record.meter.hold(bytes)
    }

    /// As [`report_memory`](Self::report_memory), for a hot loop in which `bytes` seldom changes.
    #[inline]
    pub(crate) fn update_memory(&mut self, bytes: usize) -> Result<(), SearchError> {
        if bytes == self.record.meter.bytes { Ok(()) } else { self.report_memory(bytes) }
    }

    /// Reports how many states wait to be expanded, and how many nodes are held in all.
    #[inline]
    pub fn report_size(&mut self, open: usize, stored: usize) {
        let stats = &mut self.record.meter.stats;
        stats.peak_open = stats.peak_open.max(open as u64);
        stats.peak_stored = stats.peak_stored.max(stored as u64);
    }

    /// Adds to [`Stats::estimated`](crate::Stats::estimated). A [`SearchSpace`](crate::SearchSpace) counts
    /// the estimates that it makes itself.
    #[inline]
    pub fn report_estimates(&mut self, count: u64) {
        self.record.meter.stats.estimated += count;
    }

    /// Adds to [`Stats::setup`](crate::Stats::setup).
    pub fn report_setup(&mut self, time: Duration) {
        self.record.meter.stats.setup += time;
    }

    /// Tells the observer of a start state.
    pub fn report_start(&mut self, state: &S, h: Option<C>) {
        self.notify(|| Event::Started { state, h });
    }

    /// Tells the observer what became of a child, and counts it if it was reopened.
    #[inline]
    pub fn report_child(
        &mut self,
        parent: &S,
        action: &A,
        state: &S,
        g: C,
        h: Option<C>,
        outcome: Outcome,
    ) {
        if outcome == Outcome::Reopened {
            self.count_reopening();
        }
        self.notify(|| Event::Placed { parent, action, state, g, h, outcome });
    }

    pub(crate) fn count_reopening(&mut self) {
        self.record.meter.stats.reopened += 1;
    }

    /// Counts the beginning of an iteration, with its limit on `g + h` if it has one.
    pub fn report_iteration(&mut self, bound: Option<C>) {
        self.record.meter.stats.iterations += 1;
        let number = self.record.meter.stats.iterations;
        self.notify(|| Event::Iteration { number, bound });
    }

    /// Reports that no solution costs less than `bound`. The highest bound is kept.
    #[inline]
    pub fn report_lower_bound(&mut self, bound: C) {
        if self.record.lower_bound.is_none_or(|known| known < bound) {
            let before = self.record.proven_bound();
            self.record.lower_bound = Some(bound);
            if let Some(bound) = self.record.proven_bound()
                && Some(bound) > before
            {
                self.notify(|| Event::LowerBound { bound });
            }
        }
    }

    /// Tells the observer of a solution better than the last.
    pub fn report_incumbent(&mut self, solution: &Solution<S, A, C>) {
        let lower_bound = self.record.proven_bound();
        self.notify(|| Event::Incumbent { solution, lower_bound });
    }

    /// Reports `solution` as better than the last, and returns the cost that the next must beat.
    pub(crate) fn accept_incumbent(&mut self, solution: &Solution<S, A, C>) -> Incumbent<C> {
        self.report_incumbent(solution);
        let rounded_sums = self.rounded_sums().min(solution.actions().len() as u32);
        Incumbent { cost: Some(solution.cost()), rounded_sums }
    }

    /// Gives the path to the state with the lowest estimate, for a search that found no goal.
    pub fn report_closest(&mut self, path: Solution<S, A, C>) {
        self.closest = Some(path);
    }

    /// Takes back the path that was last reported as the closest.
    pub(crate) fn take_closest(&mut self) -> Option<Solution<S, A, C>> {
        self.closest.take()
    }

    /// Reports that part of the space was left out, so that [`exhausted`](Self::exhausted) gives
    /// `Stopped(reason)`.
    pub fn report_dropped(&mut self, reason: StopReason) {
        // A strategy that goes on after memory was refused drops states to save memory, so the new
        // reason replaces that one.
        let dropped = &mut self.record.meter.omissions.dropped;
        *dropped = dropped.filter(|&first| first != StopReason::Memory).or(Some(reason));
    }

    /// Reports that the search was stopped for `reason`, although the strategy gives the best solution
    /// that it had found by then.
    pub fn report_stopped(&mut self, reason: StopReason) {
        self.record.stopped = Some(reason);
    }
}
