//! The open list that picks a queue for each entry by its priority.

use std::fmt;

use super::buckets::Buckets;
use super::calendar::Calendar;
use super::entry::Entry;
use super::list::{NodeId, OpenList, Queued};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};

/// The open list of the built-in strategies, for priorities of type `K` and estimates of type `C`.
///
/// It gives the lowest priority first. Ties go to the lowest estimate and then to the newest entry,
/// but among whole priorities, estimates from 16 to 75 tie in groups of four, and higher ones all
/// tie.
///
/// [Whole priorities](Cost::bucket) that lie within 64 of each other usually take constant time.
/// Others wait in a calendar queue. That takes about constant time too if they have a
/// [`sort_key`](Cost::sort_key) and mostly rise, and otherwise about as long as a binary heap.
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
    buckets: Buckets<K, C>,
    calendar: Calendar<K, C>,
    has_used_calendar: bool,
}

impl<K: Cost, C: Cost> DefaultOpenList<K, C> {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        Self { buckets: Buckets::new(), calendar: Calendar::new(), has_used_calendar: false }
    }

    /// Calls `each` with every entry, in any order, until it fails.
    pub(crate) fn try_for_each(
        &self,
        mut each: impl FnMut(Queued<C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let mut result = Ok(());
        self.for_each(&mut |queued| {
            if result.is_ok() {
                result = each(queued);
            }
        });
        result
    }

    /// Every entry, in the order it would be taken.
    pub(crate) fn to_sorted_vec(&self) -> Vec<Queued<C>> {
        let (mut near, mut others, mut sorted) = (Vec::new(), Vec::new(), Vec::new());
        self.buckets.for_each(&mut |entry| near.push(entry));
        self.calendar.for_each(&mut |entry| others.push(entry));
        near.sort_by_key(|entry| entry.priority.bucket());
        others.sort();
        for entry in near {
            while let Some(other) = others.pop_if(|other| other.comes_before(&entry)) {
                sorted.push(other.queued);
            }
            sorted.push(entry.queued);
        }
        sorted.extend(others.iter().rev().map(|entry| entry.queued));
        sorted
    }

    /// Whether every entry so far has gone to the buckets, which is never so for floats.
    #[inline]
    fn has_only_buckets(&self) -> bool {
        K::ZERO.bucket().is_some() && !self.has_used_calendar
    }

    /// It is not inlined, so that all the searches with one type of cost share its code.
    #[inline(never)]
    fn insert(&mut self, priority: K, queued: Queued<C>) -> Result<(), StopReason> {
        let entry = Entry { priority, queued };
        match priority.bucket() {
            Some(key) if self.buckets.covers(key) => self.buckets.push(key, entry),
            // Once the calendar is in use, empty buckets are not moved to cover a new priority.
            Some(key) if !(self.has_used_calendar && self.buckets.is_empty()) => {
                self.insert_beyond_buckets(key, priority, queued)
            }
            _ => self.insert_in_calendar(priority, queued),
        }
    }

    #[inline(never)]
    fn insert_in_calendar(&mut self, priority: K, queued: Queued<C>) -> Result<(), StopReason> {
        self.has_used_calendar = true;
        self.calendar.push(Entry { priority, queued })
    }

    #[inline(never)]
    fn insert_beyond_buckets(
        &mut self,
        key: usize,
        priority: K,
        queued: Queued<C>,
    ) -> Result<(), StopReason> {
        match self.buckets.try_to_cover(key)? {
            true => self.buckets.push(key, Entry { priority, queued }),
            false => self.insert_in_calendar(priority, queued),
        }
    }

    /// Moves the next entry, if there is one, to the top of the calendar's stack. Returning it from
    /// here would pass it through memory in a way that stalls the processor.
    #[inline(never)]
    fn move_next_to_top(&mut self) -> Result<(), StopReason> {
        while self.calendar.needs_preparing() {
            self.calendar.prepare(&|_| true)?;
        }
        // Making room first means that an error loses no entry.
        self.calendar.sorted.stack.make_room()?;
        let next =
            if self.are_buckets_next() { Some(self.buckets.pop()) } else { self.calendar.pop() };
        next.map_or(Ok(()), |entry| self.calendar.sorted.stack.push(entry))
    }

    /// This is always true for floats, so the compiler removes the code for buckets.
    #[inline]
    fn are_buckets_empty(&self) -> bool {
        K::ZERO.bucket().is_none() || self.buckets.is_empty()
    }

    #[inline]
    fn are_buckets_next(&self) -> bool {
        let is_earlier = |other: &Entry<K, C>| other.comes_before(&self.buckets.peek());
        !self.are_buckets_empty() && !self.calendar.sorted.peek().is_some_and(is_earlier)
    }
}

impl<K: Cost, C: Cost> OpenList<C> for DefaultOpenList<K, C> {
    type Priority = K;

    #[inline]
    fn push(&mut self, priority: K, queued: Queued<C>) -> Result<(), SearchError> {
        Ok(self.insert(priority, queued)?)
    }

    #[inline(always)]
    fn pop(&mut self) -> Result<Option<(K, Queued<C>)>, SearchError> {
        let next = match self.has_only_buckets() {
            true => (!self.buckets.is_empty()).then(|| self.buckets.pop()),
            false => {
                if !(self.are_buckets_empty() && self.calendar.is_top_next()) {
                    self.move_next_to_top()?;
                }
                self.calendar.sorted.stack.pop()
            }
        };
        Ok(next.map(|entry| (entry.priority, entry.queued)))
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.buckets.bytes() + self.calendar.bytes()
    }

    #[inline]
    fn pop_tie(&mut self, priority: K) -> Option<Queued<C>> {
        if self.has_only_buckets() {
            return self.buckets.pop_tie(priority.bucket()?);
        }
        // If this fails, the next `pop` reports the error.
        self.calendar.restore_ties().ok()?;
        if self.are_buckets_next() {
            return (self.buckets.peek().priority == priority).then(|| self.buckets.pop().queued);
        }
        self.calendar.sorted.peek().filter(|next| next.priority == priority)?;
        self.calendar.pop().map(|entry| entry.queued)
    }

    #[inline]
    fn upcoming(&self, ahead: usize) -> Option<NodeId> {
        Some(self.calendar.sorted.stack.iter().nth_back(ahead)?.queued.node)
    }

    #[inline]
    fn prepare(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<bool, SearchError> {
        if self.has_only_buckets() || !self.calendar.needs_preparing() {
            return Ok(false);
        }
        self.calendar.prepare(&is_live)?;
        Ok(self.calendar.needs_preparing())
    }

    fn for_each(&self, each: &mut dyn FnMut(Queued<C>)) -> bool {
        self.buckets.for_each(&mut |entry| each(entry.queued));
        self.calendar.for_each(&mut |entry| each(entry.queued));
        !self.calendar.has_lost_entries
    }
}

impl<K: Cost, C: Cost> Default for DefaultOpenList<K, C> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<K, C> fmt::Debug for DefaultOpenList<K, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DefaultOpenList").finish_non_exhaustive()
    }
}
