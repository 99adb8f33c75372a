//! The one object through which a strategy obeys limits, counts and reports.

use std::fmt;
use std::time::Duration;

use super::{Event, Ledger, Stats, Worker};
use crate::cost::saturating_add;
use crate::store::Workspace;
use crate::{Cost, Outcome, Problem, SearchError, Solution, StopReason};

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
/// runs on a wrapped problem.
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
    pub(super) ledger: Ledger<S, A, C>,
    pub(super) observer: Option<Observer<'a, S, A, C>>,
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

    /// Expands `state`, reached at cost `g`, and calls `each(action, child, child_g)` for its
    /// successors, leaving out those whose cost overflows or passes the bound. `h` is only shown
    /// to the observer.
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

    /// Whether a state reached at cost `g` and estimated at `h` is worth keeping. It is not if it
    /// is a dead end, or if `g + h` passes the cost bound.
    ///
    /// # Errors
    ///
    /// `InvalidCost` if `h` is negative or NaN.
    #[inline(always)]
    pub fn admit(&mut self, g: C, h: C) -> Result<bool, SearchError> {
        if !h.is_valid() {
            self.ledger.met_invalid_cost = true;
            return Err(SearchError::InvalidCost);
        }
        Ok(h < C::INFINITY && self.ledger.is_affordable(saturating_add(g, h)))
    }

    /// Checks the time limit and the cancel token, for long work that expands nothing.
    ///
    /// # Errors
    ///
    /// `Stopped`, if either has come.
    #[inline]
    pub fn check(&mut self) -> Result<(), SearchError> {
        Ok(self.ledger.alarm.check()?)
    }

    /// The error for a search with nothing left to expand: `NoSolution` only if nothing was left
    /// out, overflowed or cancelled.
    #[must_use]
    pub fn exhausted(&self) -> SearchError {
        self.ledger.exhausted()
    }

    /// A handle for another thread.
    #[must_use]
    pub fn worker(&mut self) -> Worker {
        self.ledger.worker()
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.ledger.stats()
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.ledger.alarm.time_left()
    }

    /// The memory limit in bytes, if there is one.
    pub fn memory_limit(&self) -> Option<usize> {
        Some(self.ledger.max_bytes).filter(|&bytes| bytes < usize::MAX)
    }

    /// Whether anyone receives events, so that work done only for them can be skipped.
    #[inline(always)]
    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    #[inline(always)]
    fn count_expansion(&mut self) -> Result<(), StopReason> {
        if self.ledger.stats.expanded >= self.ledger.next_check {
            self.ledger.check_expansion()?;
        }
        self.ledger.stats.expanded += 1;
        Ok(())
    }

    #[inline(always)]
    fn generate<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        state: &S,
        g: C,
        mut each: impl FnMut(P::Action, S, C),
    ) -> Result<(), SearchError> {
        let mut generated = 0;
        let (max_cost, ledger, count) = (self.ledger.max_cost, &mut self.ledger, &mut generated);
        problem.successors(
            state,
            #[inline(always)]
            move |action, child, step_cost| {
                *count += 1;
                match g.try_add(step_cost) {
                    Some(total) if step_cost.is_valid() && !max_cost.improves_on(total) => {
                        each(action, child, total);
                    }
                    total => ledger.note_lost_path(step_cost, total),
                }
            },
        );
        self.ledger.stats.generated += generated;
        if self.ledger.met_invalid_cost { Err(SearchError::InvalidCost) } else { Ok(()) }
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
    fn notify<'e>(&mut self, event: impl FnOnce() -> Event<'e, S, A, C>)
    where
        (S, A, C): 'e,
    {
        if let Some(observer) = &mut self.observer {
            observer(event());
        }
    }
}

/// Reporting.
impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// States all the memory the strategy holds, or is about to.
    ///
    /// # Errors
    ///
    /// `Stopped`, if that is over the memory limit.
    #[inline(always)]
    pub fn report_memory(&mut self, bytes: usize) -> Result<(), SearchError> {
        if bytes as u64 > self.ledger.stats.peak_bytes {
            if bytes > self.ledger.max_bytes {
                return Err(StopReason::Memory.into());
            }
            self.ledger.stats.peak_bytes = bytes as u64;
        }
        Ok(())
    }

    /// States how many states wait to be expanded, and how many nodes are held in all.
    #[inline(always)]
    pub fn report_size(&mut self, open: usize, stored: usize) {
        let stats = &mut self.ledger.stats;
        stats.peak_open = stats.peak_open.max(open as u64);
        stats.peak_stored = stats.peak_stored.max(stored as u64);
    }

    /// Adds to [`Stats::setup`].
    pub fn report_setup(&mut self, time: Duration) {
        self.ledger.stats.setup += time;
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
            self.ledger.stats.reopened += 1;
        }
        self.notify(|| Event::Placed { parent, action, state, g, h, outcome });
    }

    /// Counts the beginning of a pass, with its limit on `g + h` if it has one.
    pub fn report_iteration(&mut self, bound: Option<C>) {
        self.ledger.stats.iterations += 1;
        let number = self.ledger.stats.iterations;
        self.notify(|| Event::Iteration { number, bound });
    }

    /// States that no solution costs less than `bound`. The highest bound is kept.
    #[inline]
    pub fn report_lower_bound(&mut self, bound: C) {
        if self.ledger.lower_bound.is_none_or(|known| known.improves_on(bound)) {
            self.ledger.lower_bound = Some(bound);
            self.notify(|| Event::LowerBound { bound });
        }
    }

    /// Tells the observer of a solution better than the last.
    pub fn report_incumbent(&mut self, solution: &Solution<S, A, C>) {
        let lower_bound = self.ledger.lower_bound;
        self.notify(|| Event::Incumbent { solution, lower_bound });
    }

    /// Gives the path to the state with the lowest estimate, for a search that found no goal.
    pub fn report_closest(&mut self, path: Solution<S, A, C>) {
        self.ledger.closest = Some(path);
    }

    /// States that part of the space was left out, so that [`exhausted`](Self::exhausted) gives
    /// `Stopped(reason)`.
    pub fn report_dropped(&mut self, reason: StopReason) {
        self.ledger.dropped.get_or_insert(reason);
    }

    /// States that the solution about to be returned is only the best found before `reason` came.
    pub fn report_stopped(&mut self, reason: StopReason) {
        self.ledger.stopped = Some(reason);
    }
}

impl<S, A, C: Cost> SearchMonitor<'_, S, A, C> {
    /// A monitor with no observer that carries on from `ledger`.
    pub(crate) fn from_ledger(ledger: Ledger<S, A, C>) -> Self {
        Self { ledger, observer: None, workspace: None }
    }

    pub(crate) fn into_ledger(self) -> Ledger<S, A, C> {
        self.ledger
    }

    /// Runs `search` with the user's workspace, or else a new one.
    #[inline]
    pub(crate) fn with_workspace<T>(
        &mut self,
        search: impl FnOnce(&mut Self, &mut Workspace<S, A, C>) -> T,
    ) -> T {
        let mut lent = self.workspace.take();
        let mut own = None;
        let workspace = match &mut lent {
            Some(workspace) => workspace.within(self.ledger.max_bytes),
            None => own.insert(Workspace::new()),
        };
        let result = search(self, workspace);
        self.workspace = lent;
        result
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
