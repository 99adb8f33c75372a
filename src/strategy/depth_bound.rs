//! A bound on the number of steps, for a search that seeks the cheapest path.
//!
//! The cheapest path to a state may leave too few steps to reach a goal. So a state keeps a node for
//! each path to it that no other path beats in both cost and depth.

use std::iter;

use super::priority::Priority;
use super::weighted::Weighted;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::platform::Block;
use crate::problem::Problem;
use crate::space::{Child, NodeId, Order, Successors};

/// Weighted A* among the paths of at most `max_depth` steps.
pub(super) struct DepthBounded<C> {
    weighted: Weighted,
    max_depth: usize,
    /// By node.
    labels: Block<Label<C>>,
}

#[derive(Clone, Copy)]
struct Label<C> {
    g: C,
    depth: u32,
    /// The node that the same state had before.
    older: Option<NodeId>,
}

impl<C> DepthBounded<C> {
    pub(super) fn new(weight: f64, max_depth: usize) -> Self {
        Self { weighted: Weighted::new(weight), max_depth, labels: Block::new() }
    }
}

impl<P: Problem> Order<P> for DepthBounded<P::Cost> {
    type Priority = Priority<P::Cost>;
    const SUCCESSORS: Successors = Successors::All;
    const REJECTION: Option<StopReason> = Some(StopReason::Depth);

    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<Self::Priority>, SearchError> {
        let label = |node: NodeId| self.labels[node as usize];
        let depth = child.arrival().map_or(0, |(parent, _)| label(parent).depth + 1);
        let (g, known) = (child.g(), child.known().map(|(node, _)| node));
        // A duplicate by cost has been compared with the newest node already, allowing for rounding.
        let is_dominated = known.is_some_and(|node| !child.is_kept() && label(node).depth <= depth)
            || iter::successors(known.map(label), |newer| newer.older.map(label))
                .any(|other| other.depth <= depth && other.g <= g);
        if is_dominated {
            child.skip();
            return Ok(None);
        }
        if depth as usize > self.max_depth {
            child.prune();
            return Ok(None);
        }
        if !child.is_kept() || known.is_some_and(|node| label(node).depth < depth) {
            child.keep_beside();
        }
        let older = if known == Some(child.node()) { label(child.node()).older } else { known };
        self.labels.set(child.node() as usize, Label { g, depth, older })?;
        Order::<P>::priority(&mut self.weighted, child)
    }

    fn bytes(&self) -> usize {
        self.labels.bytes() + Order::<P>::bytes(&self.weighted)
    }
}

impl<C: Cost> DepthBounded<C> {
    pub(super) fn weight(&self) -> f64 {
        self.weighted.weight
    }
}
