//! Beam search.

use rustc_hash::FxHashMap;

use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{Estimates, NodeId, Prune, SearchSpace, Space, Successors, hash};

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
            first_by_hash: FxHashMap::default(),
            estimates: Block::new(),
            waiting: Vec::new(),
            new_states: 0,
            lookups: Lookups::default(),
            open: DefaultOpenList::new(),
            children: Vec::new(),
            has_pruned: false,
        };
        let goal = search.run(monitor);
        search.space.conclude(problem, goal, monitor)
    }
}

/// Children are looked up before they are estimated, and only the best are then added to the space.
struct BeamSearch<'a, P: Problem, H> {
    problem: &'a P,
    beam: &'a Beam<H>,
    /// The states that were kept.
    space: Space<P>,
    /// The nodes of the present depth, best first.
    layer: Block<Queued<P::Cost>>,
    /// Their children, each with its parent, until it is offered to the space.
    candidates: Block<Option<(NodeId, Successor<P>)>>,
    /// The heap memory that the candidates' states own.
    candidate_bytes: usize,
    /// The first candidate with each hash. A collision only costs an estimate.
    first_by_hash: FxHashMap<u64, NodeId>,
    /// The estimates of the candidates, except the last ones, which wait for a batch to fill.
    estimates: Block<P::Cost>,
    waiting: Vec<Waiting<P::Cost>>,
    /// How many of the waiting candidates are not duplicates of earlier ones.
    new_states: usize,
    lookups: Lookups,
    /// The candidates' indices, best first.
    open: DefaultOpenList<P::Cost>,
    children: Vec<Successor<P>>,
    has_pruned: bool,
}

/// A lookup takes longer than a cheap estimate, so lookups pause while they find few duplicates.
#[derive(Default)]
struct Lookups {
    made: usize,
    hits: usize,
    to_skip: usize,
}

impl Lookups {
    const LEAST_SAMPLE: usize = 1024;

    #[inline]
    fn is_due(&mut self) -> bool {
        let is_due = self.to_skip == 0;
        (self.made, self.to_skip) =
            (self.made + usize::from(is_due), self.to_skip.saturating_sub(1));
        is_due
    }

    fn pause_if_useless(&mut self) {
        if self.made >= Self::LEAST_SAMPLE {
            let to_skip = if self.hits < self.made / 8 { 15 * self.made } else { 0 };
            *self = Self { to_skip, ..Self::default() };
        }
    }
}

/// A candidate that has no estimate yet.
struct Waiting<C> {
    parent_h: C,
    /// An earlier candidate with the same state.
    twin: Option<NodeId>,
    is_goal: bool,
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
            if !self.beam.heuristic.is_expensive() {
                self.lookups.pause_if_useless();
            }
            self.first_by_hash.clear();
            self.estimates.clear();
            self.candidate_bytes = 0;
            self.open = DefaultOpenList::new();
            for index in 0..self.layer.len() {
                let has_goal = self.expand(self.layer[index], monitor)?;
                let is_full = self.new_states >= self.beam.heuristic.batch_size();
                let is_due = has_goal || is_full || index + 1 == self.layer.len();
                let goal = if is_due { self.estimate_waiting(monitor)? } else { None };
                self.report(monitor)?;
                if let Some(goal) = goal {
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

    /// Makes candidates of the children of `parent`, and returns whether any is a goal.
    fn expand(
        &mut self,
        parent: Queued<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<bool, SearchError> {
        let Self { problem, beam, space, children, candidates, .. } = self;
        space.close(parent.node);
        let (from, g) = (space.state(parent.node), space.g(parent.node));
        let each = |action, state, g| children.push((action, state, g));
        monitor.expand(*problem, from, g, Some(parent.h), each)?;

        let previous = space.arrival(parent.node).map_or(from, |(node, _)| space.state(node));
        let mut has_goal = false;
        for (action, state, g) in children.drain(..) {
            monitor.check()?;
            let is_step_back = state == *previous;
            let looks_up = !is_step_back && self.lookups.is_due();
            if is_step_back || looks_up && space.find(*problem, &state).is_some() {
                self.lookups.hits += usize::from(looks_up);
                if monitor.is_observed() {
                    let h = beam.heuristic.estimate_child(problem, from, parent.h, &action, &state);
                    monitor.report_child(from, &action, &state, g, Some(h), Outcome::Duplicate);
                }
                continue;
            }
            let index = NodeId::try_from(candidates.len()).or(Err(StopReason::Memory))?;
            let first = looks_up.then(|| *self.first_by_hash.entry(hash(&state)).or_insert(index));
            let twin = first.filter(|&first| {
                matches!(candidates.get(first as usize), Some(Some((_, (_, it, _)))) if *it == state)
            });
            let is_goal = problem.is_goal(&state);
            self.lookups.hits += usize::from(twin.is_some());
            self.waiting.push(Waiting { parent_h: parent.h, twin, is_goal });
            self.new_states += usize::from(twin.is_none());
            has_goal |= is_goal;
            self.candidate_bytes += problem.heap_bytes(&state);
            candidates.push(Some((parent.node, (action, state, g))))?;
        }
        Ok(has_goal)
    }

    /// Estimates and queues the candidates that wait, and returns the cheapest that is a goal.
    fn estimate_waiting(
        &mut self,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Queued<P::Cost>>, SearchError> {
        let Self { problem, beam: Beam { heuristic, .. }, waiting, estimates, .. } = self;
        let candidates = self.candidates[estimates.len()..].iter().flatten();
        let mut batch = Vec::new().into_iter();
        if heuristic.batch_size() > 1 {
            let new = candidates.clone().zip(&*waiting).filter(|(_, it)| it.twin.is_none());
            let states = Vec::from_iter(new.map(|((_, (_, state, _)), _)| state));
            batch = monitor.estimate_batches(*problem, heuristic, &states)?.into_iter();
        }
        self.new_states = 0;
        let mut goal: Option<(Queued<P::Cost>, P::Cost)> = None;
        for (&(parent, (ref action, ref state, g)), it) in candidates.zip(waiting.drain(..)) {
            let from = self.space.state(parent);
            let h = match it.twin.map(|twin| estimates[twin as usize]).or_else(|| batch.next()) {
                Some(h) => h,
                None => {
                    monitor.check()?;
                    monitor.report_estimates(1);
                    heuristic.estimate_child(problem, from, it.parent_h, action, state)
                }
            };
            let candidate = Queued { node: estimates.len() as NodeId, h };
            estimates.push(h)?;
            if !monitor.admit(g, h)? {
                monitor.report_child(from, action, state, g, Some(h), Outcome::Dropped);
                continue;
            }
            if it.is_goal && goal.is_none_or(|(_, cheapest)| g < cheapest) {
                goal = Some((candidate, g));
            }
            self.open.push(g.add_or_bound(h), candidate)?;
        }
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

    /// Adds to the layer the offered candidates whose states are new, as long as there is room.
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

    #[inline]
    fn report(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let lists = self.layer.bytes() + self.candidates.bytes() + self.open.bytes();
        let twins = self.first_by_hash.capacity() * size_of::<(u64, NodeId)>() * 5 / 4;
        self.space.set_other_bytes(lists + twins + self.estimates.bytes() + self.candidate_bytes);
        monitor.report_size(self.space.open_len(), self.space.len());
        self.space.report_memory(monitor)
    }
}
