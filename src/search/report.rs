//! The report and the statistics of a search.

use std::time::Duration;

use crate::error::{SearchError, StopReason};
use crate::solution::Solution;

/// The result of a [`Search`](crate::Search), with what it took and what else it learnt.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, Limits, Search, StopReason};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let limits = Limits::new().expansions(100);
/// let report = Search::new(&puzzle).limits(limits).run(AStar::new(Manhattan));
///
/// assert!(report.result.is_err());
/// assert_eq!(report.stopped, Some(StopReason::Expansions));
/// assert!(report.lower_bound.is_some_and(|bound| (21..=31).contains(&bound)));
/// assert!(report.closest.is_some_and(|path| path.cost() > 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Report<S, A, C> {
    /// The solution, or why there is none.
    pub result: Result<Solution<S, A, C>, SearchError>,
    /// The work done.
    pub stats: Stats,
    /// The path to the state with the lowest estimate, if an informed search found no goal.
    pub closest: Option<Solution<S, A, C>>,
    /// What stopped the search. An anytime search can set this and still return its best solution
    /// as `Ok`.
    pub stopped: Option<StopReason>,
    /// A lower bound on the cost of every solution, if the strategy knows one. It is valid if the
    /// heuristic is admissible.
    pub lower_bound: Option<C>,
}

/// The work a search did, summed over its iterations, directions and threads.
///
/// ```
/// use statewalk::{Search, UniformCost, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
/// let stats = Search::new(&counting).run(UniformCost::new()).stats;
/// assert_eq!((stats.expanded, stats.generated, stats.peak_stored), (3, 3, 4));
/// ```
///
/// With the `serde` feature it has a [stored form](crate::guide::file_formats), in which a missing field
/// reads as zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stats {
    /// Calls of `successors`. The goal is not expanded, and rebuilding a path does not count.
    pub expanded: u64,
    /// Successors emitted, duplicates included.
    pub generated: u64,
    /// Estimates that the search asked its heuristics for, one for each state of a batch. Those made only
    /// for an observer do not count.
    pub estimated: u64,
    /// Closed states that were queued again.
    pub reopened: u64,
    /// Iterations begun by a strategy that makes several; otherwise zero.
    pub iterations: u64,
    /// The most states waiting to be expanded at once.
    pub peak_open: u64,
    /// The most nodes held at once.
    pub peak_stored: u64,
    /// The most memory held at once, as the memory limit counts it.
    pub peak_bytes: u64,
    /// Time spent searching.
    pub elapsed: Duration,
    /// The part of `elapsed` that was spent making, or waiting for, what later searches can reuse,
    /// such as tables.
    pub setup: Duration,
}
