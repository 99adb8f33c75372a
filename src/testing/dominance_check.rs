//! The check of a problem's dominance against an exhaustive search.

use std::fmt::Debug;
use std::mem;

use rustc_hash::FxHashMap;

use super::ANY_PATH;
use super::checker::Checker;
use super::failure::Failure;
use super::region::Region;
use crate::cost::Cost;
use crate::problem::Problem;
use crate::space::KeyBytes;

impl<P: Problem<State: Debug>> Checker<'_, P> {
    /// Checks that, wherever one state [dominates](Problem::dominates) another with the same key,
    /// each way to finish from the other is matched at no more cost and in no more steps. It compares
    /// all pairs of states with the same key, so use a small problem.
    ///
    /// ```
    /// use statewalk::problem;
    /// use statewalk::testing::Checker;
    ///
    /// // A state is the place and the fuel left.
    /// let drive = |&(place, fuel): &(u8, u8)| {
    ///     [(1, 5), (2, 1)].map(|(used, time)| Some(((place + 1, fuel.checked_sub(used)?), time))).into_iter().flatten()
    /// };
    /// let trip = || problem::from_edges((0, 4), drive, |&(place, _)| place == 3);
    /// let more_fuel = trip().with_dominance(|state| state.0, |state, other| state.1 >= other.1);
    /// let less_fuel = trip().with_dominance(|state| state.0, |state, other| state.1 <= other.1);
    /// assert!(Checker::new(&more_fuel).dominance().is_ok());
    /// assert!(Checker::new(&less_fuel).dominance().is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// A state that wrongly dominates another. Inconclusive if the problem has more than
    /// [`max_states`](Self::max_states) states, or if none has a key.
    pub fn dominance(&self) -> Result<(), Failure<P::State>> {
        let region = self.region()?;
        if !region.is_whole {
            let reason = format!("the problem has more than {} states", self.max_states);
            return Err(Failure::Inconclusive(reason));
        }
        let mut groups = FxHashMap::<KeyBytes, Vec<usize>>::default();
        for (id, state) in region.states.iter().enumerate() {
            if let Some(key) = self.problem.dominance_key(state) {
                groups.entry(KeyBytes::default().set(key).clone()).or_default().push(id);
            }
        }
        if groups.is_empty() {
            return Err(Failure::Inconclusive("no state has a dominance key".into()));
        }
        let finishes = finishes(self.problem, region);
        let pairs = groups.values().flat_map(|group| {
            group.iter().flat_map(move |&better| group.iter().map(move |&worse| (better, worse)))
        });
        for (better, worse) in pairs {
            let (state, other) = (&region.states[better], &region.states[worse]);
            let is_matched = |&&(steps, cost): &&(usize, P::Cost)| {
                finishes[better].iter().any(|own| own.0 <= steps && !cost.is_below(own.1, ANY_PATH))
            };
            if self.problem.dominates(state, other)
                && let Some((steps, cost)) = finishes[worse].iter().find(|it| !is_matched(it))
            {
                let reason = format!(
                    "it is said to dominate {other:?}, but cannot match that state's path to a goal \
                     (steps: {steps}, cost: {cost:?})"
                );
                return Err(Failure::at(state, reason));
            }
        }
        Ok(())
    }
}

/// For each state, the number of steps and the cost of each path to a goal that is cheaper than all
/// paths with fewer steps.
fn finishes<P: Problem>(problem: &P, region: &Region<P>) -> Vec<Vec<(usize, P::Cost)>> {
    let mut finishes = vec![Vec::<(usize, P::Cost)>::new(); region.states.len()];
    let goals = (0..finishes.len()).filter(|&state| problem.is_goal(&region.states[state]));
    let (mut offers, mut steps) = (Vec::from_iter(goals.map(|goal| (goal, P::Cost::ZERO))), 0);
    while !offers.is_empty() {
        let mut improved = Vec::new();
        for (state, cost) in mem::take(&mut offers) {
            match finishes[state].last_mut() {
                Some(last) if !cost.improves_on(last.1) => {}
                Some(last) if last.0 == steps => last.1 = cost,
                _ => {
                    finishes[state].push((steps, cost));
                    improved.push(state);
                }
            }
        }
        for state in improved {
            let (_, rest) = finishes[state][finishes[state].len() - 1];
            let arrivals = region.arrivals[state].iter();
            offers.extend(arrivals.filter_map(|&(from, cost)| Some((from, cost.try_add(rest)?))));
        }
        steps += 1;
    }
    finishes
}
