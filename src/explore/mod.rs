//! Searches with more than one answer.

mod optimal_solutions;
mod reachable;
mod shortest_paths;

pub use optimal_solutions::{OptimalSolutions, optimal_solutions};
pub use reachable::{Reachable, Reached, reachable};
pub use shortest_paths::{ShortestPaths, shortest_paths};
