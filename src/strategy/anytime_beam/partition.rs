//! One thread's part of a beam: the states whose dominance keys hash to it.

use rustc_hash::FxHashSet;

use super::candidates::{Candidate, Candidates};
use super::trail::{Link, Node, Trail};
use crate::cost::{Cost, Incumbent};
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::{NodeId, Queued};
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::{Fronts, Place, front_hash};

pub(super) struct Partition<'a, P: Problem, H> {
    problem: &'a P,
    heuristic: &'a H,
    index: u16,
    pub(super) trail: Trail<P>,
    /// The nodes of the present depth, and their least `g + h`.
    pub(super) layer: Block<NodeId>,
    pub(super) least_f: Option<P::Cost>,
    pub(super) next: Candidates<P>,
    /// For each partition, the children for it. After an exchange, the children from it.
    pub(super) buffers: Vec<Block<Candidate<P>>>,
    buffer_bytes: usize,
    /// The hash of one front of each layer. A pass that goes round a cycle must meet one again.
    samples: FxHashSet<u64>,
    /// Whether that has happened, so that children are compared with the `expanded` nodes too.
    pub(super) keeps_all: bool,
    pub(super) expanded: Fronts,
    pub(super) incumbent: Incumbent<P::Cost>,
    /// A goal that is cheaper than any before this layer, and the first node with the lowest estimate.
    pub(super) goal: Option<NodeId>,
    pub(super) closest: Option<Queued<P::Cost>>,
}

impl<'a, P: Problem, H: Heuristic<P>> Partition<'a, P, H> {
    /// Partition number `index` of `count`, which together keep about `width` states at each depth.
    pub(super) fn new(
        (problem, heuristic): (&'a P, &'a H),
        (index, count): (usize, usize),
        width: usize,
    ) -> Self {
        Self {
            problem,
            heuristic,
            index: index as u16,
            trail: Trail::new(),
            layer: Block::new(),
            least_f: None,
            next: Candidates::new(width.div_ceil(count)),
            buffers: (0..count).map(|_| Block::new()).collect(),
            buffer_bytes: 0,
            samples: FxHashSet::default(),
            keeps_all: false,
            expanded: Fronts::exhaustive(),
            incumbent: Incumbent::NONE,
            goal: None,
            closest: None,
        }
    }

    /// The partition of the states with this hash. The tables use its other bits.
    #[inline]
    fn owner(&self, hash: u64) -> usize {
        (usize::from(hash as u16) * self.buffers.len()) >> 16
    }

    /// Takes a start for the first layer, if it is this partition's.
    pub(super) fn start(&mut self, state: &P::State, h: P::Cost) -> Result<(), StopReason> {
        let hash = front_hash(self.problem, state);
        if self.owner(hash) == usize::from(self.index) {
            let node = Node { state: state.clone(), arrival: None, g: Cost::ZERO, h };
            self.buffers[0].push(Candidate { node, hash, is_dominated: false })?;
        }
        Ok(())
    }

    /// Makes the best candidates the present layer, and expands it.
    pub(super) fn advance(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        for sender in 0..self.buffers.len() {
            while let Some(child) = self.buffers[sender].pop() {
                monitor.check()?;
                let (Node { state, g, .. }, sums) = (&child.node, monitor.rounded_sums());
                if self.next.has_room_for(child.rank())
                    && let Some(place) = self.place((child.hash, state, *g), sums)?
                {
                    self.next.insert(self.problem, (place, sums), child)?;
                }
            }
        }
        self.buffer_bytes = self.buffers.iter().map(Block::bytes).sum();
        self.select(monitor)?;
        let mut children = Vec::new();
        for index in 0..self.layer.len() {
            self.report(monitor)?;
            let parent = self.layer[index];
            let Node { state, g, h, .. } = self.trail.get(parent);
            if self.incumbent.is_beaten_by(g.add_or_bound(*h)) {
                let each = |action, state, g| children.push((action, state, g));
                monitor.expand(self.problem, state, *g, Some(*h), each)?;
                children.drain(..).try_for_each(|child| self.relax(parent, child, monitor))?;
            }
        }
        Ok(())
    }

    fn select(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.next.trim(self.problem)?;
        self.layer.clear();
        let mut best = None;
        while let Some(candidate) = self.next.pop(self.problem) {
            monitor.check()?;
            let (rank @ (_, h), hash) = (candidate.rank(), candidate.hash);
            if best.is_none_or(|(best, _)| rank < best) {
                best = Some((rank, hash));
            }
            let node = self.trail.add(self.problem, candidate.node)?;
            self.layer.push(node)?;
            if self.closest.is_none_or(|closest| h < closest.h) {
                self.closest = Some(Queued { node, h });
            }
            self.keeps_all = self.keeps_all || self.samples.contains(&hash);
            if self.keeps_all {
                let Self { problem, trail, expanded, .. } = self;
                let label = |node| (&trail.get(node).state, trail.get(node).g);
                let place = expanded.find(*problem, (hash, label(node).0), label)?;
                // Nodes of equal cost stay in the front. Otherwise two states that dominate each
                // other could be expanded in turn forever.
                let is_dearer = |other| label(other).1 > label(node).1;
                expanded.insert(
                    *problem,
                    (place, monitor.rounded_sums()),
                    node,
                    label,
                    is_dearer,
                )?;
            }
        }
        self.least_f = best.map(|((f, _), _)| f);
        self.samples.extend(best.filter(|_| !self.keeps_all).map(|(_, hash)| hash));
        Ok(())
    }

    /// Where a child belongs among the candidates, or `None` if it is dominated.
    #[inline]
    fn place(
        &mut self,
        (hash, state, g): (u64, &P::State, P::Cost),
        sums: u32,
    ) -> Result<Option<Place>, StopReason> {
        if self.keeps_all {
            let label = |node| (&self.trail.get(node).state, self.trail.get(node).g);
            let place = self.expanded.find(self.problem, (hash, state), label)?;
            if self.expanded.dominates(self.problem, (place, sums), (state, g), label) {
                return Ok(None);
            }
        }
        self.next.place(self.problem, (hash, state, g), sums)
    }

    /// Drops a child, or keeps it as a goal, as a candidate or for another partition.
    #[inline]
    fn relax(
        &mut self,
        parent: NodeId,
        (action, state, g): (P::Action, P::State, P::Cost),
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (problem, sums) = (self.problem, monitor.rounded_sums());
        let hash = front_hash(problem, &state);
        let is_own = self.owner(hash) == usize::from(self.index);
        let place = if is_own { self.place((hash, &state, g), sums)? } else { None };
        let is_dominated = is_own && place.is_none();
        if is_dominated && !monitor.is_observed() {
            return Ok(());
        }
        monitor.check()?;
        let from = self.trail.get(parent);
        let h = self.heuristic.estimate_child(problem, &from.state, from.h, &action, &state);
        monitor.report_estimates((!is_dominated).into());
        let f = g.add_or_bound(h);
        let is_useful = !is_dominated && monitor.admit(g, h)? && self.incumbent.is_beaten_by(f);
        let is_goal = is_useful && problem.is_goal(&state);
        let is_kept = is_goal || is_useful && self.next.has_room_for((f, h));
        let outcome = if is_kept { Outcome::New } else { Outcome::Dropped };
        monitor.report_child(&from.state, &action, &state, g, Some(h), outcome);
        if !is_kept {
            return Ok(());
        }

        let arrival = Some((Link { partition: self.index, node: parent }, action));
        let child = Candidate { node: Node { state, arrival, g, h }, hash, is_dominated };
        if is_goal {
            self.incumbent.cost = Some(g);
            self.goal = Some(self.trail.add(problem, child.node)?);
        } else if let Some(place) = place {
            self.next.insert(problem, (place, sums), child)?;
        } else {
            let owner = self.owner(hash);
            self.buffer_bytes += problem.heap_bytes(&child.node.state);
            self.buffers[owner].push_counting(child, &mut self.buffer_bytes)?;
        }
        Ok(())
    }

    #[inline]
    fn report(&self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let (trail, next) = (&self.trail, &self.next);
        monitor.report_size(
            self.layer.len().max(next.list.len()),
            trail.nodes.len() + next.list.len(),
        );
        let tables = self.expanded.bytes() + self.samples.capacity() * size_of::<u64>();
        let lists = trail.bytes() + next.bytes() + self.layer.bytes() + self.buffer_bytes;
        monitor.update_memory(tables + lists)
    }
}
