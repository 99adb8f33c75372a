//! Hash-distributed A* (Kishimoto, Fukunaga and Botea 2013), in rounds.
//!
//! Each partition expands its own best nodes, which need not be the best of all. So a node may be
//! reopened, and a goal counts only once no partition has a node that could lead to a cheaper one.

use super::message::{Message, Standing, least};
use super::partition::Partition;
use super::search::Rounds;
use crate::cost::{Cost, saturating_add};
use crate::heuristic::Heuristic;
use crate::open::{DefaultOpenList, OpenList, Queued};
use crate::partition::exchange::Note;
use crate::problem::Problem;
use crate::search::Monitor;

pub(crate) struct LowestF<C> {
    open: DefaultOpenList<C>,
    batch: Vec<Queued<C>>,
}

impl<C: Cost> LowestF<C> {
    pub(crate) fn new() -> Self {
        Self { open: DefaultOpenList::new(), batch: Vec::new() }
    }
}

/// How many nodes a partition expands in a round, if each has about `open` waiting.
///
/// The last dive to the goal takes a round for each step, and what else those rounds expand is
/// wasted, so a round is a small part of the search. But it must also be worth an exchange.
fn quota(open: usize, most: usize) -> usize {
    (open / 512).max((open / 8).min(256)).clamp(1, most)
}

impl<P: Problem> Rounds<P> for LowestF<P::Cost> {
    const IS_INFORMED: bool = true;

    fn round<H: Heuristic<P>, O: FnMut(&P::State) -> usize>(
        &mut self,
        partition: &mut Partition<'_, P, H, O>,
        mail: &mut [Vec<Message<P>>],
        all: &Standing<P::Cost>,
        monitor: &mut Monitor<'_, P>,
    ) -> Note<Standing<P::Cost>> {
        let Self { open, batch } = self;
        partition.receive(
            mail,
            monitor,
            #[inline(always)]
            |child| open.push(child.f(), child.queued()),
        )?;

        let mut own = Standing { best: all.best, ..Standing::default() };
        let mut left = quota(all.waiting as usize / partition.count, monitor.thresholds().round);
        while left > 0 && partition.space.open_len() > 0 {
            batch.clear();
            partition.space.extend_batch(open, batch, left.min(32), monitor)?;
            left -= batch.len();
            for &next in batch.iter() {
                let g = partition.space.g(next.node);
                let f = saturating_add(g, next.h);
                own.least_f.get_or_insert(f);
                if own.best.is_some_and(|(cost, _)| !f.improves_on(cost)) {
                    left = 0;
                } else if partition.problem.is_goal(partition.space.state(next.node)) {
                    own.best = least(own.best, Some((g, partition.address(next.node))), |it| it.0);
                } else if partition.is_mail_full() {
                    partition.space.put_back(next.node);
                    open.push(f, next)?;
                    left = 0;
                } else {
                    partition.expand(next, mail, monitor)?;
                    own.is_active = true;
                }
            }
        }
        partition.report_memory(mail, open.bytes(), monitor)?;
        Ok(Standing { waiting: partition.space.open_len() as u64, ..own })
    }
}
