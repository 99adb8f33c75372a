//! The nodes of a search, and the index that finds the node of a state.

use std::hash::Hash;
use std::hint::select_unpredictable;
use std::{iter, mem};

use super::index::{DenseIndex, HashIndex, hash, spread};
use crate::error::{SearchError, StopReason};
use crate::open::NodeId;
use crate::platform::{Allocation, Block};
use crate::problem::Problem;
use crate::search::{Spare, Spares, Thresholds};

const CLOSED: u32 = 1 << 31;
/// Ids stay clear of the `CLOSED` bit, even with one added.
const MAX_NODES: usize = CLOSED as usize - 1;

/// What lookups and expansions read. Actions are kept apart, so that this has no padding.
pub(super) struct Node<S, C> {
    pub(super) state: S,
    pub(super) g: C,
    /// The parent's id, or a start's own, and the `CLOSED` bit.
    pub(super) link: u32,
}

impl<S, C> Node<S, C> {
    #[inline]
    pub(super) fn parent(&self) -> NodeId {
        self.link & !CLOSED
    }

    #[inline]
    pub(super) fn is_closed(&self) -> bool {
        self.link & CLOSED != 0
    }

    /// Returns whether the node was open.
    #[inline]
    pub(super) fn close(&mut self) -> bool {
        let was_open = !self.is_closed();
        self.link |= CLOSED;
        was_open
    }
}

/// Where a state is in the index, or would go. It is valid until a node is added.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) node: Option<NodeId>,
    place: usize,
    hash: u64,
}

/// A callback that checks whether the nodes may grow to this many bytes, and whether the search may
/// go on.
pub(super) type Allow<'a> = &'a mut dyn FnMut(usize) -> Result<(), SearchError>;

/// The part of [`Nodes`] that is not generic, and so is compiled only once.
#[derive(Default)]
struct Index {
    /// A problem with a dense index begins with the hash index too. A short search then does not pay
    /// for an array of all states.
    hashed: HashIndex,
    dense: DenseIndex,
    is_dense: bool,
    /// A bit for each node whose state has a later node.
    superseded: Vec<u64>,
    /// Where the memory goes when the nodes are dropped.
    workspace: Option<Spares>,
}

impl Index {
    /// Takes the array of `spare`, and calls `swap` with its memory for nodes and for actions.
    #[inline(never)]
    fn attach(
        &mut self,
        workspace: Spares,
        spare: Option<Spare>,
        swap: &mut dyn FnMut(&mut Allocation, &mut Allocation),
    ) {
        if let Some(mut spare) = spare {
            swap(&mut spare.nodes, &mut spare.actions);
            self.dense = DenseIndex::reuse(spare.dense);
        }
        self.workspace = Some(workspace);
    }

    /// Leaves the array in the workspace, with the memory of `len` nodes and of their actions.
    #[inline(never)]
    fn detach(&mut self, len: usize, nodes: Allocation, actions: Allocation) {
        if let Some(workspace) = self.workspace.take() {
            workspace.put(Spare {
                nodes,
                actions,
                dense: mem::take(&mut self.dense).into_parts(len),
            });
        }
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.hashed.bytes() + self.dense.bytes() + size_of_val(&self.superseded[..])
    }

    #[inline]
    fn is_superseded(&self, node: usize) -> bool {
        self.superseded.get(node / 64).is_some_and(|word| word >> (node % 64) & 1 == 1)
    }

    /// Enters the nodes from `first` on, given their keys.
    fn insert_all(&mut self, keys: &[u64], first: usize, are_indices: bool) {
        let hash = |key| if are_indices { spread(key) } else { key };
        if self.is_dense {
            // A superseded node is overwritten by the later node of its state.
            return keys
                .iter()
                .zip(first..)
                .for_each(|(&key, id)| self.dense.set(key as usize, id as NodeId));
        }
        keys.iter().for_each(|&key| self.hashed.prefetch(hash(key)));
        for (&key, id) in keys.iter().zip(first..) {
            if !self.is_superseded(id) {
                self.hashed.insert(hash(key), id as NodeId);
            }
        }
    }

    /// Replaces the hash index by an empty larger one, or by the array if that is not much larger.
    fn enlarge(
        &mut self,
        state_count: Option<usize>,
        thresholds: &Thresholds,
        other_bytes: usize,
        allow: Allow<'_>,
    ) -> Result<(), SearchError> {
        let slots = self.hashed.next_size().max(thresholds.first_slots);
        // A workspace may have left an array of the right size, which costs nothing to use.
        let has_array = state_count == Some(self.dense.len());
        let count = state_count.filter(|&it| has_array || it / thresholds.dense_ratio <= slots);
        if !has_array {
            self.dense = DenseIndex::default();
        }
        allow(count.unwrap_or(slots).saturating_mul(size_of::<u32>()).saturating_add(other_bytes))?;
        self.hashed = HashIndex::default();
        match count {
            Some(_) if has_array => {}
            Some(count) => self.dense = DenseIndex::new(count)?,
            None => self.hashed.reset(slots)?,
        }
        self.is_dense = count.is_some();
        Ok(())
    }
}

pub(super) struct Nodes<S, A, C> {
    nodes: Block<Node<S, C>>,
    /// The actions of the nodes after the starts, which come first.
    actions: Block<A>,
    starts: usize,
    index: Index,
    /// The number of nodes at which [`Nodes::grow`] is due. It is zero if a limit has interrupted
    /// the growth of the index, which then lacks some nodes.
    room: usize,
    /// The memory that the states own, and that of the arrays when they last grew.
    owned_bytes: usize,
    array_bytes: usize,
}

impl<S, A, C> Nodes<S, A, C> {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            nodes: Block::new(),
            actions: Block::new(),
            starts: 0,
            index: Index::default(),
            room: 0,
            owned_bytes: 0,
            array_bytes: 0,
        }
    }

    /// Reuses the memory of `spare`, and arranges for it to return to `workspace` on drop. There
    /// must be no nodes yet.
    #[inline]
    pub(super) fn attach(&mut self, workspace: Spares, spare: Option<Spare>) {
        self.index.attach(workspace, spare, &mut |nodes, actions| {
            self.nodes.swap_memory(nodes);
            self.actions.swap_memory(actions);
        });
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.array_bytes + self.owned_bytes
    }

    /// Counts memory that is held for the nodes elsewhere.
    #[inline]
    pub(super) fn count_bytes(&mut self, bytes: usize) {
        self.owned_bytes += bytes;
    }

    /// Whether [`grow`](Self::grow) must come before the next lookup.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.len() >= self.room
    }

    #[inline]
    pub(super) fn get(&self, node: NodeId) -> &Node<S, C> {
        &self.nodes[node as usize]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, node: NodeId) -> &mut Node<S, C> {
        &mut self.nodes[node as usize]
    }

    /// The action that led to `node`, unless it is a start.
    #[inline]
    pub(super) fn action(&self, node: NodeId) -> Option<&A> {
        self.actions.get((node as usize).checked_sub(self.starts)?)
    }

    pub(super) fn is_superseded(&self, node: NodeId) -> bool {
        self.index.is_superseded(node as usize)
    }

    /// Records that the state of `node` has a later node.
    pub(super) fn supersede(&mut self, node: NodeId) {
        let before = self.index.bytes();
        set_bit(&mut self.index.superseded, node as usize);
        self.array_bytes += self.index.bytes() - before;
    }

    /// The nodes from `end` back to a start.
    #[inline]
    pub(super) fn ancestry(&self, end: NodeId) -> impl Iterator<Item = NodeId> {
        let parent =
            |&node: &NodeId| (node as usize >= self.starts).then(|| self.get(node).parent());
        iter::successors(Some(end), parent)
    }

    /// Asking the problem first lets the compiler drop the dense code if there is no dense index.
    #[inline]
    fn is_dense(&self, problem: &impl Problem) -> bool {
        problem.state_count().is_some() && self.index.is_dense
    }

    #[inline]
    pub(super) fn prefetch_node(&self, node: NodeId) {
        self.nodes.prefetch(node as usize);
    }

    #[cfg(any(feature = "parallel", feature = "distributed"))]
    #[inline]
    pub(super) fn prefetch_action(&self, node: NodeId) {
        self.actions.prefetch((node as usize).saturating_sub(self.starts));
    }

    /// Starts loading the slot that [`find`](Self::find) will read first.
    #[inline]
    pub(super) fn prefetch_slot(&self, problem: &impl Problem, key: u64) {
        match self.is_dense(problem) {
            true => self.index.dense.prefetch(key as usize),
            false => self.index.hashed.prefetch(hash_of_key(problem, key)),
        }
    }

    /// Starts loading the node that [`find`](Self::find) will probably compare with.
    #[inline]
    pub(super) fn prefetch_match(&self, problem: &impl Problem, key: u64) {
        let likely = match self.is_dense(problem) {
            true => self.index.dense.get(key as usize).unwrap_or(0),
            false => self.index.hashed.guess(hash_of_key(problem, key)),
        };
        // Loading the first node instead of none saves a branch that could not be predicted.
        self.prefetch_node(select_unpredictable((likely as usize) < self.len(), likely, 0));
    }
}

impl<S: Eq + Hash, A, C> Nodes<S, A, C> {
    /// Looks up `state`, whose [`key`] is given. Fails if the dense index is out of range or shared.
    #[inline]
    pub(super) fn find(
        &self,
        problem: &impl Problem<State = S>,
        key: u64,
        state: &S,
    ) -> Result<Slot, SearchError> {
        let (hash, index) = (hash_of_key(problem, key), key as usize);
        let Some(count) = problem.state_count() else {
            let (place, node) = self.index.hashed.find(hash, |it| self.get(it).state == *state);
            return Ok(Slot { node, place, hash });
        };
        let (place, node) = match self.index.is_dense {
            true => (index, self.index.dense.get(index)),
            false => {
                self.index.hashed.find(hash, |it| problem.state_index(&self.get(it).state) == index)
            }
        };
        match index < count && node.is_none_or(|node| self.get(node).state == *state) {
            true => Ok(Slot { node, place, hash }),
            false => Err(bad_index(index, count)),
        }
    }

    /// The newest node of `state`. It works even if a limit has interrupted the growth of the index.
    #[inline]
    pub(super) fn node_of(&self, problem: &impl Problem<State = S>, state: &S) -> Option<NodeId> {
        if self.room == 0 {
            return self.nodes.iter().rposition(|it| it.state == *state).map(|id| id as NodeId);
        }
        self.find(problem, key(problem, state), state).ok()?.node
    }

    /// Adds a node, which takes over `slot`. Only starts have no action.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        problem: &impl Problem<State = S>,
        slot: Slot,
        node: Node<S, C>,
        action: Option<A>,
    ) -> Result<(), StopReason> {
        let id = self.len() as NodeId;
        self.owned_bytes += problem.heap_bytes(&node.state);
        match action {
            Some(action) => self.actions.push(action)?,
            None => self.starts += 1,
        }
        self.nodes.push(node)?;
        match self.is_dense(problem) {
            true => self.index.dense.set(slot.place, id),
            false => self.index.hashed.set(slot.place, slot.hash, id),
        }
        Ok(())
    }

    /// Gives a node that is not a start another path, and opens it. Its state is replaced too,
    /// since equal states may differ by a symmetry that the action depends on.
    #[inline]
    pub(super) fn replace(
        &mut self,
        problem: &impl Problem<State = S>,
        id: NodeId,
        node: Node<S, C>,
        action: A,
    ) {
        self.actions[id as usize - self.starts] = action;
        self.owned_bytes += problem.heap_bytes(&node.state);
        let old = mem::replace(self.get_mut(id), node);
        self.owned_bytes = self.owned_bytes.saturating_sub(problem.heap_bytes(&old.state));
    }

    /// Makes room for more nodes, and enlarges the index if `expected` nodes would fill it. It asks
    /// `allow` often, so that a limit can interrupt it.
    #[cold]
    pub(super) fn grow(
        &mut self,
        problem: &impl Problem<State = S>,
        (expected, thresholds): (usize, &Thresholds),
        allow: Allow<'_>,
    ) -> Result<(), SearchError> {
        if self.len() >= MAX_NODES {
            return Err(StopReason::Memory.into());
        }
        let for_actions = self.actions.make_room()?.saturating_add(self.starts);
        let mut room = self.nodes.make_room()?.min(for_actions).min(MAX_NODES - 1);
        let arrays = self.nodes.bytes() + self.actions.bytes();
        if !self.is_dense(problem) && expected >= self.index.hashed.room() {
            self.room = 0;
            let other_bytes = arrays + self.owned_bytes;
            self.index.enlarge(problem.state_count(), thresholds, other_bytes, allow)?;
            self.fill_index(problem, other_bytes + self.index.bytes(), allow)?;
        }
        if !self.is_dense(problem) {
            room = room.min(self.index.hashed.room());
        }
        // Nothing grows until one node too many has come, so a space that just fits pays for no more.
        (self.room, self.array_bytes) = (room + 1, arrays + self.index.bytes());
        Ok(())
    }

    /// Enters every node in an empty index. So the old index and the new one never coexist.
    fn fill_index(
        &mut self,
        problem: &impl Problem<State = S>,
        bytes: usize,
        allow: Allow<'_>,
    ) -> Result<(), SearchError> {
        // The slots of this many nodes are loaded together.
        let mut keys = [0; 64];
        for first in (0..self.len()).step_by(keys.len()) {
            let count = keys.len().min(self.len() - first);
            for (key, id) in keys[..count].iter_mut().zip(first..) {
                *key = self::key(problem, &self.nodes[id].state);
            }
            self.index.insert_all(&keys[..count], first, problem.state_count().is_some());
            allow(bytes)?;
        }
        Ok(())
    }
}

impl<S, A, C> Drop for Nodes<S, A, C> {
    #[inline]
    fn drop(&mut self) {
        if self.index.workspace.is_some() {
            self.index.detach(self.len(), self.nodes.take_memory(), self.actions.take_memory());
        }
    }
}

/// What a state is found by: its dense index if it has one, or else its hash.
#[inline]
pub(crate) fn key<P: Problem>(problem: &P, state: &P::State) -> u64 {
    if problem.state_count().is_some() { problem.state_index(state) as u64 } else { hash(state) }
}

#[inline]
fn hash_of_key(problem: &impl Problem, key: u64) -> u64 {
    if problem.state_count().is_some() { spread(key) } else { key }
}

#[cold]
fn set_bit(words: &mut Vec<u64>, bit: usize) {
    words.resize(words.len().max(bit / 64 + 1), 0);
    words[bit / 64] |= 1 << (bit % 64);
}

#[cold]
pub(crate) fn bad_index(index: usize, count: usize) -> SearchError {
    SearchError::Unsupported(if index < count {
        format!("`state_index` gave {index} for two different states")
    } else {
        format!("`state_index` gave {index}, which is not below the `state_count` of {count}")
    })
}
