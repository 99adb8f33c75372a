//! A problem as the monitor is to see it while one node is expanded.

use crate::problem::Problem;
use crate::store::{NodeId, Nodes};

/// Its successors are the [canonical](Problem::canonical_successors) ones after `arrival`.
pub(super) struct Arrived<'a, P: Problem> {
    problem: &'a P,
    arrival: Option<&'a P::Action>,
}

impl<'a, P: Problem> Arrived<'a, P> {
    #[inline(always)]
    pub(super) fn at(
        node: NodeId,
        nodes: &'a Nodes<P::State, P::Action, P::Cost>,
        problem: &'a P,
        is_canonical: bool,
    ) -> Self {
        Self { problem, arrival: nodes.action(node).filter(|_| is_canonical) }
    }
}

impl<P: Problem> Problem for Arrived<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn starts(&self) -> Vec<P::State> {
        self.problem.starts()
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline(always)]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State, P::Cost)) {
        self.problem.canonical_successors(state, self.arrival, emit);
    }
}
