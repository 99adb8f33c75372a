//! What results mean, a situation at a time. Limits have a file of their own.

use std::cell::RefCell;
use std::thread;

use statewalk::SearchError::{CostOverflow, InvalidCost, NoSolution, Stopped, Unsupported};
use statewalk::{
    AStar, AnytimeAStar, Beam, Bfs, CancelToken, Cost, IdaStar, IterativeDeepening, Limits,
    Problem, Search, SearchStrategy, Solution, StopReason, heuristic,
};

use crate::graph::{Estimates, Graph, assert_same};
use crate::subjects::{Family, Promise, informed, subjects};

#[test]
fn every_strategy_keeps_its_promise() {
    let graphs = [
        Graph::chain(1),
        Graph::grid(5).informed(|_, cost| cost),
        // The fewest steps are not the cheapest, and the goal is generated before it is cheapest.
        Graph::new([(0, 3, 10), (0, 1, 1), (1, 2, 1), (2, 3, 1)], 3),
        Graph::random(200, 9),
        Graph::random(200, 1000).informed(|_, cost| cost / 2),
    ];
    for subject in subjects() {
        graphs.iter().for_each(|graph| subject.assert_solves(graph));
    }
}

#[test]
fn a_start_that_is_a_goal_needs_no_actions() {
    let mut graph = Graph::new([(0, 1, 0), (1, 0, 0), (2, 1, 0)], 1);
    for starts in [vec![1], vec![0, 1, 2]] {
        graph.starts = starts;
        for subject in subjects() {
            let report = subject.run_within(&graph, Limits::new().expansions(0));
            assert_eq!((report.result, report.stats.expanded), (Ok(Solution::new(1, [])), 0));
        }
    }
}

#[test]
fn any_start_may_lead_to_any_goal() {
    let mut graph = Graph::new([(0, 1, 5), (1, 2, 5), (2, 3, 5), (4, 5, 1), (5, 6, 1)], 3);
    (graph.starts, graph.goals) = (vec![0, 4, 0, 4], vec![3, 6]);
    subjects().for_each(|subject| subject.assert_solves(&graph));
}

#[test]
fn a_space_searched_to_its_end_has_no_solution() {
    let (mut no_starts, mut no_goals) = (Graph::chain(2), Graph::chain(2));
    no_starts.starts.clear();
    no_goals.goals.clear();
    let one_way = Graph::new([(0, 1, 1), (2, 1, 1)], 2);
    for graph in [no_starts, no_goals, one_way, Graph::grid(4).unsolvable()] {
        for subject in subjects() {
            let report = subject.run(&graph);
            assert_eq!((report.result, report.stopped), (Err(NoSolution), None));
        }
    }
}

#[test]
fn a_problem_known_to_be_unsolvable_is_not_searched() {
    let mut graph = Graph::grid(3).unsolvable().hooked(|_| panic!("expanded"));
    graph.is_known_unsolvable = true;
    for subject in subjects() {
        assert_eq!(subject.run_within(&graph, Limits::new().expansions(0)).result, Err(NoSolution));
    }
}

#[test]
fn an_inconsistent_heuristic_costs_no_optimality() {
    for states in (10..200).step_by(10) {
        let graph = Graph::random(states, 20).erratic();
        informed().for_each(|subject| subject.assert_solves(&graph));
    }
}

#[test]
fn a_star_reopens_a_closed_state_on_a_cheaper_path() {
    let [s, a, b, g] = [0, 1, 2, 3];
    let graph = Graph::new([(s, a, 3), (s, b, 1), (b, a, 1), (a, g, 5)], g).estimating([(b, 6)]);
    for subject in subjects().filter(|subject| subject.promise == Promise::Cheapest) {
        let solution = subject.solve_as_promised(&graph).result.unwrap();
        assert_eq!((solution.cost(), solution.states()), (7, &[s, b, a, g][..]));
    }
    assert_eq!(Search::new(&graph).run(AStar::new(Estimates)).stats.reopened, 1);
}

/// Costs that overflow where those of a `u8` do: from 255 up.
fn as_if_bytes(graph: &Graph) -> Graph {
    graph.map(|cost| (i64::MAX / 255 + 1).saturating_mul(cost))
}

#[test]
fn a_path_that_overflows_is_dropped() {
    // Wrapped round, 200 + 100 would be 44.
    let graph = Graph::new([(0, 1, 200), (1, 4, 100), (0, 2, 125), (2, 3, 0), (3, 4, 125)], 4);
    assert_eq!(AStar::new(Estimates).solve(&graph.map(|cost| cost as u8)).unwrap().cost(), 250);
    for subject in subjects() {
        assert_eq!(subject.run(&as_if_bytes(&graph)).result.unwrap().states(), [0, 2, 3, 4]);
    }
}

#[test]
fn an_overflow_that_may_hide_a_goal_is_reported() {
    for (second, expected) in [(54, Ok(2)), (55, Err(CostOverflow)), (255, Err(CostOverflow))] {
        for estimate in [0, second.min(254)] {
            let graph = Graph::new([(0, 1, 200), (1, 2, second)], 2).estimating([(1, estimate)]);
            let in_bytes = AStar::new(Estimates).solve(&graph.map(|cost| cost as u8));
            assert_eq!(in_bytes.map(|solution| solution.actions().len()), expected);
            for subject in subjects() {
                let result = subject.run(&as_if_bytes(&graph)).result;
                assert_eq!(result.map(|solution| solution.actions().len()), expected);
            }
        }
    }
}

#[test]
fn an_estimate_that_overflows_the_total_loses_no_path() {
    let graph = as_if_bytes(&Graph::new([(0, 1, 200), (1, 2, 1)], 2).estimating([(1, 200)]));
    for subject in informed() {
        assert_eq!(subject.run(&graph).result.unwrap().states(), [0, 1, 2]);
    }
}

#[test]
fn an_infinite_estimate_marks_a_dead_end() {
    let edges = [(0, 1, 1), (1, 5, 1), (0, 2, 3), (2, 3, 3), (3, 4, 3)];
    let graph = Graph::new(edges, 4).estimating([(1, i64::INFINITY)]);
    let graph = graph.hooked(|state| state != 1 || panic!("expanded a dead end"));
    let hopeless = Graph::chain(3).unsolvable().estimating([(0, i64::INFINITY)]);
    for subject in informed() {
        subject.assert_solves(&graph);
        assert_eq!(subject.run(&graph.clone().unsolvable()).result, Err(NoSolution));
        let report = subject.run(&hopeless);
        assert_eq!((report.result, report.stats.expanded), (Err(NoSolution), 0));
    }
}

#[test]
fn a_negative_or_nan_step_is_invalid() {
    for subject in subjects() {
        let graph = Graph::<i64>::new([(0, 1, 5), (1, 2, -1), (2, 3, 5)], 3);
        assert_eq!(subject.run(&graph).result, Err(InvalidCost));
    }
    for subject in subjects() {
        let graph = |cost| Graph::new([(0, 1, 5.0), (1, 2, cost), (2, 3, 5.0)], 3);
        for cost in [-1e-300, f64::NAN, f64::NEG_INFINITY] {
            assert_eq!(subject.run(&graph(cost)).result, Err(InvalidCost));
        }
        assert_eq!(subject.run(&graph(-0.0)).result.unwrap().cost(), 10.0);
    }
}

#[test]
fn a_negative_or_nan_estimate_or_bound_is_invalid() {
    let chain = Graph::chain(3).map(|cost| cost as f64);
    for invalid in [-1.0, f64::NAN] {
        for subject in informed() {
            for state in 0..3 {
                let graph = chain.clone().estimating([(state, invalid)]);
                assert_eq!(subject.run(&graph).result, Err(InvalidCost));
            }
        }
        for subject in subjects() {
            let report = Search::new(&chain).max_cost(invalid).run(&subject.strategy);
            assert_eq!(report.result, Err(InvalidCost));
        }
    }
}

#[test]
fn the_gravest_of_several_errors_is_given() {
    // The second edge overflows, the third passes the bound and the fourth is invalid.
    let edges = [(0, 1, 1), (1, 2, i64::MAX - 1), (1, 3, 500), (1, 4, -1)];
    let errors = [NoSolution, CostOverflow, Stopped(StopReason::Cost), InvalidCost];
    for subject in subjects() {
        for (last, error) in errors.iter().enumerate() {
            let mut edges = edges[..=last].to_vec();
            // The goal has a long way in, so that a search from there does not end first.
            edges.extend((5..20).map(|state| (state + 1, state, 1)));
            let graph = Graph::new(edges, 5);
            let report = Search::new(&graph).max_cost(100).run(&subject.strategy);
            assert_eq!(report.result.as_ref(), Err(error));
        }
    }
}

#[test]
fn a_successor_function_that_fails_never_looks_like_no_solution() {
    for subject in subjects() {
        for failing in 0..3 {
            let token = CancelToken::new();
            let limits = Limits::new().cancel(token.clone());
            let graph = Graph::chain(9).hooked(move |state| {
                if state == failing {
                    token.cancel();
                }
                state != failing && state != 5
            });
            let result = subject.run_within(&graph, limits).result;
            assert_eq!(result, Err(Stopped(StopReason::Cancelled)));
        }
    }
}

#[test]
fn cycles_and_self_loops_end() {
    let rings = [1, 2, 3, 7, 700, 3000].map(|states| {
        let ring = (0..states).flat_map(|state| [(state, state), (state, (state + 1) % states)]);
        ring.collect::<Vec<_>>()
    });
    let clique = (0..144).map(|pair| (pair / 12, pair % 12)).collect();
    for pairs in rings.into_iter().chain([clique]) {
        let last = pairs[pairs.len() - 1].0;
        for cost in [0, 1] {
            let edges = pairs.iter().map(|&(from, to)| (from, to, cost));
            let graph = Graph::new(edges.chain([(last, last + 1, 2)]), last + 1);
            // Deepening takes a pass for each step.
            for subject in subjects().filter(|it| it.family != Family::Deepening || last < 1000) {
                subject.assert_solves(&graph);
                assert_eq!(subject.run(&graph.clone().unsolvable()).result, Err(NoSolution));
            }
        }
    }
}

#[test]
fn the_action_reported_is_the_parallel_edge_paid_for() {
    let costs = [[7, 2, 5], [1, 8, 8], [9, 4, 3], [6, 0, 6]];
    let edges = (0..).zip(costs).flat_map(|(from, costs)| costs.map(|cost| (from, from + 1, cost)));
    let graph = Graph::new(edges, 4);
    for subject in subjects() {
        let solution = subject.solve_as_promised(&graph).result.unwrap();
        let paid: i64 = solution.actions().iter().map(|&action| graph.edge(action).2).sum();
        assert_eq!(paid, solution.cost());
        if subject.promise == Promise::Cheapest {
            assert_eq!(solution.actions(), [1, 3, 8, 10]);
        }
    }
}

#[test]
#[ignore = "slow"]
fn very_deep_paths_need_no_stack() {
    let search = || {
        for subject in subjects() {
            // Without estimates, deepening takes a pass for each step.
            let is_quadratic = subject.family == Family::Deepening && !subject.is_informed;
            let steps = if is_quadratic { 2000 } else { 100_000 };
            let graph = Graph::chain(steps).informed(|_, cost| cost);
            assert_eq!(subject.run(&graph).result.unwrap().actions().len(), steps);
        }
    };
    thread::Builder::new().stack_size(96 << 10).spawn(search).unwrap().join().unwrap();
}

#[test]
fn the_same_input_gives_the_same_report_observed_or_not() {
    let solvable = [Graph::grid(9), Graph::random(500, 9).erratic(), Graph::random(99, 1 << 40)];
    for graph in solvable.into_iter().flat_map(|graph| [graph.clone().unsolvable(), graph]) {
        for subject in subjects() {
            let report = subject.run(&graph);
            assert_same(&report, &subject.run(&graph));
            assert_same(&report, &Search::new(&graph).observer(|_| {}).run(&subject.strategy));
        }
    }
}

#[test]
fn a_heuristic_may_refuse_a_problem() {
    let mut graph = Graph::chain(2);
    graph.is_refused = true;
    for subject in informed() {
        assert_eq!(subject.run(&graph).result, Err(Unsupported("refused".into())));
    }
}

#[test]
fn a_weight_must_be_finite_and_not_negative() {
    let graph = Graph::random(50, 9).informed(|_, cost| cost);
    let solve = |weight| {
        let anytime = AnytimeAStar::new(Estimates).weight(weight);
        [AStar::new(Estimates).weight(weight).solve(&graph), anytime.solve(&graph)]
    };
    for result in [-1.0, f64::NAN, f64::INFINITY].into_iter().flat_map(solve) {
        assert!(matches!(result, Err(Unsupported(reason)) if reason.contains("weight")));
    }
    for result in [0.0, 0.5, 1.0, f64::MAX].into_iter().flat_map(solve) {
        assert_eq!(result.unwrap().verify(&graph), Ok(()));
    }
}

#[test]
fn a_beam_that_dropped_states_never_says_there_is_no_solution() {
    let graph = Graph::new([(0, 1, 1), (0, 2, 2), (2, 3, 1)], 3);
    assert_eq!(Beam::new(Estimates, 1).solve(&graph), Err(Stopped(StopReason::Pruned)));
    assert_eq!(Beam::new(Estimates, 2).solve(&graph).unwrap().cost(), 3);
    assert_eq!(Beam::new(Estimates, 2).solve(&graph.unsolvable()), Err(NoSolution));
}

#[test]
fn errors_say_what_happened() {
    let messages = [
        (NoSolution, "no solution"),
        (CostOverflow, "overflowed"),
        (InvalidCost, "negative or NaN"),
        (Unsupported("the reason".into()), "the reason"),
        (StopReason::Time.into(), "stopped: time limit"),
        (StopReason::Expansions.into(), "stopped: expansion limit"),
        (StopReason::Memory.into(), "stopped: memory limit"),
        (StopReason::Cost.into(), "stopped: cost bound"),
        (StopReason::Depth.into(), "stopped: depth bound"),
        (StopReason::Cancelled.into(), "stopped: cancelled"),
        (StopReason::Pruned.into(), "stopped: states pruned"),
    ];
    for (error, words) in messages {
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_half_found_backwards_takes_the_first_cheapest_steps_and_checks_their_costs() {
    // The start has several ways out, so the rest is searched from the goal.
    let edges = [(0, 1, 1), (0, 3, 1), (0, 4, 1), (1, 2, 5), (1, 2, 2), (1, 2, 2), (1, 2, 3)];
    let bfs = subjects().find(|subject| subject.name == "BidirectionalBfs").unwrap();
    assert_eq!(bfs.run(&Graph::new(edges, 2)).result.unwrap().actions(), [0, 4]);
    let invalid = Graph::new(edges.into_iter().chain([(1, 5, -1)]), 2);
    assert_eq!(bfs.run(&invalid).result, Err(InvalidCost));
}

#[test]
fn a_beam_takes_the_first_cheapest_of_the_goals_that_one_state_leads_to() {
    let graph = Graph::new([5, 2, 2, 3].map(|cost| (0, 1, cost)), 1);
    assert_eq!(Beam::new(Estimates, 1).solve(&graph).unwrap().actions(), [1]);
}

#[test]
fn a_step_of_infinite_cost_is_no_step() {
    let closed = Graph::new([(0, 1, 1.0), (1, 2, f64::INFINITY), (2, 3, 1.0)], 3);
    subjects().for_each(|subject| assert_eq!(subject.run(&closed).result, Err(NoSolution)));
    assert!((1, f32::INFINITY).is_impassable() && !(u8::MAX, f64::MAX).is_impassable());
}

#[test]
fn the_heuristic_and_the_goal_test_may_borrow_what_successors_holds() {
    struct Cached(RefCell<()>);

    impl Problem for Cached {
        type State = u32;
        type Action = ();
        type Cost = u32;

        fn starts(&self) -> Vec<u32> {
            vec![0]
        }
        fn is_goal(&self, &state: &u32) -> bool {
            let _held = self.0.borrow();
            state == 6
        }
        fn successors(&self, state: &u32, mut emit: impl FnMut((), u32, u32)) {
            let _held = self.0.borrow_mut();
            (1..3).for_each(|step| emit((), state + step, 1));
        }
    }

    let borrowing =
        heuristic::from_fn(|cached: &Cached, state: &u32| u32::from(!cached.is_goal(state)));
    let strategies: [&dyn SearchStrategy<Cached>; 4] =
        [&IdaStar::new(borrowing), &AStar::new(borrowing), &IterativeDeepening::new(), &Bfs::new()];
    for strategy in strategies {
        assert_eq!(strategy.solve(&Cached(RefCell::new(()))).unwrap().cost(), 3);
    }
}
