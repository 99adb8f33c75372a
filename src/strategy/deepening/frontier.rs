//! The top of an iteration's tree, whose subtrees are the threads' tasks.

use std::{iter, mem};

use super::stack::{Visit, solution};
use crate::cost::{Cost, cheaper};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, Onward};
use crate::solution::SolutionOf;

/// A tree that is still narrow this deep is not worth splitting further.
const MAX_DEPTH: usize = 64;

pub(super) struct Frontier<P: Problem> {
    /// Each node with the index of its parent. A start has its own index.
    nodes: Vec<(Visit<P>, usize)>,
    /// The nodes within the bound that are not expanded, in the order that IDA* would come to them.
    pub(super) leaves: Vec<usize>,
    pub(super) bound: P::Cost,
    rounded_sums: u32,
    /// The lowest `g + h` above the bound.
    pub(super) next_bound: Option<P::Cost>,
}

impl<P: Problem> Frontier<P> {
    /// Expands whole levels below `starts` until there are `wanted` leaves, or one is a goal.
    pub(super) fn new(
        starts: Vec<Visit<P>>,
        bound: P::Cost,
        wanted: usize,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Self, SearchError> {
        let mut frontier = Self {
            nodes: Vec::new(),
            leaves: Vec::new(),
            bound,
            rounded_sums: monitor.rounded_sums().min(MAX_DEPTH as u32),
            next_bound: None,
        };
        starts.into_iter().for_each(|start| frontier.add(start, frontier.nodes.len()));
        for _ in 0..MAX_DEPTH {
            let mut level = mem::take(&mut frontier.leaves).into_iter();
            while frontier.leaves.len() + level.len() < wanted
                && let Some(leaf) = level.next()
            {
                if problem.is_goal(&frontier.nodes[leaf].0.state) {
                    return Ok(Self { leaves: vec![leaf], ..frontier });
                }
                frontier.expand(leaf, problem, heuristic, monitor)?;
            }
            frontier.leaves.extend(level);
        }
        Ok(frontier)
    }

    fn expand(
        &mut self,
        node: usize,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (parent, mut children) = (self.nodes[node].0.clone(), Vec::new());
        let each = |action, state, g| children.push((action, state, g));
        let arrival = parent.action.as_ref().filter(|_| !problem.prunes_only_step_back());
        monitor.expand(
            &Onward::new(problem, arrival),
            &parent.state,
            parent.g,
            Some(parent.h),
            each,
        )?;
        for (action, state, g) in children {
            if self.ancestry(node).all(|above| above.state != state) {
                monitor.check()?;
                let h = heuristic.estimate_child(problem, &parent.state, parent.h, &action, &state);
                monitor.report_estimates(1);
                if monitor.admit(g, h)? {
                    self.add(Visit { state, action: Some(action), g, h }, node);
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, visit: Visit<P>, parent: usize) {
        let f = visit.g.add_or_bound(visit.h);
        if self.bound.is_below(f, self.rounded_sums) {
            self.next_bound = Some(cheaper(self.next_bound.unwrap_or(f), f, self.rounded_sums));
        } else {
            self.leaves.push(self.nodes.len());
        }
        self.nodes.push((visit, parent));
    }

    /// The nodes from `node` back to a start.
    fn ancestry(&self, node: usize) -> impl Iterator<Item = &Visit<P>> {
        let parent = |&node: &usize| Some(self.nodes[node].1).filter(|&parent| parent != node);
        iter::successors(Some(node), parent).map(|node| &self.nodes[node].0)
    }

    pub(super) fn path_to(&self, node: usize) -> SolutionOf<P> {
        solution(Vec::from_iter(self.ancestry(node).cloned()).into_iter().rev())
    }

    /// The parent of `node`, and that node. A start stands in for its own parent.
    pub(super) fn with_parent(&self, node: usize) -> [Visit<P>; 2] {
        [self.nodes[node].1, node].map(|node| self.nodes[node].0.clone())
    }

    /// The first node with the lowest estimate, and that estimate.
    pub(super) fn closest(&self) -> Option<(usize, P::Cost)> {
        let estimates = self.nodes.iter().map(|(node, _)| node.h).enumerate();
        estimates.reduce(|best, next| if next.1 < best.1 { next } else { best })
    }

    pub(super) fn bytes(&self, problem: &P) -> usize {
        let owned: usize = self.nodes.iter().map(|(node, _)| problem.heap_bytes(&node.state)).sum();
        size_of_val(&*self.nodes) + size_of_val(&*self.leaves) + owned
    }
}
