//! The traits that describe a problem.

use std::convert::Infallible;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use crate::cost::Cost;
use crate::error::ProblemError;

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
    /// The name of a step. Use `()` if you need only the states of a path.
    type Action: Clone;
    /// What steps and paths cost.
    type Cost: Cost;

    /// The states a solution may begin at.
    fn starts(&self) -> Vec<Self::State>;

    /// Whether a solution may end at `state`.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Calls `emit(action, next_state, step_cost)` for each step out of `state`.
    ///
    /// If this can fail, keep the error and return it from [`failure`](Self::failure).
    fn successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Action, Self::State, Self::Cost),
    );

    /// Move pruning for iterative deepening, [`Rbfs`](crate::Rbfs) and
    /// [`BranchAndBound`](crate::BranchAndBound). Emits the [`successors`](Self::successors) that are
    /// worth taking after `arrival`, the action that led to `state`, and returns `true`. The default
    /// emits nothing and returns `false`, and the search then calls `successors`.
    ///
    /// It may leave out the step back, a second turn of the same face, or one of the two orders of
    /// steps that commute. For every path that it prunes, another path between the same two states
    /// must remain that costs no more and has no more steps. The test kit's `well_formed` checks
    /// this.
    ///
    /// Steps that are left out do not count as generated. Unlike in `successors`, `emit` may call
    /// the heuristic here, so do not hold a lock or a borrow that the heuristic needs. A search may
    /// call this method several times for one expansion.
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

    /// Implement this instead of [`onward_successors`](Self::onward_successors) if children are
    /// slow to build. Call `keep(&action, step_cost)` once for each step, and build and emit the
    /// child only if that returns `true`.
    ///
    /// [`IdaStar`](crate::IdaStar) rejects the steps that
    /// [`Heuristic::estimate_step`](crate::Heuristic::estimate_step) shows to be beyond its bound.
    /// They count as generated, so this changes only the time that a search takes.
    #[inline(always)]
    fn filtered_successors(
        &self,
        state: &Self::State,
        arrival: &Self::Action,
        keep: impl Fn(&Self::Action, Self::Cost) -> bool,
        emit: impl FnMut(Self::Action, Self::State, Self::Cost),
    ) -> bool {
        let _ = keep;
        self.onward_successors(state, arrival, emit)
    }

    /// Whether [`onward_successors`](Self::onward_successors) leaves out exactly one step, the only
    /// one that leads back, and keeps the order of the others.
    ///
    /// If so, A* and breadth-first search on several threads or ranks use that method too. The step back
    /// then counts as generated and is shown to an observer, as it is for a problem that emits it.
    #[inline]
    fn prunes_only_step_back(&self) -> bool {
        false
    }

    /// The [`successors`](Self::successors) that unweighted [`AStar`](crate::AStar) asks for. Where
    /// many paths are the same steps in another order, as on a map, override it to leave out steps
    /// that need not follow `arrival`, the action that led to `state`. With `None`, leave out none.
    ///
    /// Every state must still be reached at its lowest cost, whichever cheapest path to each state
    /// the search happens to keep. Steps that are left out do not count as generated. A problem
    /// that defines [dominance](Self::dominates) is always asked for all steps.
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

    /// The part that two states must share for one to [dominate](Self::dominates) the other. With
    /// `None`, `state` is not compared with any other.
    ///
    /// Keys are equal if they write the same bytes to a hasher, so a collision of hashes is
    /// harmless. A new state may be compared with many states of its key, so make the key as
    /// specific as you can.
    #[inline(always)]
    fn dominance_key(&self, state: &Self::State) -> Option<impl Hash> {
        let _ = state;
        None::<Infallible>
    }

    /// Whether every way to finish from `other` can be matched from `state`, at no more cost and in
    /// no more steps. It is asked only about states with equal [keys](Self::dominance_key).
    ///
    /// A search for one solution may then discard `other`, unless the path to `other` is cheaper
    /// than the path to `state`. [The guide](crate::guide::recipes#dominance) has examples, and
    /// lists the strategies that use dominance.
    #[inline]
    fn dominates(&self, state: &Self::State, other: &Self::State) -> bool {
        let _ = (state, other);
        false
    }

    /// The error that [`successors`](Self::successors) has met, if any. A search asks after each
    /// expansion, and ends with [`SearchError::Failed`](crate::SearchError::Failed).
    /// [`try_from_fn`](crate::problem::try_from_fn) does this for a closure.
    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        None
    }

    /// Whether it is certain, without searching, that no goal can be reached.
    fn is_known_unsolvable(&self) -> bool {
        false
    }

    /// The heap memory that `state` owns, in bytes. Memory limits need this to be accurate.
    fn heap_bytes(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }

    /// How many values [`state_index`](Self::state_index) can take, if states have a dense index.
    ///
    /// A search that grows large then finds states in an array with four bytes for each index,
    /// instead of hashing them. A [`Workspace`](crate::Workspace) keeps that array between queries.
    /// This method is called often, and must give the same answer throughout a search.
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

    /// The state whose [`state_index`](Self::state_index) is `index`, or `None` if there is none. It
    /// need not be reachable. The default has no state for any index.
    ///
    /// With this, a [`DistanceTable`](crate::DistanceTable) is built in little more than its own memory.
    fn state_at(&self, index: usize) -> Option<Self::State> {
        let _ = index;
        None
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
    /// steps are this one's reversed, at the same costs.
    fn reversed(&self) -> Self::Reversed;
}

/// Implements [`Problem`] for a type that dereferences to a problem `T`.
macro_rules! forward_problem {
    ($pointer:ty) => {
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
            fn filtered_successors(
                &self,
                state: &T::State,
                arrival: &T::Action,
                keep: impl Fn(&T::Action, T::Cost) -> bool,
                emit: impl FnMut(T::Action, T::State, T::Cost),
            ) -> bool {
                (**self).filtered_successors(state, arrival, keep, emit)
            }
            #[inline]
            fn prunes_only_step_back(&self) -> bool {
                (**self).prunes_only_step_back()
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
            #[inline(always)]
            fn dominance_key(&self, state: &T::State) -> Option<impl Hash> {
                (**self).dominance_key(state)
            }
            #[inline]
            fn dominates(&self, state: &T::State, other: &T::State) -> bool {
                (**self).dominates(state, other)
            }
            #[inline]
            fn failure(&self) -> Option<ProblemError> {
                (**self).failure()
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
            #[inline]
            fn state_at(&self, index: usize) -> Option<T::State> {
                (**self).state_at(index)
            }
        }
    };
}

macro_rules! forward_both_ways {
    ($($pointer:ty),*) => {$(
        forward_problem!($pointer);

        impl<T: Reversible + ?Sized> Reversible for $pointer {
            type Reversed = T::Reversed;

            fn reversed(&self) -> T::Reversed {
                (**self).reversed()
            }
        }
    )*};
}

forward_both_ways!(&T, Box<T>, Rc<T>, Arc<T>);
