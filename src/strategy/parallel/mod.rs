//! The graph searches that use several threads, and the pool that the threaded IDA* uses too.

mod a_star;
mod bfs;
mod channels;
mod graph;
pub(super) mod pool;

pub use a_star::ParallelAStar;
pub use bfs::ParallelBfs;
