//! The endings of the solutions that have been listed, as a tree whose root is the sink.

use rustc_hash::{FxHashMap, FxHashSet};

use super::explored_graph::{EdgeId, ExploredGraph, NONE, SINK, VertexId};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::platform::Block;
use crate::problem::Problem;

pub(super) type EndingId = u32;

/// A path from a vertex to the sink.
#[derive(Clone, Copy)]
pub(super) struct Ending<C> {
    pub(super) vertex: VertexId,
    pub(super) cost: C,
    /// Its vertex that [precedes](ExploredGraph::precedes) all the others.
    pub(super) earliest: VertexId,
    /// Its first edge, and the ending after that edge. Both are [`NONE`] for the root.
    edge: EdgeId,
    rest: EndingId,
    /// The endings that one solution added have consecutive numbers, of which this is the first.
    run: EndingId,
}

pub(super) struct Endings<C> {
    all: Block<Ending<C>>,
    /// By run and vertex: the ending that begins there.
    by_vertex: FxHashMap<(EndingId, VertexId), EndingId>,
    /// The `rest` and the `edge` of the first ending of each run.
    joints: FxHashSet<(EndingId, EdgeId)>,
}

impl<C: Cost> Endings<C> {
    pub(super) fn new() -> Self {
        Self { all: Block::new(), by_vertex: FxHashMap::default(), joints: FxHashSet::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn get(&self, id: EndingId) -> Ending<C> {
        self.all[id as usize]
    }

    /// Adds the endings that `edges` make, one after another, in front of the ending `rest`. It asks
    /// `allow` before it holds more memory.
    pub(super) fn add<P: Problem<Cost = C>>(
        &mut self,
        graph: &ExploredGraph<'_, P, impl Heuristic<P>>,
        mut rest: EndingId,
        edges: &[EdgeId],
        mut allow: impl FnMut(usize) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        if self.len() + edges.len() >= NONE as usize {
            return Err(StopReason::Memory.into());
        }
        // A hash table that grows holds its old memory until it has filled the new.
        let growth = |len: usize, capacity| if len > capacity { table_bytes(len) } else { 0 };
        let by_vertex = growth(self.by_vertex.len() + edges.len(), self.by_vertex.capacity());
        allow(self.bytes() + by_vertex + growth(self.joints.len() + 1, self.joints.capacity()))?;
        self.by_vertex.try_reserve(edges.len()).or(Err(StopReason::Memory))?;
        self.joints.try_reserve(1).or(Err(StopReason::Memory))?;

        self.joints.insert((rest, edges[0]));
        let run = self.len() as EndingId;
        for &edge in edges {
            let (vertex, id) = (graph.edge(edge).from, self.len() as EndingId);
            let cost = graph.edge(edge).cost.add_or_bound(self.get(rest).cost);
            let earliest = graph.earlier(vertex, self.get(rest).earliest);
            self.all.push(Ending { vertex, cost, earliest, edge, rest, run })?;
            self.by_vertex.insert((run, vertex), id);
            allow(self.bytes())?;
            rest = id;
        }
        Ok(())
    }

    /// Updates the endings after the graph has grown. The first call adds the root.
    pub(super) fn update<P: Problem<Cost = C>>(
        &mut self,
        graph: &ExploredGraph<'_, P, impl Heuristic<P>>,
    ) -> Result<(), StopReason> {
        for id in 1..self.len() {
            let Ending { vertex, rest, .. } = self.all[id];
            self.all[id].earliest = graph.earlier(vertex, self.get(rest).earliest);
        }
        let (vertex, earliest, cost) = (SINK, SINK, C::ZERO);
        self.all.set(0, Ending { vertex, cost, earliest, edge: NONE, rest: NONE, run: 0 })
    }

    /// Whether a listed solution comes to the ending `id` by `edge`.
    pub(super) fn is_taken(&self, id: EndingId, edge: EdgeId) -> bool {
        let is_next = |next: &Ending<C>| (next.rest, next.edge) == (id, edge);
        self.all.get(id as usize + 1).is_some_and(is_next) || self.joints.contains(&(id, edge))
    }

    /// Whether the ending `id` goes through `vertex`. This takes one lookup for each run, at most.
    pub(super) fn contains<P: Problem<Cost = C>>(
        &self,
        graph: &ExploredGraph<'_, P, impl Heuristic<P>>,
        mut id: EndingId,
        vertex: VertexId,
    ) -> bool {
        while id != NONE && !graph.precedes(vertex, self.get(id).earliest) {
            let run = self.get(id).run;
            if self.by_vertex.get(&(run, vertex)).is_some_and(|&found| found <= id) {
                return true;
            }
            id = self.get(run).rest;
        }
        false
    }

    /// The edges of the ending `id`, in order.
    pub(super) fn edges(&self, id: EndingId) -> impl Iterator<Item = EdgeId> {
        let endings =
            std::iter::successors(Some(self.get(id)), |it| self.all.get(it.rest as usize).copied());
        endings.map(|ending| ending.edge).filter(|&edge| edge != NONE)
    }

    pub(super) fn bytes(&self) -> usize {
        let tables = table_bytes(self.by_vertex.capacity()) + table_bytes(self.joints.capacity());
        self.all.bytes() + tables
    }
}

/// The memory of a hash table for `len` entries of up to three numbers.
fn table_bytes(len: usize) -> usize {
    (len * 8 / 7).next_power_of_two() * (size_of::<[u32; 3]>() + 1)
}
