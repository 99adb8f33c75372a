//! A bound on the number of steps, for a search that seeks the cheapest path.
//!
//! The cheapest path to a state may leave too few steps to reach a goal. So a state keeps a node for
//! each path to it that no other beats in both cost and depth.

use std::iter;

use crate::cost::{Cost, lower};
use crate::error::SearchError;
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::space::NodeId;

pub(super) struct DepthBound<C> {
    max_depth: usize,
    /// By node.
    labels: Block<Label<C>>,
    /// The least `g + h` of a path that was too deep, and cheaper than any kept to its state.
    pub(super) least_cut: C,
    /// Whether one of those led to a state that was not known.
    pub(super) is_cut_off: bool,
}

#[derive(Clone, Copy)]
struct Label<C> {
    g: C,
    depth: u32,
    /// The node that the same state had before.
    older: Option<NodeId>,
}

impl<C: Cost> DepthBound<C> {
    pub(super) fn new(max_depth: usize) -> Self {
        Self { max_depth, labels: Block::new(), least_cut: C::INFINITY, is_cut_off: false }
    }

    pub(super) fn bytes(&self) -> usize {
        self.labels.bytes()
    }

    /// What becomes of a child for which cost alone gives `by_cost`. Its state's newest node is
    /// `known`.
    #[inline(never)]
    pub(super) fn judge(
        &mut self,
        parent: Option<NodeId>,
        known: Option<NodeId>,
        (g, f): (C, C),
        by_cost: Outcome,
    ) -> Result<Outcome, SearchError> {
        let label = |node: NodeId| self.labels[node as usize];
        let depth = parent.map_or(0, |parent| label(parent).depth + 1);
        let mut others = iter::successors(known.map(label), |newer| newer.older.map(label));
        if others.any(|other| other.depth <= depth && !g.improves_on(other.g)) {
            return Ok(Outcome::Duplicate);
        }
        if depth as usize > self.max_depth {
            self.least_cut = lower(self.least_cut, f);
            self.is_cut_off |= known.is_none();
            return Ok(Outcome::Dropped);
        }
        if let (Some(node), Outcome::Improved) = (known, by_cost)
            && depth <= label(node).depth
        {
            self.labels[node as usize] = Label { g, depth, ..label(node) };
            return Ok(Outcome::Improved);
        }
        self.labels.push(Label { g, depth, older: known })?;
        Ok(if known.is_some() { Outcome::Reopened } else { Outcome::New })
    }
}
