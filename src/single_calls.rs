//! The common searches, each as one call with closures.

use std::collections::HashMap;
use std::hash::Hash;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::explore::reachable;
use crate::heuristic::from_state_fn;
use crate::problem::{self, shared};
use crate::search::SearchStrategy;
use crate::solution::Solution;
use crate::strategy::{AStar, Bfs, UniformCost};

/// Finds the path with the fewest steps by [breadth-first search](Bfs). `successors` returns the next
/// states, and each step costs 1.
///
/// ```
/// let path = statewalk::bfs(1, |&n| [n + 1, n * 2], |&n| n == 10)?;
/// assert_eq!((path.states(), path.cost()), (&[1, 2, 4, 5, 10][..], 4));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// # Errors
///
/// `NoSolution`, if no goal can be reached. [`SearchError`] lists the rarer causes.
pub fn bfs<S: Clone + Eq + Hash, States: IntoIterator<Item = S>>(
    start: S,
    successors: impl FnMut(&S) -> States,
    is_goal: impl FnMut(&S) -> bool,
) -> Result<Solution<S, (), u32>, SearchError> {
    Bfs::new().solve(&problem::from_successors(start, shared(successors), shared(is_goal)))
}

/// Finds the cheapest path by [Dijkstra's algorithm](UniformCost). `successors` returns the next
/// states, each with the cost of the step to it.
///
/// ```
/// let path = statewalk::dijkstra(1, |&n| [(n + 1, 1), (n * 2, 3)], |&n| n == 10)?;
/// assert_eq!((path.states(), path.cost()), (&[1, 2, 3, 4, 5, 10][..], 7));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// # Errors
///
/// As for [`bfs`].
pub fn dijkstra<S: Clone + Eq + Hash, C: Cost, Edges: IntoIterator<Item = (S, C)>>(
    start: S,
    successors: impl FnMut(&S) -> Edges,
    is_goal: impl FnMut(&S) -> bool,
) -> Result<Solution<S, (), C>, SearchError> {
    UniformCost::new().solve(&problem::from_edges_mut(start, successors, is_goal))
}

/// Finds the cheapest path by [A*](AStar). It works like [`dijkstra`], but `estimate` guides the
/// search. The path is the cheapest if no estimate is above the true cost from its state to a goal.
///
/// ```
/// let steps = |&(x, y): &(i32, i32)| [((x + 1, y), 1), ((x, y + 1), 1)];
/// let path = statewalk::astar((0, 0), steps, |&(x, y)| x.abs_diff(3) + y.abs_diff(4), |&at| at == (3, 4))?;
/// assert_eq!(path.cost(), 7);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// # Errors
///
/// As for [`bfs`].
pub fn astar<S: Clone + Eq + Hash, C: Cost, Edges: IntoIterator<Item = (S, C)>>(
    start: S,
    successors: impl FnMut(&S) -> Edges,
    estimate: impl FnMut(&S) -> C,
    is_goal: impl FnMut(&S) -> bool,
) -> Result<Solution<S, (), C>, SearchError> {
    let problem = problem::from_edges_mut(start, successors, is_goal);
    AStar::new(from_state_fn(shared(estimate))).solve(&problem)
}

/// Finds every state that `start` leads to, with the cost of the cheapest path to it. `successors` is
/// as for [`dijkstra`].
///
/// The space must be finite. To stop early, or to set limits, use [`reachable`].
///
/// ```
/// let minutes = statewalk::distances(0, |&hour| [((hour + 1) % 12, 60)])?;
/// assert_eq!((minutes.len(), minutes[&11]), (12, 660));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// # Errors
///
/// `InvalidCost` if a cost is negative or NaN, or `CostOverflow` if the distance of a state is
/// too large for its type.
#[doc(alias = "dijkstra_all")]
pub fn distances<S: Clone + Eq + Hash, C: Cost, Edges: IntoIterator<Item = (S, C)>>(
    start: S,
    successors: impl FnMut(&S) -> Edges,
) -> Result<HashMap<S, C>, SearchError> {
    let successors = shared(successors);
    let (problem, mut found) = (problem::without_goal(start, &successors), HashMap::new());
    for reached in reachable(&problem) {
        // A path that overflowed does not matter if it led to a state that is known.
        let is_known = |(next, cost): (S, C)| cost.is_impassable() || found.contains_key(&next);
        match reached {
            Err(SearchError::CostOverflow) if found.keys().flat_map(&successors).all(is_known) => {}
            reached => _ = reached.map(|it| found.insert(it.state, it.cost))?,
        }
    }
    Ok(found)
}

/// Finds every state that `start` leads to, with the fewest steps to it. `successors` is as for
/// [`bfs`], and the space must be finite.
///
/// ```
/// let steps = statewalk::flood_fill(0, |&hour| [(hour + 3) % 12])?;
/// assert_eq!((steps.len(), steps[&9]), (4, 3));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// # Errors
///
/// `Stopped`, if the system refuses memory.
#[doc(alias = "bfs_reach")]
pub fn flood_fill<S: Clone + Eq + Hash, States: IntoIterator<Item = S>>(
    start: S,
    mut successors: impl FnMut(&S) -> States,
) -> Result<HashMap<S, u32>, SearchError> {
    distances(start, |state| successors(state).into_iter().map(|next| (next, 1)))
}
