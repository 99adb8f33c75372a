//! The queue for large and fractional priorities: a radix heap behind a short sorted list.
//!
//! Entries whose key is at most the *horizon* are near, and kept in exact order. The others wait
//! unsorted, in the bucket of the first digit where their key passes the horizon. Keys that mostly
//! rise thus cost a few moves each, and any others still come out right.

use std::{fmt, mem};

use super::heap::{BinaryHeap, Entry};
use super::list::{OpenList, Queued};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::platform::Block;
use crate::store::NodeId;

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
/// How many entries an insertion into the front may move.
const REACH: usize = 32;
/// So few entries are sorted faster than they are filed again.
const FEW: usize = 32;
/// Filing this many entries anew costs about as much as setting the levels up.
const WORTH_LEVELS: usize = 384;
/// An emptied bucket keeps no more memory than this.
const KEPT_BYTES: usize = 16 << 10;
/// How many entries one call of `prepare` files.
const FILED_AT_ONCE: usize = 4096;

/// A radix heap that files entries by [`Cost::sort_key`] and orders the nearest by the priority
/// itself. Entries with no key, or whose priorities fall, wait in a [`BinaryHeap`].
///
/// ```
/// use statewalk::open::{RadixHeap, OpenList, Queued};
///
/// let mut open = RadixHeap::new();
/// open.push(2.5, Queued { node: 0, h: 0 })?;
/// open.push(0.5, Queued { node: 1, h: 0 })?;
/// assert_eq!(open.pop()?, Some((0.5, Queued { node: 1, h: 0 })));
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct RadixHeap<K, C = K> {
    /// Near entries, sorted so that the next is last. Most new ones belong close to that end.
    front: Block<Entry<K, C>>,
    /// Near entries that belong too deep in `front`.
    overflow: BinaryHeap<K, C>,
    horizon: u64,
    /// The one bucket of a search that is too small yet to be worth `levels`.
    only_bucket: Block<Entry<K, C>>,
    /// How many entries have been taken from it to be filed anew.
    refiled: usize,
    /// By the place of the digit, lowest first.
    levels: Vec<Level<K, C>>,
    /// A bit for each level that holds anything.
    occupied: u32,
    /// The bucket that the horizon last moved into, and how much of it has been filed anew.
    opened: Block<Entry<K, C>>,
    filed: usize,
    /// The memory of the buckets, `opened` included.
    bucket_bytes: usize,
}

struct Level<K, C> {
    /// By digit.
    buckets: [Block<Entry<K, C>>; DIGITS],
    lowest_keys: [u64; DIGITS],
    /// A bit for each bucket that holds anything.
    occupied: u64,
}

impl<K: Cost, C: Cost> OpenList<C> for RadixHeap<K, C> {
    type Priority = K;

    #[inline(always)]
    fn push(&mut self, priority: K, queued: Queued<C>) -> Result<(), SearchError> {
        Ok(self.insert(Entry::new(priority, queued))?)
    }

    #[inline(always)]
    fn pop(&mut self) -> Result<Option<(K, Queued<C>)>, SearchError> {
        while self.needs_refiling() {
            self.refile(&|_| true)?;
        }
        Ok(self.take().map(|entry| (entry.priority, entry.queued)))
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.front.bytes() + self.overflow.bytes() + self.bucket_bytes
    }

    #[inline(always)]
    fn pop_tie(&mut self, priority: K) -> Option<Queued<C>> {
        let next = if self.overflow_is_next() { self.overflow.0.peek() } else { self.front.last() };
        next.filter(|next| next.priority == priority)?;
        self.take().map(|entry| entry.queued)
    }

    #[inline(always)]
    fn prepare(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<bool, SearchError> {
        if self.needs_refiling() {
            self.refile(&is_live)?;
            return Ok(self.needs_refiling());
        }
        Ok(false)
    }
}

impl<K: Cost, C: Cost> RadixHeap<K, C> {
    /// An empty heap.
    pub fn new() -> Self {
        Self {
            front: Block::new(),
            overflow: BinaryHeap::new(),
            horizon: 0,
            only_bucket: Block::new(),
            refiled: 0,
            levels: Vec::new(),
            occupied: 0,
            opened: Block::new(),
            filed: 0,
            bucket_bytes: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.front.clear();
        self.overflow.0.clear();
        self.opened.clear();
        self.only_bucket.clear();
        for level in self.levels.iter_mut().filter(|level| level.occupied != 0) {
            level.buckets.iter_mut().for_each(Block::clear);
            (level.lowest_keys, level.occupied) = ([u64::MAX; DIGITS], 0);
        }
        (self.horizon, self.refiled, self.occupied, self.filed) = (0, 0, 0, 0);
    }

    /// Every entry, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Entry<K, C>> {
        let buckets = self.levels.iter().flat_map(|level| &level.buckets).map(|bucket| &**bucket);
        let lists = buckets.chain([&self.opened[self.filed..], &*self.only_bucket, &*self.front]);
        lists.flatten().chain(&self.overflow.0).copied()
    }

    #[inline(always)]
    fn needs_refiling(&self) -> bool {
        let is_drained = self.front.is_empty() && self.overflow.0.is_empty();
        (is_drained && (self.occupied != 0 || !self.only_bucket.is_empty()))
            || !self.opened.is_empty()
    }

    #[inline(always)]
    fn take(&mut self) -> Option<Entry<K, C>> {
        if self.overflow_is_next() { self.overflow.0.pop() } else { self.front.pop() }
    }

    #[inline(always)]
    fn overflow_is_next(&self) -> bool {
        let lowest = self.overflow.0.peek();
        lowest.is_some_and(|lowest| self.front.last().is_none_or(|last| lowest.comes_before(last)))
    }

    #[inline(always)]
    fn insert(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        let key = entry.priority.sort_key();
        if key > self.horizon { self.push_far(key, entry) } else { self.push_near(entry) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_near(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        let mut hole = self.front.len();
        if hole > REACH && self.front[hole - REACH].comes_before(&entry) {
            return self.push_deep(entry.priority, entry.queued);
        }
        self.front.push(entry)?;
        let front = &mut *self.front;
        while hole > 0 && front[hole - 1].comes_before(&entry) {
            front[hole] = front[hole - 1];
            hole -= 1;
        }
        front[hole] = entry;
        Ok(())
    }

    /// Takes the entry in parts, which fit registers. Passed whole, every entry would be built in
    /// memory and read straight back, and that stalls the processor.
    #[inline(never)]
    fn push_deep(&mut self, priority: K, queued: Queued<C>) -> Result<(), StopReason> {
        self.overflow.insert(Entry { priority, queued })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_far(&mut self, key: u64, entry: Entry<K, C>) -> Result<(), StopReason> {
        if self.refiled < WORTH_LEVELS {
            return self.only_bucket.push_counting(entry, &mut self.bucket_bytes);
        }
        let place = (key ^ self.horizon).ilog2() / DIGIT_BITS;
        let digit = (key >> (place * DIGIT_BITS)) as usize % DIGITS;
        if place as usize >= self.levels.len() {
            self.add_levels(place as usize + 1);
        }
        let level = &mut self.levels[place as usize];
        self.occupied |= 1 << place;
        level.occupied |= 1 << digit;
        level.lowest_keys[digit] = key.min(level.lowest_keys[digit]);
        level.buckets[digit].push_counting(entry, &mut self.bucket_bytes)
    }

    /// Files entries of the lowest bucket anew.
    #[inline(never)]
    fn refile(&mut self, is_live: &impl Fn(NodeId) -> bool) -> Result<(), StopReason> {
        if self.opened.is_empty() {
            self.open_lowest_bucket();
        }
        let end = self.opened.len().min(self.filed + FILED_AT_ONCE);
        for index in self.filed..end {
            let entry = self.opened[index];
            let key = entry.priority.sort_key();
            if key > self.horizon {
                self.push_far(key, entry)?;
            } else if is_live(entry.queued.node) {
                self.push_near(entry)?;
            }
        }
        self.filed = end;
        if end == self.opened.len() {
            self.opened.clear();
            self.filed = 0;
            if self.opened.bytes() > KEPT_BYTES {
                self.bucket_bytes -= mem::take(&mut self.opened).bytes();
            }
        }
        Ok(())
    }

    /// Moves the horizon into the lowest bucket. The other buckets stay right, as the horizon keeps
    /// every digit above this bucket's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open_lowest_bucket(&mut self) {
        if self.occupied == 0 {
            mem::swap(&mut self.opened, &mut self.only_bucket);
            self.refiled += self.opened.len();
            self.horizon = self.opened_keys().min().unwrap_or(self.horizon);
        } else {
            let level = &mut self.levels[self.occupied.trailing_zeros() as usize];
            let digit = level.occupied.trailing_zeros() as usize;
            mem::swap(&mut self.opened, &mut level.buckets[digit]);
            self.horizon = mem::replace(&mut level.lowest_keys[digit], u64::MAX);
            level.occupied &= level.occupied - 1;
            if level.occupied == 0 {
                self.occupied &= self.occupied - 1;
            }
        }
        if self.opened.len() <= FEW {
            self.horizon = self.opened_keys().fold(0, u64::max);
        }
    }

    fn opened_keys(&self) -> impl Iterator<Item = u64> {
        self.opened.iter().map(|entry| entry.priority.sort_key())
    }

    #[cold]
    fn add_levels(&mut self, count: usize) {
        self.levels.resize_with(count, || Level {
            buckets: [const { Block::new() }; DIGITS],
            lowest_keys: [u64::MAX; DIGITS],
            occupied: 0,
        });
    }
}

impl<K: Cost, C: Cost> Default for RadixHeap<K, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, C> fmt::Debug for RadixHeap<K, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RadixHeap").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn push(queue: &mut RadixHeap<u64>, key: u64, node: NodeId) {
        queue.push(key, Queued { node, h: 0 }).unwrap();
    }

    #[test]
    fn a_large_bucket_is_filed_in_steps_that_lose_no_live_entry_and_no_byte() {
        const ENTRIES: NodeId = 3 * FILED_AT_ONCE as NodeId;
        let key = |node| if node == 0 { 0 } else { (1 << 30) + u64::from(node % 4) };
        let mut queue = RadixHeap::new();
        (0..ENTRIES).for_each(|node| push(&mut queue, key(node), node));
        assert_eq!(queue.take().map(|entry| entry.priority), Some(0));

        let mut steps = 0;
        while queue.prepare(|_| true).unwrap() {
            steps += 1;
            assert_eq!(queue.iter().count(), ENTRIES as usize - 1);
        }
        assert_eq!(steps, 2);

        let buckets = queue.levels.iter().flat_map(|level| &level.buckets);
        let held: usize = buckets
            .chain([&queue.opened, &queue.only_bucket, &queue.front])
            .map(Block::bytes)
            .sum();
        assert_eq!((queue.bytes(), queue.opened.bytes()), (held + queue.overflow.bytes(), 0));
    }

    #[test]
    fn entries_that_belong_deep_among_the_near_ones_count_towards_memory() {
        let mut queue = RadixHeap::new();
        // Among equal keys the oldest node comes last, so each of these belongs at the far end.
        (0..1000).rev().for_each(|node| push(&mut queue, 0, node));
        assert!((1000..2000).contains(&(queue.bytes() / size_of::<Entry<u64, u64>>())));
        assert!((0..1000).rev().all(|node| queue.take().unwrap().queued.node == node));
    }
}
