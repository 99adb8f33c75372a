//! The queue for small whole-number priorities: a stack for each priority and estimate.

use super::stacks::{Stack, Stacks};
use super::{NodeId, Queued};
use crate::{Cost, StopReason};

pub(super) struct Buckets<C> {
    /// By priority.
    rows: Vec<Row<C>>,
    /// No row below this holds anything.
    lowest: usize,
    len: usize,
    /// Fifteen ids and their link fill a cache line.
    stacks: Stacks<NodeId, 15>,
    row_bytes: usize,
}

struct Row<C> {
    /// By estimate, which each bucket keeps once for all its nodes.
    buckets: Vec<(C, Stack)>,
    /// No bucket below this holds anything.
    lowest: usize,
    len: usize,
}

impl<C> Buckets<C> {
    /// Priorities from here up are too sparse to scan.
    const LIMIT: usize = 256;

    pub(super) const fn new() -> Self {
        Self { rows: Vec::new(), lowest: usize::MAX, len: 0, stacks: Stacks::new(), row_bytes: 0 }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.stacks.bytes() + self.row_bytes
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn clear(&mut self) {
        for row in &mut self.rows {
            row.buckets.clear();
            (row.lowest, row.len) = (usize::MAX, 0);
        }
        (self.lowest, self.len) = (usize::MAX, 0);
        self.stacks.clear();
    }
}

impl<C: Cost> Buckets<C> {
    /// The row and bucket for a priority and an estimate no higher, if they are small enough.
    #[inline(always)]
    pub(super) fn place(priority: C, h: C) -> Option<(usize, usize)> {
        priority.bucket().filter(|&row| row < Self::LIMIT).zip(h.bucket())
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        (row_index, column): (usize, usize),
        queued: Queued<C>,
    ) -> Result<(), StopReason> {
        if self.rows.get(row_index).is_none_or(|row| column >= row.buckets.len()) {
            self.extend_to(row_index, column);
        }
        let row = &mut self.rows[row_index];
        let (h, stack) = &mut row.buckets[column];
        *h = queued.h;
        self.stacks.push(stack, queued.node)?;
        (row.lowest, row.len) = (row.lowest.min(column), row.len + 1);
        (self.lowest, self.len) = (self.lowest.min(row_index), self.len + 1);
        Ok(())
    }

    /// Takes up to `most` nodes of the lowest priority from a queue that is not empty.
    #[inline(always)]
    pub(super) fn take(&mut self, most: usize, mut each: impl FnMut(Queued<C>)) {
        while self.rows[self.lowest].len == 0 {
            self.lowest += 1;
        }
        let row = &mut self.rows[self.lowest];
        let rest = row.len.saturating_sub(most);
        self.len -= row.len - rest;
        while row.len > rest {
            let (h, stack) = &mut row.buckets[row.lowest];
            if let Some(node) = self.stacks.pop(stack) {
                row.len -= 1;
                each(Queued { node, h: *h });
            } else {
                row.lowest += 1;
            }
        }
        if row.len == 0 {
            row.lowest = usize::MAX;
        }
    }

    /// Every entry, in the order it would be taken.
    pub(super) fn iter(&self) -> impl Iterator<Item = Queued<C>> {
        let buckets = self.rows.iter().flat_map(|row| &row.buckets);
        buckets.flat_map(|&(h, stack)| self.stacks.iter(stack).map(move |node| Queued { node, h }))
    }

    #[cold]
    fn extend_to(&mut self, row: usize, column: usize) {
        if row >= self.rows.len() {
            let empty = || Row { buckets: Vec::new(), lowest: usize::MAX, len: 0 };
            self.rows.resize_with(row + 8, empty);
        }
        let buckets = &mut self.rows[row].buckets;
        let before = buckets.capacity();
        // A few more than asked for spare a small search most of its reallocations.
        buckets.resize(column + 4, (C::ZERO, Stack::EMPTY));
        self.row_bytes += (buckets.capacity() - before) * size_of::<(C, Stack)>();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_counts_the_buckets_of_every_row_once() {
        let mut buckets = Buckets::new();
        for (node, (row, h)) in (0..).zip([(200, 9), (200, 150), (200, 3), (90, 90)]) {
            buckets.push((row, h), Queued { node, h }).unwrap();
        }
        let count: usize = buckets.rows.iter().map(|row| row.buckets.capacity()).sum();
        assert!(count >= 151 + 91);
        assert_eq!(buckets.bytes(), count * size_of::<(usize, Stack)>() + buckets.stacks.bytes());
    }
}
