//! What `Stats` counts.

use statewalk::{AStar, Bfs, Dfs, Greedy, IdaStar, IterativeDeepening, Search, SearchStrategy};

use crate::graph::{Estimates, Graph, counts};
use crate::subjects::{Family, bidirectional, subjects};

#[test]
fn expanded_and_generated_count_what_the_problem_was_asked() {
    let graphs = [Graph::grid(6), Graph::random(300, 9).erratic(), Graph::grid(4).unsolvable()];
    for graph in graphs {
        for subject in subjects().filter(|subject| subject.family != Family::TwoSided) {
            let (graph, asked) = graph.clone().logged();
            let stats = subject.run(&graph).stats;
            let asked = asked.lock().unwrap();
            let emitted: usize = asked.iter().map(|&state| graph.degree(state)).sum();
            assert_eq!((stats.expanded, stats.generated), (asked.len() as u64, emitted as u64));
            assert!(!asked.contains(&graph.goals[0]));
        }
    }
}

#[test]
fn both_directions_count_and_joining_them_does_not() {
    // Every step of a grid has its opposite, so a state has as many successors either way.
    for subject in subjects().filter(|subject| subject.family == Family::TwoSided) {
        let (graph, asked) = Graph::grid(6).logged();
        let stats = subject.run(&graph).stats;
        let asked = asked.lock().unwrap();
        let (searched, joined) = asked.split_at(stats.expanded as usize);
        let emitted: usize = searched.iter().map(|&state| graph.degree(state)).sum();
        assert_eq!(stats.generated, emitted as u64);
        assert!(searched.contains(&0) && searched.contains(&35));
        assert!((1..10).contains(&joined.len()));
    }
}

#[test]
fn peaks_and_passes_are_filled_in() {
    let graph = Graph::grid(6).informed(|_, cost| cost / 2);
    for subject in subjects() {
        let stats = subject.run(&graph).stats;
        assert!(0 < stats.peak_open && stats.peak_open <= stats.peak_stored);
        assert!(stats.peak_bytes >= stats.peak_stored * size_of::<usize>() as u64);
        assert!(!stats.elapsed.is_zero());
        assert_eq!(stats.iterations > 0, subject.iterates());
    }
}

#[test]
fn a_consistent_heuristic_reopens_nothing() {
    let graph = Graph::random(2000, 50).informed(|_, cost| cost / 2);
    assert_eq!(Search::new(&graph).run(AStar::new(Estimates)).stats.reopened, 0);
}

#[test]
fn counts_equal_those_worked_out_by_hand() {
    let edges = [(0, 1, 3), (0, 2, 1), (2, 1, 1), (1, 3, 5), (2, 0, 1)];
    let graph = Graph::new(edges, 3).estimating([(2, 6)]);
    // Expanded, generated, reopened, iterations, peak open and peak stored.
    let cases: [(&dyn SearchStrategy<Graph>, [u64; 6]); 4] = [
        (&Bfs::new(), [2, 3, 0, 0, 2, 4]),
        (&Dfs::new(), [2, 3, 0, 0, 2, 4]),
        (&Greedy::new(Estimates), [2, 3, 0, 0, 2, 4]),
        // 0, 1, 2 and 1 again, which gets a second node.
        (&AStar::new(Estimates), [4, 6, 1, 0, 2, 5]),
    ];
    for (strategy, expected) in cases {
        assert_eq!(counts(Search::new(&graph).run(strategy).stats), expected);
    }
    // Under the bounds 0, 3 and 7: state 0; then 0 and 1; then 0, 1, 2 and 1.
    let stats = Search::new(&graph).run(IdaStar::new(Estimates)).stats;
    assert_eq!(counts(stats)[..4], [7, 11, 0, 3]);
    let stats = Search::new(&graph).run(IterativeDeepening::new()).stats;
    assert_eq!(counts(stats)[..4], [3, 5, 0, 2]);
}

#[test]
fn the_side_with_fewer_open_states_goes_next() {
    // Three ways lead out of the start and five into the goal: 0, then 5, then 1, 2 and 3.
    let out = [(0, 1, 1), (0, 2, 1), (0, 3, 1), (3, 4, 1)];
    let fans = Graph::new(out.into_iter().chain([4, 6, 7, 8, 9].map(|from| (from, 5, 1))), 5);
    // Once the root is expanded, the way back from a leaf is always the narrower.
    let tree = Graph::new((1..255).map(|state| ((state - 1) / 2, state, 1)), 254);
    for subject in subjects().filter(|it| it.family == Family::TwoSided && it.name != "MM") {
        assert_eq!(counts(subject.run(&fans).stats), [5, 9, 0, 0, 8, 11]);
        assert_eq!(counts(subject.run(&tree).stats), [7, 8, 0, 0, 3, 10]);
    }
}

#[test]
fn bae_improves_an_open_node_in_place() {
    // The sides meet at 2, to which 1 then leads more cheaply.
    let into_goal = [(4, 3, 100), (5, 3, 100), (2, 3, 1), (6, 3, 100)];
    let graph = Graph::new([(0, 1, 1), (0, 2, 3), (1, 2, 1)].into_iter().chain(into_goal), 3);
    let report = Search::new(&graph).run(bidirectional(Estimates, true));
    assert_eq!((report.result.unwrap().cost(), counts(report.stats)), (3, [3, 7, 0, 0, 6, 8]));
}

#[test]
fn bae_stores_no_dead_end_and_counts_what_it_reopens() {
    // The goal's many ways in leave the work to the forward side: 0, 1, 2 and 1 again.
    let edges = [(0, 1, 3), (0, 2, 1), (0, 9, 1), (2, 1, 1)];
    let graph = Graph::new(edges.into_iter().chain((4..9).map(|from| (from, 3, 1))), 3);
    let graph = graph.estimating([(2, 6), (9, i64::MAX)]);
    let stats = Search::new(&graph).run(bidirectional(Estimates, true)).stats;
    assert_eq!(counts(stats), [5, 9, 1, 0, 7, 10]);
}

#[test]
fn exact_estimates_lead_straight_to_the_goal_at_any_weight() {
    let graph = Graph::grid(8).informed(|_, cost| cost);
    for weight in [1.0, 1.5, 10.0] {
        let stats = Search::new(&graph).run(AStar::new(Estimates).weight(weight)).stats;
        assert_eq!(stats.expanded, 14);
    }
}

#[test]
fn a_bounded_dfs_does_not_reopen_a_state_at_the_same_depth() {
    let diamond = Graph::new([(0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 3, 1)], 4);
    let stats = Search::new(&diamond).run(Dfs::new().max_depth(9)).stats;
    assert_eq!(counts(stats), [4, 4, 0, 0, 2, 4]);
}
