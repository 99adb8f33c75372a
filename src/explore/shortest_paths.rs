//! One search that finds the paths to many targets.

use std::fmt;

use crate::cost::{self, Cost};
use crate::error::SearchError;
use crate::heuristic::Zero;
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress, SearchResult, Stats};
use crate::space::{BestFirst, EveryStateByG, NodeId, Popped};

/// The cheapest paths from the starts to any states. Goals are ignored.
///
/// This is one uniform-cost search, which goes only as far as each query needs, so the space may be
/// infinite. Pass a reference, or the problem itself to keep both in a struct.
///
/// ```
/// use statewalk::{problem, shortest_paths};
///
/// let numbers = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 2)], |_| false);
/// let mut paths = shortest_paths(&numbers);
/// assert_eq!(paths.cost_to(&100)?, 13);
/// assert_eq!(paths.path_to(&10)?.states().last(), Some(&10)); // known by now
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[doc(alias("SSSP", "dijkstra_partial"))]
pub fn shortest_paths<P: Problem>(problem: P) -> ShortestPaths<P> {
    ShortestPaths::new(Box::new(problem), Limits::new(), P::Cost::INFINITY)
}

/// The search of [`shortest_paths`].
///
/// ```
/// use statewalk::{SearchError, StopReason, problem, shortest_paths};
///
/// let road = problem::from_fn(0, |&km| [((), km + 1, 5)], |_| false);
/// let mut within_an_hour = shortest_paths(road).max_cost(60);
/// assert_eq!(within_an_hour.cost_to(&13), Err(SearchError::Stopped(StopReason::Cost)));
/// assert_eq!(within_an_hour.cost_to(&12), Ok(60));
/// ```
#[must_use = "it searches only when it is asked"]
pub struct ShortestPaths<P: Problem> {
    search: BestFirst<Box<P>, Zero, EveryStateByG>,
    /// The node last popped, which is expanded only if another query needs it.
    last: Option<Popped<P::Cost, P::Cost>>,
    /// The highest cost of a popped node. No path that overflowed is cheaper than this.
    radius: P::Cost,
    limits: Limits,
    max_cost: P::Cost,
    progress: Progress<P::State, P::Action, P::Cost>,
    /// Why it can search no further.
    ending: Option<SearchError>,
}

impl<P: Problem> ShortestPaths<P> {
    fn new(problem: Box<P>, limits: Limits, max_cost: P::Cost) -> Self {
        let progress = Progress::new(&limits, max_cost);
        let (search, radius) = (BestFirst::empty(problem, Zero, EveryStateByG), P::Cost::ZERO);
        Self { search, last: None, radius, limits, max_cost, progress, ending: None }
    }

    /// Restarts the search under `limits`, which apply to all queries together. The time between
    /// queries does not count.
    pub fn limits(self, limits: Limits) -> Self {
        Self::new(self.search.problem, limits, self.max_cost)
    }

    /// Begins again, dropping every path that costs more than `cost`.
    pub fn max_cost(self, cost: P::Cost) -> Self {
        Self::new(self.search.problem, self.limits, cost)
    }

    /// The cost of the cheapest path to `state`.
    ///
    /// # Errors
    ///
    /// `NoSolution` if it cannot be reached, and otherwise as for a search. After a limit has
    /// stopped the search, queries for the states that it had reached still succeed. After an
    /// invalid cost, a bad dense index or a failed successor function, every query fails.
    pub fn cost_to(&mut self, state: &P::State) -> Result<P::Cost, SearchError> {
        self.node_of(state).map(|node| self.search.space.g(node))
    }

    /// The cheapest path to `state`.
    ///
    /// # Errors
    ///
    /// As for [`cost_to`](Self::cost_to).
    pub fn path_to(&mut self, state: &P::State) -> SearchResult<P> {
        self.node_of(state).and_then(|node| self.search.path_to(node))
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.progress.stats()
    }

    /// The problem being searched.
    pub fn problem(&self) -> &P {
        &self.search.problem
    }

    fn node_of(&mut self, state: &P::State) -> Result<NodeId, SearchError> {
        let Self { search, last, radius, progress, ending, .. } = self;
        let known = search.space.find(&*search.problem, state);
        let is_final =
            |&node: &NodeId| search.space.is_closed(node) && search.space.g(node) <= *radius;
        match (known.filter(is_final), &*ending) {
            (
                _,
                Some(
                    fault @ (SearchError::InvalidCost
                    | SearchError::Unsupported(_)
                    | SearchError::Failed(_)),
                ),
            ) => Err(fault.clone()),
            (Some(node), _) => Ok(node),
            (None, Some(error)) => Err(error.clone()),
            (None, None) => progress
                .run(|monitor| search_until(state, search, last, radius, monitor))
                .inspect_err(|error| *ending = Some(error.clone())),
        }
    }
}

/// Continues `search` until it pops `target`.
fn search_until<P: Problem>(
    target: &P::State,
    search: &mut BestFirst<Box<P>, Zero, EveryStateByG>,
    last: &mut Option<Popped<P::Cost, P::Cost>>,
    radius: &mut P::Cost,
    monitor: &mut Monitor<'_, P>,
) -> Result<NodeId, SearchError> {
    loop {
        match *last {
            Some(node) => search.expand(node, monitor)?,
            None => search.start(search.problem.starts(), monitor)?,
        }
        let node = *last.insert(search.pop(monitor)?.ok_or_else(|| monitor.exhausted())?);
        let g = search.space.g(node.node);
        monitor.check_overflow(g)?;
        *radius = cost::max(*radius, g);
        if search.state(node) == target {
            return Ok(node.node);
        }
    }
}

impl<P: Problem> fmt::Debug for ShortestPaths<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ShortestPaths")
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
