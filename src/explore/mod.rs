//! Searches with more than one answer.

mod cheapest_solutions;
mod dominators;
mod endings;
mod explored_graph;
mod landmark_table;
mod landmarks;
mod optimal_solutions;
mod reachable;
mod real_paths;
mod replanner;
mod replanning;
mod replayer;
mod shortest_paths;
mod steps;
mod sweep;
mod table;

pub use cheapest_solutions::{CheapestSolutions, cheapest_solutions};
pub(crate) use landmark_table::LandmarkTable;
pub use landmarks::{LandmarkHeuristic, Landmarks};
pub use optimal_solutions::{CountError, OptimalSolutions, optimal_solutions};
pub use reachable::{Reachable, Reached, reachable};
pub use replanner::Replanner;
pub use shortest_paths::{ShortestPaths, shortest_paths};
pub(crate) use sweep::Sweep;
pub use table::{Abstraction, DistanceTable};
