//! The standard binary heap, lowest first and growing as a memory limit needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::StopReason;

pub(super) struct Heap<T>(BinaryHeap<Reverse<T>>);

impl<T> Heap<T> {
    pub(super) fn new() -> Self
    where
        T: Ord,
    {
        Self(BinaryHeap::new())
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<T>()
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T: Copy + Ord> Heap<T> {
    pub(super) fn push(&mut self, item: T) -> Result<(), StopReason> {
        if self.0.len() == self.0.capacity() {
            let more = (self.0.len() / 4).max(32);
            self.0.try_reserve_exact(more).map_err(|_| StopReason::Memory)?;
        }
        self.0.push(Reverse(item));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Option<&T> {
        self.0.peek().map(|lowest| &lowest.0)
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        self.0.pop().map(|lowest| lowest.0)
    }

    /// Every item, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().map(|item| item.0)
    }
}
