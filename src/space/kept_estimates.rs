//! The estimates that a search keeps, so that it need not make them again.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::child::Child;
use super::search_space::SearchSpace;
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Heuristic;
use crate::open::NodeId;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::SearchMonitor;

pub(super) struct KeptEstimates<S, C> {
    of_nodes: Block<C>,
    /// An expensive heuristic's estimates of states without a node: children that wait to be relaxed,
    /// and those that were dropped, such as dead ends.
    of_others: FxHashMap<S, C>,
    /// The heap memory that the states in `of_others` own.
    owned_bytes: usize,
}

impl<S, C> KeptEstimates<S, C> {
    pub(super) fn bytes(&self) -> usize {
        // A hash map has a control byte for each slot, and leaves an eighth of its slots empty.
        let slots = self.of_others.capacity() * 8 / 7;
        self.of_nodes.bytes() + slots * (size_of::<(S, C)>() + 1) + self.owned_bytes
    }
}

impl<S, C> Default for KeptEstimates<S, C> {
    fn default() -> Self {
        Self { of_nodes: Block::new(), of_others: FxHashMap::default(), owned_bytes: 0 }
    }
}

impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// The estimate of `state`, whose node is `known`, if it was kept.
    #[inline]
    pub(super) fn kept_estimate(&self, known: Option<NodeId>, state: &S) -> Option<C> {
        let kept = self.kept.as_ref()?;
        match known {
            Some(node) => kept.of_nodes.get(node as usize).copied(),
            None => kept.of_others.get(state).copied(),
        }
    }

    /// Keeps the estimate of the next node, which is for `state`.
    #[inline]
    pub(super) fn keep_estimate(
        &mut self,
        problem: &impl Problem<State = S>,
        state: &S,
        h: C,
    ) -> Result<(), StopReason> {
        let kept = self.kept.get_or_insert_default();
        if !kept.of_others.is_empty()
            && let Some((copy, _)) = kept.of_others.remove_entry(state)
        {
            kept.owned_bytes = kept.owned_bytes.saturating_sub(problem.heap_bytes(&copy));
        }
        kept.of_nodes.push(h)
    }

    /// Estimates and keeps the waiting children that have no estimate yet, in batches if the heuristic
    /// takes them.
    #[inline(never)]
    pub(super) fn estimate_pending<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        let Self { nodes, pending, kept, .. } = self;
        let KeptEstimates { of_others: others, owned_bytes, .. } =
            &mut **kept.get_or_insert_default();
        let (mut states, mut estimates, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for child in pending.iter() {
            let state = &child.state;
            let is_known = nodes.find(problem, child.key, state)?.node.is_some();
            if is_known || others.contains_key(state) || !seen.insert(state) {
                continue;
            }
            states.push(state);
            if heuristic.batch_size() <= 1 {
                monitor.check()?;
                monitor.report_estimates(1);
                let (from, h) = (&nodes.get(child.parent.node).state, child.parent.h);
                estimates.push(heuristic.estimate_child(problem, from, h, &child.action, state));
            }
        }
        if heuristic.batch_size() > 1 {
            estimates = monitor.estimate_batches(problem, heuristic, &states)?;
        }
        others.try_reserve(states.len()).or(Err(StopReason::Memory))?;
        for (state, h) in states.into_iter().cloned().zip(estimates) {
            *owned_bytes += problem.heap_bytes(&state);
            others.insert(state, h);
        }
        Ok(())
    }
}

/// The estimates of a second heuristic, which an order calls itself.
pub(crate) struct SecondEstimates<C> {
    of_nodes: Option<Block<C>>,
    /// How many were made. The strategy reports this, because an order has no monitor.
    pub(crate) count: u64,
}

impl<C: Cost> SecondEstimates<C> {
    pub(crate) fn new(are_kept: bool) -> Self {
        Self { of_nodes: are_kept.then(Block::new), count: 0 }
    }

    /// The estimate of `child`. The order must call this for every child that it keeps.
    #[inline]
    pub(crate) fn get<P: Problem<Cost = C>, A>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        child: &Child<'_, P::State, A, C>,
    ) -> Result<C, StopReason> {
        let h = match (&self.of_nodes, child.known()) {
            (Some(kept), Some((node, _))) => kept[node as usize],
            _ => {
                self.count += 1;
                heuristic.estimate(problem, child.state())
            }
        };
        self.of_nodes.as_mut().map_or(Ok(()), |kept| kept.set(child.node() as usize, h))?;
        Ok(h)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.of_nodes.as_ref().map_or(0, Block::bytes)
    }
}
