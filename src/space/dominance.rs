//! Pruning a search space by [`Problem::dominates`].
//!
//! A node is only ever discarded in favour of one that is open or has been expanded, and that can
//! finish at no more cost and in no more steps. So some cheapest solution always remains.

use std::hash::Hash;
use std::marker::PhantomData;
use std::mem;

use smallvec::SmallVec;

use super::fronts::{Fronts, Place, front_hash};
use super::search_space::SearchSpace;
use crate::cost::Cost;
use crate::error::StopReason;
use crate::open::NodeId;
use crate::problem::Problem;

/// What a space discards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prune {
    /// Dominated children. An older node may have the shorter path, so it stays open.
    Children,
    /// Dominated children, and the open nodes that a child dominates.
    ChildrenAndOpenNodes,
}

pub(super) struct Dominance {
    fronts: Fronts,
    prune: Prune,
    /// How much of the memory of `fronts` the nodes have counted.
    counted_bytes: usize,
}

/// How a child compares with the nodes that have its key.
#[derive(Clone, Copy, Default)]
pub(super) struct Comparison {
    pub(super) is_dominated: bool,
    place: Option<Place>,
}

/// Names the type of a problem's key, which is `K` in `KeyType::of(P::dominance_key)`.
///
/// The default key is never `Some`, so its `Option` has size zero. That is known at compile time,
/// so no dominance code is compiled for a problem that keeps the default.
pub(super) struct KeyType<K>(PhantomData<K>);

impl<K> KeyType<K> {
    const EXISTS: bool = size_of::<Option<K>>() > 0;

    #[inline(always)]
    pub(super) fn of<'a, P: 'a, S: 'a>(_: impl Fn(&'a P, &'a S) -> Option<K>) -> Self {
        Self(PhantomData)
    }
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// Prunes by dominance from now on. Call it once the starts have been added.
    #[inline(always)]
    pub(crate) fn use_dominance<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        prune: Prune,
    ) -> Result<(), StopReason> {
        self.begin_pruning(problem, KeyType::of(P::dominance_key), prune)
    }

    #[inline]
    fn begin_pruning<K>(
        &mut self,
        problem: &impl Problem<State = S, Cost = C>,
        key: KeyType<K>,
        prune: Prune,
    ) -> Result<(), StopReason> {
        if KeyType::<K>::EXISTS {
            let fronts = Fronts::default();
            self.dominance = Some(Box::new(Dominance { fronts, prune, counted_bytes: 0 }));
            for node in 0..self.len() as NodeId {
                // A node that is closed may have been dominated instead of expanded.
                if self.is_closed(node) {
                    continue;
                }
                let state = self.state(node).clone();
                let comparison = self.compare(problem, &key, (&state, self.g(node)), 0)?;
                self.enter(problem, &key, (node, comparison), 0)?;
            }
        }
        Ok(())
    }

    /// Whether it prunes by dominance.
    #[inline(always)]
    pub(super) fn has_dominance<K>(&self, _: &KeyType<K>) -> bool {
        KeyType::<K>::EXISTS && self.dominance.is_some()
    }

    /// Compares a child with the nodes that have its key.
    #[inline(always)]
    pub(super) fn compare<K>(
        &mut self,
        problem: &impl Problem<State = S, Cost = C>,
        _: &KeyType<K>,
        (state, g): (&S, C),
        sums: u32,
    ) -> Result<Comparison, StopReason> {
        if KeyType::<K>::EXISTS
            && let Some(Dominance { fronts, .. }) = self.dominance.as_deref_mut()
            && problem.dominance_key(state).is_some()
        {
            let label = |node| (&self.nodes.get(node).state, self.nodes.get(node).g);
            let place = fronts.find(problem, (front_hash(problem, state), state), label)?;
            // Strategies that test a child for a goal need every goal to be kept.
            let is_dominated = fronts.dominates(problem, (place, sums), (state, g), label)
                && !problem.is_goal(state);
            return Ok(Comparison { is_dominated, place: Some(place).filter(|_| !is_dominated) });
        }
        Ok(Comparison::default())
    }

    /// Adds to its front the node of a child that was [compared](Self::compare) and then kept.
    #[inline(always)]
    pub(super) fn enter<K>(
        &mut self,
        problem: &impl Problem<State = S, Cost = C>,
        _: &KeyType<K>,
        (node, comparison): (NodeId, Comparison),
        sums: u32,
    ) -> Result<(), StopReason> {
        if KeyType::<K>::EXISTS
            && let (Some(dominance), Some(place)) = (&mut self.dominance, comparison.place)
        {
            let Dominance { fronts, prune, counted_bytes } = &mut **dominance;
            let label = |node| (&self.nodes.get(node).state, self.nodes.get(node).g);
            let mut dominated = SmallVec::<[NodeId; 8]>::new();
            fronts.insert(problem, (place, sums), node, label, |node| {
                dominated.push(node);
                true
            })?;
            self.nodes.count_bytes(fronts.bytes() - mem::replace(counted_bytes, fronts.bytes()));
            if *prune == Prune::ChildrenAndOpenNodes {
                dominated.iter().for_each(|&node| _ = self.close(node));
            }
        }
        Ok(())
    }
}
