//! What to search: the [`Problem`] trait, and [`from_fn`] to make one from closures.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use crate::Cost;

/// A space of states, the steps between them, and which states are goals.
///
/// ```
/// use statewalk::{Bfs, Problem, SearchStrategy};
///
/// /// Reach a number from 1 by adding one and doubling.
/// struct Reach(u32);
///
/// impl Problem for Reach {
///     type State = u32;
///     type Action = &'static str;
///     type Cost = u32;
///
///     fn starts(&self) -> Vec<u32> {
///         vec![1]
///     }
///     fn is_goal(&self, number: &u32) -> bool {
///         *number == self.0
///     }
///     fn successors(&self, number: &u32, mut emit: impl FnMut(&'static str, u32, u32)) {
///         emit("double", number * 2, 1);
///         emit("add one", number + 1, 1);
///     }
/// }
///
/// let solution = Bfs::new().solve(&Reach(10))?;
/// assert_eq!(solution.actions(), ["double", "double", "add one", "double"]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub trait Problem {
    /// A point in the space. Small states search fastest.
    type State: Clone + Eq + Hash;
    /// The name of a step. Use `()` if the states say enough.
    type Action: Clone;
    /// What steps and paths cost.
    type Cost: Cost;

    /// The states a solution may begin at.
    fn starts(&self) -> Vec<Self::State>;

    /// Whether a solution may end at `state`.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Calls `emit(action, next_state, step_cost)` for each step out of `state`.
    ///
    /// If this can fail, keep the error and cancel the search's
    /// [`CancelToken`](crate::CancelToken): the search then never claims that there is no solution.
    fn successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Action, Self::State, Self::Cost),
    );

    /// A quicker [`successors`](Self::successors) for iterative deepening, where exactly one step
    /// leads back to the state that `arrival` came from: emits all the others, in the same order,
    /// and returns `true`. The default emits nothing and returns `false`.
    ///
    /// The step back still counts as generated. Unlike that of `successors`, this `emit` may call
    /// the heuristic, so hold no lock or borrow that it needs. One expansion may ask both methods.
    #[inline(always)]
    fn onward_successors(
        &self,
        state: &Self::State,
        arrival: &Self::Action,
        emit: impl FnMut(Self::Action, Self::State, Self::Cost),
    ) -> bool {
        let _ = (state, arrival, emit);
        false
    }

    /// The [`successors`](Self::successors) that unweighted [`AStar`](crate::AStar) asks for. Where
    /// many paths are the same steps in another order, as on a map, override it to leave out steps
    /// that need not follow `arrival`, the action that led to `state`. With `None`, leave out none.
    ///
    /// Every state must still be reached at its lowest cost, whichever of its cheapest arrivals each
    /// state is given. Steps that are left out do not count as generated.
    #[inline(always)]
    fn canonical_successors(
        &self,
        state: &Self::State,
        arrival: Option<&Self::Action>,
        emit: impl FnMut(Self::Action, Self::State, Self::Cost),
    ) {
        let _ = arrival;
        self.successors(state, emit);
    }

    /// Whether it is certain, without searching, that no goal can be reached.
    fn is_known_unsolvable(&self) -> bool {
        false
    }

    /// Memory a state owns outside itself, so that memory limits hold.
    fn heap_bytes(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }

    /// How many values [`state_index`](Self::state_index) can take, if states have a dense index.
    ///
    /// Searches then find states in an array of four bytes an index instead of hashing them. Pair
    /// it with a [`Workspace`](crate::Workspace), which keeps that array between queries. It is
    /// asked often, and must give the same answer throughout a search.
    fn state_count(&self) -> Option<usize> {
        None
    }

    /// A number below [`state_count`](Self::state_count) that no other state has.
    ///
    /// An index that is out of range, or shared by two states, ends the search with
    /// [`SearchError::Unsupported`](crate::SearchError::Unsupported).
    fn state_index(&self, state: &Self::State) -> usize {
        let _ = state;
        usize::MAX
    }
}

/// A problem that can be searched from its goals, as bidirectional strategies need.
///
/// ```
/// use statewalk::npuzzle::NPuzzle;
/// use statewalk::{Problem, Reversible};
///
/// let puzzle = NPuzzle::new("1 2/0 3".parse()?, "1 2/3 0".parse()?)?;
/// assert_eq!(puzzle.reversed().starts(), [puzzle.goal().clone()]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Reversible: Problem {
    /// The problem run backwards. Its actions are never reported: the forward ones are taken from
    /// [`successors`](Problem::successors) afterwards.
    type Reversed: Problem<State = Self::State, Cost = Self::Cost>;

    /// The problem whose starts are this one's goals, whose goals are this one's starts, and whose
    /// steps are this one's turned round, at the same costs.
    fn reversed(&self) -> Self::Reversed;
}

macro_rules! forward_problem {
    ($($pointer:ty),*) => {$(
        impl<T: Problem + ?Sized> Problem for $pointer {
            type State = T::State;
            type Action = T::Action;
            type Cost = T::Cost;

            fn starts(&self) -> Vec<T::State> {
                (**self).starts()
            }
            #[inline]
            fn is_goal(&self, state: &T::State) -> bool {
                (**self).is_goal(state)
            }
            #[inline]
            fn successors(&self, state: &T::State, emit: impl FnMut(T::Action, T::State, T::Cost)) {
                (**self).successors(state, emit);
            }
            #[inline(always)]
            fn onward_successors(
                &self,
                state: &T::State,
                arrival: &T::Action,
                emit: impl FnMut(T::Action, T::State, T::Cost),
            ) -> bool {
                (**self).onward_successors(state, arrival, emit)
            }
            #[inline(always)]
            fn canonical_successors(
                &self,
                state: &T::State,
                arrival: Option<&T::Action>,
                emit: impl FnMut(T::Action, T::State, T::Cost),
            ) {
                (**self).canonical_successors(state, arrival, emit);
            }
            fn is_known_unsolvable(&self) -> bool {
                (**self).is_known_unsolvable()
            }
            #[inline]
            fn heap_bytes(&self, state: &T::State) -> usize {
                (**self).heap_bytes(state)
            }
            #[inline]
            fn state_count(&self) -> Option<usize> {
                (**self).state_count()
            }
            #[inline]
            fn state_index(&self, state: &T::State) -> usize {
                (**self).state_index(state)
            }
        }

        impl<T: Reversible + ?Sized> Reversible for $pointer {
            type Reversed = T::Reversed;

            fn reversed(&self) -> T::Reversed {
                (**self).reversed()
            }
        }
    )*};
}

forward_problem!(&T, Box<T>, Arc<T>);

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
    FromFn { start, successors, is_goal }
}

/// A problem made of closures, by [`from_fn`].
///
/// ```
/// use statewalk::{Problem, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
/// assert_eq!(counting.starts(), [0]);
/// assert!(counting.is_goal(&3));
/// ```
#[derive(Clone, Copy)]
pub struct FromFn<S, Successors, IsGoal> {
    start: S,
    successors: Successors,
    is_goal: IsGoal,
}

impl<S, A, C, Steps, Successors, IsGoal> Problem for FromFn<S, Successors, IsGoal>
where
    S: Clone + Eq + Hash,
    A: Clone,
    C: Cost,
    Successors: Fn(&S) -> Steps,
    Steps: IntoIterator<Item = (A, S, C)>,
    IsGoal: Fn(&S) -> bool,
{
    type State = S;
    type Action = A;
    type Cost = C;

    fn starts(&self) -> Vec<S> {
        vec![self.start.clone()]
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
}

impl<S: fmt::Debug, Successors, IsGoal> fmt::Debug for FromFn<S, Successors, IsGoal> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FromFn").field("start", &self.start).finish_non_exhaustive()
    }
}
