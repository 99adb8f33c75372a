//! The backward half of a bidirectional search, and the path where the two halves meet.

use std::iter;

use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::{Backward, Problem, Reversible};
use crate::search::{Monitor, SearchResult, replay};
use crate::solution::SolutionOf;
use crate::space::Space;

type BackwardAction<P> = <<P as Reversible>::Reversed as Problem>::Action;

impl<P: Reversible> Backward<'_, P> {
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
