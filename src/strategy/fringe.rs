//! Fringe search (Björnsson, Enzenberger, Holte and Schaeffer, 2005).

use crate::cost::{self, Cost};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::space::{BestFirst, ByF};

/// Fringe search. Like IDA*, it makes depth-first iterations under a rising bound on `g + h`. Like
/// A*, it keeps its states, so each iteration continues from the unsorted list of nodes that the
/// previous one cut off.
///
/// - **Optimal** if the heuristic is admissible, consistent or not.
/// - **Complete**, and ends on every finite space.
/// - **Memory** as for [`AStar`](crate::AStar).
///
/// Each iteration reads that whole list, so it suits spaces with few distinct costs.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{Fringe, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(Fringe::new(Manhattan).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "FringeSearch")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Fringe<H> {
    heuristic: H,
}

impl<H> Fringe<H> {
    /// Fringe search guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic }
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for Fringe<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (now, later, below) = (Vec::new(), Vec::new(), DefaultOpenList::new());
        let lists = Lists { bound: P::Cost::ZERO, now, later, below };
        let mut search = BestFirst::with_open_list(problem, &self.heuristic, ByF, lists, monitor)?;
        let mut bound = None;
        while let Some(node) = search.pop(monitor)? {
            if bound.is_none_or(|bound| bound < node.priority) {
                bound = Some(node.priority);
                monitor.report_iteration(bound);
            }
            if problem.is_goal(search.state(node)) {
                return search.solution(node, monitor);
            }
            search.expand(node, monitor)?;
        }
        Err(search.exhausted(monitor))
    }
}

struct Lists<C: Cost> {
    bound: C,
    /// The nodes at the bound, as a stack.
    now: Vec<Queued<C>>,
    /// The nodes above the bound, each with its `g + h`.
    later: Vec<(C, Queued<C>)>,
    /// The nodes below the bound, which only an inconsistent heuristic gives. In depth-first order
    /// they could be reopened exponentially often, so these are sorted.
    below: DefaultOpenList<C>,
}

impl<C: Cost> OpenList<C> for Lists<C> {
    type Priority = C;

    #[inline]
    fn push(&mut self, f: C, queued: Queued<C>) -> Result<(), SearchError> {
        if f < self.bound {
            self.below.push(f, queued)
        } else if f == self.bound {
            try_push(&mut self.now, queued)
        } else {
            try_push(&mut self.later, (f, queued))
        }
    }

    #[inline]
    fn pop(&mut self) -> Result<Option<(C, Queued<C>)>, SearchError> {
        if let Some(entry) = self.below.pop()? {
            return Ok(Some(entry));
        }
        if self.now.is_empty()
            && let Some(bound) = self.later.iter().map(|&(f, _)| f).reduce(cost::min)
        {
            self.bound = bound;
            for (_, queued) in self.later.extract_if(.., |(f, _)| *f == bound) {
                try_push(&mut self.now, queued)?;
            }
        }
        Ok(self.now.pop().map(|queued| (self.bound, queued)))
    }

    fn bytes(&self) -> usize {
        let now = self.now.capacity() * size_of::<Queued<C>>();
        now + self.later.capacity() * size_of::<(C, Queued<C>)>() + self.below.bytes()
    }

    fn for_each(&self, each: &mut dyn FnMut(Queued<C>)) -> bool {
        self.now.iter().chain(self.later.iter().map(|(_, queued)| queued)).for_each(|&it| each(it));
        self.below.for_each(each)
    }
}

fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), SearchError> {
    list.try_reserve(1).map_err(|_| StopReason::Memory)?;
    list.push(item);
    Ok(())
}
