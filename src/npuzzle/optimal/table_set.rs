//! Everything that a search for one target looks up.

use super::pruning::Pruner;
use crate::error::StopReason;
use crate::npuzzle::tables::{Target, View};
use crate::search::Worker;

/// A partition's tables, and the move pruning that is worth having beside them.
pub(super) struct TableSet {
    /// The partition, and its mirror image if it has one.
    pub views: Vec<View>,
    pub pruner: Pruner,
    /// The most tiles in a group.
    pub group_size: usize,
    pub bytes: u64,
}

impl TableSet {
    pub fn new(target: Target, view: View, worker: &mut Worker) -> Result<Self, StopReason> {
        let groups = view.partition();
        let group_size = groups.iter().map(|group| group.count_ones() as usize).max().unwrap_or(0);
        let pruner = Pruner::new(target.shape, pruned_length(group_size), worker)?;
        let bytes = view.bytes() + pruner.bytes();
        let mirror =
            target.mirror(&groups).map(|mirror| View::new(target, &mirror, &view.tables()));
        Ok(Self { views: [view].into_iter().chain(mirror).collect(), pruner, group_size, bytes })
    }

    /// The number of groups in all the views.
    pub fn groups(&self) -> usize {
        self.views.iter().map(|view| view.groups.len()).sum()
    }
}

/// The longest redundant strings worth refusing beside groups of `size` tiles. Beyond 12, the
/// automaton grows fivefold for 6% fewer nodes.
pub(super) fn pruned_length(size: usize) -> usize {
    (2 * size).clamp(6, 12)
}
