//! The backward half of a bidirectional search, and the path where the two halves meet.

use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::{Problem, Reversible};
use crate::search::{Monitor, SearchResult, cheapest_step};
use crate::solution::Solution;
use crate::strategy::engine::Space;

/// The reversed problem, with what the forward one knows about their states.
pub(super) struct Backward<'a, P: Reversible> {
    forward: &'a P,
    reversed: P::Reversed,
}

type BackwardAction<P> = <<P as Reversible>::Reversed as Problem>::Action;

impl<'a, P: Reversible> Backward<'a, P> {
    pub(super) fn new(forward: &'a P) -> Self {
        Self { forward, reversed: forward.reversed() }
    }

    /// The whole path through `meeting`, which both spaces hold. Its second half is made of the
    /// cheapest forward steps between the states that the backward search found.
    pub(super) fn join(
        &self,
        meeting: &P::State,
        forward: &Space<P>,
        backward: &Space<Self>,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let problem = self.forward;
        let nodes = forward.find(problem, meeting).zip(backward.find(self, meeting));
        let (middle, mut node) = nodes.expect("both halves hold the meeting");
        let half = forward.path_to(middle);
        let mut steps: Vec<_> =
            half.steps().map(|(action, state, g)| (action.clone(), state.clone(), g)).collect();
        let mut g = half.cost();
        while let Some((next, _)) = backward.arrival(node) {
            let to = backward.state(next);
            let Some((action, cost)) = cheapest_step(problem, backward.state(node), to)? else {
                // A successor function that failed has cancelled the search.
                monitor.check()?;
                return Err(mismatch("has a step that `successors` does not have the other way"));
            };
            g = g.try_add(cost).ok_or(SearchError::CostOverflow)?;
            steps.push((action, to.clone(), g));
            node = next;
        }
        if !problem.is_goal(backward.state(node)) {
            return Err(mismatch("starts at a state that is not a goal"));
        }
        Ok(Solution::new(half.states()[0].clone(), steps))
    }
}

impl<P: Reversible> Problem for Backward<'_, P> {
    type State = P::State;
    type Action = BackwardAction<P>;
    type Cost = P::Cost;

    fn starts(&self) -> Vec<P::State> {
        self.reversed.starts()
    }
    fn is_goal(&self, state: &P::State) -> bool {
        self.reversed.is_goal(state)
    }
    #[inline(always)]
    fn successors(&self, state: &P::State, emit: impl FnMut(Self::Action, P::State, P::Cost)) {
        self.reversed.successors(state, emit);
    }
    #[inline(always)]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.forward.heap_bytes(state)
    }
    #[inline(always)]
    fn state_count(&self) -> Option<usize> {
        self.forward.state_count()
    }
    #[inline(always)]
    fn state_index(&self, state: &P::State) -> usize {
        self.forward.state_index(state)
    }
}

/// A heuristic for the reversed problem, as one for [`Backward`].
pub(super) struct BackwardHeuristic<'a, H>(pub(super) &'a H);

impl<P: Reversible, H: Heuristic<P::Reversed>> Heuristic<Backward<'_, P>>
    for BackwardHeuristic<'_, H>
{
    #[inline(always)]
    fn estimate(&self, problem: &Backward<'_, P>, state: &P::State) -> P::Cost {
        self.0.estimate(&problem.reversed, state)
    }
    #[inline(always)]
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
    fn check(&self, problem: &Backward<'_, P>) -> Result<(), SearchError> {
        self.0.check(&problem.reversed)
    }
}

fn mismatch(fault: &str) -> SearchError {
    SearchError::Unsupported(format!("the reversed problem {fault}"))
}
