//! A monitor's limits and counters, lent to another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Alarm;
use crate::StopReason;

/// A handle through which another thread obeys a search's limits and adds to its counts.
///
/// ```
/// use statewalk::{Monitor, Problem, Search, SearchResult, SearchStrategy, problem};
///
/// struct TwoThreads;
///
/// impl<P: Problem> SearchStrategy<P> for TwoThreads {
///     fn run(&self, _: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
///         let threads = [monitor.worker(), monitor.worker()]
///             .map(|mut worker| std::thread::spawn(move || worker.count(10, 30)));
///         for thread in threads {
///             thread.join().unwrap()?;
///         }
///         Err(monitor.exhausted())
///     }
/// }
///
/// let stuck = problem::from_fn(0, |&state| [((), state, 1)], |_| false);
/// assert_eq!(Search::new(&stuck).run(TwoThreads).stats.expanded, 20);
/// ```
#[derive(Clone, Debug)]
pub struct Worker {
    pub(super) alarm: Alarm,
    pub(super) tally: Arc<Tally>,
    /// How many expansions all workers together may count.
    pub(super) allowance: u64,
}

/// What all the workers of one search have counted.
#[derive(Debug, Default)]
pub(super) struct Tally {
    expanded: AtomicU64,
    generated: AtomicU64,
}

impl Tally {
    pub(super) fn expanded(&self) -> u64 {
        self.expanded.load(Ordering::Relaxed)
    }

    pub(super) fn generated(&self) -> u64 {
        self.generated.load(Ordering::Relaxed)
    }
}

impl Worker {
    /// Adds work done since the last call to the search's counts, then checks the limits. Call it
    /// about once a millisecond, and when the thread ends.
    ///
    /// # Errors
    ///
    /// The limit that forbids further expansions. The work is counted all the same.
    pub fn count(&mut self, expanded: u64, generated: u64) -> Result<(), StopReason> {
        self.tally.generated.fetch_add(generated, Ordering::Relaxed);
        self.tally.expanded.fetch_add(expanded, Ordering::Relaxed);
        self.alarm.check()?;
        if self.expansions_left() == 0 { Err(StopReason::Expansions) } else { Ok(()) }
    }

    /// How many more expansions the limit allows all workers together.
    pub fn expansions_left(&self) -> u64 {
        self.allowance.saturating_sub(self.tally.expanded())
    }
}
