//! Beam search.

use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{Estimates, NodeId, Prune, SearchSpace, Space, Successors};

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
#[doc(alias = "BeamSearch")]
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
        let mut search = BeamSearch {
            problem,
            beam: self,
            space: SearchSpace::new(monitor),
            layer: Block::new(),
            candidates: Block::new(),
            candidate_bytes: 0,
            open: DefaultOpenList::new(),
            children: Vec::new(),
            has_pruned: false,
        };
        let goal = search.run(monitor);
        search.space.conclude(problem, goal, monitor)
    }
}

/// Children are sorted first and looked up after, so most that are dropped cost no lookup.
struct BeamSearch<'a, P: Problem, H> {
    problem: &'a P,
    beam: &'a Beam<H>,
    /// The states that were kept.
    space: Space<P>,
    /// The nodes of the present depth, best first.
    layer: Block<Queued<P::Cost>>,
    /// Their children, each with its parent, until it is offered to the space.
    candidates: Block<Option<(NodeId, Successor<P>)>>,
    /// What the candidates' states own.
    candidate_bytes: usize,
    /// The candidates' indices, best first.
    open: DefaultOpenList<P::Cost>,
    children: Vec<Successor<P>>,
    has_pruned: bool,
}

/// An action, the state it leads to and the cost so far.
type Successor<P> = (<P as Problem>::Action, <P as Problem>::State, <P as Problem>::Cost);

impl<P: Problem, H: Heuristic<P>> BeamSearch<'_, P, H> {
    /// Returns a goal's node.
    fn run(&mut self, monitor: &mut Monitor<'_, P>) -> Result<NodeId, SearchError> {
        let Self { problem, beam, space, layer, .. } = self;
        space.start(*problem, &beam.heuristic, monitor, |start| Ok(layer.push(start.queued())?))?;
        space.use_dominance(*problem, Prune::Children)?;
        // If any start is a goal, it is the only one.
        if space.len() == 1 && problem.is_goal(space.state(0)) {
            return Ok(0);
        }
        if let Some(nearest) = space.closest() {
            monitor.report_lower_bound(nearest.h);
        }
        while !self.layer.is_empty() {
            self.candidates.clear();
            self.candidate_bytes = 0;
            self.open = DefaultOpenList::new();
            for index in 0..self.layer.len() {
                if let Some(goal) = self.expand(self.layer[index], monitor)? {
                    self.layer.clear();
                    self.offer(goal)?;
                    self.keep_offered(monitor)?;
                    return Ok(self.layer[0].node);
                }
            }
            self.select(monitor)?;
        }
        Err(monitor.exhausted())
    }

    /// Makes candidates of the children of `parent`, and returns the cheapest that is a goal.
    fn expand(
        &mut self,
        parent: Queued<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Queued<P::Cost>>, SearchError> {
        let Self { problem, beam, space, children, .. } = self;
        space.close(parent.node);
        let (from, g) = (space.state(parent.node), space.g(parent.node));
        let each = |action, state, g| children.push((action, state, g));
        monitor.expand(*problem, from, g, Some(parent.h), each)?;

        let previous = space.arrival(parent.node).map_or(from, |(node, _)| space.state(node));
        let mut goal: Option<(Queued<P::Cost>, P::Cost)> = None;
        for (action, state, g) in children.drain(..) {
            monitor.check()?;
            let is_step_back = state == *previous;
            if is_step_back && !monitor.is_observed() {
                continue;
            }
            let h = beam.heuristic.estimate_child(problem, from, parent.h, &action, &state);
            if is_step_back || !monitor.admit(g, h)? {
                let outcome = if is_step_back { Outcome::Duplicate } else { Outcome::Dropped };
                monitor.report_child(from, &action, &state, g, Some(h), outcome);
                continue;
            }
            let node = NodeId::try_from(self.candidates.len()).or(Err(StopReason::Memory))?;
            if problem.is_goal(&state) && goal.is_none_or(|(_, cheapest)| g < cheapest) {
                goal = Some((Queued { node, h }, g));
            }
            self.candidate_bytes += problem.heap_bytes(&state);
            self.open.push(g.add_or_bound(h), Queued { node, h })?;
            self.candidates.push(Some((parent.node, (action, state, g))))?;
        }
        self.report(monitor)?;
        Ok(goal.map(|(goal, _)| goal))
    }

    /// Makes the best candidates the next layer.
    fn select(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.layer.clear();
        // The rest matter only to an observer, or to learn whether any is a new state.
        while self.layer.len() < self.beam.width || !self.has_pruned || monitor.is_observed() {
            while self.space.pending.len() < 32
                && let Some((_, candidate)) = self.open.pop()?
            {
                self.offer(candidate)?;
            }
            if self.space.pending.is_empty() {
                break;
            }
            self.keep_offered(monitor)?;
            self.report(monitor)?;
            monitor.check()?;
        }
        Ok(())
    }

    fn offer(&mut self, Queued { node: index, h }: Queued<P::Cost>) -> Result<(), StopReason> {
        if let Some((node, (action, state, g))) = self.candidates[index as usize].take() {
            self.candidate_bytes -= self.problem.heap_bytes(&state);
            self.space.offer(self.problem, Queued { node, h }, (action, state, g))?;
        }
        Ok(())
    }

    /// Adds to the layer those that are new states, as long as there is room.
    fn keep_offered(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.space.relax(
            self.problem,
            (Estimates::GIVEN, Successors::Cheaper),
            monitor,
            |child| {
                if child.outcome() != Outcome::New {
                    child.skip();
                } else if self.layer.len() == self.beam.width {
                    child.prune();
                    self.has_pruned = true;
                } else {
                    self.layer.push(child.queued())?;
                }
                Ok(())
            },
        )?;
        if self.has_pruned {
            monitor.report_dropped(StopReason::Pruned);
        }
        Ok(())
    }

    fn report(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let lists = self.layer.bytes() + self.candidates.bytes() + self.open.bytes();
        self.space.set_other_bytes(lists + self.candidate_bytes);
        monitor.report_size(self.space.open_len(), self.space.len());
        self.space.report_memory(monitor)
    }
}
