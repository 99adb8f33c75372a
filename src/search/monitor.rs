//! The one object through which a strategy obeys limits, counts and reports.

use std::fmt;
use std::time::Duration;

use super::event::Event;
use super::record::Record;
use super::report::Stats;
use super::steps;
use super::thresholds::Thresholds;
use super::worker::Worker;
use super::workspace::{Spare, Spares};
use crate::cost::{self, Cost};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::solution::Solution;

/// The [`SearchMonitor`] for a problem's state, action and cost types.
///
/// ```
/// use statewalk::{Bfs, Monitor, Problem, SearchResult, SearchStrategy, UniformCost, problem};
///
/// /// Looks for a very short path before it looks for the cheapest.
/// struct ShortOrCheap;
///
/// impl<P: Problem> SearchStrategy<P> for ShortOrCheap {
///     fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
///         let short = Bfs::new().max_depth(2).run(problem, monitor);
///         short.or_else(|_| UniformCost::new().run(problem, monitor))
///     }
/// }
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 5)], |&number| number == 4);
/// assert_eq!(ShortOrCheap.solve(&counting)?.cost(), 20);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub type Monitor<'a, P> =
    SearchMonitor<'a, <P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

pub(super) type Observer<'a, S, A, C> = Box<dyn FnMut(Event<'_, S, A, C>) + 'a>;

/// Applies a search's limits, checks its costs, counts its work and tells its observer.
///
/// A strategy needs only [`starts`](Self::starts), [`expand`](Self::expand) and
/// [`exhausted`](Self::exhausted). The `report_` methods fill in the rest of the
/// [`Report`](crate::Report). Its type does not depend on the problem's type, so a strategy can
/// hand it to another that runs on a wrapped problem. A strategy that keeps its states lets a
/// [`SearchSpace`](crate::SearchSpace) make most of these calls.
///
/// ```
/// use statewalk::{Cost, Monitor, Problem, SearchResult, SearchStrategy, Solution};
/// use statewalk::{StopReason, problem};
///
/// /// Always takes the last successor.
/// struct KeepRight;
///
/// impl<P: Problem> SearchStrategy<P> for KeepRight {
///     fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
///         let Some(start) = monitor.starts(problem)?.pop() else {
///             return Err(monitor.exhausted());
///         };
///         let (mut state, mut g, mut steps) = (start.clone(), P::Cost::ZERO, Vec::new());
///         while !problem.is_goal(&state) {
///             let mut last = None;
///             monitor.expand(problem, &state, g, None, |action, child, child_g| {
///                 last = Some((action, child, child_g));
///             })?;
///             let step = last.ok_or(StopReason::Pruned)?;
///             (_, state, g) = step.clone();
///             steps.push(step);
///         }
///         Ok(Solution::new(start, steps))
///     }
/// }
///
/// let powers = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 1)], |&n| n == 8);
/// assert_eq!(KeepRight.solve(&powers)?.actions(), ['*'; 3]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct SearchMonitor<'a, S, A, C> {
    pub(super) record: &'a mut Record<C>,
    pub(super) closest: Option<Solution<S, A, C>>,
    observer: Option<Observer<'a, S, A, C>>,
}

/// Searching.
impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// The states to search from: the problem's starts or, if one of them is a goal, only that one.
    ///
    /// # Errors
    ///
    /// [`exhausted`](Self::exhausted), if the problem is known to be unsolvable.
    pub fn starts<P: Problem<State = S>>(&self, problem: &P) -> Result<Vec<S>, SearchError> {
        if problem.is_known_unsolvable() {
            return Err(self.exhausted());
        }
        let mut starts = problem.starts();
        if let Some(goal) = starts.iter().position(|start| problem.is_goal(start)) {
            starts.swap(0, goal);
            starts.truncate(1);
        }
        Ok(starts)
    }

    /// Checks `heuristic`, and calls `each(monitor, start, h)` for those of `starts` that are
    /// [admitted](Self::admit). If the cost bound drops them all, it reports the one with the
    /// lowest estimate as the closest, and that estimate as the lower bound.
    ///
    /// # Errors
    ///
    /// What the heuristic, `admit` or `each` gives, or a limit that comes between two starts.
    #[inline]
    pub(crate) fn admit_starts<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: Option<&impl Heuristic<P>>,
        starts: Vec<S>,
        mut each: impl FnMut(&mut Self, S, C) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        heuristic.map_or(Ok(()), |heuristic| heuristic.check(problem))?;
        let (mut nearest, mut least_h) = (None, C::INFINITY);
        for (index, start) in starts.into_iter().enumerate() {
            if index > 0 {
                self.check()?;
            }
            let h = heuristic.map_or(C::ZERO, |heuristic| heuristic.estimate(problem, &start));
            self.report_estimates(heuristic.is_some().into());
            if self.admit(C::ZERO, h)? {
                (nearest, least_h) = (None, C::ZERO);
                each(self, start, h)?;
            } else if h < least_h {
                (nearest, least_h) = (Some(start), h);
            }
        }
        if let Some(start) = nearest {
            self.report_closest(Solution::with_capacity(start, 0));
            self.report_lower_bound(least_h);
        }
        Ok(())
    }

    /// Estimates and counts `states`, in batches no larger than `heuristic` accepts.
    #[inline]
    pub(crate) fn estimate_batches<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        states: &[&S],
    ) -> Result<Vec<C>, SearchError> {
        let (mut all, size) = (vec![C::ZERO; states.len()], heuristic.batch_size().max(1));
        for first in (0..states.len()).step_by(size) {
            self.check()?;
            let end = states.len().min(first.saturating_add(size));
            heuristic.estimate_batch(problem, &states[first..end], &mut all[first..end]);
            self.report_estimates((end - first) as u64);
        }
        Ok(all)
    }

    /// Expands `state`, reached at cost `g`, and calls `each(action, child, child_g)` for its
    /// successors, leaving out those whose cost is [impassable](Cost::is_impassable), overflows or
    /// passes the bound. `h` is only shown to the observer.
    ///
    /// # Errors
    ///
    /// `Stopped` if a limit forbids the expansion, or `successors` cancels the search. `InvalidCost`
    /// if a step's cost is invalid, and `Failed` if `successors` has failed.
    #[inline]
    pub fn expand<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        state: &S,
        g: C,
        h: Option<C>,
        mut each: impl FnMut(A, S, C),
    ) -> Result<(), SearchError> {
        self.begin_expansion(state, g, h)?;
        if !self.is_observed() {
            return self.generate(problem, (state, g), None, each);
        }
        for (action, child, child_g) in self.generate_observed(problem, state, g)? {
            each(action, child, child_g);
        }
        Ok(())
    }

    /// Runs `search` with this monitor as one for the [reversed](crate::Reversible) problem, whose
    /// actions are of type `B`. The observer is told only of its expansions and lower bounds, and its
    /// reopenings are not counted.
    #[inline]
    pub fn backward<B, T>(
        &mut self,
        search: impl FnOnce(&mut SearchMonitor<'_, S, B, C>) -> T,
    ) -> T {
        let observer = self.observer.as_mut().map(|observer| {
            Box::new(|event: Event<'_, S, B, C>| match event {
                Event::Expanded { state, g, h, .. } => {
                    observer(Event::Expanded { state, g, h, backward: true });
                }
                Event::LowerBound { bound } => observer(Event::LowerBound { bound }),
                _ => {}
            }) as Observer<'_, S, B, C>
        });
        let reopened = self.record.meter.stats.reopened;
        let result = search(&mut SearchMonitor::new(self.record, observer.map(|it| it as _)));
        self.record.meter.stats.reopened = reopened;
        result
    }

    /// Whether a state reached at cost `g` and estimated at `h` is worth keeping. It is not if it
    /// is a dead end, or if `g + h` passes the cost bound.
    ///
    /// # Errors
    ///
    /// `InvalidCost` if `h` is negative or NaN.
    #[inline]
    pub fn admit(&mut self, g: C, h: C) -> Result<bool, SearchError> {
        match steps::admit(g, h, self.record) {
            false if !h.is_valid() => Err(SearchError::InvalidCost),
            is_admitted => Ok(is_admitted),
        }
    }

    /// Checks the time limit and the cancel token, for long work that expands nothing. Call it before
    /// each estimate, in case the heuristic is slow.
    ///
    /// # Errors
    ///
    /// `Stopped`, if the time is up or the token is cancelled.
    #[inline]
    pub fn check(&mut self) -> Result<(), SearchError> {
        if self.record.meter.alarm.is_set() { self.record.meter.check() } else { Ok(()) }
    }

    /// The error for a search with nothing left to expand: `NoSolution` only if nothing was left
    /// out, overflowed or cancelled.
    #[must_use]
    pub fn exhausted(&self) -> SearchError {
        self.record.meter.exhausted()
    }

    /// Forgets the paths that earlier searches on this monitor dropped, so that
    /// [`exhausted`](Self::exhausted) can give `NoSolution` again. Call it when the search restarts
    /// on the whole problem.
    pub fn forget_dropped(&mut self) {
        self.record.meter.forget_omissions();
        (self.record.least_cut, self.record.least_overflow) = (C::INFINITY, C::INFINITY);
    }

    /// Clears a memory error after the strategy has switched to a method that needs less memory.
    pub(crate) fn forget_refused_memory(&mut self) {
        let is_cut = self.least_dropped_cost().is_some();
        let dropped = &mut self.record.meter.omissions.dropped;
        if *dropped == Some(StopReason::Memory) {
            *dropped = is_cut.then_some(StopReason::Cost);
        }
    }

    /// A handle for another thread.
    #[must_use]
    pub fn worker(&mut self) -> Worker {
        self.record.meter.worker()
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.record.meter.stats()
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.record.meter.alarm.time_left()
    }

    /// The memory limit in bytes, if there is one.
    pub fn memory_limit(&self) -> Option<usize> {
        Some(self.record.meter.max_bytes).filter(|&bytes| bytes < usize::MAX)
    }

    /// The most that a solution may cost: [`Cost::INFINITY`] if there is no bound.
    pub fn cost_bound(&self) -> C {
        self.record.max_cost
    }

    /// The least cost, or `g + h`, that this monitor has dropped for passing the bound. Once a
    /// search that keeps every cheaper path has nothing left, that is a lower bound. It does not
    /// include the paths that a [`Worker`] drops.
    pub fn least_dropped_cost(&self) -> Option<C> {
        Some(self.record.least_cut).filter(|&cost| cost < C::INFINITY)
    }

    /// Whether anyone receives events, so that work done only for them can be skipped.
    #[inline]
    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }
}

/// The parts of an expansion, and what else the crate's own searches need.
impl<'a, S, A, C: Cost> SearchMonitor<'a, S, A, C> {
    #[inline]
    pub(super) fn new(record: &'a mut Record<C>, observer: Option<Observer<'a, S, A, C>>) -> Self {
        Self { record, closest: None, observer }
    }

    #[inline]
    pub(super) fn into_closest(self) -> Option<Solution<S, A, C>> {
        self.closest
    }

    /// Runs `search` with the cost bound lowered to `bound`.
    pub(crate) fn within_cost<T>(
        &mut self,
        bound: C,
        search: impl FnOnce(&mut Self) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        if !bound.is_valid() {
            return Err(SearchError::InvalidCost);
        }
        let outer = self.record.max_cost;
        self.record.max_cost = cost::min(outer, bound);
        let result = search(self);
        self.record.max_cost = outer;
        result
    }

    /// Checks that the limits allow one more expansion.
    #[inline]
    pub(crate) fn allow_expansion(&mut self) -> Result<(), SearchError> {
        let meter = &mut self.record.meter;
        if meter.stats.expanded < meter.next_check { Ok(()) } else { meter.check_expansion() }
    }

    /// Counts an [allowed](Self::allow_expansion) expansion that made `generated` children.
    #[inline]
    pub(crate) fn count_expansion(&mut self, generated: u64) {
        self.record.meter.stats.expanded += 1;
        self.record.meter.stats.generated += generated;
    }

    /// Checks the limits, and tells the observer that `state` is about to be expanded.
    #[inline]
    pub(crate) fn begin_expansion(
        &mut self,
        state: &S,
        g: C,
        h: Option<C>,
    ) -> Result<(), SearchError> {
        self.allow_expansion()?;
        self.notify(|| Event::Expanded { state, g, h, backward: false });
        Ok(())
    }

    /// Makes and counts an expansion that has [begun](Self::begin_expansion). With an `arrival`, it
    /// asks only for the [canonical](Problem::canonical_successors) successors.
    #[inline]
    pub(crate) fn generate<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        parent: (&S, C),
        arrival: Option<&P::Action>,
        each: impl FnMut(P::Action, S, C),
    ) -> Result<(), SearchError> {
        let generated = steps::generate(problem, parent, arrival, self.record, each);
        self.count_expansion(generated);
        self.check_successors()
    }

    /// Fails if a step's cost was invalid, or if the successor function failed or cancelled the search.
    #[inline]
    pub(crate) fn check_successors(&self) -> Result<(), SearchError> {
        let meter = &self.record.meter;
        let has_failed = meter.omissions.is_invalid || meter.alarm.is_cancelled();
        if has_failed { Err(meter.exhausted()) } else { Ok(()) }
    }

    /// The observer may need a lock or a borrow that `successors` holds, so it is told of the
    /// children afterwards.
    #[cold]
    fn generate_observed<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        parent: &S,
        g: C,
    ) -> Result<Vec<(A, S, C)>, SearchError> {
        let mut children = Vec::new();
        self.generate(problem, (parent, g), None, |action, child, g| {
            children.push((action, child, g))
        })?;
        for (action, state, g) in &children {
            self.notify(|| Event::Generated { parent, action, state, g: *g });
        }
        Ok(children)
    }

    #[inline]
    pub(crate) fn notify<'e>(&mut self, event: impl FnOnce() -> Event<'e, S, A, C>)
    where
        (S, A, C): 'e,
    {
        if let Some(observer) = &mut self.observer {
            observer(event());
        }
    }

    /// Whether anyone can ask for the peak sizes, or has set a memory limit.
    #[inline]
    pub(crate) fn is_measured(&self) -> bool {
        self.record.meter.began.is_some()
    }

    /// The most rounded sums that any path can have so far. Pass it to [`Cost::is_below`].
    #[inline]
    pub(crate) fn rounded_sums(&self) -> u32 {
        // Infinity minus infinity is NaN, so only costs with a float in them are inexact here. For all
        // others the result is a constant, and the compiler leaves out the code for rounding.
        if C::INFINITY.adds_exactly(C::INFINITY) { 0 } else { self.record.meter.rounded_sums }
    }

    /// Fails if a path whose cost overflowed could be cheaper than `cost`.
    pub(crate) fn check_overflow(&self, cost: C) -> Result<(), SearchError> {
        if self.record.least_overflow < cost { Err(SearchError::CostOverflow) } else { Ok(()) }
    }

    /// Caps the lower bound at the least cost that overflowed, so that such paths do not invalidate
    /// a solution.
    pub(crate) fn accept_overflow(&mut self) {
        self.record.lower_bound = self.record.proven_bound();
    }

    #[inline]
    pub(crate) fn thresholds(&self) -> &'static Thresholds {
        self.record.meter.thresholds
    }

    /// The search's workspace, if it has one, and the memory for one search space out of it.
    #[inline]
    pub(crate) fn take_spare(&mut self) -> Option<(Spares, Option<Spare>)> {
        let meter = &mut self.record.meter;
        // Testing here saves a call in searches that have no workspace.
        if meter.spares.is_some() { meter.take_spare() } else { None }
    }
}

/// What searches over partitions need.
#[cfg(any(feature = "parallel", feature = "distributed"))]
impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// Runs `part` with this monitor as one with no observer, for actions of type `B`.
    #[inline]
    pub(crate) fn unobserved<B, T>(
        &mut self,
        part: impl FnOnce(&mut SearchMonitor<'_, S, B, C>) -> T,
    ) -> T {
        part(&mut SearchMonitor::new(self.record, None))
    }

    /// Counts steps that `successors` was allowed to leave out.
    #[inline]
    pub(crate) fn count_generated(&mut self, steps: u64) {
        self.record.meter.stats.generated += steps;
    }

    /// Records that a path from another partition may have this many rounded sums.
    #[inline]
    pub(crate) fn raise_rounded_sums(&mut self, sums: u32) {
        self.record.meter.rounded_sums = self.record.meter.rounded_sums.max(sums);
    }

    /// No path that overflowed costs less than this.
    #[cfg(feature = "distributed")]
    pub(crate) fn least_overflow(&self) -> C {
        self.record.least_overflow
    }
}

impl<S, A, C: Cost> fmt::Debug for SearchMonitor<'_, S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SearchMonitor")
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
