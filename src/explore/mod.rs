//! Searches with more than one answer.

mod byte_table;
mod cheapest_solutions;
mod distance_table;
mod dominators;
mod endings;
mod explored_graph;
mod optimal_solutions;
mod owners;
mod reachable;
mod real_paths;
mod replayer;
mod shortest_paths;
mod steps;

pub use cheapest_solutions::{CheapestSolutions, cheapest_solutions};
pub use distance_table::{Abstraction, DistanceTable};
pub use optimal_solutions::{CountError, OptimalSolutions, optimal_solutions};
pub use reachable::{Reachable, Reached, reachable};
pub use shortest_paths::{ShortestPaths, shortest_paths};
