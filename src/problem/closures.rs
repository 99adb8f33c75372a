//! Problems made of closures.
#![allow(clippy::type_complexity, reason = "the types of closures have no names")]

use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::traits::{Problem, Reversible, forward_problem};
use crate::cost::Cost;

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
) -> FromFn<S, Successors, IsGoal>
where
    Successors: Fn(&S) -> Steps,
    Steps: IntoIterator<Item = (A, S, C)>,
    IsGoal: Fn(&S) -> bool,
{
    FromFn::new([start], successors, is_goal, Unset, Unset)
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
) -> FromFn<S, impl Fn(&S) -> WithoutActions<Edges::IntoIter>, IsGoal> {
    from_fn(start, without_actions(successors), is_goal)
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
) -> FromFn<S, impl Fn(&S) -> Steps, impl Fn(&S) -> bool> {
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
) -> FromFn<S, impl Fn(&S) -> WithoutActions<Edges::IntoIter>, impl Fn(&S) -> bool> {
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

fn without_actions<S, C, Edges: IntoIterator<Item = (S, C)>>(
    edges: impl Fn(&S) -> Edges,
) -> impl Fn(&S) -> WithoutActions<Edges::IntoIter> {
    move |state| WithoutActions(edges(state).into_iter())
}

/// The borrow ends before any other closure runs, so it cannot fail.
fn shared<S, T>(closure: impl FnMut(&S) -> T) -> impl Fn(&S) -> T {
    let closure = RefCell::new(closure);
    move |state| closure.borrow_mut()(state)
}

/// A problem made of closures, by [`from_fn`] or [its like](crate::problem).
///
/// ```
/// use statewalk::{BidirectionalBfs, SearchStrategy, problem};
///
/// let steps = |&hour: &u8| [((hour + 1) % 12, 1), ((hour + 11) % 12, 1)];
/// let clock = problem::from_edges(0, steps, |&hour| hour == 7)
///     .with_starts([0, 4])
///     .with_index(12, |&hour| hour.into())
///     .with_reverse([7], steps);
/// assert_eq!(BidirectionalBfs::new().solve(&clock)?.states(), [4, 5, 6, 7]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Copy)]
pub struct FromFn<S, Successors, IsGoal, Starts = [S; 1], Index = Unset, HeapBytes = Unset> {
    starts: Starts,
    successors: Successors,
    is_goal: IsGoal,
    index: Index,
    heap_bytes: HeapBytes,
    state: PhantomData<S>,
}

impl<S, Successors, IsGoal, Starts, Index, HeapBytes>
    FromFn<S, Successors, IsGoal, Starts, Index, HeapBytes>
{
    fn new(
        starts: Starts,
        successors: Successors,
        is_goal: IsGoal,
        index: Index,
        heap_bytes: HeapBytes,
    ) -> Self {
        Self { starts, successors, is_goal, index, heap_bytes, state: PhantomData }
    }

    /// Puts `starts` in the place of the one start.
    pub fn with_starts(
        self,
        starts: impl IntoIterator<Item = S>,
    ) -> FromFn<S, Successors, IsGoal, Vec<S>, Index, HeapBytes> {
        let starts = Vec::from_iter(starts);
        FromFn::new(starts, self.successors, self.is_goal, self.index, self.heap_bytes)
    }

    /// Gives each state [its own number](Problem::state_index) below `count`.
    pub fn with_index<F: Fn(&S) -> usize>(
        self,
        count: usize,
        index: F,
    ) -> FromFn<S, Successors, IsGoal, Starts, (usize, F), HeapBytes> {
        FromFn::new(self.starts, self.successors, self.is_goal, (count, index), self.heap_bytes)
    }

    /// Says how much [memory a state owns](Problem::heap_bytes).
    pub fn with_heap_bytes<F: Fn(&S) -> usize>(
        self,
        heap_bytes: F,
    ) -> FromFn<S, Successors, IsGoal, Starts, Index, (F,)> {
        FromFn::new(self.starts, self.successors, self.is_goal, self.index, (heap_bytes,))
    }

    /// Makes it [`Reversible`], given all its goals, and for each state the `(previous_state,
    /// step_cost)` of the steps into it. Call this last: the way back shares what was set before.
    pub fn with_reverse<A, C: Cost, Edges: IntoIterator<Item = (S, C)>>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: impl Fn(&S) -> Edges,
    ) -> impl Reversible<State = S, Action = A, Cost = C, Reversed = impl Problem<State = S, Cost = C>>
    where
        Self: Problem<State = S, Action = A, Cost = C>,
        S: Clone + Eq + Hash,
        A: Clone,
        Index: DenseIndex<S> + Clone,
        HeapBytes: Owned<S> + Clone,
    {
        let starts = FxHashSet::from_iter(self.starts());
        let backward = FromFn::new(
            Vec::from_iter(goals),
            without_actions(predecessors),
            move |state: &S| starts.contains(state),
            self.index.clone(),
            self.heap_bytes.clone(),
        );
        TwoWay { backward: Arc::new(backward), forward: self }
    }
}

impl<S, A, C, Steps, Successors, IsGoal, Starts, Index, HeapBytes> Problem
    for FromFn<S, Successors, IsGoal, Starts, Index, HeapBytes>
where
    S: Clone + Eq + Hash,
    A: Clone,
    C: Cost,
    Successors: Fn(&S) -> Steps,
    Steps: IntoIterator<Item = (A, S, C)>,
    IsGoal: Fn(&S) -> bool,
    Starts: AsRef<[S]>,
    Index: DenseIndex<S>,
    HeapBytes: Owned<S>,
{
    type State = S;
    type Action = A;
    type Cost = C;

    fn starts(&self) -> Vec<S> {
        self.starts.as_ref().to_vec()
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    #[inline]
    fn successors(&self, state: &S, mut emit: impl FnMut(A, S, C)) {
        for (action, child, cost) in (self.successors)(state) {
            emit(action, child, cost);
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &S) -> usize {
        self.heap_bytes.of(state)
    }

    #[inline]
    fn state_count(&self) -> Option<usize> {
        self.index.count()
    }

    #[inline]
    fn state_index(&self, state: &S) -> usize {
        self.index.of(state)
    }
}

impl<S: fmt::Debug, Successors, IsGoal, Starts: AsRef<[S]>, Index, HeapBytes> fmt::Debug
    for FromFn<S, Successors, IsGoal, Starts, Index, HeapBytes>
{
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FromFn")
            .field("starts", &self.starts.as_ref())
            .finish_non_exhaustive()
    }
}

/// A part that was not given. It is a type of its own so that the search compiles none of its code.
#[derive(Clone, Copy, Debug)]
pub struct Unset;

pub trait DenseIndex<S> {
    fn count(&self) -> Option<usize> {
        None
    }
    fn of(&self, _: &S) -> usize {
        usize::MAX
    }
}

impl<S> DenseIndex<S> for Unset {}

impl<S, F: Fn(&S) -> usize> DenseIndex<S> for (usize, F) {
    #[inline]
    fn count(&self) -> Option<usize> {
        Some(self.0)
    }
    #[inline]
    fn of(&self, state: &S) -> usize {
        self.1(state)
    }
}

pub trait Owned<S> {
    fn of(&self, _: &S) -> usize {
        0
    }
}

impl<S> Owned<S> for Unset {}

impl<S, F: Fn(&S) -> usize> Owned<S> for (F,) {
    #[inline]
    fn of(&self, state: &S) -> usize {
        self.0(state)
    }
}

/// A problem with its reverse.
struct TwoWay<B, T: ?Sized> {
    backward: Arc<B>,
    forward: T,
}

impl<B, T: ?Sized> Deref for TwoWay<B, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.forward
    }
}

forward_problem!(TwoWay<B, T>, B);

impl<T: Problem, B: Problem<State = T::State, Cost = T::Cost>> Reversible for TwoWay<B, T> {
    type Reversed = Arc<B>;

    fn reversed(&self) -> Arc<B> {
        Arc::clone(&self.backward)
    }
}
