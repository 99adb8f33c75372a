//! Depth-first iterations under a rising bound, on cost or on depth.

mod a_star_ida_star;
mod cutoff;
mod cycles;
mod ida_star;
mod iterative_deepening;
mod metric;
mod onward;
mod search;
mod stack;

pub use a_star_ida_star::AStarIdaStar;
pub use ida_star::IdaStar;
pub use iterative_deepening::IterativeDeepening;
