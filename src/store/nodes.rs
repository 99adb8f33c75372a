//! An arena of nodes, indexed by state.

use std::hash::Hash;
use std::hint::select_unpredictable;
use std::iter;

use super::index::{DenseIndex, HashIndex, NodeId, hash};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::platform::Block;
use crate::problem::Problem;
use crate::solution::Solution;

const CLOSED: u32 = 1 << 31;
/// Ids stay clear of the `CLOSED` bit, even with one added.
const MAX_NODES: usize = CLOSED as usize - 1;

/// What lookups and expansions read. The rest is in [`Arrival`], which keeps this free of padding.
pub(crate) struct Node<S, C> {
    pub(crate) state: S,
    pub(crate) g: C,
    /// The parent's id, or a start's own, and the `CLOSED` bit.
    link: u32,
}

impl<S, C> Node<S, C> {
    /// An open node. A start is its own parent.
    #[inline(always)]
    pub(crate) fn new(state: S, g: C, parent: NodeId) -> Self {
        Self { state, g, link: parent }
    }

    #[inline(always)]
    pub(crate) fn parent(&self) -> NodeId {
        self.link & !CLOSED
    }

    #[inline(always)]
    pub(crate) fn is_closed(&self) -> bool {
        self.link & CLOSED != 0
    }

    /// Returns whether that changed anything.
    #[inline(always)]
    pub(crate) fn set_closed(&mut self, is_closed: bool) -> bool {
        let was_closed = self.is_closed();
        self.link = self.parent() | if is_closed { CLOSED } else { 0 };
        was_closed != is_closed
    }
}

struct Arrival<A> {
    /// `None` at a start.
    action: Option<A>,
    /// Whether a later node holds a better path to the same state.
    is_superseded: bool,
}

/// Where a state is in the index, or would go. Valid until a node is added or the index grows.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) node: Option<NodeId>,
    place: usize,
    key: u64,
}

/// A node that has children is never changed: a better path to its state gets a new node. So every
/// chain of parents is a real path at exactly the cost its last node states.
pub(crate) struct Nodes<S, A, C> {
    nodes: Block<Node<S, C>>,
    arrivals: Block<Arrival<A>>,
    hashed: HashIndex,
    dense: DenseIndex,
    /// The number of nodes at which [`Nodes::grow`] is due.
    room: usize,
    /// The memory of the four structures, and what the states own.
    bytes: usize,
}

impl<S, A, C> Default for Nodes<S, A, C> {
    fn default() -> Self {
        let (nodes, arrivals, hashed, dense) = Default::default();
        Self { nodes, arrivals, hashed, dense, room: 0, bytes: 0 }
    }
}

impl<S, A, C> Nodes<S, A, C> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    fn structure_bytes(&self) -> usize {
        self.nodes.bytes() + self.arrivals.bytes() + self.hashed.bytes() + self.dense.bytes()
    }

    /// Whether the index holds every state: not before the first is added, nor after growing has failed.
    #[inline(always)]
    pub(crate) fn is_indexed(&self) -> bool {
        self.room > 0
    }

    /// Whether [`grow`](Self::grow) must come before the next [`add`](Self::add).
    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.len() >= self.room
    }

    #[inline(always)]
    pub(crate) fn get(&self, node: NodeId) -> &Node<S, C> {
        &self.nodes[node as usize]
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, node: NodeId) -> &mut Node<S, C> {
        &mut self.nodes[node as usize]
    }

    /// The action that led to `node`, unless it is a start.
    #[inline(always)]
    pub(crate) fn action(&self, node: NodeId) -> Option<&A> {
        self.arrivals.get(node as usize)?.action.as_ref()
    }

    pub(crate) fn is_superseded(&self, node: NodeId) -> bool {
        self.arrivals[node as usize].is_superseded
    }

    /// The nodes from `end` back to a start.
    pub(crate) fn ancestry(&self, end: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(end), |&id| Some(self.get(id).parent()).filter(|&up| up != id))
    }

    /// Drops the nodes and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.dense.clear(self.len());
        self.nodes.clear();
        self.arrivals.clear();
        (self.room, self.bytes) = (0, self.structure_bytes());
    }

    /// The same memory, emptied, for nodes with another type of action.
    pub(crate) fn retyped<B>(mut self) -> Nodes<S, B, C> {
        self.clear();
        let Self { nodes, arrivals, hashed, dense, room, bytes } = self;
        let bytes = bytes - arrivals.bytes();
        Nodes { nodes, arrivals: Block::new(), hashed, dense, room, bytes }
    }

    /// Starts loading the slot that [`find`](Self::find) will read first.
    #[inline(always)]
    pub(crate) fn prefetch_slot(&self, problem: &impl Problem, key: u64) {
        if is_dense(problem) {
            self.dense.prefetch(key as usize)
        } else {
            self.hashed.prefetch(key)
        }
    }

    /// Starts loading the node that [`find`](Self::find) will probably compare with.
    #[inline(always)]
    pub(crate) fn prefetch_match(&self, problem: &impl Problem, key: u64) {
        let likely = match is_dense(problem) {
            true => self.dense.get(key as usize).flatten().unwrap_or(NodeId::MAX),
            false => self.hashed.guess(key),
        };
        // Loading the first node instead of none spares a branch that could not be predicted.
        let likely = select_unpredictable((likely as usize) < self.len(), likely as usize, 0);
        self.nodes.prefetch(likely);
    }
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> Nodes<S, A, C> {
    /// Empties the arena for a search of `problem`. `allow` is asked before it comes to hold that
    /// many bytes.
    pub(crate) fn reset(
        &mut self,
        problem: &impl Problem<State = S>,
        first_slots: usize,
        mut allow: impl FnMut(usize) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        self.clear();
        let count = problem.state_count();
        allow(count.unwrap_or(0).saturating_mul(size_of::<u32>()))?;
        self.dense.resize(count.unwrap_or(0))?;
        if count.is_none() {
            self.hashed.reset(first_slots)?;
        }
        self.bytes = self.structure_bytes();
        Ok(())
    }

    /// Makes room for more nodes. `allow` is asked before the index grows, and often while it does,
    /// so that a limit can interrupt. After an error, only paths may be read.
    #[cold]
    pub(crate) fn grow(
        &mut self,
        problem: &impl Problem,
        allow: &mut dyn FnMut(usize) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        if self.len() >= MAX_NODES {
            return Err(StopReason::Memory.into());
        }
        let owned = self.bytes - self.structure_bytes();
        let mut room = self.nodes.make_room()?.min(self.arrivals.make_room()?).min(MAX_NODES);
        if !is_dense(problem) {
            if self.len() >= self.hashed.room() {
                self.rebuild_index(owned, allow)?;
            }
            room = room.min(self.hashed.room());
        }
        (self.room, self.bytes) = (room, self.structure_bytes() + owned);
        Ok(())
    }

    fn rebuild_index(
        &mut self,
        owned: usize,
        allow: &mut dyn FnMut(usize) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        const AHEAD: usize = 32;
        let slots = self.hashed.next_size();
        let others = self.structure_bytes() + owned - self.hashed.bytes();
        let bytes = others.saturating_add(slots.saturating_mul(size_of::<u32>()));
        allow(bytes)?;
        self.room = 0;
        self.hashed.reset(slots)?;

        // Each slot starts loading `AHEAD` nodes before it is written.
        let mut hashes = [0; AHEAD];
        for ahead in 0..self.len() + AHEAD {
            if ahead.is_multiple_of(AHEAD) {
                allow(bytes)?;
            }
            let key = &mut hashes[ahead % AHEAD];
            if let Some(id) = ahead.checked_sub(AHEAD)
                && !self.arrivals[id].is_superseded
            {
                self.hashed.insert(*key, id as NodeId);
            }
            if let Some(node) = self.nodes.get(ahead) {
                *key = hash(&node.state);
                self.hashed.prefetch(*key);
            }
        }
        Ok(())
    }

    /// What `state` is found by: its dense index or its hash.
    #[inline(always)]
    pub(crate) fn key(problem: &impl Problem<State = S>, state: &S) -> u64 {
        if is_dense(problem) { problem.state_index(state) as u64 } else { hash(state) }
    }

    /// `None` if the dense index is out of range or shared: see [`bad_index`](Self::bad_index).
    #[inline(always)]
    pub(crate) fn find(&self, problem: &impl Problem, key: u64, state: &S) -> Option<Slot> {
        let is_wanted = |node| self.get(node).state == *state;
        if !is_dense(problem) {
            let (place, node) = self.hashed.find(key, is_wanted);
            return Some(Slot { node, place, key });
        }
        let node = self.dense.get(key as usize)?;
        node.is_none_or(is_wanted).then_some(Slot { node, place: key as usize, key })
    }

    /// Finds `state` where there is no [index](Self::is_indexed).
    #[cold]
    pub(crate) fn scan(&self, state: &S) -> Option<NodeId> {
        self.nodes.iter().rposition(|node| node.state == *state).map(|id| id as NodeId)
    }

    #[cold]
    pub(crate) fn bad_index(&self, index: u64) -> SearchError {
        bad_index(index as usize, self.dense.len())
    }

    /// Adds `node`, superseding any that `slot` has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add(
        &mut self,
        problem: &impl Problem<State = S>,
        slot: Slot,
        node: Node<S, C>,
        action: Option<A>,
    ) -> Result<(), StopReason> {
        debug_assert!(!self.is_full());
        if let Some(old) = slot.node {
            self.arrivals[old as usize].is_superseded = true;
        }
        let id = self.len() as NodeId;
        self.bytes += problem.heap_bytes(&node.state);
        self.nodes.push(node)?;
        self.arrivals.push(Arrival { action, is_superseded: false })?;
        if is_dense(problem) {
            self.dense.set(slot.place, id);
        } else {
            self.hashed.set(slot.place, slot.key, id);
        }
        Ok(())
    }

    /// Gives `node`, which must be open, another last step.
    #[inline(always)]
    pub(crate) fn reroute(&mut self, node: NodeId, parent: NodeId, action: Option<A>, g: C) {
        self.arrivals[node as usize].action = action;
        let node = self.get_mut(node);
        debug_assert!(!node.is_closed());
        (node.g, node.link) = (g, parent);
    }

    /// The path from a start to `end`. It takes no memory but its own.
    pub(crate) fn path(&self, end: NodeId) -> Solution<S, A, C> {
        let (length, start) = self.ancestry(end).enumerate().last().unwrap_or((0, end));
        let mut id = end;
        let steps = (0..length).map(|_| {
            let (node, action) = (self.get(id), self.action(id).expect("only a start has none"));
            id = node.parent();
            (action.clone(), node.state.clone(), node.g)
        });
        Solution::from_end(steps, self.get(start).state.clone())
    }
}

/// Asked of the problem each time, since for most problems the compiler knows the answer.
#[inline(always)]
fn is_dense(problem: &impl Problem) -> bool {
    problem.state_count().is_some()
}

#[cold]
pub(crate) fn bad_index(index: usize, count: usize) -> SearchError {
    SearchError::Unsupported(if index < count {
        format!("`state_index` gave {index} for two different states")
    } else {
        format!("`state_index` gave {index}, which is not below the `state_count` of {count}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_of_the_index_asks_first_for_exactly_the_memory_it_comes_to_hold() {
        let problem = crate::problem::from_fn(0_u64, |_| [((), 0, 1_u32)], |_| false);
        let mut nodes = Nodes::<u64, (), u32>::default();
        nodes.reset(&problem, 256, |_| Ok(())).unwrap();
        let mut rebuilds = 0;
        for state in 0..3000 {
            if nodes.is_full() {
                let mut first_asked = None;
                let mut allow = |bytes| {
                    first_asked.get_or_insert(bytes);
                    Ok(())
                };
                nodes.grow(&problem, &mut allow).unwrap();
                assert!(first_asked.is_none_or(|bytes| bytes == nodes.bytes()));
                rebuilds += usize::from(first_asked.is_some());
            }
            let slot = nodes.find(&problem, hash(&state), &state).unwrap();
            nodes.add(&problem, slot, Node::new(state, 0, 0), None).unwrap();
        }
        // Each array has room for 4096 nodes, and the index has 16,384 slots.
        let node = size_of::<Node<u64, u32>>() + size_of::<Arrival<()>>();
        assert_eq!((rebuilds, nodes.bytes()), (3, 4096 * node + 16_384 * size_of::<u32>()));
    }
}
