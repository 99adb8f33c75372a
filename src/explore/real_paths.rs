//! The real actions and states along the cheapest paths of a search.
//!
//! Equal states may differ by a symmetry, so the actions out of a node depend on the path to it.
//! The problem is no longer available when solutions are listed, and there may be too many to
//! replay them all. So each node gets several variants, each of which is a real state with its real
//! steps. The first paths to a node get a variant each. A later path shares a variant that has the
//! same steps.
//!
//! If that shows a symmetry, every path gets its own variants, unless there are too many paths.
//! Sharing is then accepted only if variants with the same steps were always seen to lead to
//! variants with the same steps again.

use std::collections::VecDeque;
use std::hash::Hash;
use std::iter;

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
/// Giving every path its own variants may take this many times the variants that sharing them does.
const UNSHARED_FACTOR: usize = 16;

struct Variant<S> {
    state: S,
    /// The index of its first link. It has one link for each edge out of its node.
    links: u32,
    /// The previous variant of the same node.
    older: u32,
    /// The first variant of its node that has the same steps.
    first_twin: u32,
}

struct Link<A, C> {
    action: A,
    cost: C,
    /// The variant that it leads to.
    to: u32,
}

pub(super) struct RealPaths<S, A, C> {
    /// The variants of the starts come first, in the order of their nodes.
    variants: Block<Variant<S>>,
    links: Block<Link<A, C>>,
    /// By the number of an edge: its place among the edges out of its node.
    places: Vec<u32>,
    has_symmetry: bool,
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
        let shared = Self::build(problem, space, edges, None, held, monitor)?;
        let Some(most) = shared.as_ref().filter(|it| it.has_symmetry).map(|it| it.variants.len())
        else {
            return shared.ok_or(StopReason::Memory.into());
        };
        let held = held + shared.as_ref().map_or(0, Self::bytes);
        let most = Some(UNSHARED_FACTOR * (most + FREE_VARIANTS));
        let unshared = Self::build(problem, space, edges, most, held, monitor)?;
        unshared.or(shared.filter(Self::do_twins_stay_alike)).ok_or_else(|| {
            let reason = "there are too many optimal solutions to follow through states that are equal \
                          but have different steps";
            SearchError::Unsupported(reason.into())
        })
    }

    /// With `most_unshared`, paths share no variants. The result is `None` if they take too many.
    fn build<P: Problem<State = S, Action = A, Cost = C>>(
        problem: &P,
        space: &SearchSpace<S, A, C>,
        edges: &[(NodeId, NodeId, u32)],
        most_unshared: Option<usize>,
        held: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Self>, SearchError>
    where
        A: PartialEq,
    {
        let numbers = edges.iter().map(|edge| edge.2 as usize + 1).max().unwrap_or(0);
        let mut held = held + size_of_val(edges) + 4 * numbers + 12 * space.len();
        monitor.report_memory(held)?;
        let (variants, links, places) = (Block::new(), Block::new(), vec![0; numbers]);
        let mut paths = Self { variants, links, places, has_symmetry: most_unshared.is_some() };

        // By node: where its edges begin, its newest variant, and how many paths have come to it.
        let (mut first_edge, mut newest) = (vec![NONE; space.len()], vec![NONE; space.len()]);
        let (mut arrivals, mut parents) = (vec![0_u32; space.len()], 1);
        for (index, &(from, _, number)) in (0..).zip(edges) {
            parents += usize::from(first_edge[from as usize] == NONE);
            first_edge[from as usize] = first_edge[from as usize].min(index);
            paths.places[number as usize] = index - first_edge[from as usize];
        }
        let free = ((FREE_VARIANTS + space.len()) / parents).max(2);

        let mut found = Vec::new();
        // Each link that has no variant to lead to yet, with the node and the state at its end.
        let mut waiting = VecDeque::new();
        // By link, if paths share no variants: the node that it leaves, and the link before it.
        let mut history: Vec<(NodeId, Option<u32>)> = Vec::new();
        let starts = (0..space.len() as NodeId).take_while(|&node| space.arrival(node).is_none());
        waiting.extend(starts.map(|node| (None, node, space.state(node).clone())));
        while let Some((link, node, state)) = waiting.pop_front() {
            monitor.check()?;
            // No solution goes round a cycle, which can only be one that costs nothing.
            let earlier = |link: Option<u32>| history.get(link? as usize);
            let mut ancestors = iter::successors(earlier(link), |it| earlier(it.1))
                .take_while(|it| !space.g(it.0).is_below(space.g(node), u32::MAX));
            if arrivals[node as usize] > 0 && ancestors.any(|it| it.0 == node) {
                continue;
            }
            let out = edges.get(first_edge[node as usize] as usize..).unwrap_or_default();
            let (arrival, mut variant) = (arrivals[node as usize] as usize, newest[node as usize]);
            arrivals[node as usize] = arrivals[node as usize].saturating_add(1);
            // Without a sign of symmetry, a node with very many edges into it is not expanded for each.
            if arrival < 4 * free || paths.has_symmetry {
                if !out.is_empty() {
                    find_steps(problem, space, &state, &mut found)?;
                }
                let steps = steps_along(out.iter().take_while(|edge| edge.0 == node), &found);
                let steps = steps.ok_or_else(|| monitor.check().err().unwrap_or_else(lost_step))?;
                let twin = most_unshared.map_or_else(|| paths.find_twin(variant, &steps), |_| None);
                paths.has_symmetry |= twin.is_none() && arrival > 0;
                variant = twin.filter(|_| arrival >= free).unwrap_or(paths.variants.len() as u32);
                if variant as usize == paths.variants.len() {
                    let is_over_budget = most_unshared.is_some_and(|most| variant as usize >= most);
                    if is_over_budget || paths.links.len() + steps.len() >= NONE as usize {
                        return Ok(None);
                    }
                    held += problem.heap_bytes(&state);
                    let (links, older) = (paths.links.len() as u32, newest[node as usize]);
                    let first_twin =
                        twin.map_or(variant, |it| paths.variants[it as usize].first_twin);
                    paths.variants.push(Variant { state, links, older, first_twin })?;
                    newest[node as usize] = variant;
                    if most_unshared.is_some() {
                        history.extend(iter::repeat_n((node, link), steps.len()));
                        held += steps.len() * size_of::<(NodeId, Option<u32>)>();
                    }
                    for Step { node, cost, action, state } in steps {
                        waiting.push_back((Some(paths.links.len() as u32), *node, state.clone()));
                        paths.links.push(Link { action: action.clone(), cost: *cost, to: NONE })?;
                    }
                    let queue = waiting.capacity() * size_of::<(Option<u32>, NodeId, S)>();
                    monitor.report_memory(held + queue + paths.bytes())?;
                }
            }
            if let Some(link) = link {
                paths.links[link as usize].to = variant;
            }
        }
        Ok(Some(paths))
    }

    fn bytes(&self) -> usize {
        self.variants.bytes() + self.links.bytes()
    }

    /// Whether the same step always leads from variants with the same steps to such variants again.
    fn do_twins_stay_alike(&self) -> bool {
        let twin_after =
            |link: u32| self.variants[self.links[link as usize].to as usize].first_twin;
        let ends =
            self.variants.iter().skip(1).map(|next| next.links).chain([self.links.len() as u32]);
        self.variants.iter().zip(ends).all(|(variant, end)| {
            let twins_links = self.variants[variant.first_twin as usize].links..;
            (variant.links..end)
                .zip(twins_links)
                .all(|(own, its)| twin_after(own) == twin_after(its))
        })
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

/// Finds the step that matches each of `edges`. The edges must be sorted and leave the same node.
fn steps_along<'a, P: Problem>(
    edges: impl Iterator<Item = &'a (NodeId, NodeId, u32)>,
    steps: &[Step<P>],
) -> Option<Vec<&Step<P>>> {
    let (mut last, mut rank) = (NONE, 0);
    let along = edges.map(|&(_, node, _)| {
        (last, rank) = (node, if node == last { rank + 1 } else { 0 });
        step_to(steps, node, rank)
    });
    along.collect()
}
