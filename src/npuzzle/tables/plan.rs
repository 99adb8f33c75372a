//! From groups of tiles to their tables: what they will cost, and then loading or building each.

use std::sync::Arc;

use super::cache::TableCache;
use super::error::TableError;
use super::fill::Fill;
use super::orders::Orders;
use super::pattern::Pattern;
use super::shape::Cells;
use super::table::Table;
use super::view::Target;
use super::zones::Zones;
use crate::error::StopReason;
use crate::platform::Block;
use crate::search::Worker;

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
pub(crate) struct Sources<'a> {
    /// Tables that are in memory already.
    pub at_hand: &'a [Arc<Table>],
    pub cache: Option<&'a TableCache>,
    pub saving: Saving,
    pub threads: usize,
}

/// The tables that some groups need, before any is allocated.
#[derive(Debug)]
pub(crate) struct Plan {
    /// Each pattern, with about how many bytes its entries take.
    patterns: Vec<(Pattern, u64)>,
}

impl Plan {
    /// Tables that build in a few milliseconds are not worth a file or a progress report.
    const TRIVIAL_BYTES: u64 = 100_000;
    const MAX_UNASKED_BYTES: u64 = 500_000_000;

    pub fn new(target: Target, groups: &[Cells]) -> Self {
        let sized = |pattern: Pattern| (pattern, Table::entry_bytes(pattern));
        Self { patterns: target.patterns(groups).into_iter().map(sized).collect() }
    }

    fn entry_bytes(&self) -> u64 {
        self.patterns.iter().map(|&(_, bytes)| bytes).sum()
    }

    pub fn has(&self, table: &Table) -> bool {
        self.patterns.iter().any(|&(pattern, _)| pattern == table.pattern)
    }

    pub fn is_trivial(&self) -> bool {
        self.entry_bytes() < Self::TRIVIAL_BYTES
    }

    /// The approximate peak memory: either while [`Plan::carry_out`] runs, or later, when the
    /// tables and `afterwards` more bytes are held.
    pub fn peak_bytes(&self, afterwards: u64) -> u64 {
        let (mut kept, mut peak) = (0, 0);
        for &(pattern, bytes) in &self.patterns {
            kept += bytes + Table::index_bytes(pattern);
            peak = peak.max(kept + bytes + Fill::BYTES_PER_ZONE * zones_in(pattern, bytes));
        }
        peak.max(kept + afterwards)
    }

    /// About how many nanoseconds of one core [`Plan::carry_out`] takes.
    pub fn cost(&self, sources: &Sources<'_>) -> u64 {
        let cost = |&(pattern, bytes): &(Pattern, u64)| {
            let zones = zones_in(pattern, bytes);
            if sources.find(pattern).is_some() {
                0
            } else if sources.cache.is_some_and(|cache| cache.path(pattern).is_file()) {
                bytes + 50 * zones
            } else {
                30 * bytes + 800 * zones
            }
        };
        self.patterns.iter().map(cost).sum()
    }

    /// Loads or builds every table.
    pub fn carry_out(
        &self,
        sources: &Sources<'_>,
        worker: &mut Worker,
        report: &mut dyn FnMut(TableProgress),
    ) -> Result<Vec<Arc<Table>>, TableError> {
        let total = self.entry_bytes().max(1);
        let saves = sources.saving == Saving::Asked
            || !self.is_trivial() && total <= Self::MAX_UNASKED_BYTES;
        let (mut tables, mut earlier) = (Vec::new(), 0);
        for &(pattern, bytes) in &self.patterns {
            let mut done = earlier;
            let mut advance = |fraction: f64| {
                done = done.max(earlier + (fraction * bytes as f64) as u64).min(total - 1);
                report(TableProgress { done, total });
            };
            tables.push(match sources.find(pattern) {
                Some(table) => Arc::clone(table),
                None => Arc::new(sources.make(pattern, saves, worker, &mut advance)?),
            });
            earlier += bytes;
        }
        report(TableProgress { done: total, total });
        Ok(tables)
    }
}

fn zones_in(pattern: Pattern, entry_bytes: u64) -> u64 {
    entry_bytes / Orders::classes(pattern.tile_count()) as u64
}

impl Sources<'_> {
    fn find(&self, pattern: Pattern) -> Option<&Arc<Table>> {
        self.at_hand.iter().find(|table| table.pattern == pattern)
    }

    fn make(
        &self,
        pattern: Pattern,
        saves: bool,
        worker: &mut Worker,
        advance: &mut dyn FnMut(f64),
    ) -> Result<Table, TableError> {
        advance(0.0);
        let (zones, list) = Zones::new(pattern, worker)?;
        let orders = Orders::new(pattern.tile_count(), pattern.shape.cols, worker)?;
        let classes = Orders::classes(pattern.tile_count());
        let bytes = zones.len.checked_mul(classes).ok_or(StopReason::Memory)?;
        let bits = Block::zeroed(bytes)?;
        let mut table = Table { pattern, zones, orders, classes, depth: 0, bits };
        if let Some(cache) = self.cache {
            if cache.load(&mut table, worker)? {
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
            fill.run(&mut table.bits, &mut Block::zeroed(bytes)?, self.threads, worker, advance)?;
        if let Some(cache) = self.cache.filter(|_| saves) {
            let saved = cache.save(&table, worker);
            if self.saving == Saving::Asked {
                saved?;
            }
        }
        Ok(table)
    }
}
