//! The queue for small whole-number priorities: a stack for each priority and estimate.

use std::fmt;

use super::list::{OpenList, Queued};
use super::stacks::{Stack, Stacks};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};

/// Priorities and estimates from here up are too sparse to scan.
const LIMIT: usize = 256;

/// A stack of nodes for each priority and estimate. Both must be [whole numbers](Cost::bucket)
/// under 256, or `push` gives [`Unsupported`](SearchError::Unsupported). The newest node is the one
/// pushed last.
///
/// ```
/// use statewalk::open::{BucketQueue, OpenList, Queued};
///
/// let mut open = BucketQueue::new();
/// open.push(9, Queued { node: 0, h: 0 })?;
/// open.push(4, Queued { node: 1, h: 0 })?;
/// assert_eq!(open.pop()?, Some((4, Queued { node: 1, h: 0 })));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct BucketQueue<K, C = K> {
    /// By priority.
    rows: Vec<Row<K>>,
    /// No row below this holds anything.
    lowest: usize,
    len: usize,
    /// The buckets of all rows. Each keeps its estimate once for all its nodes.
    buckets: Vec<(C, Stack)>,
    stacks: Stacks,
}

#[derive(Clone, Copy)]
struct Row<K> {
    priority: K,
    /// Where its buckets begin, by estimate, and how many it has.
    first: u32,
    width: u16,
    /// No bucket below this holds anything.
    lowest: u16,
    len: u32,
}

impl<K: Cost, C: Cost> BucketQueue<K, C> {
    /// An empty queue.
    pub fn new() -> Self {
        let (rows, buckets) = (Vec::new(), Vec::new());
        Self { rows, lowest: usize::MAX, len: 0, buckets, stacks: Stacks::new() }
    }

    /// Whether it can hold an entry with this priority and estimate.
    #[inline(always)]
    pub fn can_hold(priority: K, h: C) -> bool {
        Self::place(priority, h).is_some()
    }

    #[inline(always)]
    pub(super) fn place(priority: K, h: C) -> Option<(usize, usize)> {
        priority.bucket().zip(h.bucket()).filter(|&(row, column)| row | column < LIMIT)
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.buckets.clear();
        self.stacks.clear();
        (self.lowest, self.len) = (usize::MAX, 0);
    }

    /// The highest priority that is queued.
    pub(super) fn highest(&self) -> Option<K> {
        self.rows.iter().rfind(|row| row.len > 0).map(|row| row.priority)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn insert(
        &mut self,
        (row_index, column): (usize, usize),
        priority: K,
        queued: Queued<C>,
    ) -> Result<(), StopReason> {
        if self.rows.get(row_index).is_none_or(|row| column >= row.width.into()) {
            self.extend_to(row_index, column, priority);
        }
        let row = &mut self.rows[row_index];
        let (h, stack) = &mut self.buckets[row.first as usize + column];
        *h = queued.h;
        self.stacks.push(stack, queued.node)?;
        (row.lowest, row.len) = (row.lowest.min(column as u16), row.len + 1);
        (self.lowest, self.len) = (self.lowest.min(row_index), self.len + 1);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take(&mut self) -> Option<(K, Queued<C>)> {
        while self.rows.get(self.lowest)?.len == 0 {
            self.lowest += 1;
        }
        let row = &mut self.rows[self.lowest];
        loop {
            let (h, stack) = &mut self.buckets[row.first as usize + usize::from(row.lowest)];
            if let Some(node) = self.stacks.pop(stack) {
                (row.len, self.len) = (row.len - 1, self.len - 1);
                if row.len == 0 {
                    row.lowest = u16::MAX;
                }
                return Some((row.priority, Queued { node, h: *h }));
            }
            row.lowest += 1;
        }
    }

    /// Every entry, in the order it would be taken.
    pub(super) fn iter(&self) -> impl Iterator<Item = Queued<C>> {
        let buckets = |row: &Row<K>| &self.buckets[row.first as usize..][..row.width.into()];
        let buckets = self.rows.iter().flat_map(buckets);
        buckets.flat_map(|&(h, stack)| self.stacks.iter(stack).map(move |node| Queued { node, h }))
    }

    /// Moves a row to the end of the buckets, with more of them than is asked for.
    #[inline(never)]
    fn extend_to(&mut self, row: usize, column: usize, priority: K) {
        if row >= self.rows.len() {
            let empty = Row { priority, first: 0, width: 0, lowest: u16::MAX, len: 0 };
            self.rows.resize(row + 8, empty);
        }
        if self.buckets.is_empty() {
            self.buckets.reserve(80);
        }
        let (row, first) = (&mut self.rows[row], self.buckets.len());
        let width = (column + 4).max(2 * usize::from(row.width));
        self.buckets
            .extend_from_within(row.first as usize..row.first as usize + row.width as usize);
        self.buckets.resize(first + width, (C::ZERO, Stack::EMPTY));
        (row.priority, row.first, row.width) = (priority, first as u32, width as u16);
    }
}

impl<K: Cost, C: Cost> OpenList<C> for BucketQueue<K, C> {
    type Priority = K;

    #[inline(always)]
    fn push(&mut self, priority: K, queued: Queued<C>) -> Result<(), SearchError> {
        let Some(place) = Self::place(priority, queued.h) else {
            return Err(SearchError::Unsupported(format!(
                "a bucket queue takes whole numbers under {LIMIT}, \
                 but was given the priority {priority:?} and the estimate {:?}",
                queued.h
            )));
        };
        Ok(self.insert(place, priority, queued)?)
    }

    #[inline(always)]
    fn pop(&mut self) -> Result<Option<(K, Queued<C>)>, SearchError> {
        Ok(self.take())
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.stacks.bytes() + self.buckets.capacity() * size_of::<(C, Stack)>()
    }

    #[inline(always)]
    fn pop_tie(&mut self, priority: K) -> Option<Queued<C>> {
        self.rows.get(self.lowest).filter(|row| row.len > 0 && row.priority == priority)?;
        self.take().map(|(_, queued)| queued)
    }
}

impl<K: Cost, C: Cost> Default for BucketQueue<K, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, C> fmt::Debug for BucketQueue<K, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BucketQueue").finish_non_exhaustive()
    }
}
