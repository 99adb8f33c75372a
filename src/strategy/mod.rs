//! The built-in strategies. All that keep their states are written on the public `SearchSpace`.

mod beam;
mod best_first;
mod bidirectional;
mod breadth_first;
mod deepening;
mod depth_first;
mod engine;
#[cfg(feature = "parallel")]
mod parallel;
mod priority;
mod resumable;

pub use beam::Beam;
pub use best_first::{AStar, AnytimeAStar, Focal, Greedy, UniformCost};
pub use bidirectional::{BidirectionalAStar, BidirectionalBfs};
pub use breadth_first::Bfs;
pub use deepening::{AStarIdaStar, IdaStar, IterativeDeepening};
pub use depth_first::Dfs;
pub use resumable::{Budget, NodeView, Resumable};
#[cfg(feature = "parallel")]
pub use {
    deepening::ParallelIdaStar,
    parallel::{ParallelAStar, ParallelBfs},
};
