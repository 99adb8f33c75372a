//! The problem of finding a path in a graph of the `petgraph` crate.

use std::fmt;
use std::hash::Hash;

use petgraph::Direction;
use petgraph::visit::{
    EdgeRef, GraphBase, IntoEdges, IntoEdgesDirected, IntoNodeIdentifiers, NodeIndexable,
};

use super::traits::{Problem, Reversible};
use crate::cost::Cost;
use crate::error::SearchError;

/// The problem of getting from one node of a `petgraph` graph to another, where `cost` gives the
/// cost of each edge. Its actions are the ids of the edges. It needs the feature `petgraph`, and
/// that crate among your own dependencies.
///
/// It is densely indexed. It is [`Reversible`] if the graph can list the edges into a node, as
/// every graph type except `Csr` and `adj::List` can.
///
/// ```
/// use petgraph::graph::UnGraph;
/// use statewalk::{SearchStrategy, UniformCost, problem};
///
/// let roads = UnGraph::<(), u32>::from_edges([(0, 1, 4), (1, 2, 3), (2, 0, 9)]);
/// let trip = problem::from_petgraph(&roads, 0.into(), 2.into(), |edge| *edge.weight())?;
/// assert_eq!(UniformCost::new().solve(&trip)?.cost(), 7);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
///
/// # Errors
///
/// `Unsupported`, if `from` or `to` is not in the graph.
pub fn from_petgraph<G, C, F>(
    graph: G,
    from: G::NodeId,
    to: G::NodeId,
    cost: F,
) -> Result<Petgraph<G, F>, SearchError>
where
    G: IntoEdges + IntoNodeIdentifiers,
    F: Fn(G::EdgeRef) -> C,
{
    for (name, node) in [("start", from), ("goal", to)] {
        if !graph.node_identifiers().any(|other| other == node) {
            return Err(SearchError::Unsupported(format!(
                "the {name} is not a node of this graph"
            )));
        }
    }
    Ok(Petgraph { graph, from, to, cost })
}

/// A problem over a `petgraph` graph, made by [`from_petgraph`].
///
/// ```
/// use petgraph::graph::DiGraph;
/// use statewalk::{BidirectionalBfs, SearchStrategy, problem};
///
/// let links = DiGraph::<(), ()>::from_edges([(0, 1), (1, 2)]);
/// let trip = problem::from_petgraph(&links, 0.into(), 2.into(), |_| 1)?;
/// assert_eq!(BidirectionalBfs::new().solve(&trip)?.actions(), [0.into(), 1.into()]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Petgraph<G: GraphBase, F> {
    graph: G,
    from: G::NodeId,
    to: G::NodeId,
    cost: F,
}

impl<G, C: Cost, F> Problem for Petgraph<G, F>
where
    G: IntoEdges<NodeId: Eq + Hash> + NodeIndexable,
    F: Fn(G::EdgeRef) -> C,
{
    type State = G::NodeId;
    type Action = G::EdgeId;
    type Cost = C;

    fn starts(&self) -> Vec<G::NodeId> {
        vec![self.from]
    }

    #[inline]
    fn is_goal(&self, &node: &G::NodeId) -> bool {
        node == self.to
    }

    #[inline]
    fn successors(&self, &node: &G::NodeId, mut emit: impl FnMut(G::EdgeId, G::NodeId, C)) {
        for edge in self.graph.edges(node) {
            emit(edge.id(), edge.target(), (self.cost)(edge));
        }
    }

    #[inline]
    fn state_count(&self) -> Option<usize> {
        Some(self.graph.node_bound())
    }

    #[inline]
    fn state_index(&self, &node: &G::NodeId) -> usize {
        self.graph.to_index(node)
    }
}

impl<G, C: Cost, F> Reversible for Petgraph<G, F>
where
    G: IntoEdgesDirected<NodeId: Eq + Hash> + NodeIndexable,
    F: Fn(G::EdgeRef) -> C + Clone,
{
    type Reversed = Backward<G, F>;

    fn reversed(&self) -> Backward<G, F> {
        Backward(self.clone())
    }
}

/// The reverse of a [`Petgraph`] problem.
#[derive(Clone, Copy)]
pub struct Backward<G: GraphBase, F>(Petgraph<G, F>);

impl<G, C: Cost, F> Problem for Backward<G, F>
where
    G: IntoEdgesDirected<NodeId: Eq + Hash> + NodeIndexable,
    F: Fn(G::EdgeRef) -> C,
{
    type State = G::NodeId;
    type Action = ();
    type Cost = C;

    fn starts(&self) -> Vec<G::NodeId> {
        vec![self.0.to]
    }

    fn is_goal(&self, &node: &G::NodeId) -> bool {
        node == self.0.from
    }

    #[inline]
    fn successors(&self, &node: &G::NodeId, mut emit: impl FnMut((), G::NodeId, C)) {
        for edge in self.0.graph.edges_directed(node, Direction::Incoming) {
            // Some kinds of graph name the two ends of an incoming edge the other way round.
            let previous = if edge.target() == node { edge.source() } else { edge.target() };
            emit((), previous, (self.0.cost)(edge));
        }
    }

    #[inline]
    fn state_count(&self) -> Option<usize> {
        self.0.state_count()
    }

    #[inline]
    fn state_index(&self, node: &G::NodeId) -> usize {
        self.0.state_index(node)
    }
}

impl<G: GraphBase, F> fmt::Debug for Petgraph<G, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Petgraph").finish_non_exhaustive()
    }
}

impl<G: GraphBase, F> fmt::Debug for Backward<G, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Backward").field(&self.0).finish()
    }
}
