//! A* and then IDA* below its frontier (Bu and Korf, 2019).

use std::mem;

use super::ida_star::ByCost;
use super::search::{Deepening, deepen};
use super::stack::{Visit, join};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::{Solution, SolutionOf};
use crate::space::{BestFirst, ByF};

const OUT_OF_MEMORY: SearchError = SearchError::Stopped(StopReason::Memory);

/// A* until it fills four fifths of the [memory limit](crate::Limits::memory), then IDA* below each
/// open state. That repeats less than [`IdaStar`](crate::IdaStar) does, and its last iteration tries
/// the most promising states first.
///
/// - **Optimal** if the heuristic is admissible, consistent or not.
/// - **Complete**, and ends on every finite space.
/// - **Memory** up to the limit; without a limit, it is plain A*. If the limit leaves no room to
///   search below the frontier, it restarts as plain IDA*, so it runs out of memory only if IDA*
///   would.
///
/// Its second part suits what `IdaStar` suits: few distinct costs, and few paths to each state.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, AStarIdaStar, Limits, Search};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let search = || Search::new(&puzzle).limits(Limits::new().memory(200_000));
/// assert!(search().run(AStar::new(Manhattan)).result.is_err());
/// assert_eq!(search().run(AStarIdaStar::new(Manhattan)).result?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "A*+IDA*")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct AStarIdaStar<H> {
    heuristic: H,
    max_stored: usize,
}

impl<H> AStarIdaStar<H> {
    /// A* and then IDA*, both guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, max_stored: usize::MAX }
    }

    /// Turns to IDA* once A* holds this many nodes, even if there is memory left. A* takes many
    /// times longer for each node than IDA* does, so a smaller frontier can be faster.
    pub fn max_stored(mut self, nodes: usize) -> Self {
        self.max_stored = nodes;
        self
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for AStarIdaStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let mut search = BestFirst::empty(problem, &self.heuristic, ByF);
        let result = self.a_star(&mut search, monitor).transpose().unwrap_or_else(|| {
            let frontier = frontier(&mut search, monitor)?;
            deepen_below(frontier, &search, monitor)
        });
        match result.as_ref().err() {
            Some(&OUT_OF_MEMORY) => {
                drop(search);
                monitor.forget_dropped();
                return deepen(ByCost, problem, &self.heuristic, monitor);
            }
            Some(SearchError::Stopped(StopReason::Cost)) => {
                monitor.least_dropped_cost().inspect(|&cut| monitor.report_lower_bound(cut));
            }
            _ => {}
        }
        result
    }
}

impl<H> AStarIdaStar<H> {
    /// Returns a solution, or `None` once it has no room to go on.
    fn a_star<P: Problem>(
        &self,
        search: &mut BestFirst<&P, impl Heuristic<P>, ByF>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<SolutionOf<P>>, SearchError> {
        // The rest is for one more step of growth, and for IDA*.
        let max_bytes = monitor.memory_limit().map_or(usize::MAX, |limit| limit / 5 * 4);
        search.start(monitor.starts(search.problem)?, monitor)?;
        loop {
            let node = match search.pop(monitor) {
                Err(OUT_OF_MEMORY) => break monitor.forget_refused_memory(),
                next => next?.ok_or_else(|| search.exhausted(monitor))?,
            };
            if search.problem.is_goal(search.state(node)) {
                return search.solution(node, monitor).map(Some);
            }
            // The frontier is a copy of the open list.
            let bytes = search.bytes() + search.queue.open.bytes();
            if search.space.len() >= self.max_stored || bytes > max_bytes {
                break;
            }
            search.expand(node, monitor)?;
        }
        Ok(None)
    }
}

/// One entry for each open node. The last batch is among them, since its children may be lost.
fn frontier<P: Problem>(
    search: &mut BestFirst<&P, impl Heuristic<P>, ByF>,
    monitor: &mut Monitor<'_, P>,
) -> Result<DefaultOpenList<P::Cost>, SearchError> {
    let (open, mut frontier) = (mem::take(&mut search.queue.open), DefaultOpenList::new());
    search.batch().try_for_each(|next| frontier.push(search.space.f(next), next))?;
    let space = &mut search.space;
    open.try_for_each(|next| {
        if space.close(next.node) {
            frontier.push(space.f(next), next)?;
            monitor.update_memory(space.bytes() + open.bytes() + frontier.bytes())?;
        }
        monitor.check()
    })?;
    // If the system refused memory to the open list, that list may have lost entries.
    if space.open_len() == 0 { Ok(frontier) } else { Err(OUT_OF_MEMORY) }
}

/// Repeatedly takes the first node of `frontier`, and searches below it with its priority as the
/// bound. The node is then queued again with the least `g + h` that was cut off.
fn deepen_below<P: Problem>(
    mut frontier: DefaultOpenList<P::Cost>,
    above: &BestFirst<&P, impl Heuristic<P>, ByF>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    let BestFirst { problem, heuristic, space, .. } = above;
    let visit = |Queued { node, h }| Visit {
        state: space.state(node).clone(),
        action: None,
        g: space.g(node),
        h,
    };
    let through = |node, below| above.up_to_date(join(&space.path_to(node), &below));
    let Some(nearest) = space.closest() else { return Err(monitor.exhausted()) };
    let mut closest = (nearest.node, Solution::new(space.state(nearest.node).clone(), []));

    let held = space.bytes() + frontier.bytes();
    let mut ida =
        Deepening::new(ByCost, *problem, heuristic, vec![visit(nearest); 2], held, monitor);
    ida.closest.h = nearest.h;
    let mut search = || {
        while let Some((bound, next)) = frontier.pop()? {
            let parent = space.arrival(next.node).map_or(next.node, |(parent, _)| parent);
            ida.other_bytes = space.bytes() + frontier.bytes();
            let found =
                ida.iterate_below(visit(Queued { node: parent, ..next }), visit(next), bound);
            if let Some(path) = ida.closest.take() {
                closest = (next.node, path);
            }
            if let Some(path) = found? {
                return through(next.node, path).map(Some);
            }
            if let Some(higher) = ida.next_bound()? {
                frontier.push(higher, next)?;
            }
        }
        Ok(None)
    };
    let result = search().transpose().unwrap_or_else(|| Err(monitor.exhausted()));
    if result.as_ref().is_err_and(|error| *error != OUT_OF_MEMORY)
        && let Ok(path) = through(closest.0, closest.1)
    {
        monitor.report_closest(path);
    }
    result
}
