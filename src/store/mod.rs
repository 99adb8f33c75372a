//! The memory behind a search space: an arena of nodes, and the index from a state to its node.

mod index;
mod nodes;

#[cfg(feature = "disk")]
pub(crate) use index::HashIndex;
pub use index::NodeId;
pub(crate) use index::hash;
pub(crate) use nodes::{Node, Nodes, Slot, bad_index};
