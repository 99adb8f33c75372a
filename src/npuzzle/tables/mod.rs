//! Additive pattern databases. `docs/tables.md` describes the method and the file format.

mod builder;
mod cache;
mod database;
mod error;
mod file;
mod fill;
mod grid;
mod layouts;
mod orders;
mod partition;
mod pattern;
mod plan;
mod table;
mod view;
mod zones;

pub use builder::PatternDatabaseBuilder;
pub use cache::{TableCache, TableFile};
pub use database::PatternDatabase;
pub use error::TableError;
pub use partition::Partition;
pub use plan::TableProgress;

pub(super) use grid::{Cells, Grid};
pub(super) use layouts::{compact_groups, largest_group};
pub(super) use plan::{Plan, Proceed, Saving, Supply};
pub(super) use table::{Placement, Table};
pub(super) use view::{Labels, Position, Target, View};
pub(super) use zones::Regions;
