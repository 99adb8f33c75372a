//! A monitor's limits, checks and counters, lent to another thread.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::allowance::Allowance;
use super::limits::{Alarm, Limits};
use super::omissions::{Dropped, Omissions};
use super::report::Stats;
use super::steps::{self, Accounts};
use crate::cost::Cost;
use crate::error::{ProblemError, SearchError, StopReason};
use crate::platform::Instant;
use crate::problem::Problem;

/// The counts, errors and dropped paths of all the workers of one search.
#[derive(Debug, Default)]
pub(super) struct Shared {
    expanded: AtomicU64,
    generated: AtomicU64,
    bytes: AtomicUsize,
    peak_bytes: AtomicUsize,
    pub(super) failure: OnceLock<ProblemError>,
    omissions: Mutex<Omissions>,
    /// How often `omissions` has been cleared. After each time, every worker must report its own
    /// again.
    epoch: AtomicUsize,
}

impl Shared {
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub(super) fn omissions(&self) -> MutexGuard<'_, Omissions> {
        self.omissions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn forget_omissions(&self) {
        self.omissions().forget();
        self.epoch.fetch_add(1, Relaxed);
    }

    pub(super) fn add_to(&self, stats: &mut Stats) {
        stats.expanded += self.expanded.load(Relaxed);
        stats.generated += self.generated.load(Relaxed);
        stats.peak_bytes = stats.peak_bytes.max(self.peak_bytes.load(Relaxed) as u64);
    }
}

/// A handle through which another thread obeys a search's limits and adds to its counts. The
/// monitor's [`exhausted`](crate::SearchMonitor::exhausted) takes account of the worker's errors
/// and of the paths that it drops.
///
/// ```
/// use statewalk::{Cost, Monitor, Problem, Search, SearchResult, SearchStrategy, problem};
///
/// /// Expands each start on a thread of its own, and gives up.
/// struct Glance;
///
/// impl<P: Problem<State: Send, Cost: Send> + Sync> SearchStrategy<P> for Glance {
///     fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
///         let (starts, bound) = (monitor.starts(problem)?, monitor.cost_bound());
///         std::thread::scope(|scope| {
///             for start in starts {
///                 let mut worker = monitor.worker();
///                 scope.spawn(move || worker.expand(problem, &start, P::Cost::ZERO, bound, |_, _, _| {}));
///             }
///         });
///         monitor.report_dropped(statewalk::StopReason::Pruned);
///         Err(monitor.exhausted())
///     }
/// }
///
/// let fork = problem::from_fn(0, |&state| [((), state + 1, 1), ((), state + 2, 1)], |_| false);
/// assert_eq!(Search::new(&fork).run(Glance).stats.generated, 2);
/// ```
#[derive(Debug)]
pub struct Worker {
    alarm: Alarm,
    shared: Arc<Shared>,
    allowance: Allowance,
    /// What the monitor's own thread held when this was made, and the limit.
    base_bytes: usize,
    max_bytes: usize,
    /// This worker's part of the shared bytes.
    bytes: usize,
    /// Work that is not yet in the shared counts, which threads would contend for.
    expanded: u64,
    generated: u64,
    /// What it has told `shared` of already, and in which epoch.
    omissions: Omissions,
    epoch: usize,
    rounded_sums: u32,
}

impl Worker {
    pub(super) fn new(
        alarm: Alarm,
        allowance: Allowance,
        shared: Arc<Shared>,
        base_bytes: usize,
        max_bytes: usize,
    ) -> Self {
        let (bytes, expanded, generated, omissions, epoch, rounded_sums) = Default::default();
        Self {
            alarm,
            shared,
            allowance,
            base_bytes,
            max_bytes,
            bytes,
            expanded,
            generated,
            omissions,
            epoch,
            rounded_sums,
        }
    }

    /// For work outside any search, which obeys the time limit and the cancel token of `limits`.
    #[cfg_attr(not(feature = "tables"), allow(dead_code))]
    pub(crate) fn alone(limits: &Limits) -> Self {
        let alarm = Alarm::new(limits, Instant::now());
        Self::new(alarm, Allowance::default(), Arc::default(), 0, usize::MAX)
    }

    /// As the monitor's [`expand`](crate::SearchMonitor::expand), without events. `bound` is its
    /// [`cost_bound`](crate::SearchMonitor::cost_bound). The work shows in its counts once this
    /// worker [counts](Self::count) or is dropped.
    ///
    /// # Errors
    ///
    /// `Stopped` if a limit forbids the expansion, `InvalidCost` if a step's cost is invalid, and
    /// `Failed` if `successors` has failed.
    #[inline]
    pub fn expand<P: Problem>(
        &mut self,
        problem: &P,
        state: &P::State,
        g: P::Cost,
        bound: P::Cost,
        each: impl FnMut(P::Action, P::State, P::Cost),
    ) -> Result<(), SearchError> {
        self.claim(1)?;
        let generated = steps::generate(problem, (state, g), None, &mut (&mut *self, bound), each);
        self.generated += generated;
        if self.omissions.is_invalid {
            return Err(problem.failure().map_or(SearchError::InvalidCost, SearchError::Failed));
        }
        // The successor function may have cancelled the search and left out steps.
        if self.alarm.is_cancelled() {
            Err(self.stop(StopReason::Cancelled).into())
        } else {
            Ok(())
        }
    }

    /// As the monitor's [`admit`](crate::SearchMonitor::admit), under its `bound`.
    ///
    /// # Errors
    ///
    /// `InvalidCost` if `h` is negative or NaN.
    #[inline]
    pub fn admit<C: Cost>(&mut self, g: C, h: C, bound: C) -> Result<bool, SearchError> {
        let is_admitted = steps::admit(g, h, &mut (self, bound));
        if h.is_valid() { Ok(is_admitted) } else { Err(SearchError::InvalidCost) }
    }

    /// Adds work that was done without [`expand`](Self::expand) to the search's counts, then checks
    /// the limits. Call it about once a millisecond, and when the thread ends.
    ///
    /// # Errors
    ///
    /// The limit that forbids further expansions. The work is counted all the same.
    pub fn count(&mut self, expanded: u64, generated: u64) -> Result<(), StopReason> {
        self.allowance.take(expanded);
        self.publish(expanded, generated);
        self.check()?;
        if self.expansions_left() == 0 { Err(self.stop(StopReason::Expansions)) } else { Ok(()) }
    }

    /// Reserves and counts up to `wanted` expansions, and returns how many the limit allows. Call
    /// it before you expand without [`expand`](Self::expand), so that threads that expand in
    /// batches never pass the limit.
    ///
    /// # Errors
    ///
    /// The limit that forbids even one.
    #[inline]
    pub fn claim(&mut self, wanted: usize) -> Result<usize, StopReason> {
        const UNPUBLISHED: u64 = 1 << 12;
        self.check()?;
        let taken = self.allowance.take(wanted as u64);
        if taken == 0 && wanted > 0 {
            return Err(self.stop(StopReason::Expansions));
        }
        self.expanded += taken;
        if self.expanded >= UNPUBLISHED {
            self.publish(0, 0);
        }
        Ok(taken as usize)
    }

    /// Counts the children of expansions that were [claimed](Self::claim).
    #[inline]
    pub fn count_generated(&mut self, generated: usize) {
        self.generated += generated as u64;
    }

    /// Checks the time limit and the cancel token, for long work that expands nothing.
    ///
    /// # Errors
    ///
    /// [`StopReason::Time`] or [`StopReason::Cancelled`]. A worker of a
    /// [stopped](crate::Fork::stop_all) fork gives [`StopReason::Expansions`].
    #[inline]
    pub fn check(&mut self) -> Result<(), StopReason> {
        self.alarm.check().map_err(|reason| self.stop(reason))
    }

    /// Reports all the memory that this worker holds, or is about to allocate. Until the worker is
    /// dropped, this is added to the memory of the other workers, and to what the monitor held when
    /// this worker was made.
    ///
    /// # Errors
    ///
    /// [`StopReason::Memory`], if the sum is over the limit.
    pub fn report_memory(&mut self, bytes: usize) -> Result<(), StopReason> {
        if bytes == self.bytes {
            return Ok(());
        }
        let total = |all: usize| all.saturating_add(self.base_bytes);
        let with_this = |all: usize| (all - self.bytes).saturating_add(bytes);
        let allowed = |all| Some(with_this(all)).filter(|&all| total(all) <= self.max_bytes);
        let Ok(before) = self.shared.bytes.fetch_update(Relaxed, Relaxed, allowed) else {
            return Err(self.stop(StopReason::Memory));
        };
        self.shared.peak_bytes.fetch_max(total(with_this(before)), Relaxed);
        self.bytes = with_this(before) - (before - self.bytes);
        Ok(())
    }

    /// How many more expansions the limit allows all threads together.
    pub fn expansions_left(&self) -> u64 {
        self.allowance.left()
    }

    fn publish(&mut self, expanded: u64, generated: u64) {
        self.shared.generated.fetch_add(generated + mem::take(&mut self.generated), Relaxed);
        self.shared.expanded.fetch_add(expanded + mem::take(&mut self.expanded), Relaxed);
    }

    #[cold]
    fn stop(&mut self, reason: StopReason) -> StopReason {
        self.shared.omissions().dropped = Some(reason);
        reason
    }
}

/// A worker, with the cost bound that its caller gave.
impl<C: Copy> Accounts<C> for (&mut Worker, C) {
    fn max_cost(&self) -> C {
        self.1
    }

    fn rounded_sums(&mut self) -> &mut u32 {
        &mut self.0.rounded_sums
    }

    fn keep_failure(&mut self, error: ProblemError) {
        self.0.shared.failure.get_or_init(|| error);
    }

    fn drop_path(&mut self, dropped: Dropped<C>) {
        let Worker { shared, omissions, epoch, .. } = &mut *self.0;
        let now = shared.epoch.load(Relaxed);
        if mem::replace(epoch, now) != now {
            omissions.forget();
        }
        let before = *omissions;
        omissions.add(dropped);
        if *omissions != before {
            shared.omissions().add(dropped);
        }
    }
}

impl Clone for Worker {
    fn clone(&self) -> Self {
        let (alarm, allowance) = (self.alarm.clone(), self.allowance.clone());
        Self::new(alarm, allowance, Arc::clone(&self.shared), self.base_bytes, self.max_bytes)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.publish(0, 0);
        self.shared.bytes.fetch_sub(self.bytes, Relaxed);
    }
}
