//! The order of weighted A*.

use super::priority::Priority;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::space::{Child, Order};

/// The lowest `g + weight * h` first.
///
/// Expanding reopened states at once would repeat much of the search. They get the priority
/// `weight * (g + h)` instead, which is the highest that still keeps a solution within `weight`
/// times the optimum. With a consistent heuristic, each is then expanded at most once more, and
/// only if A* would expand it.
pub(super) struct Weighted {
    pub(super) weight: f64,
    repeats: Repeats,
}

impl Weighted {
    pub(super) fn new(weight: f64) -> Self {
        Self { weight, repeats: Repeats::default() }
    }

    /// Changes the weight, and lets every state be expanded once more without waiting.
    pub(super) fn begin_pass(&mut self, weight: f64) {
        self.weight = weight;
        self.repeats.0.fill(None);
    }

    /// Refuses a weight that is negative or not finite.
    pub(super) fn check(weight: f64) -> Result<(), SearchError> {
        if weight.is_finite() && weight >= 0.0 {
            return Ok(());
        }
        let reason = format!("a weight must be finite and not negative, but is {weight}");
        Err(SearchError::Unsupported(reason))
    }
}

impl<P: Problem> Order<P> for Weighted {
    type Priority = Priority<P::Cost>;
    const USES_DOMINANCE: bool = true;

    #[inline]
    fn priority(
        &mut self,
        child: &mut Child<'_, P::State, P::Action, P::Cost>,
    ) -> Result<Option<Self::Priority>, SearchError> {
        let is_repeat = self.repeats.is_repeat(child)?;
        let (plain, weighted) = if self.weight == 1.0 {
            (child.f(), Cost::ZERO)
        } else if is_repeat && self.weight > 1.0 {
            (Cost::ZERO, child.f())
        } else {
            (child.g(), child.h())
        };
        Ok(Some(Priority::weighted(plain, weighted, self.weight)))
    }

    fn priority_in_place(
        &self,
        child: &Child<'_, P::State, P::Action, P::Cost>,
    ) -> Option<Self::Priority> {
        Some(Priority::weighted(child.g(), Cost::ZERO, 1.0))
    }

    fn bytes(&self) -> usize {
        self.repeats.bytes()
    }
}

/// By node: whether its state has been expanded before in this pass, or `None` if the node was last
/// queued in an earlier pass.
#[derive(Default)]
pub(super) struct Repeats(Block<Option<bool>>);

impl Repeats {
    /// Whether the state of `child` has been expanded before. Call it for every child that is kept.
    #[inline]
    pub(super) fn is_repeat<S, A, C: Cost>(
        &mut self,
        child: &Child<'_, S, A, C>,
    ) -> Result<bool, StopReason> {
        let node = child.node() as usize;
        if child.outcome() != Outcome::Improved {
            let is_repeat = child.known().is_some_and(|(old, _)| self.0[old as usize].is_some());
            self.0.set(node, Some(is_repeat))?;
        }
        Ok(self.0[node] == Some(true))
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.bytes()
    }
}
