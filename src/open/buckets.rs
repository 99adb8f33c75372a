//! The queue for whole priorities that lie close together, however large they are.
//!
//! It is a ring with a row for each priority. A row has a stack for each estimate, and all stacks
//! take their memory from one pool of chunks. Every operation takes constant time.

use std::mem;

use super::entry::Entry;
use super::list::Queued;
use crate::cost::Cost;
use crate::error::StopReason;
use crate::platform::Block;

/// The number of priorities in the ring, and of stacks in a row. A word has a bit for each.
const WIDTH: usize = u64::BITS as usize;
/// A stack is the number of its top chunk times this, plus the number of entries in that chunk.
const STRIDE: usize = 16;
const EMPTY: u32 = 0;

#[derive(Clone, Copy)]
struct Row<K> {
    priority: K,
    /// A bit for each stack that has entries.
    occupied: u64,
    stacks: [u32; WIDTH],
}

#[derive(Clone, Copy)]
struct Chunk<C> {
    entries: [Queued<C>; STRIDE - 1],
    /// The rest of its stack or, if the chunk is unused, the next unused one.
    below: u32,
}

pub(super) struct Buckets<K, C> {
    /// All priorities lie between these two, which differ by less than `WIDTH`.
    lowest: usize,
    highest: usize,
    /// By priority modulo `WIDTH`: whether it has entries, and if so its place in `rows`.
    occupied: u64,
    ring: [u8; WIDTH],
    /// Rows are made only as needed, which keeps tiny searches quick.
    rows: Block<Row<K>>,
    used_rows: u64,
    chunks: Block<Chunk<C>>,
    unused_chunks: u32,
}

impl<K: Cost, C: Cost> Buckets<K, C> {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            lowest: 0,
            highest: 0,
            occupied: 0,
            ring: [0; WIDTH],
            rows: Block::new(),
            used_rows: 0,
            chunks: Block::new(),
            unused_chunks: EMPTY,
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.rows.bytes() + self.chunks.bytes()
    }

    /// Whether the ring has a place for the priority `key`.
    #[inline]
    pub(super) fn covers(&self, key: usize) -> bool {
        self.highest.max(key) - self.lowest.min(key) < WIDTH
    }

    /// Makes an empty ring cover `key`.
    pub(super) fn move_to(&mut self, key: usize) {
        (self.lowest, self.highest) = (key, key);
    }

    /// Adds an entry whose priority is `key`, which the ring [covers](Self::covers).
    #[inline]
    pub(super) fn push(&mut self, key: usize, entry: Entry<K, C>) -> Result<(), StopReason> {
        if self.occupied & 1 << (key % WIDTH) == 0 {
            self.add_row(key, entry.priority)?;
        }
        let (row, column) = (usize::from(self.ring[key % WIDTH]), column(entry.queued.h));
        let mut stack = self.rows[row].stacks[column] as usize;
        // An empty stack and a full chunk both need a new chunk.
        if (stack + 1) % STRIDE <= 1 {
            stack = self.add_chunk(stack as u32, entry.queued)?;
        }
        self.chunks[stack / STRIDE].entries[stack % STRIDE] = entry.queued;
        let row = &mut self.rows[row];
        row.stacks[column] = stack as u32 + 1;
        row.occupied |= 1 << column;
        Ok(())
    }

    /// The key of the next entry, its row and its column.
    #[inline]
    fn next_place(&self) -> (usize, usize, usize) {
        let ahead = self.occupied.rotate_right(self.lowest as u32).trailing_zeros();
        let key = self.lowest + ahead as usize;
        let row = usize::from(self.ring[key % WIDTH]);
        (key, row, self.rows[row].occupied.trailing_zeros() as usize % WIDTH)
    }

    /// The next entry of a queue that is not empty.
    #[inline]
    pub(super) fn peek(&self) -> Entry<K, C> {
        let (_, row, column) = self.next_place();
        let (priority, top) = (self.rows[row].priority, self.rows[row].stacks[column] as usize - 1);
        Entry { priority, queued: self.chunks[top / STRIDE].entries[top % STRIDE] }
    }

    /// Takes the next entry of a queue that is not empty.
    #[inline]
    pub(super) fn pop(&mut self) -> Entry<K, C> {
        let (key, index, column) = self.next_place();
        let row = &mut self.rows[index];
        let top = row.stacks[column] as usize - 1;
        let chunk = &mut self.chunks[top / STRIDE];
        let entry = Entry { priority: row.priority, queued: chunk.entries[top % STRIDE] };
        (self.lowest, row.stacks[column]) = (key, top as u32);
        if top.is_multiple_of(STRIDE) {
            let below = mem::replace(&mut chunk.below, self.unused_chunks);
            (row.stacks[column], self.unused_chunks) = (below, top as u32 + 1);
            self.chunks.prefetch(below as usize / STRIDE);
            row.occupied ^= u64::from(below == EMPTY) << column;
            self.occupied ^= u64::from(row.occupied == 0) << (key % WIDTH);
            self.used_rows ^= u64::from(row.occupied == 0) << index;
        }
        entry
    }

    pub(super) fn for_each(&self, each: &mut dyn FnMut(Entry<K, C>)) {
        for row in self.rows.iter() {
            for mut stack in row.stacks {
                while stack != EMPTY {
                    let chunk = &self.chunks[stack as usize / STRIDE];
                    for &queued in chunk.entries[..stack as usize % STRIDE].iter().rev() {
                        each(Entry { priority: row.priority, queued });
                    }
                    stack = chunk.below;
                }
            }
        }
    }

    fn add_row(&mut self, key: usize, priority: K) -> Result<(), StopReason> {
        let row = self.used_rows.trailing_ones() as usize;
        match self.rows.get_mut(row) {
            Some(row) => row.priority = priority,
            None => self.rows.push(Row { priority, occupied: 0, stacks: [EMPTY; WIDTH] })?,
        }
        (self.lowest, self.highest) = (self.lowest.min(key), self.highest.max(key));
        self.ring[key % WIDTH] = row as u8;
        self.occupied |= 1 << (key % WIDTH);
        self.used_rows |= 1 << row;
        Ok(())
    }

    /// Puts an empty chunk on top of the stack `below`, and returns the new stack.
    #[inline]
    fn add_chunk(&mut self, below: u32, filler: Queued<C>) -> Result<usize, StopReason> {
        if self.unused_chunks == EMPTY {
            let stack = self.chunks.len() * STRIDE;
            u32::try_from(stack + STRIDE).map_err(|_| StopReason::Memory)?;
            self.chunks.push(Chunk { entries: [filler; STRIDE - 1], below })?;
            return Ok(stack);
        }
        let chunk = self.unused_chunks as usize / STRIDE;
        self.unused_chunks = mem::replace(&mut self.chunks[chunk].below, below);
        Ok(chunk * STRIDE)
    }
}

/// Each small estimate has a stack of its own. Larger ones share a stack with those of their size.
#[inline]
fn column<C: Cost>(h: C) -> usize {
    const EXACT: usize = 48;
    let h = h.bucket().unwrap_or_else(|| h.approx_f64() as usize);
    h.min(EXACT + (h / 32).max(1).ilog2() as usize).min(WIDTH - 1)
}
