//! Passes on several threads, which exchange their children after each layer.

use super::AnytimeBeam;
use super::partition::Partition;
use super::passes::Passes;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::platform::threads::{usable, with_team};
use crate::problem::Problem;
use crate::search::{Fork, Monitor, SearchResult, SearchStrategy};

/// The setting of an [`AnytimeBeam`] that has [threads](AnytimeBeam::threads). It is a type of its
/// own, because only such a search needs a problem that threads can share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads(usize);

impl<H, T> AnytimeBeam<H, T> {
    /// Uses this many threads, or one for each core if it is zero. It uses at most 256, and fewer
    /// if the system has no room for them.
    ///
    /// A pass uses at most one thread for each 128 states of its width, and only one if the search
    /// has an observer. Each thread keeps the best of its own states, so the solutions before the
    /// last depend on the number of threads.
    ///
    /// States with one [dominance key](Problem::dominance_key) go to one thread. So threads gain
    /// nothing if each depth has only one key, as in a knapsack problem.
    ///
    /// ```
    /// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
    /// use statewalk::{AnytimeBeam, SearchStrategy};
    ///
    /// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
    /// assert_eq!(AnytimeBeam::new(Manhattan).threads(2).solve(&puzzle)?.cost(), 31);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn threads(self, threads: usize) -> AnytimeBeam<H, Threads> {
        AnytimeBeam { heuristic: self.heuristic, threads: Threads(threads) }
    }
}

impl<P, H: Heuristic<P> + Sync> SearchStrategy<P> for AnytimeBeam<H, Threads>
where
    P: Problem<State: Send, Action: Send, Cost: Send> + Sync,
{
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let threads = if monitor.is_observed() { 1 } else { usable(self.threads.0) };
        Passes::new(problem, &self.heuristic, monitor)?.run(
            monitor,
            |passes, monitor| match threads.min(passes.width / monitor.thresholds().narrow_below) {
                0 | 1 => passes.pass_alone(monitor),
                count => pass_together(passes, count, monitor),
            },
        )
    }
}

/// What one thread works on. The alignment keeps two threads from writing to one cache line.
#[repr(align(128))]
struct Share<'a, 'f, P: Problem, H> {
    partition: Partition<'a, P, H>,
    fork: &'f mut Fork<P::Cost>,
    /// A path has the rounded sums of all the threads that it has passed through.
    rounded_sums: u32,
    result: Result<(), SearchError>,
}

fn pass_together<P, H: Heuristic<P> + Sync>(
    passes: &mut Passes<'_, P, H>,
    count: usize,
    monitor: &mut Monitor<'_, P>,
) -> Result<(), SearchError>
where
    P: Problem<State: Send, Action: Send, Cost: Send> + Sync,
{
    // The last pass has freed its memory.
    monitor.report_memory(0)?;
    let (mut forks, mut shares) = (monitor.fork(count), Vec::new());
    for (index, fork) in forks.iter_mut().enumerate() {
        let partition = passes.partition(index, count)?;
        shares.push(Share { partition, fork, rounded_sums: 0, result: Ok(()) });
    }
    let advance = |share: &mut Share<P, H>| {
        share.fork.run(|monitor| {
            monitor.raise_rounded_sums(share.rounded_sums);
            share.result = share.partition.advance(monitor);
            share.rounded_sums = monitor.rounded_sums();
        });
    };
    let result = with_team(&mut shares, &advance, |team| {
        loop {
            team.run_round();
            let mut shares = team.items();
            let result = shares.iter().try_for_each(|share| share.result.clone());
            shares.iter().for_each(|share| monitor.raise_rounded_sums(share.rounded_sums));
            shares.iter_mut().for_each(|share| share.rounded_sums = monitor.rounded_sums());
            let mut partitions = Vec::from_iter(shares.into_iter().map(|it| &mut it.partition));
            if passes.end_layer(&mut partitions, result, monitor)? {
                return Ok(());
            }
        }
    });
    drop(shares);
    monitor.join(forks);
    result
}
