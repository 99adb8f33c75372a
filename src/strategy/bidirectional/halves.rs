//! The backward half of a bidirectional search, and the path where the two halves meet.

use std::iter;

use crate::error::{ProblemError, SearchError};
use crate::heuristic::Heuristic;
use crate::problem::{Problem, Reversible};
use crate::search::{Monitor, SearchResult, replay};
use crate::solution::SolutionOf;
use crate::space::Space;

/// The reversed problem, with the dense index and the `heap_bytes` of the forward problem.
pub(super) struct Backward<'a, P: Reversible> {
    forward: &'a P,
    reversed: P::Reversed,
}

type BackwardAction<P> = <<P as Reversible>::Reversed as Problem>::Action;

impl<'a, P: Reversible> Backward<'a, P> {
    pub(super) fn new(forward: &'a P) -> Self {
        Self { forward, reversed: forward.reversed() }
    }

    /// Completes `half`, a forward path to a state that `backward` holds. The rest is made of the
    /// cheapest forward steps between the states that the backward search found.
    pub(super) fn join(
        &self,
        half: SolutionOf<P>,
        backward: &Space<Self>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let meeting = backward.find(self, &half.states()[half.actions().len()]);
        let nodes = iter::successors(meeting, |&node| Some(backward.arrival(node)?.0));
        let Some(path) = replay(self.forward, half, nodes.skip(1).map(|node| backward.state(node)))
        else {
            // A successor function that failed has cancelled the search.
            monitor.check()?;
            return Err(mismatch("has a step that `successors` does not have the other way"));
        };
        let path = path?;
        match self.forward.is_goal(&path.states()[path.actions().len()]) {
            true => Ok(path),
            false => Err(mismatch("starts at a state that is not a goal")),
        }
    }
}

/// It has no dominance, because the other half may meet this one in any state, even a dominated
/// one.
impl<P: Reversible> Problem for Backward<'_, P> {
    type State = P::State;
    type Action = BackwardAction<P>;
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

/// A heuristic for the reversed problem, as one for [`Backward`].
pub(super) struct BackwardHeuristic<'a, H>(pub(super) &'a H);

impl<P: Reversible, H: Heuristic<P::Reversed>> Heuristic<Backward<'_, P>>
    for BackwardHeuristic<'_, H>
{
    #[inline]
    fn estimate(&self, problem: &Backward<'_, P>, state: &P::State) -> P::Cost {
        self.0.estimate(&problem.reversed, state)
    }
    #[inline]
    fn estimate_child(
        &self,
        problem: &Backward<'_, P>,
        parent: &P::State,
        h: P::Cost,
        action: &BackwardAction<P>,
        child: &P::State,
    ) -> P::Cost {
        self.0.estimate_child(&problem.reversed, parent, h, action, child)
    }
    fn estimate_and_prefer(
        &self,
        problem: &Backward<'_, P>,
        state: &P::State,
        preferred: &mut Vec<BackwardAction<P>>,
    ) -> P::Cost {
        self.0.estimate_and_prefer(&problem.reversed, state, preferred)
    }
    fn estimate_batch(
        &self,
        problem: &Backward<'_, P>,
        states: &[&P::State],
        estimates: &mut [P::Cost],
    ) {
        self.0.estimate_batch(&problem.reversed, states, estimates);
    }
    #[inline]
    fn batch_size(&self) -> usize {
        self.0.batch_size()
    }
    #[inline]
    fn is_expensive(&self) -> bool {
        self.0.is_expensive()
    }
    fn check(&self, problem: &Backward<'_, P>) -> Result<(), SearchError> {
        self.0.check(&problem.reversed)
    }
}

fn mismatch(fault: &str) -> SearchError {
    SearchError::Unsupported(format!("the reversed problem {fault}"))
}
