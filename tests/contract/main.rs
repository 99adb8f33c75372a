//! The library's contract, held against every strategy that it applies to.
//!
//! A new strategy joins all of it with one line in `subjects`.

mod auto_traits;
#[cfg(feature = "proptest")]
mod code_paths;
mod costs;
mod counters;
mod events;
mod exactness;
mod forwarding;
mod graph;
#[cfg(feature = "proptest")]
mod kit;
mod large;
mod limits;
mod memory;
mod open_lists;
mod outside;
#[cfg(all(feature = "parallel", feature = "distributed", feature = "proptest"))]
mod partition;
mod pausing;
#[cfg(feature = "proptest")]
mod properties;
mod reopening;
mod results;
mod sharing;
mod solutions;
mod speed_aids;
mod subjects;
#[path = "../../examples/write_your_own_a_star.rs"]
mod write_your_own_a_star;
