//! Open lists: the [`OpenList`] trait, and the [`DefaultOpenList`] that the built-in strategies use.

mod buckets;
mod calendar;
mod default;
mod entry;
mod list;
mod rate;
mod sorted;

pub use default::DefaultOpenList;
pub use list::{NodeId, OpenList, Queued};
