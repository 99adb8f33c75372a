//! What a strategy tells its monitor, for the report and the observer.

use std::time::Duration;

use super::event::Event;
use super::monitor::SearchMonitor;
use super::workspace::Workspace;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::outcome::Outcome;
use crate::solution::Solution;

/// Reporting.
impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// States all the memory the strategy holds, or is about to.
    ///
    /// # Errors
    ///
    /// `Stopped`, if that is over the memory limit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn report_memory(&mut self, bytes: usize) -> Result<(), SearchError> {
        let record = &mut *self.record;
        let own = bytes.saturating_add(record.idle_bytes);
        let total = own.saturating_add(record.worker_bytes());
        if total as u64 > record.stats.peak_bytes {
            if total > record.max_bytes {
                return self.free_idle_memory_for(bytes);
            }
            record.stats.peak_bytes = total as u64;
        }
        record.bytes = own;
        Ok(())
    }

    /// What lies unused in the workspace must not be what stops a search.
    #[cold]
    fn free_idle_memory_for(&mut self, bytes: usize) -> Result<(), SearchError> {
        if self.record.idle_bytes == 0 {
            return Err(self.record.stop(StopReason::Memory));
        }
        self.with_workspace(|workspace| *workspace = Workspace::new());
        self.record.idle_bytes = 0;
        self.report_memory(bytes)
    }

    /// States how many states wait to be expanded, and how many nodes are held in all.
    #[inline(always)]
    pub fn report_size(&mut self, open: usize, stored: usize) {
        let stats = &mut self.record.stats;
        stats.peak_open = stats.peak_open.max(open as u64);
        stats.peak_stored = stats.peak_stored.max(stored as u64);
    }

    /// Adds to [`Stats::setup`](crate::Stats::setup).
    pub fn report_setup(&mut self, time: Duration) {
        self.record.stats.setup += time;
    }

    /// Tells the observer of a start state.
    pub fn report_start(&mut self, state: &S, h: Option<C>) {
        self.notify(|| Event::Started { state, h });
    }

    /// Tells the observer what became of a child, and counts it if it was reopened.
    #[inline(always)]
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
            self.record.stats.reopened += 1;
        }
        self.notify(|| Event::Placed { parent, action, state, g, h, outcome });
    }

    /// Counts a reopened state that no [`report_child`](Self::report_child) tells of.
    pub fn report_reopened(&mut self) {
        self.record.stats.reopened += 1;
    }

    /// Counts the beginning of an iteration, with its limit on `g + h` if it has one.
    pub fn report_iteration(&mut self, bound: Option<C>) {
        self.record.stats.iterations += 1;
        let number = self.record.stats.iterations;
        self.notify(|| Event::Iteration { number, bound });
    }

    /// States that no solution costs less than `bound`. The highest bound is kept.
    #[inline]
    pub fn report_lower_bound(&mut self, bound: C) {
        if self.record.lower_bound.is_none_or(|known| known.improves_on(bound)) {
            self.record.lower_bound = Some(bound);
            self.notify(|| Event::LowerBound { bound });
        }
    }

    /// Tells the observer of a solution better than the last.
    pub fn report_incumbent(&mut self, solution: &Solution<S, A, C>) {
        let lower_bound = self.record.lower_bound;
        self.notify(|| Event::Incumbent { solution, lower_bound });
    }

    /// Gives the path to the state with the lowest estimate, for a search that found no goal.
    pub fn report_closest(&mut self, path: Solution<S, A, C>) {
        self.closest = Some(path);
    }

    /// States that part of the space was left out, so that [`exhausted`](Self::exhausted) gives
    /// `Stopped(reason)`.
    pub fn report_dropped(&mut self, reason: StopReason) {
        // A strategy that goes on after memory was refused has dropped states to make do.
        let dropped = &mut self.record.omissions.dropped;
        *dropped = dropped.filter(|&first| first != StopReason::Memory).or(Some(reason));
    }

    /// States that the solution about to be returned is only the best found before `reason` came.
    pub fn report_stopped(&mut self, reason: StopReason) {
        self.record.stopped = Some(reason);
    }
}
