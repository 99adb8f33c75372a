//! The queue for any priorities: a calendar queue (Brown 1988) behind a [`Sorted`] one.
//!
//! The calendar is a ring of buckets, each for an equal range of [keys](Cost::sort_key). An entry
//! waits unsorted in its bucket. When the sorted stack runs empty, the next *group* of 64 buckets
//! moves there. The buckets are so narrow that these entries arrive almost in order.
//!
//! Entries that lie before or beyond the ring go straight to the sorted queue. So the order is exact
//! for any keys, and keys that do not suit the ring cost about as much as in a binary heap.

use std::mem;

use super::entry::Entry;
use super::list::{NodeId, Queued};
use super::rate::Rate;
use super::sorted::Sorted;
use crate::cost::Cost;
use crate::error::StopReason;
use crate::platform::Block;

/// The number of buckets in a group.
const GROUP: usize = u64::BITS as usize;
/// A queue of fewer entries needs no ring.
const FEW: usize = 16;
/// Up to this many groups fit in the cache, so that empty buckets cost almost nothing.
const CACHED_GROUPS: usize = 256;
/// How many entries one call of `prepare` moves, so that limits can be checked in between.
const MOVED_AT_ONCE: usize = 4096;
/// The end of a list. Links are numbered from one, so that zeroed buckets are empty.
const END: u32 = 0;
/// The bit that marks a link as unused.
const UNUSED_BIT: u32 = 1 << 31;

pub(super) struct Calendar<K, C> {
    pub(super) sorted: Sorted<K, C>,
    /// The first link of each bucket. The number of groups is zero or a power of two.
    groups: Block<[u32; GROUP]>,
    /// For each group, a bit for each bucket that has entries.
    occupied: Block<u64>,
    /// A key shifted right by this is the number of its bucket.
    shift: u32,
    /// The number of the ring's first group. Once there is a ring and `prepare` has finished, every
    /// entry on the sorted stack lies before it.
    first_group: u64,
    /// All links, used or not. Each bucket is a list of them.
    links: Block<Link<K, C>>,
    /// The number of used links.
    len: usize,
    /// The first of the list of unused links.
    first_unused: u32,
    /// The first of the list of links that are on their way from the ring to the sorted queue.
    leaving: u32,
    /// The links `1..=last_unmoved` have not yet been moved from the old ring to the new one.
    last_unmoved: u32,
    /// The entries that the heap held when the first ring was made, and that are still to be moved.
    /// After a very wide expansion, the heap holds nearly every entry.
    from_heap: Vec<Entry<K, C>>,
    /// Whether `prepare` is due even if the sorted stack has entries.
    must_prepare: bool,
    /// Whether the system refused memory while entries were being moved. The queue is then unusable.
    pub(super) has_lost_entries: bool,
    rate: Rate<K>,
}

struct Link<K, C> {
    entry: Entry<K, C>,
    /// The number of the next link, with `UNUSED_BIT` set if this one is unused.
    next: u32,
}

impl<K: Cost, C: Cost> Calendar<K, C> {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            sorted: Sorted::new(),
            groups: Block::new(),
            occupied: Block::new(),
            shift: 0,
            first_group: 0,
            links: Block::new(),
            len: 0,
            first_unused: END,
            leaving: END,
            last_unmoved: END,
            from_heap: Vec::new(),
            must_prepare: false,
            has_lost_entries: false,
            rate: Rate::new(),
        }
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        let ring = self.groups.bytes() + self.occupied.bytes() + self.links.bytes();
        ring + self.sorted.bytes() + self.from_heap.capacity() * size_of::<Entry<K, C>>()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        let (bucket, number) = (self.bucket(entry.priority), self.first_unused);
        if !self.covers(bucket) {
            return self.push_outside_ring(entry.priority, entry.queued);
        }
        let Some(link) = self.links.get_mut((number as usize).wrapping_sub(1)) else {
            return self.push_in_new_link(entry.priority, entry.queued);
        };
        (link.entry, self.first_unused, self.len) = (entry, link.next ^ UNUSED_BIT, self.len + 1);
        self.add_to_bucket(bucket, number);
        Ok(())
    }

    /// Whether the next entry is certainly on top of the sorted stack.
    #[inline]
    pub(super) fn is_top_next(&self) -> bool {
        !self.must_prepare && self.sorted.is_top_lowest()
    }

    /// Takes the next entry of the sorted queue.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Entry<K, C>> {
        let Some(entry) = self.sorted.pop_if_heap_is_next() else { return self.sorted.stack.pop() };
        self.must_prepare |= self.rate.count(entry.priority, 1);
        // An empty ring must keep up with the keys, or no entry would ever fall within it.
        if self.len == 0 {
            self.first_group = self.first_group.max(self.group_after(entry.priority));
        }
        Some(entry)
    }

    /// Completes a move of the heap that [`prepare`](Self::prepare) has begun. Until then, the sorted
    /// queue may lack entries that tie with the last one taken.
    #[inline]
    pub(super) fn restore_ties(&mut self) -> Result<(), StopReason> {
        while !self.from_heap.is_empty() {
            self.prepare(&|_| true)?;
        }
        Ok(())
    }

    /// Whether [`prepare`](Self::prepare) must come before the next entry is known.
    #[inline]
    pub(super) fn needs_preparing(&self) -> bool {
        self.must_prepare || (self.sorted.stack.is_empty() && self.len > 0)
    }

    /// Does a bounded part of the work that the next `pop` needs. It may drop entries that are not
    /// live.
    #[inline(never)]
    pub(super) fn prepare(&mut self, is_live: &dyn Fn(NodeId) -> bool) -> Result<(), StopReason> {
        let result = if self.has_lost_entries {
            Err(StopReason::Memory)
        } else if self.last_unmoved != END {
            self.move_to_new_ring()
        } else if !self.from_heap.is_empty() {
            self.move_from_heap()
        } else if self.rate.is_due() && self.leaving == END {
            self.tune()
        } else {
            self.empty_first_group(is_live)
        };
        result.inspect_err(|_| (self.has_lost_entries, self.must_prepare) = (true, true))
    }

    pub(super) fn for_each(&self, each: &mut dyn FnMut(Entry<K, C>)) {
        let in_ring =
            self.links.iter().filter(|link| link.next < UNUSED_BIT).map(|link| &link.entry);
        self.sorted.iter().chain(in_ring).chain(&self.from_heap).for_each(|&entry| each(entry));
    }

    #[inline]
    fn bucket(&self, priority: K) -> u64 {
        priority.sort_key() >> self.shift
    }

    #[inline]
    fn group_after(&self, priority: K) -> u64 {
        self.bucket(priority) / GROUP as u64 + 1
    }

    #[inline]
    fn covers(&self, bucket: u64) -> bool {
        (bucket / GROUP as u64).wrapping_sub(self.first_group) < self.groups.len() as u64
    }

    #[inline]
    fn link(&mut self, number: u32) -> &mut Link<K, C> {
        &mut self.links[number as usize - 1]
    }

    #[inline(never)]
    fn push_outside_ring(&mut self, priority: K, queued: Queued<C>) -> Result<(), StopReason> {
        match self.group_after(priority) <= self.first_group || self.groups.is_empty() {
            true => self.sorted.push(Entry { priority, queued }),
            false => self.sorted.push_on_heap(priority, queued),
        }
    }

    #[inline(never)]
    fn push_in_new_link(&mut self, priority: K, queued: Queued<C>) -> Result<(), StopReason> {
        let number = self.links.len() as u32 + 1;
        if number == UNUSED_BIT {
            return Err(StopReason::Memory);
        }
        self.links.push(Link { entry: Entry { priority, queued }, next: END })?;
        self.len += 1;
        self.add_to_bucket(self.bucket(priority), number);
        Ok(())
    }

    /// Puts a link in a bucket that the ring covers.
    #[inline(always)]
    fn add_to_bucket(&mut self, bucket: u64, number: u32) {
        let group = (bucket / GROUP as u64) as usize & (self.groups.len() - 1);
        let index = bucket as usize % GROUP;
        self.occupied[group] |= 1 << index;
        self.link(number).next = mem::replace(&mut self.groups[group][index], number);
    }

    /// Makes a link unused, and returns its entry and the link that followed it.
    #[inline(always)]
    fn free(&mut self, number: u32) -> (Entry<K, C>, u32) {
        let next_unused = mem::replace(&mut self.first_unused, number);
        let link = self.link(number);
        (link.entry, mem::replace(&mut link.next, next_unused | UNUSED_BIT))
    }

    /// Moves the entries of the first group that has any to the sorted queue.
    fn empty_first_group(&mut self, is_live: &dyn Fn(NodeId) -> bool) -> Result<(), StopReason> {
        let mask = self.groups.len() - 1;
        while self.leaving == END && self.occupied[self.first_group as usize & mask] == 0 {
            self.first_group += 1;
            // Many empty groups mean that the buckets are too narrow.
            self.rate.end_sooner();
        }
        self.must_prepare = true;
        // The lists are joined in reverse. The highest bucket and the oldest entries then come first,
        // so that most entries belong on top of the stack when they arrive.
        let (group, mut moves) = (self.first_group as usize & mask, 0..MOVED_AT_ONCE);
        let (firsts, links) = (&mut self.groups[group], &mut *self.links);
        let (mut occupied, mut leaving) = (self.occupied[group], self.leaving);
        'buckets: while occupied != 0 {
            let first = &mut firsts[occupied.trailing_zeros() as usize % GROUP];
            while let Some(link) = links.get_mut((*first as usize).wrapping_sub(1)) {
                if moves.next().is_none() {
                    break 'buckets;
                }
                leaving = mem::replace(first, mem::replace(&mut link.next, leaving));
            }
            occupied &= occupied - 1;
        }
        self.occupied[group] = occupied;
        let len = self.len;
        while leaving != END && moves.next().is_some() {
            let entry;
            (entry, leaving) = self.free(leaving);
            self.len -= 1;
            if is_live(entry.queued.node) {
                self.sorted.push(entry)?;
            }
        }
        self.leaving = leaving;
        if let Some(top) = self.sorted.stack.last() {
            self.rate.count(top.priority, len - self.len);
        }
        if leaving == END {
            (self.first_group, self.must_prepare) = (self.first_group + 1, false);
        }
        Ok(())
    }

    /// Ends a measurement, and begins a new ring if the old one has the wrong size or width.
    #[cold]
    fn tune(&mut self) -> Result<(), StopReason> {
        let len = self.len + self.sorted.len();
        let (gap, last) = self.rate.restart(len);
        self.must_prepare = false;
        // Keys that do not rise give no width, and a long stack would take too long to move.
        let is_needless = len < FEW && self.groups.is_empty();
        if is_needless || gap == 0.0 || self.sorted.stack.len() > MOVED_AT_ONCE {
            return Ok(());
        }
        // A small ring has at least 32 buckets for each entry, and a large one at least two.
        let len = len.max(FEW);
        let needed = (len / 2).min(CACHED_GROUPS.max(len / 32)).next_power_of_two();
        let is_right_size = (needed..=4 * needed).contains(&self.groups.len());
        let groups = if is_right_size { self.groups.len() } else { needed };
        // On average, an entry waits for `len` pops. A new ring spans four to eight times that wait.
        let width = 8.0 * len as f64 * gap / (groups * GROUP) as f64;
        let shift = (width as u64).max(1).ilog2();
        if is_right_size && shift.abs_diff(self.shift) <= 1 {
            return Ok(());
        }
        // A new ring visits every link, so the next one is delayed in proportion.
        self.rate.extend_period_to(self.links.len() / 8);
        if self.groups.is_empty() {
            self.from_heap = self.sorted.take_heap();
        }
        // The old ring is freed first, so that the two never coexist.
        (self.groups, self.occupied) = Default::default();
        (self.groups, self.occupied) = (Block::zeroed(groups)?, Block::zeroed(groups)?);
        (self.shift, self.first_unused, self.last_unmoved) = (shift, END, self.links.len() as u32);
        self.first_group = self.group_after(last);
        self.must_prepare = self.last_unmoved != END || !self.from_heap.is_empty();
        mem::take(&mut self.sorted.stack).iter().try_for_each(|&entry| self.push(entry))
    }

    #[cold]
    fn move_from_heap(&mut self) -> Result<(), StopReason> {
        for _ in 0..MOVED_AT_ONCE {
            let Some(entry) = self.from_heap.pop() else { break };
            self.push(entry)?;
        }
        if self.from_heap.is_empty() {
            (self.from_heap, self.must_prepare) = (Vec::new(), false);
        }
        Ok(())
    }

    /// Puts some of the links of the old ring in the new one.
    #[cold]
    fn move_to_new_ring(&mut self) -> Result<(), StopReason> {
        for _ in 0..MOVED_AT_ONCE.min(self.last_unmoved as usize) {
            let number = self.last_unmoved;
            let Link { entry, next } = *self.link(number);
            let (bucket, is_used) = (self.bucket(entry.priority), next < UNUSED_BIT);
            if is_used && self.covers(bucket) {
                self.add_to_bucket(bucket, number);
            } else {
                self.free(number);
                if is_used {
                    self.len -= 1;
                    self.push_outside_ring(entry.priority, entry.queued)?;
                }
            }
            self.last_unmoved -= 1;
        }
        self.must_prepare = self.last_unmoved != END;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn push(calendar: &mut Calendar<u64, u64>, priority: u64) {
        calendar.push(Entry { priority, queued: Queued { node: 0, h: 0 } }).unwrap();
    }

    fn pop(calendar: &mut Calendar<u64, u64>) -> u64 {
        while calendar.needs_preparing() {
            calendar.prepare(&|_| true).unwrap();
        }
        calendar.pop().unwrap().priority
    }

    #[test]
    fn nearly_all_entries_wait_in_the_ring_at_any_scale() {
        let (mut calendar, mut noise) = (Calendar::new(), 1_u64);
        (0..500).for_each(|_| push(&mut calendar, 0));
        for longest_step in [1 << 12, 1 << 20, 1 << 40] {
            for _ in 0..10_000 {
                noise = noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let next = pop(&mut calendar);
                push(&mut calendar, next + (noise >> 20) % longest_step);
            }
            assert_eq!(calendar.len + calendar.sorted.len(), 500);
            assert!(calendar.len > 450, "{longest_step}");
        }
    }

    /// Otherwise each pop would look through thousands of empty groups.
    #[test]
    fn the_ring_shrinks_with_the_queue() {
        let mut calendar = Calendar::new();
        (0..50_000).for_each(|priority| push(&mut calendar, priority));
        assert!((0..200).all(|priority| pop(&mut calendar) == priority));
        assert!(calendar.groups.len() >= 1024 && calendar.len > 49_000);
        assert!((200..49_999).all(|priority| pop(&mut calendar) == priority));
        for _ in 0..5000 {
            let next = pop(&mut calendar);
            push(&mut calendar, next + 100_000);
        }
        assert!(calendar.groups.len() <= 2 * FEW);
    }
}
