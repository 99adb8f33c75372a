//! Every state that can be reached, cheapest first.

use std::fmt;
use std::iter::FusedIterator;

use super::engine::{Step, Sweep};
use crate::heuristic::Zero;
use crate::platform::Block;
use crate::store::Queued;
use crate::{Limits, Outcome, Problem, SearchError};

/// Lists each state that the starts lead to, once, cheapest first. Goals play no part.
///
/// A state is expanded only when the one after it is asked for, so the space may be infinite. The
/// iterator holds every state it has seen.
///
/// An error is the last item: `InvalidCost` as soon as such a cost is met, or `CostOverflow` after
/// all the other states if a path was dropped.
///
/// ```
/// use statewalk::{problem, reachable};
///
/// let numbers = problem::from_fn(1, |&n| [('+', n + 1, 2), ('*', n * 3, 3)], |_| false);
/// let mut found = Vec::new();
/// for reached in reachable(&numbers).take(4) {
///     let reached = reached?;
///     found.push((reached.state, reached.cost, reached.depth));
/// }
/// assert_eq!(found[..3], [(1, 0, 0), (2, 2, 1), (3, 3, 1)]);
/// assert_eq!((found[3].1, found[3].2), (5, 2));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn reachable<P: Problem>(problem: &P) -> Reachable<'_, P> {
    let sweep = Some(Sweep::new(problem, Zero, &Limits::new()));
    Reachable { sweep, last: None, depths: Block::new() }
}

/// A state that [`reachable`] lists, and the cheapest way to it.
///
/// ```
/// use statewalk::{problem, reachable};
///
/// let clock = problem::from_fn(0, |&hour| [((), (hour + 1) % 12, 60)], |_| false);
/// let farthest = reachable(&clock).last().unwrap()?;
/// assert_eq!((farthest.state, farthest.cost, farthest.depth), (11, 660, 11));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reached<S, C> {
    /// The state.
    pub state: S,
    /// The cost of the cheapest path to it.
    pub cost: C,
    /// The steps in such a path. If every step costs something, it is the fewest of any such path.
    pub depth: usize,
}

/// The iterator of [`reachable`].
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle};
/// use statewalk::reachable;
///
/// let goal = Goal::BlankLast.board(2, 3)?;
/// assert_eq!(reachable(&NPuzzle::new(goal.clone(), goal)?).count(), 360);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "iterators are lazy"]
pub struct Reachable<'a, P: Problem> {
    /// `None` once it has ended.
    sweep: Option<Step<Sweep<'a, P, Zero>>>,
    /// The node last listed, which is still to be expanded.
    last: Option<Queued<P::Cost>>,
    /// By node.
    depths: Block<u32>,
}

impl<P: Problem> Reachable<'_, P> {
    fn advance(&mut self) -> Step<Option<Reached<P::State, P::Cost>>> {
        let Some(sweep) = &mut self.sweep else { return Ok(None) };
        let (sweep, depths) = (sweep.as_mut().map_err(|error| error.clone())?, &mut self.depths);
        if let Some(last) = self.last {
            let depth = depths[last.node as usize] + 1;
            sweep.expand(last, depths.bytes(), |node, _, outcome| {
                match (depths.get_mut(node as usize), outcome) {
                    (Some(known), Outcome::Duplicate) => *known = depth.min(*known),
                    (Some(known), _) => *known = depth,
                    (None, _) => depths.push(depth)?,
                }
                Ok(())
            })?;
        } else {
            (0..sweep.side.graph.len()).try_for_each(|_| depths.push(0))?;
        }
        self.last = sweep.take()?;
        let Some(Queued { node: id, .. }) = self.last else {
            return match sweep.monitor.exhausted() {
                SearchError::NoSolution => Ok(None),
                error => Err(error),
            };
        };
        let (node, depth) = (sweep.side.graph.node(id), depths[id as usize] as usize);
        Ok(Some(Reached { state: node.state.clone(), cost: node.g, depth }))
    }
}

impl<P: Problem> Iterator for Reachable<'_, P> {
    type Item = Result<Reached<P::State, P::Cost>, SearchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.advance().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.sweep = None;
        }
        item
    }
}

impl<P: Problem> FusedIterator for Reachable<'_, P> {}

impl<P: Problem> fmt::Debug for Reachable<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reachable").finish_non_exhaustive()
    }
}
