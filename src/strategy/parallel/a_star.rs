//! A* on several threads.

use super::handover::{Handover, run_alone, sender, share};
use crate::heuristic::Heuristic;
use crate::partition::nodes::AStarPartition;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{BestFirst, ByF};

/// [`AStar`](crate::AStar) on several threads, each of which owns the states that hash to it.
///
/// - **Optimal** if the heuristic is admissible, consistent or not. A few states may be reopened
///   even with a consistent heuristic, since each thread takes its own best nodes.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen, with a few bytes more for each than on one thread.
///
/// It runs on one thread until 16,384 nodes are open, and as many still are after that many
/// expansions. With an observer, it always runs on one thread.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{ParallelAStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(ParallelAStar::new(Manhattan).threads(2).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "HDA*")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ParallelAStar<H> {
    heuristic: H,
    threads: usize,
}

impl<H> ParallelAStar<H> {
    /// A* guided by `heuristic`, with a thread for each core.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, threads: 0 }
    }

    /// Uses this many threads, or one for each core if it is zero. It uses at most 256, and fewer
    /// if the system has no room for them.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }
}

impl<P, H: Heuristic<P> + Sync> SearchStrategy<P> for ParallelAStar<H>
where
    P: Problem<State: Send + Sync, Action: Send + Sync, Cost: Send + Sync> + Sync,
{
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let mut search = BestFirst::empty(problem, &self.heuristic, ByF);
        let count = match run_alone(&mut search, self.threads, monitor)? {
            Handover::Solved(solution) => return Ok(solution),
            Handover::Wide(count) => count,
        };
        search.report_lower_bound(monitor);
        let partition = |index| AStarPartition::new(sender(problem, index, count), &self.heuristic);
        share(problem, &search, (0..count).map(partition).collect(), monitor)
    }
}
