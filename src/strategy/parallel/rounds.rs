//! Runs the rounds of partitions: wide ones on all threads, and narrow ones on the calling thread.
//!
//! Which thread runs a partition changes nothing about the search, so its counts are repeatable.

use std::mem;

use crate::error::SearchError;
use crate::partition::combine;
use crate::partition::nodes::{Message, Overview, Partition, Status};
use crate::platform::threads::{self, Team};
use crate::problem::Problem;
use crate::search::{Fork, Thresholds};

/// A partition with all that a thread needs to run a round of it. Neighbours in an array share no
/// cache line.
#[repr(align(128))]
pub(super) struct Slot<P: Problem, T> {
    pub(super) partition: T,
    pub(super) fork: Fork<P::Cost>,
    /// The messages from each partition before a round, and those for each after it.
    buffers: Vec<Vec<Message<P>>>,
    all: Overview<P::Cost>,
    /// The number of nodes that the partition should have room for.
    expected: usize,
    status: Result<Status<P::Cost>, SearchError>,
}

impl<P: Problem, T: Partition<P>> Slot<P, T> {
    /// One of `count` slots.
    pub(super) fn new((partition, fork): (T, Fork<P::Cost>), count: usize) -> Self {
        // The spare room keeps the lengths that different threads write on different cache lines.
        let mut buffers = Vec::with_capacity(count + 8);
        buffers.resize_with(count, Vec::new);
        Self {
            partition,
            fork,
            buffers,
            all: Overview::new(0),
            expected: 0,
            status: Ok(Status::IDLE),
        }
    }

    pub(super) fn into_parts(self) -> (T, Fork<P::Cost>) {
        (self.partition, self.fork)
    }

    fn run_round(&mut self) {
        let Self { partition, buffers, all, .. } = self;
        self.status = self.fork.run(|monitor| {
            partition.reserve(self.expected, monitor)?;
            buffers
                .iter_mut()
                .try_for_each(|messages| partition.receive(messages, all, monitor))?;
            partition.expand(buffers, all, monitor)
        });
    }
}

/// Runs rounds until the search is over.
pub(super) fn run_rounds<
    P: Problem<State: Send, Action: Send, Cost: Send>,
    T: Partition<P> + Send,
>(
    slots: &mut [Slot<P, T>],
    all: &mut Overview<P::Cost>,
    thresholds: &Thresholds,
) -> Result<(), SearchError> {
    let wide = (thresholds.narrow_below * slots.len()) as u64;
    threads::with_team(slots, &Slot::run_round, |team| {
        while match all.last.work < wide {
            true => run_narrow_rounds(&mut team.items(), all, wide)?,
            false => run_wide_round(team, all)?,
        } {}
        Ok(())
    })
}

/// Runs one round on all threads, and returns whether the search goes on.
fn run_wide_round<P: Problem, T: Partition<P>>(
    team: &mut Team<'_, '_, Slot<P, T>>,
    all: &mut Overview<P::Cost>,
) -> Result<bool, SearchError> {
    // All indexes grow in the same round, a little early, or the threads would take turns to wait.
    let slots = team.items();
    let mean = slots.iter().map(|slot| slot.partition.nodes().len()).sum::<usize>() / slots.len();
    slots.into_iter().for_each(|slot| (slot.all, slot.expected) = (*all, mean + mean / 32));
    team.run_round();
    let (mut slots, mut merged) = (team.items(), Ok(Status::IDLE));
    for index in 0..slots.len() {
        let (earlier, [slot, ..]) = slots.split_at_mut(index) else { unreachable!() };
        for (other, messages) in earlier.iter_mut().zip(&mut slot.buffers) {
            mem::swap(messages, &mut other.buffers[index]);
        }
        merged = combine(merged, slot.status.clone(), Status::merge);
    }
    Ok(all.advance(merged?))
}

/// Runs rounds on this thread until a round's work reaches `wide`, and returns whether the search
/// goes on. All partitions share one buffer for each owner, and those with no messages and no node
/// that could be the next are left out.
fn run_narrow_rounds<P: Problem, T: Partition<P>>(
    slots: &mut [&mut Slot<P, T>],
    all: &mut Overview<P::Cost>,
    wide: u64,
) -> Result<bool, SearchError> {
    let gather = |slot: &mut &mut Slot<P, T>| {
        Vec::from_iter(slot.buffers.iter_mut().flat_map(|messages| messages.drain(..)))
    };
    let mut received = Vec::from_iter(slots.iter_mut().map(gather));
    let mut sent = Vec::from_iter(slots.iter().map(|_| Vec::new()));
    let mut has_open = vec![true; slots.len()];
    while all.last.work < wide {
        let mut merged = Status::IDLE;
        for (index, (messages, has_open)) in received.iter_mut().zip(&mut has_open).enumerate() {
            if messages.is_empty() && !*has_open {
                continue;
            }
            let Slot { partition, fork, status, .. } = &mut *slots[index];
            let own = match status {
                Ok(old) if messages.is_empty() && all.last.first < old.first => {
                    Status { work: 1, ..*old }
                }
                _ => fork.run(|monitor| {
                    partition.receive(messages, all, monitor)?;
                    partition.expand(&mut sent, all, monitor)
                })?,
            };
            *has_open = partition.nodes().open_len() > 0;
            (*status, merged) = (Ok(own), merged.merge(own));
        }
        if !all.advance(merged) {
            return Ok(false);
        }
        mem::swap(&mut received, &mut sent);
    }
    slots.iter_mut().zip(received).for_each(|(slot, messages)| slot.buffers[0] = messages);
    Ok(true)
}
