//! The strategies that run in several processes at once.

use std::fmt;
use std::path::PathBuf;

use super::encode::{Encode, encode, stable_hash};
use super::exchange::owner;
use super::identity::Identity;
use super::layers::Settings;
use super::nodes::{AStarPartition, Address, Sender, message};
use super::remote;
use super::transport::{Transport, agree, meet};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::search::{Limits, Monitor, SearchResult, SearchStrategy, Stats};
use crate::wire::Wire;

/// The search of [`DiskBfs`](crate::DiskBfs), with each layer shared out among the ranks of a
/// [`Transport`]. It keeps the layers in memory, unless it is given a [`folder`](Self::folder).
///
/// Every rank makes the same call and gets the same result, with the counters of all. Limits apply
/// to each rank by itself, and if any rank reaches one, every rank stops and reports it.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle};
/// use statewalk::partition::{DistributedBfs, Transport};
/// use statewalk::Limits;
/// # struct Alone;
/// # impl Transport for Alone {
/// #     fn rank(&self) -> usize { 0 }
/// #     fn ranks(&self) -> usize { 1 }
/// #     fn exchange(&self, _: &mut [Vec<u8>]) -> Result<(), statewalk::SearchError> { Ok(()) }
/// # }
/// # let transport = Alone;
///
/// let goal = Goal::BlankLast.board(2, 2)?;
/// let puzzle = NPuzzle::new(goal.clone(), goal)?;
/// let search = DistributedBfs::new(&transport).undirected();
/// assert_eq!(search.count(&puzzle, Limits::new(), |_, _| {})?, [1, 2, 2, 2, 2, 2, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct DistributedBfs<'a> {
    transport: &'a dyn Transport,
    settings: Settings,
}

impl<'a> DistributedBfs<'a> {
    /// Breadth-first search over the ranks of `transport`.
    pub fn new(transport: &'a dyn Transport) -> Self {
        Self { transport, settings: Settings::default() }
    }

    /// Keeps each rank's part of the layers in files in `folder`, which the ranks may share.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.folder = Some(folder.into());
        self
    }

    /// As [`DiskBfs::resume`](crate::DiskBfs::resume). It needs the same number of ranks as before,
    /// and continues from the last layer that all of them have saved.
    pub fn resume(mut self) -> Self {
        self.settings.resumes = true;
        self
    }

    /// As [`DiskBfs::undirected`](crate::DiskBfs::undirected).
    pub fn undirected(mut self) -> Self {
        self.settings.is_undirected = true;
        self
    }

    /// Goes no further than this many steps from the starts.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.settings.max_depth = Some(steps);
        self
    }

    /// As [`DiskBfs::count`](crate::DiskBfs::count). Every rank gets the totals over all ranks.
    ///
    /// # Errors
    ///
    /// Those of `DiskBfs::count`. An error on any rank is returned on every rank.
    pub fn count<P: Encode>(
        &self,
        problem: &P,
        limits: Limits,
        mut each: impl FnMut(usize, u64),
    ) -> Result<Vec<u64>, SearchError> {
        self.settings.count(problem, self.transport, &limits, &mut each)
    }
}

impl<P: Encode> SearchStrategy<P> for DistributedBfs<'_> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let before = monitor.stats();
        let result = self.settings.solve(problem, self.transport, monitor);
        add_other_ranks::<P>(self.transport, &before, monitor);
        result
    }
}

/// Hash-distributed A*: [`AStar`](crate::AStar) with the states shared out among the ranks of a
/// [`Transport`], so that their memory adds up.
///
/// - **Optimal** if the heuristic is admissible, consistent or not.
/// - **Complete**, and ends on every finite space.
///
/// Every rank makes the same call and gets the same result, with the counters of all. Limits apply
/// to each rank by itself, and if any rank reaches one, every rank stops and reports it. An observer
/// is told of its own rank's expansions. [`Transport`] has an example.
#[derive(Clone)]
#[must_use]
pub struct DistributedAStar<'a, H> {
    transport: &'a dyn Transport,
    heuristic: H,
}

impl<'a, H> DistributedAStar<'a, H> {
    /// A* over the ranks of `transport`, guided by `heuristic`.
    pub fn new(transport: &'a dyn Transport, heuristic: H) -> Self {
        Self { transport, heuristic }
    }
}

impl<P: Encode<Cost: Wire>, H: Heuristic<P>> SearchStrategy<P> for DistributedAStar<'_, H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (transport, heuristic, before) = (self.transport, &self.heuristic, monitor.stats());
        let (rank, ranks, mut record) =
            (transport.rank(), transport.ranks(), vec![0; problem.encoded_len()]);
        let mut owner = |state: &P::State, _| {
            encode(problem, state, &mut record);
            owner(stable_hash(&record), ranks)
        };

        let mut own = Vec::new();
        let identity = Identity::of(problem, "A*", false);
        // A successor function that failed has cancelled the search, and its sample is wrong.
        let identity = monitor.check().and(identity).and_then(|identity| {
            let starts = monitor.starts(problem)?;
            monitor.admit_starts(problem, Some(heuristic), starts, |_, state, h| {
                let start = message(state, (P::Cost::ZERO, h), (Address::NONE, None));
                if owner(&start.state, start.key) == rank {
                    own.push(start);
                }
                Ok(())
            })?;
            Ok(identity)
        });
        meet(transport, identity)?;

        let partition = AStarPartition::new(Sender::new(problem, rank, owner), heuristic);
        let result = remote::search(problem, (partition, own), transport, monitor);
        add_other_ranks::<P>(transport, &before, monitor);
        result
    }
}

/// Adds to the monitor's counters the work that the other ranks have done since `before`.
fn add_other_ranks<P: Encode>(ranks: &dyn Transport, before: &Stats, monitor: &mut Monitor<'_, P>) {
    let now = monitor.stats();
    let own = [
        now.expanded - before.expanded,
        now.generated - before.generated,
        now.estimated - before.estimated,
    ];
    let own = [
        &own[..],
        &[now.reopened - before.reopened, now.peak_open, now.peak_stored, now.peak_bytes],
    ]
    .concat();
    let sum =
        |left: Vec<u64>, right| left.iter().zip(right).map(|(left, right)| left + right).collect();
    // If a rank is lost, the search has already reported the error.
    if let Ok(&[expanded, generated, estimated, reopened, peak_open, peak_stored, peak_bytes]) =
        agree(ranks, Ok(own.clone()), sum).as_deref()
    {
        let (expanded, generated, estimated, reopened) =
            (expanded - own[0], generated - own[1], estimated - own[2], reopened - own[3]);
        monitor.report_work(&Stats {
            expanded,
            generated,
            estimated,
            reopened,
            peak_open,
            peak_stored,
            peak_bytes,
            ..now
        });
    }
}

impl fmt::Debug for DistributedBfs<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("DistributedBfs");
        fields.field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl<H: fmt::Debug> fmt::Debug for DistributedAStar<'_, H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("DistributedAStar");
        fields.field("heuristic", &self.heuristic).finish_non_exhaustive()
    }
}
