//! The trait that every strategy implements, and one run of a strategy on a problem.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use super::event::Event;
use super::limits::Limits;
use super::meter::Meter;
use super::monitor::{Monitor, Observer, SearchMonitor};
use super::record::Record;
use super::report::Report;
use super::workspace::Workspace;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::problem::Problem;
use crate::solution::Solution;

/// A solution to a problem of type `P`, or why there is none.
///
/// ```
/// use statewalk::{Problem, SearchResult, SearchStrategy, UniformCost, problem};
///
/// fn cheapest<P: Problem>(problem: &P) -> SearchResult<P> {
///     UniformCost::new().solve(problem)
/// }
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 5)], |&number| number == 3);
/// assert_eq!(cheapest(&counting)?.cost(), 15);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub type SearchResult<P> = Result<
    Solution<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>,
    SearchError,
>;

/// A way to search. [`BestFirst`](crate::BestFirst) and [`SearchMonitor`](crate::SearchMonitor) show
/// how to write one.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, Bfs, IdaStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("4 1 2/5 0 3".parse()?, Goal::BlankLast.board(2, 3)?)?;
/// let strategies: Vec<Box<dyn SearchStrategy<NPuzzle>>> = vec![
///     Box::new(Bfs::new()),
///     Box::new(AStar::new(Manhattan)),
///     Box::new(IdaStar::new(Manhattan)),
/// ];
/// for strategy in &strategies {
///     assert_eq!(strategy.solve(&puzzle)?.cost(), 5);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait SearchStrategy<P: Problem> {
    /// Searches `problem`, expanding states through `monitor`. [`Search::run`] calls this.
    ///
    /// # Errors
    ///
    /// What the monitor returns, and [`exhausted`](crate::SearchMonitor::exhausted) once nothing is
    /// left to expand.
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P>;

    /// Searches `problem` without limits. For limits and statistics, use [`Search`].
    ///
    /// # Errors
    ///
    /// Why no solution was found.
    fn solve(&self, problem: &P) -> SearchResult<P> {
        Search::new(problem).run(self).result
    }
}

macro_rules! forward_strategy {
    ($($pointer:ty),*) => {$(
        impl<P: Problem, T: SearchStrategy<P> + ?Sized> SearchStrategy<P> for $pointer {
            fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
                (**self).run(problem, monitor)
            }
            fn solve(&self, problem: &P) -> SearchResult<P> {
                (**self).solve(problem)
            }
        }
    )*};
}

forward_strategy!(&T, Box<T>, Rc<T>, Arc<T>);

/// One run of a strategy on a problem, with limits, an observer and a full [`Report`].
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, Limits, Search};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let report = Search::new(&puzzle)
///     .limits(Limits::new().memory(100 << 20))
///     .max_cost(40)
///     .run(AStar::new(Manhattan));
/// println!("{} states expanded in {:?}", report.stats.expanded, report.stats.elapsed);
/// assert_eq!(report.result?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct Search<'a, P: Problem> {
    problem: &'a P,
    limits: Limits,
    max_cost: P::Cost,
    observer: Option<Observer<'a, P::State, P::Action, P::Cost>>,
    workspace: Option<&'a mut Workspace<P::State, P::Action, P::Cost>>,
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search of `problem` with no limits.
    pub fn new(problem: &'a P) -> Self {
        let max_cost = P::Cost::INFINITY;
        Self { problem, limits: Limits::new(), max_cost, observer: None, workspace: None }
    }

    /// Sets what the search may spend.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Drops every path that costs more than `cost`, or is estimated to.
    pub fn max_cost(mut self, cost: P::Cost) -> Self {
        self.max_cost = cost;
        self
    }

    /// Calls `observer` with each [`Event`]. This changes neither the result nor the counts.
    pub fn observer(
        mut self,
        observer: impl FnMut(Event<'_, P::State, P::Action, P::Cost>) + 'a,
    ) -> Self {
        self.observer = Some(Box::new(observer));
        self
    }

    /// Reuses the memory of earlier searches.
    pub fn workspace(mut self, workspace: &'a mut Workspace<P::State, P::Action, P::Cost>) -> Self {
        self.workspace = Some(workspace);
        self
    }

    /// Runs `strategy` until it ends or a limit stops it.
    pub fn run(self, strategy: impl SearchStrategy<P>) -> Report<P::State, P::Action, P::Cost> {
        let Self { problem, limits, max_cost, observer, workspace } = self;
        let mut record = Record::new(Meter::new(&limits), max_cost);
        if let Some(workspace) = workspace {
            record.meter.attach(workspace);
        }
        let mut monitor = SearchMonitor::new(&mut record, observer.map(|observer| observer as _));
        let result = if problem.is_known_unsolvable() {
            Err(monitor.exhausted())
        } else {
            strategy.run(problem, &mut monitor)
        };
        let closest = monitor.into_closest();
        record.report(result, closest)
    }
}

/// A quicker [`SearchStrategy::solve`], for a strategy that never asks for the elapsed time. In a
/// tiny search, the clock and the report would take as long as all the rest.
#[inline]
pub(crate) fn solve_untimed<P: Problem>(
    strategy: &impl SearchStrategy<P>,
    problem: &P,
) -> SearchResult<P> {
    let mut record = Record::new(Meter::unlimited(), P::Cost::INFINITY);
    let result = strategy.run(problem, &mut SearchMonitor::new(&mut record, None));
    match record.correction(result.as_ref().map(Solution::cost)) {
        Some(error) => Err(error),
        None => result,
    }
}

impl<P: Problem> fmt::Debug for Search<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Search");
        fields.field("limits", &self.limits).field("max_cost", &self.max_cost);
        fields.finish_non_exhaustive()
    }
}
