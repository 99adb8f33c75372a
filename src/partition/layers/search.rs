//! One rank's part in making each layer from the last.

use super::buckets::{Buckets, Reader};
use super::store::Pile;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::partition::encode::{Encode, encode, lossy, push, stable_hash};
use crate::partition::exchange::{owner, run_rounds};
use crate::partition::identity::children;
use crate::partition::path::lost_step;
use crate::partition::transport::{Transport, agree};
use crate::search::Monitor;

/// Whatever can fail here is agreed on with the other ranks, so that all fail or none does.
pub(super) struct LayerSearch<'a, P> {
    problem: &'a P,
    ranks: &'a dyn Transport,
    buckets: Buckets,
    /// The states at each depth so far, on all ranks. Only the last can be zero.
    counts: Vec<u64>,
    /// Those that this rank owns, in the layers that this run made and still has.
    held: Vec<u64>,
    is_undirected: bool,
    needs_path: bool,
}

impl<'a, P: Encode> LayerSearch<'a, P> {
    pub(super) fn new(
        problem: &'a P,
        ranks: &'a dyn Transport,
        buckets: Buckets,
        counts: Vec<u64>,
        is_undirected: bool,
        needs_path: bool,
    ) -> Self {
        Self { problem, ranks, buckets, counts, held: Vec::new(), is_undirected, needs_path }
    }

    /// Searches as far as `depth`, and returns the number of states there, unless there are none.
    pub(super) fn reach(
        &mut self,
        depth: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<u64>, SearchError> {
        while self.counts.len() <= depth {
            self.add_layer(monitor)?;
        }
        if self.counts[depth] == 0 && !self.needs_path {
            let removed =
                (0..=depth).try_for_each(|old| self.buckets.store.remove(Pile::Layer(old)));
            self.all_succeed(removed)?;
        }
        Ok(Some(self.counts[depth]).filter(|&states| states > 0))
    }

    fn add_layer(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let depth = self.counts.len();
        self.share_children(depth, monitor)?;

        let oldest = if self.is_undirected { depth.saturating_sub(2) } else { 0 };
        let mut check = |bytes| monitor.check().and_then(|()| monitor.report_memory(bytes));
        let own = self.buckets.merge(oldest..depth, &mut check);
        self.held.extend(own.clone());
        self.counts.push(agree(self.ranks, own, |left, right| left + right)?);
        let open = self.held.last().copied().unwrap_or(0);
        monitor.report_size(open as usize, self.held.iter().sum::<u64>() as usize);

        // A resumed run needs the oldest layer until every rank has noted the new one.
        let saved = self.buckets.store.save_counts(&self.counts);
        self.all_succeed(saved)?;
        if self.is_undirected && !self.needs_path && depth >= 2 {
            self.held.drain(..self.held.len().saturating_sub(2));
            // The run before may have been killed just here.
            let mut old = depth.saturating_sub(3)..=oldest;
            let removed = old.try_for_each(|old| self.buckets.store.remove(Pile::Layer(old)));
            self.all_succeed(removed)?;
        }
        Ok(())
    }

    /// Puts the starts, or the children of the layer before `depth`, in their owners' buckets.
    fn share_children(
        &mut self,
        depth: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (problem, ranks, buckets) = (self.problem, self.ranks, &mut self.buckets);
        let (mut mail, mut record) = (vec![Vec::new(); ranks.ranks()], vec![0; buckets.width]);
        if depth == 0 {
            // Every rank knows the starts, so each keeps its own as if they had come in the mail.
            problem.starts().iter().for_each(|start| send(problem, start, &mut record, &mut mail));
            mail.swap(0, ranks.rank());
            mail[1..].iter_mut().for_each(Vec::clear);
        }
        let begun = buckets.store.create(Pile::Children);
        let mut parents = Reader::new(Pile::Layer(depth.saturating_sub(1)), buckets.all());
        run_rounds(ranks, &mut mail, |mail, _| {
            begun.clone()?;
            mail.iter_mut().try_for_each(|records| buckets.add_children(records))?;
            let mut is_active = false;
            while depth > 0
                && mail.iter().map(Vec::len).sum::<usize>() < buckets.round_bytes(mail.len())
                && let Some(records) = parents.next(buckets, mail.len().max(64))?
            {
                expand(problem, records, &mut record, mail, monitor)?;
                is_active = true;
            }
            monitor.check()?;
            let held = mail.iter().map(Vec::capacity).sum::<usize>() + parents.bytes();
            monitor.report_memory(buckets.bytes() + held)?;
            Ok(is_active)
        })
        .map(drop)
    }

    /// The states from a start to a goal at `depth`, if there is one there.
    pub(super) fn path_to_goal(
        &mut self,
        depth: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Vec<P::State>>, SearchError> {
        let (problem, all) = (self.problem, self.buckets.all());
        let Some(goal) = self.find(depth, all.clone(), &|it| problem.is_goal(it), monitor)? else {
            return Ok(None);
        };
        let (mut path, mut record) = (vec![goal], vec![0; self.buckets.width]);
        for depth in (0..depth).rev() {
            let (next, mut likely) = (&path[path.len() - 1], all.clone());
            if self.is_undirected {
                // A parent is then also a child, so the other buckets need no look.
                let bucket = |child| {
                    encode(problem, &child, &mut record);
                    self.buckets.bucket(&record)
                };
                likely = children(problem, next).into_iter().map(bucket).collect();
            }
            let is_parent = |state: &P::State| children(problem, state).contains(next);
            path.push(self.find(depth, likely, &is_parent, monitor)?.ok_or_else(lost_step)?);
        }
        path.reverse();
        Ok(Some(path))
    }

    /// A state that `is_wanted` in these buckets of a layer, on any rank.
    fn find(
        &mut self,
        depth: usize,
        buckets: Vec<usize>,
        is_wanted: &dyn Fn(&P::State) -> bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<P::State>, SearchError> {
        let (mut layer, width) = (Reader::new(Pile::Layer(depth), buckets), self.buckets.width);
        let mut look = || {
            while let Some(records) = layer.next(&mut self.buckets, 64)? {
                let found =
                    records.chunks_exact(width).find(|it| is_wanted(&self.problem.decode(it)));
                monitor.check()?;
                if let Some(record) = found {
                    return Ok(Some(record.to_vec()));
                }
            }
            Ok(None)
        };
        Ok(agree(self.ranks, look(), Option::or)?.map(|record| self.problem.decode(&record)))
    }

    fn all_succeed(&self, own: Result<(), SearchError>) -> Result<(), SearchError> {
        agree(self.ranks, own.map(|()| true), |_, _| true).map(drop)
    }
}

/// Puts the children of the states in `records` in the mail. `record` has room for one.
fn expand<P: Encode>(
    problem: &P,
    records: &[u8],
    record: &mut [u8],
    mail: &mut [Vec<u8>],
    monitor: &mut Monitor<'_, P>,
) -> Result<(), SearchError> {
    let mut is_faithful = true;
    for (index, parent) in records.chunks_exact(record.len()).enumerate() {
        monitor.expand(
            problem,
            &problem.decode(parent),
            P::Cost::ZERO,
            None,
            #[inline(always)]
            |_, child, _| {
                send(problem, &child, record, mail);
                is_faithful &= index > 0 || problem.decode(record) == child;
            },
        )?;
    }
    if is_faithful { Ok(()) } else { Err(lossy()) }
}

#[inline(always)]
fn send<P: Encode>(problem: &P, state: &P::State, record: &mut [u8], mail: &mut [Vec<u8>]) {
    encode(problem, state, record);
    push(&mut mail[owner(stable_hash(record), mail.len())], record);
}
