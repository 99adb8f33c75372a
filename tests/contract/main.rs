//! The library's contract, held against every strategy that it applies to.
//!
//! A new strategy joins all of it with one line in `subjects`.

mod auto_traits;
mod costs;
mod counters;
mod events;
mod forwarding;
mod graph;
#[cfg(feature = "proptest")]
mod kit;
mod large;
mod limits;
mod maps;
mod memory;
mod outside;
mod pausing;
#[cfg(feature = "proptest")]
mod properties;
mod results;
mod solutions;
mod speed_aids;
mod subjects;
