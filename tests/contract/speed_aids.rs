//! Workspaces and the dense index, neither of which changes a result.

use statewalk::SearchError::Unsupported;
use statewalk::{Limits, Search, StopReason, UniformCost, Workspace};

use crate::graph::{Graph, assert_same};
use crate::subjects::{Family, subjects};

#[test]
fn a_dense_index_changes_no_report() {
    let erratic = Graph::random(400, 9).erratic();
    for graph in [Graph::chain(0), Graph::grid(7), erratic.clone().unsolvable(), erratic] {
        for subject in subjects() {
            assert_same(&subject.run(&graph.clone().dense()), &subject.run(&graph));
        }
    }
}

#[test]
fn a_bad_index_is_an_error_that_names_it() {
    type Index = (usize, fn(usize) -> usize);
    let cases: [(Index, &str); 4] = [
        ((3, |state| state), "not below the `state_count` of 3"),
        ((0, |state| state), "not below the `state_count` of 0"),
        ((10, |_| usize::MAX), "not below the `state_count` of 10"),
        ((10, |state| state / 2), "for two different states"),
    ];
    let mut graph = Graph::chain(9);
    for (index, words) in cases {
        graph.index = Some(index);
        for subject in subjects() {
            match subject.run(&graph).result {
                Err(Unsupported(reason)) => assert!(reason.contains(words), "{reason}"),
                // It has no use for an index.
                result => assert!(result.is_ok() && !subject.has_space()),
            }
        }
    }
}

#[test]
fn a_short_search_does_not_pay_for_a_large_index() {
    let mut graph = Graph::chain(9);
    for (count, limits) in [(1 << 20, Limits::new().memory(1 << 20)), (usize::MAX, Limits::new())] {
        graph.index = Some((count, |state| state));
        for subject in subjects() {
            subject.assert_promise(&graph, &subject.run_within(&graph, limits.clone()));
        }
    }
}

#[test]
fn one_workspace_serves_any_run_of_searches() {
    let erratic = Graph::random(900, 9).erratic();
    let mut badly_indexed = Graph::grid(30);
    badly_indexed.index = Some((900, |state| state.min(100)));
    let graphs = [
        erratic.clone(),
        erratic.clone().dense(),
        badly_indexed,
        Graph::grid(30).dense(),
        Graph::chain(0),
        Graph::random(900, 1 << 40).dense(),
        Graph::new([(0, 1, 1), (0, 2, -1)], 2),
        Graph::grid(3).dense(),
        erratic.unsolvable(),
        Graph::chain(0),
    ];
    let mut workspace = Workspace::new();
    for subject in subjects().filter(|subject| subject.family != Family::Deepening) {
        for graph in &graphs {
            // A search that is stopped leaves its lists full.
            for limits in [Limits::new().expansions(70), Limits::new()] {
                let search = Search::new(graph).limits(limits.clone()).workspace(&mut workspace);
                assert_same(&search.run(&subject.strategy), &subject.run_within(graph, limits));
            }
        }
    }
}

#[test]
fn a_workspace_keeps_its_memory_unless_that_would_use_up_a_limit() {
    let (large, small) = (Graph::chain(50_000), Graph::chain(9));
    let mut workspace = Workspace::new();
    let mut run = |graph, limits| {
        Search::new(graph).limits(limits).workspace(&mut workspace).run(UniformCost::new())
    };
    assert!(run(&large, Limits::new()).result.is_ok());
    assert!(run(&small, Limits::new()).stats.peak_bytes > 1_000_000);
    assert!(run(&small, Limits::new().memory(100_000)).result.is_ok());
    assert_eq!(run(&large, Limits::new().memory(100_000)).stopped, Some(StopReason::Memory));
    assert!(run(&large, Limits::new()).result.is_ok());
}
