//! The searches that expand the lowest priority first.

mod a_star;
mod anytime;
mod depth_bound;
mod focal;
mod greedy;
mod search;
mod uniform_cost;

pub use a_star::AStar;
pub use anytime::AnytimeAStar;
pub use focal::Focal;
pub use greedy::Greedy;
pub(super) use search::{BestFirst, Order};
pub use uniform_cost::UniformCost;
