//! Seeded random numbers.

use crate::bits::{GOLDEN_RATIO, mix};

/// The SplitMix64 generator. A fixed algorithm keeps a seed's boards the same in every version.
#[derive(Clone, Debug)]
pub(crate) struct SplitMix(pub(crate) u64);

impl SplitMix {
    /// A number below `bound`, or zero if that is zero.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let mixed = mix(self.0);
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        ((u128::from(mixed) * bound as u128) >> 64) as usize
    }
}
