//! A binary heap of queue entries, which needs nothing of a cost but comparison.

use super::NodeId;
use crate::platform::Block;
use crate::{Cost, StopReason};

#[derive(Clone, Copy)]
pub(super) struct Entry<K, C> {
    pub(super) priority: K,
    pub(super) h: C,
    pub(super) node: NodeId,
}

impl<K: Cost, C: Cost> Entry<K, C> {
    /// Lowest priority first, then nearest the goal, then newest. The operators do not
    /// short-circuit, as no branch could predict them.
    #[inline(always)]
    pub(super) fn precedes(&self, other: &Self) -> bool {
        let wins_tie = (self.h < other.h) | (self.h == other.h) & (self.node > other.node);
        (self.priority < other.priority) | (self.priority == other.priority) & wins_tie
    }
}

pub(super) struct Heap<K, C>(pub(super) Block<Entry<K, C>>);

impl<K: Cost, C: Cost> Heap<K, C> {
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        let hole = self.0.len();
        self.0.push(entry)?;
        self.rise(hole, entry);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Entry<K, C>> {
        let last = self.0.pop()?;
        let Some(&first) = self.0.first() else { return Some(last) };
        // The last entry belongs near the bottom, so sink the hole all the way without asking.
        let entries = &mut *self.0;
        let (mut hole, mut child) = (0, 1);
        while child < entries.len() {
            if let Some(sibling) = entries.get(child + 1) {
                child += usize::from(sibling.precedes(&entries[child]));
            }
            entries[hole] = entries[child];
            (hole, child) = (child, 2 * child + 1);
        }
        self.rise(hole, last);
        Some(first)
    }

    #[inline(always)]
    fn rise(&mut self, mut hole: usize, entry: Entry<K, C>) {
        let entries = &mut *self.0;
        while hole > 0 && entry.precedes(&entries[(hole - 1) / 2]) {
            entries[hole] = entries[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        entries[hole] = entry;
    }
}
