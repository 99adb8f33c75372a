//! A whole monitor, lent to another thread.

use std::{fmt, thread};

use super::limits::CancelToken;
use super::monitor::SearchMonitor;
use super::record::Record;
use super::report::Stats;
use crate::cost::{self, Cost};

/// One thread's share of a search. Unlike a [`Worker`](crate::Worker) it lends a whole monitor, so
/// that a [`SearchSpace`](crate::SearchSpace) or another strategy can run on that thread.
///
/// Forks have the search's time limit, cancel token and cost bound. They share one limit on
/// expansions, and each has an equal part of the memory that was left. They have no observer, and
/// their lower bounds, iterations and closest paths are not passed on.
///
/// ```
/// use statewalk::{Bfs, Cost, Limits, Progress, SearchStrategy, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 6);
/// let mut progress = Progress::<u32, (), _>::new(&Limits::new(), u32::INFINITY);
/// progress.run(|monitor| {
///     let mut forks = monitor.fork(2);
///     std::thread::scope(|scope| {
///         for fork in &mut forks {
///             scope.spawn(|| fork.run(|monitor| Bfs::new().run(&counting, monitor)));
///         }
///     });
///     Ok(monitor.join(forks))
/// })?;
/// assert_eq!(progress.stats().expanded, 12);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct Fork<C> {
    record: Record<C>,
    /// It is shared with the forks that were made together with this one.
    stop_signal: CancelToken,
}

impl<C: Cost> Fork<C> {
    /// Runs `part` with this fork's monitor. If it panics, that [stops](Self::stop_all) the others.
    #[inline]
    pub fn run<S, A, T>(&mut self, part: impl FnOnce(&mut SearchMonitor<'_, S, A, C>) -> T) -> T {
        let _guard = StopOnPanic(&self.stop_signal);
        let result = part(&mut SearchMonitor::new(&mut self.record, None));
        self.record.meter.give_back_unused();
        result
    }

    /// Stops all the forks very soon, as when one has found a goal. They stop as if they had
    /// reached the limit on expansions.
    pub fn stop_all(&self) {
        self.stop_signal.cancel();
    }
}

struct StopOnPanic<'a>(&'a CancelToken);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}

/// Threads.
impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// Shares out what is left of the limits. Expand nothing here until the forks are
    /// [joined](Self::join).
    #[must_use]
    pub fn fork(&mut self, count: usize) -> Vec<Fork<C>> {
        let stop_signal = CancelToken::new();
        let fork = |_| {
            let mut meter = self.record.meter.fork(count);
            meter.alarm.stop_signals.push(stop_signal.clone());
            Fork {
                record: Record::new(meter, self.record.max_cost),
                stop_signal: stop_signal.clone(),
            }
        };
        (0..count).map(fork).collect()
    }

    /// Adds the counts of `forks` to this monitor's, and records the paths that they dropped. Their
    /// peaks are added together.
    pub fn join(&mut self, forks: Vec<Fork<C>>) {
        let own = &mut *self.record;
        let mut all = Stats { peak_bytes: own.meter.bytes as u64, ..Stats::default() };
        for Fork { record, .. } in forks {
            all.add_beside(&record.meter.stats());
            own.meter.omissions = own.meter.omissions.or(record.meter.all_omissions());
            own.meter.failure = own.meter.failure.take().or(record.meter.any_failure());
            own.meter.rounded_sums = own.meter.rounded_sums.max(record.meter.rounded_sums);
            own.least_cut = cost::min(own.least_cut, record.least_cut);
            own.least_overflow = cost::min(own.least_overflow, record.least_overflow);
        }
        self.report_work(&all);
    }

    /// Adds the counts of work that was done elsewhere, and raises the peaks to its peaks.
    pub(crate) fn report_work(&mut self, work: &Stats) {
        self.record.meter.give_back_unused();
        let stats = &mut self.record.meter.stats;
        stats.expanded += work.expanded;
        stats.generated += work.generated;
        stats.estimated += work.estimated;
        stats.reopened += work.reopened;
        stats.peak_bytes = stats.peak_bytes.max(work.peak_bytes);
        self.report_size(work.peak_open as usize, work.peak_stored as usize);
    }
}

impl Stats {
    /// Adds the counts and the peaks of work that went on at the same time.
    pub(crate) fn add_beside(&mut self, other: &Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
        self.estimated += other.estimated;
        self.reopened += other.reopened;
        self.peak_open += other.peak_open;
        self.peak_stored += other.peak_stored;
        self.peak_bytes += other.peak_bytes;
    }
}

impl<C> fmt::Debug for Fork<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Fork")
            .field("stats", &self.record.meter.stats)
            .finish_non_exhaustive()
    }
}
