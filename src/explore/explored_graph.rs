//! The part of a problem's graph that A* has expanded, with every edge, to be walked backwards.

use std::{iter, mem};

use smallvec::SmallVec;

use super::dominators::Dominators;
use super::steps::order;
use crate::cost::{self, Cost};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::Queued;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, lost_step};
use crate::space::{BestFirst, Child, NodeId, Order, Space, Successors};

/// The source, the sink, or the number of a node plus two.
pub(super) type VertexId = u32;
pub(super) type EdgeId = u32;

/// An edge leads from this to each start, and from each goal to [`SINK`].
pub(super) const SOURCE: VertexId = 0;
pub(super) const SINK: VertexId = 1;
/// No vertex or edge has this number.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Edge<C> {
    pub(super) from: VertexId,
    pub(super) cost: C,
    /// How many edges between the same two vertices are cheaper, or as cheap and older.
    pub(super) rank: u32,
    /// Whether every path to it has been through the vertex that it leads to.
    is_useless: bool,
    /// The next edge into the same vertex.
    next: EdgeId,
}

struct Vertex<C> {
    /// The cost, the steps and the last edge of the cheapest known path to it.
    g: C,
    depth: u32,
    arrival: EdgeId,
    /// Where the list of the edges into it begins.
    first: EdgeId,
    is_expanded: bool,
    is_sorted: bool,
}

pub(super) struct ExploredGraph<'a, P: Problem, H> {
    search: BestFirst<&'a P, H, Lists<P::Cost>>,
    /// Every solution that costs less is in the graph, and [`g`](Self::g) never overestimates the
    /// cost of a prefix of such a solution.
    pub(super) horizon: P::Cost,
    pub(super) is_whole: bool,
    pub(super) has_overflowed: bool,
    /// No path that overflowed costs less.
    pub(super) least_overflow: P::Cost,
}

impl<'a, P: Problem, H: Heuristic<P>> ExploredGraph<'a, P, H> {
    pub(super) fn new(problem: &'a P, heuristic: H) -> Self {
        let lists =
            Lists { vertices: Block::new(), edges: Block::new(), step: Some(P::Cost::ZERO) };
        let search = BestFirst::empty(problem, heuristic, lists);
        Self {
            search,
            horizon: P::Cost::ZERO,
            is_whole: false,
            has_overflowed: false,
            least_overflow: P::Cost::INFINITY,
        }
    }

    /// Continues A* for at least `more` nodes, and until it has found a goal. The caller holds
    /// `held` bytes.
    pub(super) fn grow(
        &mut self,
        mut more: usize,
        held: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        if self.len() == 0 {
            for g in [P::Cost::ZERO, P::Cost::INFINITY] {
                self.search.queue.order.add_vertex(g)?;
            }
            self.search.start(self.search.problem.starts(), monitor)?;
        }
        let Lists { vertices, edges, .. } = &mut self.search.queue.order;
        vertices.iter_mut().for_each(|vertex| vertex.is_sorted = false);
        edges.iter_mut().for_each(|edge| edge.is_useless = false);
        self.search.space.set_other_bytes(held);
        let mut steps = Vec::new();
        while more > 0 || self.edges_into(SINK).next().is_none() {
            let Some(next) = self.search.next_node(monitor)? else {
                (self.horizon, self.is_whole) = (P::Cost::INFINITY, true);
                break;
            };
            let next = Queued { node: next.node, h: next.h };
            // Only paths that overflowed lead to this node so far.
            if self.search.space.g(next.node) >= P::Cost::INFINITY {
                continue;
            }
            self.horizon = cost::max(self.horizon, self.search.space.f(next));
            self.visit(next, &mut steps, monitor)?;
            more = more.saturating_sub(1);
        }
        Ok(())
    }

    /// Joins a goal to the sink, and expands any other node. `steps` is a buffer.
    fn visit(
        &mut self,
        next: Queued<P::Cost>,
        steps: &mut Vec<(P::Action, P::State, P::Cost)>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (search, from) = (&mut self.search, vertex_of(next.node));
        let has_edges =
            mem::replace(&mut search.queue.order.vertices[from as usize].is_expanded, true);
        let (problem, state, g) =
            (search.problem, search.space.state(next.node), search.space.g(next.node));
        if problem.is_goal(state) {
            return match has_edges {
                true => Ok(()),
                false => search.queue.order.add_edge(from, SINK, P::Cost::ZERO),
            };
        }
        // Expanding from zero gives the cost of each step, which subtraction could not give
        // exactly.
        monitor.expand(problem, state, P::Cost::ZERO, None, |action, child, cost| {
            steps.push((action, child, cost));
        })?;
        // Parallel edges get their ranks in this order.
        steps.sort_by(|one, other| order(one.2, other.2));
        for (action, child, cost) in steps.drain(..) {
            // An edge that overflows is kept, since a cheaper path to it may come.
            let total = g.try_add(cost);
            if total.is_none() {
                self.has_overflowed = true;
                self.least_overflow = cost::min(self.least_overflow, g.add_or_bound(cost));
            }
            search.queue.order.step = (!has_edges).then_some(cost);
            search.space.offer(
                problem,
                next,
                (action, child, total.unwrap_or(P::Cost::INFINITY)),
            )?;
            search.relax(monitor)?;
        }
        Ok(())
    }

    /// Finds the edges that lead back to a dominator, and so are on no path that repeats no vertex.
    /// They are left out until the graph grows. The caller holds `held` bytes.
    pub(super) fn mark_useless_edges(
        &mut self,
        held: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let size = (self.len(), self.edge_count());
        monitor.report_memory(held + self.bytes() + Dominators::bytes(size.0, size.1))?;
        let lists = &mut self.search.queue.order;
        let predecessors = |to| lists.edges_into(to).map(|id| lists.edges[id as usize].from);
        let dominators = Dominators::new(size, predecessors, || monitor.check())?;
        for (to, vertex) in (0..).zip(lists.vertices.iter_mut()) {
            let mut id = vertex.first;
            while let Some(edge) = lists.edges.get_mut(id as usize) {
                (edge.is_useless, id) = (dominators.dominates(to, edge.from), edge.next);
            }
            vertex.is_sorted = false;
        }
        Ok(())
    }

    /// The first edge into `vertex`, in order of [`cost_through`](Self::cost_through).
    pub(super) fn cheapest_into(&mut self, vertex: VertexId) -> EdgeId {
        if !self.vertex(vertex).is_sorted {
            let mut ids = SmallVec::<[_; 8]>::from_iter(self.lists().edges_into(vertex));
            let key = |id| (self.edge(id).is_useless, self.cost_through(id));
            ids.sort_unstable_by(|&one, &other| {
                let (one, other) = (key(one), key(other));
                one.0.cmp(&other.0).then(order(one.1, other.1))
            });
            let Lists { vertices, edges, .. } = &mut self.search.queue.order;
            let vertex = &mut vertices[vertex as usize];
            (vertex.first, vertex.is_sorted) = (NONE, true);
            for &id in ids.iter().rev() {
                edges[id as usize].next = mem::replace(&mut vertex.first, id);
            }
        }
        self.vertex(vertex).first
    }

    /// `first` and the edges after it in the order of [`cheapest_into`](Self::cheapest_into),
    /// without the useless ones.
    pub(super) fn edges_from(&self, first: EdgeId) -> impl Iterator<Item = EdgeId> {
        self.lists().list(first).take_while(|&id| !self.edge(id).is_useless)
    }

    fn lists(&self) -> &Lists<P::Cost> {
        &self.search.queue.order
    }

    fn vertex(&self, id: VertexId) -> &Vertex<P::Cost> {
        &self.lists().vertices[id as usize]
    }

    pub(super) fn problem(&self) -> &'a P {
        self.search.problem
    }

    pub(super) fn space(&self) -> &Space<P> {
        &self.search.space
    }

    pub(super) fn edge_count(&self) -> usize {
        self.lists().edges.len()
    }

    /// The number of vertices.
    pub(super) fn len(&self) -> usize {
        self.lists().vertices.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.search.bytes()
    }

    /// The cost of the cheapest known path from a start to `vertex`.
    pub(super) fn g(&self, vertex: VertexId) -> P::Cost {
        self.lists().vertices.get(vertex as usize).map_or(P::Cost::ZERO, |vertex| vertex.g)
    }

    /// The cost of the cheapest known path from a start that ends with `edge`.
    pub(super) fn cost_through(&self, edge: EdgeId) -> P::Cost {
        self.g(self.edge(edge).from).add_or_bound(self.edge(edge).cost)
    }

    /// Whether `vertex` comes before `other` in an order that every cheapest path follows.
    pub(super) fn precedes(&self, vertex: VertexId, other: VertexId) -> bool {
        let key = |id| (self.vertex(id).g, self.vertex(id).depth);
        key(vertex) < key(other)
    }

    /// The one that [`precedes`](Self::precedes) the other.
    pub(super) fn earlier(&self, one: VertexId, other: VertexId) -> VertexId {
        if self.precedes(one, other) { one } else { other }
    }

    pub(super) fn edge(&self, id: EdgeId) -> &Edge<P::Cost> {
        &self.lists().edges[id as usize]
    }

    /// The edges into `vertex`, in any order, without the useless ones.
    pub(super) fn edges_into(&self, vertex: VertexId) -> impl Iterator<Item = EdgeId> {
        self.lists().edges_into(vertex).filter(|&id| !self.edge(id).is_useless)
    }

    /// The edges of the cheapest known path to `vertex`, from there back to the source.
    pub(super) fn path_back(&self, vertex: VertexId) -> impl Iterator<Item = EdgeId> {
        let arrival = |vertex| Some(self.vertex(vertex).arrival).filter(|&id| id != NONE);
        iter::successors(arrival(vertex), move |&id| arrival(self.edge(id).from))
    }
}

pub(super) fn node_of(vertex: VertexId) -> NodeId {
    vertex - 2
}

fn vertex_of(node: NodeId) -> VertexId {
    node + 2
}

/// The order of A*. It keeps the vertices, each with a list of the edges into it.
struct Lists<C> {
    vertices: Block<Vertex<C>>,
    edges: Block<Edge<C>>,
    /// The cost of the step to the next child, unless that edge is known already.
    step: Option<C>,
}

impl<P: Problem> Order<P> for Lists<P::Cost> {
    type Priority = P::Cost;
    const SUCCESSORS: Successors = Successors::All;

    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        // Solutions are built from the edges, so a state needs only one node.
        child.reopen_in_place();
        let to = vertex_of(child.node());
        let from = child.arrival().map_or(SOURCE, |(parent, _)| vertex_of(parent));
        if to as usize == self.vertices.len() {
            self.add_vertex(child.g())?;
        }
        if let Some(cost) = self.step {
            self.add_edge(from, to, cost)?;
        }
        if child.is_kept() {
            let is_cheapest = |edge: &Edge<_>| (edge.from, edge.rank) == (from, 0);
            let arrival = self.edges_into(to).find(|&id| is_cheapest(&self.edges[id as usize]));
            let depth = self.vertices[from as usize].depth + 1;
            let vertex = &mut self.vertices[to as usize];
            (vertex.g, vertex.depth) = (child.g(), depth);
            vertex.arrival = arrival.ok_or_else(lost_step)?;
        }
        Ok(Some(child.f()))
    }

    fn bytes(&self) -> usize {
        self.vertices.bytes() + self.edges.bytes()
    }
}

impl<C: Cost> Lists<C> {
    fn add_vertex(&mut self, g: C) -> Result<(), StopReason> {
        let (depth, is_expanded, is_sorted) = (0, false, false);
        self.vertices.push(Vertex { g, depth, arrival: NONE, first: NONE, is_expanded, is_sorted })
    }

    /// The edges out of a vertex must be added together, cheapest first.
    fn add_edge(&mut self, from: VertexId, to: VertexId, cost: C) -> Result<(), SearchError> {
        if self.edges.len() >= NONE as usize {
            return Err(StopReason::Memory.into());
        }
        let next = mem::replace(&mut self.vertices[to as usize].first, self.edges.len() as EdgeId);
        let parallel = self.edges.get(next as usize).filter(|edge| edge.from == from);
        let rank = parallel.map_or(0, |edge| edge.rank + 1);
        Ok(self.edges.push(Edge { from, cost, rank, is_useless: false, next })?)
    }

    fn list(&self, first: EdgeId) -> impl Iterator<Item = EdgeId> {
        let some = |id| Some(id).filter(|&id| id != NONE);
        iter::successors(some(first), move |&id| some(self.edges[id as usize].next))
    }

    fn edges_into(&self, vertex: VertexId) -> impl Iterator<Item = EdgeId> {
        self.list(self.vertices.get(vertex as usize).map_or(NONE, |vertex| vertex.first))
    }
}
