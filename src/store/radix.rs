//! The queue for large and fractional priorities: a radix heap behind a short sorted list.
//!
//! Entries whose key is at most the *horizon* are near, and kept in exact order. The others wait
//! unsorted, in the bucket of the first digit where their key passes the horizon. Keys that mostly
//! rise thus cost a few moves each, and any others still come out right.

use std::cmp::{Ordering, Reverse};
use std::mem;

use super::Queued;
use super::heap::Heap;
use super::stacks::{Stack, Stacks};
use crate::platform::Block;
use crate::{Cost, StopReason};

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
const EMPTY_BUCKET: (Stack, u64) = (Stack::EMPTY, u64::MAX);

#[derive(Clone, Copy)]
pub(super) struct Entry<C> {
    pub(super) key: u64,
    pub(super) queued: Queued<C>,
}

impl<C: Cost> Ord for Entry<C> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        let tie = |entry: &Self| (entry.queued.h.sort_key(), Reverse(entry.queued.node));
        self.key.cmp(&other.key).then_with(|| tie(self).cmp(&tie(other)))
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
    levels: Vec<Level>,
    /// A bit for each level that holds anything.
    occupied: u32,
    /// What is left of the bucket that the horizon last moved into.
    unfiled: Stack,
    stacks: Stacks<Entry<C>, 16>,
}

#[derive(Clone)]
struct Level {
    /// By digit: the entries and their lowest key.
    buckets: [(Stack, u64); DIGITS],
    /// A bit for each bucket that holds anything.
    occupied: u64,
}

impl<C> RadixQueue<C> {
    /// How many entries an insertion into `front` may move.
    const REACH: usize = 32;
    /// How many entries one call of [`prepare`](Self::prepare) files.
    const FILED_AT_ONCE: usize = 4096;

    pub(super) fn new() -> Self {
        Self {
            front: Block::new(),
            overflow: Heap::new(),
            horizon: u64::MAX,
            levels: Vec::new(),
            occupied: 0,
            unfiled: Stack::EMPTY,
            stacks: Stacks::new(),
        }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.front.bytes() + self.overflow.bytes() + self.stacks.bytes()
    }

    pub(super) fn clear(&mut self) {
        self.front.clear();
        self.overflow.clear();
        self.levels.clear();
        self.stacks.clear();
        (self.horizon, self.occupied, self.unfiled) = (u64::MAX, 0, Stack::EMPTY);
    }
}

impl<C: Cost> RadixQueue<C> {
    /// Adds an entry whose key is below `u64::MAX`.
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry<C>) -> Result<(), StopReason> {
        if entry.key > self.horizon { self.push_far(entry) } else { self.push_near(entry) }
    }

    /// Does a bounded part of the work that the next [`pop`](Self::pop) needs, and returns whether
    /// more is left.
    #[inline(always)]
    pub(super) fn prepare(&mut self) -> Result<bool, StopReason> {
        let is_drained =
            self.front.is_empty() && self.occupied != 0 && self.overflow.peek().is_none();
        if is_drained || !self.unfiled.is_empty() {
            self.refile()?;
            return Ok(!self.unfiled.is_empty());
        }
        Ok(false)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<Option<Entry<C>>, StopReason> {
        while self.prepare()? {}
        Ok(if self.overflow_is_next() { self.overflow.pop() } else { self.front.pop() })
    }

    /// Whether the next entry has `key`, which the last one had.
    #[inline(always)]
    pub(super) fn has_tie(&self, key: u64) -> bool {
        let next = if self.overflow_is_next() { self.overflow.peek() } else { self.front.last() };
        next.is_some_and(|next| next.key == key)
    }

    /// Every entry, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Entry<C>> {
        let buckets = self.levels.iter().flat_map(|level| &level.buckets).map(|bucket| bucket.0);
        let far = buckets.chain([self.unfiled]).flat_map(|stack| self.stacks.iter(stack));
        self.front.iter().copied().chain(self.overflow.iter()).chain(far)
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
            return self.push_deep(entry);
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

    #[inline(never)]
    fn push_deep(&mut self, entry: Entry<C>) -> Result<(), StopReason> {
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
        let (stack, lowest) = &mut level.buckets[digit];
        *lowest = entry.key.min(*lowest);
        self.stacks.push(stack, entry)
    }

    /// Moves the horizon into the lowest bucket and files that bucket's entries anew. The other
    /// buckets stay right, as the horizon keeps every digit above this bucket's.
    #[inline(never)]
    fn refile(&mut self) -> Result<(), StopReason> {
        let mut stack = self.unfiled;
        if stack.is_empty() {
            let level = &mut self.levels[self.occupied.trailing_zeros() as usize];
            let bucket = &mut level.buckets[level.occupied.trailing_zeros() as usize];
            (stack, self.horizon) = mem::replace(bucket, EMPTY_BUCKET);
            level.occupied &= level.occupied - 1;
            if level.occupied == 0 {
                self.occupied &= self.occupied - 1;
            }
            // A few entries are sorted faster than they are filed again.
            if let Some(entries) = self.stacks.only_chunk(stack) {
                self.horizon = entries.iter().fold(0, |highest, entry| entry.key.max(highest));
            }
        }
        for _ in 0..Self::FILED_AT_ONCE {
            let Some(entry) = self.stacks.pop(&mut stack) else { break };
            self.push(entry)?;
        }
        self.unfiled = stack;
        Ok(())
    }

    #[cold]
    fn add_levels(&mut self, count: usize) {
        self.levels.resize(count, Level { buckets: [EMPTY_BUCKET; DIGITS], occupied: 0 });
    }
}
