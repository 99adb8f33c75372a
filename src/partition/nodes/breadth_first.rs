//! Breadth-first search over partitions. No partition begins a layer until all have finished the
//! previous one.

use super::onward::generate;
use super::partition::{Address, Message, Nodes, Partition, Partitioned, message};
use super::sender::Sender;
use super::status::{Overview, Status};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::{Estimates, NodeId, Successors};

/// Expands nodes in the order they came, so the space is its own queue.
pub(crate) struct BfsPartition<'a, P: Problem, O> {
    sender: Sender<'a, P, O>,
    nodes: Nodes<P>,
    /// Where the layer that is being expanded ends.
    layer_end: usize,
    /// The layer at this depth is expanded only to learn whether anything lies beyond it.
    max_depth: usize,
    goal: Option<(P::Cost, Address)>,
}

impl<'a, P: Problem, O> BfsPartition<'a, P, O> {
    /// Looks for goals up to `max_depth` steps beyond the first open nodes, which must be one layer.
    pub(crate) fn new(sender: Sender<'a, P, O>, max_depth: usize) -> Self {
        Self { sender, nodes: Nodes::<P>::default(), layer_end: 0, max_depth, goal: None }
    }
}

impl<P: Problem, O: FnMut(&P::State, u64) -> usize> Partition<P> for BfsPartition<'_, P, O> {
    const IS_INFORMED: bool = false;

    fn nodes(&self) -> &Nodes<P> {
        &self.nodes
    }

    fn nodes_mut(&mut self) -> (&Partitioned<'_, P>, &mut Nodes<P>) {
        (&self.sender.partitioned, &mut self.nodes)
    }

    #[inline]
    fn receive(
        &mut self,
        messages: &mut Vec<Message<P>>,
        all: &Overview<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { sender: Sender { partitioned, .. }, nodes, goal, .. } = self;
        let (is_too_deep, mut messages) = (all.layers > self.max_depth, messages.drain(..));
        monitor.unobserved(|monitor| {
            while goal.is_none() && partitioned.load(&mut messages, nodes, monitor)? {
                let mode = (Estimates::NONE, Successors::Cheaper);
                nodes.relax(partitioned, mode, monitor, |child| {
                    if child.outcome() != Outcome::New {
                        child.skip();
                    } else if is_too_deep {
                        return Err(StopReason::Depth.into());
                    } else if partitioned.is_goal(child.state()) {
                        let address = Address { partition: partitioned.index, node: child.node() };
                        *goal = Some((child.g(), address));
                        child.discard_rest();
                    }
                    Ok(())
                })?;
            }
            monitor.report_size(nodes.open_len(), nodes.len());
            Ok(())
        })
    }

    #[inline]
    fn expand(
        &mut self,
        buffers: &mut [Vec<Message<P>>],
        all: &Overview<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Status<P::Cost>, SearchError> {
        let Self { sender, nodes, layer_end, goal, .. } = self;
        if goal.is_some() {
            return Ok(Status { goal: *goal, is_solved: true, ..Status::IDLE });
        }
        monitor.raise_rounded_sums(all.last.rounded_sums);
        if all.last.waiting == 0 {
            *layer_end = nodes.len();
        }
        let mut next = nodes.len() - nodes.open_len();
        let end = (next + monitor.thresholds().round).min(*layer_end);
        while next < end && !sender.is_full() {
            let (problem, node) = (sender.partitioned.problem, next as NodeId);
            let parent = Address { partition: sender.partitioned.index, node };
            generate(
                problem,
                (nodes, node),
                monitor,
                #[inline(always)]
                |action, state, g| {
                    sender.send(message(state, (g, Cost::ZERO), (parent, Some(action))), buffers)
                },
            )?;
            nodes.close(node);
            next += 1;
        }
        nodes.set_other_bytes(sender.bytes());
        monitor.unobserved(|monitor| nodes.report_memory(monitor))?;
        Ok(Status {
            work: sender.finish(buffers) + nodes.open_len() as u64,
            waiting: layer_end.saturating_sub(next) as u64,
            rounded_sums: monitor.rounded_sums(),
            ..Status::IDLE
        })
    }
}
