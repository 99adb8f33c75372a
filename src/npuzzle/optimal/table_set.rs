//! Everything that a search for one target looks up.

use std::sync::Arc;

use super::pruning::Pruner;
use crate::error::StopReason;
use crate::npuzzle::tables::{Cells, Table, Target, View};
use crate::search::Worker;

/// The tables of one or more partitions, and the move pruning that is worth having beside them.
pub(super) struct TableSet {
    pub tables: Vec<Arc<Table>>,
    /// Each partition, followed by its mirror images.
    pub views: Vec<View>,
    pub pruner: Pruner,
    /// Which of its target's upgrades it is, or 0 for none.
    pub upgrade: usize,
    pub bytes: u64,
}

impl TableSet {
    pub fn new(
        target: Target,
        partitions: &[Vec<Cells>],
        tables: Vec<Arc<Table>>,
        worker: &mut Worker,
    ) -> Result<Self, StopReason> {
        let pruner = Pruner::new(target.shape, pruned_length(&partitions[0]), worker)?;
        let bytes = tables.iter().map(|table| table.bytes()).sum::<u64>() + pruner.bytes();
        let images = partitions.iter().flat_map(|groups| target.images(groups));
        let views = images.map(|groups| View::new(target, &groups, &tables)).collect();
        Ok(Self { tables, views, pruner, upgrade: 0, bytes })
    }
}

/// The longest redundant strings worth refusing beside `groups`. Beyond 12, the automaton grows
/// fivefold for 6% fewer nodes.
pub(super) fn pruned_length(groups: &[Cells]) -> usize {
    groups.iter().map(|group| 2 * group.count_ones() as usize).fold(6, usize::max).min(12)
}
