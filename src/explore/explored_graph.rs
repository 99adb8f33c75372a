//! The part of a problem's graph that A* has expanded, with every edge, to be walked backwards.

use std::{iter, mem};

use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::solution::Solution;
use crate::space::{Child, NodeId, SearchSpace};

/// The number of a state. Unlike its node's, it outlasts reopening.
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
    node: NodeId,
    g: C,
    /// Where the list of the edges into it begins.
    newest: EdgeId,
    is_expanded: bool,
}

pub(super) struct ExploredGraph<'a, P: Problem, H> {
    problem: &'a P,
    heuristic: H,
    space: SearchSpace<P::State, P::Action, P::Cost>,
    open: DefaultOpenList<P::Cost>,
    lists: Lists<P::Action, P::Cost>,
    /// Every solution that costs less is in the graph, and [`g`](Self::g) overestimates no part of one.
    pub(super) horizon: P::Cost,
    pub(super) is_whole: bool,
    pub(super) has_overflowed: bool,
}

impl<'a, P: Problem, H: Heuristic<P>> ExploredGraph<'a, P, H> {
    pub(super) fn new(problem: &'a P, heuristic: H) -> Self {
        let (space, open, is_whole, has_overflowed) = Default::default();
        let lists = Lists { vertex_of: Block::new(), vertices: Block::new(), edges: Block::new() };
        let horizon = P::Cost::ZERO;
        Self { problem, heuristic, space, open, lists, horizon, is_whole, has_overflowed }
    }

    /// Goes on with A* for `more` nodes, and until it has a goal. The caller holds `held` bytes.
    pub(super) fn grow(
        &mut self,
        mut more: usize,
        held: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        if self.lists.vertices.is_empty() {
            self.start(monitor)?;
        }
        let mut steps = Vec::new();
        while more > 0 || self.edges_into(SINK).next().is_none() {
            self.space.set_other_bytes(self.lists.bytes() + held);
            let Some(next) = self.space.next_open(&mut self.open, monitor)? else {
                (self.horizon, self.is_whole) = (P::Cost::INFINITY, true);
                break;
            };
            if self.horizon < self.space.f(next) {
                self.horizon = self.space.f(next);
            }
            self.visit(next, &mut steps, monitor)?;
            more = more.saturating_sub(1);
        }
        // A successor function that failed has left edges out.
        monitor.check()
    }

    fn start(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let Self { problem, heuristic, space, open, lists, .. } = self;
        for _ in [SOURCE, SINK] {
            lists.add_vertex(NONE, P::Cost::ZERO)?;
        }
        space.show_duplicates();
        space.start_from(problem.starts(), *problem, heuristic, monitor, |start| {
            let to = lists.queue(start, open)?;
            lists.add_edge(SOURCE, to, None, P::Cost::ZERO)
        })
    }

    /// Joins a goal to the sink, and expands any other node. `steps` is a buffer.
    fn visit(
        &mut self,
        next: Queued<P::Cost>,
        steps: &mut Vec<(P::Action, P::State, P::Cost)>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { problem, heuristic, space, open, lists, has_overflowed, .. } = self;
        let from = lists.vertex_of[next.node as usize];
        let has_edges = mem::replace(&mut lists.vertices[from as usize].is_expanded, true);
        let (state, g) = (space.state(next.node), space.g(next.node));
        if problem.is_goal(state) {
            return if has_edges {
                Ok(())
            } else {
                lists.add_edge(from, SINK, None, P::Cost::ZERO)
            };
        }
        // Costs cannot be subtracted, so this asks for the steps' own.
        monitor.expand(*problem, state, P::Cost::ZERO, None, |action, child, cost| {
            steps.push((action, child, cost));
        })?;
        for (action, child, cost) in steps.drain(..) {
            // An edge that overflows is kept, since a cheaper path to it may come.
            let g = g.try_add(cost);
            *has_overflowed |= g.is_none();
            space.offer(next, action, child, g.unwrap_or(P::Cost::INFINITY));
            space.relax(*problem, heuristic, monitor, |child| {
                let to = lists.queue(child, open)?;
                let action = child.arrival().map(|(_, action)| action.clone());
                if has_edges { Ok(()) } else { lists.add_edge(from, to, action, cost) }
            })?;
            monitor.check()?;
        }
        Ok(())
    }

    /// The number of vertices.
    pub(super) fn len(&self) -> usize {
        self.lists.vertices.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.space.bytes() + self.open.bytes() + self.lists.bytes()
    }

    /// The cost of the cheapest known path from a start to `vertex`.
    pub(super) fn g(&self, vertex: VertexId) -> P::Cost {
        self.lists.vertices.get(vertex as usize).map_or(P::Cost::ZERO, |vertex| vertex.g)
    }

    pub(super) fn edge(&self, id: EdgeId) -> &Edge<P::Action, P::Cost> {
        &self.lists.edges[id as usize]
    }

    pub(super) fn edges_into(&self, vertex: VertexId) -> impl Iterator<Item = EdgeId> {
        let some = |id| Some(id).filter(|&id| id != NONE);
        let newest = self.lists.vertices.get(vertex as usize).and_then(|it| some(it.newest));
        iter::successors(newest, move |&id| some(self.edge(id).older))
    }

    /// The solution that the edges of `path` make, from the source to the sink.
    pub(super) fn solution(&self, path: &[EdgeId]) -> SearchResult<P> {
        let state_before =
            |id| self.space.state(self.lists.vertices[self.edge(id).from as usize].node).clone();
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

/// The vertices, each with a list of the edges into it.
struct Lists<A, C> {
    /// By node.
    vertex_of: Block<VertexId>,
    vertices: Block<Vertex<C>>,
    edges: Block<Edge<A, C>>,
}

impl<A, C: Cost> Lists<A, C> {
    fn bytes(&self) -> usize {
        self.vertex_of.bytes() + self.vertices.bytes() + self.edges.bytes()
    }

    /// Queues `child` unless it is a duplicate or has overflowed, and returns its vertex.
    fn queue<S>(
        &mut self,
        child: &Child<'_, S, A, C>,
        open: &mut DefaultOpenList<C>,
    ) -> Result<VertexId, SearchError> {
        let vertex = match child.known() {
            Some((node, _)) => self.vertex_of[node as usize],
            None => self.add_vertex(child.node(), child.g())?,
        };
        if child.node() as usize == self.vertex_of.len() {
            self.vertex_of.push(vertex)?;
        }
        if child.outcome() != Outcome::Duplicate && child.g() < C::INFINITY {
            self.vertices[vertex as usize].g = child.g();
            open.push(child.f(), child.queued())?;
        }
        Ok(vertex)
    }

    fn add_vertex(&mut self, node: NodeId, g: C) -> Result<VertexId, SearchError> {
        self.vertices.push(Vertex { node, g, newest: NONE, is_expanded: false })?;
        Ok(self.vertices.len() as VertexId - 1)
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
