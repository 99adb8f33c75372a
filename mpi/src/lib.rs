#![doc = include_str!("../README.md")]

use std::cell::RefCell;
use std::{fmt, mem, thread};

use mpi::environment::Universe;
use mpi::request::{self, WaitGuard};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use statewalk::SearchError;
pub use statewalk::partition::{DistributedAStar, DistributedBfs, Transport};

/// MPI counts in `i32`, so a larger parcel goes in several messages.
const MESSAGE_BYTES: usize = 1 << 30;
/// What a rank that is done gives as the length of its parcels.
const LEAVING: u64 = u64::MAX;

/// All the ranks that `mpirun` or `srun` started, or this process alone without them.
///
/// Dropping it ends MPI, and waits for the other ranks to do so. If this rank is panicking, or the
/// others are still searching, it ends the whole job with a failure instead.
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
    world: SimpleCommunicator,
    /// A buffer for each rank's next parcel.
    incoming: RefCell<Vec<Vec<u8>>>,
    _universe: Universe,
}

impl Cluster {
    /// Starts MPI.
    ///
    /// # Errors
    ///
    /// `Unsupported` if this process has started MPI before, which MPI does not allow.
    pub fn join() -> Result<Self, SearchError> {
        let twice = || SearchError::Unsupported("a process can start MPI only once".into());
        let _universe = mpi::initialize().ok_or_else(twice)?;
        let world = _universe.world();
        let incoming = RefCell::new(vec![Vec::new(); world.size() as usize]);
        Ok(Self { world, incoming, _universe })
    }

    /// Tells each rank the length of its parcel, and returns those of the parcels for this one.
    fn swap_lengths(&self, lengths: &[u64]) -> Vec<u64> {
        let mut incoming = vec![0; lengths.len()];
        self.world.all_to_all_into(lengths, &mut incoming[..]);
        incoming
    }
}

/// A rank that is lost ends the job, so an exchange never returns an error.
impl Transport for Cluster {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    fn exchange(&self, parcels: &mut [Vec<u8>]) -> Result<(), SearchError> {
        let lengths = self.swap_lengths(&Vec::from_iter(parcels.iter().map(|it| it.len() as u64)));
        if let Some(rank) = lengths.iter().position(|&length| length == LEAVING) {
            eprintln!("error: rank {rank} has ended while rank {} is searching", self.rank());
            self.world.abort(2);
        }
        let incoming = &mut *self.incoming.borrow_mut();
        // Each begins with another, or all would turn to rank 0 at once.
        let others = (1..self.ranks()).map(|step| (self.rank() + step) % self.ranks());
        request::scope(|scope| {
            let mut sends = Vec::new();
            for rank in others.clone() {
                let process = self.world.process_at_rank(rank as i32);
                let send = |message| WaitGuard::from(process.immediate_send(scope, message));
                sends.extend(parcels[rank].chunks(MESSAGE_BYTES).map(send));
            }
            for rank in others.clone().rev() {
                incoming[rank].resize(lengths[rank] as usize, 0);
                for message in incoming[rank].chunks_mut(MESSAGE_BYTES) {
                    self.world.process_at_rank(rank as i32).receive_into(message);
                }
            }
        });
        others.for_each(|rank| mem::swap(&mut parcels[rank], &mut incoming[rank]));
        Ok(())
    }
}

/// Ending MPI waits for every rank, and so would hang while one waits for this in an exchange.
impl Drop for Cluster {
    fn drop(&mut self) {
        if thread::panicking() {
            self.world.abort(101);
        }
        self.swap_lengths(&vec![LEAVING; self.ranks()]);
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Cluster");
        fields.field("rank", &self.rank()).field("ranks", &self.ranks()).finish()
    }
}
