//! Many stacks in one allocation, so that a bucket costs no call to the allocator and an emptied
//! one gives its memory to the next.

use std::iter;

use crate::error::StopReason;
use crate::platform::{Block, prefetch};
use crate::store::NodeId;

const NO_CHUNK: u32 = u32::MAX;
/// Fifteen nodes and their link fill a cache line.
const CHUNK: usize = 15;

/// A pool of chunks of nodes, which [`Stack`]s are chains of.
pub(super) struct Stacks {
    chunks: Block<Chunk>,
    /// The chain of unused chunks.
    free: u32,
}

struct Chunk {
    items: [NodeId; CHUNK],
    below: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Stack {
    top: u32,
    /// The items in the top chunk; those below it are full. Zero only if the stack is empty.
    filled: u32,
}

impl Stack {
    pub(super) const EMPTY: Self = Self { top: NO_CHUNK, filled: 0 };
}

impl Stacks {
    pub(super) const fn new() -> Self {
        Self { chunks: Block::new(), free: NO_CHUNK }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.chunks.bytes()
    }

    /// Forgets every stack.
    pub(super) fn clear(&mut self) {
        self.chunks.clear();
        self.free = NO_CHUNK;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, stack: &mut Stack, item: NodeId) -> Result<(), StopReason> {
        if stack.filled == 0 || stack.filled as usize == CHUNK {
            *stack = Stack { top: self.chunk_above(stack.top)?, filled: 0 };
        }
        self.chunks[stack.top as usize].items[stack.filled as usize] = item;
        stack.filled += 1;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, stack: &mut Stack) -> Option<NodeId> {
        stack.filled = stack.filled.checked_sub(1)?;
        let chunk = &mut self.chunks[stack.top as usize];
        let item = chunk.items[stack.filled as usize];
        if stack.filled == 0 {
            let rest = Self::stack_from(chunk.below);
            (chunk.below, self.free) = (self.free, stack.top);
            *stack = rest;
            self.chunks.get(rest.top as usize).map(prefetch);
        }
        Some(item)
    }

    /// A stack's items, in the order they would be popped.
    pub(super) fn iter(&self, mut stack: Stack) -> impl Iterator<Item = NodeId> {
        iter::from_fn(move || {
            let chunk = self.chunks.get(stack.top as usize)?;
            let items = &chunk.items[..stack.filled as usize];
            stack = Self::stack_from(chunk.below);
            Some(items.iter().rev().copied())
        })
        .flatten()
    }

    /// The stack whose top is the full chunk `top`, if any.
    #[inline(always)]
    fn stack_from(top: u32) -> Stack {
        Stack { top, filled: if top == NO_CHUNK { 0 } else { CHUNK as u32 } }
    }

    #[inline]
    fn chunk_above(&mut self, below: u32) -> Result<u32, StopReason> {
        if let Some(chunk) = self.chunks.get_mut(self.free as usize) {
            let reused = self.free;
            (self.free, chunk.below) = (chunk.below, below);
            return Ok(reused);
        }
        let added = u32::try_from(self.chunks.len()).ok().filter(|&added| added != NO_CHUNK);
        self.chunks.push(Chunk { items: [0; CHUNK], below })?;
        added.ok_or(StopReason::Memory)
    }
}
