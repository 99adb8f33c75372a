//! Searches with many answers, and A* under a bound or a weight, against a list of every path.

#[path = "support/network.rs"]
mod network;

use network::{NODES, Network, networks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::SearchError::{CostOverflow, InvalidCost, NoSolution, Stopped};
use statewalk::{
    AStar, Budget, Heuristic, Limits, Search, SearchStrategy, StopReason, heuristic, shortest_paths,
};

type Graph = Network<u32>;

/// The graph, and admissible estimates that are far from consistent.
fn informed(network: &Network<(u32, u32)>) -> (Graph, Box<dyn Heuristic<Graph>>) {
    let graph = network.with_costs(|cost| cost.0);
    let exact = graph.exact_heuristic();
    let erratic = heuristic::from_fn(move |graph: &Graph, node: &u8| {
        if node.is_multiple_of(3) { exact.estimate(graph, node).min(50) } else { 0 }
    });
    (graph, Box::new(erratic))
}

fn chain(steps: u8) -> Graph {
    Network::new(&Vec::from_iter((0..steps).map(|node| (node, node + 1, 1))), steps)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 1000,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_star_finds_the_cheapest_solution_within_a_depth(network in networks(20), most in 0..5_usize) {
        let (graph, h) = informed(&network);
        let paths = graph.simple_paths();
        let cheapest = paths.iter().filter(|path| path.1.len() <= most).map(|path| path.2).min();
        for weight in [1, 2] {
            let report = Search::new(&graph).run(AStar::new(&*h).weight(weight.into()).max_depth(most));
            prop_assert!(graph.optimum().is_none_or(|optimum| report.lower_bound <= Some(optimum)));
            match (report.result, cheapest) {
                (Ok(solution), Some(cheapest)) => {
                    prop_assert_eq!(solution.verify(&graph), Ok(()));
                    prop_assert!(solution.actions().len() <= most && solution.cost() <= weight * cheapest);
                }
                (Err(NoSolution), None) => prop_assert!(paths.is_empty()),
                (result, _) => prop_assert_eq!((result, cheapest), (Err(Stopped(StopReason::Depth)), None)),
            }
        }
    }

    #[test]
    fn a_paused_search_has_a_true_lower_bound_and_real_paths(network in networks(20)) {
        let (graph, h) = informed(&network);
        let Some(optimum) = graph.optimum() else { return Ok(()) };
        for weight in [1, 3] {
            let strategy = AStar::new(&*h).weight(weight.into());
            let mut search = strategy.clone().start(chain(3));
            search.advance(Budget::Expansions(2));
            search.restart(graph.clone());
            let report = loop {
                prop_assert!(search.lower_bound().is_some_and(|bound| bound <= optimum));
                let nodes: Vec<_> = search.open().chain(search.closed()).collect();
                for node in &nodes {
                    let path = search.path_to(node.state).unwrap();
                    prop_assert_eq!(path.cost(), node.g);
                    prop_assert_eq!(path.verify(&Network { goals: vec![*node.state], ..graph.clone() }), Ok(()));
                }
                prop_assert_eq!((0..NODES).filter_map(|node| search.path_to(&node)).count(), nodes.len());
                let closest = h.estimate(&graph, search.closest().unwrap().states().last().unwrap());
                prop_assert_eq!(Some(closest), nodes.iter().filter_map(|node| node.h).min());
                if let Some(report) = search.advance(Budget::Expansions(1)) {
                    break report.clone();
                }
            };
            prop_assert_eq!(&report.result, &strategy.solve(&graph));
            let bound = report.lower_bound.unwrap();
            prop_assert!(bound <= optimum && report.result?.cost() <= weight * bound);
        }
    }

    #[test]
    fn shortest_paths_answer_in_any_order(network in networks(20), first in 0..NODES) {
        let graph = network.with_costs(|cost| cost.0);
        let (distances, mut paths) = (graph.distances(), shortest_paths(&graph));
        for node in (first..NODES).chain(0..=first) {
            let expected = distances[usize::from(node)].map(|distance| distance.0).ok_or(NoSolution);
            prop_assert_eq!(paths.cost_to(&node), expected);
            if let Ok(path) = paths.path_to(&node) {
                prop_assert_eq!(path.verify(&Network { goals: vec![node], ..graph.clone() }), Ok(()));
            }
        }
        prop_assert!(paths.stats().expanded <= NODES.into());
    }
}

#[test]
fn shortest_paths_search_only_as_far_as_asked_and_keep_their_answers_after_a_limit() {
    let graph = chain(20);
    let mut paths = shortest_paths(&graph).limits(Limits::new().expansions(10));
    assert_eq!((paths.cost_to(&4), paths.cost_to(&2), paths.stats().expanded), (Ok(4), Ok(2), 4));
    assert_eq!(paths.cost_to(&15), Err(Stopped(StopReason::Expansions)));
    assert_eq!(paths.cost_to(&10), Ok(10));
    assert_eq!(paths.cost_to(&11), Err(Stopped(StopReason::Expansions)));
}

#[test]
fn shortest_paths_name_bad_costs() {
    let graph = Network::new(&[(0, 1, 1), (1, 2, u32::MAX - 1)], 2);
    let mut paths = shortest_paths(&graph);
    assert_eq!((paths.cost_to(&2), paths.cost_to(&1)), (Err(CostOverflow), Ok(1)));

    let mut paths = shortest_paths(Network::new(&[(0, 1, 1), (0, 2, 2), (2, 1, -2)], 2));
    assert_eq!((paths.cost_to(&3), paths.cost_to(&1)), (Err(InvalidCost), Err(InvalidCost)));
}
