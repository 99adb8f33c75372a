#![doc = include_str!("../README.md")]

use std::cell::{Cell, RefCell};
use std::time::Duration;
use std::{env, fmt, mem, thread};

pub use mpi;
use mpi::Threading;
use mpi::environment::{self, Universe};
use mpi::request::{self, WaitGuard};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use statewalk::SearchError;
pub use statewalk::partition::{DistributedAStar, DistributedBfs, Transport};

/// MPI counts in `i32`, so a larger message is sent in parts.
const PART_BYTES: usize = 1 << 30;
const TAG: i32 = 0;
/// The length that a rank gives for its messages when it drops its cluster.
const LEAVING: u64 = u64::MAX;
/// `mpirun` kills the job when one rank exits with a failure. The rank that ended first has the
/// error that matters, so the others give it this long to print it.
const TIME_TO_PRINT: Duration = Duration::from_secs(1);

/// The ranks of an MPI job. It has a communicator of its own, so its messages never mix with yours.
///
/// Dropping it waits for the other ranks. If they are still searching, their searches end with an
/// error that names this rank. If this rank is panicking, the whole job is aborted.
///
/// ```
/// use statewalk::SearchStrategy;
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk_mpi::{Cluster, DistributedAStar, Transport};
///
/// let cluster = Cluster::join()?;
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// let solution = DistributedAStar::new(&cluster, Manhattan).solve(&puzzle)?;
/// assert_eq!(solution.cost(), 31);
/// if cluster.rank() == 0 {
///     println!("{:?}", solution.actions());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cluster {
    communicator: SimpleCommunicator,
    ranks_on_machine: usize,
    /// A buffer for each rank's next message.
    incoming: RefCell<Vec<Vec<u8>>>,
    /// A rank that dropped its cluster during a search.
    ended: Cell<Option<usize>>,
    /// `None` if the caller started MPI.
    universe: Option<Universe>,
}

impl Cluster {
    /// Starts MPI, with all the ranks that `mpirun` or `srun` started, or with this process alone.
    /// Dropping the cluster ends MPI. Other threads may run, but only this one may call MPI.
    ///
    /// # Errors
    ///
    /// `Unsupported` if this process has started MPI before, which MPI does not allow, or if `srun`
    /// started more tasks than MPI has connected.
    pub fn join() -> Result<Self, SearchError> {
        // Under `mpirun`, the job step consists of its daemons and not of the ranks.
        let step = env::var("SLURM_STEP_NUM_TASKS").ok();
        let step = step.filter(|_| env::var_os("OMPI_COMM_WORLD_SIZE").is_none());
        let tasks = step.and_then(|tasks| tasks.parse().ok()).unwrap_or(1);

        let twice = "a process can start MPI only once; use `Cluster::from_communicator`";
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or_else(|| SearchError::Unsupported(twice.into()))?;
        let ranks = universe.world().size();
        if ranks < tasks {
            return Err(SearchError::Unsupported(format!(
                "Slurm started {tasks} tasks, but MPI connected only {ranks}; use `mpirun` or \
                 `srun --mpi=pmix`, or unset SLURM_STEP_NUM_TASKS to run separate searches"
            )));
        }
        let mut cluster = Self::from_communicator(&universe.world());
        cluster.universe = Some(universe);
        Ok(cluster)
    }

    /// The ranks of `communicator`, for a program that starts and ends MPI itself. All of them must
    /// make this call, and should drop the cluster before MPI ends.
    ///
    /// ```
    /// use statewalk_mpi::{Cluster, Transport, mpi};
    ///
    /// let universe = mpi::initialize().expect("MPI is started only here");
    /// let cluster = Cluster::from_communicator(&universe.world());
    /// assert!(cluster.rank() < cluster.ranks());
    /// ```
    pub fn from_communicator(communicator: &SimpleCommunicator) -> Self {
        let communicator = communicator.duplicate();
        let ranks_on_machine = communicator.split_shared(0).size() as usize;
        let incoming = RefCell::new(vec![Vec::new(); communicator.size() as usize]);
        Self { communicator, ranks_on_machine, incoming, ended: Cell::new(None), universe: None }
    }

    /// How many of the ranks share this machine's memory, including this rank.
    ///
    /// ```
    /// let cluster = statewalk_mpi::Cluster::join()?;
    /// let limits = statewalk::Limits::new().memory((1 << 30) / cluster.ranks_on_machine());
    /// # Ok::<(), statewalk::SearchError>(())
    /// ```
    pub fn ranks_on_machine(&self) -> usize {
        self.ranks_on_machine
    }

    /// Tells each rank the length of its message, and returns the lengths of those for this rank.
    fn swap_lengths(&self, lengths: &[u64]) -> Vec<u64> {
        let mut incoming = vec![0; lengths.len()];
        self.communicator.all_to_all_into(lengths, &mut incoming[..]);
        incoming
    }

    fn check_that_no_rank_has_ended(&self) -> Result<(), SearchError> {
        let Some(rank) = self.ended.get() else { return Ok(()) };
        Err(SearchError::Unsupported(format!("rank {rank} has ended during the search")))
    }
}

/// An exchange fails if another rank has dropped its cluster. If a rank is killed, MPI ends the job.
impl Transport for Cluster {
    fn rank(&self) -> usize {
        self.communicator.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.communicator.size() as usize
    }

    fn exchange(&self, messages: &mut [Vec<u8>]) -> Result<(), SearchError> {
        self.check_that_no_rank_has_ended()?;
        let lengths = self.swap_lengths(&Vec::from_iter(messages.iter().map(|it| it.len() as u64)));
        self.ended.set(lengths.iter().position(|&length| length == LEAVING));
        self.check_that_no_rank_has_ended()?;

        let incoming = &mut *self.incoming.borrow_mut();
        // Each rank sends to a different rank first, so that not all send to rank 0 at once.
        let others = (1..self.ranks()).map(|step| (self.rank() + step) % self.ranks());
        request::scope(|scope| {
            let mut sends = Vec::new();
            for rank in others.clone() {
                let process = self.communicator.process_at_rank(rank as i32);
                let send =
                    |part| WaitGuard::from(process.immediate_send_with_tag(scope, part, TAG));
                sends.extend(messages[rank].chunks(PART_BYTES).map(send));
            }
            for rank in others.clone().rev() {
                incoming[rank].resize(lengths[rank] as usize, 0);
                for part in incoming[rank].chunks_mut(PART_BYTES) {
                    self.communicator.process_at_rank(rank as i32).receive_into_with_tag(part, TAG);
                }
            }
        });
        others.for_each(|rank| mem::swap(&mut messages[rank], &mut incoming[rank]));
        Ok(())
    }
}

/// Ending MPI waits for every rank. It would hang if another rank were still waiting for this one
/// in an exchange, so this rank first tells the others that it is leaving.
impl Drop for Cluster {
    fn drop(&mut self) {
        // After MPI has ended, any call to it aborts the process.
        let has_ended = environment::is_finalized();
        if !has_ended && thread::panicking() {
            self.communicator.abort(101);
        }
        if !has_ended && self.ended.get().is_none() {
            self.swap_lengths(&vec![LEAVING; self.ranks()]);
        }
        // The communicator must be freed before MPI ends, or not at all.
        let own = mem::replace(&mut self.communicator, SimpleCommunicator::world());
        if has_ended {
            mem::forget(own)
        } else {
            drop(own)
        }
        if self.universe.take().map(drop).is_some() && self.ended.get().is_some() {
            thread::sleep(TIME_TO_PRINT);
        }
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Cluster");
        fields.field("rank", &self.rank()).field("ranks", &self.ranks()).finish()
    }
}
