//! Where a search keeps its nodes and its queue.

mod buckets;
mod graph;
mod heap;
mod index;
mod open_list;
mod radix;
mod stacks;
mod workspace;

pub(crate) use graph::{Child, Graph, NodeId};
pub(crate) use open_list::{OpenList, Priority, Queued};
pub use workspace::Workspace;
