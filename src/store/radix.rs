//! The queue for large and fractional priorities: a radix heap behind a small binary heap.
//!
//! Entries whose sort key is at most the *horizon* are kept in exact order in the binary heap.
//! The others wait unsorted, in the bucket of the first digit where their key passes the horizon.
//! Priorities that mostly rise thus cost a few moves each, and any others still come out right.

use std::cmp::Ordering;
use std::mem;

use super::heap::{Entry, Heap};
use super::stacks::{Stack, Stacks};
use crate::platform::Block;
use crate::{Cost, StopReason};

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;

pub(super) struct RadixQueue<K, C> {
    near: Heap<K, C>,
    horizon: u64,
    /// The size at which `near` stops holding everything.
    spill_at: usize,
    /// By the place of the digit, lowest first.
    levels: Vec<Level>,
    /// A bit for each level that holds anything.
    occupied: u32,
    stacks: Stacks<Entry<K, C>, 8>,
}

#[derive(Clone)]
struct Level {
    /// By digit: the entries and their lowest key.
    buckets: [(Stack, u64); DIGITS],
    /// A bit for each bucket that holds anything.
    occupied: u64,
}

const EMPTY_BUCKET: (Stack, u64) = (Stack::EMPTY, u64::MAX);

impl<K, C> RadixQueue<K, C> {
    /// Searches that queue fewer entries than this never set the buckets up.
    const FIRST_SPILL: usize = 32;

    pub(super) const fn new() -> Self {
        Self {
            near: Heap(Block::new()),
            horizon: u64::MAX,
            spill_at: Self::FIRST_SPILL,
            levels: Vec::new(),
            occupied: 0,
            stacks: Stacks::new(),
        }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.near.0.bytes() + self.stacks.bytes()
    }

    pub(super) fn clear(&mut self) {
        self.near.0.clear();
        self.levels.clear();
        self.stacks.clear();
        (self.horizon, self.spill_at, self.occupied) = (u64::MAX, Self::FIRST_SPILL, 0);
    }
}

impl<K: Cost, C: Cost> RadixQueue<K, C> {
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        self.file(entry)?;
        if self.near.0.len() == self.spill_at { self.spill() } else { Ok(()) }
    }

    /// Takes up to `most` entries of the lowest priority.
    #[inline(always)]
    pub(super) fn take(
        &mut self,
        most: usize,
        mut each: impl FnMut(Entry<K, C>),
    ) -> Result<(), StopReason> {
        if self.near.0.is_empty() && self.occupied != 0 {
            self.advance_horizon()?;
        }
        for _ in 0..most {
            let Some(entry) = self.near.pop() else { break };
            each(entry);
            if self.near.0.first().is_none_or(|next| next.priority != entry.priority) {
                break;
            }
        }
        Ok(())
    }

    /// Every entry, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Entry<K, C>> {
        let buckets = self.levels.iter().flat_map(|level| &level.buckets);
        self.near.0.iter().copied().chain(buckets.flat_map(|&(stack, _)| self.stacks.iter(stack)))
    }

    /// Every entry, in the order it would be taken.
    pub(super) fn sorted(&self) -> Vec<Entry<K, C>> {
        let mut entries: Vec<_> = self.iter().collect();
        let order = |left: &Entry<K, C>, right: &Entry<K, C>| -> Ordering {
            right.precedes(left).cmp(&left.precedes(right))
        };
        entries.sort_unstable_by(order);
        entries
    }

    #[inline(always)]
    fn file(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        let key = entry.priority.sort_key();
        if key <= self.horizon {
            return self.near.push(entry);
        }
        let place = (key ^ self.horizon).ilog2() / DIGIT_BITS;
        let digit = (key >> (place * DIGIT_BITS)) as usize % DIGITS;
        if place as usize >= self.levels.len() {
            self.add_levels(place as usize + 1);
        }
        let level = &mut self.levels[place as usize];
        self.occupied |= 1 << place;
        level.occupied |= 1 << digit;
        let (stack, lowest) = &mut level.buckets[digit];
        *lowest = key.min(*lowest);
        self.stacks.push(stack, entry)
    }

    /// Moves the horizon into the lowest bucket and files that bucket's entries anew. The other
    /// buckets stay right, as the horizon keeps every digit above this bucket's.
    #[inline(never)]
    fn advance_horizon(&mut self) -> Result<(), StopReason> {
        let level = &mut self.levels[self.occupied.trailing_zeros() as usize];
        let bucket = &mut level.buckets[level.occupied.trailing_zeros() as usize];
        let (mut stack, lowest) = mem::replace(bucket, EMPTY_BUCKET);
        level.occupied &= level.occupied - 1;
        if level.occupied == 0 {
            self.occupied &= self.occupied - 1;
        }
        self.horizon = lowest;
        // A few entries are sorted faster than they are filed again.
        let is_few = self.stacks.is_one_chunk(stack);
        while let Some(entry) = self.stacks.pop(&mut stack) {
            if is_few {
                self.horizon = self.horizon.max(entry.priority.sort_key());
            }
            self.file(entry)?;
        }
        Ok(())
    }

    /// Brings the horizon down from infinity to the lowest key.
    #[cold]
    fn spill(&mut self) -> Result<(), StopReason> {
        let entries = self.near.0.to_vec();
        self.near.0.clear();
        (self.horizon, self.spill_at) = (entries[0].priority.sort_key(), usize::MAX);
        entries.into_iter().try_for_each(|entry| self.file(entry))
    }

    #[cold]
    fn add_levels(&mut self, count: usize) {
        self.levels.resize(count, Level { buckets: [EMPTY_BUCKET; DIGITS], occupied: 0 });
    }
}
