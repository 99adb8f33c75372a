//! The checks of the methods with which a problem leaves out steps.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;

use rustc_hash::FxHashMap;

use super::ANY_PATH;
use super::checker::Checker;
use super::failure::{Checked, Failure};
use super::region::steps;
use crate::cost::{Cost, agree};
use crate::problem::Problem;
use crate::space::hash;

type Step<P> = (<P as Problem>::Action, <P as Problem>::State, <P as Problem>::Cost);

/// Three steps are the fewest in which two rules, each sound alone, can prune each other's paths.
const SHORT_PATH: usize = 3;

impl<P: Problem> Checker<'_, P> {
    pub(super) fn check_pruning(&self, states: &[P::State]) -> Checked<P> {
        let (mut has_onward, mut has_canonical) = (false, false);
        let mut left = self.max_expansions;
        for state in states {
            let all = steps(self.problem, state);
            let whole = canonical(self.problem, state, None);
            check_among::<P>(state, &whole, &all, "canonical_successors")?;
            if !are_among::<P>(&all, &whole) {
                let reason = "with no arrival, `canonical_successors` leaves out a step";
                return Err(Failure::at(state, reason));
            }
            for (arrival, child, _) in &all {
                if left == 0 {
                    break;
                }
                let (all, some) =
                    (steps(self.problem, child), canonical(self.problem, child, Some(arrival)));
                check_among::<P>(child, &some, &all, "canonical_successors")?;
                has_canonical |= !are_among::<P>(&all, &some);
                left = left.saturating_sub(1 + all.len() as u64);
                has_onward |= self.check_onward_steps(state, arrival, child, all)?;
            }
        }
        if has_canonical {
            self.check_canonical_costs()?;
        }
        if has_onward && !self.problem.prunes_only_step_back() {
            self.check_onward_paths(self.problem.starts(), usize::MAX)?;
            // The rule holds for paths from any state, since threads begin their searches anywhere.
            let mut left = self.max_expansions;
            for state in states {
                let work = self.check_onward_paths(vec![state.clone()], SHORT_PATH)?;
                let Some(rest) = left.checked_sub(work) else { break };
                left = rest;
            }
        }
        Ok(())
    }

    /// Checks the onward successors of `state` against `all` its steps. Returns whether the problem
    /// provides onward successors for it.
    fn check_onward_steps(
        &self,
        parent: &P::State,
        arrival: &P::Action,
        state: &P::State,
        mut all: Vec<Step<P>>,
    ) -> Checked<P, bool> {
        let (asked, mut some) = (RefCell::new(Vec::new()), Vec::new());
        let keep = |_: &P::Action, cost| {
            asked.borrow_mut().push(cost);
            true
        };
        let emit = |action, child, cost| some.push((action, child, cost));
        let is_offered = self.problem.filtered_successors(state, arrival, keep, emit);
        check_among::<P>(state, &some, &all, "onward_successors")?;
        let (asked, count) = (asked.into_inner(), all.len());
        // A method that asks at all must go on asking after a refusal, and emit nothing that is refused.
        let (refused, mut emitted) = (Cell::new(0), 0);
        let refuse = |_: &P::Action, _| {
            refused.set(refused.get() + 1);
            false
        };
        self.problem.filtered_successors(state, arrival, refuse, |_, _, _| emitted += 1);
        all.retain(|(_, child, _)| child != parent);
        let fault = if !is_offered && (!some.is_empty() || !asked.is_empty()) {
            "`onward_successors` gives steps, but returns `false`"
        } else if !asked.is_empty() && !some.iter().map(|step| &step.2).eq(&asked) {
            "`filtered_successors` does not call `keep` once with the cost of each step"
        } else if !asked.is_empty() && (refused.get(), emitted) != (asked.len(), 0) {
            "`filtered_successors` does not skip exactly the steps that `keep` refuses"
        } else if is_offered
            && self.problem.prunes_only_step_back()
            && (all.len() + 1 != count || !are_same::<P>(&some, &all))
        {
            "`prunes_only_step_back` is true, but `onward_successors` does something else"
        } else {
            return Ok(is_offered);
        };
        Err(Failure::at(state, fault))
    }

    /// Checks that for each number of steps up to `depth`, pruning raises no state's cost from `sources`.
    /// Returns how many steps that took.
    fn check_onward_paths(&self, sources: Vec<P::State>, depth: usize) -> Checked<P, u64> {
        let mut costs = FxHashMap::from_iter(sources.iter().map(|it| (it.clone(), P::Cost::ZERO)));
        let mut layer = Vec::from_iter(sources.into_iter().map(|it| (None, it, P::Cost::ZERO)));
        let (mut pruned_costs, mut pruned_layer) = (costs.clone(), layer.clone());
        let (mut by_arrival, mut work, mut widest) = (FxHashMap::default(), 0, 1);
        for _ in 0..depth {
            // The key of each pruned child takes the steps out of that child too.
            let next = (layer.len() + pruned_layer.len() * widest).saturating_mul(widest) as u64;
            if layer.is_empty()
                || costs.len() > self.max_states
                || work + next > self.max_expansions
            {
                break;
            }
            work += next;
            for (_, state, g) in mem::take(&mut layer) {
                let all = steps(self.problem, &state);
                widest = widest.max(all.len());
                for (_, child, g) in with_totals::<P>(all, g) {
                    if lower_entry(&mut costs, child.clone(), g) {
                        layer.push((None, child, g));
                    }
                }
            }
            for (arrival, state, g) in mem::take(&mut pruned_layer) {
                let onward = onward(self.problem, &state, arrival.as_ref());
                for (action, child, g) in with_totals::<P>(onward, g) {
                    lower_entry(&mut pruned_costs, child.clone(), g);
                    if lower_entry(&mut by_arrival, self.arrival_key(&state, &action, &child), g) {
                        pruned_layer.push((Some(action), child, g));
                    }
                }
            }
            for (_, state, g) in &layer {
                if pruned_costs.get(state).is_none_or(|&pruned| g.is_below(pruned, ANY_PATH)) {
                    let reason = format!(
                        "`onward_successors` prunes a path to here that costs {g:?}, and leaves \
                         none that is as cheap and as short"
                    );
                    return Err(Failure::at(state, reason));
                }
            }
        }
        Ok(work.max((widest * widest) as u64))
    }

    /// Identifies an arrival by its two states and the steps that it allows next, since actions
    /// need not implement `Eq`.
    fn arrival_key(&self, parent: &P::State, action: &P::Action, state: &P::State) -> u64 {
        let mut hasher = DefaultHasher::new();
        (parent, state).hash(&mut hasher);
        for (_, child, cost) in onward(self.problem, state, Some(action)) {
            (child, cost.approx_f64().to_bits()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Checks that canonical successors reach each state at its lowest cost, under several ways of
    /// choosing among equally cheap arrivals.
    fn check_canonical_costs(&self) -> Checked<P> {
        let (plain, _) = self.dijkstra(|state, _| steps(self.problem, state), |age| age);
        let ties: [fn(u64) -> u64; 4] =
            [|age| age, |age| !age, |age| hash(&age), |age| !hash(&age)];
        for tie in ties {
            let (pruned, radius) =
                self.dijkstra(|state, arrival| canonical(self.problem, state, arrival), tie);
            let is_lost = |&(state, &g): &(&P::State, &P::Cost)| {
                g.is_below(radius, ANY_PATH)
                    && pruned.get(state).is_none_or(|&other| !agree(g, other, ANY_PATH))
            };
            let lost = plain.iter().filter(is_lost);
            if let Some((state, g)) = lost.reduce(|a, b| if b.1 < a.1 { b } else { a }) {
                let reason =
                    format!("`canonical_successors` can lose the path here that costs {g:?}");
                return Err(Failure::at(state, reason));
            }
        }
        Ok(())
    }

    /// The costs of the nearest states, and a cost below which no state is missing.
    fn dijkstra(
        &self,
        successors: impl Fn(&P::State, Option<&P::Action>) -> Vec<Step<P>>,
        tie: fn(u64) -> u64,
    ) -> (FxHashMap<P::State, P::Cost>, P::Cost) {
        let mut nodes = Vec::from_iter(self.problem.starts().into_iter().map(|it| (None, it)));
        let mut open = BinaryHeap::from_iter((0..nodes.len()).map(|it| Open(P::Cost::ZERO, 0, it)));
        let mut costs = FxHashMap::default();
        while let Some(Open(g, _, node)) = open.pop() {
            let (arrival, state) = nodes[node].clone();
            if costs.len() >= self.max_states {
                return (costs, g);
            }
            if costs.contains_key(&state) {
                continue;
            }
            for (action, child, g) in with_totals::<P>(successors(&state, arrival.as_ref()), g) {
                open.push(Open(g, tie(nodes.len() as u64), nodes.len()));
                nodes.push((Some(action), child));
            }
            costs.insert(state, g);
        }
        (costs, P::Cost::INFINITY)
    }
}

/// A cost, a tie-breaker and a node. The cheapest is the greatest, as the standard heap expects.
#[derive(PartialEq)]
struct Open<C>(C, u64, usize);

impl<C: Cost> Eq for Open<C> {}

impl<C: Cost> Ord for Open<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.0, other.1).partial_cmp(&(self.0, self.1)).unwrap_or(Ordering::Equal)
    }
}

impl<C: Cost> PartialOrd for Open<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn canonical<P: Problem>(
    problem: &P,
    state: &P::State,
    arrival: Option<&P::Action>,
) -> Vec<Step<P>> {
    let mut steps = Vec::new();
    problem.canonical_successors(state, arrival, |action, to, cost| steps.push((action, to, cost)));
    steps
}

fn onward<P: Problem>(problem: &P, state: &P::State, arrival: Option<&P::Action>) -> Vec<Step<P>> {
    let mut some = Vec::new();
    let emit = |action, child, cost| some.push((action, child, cost));
    match arrival.is_some_and(|it| problem.filtered_successors(state, it, |_, _| true, emit)) {
        true => some,
        false => steps(problem, state),
    }
}

/// The valid `steps` from a state that costs `g`, each with the cost of its whole path.
fn with_totals<P: Problem>(steps: Vec<Step<P>>, g: P::Cost) -> impl Iterator<Item = Step<P>> {
    let valid = steps.into_iter().filter(|step| step.2.is_valid());
    valid.filter_map(move |(action, child, cost)| Some((action, child, g.try_add(cost)?)))
}

/// Stores `cost` for `key` if it is the lowest so far, and returns whether it was.
fn lower_entry<K: Eq + Hash, C: Cost>(costs: &mut FxHashMap<K, C>, key: K, cost: C) -> bool {
    let best = costs.entry(key).or_insert(C::INFINITY);
    let is_lower = *best == C::INFINITY || cost.improves_on(*best);
    if is_lower {
        *best = cost;
    }
    is_lower
}

fn is_same<P: Problem>(left: &Step<P>, right: &Step<P>) -> bool {
    left.1 == right.1 && (left.2 == right.2 || agree(left.2, right.2, 1))
}

fn are_same<P: Problem>(left: &[Step<P>], right: &[Step<P>]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_same::<P>(a, b))
}

fn are_among<P: Problem>(some: &[Step<P>], all: &[Step<P>]) -> bool {
    are_same::<P>(some, all) || some.iter().all(|step| all.iter().any(|it| is_same::<P>(step, it)))
}

fn check_among<P: Problem>(
    state: &P::State,
    some: &[Step<P>],
    all: &[Step<P>],
    method: &str,
) -> Checked<P> {
    if are_among::<P>(some, all) {
        return Ok(());
    }
    Err(Failure::at(state, format!("`{method}` emits a step that `successors` does not")))
}
