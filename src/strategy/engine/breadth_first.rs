//! Breadth-first search. Nodes are expanded in the order they were added, so the arena is the queue.

use std::mem;

use super::context::{BATCH, ChildOf, Context, Engine, Space, Step, wide_bytes};
use crate::store::NodeId;
use crate::{Heuristic, Outcome, Problem, StopReason};

#[derive(Default)]
pub(crate) struct BreadthFirst {
    max_depth: Option<usize>,
    /// The next node to expand.
    next: usize,
    /// The depth of the nodes being expanded, and where they end.
    depth: usize,
    layer_end: usize,
    /// Where the nodes end whose children are looked up together. All are of one depth.
    batch_end: usize,
    /// A start that is a goal.
    goal: Option<NodeId>,
}

impl BreadthFirst {
    pub(crate) fn new(max_depth: Option<usize>) -> Self {
        Self { max_depth, ..Self::default() }
    }

    /// Returns whether the last of `children` is a goal.
    #[inline(always)]
    fn search<P: Problem, H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        children: &mut Vec<(ChildOf<P>, P::Cost)>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Step<bool> {
        let problem = context.problem;
        while !should_pause() {
            if self.next == self.batch_end {
                self.begin_batch(context)?;
            }
            let node = self.next as NodeId;
            let g = context.space.graph.node(node).g;
            // Testing children as they come, not as they are placed, keeps batches out of the counts.
            let mut has_goal = false;
            context.expand_in_batch(node, (g, None), children, |child, _| {
                let is_wanted = !has_goal;
                has_goal = has_goal || problem.is_goal(child);
                is_wanted
            })?;
            context.space.graph.close(node);
            self.next += 1;
            if has_goal {
                return Ok(true);
            }
            if self.next == self.batch_end {
                self.place_all(context, children)?;
                context.account(context.space.graph.len() - self.next, wide_bytes(children))?;
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn begin_batch<P: Problem, H>(&mut self, context: &Context<'_, '_, P, H>) -> Step<()> {
        let graph = &context.space.graph;
        if self.next == graph.len() {
            return Err(context.monitor.exhausted());
        }
        if self.next == self.layer_end {
            (self.depth, self.layer_end) = (self.depth + 1, graph.len());
        }
        let is_batched = graph.outgrows_cache() && self.max_depth != Some(self.depth);
        self.batch_end = self.layer_end.min(self.next + if is_batched { BATCH } else { 1 });
        Ok(())
    }

    #[inline(always)]
    fn place_all<P: Problem, H: Heuristic<P>>(
        &self,
        context: &mut Context<'_, '_, P, H>,
        children: &mut Vec<(ChildOf<P>, P::Cost)>,
    ) -> Step<()> {
        context.fetch(children);
        for (child, _) in children.drain(..) {
            context.make_room(0)?;
            let lookup = context.space.graph.find(context.problem, child.key, &child.state)?;
            if lookup.node.is_some() {
                context.report(&child, None, Outcome::Duplicate);
            } else if self.max_depth == Some(self.depth) {
                // The last layer is expanded only to learn whether anything lies beyond it.
                context.report(&child, None, Outcome::Dropped);
                return Err(StopReason::Depth.into());
            } else {
                context.report(&child, None, Outcome::New);
                context.space.graph.add(context.problem, lookup, child)?;
            }
        }
        Ok(())
    }
}

impl<P: Problem> Engine<P> for BreadthFirst {
    fn seed<H: Heuristic<P>>(&mut self, context: &mut Context<'_, '_, P, H>) -> Step<()> {
        *self = Self::new(self.max_depth);
        self.goal = context.add_blind_roots()?;
        self.layer_end = context.space.graph.len();
        Ok(())
    }

    fn advance<H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        should_pause: impl FnMut() -> bool,
    ) -> Step<Option<NodeId>> {
        if self.goal.is_some() {
            return Ok(self.goal);
        }
        let mut children = mem::take(&mut context.space.children);
        let has_goal = self.search(context, &mut children, should_pause);
        let placed = self.place_all(context, &mut children);
        context.space.children = children;
        let stored = context.space.graph.len();
        if has_goal != Ok(false) {
            context.monitor.report_size(stored - self.next, stored);
        }
        let has_goal = has_goal?;
        placed?;
        Ok(has_goal.then(|| stored as NodeId - 1))
    }

    fn open(&self, space: &Space<P>) -> Vec<NodeId> {
        (self.next as NodeId..space.graph.len() as NodeId).collect()
    }
}
