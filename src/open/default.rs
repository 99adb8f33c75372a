//! The open list that picks its queue by the priorities it is given.

use std::fmt;

use super::buckets::BucketQueue;
use super::list::{OpenList, Queued};
use super::radix::RadixHeap;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::store::NodeId;

/// A [`BucketQueue`] for the entries that fit one, and a [`RadixHeap`] for the rest. The built-in
/// strategies use it.
///
/// ```
/// use statewalk::open::{DefaultOpenList, OpenList, Queued};
///
/// let mut open = DefaultOpenList::new();
/// open.push(1000, Queued { node: 0, h: 0 })?;
/// open.push(3, Queued { node: 1, h: 0 })?;
/// assert_eq!(open.pop()?, Some((3, Queued { node: 1, h: 0 })));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct DefaultOpenList<K, C = K> {
    /// All its priorities are below `least_other`.
    small: BucketQueue<K, C>,
    others: RadixHeap<K, C>,
    /// The least priority that `others` has held.
    least_other: K,
}

impl<K: Cost, C: Cost> DefaultOpenList<K, C> {
    /// An empty list.
    pub fn new() -> Self {
        Self { small: BucketQueue::new(), others: RadixHeap::new(), least_other: K::INFINITY }
    }

    /// Empties the list, keeping its memory.
    pub fn clear(&mut self) {
        self.small.clear();
        self.others.clear();
        self.least_other = K::INFINITY;
    }

    /// Every entry, in no order.
    pub fn iter(&self) -> impl Iterator<Item = Queued<C>> {
        self.small.iter().chain(self.others.iter().map(|entry| entry.queued))
    }

    /// Every entry, in the order it would be taken.
    pub fn to_sorted_vec(&self) -> Vec<Queued<C>> {
        let mut others: Vec<_> = self.others.iter().collect();
        others.sort_unstable();
        self.small.iter().chain(others.iter().rev().map(|entry| entry.queued)).collect()
    }

    #[inline(always)]
    fn has_small(&self) -> bool {
        K::ZERO.bucket().is_some() && !self.small.is_empty()
    }

    /// Lets `others` take a priority below all it has held. Where only some costs are whole
    /// numbers, the buckets may hold higher ones, and must then be emptied into it.
    #[inline(never)]
    fn lower_least_other(&mut self, priority: K) -> Result<(), SearchError> {
        self.least_other = priority;
        if self.small.highest().is_some_and(|highest| highest >= priority) {
            while let Some((priority, queued)) = self.small.take() {
                if priority < self.least_other {
                    self.least_other = priority;
                }
                self.others.push(priority, queued)?;
            }
        }
        Ok(())
    }
}

impl<K: Cost, C: Cost> OpenList<C> for DefaultOpenList<K, C> {
    type Priority = K;

    #[inline(always)]
    fn push(&mut self, priority: K, queued: Queued<C>) -> Result<(), SearchError> {
        // For floats this is known to be false, and the buckets are compiled away.
        if K::ZERO.bucket().is_some() && priority < self.least_other {
            match BucketQueue::place(priority, queued.h) {
                Some(place) => return Ok(self.small.insert(place, priority, queued)?),
                None => self.lower_least_other(priority)?,
            }
        }
        self.others.push(priority, queued)
    }

    #[inline(always)]
    fn pop(&mut self) -> Result<Option<(K, Queued<C>)>, SearchError> {
        if self.has_small() { self.small.pop() } else { self.others.pop() }
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.small.bytes() + self.others.bytes()
    }

    #[inline(always)]
    fn pop_tie(&mut self, priority: K) -> Option<Queued<C>> {
        if self.has_small() { self.small.pop_tie(priority) } else { self.others.pop_tie(priority) }
    }

    #[inline(always)]
    fn prepare(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<bool, SearchError> {
        if self.has_small() { Ok(false) } else { self.others.prepare(is_live) }
    }
}

impl<K: Cost, C: Cost> Default for DefaultOpenList<K, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, C> fmt::Debug for DefaultOpenList<K, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DefaultOpenList").finish_non_exhaustive()
    }
}
