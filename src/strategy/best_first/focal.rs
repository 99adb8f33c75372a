//! Focal search (A*ε; Pearl and Kim, 1982).

use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{Child, NodeId, SearchSpace};
use crate::strategy::engine::Space;
use crate::strategy::priority::Priority;

/// Focal search. Among the open states whose `g + h` is within a factor of the lowest, it expands
/// the one that a second heuristic [prefers](Self::prefer), which need not be admissible.
///
/// - **At most `factor` times the cheapest** if the first heuristic is admissible. The report's
///   lower bound proves it.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen. It reopens states, and with a poor guide very many.
///
/// ```
/// use statewalk::npuzzle::{Goal, LinearConflict, Manhattan, NPuzzle};
/// use statewalk::{Focal, Search};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let report = Search::new(&puzzle).run(Focal::new(Manhattan, 1.5).prefer(LinearConflict));
/// let (cost, bound) = (report.result?.cost(), report.lower_bound.unwrap());
/// assert!(bound <= 31 && 2 * cost <= 3 * bound);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Focal<H, G = H> {
    heuristic: H,
    factor: f64,
    guide: Option<G>,
}

impl<H> Focal<H> {
    /// Focal search that prefers the lowest estimate of `heuristic` itself.
    ///
    /// A factor that is below 1 or not finite makes the search
    /// [`Unsupported`](SearchError::Unsupported).
    pub fn new(heuristic: H, factor: f64) -> Self {
        Self { heuristic, factor, guide: None }
    }
}

impl<H, G> Focal<H, G> {
    /// Prefers the lowest estimate of `guide`, such as the steps left or the rules broken. Its
    /// [`INFINITY`](Cost::INFINITY) puts a state last, and is no dead end.
    pub fn prefer<T>(self, guide: T) -> Focal<H, T> {
        Focal { heuristic: self.heuristic, factor: self.factor, guide: Some(guide) }
    }
}

impl<P: Problem, H: Heuristic<P>, G: Heuristic<P>> SearchStrategy<P> for Focal<H, G> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        if !(self.factor.is_finite() && self.factor >= 1.0) {
            let reason = format!("a factor must be finite and at least 1, but is {}", self.factor);
            return Err(SearchError::Unsupported(reason));
        }
        self.guide.as_ref().map_or(Ok(()), |guide| guide.check(problem))?;
        let (by_f, waiting, focal, lowest) = Default::default();
        let lists = Lists { strategy: self, problem, by_f, waiting, focal, lowest, bound: None };
        let mut space = SearchSpace::new(monitor);
        let goal = lists.search(&mut space, monitor);
        if let (Err(SearchError::Stopped(StopReason::Cost)), Some(cut)) =
            (&goal, monitor.least_dropped_cost())
        {
            monitor.report_lower_bound(cut);
        }
        let result = space.conclude(problem, goal, monitor);
        space.release(monitor);
        result
    }
}

/// Each open node is in `by_f` or is `lowest`, and is in `waiting` or in `focal`.
struct Lists<'a, P: Problem, H, G> {
    strategy: &'a Focal<H, G>,
    problem: &'a P,
    by_f: DefaultOpenList<P::Cost>,
    /// Those beyond the factor, by `g + h`.
    waiting: DefaultOpenList<P::Cost>,
    /// Those within it, by the guide and then by `g + h`.
    focal: DefaultOpenList<(P::Cost, P::Cost), P::Cost>,
    /// The last node taken from `by_f`. While it is open, the bound cannot rise.
    lowest: Option<Queued<P::Cost>>,
    /// The highest that the lowest `g + h` has been.
    bound: Option<P::Cost>,
}

impl<P: Problem, H: Heuristic<P>, G: Heuristic<P>> Lists<'_, P, H, G> {
    fn search(
        mut self,
        space: &mut Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<NodeId, SearchError> {
        let (problem, heuristic) = (self.problem, &self.strategy.heuristic);
        space.start(problem, heuristic, monitor, |start| self.queue(start))?;
        while let Some(lowest) = self.raise_bound(space, monitor)? {
            space.set_other_bytes(self.by_f.bytes() + self.waiting.bytes());
            // Only rounding can have kept `lowest` out of the focal list.
            let next = space.next_open(&mut self.focal, monitor)?.unwrap_or(lowest);
            if problem.is_goal(space.state(next.node)) {
                return Ok(next.node);
            }
            space.expand(problem, heuristic, next, monitor, |child| self.queue(child))?;
        }
        Err(monitor.exhausted())
    }

    fn queue(
        &mut self,
        child: &Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<(), SearchError> {
        self.by_f.push(child.f(), child.queued())?;
        match self.is_within_factor(child.f()) {
            true => self.focus(child.state(), child.f(), child.queued()),
            false => self.waiting.push(child.f(), child.queued()),
        }
    }

    /// Brings the bound and the focal list up to date. Returns `lowest`, unless no node is open.
    fn raise_bound(
        &mut self,
        space: &Space<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Queued<P::Cost>>, SearchError> {
        if self.lowest.is_some_and(|lowest| !space.is_closed(lowest.node)) {
            return Ok(self.lowest);
        }
        let Some((f, lowest)) = pop_open::<P>(&mut self.by_f, space, monitor)? else {
            return Ok(None);
        };
        self.lowest = Some(lowest);
        if self.bound.is_none_or(|bound| bound < f) {
            self.bound = Some(f);
            monitor.report_lower_bound(f);
            while let Some((f, next)) = pop_open::<P>(&mut self.waiting, space, monitor)? {
                if !self.is_within_factor(f) {
                    self.waiting.push(f, next)?;
                    break;
                }
                self.focus(space.state(next.node), f, next)?;
                monitor.check()?;
            }
        }
        Ok(self.lowest)
    }

    fn is_within_factor(&self, f: P::Cost) -> bool {
        let scaled = |g, h| Priority::weighted(g, h, self.strategy.factor);
        self.bound.is_some_and(|bound| {
            !bound.improves_on(f) || scaled(f, P::Cost::ZERO) <= scaled(P::Cost::ZERO, bound)
        })
    }

    fn focus(
        &mut self,
        state: &P::State,
        f: P::Cost,
        queued: Queued<P::Cost>,
    ) -> Result<(), SearchError> {
        let guide = self.strategy.guide.as_ref();
        match guide.map_or(queued.h, |guide| guide.estimate(self.problem, state)) {
            preference if preference.is_valid() => self.focal.push((preference, f), queued),
            _ => Err(SearchError::InvalidCost),
        }
    }
}

/// Takes the first entry of `list` whose node is open, with its `g + h`, and leaves the node open.
#[allow(clippy::type_complexity, reason = "it is what `OpenList::pop` returns")]
fn pop_open<P: Problem>(
    list: &mut DefaultOpenList<P::Cost>,
    space: &Space<P>,
    monitor: &mut Monitor<'_, P>,
) -> Result<Option<(P::Cost, Queued<P::Cost>)>, SearchError> {
    while let Some((_, next)) = list.pop()? {
        if !space.is_closed(next.node) {
            return Ok(Some((space.f(next), next)));
        }
        monitor.check()?;
    }
    Ok(None)
}
