//! Hash-distributed A* (Kishimoto, Fukunaga and Botea 2013), in rounds.
//!
//! Each partition expands its own best nodes, which need not be the best of all. So a node may be
//! reopened, and a goal counts only once no partition has a node that could lead to a cheaper one.

use super::onward::generate;
use super::partition::{Address, Message, Nodes, Partition, Partitioned, message};
use super::sender::Sender;
use super::status::{Overview, Status};
use crate::cost::{self, Cost, Incumbent};
use crate::error::SearchError;
use crate::heuristic::{Heuristic, Zero};
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::{BestFirst, ByF, Popped};

/// A *dive* is a series of rounds in which the best node's estimate falls. After this many such
/// rounds, the search assumes that it is approaching a goal, and expands only the best nodes.
const LONG_DIVE: usize = 64;

type Search<'a, P> = BestFirst<Box<Partitioned<'a, P>>, Zero, ByF>;

pub(crate) struct AStarPartition<'a, P: Problem, H, O> {
    sender: Sender<'a, P, O>,
    heuristic: &'a H,
    search: Search<'a, P>,
    /// The children that `successors` emitted. The heuristic runs afterwards, since it may need
    /// something that `successors` has borrowed or locked.
    children: Vec<(P::Action, P::State, P::Cost)>,
    /// The best message of a dive. It is relaxed last, since ties go to the newest node.
    held: Vec<Message<P>>,
    speculation: Speculation<P::Cost>,
}

/// Limits the expansions above the lowest `g + h` of all partitions, which may prove needless.
struct Speculation<C> {
    left: usize,
    /// The highest `g + h` expanded so far.
    highest: C,
    /// More such expansions are allowed once the lowest `g + h` reaches this value, which shows
    /// that the earlier ones were needed.
    renewal: C,
}

/// How many nodes a partition expands in a round, if each has about `open` waiting.
///
/// The last dive to the goal takes a round for each step, and what else those rounds expand is
/// wasted, so a round is a small part of the search. But it must also be worth an exchange.
fn quota(open: usize, most: usize) -> usize {
    (open / 512).max((open / 8).min(256)).clamp(1, most)
}

impl<'a, P: Problem, H: Heuristic<P>, O: FnMut(&P::State, u64) -> usize>
    AStarPartition<'a, P, H, O>
{
    pub(crate) fn new(sender: Sender<'a, P, O>, heuristic: &'a H) -> Self {
        let search = BestFirst::empty(Box::new(Partitioned { ..sender.partitioned }), Zero, ByF);
        let speculation = Speculation { left: 0, highest: Cost::ZERO, renewal: Cost::ZERO };
        Self { sender, heuristic, search, children: Vec::new(), held: Vec::new(), speculation }
    }

    #[inline]
    fn relax(
        search: &mut Search<'a, P>,
        messages: &mut Vec<Message<P>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let mut messages = messages.drain(..);
        monitor.unobserved(|monitor| {
            while search.problem.load(&mut messages, &mut search.space, monitor)? {
                search.relax_given(monitor)?;
            }
            monitor.report_size(search.space.open_len(), search.space.len());
            Ok(())
        })
    }

    /// Tests or expands the next node, and records a goal or the best child in `own`.
    #[inline]
    fn visit_next(
        &mut self,
        buffers: &mut [Vec<Message<P>>],
        own: &mut Status<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Self { sender, heuristic, search, children, .. } = self;
        let is_first = search.rest_of_batch().is_empty();
        let next = monitor.unobserved(|monitor| search.next_node(monitor))?;
        let Popped { node, h: parent_h, .. } = next.expect("a node is open");
        if is_first {
            search.batch().for_each(|tie| search.space.prefetch_arrival(tie.node));
        }
        let Partitioned { problem, index: partition } = sender.partitioned;
        let (parent, g) = (search.space.state(node), search.space.g(node));
        let address = Address { partition, node };
        if problem.is_goal(parent) {
            own.goal = Address::cheaper(own.goal, Some((g, address)));
            return Ok(());
        }
        if monitor.is_observed() {
            let each = |action, state, g| children.push((action, state, g));
            monitor.expand(problem, parent, g, Some(parent_h), each)?;
        } else {
            generate(
                problem,
                (&search.space, node),
                monitor,
                #[inline(always)]
                |action, state, g| children.push((action, state, g)),
            )?;
        }
        for (action, state, g) in children.drain(..) {
            monitor.check()?;
            let h = heuristic.estimate_child(problem, parent, parent_h, &action, &state);
            monitor.report_estimates(1);
            let (f, (least_f, least_h)) = (g.add_or_bound(h), own.first);
            // Half of all children tie on `f`, so a branch on that alone could not be predicted.
            if (f < least_f) | (f == least_f) & (h < least_h) {
                own.first = (f, h);
            }
            sender.send(message(state, (g, h), (address, Some(action))), buffers);
        }
        if sender.is_full() { self.report_memory(monitor) } else { Ok(()) }
    }

    #[inline]
    fn report_memory(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        self.search.space.set_other_bytes(self.sender.bytes());
        monitor.update_memory(self.search.bytes() + self.sender.bytes())
    }
}

impl<P: Problem, H: Heuristic<P>, O: FnMut(&P::State, u64) -> usize> Partition<P>
    for AStarPartition<'_, P, H, O>
{
    #[cfg(feature = "parallel")]
    const IS_INFORMED: bool = true;

    fn nodes(&self) -> &Nodes<P> {
        &self.search.space
    }

    #[cfg(feature = "parallel")]
    fn nodes_mut(&mut self) -> (&Partitioned<'_, P>, &mut Nodes<P>) {
        (&self.sender.partitioned, &mut self.search.space)
    }

    #[inline]
    fn receive(
        &mut self,
        messages: &mut Vec<Message<P>>,
        all: &Overview<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        monitor.raise_rounded_sums(all.last.rounded_sums);
        let (f, h) = all.last.first;
        let is_first = |it: &Message<P>| it.parent.h == h && it.g.add_or_bound(h) == f;
        if all.falls > 0
            && let Some(index) = messages.iter().position(is_first)
        {
            self.held.push(messages.swap_remove(index));
        }
        Self::relax(&mut self.search, messages, monitor)
    }

    #[inline]
    fn expand(
        &mut self,
        buffers: &mut [Vec<Message<P>>],
        all: &Overview<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Status<P::Cost>, SearchError> {
        if !self.held.is_empty() {
            Self::relax(&mut self.search, &mut self.held, monitor)?;
        }
        let ((least_f, least_h), space) = (all.last.first, &self.search.space);
        let mut left = quota(all.last.waiting as usize / buffers.len(), monitor.thresholds().round);
        if least_f >= self.speculation.renewal {
            self.speculation.left = (space.len() - space.open_len()) / 8 + 4 * left;
            self.speculation.renewal = self.speculation.highest;
        }

        let mut own = Status { goal: all.last.goal, ..Status::IDLE };
        while let Some((f, h)) = monitor.unobserved(|monitor| self.search.peek(monitor))? {
            let cost = own.goal.map(|(cost, _)| cost);
            if !(Incumbent { cost, rounded_sums: monitor.rounded_sums() }).is_beaten_by(f) {
                break;
            }
            let is_wanted = match all.falls >= LONG_DIVE {
                true => (f, h) <= (least_f, least_h),
                false => f <= least_f || self.speculation.left > 0,
            };
            if !is_wanted || left == 0 || self.sender.is_full() {
                own = own.merge(Status { work: 1, first: (f, h), ..Status::IDLE });
                break;
            }
            // The nodes of a batch are closed already, so a round cannot end within one.
            let mut visited = 0;
            while visited == 0 || !self.search.rest_of_batch().is_empty() {
                self.visit_next(buffers, &mut own, monitor)?;
                visited += 1;
            }
            left = left.saturating_sub(visited);
            if f > least_f {
                self.speculation.left = self.speculation.left.saturating_sub(visited);
                self.speculation.highest = cost::max(self.speculation.highest, f);
            }
        }
        self.report_memory(monitor)?;
        own.work += self.sender.finish(buffers);
        let waiting = self.search.space.open_len() as u64;
        Ok(Status { waiting, rounded_sums: monitor.rounded_sums(), ..own })
    }
}
