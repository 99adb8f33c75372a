//! Estimates of the cost still to pay: the [`Heuristic`] trait, [`from_fn`], [`Zero`] and [`Max`].

use std::fmt;
use std::sync::Arc;

use crate::{Cost, Problem, SearchError};

/// An estimate of the cheapest cost from a state to a goal.
///
/// It is *admissible* if it never overestimates, which keeps A* and IDA* optimal. It is
/// *consistent* if it is zero at goals and never falls by more than a step costs, which spares A*
/// from reopening states. An estimate of [`Cost::INFINITY`] marks a dead end.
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
        let _ = (parent, parent_estimate, action);
        self.estimate(problem, child)
    }

    /// Refuses a problem this heuristic was not built for, such as tables for another goal.
    ///
    /// # Errors
    ///
    /// [`SearchError::Unsupported`] with the reason, which the search passes on.
    fn check(&self, problem: &P) -> Result<(), SearchError> {
        let _ = problem;
        Ok(())
    }
}

macro_rules! forward_heuristic {
    ($($pointer:ty),*) => {$(
        impl<P: Problem, T: Heuristic<P> + ?Sized> Heuristic<P> for $pointer {
            #[inline]
            fn estimate(&self, problem: &P, state: &P::State) -> P::Cost {
                (**self).estimate(problem, state)
            }
            #[inline]
            fn estimate_child(
                &self,
                problem: &P,
                parent: &P::State,
                parent_estimate: P::Cost,
                action: &P::Action,
                child: &P::State,
            ) -> P::Cost {
                (**self).estimate_child(problem, parent, parent_estimate, action, child)
            }
            fn check(&self, problem: &P) -> Result<(), SearchError> {
                (**self).check(problem)
            }
        }
    )*};
}

forward_heuristic!(&T, Box<T>, Arc<T>);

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

/// Estimates zero everywhere: consistent for every problem, and no help.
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
}

/// The larger of two estimates: admissible, or consistent, if both are. Nest it for more.
///
/// The larger value does not tell what each part said, so neither part runs incrementally.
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
    #[inline]
    fn estimate(&self, problem: &P, state: &P::State) -> P::Cost {
        let first = self.0.estimate(problem, state);
        let second = self.1.estimate(problem, state);
        // An invalid estimate wins, so that the search reports it.
        if !second.is_valid() || (first.is_valid() && second > first) { second } else { first }
    }

    fn check(&self, problem: &P) -> Result<(), SearchError> {
        self.0.check(problem)?;
        self.1.check(problem)
    }
}
