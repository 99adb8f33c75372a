//! Leaving out the step straight back.
//!
//! A search on one thread finds that step by comparing each child with the parent's parent. That
//! node may lie in another partition, so here only the problem can tell.

use std::cell::Cell;

use super::partition::Nodes;
use crate::error::{ProblemError, SearchError};
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::NodeId;

/// Expands `node` with no events, by [`onward_successors`](Problem::onward_successors) if it can.
#[inline]
pub(super) fn generate<P: Problem>(
    problem: &P,
    (nodes, node): (&Nodes<P>, NodeId),
    monitor: &mut Monitor<'_, P>,
    each: impl FnMut(P::Action, P::State, P::Cost),
) -> Result<(), SearchError> {
    let onward = Onward { problem, has_skipped: Cell::new(false) };
    let action = nodes.arrival(node).and_then(|(_, arrival)| arrival.action.as_ref());
    monitor.allow_expansion()?;
    let result = monitor.generate(&onward, (nodes.state(node), nodes.g(node)), action, each);
    monitor.count_generated(onward.has_skipped.get().into());
    result
}

struct Onward<'a, P> {
    problem: &'a P,
    has_skipped: Cell<bool>,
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
    #[inline]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State, P::Cost)) {
        self.problem.successors(state, emit);
    }
    #[inline(always)]
    #[allow(clippy::redundant_closure, reason = "the closure forces inlining")]
    fn canonical_successors(
        &self,
        state: &P::State,
        arrival: Option<&P::Action>,
        mut emit: impl FnMut(P::Action, P::State, P::Cost),
    ) {
        let is_onward = match arrival {
            Some(arrival) => self.problem.onward_successors(
                state,
                arrival,
                #[inline(always)]
                |action, child, cost| emit(action, child, cost),
            ),
            None => false,
        };
        match is_onward {
            true => self.has_skipped.set(true),
            false => self.successors(state, emit),
        }
    }
}
