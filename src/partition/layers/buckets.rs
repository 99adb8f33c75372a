//! Sorting children into buckets, and finding the new ones a bucket at a time.

use std::ops::Range;

use super::set::RecordSet;
use super::store::{Pile, Store};
use crate::error::{SearchError, StopReason};
use crate::partition::encode::{push, stable_hash};

/// Is told the memory held, and says whether to go on.
type Check<'a> = &'a mut dyn FnMut(usize) -> Result<(), SearchError>;

/// Of its memory, a quarter is for unfinished blocks, up to half for the set, and the rest for mail
/// and for the store's index.
pub(super) struct Buckets {
    pub(super) store: Box<dyn Store>,
    /// The bytes of a record.
    pub(super) width: usize,
    memory: usize,
    block_bytes: usize,
    /// The block that each bucket is filling. Their number is a power of two.
    unfinished: Vec<Vec<u8>>,
    set: RecordSet,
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
        Self { store, width, memory, block_bytes, unfinished, set }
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

    /// How much mail a round should make: little enough to stay in the cache, unless that would
    /// leave each of `ranks` a parcel that is not worth sending.
    pub(super) fn round_bytes(&self, ranks: usize) -> usize {
        (ranks << 13).max(256 << 10).min(self.memory / 32).max(1)
    }

    /// Takes all of `records` into the pile of children.
    pub(super) fn add_children(&mut self, records: &mut Vec<u8>) -> Result<(), SearchError> {
        for record in records.chunks_exact(self.width) {
            let bucket = self.bucket(record);
            add(&mut *self.store, bucket, &mut self.unfinished[bucket], self.block_bytes, record)?;
        }
        records.clear();
        Ok(())
    }

    /// Turns the children that are in none of the `earlier` layers into the next, and counts them.
    pub(super) fn merge(
        &mut self,
        earlier: Range<usize>,
        check: Check<'_>,
    ) -> Result<u64, SearchError> {
        self.finish_pile()?;
        self.store.create(Pile::Layer(earlier.end))?;
        let mut count = 0;
        for bucket in self.all() {
            let mut slices = vec![Slice { bits: 0, suffix: 0 }];
            while let Some(slice) = slices.pop() {
                match self.merge_slice(bucket, slice, earlier.clone(), check)? {
                    Some(new) => count += new,
                    None => slices.extend(slice.halves().ok_or(StopReason::Memory)?),
                }
            }
        }
        self.store.remove(Pile::Children)?;
        self.finish_pile()?;
        Ok(count)
    }

    /// Gives `None`, and has written nothing, if the slice's children do not fit in memory.
    fn merge_slice(
        &mut self,
        bucket: usize,
        slice: Slice,
        earlier: Range<usize>,
        check: Check<'_>,
    ) -> Result<Option<u64>, SearchError> {
        const TOGETHER: usize = 1 << 14;
        let width = self.width;
        let children = self.store.blocks(Pile::Children, bucket)?.iter().sum::<usize>() / width;
        if children == 0 {
            return Ok(Some(0));
        }
        self.set.reset(children.min(RecordSet::capacity_within(self.memory / 2, width)), width)?;

        let mut reader = Reader::new(Pile::Children, vec![bucket]);
        while let Some(records) = reader.next(self, TOGETHER)? {
            let mut records = records.chunks_exact(width).filter(|record| slice.holds(record));
            if !records.all(|record| self.set.insert(record)) {
                return Ok(None);
            }
            check(self.bytes())?;
        }
        for depth in earlier {
            let mut reader = Reader::new(Pile::Layer(depth), vec![bucket]);
            while let Some(records) = reader.next(self, TOGETHER)? {
                records.chunks_exact(width).for_each(|record| self.set.strike(record));
                check(self.bytes())?;
            }
        }
        let mut count = 0;
        for record in self.set.remains() {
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

/// Goes through some buckets of a pile.
pub(super) struct Reader {
    pile: Pile,
    /// Those still to come, last first.
    buckets: Vec<usize>,
    /// The bucket being read, the lengths of its blocks and the next of those.
    bucket: usize,
    lengths: Vec<usize>,
    index: usize,
    block: Vec<u8>,
    /// The bytes of `block` that have been given out.
    taken: usize,
}

impl Reader {
    pub(super) fn new(pile: Pile, mut buckets: Vec<usize>) -> Self {
        buckets.reverse();
        let (bucket, lengths, index, block, taken) = Default::default();
        Self { pile, buckets, bucket, lengths, index, block, taken }
    }

    pub(super) fn bytes(&self) -> usize {
        self.block.capacity()
    }

    /// Up to `most` records, unless there are no more.
    pub(super) fn next(
        &mut self,
        from: &mut Buckets,
        most: usize,
    ) -> Result<Option<&[u8]>, SearchError> {
        while self.taken == self.block.len() {
            if let Some(&len) = self.lengths.get(self.index) {
                self.block.resize(len, 0);
                from.store.read(self.pile, self.bucket, self.index, &mut self.block)?;
                (self.index, self.taken) = (self.index + 1, 0);
            } else if let Some(bucket) = self.buckets.pop() {
                (self.bucket, self.index) = (bucket, 0);
                self.lengths = from.store.blocks(self.pile, bucket)?;
            } else {
                return Ok(None);
            }
        }
        let first = self.taken;
        self.taken = self.block.len().min(first + most * from.width);
        Ok(Some(&self.block[first..self.taken]))
    }
}
