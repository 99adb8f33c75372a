//! The built-in strategies, one to a file.

mod a_star;
mod anytime;
mod anytime_beam;
mod beam;
mod bidirectional;
mod breadth_first;
mod deepening;
mod depth_bound;
mod depth_first;
mod focal;
mod fringe;
mod greedy;
mod lazy_greedy;
#[cfg(feature = "parallel")]
mod parallel;
mod pausable;
mod priority;
mod resumable;
mod uniform_cost;
mod weighted;

pub use a_star::{AStar, Tuned};
pub use anytime::AnytimeAStar;
pub use anytime_beam::AnytimeBeam;
#[cfg(feature = "parallel")]
pub use anytime_beam::Threads;
pub use beam::Beam;
pub use bidirectional::{BidirectionalAStar, BidirectionalBfs};
pub use breadth_first::Bfs;
pub use deepening::{AStarIdaStar, BranchAndBound, IdaStar, IterativeDeepening, Rbfs};
pub use depth_first::Dfs;
pub use focal::Focal;
pub use fringe::Fringe;
pub use greedy::Greedy;
pub use lazy_greedy::LazyGreedy;
pub(crate) use pausable::Pausable;
pub use resumable::{Budget, NodeView, Resumable};
pub use uniform_cost::UniformCost;
#[cfg(feature = "parallel")]
pub use {
    deepening::ParallelIdaStar,
    parallel::{ParallelAStar, ParallelBfs},
};
