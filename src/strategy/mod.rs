//! The built-in strategies, one a file. Those that share a loop configure one in `engine`.

mod a_star;
mod anytime_a_star;
mod beam;
mod bfs;
mod bidirectional_a_star;
mod bidirectional_bfs;
mod dfs;
mod engine;
mod greedy;
mod ida_star;
mod iterative_deepening;
mod optimal_solutions;
mod reachable;
mod resumable;
mod uniform_cost;

pub use a_star::AStar;
pub use anytime_a_star::AnytimeAStar;
pub use beam::Beam;
pub use bfs::Bfs;
pub use bidirectional_a_star::BidirectionalAStar;
pub use bidirectional_bfs::BidirectionalBfs;
pub use dfs::Dfs;
pub use greedy::Greedy;
pub use ida_star::IdaStar;
pub use iterative_deepening::IterativeDeepening;
pub use optimal_solutions::{OptimalSolutions, optimal_solutions};
pub use reachable::{Reachable, Reached, reachable};
pub use resumable::{Budget, NodeView, Resumable};
pub use uniform_cost::UniformCost;
