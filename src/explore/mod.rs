//! Searches with more than one answer.

mod optimal_solutions;
mod reachable;

pub use optimal_solutions::{OptimalSolutions, optimal_solutions};
pub use reachable::{Reachable, Reached, reachable};
