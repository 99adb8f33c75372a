//! The passes of growing width, and what happens between the layers of one.

use std::{iter, mem};

use super::partition::Partition;
use super::trail::Link;
use crate::cost::{self, Cost, Incumbent};
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::solution::{Solution, SolutionOf};

/// What one pass hands on to the next.
pub(super) struct Passes<'a, P: Problem, H> {
    problem: &'a P,
    heuristic: &'a H,
    starts: Vec<(P::State, P::Cost)>,
    pub(super) width: usize,
    keeps_all: bool,
    best: Option<SolutionOf<P>>,
    incumbent: Incumbent<P::Cost>,
    /// The lowest estimate of any node. The monitor has the path to it.
    least_h: Option<P::Cost>,
    lower_bound: P::Cost,
    /// Whether no better solution can be left.
    is_proven: bool,
}

impl<'a, P: Problem, H: Heuristic<P>> Passes<'a, P, H> {
    pub(super) fn new(
        problem: &'a P,
        heuristic: &'a H,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Self, SearchError> {
        let (all, mut starts) = (monitor.starts(problem)?, Vec::new());
        monitor.admit_starts(problem, Some(heuristic), all, |monitor, state, h| {
            monitor.report_start(&state, Some(h));
            starts.push((state, h));
            Ok(())
        })?;
        let nearest = starts.iter().map(|&(_, h)| h).reduce(cost::min);
        let lower_bound = nearest.ok_or_else(|| monitor.exhausted())?;
        monitor.report_lower_bound(lower_bound);
        let (keeps_all, best, least_h, is_proven) = Default::default();
        let (width, incumbent) = (1, Incumbent::NONE);
        Ok(Self {
            problem,
            heuristic,
            starts,
            width,
            keeps_all,
            best,
            incumbent,
            least_h,
            lower_bound,
            is_proven,
        })
    }

    /// Calls `pass` with growing widths, until no better solution can exist or a limit is reached.
    pub(super) fn run(
        mut self,
        monitor: &mut Monitor<'_, P>,
        mut pass: impl FnMut(&mut Self, &mut Monitor<'_, P>) -> Result<(), SearchError>,
    ) -> SearchResult<P> {
        // If any start is a goal, it is the only one.
        if self.problem.is_goal(&self.starts[0].0) {
            self.improve(Solution::new(self.starts[0].0.clone(), []), monitor);
            self.is_proven = true;
        }
        while !self.is_proven {
            monitor.report_iteration(None);
            let before = self.incumbent.cost;
            match pass(&mut self, monitor) {
                Ok(()) => {}
                Err(SearchError::Stopped(reason)) if self.best.is_some() => {
                    monitor.report_stopped(reason);
                    return self.best.ok_or(reason.into());
                }
                Err(error) => return Err(error),
            }
            // Once solutions stop improving, only the pass that gives the proof is of use.
            let growth = if self.incumbent.cost == before { 8 } else { 4 };
            self.width = self.width.saturating_mul(growth);
        }
        let bound = self.incumbent.cost.or(monitor.least_dropped_cost());
        bound.inspect(|&bound| monitor.report_lower_bound(bound));
        self.best.ok_or_else(|| monitor.exhausted())
    }

    /// Makes one pass on this thread.
    pub(super) fn pass_alone(&mut self, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let mut partition = self.partition(0, 1)?;
        loop {
            let result = partition.advance(monitor);
            if self.end_layer(&mut [&mut partition], result, monitor)? {
                return Ok(());
            }
        }
    }

    /// Partition number `index` of `count` for the next pass.
    pub(super) fn partition(
        &self,
        index: usize,
        count: usize,
    ) -> Result<Partition<'a, P, H>, SearchError> {
        let mut new = Partition::new((self.problem, self.heuristic), (index, count), self.width);
        (new.incumbent, new.keeps_all) = (self.incumbent, self.keeps_all);
        self.starts.iter().try_for_each(|(state, h)| new.start(state, *h))?;
        Ok(new)
    }

    /// Gathers what the partitions have found in a layer, whose expansion had this `result`, and
    /// prepares them for the next. Returns whether the pass is over.
    pub(super) fn end_layer(
        &mut self,
        partitions: &mut [&mut Partition<'a, P, H>],
        result: Result<(), SearchError>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<bool, SearchError> {
        for index in 0..partitions.len() {
            if let Some(node) = partitions[index].goal.take()
                && self.incumbent.is_beaten_by(partitions[index].trail.get(node).g)
            {
                self.improve(path(partitions, Link { partition: index as u16, node }), monitor);
            }
        }
        let is_over = result.is_err() || partitions.iter().all(|it| it.layer.is_empty());
        if is_over && self.best.is_none() {
            self.report_closest(partitions, monitor);
        }
        result?;

        // A better solution passes through this layer, or through a node for which there was no room.
        let bounds = partitions.iter().flat_map(|it| [it.least_f, it.next.least_dropped]);
        let Some(bound) = bounds.flatten().reduce(cost::min) else {
            self.is_proven = true;
            return Ok(true);
        };
        self.lower_bound = cost::max(self.lower_bound, bound);
        self.is_proven = !self.incumbent.is_beaten_by(self.lower_bound);
        if !self.is_proven && self.lower_bound < P::Cost::INFINITY {
            monitor.report_lower_bound(self.lower_bound);
        }

        self.keeps_all = partitions.iter().any(|it| it.keeps_all);
        for index in 0..partitions.len() {
            let (earlier, rest) = partitions.split_at_mut(index);
            (rest[0].incumbent, rest[0].keeps_all) = (self.incumbent, self.keeps_all);
            for (other, buffer) in iter::zip(earlier, &mut rest[0].buffers) {
                mem::swap(&mut other.buffers[index], buffer);
            }
        }
        if partitions.iter().map(|it| it.trail.until_marking).sum::<i64>() <= 0 {
            mark_paths(partitions);
        }
        Ok(is_over || self.is_proven)
    }

    fn improve(&mut self, solution: SolutionOf<P>, monitor: &mut Monitor<'_, P>) {
        self.incumbent = monitor.accept_incumbent(self.best.insert(solution));
    }

    fn report_closest(
        &mut self,
        partitions: &[&mut Partition<P, H>],
        monitor: &mut Monitor<'_, P>,
    ) {
        for (partition, closest) in (0..).zip(partitions.iter().map(|it| it.closest)) {
            if let Some(closest) = closest.filter(|it| self.least_h.is_none_or(|h| it.h < h)) {
                self.least_h = Some(closest.h);
                monitor.report_closest(path(partitions, Link { partition, node: closest.node }));
            }
        }
    }
}

/// The path from a start to `end`.
fn path<P: Problem, H>(partitions: &[&mut Partition<P, H>], end: Link) -> SolutionOf<P> {
    let get = |link: Link| partitions[usize::from(link.partition)].trail.get(link.node);
    let (mut states, mut actions, mut costs) = (Vec::new(), Vec::new(), Vec::new());
    for node in iter::successors(Some(get(end)), |node| node.parent().map(get)) {
        states.push(node.state.clone());
        if let Some((_, action)) = &node.arrival {
            actions.push(action.clone());
            costs.push(node.g);
        }
    }
    Solution::from_reversed(states, actions, costs)
}

/// Frees the nodes that lie on no path to the present layer, to a closest node, or to an expanded
/// node that children are still compared with.
fn mark_paths<P: Problem, H>(partitions: &mut [&mut Partition<P, H>]) {
    partitions.iter_mut().for_each(|it| it.trail.unmark_all());
    for index in 0..partitions.len() {
        let Partition { layer, expanded, closest, .. } = &*partitions[index];
        let closest = closest.map(|closest| closest.node);
        for node in Vec::from_iter(layer.iter().copied().chain(expanded.nodes()).chain(closest)) {
            let mut next = Some(Link { partition: index as u16, node });
            while let Some(Link { partition, node }) = next {
                next = partitions[usize::from(partition)].trail.mark(node);
            }
        }
    }
}
