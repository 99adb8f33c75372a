//! From a state to its node: a hash table, or an array where states have a dense index.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::NodeId;
use crate::StopReason;
use crate::platform::{Block, prefetch};

/// Fx is quick but leaves structure in its bits, which linear probing would turn into clusters.
/// One wide multiplication, folded, spreads it out.
#[inline(always)]
pub(super) fn hash<S: Hash>(state: &S) -> u64 {
    let wide = u128::from(FxBuildHasher.hash_one(state)) * 0x9e37_79b9_7f4a_7c15;
    (wide >> 64) as u64 ^ wide as u64
}

/// An open-addressed table of four bytes a slot: a node's id plus one in the low bits and, in the
/// bits that a table of this size leaves over, part of the hash, so that a miss rarely reads a node.
///
/// It grows by being built anew from the nodes, so the old and the new table never coexist.
#[derive(Default)]
pub(super) struct HashIndex {
    slots: Block<u32>,
    /// One less than the number of slots.
    mask: u32,
    /// How many nodes fit.
    room: usize,
}

impl HashIndex {
    pub(super) const FIRST_SLOTS: usize = 256;
    /// Up to here a table is in the cache, where sparse is fast and wiping is cheap.
    const CACHED_SLOTS: usize = 1 << 17;

    /// Empties the table and gives it `slots` slots, a power of two.
    pub(super) fn reset(&mut self, slots: usize) -> Result<(), StopReason> {
        if slots <= self.slots.len().min(Self::CACHED_SLOTS) {
            self.slots[..slots].fill(0);
        } else {
            self.slots = Block::new();
            self.slots = Block::zeroed(slots)?;
        }
        self.mask = u32::try_from(slots - 1).map_err(|_| StopReason::Memory)?;
        self.room = if slots < Self::CACHED_SLOTS { slots / 2 } else { slots / 8 * 5 };
        Ok(())
    }

    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        self.room
    }

    pub(super) fn next_size(&self) -> usize {
        let slots = self.mask as usize + 1;
        slots.saturating_mul(if slots < Self::CACHED_SLOTS { 4 } else { 2 })
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.slots.bytes()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.mask) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.slots[self.home(hash)]);
    }

    /// The slot of the first node with this hash that `is_wanted`, or the free slot it would take.
    #[inline(always)]
    pub(super) fn find(
        &self,
        hash: u64,
        mut is_wanted: impl FnMut(NodeId) -> bool,
    ) -> (usize, Option<NodeId>) {
        let tag = hash as u32 & !self.mask;
        let mut place = self.home(hash);
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return (place, None);
            }
            if slot ^ tag <= self.mask && is_wanted((slot ^ tag) - 1) {
                return (place, Some((slot ^ tag) - 1));
            }
            place = (place + 1) & self.mask as usize;
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, place: usize, hash: u64, node: NodeId) {
        self.slots[place] = hash as u32 & !self.mask | (node + 1);
    }
}

/// An array from a state's dense index to its node.
#[derive(Default)]
pub(super) struct DenseIndex {
    /// A node's id plus `base` plus one.
    slots: Block<u32>,
    /// Slots up to this are left over from earlier searches, so emptying touches none.
    base: u32,
}

impl DenseIndex {
    /// Empties the array, which holds `nodes` nodes, and gives it `slots` slots.
    pub(super) fn reset(&mut self, slots: usize, nodes: usize) -> Result<(), StopReason> {
        let base = self.base as usize + nodes;
        // The upper half of the range is kept for the ids of the next search.
        if slots == self.slots.len() && base < 1 << 31 {
            self.base = base as u32;
        } else {
            *self = Self::default();
            self.slots = Block::zeroed(slots)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.slots.bytes()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        if let Some(slot) = self.slots.get(index) {
            prefetch(slot);
        }
    }

    /// `None` if `index` is out of range.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<Option<NodeId>> {
        Some(self.slots.get(index)?.checked_sub(self.base + 1))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, node: NodeId) {
        self.slots[index] = self.base + 1 + node;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_index_starts_afresh_before_its_base_could_wrap() {
        let mut index = DenseIndex::default();
        index.reset(2, 0).unwrap();
        for _ in 0..10 {
            assert_eq!([index.get(0), index.get(1), index.get(2)], [Some(None), Some(None), None]);
            let last = (1 << 31) - 2;
            index.set(0, 0);
            index.set(1, last);
            assert_eq!([index.get(0), index.get(1)], [Some(Some(0)), Some(Some(last))]);
            index.reset(2, last as usize + 1).unwrap();
        }
    }

    /// The mean distance from a key's home to its slot, in a table that is half full.
    fn mean_probes<S: Hash>(key: impl Fn(u64) -> S) -> f64 {
        const KEYS: u32 = 1 << 15;
        let mut index = HashIndex::default();
        index.reset(2 * KEYS as usize).unwrap();
        let mut probes = 0;
        for node in 0..KEYS {
            let hash = hash(&key(node.into()));
            let (place, _) = index.find(hash, |_| false);
            index.set(place, hash, node);
            probes += place.wrapping_sub(index.home(hash)) & index.mask as usize;
        }
        probes as f64 / f64::from(KEYS)
    }

    #[test]
    fn structured_keys_spread_like_random_ones() {
        // Random keys give 0.5.
        for shift in 0..=48 {
            assert!(mean_probes(|number| number << shift) < 1.0, "multiples of 2^{shift}");
        }
        assert!(mean_probes(|number| (number / 181, number % 181)) < 1.0);
        assert!(mean_probes(|number| format!("{}{number}", "prefix".repeat(20))) < 1.0);
    }
}
