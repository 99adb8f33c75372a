//! The queue for large and fractional priorities: a radix heap behind a short sorted list.
//!
//! Entries whose key is at most the *horizon* are near, and kept in exact order. The others wait
//! unsorted, in the bucket of the first digit where their key passes the horizon. Keys that mostly
//! rise thus cost a few moves each, and any others still come out right.

use std::cmp::Ordering;
use std::mem;

use super::heap::Heap;
use super::{NodeId, Queued};
use crate::platform::Block;
use crate::{Cost, StopReason};

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;

#[derive(Clone, Copy)]
pub(super) struct Entry<C> {
    pub(super) key: u64,
    /// The estimate to the precision of an `f32`, then the node's id inverted: one number that
    /// breaks every tie.
    tie: u64,
    h: C,
}

impl<C: Cost> Entry<C> {
    #[inline(always)]
    pub(super) fn new(key: u64, Queued { node, h }: Queued<C>) -> Self {
        let coarse_h = (h.approx_f64() as f32).abs().to_bits();
        Self { key, tie: u64::from(coarse_h) << 32 | u64::from(!node), h }
    }

    #[inline(always)]
    pub(super) fn queued(self) -> Queued<C> {
        Queued { node: !(self.tie as NodeId), h: self.h }
    }
}

impl<C: Cost> Ord for Entry<C> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |entry: &Self| u128::from(entry.key) << 64 | u128::from(entry.tie);
        rank(self).cmp(&rank(other))
    }
}

order_by_cmp!(Entry);

pub(super) struct RadixQueue<C> {
    /// Near entries, sorted so that the next is last. Most new ones belong close to that end.
    front: Block<Entry<C>>,
    /// Near entries that belong too deep in `front`.
    overflow: Heap<Entry<C>>,
    /// Infinite until `front` is first too long, so that small searches never set buckets up.
    horizon: u64,
    /// By the place of the digit, lowest first.
    levels: Vec<Level<C>>,
    /// A bit for each level that holds anything.
    occupied: u32,
    /// The bucket that the horizon last moved into, and how much of it has been filed anew.
    opened: Block<Entry<C>>,
    filed: usize,
    /// The memory of the buckets, `opened` included.
    bucket_bytes: usize,
}

struct Level<C> {
    /// By digit.
    buckets: [Block<Entry<C>>; DIGITS],
    lowest_keys: [u64; DIGITS],
    /// A bit for each bucket that holds anything.
    occupied: u64,
}

impl<C> RadixQueue<C> {
    /// How many entries an insertion into `front` may move.
    const REACH: usize = 32;
    /// So few entries are sorted faster than they are filed again.
    const FEW: usize = 32;
    /// An emptied bucket keeps no more memory than this.
    const KEPT_BYTES: usize = 16 << 10;
    /// How many entries one call of [`prepare`](Self::prepare) files.
    const FILED_AT_ONCE: usize = 4096;

    pub(super) fn new() -> Self
    where
        C: Cost,
    {
        Self {
            front: Block::new(),
            overflow: Heap::new(),
            horizon: u64::MAX,
            levels: Vec::new(),
            occupied: 0,
            opened: Block::new(),
            filed: 0,
            bucket_bytes: 0,
        }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.front.bytes() + self.overflow.bytes() + self.bucket_bytes
    }

    pub(super) fn clear(&mut self) {
        self.front.clear();
        self.overflow.clear();
        self.opened.clear();
        for level in self.levels.iter_mut().filter(|level| level.occupied != 0) {
            level.buckets.iter_mut().for_each(Block::clear);
            (level.lowest_keys, level.occupied) = ([u64::MAX; DIGITS], 0);
        }
        (self.horizon, self.occupied, self.filed) = (u64::MAX, 0, 0);
    }
}

impl<C: Cost> RadixQueue<C> {
    /// Adds an entry whose key is below `u64::MAX`.
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry<C>) -> Result<(), StopReason> {
        if entry.key > self.horizon { self.push_far(entry) } else { self.push_near(entry) }
    }

    /// Does a bounded part of the work that the next [`pop`](Self::pop) needs, and returns whether
    /// more is left. It may drop entries that are not `is_live`.
    #[inline(always)]
    pub(super) fn prepare(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<bool, StopReason> {
        if self.needs_refiling() {
            self.refile(is_live)?;
            return Ok(self.needs_refiling());
        }
        Ok(false)
    }

    #[inline(always)]
    fn needs_refiling(&self) -> bool {
        let is_drained = self.front.is_empty() && self.overflow.peek().is_none();
        (is_drained && self.occupied != 0) || !self.opened.is_empty()
    }

    /// Takes the next entry, once [`prepare`](Self::prepare) has nothing left to do.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Entry<C>> {
        debug_assert!(!self.needs_refiling());
        if self.overflow_is_next() { self.overflow.pop() } else { self.front.pop() }
    }

    /// Whether the next entry has `key`, which the last one had.
    #[inline(always)]
    pub(super) fn has_tie(&self, key: u64) -> bool {
        let next = if self.overflow_is_next() { self.overflow.peek() } else { self.front.last() };
        next.is_some_and(|next| next.key == key)
    }

    /// Every entry, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Entry<C>> {
        let buckets = self.levels.iter().flat_map(|level| &level.buckets).map(|bucket| &**bucket);
        let lists = buckets.chain([&self.opened[self.filed..], &*self.front]);
        lists.flatten().copied().chain(self.overflow.iter())
    }

    #[inline(always)]
    fn overflow_is_next(&self) -> bool {
        self.overflow
            .peek()
            .is_some_and(|lowest| self.front.last().is_none_or(|last| lowest < last))
    }

    #[inline(always)]
    fn push_near(&mut self, entry: Entry<C>) -> Result<(), StopReason> {
        let mut hole = self.front.len();
        if hole > Self::REACH && self.front[hole - Self::REACH] < entry {
            return self.push_deep(entry.key, entry.queued());
        }
        self.front.push(entry)?;
        let front = &mut *self.front;
        while hole > 0 && front[hole - 1] < entry {
            front[hole] = front[hole - 1];
            hole -= 1;
        }
        front[hole] = entry;
        Ok(())
    }

    /// Takes the entry in parts, which fit registers. Passed whole, every entry would be built in
    /// memory and read straight back, and that stalls the processor.
    #[inline(never)]
    fn push_deep(&mut self, key: u64, queued: Queued<C>) -> Result<(), StopReason> {
        let entry = Entry::new(key, queued);
        if self.horizon < u64::MAX {
            return self.overflow.push(entry);
        }
        // Time to set the buckets up: the horizon comes down to the lowest key.
        let entries = mem::take(&mut self.front);
        self.horizon = entries[entries.len() - 1].key;
        entries.iter().chain([&entry]).try_for_each(|&entry| self.push(entry))
    }

    #[inline(always)]
    fn push_far(&mut self, entry: Entry<C>) -> Result<(), StopReason> {
        let place = (entry.key ^ self.horizon).ilog2() / DIGIT_BITS;
        let digit = (entry.key >> (place * DIGIT_BITS)) as usize % DIGITS;
        if place as usize >= self.levels.len() {
            self.add_levels(place as usize + 1);
        }
        let level = &mut self.levels[place as usize];
        self.occupied |= 1 << place;
        level.occupied |= 1 << digit;
        level.lowest_keys[digit] = entry.key.min(level.lowest_keys[digit]);
        level.buckets[digit].push_counting(entry, &mut self.bucket_bytes)
    }

    /// Files entries of the lowest bucket anew.
    #[inline(never)]
    fn refile(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<(), StopReason> {
        if self.opened.is_empty() {
            self.open_lowest_bucket();
        }
        let end = self.opened.len().min(self.filed + Self::FILED_AT_ONCE);
        for index in self.filed..end {
            let entry = self.opened[index];
            if entry.key > self.horizon {
                self.push_far(entry)?;
            } else if is_live(entry.queued().node) {
                self.push_near(entry)?;
            }
        }
        self.filed = end;
        if end == self.opened.len() {
            self.opened.clear();
            self.filed = 0;
            if self.opened.bytes() > Self::KEPT_BYTES {
                self.bucket_bytes -= mem::take(&mut self.opened).bytes();
            }
        }
        Ok(())
    }

    /// Moves the horizon into the lowest bucket. The other buckets stay right, as the horizon keeps
    /// every digit above this bucket's.
    #[inline(always)]
    fn open_lowest_bucket(&mut self) {
        let level = &mut self.levels[self.occupied.trailing_zeros() as usize];
        let digit = level.occupied.trailing_zeros() as usize;
        mem::swap(&mut self.opened, &mut level.buckets[digit]);
        self.horizon = mem::replace(&mut level.lowest_keys[digit], u64::MAX);
        level.occupied &= level.occupied - 1;
        if level.occupied == 0 {
            self.occupied &= self.occupied - 1;
        }
        if self.opened.len() <= Self::FEW {
            self.horizon = self.opened.iter().fold(0, |highest, entry| entry.key.max(highest));
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn push(queue: &mut RadixQueue<u64>, key: u64, node: NodeId) {
        queue.push(Entry::new(key, Queued { node, h: 0 })).unwrap();
    }

    #[test]
    fn a_large_bucket_is_filed_in_steps_that_lose_no_live_entry_and_no_byte() {
        const ENTRIES: NodeId = 3 * RadixQueue::<u64>::FILED_AT_ONCE as NodeId;
        let key = |node| if node == 0 { 0 } else { (1 << 30) + u64::from(node % 4) };
        let mut queue = RadixQueue::new();
        (0..ENTRIES).for_each(|node| push(&mut queue, key(node), node));
        assert_eq!(queue.pop().map(|entry| entry.key), Some(0));

        let mut steps = 0;
        while queue.prepare(|_| true).unwrap() {
            steps += 1;
            assert_eq!(queue.iter().count(), ENTRIES as usize - 1);
        }
        assert_eq!(steps, 2);

        let buckets = queue.levels.iter().flat_map(|level| &level.buckets);
        let held: usize = buckets.chain([&queue.opened, &queue.front]).map(Block::bytes).sum();
        assert_eq!((queue.bytes(), queue.opened.bytes()), (held + queue.overflow.bytes(), 0));
    }

    #[test]
    fn entries_that_belong_deep_among_the_near_ones_count_towards_memory() {
        let mut queue = RadixQueue::new();
        // Among equal keys the oldest node comes last, so each of these belongs at the far end.
        (0..1000).rev().for_each(|node| push(&mut queue, 7, node));
        assert!((1000..2000).contains(&(queue.bytes() / size_of::<Entry<u64>>())));
        assert!((0..1000).rev().all(|node| queue.pop().unwrap().queued().node == node));
    }
}
