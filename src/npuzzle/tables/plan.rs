//! From a partition to its tables: what they will cost, and then loading or building each.

use std::sync::Arc;

use super::fill::Fill;
use super::orders::Orders;
use super::pattern::Pattern;
use super::zones::Zones;
use super::{Cells, Table, TableCache, TableError, Target, View};
use crate::StopReason;
use crate::platform::Block;

/// Called every millisecond or so during long work, which an error ends.
pub(crate) type Proceed<'a> = &'a mut dyn FnMut() -> Result<(), StopReason>;

/// How far the building or loading of a set of tables has come.
///
/// ```
/// use statewalk::npuzzle::{Goal, PatternDatabase};
///
/// let mut fraction = 0.0;
/// PatternDatabase::builder(&Goal::Snail.board(3, 3)?)
///     .progress(|progress| fraction = progress.done as f64 / progress.total as f64)
///     .build()?;
/// assert_eq!(fraction, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableProgress {
    /// The part of `total` that is done. It equals `total` in the last report and no other.
    pub done: u64,
    /// About how many bytes the tables have.
    pub total: u64,
}

/// What happens to newly built tables when there is a cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saving {
    /// The user asked for these tables: all are saved, and a failure is an error.
    Asked,
    /// They are saved if they are neither trivial nor huge, and a failure is ignored.
    Unasked,
}

/// Where tables come from.
pub(crate) struct Supply<'a> {
    /// Tables that are in memory already.
    pub at_hand: &'a [Arc<Table>],
    pub cache: Option<&'a TableCache>,
    pub saving: Saving,
    pub threads: usize,
}

/// The tables that a partition needs, before any is allocated.
#[derive(Debug)]
pub(crate) struct Plan {
    target: Target,
    groups: Vec<Cells>,
    /// Each pattern, with about how many bytes its entries take.
    patterns: Vec<(Pattern, u64)>,
}

impl Plan {
    /// Tables that build in a few milliseconds are not worth a file or a progress report.
    const TRIVIAL_BYTES: u64 = 100_000;
    const MAX_UNASKED_BYTES: u64 = 500_000_000;

    pub fn new(target: Target, groups: Vec<Cells>) -> Self {
        let sized = |pattern: Pattern| (pattern, pattern.entry_bytes());
        let patterns = target.patterns(&groups).into_iter().map(sized).collect();
        Self { target, groups, patterns }
    }

    fn entry_bytes(&self) -> u64 {
        self.patterns.iter().map(|&(_, bytes)| bytes).sum()
    }

    pub fn is_trivial(&self) -> bool {
        self.entry_bytes() < Self::TRIVIAL_BYTES
    }

    /// About the most memory that [`Plan::carry_out`] holds at once.
    pub fn peak_bytes(&self) -> u64 {
        let (mut kept, mut peak) = (0, 0);
        for &(pattern, bytes) in &self.patterns {
            kept += bytes + pattern.index_bytes();
            peak = peak.max(kept + bytes + Fill::BYTES_PER_ZONE * zones_in(pattern, bytes));
        }
        peak
    }

    /// About how many nanoseconds of one core [`Plan::carry_out`] takes.
    pub fn cost(&self, supply: &Supply<'_>) -> u64 {
        let cost = |&(pattern, bytes): &(Pattern, u64)| {
            let zones = zones_in(pattern, bytes);
            if supply.find(pattern).is_some() {
                0
            } else if supply.cache.is_some_and(|cache| cache.path(pattern).is_file()) {
                bytes + 50 * zones
            } else {
                30 * bytes + 800 * zones
            }
        };
        self.patterns.iter().map(cost).sum()
    }

    /// Loads or builds every table. `report` is called often, and its error stops the work.
    pub fn carry_out(
        &self,
        supply: &Supply<'_>,
        report: &mut dyn FnMut(TableProgress) -> Result<(), StopReason>,
    ) -> Result<View, TableError> {
        let total = self.entry_bytes().max(1);
        let saves = supply.saving == Saving::Asked
            || !self.is_trivial() && total <= Self::MAX_UNASKED_BYTES;
        let (mut tables, mut earlier) = (Vec::new(), 0);
        for &(pattern, bytes) in &self.patterns {
            let mut done = earlier;
            let mut advance = |fraction: f64| {
                done = done.max(earlier + (fraction * bytes as f64) as u64).min(total - 1);
                report(TableProgress { done, total })
            };
            tables.push(match supply.find(pattern) {
                Some(table) => Arc::clone(table),
                None => Arc::new(supply.make(pattern, saves, &mut advance)?),
            });
            earlier += bytes;
        }
        // Finished tables are kept, even if the time is just up.
        let _ = report(TableProgress { done: total, total });
        Ok(View::new(self.target, &self.groups, &tables))
    }
}

fn zones_in(pattern: Pattern, entry_bytes: u64) -> u64 {
    entry_bytes / Orders::classes(pattern.tile_count()) as u64
}

impl Supply<'_> {
    fn find(&self, pattern: Pattern) -> Option<&Arc<Table>> {
        self.at_hand.iter().find(|table| table.pattern == pattern)
    }

    fn make(
        &self,
        pattern: Pattern,
        saves: bool,
        advance: &mut dyn FnMut(f64) -> Result<(), StopReason>,
    ) -> Result<Table, TableError> {
        let (zones, list) = Zones::new(pattern, &mut || advance(0.0))?;
        let orders = Orders::new(pattern.tile_count(), pattern.grid.cols, &mut || advance(0.0))?;
        let classes = Orders::classes(pattern.tile_count());
        let bytes = zones.len.checked_mul(classes).ok_or(StopReason::Memory)?;
        let bits = Block::zeroed(bytes)?;
        let mut table = Table { pattern, zones, orders, classes, depth: 0, bits };
        if let Some(cache) = self.cache {
            if cache.load(&mut table, &mut || advance(0.0))? {
                return Ok(table);
            }
            if self.saving == Saving::Asked {
                cache.check_writable(pattern)?;
            }
            // A damaged file may have been read in part.
            table.bits = Block::zeroed(bytes)?;
        }

        let fill = Fill::new(pattern, &table.zones, &list, &table.orders);
        table.depth =
            fill.run(&mut table.bits, &mut Block::zeroed(bytes)?, self.threads, advance)?;
        if let Some(cache) = self.cache.filter(|_| saves) {
            let saved = cache.save(&table, &mut || advance(1.0));
            if self.saving == Saving::Asked {
                saved?;
            }
        }
        Ok(table)
    }
}
