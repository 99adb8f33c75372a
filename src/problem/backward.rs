//! A reversed problem as the crate's own searches use it.

use super::traits::{Problem, Reversible};
use crate::error::ProblemError;

/// The reversed problem, with the dense index and the `heap_bytes` of the forward problem.
pub(crate) struct Backward<'a, P: Reversible> {
    pub(crate) forward: &'a P,
    pub(crate) reversed: P::Reversed,
}

impl<'a, P: Reversible> Backward<'a, P> {
    pub(crate) fn new(forward: &'a P) -> Self {
        Self { forward, reversed: forward.reversed() }
    }
}

/// It has no dominance, because a forward search may meet this one in any state, even a dominated
/// one.
impl<P: Reversible> Problem for Backward<'_, P> {
    type State = P::State;
    type Action = <P::Reversed as Problem>::Action;
    type Cost = P::Cost;

    fn starts(&self) -> Vec<P::State> {
        self.reversed.starts()
    }
    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        self.reversed.failure()
    }
    fn is_goal(&self, state: &P::State) -> bool {
        self.reversed.is_goal(state)
    }
    #[inline]
    fn successors(&self, state: &P::State, emit: impl FnMut(Self::Action, P::State, P::Cost)) {
        self.reversed.successors(state, emit);
    }
    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.forward.heap_bytes(state)
    }
    #[inline]
    fn state_count(&self) -> Option<usize> {
        self.forward.state_count()
    }
    #[inline]
    fn state_index(&self, state: &P::State) -> usize {
        self.forward.state_index(state)
    }
}
