//! A path through a problem, and how to verify it.

use std::error::Error;
use std::fmt;

use crate::cost::{Cost, agree};
use crate::problem::Problem;

pub(crate) type SolutionOf<P> =
    Solution<<P as Problem>::State, <P as Problem>::Action, <P as Problem>::Cost>;

/// A path from a start: its states, its actions and what they cost.
///
/// ```
/// use statewalk::Solution;
///
/// let trip = Solution::new("home", [("walk", "station", 10), ("train", "work", 35)]);
/// assert_eq!(trip.cost(), 35);
/// assert_eq!(trip.states(), ["home", "station", "work"]);
/// assert_eq!(trip.actions(), ["walk", "train"]);
/// assert_eq!(trip.steps().next(), Some((&"walk", &"station", 10)));
/// ```
///
/// With the `serde` feature it is a struct of `states`, `actions` and `costs`, the cost so far
/// after each action. Deserializing fails if the lengths of the lists do not match, or if a cost is
/// invalid or lower than the one before. Only [`verify`](Self::verify) can tell whether it solves a
/// problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Solution<S, A, C> {
    /// One more than there are actions.
    states: Vec<S>,
    actions: Vec<A>,
    /// The cost so far after each action.
    costs: Vec<C>,
}

impl<S, A, C: Cost> Solution<S, A, C> {
    /// Builds a path from its start and, for each step, the action, the state it leads to and the
    /// cost so far.
    pub fn new(start: S, steps: impl IntoIterator<Item = (A, S, C)>) -> Self {
        let steps = steps.into_iter();
        let mut solution = Self::with_capacity(start, steps.size_hint().0);
        steps.for_each(|(action, state, cost)| solution.push(action, state, cost));
        solution
    }

    /// A path of no steps, with room for `steps` of them.
    pub(crate) fn with_capacity(start: S, steps: usize) -> Self {
        let mut states = Vec::with_capacity(steps + 1);
        states.push(start);
        Self { states, actions: Vec::with_capacity(steps), costs: Vec::with_capacity(steps) }
    }

    /// Adds a step, with the cost of the whole path after it.
    pub(crate) fn push(&mut self, action: A, state: S, cost: C) {
        self.actions.push(action);
        self.states.push(state);
        self.costs.push(cost);
    }

    /// Builds a path from lists that are in reverse order.
    pub(crate) fn from_reversed(
        mut states: Vec<S>,
        mut actions: Vec<A>,
        mut costs: Vec<C>,
    ) -> Self {
        states.reverse();
        actions.reverse();
        costs.reverse();
        Self { states, actions, costs }
    }

    /// The cost of the whole path.
    pub fn cost(&self) -> C {
        self.costs.last().copied().unwrap_or(C::ZERO)
    }

    /// The states, from the start to the end, both included.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The actions, in order.
    pub fn actions(&self) -> &[A] {
        &self.actions
    }

    /// The [`states`](Self::states), without cloning them.
    pub fn into_states(self) -> Vec<S> {
        self.states
    }

    /// The [`actions`](Self::actions), without cloning them.
    pub fn into_actions(self) -> Vec<A> {
        self.actions
    }

    /// The states, the actions and the cost of the whole path.
    pub fn into_parts(self) -> (Vec<S>, Vec<A>, C) {
        let cost = self.cost();
        (self.states, self.actions, cost)
    }

    /// Each step's action, the state it leads to and the cost so far.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (&A, &S, C)> + DoubleEndedIterator {
        let steps = self.actions.iter().zip(&self.states[1..]).zip(&self.costs);
        steps.map(|((action, state), &cost)| (action, state, cost))
    }

    /// Replays the path against `problem`.
    ///
    /// # Errors
    ///
    /// The first fault found, if this is not a path from a start to a goal at the stated costs.
    pub fn verify<P>(&self, problem: &P) -> Result<(), VerifyError>
    where
        P: Problem<State = S, Action = A, Cost = C>,
        S: PartialEq,
        A: PartialEq,
    {
        // Equal states may differ by a symmetry, so this follows the states that the problem gives.
        let start = problem.starts().into_iter().find(|start| *start == self.states[0]);
        let (mut here, mut spent) = (start.ok_or(VerifyError::NotAStart)?, C::ZERO);
        for (step, (action, state, stated)) in self.steps().enumerate() {
            let mut next = Err(VerifyError::IllegalStep(step));
            problem.successors(&here, |offered, child, cost| {
                if next.is_err() && offered == *action && child == *state {
                    let sums = u32::from(!spent.adds_exactly(cost));
                    let is_paid = spent.try_add(cost).is_some_and(|sum| agree(sum, stated, sums));
                    next = if is_paid { Ok(child) } else { Err(VerifyError::WrongCost(step)) };
                }
            });
            (here, spent) = (next?, stated);
        }
        if !problem.is_goal(&here) {
            return Err(VerifyError::NotAGoal);
        }
        Ok(())
    }
}

#[cfg(feature = "serde")]
impl<'de, S, A, C> serde::Deserialize<'de> for Solution<S, A, C>
where
    S: serde::Deserialize<'de>,
    A: serde::Deserialize<'de>,
    C: serde::Deserialize<'de> + Cost,
{
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error;

        // Its name is part of some formats, and of error messages.
        #[derive(serde::Deserialize)]
        struct Solution<S, A, C> {
            states: Vec<S>,
            actions: Vec<A>,
            costs: Vec<C>,
        }

        let Solution { states, actions, costs } = Solution::<S, A, C>::deserialize(deserializer)?;
        let steps = actions.len();
        if (states.len(), costs.len()) != (steps + 1, steps) {
            return Err(D::Error::custom(format_args!(
                "a solution has one cost for each action and one more state than actions, \
                 but this has {} states, {steps} actions and {} costs",
                states.len(),
                costs.len()
            )));
        }
        let mut spent = C::ZERO;
        for (step, &cost) in costs.iter().enumerate() {
            if !cost.is_valid() || cost.try_add(C::ZERO).is_none() || cost.is_below(spent, u32::MAX)
            {
                return Err(D::Error::custom(format_args!(
                    "the cost cannot go from {spent:?} to {cost:?}, as it does at index {step}"
                )));
            }
            spent = cost;
        }
        Ok(Self { states, actions, costs })
    }
}

/// How a [`Solution`] fails to solve a problem. Steps are indices into its actions.
///
/// ```
/// use statewalk::{Solution, VerifyError, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 2);
/// let leap = Solution::new(0, [((), 2, 1)]);
/// assert_eq!(leap.verify(&counting), Err(VerifyError::IllegalStep(0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VerifyError {
    /// The first state is not a start.
    NotAStart,
    /// The problem has no step with this action to this state.
    IllegalStep(usize),
    /// The step exists, but not at the stated cost.
    WrongCost(usize),
    /// The last state is not a goal.
    NotAGoal,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAStart => formatter.write_str("the first state is not a start"),
            Self::IllegalStep(step) => write!(formatter, "the step at index {step} is not legal"),
            Self::WrongCost(step) => write!(formatter, "the cost at index {step} is wrong"),
            Self::NotAGoal => formatter.write_str("the last state is not a goal"),
        }
    }
}

impl Error for VerifyError {}
