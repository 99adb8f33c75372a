//! Checking a sample of the stored layers against the problem before a search resumes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::buckets::Buckets;
use super::store::Pile;
use crate::error::SearchError;
use crate::partition::encode::{Encode, encoded};
use crate::partition::identity::children;
use crate::partition::transport::{Transport, agree};
use crate::search::Monitor;

/// About this many states are expanded, if memory allows.
const SAMPLE: usize = 4096;

/// The layers that an earlier run left.
pub(super) struct Stored<'a> {
    pub(super) buckets: &'a mut Buckets,
    /// The states at each depth, on all ranks.
    pub(super) counts: &'a [u64],
    /// The depths whose files are still there.
    pub(super) depths: Range<usize>,
    pub(super) is_undirected: bool,
}

impl Stored<'_> {
    /// The depth of a layer whose sampled states do not fit `problem`, if there is one.
    pub(super) fn find_mismatch<P: Encode>(
        &mut self,
        problem: &P,
        ranks: &dyn Transport,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<usize>, SearchError> {
        let concat = |left: Vec<_>, right| [left, right].concat();
        let mut sample = agree(ranks, self.sample(ranks.ranks()), concat)?;
        sample.sort_unstable();

        // Every rank expands the whole sample, and looks for the children in its own layers.
        let expand = |(depth, record): &(usize, Vec<u8>)| {
            let children = children(problem, &problem.decode(record));
            monitor.check()?;
            let mut records = Vec::from_iter(children.iter().map(|it| encoded(problem, it)));
            records.sort_unstable();
            Ok((*depth, records))
        };
        let families: Result<Vec<_>, SearchError> = sample.iter().map(expand).collect();
        let own = families.as_ref().map_err(Clone::clone).and_then(|families| {
            let wanted = families.iter().flat_map(|(_, children)| children);
            self.locate(&wanted.map(Vec::as_slice).collect(), &mut || monitor.check())
        });
        let found = agree(ranks, own, |left, right| [left, right].concat())?;
        let depth_of = FxHashMap::from_iter(found);

        let families = families?;
        let mut layers = families.chunk_by(|left, right| left.0 == right.0);
        let mismatch = layers.find(|layer| !self.fits(layer, &depth_of)).map(|layer| layer[0].0);
        agree(ranks, Ok(mismatch), Option::or)
    }

    /// Some of this rank's states with their depths. The order of the buckets makes them random.
    fn sample(&mut self, ranks: usize) -> Result<Vec<(usize, Vec<u8>)>, SearchError> {
        let width = self.buckets.width;
        let size = (self.buckets.memory / 64 / (width + 64)).clamp(16, SAMPLE);
        let each = (size / self.depths.len() / ranks).max(1);
        let mut sample = Vec::new();
        for depth in self.depths.clone().rev().step_by(self.depths.len().div_ceil(size)) {
            let (mut layer, end) = (self.buckets.reader(depth), sample.len() + each);
            while sample.len() < end
                && let Some(record) = layer.next(&mut *self.buckets.store, 1)?
            {
                sample.push((depth, record.to_vec()));
            }
            self.buckets.store.release(Pile::Layer(depth));
        }
        Ok(sample)
    }

    /// Those of the `wanted` records that this rank has stored, with their depths.
    fn locate(
        &mut self,
        wanted: &FxHashSet<&[u8]>,
        check: &mut dyn FnMut() -> Result<(), SearchError>,
    ) -> Result<Vec<(Vec<u8>, usize)>, SearchError> {
        let mut found = Vec::new();
        for depth in self.depths.clone() {
            let mut layer = self.buckets.reader(depth);
            while let Some(records) = layer.next(&mut *self.buckets.store, 1 << 14)? {
                let records = records.chunks_exact(self.buckets.width);
                let hits = records.filter(|record| wanted.contains(record));
                found.extend(hits.map(|record| (record.to_vec(), depth)));
                check()?;
            }
            self.buckets.store.release(Pile::Layer(depth));
        }
        Ok(found)
    }

    /// Whether the children of one layer's sampled states are stored where they should be.
    fn fits(&self, layer: &[(usize, Vec<Vec<u8>>)], depth_of: &FxHashMap<Vec<u8>, usize>) -> bool {
        let (depth, Range { start, end }) = (layer[0].0, self.depths.clone());
        let children = || layer.iter().flat_map(|(_, children)| children);
        let is_at = |child: &Vec<u8>, depth| depth_of.get(child) == Some(&depth);

        // In an undirected graph, each state has a child in the layer before.
        let has_parent = |(_, own): &(_, Vec<_>)| own.iter().any(|child| is_at(child, depth - 1));
        if self.is_undirected && depth > start && !layer.iter().all(has_parent) {
            return false;
        }
        if depth + 1 == end {
            return true;
        }
        // No child is missing or too deep. This can be checked only if no layer has been removed.
        let is_stored = |child| depth_of.get(child).is_some_and(|&found| found <= depth + 1);
        // If the whole layer was sampled, its children include the whole of the next.
        let next = FxHashSet::from_iter(children().filter(|child| is_at(child, depth + 1)));
        let is_whole = layer.len() as u64 == self.counts[depth];
        (start > 0 || children().all(is_stored))
            && (!is_whole || next.len() as u64 == self.counts[depth + 1])
    }
}
