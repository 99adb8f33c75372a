//! The functions that make a problem from closures.
#![allow(clippy::type_complexity, reason = "the types of closures have no names")]

use std::cell::RefCell;
use std::error::Error;

use super::closure_problem::FromFn;
use super::parts::Fallible;

/// Makes a problem from a start and two closures.
///
/// `successors` returns the steps out of a state as `(action, next_state, step_cost)`.
///
/// ```
/// use statewalk::{SearchStrategy, UniformCost, problem};
///
/// let reach_ten = problem::from_fn(
///     1,
///     |&number| [("add one", number + 1, 1), ("double", number * 2, 3)],
///     |&number| number == 10,
/// );
/// assert_eq!(UniformCost::new().solve(&reach_ten)?.cost(), 7);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_fn<S, A, C, Steps, Successors, IsGoal>(
    start: S,
    successors: Successors,
    is_goal: IsGoal,
) -> FromFn<S, C, Successors, IsGoal>
where
    Successors: Fn(&S) -> Steps,
    Steps: IntoIterator<Item = (A, S, C)>,
    IsGoal: Fn(&S) -> bool,
{
    FromFn::new(start, successors, is_goal)
}

/// As [`from_fn`], for steps without actions: `successors` returns `(next_state, step_cost)`.
///
/// ```
/// use statewalk::{SearchStrategy, UniformCost, problem};
///
/// let reach_ten = problem::from_edges(1, |&n| [(n + 1, 1), (n * 2, 3)], |&n| n == 10);
/// assert_eq!(UniformCost::new().solve(&reach_ten)?.into_states(), [1, 2, 3, 4, 5, 10]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_edges<S, C, Edges: IntoIterator<Item = (S, C)>, IsGoal: Fn(&S) -> bool>(
    start: S,
    successors: impl Fn(&S) -> Edges,
    is_goal: IsGoal,
) -> FromFn<S, C, impl Fn(&S) -> WithoutActions<Edges::IntoIter>, IsGoal> {
    from_fn(start, without_actions(successors), is_goal)
}

/// As [`from_fn`], for steps that all cost `1_u32`: `successors` returns only the next states.
///
/// ```
/// use statewalk::{Bfs, SearchStrategy, problem};
///
/// let reach_ten = problem::from_successors(1, |&n| [n + 1, n * 2], |&n| n == 10);
/// assert_eq!(Bfs::new().solve(&reach_ten)?.into_states(), [1, 2, 4, 5, 10]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_successors<S, States: IntoIterator<Item = S>, IsGoal: Fn(&S) -> bool>(
    start: S,
    successors: impl Fn(&S) -> States,
    is_goal: IsGoal,
) -> FromFn<S, u32, impl Fn(&S) -> UnitSteps<States::IntoIter>, IsGoal> {
    from_fn(start, move |state| UnitSteps(successors(state).into_iter()), is_goal)
}

/// As [`from_edges`], with no goal. It is for queries such as [`reachable`](crate::reachable) and
/// [`shortest_paths`](crate::shortest_paths).
///
/// ```
/// use statewalk::{problem, reachable};
///
/// let clock = problem::without_goal(0, |&hour| [((hour + 2) % 12, 120)]);
/// assert_eq!(reachable(&clock).count(), 6);
/// ```
pub fn without_goal<S, C, Edges: IntoIterator<Item = (S, C)>>(
    start: S,
    successors: impl Fn(&S) -> Edges,
) -> FromFn<S, C, impl Fn(&S) -> WithoutActions<Edges::IntoIter>, impl Fn(&S) -> bool> {
    from_edges(start, successors, |_| false)
}

/// As [`from_fn`], for a successor function that can fail. Its first error ends the search as
/// [`SearchError::Failed`](crate::SearchError::Failed). The problem keeps that error and does not call
/// the function again, so make a new problem to try once more.
///
/// ```
/// use statewalk::{Bfs, SearchError, SearchStrategy, problem};
///
/// let doors = |&room: &u32| match room {
///     0..3 => Ok([("north", room + 1, 1)]),
///     _ => Err(format!("room {room} is missing")),
/// };
/// let result = Bfs::new().solve(&problem::try_from_fn(0, doors, |&room| room == 9));
/// assert!(matches!(result, Err(SearchError::Failed(error)) if error.to_string() == "room 3 is missing"));
/// ```
pub fn try_from_fn<S, A, C, Steps, E, Successors, IsGoal>(
    start: S,
    successors: Successors,
    is_goal: IsGoal,
) -> FromFn<S, C, Fallible<Successors>, IsGoal>
where
    Successors: Fn(&S) -> Result<Steps, E>,
    Steps: IntoIterator<Item = (A, S, C)>,
    E: Into<Box<dyn Error + Send + Sync>>,
    IsGoal: Fn(&S) -> bool,
{
    FromFn::new(start, Fallible::new(successors), is_goal)
}

/// As [`try_from_fn`], for steps without actions: `successors` returns `(next_state, step_cost)`.
///
/// ```
/// use std::num::ParseIntError;
/// use statewalk::{SearchError, SearchStrategy, UniformCost, problem};
///
/// let tolls = ["4", "2", "free"];
/// let road = |&town: &usize| tolls[town].parse().map(|toll: u32| [(town + 1, toll)]);
/// let solve = |goal| UniformCost::new().solve(&problem::try_from_edges(0, road, |&town| town == goal));
/// assert_eq!(solve(2)?.cost(), 6);
/// let Err(SearchError::Failed(error)) = solve(3) else { panic!() };
/// assert!(error.downcast_ref::<ParseIntError>().is_some());
/// # Ok::<(), SearchError>(())
/// ```
pub fn try_from_edges<S, C, Edges, E, IsGoal>(
    start: S,
    successors: impl Fn(&S) -> Result<Edges, E>,
    is_goal: IsGoal,
) -> FromFn<S, C, Fallible<impl Fn(&S) -> Result<WithoutActions<Edges::IntoIter>, E>>, IsGoal>
where
    Edges: IntoIterator<Item = (S, C)>,
    E: Into<Box<dyn Error + Send + Sync>>,
    IsGoal: Fn(&S) -> bool,
{
    try_from_fn(start, move |state| Ok(WithoutActions(successors(state)?.into_iter())), is_goal)
}

/// As [`from_fn`], for closures that mutate what they capture. Threads cannot share the problem.
///
/// ```
/// use statewalk::{Bfs, SearchStrategy, problem};
///
/// let mut seen = Vec::new();
/// let steps = |&number: &u32| {
///     seen.push(number);
///     [('+', number + 1, 1)]
/// };
/// Bfs::new().solve(&problem::from_fn_mut(0, steps, |&number| number == 3))?;
/// assert_eq!(seen, [0, 1, 2]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_fn_mut<S, A, C, Steps: IntoIterator<Item = (A, S, C)>>(
    start: S,
    successors: impl FnMut(&S) -> Steps,
    is_goal: impl FnMut(&S) -> bool,
) -> FromFn<S, C, impl Fn(&S) -> Steps, impl Fn(&S) -> bool> {
    from_fn(start, shared(successors), shared(is_goal))
}

/// As [`from_edges`], for closures that mutate what they capture. Threads cannot share the problem.
///
/// ```
/// use statewalk::{Bfs, SearchStrategy, problem};
///
/// let mut calls = 0;
/// let edges = |&number: &u32| {
///     calls += 1;
///     [(number + 1, 1)]
/// };
/// Bfs::new().solve(&problem::from_edges_mut(0, edges, |&number| number == 3))?;
/// assert_eq!(calls, 3);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_edges_mut<S, C, Edges: IntoIterator<Item = (S, C)>>(
    start: S,
    successors: impl FnMut(&S) -> Edges,
    is_goal: impl FnMut(&S) -> bool,
) -> FromFn<S, C, impl Fn(&S) -> WithoutActions<Edges::IntoIter>, impl Fn(&S) -> bool> {
    from_edges(start, shared(successors), shared(is_goal))
}

/// Gives each edge the action `()`. `Iterator::map` would need a function pointer to have a type that
/// can be named, and the compiler does not always inline those.
#[derive(Clone, Debug)]
pub struct WithoutActions<I>(I);

impl<S, C, I: Iterator<Item = (S, C)>> Iterator for WithoutActions<I> {
    type Item = ((), S, C);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|(next, cost)| ((), next, cost))
    }
}

/// Gives each next state the action `()` and the cost 1.
#[derive(Clone, Debug)]
pub struct UnitSteps<I>(I);

impl<I: Iterator> Iterator for UnitSteps<I> {
    type Item = ((), I::Item, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|next| ((), next, 1))
    }
}

fn without_actions<S, C, Edges: IntoIterator<Item = (S, C)>>(
    edges: impl Fn(&S) -> Edges,
) -> impl Fn(&S) -> WithoutActions<Edges::IntoIter> {
    move |state| WithoutActions(edges(state).into_iter())
}

/// Turns an `FnMut` into an `Fn`. The borrow ends before any other closure runs, so it cannot fail.
pub(crate) fn shared<S, T>(closure: impl FnMut(&S) -> T) -> impl Fn(&S) -> T {
    let closure = RefCell::new(closure);
    move |state| closure.borrow_mut()(state)
}
