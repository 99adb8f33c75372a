//! The searches that run from the starts and from the goals until the two meet.

mod a_star;
mod bfs;
mod halves;

pub use a_star::BidirectionalAStar;
pub use bfs::BidirectionalBfs;
