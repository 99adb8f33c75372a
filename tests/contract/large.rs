//! The paths that only larger searches take: batches, table growth, the queue for large
//! priorities, and the ways that iterative deepening checks for repeats.

use std::sync::LazyLock;

use statewalk::SearchError::{NoSolution, Stopped};
use statewalk::{AStar, Bfs, Limits, Search, SearchStrategy, StopReason};

use crate::events::assert_events_are_true;
use crate::graph::{Estimates, Graph, assert_same};
use crate::subjects::{Family, Promise, Subject, remembering, subjects};

/// Well beyond the 32,768 nodes at which a search begins to work in batches.
pub const STATES: usize = 80_000;

/// Few priorities, so full batches.
pub static TIED: LazyLock<Graph> = LazyLock::new(|| Graph::random(STATES, 3));

/// Estimates that hide cheap paths until late, so that states are reopened all along.
pub static REOPENING: LazyLock<Graph> = LazyLock::new(|| {
    Graph::random(STATES, 9).informed(|state, cost| if state % 3 == 0 { cost / 3 } else { 0 })
});

#[test]
#[ignore = "slow"]
fn batches_keep_every_promise_observed_or_not() {
    for graph in [&*TIED, &*REOPENING] {
        // An anytime search is the same engine, run seven times.
        for subject in remembering().filter(|subject| subject.family != Family::Anytime) {
            let report = subject.solve_as_promised(graph);
            subject.assert_same_observed(graph, &report);
        }
    }
}

#[test]
fn the_table_grows_after_reopenings() {
    let run = |limits| Search::new(&*REOPENING).limits(limits).run(AStar::new(Estimates)).stats;
    let (early, whole) = (run(Limits::new().expansions(10_000)), run(Limits::new()));
    assert!(early.reopened > 0 && early.peak_stored < 1 << 15, "{early:?}");
    assert!(whole.reopened > 1000 && whole.peak_stored > 1 << 16, "{whole:?}");

    // Were a stale node found in place of its better twin, the dense index would count otherwise.
    let dense = Search::new(&REOPENING.clone().dense()).run(AStar::new(Estimates));
    assert_same(&dense, &Search::new(&*REOPENING).run(AStar::new(Estimates)));
}

#[test]
#[ignore = "slow"]
fn each_reachable_state_is_expanded_once() {
    let reachable = TIED.distances().iter().flatten().count() as u64;
    let graph = TIED.clone().unsolvable();
    for subject in subjects().filter(|subject| subject.family == Family::Graph) {
        let report = subject.run(&graph);
        assert_eq!(report.result, Err(NoSolution));
        assert_eq!((report.stats.expanded, report.stats.generated), (reachable, 3 * reachable));
        assert_eq!(report.stats.peak_stored, reachable);
    }
}

#[test]
#[ignore = "slow"]
fn events_are_true_in_batches() {
    let names = ["Bfs", "UniformCost", "AStar"];
    for subject in subjects().filter(|subject| names.contains(&subject.name)) {
        assert_events_are_true(&subject, &REOPENING.clone().unsolvable());
    }
}

#[test]
fn uniform_cost_search_puts_back_what_it_took_too_early() {
    // Batches begin after the chain. There, some teeth of a comb have a child cheaper than the next.
    const CHAIN: usize = 1 << 15;
    let chain = (0..CHAIN).map(|state| (state, state + 1, 1));
    let teeth = (1..200).flat_map(|tooth| {
        let (state, length) = (CHAIN + 2 * tooth, 10 * tooth as i64);
        [(CHAIN, state, length), (state, state + 1, 1 + length % 70), (state + 1, state + 2, 1)]
    });
    let graph = Graph::new(chain.chain(teeth), 0).unsolvable();
    let subject = subjects().find(|subject| subject.name == "UniformCost").unwrap();
    assert_events_are_true(&subject, &graph);

    let (distances, (graph, asked)) = (graph.distances(), graph.logged());
    assert_eq!(subject.run(&graph).stats.expanded, distances.iter().flatten().count() as u64);
    assert!(asked.lock().unwrap().is_sorted_by_key(|&state| distances[state]));
}

#[test]
#[ignore = "slow"]
fn a_limit_inside_a_batch_is_exact() {
    let graph = TIED.clone().unsolvable();
    for subject in subjects().filter(|subject| subject.family == Family::Graph) {
        for most in [40_001, 40_014] {
            let report = subject.run_within(&graph, Limits::new().expansions(most));
            assert_eq!(
                (report.stopped, report.stats.expanded),
                (Some(StopReason::Expansions), most)
            );
        }
    }
}

#[test]
fn a_depth_bound_holds_in_batches() {
    let mut graph = TIED.clone();
    let depths = graph.map(|_| 1).distances();
    graph.goals = Vec::from_iter(depths.iter().rposition(|&depth| depth == Some(13)));
    assert_eq!(Bfs::new().max_depth(13).solve(&graph).unwrap().actions().len(), 13);
    let report = Search::new(&graph).run(Bfs::new().max_depth(12));
    assert_eq!(report.result, Err(Stopped(StopReason::Depth)));
    let within = depths.iter().flatten().filter(|&&depth| depth <= 12).count() as u64;
    assert!(within > 1 << 15 && report.stats.peak_stored == within);
}

#[test]
#[ignore = "slow"]
fn large_and_fractional_priorities_come_in_order() {
    // Fringe search reads its whole list for each of the many distinct totals.
    let is_cheapest = |name, promise, family| {
        name != "Fringe" && (promise, family) == (Promise::Cheapest, Family::Graph)
    };
    // Totals that cross from the queue for small priorities to the other, and that never see it.
    for dearest in [60, 1 << 44] {
        let graph = Graph::random(STATES, dearest).informed(|state, cost| cost >> (2 + state % 3));
        for subject in subjects().filter(|it| is_cheapest(it.name, it.promise, it.family)) {
            subject.assert_solves(&graph);
        }
        let (floats, cheapest) = (graph.map(|cost| cost as f64 / 7.0), graph.cheapest() as f64);
        for subject in subjects().filter(|it| is_cheapest(it.name, it.promise, it.family)) {
            let cost = subject.run(&floats).result.unwrap().cost();
            assert!((cost * 7.0 / cheapest - 1.0).abs() < 1e-9);
        }
    }
}

fn deepening() -> impl Iterator<Item = Subject<Graph>> {
    subjects().filter(|subject| subject.family == Family::Deepening)
}

#[test]
fn deepening_needs_no_table_where_states_seldom_repeat() {
    let tree =
        (1..1 << 16).flat_map(|state| [((state - 1) / 2, state, 1), (state, (state - 1) / 2, 1)]);
    let graph = Graph::new(tree, (1 << 16) - 2);
    for subject in deepening().filter(|subject| !subject.is_threaded()) {
        let report = subject.solve_as_promised(&graph);
        assert!(report.stats.peak_bytes < 200_000 && report.stats.expanded < 1 << 17);
        subject.assert_same_observed(&graph, &report);
    }
}

#[test]
fn deepening_leaves_free_cycles_once_it_no_longer_checks_whole_paths() {
    // Each state of a tree lies on a ring of three steps that cost nothing.
    const TREE: usize = 1 << 12;
    let tree = (1..TREE).map(|state| ((state - 1) / 2, state, 1));
    let rings = (0..3 * TREE).map(|state| (state, (state + TREE) % (3 * TREE), 0));
    let graph = Graph::new(tree.chain(rings), 3 * TREE - 2);
    for subject in deepening() {
        let report = subject.solve_as_promised(&graph);
        if subject.is_informed {
            // Each pass goes once round each ring within its bound, with no table to help it.
            assert!(report.stats.expanded < 6 * TREE as u64 && report.stats.peak_bytes < 200_000);
        }
        subject.assert_same_observed(&graph, &report);
    }
}

#[test]
fn deepening_turns_to_a_table_where_states_repeat() {
    // Over 10^13 shortest paths cross this grid.
    for graph in [Graph::grid(25), Graph::random(1500, 4).erratic()] {
        for subject in deepening() {
            let report = subject.solve_as_promised(&graph);
            assert!(report.stats.expanded < 2_000_000);
            subject.assert_same_observed(&graph, &report);
            assert_eq!(subject.run(&graph.clone().unsolvable()).result, Err(NoSolution));
        }
    }
}

#[test]
fn deepening_stays_right_when_its_table_is_full() {
    // Each state of a tree has a ring of three, and many paths lead to the root.
    const TREE: usize = 1 << 9;
    let diamonds = (0..12).flat_map(|state| [(state, state + 1, 1); 2]);
    let tree = (1..TREE).map(|state| (12 + (state - 1) / 2, 12 + state, 1));
    let rings = (0..3 * TREE).map(|state| (12 + state, 12 + (state + TREE) % (3 * TREE), 1));
    let graph = Graph::new(diamonds.chain(tree).chain(rings), 12 + 3 * TREE - 2);
    let limits = Limits::new().memory(40_000).expansions(20_000_000);
    for subject in deepening() {
        assert!(subject.run(&graph).stats.peak_bytes > 40_000);
        let solution = subject.run_within(&graph, limits.clone()).result.unwrap();
        assert_eq!((solution.cost(), solution.verify(&graph)), (graph.cheapest(), Ok(())));
        let report = subject.run_within(&graph.clone().unsolvable(), limits.clone());
        assert_eq!(report.result, Err(NoSolution));
    }
}
