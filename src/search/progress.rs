//! A search that runs in parts.

use std::{fmt, mem};

use super::limits::Limits;
use super::meter::Meter;
use super::monitor::SearchMonitor;
use super::record::Record;
use super::report::{Report, Stats};
use super::workspace::Workspace;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::platform::Instant;
use crate::solution::Solution;

/// The limits and counts of a search that runs in parts, such as an iterator or a
/// [`Resumable`](crate::Resumable). It lends each part a monitor. Its clock runs only while a part
/// is running.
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
    /// When the last part ended, unless the clock is not read.
    paused: Option<Instant>,
    /// It stays set if a part panics.
    is_running: bool,
}

impl<S, A, C: Cost> Progress<S, A, C> {
    /// A search that has done nothing yet, and drops every path that costs more than `max_cost`.
    pub fn new(limits: &Limits, max_cost: C) -> Self {
        let record = Record::new(Meter::new(limits), max_cost);
        Self { record, paused: Some(Instant::now()), ..Self::untimed() }
    }

    /// A search with no limits and no timing. Reading the clock would take longer than a part that
    /// makes one expansion.
    #[inline]
    pub(crate) fn untimed() -> Self {
        let record = Record::new(Meter::unlimited(), C::INFINITY);
        Self { record, closest: None, stats: Stats::default(), paused: None, is_running: false }
    }

    /// Runs one part of the search.
    ///
    /// # Errors
    ///
    /// What `part` returns, or `Unsupported` if an earlier part panicked, which may have lost states.
    #[inline]
    pub fn run<T>(
        &mut self,
        part: impl FnOnce(&mut SearchMonitor<'_, S, A, C>) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        if mem::replace(&mut self.is_running, true) {
            return Err(SearchError::Unsupported("the search cannot go on after a panic".into()));
        }
        if let Some(paused) = self.paused {
            self.record.meter.postpone(paused.elapsed());
        }
        let mut monitor = SearchMonitor::new(&mut self.record, None);
        let result = part(&mut monitor);
        if let Some(closest) = monitor.into_closest() {
            self.closest = Some(closest);
        }
        if self.paused.is_some() {
            (self.stats, self.paused) = (self.record.meter.stats(), Some(Instant::now()));
        }
        self.is_running = false;
        result
    }

    /// Applies `limits` from now on, and remembers what the search has left out so far.
    pub(crate) fn set_limits(&mut self, limits: &Limits) {
        let old = mem::replace(&mut self.record.meter, Meter::new(limits));
        let meter = &mut self.record.meter;
        (meter.omissions, meter.rounded_sums) = (old.omissions, old.rounded_sums);
        self.paused = Some(Instant::now());
    }

    /// Lets the search spaces of later parts reuse the memory of `workspace`.
    pub(crate) fn attach(&mut self, workspace: &Workspace<S, A, C>) {
        self.record.meter.attach(workspace);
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
