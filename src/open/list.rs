//! What a best-first search asks of its open list.

use crate::cost::Cost;
use crate::error::SearchError;

/// The number of a node in its [`SearchSpace`](crate::SearchSpace). Nodes are numbered from zero as
/// they are added, so it can index a strategy's own arrays.
pub type NodeId = u32;

/// A node on an open list, with its estimate. The estimate is stored here because closed nodes do
/// not need it.
///
/// ```
/// use statewalk::open::Queued;
///
/// let queued = Queued { node: 3, h: 1.5 };
/// assert_eq!((queued.node, queued.h), (3, 1.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Queued<C> {
    /// The node.
    pub node: NodeId,
    /// Its unweighted estimate, or zero in a search without one.
    pub h: C,
}

/// The nodes that wait to be expanded, with estimates of type `C`.
///
/// Give your own to [`BestFirst::with_open_list`](crate::BestFirst::with_open_list). Entries are never
/// updated. An improved node is pushed again, and the search skips the entry that comes second.
///
/// ```
/// use std::collections::VecDeque;
/// use statewalk::SearchError;
/// use statewalk::open::{OpenList, Queued};
///
/// /// First in, first out.
/// #[derive(Default)]
/// struct Fifo(VecDeque<(u32, Queued<u32>)>);
///
/// impl OpenList<u32> for Fifo {
///     type Priority = u32;
///
///     fn push(&mut self, priority: u32, queued: Queued<u32>) -> Result<(), SearchError> {
///         Ok(self.0.push_back((priority, queued)))
///     }
///     fn pop(&mut self) -> Result<Option<(u32, Queued<u32>)>, SearchError> {
///         Ok(self.0.pop_front())
///     }
///     fn bytes(&self) -> usize {
///         self.0.capacity() * size_of::<(u32, Queued<u32>)>()
///     }
/// }
///
/// let (mut open, first) = (Fifo::default(), Queued { node: 0, h: 0 });
/// open.push(9, first)?;
/// open.push(1, Queued { node: 1, h: 0 })?;
/// assert_eq!(open.pop()?, Some((9, first)));
/// # Ok::<(), SearchError>(())
/// ```
#[doc(alias("frontier", "PriorityQueue"))]
pub trait OpenList<C> {
    /// What entries are ordered by.
    type Priority: Cost;

    /// Adds an entry. Its priority and its estimate are [valid](Cost::is_valid).
    ///
    /// # Errors
    ///
    /// `Stopped`, if the system refuses memory.
    fn push(&mut self, priority: Self::Priority, queued: Queued<C>) -> Result<(), SearchError>;

    /// Takes the next entry.
    ///
    /// # Errors
    ///
    /// As for `push`.
    fn pop(&mut self) -> Result<Option<(Self::Priority, Queued<C>)>, SearchError>;

    /// The memory held, for the memory limit.
    fn bytes(&self) -> usize;

    /// Takes the next entry if it has `priority`, which is that of the last entry taken. The
    /// default takes none, so every batch has one node.
    #[inline]
    fn pop_tie(&mut self, priority: Self::Priority) -> Option<Queued<C>> {
        let _ = priority;
        None
    }

    /// A node that will probably be taken after about `ahead` others, if the list can tell cheaply. A
    /// large search loads it early.
    #[inline]
    fn upcoming(&self, ahead: usize) -> Option<NodeId> {
        let _ = ahead;
        None
    }

    /// Does a bounded part of the work that the next `pop` needs, and returns whether more is left,
    /// so that limits can be checked while millions of entries move. It may drop the entries for
    /// which `is_live` is false.
    ///
    /// # Errors
    ///
    /// As for `push`.
    #[inline]
    fn prepare(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<bool, SearchError> {
        let _ = is_live;
        Ok(false)
    }

    /// Calls `each` with every entry, in any order, and returns `true`. The default returns
    /// `false`, and then a search that is not ordered by `g + h` cannot compute a lower bound.
    fn for_each(&self, each: &mut dyn FnMut(Queued<C>)) -> bool {
        let _ = each;
        false
    }
}
