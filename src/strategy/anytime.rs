//! Anytime repairing A* (Likhachev, Gordon and Thrun, 2003).

use super::priority::Priority;
use super::weighted::Weighted;
use crate::cost::{Cost, Incumbent};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::SolutionOf;
use crate::space::{BestFirst, Child, Order};

/// A pass with a lower weight than this takes nearly as long as the optimal one.
const LEAST_WEIGHT: f64 = 1.1;

/// Weighted A* with a falling weight: a quick solution first, then better ones. Each pass continues
/// from the nodes of the previous one, and drops those that cannot beat the best solution.
///
/// Each better solution is an [`Event::Incumbent`](crate::Event::Incumbent). If a limit stops the
/// search after it has found a solution, the best solution is returned as `Ok`, and the
/// [`Report`](crate::Report) has `stopped` and `lower_bound` set.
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
#[doc(alias = "ARA*")]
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
        Weighted::check(self.weight)?;
        monitor.report_iteration(None);
        let order = Improving { weighted: Weighted::new(self.weight), incumbent: Incumbent::NONE };
        let (mut search, mut best) =
            (BestFirst::new(problem, &self.heuristic, order, monitor)?, None);
        match (improve(&mut search, &mut best, monitor), best) {
            (Ok(()), Some(best)) => Ok(best),
            (Err(SearchError::Stopped(reason)), Some(best)) => {
                monitor.report_stopped(reason);
                Ok(best)
            }
            (Ok(()), None) => Err(search.exhausted(monitor)),
            (Err(error), _) => Err(error),
        }
    }
}

/// Makes passes until no node could lead to a better solution than `best`.
fn improve<P: Problem>(
    search: &mut BestFirst<&P, impl Heuristic<P>, Improving<P::Cost>>,
    best: &mut Option<SolutionOf<P>>,
    monitor: &mut Monitor<'_, P>,
) -> Result<(), SearchError> {
    while let Some(node) = search.pop(monitor)? {
        let Improving { weighted: Weighted { weight, .. }, incumbent } = *search.order_mut();
        if search.problem.is_goal(search.state(node)) {
            let solution = best.insert(search.solution(node, monitor)?);
            search.cap_lower_bound(solution.cost());
            search.order_mut().incumbent = monitor.accept_incumbent(solution);
            if weight == 1.0 {
                return Ok(());
            }
        } else {
            search.expand(node, monitor)?;
            // A pass ends once its priorities have passed the best cost.
            let best_cost = incumbent.cost.map_or(f64::INFINITY, Cost::approx_f64);
            if weight == 1.0 || node.priority.approx_f64() <= best_cost {
                continue;
            }
        }
        let halfway = f64::midpoint(weight, 1.0);
        search.order_mut().weighted.begin_pass(if halfway < LEAST_WEIGHT { 1.0 } else { halfway });
        search.reorder(monitor)?;
        if search.space.open_len() > 0 {
            search.report_lower_bound(monitor);
            monitor.report_iteration(None);
        }
    }
    best.iter().for_each(|best| monitor.report_lower_bound(best.cost()));
    Ok(())
}

/// Weighted A* among the nodes that could lead to a better solution.
struct Improving<C> {
    weighted: Weighted,
    incumbent: Incumbent<C>,
}

impl<P: Problem> Order<P> for Improving<P::Cost> {
    type Priority = Priority<P::Cost>;
    const USES_DOMINANCE: bool = true;

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<Self::Priority>, SearchError> {
        if !self.incumbent.is_beaten_by(child.f()) {
            child.prune();
            return Ok(None);
        }
        Order::<P>::priority(&mut self.weighted, child)
    }

    fn priority_in_place(
        &self,
        child: &Child<'_, P::State, P::Action, P::Cost>,
    ) -> Option<Self::Priority> {
        Order::<P>::priority_in_place(&self.weighted, child)
            .filter(|_| self.incumbent.is_beaten_by(child.f()))
    }

    fn allows_batches(&self) -> bool {
        self.weighted.weight == 1.0
    }

    fn bytes(&self) -> usize {
        Order::<P>::bytes(&self.weighted)
    }
}
