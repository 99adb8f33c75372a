//! A graph search that runs on one thread until it is wide, and is then shared out among many.

use super::channels::Channels;
use super::pool::Pool;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::open::Queued;
use crate::partition::nodes::{self, Address, Partition, Rounds, Seeds};
use crate::partition::{owner, replay};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult};
use crate::space::hash;
use crate::space::{Foreign, NodeId, SearchSpace};
use crate::strategy::engine::{Engine, Space};

/// Runs `engine`, and goes on over partitions in the `order` that is made from the number of layers
/// it has expanded. A layer is as many nodes as were open.
pub(super) fn search<P, R: Rounds<P>>(
    mut engine: impl Engine<P>,
    order: impl Fn(usize) -> R + Sync,
    threads: usize,
    problem: &P,
    heuristic: &(impl Heuristic<P> + Sync),
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P>
where
    P: Problem<State: Send + Sync, Action: Send + Sync, Cost: Send + Sync> + Sync,
{
    let mut space = SearchSpace::new(monitor);
    let result = match run_alone(&mut engine, threads, problem, heuristic, &mut space, monitor) {
        Ok(Handover::Wide { pool, layers }) => share(
            &pool,
            || order(layers),
            &engine.open(&space),
            problem,
            heuristic,
            &space,
            monitor,
        ),
        Ok(Handover::Goal(goal)) => space.conclude(problem, Ok(goal), monitor),
        Err(error) => space.conclude(problem, Err(error), monitor),
    };
    space.release(monitor);
    result
}

enum Handover {
    Goal(NodeId),
    Wide { pool: Pool, layers: usize },
}

fn run_alone<P: Problem>(
    engine: &mut impl Engine<P>,
    threads: usize,
    problem: &P,
    heuristic: &impl Heuristic<P>,
    space: &mut Space<P>,
    monitor: &mut Monitor<'_, P>,
) -> Result<Handover, SearchError> {
    engine.start(problem, heuristic, space, monitor)?;
    let (mut may_share, mut layers) = (!monitor.is_observed(), 0);
    loop {
        let mut layer = 0..space.open_len().max(1);
        let is_done = || layer.next().is_none();
        if let Some(goal) = engine.advance(problem, heuristic, space, monitor, is_done)? {
            return Ok(Handover::Goal(goal));
        }
        layers += 1;
        if may_share && space.open_len() >= monitor.thresholds().share_from {
            match Pool::new(threads) {
                Some(pool) => return Ok(Handover::Wide { pool, layers }),
                None => may_share = false,
            }
        }
    }
}

/// Gives each thread its part of `trunk`, in which the nodes `open`, best first, have still to be
/// expanded.
fn share<P, R: Rounds<P>>(
    pool: &Pool,
    order: impl Fn() -> R + Sync,
    open: &[NodeId],
    problem: &P,
    heuristic: &(impl Heuristic<P> + Sync),
    trunk: &Space<P>,
    monitor: &mut Monitor<'_, P>,
) -> SearchResult<P>
where
    P: Problem<State: Send + Sync, Action: Send + Sync, Cost: Send + Sync> + Sync,
{
    let count = pool.len();
    if let Some(&best) = open.first().filter(|_| R::IS_INFORMED) {
        let h = heuristic.estimate(problem, trunk.state(best));
        monitor.report_lower_bound(trunk.f(Queued { node: best, h }));
    }
    // Mixed once more, or each partition's index would see only a part of the hashes.
    let owner = |state: &P::State| owner(hash(state).wrapping_mul(0xbf58_476d_1ce4_e5b9), count);
    let mut is_open = vec![false; trunk.len()];
    open.iter().for_each(|&node| is_open[node as usize] = true);
    let seeds = |index, monitor: &mut Monitor<'_, P>| {
        let mut seeds = Seeds::<P> { closed: Vec::new(), open: Vec::new() };
        for (node, &is_open) in (0..).zip(&is_open) {
            let (state, g) = (trunk.state(node), trunk.g(node));
            if owner(state) == index && !trunk.is_superseded(node) {
                // The partition's first check fails too, so it never searches with a part.
                if monitor.check().is_err() {
                    break;
                }
                let (h, origin) = (heuristic.estimate(problem, state), Address::NONE);
                let list = if is_open { &mut seeds.open } else { &mut seeds.closed };
                list.push(Foreign { state: state.clone(), action: None, g, h, origin });
            }
        }
        seeds
    };

    let mut forks = monitor.fork(count);
    let ends = forks.iter_mut().zip(Channels::connect(count));
    let mut endings = pool.run(ends, |index, (fork, post)| {
        let partition = Partition::new(problem, heuristic, owner, index, count);
        fork.run(|monitor| nodes::search(order(), partition, seeds(index, monitor), &post, monitor))
    });
    monitor.join(forks);
    endings.swap_remove(0).conclude(monitor, |rest| {
        let seed = trunk.find(problem, &rest[0]).expect("seeds come from the trunk");
        replay(problem, [trunk.path_to(seed).states(), &rest[1..]].concat())
    })
}
