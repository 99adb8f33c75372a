//! The queue for priorities that can only be compared.

use std::cmp::Ordering;
use std::{collections, fmt};

use super::list::{OpenList, Queued};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};

/// The greatest is taken first.
#[derive(Clone, Copy)]
pub(super) struct Entry<K, C> {
    /// Rounded.
    pub(super) priority: K,
    pub(super) queued: Queued<C>,
}

impl<K: Cost, C: Cost> Entry<K, C> {
    #[inline(always)]
    pub(super) fn new(priority: K, queued: Queued<C>) -> Self {
        Self { priority: priority.rounded(), queued }
    }

    #[inline(always)]
    pub(super) fn comes_before(&self, other: &Self) -> bool {
        let (own, others) = (self.queued, other.queued);
        let wins_tie = (own.h < others.h) | (own.h == others.h) & (own.node > others.node);
        (self.priority < other.priority) | (self.priority == other.priority) & wins_tie
    }
}

impl<K: Cost, C: Cost> Ord for Entry<K, C> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.comes_before(other).cmp(&other.comes_before(self))
    }
}

impl<K: Cost, C: Cost> PartialOrd for Entry<K, C> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
    /// What the standard heap asks.
    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        !self.comes_before(other)
    }
}

impl<K: Cost, C: Cost> PartialEq for Entry<K, C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<K: Cost, C: Cost> Eq for Entry<K, C> {}

/// The standard binary heap as an open list, growing in steps small enough for a memory limit.
///
/// ```
/// use statewalk::open::{BinaryHeap, OpenList, Queued};
///
/// let mut open = BinaryHeap::new();
/// open.push((2, 0), Queued { node: 0, h: 0 })?;
/// open.push((1, 7), Queued { node: 1, h: 0 })?;
/// assert_eq!(open.pop()?, Some(((1, 7), Queued { node: 1, h: 0 })));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct BinaryHeap<K, C = K>(pub(super) collections::BinaryHeap<Entry<K, C>>);

impl<K: Cost, C: Cost> BinaryHeap<K, C> {
    /// An empty heap.
    pub fn new() -> Self {
        Self(collections::BinaryHeap::new())
    }

    pub(super) fn insert(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        if self.0.len() == self.0.capacity() {
            let more = (self.0.len() / 4).max(32);
            self.0.try_reserve_exact(more).map_err(|_| StopReason::Memory)?;
        }
        self.0.push(entry);
        Ok(())
    }
}

impl<K: Cost, C: Cost> OpenList<C> for BinaryHeap<K, C> {
    type Priority = K;

    fn push(&mut self, priority: K, queued: Queued<C>) -> Result<(), SearchError> {
        Ok(self.insert(Entry::new(priority, queued))?)
    }

    fn pop(&mut self) -> Result<Option<(K, Queued<C>)>, SearchError> {
        Ok(self.0.pop().map(|entry| (entry.priority, entry.queued)))
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<Entry<K, C>>()
    }

    fn pop_tie(&mut self, priority: K) -> Option<Queued<C>> {
        self.0.peek().filter(|next| next.priority == priority)?;
        self.0.pop().map(|entry| entry.queued)
    }
}

impl<K: Cost, C: Cost> Default for BinaryHeap<K, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, C> fmt::Debug for BinaryHeap<K, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BinaryHeap").finish_non_exhaustive()
    }
}
