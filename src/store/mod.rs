//! Where a search keeps its nodes and its queue.

/// Derives the rest of an entry's order from its `Ord`.
macro_rules! order_by_cmp {
    ($entry:ident) => {
        impl<C: Cost> PartialOrd for $entry<C> {
            #[inline(always)]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl<C: Cost> PartialEq for $entry<C> {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl<C: Cost> Eq for $entry<C> {}
    };
}

mod buckets;
mod graph;
mod heap;
mod index;
mod open_list;
mod radix;
mod stacks;
mod workspace;

pub(crate) use graph::{Child, Graph, NodeId};
pub(crate) use index::hash;
pub(crate) use open_list::{OpenList, Priority, Queued};
pub use workspace::Workspace;
