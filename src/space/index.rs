//! From a state to its node: a hash table, or an array where states have a dense index.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::bits::GOLDEN_RATIO;
use crate::error::StopReason;
use crate::open::NodeId;
use crate::platform::Block;

/// Fx is quick but leaves structure in its bits, which linear probing would turn into clusters.
/// One wide multiplication, folded, spreads it out.
#[inline]
pub(crate) fn hash<S: Hash>(state: &S) -> u64 {
    let mut hasher = FxHasher::default();
    state.hash(&mut hasher);
    spread(hasher.finish())
}

#[inline]
pub(super) fn spread(bits: u64) -> u64 {
    let wide = u128::from(bits) * u128::from(GOLDEN_RATIO);
    (wide >> 64) as u64 ^ wide as u64
}

/// An open-addressed table with four bytes per slot. The low bits hold a node's id plus one. The
/// remaining bits hold part of the hash, so that a miss rarely reads a node.
///
/// It probes linearly, and grows by being rebuilt from the nodes, so the old table and the new one
/// never coexist.
#[derive(Default)]
pub(crate) struct HashIndex {
    /// Their number is a power of two.
    slots: Block<u32>,
}

impl HashIndex {
    /// Below this size a table fits in the cache. Its memory then matters less than its probes, whose
    /// number the processor cannot predict, so it is kept emptier.
    const CACHED_SLOTS: usize = 1 << 20;
    /// Below this size a table grows fourfold, since building it costs more than its memory.
    const SMALL_SLOTS: usize = 1 << 18;

    /// Empties the table and gives it `slots` slots, a power of two.
    pub(crate) fn reset(&mut self, slots: usize) -> Result<(), StopReason> {
        u32::try_from(slots - 1).map_err(|_| StopReason::Memory)?;
        if slots == self.slots.len() {
            self.slots.fill(0);
        } else {
            self.slots = Block::new();
            self.slots = Block::zeroed(slots)?;
        }
        Ok(())
    }

    /// How many nodes fit.
    #[inline]
    pub(super) fn room(&self) -> usize {
        let slots = self.slots.len();
        if slots < Self::CACHED_SLOTS { slots / 4 } else { slots / 8 * 5 }
    }

    pub(super) fn next_size(&self) -> usize {
        let slots = self.slots.len();
        slots.saturating_mul(if slots < Self::SMALL_SLOTS { 4 } else { 2 })
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.slots.bytes()
    }

    #[inline]
    fn mask(&self) -> usize {
        self.slots.len().wrapping_sub(1)
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & self.mask()
    }

    #[inline]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.mask() as u32
    }

    #[inline]
    pub(crate) fn prefetch(&self, hash: u64) {
        self.slots.prefetch(self.home(hash));
        // A probe may go on into the next cache line.
        self.slots.prefetch(self.home(hash) + 3);
    }

    /// The node that [`find`](Self::find) will probably try first, or else a large number.
    #[inline]
    pub(super) fn guess(&self, hash: u64) -> NodeId {
        let candidate = |ahead: usize| {
            let slot = self.slots[(self.home(hash) + ahead) & self.mask()];
            (slot ^ self.tag(hash)).wrapping_sub(1)
        };
        candidate(0).min(candidate(1)).min(candidate(2))
    }

    /// Enters a node whose state is not in the table.
    #[inline]
    pub(super) fn insert(&mut self, hash: u64, node: NodeId) {
        self.set(self.find(hash, |_| false).0, hash, node);
    }

    /// The slot of the first node with this hash that `is_wanted`, or the free slot it would take.
    #[inline]
    pub(crate) fn find(
        &self,
        hash: u64,
        mut is_wanted: impl FnMut(NodeId) -> bool,
    ) -> (usize, Option<NodeId>) {
        let mut place = self.home(hash);
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return (place, None);
            }
            let untagged = slot ^ self.tag(hash);
            if untagged <= self.mask() as u32 && is_wanted(untagged - 1) {
                return (place, Some(untagged - 1));
            }
            place = (place + 1) & self.mask();
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, place: usize, hash: u64, node: NodeId) {
        self.slots[place] = self.tag(hash) | (node + 1);
    }
}

/// An array from a state's dense index to its node.
#[derive(Default)]
pub(super) struct DenseIndex {
    /// A node's id plus `base` plus one.
    slots: Block<u32>,
    /// Values up to this are left over from earlier searches, so emptying the array writes nothing.
    base: u32,
}

impl DenseIndex {
    pub(super) fn new(len: usize) -> Result<Self, StopReason> {
        Ok(Self { slots: Block::zeroed(len)?, base: 0 })
    }

    /// Reuses the array of an earlier search, unless its values leave too little room for node ids.
    pub(super) fn reuse((slots, base): (Block<u32>, u32)) -> Self {
        if base < 1 << 31 { Self { slots, base } } else { Self::default() }
    }

    /// The array and the highest value in it, given the number of nodes.
    pub(super) fn into_parts(self, nodes: usize) -> (Block<u32>, u32) {
        (self.slots, self.base + nodes as u32)
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.slots.bytes()
    }

    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        self.slots.prefetch(index);
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<NodeId> {
        self.slots.get(index)?.checked_sub(self.base + 1)
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, node: NodeId) {
        self.slots[index] = self.base + 1 + node;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_index_starts_afresh_before_its_base_could_wrap() {
        let mut index = DenseIndex::new(2).unwrap();
        for _ in 0..10 {
            assert_eq!([index.get(0), index.get(1), index.get(2)], [None; 3]);
            let last = (1 << 31) - 2;
            index.set(0, 0);
            index.set(1, last);
            assert_eq!([index.get(0), index.get(1)], [Some(0), Some(last)]);
            index = DenseIndex::reuse(index.into_parts(last as usize + 1));
            if index.len() == 0 {
                index = DenseIndex::new(2).unwrap();
            }
        }
    }

    /// The mean number of steps from a key's home to its slot, in a table that is half full.
    fn mean_probes<S: Hash>(key: impl Fn(u64) -> S) -> f64 {
        const KEYS: u32 = 1 << 15;
        let mut index = HashIndex::default();
        index.reset(2 * KEYS as usize).unwrap();
        let mut probes = 0;
        for node in 0..KEYS {
            let hash = hash(&key(node.into()));
            let (place, _) = index.find(hash, |_| false);
            index.set(place, hash, node);
            probes += place.wrapping_sub(index.home(hash)) & index.mask();
        }
        probes as f64 / f64::from(KEYS)
    }

    #[test]
    fn structured_keys_spread_like_random_ones() {
        // Random keys give 0.5.
        for shift in 0..=48 {
            assert!(mean_probes(|number| number << shift) < 0.7, "multiples of 2^{shift}");
        }
        assert!(mean_probes(|number| (number / 181, number % 181)) < 0.7);
        assert!(mean_probes(|number| format!("{}{number}", "prefix".repeat(20))) < 0.7);
    }

    #[test]
    fn a_table_counts_four_bytes_a_slot_and_is_never_quite_full() {
        for slots in [1 << 17, 1 << 8, 1 << 18] {
            let mut index = HashIndex::default();
            index.reset(slots).unwrap();
            assert_eq!(index.bytes(), 4 * slots);
            assert!((slots / 4..slots * 7 / 8).contains(&index.room()));
        }
    }

    #[test]
    fn keys_with_one_hash_spill_round_the_end_and_are_told_apart() {
        // The first is at home in the last slot, and the tag of the second is zero.
        for hash in [u64::MAX, 0] {
            let mut index = HashIndex::default();
            index.reset(256).unwrap();
            for node in 0..30 {
                let (place, found) = index.find(hash, |other| other == node);
                assert_eq!(found, None);
                index.set(place, hash, node);
            }
            assert!((0..30).all(|node| index.find(hash, |other| other == node).1 == Some(node)));
            assert_eq!(index.guess(hash), 0);
        }
    }
}
