//! Adding nodes: the starts, and the children of an expansion.
//!
//! An expansion has two halves. `generate` puts the children in a buffer.
//! `relax` then looks each one up and keeps it if it is new or cheaper. A large
//! search generates the children of several nodes before it relaxes them, so that the loads overlap.

use std::hash::Hash;

use super::child::Child;
use super::dominance::{Comparison, KeyType};
use super::nodes::{Node, Slot, key};
use super::search_space::SearchSpace;
use crate::cost::{Cost, is_cheaper};
use crate::error::SearchError;
use crate::heuristic::{Heuristic, Zero};
use crate::open::{NodeId, Queued};
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::{Event, SearchMonitor};

/// The nodes that a search still reads lie close together. So they miss the cache only once the
/// space is this many times the size at which the index misses it. Until then, it does not pay to
/// wait for the first children's slots in order to prefetch their nodes.
const NODES_OUTGROW_CACHE: usize = 16;
/// A child's node is prefetched this many lookups ahead, and its index slot three times as far ahead.
const AHEAD: usize = 12;

/// A child that waits to be relaxed.
///
/// The order of the fields keeps the compiler from reading several in one wide load, which would have
/// to wait for the narrow stores that wrote them.
#[repr(C)]
pub(crate) struct Pending<S, A, C> {
    pub(crate) state: S,
    pub(crate) action: A,
    /// Its state's [`key`].
    pub(crate) key: u64,
    pub(crate) g: C,
    /// Its parent, with the parent's estimate. With [`Estimates::Given`], the estimate is the
    /// child's own.
    pub(crate) parent: Queued<C>,
}

/// Where the estimates of children come from.
pub(crate) enum Estimates<'a, H> {
    /// The search has none, and tells its observer of none.
    Absent,
    From(&'a H),
    /// The same, but the space keeps them. All its nodes must be added in this way.
    Kept(&'a H),
    /// The strategy has worked them out already. The parents may lie in another space.
    Given,
}

// Deriving these would require them of the heuristic.
impl<H> Clone for Estimates<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H> Copy for Estimates<'_, H> {}

/// The variants without a heuristic, with the type parameter filled in.
impl Estimates<'_, Zero> {
    pub(crate) const NONE: Self = Self::Absent;
    pub(crate) const GIVEN: Self = Self::Given;
}

impl<'a, H> Estimates<'a, H> {
    #[inline]
    fn heuristic(self) -> Option<&'a H> {
        if let Self::From(it) | Self::Kept(it) = self { Some(it) } else { None }
    }

    /// The estimate as an observer sees it.
    #[inline]
    fn shown<C>(self, h: C) -> Option<C> {
        (!matches!(self, Self::Absent)).then_some(h)
    }
}

/// Which successors a strategy needs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Successors {
    /// Those that are new, or cheaper than the known path to their state.
    Cheaper,
    /// The same, among the [canonical](Problem::canonical_successors) ones. That suits only a search
    /// that keeps every cheaper child and seeks one cheapest path.
    Canonical,
    /// Those that are new, or cost no more than the known path. A search with an observer may see
    /// more expensive ones too.
    NoDearer,
    /// All of them, duplicates included.
    All,
}

impl Successors {
    /// Whether a child that costs `new` is of no use, if the known path to its state costs `old`.
    #[inline]
    fn excludes<C: Cost>(self, new: C, old: C, rounded_sums: u32) -> bool {
        match self {
            Self::Cheaper | Self::Canonical => !is_cheaper(new, old, rounded_sums),
            Self::NoDearer => old.is_below(new, rounded_sums),
            Self::All => false,
        }
    }
}

/// The heuristic and `each` are called only after `successors` has returned.
impl<S: Clone + Eq + Hash, A: Clone, C: Cost> SearchSpace<S, A, C> {
    /// Adds `starts` to an empty space, and calls `each` for those that are worth keeping.
    #[inline]
    pub(crate) fn add_starts<P: Problem<State = S, Cost = C>>(
        &mut self,
        starts: Vec<S>,
        problem: &P,
        estimates: Estimates<'_, impl Heuristic<P>>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
        mut each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let heuristic = estimates.heuristic();
        self.batch_from = monitor.thresholds().batch_from;
        self.grow(problem, self.len(), monitor)?;
        monitor.admit_starts(problem, heuristic, starts, |monitor, state, h| {
            let slot = self.nodes.find(problem, key(problem, &state), &state)?;
            let id = self.len() as NodeId;
            let mut start = Child::new(&state, C::ZERO, h, id);
            if slot.node.is_some() {
                return Ok(());
            }
            each(&mut start)?;
            if !start.is_kept() {
                return Ok(());
            }
            monitor.report_start(&state, estimates.shown(h));
            if let Estimates::Kept(_) = estimates {
                self.keep_estimate(problem, &state, h)?;
            }
            self.nodes.add(problem, slot, Node { state, g: C::ZERO, link: id }, None)?;
            self.count_open_node(problem, estimates.shown(h), monitor)
        })
    }

    /// The first half of an expansion: puts the children of `parent`, which is closed, in the buffer.
    #[inline]
    pub(crate) fn generate<P: Problem<State = S, Action = A, Cost = C>, H>(
        &mut self,
        problem: &P,
        parent: Queued<C>,
        (estimates, wanted): (Estimates<'_, H>, Successors),
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        // A step that is left out may be the one that a dominating state needs.
        let is_canonical =
            wanted == Successors::Canonical && !self.has_dominance(&KeyType::of(P::dominance_key));
        let Self { nodes, pending, .. } = self;
        let (node, earlier) = (nodes.get(parent.node), pending.len());
        monitor.begin_expansion(&node.state, node.g, estimates.shown(parent.h))?;

        let arrival = if is_canonical { nodes.action(parent.node) } else { None };
        // The step straight back is a duplicate, which is known without a lookup.
        let previous = &nodes.get(node.parent()).state;
        let keeps_all = wanted == Successors::All || monitor.is_observed();
        let mut pushed = Ok(());
        monitor.generate(
            problem,
            (&node.state, node.g),
            arrival,
            #[inline(always)]
            |action, state, g| {
                if state != *previous || keeps_all {
                    let key = key(problem, &state);
                    if let Err(reason) = pending.push(Pending { state, action, g, parent, key }) {
                        pushed = Err(reason);
                    }
                }
            },
        )?;
        if monitor.is_observed() {
            for Pending { state, action, g, .. } in &pending[earlier..] {
                monitor.notify(|| Event::Generated { parent: &node.state, action, state, g: *g });
            }
        }
        Ok(pushed?)
    }

    /// The second half of an expansion: empties the buffer, and calls `each` for every wanted child
    /// that is not a dead end and is within the cost bound. This is the only way that children are
    /// added.
    #[inline]
    pub(crate) fn relax<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        (estimates, wanted): (Estimates<'_, impl Heuristic<P>>, Successors),
        monitor: &mut SearchMonitor<'_, S, A, C>,
        mut each: impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        if self.is_large() {
            self.prefetch_pending(problem);
        }
        if let Estimates::Kept(heuristic) = estimates
            && heuristic.is_expensive()
        {
            self.estimate_pending(problem, heuristic, monitor)?;
        }
        let (is_observed, sums) = (monitor.is_observed(), monitor.rounded_sums());
        while let Some(child) = self.pending.take() {
            // Rebuilding it from its fields keeps the compiler from copying it in wide loads.
            let Pending { state, action, key, g, parent } = child;
            let child = Pending { state, action, key, g, parent };
            if self.pending.len() >= AHEAD {
                self.prefetch_ahead(problem);
            }
            let slot = self.nodes.find(problem, key, &child.state)?;
            match slot.node {
                // Most children are duplicates, and are simply dropped.
                Some(known) if wanted.excludes(g, self.g(known), sums) && !is_observed => {}
                _ => self.place(
                    problem,
                    (child, slot, is_observed),
                    (estimates, wanted),
                    monitor,
                    &mut each,
                )?,
            }
        }
        Ok(())
    }

    /// Estimates a child, shows it to the strategy, and keeps it unless the strategy discards it.
    #[inline(always)]
    fn place<P: Problem<State = S, Action = A, Cost = C>>(
        &mut self,
        problem: &P,
        (child, slot, is_observed): (Pending<S, A, C>, Slot, bool),
        (estimates, wanted): (Estimates<'_, impl Heuristic<P>>, Successors),
        monitor: &mut SearchMonitor<'_, S, A, C>,
        each: &mut impl FnMut(&mut Child<'_, S, A, C>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let (Pending { state, action, g, parent, key }, sums) = (child, monitor.rounded_sums());
        let key_type = KeyType::of(P::dominance_key);
        // A duplicate is not compared, so that an observer does not change what the fronts learn.
        let comparison = match slot.node {
            Some(known) if !is_cheaper(g, self.g(known), sums) => Comparison::default(),
            _ => self.compare(problem, &key_type, (&state, g), sums)?,
        };
        if comparison.is_dominated && !is_observed {
            return Ok(());
        }
        let h = match estimates {
            Estimates::Absent => C::ZERO,
            Estimates::Given => parent.h,
            Estimates::From(heuristic) | Estimates::Kept(heuristic) => {
                let is_kept = matches!(estimates, Estimates::Kept(_));
                if is_kept && let Some(h) = self.kept_estimate(slot.node, key, &state) {
                    h
                } else {
                    monitor.check()?;
                    // A child that is of no use is estimated only for the observer.
                    let is_useless = |known| wanted.excludes(g, self.g(known), sums);
                    let is_useless = comparison.is_dominated || slot.node.is_some_and(is_useless);
                    monitor.report_estimates((!is_useless).into());
                    let from = self.state(parent.node);
                    heuristic.estimate_child(problem, from, parent.h, &action, &state)
                }
            }
        };
        let mut child = Child::new(&state, g, h, self.len() as NodeId);
        (child.arrival, child.rounded_sums) = (Some((parent.node, &action)), sums);
        if sums > 0 {
            let parent_f = estimates.heuristic().map(|_| self.f(parent));
            child.f = self.rounding.child_f(child.f, parent_f, sums);
        }
        if let Some(node) = slot.node {
            let known = self.g(node);
            child.known = Some((node, known));
            (child.node, child.outcome) = match is_cheaper(g, known, sums) {
                true if !self.is_closed(node) => (node, Outcome::Improved),
                true if self.rounding.is_worth_reopening(g, known, h, sums) => {
                    (child.fresh, Outcome::Reopened)
                }
                _ => (node, Outcome::Duplicate),
            };
            child.is_often_reopened = child.is_kept() && 2 * self.reopened > self.len();
        }
        let is_informed = !matches!(estimates, Estimates::Absent);
        if child.is_kept() && (comparison.is_dominated || is_informed && !monitor.admit(g, h)?) {
            child.prune();
        } else if child.is_kept() || matches!(wanted, Successors::NoDearer | Successors::All) {
            each(&mut child)?;
        }

        let Child { node, outcome, discards_rest, .. } = child;
        if discards_rest {
            self.pending.clear();
        }
        if is_observed {
            let (parent, h) = (self.state(parent.node), estimates.shown(h));
            monitor.notify(|| Event::Placed {
                parent,
                action: &action,
                state: &state,
                g,
                h,
                outcome,
            });
        }
        let path = Node { state, g, link: parent.node };
        match outcome {
            Outcome::Duplicate | Outcome::Dropped => return Ok(()),
            _ if slot.node == Some(node) => self.nodes.replace(problem, node, path, action),
            _ => {
                if let Estimates::Kept(_) = estimates {
                    self.keep_estimate(problem, &path.state, h)?;
                }
                self.nodes.add(problem, slot, path, Some(action))?;
            }
        }
        self.enter(problem, &key_type, (node, comparison), sums)?;
        match outcome {
            Outcome::New => self.count_open_node(problem, estimates.shown(h), monitor),
            Outcome::Reopened => self.count_reopening(problem, (slot.node, node), monitor),
            _ => Ok(()),
        }
    }

    /// Starts loading what the lookups of the first waiting children will read.
    #[inline(never)]
    fn prefetch_pending(&self, problem: &impl Problem) {
        let first = |count: usize| &self.pending[..count.min(self.pending.len())];
        for child in first(3 * AHEAD) {
            self.nodes.prefetch_slot(problem, child.key);
        }
        if self.len() >= self.batch_from.saturating_mul(NODES_OUTGROW_CACHE) {
            for child in first(AHEAD) {
                self.nodes.prefetch_match(problem, child.key);
            }
        }
    }

    /// Prefetches for later children, so that their loads overlap the current lookup.
    #[inline]
    fn prefetch_ahead(&self, problem: &impl Problem) {
        self.nodes.prefetch_match(problem, self.pending[AHEAD - 1].key);
        if let Some(child) = self.pending.get(3 * AHEAD - 1) {
            self.nodes.prefetch_slot(problem, child.key);
        }
    }

    /// Counts the reopening of a state whose node was `old` and is now `new`.
    #[cold]
    fn count_reopening(
        &mut self,
        problem: &impl Problem<State = S>,
        (old, new): (Option<NodeId>, NodeId),
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        monitor.count_reopening();
        self.reopened += 1;
        match old.filter(|&old| old != new) {
            Some(old) => self.nodes.supersede(old),
            None => self.has_stale_paths = true,
        }
        self.count_open_node(problem, None, monitor)
    }

    /// Counts a node that was just opened, records whether it is the closest, and makes room for
    /// another.
    #[inline]
    fn count_open_node(
        &mut self,
        problem: &impl Problem<State = S>,
        h: Option<C>,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        self.open += 1;
        if let Some(h) = h.filter(|&h| h < self.closest.h) {
            self.closest = Queued { node: self.len() as NodeId - 1, h };
        }
        if self.nodes.is_full() { self.grow(problem, self.len(), monitor) } else { Ok(()) }
    }

    /// Makes room for more nodes, and enlarges the index if `expected` nodes would fill it.
    #[cold]
    pub(crate) fn grow(
        &mut self,
        problem: &impl Problem<State = S>,
        expected: usize,
        monitor: &mut SearchMonitor<'_, S, A, C>,
    ) -> Result<(), SearchError> {
        let (outside, is_first) = (self.all_bytes() - self.nodes.bytes(), self.is_empty());
        self.nodes.grow(problem, (expected, monitor.thresholds()), &mut |bytes| {
            // A start that is a goal is a solution under any limit.
            if is_first {
                return Ok(());
            }
            monitor.report_memory(bytes.saturating_add(outside))?;
            monitor.check()
        })
    }
}
