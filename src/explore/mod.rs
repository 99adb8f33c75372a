//! Searches with more than one answer.

mod cheapest_solutions;
mod dominators;
mod endings;
mod explored_graph;
mod optimal_solutions;
mod reachable;
mod real_paths;
mod replayer;
mod shortest_paths;
mod steps;
mod table;

pub use cheapest_solutions::{CheapestSolutions, cheapest_solutions};
pub use optimal_solutions::{CountError, OptimalSolutions, optimal_solutions};
pub use reachable::{Reachable, Reached, reachable};
pub use shortest_paths::{ShortestPaths, shortest_paths};
pub use table::{Abstraction, DistanceTable};
