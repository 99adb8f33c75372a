//! The one object through which a strategy obeys limits, counts and reports.

use std::time::Duration;
use std::{fmt, mem};

use super::event::Event;
use super::record::Record;
use super::report::Stats;
use super::steps;
use super::thresholds::Thresholds;
use super::worker::Worker;
use super::workspace::Workspace;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::DefaultOpenList;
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
/// [`Report`](crate::Report). It names no problem type, so a strategy can hand it to another that
/// runs on a wrapped problem. A strategy that keeps its states lets a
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
    pub(super) workspace: Option<&'a mut Workspace<S, A, C>>,
}

/// Searching.
impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// The states to search from: the problem's starts or, if one of them is a goal, that alone.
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
    /// [admitted](Self::admit). If the cost bound drops them all, it reports the nearest as the
    /// closest, and its estimate as the lower bound.
    ///
    /// # Errors
    ///
    /// What the heuristic, `admit` or `each` gives, or a limit that comes between two starts.
    #[inline]
    pub fn admit_starts<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        starts: Vec<S>,
        mut each: impl FnMut(&mut Self, S, C) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        heuristic.check(problem)?;
        let (mut nearest, mut least_h) = (None, C::INFINITY);
        for (index, start) in starts.into_iter().enumerate() {
            if index > 0 {
                self.check()?;
            }
            let h = heuristic.estimate(problem, &start);
            if self.admit(C::ZERO, h)? {
                (nearest, least_h) = (None, C::ZERO);
                each(self, start, h)?;
            } else if h < least_h {
                (nearest, least_h) = (Some(start), h);
            }
        }
        if let Some(start) = nearest {
            self.report_closest(Solution::new(start, []));
            self.report_lower_bound(least_h);
        }
        Ok(())
    }

    /// Expands `state`, reached at cost `g`, and calls `each(action, child, child_g)` for its
    /// successors, leaving out those whose cost is [impassable](Cost::is_impassable), overflows or
    /// passes the bound. `h` is only shown to the observer.
    ///
    /// # Errors
    ///
    /// `Stopped` if a limit forbids the expansion; `InvalidCost` if a step's cost is invalid.
    #[inline(always)]
    pub fn expand<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        state: &S,
        g: C,
        h: Option<C>,
        mut each: impl FnMut(A, S, C),
    ) -> Result<(), SearchError> {
        if !self.is_observed() {
            self.count_expansion()?;
            return self.generate(problem, state, g, each);
        }
        for (action, child, child_g) in self.expand_observed(problem, state, g, h)? {
            each(action, child, child_g);
        }
        Ok(())
    }

    /// As [`expand`](Self::expand), for the [reversed](crate::Reversible) problem of a
    /// bidirectional search, whose actions and children the observer does not see.
    ///
    /// # Errors
    ///
    /// As for `expand`.
    #[inline]
    pub fn expand_backward<P: Problem<State = S, Cost = C>>(
        &mut self,
        reversed: &P,
        state: &S,
        g: C,
        h: Option<C>,
        each: impl FnMut(P::Action, S, C),
    ) -> Result<(), SearchError> {
        self.count_expansion()?;
        self.notify(|| Event::Expanded { state, g, h, backward: true });
        self.generate(reversed, state, g, each)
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
        let reopened = self.record.stats.reopened;
        let result = search(&mut SearchMonitor::new(self.record, observer.map(|it| it as _)));
        self.record.stats.reopened = reopened;
        result
    }

    /// Whether a state reached at cost `g` and estimated at `h` is worth keeping. It is not if it
    /// is a dead end, or if `g + h` passes the cost bound.
    ///
    /// # Errors
    ///
    /// `InvalidCost` if `h` is negative or NaN.
    #[inline(always)]
    pub fn admit(&mut self, g: C, h: C) -> Result<bool, SearchError> {
        steps::admit(g, h, self.record.max_cost).or_else(|loss| {
            self.record.lose(loss);
            if h.is_valid() { Ok(false) } else { Err(SearchError::InvalidCost) }
        })
    }

    /// Checks the time limit and the cancel token, for long work that expands nothing.
    ///
    /// # Errors
    ///
    /// `Stopped`, if either has come.
    #[inline]
    pub fn check(&mut self) -> Result<(), SearchError> {
        self.record.alarm.check().map_err(|reason| self.record.stop(reason))
    }

    /// As [`check`](Self::check), once in many calls, which it counts in `calls`. Called before each
    /// estimate, it keeps a slow heuristic from taking a wide expansion past the time limit.
    ///
    /// # Errors
    ///
    /// As for `check`.
    #[inline(always)]
    pub fn check_sometimes(&mut self, calls: &mut u8) -> Result<(), SearchError> {
        *calls = calls.wrapping_add(1);
        if calls.is_multiple_of(32) { self.check() } else { Ok(()) }
    }

    /// The error for a search with nothing left to expand: `NoSolution` only if nothing was left
    /// out, overflowed or cancelled.
    #[must_use]
    pub fn exhausted(&self) -> SearchError {
        self.record.exhausted()
    }

    /// States that the search begins anew on the whole problem, so that what earlier ones on this
    /// monitor left out no longer keeps [`exhausted`](Self::exhausted) from giving `NoSolution`.
    pub fn forget_dropped(&mut self) {
        self.record.forget_omissions();
    }

    /// States that the search goes on in less memory than it was refused, and has lost nothing by it.
    pub fn forget_refused_memory(&mut self) {
        let is_cut = self.least_dropped_cost().is_some();
        let dropped = &mut self.record.omissions.dropped;
        if *dropped == Some(StopReason::Memory) {
            *dropped = is_cut.then_some(StopReason::Cost);
        }
    }

    /// A handle for another thread.
    #[must_use]
    pub fn worker(&mut self) -> Worker {
        self.record.worker()
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.record.stats()
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.record.alarm.time_left()
    }

    /// The memory limit in bytes, if there is one.
    pub fn memory_limit(&self) -> Option<usize> {
        Some(self.record.max_bytes).filter(|&bytes| bytes < usize::MAX)
    }

    /// The most that a solution may cost: [`Cost::INFINITY`] if there is no bound.
    pub fn cost_bound(&self) -> C {
        self.record.max_cost
    }

    /// The least cost, or `g + h`, that this monitor has dropped for passing the bound. Once a
    /// search that keeps every cheaper path has nothing left, that is a lower bound. What a
    /// [`Worker`] drops is not in it.
    pub fn least_dropped_cost(&self) -> Option<C> {
        Some(self.record.least_cut).filter(|&cost| cost < C::INFINITY)
    }

    /// Whether anyone receives events, so that work done only for them can be skipped.
    #[inline(always)]
    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// Checks that the limits allow one more expansion, for a strategy that makes children itself.
    ///
    /// # Errors
    ///
    /// `Stopped`, if they do not.
    #[inline(always)]
    pub fn allow_expansion(&mut self) -> Result<(), SearchError> {
        match self.record.stats.expanded < self.record.next_check {
            true => Ok(()),
            false => self.record.check_expansion(),
        }
    }

    /// Counts an [allowed](Self::allow_expansion) expansion that made `generated` children.
    #[inline(always)]
    pub fn report_expansion(&mut self, generated: u64) {
        self.record.stats.expanded += 1;
        self.record.stats.generated += generated;
    }

    #[inline(always)]
    fn count_expansion(&mut self) -> Result<(), SearchError> {
        self.allow_expansion()?;
        self.report_expansion(0);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn generate<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        state: &S,
        g: C,
        mut each: impl FnMut(P::Action, S, C),
    ) -> Result<(), SearchError> {
        let mut generated = 0;
        let (bound, record, count) = (self.record.max_cost, &mut *self.record, &mut generated);
        problem.successors(
            state,
            #[inline(always)]
            move |action, child, step| {
                *count += 1;
                if let Some(total) = steps::extend(g, step, bound, |loss| record.lose(loss)) {
                    each(action, child, total);
                }
            },
        );
        self.record.stats.generated += generated;
        if self.record.omissions.is_invalid { Err(SearchError::InvalidCost) } else { Ok(()) }
    }

    /// Kept apart so that unobserved searches pay one branch an expansion, not one a child.
    #[cold]
    #[inline(never)]
    fn expand_observed<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        parent: &S,
        g: C,
        h: Option<C>,
    ) -> Result<Vec<(A, S, C)>, SearchError> {
        self.count_expansion()?;
        self.notify(|| Event::Expanded { state: parent, g, h, backward: false });
        let mut children = Vec::new();
        self.generate(problem, parent, g, |action, child, g| children.push((action, child, g)))?;
        for (action, state, g) in &children {
            self.notify(|| Event::Generated { parent, action, state, g: *g });
        }
        Ok(children)
    }

    #[inline(always)]
    pub(super) fn notify<'e>(&mut self, event: impl FnOnce() -> Event<'e, S, A, C>)
    where
        (S, A, C): 'e,
    {
        if let Some(observer) = &mut self.observer {
            observer(event());
        }
    }
}

/// The workspace.
impl<'a, S, A, C: Cost> SearchMonitor<'a, S, A, C> {
    /// An empty open list, with the memory of the [`Workspace`]'s if the search has one.
    #[inline]
    pub fn take_open_list(&mut self) -> DefaultOpenList<C> {
        self.with_workspace(|workspace| mem::take(&mut workspace.open)).unwrap_or_default()
    }

    /// Gives the memory of `open` to the [`Workspace`], if the search has one.
    #[inline]
    pub fn release_open_list(&mut self, mut open: DefaultOpenList<C>) {
        self.with_workspace(|workspace| {
            open.clear();
            workspace.open = open;
        });
    }

    #[inline]
    pub(crate) fn with_workspace<T>(
        &mut self,
        exchange: impl FnOnce(&mut Workspace<S, A, C>) -> T,
    ) -> Option<T> {
        let workspace = self.workspace.as_deref_mut()?;
        let result = exchange(workspace);
        self.record.idle_bytes = workspace.bytes();
        Some(result)
    }

    #[inline(always)]
    pub(crate) fn generated(&self) -> u64 {
        self.record.stats.generated
    }

    pub(crate) fn thresholds(&self) -> &'static Thresholds {
        self.record.thresholds
    }

    #[inline]
    pub(super) fn new(record: &'a mut Record<C>, observer: Option<Observer<'a, S, A, C>>) -> Self {
        Self { record, closest: None, observer, workspace: None }
    }

    #[inline]
    pub(super) fn into_closest(self) -> Option<Solution<S, A, C>> {
        self.closest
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
