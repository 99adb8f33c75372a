//! Leaving out the step straight back.
//!
//! A search on one thread finds that step by comparing each child with the parent's parent. That
//! node may lie in another partition, so here only the problem can tell.

use super::partition::Nodes;
use crate::error::SearchError;
use crate::problem::Problem;
use crate::search::{Monitor, Onward};
use crate::space::NodeId;

/// Expands `node` with no events. Partitions detect duplicates, so they prune only the step back.
#[inline]
pub(super) fn generate<P: Problem>(
    problem: &P,
    (nodes, node): (&Nodes<P>, NodeId),
    monitor: &mut Monitor<'_, P>,
    each: impl FnMut(P::Action, P::State, P::Cost),
) -> Result<(), SearchError> {
    let action = nodes.arrival(node).and_then(|(_, arrival)| arrival.action.as_ref());
    let onward = Onward::new(problem, action.filter(|_| problem.prunes_only_step_back()));
    monitor.allow_expansion()?;
    let result = monitor.generate(&onward, (nodes.state(node), nodes.g(node)), None, each);
    monitor.count_generated(onward.has_pruned().into());
    result
}
