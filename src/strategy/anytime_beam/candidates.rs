//! The best undominated children of one layer.

use std::cmp::Ordering;

use super::trail::Node;
use crate::cost::{self, Cost};
use crate::error::StopReason;
use crate::open::NodeId;
use crate::platform::Block;
use crate::problem::Problem;
use crate::space::{Fronts, Place};

pub(super) struct Candidate<P: Problem> {
    pub(super) node: Node<P>,
    /// The hash of its front.
    pub(super) hash: u64,
    pub(super) is_dominated: bool,
}

impl<P: Problem> Candidate<P> {
    /// Its `g + h` and its estimate. A lower rank is better.
    #[inline]
    pub(super) fn rank(&self) -> (P::Cost, P::Cost) {
        (self.node.g.add_or_bound(self.node.h), self.node.h)
    }
}

pub(super) struct Candidates<P: Problem> {
    pub(super) list: Block<Candidate<P>>,
    width: usize,
    fronts: Fronts,
    dominated: Vec<NodeId>,
    /// The best rank that this layer has had no room for.
    cutoff: Option<(P::Cost, P::Cost)>,
    /// The least `g + h` that any layer has had no room for.
    pub(super) least_dropped: Option<P::Cost>,
    owned_bytes: usize,
}

impl<P: Problem> Candidates<P> {
    pub(super) fn new(width: usize) -> Self {
        let (list, fronts, dominated, cutoff, least_dropped, owned_bytes) = Default::default();
        Self { list, width, fronts, dominated, cutoff, least_dropped, owned_bytes }
    }

    /// Where a child belongs, or `None` if a candidate dominates it.
    #[inline]
    pub(super) fn place(
        &mut self,
        problem: &P,
        (hash, state, g): (u64, &P::State, P::Cost),
        sums: u32,
    ) -> Result<Option<Place>, StopReason> {
        let label = |id| (&self.list[id as usize].node.state, self.list[id as usize].node.g);
        let place = self.fronts.find(problem, (hash, state), label)?;
        Ok((!self.fronts.dominates(problem, (place, sums), (state, g), label)).then_some(place))
    }

    /// Whether a child of this rank could be among the best. If not, `least_dropped` covers it.
    #[inline]
    pub(super) fn has_room_for(&self, rank: (P::Cost, P::Cost)) -> bool {
        self.cutoff.is_none_or(|cutoff| rank < cutoff)
    }

    #[inline]
    pub(super) fn insert(
        &mut self,
        problem: &P,
        (place, sums): (Place, u32),
        candidate: Candidate<P>,
    ) -> Result<(), StopReason> {
        let id = i32::try_from(self.list.len()).or(Err(StopReason::Memory))? as NodeId;
        self.owned_bytes += problem.heap_bytes(&candidate.node.state);
        self.list.push(candidate)?;
        self.enter(problem, (place, sums), id)?;
        // Trimming now and then is cheaper than keeping a heap.
        if self.list.len() / 3 > self.width { self.make_room(problem, sums) } else { Ok(()) }
    }

    #[inline]
    fn enter(&mut self, problem: &P, place: (Place, u32), id: NodeId) -> Result<(), StopReason> {
        let Self { list, fronts, dominated, .. } = self;
        let label = |id| (&list[id as usize].node.state, list[id as usize].node.g);
        fronts.insert(problem, place, id, label, |other| {
            dominated.push(other);
            true
        })?;
        dominated.drain(..).for_each(|other| list[other as usize].is_dominated = true);
        Ok(())
    }

    #[inline(never)]
    fn make_room(&mut self, problem: &P, sums: u32) -> Result<(), StopReason> {
        self.trim(problem)?;
        for id in 0..self.list.len() {
            let label = |id| (&self.list[id as usize].node.state, self.list[id as usize].node.g);
            let Candidate { node, hash, .. } = &self.list[id];
            let place = self.fronts.find(problem, (*hash, &node.state), label)?;
            self.enter(problem, (place, sums), id as NodeId)?;
        }
        Ok(())
    }

    /// Keeps the `width` best of the candidates that are not dominated, and empties the fronts.
    pub(super) fn trim(&mut self, problem: &P) -> Result<(), StopReason> {
        for index in (0..self.list.len()).rev() {
            if self.list[index].is_dominated {
                let last = self.list.len() - 1;
                self.list.swap(index, last);
                self.pop(problem);
            }
        }
        if self.list.len() > self.width {
            let by_rank = |left: &Candidate<P>, right: &Candidate<P>| {
                left.rank().partial_cmp(&right.rank()).unwrap_or(Ordering::Equal)
            };
            let (f, h) = self.list.select_nth_unstable_by(self.width, by_rank).1.rank();
            self.cutoff = Some((f, h));
            self.least_dropped = Some(self.least_dropped.map_or(f, |least| cost::min(least, f)));
            (self.width..self.list.len()).for_each(|_| drop(self.pop(problem)));
        }
        self.fronts.clear()
    }

    /// Takes a candidate after a [`trim`](Self::trim). Once none is left, the next layer begins.
    #[inline]
    pub(super) fn pop(&mut self, problem: &P) -> Option<Candidate<P>> {
        let last = self.list.pop();
        match &last {
            Some(Candidate { node, .. }) => {
                self.owned_bytes = self.owned_bytes.saturating_sub(problem.heap_bytes(&node.state));
            }
            None => self.cutoff = None,
        }
        last
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.list.bytes() + self.fronts.bytes() + self.owned_bytes
    }
}
