//! The checks that visit states: of heuristics, and of a reversed problem.

use std::cell::RefCell;
use std::fmt::Debug;

use rustc_hash::FxHashSet;

use super::ANY_PATH;
use super::checker::Checker;
use super::failure::{Checked, Failure};
use super::region::{Region, relax, steps};
use crate::cost::{Cost, agree};
use crate::heuristic::{Heuristic, estimate_all};
use crate::problem::{Problem, Reversible};
use crate::solution::Solution;

/// Checks of a heuristic, and of the problem itself.
impl<P: Problem<State: Debug>> Checker<'_, P> {
    /// Checks that `heuristic` never estimates more than a path to a goal costs.
    ///
    /// # Errors
    ///
    /// The overestimated state that is nearest a goal. Inconclusive if states were left out and
    /// none of those visited is a goal: [`admissible_along`](Self::admissible_along) and
    /// [`admissible_near_goals`](Self::admissible_near_goals) are for such problems.
    pub fn admissible(&self, heuristic: impl Heuristic<P>) -> Result<(), Failure<P::State>> {
        let region = self.region()?;
        self.admissible_in(region, &heuristic, region.is_whole)
    }

    /// As [`admissible`](Self::admissible), for the states of `solution` and the states nearest to
    /// them. A cheaper solution makes the check stricter, so find an optimal one, with another
    /// heuristic if you can.
    ///
    /// ```
    /// use statewalk::testing::Checker;
    /// use statewalk::{SearchStrategy, UniformCost, heuristic, problem};
    ///
    /// let line = problem::from_edges(0_i32, |&x| [(x - 1, 1), (x + 1, 1)], |&x| x == 900);
    /// let (checker, solution) = (Checker::new(&line).max_states(100), UniformCost::new().solve(&line)?);
    /// checker.admissible_along(heuristic::from_fn(|_, x: &i32| x.abs_diff(900)), &solution)?;
    /// assert!(checker.admissible_along(heuristic::from_fn(|_, x: &i32| x.abs_diff(901)), &solution).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The overestimated state that is nearest a goal. Inconclusive if `solution` does not solve
    /// the problem.
    pub fn admissible_along(
        &self,
        heuristic: impl Heuristic<P>,
        solution: &Solution<P::State, P::Action, P::Cost>,
    ) -> Result<(), Failure<P::State>>
    where
        P::Action: PartialEq,
    {
        let replay = solution.verify(self.problem);
        replay.map_err(|error| {
            Failure::Inconclusive(format!("the solution does not replay: {error}"))
        })?;
        let states = solution.states();
        self.check_claim(states)?;
        let most = self.max_states.saturating_add(states.len());
        self.admissible_in(
            &Region::explore(self.problem, states.to_vec(), most)?,
            &heuristic,
            false,
        )
    }

    /// As [`admissible`](Self::admissible), for the states nearest to the goals. These need not be
    /// reachable from the starts.
    ///
    /// # Errors
    ///
    /// The overestimated state that is nearest a goal. Inconclusive if the reversed problem leads to
    /// no goal of this one.
    pub fn admissible_near_goals(
        &self,
        heuristic: impl Heuristic<P>,
    ) -> Result<(), Failure<P::State>>
    where
        P: Reversible,
    {
        let reversed = self.problem.reversed();
        let near = Region::explore(&reversed, reversed.starts(), self.max_states)?.states;
        if self.problem.is_known_unsolvable()
            && let Some(start) = self.problem.starts().iter().find(|&start| near.contains(start))
        {
            let reason = "a goal can be reached from here, but `is_known_unsolvable` is true";
            return Err(Failure::at(start, reason));
        }
        // The costs are those of forward steps, whatever the reversed problem says.
        let most = near.len();
        self.admissible_in(&Region::explore(self.problem, near, most)?, &heuristic, false)
    }

    fn admissible_in(
        &self,
        region: &Region<P>,
        heuristic: &impl Heuristic<P>,
        may_lack_goals: bool,
    ) -> Checked<P> {
        let estimates = self.estimates(region, heuristic)?;
        let at_goals = region.states.iter().map(|state| match self.problem.is_goal(state) {
            true => P::Cost::ZERO,
            false => P::Cost::INFINITY,
        });
        let costs = relax(&region.arrivals, at_goals.collect());
        if !may_lack_goals && costs.iter().all(|&cost| cost == P::Cost::INFINITY) {
            let reason = format!("no goal is among the {} states visited", costs.len());
            return Err(Failure::Inconclusive(reason));
        }
        let nearest = (0..costs.len())
            .filter(|&state| costs[state].is_below(estimates[state], ANY_PATH))
            .reduce(|nearest, state| if costs[state] < costs[nearest] { state } else { nearest });
        nearest.map_or(Ok(()), |state| {
            let (h, cost) = (estimates[state], costs[state]);
            let reason = format!("the estimate is {h:?}, but a path to a goal costs {cost:?}");
            Err(Failure::at(&region.states[state], reason))
        })
    }

    /// Checks that `heuristic` is zero at goals and never falls by more than a step costs.
    ///
    /// # Errors
    ///
    /// The first state at which either condition fails.
    pub fn consistent(&self, heuristic: impl Heuristic<P>) -> Result<(), Failure<P::State>> {
        for (state, h) in
            self.region()?.states.iter().zip(self.estimates(self.region()?, &heuristic)?)
        {
            if self.problem.is_goal(state) && h != P::Cost::ZERO {
                return Err(Failure::at(state, format!("the estimate at a goal is {h:?}")));
            }
            for (_, child, cost) in steps(self.problem, state) {
                let next = heuristic.estimate(self.problem, &child);
                if cost.add_or_bound(next).is_below(h, ANY_PATH) {
                    let step = format!("a step to {child:?} that costs {cost:?}");
                    let reason = format!("the estimate falls from {h:?} to {next:?} over {step}");
                    return Err(Failure::at(state, reason));
                }
            }
        }
        Ok(())
    }

    /// Checks that [`estimate_child`](Heuristic::estimate_child),
    /// [`estimate_step`](Heuristic::estimate_step),
    /// [`estimate_and_prefer`](Heuristic::estimate_and_prefer) and
    /// [`estimate_batch`](Heuristic::estimate_batch) give what `estimate` does.
    ///
    /// # Errors
    ///
    /// The first state for which, or for whose child, they differ.
    pub fn incremental(&self, heuristic: impl Heuristic<P>) -> Result<(), Failure<P::State>> {
        let states = Vec::from_iter(&self.region()?.states);
        let estimates = self.estimates(self.region()?, &heuristic)?;
        let mut batched = vec![P::Cost::ZERO; states.len()];
        estimate_all(&heuristic, self.problem, &states, &mut batched);
        for ((&state, &h), batched) in states.iter().zip(&estimates).zip(batched) {
            let preferring = heuristic.estimate_and_prefer(self.problem, state, &mut Vec::new());
            for (method, other) in
                [("estimate_batch", batched), ("estimate_and_prefer", preferring)]
            {
                if !agree(other, h, ANY_PATH) {
                    let values = format!("`{method}` gives {other:?} and `estimate` {h:?}");
                    return Err(Failure::at(state, values));
                }
            }
        }
        let mut left = self.max_expansions;
        // No search expands a dead end.
        for (state, h) in states.into_iter().zip(estimates).filter(|&(_, h)| h < P::Cost::INFINITY)
        {
            for (action, child, _) in steps(self.problem, state) {
                let quick = heuristic.estimate_child(self.problem, state, h, &action, &child);
                let early = heuristic.estimate_step(self.problem, state, h, &action);
                let whole = heuristic.estimate(self.problem, &child);
                let given = [("estimate_step", early.unwrap_or(whole)), ("estimate_child", quick)];
                if let Some((method, h)) = given.iter().find(|it| !agree(it.1, whole, ANY_PATH)) {
                    let values = format!("`{method}` gives {h:?} and `estimate` {whole:?}");
                    return Err(Failure::at(state, format!("for the child {child:?}, {values}")));
                }
                if early.is_some() && whole < P::Cost::INFINITY && left > 0 {
                    left =
                        left.saturating_sub(self.check_kept_actions(&heuristic, &child, &action)?);
                }
            }
        }
        Ok(())
    }

    /// Checks that `filtered_successors` asks about the very steps that it emits, and counts them.
    fn check_kept_actions(
        &self,
        heuristic: &impl Heuristic<P>,
        state: &P::State,
        arrival: &P::Action,
    ) -> Result<u64, Failure<P::State>> {
        let (asked, mut children) = (RefCell::new(Vec::new()), Vec::new());
        let keep = |action: &P::Action, _| {
            asked.borrow_mut().push(action.clone());
            true
        };
        self.problem.filtered_successors(state, arrival, keep, |_, child, _| children.push(child));
        let h = heuristic.estimate(self.problem, state);
        for (action, child) in asked.into_inner().iter().zip(&children) {
            let early = heuristic.estimate_step(self.problem, state, h, action);
            if early.is_some_and(|it| !agree(it, heuristic.estimate(self.problem, child), ANY_PATH))
            {
                let reason = format!(
                    "`estimate_step` is wrong for {child:?}, or `filtered_successors` gives `keep` a wrong action"
                );
                return Err(Failure::at(state, reason));
            }
        }
        Ok(1 + children.len() as u64)
    }

    /// Checks that the [reversed](Reversible::reversed) problem has the goals as its starts, the
    /// starts as its goals, and the same steps reversed, at the same costs.
    ///
    /// # Errors
    ///
    /// The first state where the two do not mirror each other.
    pub fn reversed(&self) -> Result<(), Failure<P::State>>
    where
        P: Reversible,
    {
        let (forward, backward) = (self.problem, self.problem.reversed());
        let (starts, goals) = (forward.starts(), backward.starts());
        let is_start = FxHashSet::from_iter(&starts);
        let is_goal = FxHashSet::from_iter(&goals);
        for state in self.region()?.states.iter().chain(&goals) {
            let fault = if forward.is_goal(state) != is_goal.contains(state) {
                Some("the goals and the reversed problem's starts differ".into())
            } else if backward.is_goal(state) != is_start.contains(state) {
                Some("the starts and the reversed problem's goals differ".into())
            } else {
                let missing = unmirrored(forward, &backward, state);
                let missing =
                    missing.map(|step| format!("the reversed problem cannot undo {step}"));
                let extra = || unmirrored(&backward, forward, state);
                missing
                    .or_else(|| extra().map(|step| format!("only the reversed problem has {step}")))
            };
            if let Some(reason) = fault {
                return Err(Failure::at(state, reason));
            }
        }
        Ok(())
    }

    /// A valid estimate for each state of the region.
    fn estimates(
        &self,
        region: &Region<P>,
        heuristic: &impl Heuristic<P>,
    ) -> Checked<P, Vec<P::Cost>> {
        heuristic.check(self.problem).map_err(|error| {
            Failure::Inconclusive(format!("the heuristic refuses the problem: {error}"))
        })?;
        let estimate = |state| match heuristic.estimate(self.problem, state) {
            h if h.is_valid() => Ok(h),
            h => Err(Failure::at(state, format!("the estimate is {h:?}"))),
        };
        region.states.iter().map(estimate).collect()
    }
}

/// Describes a step out of `state` that `mirror` does not have in the opposite direction at the
/// same cost.
fn unmirrored<P: Problem<State: Debug>>(
    problem: &P,
    mirror: &impl Problem<State = P::State, Cost = P::Cost>,
    state: &P::State,
) -> Option<String> {
    let (_, child, cost) = steps(problem, state).into_iter().find(|(_, child, cost)| {
        !steps(mirror, child)
            .iter()
            .any(|(_, back, price)| back == state && agree(*price, *cost, 1))
    })?;
    Some(format!("a step to {child:?} that costs {cost:?}"))
}
