//! Adding nodes: the starts, and the children of an expansion.

use std::hash::Hash;
use std::mem;

use super::arrived::Arrived;
use super::child::{Child, Known, if_kept};
use super::search_space::{Pending, SearchSpace};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::open::Queued;
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::SearchMonitor;
use crate::store::{Node, NodeId, Nodes, Slot};

/// Adding nodes. The heuristic and `each` are called only after `successors` has returned.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// Empties the space and adds the monitor's [`starts`](SearchMonitor::starts), calling `each`
    /// for every one that is not a dead end, beyond the cost bound or there already.
    ///
    /// # Errors
    ///
    /// What the monitor, the heuristic or `each` gives, or `Unsupported` for a bad dense index.
    #[inline]
    pub fn start<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        self.start_from(monitor.starts(problem)?, problem, heuristic, monitor, each)
    }

    /// As [`start`](Self::start), from any states.
    ///
    /// # Errors
    ///
    /// As for `start`.
    pub fn start_from<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        starts: Vec<S>,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        mut each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        self.reset(problem, monitor)?;
        monitor.admit_starts(problem, heuristic, starts, |monitor, state, h| {
            self.make_room(problem, monitor)?;
            let slot = self.slot(problem, Nodes::<S, A, C>::key(problem, &state), &state)?;
            if slot.node.is_some() {
                return Ok(());
            }
            let (g, fresh, outcome) = (C::ZERO, self.len() as NodeId, Outcome::New);
            let (arrival, known, is_last) = (None, None, false);
            let mut start = Child { state: &state, arrival, g, h, known, fresh, outcome, is_last };
            each(&mut start)?;
            if start.is_kept() {
                monitor.report_start(&state, self.shown(h));
                self.add(problem, slot, Node::new(state, g, fresh), None, h)?;
                monitor.report_size(self.open, self.len());
            }
            Ok(())
        })
    }

    /// Closes and expands `parent`, and calls `each` for every child that is new, or cheaper than
    /// the known path to its state, and is no dead end and within the cost bound.
    ///
    /// # Errors
    ///
    /// What the monitor or `each` gives, or `Unsupported` for a bad dense index.
    #[inline(always)]
    pub fn expand<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        parent: Queued<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        self.expand_batch(problem, heuristic, &[parent], monitor, each)
    }

    /// As [`expand`](Self::expand) for each of `batch`, but with the children looked up together, so
    /// that their waits for memory overlap.
    ///
    /// # Errors
    ///
    /// As for `expand`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expand_batch<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        mut batch: &[Queued<C>],
        monitor: &mut SearchMonitor<'_, S, A, C>,
        mut each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        loop {
            if let &[parent] = batch
                && self.pending.is_empty()
                && self.full_batch() == 1
                && monitor.generated() > 3 * self.len() as u64
            {
                self.generate_unknown(problem, parent, monitor)?;
                batch = &[];
            } else {
                while let Some(&parent) = batch.split_off_first() {
                    if self.generate(problem, parent, monitor)? {
                        break;
                    }
                }
                self.prefetch_pending(problem);
            }
            let has_more = self.relax_keyed(
                problem,
                heuristic,
                monitor,
                #[inline(always)]
                |child| each(child),
            )?;
            if !has_more || batch.is_empty() {
                return Ok(());
            }
            self.report_memory(monitor)?;
        }
    }

    /// The first half of an expansion: closes `parent`, and leaves its children
    /// [`pending`](Self::pending). Returns whether so many wait that it is time to
    /// [`relax`](Self::relax) them and [`report_memory`](Self::report_memory).
    ///
    /// # Errors
    ///
    /// What the monitor's [`expand`](SearchMonitor::expand) gives.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        parent: Queued<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<bool, SearchError> {
        // This does as little as it can, so that the loads of several successor functions overlap.
        // A step straight back is a duplicate, and looking it up would wait for memory twice.
        let arrived = Arrived::at(parent.node, &self.nodes, problem, self.is_canonical);
        let (h, wants_all) = (self.shown(parent.h), self.wants_all(monitor));
        let (node, pending) = (self.nodes.get(parent.node), &mut self.pending);
        let previous = &self.nodes.get(node.parent()).state;
        monitor.expand(
            &arrived,
            &node.state,
            node.g,
            h,
            #[inline(always)]
            move |action, state, g| {
                if state != *previous || wants_all {
                    pending.push(Pending { parent, action, state, g, key: 0 });
                }
            },
        )?;
        self.close(parent.node);
        self.last_expanded = Some(parent.node);
        // Not the number pending, which the steps back that an observer sees would change.
        let generated = monitor.generated().wrapping_sub(self.generated_when_relaxed);
        Ok(generated >= self.thresholds.most_pending)
    }

    /// Adds a child that the strategy made or kept back itself to the [`pending`](Self::pending)
    /// ones. `parent` must be closed, and `g` is the cost of the child's whole path.
    #[inline(always)]
    pub fn offer(&mut self, parent: Queued<C>, action: A, state: S, g: C) {
        debug_assert!(self.is_closed(parent.node));
        self.pending.push(Pending { parent, action, state, g, key: 0 });
    }

    /// The states and path costs of the children that wait to be relaxed, oldest first.
    #[inline(always)]
    pub fn pending(&self) -> impl ExactSizeIterator<Item = (&S, C)> + DoubleEndedIterator {
        self.pending.iter().map(|child| (&child.state, child.g))
    }

    /// The second half of an expansion: does with the pending children what
    /// [`expand`](Self::expand) does.
    ///
    /// # Errors
    ///
    /// As for `expand`.
    #[inline(always)]
    pub fn relax<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        self.prefetch_pending(problem);
        self.relax_keyed(problem, heuristic, monitor, each).map(drop)
    }

    /// As `generate`, for a space in the cache whose children are mostly duplicates, which are
    /// best dropped as they come.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn generate_unknown<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        parent: Queued<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        let arrived = Arrived::at(parent.node, &self.nodes, problem, self.is_canonical);
        let (h, wants_all) = (self.shown(parent.h), self.wants_all(monitor));
        let (nodes, pending) = (&self.nodes, &mut self.pending);
        let node = nodes.get(parent.node);
        let previous = &nodes.get(node.parent()).state;
        monitor.expand(
            &arrived,
            &node.state,
            node.g,
            h,
            #[inline(always)]
            move |action, state, g| {
                if state == *previous && !wants_all {
                    return;
                }
                let key = Nodes::<S, A, C>::key(problem, &state);
                let known = nodes.find(problem, key, &state).and_then(|slot| slot.node);
                if known.is_none_or(|known| g.improves_on(nodes.get(known).g)) || wants_all {
                    pending.push(Pending { parent, action, state, g, key });
                }
            },
        )?;
        self.close(parent.node);
        self.last_expanded = Some(parent.node);
        Ok(())
    }

    /// Gives the pending children their keys, and starts loading what their lookups will read.
    #[inline(always)]
    fn prefetch_pending(&mut self, problem: &impl Problem<State = S>) {
        for child in &mut self.pending {
            child.key = Nodes::<S, A, C>::key(problem, &child.state);
            self.nodes.prefetch_slot(problem, child.key);
        }
        if self.full_batch() > 1 {
            self.pending.iter().for_each(|child| self.nodes.prefetch_match(problem, child.key));
        }
    }

    /// The one place where a child is judged. Returns `false` if `each` discarded the rest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn relax_keyed<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        mut each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<bool, SearchError> {
        let (wants_all, mut is_last) = (self.wants_all(monitor), false);
        let mut estimates = 0;
        self.generated_when_relaxed = monitor.generated();
        let mut buffer = mem::take(&mut self.pending);
        // Each is judged where it lies. Copying one that was just written stalls the processor.
        let mut rest = buffer.drain(..);
        while !is_last && let Some(pending) = rest.as_slice().first() {
            let Pending { parent, ref action, ref state, g, key } = *pending;
            let slot = self.slot(problem, key, state)?;
            let known = slot.node.map(|node| self.known(node));
            if known.is_some_and(|known| !g.improves_on(known.g)) && !wants_all {
                rest.next();
                continue;
            }

            if self.is_informed {
                monitor.check_sometimes(&mut estimates)?;
            }
            let h =
                heuristic.estimate_child(problem, self.state(parent.node), parent.h, action, state);
            let mut outcome = judge(known, g, h);
            if outcome != Outcome::Duplicate && !monitor.admit(g, h)? {
                outcome = Outcome::Dropped;
            }
            let (arrival, fresh) = (Some((parent.node, action)), self.len() as NodeId);
            let mut child = Child { state, arrival, g, h, known, fresh, outcome, is_last };
            if child.is_kept() || (outcome == Outcome::Duplicate && self.shows_duplicates) {
                each(&mut child)?;
                (outcome, is_last) = (child.outcome, child.is_last);
            }
            let Some(pending) = rest.next() else { break };
            if outcome == Outcome::New && !self.nodes.is_full() && !monitor.is_observed() {
                let node = Node::new(pending.state, g, parent.node);
                self.add(problem, slot, node, Some(pending.action), h)?;
            } else {
                self.settle(problem, pending, slot, h, outcome, monitor)?;
            }
        }
        drop(rest);
        self.pending = buffer;
        Ok(!is_last)
    }

    /// Does to a child what was decided, and reports it.
    #[inline(never)]
    fn settle(
        &mut self,
        problem: &impl Problem<State = S>,
        Pending { parent, action, state, g, key }: Pending<S, A, C>,
        mut slot: Slot,
        h: C,
        outcome: Outcome,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        if matches!(outcome, Outcome::New | Outcome::Reopened) && self.nodes.is_full() {
            self.make_room(problem, monitor)?;
            slot = self.slot(problem, key, &state)?;
        }
        monitor.report_child(self.state(parent.node), &action, &state, g, self.shown(h), outcome);
        match (outcome, slot.node) {
            (Outcome::Duplicate | Outcome::Dropped, _) => {}
            (Outcome::Improved, Some(node)) => {
                self.nodes.reroute(node, parent.node, Some(action), g)
            }
            _ => self.add(problem, slot, Node::new(state, g, parent.node), Some(action), h)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        problem: &impl Problem<State = S>,
        slot: Slot,
        node: Node<S, C>,
        action: Option<A>,
        h: C,
    ) -> Result<(), SearchError> {
        let id = self.len() as NodeId;
        self.nodes.add(problem, slot, node, action)?;
        self.open += 1;
        if h < self.closest.h {
            self.closest = Queued { node: id, h };
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn slot(
        &self,
        problem: &impl Problem,
        key: u64,
        state: &S,
    ) -> Result<Slot, SearchError> {
        self.nodes.find(problem, key, state).ok_or_else(|| self.nodes.bad_index(key))
    }

    #[inline(always)]
    pub(super) fn known(&self, id: NodeId) -> Known<C> {
        let node = self.nodes.get(id);
        Known { node: id, g: node.g, is_closed: node.is_closed() }
    }

    #[inline(always)]
    fn shown(&self, h: C) -> Option<C> {
        self.is_informed.then_some(h)
    }

    #[inline(always)]
    fn wants_all(&self, monitor: &SearchMonitor<'_, S, A, C>) -> bool {
        self.shows_duplicates | monitor.is_observed()
    }

    fn reset(
        &mut self,
        problem: &impl Problem<State = S>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        self.pending.clear();
        self.last_expanded = None;
        (self.open, self.closest.h, self.thresholds) = (0, C::INFINITY, monitor.thresholds());
        let outside = self.all_bytes() - self.nodes.bytes();
        let allow = |bytes: usize| monitor.report_memory(bytes.saturating_add(outside));
        self.nodes.reset(problem, self.thresholds.first_slots, allow)
    }

    #[inline(never)]
    pub(super) fn make_room(
        &mut self,
        problem: &impl Problem,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        if !self.nodes.is_full() {
            return Ok(());
        }
        let outside = self.all_bytes() - self.nodes.bytes();
        self.nodes.grow(problem, &mut |bytes| {
            monitor.report_memory(bytes.saturating_add(outside))?;
            monitor.check()
        })
    }
}

/// What a path of cost `g` is to a search for cheapest paths.
#[inline(always)]
pub(super) fn judge<C: Cost>(known: Option<Known<C>>, g: C, h: C) -> Outcome {
    let is_better = |known: Known<C>| match (g.try_add(h), known.g.try_add(h)) {
        // An open list cannot order a gain that is noise beside `g + h`, so reopening for one
        // could go on without end.
        (Some(new), Some(old)) if known.is_closed => g.improves_on(known.g) && new.improves_on(old),
        _ => g.improves_on(known.g),
    };
    if known.is_none_or(is_better) { if_kept(known) } else { Outcome::Duplicate }
}
