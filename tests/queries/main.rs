//! Searches with many answers, and the relatives of A*, against a list of every path.

mod hard_cases;
#[cfg(feature = "proptest")]
mod kit;
#[path = "../support/network.rs"]
mod network;
mod tables;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use network::{NODES, Network, networks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::SearchError::{CostOverflow, InvalidCost, NoSolution, Stopped, Unsupported};
use statewalk::heuristic::{Sum, Zero};
use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
use statewalk::{
    AStar, AStarIdaStar, Budget, CancelToken, Cost, CountError, DistanceTable, Focal, Heuristic,
    Limits, Problem, Reversible, Search, SearchStrategy, StopReason, cheapest_solutions, heuristic,
    optimal_solutions, problem, shortest_paths,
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

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 1000,
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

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
    fn focal_search_keeps_its_factor_under_any_guide(network in networks(20), seed in 0..99_u32) {
        let (graph, h) = informed(&network);
        let misleading = heuristic::from_fn(move |_: &Graph, &node: &u8| match (seed + u32::from(node)) % 5 {
            0 => u32::INFINITY,
            rest => rest * 7 % 5,
        });
        for halves in [2, 3, 10] {
            let report = Search::new(&graph).run(Focal::new(&*h, f64::from(halves) / 2.0).prefer(misleading));
            prop_assert_eq!(report.result.as_ref().err(), graph.optimum().is_none().then_some(&NoSolution));
            let Ok(solution) = report.result else { continue };
            let bound = report.lower_bound.unwrap();
            prop_assert_eq!(solution.verify(&graph), Ok(()));
            prop_assert!(Some(bound) <= graph.optimum() && 2 * solution.cost() <= halves * bound);
        }
    }

    #[test]
    fn a_star_ida_star_is_optimal_wherever_it_turns(network in networks(6), stored in 0..12_usize, bytes in 4000..14_000_usize) {
        let (graph, h) = informed(&network);
        let by_nodes = (AStarIdaStar::new(&*h).max_stored(stored), Limits::new());
        for (strategy, limits) in [by_nodes, (AStarIdaStar::new(&*h), Limits::new().memory(bytes))] {
            let search = || Search::new(&graph).limits(limits.clone());
            let report = search().run(&strategy);
            prop_assert_eq!(report.result.clone().map(|it| it.cost()), graph.optimum().ok_or(NoSolution));
            let observed = search().observer(|_| {}).run(&strategy);
            prop_assert_eq!((&observed.result, observed.stats.expanded), (&report.result, report.stats.expanded));
            let Ok(solution) = report.result else { continue };
            prop_assert_eq!((solution.verify(&graph), report.lower_bound), (Ok(()), Some(solution.cost())));

            if let Some(less) = solution.cost().checked_sub(1) {
                let bounded = search().max_cost(less).run(&strategy);
                prop_assert_eq!(bounded.stopped, Some(StopReason::Cost));
                prop_assert!(bounded.lower_bound.is_some_and(|bound| bound <= solution.cost()));
                let limits = limits.expansions(report.stats.expanded - 1);
                let stopped = Search::new(&graph).limits(limits).run(&strategy);
                let closest = stopped.closest.unwrap();
                let goals = closest.states()[closest.actions().len()..].to_vec();
                prop_assert_eq!(closest.verify(&Network { goals, ..graph.clone() }), Ok(()));
            }
        }
    }

    #[test]
    fn cheapest_solutions_are_all_the_simple_paths_in_order(network in networks(4)) {
        let (graph, h) = informed(&network);
        let mut expected = graph.simple_paths();
        let mut found = Vec::new();
        for solution in cheapest_solutions(&graph, &*h, Limits::new()) {
            prop_assert_eq!(solution.clone()?.verify(&graph), Ok(()));
            let (states, actions, cost) = solution?.into_parts();
            found.push((states[0], actions, cost));
        }
        prop_assert!(found.is_sorted_by_key(|path| path.2));
        found.sort();
        expected.sort();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn cheapest_solutions_lose_none_to_the_noise_of_floats(network in networks(4)) {
        let graph = network.with_costs(|cost| f64::from(cost.0) / 10.0);
        let found = cheapest_solutions(&graph, graph.exact_heuristic(), Limits::new());
        let found = found.map(|it| Ok((it?.cost() * 10.0).round() as u32));
        let paths = network.with_costs(|cost| cost.0).simple_paths();
        let mut expected = Vec::from_iter(paths.iter().map(|path| path.2));
        expected.sort_unstable();
        prop_assert_eq!(found.collect::<Result<Vec<_>, statewalk::SearchError>>()?, expected);
    }

    #[test]
    fn optimal_solutions_know_their_cost_states_and_number(network in networks(2)) {
        let (graph, h) = informed(&network);
        let Ok(mut solutions) = optimal_solutions(&graph, &*h, Limits::new()) else { return Ok(()) };
        prop_assert_eq!(Some(solutions.cost()), graph.optimum());
        let listed = Vec::from_iter(&mut solutions);
        let on_listed = BTreeSet::from_iter(listed.iter().flat_map(|it| it.states()));
        let states = BTreeSet::from_iter(solutions.states());
        prop_assert_eq!(states.len(), solutions.states().count());
        match solutions.total() {
            Ok(total) => prop_assert_eq!((total, states), (listed.len() as u128, on_listed)),
            Err(error) => {
                let free = Vec::from_iter(graph.edges.iter().copied().filter(|edge| edge.2 == 0 && edge.0 != edge.1));
                let leads_back = |&(from, to, _): &(u8, u8, u32)| Network { starts: vec![to], ..Network::new(&free, from) }.optimum().is_some();
                prop_assert!(error == CountError::FreeCycle && free.iter().any(leads_back) && states.is_superset(&on_listed));
            }
        }
    }

    #[test]
    fn a_table_holds_the_exact_distances_in_bytes_or_in_nodes(network in networks(9)) {
        let graph = network.with_costs(|cost| cost.0);
        let (exact, backward) = (graph.exact_heuristic(), graph.reversed());
        let into = |&node: &u8| Vec::from_iter(graph.edges.iter().filter(|edge| edge.1 == node).map(|edge| (edge.0, edge.2)));
        let dense = problem::from_edges(0, into, |_| false).with_starts(backward.starts()).with_index(NODES.into(), |&node| node.into());
        let bytes = DistanceTable::from_starts(dense, Limits::new())?;
        let nodes = DistanceTable::to_goals(&graph, Limits::new())?.heuristic(|&node: &u8| node);
        prop_assert_eq!(bytes.bytes(), usize::from(NODES));
        for node in 0..NODES {
            prop_assert_eq!([bytes.distance(&node), nodes.estimate(&graph, &node)], [exact.estimate(&graph, &node); 2]);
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
        prop_assert!(paths.stats().expanded <= u64::from(NODES));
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

/// Enough nodes for a frontier that is taken in batches.
fn wide_edges(&node: &u32) -> [(u32, u32); 3] {
    [7, 31, 101].map(|factor| ((node * factor + 1) % 2003, (node * node * factor) % 1009))
}

#[test]
fn shortest_paths_are_the_cheapest_though_nodes_are_taken_early() {
    let cheapest = pathfinding::prelude::dijkstra_all(&0, wide_edges);
    let mut by_cost = Vec::from_iter(cheapest.iter().map(|(&node, &(_, cost))| (cost, node)));
    by_cost.sort_unstable();
    for most in [100, 700, u64::MAX] {
        let graph = problem::from_edges(0, wide_edges, |_| false);
        let mut paths = shortest_paths(graph).limits(Limits::new().expansions(most));
        for &(cost, node) in &by_cost {
            match paths.path_to(&node) {
                Ok(path) => assert_eq!((path.cost(), path.states().last()), (cost, Some(&node))),
                Err(error) => assert!(error == Stopped(StopReason::Expansions) && most <= 700),
            }
        }
        assert!(paths.stats().expanded <= most.min(cheapest.len() as u64 + 1));
    }
}

#[test]
fn shortest_paths_expand_no_node_before_its_turn() {
    // Node 2 is open at 200 while 1 is expanded, and a step from there would overflow.
    let graph = Network::<u8>::new(&[(0, 1, 1), (0, 2, 200), (1, 2, 1), (2, 3, 100)], 3);
    let mut paths = shortest_paths(&graph);
    assert_eq!((paths.cost_to(&3), paths.cost_to(&9)), (Ok(102), Err(NoSolution)));

    let graph = Network::new(&[(0, 1, 1), (0, 2, 200), (1, 3, 1), (2, 4, -1)], 3);
    assert_eq!(shortest_paths(&graph).limits(Limits::new().expansions(2)).cost_to(&3), Ok(2));
}

#[test]
fn shortest_paths_settle_no_pair_by_the_noise_in_its_first_part() {
    let edges = [(0, 3, (0.3, 100)), (0, 1, (0.1, 0)), (1, 2, (0.2, 1)), (2, 3, (0.0, 1_u32))];
    let mut paths = shortest_paths(Network::new(&edges, 3));
    assert_eq!([2, 3].map(|node| paths.cost_to(&node).unwrap().1), [1, 2]);
}

#[test]
fn shortest_paths_name_bad_costs() {
    let graph = Network::new(&[(0, 1, 1), (1, 2, u32::MAX - 1)], 2);
    let mut paths = shortest_paths(&graph);
    assert_eq!((paths.cost_to(&2), paths.cost_to(&1)), (Err(CostOverflow), Ok(1)));

    let mut paths = shortest_paths(Network::new(&[(0, 1, 1), (0, 2, 2), (2, 1, -2)], 2));
    assert_eq!((paths.cost_to(&3), paths.cost_to(&1)), (Err(InvalidCost), Err(InvalidCost)));
}

#[test]
fn cheapest_solutions_are_not_held_up_by_an_endless_branch_with_none() {
    let numbers = problem::from_edges(1_u64, |&n| [(n + 1, 1_u64), (n + 3, 2)], |&n| n == 5);
    let limits = Limits::new().expansions(5000);
    let costs = cheapest_solutions(&numbers, Zero, limits).map(|it| it.map(|it| it.cost()));
    assert_eq!(Vec::from_iter(costs), [Ok(3), Ok(3), Ok(4), Err(Stopped(StopReason::Expansions))]);
}

#[test]
fn cheapest_solutions_end_with_what_went_wrong() {
    let costs = |graph: &Graph, limits| {
        let solutions = cheapest_solutions(graph, &Zero as &dyn Heuristic<Graph>, limits);
        Vec::from_iter(solutions.map(|it| it.map(|it| it.cost())))
    };
    let graph = Network::new(&[(0, 2, 1), (0, 1, 2), (1, 2, u32::MAX - 2)], 2);
    assert_eq!(costs(&graph, Limits::new()), [Ok(1), Err(CostOverflow)]);
    // This overflows only after the dearer of two ways to a state.
    let late = Network::new(&[(0, 1, 1), (0, 1, u32::MAX - 50), (1, 2, 100)], 2);
    assert_eq!(costs(&late, Limits::new()), [Ok(101), Err(CostOverflow)]);
    assert_eq!(costs(&graph, Limits::new().memory(10)), [Err(Stopped(StopReason::Memory))]);
    let token = CancelToken::new();
    token.cancel();
    assert_eq!(costs(&graph, Limits::new().cancel(token)), [Err(Stopped(StopReason::Cancelled))]);
}

#[test]
fn cheapest_solutions_take_tiny_costs_and_count_only_calls_of_successors() {
    let graph = Network::new(&[(0, 1, 1e-320), (0, 1, 1.0)], 1);
    let mut solutions = cheapest_solutions(&graph, Zero, Limits::new().expansions(1));
    let costs = Vec::from_iter(solutions.by_ref().map(|it| it.map(|it| it.cost())));
    assert_eq!((costs, solutions.stats().expanded), (vec![Ok(1e-320), Ok(1.0)], 1));
}

#[test]
fn a_table_of_wide_branching_keeps_to_a_small_memory_limit() {
    let all = problem::from_edges(0, |_| (0..2000_u32).map(|node| (node, 1_u32)), |_| false);
    let all = all.with_index(2000, |&node| node as usize);
    let table = DistanceTable::from_starts(all, Limits::new().memory(64 << 10)).unwrap();
    assert_eq!([table.distance(&0), table.distance(&1999)], [0, 1]);
}

#[test]
fn solutions_are_counted_up_to_the_last_bit() {
    let total = |steps| {
        let mut graph = chain(steps);
        graph.edges.extend(graph.edges.clone());
        optimal_solutions(&graph, &Zero as &dyn Heuristic<Graph>, Limits::new()).unwrap().total()
    };
    assert_eq!((total(127), total(128)), (Ok(1 << 127), Err(CountError::Overflow)));
}

#[test]
fn a_table_outgrows_its_bytes_and_names_what_is_wrong() {
    let line = |last: usize, count, step: f64, limits| {
        let next = move |&place: &usize| (place < last).then_some((place + 1, step));
        DistanceTable::from_starts(
            problem::from_edges(0, next, |_| false).with_index(count, |&place| place),
            limits,
        )
    };
    for (last, is_in_bytes) in [(254, true), (255, false)] {
        let table = line(last, 300, 0.5, Limits::new()).unwrap();
        let distances = [last, last + 1, 300].map(|place| table.distance(&place));
        assert_eq!(distances, [last as f64 / 2.0, f64::INFINITY, f64::INFINITY]);
        assert_eq!(table.bytes() == 300, is_in_bytes);
    }
    assert!(
        matches!(line(9, 9, 1.0, Limits::new()), Err(Unsupported(why)) if why.contains("gave 9"))
    );
    assert_eq!(line(9, 10, -1.0, Limits::new()).err(), Some(InvalidCost));
    assert_eq!(line(9, 10, f64::MAX, Limits::new()).err(), Some(CostOverflow));
    assert_eq!(line(9, usize::MAX, 1.0, Limits::new()).err(), Some(Stopped(StopReason::Memory)));
    assert_eq!(
        line(9, 999, 1.0, Limits::new().memory(998)).err(),
        Some(Stopped(StopReason::Memory))
    );
    assert_eq!(
        line(9, 10, 1.0, Limits::new().expansions(5)).err(),
        Some(Stopped(StopReason::Expansions))
    );
}

#[test]
fn a_sum_marks_a_dead_end_only_where_a_part_does() {
    let graph = Network::new(&[(0, 1, 1_i8)], 1);
    let constant = |h: i8| heuristic::from_fn(move |_: &Network<i8>, _: &u8| h);
    let sum = |(first, second)| Sum(constant(first), constant(second)).estimate(&graph, &0);
    assert_eq!(
        [(2, 3), (100, 90), (2, i8::INFINITY), (5, -1)].map(sum),
        [5, 100, i8::INFINITY, -1]
    );
}

#[test]
fn focal_search_refuses_a_bad_factor_and_follows_its_guide() {
    let graph = Network::new(&[(0, 1, 5), (1, 3, 5), (0, 2, 6), (2, 3, 6)], 3);
    let exact: &dyn Heuristic<Graph> = &graph.exact_heuristic();
    for factor in [0.9, f64::NAN, f64::INFINITY] {
        assert!(
            matches!(Focal::new(exact, factor).solve(&graph), Err(Unsupported(why)) if why.contains("factor"))
        );
    }
    let shun_one = heuristic::from_fn(|_: &Graph, &node: &u8| [2, 9, 1, 0][usize::from(node)]);
    let cost = |factor| Focal::new(exact, factor).prefer(shun_one).solve(&graph).unwrap().cost();
    assert_eq!([1.1, 1.25].map(cost), [10, 12]);
}

#[test]
fn a_star_ida_star_outlasts_the_memory_limit_with_less_work_than_ida_star() {
    let start = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let puzzle = NPuzzle::new(start, Goal::BlankLast.board(3, 3).unwrap()).unwrap();
    let run = |bytes| {
        Search::new(&puzzle).limits(Limits::new().memory(bytes)).run(AStarIdaStar::new(Manhattan))
    };
    for bytes in (10_000..300_000).step_by(9973) {
        let report = run(bytes);
        assert_eq!(report.result.map(|it| (it.cost(), it.verify(&puzzle))), Ok((31, Ok(()))));
        assert!(report.stats.peak_bytes <= bytes as u64 && report.stopped.is_none());
    }
    let (tight, roomy) = (run(10_000).stats, run(200_000).stats);
    assert!(roomy.iterations > 0 && roomy.expanded < tight.expanded, "{roomy:?} {tight:?}");
}

#[test]
fn a_closure_problem_takes_every_part_and_goes_behind_an_rc() {
    let (mut costs, indexed) = (1.., Cell::new(false));
    let onward = |&place: &u8| [((place + 1) % 9, costs.next().unwrap() + 1_u32)];
    let ring = problem::from_edges_mut(0, onward, |&place| place == 1)
        .with_starts([2, 6])
        .with_index(9, |&place| {
            indexed.set(true);
            place.into()
        })
        .with_heap_bytes(|&place| place.into())
        .with_reverse([1], |&place| [((place + 8) % 9, 2)]);
    let back = ring.reversed();
    assert_eq!((back.starts(), back.is_goal(&6), back.is_goal(&0)), (vec![1], true, false));
    assert_eq!((back.state_count(), back.heap_bytes(&7), ring.heap_bytes(&5)), (Some(9), 7, 5));
    let table = DistanceTable::to_goals(&ring, Limits::new()).unwrap();
    let strategy = Rc::new(AStar::new(Rc::new(table.heuristic(|&place: &u8| place))));
    let (states, _, cost) = strategy.solve(&Rc::new(ring)).unwrap().into_parts();
    assert_eq!((states, cost), (vec![6, 7, 8, 0, 1], 2 + 3 + 4 + 5));
    assert!(indexed.get());
}
