//! Searches whose partitions keep nodes in memory: hash-distributed A* and breadth-first search.

mod a_star;
#[cfg(feature = "parallel")]
mod breadth_first;
mod message;
mod partition;
mod search;

pub(crate) use a_star::LowestF;
#[cfg(feature = "parallel")]
pub(crate) use breadth_first::Layered;
pub(crate) use message::Address;
#[cfg(feature = "distributed")]
pub(crate) use message::{Message, Standing};
pub(crate) use partition::{Partition, Seeds};
#[cfg(feature = "parallel")]
pub(crate) use search::Rounds;
pub(crate) use search::search;
