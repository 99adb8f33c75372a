//! Which state each dense index belongs to, for a table that keeps no states.

use std::hash::Hash;
use std::mem;

use crate::bits::mix;
use crate::error::StopReason;
use crate::platform::Block;
use crate::space::hash;

/// Up to this many indices, wide fingerprints take at most 1 MiB.
const MOST_WIDE: usize = 1 << 18;

/// By index: a fingerprint of the state that has it, or zero.
pub(super) enum Owners {
    Wide(Block<u32>),
    /// These are dropped once the table is full.
    Narrow(Block<u8>),
    Unknown,
}

impl Owners {
    pub(super) fn bytes_for(count: usize) -> usize {
        if count <= MOST_WIDE { count * size_of::<u32>() } else { count }
    }

    pub(super) fn new(count: usize) -> Result<Self, StopReason> {
        Ok(match count <= MOST_WIDE {
            true => Self::Wide(Block::zeroed(count)?),
            false => Self::Narrow(Block::zeroed(count)?),
        })
    }

    /// What is worth keeping for lookups.
    pub(super) fn finish(self) -> Self {
        if let Self::Narrow(_) = self { Self::Unknown } else { self }
    }

    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        if let Self::Narrow(prints) = self {
            prints.prefetch(index);
        }
    }

    /// Gives `index`, which is in range, to `state`. Returns whether no other state had it.
    #[inline]
    pub(super) fn claim(&mut self, index: usize, state: &impl Hash) -> bool {
        match self {
            Self::Wide(prints) => claim(&mut prints[index], fingerprint(state)),
            Self::Narrow(prints) => claim(&mut prints[index], (fingerprint(state) as u8).max(1)),
            Self::Unknown => true,
        }
    }

    /// Whether `index` may be that of `state`, and not of another.
    #[inline]
    pub(super) fn allows(&self, index: usize, state: &impl Hash) -> bool {
        let Self::Wide(prints) = self else { return true };
        prints.get(index) == Some(&fingerprint(state))
    }
}

#[inline]
fn fingerprint(state: &impl Hash) -> u32 {
    (mix(hash(state)) as u32).max(1)
}

#[inline]
fn claim<T: Copy + Default + Eq>(slot: &mut T, print: T) -> bool {
    let old = mem::replace(slot, print);
    (old == print) | (old == T::default())
}
