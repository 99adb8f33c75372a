//! How much memory a search space holds, for the memory limit.

use super::kept_estimates::KeptEstimates;
use super::relaxing::Pending;
use super::search_space::SearchSpace;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::open::Queued;
use crate::search::SearchMonitor;

/// Below this number, children take so little memory that it is not counted until the next node is
/// taken.
const MANY_CHILDREN: usize = 1 << 14;

/// Counting memory.
impl<S, A, C: Cost> SearchSpace<S, A, C> {
    /// The memory it holds, with what its states [own](crate::Problem::heap_bytes).
    #[inline]
    pub fn bytes(&self) -> usize {
        // A small buffer is not counted. An observer makes it larger, and must not change the report.
        let is_large = self.pending.bytes() > MANY_CHILDREN * size_of::<Pending<S, A, C>>();
        let kept = self.kept.as_deref().map_or(0, KeptEstimates::bytes);
        self.nodes.bytes() + kept + if is_large { self.pending.bytes() } else { 0 }
    }

    /// Sets how much memory the strategy holds besides this space and its open list.
    #[inline]
    pub fn set_other_bytes(&mut self, bytes: usize) {
        self.other_bytes = bytes;
    }

    /// Tells the monitor of all the memory held. Taking a node from an open list does this too.
    #[inline]
    pub(crate) fn report_memory(
        &self,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        if monitor.is_measured() { monitor.update_memory(self.all_bytes()) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn all_bytes(&self) -> usize {
        // A very wide expansion fills the open list before its memory is next reported.
        let added = self.nodes.len().saturating_sub(self.len_when_measured);
        let queued = added.saturating_sub(MANY_CHILDREN);
        self.bytes()
            + self.open_list_bytes
            + queued * size_of::<(C, Queued<C>)>()
            + self.other_bytes
    }
}
