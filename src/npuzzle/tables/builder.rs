//! The options for making a pattern database.

use std::fmt;

use super::cache::TableCache;
use super::database::PatternDatabase;
use super::error::TableError;
use super::partition::Partition;
use super::plan::{Plan, Saving, Sources, TableProgress};
use super::view::{Labels, View};
use crate::npuzzle::board::Board;
use crate::platform::threads;
use crate::search::{Limits, Worker};

/// The memory limit when none is set.
const DEFAULT_MEMORY: u64 = 8 << 30;
/// Up to this limit, the numbers of a table's zones fit in 24 bits.
const MAX_MEMORY: u64 = 1 << 40;

/// Options for [`PatternDatabase::builder`].
///
/// ```
/// use statewalk::Limits;
/// use statewalk::npuzzle::{Goal, Partition, PatternDatabase};
///
/// let goal = Goal::BlankLast.board(4, 4)?;
/// let tables = PatternDatabase::builder(&goal)
///     .partition(Partition::compact(&goal, 4)?)
///     .threads(1)
///     .limits(Limits::new().memory(10 << 20))
///     .build()?;
/// assert!(tables.bytes() < 1 << 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[must_use = "a builder does nothing until it is built"]
pub struct PatternDatabaseBuilder<'a> {
    goal: &'a Board,
    partition: Option<Partition>,
    threads: usize,
    limits: Limits,
    cache: Option<TableCache>,
    progress: Box<dyn FnMut(TableProgress) + 'a>,
}

impl PatternDatabase {
    /// Begins making the tables for `goal`.
    pub fn builder(goal: &Board) -> PatternDatabaseBuilder<'_> {
        PatternDatabaseBuilder {
            goal,
            partition: None,
            threads: 0,
            limits: Limits::new(),
            cache: None,
            progress: Box::new(drop),
        }
    }
}

impl<'a> PatternDatabaseBuilder<'a> {
    /// Sets which tiles share a table. The default is [`Partition::standard`].
    pub fn partition(mut self, partition: Partition) -> Self {
        self.partition = Some(partition);
        self
    }

    /// Sets how many threads build. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Sets the time limit, the cancel token and the memory limit, which is 8 GiB if unset.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Loads the tables that `cache` has and saves the others there, whatever their size.
    pub fn cache(mut self, cache: TableCache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Calls `progress` on this thread, up to several times a millisecond.
    pub fn progress(mut self, progress: impl FnMut(TableProgress) + 'a) -> Self {
        self.progress = Box::new(progress);
        self
    }

    /// Loads or builds the tables.
    ///
    /// # Errors
    ///
    /// At once: `TooManyCells`, `InvalidPartition` or `TooBig`. Later: `Stopped`, or `Io` if a
    /// table cannot be saved.
    pub fn build(mut self) -> Result<PatternDatabase, TableError> {
        let mut worker = Worker::alone(&self.limits);
        let labels = Labels::new(self.goal)?;
        let partition = self.partition.map_or_else(|| Partition::standard(self.goal), Ok)?;
        let groups = partition.cells(&labels)?;
        let plan = Plan::new(labels.target, &groups);
        let limit = self.limits.memory.map_or(DEFAULT_MEMORY, |bytes| MAX_MEMORY.min(bytes as u64));
        if plan.peak_bytes(0) > limit {
            return Err(TableError::TooBig { needed: plan.peak_bytes(0), limit });
        }
        let (cache, threads) = (self.cache.as_ref(), threads::count(self.threads));
        let sources = Sources { at_hand: &[], cache, saving: Saving::Asked, threads };
        let tables = plan.carry_out(&sources, &mut worker, &mut self.progress)?;
        Ok(PatternDatabase::from_view(
            self.goal,
            labels,
            View::new(labels.target, &groups, &tables),
        ))
    }
}

impl fmt::Debug for PatternDatabaseBuilder<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("PatternDatabaseBuilder");
        fields.field("goal", self.goal).field("partition", &self.partition).finish_non_exhaustive()
    }
}
