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

/// The maximum number of rows. A pop may have to look at each.
const MOST_ROWS: usize = 64;
const COLUMNS: usize = u32::BITS as usize;
/// The entries of a chunk. The first is a header, whose `node` is the rest of the stack or, if the
/// chunk is unused, the next unused one. A stack is the index past its top entry.
const CHUNK: usize = 16;
const EMPTY: u32 = 0;

#[derive(Clone, Copy)]
struct Row<K> {
    priority: K,
    /// A bit for each stack that has entries.
    occupied: u32,
    stacks: [u32; COLUMNS],
}

pub(super) struct Buckets<K, C> {
    /// Indexed by priority modulo the number of rows, which is a power of two.
    rows: Block<Row<K>>,
    /// Every priority is in `lowest..lowest + rows.len()`.
    lowest: usize,
    chunks: Block<[Queued<C>; CHUNK]>,
    used_chunks: usize,
    next_unused: u32,
}

impl<K: Cost, C: Cost> Buckets<K, C> {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            rows: Block::new(),
            lowest: 0,
            chunks: Block::new(),
            used_chunks: 0,
            next_unused: EMPTY,
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.used_chunks == 0
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.rows.bytes() + self.chunks.bytes()
    }

    /// Whether the ring has a row for the priority `key`.
    #[inline]
    pub(super) fn covers(&self, key: usize) -> bool {
        key.wrapping_sub(self.lowest) < self.rows.len() && key >= self.lowest
    }

    /// Moves or widens the ring so that it covers `key`, and returns whether it could.
    pub(super) fn try_to_cover(&mut self, key: usize) -> Result<bool, StopReason> {
        if !self.is_empty() && key.abs_diff(self.lowest) >= MOST_ROWS {
            return Ok(false);
        }
        let (old, first) = (self.rows.len(), self.lowest);
        let mut keys = (0..old).map(|ahead| first.wrapping_add(ahead));
        let last_used = keys.rfind(|key| self.rows[key & (old - 1)].occupied != 0);
        let highest = last_used.map_or(key, |it| it.max(key));
        let lowest = if self.is_empty() { key } else { first.min(key) };
        if highest - lowest >= MOST_ROWS {
            return Ok(false);
        }
        // Rows are made only as needed, which keeps tiny searches quick.
        let new = (highest - lowest + 1).next_power_of_two().max(old).max(4);
        while self.rows.len() < new {
            self.rows.push(Row { priority: K::ZERO, occupied: 0, stacks: [EMPTY; COLUMNS] })?;
        }
        for key in (0..old).map(|ahead| first.wrapping_add(ahead)).filter(|_| new > old) {
            self.rows.swap(key & (old - 1), key & (new - 1));
        }
        self.lowest = lowest;
        Ok(true)
    }

    /// Adds an entry whose priority is `key`, which the ring [covers](Self::covers).
    #[inline(always)]
    pub(super) fn push(&mut self, key: usize, entry: Entry<K, C>) -> Result<(), StopReason> {
        let (index, column) = (key & (self.rows.len() - 1), column(entry.queued.h));
        let stack = &mut self.rows[index].stacks[column];
        // An empty stack and a full chunk both need a new chunk.
        if (*stack as usize).is_multiple_of(CHUNK) {
            return self.push_in_new_chunk(index, entry.priority, entry.queued);
        }
        self.chunks.as_flattened_mut()[*stack as usize] = entry.queued;
        *stack += 1;
        Ok(())
    }

    #[inline(never)]
    fn push_in_new_chunk(
        &mut self,
        index: usize,
        priority: K,
        queued: Queued<C>,
    ) -> Result<(), StopReason> {
        if self.next_unused == EMPTY {
            let end =
                u32::try_from((self.chunks.len() + 1) * CHUNK).map_err(|_| StopReason::Memory)?;
            self.chunks.push([Queued { node: EMPTY, h: C::ZERO }; CHUNK])?;
            self.next_unused = end - CHUNK as u32 + 1;
        }
        let (row, column, first) = (&mut self.rows[index], column(queued.h), self.next_unused);
        let chunk = &mut self.chunks[first as usize / CHUNK];
        self.next_unused = mem::replace(&mut chunk[0].node, row.stacks[column]);
        (chunk[1], row.stacks[column], row.priority) = (queued, first + 1, priority);
        row.occupied |= 1 << column;
        self.used_chunks += 1;
        Ok(())
    }

    /// The lowest priority of a queue that is not empty, and the index of its row.
    #[inline]
    fn lowest_row(&self) -> (usize, usize) {
        let (mut key, mask) = (self.lowest, self.rows.len().wrapping_sub(1));
        while self.rows[key & mask].occupied == 0 {
            key += 1;
        }
        (key, key & mask)
    }

    /// The next entry of a queue that is not empty.
    #[inline]
    pub(super) fn peek(&self) -> Entry<K, C> {
        let row = &self.rows[self.lowest_row().1];
        let top = row.stacks[row.occupied.trailing_zeros() as usize % COLUMNS] as usize - 1;
        Entry { priority: row.priority, queued: self.chunks.as_flattened()[top] }
    }

    /// Takes the next entry of a queue that is not empty.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Entry<K, C> {
        let (key, index) = self.lowest_row();
        let (row, entries) = (&mut self.rows[index], self.chunks.as_flattened_mut());
        let column = row.occupied.trailing_zeros() as usize % COLUMNS;
        let top = row.stacks[column] as usize - 1;
        let entry = Entry { priority: row.priority, queued: entries[top] };
        (self.lowest, row.stacks[column]) = (key, top as u32);
        if top % CHUNK == 1 {
            let below = mem::replace(&mut entries[top - 1].node, self.next_unused);
            (row.stacks[column], self.next_unused) = (below, top as u32);
            row.occupied ^= u32::from(below == EMPTY) << column;
            self.used_chunks -= 1;
            self.chunks.prefetch((below as usize).saturating_sub(1) / CHUNK);
        }
        entry
    }

    /// Takes the next entry if its priority is `key`, which is that of the last entry taken.
    #[inline]
    pub(super) fn pop_tie(&mut self, key: usize) -> Option<Queued<C>> {
        let row = self.rows.get(key & self.rows.len().wrapping_sub(1))?;
        (key == self.lowest && row.occupied != 0).then(|| self.pop().queued)
    }

    /// Visits the entries of each priority in the order they would be taken.
    pub(super) fn for_each(&self, each: &mut dyn FnMut(Entry<K, C>)) {
        let entries = self.chunks.as_flattened();
        for row in self.rows.iter() {
            for mut end in row.stacks {
                while let Some(top) = (end as usize).checked_sub(1) {
                    each(Entry { priority: row.priority, queued: entries[top] });
                    end = if top % CHUNK == 1 { entries[top - 1].node } else { top as u32 };
                }
            }
        }
    }
}

/// Each estimate below 16 has a stack of its own. Those from 16 to 75 share stacks in groups of
/// four, and all higher ones share the last.
#[inline]
fn column<C: Cost>(h: C) -> usize {
    let h = h.bucket().unwrap_or_else(|| h.approx_f64() as usize);
    h.min(12 + h / 4).min(COLUMNS - 1)
}
