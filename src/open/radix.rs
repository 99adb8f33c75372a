//! The queue for any priorities: a radix heap behind a short sorted list.
//!
//! Entries whose [key](Cost::sort_key) is at most the *horizon* are *near*, and are kept in exact
//! order. The others are *far*, and wait unsorted, in the bucket of the highest digit in which
//! their key differs from the horizon. So keys that mostly rise cost a few moves each, and all
//! others still come out in order.

use std::collections::BinaryHeap;
use std::mem;

use super::entry::Entry;
use super::list::{NodeId, Queued};
use crate::cost::Cost;
use crate::error::StopReason;
use crate::platform::Block;

const LISTS: usize = 4;
const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
/// How many entries an insertion into the front may move.
const REACH: usize = 32;
/// Up to this many entries are sorted faster than they are moved to lower buckets.
const FEW: u32 = 16;
/// How many entries one call of `refill` moves, so that limits can be checked in between.
const MOVED_AT_ONCE: u32 = 4096;
/// The end of a list of links.
const END: u32 = u32::MAX;

pub(super) struct RadixHeap<K, C> {
    /// Near entries, sorted so that the next is last. Most new ones belong close to that end.
    front: Block<Entry<K, C>>,
    /// Near entries that belong too deep in `front`.
    deep: BinaryHeap<Entry<K, C>>,
    horizon: u64,
    /// One level for each digit position, lowest first. `occupied` has a bit for each level that
    /// has entries.
    levels: Vec<Level>,
    occupied: u32,
    /// The far entries. Each bucket is a linked list of them, and so are the unused links.
    links: Block<Link<K, C>>,
    unused: u32,
    /// What is left of the bucket that the horizon last moved into.
    opened: Bucket,
}

#[derive(Clone)]
struct Level {
    /// One bucket for each digit value. `occupied` has a bit for each bucket that has entries.
    buckets: [Bucket; DIGITS],
    occupied: u64,
}

#[derive(Clone, Copy)]
struct Bucket {
    lowest_key: u64,
    /// Entries go to these lists in turn, so that the cache misses of emptying them overlap.
    firsts: [u32; LISTS],
    len: u32,
}

const EMPTY: Bucket = Bucket { lowest_key: u64::MAX, firsts: [END; LISTS], len: 0 };

struct Link<K, C> {
    entry: Entry<K, C>,
    next: u32,
}

impl<K: Cost, C: Cost> RadixHeap<K, C> {
    #[inline]
    pub(super) fn new() -> Self {
        let (front, deep, levels, links) = Default::default();
        Self { front, deep, horizon: 0, levels, occupied: 0, links, unused: END, opened: EMPTY }
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        let deep = self.deep.capacity() * size_of::<Entry<K, C>>();
        self.front.bytes() + deep + self.links.bytes()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        let key = entry.priority.sort_key();
        // A tiny search needs no buckets.
        if self.levels.is_empty() && self.front.len() < FEW as usize {
            self.horizon = self.horizon.max(key);
        }
        if key <= self.horizon {
            return self.push_near(entry);
        }
        let len = self.links.len();
        let link = match self.links.get_mut(self.unused as usize) {
            Some(link) => {
                link.entry = entry;
                mem::replace(&mut self.unused, link.next)
            }
            None if len == END as usize => return Err(StopReason::Memory),
            None => {
                self.links.push(Link { entry, next: END })?;
                len as u32
            }
        };
        self.file(key, link);
        Ok(())
    }

    /// Whether [`refill`](Self::refill) must come before the next entry is known.
    #[inline]
    pub(super) fn needs_refill(&self) -> bool {
        self.opened.len > 0 || (self.front.is_empty() && self.deep.is_empty() && self.occupied != 0)
    }

    /// The next entry, unless a refill is needed.
    #[inline]
    pub(super) fn peek(&self) -> Option<&Entry<K, C>> {
        if self.is_deep_next() { self.deep.peek() } else { self.front.last() }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Entry<K, C>> {
        if self.is_deep_next() { self.pop_deep() } else { self.front.pop() }
    }

    /// Moves entries of the lowest bucket to the near ones, or to buckets of lower digits.
    pub(super) fn refill(&mut self) -> Result<(), StopReason> {
        let takes_all = self.opened.len == 0 && self.open_lowest_bucket() <= FEW;
        for _ in 0..MOVED_AT_ONCE.min(self.opened.len) {
            self.opened.len -= 1;
            let first = &mut self.opened.firsts[self.opened.len as usize % LISTS];
            let Link { entry, next } = self.links[*first as usize];
            self.links.prefetch(next as usize);
            let (link, key) = (mem::replace(first, next), entry.priority.sort_key());
            if takes_all || key <= self.horizon {
                self.horizon = self.horizon.max(key);
                self.links[link as usize].next = mem::replace(&mut self.unused, link);
                self.push_near(entry)?;
            } else {
                self.file(key, link);
            }
        }
        Ok(())
    }

    pub(super) fn for_each(&self, each: &mut dyn FnMut(Entry<K, C>)) {
        self.front.iter().chain(&self.deep).for_each(|&entry| each(entry));
        let buckets = self.levels.iter().flat_map(|level| &level.buckets);
        for mut link in buckets.chain([&self.opened]).flat_map(|bucket| bucket.firsts) {
            while let Some(&Link { entry, next }) = self.links.get(link as usize) {
                each(entry);
                link = next;
            }
        }
    }

    /// A node that will probably be taken after about `ahead` others.
    #[inline]
    pub(super) fn upcoming(&self, ahead: usize) -> Option<NodeId> {
        Some(self.front.iter().nth_back(ahead)?.queued.node)
    }

    #[inline]
    fn is_deep_next(&self) -> bool {
        let lowest = self.deep.peek();
        lowest.is_some_and(|lowest| self.front.last().is_none_or(|last| lowest.comes_before(last)))
    }

    #[inline(always)]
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

    /// The entry is passed as two arguments, so that it stays in registers.
    #[inline(never)]
    fn push_deep(&mut self, priority: K, queued: Queued<C>) -> Result<(), StopReason> {
        // Small steps of growth suit a memory limit.
        if self.deep.len() == self.deep.capacity() {
            let more = (self.deep.len() / 4).max(32);
            self.deep.try_reserve_exact(more).map_err(|_| StopReason::Memory)?;
        }
        self.deep.push(Entry { priority, queued });
        Ok(())
    }

    #[inline(never)]
    fn pop_deep(&mut self) -> Option<Entry<K, C>> {
        self.deep.pop()
    }

    /// Puts `link` in the bucket of `key`, which is beyond the horizon.
    #[inline(always)]
    fn file(&mut self, key: u64, link: u32) {
        let place = (key ^ self.horizon).ilog2() / DIGIT_BITS;
        let digit = (key >> (place * DIGIT_BITS)) as usize % DIGITS;
        if place as usize >= self.levels.len() {
            add_levels(&mut self.levels, place as usize + 1);
        }
        let level = &mut self.levels[place as usize];
        let bucket = &mut level.buckets[digit];
        let first = &mut bucket.firsts[bucket.len as usize % LISTS];
        self.links[link as usize].next = mem::replace(first, link);
        (bucket.lowest_key, bucket.len) = (bucket.lowest_key.min(key), bucket.len + 1);
        level.occupied |= 1 << digit;
        self.occupied |= 1 << place;
    }

    /// Moves the horizon into the lowest bucket, and returns that bucket's length. The other buckets
    /// stay right, because the horizon keeps every digit above this bucket's.
    fn open_lowest_bucket(&mut self) -> u32 {
        let place = self.occupied.trailing_zeros();
        let level = &mut self.levels[place as usize];
        let digit = level.occupied.trailing_zeros() as usize % DIGITS;
        let bucket = mem::replace(&mut level.buckets[digit], EMPTY);
        level.occupied ^= 1 << digit;
        self.occupied ^= u32::from(level.occupied == 0) << place;
        (self.horizon, self.opened) = (bucket.lowest_key, bucket);
        bucket.len
    }
}

#[cold]
fn add_levels(levels: &mut Vec<Level>, count: usize) {
    levels.resize(count, Level { buckets: [EMPTY; DIGITS], occupied: 0 });
}
