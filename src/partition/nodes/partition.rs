//! The nodes of the states that one partition owns.

use std::hash::Hash;
use std::vec::Drain;

use super::status::{Overview, Status};
use crate::cost::Cost;
use crate::error::{ProblemError, SearchError};
use crate::open::{NodeId, Queued};
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::{Estimates, Pending, SearchSpace, hash};

/// Where a node is, among all partitions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) partition: u16,
    pub(crate) node: NodeId,
}

impl Address {
    /// The parent of a node that the partitions began with.
    pub(crate) const NONE: Self = Self { partition: u16::MAX, node: 0 };

    /// The node with the lower cost, or the left one if they tie.
    #[inline]
    pub(crate) fn cheaper<C: Cost>(
        left: Option<(C, Self)>,
        right: Option<(C, Self)>,
    ) -> Option<(C, Self)> {
        right.filter(|right| left.is_none_or(|left| right.0 < left.0)).or(left)
    }
}

/// What a partition stores in place of an action. The node's link is its parent's id in `partition`.
#[derive(Clone)]
pub(crate) struct Arrival<A> {
    pub(crate) partition: u16,
    /// The action is not sent between ranks, so a solution's actions are found by replaying its
    /// path.
    pub(super) action: Option<A>,
}

/// A child on its way to its owner.
pub(crate) type Message<P> =
    Pending<<P as Problem>::State, Arrival<<P as Problem>::Action>, <P as Problem>::Cost>;

pub(super) type Nodes<P> =
    SearchSpace<<P as Problem>::State, Arrival<<P as Problem>::Action>, <P as Problem>::Cost>;

#[inline]
pub(crate) fn message<S: std::hash::Hash, A, C>(
    state: S,
    (g, h): (C, C),
    (Address { partition, node }, action): (Address, Option<A>),
) -> Pending<S, Arrival<A>, C> {
    let (key, action) = (hash(&state), Arrival { partition, action });
    Pending { state, action, g, parent: Queued { node, h }, key }
}

/// One partition of a search. In each round it receives its messages, and then expands some nodes.
pub(crate) trait Partition<P: Problem> {
    /// Whether it has estimates, and so a lower bound and a closest node.
    #[cfg(feature = "parallel")]
    const IS_INFORMED: bool;

    fn nodes(&self) -> &Nodes<P>;

    #[cfg(feature = "parallel")]
    fn nodes_mut(&mut self) -> (&Partitioned<'_, P>, &mut Nodes<P>);

    /// Relaxes and removes `messages`.
    fn receive(
        &mut self,
        messages: &mut Vec<Message<P>>,
        all: &Overview<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError>;

    /// Expands this round's nodes, and adds each child to the buffer of its owner.
    fn expand(
        &mut self,
        buffers: &mut [Vec<Message<P>>],
        all: &Overview<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Status<P::Cost>, SearchError>;

    /// Adds nodes that have been expanded elsewhere. They must come before all others.
    #[cfg(feature = "parallel")]
    fn add_closed(
        &mut self,
        messages: &mut Vec<Message<P>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (problem, nodes) = self.nodes_mut();
        let (first, mut messages) = (nodes.len() as NodeId, messages.drain(..));
        let mode = (Estimates::NONE, crate::space::Successors::Cheaper);
        monitor.unobserved(|monitor| {
            while problem.load(&mut messages, nodes, monitor)? {
                nodes.relax(problem, mode, monitor, |_| Ok(()))?;
            }
            (first..nodes.len() as NodeId).for_each(|node| _ = nodes.close(node));
            nodes.report_memory(monitor)
        })
    }

    /// Enlarges the index now, if `expected` nodes would fill it.
    #[cfg(feature = "parallel")]
    fn reserve(
        &mut self,
        expected: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (problem, nodes) = self.nodes_mut();
        monitor.unobserved(|monitor| nodes.grow(problem, expected, monitor))
    }

    /// The state of `node`, and where its parent is.
    #[inline]
    fn step<'a>(&'a self, node: NodeId) -> (&'a P::State, Address)
    where
        P: 'a,
    {
        let (parent, &Arrival { partition, .. }) =
            self.nodes().arrival(node).expect("all nodes come in messages");
        (self.nodes().state(node), Address { partition, node: parent })
    }

    /// The node with the lowest estimate, if this is partition number `index`.
    fn closest(&self, index: usize) -> Option<(P::Cost, Address)> {
        let Queued { node, h } = self.nodes().closest()?;
        Some((h, Address { partition: index as u16, node }))
    }
}

/// The problem as one partition stores it. There is no dense index, since every partition would
/// have to hold its whole array.
pub(crate) struct Partitioned<'a, P> {
    pub(super) problem: &'a P,
    pub(super) index: u16,
}

impl<P: Problem> Partitioned<'_, P> {
    /// Moves the next few `messages` to the buffer of `nodes`, and returns whether there were any.
    #[inline]
    pub(super) fn load(
        &self,
        messages: &mut Drain<'_, Message<P>>,
        nodes: &mut Nodes<P>,
        monitor: &mut Monitor<'_, Self>,
    ) -> Result<bool, SearchError> {
        /// The index slots of this many messages are fetched together.
        const AT_ONCE: usize = 128;
        if messages.len() == 0 {
            return Ok(false);
        }
        if nodes.is_empty() {
            nodes.add_starts(Vec::new(), self, Estimates::NONE, monitor, |_| Ok(()))?;
        }
        nodes.pending.extend(messages, AT_ONCE)?;
        Ok(true)
    }
}

impl<P: Problem> Problem for Partitioned<'_, P> {
    type State = P::State;
    type Action = Arrival<P::Action>;
    type Cost = P::Cost;

    fn starts(&self) -> Vec<P::State> {
        self.problem.starts()
    }
    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        self.problem.failure()
    }
    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
    }
    fn successors(&self, state: &P::State, mut emit: impl FnMut(Self::Action, P::State, P::Cost)) {
        let arrival = |action| Arrival { partition: self.index, action: Some(action) };
        self.problem.successors(state, |action, child, cost| emit(arrival(action), child, cost));
    }
    #[inline(always)]
    fn dominance_key(&self, state: &P::State) -> Option<impl Hash> {
        self.problem.dominance_key(state)
    }
    #[inline]
    fn dominates(&self, state: &P::State, other: &P::State) -> bool {
        self.problem.dominates(state, other)
    }
    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.problem.heap_bytes(state)
    }
}
