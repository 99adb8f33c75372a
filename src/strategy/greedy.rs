//! Greedy best-first search.

use super::lazy_greedy::LazyGreedy;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy, solve_untimed};
use crate::space::{BestFirst, ByH};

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
#[doc(alias("GBFS", "GreedyBestFirst"))]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
// The compiler quotes the next line to a user who calls `solve` with a bare closure.
pub struct Greedy<H /* wrap a closure in heuristic::from_state_fn */> {
    pub(super) heuristic: H,
}

impl<H> Greedy<H> {
    /// Greedy best-first search guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic }
    }

    /// Estimates a state only when it is expanded, and favours the heuristic's
    /// [preferred actions](Heuristic::estimate_and_prefer). That suits a slow heuristic.
    pub fn lazy(self) -> LazyGreedy<H> {
        LazyGreedy { heuristic: self.heuristic }
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for Greedy<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        BestFirst::search(problem, &self.heuristic, ByH, monitor)
    }

    fn solve(&self, problem: &P) -> SearchResult<P> {
        solve_untimed(self, problem)
    }
}
