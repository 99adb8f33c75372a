//! The part of a problem's graph that A* has expanded, with every edge, to be walked backwards.

use std::{iter, mem};

use crate::cost::{Cost, higher, lower};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::Queued;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::solution::Solution;
use crate::space::{BestFirst, Child, NodeId, Order, Successors};

/// The source, the sink, or the number of a node plus two.
pub(super) type VertexId = u32;
pub(super) type EdgeId = u32;

/// An edge leads from this to each start, and from each goal to [`SINK`].
pub(super) const SOURCE: VertexId = 0;
pub(super) const SINK: VertexId = 1;
/// No vertex or edge has this number.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Edge<A, C> {
    pub(super) from: VertexId,
    pub(super) cost: C,
    /// `None` out of the source and into the sink.
    action: Option<A>,
    /// The next edge into the same vertex.
    older: EdgeId,
}

struct Vertex<C> {
    g: C,
    /// Where the list of the edges into it begins.
    newest: EdgeId,
    is_expanded: bool,
}

pub(super) struct ExploredGraph<'a, P: Problem, H> {
    search: BestFirst<&'a P, H, Lists<P::Action, P::Cost>>,
    /// Every solution that costs less is in the graph, and [`g`](Self::g) overestimates no part of one.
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

    /// Goes on with A* for `more` nodes, and until it has a goal. The caller holds `held` bytes.
    pub(super) fn grow(
        &mut self,
        mut more: usize,
        held: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        if self.len() == 0 {
            for _ in [SOURCE, SINK] {
                self.search.queue.order.add_vertex(P::Cost::ZERO)?;
            }
            self.search.start(self.search.problem.starts(), monitor)?;
        }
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
            self.horizon = higher(self.horizon, self.search.space.f(next));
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
                false => search.queue.order.add_edge(from, SINK, None, P::Cost::ZERO),
            };
        }
        // Costs cannot be subtracted, so this asks for the steps' own.
        monitor.expand(problem, state, P::Cost::ZERO, None, |action, child, cost| {
            steps.push((action, child, cost));
        })?;
        for (action, child, cost) in steps.drain(..) {
            // An edge that overflows is kept, since a cheaper path to it may come.
            let total = g.try_add(cost);
            if total.is_none() {
                self.has_overflowed = true;
                self.least_overflow = lower(self.least_overflow, g.add_or_bound(cost));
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

    fn lists(&self) -> &Lists<P::Action, P::Cost> {
        &self.search.queue.order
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

    pub(super) fn edge(&self, id: EdgeId) -> &Edge<P::Action, P::Cost> {
        &self.lists().edges[id as usize]
    }

    pub(super) fn edges_into(&self, vertex: VertexId) -> impl Iterator<Item = EdgeId> {
        let some = |id| Some(id).filter(|&id| id != NONE);
        let newest = self.lists().vertices.get(vertex as usize).and_then(|it| some(it.newest));
        iter::successors(newest, move |&id| some(self.edge(id).older))
    }

    /// The solution that the edges of `path` make, from the source to the sink.
    pub(super) fn solution(&self, path: &[EdgeId]) -> SearchResult<P> {
        let state_before = |id| self.search.space.state(self.edge(id).from - vertex_of(0)).clone();
        let (mut steps, mut g) = (Vec::with_capacity(path.len()), P::Cost::ZERO);
        for pair in path.windows(2) {
            if let Edge { action: Some(action), cost, .. } = self.edge(pair[0]) {
                g = g.try_add(*cost).ok_or(SearchError::CostOverflow)?;
                steps.push((action.clone(), state_before(pair[1]), g));
            }
        }
        Ok(Solution::new(state_before(path[1]), steps))
    }
}

fn vertex_of(node: NodeId) -> VertexId {
    node + 2
}

/// The order of A*. It keeps the vertices, each with a list of the edges into it.
struct Lists<A, C> {
    vertices: Block<Vertex<C>>,
    edges: Block<Edge<A, C>>,
    /// The cost of the step to the next child, unless that edge is known already.
    step: Option<C>,
}

impl<P: Problem> Order<P> for Lists<P::Action, P::Cost> {
    type Priority = P::Cost;
    const SUCCESSORS: Successors = Successors::All;

    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        // Solutions are built from the edges, so a state needs only one node.
        child.reopen_in_place();
        let to = vertex_of(child.node());
        match self.vertices.get_mut(to as usize) {
            None => self.add_vertex(child.g())?,
            Some(vertex) if child.is_kept() => vertex.g = child.g(),
            Some(_) => {}
        }
        if let Some(cost) = self.step {
            let from = child.arrival().map_or(SOURCE, |(parent, _)| vertex_of(parent));
            self.add_edge(from, to, child.arrival().map(|(_, action)| action.clone()), cost)?;
        }
        Ok(Some(child.f()))
    }

    fn bytes(&self) -> usize {
        self.vertices.bytes() + self.edges.bytes()
    }
}

impl<A, C: Cost> Lists<A, C> {
    fn add_vertex(&mut self, g: C) -> Result<(), StopReason> {
        self.vertices.push(Vertex { g, newest: NONE, is_expanded: false })
    }

    fn add_edge(
        &mut self,
        from: VertexId,
        to: VertexId,
        action: Option<A>,
        cost: C,
    ) -> Result<(), SearchError> {
        if self.edges.len() >= NONE as usize {
            return Err(StopReason::Memory.into());
        }
        let older =
            mem::replace(&mut self.vertices[to as usize].newest, self.edges.len() as EdgeId);
        Ok(self.edges.push(Edge { from, cost, action, older })?)
    }
}
