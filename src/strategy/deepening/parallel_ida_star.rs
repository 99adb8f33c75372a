//! IDA* on several threads (after Reinefeld and Schnecke 1994).

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use super::frontier::Frontier;
use super::ida_star::ByCost;
use super::search::{Deepening, Found, deepen_with};
use super::stack::join;
use crate::cost::cheaper;
use crate::heuristic::Heuristic;
use crate::platform::threads;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::SolutionOf;

/// [`IdaStar`](crate::IdaStar) on several threads, which take an iteration's subtrees in turn.
///
/// - **Optimal** if the heuristic is admissible, consistent or not. Which of several cheapest
///   solutions it finds, and the counts of the last iteration, can differ from run to run.
/// - **Complete**, and ends on every finite space.
/// - **Memory** as `IdaStar` for each thread, and about a thousand nodes more.
///
/// It runs on one thread until an iteration has made 16,384 expansions. It also runs on one thread
/// if it has an observer, or once it meets the same states over and over.
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{ParallelIdaStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(ParallelIdaStar::new(Manhattan).threads(2).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "AIDA*")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ParallelIdaStar<H> {
    heuristic: H,
    threads: usize,
}

impl<H> ParallelIdaStar<H> {
    /// IDA* guided by `heuristic`, with a thread for each core.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, threads: 0 }
    }

    /// Uses this many threads, or one for each core if it is zero. It uses at most 256, and fewer
    /// if the system has no room for them.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }
}

impl<P, H: Heuristic<P> + Sync> SearchStrategy<P> for ParallelIdaStar<H>
where
    P: Problem<State: Send + Sync, Action: Send + Sync, Cost: Send + Sync> + Sync,
{
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (mut count, mut may_share) = (None, !monitor.is_observed());
        let mut before = monitor.stats().expanded;
        deepen_with(ByCost, problem, &self.heuristic, monitor, |ida| {
            let expanded = ida.monitor.stats().expanded;
            let was_large = expanded - before >= ida.monitor.thresholds().share_from as u64;
            before = expanded;
            // Each thread would have a table of its own, and so all would search the same states.
            may_share &= !ida.has_table();
            if may_share && was_large && count.is_none() {
                count = Some(threads::usable(self.threads));
            }
            match count.filter(|&count| may_share && count > 1) {
                Some(count) => share(count, problem, &self.heuristic, ida, &mut may_share),
                None => ida.search_from_starts(),
            }
        })
    }
}

/// Makes one iteration of `ida` on `count` threads.
fn share<P, H: Heuristic<P> + Sync>(
    count: usize,
    problem: &P,
    heuristic: &H,
    ida: &mut Deepening<'_, '_, P, H, ByCost>,
    may_share: &mut bool,
) -> Found<P>
where
    P: Problem<State: Send + Sync, Action: Send + Sync, Cost: Send + Sync> + Sync,
{
    let wanted = count * (ida.monitor.thresholds().share_from / 32).max(2);
    let frontier =
        Frontier::new(ida.starts(), ida.bound(), wanted, problem, heuristic, ida.monitor)?;
    if let Some((node, h)) = frontier.closest() {
        ida.closest.offer_path(&frontier.path_to(node), h);
    }
    ida.monitor.report_memory(ida.bytes() + frontier.bytes(problem))?;

    let tasks = Tasks { frontier, next: AtomicUsize::new(0), closest_h: ida.closest.h };
    let (first_error, mut forks) = (OnceLock::new(), ida.monitor.fork(count));
    let unused = Mutex::new(forks.iter_mut());
    let work = || {
        let fork = unused.lock().ok().and_then(|mut it| it.next()).expect("each has a fork");
        let (found, share) = fork.run(|monitor| tasks.work(problem, heuristic, monitor));
        if !matches!(found, Ok(None)) {
            // Any later error only says that its thread was stopped.
            first_error.get_or_init(|| found.as_ref().err().cloned());
            fork.stop_all();
        }
        (found.ok().flatten(), share)
    };
    let shares = threads::run(count, 0, work, |_| work());
    ida.monitor.join(forks);

    let (mut goal, mut next_bounds) = (None, Vec::from_iter(tasks.frontier.next_bound));
    for (found, Findings { closest, next_bound, has_table }) in shares {
        goal = goal.or(found);
        closest.inspect(|(path, h)| ida.closest.offer_path(path, *h));
        next_bounds.extend(next_bound);
        *may_share &= !has_table;
    }
    let sums = ida.monitor.rounded_sums();
    ida.set_next_bound(next_bounds.into_iter().reduce(|left, right| cheaper(left, right, sums)));
    match first_error.into_inner().flatten() {
        Some(error) if goal.is_none() => Err(error),
        _ => Ok(goal),
    }
}

struct Tasks<P: Problem> {
    frontier: Frontier<P>,
    /// The first leaf that no thread has taken.
    next: AtomicUsize,
    closest_h: P::Cost,
}

/// What one thread has learnt below its leaves.
struct Findings<P: Problem> {
    closest: Option<(SolutionOf<P>, P::Cost)>,
    next_bound: Option<P::Cost>,
    has_table: bool,
}

impl<P: Problem> Tasks<P> {
    /// Searches below one leaf after another, until none is left or one leads to a goal.
    fn work(
        &self,
        problem: &P,
        heuristic: &impl Heuristic<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> (Found<P>, Findings<P>) {
        let Self { frontier, next, closest_h } = self;
        let mut ida =
            Deepening::new(ByCost, problem, heuristic, frontier.with_parent(0).into(), 0, monitor);
        ida.closest.h = *closest_h;
        let (mut closest, mut next_bound) = (None, None);
        let mut search = || {
            while let Some(&leaf) = frontier.leaves.get(next.fetch_add(1, Relaxed)) {
                let [parent, root] = frontier.with_parent(leaf);
                let found = ida.iterate_below(parent, root, frontier.bound);
                let whole = |below| join(&frontier.path_to(leaf), &below);
                if let Some(below) = ida.closest.take() {
                    closest = Some((whole(below), ida.closest.h));
                }
                if let Some(below) = found? {
                    return Ok(Some(whole(below)));
                }
                if let Some(cut) = ida.next_bound()? {
                    let sums = ida.monitor.rounded_sums();
                    next_bound = Some(cheaper(next_bound.unwrap_or(cut), cut, sums));
                }
            }
            Ok(None)
        };
        (search(), Findings { closest, next_bound, has_table: ida.has_table() })
    }
}
