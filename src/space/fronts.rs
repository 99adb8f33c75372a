//! For each dominance key, the nodes that no other node dominates.

use std::hash::{Hash, Hasher};
use std::{mem, slice};

use smallvec::{SmallVec, smallvec};

use super::index::{HashIndex, hash};
use crate::cost::is_cheaper;
use crate::error::StopReason;
use crate::open::NodeId;
use crate::platform::Block;
use crate::problem::Problem;

const LEAST_SLOTS: usize = 64;
/// No node's id has this bit.
const LIST: u32 = 1 << 31;

/// A path as dominance sees it: the state at its end, and its cost.
pub(crate) type Label<'a, P> = (&'a <P as Problem>::State, <P as Problem>::Cost);

/// The Pareto fronts of some nodes, which the caller stores. A state without a dominance key has a
/// front of its own, so this detects duplicates too.
#[derive(Default)]
pub(crate) struct Fronts {
    index: HashIndex,
    /// Most fronts have one node, and are its id. The others are [`LIST`] plus an index in `lists`.
    fronts: Block<u32>,
    /// The nodes of a list are sorted by cost, and it is never empty.
    lists: Block<SmallVec<[NodeId; 4]>>,
    /// The memory of the lists that are too long to be stored inline.
    spilled_bytes: usize,
    keys: [KeyBytes; 2],
    window: Window,
}

/// How many nodes of a front a child is compared with, beginning with the nearest in cost.
///
/// With one resource, the nearest node decides, and comparing with the whole front would take
/// quadratic time for nothing. So the window is twice the farthest place at which a comparison has
/// succeeded. To find farther ones, a child is now and then compared with the whole front. Each
/// child adds a little to the `savings` that pay for this, so the average work stays constant.
#[derive(Default)]
struct Window {
    farthest: usize,
    savings: usize,
}

impl Window {
    const LEAST: usize = 8;
    /// The comparisons that each child adds to the savings.
    const SAVED: usize = 2;

    /// How many of `count` nodes to compare with.
    #[inline]
    fn size(&mut self, count: usize) -> usize {
        let usual = self.farthest.saturating_mul(2).max(Self::LEAST);
        if count <= usual {
            return count;
        }
        self.savings += Self::SAVED;
        if self.savings < count {
            return usual;
        }
        self.savings -= count;
        count
    }
}

/// Where a node belongs. It is valid until the fronts change.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    hash: u64,
    slot: usize,
    front: Option<u32>,
    has_key: bool,
}

/// What a key writes to a hasher. Keys have no `Eq`, and equal hashes would not prove them equal.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct KeyBytes(Vec<u8>);

impl KeyBytes {
    #[inline]
    pub(crate) fn set(&mut self, key: impl Hash) -> &Self {
        self.0.clear();
        key.hash(self);
        self
    }
}

impl Hasher for KeyBytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        hash(&self.0)
    }
}

/// The hash by which the front of `state` is found.
#[inline]
pub(crate) fn front_hash<P: Problem>(problem: &P, state: &P::State) -> u64 {
    problem.dominance_key(state).map_or_else(|| hash(state), |key| hash(&key))
}

impl Fronts {
    /// Fronts that compare a child with all of their nodes, and so never miss one that dominates it.
    pub(crate) fn exhaustive() -> Self {
        Self { window: Window { farthest: usize::MAX, savings: 0 }, ..Self::default() }
    }

    /// All the nodes.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.fronts.iter().flat_map(|front| nodes_of(front, &self.lists)).copied()
    }

    /// Finds the front of `state`, whose [`front_hash`] is given.
    #[inline]
    pub(crate) fn find<'a, P: Problem<State: 'a>>(
        &mut self,
        problem: &P,
        (hash, state): (u64, &P::State),
        label: impl Fn(NodeId) -> Label<'a, P>,
    ) -> Result<Place, StopReason> {
        if 2 * self.fronts.len() >= self.slots() {
            self.grow(&|node| front_hash(problem, label(node).0))?;
        }
        let key = problem.dominance_key(state);
        let Self { index, fronts, lists, keys: [own, others], .. } = self;
        let (slot, front) = index.find(hash, |front| {
            let (other, _) = label(nodes_of(&fronts[front as usize], lists)[0]);
            match (&key, problem.dominance_key(other)) {
                (Some(key), Some(other)) => own.set(key) == others.set(other),
                _ => state == other,
            }
        });
        Ok(Place { hash, slot, front, has_key: key.is_some() })
    }

    /// Whether a node at `place` costs no more than `g`, and has `state` or one that dominates it.
    #[inline]
    pub(crate) fn dominates<'a, P: Problem<State: 'a>>(
        &mut self,
        problem: &P,
        (place, sums): (Place, u32),
        (state, g): Label<'_, P>,
        label: impl Fn(NodeId) -> Label<'a, P>,
    ) -> bool {
        let Some(front) = place.front else { return false };
        let nodes = nodes_of(&self.fronts[front as usize], &self.lists);
        let end = nodes.partition_point(|&node| !is_cheaper(g, label(node).1, sums));
        // Within a front, a higher cost comes with a better state, so the most expensive nodes are
        // tried first.
        let near = nodes[end - self.window.size(end)..end].iter().rev();
        let found = near.map(|&node| label(node)).position(|(other, other_g)| {
            (!place.has_key || problem.dominates(other, state) || other == state)
                && !is_cheaper(g, other_g, sums)
        });
        self.window.farthest = self.window.farthest.max(found.unwrap_or(0));
        found.is_some()
    }

    /// Puts `node` at `place`. It passes each other node that `node` dominates to `remove`, and
    /// removes it if that returns `true`.
    #[inline]
    pub(crate) fn insert<'a, P: Problem<State: 'a>>(
        &mut self,
        problem: &P,
        (place, sums): (Place, u32),
        node: NodeId,
        label: impl Fn(NodeId) -> Label<'a, P>,
        mut remove: impl FnMut(NodeId) -> bool,
    ) -> Result<(), StopReason> {
        let Some(front) = place.front else {
            self.fronts.push(node)?;
            self.index.set(place.slot, place.hash, self.fronts.len() as u32 - 1);
            return Ok(());
        };
        let (front, (state, g)) = (&mut self.fronts[front as usize], label(node));
        // A node that has taken a cheaper path is in its front already.
        let mut is_removed = |other| {
            let (other_state, other_g) = label(other);
            let is_dominated =
                || !place.has_key || problem.dominates(state, other_state) || state == other_state;
            other == node || is_dominated() && !is_cheaper(other_g, g, sums) && remove(other)
        };
        if *front & LIST == 0 {
            if is_removed(*front) {
                *front = node;
                return Ok(());
            }
            let first = mem::replace(front, LIST | self.lists.len() as u32);
            let is_first = !is_cheaper(label(first).1, g, sums);
            return self.lists.push(if is_first {
                smallvec![node, first]
            } else {
                smallvec![first, node]
            });
        }
        let nodes = &mut self.lists[(*front & !LIST) as usize];
        let position = nodes.partition_point(|&other| is_cheaper(label(other).1, g, sums));
        let (mut len, mut index, list) = (position, position, &mut nodes[..]);
        let size = self.window.size(list.len() - position);
        while index < list.len() && len < position + size {
            if is_removed(list[index]) {
                self.window.farthest = self.window.farthest.max(len - position);
            } else {
                list[len] = list[index];
                len += 1;
            }
            index += 1;
        }
        let spilled = |nodes: &SmallVec<_>| if nodes.spilled() { nodes.capacity() } else { 0 };
        let before = spilled(nodes);
        nodes.drain(len..index);
        nodes.insert(position, node);
        self.spilled_bytes += (spilled(nodes) - before) * size_of::<NodeId>();
        Ok(())
    }

    /// Forgets all nodes, in time proportional to their number.
    pub(crate) fn clear(&mut self) -> Result<(), StopReason> {
        let most = (16 * self.fronts.len()).next_power_of_two();
        self.fronts.clear();
        self.lists.clear();
        self.spilled_bytes = 0;
        self.index.reset(self.slots().min(most).max(LEAST_SLOTS))
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.index.bytes() + self.fronts.bytes() + self.lists.bytes() + self.spilled_bytes
    }

    #[inline]
    fn slots(&self) -> usize {
        self.index.bytes() / size_of::<u32>()
    }

    #[cold]
    fn grow(&mut self, hash: &dyn Fn(NodeId) -> u64) -> Result<(), StopReason> {
        self.index.reset(self.index.next_size().max(LEAST_SLOTS))?;
        for (front, id) in self.fronts.iter().zip(0..) {
            self.index.insert(hash(nodes_of(front, &self.lists)[0]), id);
        }
        Ok(())
    }
}

#[inline]
fn nodes_of<'a>(front: &'a u32, lists: &'a [SmallVec<[NodeId; 4]>]) -> &'a [NodeId] {
    if front & LIST == 0 { slice::from_ref(front) } else { &lists[(front & !LIST) as usize] }
}
