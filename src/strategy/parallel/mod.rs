//! The graph searches that use several threads.

mod a_star;
mod bfs;
mod handover;
mod rounds;

pub use a_star::ParallelAStar;
pub use bfs::ParallelBfs;
