//! A search that runs in parts.

use std::fmt;

use super::limits::Limits;
use super::monitor::SearchMonitor;
use super::record::Record;
use super::report::{Report, Stats};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::platform::Instant;
use crate::solution::Solution;

/// The limits and counts of a search that runs in parts, such as an iterator or a
/// [`Resumable`](crate::Resumable). It lends each part a monitor. Its clock runs only while it does.
///
/// ```
/// use statewalk::{Bfs, Cost, Limits, Progress, SearchStrategy, StopReason, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 6);
/// let mut progress = Progress::new(&Limits::new().expansions(10), u32::INFINITY);
/// assert!(progress.run(|monitor| Bfs::new().run(&counting, monitor)).is_ok());
///
/// let second = progress.run(|monitor| Bfs::new().run(&counting, monitor));
/// assert_eq!(progress.report(second).stopped, Some(StopReason::Expansions));
/// ```
pub struct Progress<S, A, C> {
    record: Record<C>,
    closest: Option<Solution<S, A, C>>,
    stats: Stats,
    /// `None` while a part runs, and so for good after one has panicked.
    paused: Option<Instant>,
}

impl<S, A, C: Cost> Progress<S, A, C> {
    /// A search that has done nothing yet, and drops every path that costs more than `max_cost`.
    pub fn new(limits: &Limits, max_cost: C) -> Self {
        let record = Record::new(limits, max_cost);
        Self { record, closest: None, stats: Stats::default(), paused: Some(Instant::now()) }
    }

    /// Runs one part of the search.
    ///
    /// # Errors
    ///
    /// What `part` returns, or `Unsupported` if an earlier part panicked, which may have lost states.
    pub fn run<T>(
        &mut self,
        part: impl FnOnce(&mut SearchMonitor<'_, S, A, C>) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        self.paused.inspect(|&paused| self.record.resume(paused));
        let result = self.run_untimed(part);
        (self.stats, self.paused) = (self.record.stats(), self.paused.map(|_| Instant::now()));
        result
    }

    /// As [`run`](Self::run), for a search with no time limit whose [`stats`](Self::stats) nobody
    /// reads. It reads no clock, which would take longer than a part of one expansion.
    ///
    /// # Errors
    ///
    /// As for `run`.
    #[inline]
    pub fn run_untimed<T>(
        &mut self,
        part: impl FnOnce(&mut SearchMonitor<'_, S, A, C>) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        let Some(paused) = self.paused.take() else {
            return Err(SearchError::Unsupported("the search cannot go on after a panic".into()));
        };
        let mut monitor = SearchMonitor::new(&mut self.record, None);
        let result = part(&mut monitor);
        if let Some(closest) = monitor.into_closest() {
            self.closest = Some(closest);
        }
        self.paused = Some(paused);
        result
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The report of a search that has ended with `result`.
    pub fn report(&mut self, result: Result<Solution<S, A, C>, SearchError>) -> Report<S, A, C> {
        Report { stats: self.stats, ..self.record.report(result, self.closest.take()) }
    }
}

impl<S, A, C> fmt::Debug for Progress<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Progress").field("stats", &self.stats).finish_non_exhaustive()
    }
}
