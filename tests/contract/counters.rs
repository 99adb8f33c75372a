//! What `Stats` counts.

use statewalk::{AStar, Bfs, Dfs, Greedy, IdaStar, IterativeDeepening, Search, SearchStrategy};

use crate::graph::{Estimates, Graph, counts};
use crate::subjects::{Family, subjects};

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
        let makes_passes = matches!(subject.family, Family::Anytime | Family::Deepening);
        assert_eq!(stats.iterations > 0, makes_passes);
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
