//! The strategies that keep little more than a path: iterative deepening, RBFS, and branch and bound.

mod a_star_ida_star;
mod branch_and_bound;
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
mod rbfs;
mod search;
mod stack;
mod tree;

pub use a_star_ida_star::AStarIdaStar;
pub use branch_and_bound::BranchAndBound;
pub use ida_star::IdaStar;
pub use iterative_deepening::IterativeDeepening;
#[cfg(feature = "parallel")]
pub use parallel_ida_star::ParallelIdaStar;
pub use rbfs::Rbfs;
