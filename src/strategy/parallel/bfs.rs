//! Breadth-first search on several threads.

use super::handover::{Handover, run_alone, sender, share};
use crate::partition::nodes::BfsPartition;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::strategy::breadth_first::BreadthFirst;

/// [`Bfs`](crate::Bfs) on several threads, each of which owns the states that hash to it.
///
/// - Finds the **fewest steps**, so it is optimal when all steps cost the same.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen, with a few bytes more for each than on one thread.
///
/// It runs on one thread until two layers in a row have 16,384 states. With an observer, it always
/// runs on one thread.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle};
/// use statewalk::{ParallelBfs, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(ParallelBfs::new().threads(2).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ParallelBfs {
    max_depth: Option<usize>,
    threads: usize,
}

impl ParallelBfs {
    /// Breadth-first search with no depth bound, and a thread for each core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }

    /// Uses this many threads, or one for each core if it is zero. It uses at most 256, and fewer
    /// if the system has no room for them.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }
}

impl<P> SearchStrategy<P> for ParallelBfs
where
    P: Problem<State: Send + Sync, Action: Send + Sync, Cost: Send + Sync> + Sync,
{
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let mut search = BreadthFirst::new(problem, self.max_depth);
        let count = match run_alone(&mut search, self.threads, monitor)? {
            Handover::Solved(solution) => return Ok(solution),
            Handover::Wide(count) => count,
        };
        let steps = self.max_depth.unwrap_or(usize::MAX) - search.depth;
        let partition = |index| BfsPartition::new(sender(problem, index, count), steps);
        share(problem, &search, (0..count).map(partition).collect(), monitor)
    }
}
