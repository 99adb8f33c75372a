//! The problem that is made of closures, and its reverse.
#![allow(clippy::type_complexity, reason = "each closure is a type parameter")]

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::parts::{DenseIndex, Owned, Relation, StepsFrom, Unset};
use super::traits::{Problem, Reversible};
use crate::cost::Cost;
use crate::error::ProblemError;

/// A problem made of closures, by [`from_fn`](super::from_fn) or [a similar
/// function](crate::problem). Its methods may be called in any order.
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
pub struct FromFn<
    S,
    C,
    Successors,
    IsGoal,
    Starts = [S; 1],
    Index = Unset,
    HeapBytes = Unset,
    Back = Unset,
    Dominance = Unset,
> {
    starts: Starts,
    successors: Successors,
    is_goal: IsGoal,
    index: Index,
    heap_bytes: HeapBytes,
    back: Back,
    dominance: Dominance,
    /// Naming the cost here makes the compiler blame a heuristic of the wrong type, and not the steps.
    types: PhantomData<(S, fn() -> C)>,
}

impl<S, C, Successors, IsGoal> FromFn<S, C, Successors, IsGoal> {
    pub(super) fn new(start: S, successors: Successors, is_goal: IsGoal) -> Self {
        let (index, heap_bytes, back, dominance) = (Unset, Unset, Unset, Unset);
        Self {
            starts: [start],
            successors,
            is_goal,
            index,
            heap_bytes,
            back,
            dominance,
            types: PhantomData,
        }
    }
}

impl<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Back, Dominance>
    FromFn<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Back, Dominance>
{
    /// Replaces the start with `starts`.
    pub fn with_starts(
        self,
        starts: impl IntoIterator<Item = S>,
    ) -> FromFn<S, C, Successors, IsGoal, Vec<S>, Index, HeapBytes, Back, Dominance> {
        let Self { successors, is_goal, index, heap_bytes, back, dominance, types, .. } = self;
        FromFn {
            starts: Vec::from_iter(starts),
            successors,
            is_goal,
            index,
            heap_bytes,
            back,
            dominance,
            types,
        }
    }

    /// Gives each state [its own number](Problem::state_index) below `count`.
    pub fn with_index<F: Fn(&S) -> usize>(
        self,
        count: usize,
        index: F,
    ) -> FromFn<S, C, Successors, IsGoal, Starts, (usize, F), HeapBytes, Back, Dominance> {
        let Self { starts, successors, is_goal, heap_bytes, back, dominance, types, .. } = self;
        FromFn {
            starts,
            successors,
            is_goal,
            index: (count, index),
            heap_bytes,
            back,
            dominance,
            types,
        }
    }

    /// Says how much [memory a state owns](Problem::heap_bytes).
    pub fn with_heap_bytes<F: Fn(&S) -> usize>(
        self,
        heap_bytes: F,
    ) -> FromFn<S, C, Successors, IsGoal, Starts, Index, (F,), Back, Dominance> {
        let Self { starts, successors, is_goal, index, back, dominance, types, .. } = self;
        FromFn {
            starts,
            successors,
            is_goal,
            index,
            heap_bytes: (heap_bytes,),
            back,
            dominance,
            types,
        }
    }

    /// Adds dominance. `key` gives a state's [key](Problem::dominance_key), and
    /// `dominates(state, other)` says whether `state` [dominates](Problem::dominates) `other`.
    pub fn with_dominance<K: Hash, Key: Fn(&S) -> K, F: Fn(&S, &S) -> bool>(
        self,
        key: Key,
        dominates: F,
    ) -> FromFn<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Back, (Key, F)> {
        let Self { starts, successors, is_goal, index, heap_bytes, back, types, .. } = self;
        let dominance = (key, dominates);
        FromFn { starts, successors, is_goal, index, heap_bytes, back, dominance, types }
    }

    /// Makes the problem [`Reversible`]. `goals` must list all its goals, and `predecessors`
    /// returns the steps into a state as `(previous_state, step_cost)`.
    pub fn with_reverse<Edges: IntoIterator<Item = (S, C)>, F: Fn(&S) -> Edges>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: F,
    ) -> FromFn<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Arc<(Vec<S>, F)>, Dominance>
    {
        let Self { starts, successors, is_goal, index, heap_bytes, dominance, types, .. } = self;
        let back = Arc::new((Vec::from_iter(goals), predecessors));
        FromFn { starts, successors, is_goal, index, heap_bytes, back, dominance, types }
    }
}

impl<S, A, C, Successors, IsGoal, Starts, Index, HeapBytes, Back, Dominance> Problem
    for FromFn<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Back, Dominance>
where
    S: Clone + Eq + Hash,
    A: Clone,
    C: Cost,
    Successors: StepsFrom<S, Action = A, Cost = C>,
    IsGoal: Fn(&S) -> bool,
    Starts: AsRef<[S]>,
    Index: DenseIndex<S>,
    HeapBytes: Owned<S>,
    Dominance: Relation<S>,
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
    fn successors(&self, state: &S, emit: impl FnMut(A, S, C)) {
        self.successors.emit_all(state, emit);
    }

    #[inline(always)]
    fn dominance_key(&self, state: &S) -> Option<impl Hash> {
        self.dominance.key(state)
    }

    #[inline]
    fn dominates(&self, state: &S, other: &S) -> bool {
        self.dominance.holds(state, other)
    }

    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        self.successors.failure()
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

impl<S: fmt::Debug, C, Successors, IsGoal, Starts: AsRef<[S]>, Index, HeapBytes, Back, Dominance>
    fmt::Debug for FromFn<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Back, Dominance>
{
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FromFn")
            .field("starts", &self.starts.as_ref())
            .finish_non_exhaustive()
    }
}

impl<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Dominance, Edges, F> Reversible
    for FromFn<S, C, Successors, IsGoal, Starts, Index, HeapBytes, Arc<(Vec<S>, F)>, Dominance>
where
    Self: Problem<State = S, Cost = C>,
    S: Clone + Eq + Hash,
    C: Cost,
    Index: DenseIndex<S> + Clone,
    HeapBytes: Owned<S> + Clone,
    F: Fn(&S) -> Edges,
    Edges: IntoIterator<Item = (S, C)>,
{
    type Reversed = Backward<S, F, Index, HeapBytes>;

    fn reversed(&self) -> Self::Reversed {
        let (index, heap_bytes) = (self.index.clone(), self.heap_bytes.clone());
        let goals = FxHashSet::from_iter(self.starts());
        Backward { back: Arc::clone(&self.back), goals, index, heap_bytes }
    }
}

/// The reverse of a [`FromFn`]. It has no dominance, because that holds only in the forward
/// direction.
pub struct Backward<S, F, Index, HeapBytes> {
    /// The forward goals, and the function that gives predecessors.
    back: Arc<(Vec<S>, F)>,
    goals: FxHashSet<S>,
    index: Index,
    heap_bytes: HeapBytes,
}

impl<S, C, F, Edges, Index, HeapBytes> Problem for Backward<S, F, Index, HeapBytes>
where
    S: Clone + Eq + Hash,
    C: Cost,
    F: Fn(&S) -> Edges,
    Edges: IntoIterator<Item = (S, C)>,
    Index: DenseIndex<S>,
    HeapBytes: Owned<S>,
{
    type State = S;
    type Action = ();
    type Cost = C;

    fn starts(&self) -> Vec<S> {
        self.back.0.clone()
    }

    fn is_goal(&self, state: &S) -> bool {
        self.goals.contains(state)
    }

    #[inline]
    fn successors(&self, state: &S, mut emit: impl FnMut((), S, C)) {
        for (previous, cost) in self.back.1(state) {
            emit((), previous, cost);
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

impl<S, F, Index, HeapBytes> fmt::Debug for Backward<S, F, Index, HeapBytes> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Backward").finish_non_exhaustive()
    }
}
