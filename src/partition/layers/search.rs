//! One rank's part in making each layer from the previous one.

use std::ops::Range;

use super::balance::{Flow, Steps, imbalance};
use super::buckets::Buckets;
use super::reader::Reader;
use super::sample::Stored;
use super::settings::{Plan, checkpoint_after};
use super::store::Pile;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::partition::encode::{Encode, encode, lossy, push, stable_hash};
use crate::partition::exchange::owner;
use crate::partition::identity::{children, has_step, one_way_step};
use crate::partition::transport::{Transport, agree, run_rounds};
use crate::search::{Monitor, lost_step};

/// The ranks agree on the outcome of everything that can fail here, so either all ranks fail or
/// none does.
pub(super) struct LayerSearch<'a, P> {
    problem: &'a P,
    ranks: &'a dyn Transport,
    buckets: Buckets,
    plan: Plan,
    /// The states at each depth so far, on all ranks. Only the last can be zero.
    counts: Vec<u64>,
    /// The layers that a later run would resume from.
    saved: Range<usize>,
    /// This rank's states in the layers that this run has made and still has.
    stored: u64,
    /// The last three expansions, oldest first, if this run made them.
    flows: [Option<Flow>; 3],
    /// Whether any layer has been out of balance.
    is_unbalanced: bool,
}

impl<'a, P: Encode> LayerSearch<'a, P> {
    pub(super) fn new(
        problem: &'a P,
        ranks: &'a dyn Transport,
        buckets: Buckets,
        plan: Plan,
        counts: Vec<u64>,
    ) -> Self {
        let saved = plan.layers_kept(counts.len());
        let (stored, flows, is_unbalanced) = Default::default();
        Self { problem, ranks, buckets, plan, counts, saved, stored, flows, is_unbalanced }
    }

    /// Prepares to go on from the saved layers, unless a sample of them does not fit the problem.
    /// In that case it changes nothing, and returns the depth of the mismatch.
    pub(super) fn resume(
        &mut self,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<usize>, SearchError> {
        let (buckets, counts, depths) = (&mut self.buckets, &self.counts, self.saved.clone());
        let mut stored = Stored { buckets, counts, depths, is_undirected: self.plan.is_undirected };
        let mismatch = stored.find_mismatch(self.problem, self.ranks, monitor)?;
        if mismatch.is_none() {
            self.check_last_steps(self.counts.len() - 1, monitor)?;
            // A rank that was one checkpoint ahead must not keep counts whose layers are gone.
            self.save(self.saved.clone(), &self.counts.clone())?;
        }
        Ok(mismatch)
    }

    /// Marks the folder's search as finished and removes its layers. The counts stay if complete.
    pub(super) fn finish(&mut self) -> Result<(), SearchError> {
        // If the search failed because a rank was lost, this fails too, and the layers stay.
        self.all_succeed(Ok(()))?;
        let counts = if self.counts.last() == Some(&0) { self.counts.clone() } else { vec![0] };
        self.save(0..0, &counts)
    }

    /// Saves `counts` on all ranks, and only then removes the layers outside `depths`.
    fn save(&mut self, depths: Range<usize>, counts: &[u64]) -> Result<(), SearchError> {
        let saved = self.buckets.store.save_counts(counts);
        self.all_succeed(saved)?;
        let removed = self.buckets.store.remove_layers_outside(depths);
        self.all_succeed(removed)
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
        Ok(Some(self.counts[depth]).filter(|&states| states > 0))
    }

    fn add_layer(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let (depth, mut flow) = (self.counts.len(), Flow::default());
        self.share_children(depth, &mut flow.out, monitor)?;

        let mut check = |bytes| monitor.check().and_then(|()| monitor.report_memory(bytes));
        let own = self.buckets.merge(depth, self.plan.is_undirected, &mut flow, &mut check);
        // A step whose cost overflows is dropped. A path may avoid it, but a count would be wrong.
        let outcome = own.clone().and_then(|states| match monitor.exhausted() {
            SearchError::NoSolution => Ok((states, true)),
            _ if self.plan.needs_path => Ok((states, false)),
            error => Err(error),
        });
        let both = |left: (u64, bool), right: (u64, bool)| (left.0 + right.0, left.1 && right.1);
        let ((states, is_complete), own) = (agree(self.ranks, outcome, both)?, own?);
        if self.plan.is_undirected {
            self.check_undirected(depth, flow, monitor)?;
        }
        self.counts.push(states);
        self.stored += own;
        monitor.report_size(own as usize, self.stored as usize);

        // The files cannot record a dropped step, so a resumed run must meet it again.
        let is_due = self.counts.len() >= checkpoint_after(self.saved.end)
            || states >= depth as u64
            || depth == self.plan.last_depth;
        if is_complete && is_due { self.checkpoint() } else { Ok(()) }
    }

    fn checkpoint(&mut self) -> Result<(), SearchError> {
        // A resumed run needs the older layers until every rank has saved the new counts.
        let saved = self.buckets.store.save_counts(&self.counts);
        self.all_succeed(saved)?;
        let kept = self.plan.layers_kept(self.counts.len());
        let old = std::mem::replace(&mut self.saved, kept).start..self.saved.start;
        if old.is_empty() {
            return Ok(());
        }
        let (store, width) = (&mut self.buckets.store, self.buckets.width as u64);
        let removed = old.map(Pile::Layer).try_for_each(|layer| {
            self.stored = self.stored.saturating_sub(store.len(layer)? / width);
            store.remove(layer)
        });
        self.all_succeed(removed)
    }

    /// Looks for one-way steps, given the `flow` of the expansion that made the layer at `depth`.
    fn check_undirected(
        &mut self,
        depth: usize,
        flow: Flow,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        // No step leads to the starts from a layer before them.
        let flow = if depth == 0 { Flow::default() } else { flow };
        self.flows = [self.flows[1], self.flows[2], Some(flow)];
        let add = |left: (u64, u64), right: (u64, u64)| {
            (left.0.wrapping_add(right.0), left.1.wrapping_add(right.1))
        };
        if let [Some(before), Some(own), Some(after)] = self.flows {
            self.is_unbalanced |=
                agree(self.ranks, Ok(imbalance([before, own, after])), add)? != (0, 0);
        }
        // A resumed run has no sums for its first layers.
        if depth >= 2 && (self.is_unbalanced || self.flows[0].is_none()) {
            self.undo_steps(depth - 2, monitor)?;
        }
        self.check_last_steps(depth, monitor)
    }

    /// A count never expands the layer at its depth bound, so no sum covers the steps into it.
    fn check_last_steps(
        &mut self,
        depth: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let Plan { is_undirected, needs_path, last_depth } = self.plan;
        if is_undirected && !needs_path && depth == last_depth && depth > 0 {
            self.undo_steps(depth - 1, monitor)?;
        }
        Ok(())
    }

    /// Fails if any step out of the layer at `depth` cannot be undone.
    fn undo_steps(
        &mut self,
        depth: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let problem = self.problem;
        let one_way = |state: &P::State| one_way_step(problem, state, depth, usize::MAX);
        let found = self.find(depth, self.buckets.all(), &|it| one_way(it).is_some(), monitor)?;
        let Some(state) = found else { return Ok(()) };
        self.all_succeed(Err(one_way(&state).unwrap_or_else(lost_step)))
    }

    /// Puts the starts, or the children of the layer before `depth`, in their owners' buckets.
    fn share_children(
        &mut self,
        depth: usize,
        out: &mut Steps,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), SearchError> {
        let (problem, ranks, buckets) = (self.problem, self.ranks, &mut self.buckets);
        let (mut messages, mut record) = (vec![Vec::new(); ranks.ranks()], vec![0; buckets.width]);
        if depth == 0 {
            // Every rank knows the starts, so each keeps its own as if it had received them.
            problem
                .starts()
                .iter()
                .for_each(|start| send(problem, start, &mut record, &mut messages));
            messages.swap(0, ranks.rank());
            messages[1..].iter_mut().for_each(Vec::clear);
        }
        let begun = buckets.store.create(Pile::Children);
        let mut parents = buckets.reader(depth.saturating_sub(1));
        run_rounds(ranks, &mut messages, |messages| {
            begun.clone()?;
            messages.iter_mut().try_for_each(|records| buckets.add_children(records))?;
            let mut is_active = false;
            while depth > 0
                && messages.iter().map(Vec::len).sum::<usize>()
                    < buckets.round_bytes(messages.len())
                && let Some(records) = parents.next(&mut *buckets.store, messages.len().max(64))?
            {
                expand(problem, records, &mut record, messages, out, monitor)?;
                is_active = true;
            }
            monitor.check()?;
            let held = messages.iter().map(Vec::capacity).sum::<usize>() + parents.bytes();
            monitor.report_memory(buckets.bytes() + held)?;
            Ok(is_active)
        })
    }

    /// The states on a path from a start to a goal at `depth`, if that layer has a goal.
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
            if self.plan.is_undirected {
                // A parent is then also a child, so only the children's buckets are read.
                let bucket = |child| {
                    encode(problem, &child, &mut record);
                    self.buckets.bucket(&record)
                };
                likely = children(problem, next).into_iter().map(bucket).collect();
            }
            let is_parent = |state: &P::State| has_step(problem, state, next);
            let parent = self.find(depth, likely, &is_parent, monitor)?;
            if parent.is_none() && self.plan.is_undirected {
                self.undo_steps(depth, monitor)?;
            }
            path.push(parent.ok_or_else(lost_step)?);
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
        let width = self.buckets.width;
        let mut layer = Reader::new(Pile::Layer(depth), buckets, width);
        let mut look = || {
            while let Some(records) = layer.next(&mut *self.buckets.store, 64)? {
                let found =
                    records.chunks_exact(width).find(|it| is_wanted(&self.problem.decode(it)));
                monitor.check()?;
                if let Some(record) = found {
                    return Ok(Some(record.to_vec()));
                }
            }
            Ok(None)
        };
        let own = look();
        self.buckets.store.release(Pile::Layer(depth));
        Ok(agree(self.ranks, own, Option::or)?.map(|record| self.problem.decode(&record)))
    }

    fn all_succeed(&self, own: Result<(), SearchError>) -> Result<(), SearchError> {
        agree(self.ranks, own.map(|()| true), |_, _| true).map(drop)
    }
}

/// Adds the children of the states in `records` to the messages for their owners, and the steps
/// to `out`. `record` has room for one state.
fn expand<P: Encode>(
    problem: &P,
    records: &[u8],
    record: &mut [u8],
    messages: &mut [Vec<u8>],
    out: &mut Steps,
    monitor: &mut Monitor<'_, P>,
) -> Result<(), SearchError> {
    let mut is_faithful = true;
    for (index, parent) in records.chunks_exact(record.len()).enumerate() {
        let mut steps = 0;
        monitor.expand(
            problem,
            &problem.decode(parent),
            P::Cost::ZERO,
            None,
            #[inline(always)]
            |_, child, _| {
                send(problem, &child, record, messages);
                steps += 1;
                is_faithful &= index > 0 || problem.decode(record) == child;
            },
        )?;
        out.add(parent, steps);
    }
    if is_faithful { Ok(()) } else { Err(lossy()) }
}

#[inline(always)]
fn send<P: Encode>(problem: &P, state: &P::State, record: &mut [u8], messages: &mut [Vec<u8>]) {
    encode(problem, state, record);
    push(&mut messages[owner(stable_hash(record), messages.len())], record);
}
