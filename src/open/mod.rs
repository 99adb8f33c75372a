//! Open lists: the [`OpenList`] trait, and the [`DefaultOpenList`] that the built-in strategies use.

mod buckets;
mod default;
mod entry;
mod list;
mod radix;

pub use default::DefaultOpenList;
pub use list::{NodeId, OpenList, Queued};
