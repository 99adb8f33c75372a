//! Depth-first branch and bound.

use super::tree::{Tree, report_lower_bound};
use crate::cost::{self, Cost, Incumbent};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::SolutionOf;

/// Depth-first branch and bound. It tries children in the order of `g + h`, goes on after each
/// solution, and drops the nodes that cannot beat the best one.
///
/// Each better solution is an [`Event::Incumbent`](crate::Event::Incumbent). If a limit stops the
/// search after it has found a solution, the best solution is returned as `Ok`, and the
/// [`Report`](crate::Report) has `stopped` and `lower_bound` set.
///
/// - **Optimal** if the heuristic is admissible and nothing stops it.
/// - **Complete** on finite spaces. In an infinite space, it may follow one path forever unless it
///   has a cost bound.
/// - **Memory** as for [`IdaStar`](crate::IdaStar), but its path can be far longer than a solution.
///
/// It suits problems in which every path soon ends, such as tours and schedules. Where paths can be
/// very long, as in puzzles, give it a [`first_bound`](Self::first_bound).
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{BranchAndBound, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(BranchAndBound::new(Manhattan).first_bound(40).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("DFBnB", "DFBB"))]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct BranchAndBound<H, C> {
    heuristic: H,
    first_bound: Option<C>,
}

impl<H, C> BranchAndBound<H, C> {
    /// Branch and bound guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, first_bound: None }
    }

    /// Looks only for solutions that cost at most `cost`, such as the cost of one that you already have.
    /// It acts as [`Search::max_cost`](crate::Search::max_cost) does, for this strategy alone.
    pub fn first_bound(mut self, cost: C) -> Self {
        self.first_bound = Some(cost);
        self
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for BranchAndBound<H, P::Cost> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        monitor.within_cost(self.first_bound.unwrap_or(P::Cost::INFINITY), |monitor| {
            Tree::search(problem, &self.heuristic, monitor, search)
        })
    }
}

fn search<P: Problem>(
    tree: &mut Tree<'_, P, impl Heuristic<P>>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    let mut best = None;
    report_lower_bound::<P>(tree.least_f(), monitor);
    let ending = improve(tree, &mut best, monitor);
    let cost = best.as_ref().map_or(P::Cost::INFINITY, |best| best.cost());
    report_lower_bound::<P>(cost::min(tree.least_f(), cost), monitor);
    match (ending, best) {
        (Ok(()), best) => best.ok_or_else(|| monitor.exhausted()),
        (Err(SearchError::Stopped(reason)), Some(best)) => {
            monitor.report_stopped(reason);
            Ok(best)
        }
        (Err(error), _) => Err(error),
    }
}

/// Searches until no node could lead to a better solution than `best`.
fn improve<P: Problem>(
    tree: &mut Tree<'_, P, impl Heuristic<P>>,
    best: &mut Option<SolutionOf<P>>,
    monitor: &mut Monitor<'_, P>,
) -> Result<(), SearchError> {
    let mut incumbent = Incumbent::NONE;
    loop {
        if !tree.children().last().is_some_and(|child| incumbent.is_beaten_by(child.f)) {
            if tree.ascend().is_none() {
                return Ok(());
            }
        } else if let Some(solution) = tree.descend(|f| incumbent.is_beaten_by(f), monitor)? {
            incumbent = monitor.accept_incumbent(best.insert(solution));
        }
    }
}
