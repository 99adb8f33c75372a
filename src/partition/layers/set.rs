//! The distinct children in one bucket.

use crate::error::StopReason;
use crate::partition::encode::push;
use crate::store::{HashIndex, NodeId, hash};

#[derive(Default)]
pub(super) struct RecordSet {
    width: usize,
    capacity: usize,
    index: HashIndex,
    records: Vec<u8>,
    is_struck: Vec<bool>,
}

impl RecordSet {
    /// How many records of `width` bytes fit in `bytes`. The index takes up to 13 for each.
    pub(super) fn capacity_within(bytes: usize, width: usize) -> usize {
        (bytes / (width + 14)).clamp(1, 1 << 30)
    }

    /// Empties the set, and makes room for `capacity` records.
    pub(super) fn reset(&mut self, capacity: usize, width: usize) -> Result<(), StopReason> {
        (self.width, self.capacity) = (width, capacity);
        self.records.clear();
        self.is_struck.clear();
        self.records.try_reserve_exact(capacity * width).map_err(|_| StopReason::Memory)?;
        self.is_struck.try_reserve_exact(capacity).map_err(|_| StopReason::Memory)?;
        self.index.reset((capacity * 8 / 5 + 8).next_power_of_two())
    }

    pub(super) fn bytes(&self) -> usize {
        self.index.bytes() + self.records.capacity() + self.is_struck.capacity()
    }

    /// Returns `false` if it has no room.
    #[inline(always)]
    pub(super) fn insert(&mut self, record: &[u8]) -> bool {
        let hash = Self::hash(record);
        let (place, None) = self.find(hash, record) else { return true };
        if self.is_struck.len() == self.capacity {
            return false;
        }
        self.index.set(place, hash, self.is_struck.len() as NodeId);
        push(&mut self.records, record);
        self.is_struck.push(false);
        true
    }

    /// Leaves `record` out of what [`remains`](Self::remains).
    #[inline(always)]
    pub(super) fn strike(&mut self, record: &[u8]) {
        if let (_, Some(id)) = self.find(Self::hash(record), record) {
            self.is_struck[id as usize] = true;
        }
    }

    pub(super) fn remains(&self) -> impl Iterator<Item = &[u8]> {
        let records = self.records.chunks_exact(self.width).zip(&self.is_struck);
        records.filter(|(_, is_struck)| !**is_struck).map(|(record, _)| record)
    }

    /// Not the stable hash, some of whose bits all records here share.
    #[inline(always)]
    fn hash(record: &[u8]) -> u64 {
        record.try_into().map_or_else(|_| hash(&record), |word| hash(&u64::from_le_bytes(word)))
    }

    #[inline(always)]
    fn find(&self, hash: u64, record: &[u8]) -> (usize, Option<NodeId>) {
        self.index.find(hash, |id| match <&[u8; 8]>::try_from(record) {
            Ok(word) => self.records.as_chunks().0[id as usize] == *word,
            Err(_) => self.records[id as usize * self.width..].starts_with(record),
        })
    }
}
