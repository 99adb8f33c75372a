//! What an observer sees.

use crate::outcome::Outcome;
use crate::solution::Solution;

/// Something a search just did, as told to [`Search::observer`](crate::Search::observer).
///
/// `state` is the state concerned, and `action` leads to it from `parent`. `g` is the cost of the
/// path so far and `h` the unweighted estimate, if the strategy has one.
///
/// A large search expands a few states before it looks their children up, so match a child to its
/// expansion by `parent`, not by order.
///
/// ```
/// use statewalk::{Bfs, Event, Search, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
/// let mut order = Vec::new();
/// let search = Search::new(&counting).observer(|event| {
///     if let Event::Expanded { state, .. } = event {
///         order.push(*state);
///     }
/// });
/// search.run(Bfs::new()).result?;
/// assert_eq!(order, [0, 1, 2]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants share their field names, explained once above")]
pub enum Event<'a, S, A, C> {
    /// A start state was added to the search.
    #[non_exhaustive]
    Started { state: &'a S, h: Option<C> },
    /// A state's successors are about to be generated. `backward` marks the half of a
    /// bidirectional search that runs from the goals, whose children are not shown.
    #[non_exhaustive]
    Expanded { state: &'a S, g: C, h: Option<C>, backward: bool },
    /// `successors` emitted a child within the cost bound. Every strategy sends this.
    #[non_exhaustive]
    Generated { parent: &'a S, action: &'a A, state: &'a S, g: C },
    /// The strategy decided what to do with a generated child.
    #[non_exhaustive]
    Placed { parent: &'a S, action: &'a A, state: &'a S, g: C, h: Option<C>, outcome: Outcome },
    /// An iteration began. `number` counts from 1; `bound` is its limit on `g + h`, if it has one.
    #[non_exhaustive]
    Iteration { number: u64, bound: Option<C> },
    /// An anytime strategy found a solution better than its last.
    #[non_exhaustive]
    Incumbent { solution: &'a Solution<S, A, C>, lower_bound: Option<C> },
    /// It is now known that no solution costs less than `bound`.
    #[non_exhaustive]
    LowerBound { bound: C },
}

impl<S, A, C: Copy> Clone for Event<'_, S, A, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, A, C: Copy> Copy for Event<'_, S, A, C> {}
