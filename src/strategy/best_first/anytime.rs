//! Anytime repairing A* (Likhachev, Gordon and Thrun, 2003).

use std::mem;

use crate::cost::{Cost, lower};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::Solution;
use crate::space::{Child, NodeId, SearchSpace};
use crate::strategy::engine::Space;
use crate::strategy::priority::{Priority, check_weight};

/// Weighted A* with a falling weight: a quick solution first, then better ones. Each pass goes on
/// from the nodes of the last, and drops those that cannot beat the best solution.
///
/// Each better solution is an [`Event::Incumbent`](crate::Event::Incumbent). If a limit comes after
/// the first, the result is `Ok` of the best, and the [`Report`](crate::Report) has `stopped` and
/// `lower_bound` set.
///
/// - **Optimal** if the heuristic is admissible and nothing stops it.
/// - **Complete**, and ends on every finite space.
/// - **Memory** as for [`AStar`](crate::AStar).
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AnytimeAStar, Limits, Search, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let limits = Limits::new().expansions(2000);
/// let hurried = Search::new(&puzzle).limits(limits).run(AnytimeAStar::new(Manhattan));
/// assert!(hurried.stopped.is_some());
/// assert!(hurried.lower_bound.unwrap() <= 31 && 31 <= hurried.result?.cost());
///
/// assert_eq!(AnytimeAStar::new(Manhattan).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct AnytimeAStar<H> {
    heuristic: H,
    weight: f64,
}

impl<H> AnytimeAStar<H> {
    /// Anytime A* guided by `heuristic`, with a first weight of 5.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, weight: 5.0 }
    }

    /// Sets the first [weight](crate::AStar::weight). Each pass halves its excess over 1.
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for AnytimeAStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        check_weight(self.weight)?;
        let mut space = SearchSpace::new(monitor);
        let mut passes = Passes::new(self.weight);
        let ending = passes.run(problem, &self.heuristic, &mut space, monitor);
        let result = match (passes.best, ending) {
            (Some(best), Ok(())) => Ok(best),
            (Some(best), Err(SearchError::Stopped(reason))) => {
                monitor.report_stopped(reason);
                Ok(best)
            }
            (_, ending) => {
                let error = ending.err().unwrap_or_else(|| monitor.exhausted());
                if let (SearchError::Stopped(StopReason::Cost), Some(cut)) =
                    (&error, monitor.least_dropped_cost())
                {
                    monitor.report_lower_bound(cut);
                }
                space.conclude(problem, Err(error), monitor)
            }
        };
        space.release(monitor);
        result
    }
}

struct Passes<P: Problem> {
    weight: f64,
    best: Option<Solution<P::State, P::Action, P::Cost>>,
    open: DefaultOpenList<Priority<P::Cost>, P::Cost>,
    /// By node: whether this pass has expanded its state. A weighted pass does so once at most.
    is_expanded: Vec<bool>,
    /// Open nodes that wait for the next pass.
    deferred: Vec<Queued<P::Cost>>,
}

impl<P: Problem> Passes<P> {
    /// A pass with a lower weight than this costs nearly as much as the optimal one.
    const LEAST_WEIGHT: f64 = 1.1;

    fn new(weight: f64) -> Self {
        let (best, open, is_expanded, deferred) = Default::default();
        Self { weight, best, open, is_expanded, deferred }
    }

    /// Makes passes until no node could lead to a better solution.
    fn run(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        monitor.report_iteration(None);
        space.start(problem, heuristic, monitor, |start| self.queue(start))?;
        loop {
            let goal = self.pass(problem, heuristic, space, monitor)?;
            if let Some(goal) = goal {
                self.best = Some(space.path_to(goal));
            }
            let least_f =
                if self.weight == 1.0 { Ok(None) } else { self.next_pass(space, monitor) };
            if let Ok(least_f) = least_f
                && let Some(bound) = least_f.or(self.best.as_ref().map(Solution::cost))
                && (self.best.is_some() || monitor.least_dropped_cost().is_none())
            {
                monitor.report_lower_bound(bound);
            }
            if let (Some(_), Some(best)) = (goal, &self.best) {
                monitor.report_incumbent(best);
            }
            if least_f?.is_none() {
                return Ok(());
            }
            monitor.report_iteration(None);
        }
    }

    /// Expands until it meets a better goal, or no priority is below the best cost.
    fn pass(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<NodeId>, SearchError> {
        let (is_last, mut batch) = (self.weight == 1.0, Vec::new());
        let best_cost = self.best.as_ref().map_or(f64::INFINITY, |best| best.cost().approx_f64());
        loop {
            space.set_other_bytes(self.own_bytes());
            if is_last {
                space.next_batch(&mut self.open, &mut batch, monitor)?;
            } else {
                batch.clear();
                batch.extend(space.next_open(&mut self.open, monitor)?);
            }
            let Some(&first) = batch.first() else { return Ok(None) };
            if let Some(goal) = batch.iter().find(|next| problem.is_goal(space.state(next.node))) {
                return Ok(Some(goal.node));
            }
            let g = space.g(first.node);
            if is_last {
                monitor.report_lower_bound(space.f(first));
            } else if Priority::weighted(g, first.h, self.weight).approx_f64() > best_cost {
                space.put_back(first.node);
                self.deferred.push(first);
                return Ok(None);
            } else {
                self.mark_expanded(first.node);
            }
            space.expand_batch(problem, heuristic, &batch, monitor, |child| self.queue(child))?;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn queue(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<(), SearchError> {
        let is_expanded = |(node, _)| self.is_expanded.get(node as usize) == Some(&true);
        if !self.could_improve(child.f()) {
            child.prune();
        } else if child.known().is_some_and(is_expanded) {
            self.mark_expanded(child.node());
            self.deferred.push(child.queued());
        } else {
            self.open
                .push(Priority::weighted(child.g(), child.h(), self.weight), child.queued())?;
        }
        Ok(())
    }

    /// Lowers the weight, and queues by it the open nodes that could lead to a better solution. One
    /// of them lies on each, at its cheapest, so their least `g + h` is returned as a lower bound.
    fn next_pass(
        &mut self,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<P::Cost>, SearchError> {
        let halfway = f64::midpoint(self.weight, 1.0);
        self.weight = if halfway < Self::LEAST_WEIGHT { 1.0 } else { halfway };
        let held = self.open.bytes() + self.own_bytes();
        let (open, deferred) = (mem::take(&mut self.open), mem::take(&mut self.deferred));
        self.is_expanded.clear();
        let mut least_f = None;
        for queued in open.iter().chain(deferred) {
            let (g, h, f) = (space.g(queued.node), queued.h, space.f(queued));
            if space.is_closed(queued.node) || !self.could_improve(f) {
                space.close(queued.node);
                continue;
            }
            least_f = Some(least_f.map_or(f, |least| lower(least, f)));
            self.open.push(Priority::weighted(g, h, self.weight), queued)?;
            monitor.report_memory(space.bytes() + held + self.open.bytes())?;
            monitor.check()?;
        }
        Ok(least_f)
    }

    #[inline(always)]
    fn could_improve(&self, f: P::Cost) -> bool {
        self.best.as_ref().is_none_or(|best| f.improves_on(best.cost()))
    }

    fn mark_expanded(&mut self, node: NodeId) {
        self.is_expanded.resize(self.is_expanded.len().max(node as usize + 1), false);
        self.is_expanded[node as usize] = true;
    }

    fn own_bytes(&self) -> usize {
        self.is_expanded.capacity() + self.deferred.capacity() * size_of::<Queued<P::Cost>>()
    }
}
