//! Sorting children into buckets, and finding the new ones a bucket at a time.

use super::Check;
use super::balance::Flow;
use super::index::Index;
use super::reader::Reader;
use super::set::RecordSet;
use super::store::{Pile, Store};
use crate::error::{SearchError, StopReason};
use crate::partition::encode::{push, stable_hash};

/// The buckets of one rank. A quarter of their memory is for unfinished blocks, and up to half is
/// for the set. The rest is for messages and for the store's lists of blocks.
pub(super) struct Buckets {
    pub(super) store: Box<dyn Store>,
    /// The bytes of a record.
    pub(super) width: usize,
    pub(super) memory: usize,
    block_bytes: usize,
    /// The block that each bucket is filling. Their number is a power of two.
    unfinished: Vec<Vec<u8>>,
    set: RecordSet,
    index: Index,
}

/// The layers that the children for the layer at `depth` are compared with.
#[derive(Clone, Copy)]
struct Earlier {
    /// How many of the first layers are looked up in the index.
    indexed: usize,
    /// The first layer that is scanned.
    scanned_from: usize,
    depth: usize,
}

/// The records of a bucket whose hashes, above the bits that chose the bucket, end in `suffix`.
#[derive(Clone, Copy)]
struct Slice {
    bits: u32,
    suffix: u32,
}

impl Slice {
    #[inline(always)]
    fn holds(self, record: &[u8]) -> bool {
        self.bits == 0 || (stable_hash(record) as u32 >> 8) & ((1 << self.bits) - 1) == self.suffix
    }

    fn halves(self) -> Option<[Self; 2]> {
        let half = |bit: u32| Self { bits: self.bits + 1, suffix: self.suffix | bit << self.bits };
        (self.bits < 24).then(|| [half(0), half(1)])
    }
}

impl Buckets {
    pub(super) fn new(store: Box<dyn Store>, count: usize, width: usize, memory: usize) -> Self {
        let block_bytes = (store.best_block_bytes().min(memory / 4 / count) / width).max(1) * width;
        let (unfinished, set) = (vec![Vec::new(); count], RecordSet::default());
        Self { store, width, memory, block_bytes, unfinished, set, index: Index::new(count, width) }
    }

    /// A reader of the whole layer at `depth`.
    pub(super) fn reader(&self, depth: usize) -> Reader {
        Reader::new(Pile::Layer(depth), self.all(), self.width)
    }

    pub(super) fn all(&self) -> Vec<usize> {
        (0..self.unfinished.len()).collect()
    }

    #[inline(always)]
    pub(super) fn bucket(&self, record: &[u8]) -> usize {
        stable_hash(record) as usize & (self.unfinished.len() - 1)
    }

    pub(super) fn bytes(&self) -> usize {
        let unfinished: usize = self.unfinished.iter().map(Vec::capacity).sum();
        self.store.bytes() + unfinished + self.set.bytes()
    }

    /// How many bytes of children a round should make. They should fit in the cache, unless the
    /// message to each of `ranks` would then be too small to be worth sending.
    pub(super) fn round_bytes(&self, ranks: usize) -> usize {
        (ranks << 13).max(256 << 10).min(self.memory / 32).max(1)
    }

    /// Moves all of `records` into the pile of children.
    pub(super) fn add_children(&mut self, records: &mut Vec<u8>) -> Result<(), SearchError> {
        for record in records.chunks_exact(self.width) {
            let bucket = self.bucket(record);
            add(&mut *self.store, bucket, &mut self.unfinished[bucket], self.block_bytes, record)?;
        }
        records.clear();
        Ok(())
    }

    /// Makes the layer at `depth` from the children that are in no earlier layer, and counts them.
    /// Records in `flow` which layer each child is in, which only an undirected search needs.
    pub(super) fn merge(
        &mut self,
        depth: usize,
        is_undirected: bool,
        flow: &mut Flow,
        check: Check<'_>,
    ) -> Result<u64, SearchError> {
        self.finish_pile()?;
        self.store.create(Pile::Layer(depth))?;
        let mut earlier = Earlier { indexed: 0, scanned_from: depth.saturating_sub(2), depth };
        if !is_undirected {
            let children = self.store.len(Pile::Children)? / self.width as u64;
            let own = self.bytes() - self.store.bytes();
            let check = &mut |bytes: usize| check(bytes.saturating_add(own));
            let indexed = self.index.prepare(&mut *self.store, depth, children, check)?;
            earlier = Earlier { indexed, scanned_from: indexed, depth };
        }
        let mut count = 0;
        for bucket in self.all() {
            let mut slices = vec![Slice { bits: 0, suffix: 0 }];
            while let Some(slice) = slices.pop() {
                match self.merge_slice(bucket, slice, earlier, flow, check)? {
                    Some(new) => count += new,
                    None => slices.extend(slice.halves().ok_or(StopReason::Memory)?),
                }
            }
        }
        self.store.remove(Pile::Children)?;
        self.finish_pile()?;
        Ok(count)
    }

    /// Returns `None`, and writes nothing, if the slice's children do not fit in memory.
    fn merge_slice(
        &mut self,
        bucket: usize,
        slice: Slice,
        earlier: Earlier,
        flow: &mut Flow,
        check: Check<'_>,
    ) -> Result<Option<u64>, SearchError> {
        const TOGETHER: usize = 1 << 14;
        let width = self.width;
        let children = self.store.blocks(Pile::Children, bucket)?.iter().sum::<usize>() / width;
        if children == 0 {
            return Ok(Some(0));
        }
        self.set.reset(children.min(RecordSet::capacity_within(self.memory / 2, width)), width)?;

        let mut reader = Reader::new(Pile::Children, vec![bucket], width);
        while let Some(records) = reader.next(&mut *self.store, TOGETHER)? {
            let mut records = records.chunks_exact(width).filter(|record| slice.holds(record));
            if !records.all(|record| self.set.insert(record)) {
                return Ok(None);
            }
            check(self.bytes())?;
        }
        for depth in earlier.scanned_from..earlier.depth {
            let steps = if depth + 1 == earlier.depth { &mut flow.within } else { &mut flow.back };
            let mut reader = Reader::new(Pile::Layer(depth), vec![bucket], width);
            while let Some(records) = reader.next(&mut *self.store, TOGETHER)? {
                for record in records.chunks_exact(width) {
                    if let Some(copies) = self.set.remove(record) {
                        steps.add(record, copies);
                    }
                }
                check(self.bytes())?;
            }
        }
        let mut count = 0;
        for (record, copies) in self.set.iter() {
            if earlier.indexed > 0 {
                check(self.bytes())?;
                if self.index.contains(&mut *self.store, record)? {
                    continue;
                }
            }
            flow.forward.add(record, copies);
            add(&mut *self.store, bucket, &mut self.unfinished[bucket], self.block_bytes, record)?;
            count += 1;
        }
        Ok(Some(count))
    }

    fn finish_pile(&mut self) -> Result<(), SearchError> {
        for (bucket, block) in self.unfinished.iter_mut().enumerate() {
            if !block.is_empty() {
                self.store.append(bucket, block)?;
                block.clear();
            }
        }
        self.store.finish()
    }
}

/// Adds `record` to a bucket's unfinished `block`, and stores that if it was full.
#[inline(always)]
fn add(
    store: &mut dyn Store,
    bucket: usize,
    block: &mut Vec<u8>,
    block_bytes: usize,
    record: &[u8],
) -> Result<(), SearchError> {
    if block.len() >= block_bytes {
        store.append(bucket, block)?;
        block.clear();
    } else if block.len() == block.capacity() {
        let more = block.len().max(record.len()).min(block_bytes - block.len());
        block.try_reserve_exact(more).map_err(|_| StopReason::Memory)?;
    }
    push(block, record);
    Ok(())
}
