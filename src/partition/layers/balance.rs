//! Detecting one-way steps in an undirected search without trying to undo every step.
//!
//! If every step can be undone, as many steps lead from a layer to the next as lead back, and each
//! state has as many steps in as out. Both sums cost almost nothing. Once either fails, every step
//! is checked from that layer on. Parallel steps can upset the sums too, or hide a one-way step for
//! a layer, so the sums alone decide nothing.

use std::num::Wrapping;

use crate::partition::encode::stable_hash;

/// A number of steps, and the sum of the hashes of the states at one end of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Steps {
    count: Wrapping<u64>,
    hashes: Wrapping<u64>,
}

impl Steps {
    #[inline(always)]
    pub(super) fn add(&mut self, record: &[u8], count: u64) {
        self.count += count;
        self.hashes += stable_hash(record).wrapping_mul(count);
    }
}

/// The steps of one layer's expansion.
#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    /// All steps, hashed by their parents.
    pub(super) out: Steps,
    /// The steps into the previous layer, the same layer and the next layer, hashed by their
    /// children.
    pub(super) back: Steps,
    pub(super) within: Steps,
    pub(super) forward: Steps,
}

/// This rank's share of both sums for a layer, given the expansions of the layer `before` it, its
/// `own` and the one `after`. Over all ranks they come to zero if the layer is balanced.
pub(super) fn imbalance([before, own, after]: [Flow; 3]) -> (u64, u64) {
    let incoming = before.forward.hashes + own.within.hashes + after.back.hashes;
    ((own.forward.count - after.back.count).0, (own.out.hashes - incoming).0)
}
