//! Estimates of the remaining cost to a goal: the [`Heuristic`] trait, [`from_state_fn`], [`Zero`],
//! [`Max`] and [`Sum`]. A [`DistanceTable`](crate::DistanceTable) makes a strong heuristic for any
//! problem.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use crate::cost::Cost;
use crate::error::SearchError;
use crate::problem::Problem;

/// An estimate of the cheapest cost from a state to a goal.
///
/// It is *admissible* if it never overestimates, which keeps A* and IDA* optimal. It is
/// *consistent* if it is zero at goals and never falls by more than a step costs, so that A* never
/// has to reopen a state. An estimate of [`Cost::INFINITY`] marks a dead end.
///
/// ```
/// use statewalk::npuzzle::{Board, NPuzzle};
/// use statewalk::{AStar, Heuristic, SearchStrategy};
///
/// /// A board that is not solved needs a move.
/// struct OneMore;
///
/// impl Heuristic<NPuzzle> for OneMore {
///     fn estimate(&self, puzzle: &NPuzzle, board: &Board) -> u32 {
///         u32::from(board != puzzle.goal())
///     }
/// }
///
/// let puzzle = NPuzzle::new("0 1/3 2".parse()?, "1 2/3 0".parse()?)?;
/// assert_eq!(AStar::new(OneMore).solve(&puzzle)?.cost(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a heuristic for this problem",
    note = "to use a closure, wrap it: `heuristic::from_state_fn(|state| ...)`"
)]
pub trait Heuristic<P: Problem> {
    /// The estimate for `state`.
    fn estimate(&self, problem: &P, state: &P::State) -> P::Cost;

    /// Equals `estimate(problem, child)`. Override it where the parent's estimate makes that
    /// quicker. `parent_estimate` is this heuristic's own, unweighted value.
    #[inline]
    fn estimate_child(
        &self,
        problem: &P,
        parent: &P::State,
        parent_estimate: P::Cost,
        action: &P::Action,
        child: &P::State,
    ) -> P::Cost {
        let known = self.estimate_step(problem, parent, parent_estimate, action);
        known.unwrap_or_else(|| self.estimate(problem, child))
    }

    /// The estimate for the child that `action` leads to, if it can be computed without building
    /// that child. With [`Problem::filtered_successors`], IDA* then never builds most of the
    /// children that it cuts off. By default, [`estimate_child`](Self::estimate_child) uses it too.
    #[inline]
    fn estimate_step(
        &self,
        problem: &P,
        parent: &P::State,
        parent_estimate: P::Cost,
        action: &P::Action,
    ) -> Option<P::Cost> {
        let _ = (problem, parent, parent_estimate, action);
        None
    }

    /// Equals `estimate(problem, state)`, and adds to `preferred` the few actions that look most useful
    /// in `state`. [`Greedy::lazy`](crate::Greedy::lazy) tries those first.
    #[inline]
    fn estimate_and_prefer(
        &self,
        problem: &P,
        state: &P::State,
        preferred: &mut Vec<P::Action>,
    ) -> P::Cost {
        let _ = preferred;
        self.estimate(problem, state)
    }

    /// Sets each of `estimates` to the estimate for the state at the same index. Override it, together
    /// with [`batch_size`](Self::batch_size), where one call for many states is quicker.
    fn estimate_batch(&self, problem: &P, states: &[&P::State], estimates: &mut [P::Cost]) {
        for (state, estimate) in states.iter().zip(estimates) {
            *estimate = self.estimate(problem, state);
        }
    }

    /// The most states that [`estimate_batch`](Self::estimate_batch) takes. Strategies call that only
    /// if this is above 1.
    #[inline]
    fn batch_size(&self) -> usize {
        1
    }

    /// Whether a search should spend memory to avoid estimating a state twice. By default, this is
    /// true of a heuristic that takes batches. To set it for a closure, wrap that in [`Expensive`].
    #[inline]
    fn is_expensive(&self) -> bool {
        self.batch_size() > 1
    }

    /// Refuses a problem that this heuristic was not built for, as when its tables are for another
    /// goal.
    ///
    /// # Errors
    ///
    /// [`SearchError::Unsupported`] with the reason, which the search passes on.
    fn check(&self, problem: &P) -> Result<(), SearchError> {
        let _ = problem;
        Ok(())
    }

    /// Whether this heuristic is known to be consistent. [`BidirectionalAStar`] is then faster, and
    /// relies on it for its optimality. To set it for a closure, wrap that in [`Consistent`].
    ///
    /// [`BidirectionalAStar`]: crate::BidirectionalAStar
    fn is_consistent(&self) -> bool {
        false
    }
}

/// Forwards every method but `is_expensive` and `is_consistent` to the heuristic `$inner`.
macro_rules! forward_estimates {
    ($self:ident => $inner:expr) => {
        #[inline]
        fn estimate(&$self, problem: &P, state: &P::State) -> P::Cost {
            $inner.estimate(problem, state)
        }
        #[inline]
        fn estimate_child(
            &$self,
            problem: &P,
            parent: &P::State,
            parent_estimate: P::Cost,
            action: &P::Action,
            child: &P::State,
        ) -> P::Cost {
            $inner.estimate_child(problem, parent, parent_estimate, action, child)
        }
        #[inline]
        fn estimate_step(
            &$self,
            problem: &P,
            parent: &P::State,
            parent_estimate: P::Cost,
            action: &P::Action,
        ) -> Option<P::Cost> {
            $inner.estimate_step(problem, parent, parent_estimate, action)
        }
        #[inline]
        fn estimate_and_prefer(
            &$self,
            problem: &P,
            state: &P::State,
            preferred: &mut Vec<P::Action>,
        ) -> P::Cost {
            $inner.estimate_and_prefer(problem, state, preferred)
        }
        fn estimate_batch(&$self, problem: &P, states: &[&P::State], estimates: &mut [P::Cost]) {
            $inner.estimate_batch(problem, states, estimates);
        }
        #[inline]
        fn batch_size(&$self) -> usize {
            $inner.batch_size()
        }
        fn check(&$self, problem: &P) -> Result<(), SearchError> {
            $inner.check(problem)
        }
    };
}

macro_rules! forward_heuristic {
    ($($pointer:ty),*) => {$(
        impl<P: Problem, T: Heuristic<P> + ?Sized> Heuristic<P> for $pointer {
            forward_estimates!(self => **self);
            #[inline]
            fn is_expensive(&self) -> bool {
                (**self).is_expensive()
            }
            fn is_consistent(&self) -> bool {
                (**self).is_consistent()
            }
        }
    )*};
}

forward_heuristic!(&T, Box<T>, Rc<T>, Arc<T>);

/// Makes a heuristic from a closure.
///
/// ```
/// use statewalk::{AStar, SearchStrategy, heuristic, problem};
///
/// let line = problem::from_fn(0_i32, |&x| [((), x - 1, 1), ((), x + 1, 1)], |&x| x == 9);
/// let distance = heuristic::from_fn(|_, x: &i32| x.abs_diff(9));
/// assert_eq!(AStar::new(distance).solve(&line)?.cost(), 9);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_fn<P: Problem, F: Fn(&P, &P::State) -> P::Cost>(estimate: F) -> FromFn<F> {
    FromFn(estimate)
}

/// As [`from_fn`], for a closure that mutates what it captures. Threads cannot share it.
///
/// ```
/// use std::collections::HashMap;
/// use statewalk::{AStar, SearchStrategy, heuristic, problem};
///
/// let line = problem::from_edges(0_i32, |&x| [(x - 1, 1), (x + 1, 1)], |&x| x == 9);
/// let mut cache = HashMap::new();
/// let distance = heuristic::from_fn_mut(|_, &x: &i32| *cache.entry(x).or_insert(x.abs_diff(9)));
/// assert_eq!(AStar::new(distance).solve(&line)?.cost(), 9);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_fn_mut<P: Problem>(
    estimate: impl FnMut(&P, &P::State) -> P::Cost,
) -> FromFn<impl Fn(&P, &P::State) -> P::Cost> {
    let estimate = RefCell::new(estimate);
    from_fn(move |problem, state| estimate.borrow_mut()(problem, state))
}

/// A heuristic made of a closure, by [`from_fn`].
///
/// ```
/// use statewalk::{Heuristic, heuristic, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 3);
/// let steps_left = heuristic::from_fn(|_, number| 3 - number);
/// assert_eq!(steps_left.estimate(&counting, &1), 2);
/// ```
#[derive(Clone, Copy)]
pub struct FromFn<F>(F);

impl<P: Problem, F: Fn(&P, &P::State) -> P::Cost> Heuristic<P> for FromFn<F> {
    #[inline]
    fn estimate(&self, problem: &P, state: &P::State) -> P::Cost {
        (self.0)(problem, state)
    }
}

impl<F> fmt::Debug for FromFn<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FromFn").finish_non_exhaustive()
    }
}

/// Makes a heuristic from a closure that needs only the state. Unlike a heuristic from [`from_fn`],
/// it works with every problem that has the same state and cost types.
///
/// ```
/// use statewalk::{AStar, SearchStrategy, heuristic, problem};
///
/// let a_star = AStar::new(heuristic::from_state_fn(|x: &i32| x.abs_diff(9)));
/// let walk = problem::from_edges(0, |&x| [(x - 1, 1), (x + 1, 1)], |&x| x == 9);
/// let hop = problem::from_edges(0, |&x| [(x + 1, 2), (x + 3, 4)], |&x| x == 9);
/// assert_eq!([a_star.solve(&walk)?.cost(), a_star.solve(&hop)?.cost()], [9, 12]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
pub fn from_state_fn<S, C, F: Fn(&S) -> C>(estimate: F) -> FromStateFn<F> {
    FromStateFn(estimate)
}

/// A heuristic made of a closure, by [`from_state_fn`].
///
/// ```
/// use statewalk::{Heuristic, heuristic, problem};
///
/// let counting = problem::from_edges(0, |&number| [(number + 1, 1)], |&number| number == 3);
/// assert_eq!(heuristic::from_state_fn(|number: &u32| 3 - number).estimate(&counting, &1), 2);
/// ```
#[derive(Clone, Copy)]
pub struct FromStateFn<F>(F);

impl<P: Problem, F: Fn(&P::State) -> P::Cost> Heuristic<P> for FromStateFn<F> {
    #[inline]
    fn estimate(&self, _: &P, state: &P::State) -> P::Cost {
        (self.0)(state)
    }
}

impl<F> fmt::Debug for FromStateFn<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FromStateFn").finish_non_exhaustive()
    }
}

/// Estimates zero for every state. It is consistent for every problem, but gives the search no
/// guidance.
///
/// ```
/// use statewalk::{IdaStar, SearchStrategy, heuristic, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 2)], |&number| number == 3);
/// assert_eq!(IdaStar::new(heuristic::Zero).solve(&counting)?.cost(), 6);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Zero;

impl<P: Problem> Heuristic<P> for Zero {
    #[inline]
    fn estimate(&self, _: &P, _: &P::State) -> P::Cost {
        P::Cost::ZERO
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// A heuristic that you know to be [consistent](Heuristic::is_consistent). The test kit can check
/// that.
///
/// ```
/// use statewalk::heuristic::{self, Consistent, Zero};
/// use statewalk::{BidirectionalAStar, SearchStrategy, problem};
///
/// let steps = |&x: &i32| [(x - 1, 1), (x + 1, 1)];
/// let line = problem::from_edges(0, steps, |&x| x == 9).with_reverse([9], steps);
/// let distance = Consistent(heuristic::from_fn(|_, x: &i32| x.abs_diff(9)));
/// assert_eq!(BidirectionalAStar::new(distance, Zero).solve(&line)?.cost(), 9);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Consistent<H>(pub H);

impl<P: Problem, H: Heuristic<P>> Heuristic<P> for Consistent<H> {
    forward_estimates!(self => self.0);

    #[inline]
    fn is_expensive(&self) -> bool {
        self.0.is_expensive()
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// A heuristic that is [expensive](Heuristic::is_expensive), so that a search keeps its estimates.
///
/// ```
/// use statewalk::heuristic::{self, Expensive};
/// use statewalk::{AStar, Search, problem};
///
/// // Each jump finds a state that two steps then reach more cheaply.
/// let line = problem::from_edges(0, |&x: &u32| [(x + 1, 1), (x + 2, 3)], |&x| x == 9);
/// let distance = heuristic::from_fn(|_, x: &u32| x.abs_diff(9));
/// assert_eq!(Search::new(&line).run(AStar::new(distance)).stats.estimated, 19);
/// assert_eq!(Search::new(&line).run(AStar::new(Expensive(distance))).stats.estimated, 11);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expensive<H>(pub H);

impl<P: Problem, H: Heuristic<P>> Heuristic<P> for Expensive<H> {
    forward_estimates!(self => self.0);

    #[inline]
    fn is_expensive(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        self.0.is_consistent()
    }
}

/// The methods of a pair of heuristics whose estimates `$combine` makes into one.
macro_rules! combine_estimates {
    ($combine:ident) => {
        #[inline]
        fn estimate(&self, problem: &P, state: &P::State) -> P::Cost {
            $combine(self.0.estimate(problem, state), self.1.estimate(problem, state))
        }

        fn estimate_and_prefer(
            &self,
            problem: &P,
            state: &P::State,
            preferred: &mut Vec<P::Action>,
        ) -> P::Cost {
            let first = self.0.estimate_and_prefer(problem, state, preferred);
            $combine(first, self.1.estimate_and_prefer(problem, state, preferred))
        }

        fn estimate_batch(&self, problem: &P, states: &[&P::State], estimates: &mut [P::Cost]) {
            let mut seconds = estimates.to_vec();
            estimate_all(&self.0, problem, states, estimates);
            estimate_all(&self.1, problem, states, &mut seconds);
            for (estimate, second) in estimates.iter_mut().zip(seconds) {
                *estimate = $combine(*estimate, second);
            }
        }

        #[inline]
        fn batch_size(&self) -> usize {
            self.0.batch_size().max(self.1.batch_size())
        }

        #[inline]
        fn is_expensive(&self) -> bool {
            self.0.is_expensive() || self.1.is_expensive()
        }

        fn check(&self, problem: &P) -> Result<(), SearchError> {
            self.0.check(problem)?;
            self.1.check(problem)
        }
    };
}

/// Estimates any number of states, in batches no larger than `heuristic` accepts.
pub(crate) fn estimate_all<P: Problem>(
    heuristic: &impl Heuristic<P>,
    problem: &P,
    states: &[&P::State],
    estimates: &mut [P::Cost],
) {
    let size = heuristic.batch_size().max(1);
    for (states, estimates) in states.chunks(size).zip(estimates.chunks_mut(size)) {
        heuristic.estimate_batch(problem, states, estimates);
    }
}

/// The larger of two estimates. It is admissible if both parts are, and consistent if both parts
/// are. Nest it to combine more than two.
///
/// The parts' own estimates cannot be recovered from the larger one, so neither part is computed
/// incrementally. It prefers the actions that either part prefers.
///
/// ```
/// use statewalk::Heuristic;
/// use statewalk::heuristic::Max;
/// use statewalk::npuzzle::{Manhattan, Misplaced, NPuzzle};
///
/// let puzzle = NPuzzle::new("0 3/2 1".parse()?, "1 2/3 0".parse()?)?;
/// assert_eq!(Max(Misplaced, Manhattan).estimate(&puzzle, puzzle.start()), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Max<A, B>(pub A, pub B);

impl<P: Problem, A: Heuristic<P>, B: Heuristic<P>> Heuristic<P> for Max<A, B> {
    combine_estimates!(larger);

    fn is_consistent(&self) -> bool {
        self.0.is_consistent() && self.1.is_consistent()
    }
}

/// The sum of two estimates. It is admissible (or consistent) if both parts are and no step's cost
/// is counted twice, as when each part counts the moves of different pieces. Nest it to add more
/// than two.
///
/// If the sum overflows, the result is the larger part, so an overflow is never mistaken for a dead
/// end. Neither part is computed incrementally. It prefers the actions that either part prefers.
///
/// ```
/// use statewalk::heuristic::{self, Sum};
/// use statewalk::{Heuristic, problem};
///
/// let steps = |&(x, y): &(u32, u32)| [((x + 1, y), 1), ((x, y + 1), 1)];
/// let grid = problem::from_edges((0, 0), steps, |&cell| cell == (2, 3));
/// let across = heuristic::from_fn(|_, &(x, _): &(u32, u32)| x.abs_diff(2));
/// let down = heuristic::from_fn(|_, &(_, y): &(u32, u32)| y.abs_diff(3));
/// assert_eq!(Sum(across, down).estimate(&grid, &(0, 0)), 5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum<A, B>(pub A, pub B);

impl<P: Problem, A: Heuristic<P>, B: Heuristic<P>> Heuristic<P> for Sum<A, B> {
    combine_estimates!(sum);
}

#[inline]
fn sum<C: Cost>(first: C, second: C) -> C {
    let sum = (first.is_valid() && second.is_valid()).then(|| first.try_add(second)).flatten();
    sum.unwrap_or_else(|| larger(first, second))
}

/// The larger estimate. If one is invalid, it is returned instead, so that the search reports it.
#[inline]
fn larger<C: Cost>(first: C, second: C) -> C {
    if !second.is_valid() || (first.is_valid() && second > first) { second } else { first }
}
