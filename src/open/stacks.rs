//! Many stacks in one allocation, so that a bucket costs no call to the allocator and an emptied
//! one gives its memory to the next.

use std::{iter, mem};

use crate::error::StopReason;
use crate::platform::{Block, prefetch};
use crate::store::NodeId;

/// The words of a chunk, which fill a cache line: the stack below it, then nodes.
const CHUNK: usize = 16;

/// A pool of chunks of nodes, which [`Stack`]s are chains of.
pub(super) struct Stacks {
    chunks: Block<[u32; CHUNK]>,
    /// The chain of unused chunks.
    free: Stack,
}

/// The index past the top word. The chunks below the top one are full.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stack(u32);

impl Stack {
    pub(super) const EMPTY: Self = Self(0);
}

impl Stacks {
    pub(super) const fn new() -> Self {
        Self { chunks: Block::new(), free: Stack::EMPTY }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.chunks.bytes()
    }

    /// Forgets every stack.
    pub(super) fn clear(&mut self) {
        self.chunks.clear();
        self.free = Stack::EMPTY;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, stack: &mut Stack, item: NodeId) -> Result<(), StopReason> {
        let mut end = stack.0 as usize;
        if end.is_multiple_of(CHUNK) {
            end = self.chunk_above(*stack)?;
        }
        self.chunks.as_flattened_mut()[end] = item;
        stack.0 = end as u32 + 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn pop(&mut self, stack: &mut Stack) -> Option<NodeId> {
        stack.0 = stack.0.checked_sub(1)?;
        let (words, top) = (self.chunks.as_flattened_mut(), stack.0 as usize);
        let item = words[top];
        if top % CHUNK == 1 {
            let below = Stack(mem::replace(&mut words[top - 1], self.free.0));
            self.free = mem::replace(stack, below);
            words.get((below.0 as usize).wrapping_sub(1)).map(prefetch);
        }
        Some(item)
    }

    /// A stack's items, in the order they would be popped.
    pub(super) fn iter(&self, mut stack: Stack) -> impl Iterator<Item = NodeId> {
        let words = self.chunks.as_flattened();
        iter::from_fn(move || {
            let top = stack.0.checked_sub(1)? as usize;
            stack.0 = if top % CHUNK == 1 { words[top - 1] } else { top as u32 };
            Some(words[top])
        })
    }

    /// The index for the first item of a chunk on top of `below`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn chunk_above(&mut self, below: Stack) -> Result<usize, StopReason> {
        if self.free != Stack::EMPTY {
            let first = self.free.0 as usize;
            self.free.0 = mem::replace(&mut self.chunks.as_flattened_mut()[first - 1], below.0);
            return Ok(first);
        }
        let first = self.chunks.len() * CHUNK + 1;
        u32::try_from(first + CHUNK).map_err(|_| StopReason::Memory)?;
        self.chunks.push([below.0; CHUNK])?;
        Ok(first)
    }
}
