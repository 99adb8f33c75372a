//! The problem of finding a path in an adjacency list.

use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use super::traits::{Problem, Reversible};
use crate::cost::Cost;
use crate::error::{ProblemError, SearchError};

/// The problem of getting from one node of an adjacency list to another. It borrows the list, and is
/// [`Reversible`] and densely indexed.
///
/// `lists[node]` holds the edges out of `node`, each as a [`Neighbor`]: `(next_node, cost)`, or only
/// the next node if every edge costs 1. A search that meets an edge to a node with no list ends with
/// `Failed`.
///
/// ```
/// use statewalk::{BidirectionalBfs, SearchStrategy, UniformCost, problem};
///
/// let roads: Vec<Vec<(usize, u32)>> = vec![vec![(1, 4), (2, 9)], vec![(2, 3)], vec![]];
/// let trip = problem::from_adjacency(&roads, 0, 2)?;
/// assert_eq!(UniformCost::new().solve(&trip)?.states(), [0, 1, 2]);
/// assert_eq!(BidirectionalBfs::new().solve(&trip.between(1, 2)?)?.cost(), 3);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// # Errors
///
/// `Unsupported`, if `from` or `to` has no list.
pub fn from_adjacency<L: AsRef<[E]>, E: Neighbor>(
    lists: &[L],
    from: E::Node,
    to: E::Node,
) -> Result<Adjacency<'_, L, E>, SearchError> {
    Adjacency { lists, incoming: Arc::default(), from, to, failure: OnceLock::new() }
        .between(from, to)
}

/// An edge in an adjacency list. It is a node, or a node and a cost. A node is an integer that
/// indexes the list.
///
/// ```
/// use statewalk::problem::Neighbor;
///
/// assert_eq!([7_usize.node_and_cost(), (7_usize, 5).node_and_cost()], [(7, 1), (7, 5)]);
/// ```
pub trait Neighbor {
    /// The number of a node.
    type Node: Copy + Eq + Hash + TryInto<usize> + TryFrom<usize>;
    /// The cost of an edge.
    type Cost: Cost;

    /// The node that this edge leads to, and its cost.
    fn node_and_cost(&self) -> (Self::Node, Self::Cost);
}

impl<N: Copy + Eq + Hash + TryInto<usize> + TryFrom<usize>, C: Cost> Neighbor for (N, C) {
    type Node = N;
    type Cost = C;

    #[inline]
    fn node_and_cost(&self) -> (N, C) {
        *self
    }
}

macro_rules! unweighted_neighbors {
    ($($node:ty)*) => {$(
        impl Neighbor for $node {
            type Node = Self;
            type Cost = u32;

            #[inline]
            fn node_and_cost(&self) -> (Self, u32) {
                (*self, 1)
            }
        }
    )*};
}

unweighted_neighbors!(u8 u16 u32 u64 usize i32 i64);

type Incoming<E> = Vec<Vec<(<E as Neighbor>::Node, <E as Neighbor>::Cost)>>;

/// A problem over an adjacency list, made by [`from_adjacency`]. With `BACKWARD` it is the reverse.
///
/// ```
/// use statewalk::{Bfs, SearchStrategy, problem};
///
/// let friends: [&[usize]; 3] = [&[1], &[0, 2], &[1]];
/// assert_eq!(Bfs::new().solve(&problem::from_adjacency(&friends, 0, 2)?)?.cost(), 2);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub struct Adjacency<'a, L, E: Neighbor, const BACKWARD: bool = false> {
    lists: &'a [L],
    /// The edges into each node. The first search that goes backwards lists them.
    incoming: Arc<OnceLock<Incoming<E>>>,
    from: E::Node,
    to: E::Node,
    failure: OnceLock<ProblemError>,
}

impl<L: AsRef<[E]>, E: Neighbor, const BACKWARD: bool> Adjacency<'_, L, E, BACKWARD> {
    #[cold]
    fn refuse_edge(&self, from: E::Node) {
        let (from, count) = (index(from), self.lists.len());
        let reason = format!(
            "node {from} has an edge to a node outside this graph, whose node count is {count}"
        );
        self.failure.get_or_init(|| ProblemError::new(reason));
    }

    fn list_incoming(&self) -> Incoming<E> {
        let mut incoming = vec![Vec::new(); self.lists.len()];
        // A node whose number does not fit the type cannot be reached.
        for (from, list) in (0..).map_while(|from| E::Node::try_from(from).ok()).zip(self.lists) {
            for (to, cost) in list.as_ref().iter().map(E::node_and_cost) {
                incoming.get_mut(index(to)).into_iter().for_each(|edges| edges.push((from, cost)));
            }
        }
        incoming
    }
}

impl<L: AsRef<[E]>, E: Neighbor> Adjacency<'_, L, E> {
    /// The problem between two other nodes of the same graph. The two share the reversed edges, so
    /// use this for many bidirectional searches.
    ///
    /// # Errors
    ///
    /// As for [`from_adjacency`].
    pub fn between(&self, from: E::Node, to: E::Node) -> Result<Self, SearchError> {
        let count = self.lists.len();
        for (name, node) in [("start", from), ("goal", to)] {
            if index(node) >= count {
                let reason =
                    format!("the {name} is not a node of this graph, whose node count is {count}");
                return Err(SearchError::Unsupported(reason));
            }
        }
        Ok(Self {
            lists: self.lists,
            incoming: Arc::clone(&self.incoming),
            from,
            to,
            failure: OnceLock::new(),
        })
    }
}

impl<L: AsRef<[E]>, E: Neighbor, const BACKWARD: bool> Problem for Adjacency<'_, L, E, BACKWARD> {
    type State = E::Node;
    type Action = ();
    type Cost = E::Cost;

    fn starts(&self) -> Vec<E::Node> {
        vec![self.from]
    }

    #[inline]
    fn is_goal(&self, &node: &E::Node) -> bool {
        node == self.to
    }

    #[inline]
    fn successors(&self, &node: &E::Node, mut emit: impl FnMut((), E::Node, E::Cost)) {
        if BACKWARD {
            let edges = self.incoming.get_or_init(|| self.list_incoming()).get(index(node));
            edges.into_iter().flatten().for_each(|&(previous, cost)| emit((), previous, cost));
        } else if let Some(list) = self.lists.get(index(node)) {
            for (next, cost) in list.as_ref().iter().map(E::node_and_cost) {
                match index(next) < self.lists.len() {
                    true => emit((), next, cost),
                    false => self.refuse_edge(node),
                }
            }
        }
    }

    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        self.failure.get().cloned()
    }

    #[inline]
    fn state_count(&self) -> Option<usize> {
        Some(self.lists.len())
    }

    #[inline]
    fn state_index(&self, &node: &E::Node) -> usize {
        index(node)
    }
}

impl<'a, L: AsRef<[E]>, E: Neighbor> Reversible for Adjacency<'a, L, E> {
    type Reversed = Adjacency<'a, L, E, true>;

    fn reversed(&self) -> Self::Reversed {
        let incoming = Arc::clone(&self.incoming);
        Adjacency {
            lists: self.lists,
            incoming,
            from: self.to,
            to: self.from,
            failure: OnceLock::new(),
        }
    }
}

impl<L, E: Neighbor, const BACKWARD: bool> fmt::Debug for Adjacency<'_, L, E, BACKWARD> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Adjacency");
        fields.field("from", &index(self.from)).field("to", &index(self.to)).finish_non_exhaustive()
    }
}

/// A negative node gets an index that no graph has.
#[inline]
fn index(node: impl TryInto<usize>) -> usize {
    node.try_into().unwrap_or(usize::MAX)
}
