//! Additive pattern databases. `docs/methods.md` describes the method.
//!
//! From the bottom up; each file imports only from those before it.
//!
//! | Files | Job |
//! |---|---|
//! | `shape`, `pattern`, `error` | Sets of cells, and the pattern that one table covers |
//! | `zones`, `orders`, `table` | The two halves of an entry's index, and the lookup |
//! | `fill`, `file`, `cache` | Building a table, and keeping it on disk |
//! | `view`, `groups`, `plan` | The tables of one partition: using, choosing and making them |
//! | `partition`, `database`, `builder` | What users see |

mod builder;
mod cache;
mod database;
mod error;
mod file;
mod fill;
mod groups;
mod orders;
mod partition;
mod pattern;
mod plan;
mod shape;
mod table;
mod view;
mod zones;

pub use builder::PatternDatabaseBuilder;
pub use cache::{TableCache, TableFile};
pub use database::PatternDatabase;
pub use error::TableError;
pub use partition::Partition;
pub use plan::TableProgress;

pub(super) use groups::{compact_groups, largest_group, other_partitions};
pub(super) use plan::{Plan, Saving, Sources};
pub(super) use shape::{Cells, MAX_CELLS, Shape};
pub(super) use table::{Placement, Table};
pub(super) use view::{Labels, Position, Target, View};
pub(super) use zones::Regions;
