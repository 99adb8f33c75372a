//! A depth-first search tree whose children are sorted, for RBFS and branch and bound.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cycles::{CycleCheck, Scope};
use super::stack::{Closest, Visit, solution};
use crate::cost::{self, Cost, is_scalar};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::{Monitor, Onward, SearchResult};
use crate::solution::SolutionOf;
use crate::space::hash;

pub(super) struct Node<P: Problem> {
    pub(super) visit: Visit<P>,
    /// No solution below this node costs less.
    pub(super) f: P::Cost,
}

impl<P: Problem> Clone for Node<P> {
    fn clone(&self) -> Self {
        Self { visit: self.visit.clone(), f: self.f }
    }
}

/// The cheapest way to a state that has been generated. Other ways to it are duplicates.
struct Way<C> {
    g: C,
    /// The hash of the parent, which lets RBFS generate the same way again.
    parent: u64,
    /// The expansion that last generated it, which distinguishes it from a parallel edge.
    expansion: u64,
}

/// The path from a start, and the siblings of the nodes on it.
///
/// It drops a child that is on the path. Once it meets the same states over and over, it begins again
/// with a bounded table of them, and without pruning moves.
pub(super) struct Tree<'a, P: Problem, H> {
    problem: &'a P,
    heuristic: &'a H,
    starts: Vec<Node<P>>,
    /// The nodes that wait, by depth. Among siblings, the best comes last.
    waiting: Vec<Node<P>>,
    /// Each node on the path, with the index in `waiting` at which its children begin.
    path: Vec<(Node<P>, usize)>,
    on_path: FxHashSet<P::State>,
    cycles: CycleCheck<P::State, P::Cost>,
    table: FxHashMap<P::State, Way<P::Cost>>,
    expansions: u64,
    children: Vec<(P::Action, P::State, P::Cost)>,
    closest: Closest<P>,
}

impl<'a, P: Problem, H: Heuristic<P>> Tree<'a, P, H> {
    /// Runs `search` on a tree in which the starts wait, and reports the closest path if it fails.
    pub(super) fn search(
        problem: &'a P,
        heuristic: &'a H,
        monitor: &mut Monitor<'_, P>,
        search: impl FnOnce(&mut Self, &mut Monitor<'_, P>) -> SearchResult<P>,
    ) -> SearchResult<P> {
        let (starts, mut waiting) = (monitor.starts(problem)?, Vec::new());
        monitor.admit_starts(problem, Some(heuristic), starts, |monitor, state, h| {
            monitor.report_start(&state, Some(h));
            waiting.push(Node { visit: Visit { state, action: None, g: P::Cost::ZERO, h }, f: h });
            Ok(())
        })?;
        monitor.report_size(waiting.len(), waiting.len());
        sort(&mut waiting, monitor.rounded_sums());
        let cycles = CycleCheck::new(monitor.memory_limit(), monitor.thresholds());
        let (path, on_path, table, expansions, children) = Default::default();
        let closest = Closest::new(true);
        let mut tree = Self {
            problem,
            heuristic,
            starts: waiting.clone(),
            waiting,
            path,
            on_path,
            cycles,
            table,
            expansions,
            children,
            closest,
        };
        let result = search(&mut tree, monitor);
        // The path is larger than the closest one, so freeing it first keeps within the memory limit.
        drop((tree.path, tree.on_path));
        if let Some(path) = tree.closest.take().filter(|_| result.is_err()) {
            monitor.report_closest(path);
        }
        result
    }

    /// The number of nodes on the path.
    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    fn first_child(&self) -> usize {
        self.path.last().map_or(0, |&(_, first)| first)
    }

    /// The waiting children of the last node on the path, or the waiting starts. The best is last.
    pub(super) fn children(&self) -> &[Node<P>] {
        &self.waiting[self.first_child()..]
    }

    /// Extends the path by the best of the [`children`](Self::children). Returns the solution if
    /// that is a goal, and otherwise expands it. A child that `is_wanted` rejects by its `f` is
    /// dropped. If it is time to switch to the table of states, it restarts from the starts
    /// instead.
    pub(super) fn descend(
        &mut self,
        is_wanted: impl Fn(P::Cost) -> bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<SolutionOf<P>>, SearchError> {
        self.expansions += 1;
        let node = self.waiting.pop().expect("the caller has seen a child");
        let Visit { state, g, .. } = &node.visit;
        if self.expansions.is_multiple_of(monitor.thresholds().sample_interval.into())
            && self.cycles.sample(state, self.path.len())
        {
            // The table needs every node to be entered in it and expanded in full.
            (self.path, self.on_path) = Default::default();
            self.waiting.clone_from(&self.starts);
            return Ok(None);
        }
        let is_outdone = self.table.get(state).is_some_and(|way| way.g.improves_on(*g));
        let is_goal = self.problem.is_goal(state);
        self.on_path.insert(state.clone());
        self.path.push((node, self.waiting.len()));
        if is_outdone {
            return Ok(None);
        }
        if is_goal {
            return Ok(Some(solution(self.path.iter().map(|(node, _)| node.visit.clone()))));
        }
        self.closest.offer(self.path.len() - 1, |depth| &self.path[depth].0.visit);
        self.expand(is_wanted, monitor).map(|()| None)
    }

    fn expand(
        &mut self,
        is_wanted: impl Fn(P::Cost) -> bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { problem, heuristic, waiting, path, on_path, cycles, table, children, .. } = self;
        let (Node { visit: parent, f: parent_f }, first) = &path[path.len() - 1];
        let has_table = cycles.scope == Scope::Table;
        let may_prune = !has_table && !problem.prunes_only_step_back();
        let onward = Onward::new(*problem, parent.action.as_ref().filter(|_| may_prune));
        let each = |action, state, g| children.push((action, state, g));
        monitor.expand(&onward, &parent.state, parent.g, Some(parent.h), each)?;

        // Measuring every state would take time in proportion to the depth, so all are assumed to
        // be as large as this one.
        let owned = problem.heap_bytes(&parent.state);
        let entry_bytes = 2 * size_of::<(P::State, Way<P::Cost>)>() + owned;
        let (parent_hash, sums) = (hash(&parent.state), monitor.rounded_sums().min(1));
        for (action, state, g) in children.drain(..) {
            monitor.check()?;
            let known = table.get(&state);
            let is_duplicate = known.is_some_and(|way| {
                let is_other = way.parent != parent_hash || way.expansion == self.expansions;
                way.g.is_below(g, sums) || (is_other && !g.is_below(way.g, sums))
            }) || on_path.contains(&state);
            if is_duplicate && !monitor.is_observed() {
                continue;
            }
            let h = heuristic.estimate_child(problem, &parent.state, parent.h, &action, &state);
            monitor.report_estimates((!is_duplicate).into());
            let f = cost::max(g.add_or_bound(h), *parent_f);
            let outcome = if is_duplicate {
                Outcome::Duplicate
            } else if monitor.admit(g, h)? && is_wanted(f) {
                Outcome::New
            } else {
                Outcome::Dropped
            };
            monitor.report_child(&parent.state, &action, &state, g, Some(h), outcome);
            if outcome == Outcome::New {
                if known.is_some() || (has_table && table.len() * entry_bytes < cycles.max_bytes) {
                    let way = Way { g, parent: parent_hash, expansion: self.expansions };
                    table.insert(state.clone(), way);
                }
                waiting.push(Node { visit: Visit { state, action: Some(action), g, h }, f });
            }
        }
        sort(&mut waiting[*first..], monitor.rounded_sums());

        let held = waiting.len() + path.len();
        monitor.report_size(waiting.len(), held);
        let nodes = (held + self.starts.len() + on_path.len() + self.closest.len())
            * (size_of::<Node<P>>() + owned);
        monitor.report_memory(nodes + table.len() * entry_bytes + cycles.bytes())
    }

    /// Takes the last node off the path, and forgets its children.
    pub(super) fn ascend(&mut self) -> Option<Node<P>> {
        let (node, first) = self.path.pop()?;
        self.on_path.remove(&node.visit.state);
        self.waiting.truncate(first);
        Some(node)
    }

    /// Makes `node` wait again among the [`children`](Self::children), behind those that tie with it.
    pub(super) fn put_back(&mut self, node: Node<P>, rounded_sums: u32) {
        let worse = self.children().partition_point(|it| order(it, &node, rounded_sums).is_gt());
        self.waiting.insert(self.first_child() + worse, node);
    }

    /// The least `f` of the waiting nodes and of the last on the path.
    pub(super) fn least_f(&self) -> P::Cost {
        let nodes = self.waiting.iter().chain(self.path.last().map(|(node, _)| node));
        nodes.fold(P::Cost::INFINITY, |least, node| cost::min(least, node.f))
    }
}

/// Reports `bound` as a lower bound, or what the cost bound has dropped if that is lower.
pub(super) fn report_lower_bound<P: Problem>(bound: P::Cost, monitor: &mut Monitor<'_, P>) {
    let bound = monitor.least_dropped_cost().map_or(bound, |cut| cost::min(bound, cut));
    if bound < P::Cost::INFINITY {
        monitor.report_lower_bound(bound);
    }
}

/// Compares by `f` and then by the estimate.
fn order<P: Problem>(left: &Node<P>, right: &Node<P>, rounded_sums: u32) -> Ordering {
    // A rounding error in the first part of a tuple must not decide before its later parts can.
    let is_exact = rounded_sums == 0 || is_scalar::<P::Cost>();
    let key = |node: &Node<P>| (if is_exact { node.f } else { node.f.rounded() }, node.visit.h);
    key(left).partial_cmp(&key(right)).unwrap_or(Ordering::Equal)
}

/// Puts the best last, and among equals the one that was generated first.
fn sort<P: Problem>(nodes: &mut [Node<P>], rounded_sums: u32) {
    nodes.sort_by(|left, right| order(left, right, rounded_sums));
    nodes.reverse();
}
