//! Searches whose partitions keep nodes in memory: hash-distributed A* and breadth-first search.
//!
//! A partition is only data. Threads or ranks run its rounds and deliver its messages.

mod a_star;
#[cfg(feature = "parallel")]
mod breadth_first;
mod onward;
mod partition;
mod sender;
mod status;

pub(crate) use a_star::AStarPartition;
#[cfg(feature = "parallel")]
pub(crate) use breadth_first::BfsPartition;
pub(crate) use partition::{Address, Message, Partition, message};
pub(crate) use sender::Sender;
pub(crate) use status::{Overview, Status};
