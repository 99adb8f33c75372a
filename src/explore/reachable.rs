//! Every state that can be reached, cheapest first.

use std::fmt;
use std::iter::FusedIterator;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Zero;
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress};
use crate::space::{BestFirst, Child, Order, Popped, Successors};

/// Lists each state that the starts lead to, once, cheapest first. Goals are ignored.
///
/// A state is expanded only when the one after it is asked for, so the space may be infinite. The
/// iterator holds every state it has seen.
///
/// An error is always the last item. `InvalidCost` is returned as soon as such a cost occurs. If a
/// path overflowed, `CostOverflow` is returned after all the other states.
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
#[doc(alias = "dijkstra_reach")]
#[inline]
pub fn reachable<P: Problem>(problem: &P) -> Reachable<'_, P> {
    let search = BestFirst::empty(problem, Zero, WithDepths(Block::new()));
    Reachable { progress: Progress::untimed(), search, last: None, has_ended: false }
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
    /// The number of steps in a cheapest path. If no step is free, it is the fewest of any cheapest
    /// path.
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
    search: BestFirst<&'a P, Zero, WithDepths>,
    /// The node last listed, which is still to be expanded.
    last: Option<Popped<P::Cost, P::Cost>>,
    has_ended: bool,
}

impl<P: Problem> Reachable<'_, P> {
    /// Ends the list with `Stopped` at a limit. Only the time spent inside `next` counts, and the
    /// limits count from this call.
    ///
    /// ```
    /// use statewalk::{Limits, StopReason, problem, reachable};
    ///
    /// let numbers = problem::without_goal(0_u64, |&n| [(n + 1, 1)]);
    /// let last = reachable(&numbers).limits(Limits::new().expansions(100)).last();
    /// assert_eq!(last, Some(Err(StopReason::Expansions.into())));
    /// ```
    pub fn limits(mut self, limits: Limits) -> Self {
        self.progress.set_limits(&limits);
        self
    }
}

/// The order of uniform-cost search. It keeps the depth of each node.
struct WithDepths(Block<u32>);

impl<P: Problem> Order<P> for WithDepths {
    type Priority = P::Cost;
    const IS_INFORMED: bool = false;
    const SUCCESSORS: Successors = Successors::NoDearer;
    const LOWER_BOUND: Option<fn(P::Cost) -> P::Cost> = Some(|g| g);

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        let depth = child.arrival().map_or(0, |(parent, _)| self.0[parent as usize] + 1);
        match (child.outcome(), child.known()) {
            (Outcome::Duplicate, Some((node, g))) if !g.improves_on(child.g()) => {
                self.0[node as usize] = depth.min(self.0[node as usize]);
                Ok(None)
            }
            // Rounding can make a pair of floats cheaper after its state was listed.
            (Outcome::Duplicate | Outcome::Reopened, _) => Ok(None),
            _ => Ok(self.0.set(child.node() as usize, depth).map(|()| Some(child.f()))?),
        }
    }

    /// Expanding one node may give a node of equal cost a path with fewer steps.
    fn allows_batches(&self) -> bool {
        false
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl<P: Problem> Iterator for Reachable<'_, P> {
    type Item = Result<Reached<P::State, P::Cost>, SearchError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Self { progress, search, last, has_ended: false } = self else { return None };
        let step = |monitor: &mut Monitor<'_, P>| {
            match *last {
                Some(node) => search.expand(node, monitor)?,
                None => search.start(search.problem.starts(), monitor)?,
            }
            // As in `BestFirst::run`, `?` would pass the node through memory.
            match search.next_node(monitor) {
                Ok(Some(next)) => monitor.check_overflow(search.space.g(last.insert(next).node)),
                Ok(None) => Err(monitor.exhausted()),
                Err(error) => Err(error),
            }
        };
        if let Err(error) = progress.run(step) {
            self.has_ended = true;
            return (!matches!(error, SearchError::NoSolution)).then_some(Err(error));
        }
        let (node, space) = (last.expect("a node was popped").node, &search.space);
        let depth = search.queue.order.0[node as usize] as usize;
        Some(Ok(Reached { state: space.state(node).clone(), cost: space.g(node), depth }))
    }
}

impl<P: Problem> FusedIterator for Reachable<'_, P> {}

impl<P: Problem> fmt::Debug for Reachable<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reachable").finish_non_exhaustive()
    }
}
