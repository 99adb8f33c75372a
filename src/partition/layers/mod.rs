//! Breadth-first search over states as bytes, with delayed duplicate detection by hash (Korf and
//! Schultze 2005).
//!
//! The children of a layer go to their owners, who sort them into buckets. Each bucket in turn is
//! then read into a hash set, and the states in the same bucket of earlier layers are removed.

mod balance;
mod buckets;
mod file;
mod folder;
mod index;
mod lock;
mod reader;
mod sample;
mod search;
mod set;
mod settings;
mod store;

pub(super) use settings::Settings;

/// Receives the bytes of memory in use, and returns an error if the search must stop.
type Check<'a> = &'a mut dyn FnMut(usize) -> Result<(), crate::error::SearchError>;
