//! The nodes that a beam has expanded, for as long as a path leads through them.

use std::mem;

use crate::error::StopReason;
use crate::open::NodeId;
use crate::platform::Block;
use crate::problem::Problem;

/// A node in the trail of some partition.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) partition: u16,
    pub(super) node: NodeId,
}

pub(super) struct Node<P: Problem> {
    pub(super) state: P::State,
    /// Its parent and the action from there, unless it is a start.
    pub(super) arrival: Option<(Link, P::Action)>,
    pub(super) g: P::Cost,
    pub(super) h: P::Cost,
}

impl<P: Problem> Node<P> {
    #[inline]
    pub(super) fn parent(&self) -> Option<Link> {
        self.arrival.as_ref().map(|&(parent, _)| parent)
    }
}

/// Traced backwards, the paths to a layer soon merge, so few nodes stay in use. From time to time
/// the search marks those, and new nodes then overwrite the others.
pub(super) struct Trail<P: Problem> {
    pub(super) nodes: Block<Node<P>>,
    is_marked: Vec<bool>,
    /// The nodes before this one are in use, marked or not.
    next: usize,
    /// How many nodes were marked, minus those added since. Marking again is worthwhile once this
    /// falls to zero, summed over the partitions.
    pub(super) until_marking: i64,
    owned_bytes: usize,
}

impl<P: Problem> Trail<P> {
    pub(super) fn new() -> Self {
        let (nodes, is_marked, next, until_marking, owned_bytes) = Default::default();
        Self { nodes, is_marked, next, until_marking, owned_bytes }
    }

    #[inline]
    pub(super) fn get(&self, node: NodeId) -> &Node<P> {
        &self.nodes[node as usize]
    }

    #[inline]
    pub(super) fn add(&mut self, problem: &P, node: Node<P>) -> Result<NodeId, StopReason> {
        while self.is_marked.get(self.next) == Some(&true) {
            self.next += 1;
        }
        let id = i32::try_from(self.next).or(Err(StopReason::Memory))? as NodeId;
        let freed = self.nodes.get(self.next).map_or(0, |old| problem.heap_bytes(&old.state));
        self.owned_bytes = self.owned_bytes.saturating_sub(freed) + problem.heap_bytes(&node.state);
        self.nodes.set(self.next, node)?;
        (self.next, self.until_marking) = (self.next + 1, self.until_marking - 1);
        Ok(id)
    }

    /// Clears all marks. Any node that is not [marked](Self::mark) before the next `add` may be
    /// overwritten.
    pub(super) fn unmark_all(&mut self) {
        self.is_marked.clear();
        self.is_marked.resize(self.nodes.len(), false);
        (self.next, self.until_marking) = (0, 0);
    }

    /// Marks `node` as in use. Returns its parent, unless the node was marked already.
    #[inline]
    pub(super) fn mark(&mut self, node: NodeId) -> Option<Link> {
        if mem::replace(&mut self.is_marked[node as usize], true) {
            return None;
        }
        self.until_marking += 1;
        self.get(node).parent()
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.nodes.bytes() + self.is_marked.capacity() + self.owned_bytes
    }
}
