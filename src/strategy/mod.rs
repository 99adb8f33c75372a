//! The built-in strategies, one a file. Those that share a loop configure one in `engine`.

mod a_star;
mod anytime_a_star;
mod bfs;
mod dfs;
mod engine;
mod greedy;
mod ida_star;
mod iterative_deepening;
mod resumable;
mod uniform_cost;

pub use a_star::AStar;
pub use anytime_a_star::AnytimeAStar;
pub use bfs::Bfs;
pub use dfs::Dfs;
pub use greedy::Greedy;
pub use ida_star::IdaStar;
pub use iterative_deepening::IterativeDeepening;
pub use resumable::{Budget, NodeView, Resumable};
pub use uniform_cost::UniformCost;
