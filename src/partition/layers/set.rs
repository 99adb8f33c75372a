//! The distinct children in one bucket.

use std::mem;

use crate::error::StopReason;
use crate::partition::encode::push;
use crate::space::{HashIndex, NodeId, hash};

#[derive(Default)]
pub(super) struct RecordSet {
    width: usize,
    capacity: usize,
    index: HashIndex,
    records: Vec<u8>,
    /// How often each record was inserted, or zero once it is removed.
    copies: Vec<u16>,
}

impl RecordSet {
    /// How many records of `width` bytes fit in `bytes`. The index takes up to 13 for each.
    pub(super) fn capacity_within(bytes: usize, width: usize) -> usize {
        (bytes / (width + 15)).clamp(1, 1 << 30)
    }

    /// Empties the set, and makes room for `capacity` records.
    pub(super) fn reset(&mut self, capacity: usize, width: usize) -> Result<(), StopReason> {
        (self.width, self.capacity) = (width, capacity);
        self.records.clear();
        self.copies.clear();
        self.records.try_reserve_exact(capacity * width).map_err(|_| StopReason::Memory)?;
        self.copies.try_reserve_exact(capacity).map_err(|_| StopReason::Memory)?;
        self.index.reset((capacity * 8 / 5 + 8).next_power_of_two())
    }

    pub(super) fn bytes(&self) -> usize {
        self.index.bytes() + self.records.capacity() + 2 * self.copies.capacity()
    }

    /// Returns `false` if it has no room.
    #[inline(always)]
    pub(super) fn insert(&mut self, record: &[u8]) -> bool {
        let hash = Self::hash(record);
        let (place, found) = self.find(hash, record);
        if let Some(id) = found {
            self.copies[id as usize] = self.copies[id as usize].saturating_add(1);
            return true;
        }
        if self.copies.len() == self.capacity {
            return false;
        }
        self.index.set(place, hash, self.copies.len() as NodeId);
        push(&mut self.records, record);
        self.copies.push(1);
        true
    }

    /// Removes `record`, and returns how often it had been inserted, if it ever was.
    #[inline(always)]
    pub(super) fn remove(&mut self, record: &[u8]) -> Option<u64> {
        let (_, found) = self.find(Self::hash(record), record);
        found.map(|id| mem::take(&mut self.copies[id as usize]).into())
    }

    /// The records that were not removed, and how often each was inserted.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&[u8], u64)> {
        let copies = self.copies.iter().map(|&copies| u64::from(copies));
        self.records.chunks_exact(self.width).zip(copies).filter(|&(_, copies)| copies > 0)
    }

    /// The stable hash would not do, since all records of a bucket share some of its bits.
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
