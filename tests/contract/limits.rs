//! Limits and bounds stop a search, and it says so.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use statewalk::SearchError::{NoSolution, Stopped};
use statewalk::{
    AStar, AnytimeAStar, Beam, CancelToken, Heuristic, IdaStar, Limits, Search, SearchStrategy,
    StopReason, heuristic,
};

use crate::graph::{Estimates, Graph, GraphReport, assert_same};
use crate::subjects::{Family, Promise, depth_bounded, informed, optimal, remembering, subjects};

#[track_caller]
fn assert_stopped(report: &GraphReport, reason: StopReason) {
    assert_eq!((&report.result, report.stopped), (&Err(Stopped(reason)), Some(reason)));
}

#[test]
fn a_limit_on_expansions_is_exact() {
    let graph = Graph::random(40, 5).informed(|_, cost| cost / 2);
    for subject in subjects() {
        let whole = subject.run(&graph);
        for most in 0..whole.stats.expanded {
            let report = subject.run_within(&graph, Limits::new().expansions(most));
            assert_eq!(report.stopped, Some(StopReason::Expansions));
            assert_eq!(report.stats.expanded, most);
            assert!(report.result.is_err() || subject.is_anytime());
        }
        let just_enough = Limits::new().expansions(whole.stats.expanded);
        assert_same(&subject.run_within(&graph, just_enough), &whole);
    }
}

#[test]
fn limits_that_are_not_reached_change_nothing() {
    let limits = Limits::new().time(Duration::MAX).memory(usize::MAX).expansions(u64::MAX);
    let modest = Limits::new().time(Duration::from_secs(3600)).memory(1 << 30);
    let graph = Graph::random(100, 5).informed(|_, cost| cost / 2);
    for subject in subjects() {
        for limits in [limits.clone(), modest.clone().cancel(CancelToken::new())] {
            assert_same(&subject.run_within(&graph, limits), &subject.run(&graph));
        }
    }
}

#[test]
fn a_time_limit_is_seen_at_the_next_expansion() {
    let slow = Graph::chain(1000).hooked(|_| {
        thread::sleep(Duration::from_millis(25));
        true
    });
    for subject in subjects() {
        let report = subject.run_within(&slow, Limits::new().time(Duration::ZERO));
        assert_stopped(&report, StopReason::Time);
        assert_eq!(report.stats.expanded, 0);

        let report = subject.run_within(&slow, Limits::new().time(Duration::from_millis(5)));
        assert_stopped(&report, StopReason::Time);
        assert!(report.stats.expanded <= 1 && report.stats.elapsed >= Duration::from_millis(5));
    }
}

#[test]
fn a_cancel_is_seen_at_the_next_expansion() {
    for subject in subjects() {
        let (token, calls) = (CancelToken::new(), Arc::new(AtomicU64::new(0)));
        let limits = Limits::new().cancel(token.clone());
        let graph = Graph::chain(100).hooked(move |_| {
            if calls.fetch_add(1, Ordering::Relaxed) == 16 {
                token.cancel();
            }
            true
        });
        // The token stays cancelled for the second search.
        for expanded in [17, 0] {
            let report = subject.run_within(&graph, limits.clone());
            assert_stopped(&report, StopReason::Cancelled);
            assert_eq!(report.stats.expanded, expanded);
        }
    }
}

#[test]
fn a_memory_limit_stops_a_search_that_needs_more() {
    let graph = Graph::chain(20_000).informed(|_, cost| cost);
    for subject in subjects().filter(|it| it.is_informed || it.family != Family::Deepening) {
        let needed = subject.run(&graph).stats.peak_bytes as usize;
        assert!(needed >= 20_000 * size_of::<usize>());
        for bytes in [0, 1000, needed / 10] {
            let report = subject.run_within(&graph, Limits::new().memory(bytes));
            assert_stopped(&report, StopReason::Memory);
            assert!(report.stats.peak_bytes <= bytes as u64);
        }
        let enough = if subject.outlasts_memory() { 2 * needed } else { needed };
        assert!(subject.run_within(&graph, Limits::new().memory(enough)).result.is_ok());
    }
}

#[test]
fn memory_that_states_own_counts_towards_the_limit() {
    let (light, mut heavy) = (Graph::chain(300), Graph::chain(300));
    heavy.heap_bytes = 10_000;
    for subject in subjects() {
        let limits = Limits::new().memory(1_000_000);
        assert!(subject.run_within(&light, limits.clone()).result.is_ok());
        let report = subject.run_within(&heavy, limits);
        assert_stopped(&report, StopReason::Memory);
        assert!(report.stats.peak_stored <= 115);
    }
}

#[test]
fn a_cost_bound_keeps_solutions_up_to_it_and_no_others() {
    let graph = Graph::random(100, 9).informed(|_, cost| cost / 2);
    let cheapest = graph.cheapest();
    for subject in subjects() {
        let within = |bound| Search::new(&graph).max_cost(bound).run(&subject.strategy);
        assert_stopped(&within(0), StopReason::Cost);
        assert_stopped(&within(cheapest - 1), StopReason::Cost);
        // A search that does not look for the cheapest paths may not find one within the bound.
        match within(cheapest).result {
            Ok(solution) => assert_eq!(solution.cost(), cheapest),
            Err(error) => {
                assert_eq!(error, Stopped(StopReason::Cost));
                assert!(matches!(subject.promise, Promise::FewestSteps | Promise::AnyPath));
            }
        }
    }
}

#[test]
fn a_cost_bound_drops_a_state_by_its_estimate() {
    let graph = Graph::chain(10).informed(|_, cost| cost);
    for subject in informed() {
        let report = Search::new(&graph).max_cost(9).run(&subject.strategy);
        assert_stopped(&report, StopReason::Cost);
        assert_eq!(report.stats.expanded, 0);
    }
}

#[test]
fn a_bound_that_drops_nothing_leaves_no_solution_as_it_is() {
    let graph = Graph::chain(5).unsolvable();
    for subject in subjects() {
        assert_eq!(Search::new(&graph).max_cost(5).run(&subject.strategy).result, Err(NoSolution));
    }
    for strategy in depth_bounded(5) {
        assert_eq!(strategy.solve(&graph), Err(NoSolution));
    }
    for strategy in depth_bounded(4) {
        assert_stopped(&Search::new(&graph).run(strategy), StopReason::Depth);
    }
}

#[test]
fn a_depth_bound_keeps_solutions_up_to_it_and_no_others() {
    // Depth-first search meets state 3 first at the bound, and must come back to it.
    let detour = Graph::new([(0, 1, 1), (1, 2, 1), (2, 3, 1), (0, 4, 1), (4, 3, 1), (3, 5, 1)], 5);
    for graph in [detour, Graph::chain(1), Graph::grid(7), Graph::random(3000, 9)] {
        let fewest = graph.fewest_steps();
        for strategy in depth_bounded(fewest) {
            let solution = strategy.solve(&graph).unwrap();
            assert_eq!((solution.actions().len(), solution.verify(&graph)), (fewest, Ok(())));
        }
        for strategy in depth_bounded(fewest - 1) {
            assert_stopped(&Search::new(&graph).run(strategy), StopReason::Depth);
        }
    }
}

#[test]
fn an_informed_search_that_finds_no_goal_gives_its_closest_path() {
    let estimates = [(0, 9), (1, 8), (2, 3), (3, 5), (4, 5)];
    let mut edges = Vec::from_iter((0..4).map(|state| (state, state + 1, 1)));
    edges.extend((5..40).map(|state| (state + 1, state, 1)));
    let graph = Graph::new(edges, 5).estimating(estimates);
    for subject in subjects() {
        let closest = subject.run(&graph).closest;
        let expected = subject.is_informed.then_some((&[0, 1, 2][..], 2));
        assert_eq!(closest.as_ref().map(|path| (path.states(), path.cost())), expected);
    }
}

#[test]
fn the_closest_path_is_the_first_to_the_lowest_estimate() {
    // State 4 is as far along its branch as 3 is along another, and 5 is no closer.
    let edges = [(0, 1, 1), (1, 3, 1), (0, 2, 1), (2, 4, 1), (4, 5, 1)];
    // The goal's many ways in leave the work to the forward side.
    let edges = edges.into_iter().chain((7..12).map(|from| (from, 6, 1)));
    let graph = Graph::new(edges, 6).estimating([(0, 9), (1, 7), (3, 6), (2, 8), (4, 5), (5, 5)]);
    // MM follows its priorities instead, so its backward side ends the search at once.
    for subject in informed().filter(|subject| subject.name != "MM") {
        assert_eq!(subject.run(&graph).closest.unwrap().states(), [0, 2, 4]);
    }
    // IDA* gets to state 1 by the dear edge first, and beyond it by the cheap one.
    let graph = Graph::new([(0, 1, 5), (0, 1, 1), (1, 2, 3)], 3);
    let graph = graph.estimating([(0, 9), (1, 4), (2, 3)]);
    assert_eq!(Search::new(&graph).run(IdaStar::new(Estimates)).closest.unwrap().actions(), [1, 2]);
}

#[test]
fn a_stopped_search_gives_a_real_path_and_a_true_lower_bound() {
    let graph = Graph::random(60, 9).informed(|_, cost| cost / 2);
    let cheapest = graph.cheapest();
    for subject in subjects() {
        for most in 1..subject.run(&graph).stats.expanded.min(200) {
            let report = subject.run_within(&graph, Limits::new().expansions(most));
            assert!(report.lower_bound.is_none_or(|bound| bound <= cheapest));
            assert_eq!(report.closest.is_some(), subject.is_informed && report.result.is_err());
            if let Some(path) = report.closest {
                let mut shortened = graph.clone();
                shortened.goals = vec![path.states()[path.actions().len()]];
                assert_eq!(path.verify(&shortened), Ok(()));
            }
        }
    }
}

#[test]
fn an_optimal_search_ends_with_its_cost_as_the_lower_bound() {
    let graph = Graph::random(60, 9).informed(|_, cost| cost / 2);
    for subject in optimal() {
        assert_eq!(subject.run(&graph).lower_bound, Some(graph.cheapest()));
    }
}

#[test]
fn an_anytime_search_that_is_stopped_gives_its_best_so_far() {
    let graph = Graph::random(2000, 99).erratic();
    let (cheapest, mut costs) = (graph.cheapest(), Vec::new());
    let whole = Search::new(&graph).run(AnytimeAStar::new(Estimates)).stats.expanded;
    for most in (0..whole).step_by(7) {
        let limits = Limits::new().expansions(most);
        let report = Search::new(&graph).limits(limits).run(AnytimeAStar::new(Estimates));
        assert_eq!(report.stopped, Some(StopReason::Expansions));
        if let Ok(solution) = report.result {
            assert_eq!(solution.verify(&graph), Ok(()));
            assert!(report.lower_bound.is_some_and(|bound| bound <= cheapest));
            costs.push(solution.cost());
        }
    }
    assert!(!costs.is_empty() && costs.iter().rev().is_sorted());
}

#[test]
#[ignore = "slow"]
fn very_wide_branching_is_searched_and_limited() {
    let fan = (1..=100_000).map(|state| (0, state, state as i64));
    let graph = Graph::new(fan.chain([(100_000, 100_001, 1), (100_001, 100_002, 1)]), 100_002);
    // Fringe search would read its whole list for each of these costs.
    for subject in remembering().filter(|subject| subject.name != "Fringe") {
        subject.assert_solves(&graph);
        let report = subject.run_within(&graph, Limits::new().memory(100_000));
        assert!(report.result.is_ok() || report.stopped == Some(StopReason::Memory));
        assert!(report.stats.peak_stored < 20_000 || subject.outlasts_memory());
    }
}

#[test]
fn a_search_that_the_cost_bound_cuts_off_gives_its_closest_and_a_lower_bound() {
    let graph = Graph::chain(10).informed(|state, cost| if state < 4 { cost / 2 } else { cost });
    let is_example = |name| matches!(name, "TextbookAStar" | "BatchedAStar");
    // The first drops the start, and the second state 4.
    for (bound, steps, least) in [(4, 0, 5), (9, 2, 5)] {
        for subject in informed().filter(|it| bound == 4 || !is_example(it.name)) {
            let report = Search::new(&graph).max_cost(bound).run(&subject.strategy);
            assert_stopped(&report, StopReason::Cost);
            assert!(report.closest.is_some_and(|path| path.actions().len() >= steps));
            assert!(report.lower_bound.is_some_and(|bound| (least..=10).contains(&bound)));
        }
    }
    assert_eq!(Search::new(&graph).max_cost(9).run(AStar::new(Estimates)).lower_bound, Some(10));
}

#[test]
fn a_slow_heuristic_keeps_no_search_past_its_time_limit() {
    let calls = AtomicU64::new(0);
    let slow = heuristic::from_fn(|_: &Graph, _: &usize| {
        calls.fetch_add(1, Ordering::Relaxed);
        thread::sleep(Duration::from_millis(1));
        0
    });
    let (mut many_starts, wide) =
        (Graph::chain(2000), Graph::new((1..2000).map(|to| (0, to, 1)), 2000));
    many_starts.starts = (0..2000).collect();
    let slow: &dyn Heuristic<Graph> = &slow;
    let strategies: [&dyn SearchStrategy<Graph>; 3] =
        [&IdaStar::new(slow), &AStar::new(slow), &Beam::new(slow, 9)];
    for graph in [many_starts, wide] {
        for strategy in strategies {
            let report = Search::new(&graph)
                .limits(Limits::new().time(Duration::from_millis(5)))
                .run(strategy);
            assert_stopped(&report, StopReason::Time);
            assert!(calls.swap(0, Ordering::Relaxed) < 100);
        }
    }
}
