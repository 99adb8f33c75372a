//! The part of a problem's graph that a search has seen: an arena of nodes, indexed by state.

use std::hash::Hash;

use smallvec::SmallVec;

use super::index::{DenseIndex, HashIndex, hash};
use crate::platform::{Block, prefetch};
use crate::{Cost, Outcome, Problem, SearchError, Solution, StopReason};

/// A node's place in the arena, which is the order that nodes were added in.
pub(crate) type NodeId = u32;

const CLOSED: u32 = 1 << 31;
/// Ids stay clear of the `CLOSED` bit, even with one added.
const MAX_NODES: usize = CLOSED as usize - 1;

/// What lookups and expansions read. The rest is in [`Arrival`], which keeps this free of padding.
pub(crate) struct Node<S, C> {
    pub(crate) state: S,
    pub(crate) g: C,
    /// The parent's id, or a root's own, and the `CLOSED` bit.
    link: u32,
}

impl<S, C> Node<S, C> {
    /// A root is its own parent.
    #[inline(always)]
    pub(crate) fn parent(&self) -> NodeId {
        self.link & !CLOSED
    }

    #[inline(always)]
    pub(crate) fn is_closed(&self) -> bool {
        self.link & CLOSED != 0
    }
}

struct Arrival<A> {
    /// `None` at a root.
    action: Option<A>,
    /// Whether a later node holds a better path to the same state.
    is_superseded: bool,
}

/// A generated state that is not yet in the graph.
pub(crate) struct Child<S, A, C> {
    pub(crate) parent: NodeId,
    pub(crate) action: A,
    pub(crate) state: S,
    pub(crate) g: C,
    /// From [`Graph::key`].
    pub(crate) key: u64,
}

/// Where a state is, or would go. Valid until the graph changes.
#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    pub(crate) node: Option<NodeId>,
    place: usize,
}

/// A node that has children is never changed: a better path to its state gets a new node. So every
/// chain of parents is a real path at exactly the cost its last node states.
pub(crate) struct Graph<S, A, C> {
    nodes: Block<Node<S, C>>,
    arrivals: Block<Arrival<A>>,
    hashed: HashIndex,
    dense: DenseIndex,
    /// The number of nodes at which [`Graph::grow`] is due.
    room: usize,
    heap_bytes: usize,
}

impl<S, A, C> Graph<S, A, C> {
    /// Below this many nodes, lookups hit the cache and prefetching only costs.
    const CACHED_NODES: usize = 1 << 15;

    /// A graph that needs a [`reset`](Self::reset) before use.
    pub(crate) fn new() -> Self {
        Self {
            nodes: Block::new(),
            arrivals: Block::new(),
            hashed: HashIndex::default(),
            dense: DenseIndex::default(),
            room: 0,
            heap_bytes: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        let indices = self.hashed.bytes() + self.dense.bytes();
        self.nodes.bytes() + self.arrivals.bytes() + indices + self.heap_bytes
    }

    /// Whether lookups now wait for memory, so that it pays to overlap several.
    #[inline(always)]
    pub(crate) fn outgrows_cache(&self) -> bool {
        self.len() >= Self::CACHED_NODES
    }

    /// Whether [`grow`](Self::grow) must come before the next [`find`](Self::find).
    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.len() >= self.room
    }

    #[inline(always)]
    pub(crate) fn node(&self, node: NodeId) -> &Node<S, C> {
        &self.nodes[node as usize]
    }

    /// The action that led to `node`, unless it is a root.
    pub(crate) fn action(&self, node: NodeId) -> Option<&A> {
        self.arrivals[node as usize].action.as_ref()
    }

    /// The nodes that hold the best known path to their state, oldest first.
    pub(crate) fn current(&self) -> impl Iterator<Item = NodeId> {
        (0..).zip(&*self.arrivals).filter(|(_, arrival)| !arrival.is_superseded).map(|(id, _)| id)
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, node: NodeId) {
        self.nodes[node as usize].link |= CLOSED;
    }

    /// Takes back [`close`](Self::close) from a node that was not expanded after all.
    #[inline]
    pub(crate) fn unclose(&mut self, node: NodeId) {
        self.nodes[node as usize].link &= !CLOSED;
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
        // Loading the last node instead of none spares a branch that could not be predicted.
        prefetch(&self.nodes[(likely as usize).min(self.len() - 1)]);
    }
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> Graph<S, A, C> {
    /// Empties the graph for a search of `problem`, keeping its memory. `allow` is asked before
    /// the graph comes to hold that many bytes.
    pub(crate) fn reset(
        &mut self,
        problem: &impl Problem<State = S>,
        mut allow: impl FnMut(usize) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let count = problem.state_count();
        let slots = count.unwrap_or(0);
        allow(slots.saturating_mul(size_of::<u32>()))?;
        if slots > 0 || self.dense.len() > 0 {
            self.dense.reset(slots, self.len())?;
        }
        self.nodes.clear();
        self.arrivals.clear();
        self.heap_bytes = 0;
        self.room = MAX_NODES;
        if count.is_none() {
            self.hashed.reset(HashIndex::FIRST_SLOTS)?;
            self.room = self.hashed.room();
        }
        Ok(())
    }

    /// Makes room for more nodes. `allow` is asked before the graph comes to hold that many bytes,
    /// and often after, so that a limit can interrupt. After an error, only paths may be read.
    #[cold]
    pub(crate) fn grow(
        &mut self,
        mut allow: impl FnMut(usize) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        const TOGETHER: usize = 32;
        if self.room >= MAX_NODES {
            return Err(StopReason::Memory.into());
        }
        let slots = self.hashed.next_size();
        let others = self.bytes() - self.hashed.bytes();
        let bytes = others.saturating_add(slots.saturating_mul(size_of::<u32>()));
        allow(bytes)?;
        self.hashed.reset(slots)?;
        self.room = self.hashed.room().min(MAX_NODES);

        let mut id = 0;
        for nodes in self.nodes.chunks(TOGETHER) {
            allow(bytes)?;
            let mut hashes = [0; TOGETHER];
            for (node, key) in nodes.iter().zip(&mut hashes) {
                *key = hash(&node.state);
                self.hashed.prefetch(*key);
            }
            for &key in &hashes[..nodes.len()] {
                if !self.arrivals[id as usize].is_superseded {
                    let (place, _) = self.hashed.find(key, |_| false);
                    self.hashed.set(place, key, id);
                }
                id += 1;
            }
        }
        Ok(())
    }

    /// What the graph finds `state` by: its dense index or its hash.
    #[inline(always)]
    pub(crate) fn key(&self, problem: &impl Problem<State = S>, state: &S) -> u64 {
        if is_dense(problem) { problem.state_index(state) as u64 } else { hash(state) }
    }

    #[inline(always)]
    pub(crate) fn find(
        &self,
        problem: &impl Problem,
        key: u64,
        state: &S,
    ) -> Result<Lookup, SearchError> {
        let is_wanted = |node| self.node(node).state == *state;
        if !is_dense(problem) {
            let (place, node) = self.hashed.find(key, is_wanted);
            return Ok(Lookup { node, place });
        }
        match self.dense.get(key as usize) {
            Some(node) if node.is_none_or(is_wanted) => Ok(Lookup { node, place: key as usize }),
            _ => Err(bad_index(key as usize, self.dense.len())),
        }
    }

    /// The cost of the best known path to the state of `child`. It is for [`find`](Self::find) to
    /// report a bad index, for which this gives `None`.
    #[inline(always)]
    pub(crate) fn best_g(&self, problem: &impl Problem, child: &Child<S, A, C>) -> Option<C> {
        let is_wanted = |&node: &NodeId| self.node(node).state == child.state;
        let node = match is_dense(problem) {
            true => self.dense.get(child.key as usize)?.filter(is_wanted),
            false => self.hashed.find(child.key, |node| is_wanted(&node)).1,
        };
        Some(self.node(node?).g)
    }

    /// What a path of cost `g` is to a search for cheapest paths that has `known` for its state.
    #[inline(always)]
    pub(crate) fn judge(&self, known: Option<NodeId>, g: C) -> Outcome {
        match known.map(|known| self.node(known)) {
            None => Outcome::New,
            Some(known) if !g.improves_on(known.g) => Outcome::Duplicate,
            Some(known) if known.is_closed() => Outcome::Reopened,
            Some(_) => Outcome::Improved,
        }
    }

    /// Adds a start, unless its state is there already.
    pub(crate) fn add_root(
        &mut self,
        problem: &impl Problem<State = S>,
        state: S,
    ) -> Result<Option<NodeId>, SearchError> {
        let key = self.key(problem, &state);
        let lookup = self.find(problem, key, &state)?;
        if lookup.node.is_some() {
            return Ok(None);
        }
        let root = Node { state, g: C::ZERO, link: self.len() as NodeId };
        Ok(Some(self.push(problem, lookup, key, root, None)?))
    }

    /// Adds an open node for `child`, superseding any that `lookup` found.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        problem: &impl Problem<State = S>,
        lookup: Lookup,
        child: Child<S, A, C>,
    ) -> Result<NodeId, StopReason> {
        if let Some(old) = lookup.node {
            self.arrivals[old as usize].is_superseded = true;
        }
        let node = Node { state: child.state, g: child.g, link: child.parent };
        self.push(problem, lookup, child.key, node, Some(child.action))
    }

    /// Gives `node`, which must be open, the path of `child`.
    #[inline(always)]
    pub(crate) fn reroute(&mut self, node: NodeId, child: Child<S, A, C>) {
        self.arrivals[node as usize].action = Some(child.action);
        let node = &mut self.nodes[node as usize];
        debug_assert!(!node.is_closed());
        (node.g, node.link) = (child.g, child.parent);
    }

    #[inline(always)]
    fn push(
        &mut self,
        problem: &impl Problem<State = S>,
        lookup: Lookup,
        key: u64,
        node: Node<S, C>,
        action: Option<A>,
    ) -> Result<NodeId, StopReason> {
        debug_assert!(!self.is_full());
        let id = self.len() as NodeId;
        self.heap_bytes += problem.heap_bytes(&node.state);
        self.nodes.push(node)?;
        self.arrivals.push(Arrival { action, is_superseded: false })?;
        if is_dense(problem) {
            self.dense.set(lookup.place, id);
        } else {
            self.hashed.set(lookup.place, key, id);
        }
        Ok(id)
    }

    /// The path from a root to `end`.
    pub(crate) fn path(&self, end: NodeId) -> Solution<S, A, C> {
        let mut steps = SmallVec::<[(NodeId, &A); 32]>::new();
        let mut id = end;
        while let Some(action) = self.action(id) {
            steps.push((id, action));
            id = self.node(id).parent();
        }
        let steps = steps.iter().rev().map(|&(id, action)| {
            let node = self.node(id);
            (action.clone(), node.state.clone(), node.g)
        });
        Solution::new(self.node(id).state.clone(), steps)
    }
}

/// Asked of the problem each time, since for most problems the compiler knows the answer.
#[inline(always)]
fn is_dense(problem: &impl Problem) -> bool {
    problem.state_count().is_some()
}

#[cold]
fn bad_index(index: usize, count: usize) -> SearchError {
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
    fn running_out_of_node_ids_is_an_error() {
        let mut graph = Graph::<u8, (), u8>::new();
        graph.room = MAX_NODES;
        assert_eq!(graph.grow(|_| Ok(())), Err(StopReason::Memory.into()));
    }

    #[test]
    fn growth_asks_first_for_exactly_the_memory_it_comes_to_hold() {
        let problem = crate::problem::from_fn(0_u64, |_| [((), 0, 1_u32)], |_| false);
        let mut graph = Graph::<u64, (), u32>::new();
        graph.reset(&problem, |_| Ok(())).unwrap();
        for state in 0..3000 {
            if graph.is_full() {
                let mut first_asked = None;
                let allow = |bytes| {
                    first_asked.get_or_insert(bytes);
                    Ok(())
                };
                graph.grow(allow).unwrap();
                assert_eq!(first_asked, Some(graph.bytes()));
            }
            graph.add_root(&problem, state).unwrap();
        }
        // Each has room for 4096 nodes, and the table has 16,384 slots.
        let node = size_of::<Node<u64, u32>>() + size_of::<Arrival<()>>();
        assert_eq!(graph.bytes(), 4096 * node + 16_384 * size_of::<u32>());
    }
}
