//! What the graph searches have in common: how they are run, and the steps they all take.

use super::growth::{make_room, report_child, report_root};
use crate::store::{Child, Graph, NodeId, Workspace};
use crate::{Heuristic, Monitor, Outcome, Problem, SearchError, SearchResult};

pub(crate) type Space<P> =
    Workspace<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;
type GraphOf<P> = Graph<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;
pub(super) type ChildOf<P> =
    Child<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

/// How many nodes are expanded before their children are looked up, once the graph has outgrown
/// the cache: enough to keep the memory system busy.
pub(crate) const BATCH: usize = 32;

/// Everything that an engine works on but does not own.
pub(crate) struct Context<'a, 'm, P: Problem, H> {
    pub(crate) problem: &'a P,
    pub(crate) heuristic: &'a H,
    pub(crate) space: &'a mut Space<P>,
    pub(crate) monitor: &'a mut Monitor<'m, P>,
}

/// A graph search that can pause between any two expansions without changing its course.
pub(crate) trait Engine<P: Problem> {
    /// Empties the workspace and queues the starts.
    fn seed<H: Heuristic<P>>(&mut self, context: &mut Context<'_, '_, P, H>) -> Step<()>;

    /// Searches until it has a goal's node, or `None` if `should_pause` said so. That is asked once
    /// before each expansion.
    fn advance<H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        should_pause: impl FnMut() -> bool,
    ) -> Step<Option<NodeId>>;

    /// The open nodes, in the order they will be taken.
    fn open(&self, space: &Space<P>) -> Vec<NodeId>;
}

pub(crate) type Step<T> = Result<T, SearchError>;

/// Runs `engine` from start to end.
#[inline]
pub(crate) fn solve<P: Problem>(
    engine: impl Engine<P>,
    problem: &P,
    heuristic: &impl Heuristic<P>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    monitor.with_workspace(|monitor, space| {
        Context { problem, heuristic, space, monitor }.run(&mut { engine })
    })
}

impl<P: Problem, H: Heuristic<P>> Context<'_, '_, P, H> {
    pub(crate) fn run(&mut self, engine: &mut impl Engine<P>) -> SearchResult<P> {
        engine.seed(self)?;
        loop {
            if let Some(goal) = engine.advance(self, || false)? {
                return Ok(self.space.graph.path(goal));
            }
        }
    }

    /// Empties the graph and returns the starts.
    pub(super) fn reset(&mut self) -> Step<Vec<P::State>> {
        self.heuristic.check(self.problem)?;
        let starts = self.monitor.starts(self.problem)?;
        self.space.children.clear();
        self.space.graph.reset(self.problem, |bytes| self.monitor.report_memory(bytes))?;
        Ok(starts)
    }

    /// Adds a start, unless it is there already.
    pub(super) fn add_root(&mut self, state: P::State, h: Option<P::Cost>) -> Step<Option<NodeId>> {
        self.make_room(0)?;
        let root = self.space.graph.add_root(self.problem, state)?;
        report_root(&self.space.graph, self.monitor, root, h);
        Ok(root)
    }

    /// Empties the graph and adds the starts, for a search without estimates. Returns the first if
    /// it is a goal.
    pub(super) fn add_blind_roots(&mut self) -> Step<Option<NodeId>> {
        let starts = self.reset()?;
        let is_solved = starts.first().is_some_and(|start| self.problem.is_goal(start));
        for start in starts {
            self.add_root(start, None)?;
        }
        self.monitor.report_size(self.space.graph.len(), self.space.graph.len());
        Ok(is_solved.then_some(0))
    }

    /// Lets the graph take one more node. The engine holds `own_bytes` outside the workspace.
    #[inline(always)]
    pub(super) fn make_room(&mut self, own_bytes: usize) -> Step<()> {
        make_room(&mut self.space.graph, self.monitor, || self.space.open.bytes() + own_bytes)
    }

    /// Expands `parent`, reached at cost `g`, and adds to `children` those that `is_wanted`.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        parent: NodeId,
        (g, h): (P::Cost, Option<P::Cost>),
        children: &mut Vec<(ChildOf<P>, P::Cost)>,
        mut is_wanted: impl FnMut(&GraphOf<P>, &ChildOf<P>) -> bool,
    ) -> Step<()> {
        let (problem, graph) = (self.problem, &self.space.graph);
        self.monitor.expand(
            problem,
            &graph.node(parent).state,
            g,
            h,
            #[inline(always)]
            move |action, state, child_g| {
                let key = graph.key(problem, &state);
                let child = Child { parent, action, state, g: child_g, key };
                if is_wanted(graph, &child) {
                    children.push((child, h.unwrap_or(g)));
                }
            },
        )
    }

    /// As [`expand`](Self::expand), for a batch. It does as little as it can, so that the
    /// processor overlaps the loads of several successor functions; [`fetch`](Self::fetch) gives the
    /// children their keys.
    ///
    /// A step straight back is dropped unseen. Its state is known by a shorter path, and looking
    /// it up would wait for memory twice.
    #[inline(always)]
    pub(super) fn expand_in_batch(
        &mut self,
        parent: NodeId,
        (g, h): (P::Cost, Option<P::Cost>),
        children: &mut Vec<(ChildOf<P>, P::Cost)>,
        mut is_wanted: impl FnMut(&P::State, P::Cost) -> bool,
    ) -> Step<()> {
        let node = self.space.graph.node(parent);
        let previous = &self.space.graph.node(node.parent()).state;
        let is_observed = self.monitor.is_observed();
        self.monitor.expand(
            self.problem,
            &node.state,
            g,
            h,
            #[inline(always)]
            move |action, state, child_g| {
                if (state != *previous || is_observed) && is_wanted(&state, child_g) {
                    let child = Child { parent, action, state, g: child_g, key: 0 };
                    children.push((child, h.unwrap_or(g)));
                }
            },
        )
    }

    /// Gives a batch's children their keys, and starts loading what their lookups will read.
    #[inline(always)]
    pub(super) fn fetch(&self, children: &mut [(ChildOf<P>, P::Cost)]) {
        let (problem, graph) = (self.problem, &self.space.graph);
        for (child, _) in children.iter_mut() {
            child.key = graph.key(problem, &child.state);
            graph.prefetch_slot(problem, child.key);
        }
        if graph.outgrows_cache() {
            children.iter().for_each(|(child, _)| graph.prefetch_match(problem, child.key));
        }
    }

    #[inline(always)]
    pub(super) fn estimate(&self, child: &ChildOf<P>, parent_h: P::Cost) -> P::Cost {
        let parent = &self.space.graph.node(child.parent).state;
        self.heuristic.estimate_child(self.problem, parent, parent_h, &child.action, &child.state)
    }

    #[inline(always)]
    pub(super) fn report(&mut self, child: &ChildOf<P>, h: Option<P::Cost>, outcome: Outcome) {
        report_child(&self.space.graph, self.monitor, (&child.action, child), h, outcome);
    }

    /// Reports sizes and memory. The engine holds `own_bytes` outside the workspace.
    #[inline(always)]
    pub(super) fn account(&mut self, open: usize, own_bytes: usize) -> Step<()> {
        self.monitor.report_size(open, self.space.graph.len());
        self.monitor.report_memory(self.space.bytes() + own_bytes)
    }
}

/// The memory of the children's buffer, if very wide branching has made it matter. An ordinary one
/// is left out, since an observer, who is shown duplicates too, changes its size.
#[inline(always)]
pub(super) fn wide_bytes<T>(children: &Vec<T>) -> usize {
    if children.capacity() > 1 << 14 { children.capacity() * size_of::<T>() } else { 0 }
}
