//! The library's contract, held against every strategy that it applies to.
//!
//! A new strategy joins all of it with one line in `subjects`.

mod costs;
mod counters;
mod events;
mod forwarding;
mod graph;
mod large;
mod limits;
mod outside;
mod pausing;
mod results;
mod solutions;
mod speed_aids;
mod subjects;
