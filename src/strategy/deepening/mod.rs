//! Depth-first iterations under a rising bound, on cost or on depth.

mod a_star_ida_star;
mod cutoff;
mod cycles;
#[cfg(feature = "parallel")]
mod frontier;
mod ida_star;
mod iterative_deepening;
mod metric;
mod onward;
#[cfg(feature = "parallel")]
mod parallel_ida_star;
mod search;
mod stack;

pub use a_star_ida_star::AStarIdaStar;
pub use ida_star::IdaStar;
pub use iterative_deepening::IterativeDeepening;
#[cfg(feature = "parallel")]
pub use parallel_ida_star::ParallelIdaStar;
