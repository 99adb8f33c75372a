//! The building blocks of graph searches.
//!
//! [`BestFirst`] is the best-first loop, and an [`Order`] tells it which node comes next. Below it,
//! a [`SearchSpace`] keeps the states that have been seen. Use that directly for a strategy that
//! does not order its nodes by priority.

mod batch_size;
mod best_first;
mod child;
mod concluding;
mod dominance;
mod fronts;
mod index;
mod kept_estimates;
mod memory;
mod nodes;
mod order;
mod queue;
mod relaxing;
mod rounding;
mod search_space;

pub use crate::open::NodeId;
pub(crate) use batch_size::FULL_BATCH;
pub use best_first::{BestFirst, Popped};
pub use child::Child;
pub(crate) use dominance::Prune;
#[cfg(feature = "proptest")]
pub(crate) use fronts::KeyBytes;
pub(crate) use fronts::{Fronts, Place, front_hash};
#[cfg(feature = "disk")]
pub(crate) use index::HashIndex;
pub(crate) use index::hash;
pub(crate) use kept_estimates::SecondEstimates;
pub(crate) use nodes::bad_index;
pub(crate) use order::EveryStateByG;
pub use order::{ByF, ByG, ByH, Order};
pub(crate) use relaxing::Estimates;
#[cfg(any(feature = "parallel", feature = "distributed"))]
pub(crate) use relaxing::Pending;
pub use relaxing::Successors;
pub use search_space::SearchSpace;
pub(crate) use search_space::Space;
