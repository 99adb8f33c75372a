//! Turning a partition's children into messages.

use super::partition::{Message, Partitioned};
use crate::problem::Problem;

/// Puts messages in their owners' buffers, and counts them.
pub(crate) struct Sender<'a, P: Problem, O> {
    pub(super) partitioned: Partitioned<'a, P>,
    /// Gives the partition that owns a state, from the state and its hash.
    owner: O,
    /// Messages are collected here first. Choosing a buffer right after computing each hash would
    /// stall the processor.
    staged: Vec<Message<P>>,
    /// The messages of this round, and the memory that their states own.
    sent: usize,
    owned_bytes: usize,
    /// The most messages of any round, which the buffers still have room for.
    most_sent: usize,
}

impl<'a, P: Problem, O: FnMut(&P::State, u64) -> usize> Sender<'a, P, O> {
    /// A round ends at this many messages, however few nodes they came from.
    const MOST: usize = 1 << 16;
    const STAGED: usize = 128;

    /// The sender of partition number `index`.
    pub(crate) fn new(problem: &'a P, index: usize, owner: O) -> Self {
        let partitioned = Partitioned { problem, index: index as u16 };
        Self { partitioned, owner, staged: Vec::new(), sent: 0, owned_bytes: 0, most_sent: 0 }
    }

    #[inline]
    pub(super) fn send(&mut self, message: Message<P>, buffers: &mut [Vec<Message<P>>]) {
        self.sent += 1;
        self.owned_bytes += self.partitioned.heap_bytes(&message.state);
        self.staged.push(message);
        if self.staged.len() == Self::STAGED {
            self.flush(buffers);
        }
    }

    #[inline(never)]
    fn flush(&mut self, buffers: &mut [Vec<Message<P>>]) {
        for message in self.staged.drain(..) {
            buffers[(self.owner)(&message.state, message.key)].push(message);
        }
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.sent >= Self::MOST || self.owned_bytes >= Self::MOST * 64
    }

    /// The memory of the buffers, which grow by doubling.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        2 * self.most_sent.max(self.sent) * size_of::<Message<P>>() + self.owned_bytes
    }

    /// Ends a round, and returns how many messages it had.
    #[inline]
    pub(super) fn finish(&mut self, buffers: &mut [Vec<Message<P>>]) -> u64 {
        self.flush(buffers);
        let sent = self.sent;
        (self.most_sent, self.sent, self.owned_bytes) = (self.most_sent.max(sent), 0, 0);
        sent as u64
    }
}
