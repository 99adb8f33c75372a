//! What a search tells its monitor as its graph grows.

use std::hash::Hash;

use crate::store::{Child, Graph, NodeId};
use crate::{Cost, Outcome, SearchError, SearchMonitor};

/// Lets `graph` take one more node. The search holds `other_bytes` outside it.
#[inline(always)]
pub(super) fn make_room<S: Clone + Eq + Hash, A, C: Cost>(
    graph: &mut Graph<S, impl Clone, C>,
    monitor: &mut SearchMonitor<'_, S, A, C>,
    other_bytes: impl FnOnce() -> usize,
) -> Result<(), SearchError> {
    if !graph.is_full() {
        return Ok(());
    }
    let other_bytes = other_bytes();
    graph.grow(|bytes| {
        monitor.report_memory(bytes.saturating_add(other_bytes))?;
        monitor.check()
    })
}

/// Shows the observer `root`, if one was added.
pub(super) fn report_root<S, A, C: Cost>(
    graph: &Graph<S, impl Sized, C>,
    monitor: &mut SearchMonitor<'_, S, A, C>,
    root: Option<NodeId>,
    h: Option<C>,
) {
    if let Some(root) = root {
        monitor.report_start(&graph.node(root).state, h);
    }
}

/// Reports what became of `child`, if that is counted or observed. `action` is the child's own, as
/// an observer may see it.
#[inline(always)]
pub(super) fn report_child<S, A, Own, C: Cost>(
    graph: &Graph<S, Own, C>,
    monitor: &mut SearchMonitor<'_, S, A, C>,
    (action, child): (&A, &Child<S, Own, C>),
    h: Option<C>,
    outcome: Outcome,
) {
    if outcome == Outcome::Reopened || monitor.is_observed() {
        let parent = &graph.node(child.parent).state;
        monitor.report_child(parent, action, &child.state, child.g, h, outcome);
    }
}
