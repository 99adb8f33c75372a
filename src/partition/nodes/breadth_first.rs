//! Breadth-first search over partitions. None begins a layer until all have finished the last.

use super::message::{Message, Standing};
use super::partition::Partition;
use super::search::Rounds;
use crate::cost::Cost;
use crate::error::StopReason;
use crate::heuristic::Heuristic;
use crate::open::Queued;
use crate::outcome::Outcome;
use crate::partition::exchange::Note;
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::NodeId;

/// Expands nodes in the order they came, so the space is its own queue.
pub(crate) struct Layered {
    /// Where the layer that is being expanded ends.
    layer_end: usize,
    /// How many more layers may be expanded. The last is, only to learn whether anything is beyond.
    layers_left: usize,
}

impl Layered {
    /// Looks for goals up to `steps` beyond the open seeds, which must be one whole layer.
    pub(crate) fn new(steps: usize) -> Self {
        Self { layer_end: 0, layers_left: steps.saturating_add(1) }
    }
}

impl<P: Problem> Rounds<P> for Layered {
    const IS_INFORMED: bool = false;

    fn round<H: Heuristic<P>, O: FnMut(&P::State) -> usize>(
        &mut self,
        partition: &mut Partition<'_, P, H, O>,
        mail: &mut [Vec<Message<P>>],
        all: &Standing<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Note<Standing<P::Cost>> {
        let (problem, is_at_bound, mut goal) = (partition.problem, self.layers_left == 0, None);
        partition.receive(
            mail,
            monitor,
            #[inline(always)]
            |child| {
                if child.outcome() != Outcome::New {
                    child.skip();
                } else if is_at_bound {
                    return Err(StopReason::Depth.into());
                } else if goal.is_none() && problem.is_goal(child.state()) {
                    goal = Some((child.g(), child.node()));
                }
                Ok(())
            },
        )?;
        if let Some((g, node)) = goal {
            let best = Some((g, partition.address(node)));
            return Ok(Standing { is_settled: true, best, ..Standing::default() });
        }
        if all.waiting == 0 {
            self.layer_end = partition.space.len();
            self.layers_left = self.layers_left.saturating_sub(1);
        }

        let first = partition.space.len() - partition.space.open_len();
        let (mut next, end) = (first, self.layer_end.min(first + monitor.thresholds().round));
        while next < end && !partition.is_mail_full() {
            partition.space.close(next as NodeId);
            partition.expand(Queued { node: next as NodeId, h: Cost::ZERO }, mail, monitor)?;
            next += 1;
        }
        partition.report_memory(mail, 0, monitor)?;
        let waiting = (self.layer_end - next) as u64;
        Ok(Standing { is_active: next > first, waiting, ..Standing::default() })
    }
}
