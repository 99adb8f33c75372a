//! The real steps out of a state, matched with the edges that a search kept.
//!
//! Equal states may differ by a symmetry, and then have other actions than the state that the search
//! expanded. So an edge is known by the node it leads to, and by its rank in cost among the edges
//! between the same two nodes.

use std::cmp::Ordering;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::problem::Problem;
use crate::space::{NodeId, Space};

pub(super) struct Step<P: Problem> {
    pub(super) node: NodeId,
    pub(super) cost: P::Cost,
    pub(super) action: P::Action,
    pub(super) state: P::State,
}

/// Fills `steps` with the steps from `state` to nodes of `space`, sorted by node and then by cost.
pub(super) fn find_steps<P: Problem>(
    problem: &P,
    space: &Space<P>,
    state: &P::State,
    steps: &mut Vec<Step<P>>,
) -> Result<(), SearchError> {
    let mut is_valid = true;
    steps.clear();
    problem.successors(state, |action, state, cost| {
        is_valid &= cost.is_valid();
        if P::Cost::ZERO.try_add(cost).is_some() {
            steps.push(Step { node: 0, cost, action, state });
        }
    });
    if let Some(error) = problem.failure() {
        return Err(SearchError::Failed(error));
    }
    if !is_valid {
        return Err(SearchError::InvalidCost);
    }
    steps.retain_mut(|step| space.find(problem, &step.state).map(|it| step.node = it).is_some());
    steps.sort_by(|one, other| one.node.cmp(&other.node).then(order(one.cost, other.cost)));
    Ok(())
}

/// The step to `node` that has `rank` cheaper or earlier ones, among what [`find_steps`] gave.
pub(super) fn step_to<P: Problem>(steps: &[Step<P>], node: NodeId, rank: u32) -> Option<&Step<P>> {
    let first = steps.partition_point(|step| step.node < node);
    steps.get(first + rank as usize).filter(|step| step.node == node)
}

/// The order of two valid costs.
pub(super) fn order<C: Cost>(one: C, other: C) -> Ordering {
    one.partial_cmp(&other).unwrap_or(Ordering::Equal)
}
