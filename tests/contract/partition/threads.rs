use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use statewalk::SearchError::{InvalidCost, NoSolution, Stopped};
use statewalk::npuzzle::NPuzzle;
use statewalk::{Bfs, CancelToken, Limits, ParallelAStar, ParallelBfs, ParallelIdaStar};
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

/// The tree, with `hook` called on other threads than this one. From the second level on, this
/// thread is slow until that has happened, or it could finish before another is scheduled.
fn shared_tree(hook: impl Fn() + Send + Sync + 'static) -> Graph {
    let (caller, is_shared) = (thread::current().id(), AtomicBool::new(false));
    tree().hooked(move |state| {
        if thread::current().id() != caller {
            is_shared.store(true, Relaxed);
            hook();
        } else if state > 6 && !is_shared.load(Relaxed) {
            thread::sleep(Duration::from_millis(5));
        }
        true
    })
}

/// The states that `strategy` expands on other threads than this one.
fn expanded_elsewhere(
    graph: Graph,
    limits: Limits,
    strategy: &dyn SearchStrategy<Graph>,
) -> Vec<usize> {
    let (caller, (sender, receiver)) = (thread::current().id(), mpsc::channel());
    let graph =
        graph.hooked(move |state| thread::current().id() == caller || sender.send(state).is_ok());
    assert_eq!(run(&graph, limits, strategy).result.unwrap().verify(&graph), Ok(()));
    receiver.try_iter().collect()
}

/// A fan of `width` states, of which the last leads on through `length` more to the goal.
fn funnel(width: usize, length: usize) -> impl Iterator<Item = (usize, usize, i64)> {
    let corridor = (width..width + length).map(|state| (state, state + 1, 1));
    (1..=width).map(|state| (0, state, 1)).chain(corridor)
}

#[test]
fn only_a_large_search_leaves_the_calling_thread() {
    for strategy in strategies(3) {
        assert!(expanded_elsewhere(tree(), Limits::new(), &strategy).is_empty());
        let (sender, receiver) = mpsc::channel();
        let graph = shared_tree(move || sender.send(()).unwrap());
        let solution = run(&graph, large(), &strategy).result.unwrap();
        assert_eq!((solution.cost(), solution.verify(&graph)), (5, Ok(())));
        assert_eq!(receiver.try_recv(), Ok(()));
    }
}

#[test]
fn a_search_that_turns_narrow_returns_to_the_calling_thread() {
    let graph = Graph::new(funnel(20_000, 20_000), 40_000);
    for strategy in &strategies(3)[..2] {
        let elsewhere = expanded_elsewhere(graph.clone(), Limits::new(), strategy);
        assert_eq!(elsewhere.iter().find(|&&state| state > 20_200), None);
    }
}

#[test]
fn a_narrow_search_expands_few_of_the_nodes_that_wait_beside_it() {
    const WIDTH: usize = 20_000;
    const GOAL: usize = WIDTH + 5_000;
    // The other states of the fan begin long paths that lead nowhere.
    let beside = (1..WIDTH).flat_map(|state| {
        let at = move |step| if step == 0 { state } else { GOAL + 10 * state + step };
        (0..9).map(move |step| (at(step), at(step + 1), 0))
    });
    let way =
        funnel(WIDTH, 5_000).map(|(from, to, _)| (from, to, if to == WIDTH { 15_001 } else { 1 }));
    let graph = Graph::new(way.chain(beside), GOAL);
    let estimates = |on_the_way: fn(usize) -> usize, beside| {
        let estimate = |state| match state {
            0 => 0,
            WIDTH..=GOAL => on_the_way(state) as i64,
            _ => beside,
        };
        graph.clone().estimating((0..graph.len()).map(|state| (state, estimate(state))))
    };
    // They wait with a higher `g + h`, or with the same and a higher estimate.
    for graph in [estimates(|_| 0, 30_000), estimates(|state| GOAL - state, 20_000)] {
        let report = run(&graph, Limits::new(), &strategies(2)[1]);
        assert_eq!(report.result.unwrap().cost(), 20_001);
        assert!(report.stats.expanded < 45_000, "{}", report.stats.expanded);
    }
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller() {
    for strategy in strategies(3) {
        let graph = shared_tree(|| panic!("elsewhere"));
        let panic = panic::catch_unwind(AssertUnwindSafe(|| run(&graph, large(), &strategy)));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"elsewhere"));

        let graph = tree().hooked(|state| state != 200 || panic!("at 200"));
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
fn the_step_back_counts_as_generated_where_the_problem_leaves_it_out() {
    let (start, goal) = ("8 6 7/2 5 4/3 0 1".parse(), "1 2 3/4 5 6/7 8 0".parse());
    let puzzle = NPuzzle::new(start.unwrap(), goal.unwrap()).unwrap();
    let counts = |strategy: &dyn SearchStrategy<NPuzzle>| {
        let report = Search::new(&puzzle).limits(large()).max_cost(12).run(strategy);
        (report.stopped, report.stats.expanded, report.stats.generated)
    };
    assert_eq!(counts(&ParallelBfs::new().threads(3)), counts(&Bfs::new()));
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
