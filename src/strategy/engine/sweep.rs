//! A* with no goal, stepped by its caller, who sees every edge that is on a cheapest path so far.

use std::mem;

use super::context::Step;
use super::side::{Forward, Side, SideChild};
use crate::search::Ledger;
use crate::store::{NodeId, OpenList, Priority, Queued};
use crate::{Cost, Heuristic, Limits, Monitor, Outcome, Problem};

pub(crate) struct Sweep<'a, P: Problem, H> {
    pub(crate) side: Side<'a, P, Forward>,
    pub(crate) monitor: Monitor<'a, P>,
    heuristic: H,
    queue: OpenList<P::Cost>,
    taken: Vec<Queued<P::Cost>>,
    children: Vec<SideChild<P, Forward>>,
}

impl<'a, P: Problem, H: Heuristic<P>> Sweep<'a, P, H> {
    /// Queues every start, goal or not. They are the first nodes.
    pub(crate) fn new(problem: &'a P, heuristic: H, limits: &Limits) -> Step<Self> {
        heuristic.check(problem)?;
        let mut monitor = Monitor::<P>::from_ledger(Ledger::new(limits, P::Cost::INFINITY));
        let mut side = Side::new(problem, problem, &mut monitor, 0)?;
        let mut queue = OpenList::new();
        queue.reset(Priority::Sum);
        for start in problem.starts() {
            let h = heuristic.estimate(problem, &start);
            if monitor.admit(P::Cost::ZERO, h)?
                && let Some(node) = side.add_root(&mut monitor, start, Some(h), queue.bytes())?
            {
                queue.push(node, P::Cost::ZERO, h)?;
            }
        }
        Ok(Self { side, monitor, heuristic, queue, taken: Vec::new(), children: Vec::new() })
    }

    /// Closes the open node with the lowest `g + h`, if there is one.
    pub(crate) fn take(&mut self) -> Step<Option<Queued<P::Cost>>> {
        while self.queue.take(1, &mut self.taken)? {
            let queued = self.taken[0];
            if !self.side.graph.node(queued.node).is_closed() {
                self.side.graph.close(queued.node);
                return Ok(Some(queued));
            }
            self.monitor.check()?;
        }
        Ok(None)
    }

    /// Expands `parent`, and calls `arrive(node, child, outcome)` for each child that is as cheap
    /// as any known path to its state: a `Duplicate` is a tie. The caller holds `own_bytes`.
    pub(crate) fn expand(
        &mut self,
        parent: Queued<P::Cost>,
        own_bytes: usize,
        mut arrive: impl FnMut(NodeId, &SideChild<P, Forward>, Outcome) -> Step<()>,
    ) -> Step<()> {
        let mut children = mem::take(&mut self.children);
        let Self { side, monitor, heuristic, queue, .. } = self;
        side.expand(monitor, parent.node, Some(parent.h), |child| children.push(child))?;
        for child in children.drain(..) {
            side.make_room(monitor, queue.bytes() + own_bytes)?;
            let lookup = side.graph.find(side.problem, child.key, &child.state)?;
            let (g, outcome) = (child.g, side.graph.judge(lookup.node, child.g));
            if let (Some(known), Outcome::Duplicate) = (lookup.node, outcome) {
                if !side.graph.node(known).g.improves_on(g) {
                    arrive(known, &child, outcome)?;
                }
                continue;
            }
            let (problem, from) = (side.problem, &side.graph.node(parent.node).state);
            let h = heuristic.estimate_child(problem, from, parent.h, &child.action, &child.state);
            if !monitor.admit(g, h)? {
                continue;
            }
            let open = lookup.node.filter(|_| outcome == Outcome::Improved);
            let node = open.unwrap_or(side.graph.len() as NodeId);
            arrive(node, &child, outcome)?;
            match open {
                Some(node) => side.graph.reroute(node, child),
                None => _ = side.graph.add(problem, lookup, child)?,
            }
            queue.push(node, g, h)?;
        }
        self.children = children;
        monitor.report_memory(side.graph.bytes() + queue.bytes() + own_bytes)
    }
}
