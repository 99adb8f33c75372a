//! Breadth-first search over states as bytes, with delayed duplicate detection by hash (Korf and
//! Schultze 2005).
//!
//! The children of a layer go to their owners, who sort them into buckets. Then each bucket in turn
//! is read into a hash set, and what the same bucket of an earlier layer holds is struck out.

mod buckets;
mod file;
mod folder;
mod search;
mod set;
mod settings;
mod store;

pub(super) use settings::Settings;
