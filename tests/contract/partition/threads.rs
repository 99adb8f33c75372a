use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::thread;

use statewalk::SearchError::{InvalidCost, NoSolution, Stopped};
use statewalk::{CancelToken, Limits, ParallelAStar, ParallelBfs, ParallelIdaStar};
use statewalk::{Search, SearchStrategy, StopReason};

use super::large;
use crate::graph::{Estimates, Graph, GraphReport, assert_same};

fn strategies(threads: usize) -> [Box<dyn SearchStrategy<Graph>>; 3] {
    [
        Box::new(ParallelBfs::new().threads(threads)),
        Box::new(ParallelAStar::new(Estimates).threads(threads)),
        Box::new(ParallelIdaStar::new(Estimates).threads(threads)),
    ]
}

fn run(graph: &Graph, limits: Limits, strategy: &dyn SearchStrategy<Graph>) -> GraphReport {
    Search::new(graph).limits(limits).run(strategy)
}

/// Five levels of six children, each with a step back. The goal is the last leaf.
fn tree() -> Graph {
    let edges =
        (1..9331).flat_map(|state| [((state - 1) / 6, state, 1), (state, (state - 1) / 6, 1)]);
    Graph::new(edges, 9330)
}

fn is_on_a_pool(caller: thread::ThreadId) -> bool {
    thread::current().id() != caller
}

#[test]
fn only_a_large_search_leaves_the_calling_thread() {
    for strategy in strategies(3) {
        for (limits, is_shared) in [(Limits::new(), false), (large(), true)] {
            let threads = Arc::new(Mutex::new(HashSet::new()));
            let seen = Arc::clone(&threads);
            let graph = tree()
                .hooked(move |_| (seen.lock().unwrap().insert(thread::current().id()), true).1);
            let solution = run(&graph, limits, &strategy).result.unwrap();
            assert_eq!((solution.cost(), solution.verify(&graph)), (5, Ok(())));
            assert_eq!(threads.lock().unwrap().len() > 1, is_shared);
        }
    }
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller() {
    let caller = thread::current().id();
    let graph =
        tree().hooked(move |state| state != 200 || !is_on_a_pool(caller) || panic!("at 200"));
    for strategy in strategies(3) {
        let panic = panic::catch_unwind(AssertUnwindSafe(|| run(&graph, large(), &strategy)));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"at 200"));
    }
}

#[test]
fn limits_and_faults_on_any_thread_end_the_search() {
    let graph = tree().unsolvable();
    for strategy in strategies(3) {
        assert_eq!(run(&graph, large(), &strategy).result, Err(NoSolution));
        for most in [500, 1001] {
            let report = run(&graph, large().expansions(most), &strategy);
            assert_eq!(
                (report.stopped, report.stats.expanded),
                (Some(StopReason::Expansions), most)
            );
        }
        let token = CancelToken::new();
        let limits = large().cancel(token.clone());
        let failing = graph.clone().hooked(move |state| state != 9330 || (token.cancel(), false).1);
        assert_eq!(run(&failing, limits, &strategy).result, Err(Stopped(StopReason::Cancelled)));
        let bounded = Search::new(&graph).limits(large()).max_cost(4).run(&strategy);
        assert_eq!(bounded.result, Err(Stopped(StopReason::Cost)));
    }
    for strategy in &strategies(3)[..2] {
        let report = run(&graph, large().memory(100_000), strategy);
        assert_eq!(report.stopped, Some(StopReason::Memory));
        assert!((50_000..=100_000).contains(&report.stats.peak_bytes));
    }
    for strategy in &strategies(3)[1..] {
        assert_eq!(
            run(&graph.clone().estimating([(9000, -1)]), large(), strategy).result,
            Err(InvalidCost)
        );
        let hinted =
            graph.clone().estimating((0..9331).map(|state| (state, i64::from(state != 7777))));
        let closest = run(&hinted, large(), strategy).closest.unwrap();
        assert_eq!(closest.states(), [0, 5, 35, 215, 1296, 7777]);
    }
}

#[test]
fn a_stop_at_the_handover_keeps_the_lower_bound() {
    for most in 0..10 {
        let report = run(&tree(), large().expansions(most), &strategies(3)[1]);
        assert!(report.lower_bound.is_some_and(|bound| bound <= 5), "{most}");
    }
}

#[test]
fn a_depth_bound_holds_across_threads() {
    let graph = Graph::random(500, 9);
    let within = |steps| run(&graph, large(), &ParallelBfs::new().threads(3).max_depth(steps));
    assert_eq!(within(graph.fewest_steps()).result.unwrap().actions().len(), graph.fewest_steps());
    assert_eq!(within(graph.fewest_steps() - 1).result, Err(Stopped(StopReason::Depth)));
    let whole = ParallelBfs::new().threads(3).max_depth(5);
    assert_eq!(run(&tree().unsolvable(), large(), &whole).result, Err(NoSolution));
}

#[test]
fn any_number_of_threads_finds_the_cheapest_and_graph_searches_repeat_themselves() {
    let graph = Graph::random(400, 30).erratic();
    for threads in [0, 1, 2, 9] {
        let [bfs, a_star, ida_star] = strategies(threads);
        for strategy in [&a_star, &ida_star] {
            assert_eq!(run(&graph, large(), strategy).result.unwrap().cost(), graph.cheapest());
        }
        for strategy in [bfs, a_star] {
            assert_same(&run(&graph, large(), &strategy), &run(&graph, large(), &strategy));
        }
    }
}
