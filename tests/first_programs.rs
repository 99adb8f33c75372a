//! The single calls, the closure builders, failing successors, and graphs that a user already has.

use std::cell::Cell;
use std::io;

use statewalk::heuristic::{Zero, from_state_fn};
use statewalk::{
    AStar, Beam, Bfs, BidirectionalAStar, BidirectionalBfs, Cost, Dfs, DistanceTable, IdaStar,
    Limits, Problem, Reversible, Search, SearchError, SearchStrategy, StopReason, UniformCost,
    astar, bfs, cheapest_solutions, dijkstra, distances, flood_fill, optimal_solutions, problem,
    reachable, shortest_paths,
};

/// A seeded graph with one-way edges, some of them parallel or free.
fn random_lists(seed: u64, nodes: usize) -> Vec<Vec<(usize, u32)>> {
    let mut bits = seed;
    let mut below = |bound: usize| {
        bits = bits.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (bits >> 33) as usize % bound
    };
    (0..nodes).map(|_| (0..below(4)).map(|_| (below(nodes), below(9) as u32)).collect()).collect()
}

#[test]
fn the_single_calls_agree_with_pathfinding() {
    use pathfinding::prelude as peer;
    for lists in (0..60).map(|seed| random_lists(seed, 30)) {
        let edges = |&node: &usize| lists[node].clone();
        let next = |node: &usize| edges(node).into_iter().map(|edge| edge.0);
        let all = distances(0, edges).unwrap();
        let steps = flood_fill(0, next).unwrap();
        for goal in 0..30 {
            let cost = peer::dijkstra(&0, edges, |&node| node == goal).map(|path| path.1);
            assert_eq!(dijkstra(0, edges, |&node| node == goal).ok().map(|it| it.cost()), cost);
            assert_eq!(astar(0, edges, |_| 0, |&node| node == goal).ok().map(|it| it.cost()), cost);
            assert_eq!(all.get(&goal).copied(), cost);
            let fewest =
                peer::bfs(&0, next, |&node| node == goal).map(|path| path.len() as u32 - 1);
            assert_eq!(bfs(0, next, |&node| node == goal).ok().map(|it| it.cost()), fewest);
            assert_eq!(steps.get(&goal).copied(), fewest);
        }
    }
}

#[test]
fn the_closures_of_a_single_call_may_mutate_and_need_no_annotations() {
    let (mut expanded, mut estimated, mut tested) = (0, 0, 0);
    let path = astar(
        (0_i32, 0_i32),
        |&(x, y)| {
            expanded += 1;
            vec![((x + 1, y), 1), ((x, y + 1), 1)]
        },
        |cell| {
            estimated += 1;
            cell.0.abs_diff(2) + cell.1.abs_diff(0)
        },
        |cell| {
            tested += 1;
            cell.0 == 2
        },
    );
    assert_eq!((path.unwrap().cost(), expanded, estimated), (2, 2, 5));
    assert!(tested >= 3);
}

#[test]
fn one_state_heuristic_serves_problems_that_are_made_in_a_loop() {
    let a_star = AStar::new(from_state_fn(|x: &i32| x.abs_diff(6)));
    for stride in 1..4 {
        let road = problem::from_edges(0, |&x| [(x + stride, 3)], |&x| x == 6);
        assert_eq!(a_star.solve(&road).unwrap().cost(), 18 / stride as u32);
    }
}

#[test]
fn the_builders_work_in_any_order() {
    fn assert_complete(clock: impl Reversible<State = u8>) {
        let back = clock.reversed();
        assert_eq!((clock.starts(), back.starts()), (vec![0, 4], vec![7]));
        assert!(back.is_goal(&4) && !back.is_goal(&1));
        assert_eq!(
            (back.state_count(), back.state_index(&5), back.heap_bytes(&5)),
            (Some(12), 5, 3)
        );
        assert_eq!(BidirectionalBfs::new().solve(&clock).unwrap().states(), [4, 5, 6, 7]);
    }
    let steps = |&hour: &u8| [((hour + 1) % 12, 1), ((hour + 11) % 12, 1)];
    let clock = || problem::from_edges(1, steps, |&hour| hour == 7);
    let (index, bytes) = (|&hour: &u8| usize::from(hour), |_: &u8| 3);
    assert_complete(
        clock()
            .with_reverse([7], steps)
            .with_index(12, index)
            .with_heap_bytes(bytes)
            .with_starts([0, 4]),
    );
    assert_complete(
        clock()
            .with_starts([0, 4])
            .with_heap_bytes(bytes)
            .with_index(12, index)
            .with_reverse([7], steps),
    );
}

/// A short road through state 2, where reading fails, beside a long road that works.
fn broken_road() -> impl Reversible<State = u32, Action = (), Cost = u32, Reversed: Sync> + Sync {
    let steps = |&at: &u32| match at {
        0 => Ok(vec![(1, 1), (10, 5)]),
        2 => Err(io::Error::other("disk on fire")),
        _ => Ok(Vec::from_iter((at < 20).then_some((at + 1, 1)))),
    };
    // The goal's many ways in leave the work to the forward side.
    let back = |&at: &u32| {
        if at == 20 { vec![(19, 1), (30, 1), (31, 1), (32, 1)] } else { vec![(at.max(1) - 1, 1)] }
    };
    problem::try_from_edges(0, steps, |&at| at == 20)
        .with_index(33, |&at| at as usize)
        .with_reverse([20], back)
}

#[track_caller]
fn assert_on_fire<T>(result: Result<T, SearchError>) {
    let Err(SearchError::Failed(error)) = result else { panic!("{:?}", result.err()) };
    assert_eq!(error.downcast_ref::<io::Error>().unwrap().to_string(), "disk on fire");
}

#[test]
fn the_error_of_a_successor_function_comes_back_from_every_search() {
    let strategies: [&dyn SearchStrategy<_>; _] = [
        &Bfs::new(),
        &Dfs::new(),
        &UniformCost::new(),
        &IdaStar::new(Zero),
        &Beam::new(Zero, 9),
        &BidirectionalBfs::new(),
        #[cfg(feature = "parallel")]
        &statewalk::ParallelAStar::new(Zero),
        #[cfg(feature = "parallel")]
        &statewalk::ParallelIdaStar::new(Zero),
    ];
    for strategy in strategies {
        let road = broken_road();
        assert_on_fire(strategy.solve(&road));
        assert_on_fire(strategy.solve(&road));
        #[cfg(feature = "proptest")]
        {
            let (road, large) = (broken_road(), statewalk::testing::as_if_large(Limits::new()));
            assert_on_fire(Search::new(&road).limits(large).run(strategy).result);
        }
    }
    let report = Search::new(&broken_road()).run(UniformCost::new());
    assert!(report.lower_bound <= Some(2), "{:?}", report.lower_bound);
}

#[test]
fn the_error_of_a_successor_function_comes_back_from_every_query() {
    assert_on_fire(reachable(&broken_road()).last().unwrap());
    assert_on_fire(shortest_paths(&broken_road()).path_to(&20));
    assert_on_fire(optimal_solutions(&broken_road(), Zero, Limits::new()));
    assert_on_fire(cheapest_solutions(&broken_road(), Zero, Limits::new()).next().unwrap());
    assert_on_fire(DistanceTable::from_starts(broken_road(), Limits::new()));
    let fire = |_: &u32| Err::<[(u32, u32); 1], _>(io::Error::other("disk on fire"));
    let step = problem::try_from_edges(0, fire, |&at| at == 1).with_reverse([1], |_| [(0, 1)]);
    assert_on_fire(statewalk::Replanner::new().path(&step, Zero));

    let is_burning = Cell::new(false);
    let other = |&at: &u32| [(1 - at, 1_u32)];
    let steps = |at: &u32| if is_burning.get() { fire(at) } else { Ok(other(at)) };
    let pair = problem::try_from_edges(0, steps, |_| false)
        .with_index(2, |&at| at as usize)
        .with_reverse([], other);
    let mut landmarks = statewalk::Landmarks::new(&pair, 1, Limits::new()).unwrap();
    is_burning.set(true);
    assert_on_fire(landmarks.path(&0, &1));
}

#[test]
fn distances_overflow_only_if_a_distance_does() {
    let ring = |size: u8| statewalk::distances(0, |&at: &u8| [((at + 1) % size, 200_u8)]);
    assert_eq!(ring(2), Ok([(0, 0), (1, 200)].into()));
    assert_eq!(ring(3), Err(SearchError::CostOverflow));
}

#[test]
fn an_error_while_a_solution_is_replayed_comes_back_too() {
    let calls = Cell::new(0);
    let steps = |&at: &u32| match calls.replace(calls.get() + 1) {
        4 => Err(io::Error::other("disk on fire")),
        _ => Ok([(at + 1, 1_u32)]),
    };
    let chain = || {
        calls.set(0);
        problem::try_from_edges(0, steps, |&at| at == 4)
    };
    assert_on_fire(optimal_solutions(&chain(), Zero, Limits::new()));
    assert_on_fire(cheapest_solutions(&chain(), Zero, Limits::new()).next().unwrap());
}

#[test]
fn reachable_obeys_limits() {
    let numbers = problem::without_goal(0_u64, |&n| [(n + 1, 1)]);
    let listed = Vec::from_iter(reachable(&numbers).limits(Limits::new().expansions(5)));
    assert_eq!((listed.len(), listed.last()), (7, Some(&Err(StopReason::Expansions.into()))));
    let last = reachable(&numbers).limits(Limits::new().memory(100_000)).last();
    assert_eq!(last, Some(Err(StopReason::Memory.into())));
}

#[test]
fn an_adjacency_list_is_searched_from_either_end() {
    for lists in (0..40).map(|seed| random_lists(seed, 20)) {
        let graph = problem::from_adjacency(&lists, 0, 0).unwrap();
        for (from, to) in (0..20).map(|node| (node, (7 * node + 3) % 20)) {
            let cost =
                dijkstra(from, |&node| lists[node].clone(), |&node| node == to).map(|it| it.cost());
            let trip = graph.between(from, to).unwrap();
            assert_eq!(UniformCost::new().solve(&trip).map(|it| it.cost()), cost);
            assert_eq!(BidirectionalAStar::new(Zero, Zero).solve(&trip).map(|it| it.cost()), cost);
        }
    }
}

#[test]
fn a_node_that_is_not_in_the_list_is_an_error() {
    let lists = [vec![1], vec![5, 2], vec![]];
    let refusal = |from, to| problem::from_adjacency(&lists, from, to).unwrap_err().to_string();
    assert_eq!(refusal(-1, 2), "the start is not a node of this graph, whose node count is 3");
    assert_eq!(refusal(0, 3), "the goal is not a node of this graph, whose node count is 3");
    let result = Bfs::new().solve(&problem::from_adjacency(&lists, 0, 2).unwrap());
    let reason = "node 1 has an edge to a node outside this graph, whose node count is 3";
    assert_eq!(result.unwrap_err().to_string(), reason);
}

#[test]
#[cfg(feature = "petgraph")]
fn a_petgraph_graph_is_searched_from_either_end() {
    use petgraph::graph::{DiGraph, NodeIndex, UnGraph};
    use petgraph::visit::EdgeRef;

    macro_rules! assert_agrees {
        ($graph:expr) => {
            let graph = $graph;
            let costs = petgraph::algo::dijkstra(&graph, 0.into(), None, |edge| *edge.weight());
            for to in graph.node_indices() {
                let trip =
                    problem::from_petgraph(&graph, 0.into(), to, |edge| *edge.weight()).unwrap();
                let both_ways = BidirectionalAStar::new(Zero, Zero).solve(&trip);
                for path in [UniformCost::new().solve(&trip), both_ways] {
                    let paid =
                        path.ok().map(|it| it.actions().iter().map(|&edge| graph[edge]).sum());
                    assert_eq!(paid, costs.get(&to).copied());
                }
            }
            assert!(
                problem::from_petgraph(&graph, 0.into(), NodeIndex::new(99), |it| it.id()).is_err()
            );
        };
    }
    for lists in (0..30).map(|seed| random_lists(seed, 20)) {
        let edges = (0..)
            .zip(&lists)
            .flat_map(|(from, list)| list.iter().map(move |&(to, cost)| (from, to as u32, cost)));
        assert_agrees!(DiGraph::<(), u32>::from_edges(edges.clone()));
        assert_agrees!(UnGraph::<(), u32>::from_edges(edges));
    }
}

#[test]
fn a_difference_of_costs_is_checked() {
    assert_eq!([5.try_sub(5), 5.try_sub(6), 5.try_sub(-1)], [Some(0), None, None]);
    assert_eq!([u8::MAX.try_sub(9), u8::MAX.try_sub(u8::MAX)], [Some(u8::MAX), None]);
    assert_eq!(
        [2.5.try_sub(1.0), 2.5.try_sub(f64::NAN), f64::NAN.try_sub(1.0)],
        [Some(1.5), None, None]
    );
    assert_eq!([(2, 7).try_sub((1, 5)), (2, 0).try_sub((1, 5))], [Some((1, 2)), None]);
}
