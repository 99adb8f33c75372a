//! The order of a best-first search, and the orders by `g + h`, by `g` and by `h`.

use super::child::Child;
use super::relaxing::Successors;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::outcome::Outcome;
use crate::problem::Problem;

/// What a [`BestFirst`](crate::BestFirst) search expands first. It gives each child a priority, or
/// rejects it.
///
/// ```
/// use statewalk::heuristic::Zero;
/// use statewalk::space::{Child, Order};
/// use statewalk::{BestFirst, Cost, Limits, Problem, Progress, SearchError, problem};
///
/// /// Expands the lowest number first, and keeps off the multiples of five.
/// struct Cautious;
///
/// impl<P: Problem<State = u32>> Order<P> for Cautious {
///     type Priority = u32;
///
///     fn priority(&mut self, child: &mut Child<'_, u32, P::Action, P::Cost>) -> Result<Option<u32>, SearchError> {
///         Ok(Some(*child.state()).filter(|number| number % 5 != 0))
///     }
/// }
///
/// let hops = problem::from_edges(3, |&n| [(n + 1, 1), (n + 2, 5)], |&n| n == 7);
/// let solution = Progress::new(&Limits::new(), u32::INFINITY)
///     .run(|monitor| BestFirst::new(&hops, Zero, Cautious, monitor)?.run(monitor))?;
/// assert_eq!(solution.states(), [3, 4, 6, 7]);
/// # Ok::<(), SearchError>(())
/// ```
pub trait Order<P: Problem> {
    /// What nodes are sorted by, lowest first. A negative priority or NaN ends the search with
    /// `Unsupported`, so to take the highest score first, subtract it from a constant.
    type Priority: Cost;

    /// Whether the search calls its heuristic. If not, every estimate is zero and it has no closest
    /// path.
    const IS_INFORMED: bool = true;

    /// Whether each node keeps its estimate even if the heuristic is not
    /// [expensive](crate::Heuristic::is_expensive). A cheaper path to it then needs no new estimate.
    const KEEPS_ESTIMATES: bool = false;

    /// Which children this order is asked about.
    const SUCCESSORS: Successors = Successors::Cheaper;

    /// Why the search stopped, if it finds no goal after this order has rejected a new state. With
    /// `None` the result is `NoSolution`, so use that only if such states cannot lead to a goal.
    const REJECTION: Option<StopReason> = Some(StopReason::Pruned);

    /// Turns the lowest priority into a lower bound. Set it only if the result is never above the
    /// node's `g + h`. Without it, the search works out its lower bound from the whole open list.
    const LOWER_BOUND: Option<fn(Self::Priority) -> P::Cost> = None;

    /// Whether the order promises a cost, such as the optimum or twice that. If so, a solution becomes
    /// `CostOverflow` when a path that overflowed could break the promise.
    const PROMISES_COST: bool = true;

    /// Whether the search discards the children and the open nodes that another node
    /// [dominates](Problem::dominates). That suits a search for one solution, if this order rejects
    /// only children that cannot lead to a better one. It does not suit a search for every state.
    const USES_DOMINANCE: bool = false;

    /// The priority of `child`, or `None` to reject it. The lower bound then stays at or below the
    /// child's `g + h`. An observer sees a rejected child as dropped if its state is new, and otherwise
    /// as a duplicate. Call [`prune`](Child::prune) or [`skip`](Child::skip) to choose for yourself.
    ///
    /// # Errors
    ///
    /// Any error, which ends the search.
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<Self::Priority>, SearchError>;

    /// Whether a large search may take several nodes of equal priority at once, which is faster. That
    /// suits an order under which most ties have to be expanded anyway.
    #[inline]
    fn allows_batches(&self) -> bool {
        Self::LOWER_BOUND.is_some()
    }

    /// The priority of a cheaper path to a known state. It is asked only after so many reopenings
    /// that the search has begun to reopen nodes [in place](Child::node). With `None`,
    /// [`priority`](Self::priority) is asked as usual.
    ///
    /// An inconsistent heuristic can cause exponentially many reopenings. Ordering these children by
    /// `g` alone makes that quadratic at worst (Martelli 1977).
    #[inline]
    fn priority_in_place(
        &self,
        child: &Child<'_, P::State, P::Action, P::Cost>,
    ) -> Option<Self::Priority> {
        let _ = child;
        None
    }

    /// The memory that this order holds, for the memory limit.
    #[inline]
    fn bytes(&self) -> usize {
        0
    }
}

/// The order of A*: the lowest `g + h` first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByF;

impl<P: Problem> Order<P> for ByF {
    type Priority = P::Cost;
    const SUCCESSORS: Successors = Successors::Canonical;
    const LOWER_BOUND: Option<fn(P::Cost) -> P::Cost> = Some(|f| f);
    const USES_DOMINANCE: bool = true;

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        Ok(Some(child.f()))
    }

    #[inline]
    fn priority_in_place(
        &self,
        child: &Child<'_, P::State, P::Action, P::Cost>,
    ) -> Option<P::Cost> {
        Some(child.g())
    }
}

/// The order of uniform-cost search: the lowest `g` first. It calls no heuristic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByG;

impl<P: Problem> Order<P> for ByG {
    type Priority = P::Cost;
    const IS_INFORMED: bool = false;
    const LOWER_BOUND: Option<fn(P::Cost) -> P::Cost> = Some(|g| g);
    const USES_DOMINANCE: bool = true;

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        // This is `g`, since `h` is zero, with the rounding that lets tuples of floats tie.
        Ok(Some(child.f()))
    }
}

/// The order of greedy search: the lowest estimate first. It promises no cost, so it never reopens
/// a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByH;

impl<P: Problem> Order<P> for ByH {
    type Priority = P::Cost;
    const KEEPS_ESTIMATES: bool = true;
    const PROMISES_COST: bool = false;
    const USES_DOMINANCE: bool = true;

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        Ok((child.outcome() != Outcome::Reopened).then_some(child.h()))
    }
}

/// As [`ByG`], for queries about every state, which dominance would hide.
pub(crate) struct EveryStateByG;

impl<P: Problem> Order<P> for EveryStateByG {
    type Priority = P::Cost;
    const IS_INFORMED: bool = false;
    const LOWER_BOUND: Option<fn(P::Cost) -> P::Cost> = Some(|g| g);

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<P::Cost>, SearchError> {
        Order::<P>::priority(&mut ByG, child)
    }
}
