//! The queue that keeps any entries in exact order: a sorted stack beside a binary heap.

use std::collections::BinaryHeap;
use std::mem;

use super::entry::Entry;
use super::list::Queued;
use crate::cost::Cost;
use crate::error::StopReason;
use crate::platform::Block;

/// How many entries an insertion into the stack may move.
const REACH: usize = 32;

pub(super) struct Sorted<K, C> {
    /// Sorted so that the next entry is on top. Most new ones belong close to the top.
    pub(super) stack: Block<Entry<K, C>>,
    /// The entries that belong too deep in the stack.
    heap: BinaryHeap<Entry<K, C>>,
}

impl<K: Cost, C: Cost> Sorted<K, C> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { stack: Block::new(), heap: BinaryHeap::new() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.stack.len() + self.heap.len()
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.stack.bytes() + self.heap.capacity() * size_of::<Entry<K, C>>()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry<K, C>) -> Result<(), StopReason> {
        let mut hole = self.stack.len();
        if hole > REACH && self.stack[hole - REACH].comes_before(&entry) {
            return self.push_on_heap(entry.priority, entry.queued);
        }
        self.stack.push(entry)?;
        let stack = &mut *self.stack;
        while hole > 0 && stack[hole - 1].comes_before(&entry) {
            stack[hole] = stack[hole - 1];
            hole -= 1;
        }
        stack[hole] = entry;
        Ok(())
    }

    /// The entry is passed as two arguments, so that it stays in registers.
    #[inline(never)]
    pub(super) fn push_on_heap(
        &mut self,
        priority: K,
        queued: Queued<C>,
    ) -> Result<(), StopReason> {
        // Small steps of growth suit a memory limit.
        if self.heap.len() == self.heap.capacity() {
            let more = (self.heap.len() / 4).max(32);
            self.heap.try_reserve_exact(more).map_err(|_| StopReason::Memory)?;
        }
        self.heap.push(Entry { priority, queued });
        Ok(())
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<&Entry<K, C>> {
        if self.is_heap_next() { self.heap.peek() } else { self.stack.last() }
    }

    /// Takes the next entry if it is in the heap.
    #[inline]
    pub(super) fn pop_if_heap_is_next(&mut self) -> Option<Entry<K, C>> {
        if self.is_heap_next() { self.heap.pop() } else { None }
    }

    /// Empties the heap, and returns its entries in any order.
    pub(super) fn take_heap(&mut self) -> Vec<Entry<K, C>> {
        mem::take(&mut self.heap).into_vec()
    }

    /// Whether the top of the stack has a lower priority than all of the heap.
    #[inline]
    pub(super) fn is_top_lowest(&self) -> bool {
        let is_lowest = |top: K| self.heap.peek().is_none_or(|other| top < other.priority);
        self.stack.last().is_some_and(|top| is_lowest(top.priority))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry<K, C>> {
        self.stack.iter().chain(&self.heap)
    }

    #[inline]
    fn is_heap_next(&self) -> bool {
        let lowest = self.heap.peek();
        lowest.is_some_and(|lowest| self.stack.last().is_none_or(|top| lowest.comes_before(top)))
    }
}
