//! Anytime A*, by restarts (Richter, Thayer and Ruml, 2010).

use super::engine::{BestFirst, Context};
use crate::cost::saturating_add;
use crate::{Cost, Heuristic, Monitor, Problem, SearchError, SearchResult, SearchStrategy};

/// Weighted A* again and again with a falling weight: a quick solution first, then better ones.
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
        monitor.with_workspace(|monitor, space| {
            let mut context = Context { problem, heuristic: &self.heuristic, space, monitor };
            let mut best = Err(SearchError::NoSolution);
            match improve(&mut context, self.weight, &mut best) {
                Err(SearchError::Stopped(reason)) if best.is_ok() => {
                    context.monitor.report_stopped(reason);
                    best
                }
                ending => ending.and(best),
            }
        })
    }
}

/// Puts ever better solutions in `best` until it is optimal.
fn improve<P: Problem, H: Heuristic<P>>(
    context: &mut Context<'_, '_, P, H>,
    mut weight: f64,
    best: &mut SearchResult<P>,
) -> Result<(), SearchError> {
    /// A pass with a lower weight than this costs nearly as much as the optimal one.
    const LEAST_WEIGHT: f64 = 1.1;
    loop {
        context.monitor.report_iteration(None);
        let solution = context.run(&mut BestFirst::a_star(weight))?;
        let mut cost = solution.cost();
        let bound = if weight == 1.0 { Ok(cost) } else { lowest_open(context, cost) };
        if let Ok(bound) = bound {
            context.monitor.report_lower_bound(bound);
        }
        match best {
            Ok(best) if !cost.improves_on(best.cost()) => cost = best.cost(),
            _ => {
                context.monitor.report_incumbent(&solution);
                *best = Ok(solution);
            }
        }
        if !bound?.improves_on(cost) {
            return Ok(());
        }
        weight =
            Some(f64::midpoint(weight, 1.0)).filter(|&next| next >= LEAST_WEIGHT).unwrap_or(1.0);
    }
}

/// The least `g + h` of any open node, or `cost` if that is less. Weighted A* reopens states, so
/// some open node lies on each better solution, at its cheapest.
fn lowest_open<P: Problem, H>(
    context: &mut Context<'_, '_, P, H>,
    cost: P::Cost,
) -> Result<P::Cost, SearchError> {
    let mut lowest = cost;
    for queued in context.space.open.iter() {
        context.monitor.check()?;
        let node = context.space.graph.node(queued.node);
        let total = saturating_add(node.g, queued.h);
        if !node.is_closed() && total.improves_on(lowest) {
            lowest = total;
        }
    }
    Ok(lowest)
}
