//! Small random graphs, forced down the paths that only large searches take.

use statewalk::testing::{Checker, as_if_large};
use statewalk::{Budget, Limits, Search, SearchError, SearchStrategy, Workspace};

use crate::events::assert_events_are_true_within;
use crate::graph::{Estimates, Graph, assert_same, noise};
use crate::subjects::{Family, for_each_pausable, subjects};
use crate::write_your_own_a_star::{BatchedAStar, TextbookAStar};

fn large() -> Limits {
    as_if_large(Limits::new())
}

/// Costs for each queue, with estimates that are none, consistent, exact and erratic.
fn graphs() -> impl Iterator<Item = Graph> {
    let plain = (0..30).map(|seed| Graph::random(5 + seed * 4, [1, 3, 60, 700, 1 << 44][seed % 5]));
    // Only where steps can be undone does an observer see children that are not looked up.
    let two_way = plain.clone().step_by(3).map(|graph| {
        let edges = (0..3 * graph.len()).map(|action| graph.edge(action));
        let both = edges.flat_map(|(from, to, cost)| [(from, to, cost), (to, from, cost)]);
        Graph::new(both, graph.goals[0])
    });
    plain.chain(two_way).chain([Graph::grid(6)]).flat_map(|graph| {
        let halved = graph.clone().informed(|_, cost| cost / 2);
        [halved.dense(), graph.clone().informed(|_, cost| cost), graph.clone().erratic(), graph]
    })
}

#[test]
fn forcing_takes_other_paths() {
    let graph = Graph::grid(9).informed(|_, cost| cost);
    let expanded =
        |limits| Search::new(&graph).limits(limits).run(BatchedAStar(Estimates)).stats.expanded;
    assert!(expanded(Limits::new()) == 16 && expanded(large()) > 32);
}

#[test]
fn every_strategy_keeps_its_promise_observed_or_not() {
    let mut workspace = Workspace::new();
    for subject in subjects() {
        for graph in graphs() {
            let report = subject.run_within(&graph, large());
            subject.assert_promise(&graph, &report);
            let search = Search::new(&graph).limits(large()).workspace(&mut workspace);
            let observed = search.observer(|_| {}).run(&subject.strategy);
            if !subject.is_threaded() {
                assert_same(&report, &observed);
            }
            assert_events_are_true_within(&subject, &graph, Some(large()));
            if subject.family != Family::Deepening || graph.len() < 30 {
                let report = subject.run_within(&graph.unsolvable(), large());
                assert_eq!(report.result, Err(SearchError::NoSolution));
            }
        }
    }
}

#[test]
fn a_stop_at_any_expansion_leaves_a_true_lower_bound() {
    for subject in subjects().filter(|subject| subject.family != Family::Deepening) {
        for graph in graphs().step_by(7).filter(Graph::is_consistent) {
            let cheapest = graph.cheapest();
            for most in 0..subject.run_within(&graph, large()).stats.expanded {
                let report = subject.run_within(&graph, large().expansions(most));
                assert!(report.stopped.is_some() && report.stats.expanded == most);
                assert!(report.lower_bound.is_none_or(|bound| bound <= cheapest));
            }
        }
    }
}

#[test]
fn pauses_change_nothing() {
    for graph in graphs().flat_map(|graph| [graph.clone().unsolvable(), graph]) {
        for_each_pausable!(strategy => {
            let whole = Search::new(&graph).limits(large()).run(&strategy);
            for longest in [1, 5] {
                let mut search = strategy.clone().start(graph.clone()).limits(large());
                let mut budgets = (0..).map(|step| 1 + noise(step) as u64 % longest);
                let paused = budgets.find_map(|it| search.advance(Budget::Expansions(it)).cloned());
                assert_same(&paused.unwrap(), &whole);
            }
        });
    }
}

#[test]
fn the_example_strategies_pass_the_test_kit() {
    let strategies: [&dyn SearchStrategy<Graph>; 2] =
        [&TextbookAStar(Estimates), &BatchedAStar(Estimates)];
    for graph in graphs().flat_map(|graph| [graph.clone().unsolvable(), graph]) {
        let checker = Checker::new(&graph);
        for strategy in strategies {
            assert_eq!(
                (checker.optimal(strategy), checker.obeys_limits(strategy)),
                (Ok(()), Ok(()))
            );
        }
    }
}
