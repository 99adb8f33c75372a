//! Where a rank keeps its states.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Check;
use crate::error::{SearchError, StopReason};

/// Records in buckets, written once and then read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pile {
    /// The states at one depth, each once.
    Layer(usize),
    /// The children of the last layer, with their duplicates.
    Children,
}

/// A bucket of a pile is a list of blocks, and a block is some whole records.
pub(super) trait Store {
    /// The size of a block, if memory allows.
    fn best_block_bytes(&self) -> usize;

    /// Begins to write `pile`. Blocks are appended to it until [`finish`](Self::finish).
    fn create(&mut self, pile: Pile) -> Result<(), SearchError>;

    fn append(&mut self, bucket: usize, block: &[u8]) -> Result<(), SearchError>;

    fn finish(&mut self) -> Result<(), SearchError>;

    /// The bytes of all records in `pile`.
    fn len(&mut self, pile: Pile) -> Result<u64, SearchError>;

    /// The length of each block in a bucket.
    fn blocks(&mut self, pile: Pile, bucket: usize) -> Result<Vec<usize>, SearchError>;

    /// Reads one of those blocks into `block`, which has its length.
    fn read(
        &mut self,
        pile: Pile,
        bucket: usize,
        index: usize,
        block: &mut [u8],
    ) -> Result<(), SearchError>;

    /// Frees what was kept for reading a layer. The layer can still be read later.
    fn release(&mut self, _: Pile) {}

    /// Removes `pile`, if it is there.
    fn remove(&mut self, pile: Pile) -> Result<(), SearchError>;

    /// Removes the layers that a later run must not find, including those of earlier runs.
    fn remove_layers_outside(&mut self, _: Range<usize>) -> Result<(), SearchError> {
        Ok(())
    }

    /// Records for a later run that the layers with these `counts` are complete.
    fn save_counts(&mut self, _: &[u64]) -> Result<(), SearchError> {
        Ok(())
    }

    /// Replaces the bytes of the [`Index`](super::index::Index) with `len` zeros.
    fn reset_index(&mut self, len: u64, check: Check<'_>) -> Result<(), SearchError>;

    fn read_index(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), SearchError>;

    fn write_index(&mut self, offset: u64, bytes: &[u8]) -> Result<(), SearchError>;

    /// The memory that it holds.
    fn bytes(&self) -> usize;
}

#[derive(Default)]
pub(super) struct Memory {
    piles: FxHashMap<Pile, FxHashMap<usize, Vec<Vec<u8>>>>,
    written: Option<Pile>,
    bytes: usize,
    index: Vec<u8>,
}

impl Memory {
    /// A block's bytes, and what the allocator and the maps typically add.
    fn cost(block: &[u8]) -> usize {
        block.len() + 64
    }

    fn bucket(&self, pile: Pile, bucket: usize) -> &[Vec<u8>] {
        self.piles[&pile].get(&bucket).map_or(&[], Vec::as_slice)
    }
}

impl Store for Memory {
    fn best_block_bytes(&self) -> usize {
        16 << 10
    }

    fn create(&mut self, pile: Pile) -> Result<(), SearchError> {
        self.piles.entry(*self.written.insert(pile)).or_default();
        Ok(())
    }

    fn append(&mut self, bucket: usize, block: &[u8]) -> Result<(), SearchError> {
        let mut copy = Vec::new();
        copy.try_reserve_exact(block.len()).map_err(|_| StopReason::Memory)?;
        copy.extend_from_slice(block);
        let pile = self.piles.entry(self.written.expect("a pile is being written")).or_default();
        pile.entry(bucket).or_default().push(copy);
        self.bytes += Self::cost(block);
        Ok(())
    }

    fn finish(&mut self) -> Result<(), SearchError> {
        self.written = None;
        Ok(())
    }

    fn len(&mut self, pile: Pile) -> Result<u64, SearchError> {
        Ok(self.piles[&pile].values().flatten().map(|block| block.len() as u64).sum())
    }

    fn blocks(&mut self, pile: Pile, bucket: usize) -> Result<Vec<usize>, SearchError> {
        Ok(self.bucket(pile, bucket).iter().map(Vec::len).collect())
    }

    fn read(
        &mut self,
        pile: Pile,
        bucket: usize,
        index: usize,
        block: &mut [u8],
    ) -> Result<(), SearchError> {
        block.copy_from_slice(&self.bucket(pile, bucket)[index]);
        Ok(())
    }

    fn remove(&mut self, pile: Pile) -> Result<(), SearchError> {
        let blocks = self.piles.remove(&pile).unwrap_or_default().into_values().flatten();
        self.bytes -= blocks.map(|block| Self::cost(&block)).sum::<usize>();
        Ok(())
    }

    fn reset_index(&mut self, len: u64, check: Check<'_>) -> Result<(), SearchError> {
        let len = usize::try_from(len).map_err(|_| StopReason::Memory)?;
        self.index = Vec::new();
        check(self.bytes.saturating_add(len))?;
        self.index.try_reserve_exact(len).map_err(|_| StopReason::Memory)?;
        self.index.resize(len, 0);
        Ok(())
    }

    fn read_index(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), SearchError> {
        bytes.copy_from_slice(&self.index[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn write_index(&mut self, offset: u64, bytes: &[u8]) -> Result<(), SearchError> {
        self.index[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.bytes + self.index.len()
    }
}
