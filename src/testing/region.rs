//! Some of a problem's states, and the costs among them. None of the search engine is used here, so
//! that its faults cannot hide those of the code under test.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::failure::{Checked, Failure};
use crate::cost::Cost;
use crate::problem::Problem;
use crate::space::bad_index;

/// For each state, the states with a step to it and what those steps cost.
pub(super) type Arrivals<C> = Vec<Vec<(usize, C)>>;

pub(super) struct Region<P: Problem> {
    /// In breadth-first order.
    pub(super) states: Vec<P::State>,
    pub(super) arrivals: Arrivals<P::Cost>,
    /// Whether no step leads out of it.
    pub(super) is_whole: bool,
}

impl<P: Problem> Region<P> {
    /// The states nearest to `seeds`, up to `max_states` of them.
    pub(super) fn explore(
        problem: &P,
        seeds: Vec<P::State>,
        max_states: usize,
    ) -> Checked<P, Self> {
        let mut region = Self { states: Vec::new(), arrivals: Vec::new(), is_whole: true };
        let mut ids = FxHashMap::default();
        let mut id_of = |region: &mut Self, state: P::State| {
            if !ids.contains_key(&state) && ids.len() < max_states {
                ids.insert(state.clone(), region.states.len());
                region.states.push(state.clone());
                region.arrivals.push(Vec::new());
            }
            let id = ids.get(&state).copied();
            region.is_whole &= id.is_some();
            id
        };
        for seed in seeds {
            id_of(&mut region, seed);
        }
        if region.states.is_empty() && !region.is_whole {
            return Err(Failure::Inconclusive("`max_states` is zero".into()));
        }
        let mut next = 0;
        while let Some(state) = region.states.get(next).cloned() {
            for (_, child, cost) in steps(problem, &state) {
                if !cost.is_valid() {
                    return Err(Failure::at(&state, format!("a step costs {cost:?}")));
                }
                if !cost.is_impassable()
                    && let Some(child) = id_of(&mut region, child)
                {
                    region.arrivals[child].push((next, cost));
                }
            }
            next += 1;
        }
        region.check_index(problem).map(|()| region)
    }

    fn check_index(&self, problem: &P) -> Checked<P> {
        let Some(count) = problem.state_count() else { return Ok(()) };
        let mut taken = FxHashSet::default();
        for state in &self.states {
            let index = problem.state_index(state);
            if index >= count || !taken.insert(index) {
                return Err(Failure::at(state, bad_index(index, count).to_string()));
            }
        }
        Ok(())
    }
}

pub(super) fn steps<P: Problem>(
    problem: &P,
    state: &P::State,
) -> Vec<(P::Action, P::State, P::Cost)> {
    let mut steps = Vec::new();
    problem.successors(state, |action, child, cost| steps.push((action, child, cost)));
    steps
}

/// Lowers `values` until none is above a step's cost plus the value where the step leads. From zero
/// at the goals and infinity elsewhere, that gives each state's cheapest cost to a goal.
pub(super) fn relax<C: Cost>(arrivals: &Arrivals<C>, mut values: Vec<C>) -> Vec<C> {
    let mut is_queued: Vec<_> = values.iter().map(|&value| value < C::INFINITY).collect();
    let mut queue: VecDeque<_> = (0..values.len()).filter(|&state| is_queued[state]).collect();
    while let Some(state) = queue.pop_front() {
        is_queued[state] = false;
        for &(before, cost) in &arrivals[state] {
            if let Some(total) = cost.try_add(values[state])
                && total.improves_on(values[before])
            {
                values[before] = total;
                if !std::mem::replace(&mut is_queued[before], true) {
                    queue.push_back(before);
                }
            }
        }
    }
    values
}
