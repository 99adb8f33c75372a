//! What a search by layers is asked for: the counts, or a path.

use std::path::PathBuf;

use super::buckets::Buckets;
use super::folder::Folder;
use super::search::LayerSearch;
use super::store::{Memory, Store};
use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::partition::encode::Encode;
use crate::partition::identity::Identity;
use crate::partition::path::replay;
use crate::partition::transport::{Transport, agree, meet};
use crate::search::{Limits, Monitor, Progress, SearchResult};

/// What a search on disk may use if it has no limit.
const DEFAULT_MEMORY: usize = 256 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::partition) struct Settings {
    /// Without one, the layers stay in memory.
    pub(in crate::partition) folder: Option<PathBuf>,
    pub(in crate::partition) is_undirected: bool,
    pub(in crate::partition) max_depth: Option<usize>,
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
            let (mut layers, mut counts) = (self.open(problem, ranks, false, monitor)?, Vec::new());
            for depth in 0..=self.max_depth.unwrap_or(usize::MAX) {
                let Some(states) = layers.reach(depth, monitor)? else { break };
                each(depth, states);
                counts.push(states);
            }
            Ok(counts)
        })
    }

    pub(in crate::partition) fn solve<P: Encode>(
        &self,
        problem: &P,
        ranks: &dyn Transport,
        monitor: &mut Monitor<'_, P>,
    ) -> SearchResult<P> {
        let (mut layers, mut depth) = (self.open(problem, ranks, true, monitor)?, 0);
        while layers.reach(depth, monitor)?.is_some() {
            if self.max_depth.is_some_and(|most| depth > most) {
                return Err(StopReason::Depth.into());
            }
            if let Some(path) = layers.path_to_goal(depth, monitor)? {
                return replay(problem, path);
            }
            depth += 1;
        }
        let none = monitor.exhausted();
        Err(agree::<bool>(ranks, Err(none.clone()), |_, _| false).err().unwrap_or(none))
    }

    /// Begins the search, or resumes it from the last layer that every rank has.
    fn open<'a, P: Encode>(
        &self,
        problem: &'a P,
        ranks: &'a dyn Transport,
        needs_path: bool,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<LayerSearch<'a, P>, SearchError> {
        let identity = meet(ranks, self.identity(problem, ranks.ranks(), needs_path, monitor))?;
        let (mut store, mut counts): (Box<dyn Store>, _) =
            (Box::new(Memory::default()), Vec::new());
        let opened = self.folder.iter().try_for_each(|path| {
            let folder;
            (folder, counts) = Folder::open(path, ranks.rank(), identity.clone())?;
            store = Box::new(folder);
            Ok(())
        });
        let span = |left: (usize, usize), right: (usize, usize)| {
            (left.0.min(right.0), left.1.max(right.1))
        };
        let (fewest, most) = agree(ranks, opened.map(|()| (counts.len(), counts.len())), span)?;
        // A kill leaves ranks at most one layer apart. Going back further would overwrite the rest.
        if most > fewest + 1 {
            return Err(SearchError::Storage(format!(
                "one rank's files have {most} layers and another's {fewest}; \
                 give each rank its files back, or use an empty folder"
            )));
        }
        counts.truncate(fewest);

        let default = if self.folder.is_some() { DEFAULT_MEMORY } else { usize::MAX };
        let memory = monitor.memory_limit().unwrap_or(default);
        let buckets =
            Buckets::new(store, monitor.thresholds().buckets, problem.encoded_len(), memory);
        Ok(LayerSearch::new(problem, ranks, buckets, counts, self.is_undirected, needs_path))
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
        // A successor function that failed has cancelled the search, and spoilt the sample.
        monitor.check().and(identity)
    }
}
