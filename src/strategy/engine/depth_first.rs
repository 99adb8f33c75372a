//! Depth-first graph search.

use std::mem;

use super::context::{ChildOf, Context, Engine, Space, Step, wide_bytes};
use crate::platform::Block;
use crate::store::NodeId;
use crate::{Heuristic, Outcome, Problem, StopReason};

#[derive(Default)]
pub(crate) struct DepthFirst {
    max_depth: Option<usize>,
    stack: Block<NodeId>,
    /// Each node's depth, kept only under a bound.
    depths: Block<u32>,
    goal: Option<NodeId>,
}

impl DepthFirst {
    pub(crate) fn new(max_depth: Option<usize>) -> Self {
        Self { max_depth, ..Self::default() }
    }

    fn bytes(&self) -> usize {
        self.stack.bytes() + self.depths.bytes()
    }

    fn push(&mut self, node: NodeId, depth: u32) -> Result<(), StopReason> {
        if self.max_depth.is_some() {
            self.depths.push(depth)?;
        }
        self.stack.push(node)
    }

    fn expand_next<P: Problem, H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        children: &mut Vec<(ChildOf<P>, P::Cost)>,
    ) -> Step<()> {
        let &node = self.stack.last().ok_or_else(|| context.monitor.exhausted())?;
        let g = context.space.graph.node(node).g;
        context.expand(node, (g, None), children, |_, _| true)?;
        context.space.graph.close(node);
        self.stack.pop();

        let below = self.stack.len();
        let depth = self.depths.get(node as usize).map_or(0, |depth| depth + 1);
        for (child, _) in children.drain(..) {
            if self.goal.is_none() {
                self.place(context, child, depth)?;
            }
        }
        // The first successor is explored first.
        self.stack[below..].reverse();
        match self.goal {
            Some(_) => context.monitor.report_size(self.stack.len(), context.space.graph.len()),
            None => context.account(self.stack.len(), self.bytes() + wide_bytes(children))?,
        }
        Ok(())
    }

    fn place<P: Problem, H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        child: ChildOf<P>,
        depth: u32,
    ) -> Step<()> {
        context.make_room(self.bytes())?;
        let lookup = context.space.graph.find(context.problem, child.key, &child.state)?;
        // Under a bound, a state first met deep down may hide goals that a shorter path reaches.
        // Such a state is always closed: those on the stack are no deeper than this child.
        let is_shallower = |node| self.depths.get(node as usize).is_some_and(|&old| depth < old);
        let outcome = match lookup.node {
            Some(known) if is_shallower(known) => Outcome::Reopened,
            Some(_) => Outcome::Duplicate,
            None if self.max_depth.is_some_and(|most| depth as usize > most) => Outcome::Dropped,
            None => Outcome::New,
        };
        context.report(&child, None, outcome);
        match outcome {
            Outcome::Duplicate => {}
            Outcome::Dropped => context.monitor.report_dropped(StopReason::Depth),
            _ => {
                let is_goal = context.problem.is_goal(&child.state);
                let node = context.space.graph.add(context.problem, lookup, child)?;
                self.push(node, depth)?;
                self.goal = is_goal.then_some(node);
            }
        }
        Ok(())
    }
}

impl<P: Problem> Engine<P> for DepthFirst {
    fn seed<H: Heuristic<P>>(&mut self, context: &mut Context<'_, '_, P, H>) -> Step<()> {
        *self = Self::new(self.max_depth);
        self.goal = context.add_blind_roots()?;
        let mut roots = (0..context.space.graph.len() as NodeId).rev();
        Ok(roots.try_for_each(|root| self.push(root, 0))?)
    }

    fn advance<H: Heuristic<P>>(
        &mut self,
        context: &mut Context<'_, '_, P, H>,
        mut should_pause: impl FnMut() -> bool,
    ) -> Step<Option<NodeId>> {
        let mut children = mem::take(&mut context.space.children);
        while self.goal.is_none() && !should_pause() {
            self.expand_next(context, &mut children)?;
        }
        context.space.children = children;
        Ok(self.goal)
    }

    fn open(&self, _: &Space<P>) -> Vec<NodeId> {
        self.stack.iter().rev().copied().collect()
    }
}
