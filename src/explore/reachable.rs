//! Every state that can be reached, cheapest first.

use std::fmt;
use std::iter::FusedIterator;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Zero;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress};
use crate::space::{Child, SearchSpace};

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
    let (space, open, last, depths) = Default::default();
    let search = UniformCostOrder { problem, space, open, last, depths };
    Reachable { progress: Progress::new(&Limits::new(), P::Cost::INFINITY), search: Some(search) }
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
    progress: Progress<P::State, P::Action, P::Cost>,
    /// `None` once it has ended.
    search: Option<UniformCostOrder<'a, P>>,
}

struct UniformCostOrder<'a, P: Problem> {
    problem: &'a P,
    space: SearchSpace<P::State, P::Action, P::Cost>,
    open: DefaultOpenList<P::Cost>,
    /// The node last listed, which is still to be expanded.
    last: Option<Queued<P::Cost>>,
    /// By node.
    depths: Block<u32>,
}

impl<P: Problem> UniformCostOrder<'_, P> {
    fn next(
        &mut self,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Reached<P::State, P::Cost>>, SearchError> {
        let Self { problem, space, open, last, depths } = self;
        let depth = last.map_or(0, |last| depths[last.node as usize] + 1);
        let queue = |child: &mut Child<'_, P::State, P::Action, P::Cost>| {
            match (depths.get_mut(child.node() as usize), child.outcome(), child.known()) {
                (Some(known), Outcome::Duplicate, Some((_, g))) => {
                    *known = if g.improves_on(child.g()) { *known } else { depth.min(*known) };
                    return Ok(());
                }
                // Rounding can make a pair of floats cheaper after its state was listed.
                (_, Outcome::Reopened, _) => {
                    child.skip();
                    return Ok(());
                }
                (Some(known), ..) => *known = depth,
                (None, ..) => depths.push(depth)?,
            }
            open.push(child.g(), child.queued())
        };
        space.show_duplicates();
        match *last {
            Some(last) => space.expand(*problem, &Zero, last, monitor, queue)?,
            None => space.start_from(problem.starts(), *problem, &Zero, monitor, queue)?,
        }
        *last = space.next_open(open, monitor)?;
        let Some(Queued { node, .. }) = *last else {
            return match monitor.exhausted() {
                SearchError::NoSolution => Ok(None),
                error => Err(error),
            };
        };
        let (state, cost) = (space.state(node).clone(), space.g(node));
        Ok(Some(Reached { state, cost, depth: depths[node as usize] as usize }))
    }
}

impl<P: Problem> Iterator for Reachable<'_, P> {
    type Item = Result<Reached<P::State, P::Cost>, SearchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let search = self.search.as_mut()?;
        let item = self.progress.run_untimed(|monitor| search.next(monitor)).transpose();
        if !matches!(item, Some(Ok(_))) {
            self.search = None;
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
