//! A graph search that runs on one thread until it is wide, and is then handed over to partitions.

use std::iter;
use std::sync::Mutex;

use super::rounds::{Slot, run_rounds};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::partition::nodes::{Address, Overview, Partition, Sender, message};
use crate::partition::owner;
use crate::platform::threads;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, lost_step, replay};
use crate::solution::SolutionOf;
use crate::space::{self, NodeId, Prune};
use crate::strategy::pausable::Pausable;

pub(super) enum Handover<P: Problem> {
    Solved(SolutionOf<P>),
    /// The search is wide enough for this many threads, and has paused at the end of a layer.
    Wide(usize),
}

/// Runs `search` on this thread until it ends or is wide. It checks the width after each layer,
/// which here means as many expansions as there were open nodes.
pub(super) fn run_alone<P: Problem>(
    search: &mut impl Pausable<P>,
    threads: usize,
    monitor: &mut Monitor<'_, P>,
) -> Result<Handover<P>, SearchError> {
    search.begin(monitor)?;
    let (mut is_alone, wide) = (monitor.is_observed(), monitor.thresholds().share_from);
    loop {
        let mut layer = 0..search.space().open_len().max(1);
        if let Some(solution) = search.advance(monitor, || !is_alone && layer.next().is_none())? {
            return Ok(Handover::Solved(solution));
        }
        // One wide layer may be all dead ends, and handing it over costs more than expanding it.
        if layer.end.min(search.space().open_len()) >= wide {
            match threads::usable(threads) {
                1 => is_alone = true,
                count => return Ok(Handover::Wide(count)),
            }
        }
    }
}

/// The sender of partition number `index` of `count`.
pub(super) fn sender<P: Problem>(
    problem: &P,
    index: usize,
    count: usize,
) -> Sender<'_, P, impl FnMut(&P::State, u64) -> usize> {
    Sender::new(problem, index, move |state: &P::State, hash| {
        owner_of(problem, (state, hash), count)
    })
}

/// States with the same dominance key have one owner, so that it can compare them.
#[inline]
fn owner_of<P: Problem>(problem: &P, (state, hash): (&P::State, u64), count: usize) -> usize {
    let hash = problem.dominance_key(state).map_or(hash, |key| space::hash(&key));
    // The hash is mixed once more, or each partition's index would see only a part of the hashes.
    owner(hash.wrapping_mul(0xbf58_476d_1ce4_e5b9), count)
}

/// Continues `paused` in `partitions`, which are empty, with a thread for each.
pub(super) fn share<P, T: Partition<P> + Send>(
    problem: &P,
    paused: &impl Pausable<P>,
    partitions: Vec<T>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P>
where
    P: Problem<State: Send, Action: Send, Cost: Send>,
{
    let (count, open) = (partitions.len(), paused.open());
    let forks = monitor.fork(count);
    let mut slots = Vec::from_iter(iter::zip(partitions, forks).map(|it| Slot::new(it, count)));
    let mut all = Overview::new(open.len());
    let ending = copy_nodes(problem, paused, open, &mut slots, &all, monitor)
        .and_then(|()| run_rounds(&mut slots, &mut all, monitor.thresholds()));
    let (partitions, forks): (Vec<T>, _) = slots.into_iter().map(Slot::into_parts).unzip();
    monitor.join(forks);
    if T::IS_INFORMED {
        all.report_lower_bound::<P>(
            monitor.least_dropped_cost().unwrap_or(Cost::INFINITY),
            monitor,
        );
    }

    let result = conclude(problem, paused, &partitions, ending.map(|()| all.last.goal), monitor);
    // Dropping the states can take as long as many rounds.
    let left = Mutex::new(partitions);
    let drop_one = || drop(left.lock().ok().and_then(|mut left| left.pop()));
    threads::run(count, 0, drop_one, |_| drop_one());
    result
}

/// Gives the path to the goal that the rounds ended with, or else reports the closest path.
fn conclude<P: Problem>(
    problem: &P,
    paused: &impl Pausable<P>,
    partitions: &[impl Partition<P>],
    ending: Result<Option<(P::Cost, Address)>, SearchError>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P> {
    let ancestry = |mut next: Address| {
        iter::from_fn(move || {
            let state;
            (state, next) = partitions.get(usize::from(next.partition))?.step(next.node);
            Some(state)
        })
    };
    let path_to = |end| {
        let mut states = Vec::from_iter(ancestry(end));
        let copied = states.pop().and_then(|state| paused.space().find(problem, state));
        let path = copied.and_then(|node| paused.path_to(node));
        let path = path.and_then(|path| replay(problem, path, states.into_iter().rev()));
        path.unwrap_or_else(|| Err(lost_step()))
    };
    let error = match ending {
        // A successor function that fails while the path is replayed has cancelled the search.
        Ok(Some((_, goal))) => {
            return path_to(goal).map_err(|error| monitor.check().err().unwrap_or(error));
        }
        Ok(None) => monitor.exhausted(),
        Err(error) => error,
    };

    let earlier = paused.space().closest_after_failure(problem, &error, monitor);
    let closest = partitions.iter().enumerate().map(|(index, partition)| partition.closest(index));
    let closest = closest.fold(None, Address::cheaper);
    let path = match closest.filter(|it| paused.space().closest().is_none_or(|old| it.0 < old.h)) {
        Some((_, closest)) => {
            let step = size_of::<(P::State, P::Action, P::Cost)>();
            let bytes: usize = ancestry(closest).map(|it| step + problem.heap_bytes(it)).sum();
            let count = partitions.len();
            let room = |limit| partitions[0].nodes().room_for_path(limit / count) * count;
            let fits = monitor.memory_limit().is_none_or(|limit| bytes <= room(limit));
            fits.then(|| path_to(closest).ok()).flatten()
        }
        None => earlier.and_then(|node| paused.path_to(node)),
    };
    path.into_iter().for_each(|path| monitor.report_closest(path));
    Err(error)
}

/// Gives each node of `paused` to its owner: first the closed ones, and then those in `open`.
fn copy_nodes<P: Problem, T: Partition<P>>(
    problem: &P,
    paused: &impl Pausable<P>,
    open: Vec<NodeId>,
    slots: &mut [Slot<P, T>],
    all: &Overview<P::Cost>,
    monitor: &mut Monitor<'_, P>,
) -> Result<(), SearchError> {
    const AT_ONCE: usize = 4096;
    let (space, count) = (paused.space(), slots.len());
    let mut is_open = vec![false; space.len()];
    open.into_iter().for_each(|node| is_open[node as usize] = true);
    let mut buffers = Vec::from_iter((0..count).map(|_| Vec::new()));
    for wants_open in [false, true] {
        for first in (0..space.len()).step_by(AT_ONCE) {
            for node in (first..space.len().min(first + AT_ONCE)).map(|node| node as NodeId) {
                if is_open[node as usize] == wants_open && !space.is_superseded(node) {
                    monitor.check()?;
                    let state = space.state(node).clone();
                    let h = wants_open.then(|| paused.estimate(&state)).flatten();
                    monitor.report_estimates(h.is_some().into());
                    let costs = (space.g(node), h.unwrap_or(Cost::ZERO));
                    let message = message(state, costs, (Address::NONE, None));
                    buffers[owner_of(problem, (&message.state, message.key), count)].push(message);
                }
            }
            for (Slot { partition, fork, .. }, messages) in slots.iter_mut().zip(&mut buffers) {
                fork.run(|monitor| match wants_open {
                    true => partition.receive(messages, all, monitor),
                    false => partition.add_closed(messages, monitor),
                })?;
            }
        }
    }
    let prune = if T::IS_INFORMED { Prune::ChildrenAndOpenNodes } else { Prune::Children };
    for slot in slots {
        let (partitioned, nodes) = slot.partition.nodes_mut();
        nodes.use_dominance(partitioned, prune)?;
    }
    Ok(())
}
