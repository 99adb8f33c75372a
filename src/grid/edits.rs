//! The latest edits of a grid, for searches that are kept while the grid is edited.

use std::collections::VecDeque;
use std::sync::Arc;

use super::cell::Cell;

/// A search that has missed more edits than this begins again.
const REMEMBERED: usize = 4096;

#[derive(Default)]
pub(super) struct Edits {
    pub(super) version: Version,
    latest: VecDeque<Cell>,
}

/// One state of one grid.
#[derive(Clone, Debug, Default)]
pub(super) struct Version {
    /// The address of this allocation identifies the grid. A clone of the grid has a different one.
    grid: Arc<()>,
    edits: u64,
}

impl Edits {
    #[inline]
    pub(super) fn push(&mut self, cell: Cell) {
        if self.latest.len() == REMEMBERED {
            self.latest.pop_front();
        }
        self.latest.push_back(cell);
        self.version.edits += 1;
    }

    pub(super) fn is_same_grid(&self, version: &Version) -> bool {
        Arc::ptr_eq(&self.version.grid, &version.grid)
    }

    /// The cells edited since `version`. Returns `None` if that version belongs to another grid or
    /// is too old.
    pub(super) fn since(
        &self,
        version: &Version,
    ) -> Option<impl ExactSizeIterator<Item = Cell> + use<'_>> {
        self.is_same_grid(version).then_some(())?;
        let count = usize::try_from(self.version.edits - version.edits).ok()?;
        Some(self.latest.range(self.latest.len().checked_sub(count)?..).copied())
    }
}
