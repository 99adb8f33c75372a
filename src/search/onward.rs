//! Expanding a node by its [onward successors](Problem::onward_successors).

use std::cell::Cell;

use crate::error::ProblemError;
use crate::problem::Problem;

/// A problem whose successors are those that may follow `arrival`. With `None`, no step is left
/// out.
///
/// Move pruning is not sound together with duplicate detection: the one path that is kept to a
/// state may forbid the step that a discarded path would have taken. A search that detects
/// duplicates must pass `None`, unless the problem [prunes only the step
/// back](Problem::prunes_only_step_back).
pub(crate) struct Onward<'a, P: Problem> {
    problem: &'a P,
    arrival: Option<&'a P::Action>,
    has_pruned: Cell<bool>,
}

impl<'a, P: Problem> Onward<'a, P> {
    #[inline]
    pub(crate) fn new(problem: &'a P, arrival: Option<&'a P::Action>) -> Self {
        Self { problem, arrival, has_pruned: Cell::new(false) }
    }

    /// Whether the children are onward successors. This is known before the first is emitted.
    #[inline]
    pub(crate) fn has_pruned(&self) -> bool {
        self.has_pruned.get()
    }
}

impl<P: Problem> Problem for Onward<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn starts(&self) -> Vec<P::State> {
        self.problem.starts()
    }

    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        self.problem.failure()
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline(always)]
    #[allow(clippy::redundant_closure, reason = "the closure forces inlining")]
    fn successors(&self, state: &P::State, mut emit: impl FnMut(P::Action, P::State, P::Cost)) {
        self.has_pruned.set(true);
        if let Some(arrival) = self.arrival
            && self.problem.filtered_successors(
                state,
                arrival,
                |_, _| true,
                #[inline(always)]
                |action, child, cost| emit(action, child, cost),
            )
        {
            return;
        }
        self.has_pruned.set(false);
        self.problem.canonical_successors(state, None, emit);
    }
}
