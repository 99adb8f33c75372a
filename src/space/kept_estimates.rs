//! The estimates that a search keeps, so that it need not make them again.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::child::Child;
use super::nodes::key;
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
    of_others: Block<Option<(S, C)>>,
    places: Places,
    /// The heap memory that the states in `of_others` own.
    owned_bytes: usize,
}

/// Where the estimate for each [`key`] is. A collision of keys only costs an estimate. A map from
/// states would be compiled anew for every type of state, whether the search needs it or not.
#[derive(Default)]
struct Places {
    by_key: FxHashMap<u64, usize>,
    unused: Vec<usize>,
}

impl Places {
    fn get(&self, key: u64) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    /// Gives `key` a place, unless it has one.
    fn add(&mut self, key: u64) -> Result<Option<usize>, StopReason> {
        self.by_key.try_reserve(1).or(Err(StopReason::Memory))?;
        let end = self.by_key.len();
        let Entry::Vacant(entry) = self.by_key.entry(key) else { return Ok(None) };
        Ok(Some(*entry.insert(self.unused.pop().unwrap_or(end))))
    }

    fn remove(&mut self, key: u64) -> Option<usize> {
        self.by_key.remove(&key).inspect(|&place| self.unused.push(place))
    }

    fn bytes(&self) -> usize {
        // A hash map has a control byte for each slot, and leaves an eighth of its slots empty.
        let slots = self.by_key.capacity() * 8 / 7;
        slots * (size_of::<(u64, usize)>() + 1) + size_of_val(&self.unused[..])
    }
}

impl<S, C> KeptEstimates<S, C> {
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.of_nodes.bytes() + self.of_others.bytes() + self.places.bytes() + self.owned_bytes
    }
}

impl<S, C> Default for KeptEstimates<S, C> {
    #[inline]
    fn default() -> Self {
        let (of_nodes, of_others) = (Block::new(), Block::new());
        Self { of_nodes, of_others, places: Places::default(), owned_bytes: 0 }
    }
}

/// These are `inline` so that the compiler drops them early from a search that keeps no estimates.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// The estimate of `state`, whose node is `known`, if it was kept.
    #[inline]
    pub(super) fn kept_estimate(&self, known: Option<NodeId>, key: u64, state: &S) -> Option<C> {
        let kept = self.kept.as_ref()?;
        if let Some(node) = known {
            return kept.of_nodes.get(node as usize).copied();
        } else if kept.of_others.is_empty() {
            return None;
        }
        let (other, h) = kept.of_others[kept.places.get(key)?].as_ref()?;
        (other == state).then_some(*h)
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
            && let Some(place) = kept.places.remove(key(problem, state))
            && let Some((copy, _)) = kept.of_others[place].take()
        {
            kept.owned_bytes = kept.owned_bytes.saturating_sub(problem.heap_bytes(&copy));
        }
        kept.of_nodes.push(h)
    }

    /// Estimates and keeps the waiting children that have no estimate yet, in batches if the heuristic
    /// takes them.
    #[inline]
    pub(super) fn estimate_pending<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        let Self { nodes, pending, kept, .. } = self;
        let KeptEstimates { of_others, places, owned_bytes, .. } =
            &mut **kept.get_or_insert_default();
        let (mut states, mut new_places, mut estimates) = (Vec::new(), Vec::new(), Vec::new());
        for child in pending.iter() {
            let state = &child.state;
            if nodes.find(problem, child.key, state)?.node.is_some() {
                continue;
            }
            let Some(place) = places.add(child.key)? else { continue };
            of_others.set(place, None)?;
            states.push(state);
            new_places.push(place);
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
        for index in 0..states.len() {
            let copy = states[index].clone();
            *owned_bytes += problem.heap_bytes(&copy);
            of_others[new_places[index]] = Some((copy, estimates[index]));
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
