//! Complete anytime beam search (Zhang, 1998; Kuroiwa and Beck, 2023).

mod candidates;
mod partition;
mod passes;
#[cfg(feature = "parallel")]
mod threads;
mod trail;

use self::passes::Passes;
#[cfg(feature = "parallel")]
pub use self::threads::Threads;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};

/// Beam searches of growing width, which drop the states that are [dominated](Problem::dominates)
/// or cannot beat the best solution. It suits tours, schedules and packing, where each step makes
/// one decision.
///
/// Each better solution is an [`Event::Incumbent`](crate::Event::Incumbent). If a limit stops the
/// search after it has found a solution, the best solution is returned as `Ok`, and the
/// [`Report`](crate::Report) has `stopped` and `lower_bound` set.
///
/// - **Optimal** if the heuristic is admissible and nothing stops it.
/// - **Complete**, and ends on every finite space. In an infinite space a narrow beam may never end,
///   unless the search has a [cost bound](crate::Search::max_cost).
/// - **Memory** for the states of two depths and the paths to them. Once it has met a state or a
///   dominance key at two depths, as on a cycle, it keeps the cheapest path to each state that a
///   pass expands. Where states recur at many depths, [`AnytimeAStar`](crate::AnytimeAStar) is better.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AnytimeBeam, Limits, Search, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let limits = Limits::new().expansions(5000);
/// let hurried = Search::new(&puzzle).limits(limits).run(AnytimeBeam::new(Manhattan));
/// assert!(hurried.lower_bound.unwrap() <= 31 && 31 <= hurried.result?.cost());
///
/// assert_eq!(AnytimeBeam::new(Manhattan).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "CABS")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct AnytimeBeam<H, T = ()> {
    heuristic: H,
    threads: T,
}

impl<H> AnytimeBeam<H> {
    /// Beams guided by `heuristic`, on one thread.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, threads: () }
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for AnytimeBeam<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        Passes::new(problem, &self.heuristic, monitor)?.run(monitor, Passes::pass_alone)
    }
}
