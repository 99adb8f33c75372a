//! A* on one rank: its rounds, its messages as bytes, and the path that all ranks agree on.

use super::encode::{Encode, encoded, lossy};
use super::nodes::{Address, Message, Overview, Partition, Status, message};
use super::transport::{Transport, agree, exchange, garbled};
use crate::cost::{self, Cost};
use crate::error::{SearchError, StopReason};
use crate::search::{Monitor, SearchResult, replay_states};
use crate::wire::Wire;

/// Searches from `starts`, which `partition` owns, together with the other ranks.
pub(super) fn search<P: Encode<Cost: Wire>>(
    problem: &P,
    (mut partition, starts): (impl Partition<P>, Vec<Message<P>>),
    ranks: &dyn Transport,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    let mut all = Overview::new(0);
    let ending = run_rounds(problem, (&mut partition, starts), ranks, &mut all, monitor);
    // Each rank has dropped different paths, so the ranks must agree on the result.
    let error = match ending.and_then(|()| {
        let own = match all.last.goal {
            Some((cost, goal)) => monitor.check_overflow(cost).map(|()| goal),
            None => Err(monitor.exhausted()),
        };
        agree(ranks, own, |goal, _| goal)
    }) {
        Ok(goal) => {
            all.report_lower_bound::<P>(Cost::INFINITY, monitor);
            return trace(problem, &partition, (goal, usize::MAX), ranks, monitor);
        }
        Err(error) => error,
    };

    let dropped = monitor.least_dropped_cost().unwrap_or(Cost::INFINITY);
    let own = (cost::min(dropped, monitor.least_overflow()), partition.closest(ranks.rank()));
    let merge = |left: (_, _), right: (_, _)| {
        (cost::min(left.0, right.0), Address::cheaper(left.1, right.1))
    };
    let Ok((dropped, closest)) = agree(ranks, Ok(own), merge) else { return Err(error) };
    all.report_lower_bound::<P>(dropped, monitor);
    let room = monitor.memory_limit().map_or(usize::MAX, |it| partition.nodes().room_for_path(it));
    if let Some((_, closest)) = closest
        && let Ok(path) = trace(problem, &partition, (closest, room), ranks, monitor)
    {
        monitor.report_closest(path);
    }
    Err(error)
}

fn run_rounds<P: Encode<Cost: Wire>>(
    problem: &P,
    (partition, starts): (&mut impl Partition<P>, Vec<Message<P>>),
    ranks: &dyn Transport,
    all: &mut Overview<P::Cost>,
    monitor: &mut Monitor<'_, P>,
) -> Result<(), SearchError> {
    let mut buffers = Vec::from_iter((0..ranks.ranks()).map(|_| Vec::new()));
    let mut bytes = vec![Vec::new(); ranks.ranks()];
    buffers[ranks.rank()] = starts;
    loop {
        let mut round = || {
            for (messages, bytes) in buffers.iter_mut().zip(&mut bytes) {
                unpack(problem, bytes, messages).ok_or_else(garbled)?;
                bytes.clear();
                partition.receive(messages, all, monitor)?;
            }
            let own = partition.expand(&mut buffers, all, monitor)?;
            for rank in (0..ranks.ranks()).filter(|&rank| rank != ranks.rank()) {
                pack(problem, &mut buffers[rank], &mut bytes[rank])?;
            }
            Ok(own)
        };
        let own = round();
        if !all.advance(exchange(ranks, &mut bytes, own, Status::merge)?) {
            return Ok(());
        }
    }
}

/// A message is its state, `g`, `h` and its parent's address.
fn pack<P: Encode<Cost: Wire>>(
    problem: &P,
    messages: &mut Vec<Message<P>>,
    bytes: &mut Vec<u8>,
) -> Result<(), SearchError> {
    for message in messages.drain(..) {
        let start = bytes.len();
        bytes.resize(start + problem.encoded_len(), 0);
        problem.encode(&message.state, &mut bytes[start..]);
        if start == 0 && problem.decode(bytes) != message.state {
            return Err(lossy());
        }
        let parent = Address { partition: message.action.partition, node: message.parent.node };
        (message.g, message.parent.h, parent).write(bytes);
    }
    Ok(())
}

fn unpack<P: Encode<Cost: Wire>>(
    problem: &P,
    mut bytes: &[u8],
    messages: &mut Vec<Message<P>>,
) -> Option<()> {
    while !bytes.is_empty() {
        let state = problem.decode(bytes.split_off(..problem.encoded_len())?);
        let (g, h, parent) = Wire::read(&mut bytes)?;
        messages.push(message(state, (g, h), (parent, None)));
    }
    Some(())
}

/// The path to `next`, unless it needs more than `room` bytes. The owner of each state tells the others.
fn trace<P: Encode>(
    problem: &P,
    partition: &impl Partition<P>,
    (mut next, room): (Address, usize),
    ranks: &dyn Transport,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    let (mut states, mut bytes) = (Vec::new(), 0);
    while next != Address::NONE {
        let own = (usize::from(next.partition) == ranks.rank()).then(|| partition.step(next.node));
        let own = own.map(|(state, parent)| (encoded(problem, state), parent));
        let own = if bytes <= room { Ok(own) } else { Err(StopReason::Memory.into()) };
        let (record, parent) = agree(ranks, own, Option::or)?.ok_or_else(garbled)?;
        let state = problem.decode(&record);
        bytes += size_of::<(P::State, P::Action, P::Cost)>() + problem.heap_bytes(&state);
        states.push(state);
        next = parent;
    }
    states.reverse();
    // A successor function that fails now has cancelled the search on its own rank.
    let path = replay_states(problem, &states).map_err(|it| monitor.check().err().unwrap_or(it));
    agree(ranks, path.as_ref().map(|_| true).map_err(Clone::clone), |_, _| true).and(path)
}

impl Wire for Address {
    #[inline]
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.partition, self.node).write(bytes);
    }
    #[inline]
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Wire::read(bytes).map(|(partition, node)| Self { partition, node })
    }
}

impl<C: Wire + Copy> Wire for Status<C> {
    fn write(&self, bytes: &mut Vec<u8>) {
        let counts = (self.work, self.waiting, self.rounded_sums);
        (counts, self.first, (self.goal, self.is_solved)).write(bytes);
    }
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let ((work, waiting, rounded_sums), first, (goal, is_solved)) = Wire::read(bytes)?;
        Some(Self { work, waiting, first, goal, is_solved, rounded_sums })
    }
}
