//! Recursive best-first search (Korf, 1993), on an explicit stack.

use super::tree::{Node, Tree, report_lower_bound};
use crate::cost::{Cost, cheaper};
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};

/// Recursive best-first search. It follows the best child until a node elsewhere is better. Then it
/// forgets that subtree, except for the lowest `g + h` in it, and may come back to it later.
///
/// - **Optimal** if the heuristic is admissible, consistent or not.
/// - **Complete**, and ends on every finite space.
/// - **Memory** as for [`IdaStar`](crate::IdaStar).
///
/// It suits the same problems as `IdaStar`, but takes longer for each node. Each rise of the lowest
/// `g + h` counts as an iteration.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{Rbfs, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(Rbfs::new(Manhattan).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "RecursiveBestFirst")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Rbfs<H> {
    heuristic: H,
}

impl<H> Rbfs<H> {
    /// Recursive best-first search guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic }
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for Rbfs<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        Tree::search(problem, &self.heuristic, monitor, search)
    }
}

fn search<P: Problem>(
    tree: &mut Tree<'_, P, impl Heuristic<P>>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    // For each node on the path, the lowest `f` outside its subtree.
    let mut limits: Vec<P::Cost> = Vec::new();
    let mut highest: Option<P::Cost> = None;
    loop {
        limits.truncate(tree.depth());
        let limit = limits.last().copied().unwrap_or(P::Cost::INFINITY);
        let sums = monitor.rounded_sums().min(tree.depth() as u32 + 1);
        let mut values = tree.children().iter().rev().map(|child| child.f);
        let (best, second) = (values.next(), values.next());
        if let Some(f) = best.filter(|&f| limit == P::Cost::INFINITY || !limit.is_below(f, sums)) {
            if highest.is_none_or(|highest| highest.is_below(f, sums)) {
                highest = Some(f);
                report_lower_bound::<P>(f, monitor);
                monitor.report_iteration(Some(f));
            }
            limits.push(cheaper(limit, second.unwrap_or(limit), sums));
            if let Some(solution) = tree.descend(|_| true, monitor)? {
                return Ok(solution);
            }
        } else if let Some(node) = tree.ascend() {
            // A node with no children left leads to no goal.
            best.inspect(|&f| tree.put_back(Node { f, ..node }, sums));
        } else {
            report_lower_bound::<P>(P::Cost::INFINITY, monitor);
            return Err(monitor.exhausted());
        }
    }
}
