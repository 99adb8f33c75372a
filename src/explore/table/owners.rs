//! Which state each dense index belongs to, for a table that keeps no states.

use std::hash::Hash;

use crate::error::{SearchError, StopReason};
use crate::platform::Block;
use crate::problem::Problem;
use crate::space::{bad_index, hash};

/// Up to this many indices, wide fingerprints take at most 1 MiB.
const MOST_WIDE: usize = 1 << 18;

pub(super) enum Owners {
    /// The problem has [`Problem::state_at`].
    Exact,
    /// By index: a fingerprint of the state that has it, or zero.
    Wide(Block<u32>),
    /// The same, in one byte. These fingerprints are dropped once the table is complete.
    Narrow(Block<u8>),
    Unknown,
}

impl Owners {
    /// The memory that [`new`](Self::new) takes.
    pub(super) fn bytes_for(problem: &impl Problem, count: usize) -> usize {
        match count {
            _ if has_inverse(problem) => 0,
            ..=MOST_WIDE => count * size_of::<u32>(),
            _ => count,
        }
    }

    pub(super) fn new(problem: &impl Problem, count: usize) -> Result<Self, StopReason> {
        Ok(match count {
            _ if has_inverse(problem) => Self::Exact,
            ..=MOST_WIDE => Self::Wide(Block::zeroed(count)?),
            _ => Self::Narrow(Block::zeroed(count)?),
        })
    }

    /// What is worth keeping for lookups, given whether every state has been claimed.
    pub(super) fn finish(self, is_whole: bool) -> Self {
        match self {
            Self::Exact => self,
            Self::Wide(_) if is_whole => self,
            _ => Self::Unknown,
        }
    }

    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        if let Self::Narrow(prints) = self {
            prints.prefetch(index);
        }
    }

    /// Gives `index`, which is in range, to `state`. Returns whether no other state had it.
    #[inline]
    pub(super) fn claim<P: Problem>(
        &mut self,
        problem: &P,
        index: usize,
        state: &P::State,
    ) -> bool {
        match self {
            Self::Wide(prints) if prints[index] == 0 => prints[index] = wide(state),
            Self::Narrow(prints) if prints[index] == 0 => prints[index] = narrow(state),
            _ => return self.has(problem, index, state),
        }
        true
    }

    /// The error for a state whose `index` is out of range or is not its own.
    #[cold]
    pub(super) fn fault(&self, index: usize, count: usize) -> SearchError {
        match self {
            Self::Exact if index < count => SearchError::Unsupported(format!(
                "`state_at({index})` does not give back a state whose `state_index` is {index}; \
                 it is wrong, or two different states have that index"
            )),
            _ => bad_index(index, count),
        }
    }

    /// Whether `index`, which is in range, belongs to `state`, as far as is known.
    #[inline(always)]
    pub(super) fn has<P: Problem>(&self, problem: &P, index: usize, state: &P::State) -> bool {
        match self {
            Self::Exact => problem.state_at(index).as_ref() == Some(state),
            Self::Wide(prints) => prints[index] == wide(state),
            Self::Narrow(prints) => prints[index] == narrow(state),
            Self::Unknown => true,
        }
    }
}

fn has_inverse(problem: &impl Problem) -> bool {
    let index = problem.starts().first().map(|start| problem.state_index(start));
    let index = index.filter(|&index| Some(index) < problem.state_count());
    index.is_some_and(|index| problem.state_at(index).is_some())
}

#[inline]
fn wide(state: &impl Hash) -> u32 {
    ((hash(state) >> 32) as u32).max(1)
}

#[inline]
fn narrow(state: &impl Hash) -> u8 {
    ((hash(state) >> 56) as u8).max(1)
}
