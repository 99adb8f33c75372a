//! The real actions and states along the cheapest paths of a search.
//!
//! Equal states may differ by a symmetry, so the actions out of a node depend on the path to it. The
//! problem is no longer at hand when solutions are listed, and there may be too many to replay them
//! all. So each node gets several variants, each of which is a real state with its real steps. The
//! first paths to a node get a variant each. A later path shares a variant that has the same steps.

use std::collections::VecDeque;
use std::hash::Hash;

use super::steps::{Step, find_steps, step_to};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Monitor, lost_step};
use crate::solution::Solution;
use crate::space::{NodeId, SearchSpace};

const NONE: u32 = u32::MAX;

/// Even a small search may make this many variants without comparing their steps.
const FREE_VARIANTS: usize = 4096;

struct Variant<S> {
    state: S,
    /// Where its links begin: one for each edge out of its node.
    links: u32,
    /// The previous variant of the same node.
    older: u32,
}

struct Link<A, C> {
    action: A,
    cost: C,
    /// The variant that it leads to.
    to: u32,
}

pub(super) struct RealPaths<S, A, C> {
    /// Those of the starts come first, in the order of their nodes.
    variants: Block<Variant<S>>,
    links: Block<Link<A, C>>,
    /// By the number of an edge: its place among the edges out of its node.
    places: Vec<u32>,
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> RealPaths<S, A, C> {
    /// Replays `edges`, each of which is its two nodes and its number. The caller holds `held` bytes.
    pub(super) fn new<P: Problem<State = S, Action = A, Cost = C>>(
        problem: &P,
        space: &SearchSpace<S, A, C>,
        edges: &mut [(NodeId, NodeId, u32)],
        held: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Self, SearchError>
    where
        A: PartialEq,
    {
        edges.sort_unstable();
        let numbers = edges.iter().map(|edge| edge.2 as usize + 1).max().unwrap_or(0);
        let mut held = held + size_of_val(edges) + 4 * numbers + 12 * space.len();
        monitor.report_memory(held)?;
        let (variants, links, places) = (Block::new(), Block::new(), vec![0; numbers]);
        let mut paths = Self { variants, links, places };

        // By node: where its edges begin, its newest variant, and how many paths have come to it.
        let (mut first_edge, mut newest) = (vec![NONE; space.len()], vec![NONE; space.len()]);
        let (mut arrivals, mut parents) = (vec![0_u32; space.len()], 1);
        for (index, &(from, _, number)) in (0..).zip(&*edges) {
            parents += usize::from(first_edge[from as usize] == NONE);
            first_edge[from as usize] = first_edge[from as usize].min(index);
            paths.places[number as usize] = index - first_edge[from as usize];
        }
        let free = ((FREE_VARIANTS + space.len()) / parents).max(2);

        let (mut found, mut has_symmetry) = (Vec::new(), false);
        // Each link that has no variant to lead to yet, with the node and the state at its end.
        let mut waiting = VecDeque::new();
        let starts = (0..space.len() as NodeId).take_while(|&node| space.arrival(node).is_none());
        waiting.extend(starts.map(|node| (None, node, space.state(node).clone())));
        while let Some((link, node, state)) = waiting.pop_front() {
            monitor.check()?;
            let out = edges.get(first_edge[node as usize] as usize..).unwrap_or_default();
            let (arrival, mut variant) = (arrivals[node as usize] as usize, newest[node as usize]);
            arrivals[node as usize] = arrivals[node as usize].saturating_add(1);
            // Without a sign of symmetry, a node with very many edges into it is not expanded for each.
            if arrival < 4 * free || has_symmetry {
                if !out.is_empty() {
                    find_steps(problem, space, &state, &mut found)?;
                }
                let steps = steps_along(out.iter().take_while(|edge| edge.0 == node), &found);
                let steps = steps.ok_or_else(|| monitor.check().err().unwrap_or_else(lost_step))?;
                let twin = paths.find_twin(variant, &steps);
                has_symmetry |= twin.is_none() && arrival > 0;
                variant = twin.filter(|_| arrival >= free).unwrap_or(paths.variants.len() as u32);
                if variant as usize == paths.variants.len() {
                    if paths.links.len() + steps.len() >= NONE as usize {
                        return Err(StopReason::Memory.into());
                    }
                    held += problem.heap_bytes(&state);
                    let (links, older) = (paths.links.len() as u32, newest[node as usize]);
                    paths.variants.push(Variant { state, links, older })?;
                    newest[node as usize] = variant;
                    for Step { node, cost, action, state } in steps {
                        waiting.push_back((Some(paths.links.len() as u32), *node, state.clone()));
                        paths.links.push(Link { action: action.clone(), cost: *cost, to: NONE })?;
                    }
                    let queue = waiting.capacity() * size_of::<(Option<u32>, NodeId, S)>();
                    let own = paths.variants.bytes() + paths.links.bytes();
                    monitor.report_memory(held + queue + own)?;
                }
            }
            if let Some(link) = link {
                paths.links[link as usize].to = variant;
            }
        }
        Ok(paths)
    }

    /// The variant whose links are `steps`, among `newest` and the older ones of its node.
    fn find_twin<P: Problem<Action = A, Cost = C>>(
        &self,
        mut newest: u32,
        steps: &[&Step<P>],
    ) -> Option<u32>
    where
        A: PartialEq,
    {
        loop {
            let variant = self.variants.get(newest as usize)?;
            let mut pairs = self.links[variant.links as usize..].iter().zip(steps);
            if pairs.all(|(link, step)| link.action == step.action && link.cost == step.cost) {
                return Some(newest);
            }
            newest = variant.older;
        }
    }

    /// The solution that follows the edges with these numbers from the node `start`.
    pub(super) fn solution(
        &self,
        start: NodeId,
        edges: impl Iterator<Item = u32>,
    ) -> Solution<S, A, C> {
        let (mut here, mut g) = (&self.variants[start as usize], C::ZERO);
        let first = here.state.clone();
        let steps = edges.map(|edge| {
            let link = &self.links[(here.links + self.places[edge as usize]) as usize];
            (here, g) = (&self.variants[link.to as usize], g.add_or_bound(link.cost));
            (link.action.clone(), here.state.clone(), g)
        });
        Solution::new(first, steps)
    }
}

/// The one of `steps` for each of `edges`, which are in order and leave the same node.
fn steps_along<'a, P: Problem>(
    edges: impl Iterator<Item = &'a (NodeId, NodeId, u32)>,
    steps: &[Step<P>],
) -> Option<Vec<&Step<P>>> {
    let (mut last, mut rank) = (NONE, 0);
    let along = edges.map(|&(_, node, _)| {
        (last, rank) = (node, if node == last { rank + 1 } else { 0 });
        // Rounding can leave an edge twice, if its parent was reopened for next to no gain.
        step_to(steps, node, rank).or_else(|| step_to(steps, node, 0))
    });
    along.collect()
}
