//! Results that depend on what a single partition has seen, on threads and on ranks alike.

use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use statewalk::SearchError::{CostOverflow, Stopped};
use statewalk::heuristic::{self, Zero};
use statewalk::partition::{DistributedAStar, Wire};
use statewalk::{CancelToken, Cost, Heuristic, Limits, ParallelAStar, ParallelBfs, Search};
use statewalk::{SearchStrategy, StopReason, problem};

use super::large;
use super::ranks::on_ranks;
use crate::graph::{Graph, GraphReport};

/// The reports of A* on three threads and on each of three ranks.
fn reports<C: Cost + Wire + Send + Sync>(
    graph: &Graph<C>,
    heuristic: impl Heuristic<Graph<C>> + Copy + Sync,
    (limits, max_cost): (Limits, C),
) -> Vec<GraphReport<C>> {
    let search = || Search::new(graph).limits(limits.clone()).max_cost(max_cost);
    let mut reports = on_ranks(3, |rank| search().run(DistributedAStar::new(rank, heuristic)));
    reports.push(search().run(ParallelAStar::new(heuristic).threads(3)));
    reports
}

/// `edges`, with enough dead ends beside the start for threads to take over at once.
fn widened<C: Cost>(edges: &[(usize, usize, C)], goal: usize) -> Graph<C> {
    Graph::new((100..110).map(|state| (0, state, C::ZERO)).chain(edges.iter().copied()), goal)
}

#[test]
fn an_overflow_in_any_partition_counts_if_its_path_could_be_cheaper() {
    for via in 2..10 {
        for (first, expected) in [(1, Err(CostOverflow)), (7, Ok((9, 0)))] {
            let edges = [(0, via, (2_u8, 200_u8)), (via, 1, (first + 1, 200)), (0, 1, (9, 0))];
            for report in reports(&widened(&edges, 1), Zero, (large(), Cost::INFINITY)) {
                assert_eq!(report.result.map(|solution| solution.cost()), expected);
                assert!(report.lower_bound <= Some((first + 3, u8::MAX)));
            }
        }
    }
}

#[test]
fn exact_sums_are_compared_exactly_and_rounded_ones_meet_the_cost_bound() {
    for via in 3..10 {
        let edges = [(0, 2, 1e6_f32), (2, 1, 8.0), (2, via, 0.5), (via, 1, 0.5)];
        for report in reports(&widened(&edges, 1), Zero, (large(), f32::INFINITY)) {
            assert_eq!(report.result.unwrap().cost(), 1_000_001.0);
        }
        // Only the partition that owns state 2 rounds a sum.
        let edges = [(0, 2, 0.1_f32), (2, via, 0.6), (via, 1, 0.0)];
        for report in reports(&widened(&edges, 1), Zero, (large(), 0.7)) {
            assert_eq!(report.result.unwrap().cost(), 0.1 + 0.6);
        }
    }
}

#[test]
fn the_lower_bound_is_the_least_cost_that_any_partition_cut_off() {
    for via in 3..10 {
        let edges = [(0, 2, 1), (0, via, 1), (2, 1, 30), (via, 1, 20)];
        for report in reports(&widened(&edges, 1), Zero, (large(), 10_i64)) {
            assert_eq!((report.stopped, report.lower_bound), (Some(StopReason::Cost), Some(21)));
        }
    }
}

#[test]
fn a_failure_of_successors_cancels_the_search_although_a_goal_is_queued() {
    for via in 2..10 {
        let token = CancelToken::new();
        let limits = large().cancel(token.clone());
        let graph = widened(&[(0, via, 1), (via, 1, 1), (0, 1, 9)], 1)
            .hooked(move |state| state != via || (token.cancel(), false).1);
        let report = Search::new(&graph).limits(limits).run(ParallelAStar::new(Zero).threads(3));
        assert_eq!(report.result, Err(Stopped(StopReason::Cancelled)));
        assert!(report.lower_bound <= Some(2_i64));
    }
}

#[test]
fn each_thread_asks_the_heuristic_at_most_once_after_the_search_is_stopped() {
    let graph = Graph::new((1..4000).map(|state| (state / 60, state, 1_i64)), 4000);
    // The first stop comes while the nodes are handed over, and the second in a round.
    for stop_at in [70, 500] {
        let (token, calls) = (CancelToken::new(), AtomicUsize::new(0));
        let estimate = heuristic::from_fn(|_: &Graph, _: &usize| {
            if calls.fetch_add(1, Relaxed) == stop_at {
                token.cancel();
                calls.store(10_000, Relaxed);
            }
            0
        });
        let search = Search::new(&graph).limits(large().cancel(token.clone()));
        let report = search.run(ParallelAStar::new(estimate).threads(3));
        assert_eq!(report.stopped, Some(StopReason::Cancelled));
        assert!(calls.into_inner() <= 10_002);
    }
}

/// A number that is equal to its negative.
#[derive(Clone, Copy, Debug, Eq)]
struct Mirrored(i32);

impl PartialEq for Mirrored {
    fn eq(&self, other: &Self) -> bool {
        self.0.abs() == other.0.abs()
    }
}

impl Hash for Mirrored {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.abs().hash(hasher);
    }
}

#[test]
fn the_actions_replay_when_states_are_equal_up_to_symmetry() {
    let steps = |&Mirrored(at): &Mirrored| {
        [(7, 9), (-7, 9), (-3, 2), (3, 2), (1, 1), (-1, 1)]
            .map(|(step, cost)| (step, Mirrored(at + step), cost))
    };
    for goal in 20..40 {
        let line = problem::from_fn(Mirrored(1), steps, |&at| at == Mirrored(goal));
        let strategies: [&dyn SearchStrategy<_>; 2] =
            [&ParallelAStar::new(Zero).threads(3), &ParallelBfs::new().threads(3)];
        for strategy in strategies {
            let solution = Search::new(&line).limits(large()).run(strategy).result.unwrap();
            assert_eq!((1 + solution.actions().iter().sum::<i32>()).abs(), goal);
        }
    }
}
