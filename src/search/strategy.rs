//! The trait that every strategy implements.

use std::sync::Arc;

use super::{Monitor, Search};
use crate::{Problem, SearchError, Solution};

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

/// A way to search. [`SearchMonitor`](crate::SearchMonitor) shows how to write one.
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

forward_strategy!(&T, Box<T>, Arc<T>);
