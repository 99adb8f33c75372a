//! A search that is paused and resumed.

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::thread;
use std::time::Duration;

use statewalk::SearchError::{NoSolution, Unsupported};
use statewalk::{
    AStar, Bfs, Budget, CancelToken, Dfs, Heuristic, Limits, NodeView, Resumable, Search,
    StopReason, UniformCost,
};

use crate::graph::{Estimates, Graph, GraphReport, assert_same, noise};
use crate::large::{REOPENING, TIED};
use crate::subjects::for_each_pausable;

/// Advances `search` to its end, by `budget(step)` expansions a step.
fn finish(
    mut search: Resumable<Graph, impl Heuristic<Graph>>,
    budget: fn(usize) -> u64,
) -> GraphReport {
    for step in 0.. {
        let before = search.stats().expanded;
        if search.advance(Budget::Expansions(budget(step))).is_some() {
            break;
        }
        assert_eq!(search.stats().expanded, before + budget(step));
    }
    let report = search.advance(Budget::Expansions(5)).expect("it stays ended").clone();
    assert_eq!(search.stats(), report.stats);
    report
}

fn uneven(step: usize) -> u64 {
    noise(step) as u64 % 50
}

#[test]
fn pauses_change_neither_result_nor_counts() {
    let erratic = Graph::random(500, 9).erratic();
    let (invalid, mut hopeless) = (Graph::new([(0, 1, 1), (1, 2, -1)], 2), Graph::chain(1));
    hopeless.is_known_unsolvable = true;
    for graph in [erratic.clone().unsolvable(), erratic, Graph::chain(0), invalid, hopeless] {
        for_each_pausable!(strategy => {
            let whole = Search::new(&graph).run(&strategy);
            for budget in [|_| 1, uneven, |_| u64::MAX] {
                let paused = finish(strategy.clone().start(graph.clone()), budget);
                assert_same(&paused, &whole);
                assert_eq!(paused.stats.peak_bytes, whole.stats.peak_bytes);
            }
        });
    }
}

#[test]
#[ignore = "slow"]
fn pauses_inside_batches_change_nothing() {
    for graph in [&*TIED, &*REOPENING] {
        for_each_pausable!(strategy => {
            let whole = Search::new(graph).run(&strategy);
            assert_same(&finish(strategy.start(graph.clone()), uneven), &whole);
        });
    }
}

#[test]
fn limits_and_bounds_hold_for_the_whole_search() {
    let graph = Graph::random(3000, 9).unsolvable();
    for_each_pausable!(strategy => {
        for limits in [Limits::new().expansions(333), Limits::new().memory(20_000)] {
            let whole = Search::new(&graph).limits(limits.clone()).run(&strategy);
            assert!(whole.stopped.is_some());
            let paused = strategy.clone().start(graph.clone()).limits(limits);
            assert_same(&finish(paused, uneven), &whole);
        }
        let whole = Search::new(&graph).max_cost(20).run(&strategy);
        assert_eq!(whole.stopped, Some(StopReason::Cost));
        assert_same(&finish(strategy.start(graph.clone()).max_cost(20), uneven), &whole);
    });
    let bounded = Search::new(&graph).run(Dfs::new().max_depth(9));
    assert_same(&finish(Dfs::new().max_depth(9).start(graph.clone()), uneven), &bounded);
    let bounded = Search::new(&graph).run(Bfs::new().max_depth(4));
    assert_same(&finish(Bfs::new().max_depth(4).start(graph), uneven), &bounded);
}

#[test]
fn a_cancel_during_a_pause_ends_the_search() {
    let token = CancelToken::new();
    let mut search = Bfs::new().start(Graph::chain(9)).limits(Limits::new().cancel(token.clone()));
    assert!(search.advance(Budget::Expansions(3)).is_none());
    token.cancel();
    let report = finish(search, |_| 3);
    assert_eq!((report.stopped, report.stats.expanded), (Some(StopReason::Cancelled), 3));
}

#[test]
fn a_pause_does_not_count_as_time() {
    let time = Duration::from_millis(300);
    let mut search = Bfs::new().start(Graph::chain(9)).limits(Limits::new().time(time));
    search.advance(Budget::Expansions(3));
    thread::sleep(time);
    let report = finish(search, |_| 3);
    assert!(report.result.is_ok() && report.stats.elapsed < time);
}

#[test]
fn a_budget_of_time_makes_one_expansion_at_least() {
    for_each_pausable!(strategy => {
        let mut search = strategy.start(Graph::chain(9));
        for expanded in 1..5 {
            assert!(search.advance(Budget::Time(Duration::ZERO)).is_none());
            assert_eq!(search.stats().expanded, expanded);
        }
        assert!(search.advance(Budget::Time(Duration::MAX)).unwrap().result.is_ok());
    });
}

fn states<'a>(nodes: impl Iterator<Item = NodeView<'a, usize, usize, i64>>) -> Vec<usize> {
    nodes.map(|node| *node.state).collect()
}

#[test]
fn open_and_closed_hold_each_state_once_with_a_real_path() {
    for_each_pausable!(strategy => {
        let (graph, expanded) = Graph::random(150, 400).erratic().unsolvable().logged();
        let mut search = strategy.start(graph);
        assert_eq!((states(search.open()), search.closed().count()), (vec![0], 0));
        loop {
            assert_lists_are_true(&search, &expanded.lock().unwrap());
            let next = states(search.open()).first().copied();
            if search.advance(Budget::Expansions(1)).is_some() {
                assert_eq!(next, None);
                break;
            }
            assert_eq!(next.as_ref(), expanded.lock().unwrap().last());
        }
    });
}

fn assert_lists_are_true(search: &Resumable<Graph, impl Heuristic<Graph>>, expanded: &[usize]) {
    let graph = search.problem();
    let mut listed = HashSet::new();
    let distances = graph.distances();
    for node in search.open().chain(search.closed()) {
        assert!(listed.insert(*node.state));
        assert!(node.h.is_none_or(|h| h == graph.estimates[*node.state]));
        assert!(Some(node.g) >= distances[*node.state]);
        let edge = node.action.map(|&action| graph.edge(action));
        assert_eq!(edge.map(|edge| (edge.0, edge.1)), node.parent.map(|&from| (from, *node.state)));
        assert_eq!(node.parent.is_none(), *node.state == 0);
    }
    assert!(search.closed().all(|node| expanded.contains(node.state)));
    assert!(expanded.iter().all(|state| listed.contains(state)));
}

#[test]
fn open_is_in_the_order_it_will_be_taken() {
    // After the start and state 1, nothing adds to OPEN. State 1 improves every third state.
    for leaves in [20, 5000, 40_000] {
        let cost = |leaf| 2 + noise(leaf) as i64 % 500;
        let direct = (2..leaves).map(|leaf| (0, leaf, 2 * cost(leaf)));
        let better = (2..leaves).step_by(3).map(|leaf| (1, leaf, cost(leaf)));
        let graph = Graph::new([(0, 1, 0)].into_iter().chain(direct).chain(better), leaves);
        let graph = graph.estimating((2..leaves).map(|leaf| (leaf, 1 + leaf as i64 % 7)));
        for_each_pausable!(strategy => {
            let (graph, expanded) = graph.clone().logged();
            let mut search = strategy.start(graph);
            search.advance(Budget::Expansions(5));
            let (open, closed) = (states(search.open()), states(search.closed()));
            assert_eq!(finish(search, |_| 1000).result, Err(NoSolution));
            let mut expanded = expanded.lock().unwrap();
            assert!(open == expanded[5..]);
            expanded[..5].sort_unstable();
            assert_eq!(closed, expanded[..5]);
        });
    }
}

#[test]
fn the_lists_show_a_reopening_as_a_textbook_would() {
    let graph = Graph::new([(0, 1, 3), (0, 2, 1), (2, 1, 1), (1, 3, 5)], 3).estimating([(2, 6)]);
    let show =
        |node: NodeView<usize, usize, i64>| (*node.state, node.parent.copied(), node.g, node.h);
    let mut search = AStar::new(Estimates).start(graph.clone());
    search.advance(Budget::Expansions(2));
    assert_eq!((states(search.open()), states(search.closed())), (vec![2, 3], vec![0, 1]));
    search.advance(Budget::Expansions(1));
    assert!(search.open().map(show).eq([(1, Some(2), 2, Some(0)), (3, Some(1), 8, Some(0))]));
    assert!(search.closed().map(show).eq([(0, None, 0, Some(0)), (2, Some(0), 1, Some(6))]));

    assert!(UniformCost::new().start(graph).open().map(show).eq([(0, None, 0, None)]));
}

#[test]
fn a_paused_search_can_be_kept_in_a_struct_and_sent_to_another_thread() {
    struct Unit {
        route: Resumable<Graph, Estimates>,
    }

    let mut unit = Unit { route: AStar::new(Estimates).start(Graph::grid(9)) };
    assert!(unit.route.advance(Budget::Expansions(10)).is_none());
    let report = thread::spawn(move || finish(unit.route, uneven)).join().unwrap();
    assert_eq!(report.result.unwrap().cost(), 16);
}

#[test]
fn a_state_that_a_limit_kept_from_being_expanded_is_still_open() {
    let limits = Limits::new().expansions(3);
    let mut stopped = UniformCost::new().start(Graph::random(500, 9)).limits(limits);
    let mut paused = UniformCost::new().start(Graph::random(500, 9));
    let report = stopped.advance(Budget::Expansions(10)).expect("the limit ends it");
    assert_eq!(report.stopped, Some(StopReason::Expansions));
    assert!(paused.advance(Budget::Expansions(3)).is_none());
    assert!(stopped.open().eq(paused.open()));
    assert_eq!(stopped.closed().count(), 3);
}

#[test]
fn a_search_that_panicked_never_says_there_is_no_solution() {
    for_each_pausable!(strategy => {
        let mut search = strategy.start(Graph::chain(9).hooked(|state| state != 3 || panic!("bang")));
        let advance = AssertUnwindSafe(|| _ = search.advance(Budget::Expansions(9)));
        assert!(panic::catch_unwind(advance).is_err());
        let result = finish(search, |_| 9).result;
        assert!(matches!(result, Err(Unsupported(reason)) if reason.contains("panic")));
    });
}

#[test]
fn small_slices_of_a_large_uniform_cost_search_change_nothing() {
    for dearest in [12, 100_000] {
        let graph = Graph::random(60_000, dearest).unsolvable();
        let whole = Search::new(&graph).run(UniformCost::new());
        assert_same(&finish(UniformCost::new().start(graph), |_| 1), &whole);
    }
}
