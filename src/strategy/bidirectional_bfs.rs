//! Breadth-first search from both ends.

use super::engine::{BATCH, Backward, Direction, Forward, Meeting, Side, SideChild, Step};
use crate::store::NodeId;
use crate::{Monitor, Outcome, Problem, Reversible, SearchResult, SearchStrategy, StopReason};

/// Breadth-first search from the starts and from the goals, until the two meet. The side with
/// fewer open states takes the next layer.
///
/// - Finds the **fewest steps**, so it is optimal when all steps cost the same.
/// - **Complete**, and ends as soon as either side has no states left.
/// - **Memory** for every state it has seen: often near the square root of what
///   [`Bfs`](crate::Bfs) sees.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle};
/// use statewalk::{BidirectionalBfs, Search};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let report = Search::new(&puzzle).run(BidirectionalBfs::new());
/// assert_eq!(report.result?.cost(), 31);
/// assert!(report.stats.expanded < 181_440 / 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct BidirectionalBfs {
    max_depth: Option<usize>,
}

impl BidirectionalBfs {
    /// Bidirectional breadth-first search with no depth bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps, both halves together.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }
}

impl<P: Reversible> SearchStrategy<P> for BidirectionalBfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let starts = monitor.starts(problem)?;
        let reversed = problem.reversed();
        let mut forward = Layers::<P, Forward>::new(problem, problem, starts, monitor, 0)?;
        let (goals, bytes) = (reversed.starts(), forward.side.graph.bytes());
        let mut backward = Layers::<P, Backward>::new(problem, &reversed, goals, monitor, bytes)?;
        forward.account(&backward, monitor)?;

        // If any start is a goal, it is the only one.
        let mut meeting = None;
        if forward.open() > 0
            && let Some(goal) = backward.side.find(&forward.side.graph.node(0).state)?
        {
            meeting = Meeting::new(monitor, (&forward.side, 0), (&backward.side, goal))?;
        }
        // No solution has `depth` steps or fewer, so any that the next layer finds is shortest.
        let mut depth = 0;
        loop {
            if let Some(meeting) = meeting {
                return meeting.join(&forward.side, &backward.side, monitor);
            }
            if forward.open() == 0 || backward.open() == 0 {
                return Err(monitor.exhausted());
            }
            let is_last = self.max_depth == Some(depth);
            meeting = if forward.open() <= backward.open() {
                forward.expand_layer(&backward, is_last, monitor)?
            } else {
                backward.expand_layer(&forward, is_last, monitor)?
            };
            depth += 1;
        }
    }
}

/// One side's search. Nodes are expanded in the order they were added, so the arena is the queue.
struct Layers<'a, P: Problem, D: Direction<P>> {
    side: Side<'a, P, D>,
    /// The next node to expand.
    next: usize,
    children: Vec<SideChild<P, D>>,
}

impl<'a, P: Problem, D: Direction<P>> Layers<'a, P, D> {
    fn new(
        problem: &'a P,
        steps: &'a D::Problem,
        roots: Vec<P::State>,
        monitor: &mut Monitor<'_, P>,
        other_bytes: usize,
    ) -> Step<Self> {
        let mut side = Side::new(problem, steps, monitor, other_bytes)?;
        for root in roots {
            side.add_root(monitor, root, None, other_bytes)?;
        }
        Ok(Self { side, next: 0, children: Vec::new() })
    }

    fn open(&self) -> usize {
        self.side.graph.len() - self.next
    }

    /// Expands the open nodes, or as many as it takes to meet `other`.
    fn expand_layer(
        &mut self,
        other: &Layers<'_, P, impl Direction<P>>,
        is_last: bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<Option<Meeting<P::Cost>>> {
        let layer_end = self.side.graph.len();
        while self.next < layer_end {
            let is_batched = self.side.graph.outgrows_cache();
            let batch_end = layer_end.min(self.next + if is_batched { BATCH } else { 1 });
            for node in self.next..batch_end {
                self.side.expand(monitor, node as NodeId, None, |child| {
                    other.side.graph.prefetch_slot(other.side.problem, child.key);
                    self.children.push(child);
                })?;
            }
            self.next = batch_end;
            if is_batched {
                self.children
                    .iter()
                    .for_each(|child| self.side.graph.prefetch_match(self.side.problem, child.key));
            }
            let meeting = self.place_children(&other.side, is_last, monitor)?;
            self.account(other, monitor)?;
            if meeting.is_some() {
                return Ok(meeting);
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn place_children(
        &mut self,
        other: &Side<'_, P, impl Direction<P>>,
        is_last: bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<Option<Meeting<P::Cost>>> {
        let (side, other_bytes) = (&mut self.side, other.graph.bytes());
        for child in self.children.drain(..) {
            side.make_room(monitor, other_bytes)?;
            let lookup = side.graph.find(side.problem, child.key, &child.state)?;
            if lookup.node.is_some() {
                side.report(monitor, &child, None, Outcome::Duplicate);
                continue;
            }
            if is_last {
                // The last layer is expanded only to learn whether anything lies beyond it.
                side.report(monitor, &child, None, Outcome::Dropped);
                return Err(StopReason::Depth.into());
            }
            side.report(monitor, &child, None, Outcome::New);
            let opposite = other.graph.find(other.problem, child.key, &child.state)?.node;
            let node = side.graph.add(side.problem, lookup, child)?;
            if let Some(opposite) = opposite
                && let Some(meeting) = Meeting::new(monitor, (side, node), (other, opposite))?
            {
                return Ok(Some(meeting));
            }
        }
        Ok(None)
    }

    fn account(
        &self,
        other: &Layers<'_, P, impl Direction<P>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Step<()> {
        let (graph, other_graph) = (&self.side.graph, &other.side.graph);
        monitor.report_size(self.open() + other.open(), graph.len() + other_graph.len());
        monitor.report_memory(graph.bytes() + other_graph.bytes())
    }
}
