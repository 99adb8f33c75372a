//! The settings of a search by layers, which finds either the counts or a path.

use std::ops::Range;
use std::path::PathBuf;

use super::buckets::Buckets;
use super::folder::Folder;
use super::search::LayerSearch;
use super::store::{Memory, Store};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::partition::encode::Encode;
use crate::partition::identity::Identity;
use crate::partition::transport::{Transport, agree, meet};
use crate::search::replay_states;
use crate::search::{Limits, Monitor, Progress, SearchResult};

/// The memory that a search on disk may use if it has no limit.
const DEFAULT_MEMORY: usize = 256 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::partition) struct Settings {
    /// Without a folder, the layers stay in memory.
    pub(in crate::partition) folder: Option<PathBuf>,
    pub(in crate::partition) is_undirected: bool,
    pub(in crate::partition) max_depth: Option<usize>,
    pub(in crate::partition) resumes: bool,
}

/// Which layers one search makes and keeps.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) is_undirected: bool,
    pub(super) needs_path: bool,
    /// The depth of the last layer that the depth bound lets it make.
    pub(super) last_depth: usize,
}

impl Plan {
    /// The depths that are still needed when this many `layers` have been made.
    pub(super) fn layers_kept(self, layers: usize) -> Range<usize> {
        let keeps_two = self.is_undirected && !self.needs_path;
        if keeps_two { layers.saturating_sub(2)..layers } else { 0..layers }
    }
}

/// The most layers that the next checkpoint can have, if the last one had `layers`. A checkpoint
/// rewrites all counts, so making one for each narrow layer of a very deep search would take
/// quadratic time.
pub(super) fn checkpoint_after(layers: usize) -> usize {
    layers + 1 + layers / 256
}

impl Settings {
    pub(in crate::partition) fn count<P: Encode>(
        &self,
        problem: &P,
        ranks: &dyn Transport,
        limits: &Limits,
        each: &mut dyn FnMut(usize, u64),
    ) -> Result<Vec<u64>, SearchError> {
        Progress::new(limits, P::Cost::INFINITY).run(|monitor| {
            self.run(problem, ranks, false, monitor, |layers, monitor| {
                let mut counts = Vec::new();
                for depth in 0..=self.max_depth.unwrap_or(usize::MAX) {
                    let Some(states) = layers.reach(depth, monitor)? else {
                        return Ok((counts, true));
                    };
                    each(depth, states);
                    counts.push(states);
                }
                Ok((counts, false))
            })
        })
    }

    pub(in crate::partition) fn solve<P: Encode>(
        &self,
        problem: &P,
        ranks: &dyn Transport,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        self.run(problem, ranks, true, monitor, |layers, monitor| {
            let mut depth = 0;
            while layers.reach(depth, monitor)?.is_some() {
                if self.max_depth.is_some_and(|most| depth > most) {
                    return Err(StopReason::Depth.into());
                }
                if let Some(path) = layers.path_to_goal(depth, monitor)? {
                    // If `successors` fails on one rank now, every rank must stop.
                    let solution = replay_states(problem, &path);
                    let outcome = solution.as_ref().map(|_| true);
                    let own = outcome.or_else(|error| monitor.check().and(Err(error.clone())));
                    agree(ranks, own, |_, _| true)?;
                    return Ok((solution?, true));
                }
                depth += 1;
            }
            let none = monitor.exhausted();
            Err(agree::<bool>(ranks, Err(none.clone()), |_, _| false).err().unwrap_or(none))
        })
    }

    /// Runs `search`, which returns its answer and whether nothing is left to resume.
    fn run<P: Encode, T>(
        &self,
        problem: &P,
        ranks: &dyn Transport,
        needs_path: bool,
        monitor: &mut Monitor<'_, P>,
        search: impl FnOnce(
            &mut LayerSearch<'_, P>,
            &mut Monitor<'_, P>,
        ) -> Result<(T, bool), SearchError>,
    ) -> Result<T, SearchError> {
        let mut layers = self.open(problem, ranks, needs_path, monitor)?;
        let result = search(&mut layers, monitor);
        let can_resume = matches!(
            result,
            Ok((_, false)) | Err(SearchError::Stopped(_) | SearchError::Storage(_))
        );
        if !can_resume && self.folder.is_some() {
            // Files that cannot be removed are no reason to withhold the result.
            let _ = layers.finish();
        }
        result.map(|(answer, _)| answer)
    }

    /// Begins the search, or resumes it from the last checkpoint that every rank has.
    fn open<'a, P: Encode>(
        &self,
        problem: &'a P,
        ranks: &'a dyn Transport,
        needs_path: bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<LayerSearch<'a, P>, SearchError> {
        let identity = meet(ranks, self.identity(problem, ranks.ranks(), needs_path, monitor))?;
        // A search for a path makes one more layer, to tell whether the bound cut anything off.
        let last_depth = self.max_depth.unwrap_or(usize::MAX).saturating_add(needs_path.into());
        let plan = Plan { is_undirected: self.is_undirected, needs_path, last_depth };
        let default = if self.folder.is_some() { DEFAULT_MEMORY } else { usize::MAX };
        let (memory, count) =
            (monitor.memory_limit().unwrap_or(default), monitor.thresholds().buckets);
        let search = |store: Box<dyn Store>, counts| {
            let buckets = Buckets::new(store, count, problem.encoded_len(), memory);
            LayerSearch::new(problem, ranks, buckets, plan, counts)
        };
        let Some(path) = &self.folder else {
            return Ok(search(Box::<Memory>::default(), Vec::new()));
        };

        let opened = Folder::open(path, ranks.rank(), identity, &mut |_| monitor.check());
        let own = opened.as_ref().map_err(Clone::clone);
        let own = own.map(|(_, counts)| (counts.len(), counts.len(), counts.last() == Some(&0)));
        let span = |left: (usize, usize, bool), right: (usize, usize, bool)| {
            (left.0.min(right.0), left.1.max(right.1), left.2 || right.2)
        };
        let (fewest, most, is_finished) = agree(ranks, own, span)?;
        let (folder, mut counts) = opened?;
        let refuse =
            |why: String| Err(SearchError::Storage(format!("the folder {} {why}", path.display())));

        if most == 0 || is_finished || (!self.resumes && most - 1 == last_depth) {
            let mut layers = search(Box::new(folder), Vec::new());
            if most > 0 {
                layers.finish()?;
            }
            return Ok(layers);
        }
        if !self.resumes {
            return refuse(
                "holds an unfinished search; call `resume()` to continue it, or use an empty folder"
                    .into(),
            );
        }
        // Killing a search leaves its ranks at most one checkpoint apart. A larger gap means that
        // files are missing, and resuming would discard the other ranks' work.
        if most > checkpoint_after(fewest) {
            return refuse(format!(
                "is incomplete: one rank's files have {most} layers and another's {fewest}; \
                 give each rank its files back, or use an empty folder"
            ));
        }
        counts.truncate(fewest);
        let mut layers = search(Box::new(folder), counts);
        if fewest > 0
            && let Some(depth) = layers.resume(monitor)?
        {
            return refuse(format!(
                "belongs to another problem: the steps from depth {depth} have changed"
            ));
        }
        Ok(layers)
    }

    fn identity<P: Encode>(
        &self,
        problem: &P,
        ranks: usize,
        needs_path: bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Identity, SearchError> {
        if monitor.cost_bound() < P::Cost::INFINITY {
            let reason = "this search keeps no costs, so it takes no cost bound; use `max_depth`";
            return Err(SearchError::Unsupported(reason.into()));
        }
        let settings = format!(
            "{}, {}, {ranks} {} of {} buckets",
            if needs_path { "path" } else { "count" },
            if self.is_undirected { "undirected" } else { "directed" },
            if ranks == 1 { "rank" } else { "ranks" },
            monitor.thresholds().buckets,
        );
        let identity = Identity::of(problem, &settings, self.is_undirected);
        // A successor function that failed has cancelled the search, and its sample is wrong.
        monitor.check().and(identity)
    }
}
