//! Search over states that are shared out by a hash.
//!
//! With the feature `distributed`, this module offers what a search needs to run in several
//! processes: a [`Transport`] between them, and two strategies over any transport. The crate
//! `statewalk-mpi` has the one for MPI.

#[cfg(feature = "disk")]
mod disk;
#[cfg(feature = "distributed")]
mod distributed;
#[cfg(feature = "disk")]
mod encode;
mod exchange;
#[cfg(feature = "disk")]
mod identity;
#[cfg(feature = "disk")]
mod layers;
#[cfg(any(feature = "parallel", feature = "distributed"))]
pub(crate) mod nodes;
#[cfg(feature = "distributed")]
mod remote;
#[cfg(feature = "disk")]
mod transport;

#[cfg(feature = "distributed")]
pub use crate::wire::Wire;
#[cfg(feature = "parallel")]
pub(crate) use exchange::{combine, owner};
#[cfg(feature = "disk")]
pub use {disk::DiskBfs, encode::Encode};
#[cfg(feature = "distributed")]
pub use {
    distributed::{DistributedAStar, DistributedBfs},
    transport::Transport,
};
