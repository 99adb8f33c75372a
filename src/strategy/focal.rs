//! Focal search (A*ε; Pearl and Kim, 1982).

use super::priority::Priority;
use super::weighted::Repeats;
use crate::cost::{self, Cost};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, NodeId, OpenList, Queued};
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{BestFirst, Child, Order, SecondEstimates};

/// Focal search. Among the open states whose `g + h` is within a factor of the lowest, it expands
/// the one that a second heuristic [prefers](Self::prefer), which need not be admissible.
///
/// While the preferred estimate makes no progress, every second expansion is the one that A* would
/// make. A reopened state is expanded only then. So with a consistent first heuristic, even a poor
/// guide causes only about twice the expansions of A*.
///
/// - **At most `factor` times the cheapest** if the first heuristic is admissible. The report's
///   lower bound proves it.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen.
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
#[doc(alias = "AStarEpsilon")]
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
    /// [`INFINITY`](Cost::INFINITY) puts a state last, but does not mark a dead end.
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
        let (guide, estimates) = (self.guide.as_ref(), SecondEstimates::new(true));
        let order = Preferring { problem, guide, estimates, repeats: Repeats::default() };
        let open = FocalList::new(self.factor);
        let mut search = BestFirst::with_open_list(problem, &self.heuristic, order, open, monitor)?;
        let result = search.run(monitor);
        monitor.report_estimates(search.queue.order.estimates.count);
        // An inconsistent heuristic can let the lowest `g + h` fall again.
        if let Some(bound) = search.queue.open.bound {
            monitor.report_lower_bound(bound);
        }
        result
    }
}

/// Gives each child the guide's estimate and its `g + h`.
struct Preferring<'a, P: Problem, G> {
    problem: &'a P,
    guide: Option<&'a G>,
    estimates: SecondEstimates<P::Cost>,
    repeats: Repeats,
}

impl<P: Problem, G: Heuristic<P>> Order<P> for Preferring<'_, P, G> {
    type Priority = (P::Cost, P::Cost);
    const USES_DOMINANCE: bool = true;
    const KEEPS_ESTIMATES: bool = true;

    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<Self::Priority>, SearchError> {
        let is_repeat = self.repeats.is_repeat(child)?;
        let preference = match self.guide {
            Some(guide) => self.estimates.get(self.problem, guide, child)?,
            None => child.h(),
        };
        let preference = if is_repeat { P::Cost::INFINITY } else { preference };
        if preference.is_valid() {
            Ok(Some((preference, child.f())))
        } else {
            Err(SearchError::InvalidCost)
        }
    }

    fn priority_in_place(
        &self,
        child: &Child<'_, P::State, P::Action, P::Cost>,
    ) -> Option<Self::Priority> {
        Some((P::Cost::INFINITY, child.g()))
    }

    fn bytes(&self) -> usize {
        self.repeats.bytes() + self.estimates.bytes()
    }
}

/// Each open node is in `by_f` or is `lowest`. Unless its preference is infinite, it is also in
/// `waiting` or in `focal`.
struct FocalList<C> {
    factor: f64,
    by_f: DefaultOpenList<C>,
    /// The last entry taken from `by_f`, with its `g + h`.
    lowest: Option<(C, Queued<C>)>,
    /// The highest value so far of the lowest `g + h`.
    bound: Option<C>,
    /// The nodes beyond the factor, by `g + h`, and each node's preference.
    waiting: DefaultOpenList<C>,
    preferences: Block<C>,
    /// The nodes within the factor, by preference and then by `g + h`.
    focal: DefaultOpenList<(C, C), C>,
    best_preference: C,
    is_turn_of_lowest: bool,
}

impl<C: Cost> FocalList<C> {
    fn new(factor: f64) -> Self {
        let (by_f, lowest, bound, waiting, preferences, focal) = Default::default();
        let (best_preference, is_turn_of_lowest) = (C::INFINITY, false);
        Self {
            factor,
            by_f,
            lowest,
            bound,
            waiting,
            preferences,
            focal,
            best_preference,
            is_turn_of_lowest,
        }
    }

    fn is_within_factor(&self, f: C) -> bool {
        let scaled = |g, h| Priority::weighted(g, h, self.factor);
        self.bound.is_some_and(|bound| f <= bound || scaled(f, C::ZERO) <= scaled(C::ZERO, bound))
    }
}

impl<C: Cost> OpenList<C> for FocalList<C> {
    type Priority = (C, C);

    fn push(&mut self, (preference, f): (C, C), queued: Queued<C>) -> Result<(), SearchError> {
        if let Some((higher, entry)) = self.lowest.take_if(|&mut (lowest, _)| f <= lowest) {
            self.by_f.push(higher, entry)?;
        }
        self.by_f.push(f, queued)?;
        self.preferences.set(queued.node as usize, preference)?;
        match self.is_within_factor(f) {
            _ if preference >= C::INFINITY => Ok(()),
            true => self.focal.push((preference, f), queued),
            false => self.waiting.push(f, queued),
        }
    }

    /// Finds the lowest open node, and moves the nodes that it brings within the factor.
    fn prepare(&mut self, is_live: impl Fn(NodeId) -> bool) -> Result<bool, SearchError> {
        let Some((f, _)) = self.lowest.filter(|(_, lowest)| is_live(lowest.node)) else {
            self.lowest = self.by_f.pop()?;
            return Ok(self.lowest.is_some());
        };
        if self.bound.is_none_or(|bound| bound < f) {
            self.bound = Some(f);
            while let Some((f, next)) = self.waiting.pop()? {
                if !self.is_within_factor(f) {
                    self.waiting.push(f, next)?;
                    break;
                }
                self.focal.push((self.preferences[next.node as usize], f), next)?;
            }
        }
        // A stale entry must not use up the guide's turn.
        while let Some((priority, next)) = self.focal.pop()? {
            if is_live(next.node) {
                self.focal.push(priority, next)?;
                break;
            }
        }
        Ok(false)
    }

    fn pop(&mut self) -> Result<Option<((C, C), Queued<C>)>, SearchError> {
        if !self.is_turn_of_lowest
            && let Some(((preference, f), next)) = self.focal.pop()?
        {
            self.is_turn_of_lowest = preference >= self.best_preference;
            self.best_preference = cost::min(self.best_preference, preference);
            return Ok(Some(((preference, f), next)));
        }
        self.is_turn_of_lowest = false;
        Ok(self.lowest.take().map(|(f, next)| ((self.preferences[next.node as usize], f), next)))
    }

    fn bytes(&self) -> usize {
        self.by_f.bytes() + self.waiting.bytes() + self.preferences.bytes() + self.focal.bytes()
    }

    fn for_each(&self, each: &mut dyn FnMut(Queued<C>)) -> bool {
        self.lowest.iter().for_each(|&(_, lowest)| each(lowest));
        self.by_f.for_each(each)
    }
}
