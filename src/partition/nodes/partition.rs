//! The nodes of the states that one partition owns.

use super::message::{Address, Message};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::{Heuristic, Zero};
use crate::open::Queued;
use crate::outcome::Outcome;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::{Child, Foreign, NodeId, SearchSpace};

/// The nodes that a partition begins with. Their origin is [`Address::NONE`].
pub(crate) struct Seeds<P: Problem> {
    pub(crate) closed: Vec<Message<P>>,
    pub(crate) open: Vec<Message<P>>,
}

pub(crate) struct Partition<'a, P: Problem, H, O> {
    pub(super) problem: &'a P,
    heuristic: &'a H,
    /// Gives the partition that owns a state.
    owner: O,
    pub(super) index: usize,
    pub(super) count: usize,
    pub(super) space: SearchSpace<P::State, P::Action, P::Cost>,
    /// By node.
    pub(super) parents: Block<Address>,
    /// What `successors` emitted. The heuristic may need what that holds, so it runs afterwards.
    children: Vec<(P::Action, P::State, P::Cost)>,
    /// The children that this round has made, and the memory that they own.
    sent: usize,
    sent_bytes: usize,
}

impl<'a, P: Problem, H: Heuristic<P>, O: FnMut(&P::State) -> usize> Partition<'a, P, H, O> {
    /// A round ends at this many children, however few nodes they came from.
    const MOST_SENT: usize = 1 << 16;

    /// Partition number `index` of `count`.
    pub(crate) fn new(
        problem: &'a P,
        heuristic: &'a H,
        owner: O,
        index: usize,
        count: usize,
    ) -> Self {
        let (space, parents, children, sent, sent_bytes) = Default::default();
        Self { problem, heuristic, owner, index, count, space, parents, children, sent, sent_bytes }
    }

    pub(super) fn address(&self, node: NodeId) -> Address {
        Address { partition: self.index as u16, node }
    }

    /// Fills the space with nodes that have been expanded elsewhere.
    pub(super) fn begin(
        &mut self,
        closed: Vec<Message<P>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        self.space.start_from(Vec::new(), &Hashed(self.problem), &Zero, monitor, |_| Ok(()))?;
        self.receive(&mut [closed], monitor, |_| Ok(()))?;
        (0..self.space.len() as NodeId).for_each(|node| _ = self.space.close(node));
        Ok(())
    }

    /// Relaxes the children in `mail`, and calls `each` for those that are new or cheaper.
    #[inline]
    pub(super) fn receive(
        &mut self,
        mail: &mut [Vec<Message<P>>],
        monitor: &mut Monitor<'_, P>,
        mut each: impl FnMut(&mut Child<'_, P::State, P::Action, P::Cost>) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let parents = &mut self.parents;
        for children in mail {
            self.space.adopt(
                &Hashed(self.problem),
                children,
                monitor,
                #[inline(always)]
                |child, &parent| {
                    each(child)?;
                    match child.outcome() {
                        Outcome::New | Outcome::Reopened => parents.push(parent)?,
                        Outcome::Improved => parents[child.node() as usize] = parent,
                        _ => {}
                    }
                    Ok(())
                },
            )?;
        }
        (self.sent, self.sent_bytes) = (0, 0);
        monitor.report_size(self.space.open_len(), self.space.len());
        Ok(())
    }

    /// Expands a node, and puts each child in the mail for its owner.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        Queued { node, h: parent_h }: Queued<P::Cost>,
        mail: &mut [Vec<Message<P>>],
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (problem, origin) = (self.problem, self.address(node));
        let (parent, g) = (self.space.state(node), self.space.g(node));
        let children = &mut self.children;
        monitor.expand(
            problem,
            parent,
            g,
            None,
            #[inline(always)]
            |action, state, g| children.push((action, state, g)),
        )?;
        let mut estimates = 0;
        for (action, state, g) in children.drain(..) {
            monitor.check_sometimes(&mut estimates)?;
            let h = self.heuristic.estimate_child(problem, parent, parent_h, &action, &state);
            self.sent += 1;
            self.sent_bytes += problem.heap_bytes(&state);
            mail[(self.owner)(&state)].push(Foreign { state, action: Some(action), g, h, origin });
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn is_mail_full(&self) -> bool {
        self.sent >= Self::MOST_SENT || self.sent_bytes >= Self::MOST_SENT * 64
    }

    /// Reports this partition's memory with that of its mail, and `more`.
    pub(super) fn report_memory(
        &mut self,
        mail: &[Vec<Message<P>>],
        more: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let mail = mail.iter().map(Vec::capacity).sum::<usize>() * size_of::<Message<P>>();
        self.space.set_other_bytes(self.parents.bytes() + mail + self.sent_bytes + more);
        self.space.report_memory(monitor)
    }

    /// A message that tells the state of `node`, and where its parent is.
    pub(super) fn describe(&self, node: NodeId) -> Message<P> {
        let (state, origin) = (self.space.state(node).clone(), self.parents[node as usize]);
        Foreign { state, action: None, g: P::Cost::ZERO, h: P::Cost::ZERO, origin }
    }
}

/// A problem without its dense index, whose whole array every partition would have to hold.
struct Hashed<'a, P>(&'a P);

impl<P: Problem> Problem for Hashed<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn starts(&self) -> Vec<P::State> {
        self.0.starts()
    }
    fn is_goal(&self, state: &P::State) -> bool {
        self.0.is_goal(state)
    }
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State, P::Cost)) {
        self.0.successors(state, emit);
    }
    #[inline(always)]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.0.heap_bytes(state)
    }
}
