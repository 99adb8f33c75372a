//! Greedy best-first search.

use super::engine::{BestFirst, solve};
use super::resumable::{AnyEngine, Resumable};
use crate::{Heuristic, Monitor, Problem, SearchResult, SearchStrategy};

/// Greedy best-first search, which expands the lowest estimate first and never reopens a state.
///
/// - **Not optimal**, but often quick.
/// - **Complete** on finite spaces.
/// - **Memory** for every state it has seen.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{Greedy, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// Greedy::new(Manhattan).solve(&puzzle)?.verify(&puzzle)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Greedy<H> {
    heuristic: H,
}

impl<H> Greedy<H> {
    /// Greedy best-first search guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic }
    }

    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P, H>
    where
        H: Heuristic<P>,
    {
        Resumable::new(AnyEngine::Best(BestFirst::greedy()), problem, self.heuristic)
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for Greedy<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        solve(BestFirst::greedy(), problem, &self.heuristic, monitor)
    }
}
