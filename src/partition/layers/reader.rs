//! Reading the records of a pile in order.

use super::store::{Pile, Store};
use crate::error::SearchError;

/// Reads some buckets of a pile, one block at a time.
pub(super) struct Reader {
    pile: Pile,
    /// The bytes of a record.
    width: usize,
    /// The buckets that are still to be read, last first.
    buckets: Vec<usize>,
    /// The bucket being read, the lengths of its blocks, and the number of its next block.
    bucket: usize,
    lengths: Vec<usize>,
    index: usize,
    block: Vec<u8>,
    /// The bytes of `block` that have been returned.
    taken: usize,
}

impl Reader {
    pub(super) fn new(pile: Pile, mut buckets: Vec<usize>, width: usize) -> Self {
        buckets.reverse();
        let (bucket, lengths, index, block, taken) = Default::default();
        Self { pile, width, buckets, bucket, lengths, index, block, taken }
    }

    pub(super) fn bytes(&self) -> usize {
        self.block.capacity()
    }

    /// Returns up to `most` records, or `None` at the end.
    pub(super) fn next(
        &mut self,
        store: &mut dyn Store,
        most: usize,
    ) -> Result<Option<&[u8]>, SearchError> {
        while self.taken == self.block.len() {
            if let Some(&len) = self.lengths.get(self.index) {
                self.block.resize(len, 0);
                store.read(self.pile, self.bucket, self.index, &mut self.block)?;
                (self.index, self.taken) = (self.index + 1, 0);
            } else if let Some(bucket) = self.buckets.pop() {
                (self.bucket, self.index) = (bucket, 0);
                self.lengths = store.blocks(self.pile, bucket)?;
            } else {
                return Ok(None);
            }
        }
        let first = self.taken;
        self.taken = self.block.len().min(first + most * self.width);
        Ok(Some(&self.block[first..self.taken]))
    }
}
