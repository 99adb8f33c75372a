//! Beam search.

use std::mem;

use super::engine::{BATCH, Forward, Side, SideChild, Step};
use crate::platform::Block;
use crate::store::{NodeId, OpenList, Priority, Queued};
use crate::{
    Cost, Heuristic, Monitor, Outcome, Problem, SearchError, SearchResult, SearchStrategy,
    StopReason,
};

/// Breadth-first search that keeps, at each depth, only the `width` states with the lowest `g + h`.
///
/// It keeps every start, never keeps a state twice, and tests each state for a goal as it is
/// generated. A wider beam tends to find a cheaper solution.
///
/// - **Not optimal.**
/// - **Not complete**: if it dropped states and found no goal, the result is
///   [`StopReason::Pruned`]. It ends on every finite space.
/// - **Memory** for `width` states at each depth, and the children of one depth.
///
/// ```
/// use statewalk::npuzzle::{Goal, LinearConflict, NPuzzle, RandomBoards};
/// use statewalk::{Beam, SearchStrategy};
///
/// let goal = Goal::BlankLast.board(4, 4)?;
/// let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).solvable(), goal)?;
/// assert!(Beam::new(LinearConflict, 1000).solve(&puzzle)?.cost() < 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Beam<H> {
    heuristic: H,
    width: usize,
}

impl<H> Beam<H> {
    /// A beam of `width` states, guided by `heuristic`. A width of zero makes the search
    /// [`Unsupported`](SearchError::Unsupported).
    pub fn new(heuristic: H, width: usize) -> Self {
        Self { heuristic, width }
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for Beam<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        if self.width == 0 {
            return Err(SearchError::Unsupported("a beam's width must be at least 1".into()));
        }
        self.heuristic.check(problem)?;
        let mut search = BeamSearch {
            beam: self,
            side: Side::new(problem, problem, monitor, 0)?,
            layer: Block::new(),
            candidates: Block::new(),
            candidate_bytes: 0,
            ranking: OpenList::new(),
            children: Vec::new(),
            taken: Vec::new(),
            has_pruned: false,
            closest: None,
        };
        let goal = search.run(monitor);
        if let (Err(_), Some(closest)) = (&goal, search.closest) {
            monitor.report_closest(search.side.graph.path(closest.node));
        }
        Ok(search.side.graph.path(goal?))
    }
}

/// Children are ranked first and looked up after, so most that are dropped cost no lookup.
struct BeamSearch<'a, P: Problem, H> {
    beam: &'a Beam<H>,
    /// The states that were kept.
    side: Side<'a, P, Forward>,
    /// The nodes of the present depth, best first.
    layer: Block<Queued<P::Cost>>,
    /// Their children, each until it is placed.
    candidates: Block<Option<SideChild<P, Forward>>>,
    /// What the candidates' states own.
    candidate_bytes: usize,
    /// The candidates, by index.
    ranking: OpenList<P::Cost>,
    children: Vec<SideChild<P, Forward>>,
    taken: Vec<Queued<P::Cost>>,
    has_pruned: bool,
    closest: Option<Queued<P::Cost>>,
}

impl<P: Problem, H: Heuristic<P>> BeamSearch<'_, P, H> {
    /// Returns a goal's node.
    fn run(&mut self, monitor: &mut Monitor<'_, P>) -> Step<NodeId> {
        let problem = self.side.problem;
        for start in monitor.starts(problem)? {
            let (h, is_goal) =
                (self.beam.heuristic.estimate(problem, &start), problem.is_goal(&start));
            if monitor.admit(P::Cost::ZERO, h)?
                && let Some(node) = self.side.add_root(monitor, start, Some(h), self.own_bytes())?
            {
                self.keep(Queued { node, h }, monitor)?;
                if is_goal {
                    return Ok(node);
                }
            }
        }
        if let Some(closest) = self.closest {
            monitor.report_lower_bound(closest.h);
        }
        while !self.layer.is_empty() {
            self.candidates.clear();
            self.candidate_bytes = 0;
            self.ranking.reset(Priority::Sum);
            for index in 0..self.layer.len() {
                if let Some(goal) = self.expand(self.layer[index], monitor)? {
                    return Ok(goal);
                }
            }
            self.select(monitor)?;
        }
        Err(monitor.exhausted())
    }

    /// Makes candidates of the children of `parent`, or returns the cheapest that is a goal.
    #[inline(always)]
    fn expand(
        &mut self,
        parent: Queued<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<Option<NodeId>> {
        let Self { side, children, .. } = self;
        let (problem, heuristic) = (side.problem, &self.beam.heuristic);
        side.expand(monitor, parent.node, Some(parent.h), |child| children.push(child))?;

        let node = side.graph.node(parent.node);
        let previous = &side.graph.node(node.parent()).state;
        let mut goal: Option<(Queued<P::Cost>, P::Cost)> = None;
        for child in children.drain(..) {
            let is_step_back = child.state == *previous;
            if is_step_back && !monitor.is_observed() {
                continue;
            }
            let (action, state, g) = (&child.action, &child.state, child.g);
            let h = heuristic.estimate_child(problem, &node.state, parent.h, action, state);
            if is_step_back || !monitor.admit(g, h)? {
                let outcome = if is_step_back { Outcome::Duplicate } else { Outcome::Dropped };
                side.report(monitor, &child, Some(h), outcome);
                continue;
            }
            let index = NodeId::try_from(self.candidates.len()).or(Err(StopReason::Memory))?;
            if problem.is_goal(state) && goal.is_none_or(|(_, cheapest)| g < cheapest) {
                goal = Some((Queued { node: index, h }, g));
            }
            self.candidate_bytes += problem.heap_bytes(state);
            self.ranking.push(index, g, h)?;
            self.candidates.push(Some(child))?;
        }
        self.account(monitor)?;
        let Some((goal, _)) = goal else { return Ok(None) };
        self.layer.clear();
        self.place(goal, monitor)
    }

    /// Makes the best candidates the next layer.
    fn select(&mut self, monitor: &mut Monitor<'_, P>) -> Step<()> {
        self.layer.clear();
        let mut taken = mem::take(&mut self.taken);
        while self.ranking.take(BATCH, &mut taken)? {
            for candidate in &taken {
                if let Some(child) = &self.candidates[candidate.node as usize] {
                    self.side.graph.prefetch_slot(self.side.problem, child.key);
                }
            }
            for &candidate in &taken {
                self.place(candidate, monitor)?;
            }
            // The rest matter only to an observer, or to learn whether any is a new state.
            if self.layer.len() == self.beam.width && self.has_pruned && !monitor.is_observed() {
                break;
            }
            monitor.check()?;
        }
        self.taken = taken;
        Ok(())
    }

    /// Adds a candidate to the layer, if it is a new state and there is room.
    #[inline(always)]
    fn place(
        &mut self,
        Queued { node: index, h }: Queued<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<Option<NodeId>> {
        let Some(child) = self.candidates[index as usize].take() else { return Ok(None) };
        let lookup = self.side.graph.find(self.side.problem, child.key, &child.state)?;
        if lookup.node.is_some() {
            self.side.report(monitor, &child, Some(h), Outcome::Duplicate);
            return Ok(None);
        }
        if self.layer.len() == self.beam.width {
            self.has_pruned = true;
            monitor.report_dropped(StopReason::Pruned);
            self.side.report(monitor, &child, Some(h), Outcome::Dropped);
            return Ok(None);
        }
        self.side.report(monitor, &child, Some(h), Outcome::New);
        self.candidate_bytes -= self.side.problem.heap_bytes(&child.state);
        let node = self.side.graph.add(self.side.problem, lookup, child)?;
        self.keep(Queued { node, h }, monitor)?;
        Ok(Some(node))
    }

    /// Puts a new node in the layer, and leaves the graph with room for the next.
    #[inline(always)]
    fn keep(&mut self, kept: Queued<P::Cost>, monitor: &mut Monitor<'_, P>) -> Step<()> {
        if self.closest.is_none_or(|closest| kept.h < closest.h) {
            self.closest = Some(kept);
        }
        self.layer.push(kept)?;
        self.account(monitor)?;
        self.side.make_room(monitor, self.own_bytes())
    }

    #[inline(always)]
    fn own_bytes(&self) -> usize {
        self.layer.bytes() + self.candidates.bytes() + self.candidate_bytes + self.ranking.bytes()
    }

    #[inline(always)]
    fn account(&self, monitor: &mut Monitor<'_, P>) -> Step<()> {
        monitor.report_size(self.layer.len(), self.side.graph.len());
        monitor.report_memory(self.side.graph.bytes() + self.own_bytes())
    }
}
