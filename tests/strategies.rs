//! What is particular to beam search, the bidirectional searches and the two enumerations.

#[path = "support/data.rs"]
mod data;
#[path = "support/network.rs"]
mod network;

use std::cell::Cell;
use std::collections::BTreeSet;

use network::{NODES, Network, networks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::heuristic::{self, Zero};
use statewalk::npuzzle::{Goal, Manhattan, NPuzzle, RandomBoards};
use statewalk::{
    AStar, AnytimeAStar, Beam, Bfs, BidirectionalAStar, BidirectionalBfs, Cost, Event, Heuristic,
    IdaStar, IterativeDeepening, Limits, Outcome, Problem, Reversible, Search, SearchError,
    SearchStrategy, Stats, StopReason, optimal_solutions, problem, reachable,
};

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 1500,
        ..Default::default()
    })]

    #[test]
    fn bidirectional_bfs_takes_the_fewest_steps(network in networks(5), bound in 0..5_usize) {
        let fewest = network.with_costs(|_| 1_usize).optimum();
        let network = network.with_costs(|cost| cost.0);
        let steps = |strategy: BidirectionalBfs| {
            let solution = strategy.solve(&network)?;
            assert_eq!(solution.verify(&network), Ok(()));
            Ok(solution.actions().len())
        };
        prop_assert_eq!(steps(BidirectionalBfs::new()), fewest.ok_or(SearchError::NoSolution));
        let bounded = steps(BidirectionalBfs::new().max_depth(bound));
        if let Some(fewest) = fewest {
            let expected = if fewest <= bound { Ok(fewest) } else { Err(StopReason::Depth.into()) };
            prop_assert_eq!(bounded, expected);
        } else {
            prop_assert!(bounded.is_err());
        }
    }

    #[test]
    fn a_beam_that_drops_nothing_is_breadth_first(network in networks(5)) {
        let network = network.with_costs(|_| 1_u32);
        let found = Beam::new(Zero, NODES.into()).solve(&network).map(|solution| solution.cost());
        prop_assert_eq!(found, network.optimum().ok_or(SearchError::NoSolution));
    }

    #[test]
    fn reachable_lists_every_state_cheapest_first(network in networks(3)) {
        let network = network.with_costs(|cost| cost.0 + 1);
        let reached: Vec<_> = reachable(&network).map(Result::unwrap).collect();
        prop_assert!(reached.is_sorted_by_key(|reached| reached.cost));
        let mut distances = vec![None; NODES.into()];
        for reached in reached {
            let known = distances[usize::from(reached.state)].replace((reached.cost, reached.depth));
            prop_assert_eq!(known, None);
        }
        prop_assert_eq!(distances, network.distances());
    }

    #[test]
    fn optimal_solutions_are_the_cheapest_simple_paths(network in networks(2), known: u16) {
        let network = network.with_costs(|cost| cost.0);
        let optimum = network.optimum();
        let cheapest = network.simple_paths().into_iter().filter(|path| Some(path.2) == optimum);
        let mut expected: Vec<_> = cheapest.map(|(start, actions, _)| (start, actions)).collect();
        expected.sort();

        // Exact at some nodes and zero at the others: admissible, and not consistent.
        let exact = network.exact_heuristic();
        let patchy = heuristic::from_fn(|network: &Network<u32>, node: &u8| {
            if known >> node & 1 == 1 { exact.estimate(network, node) } else { 0 }
        });
        let mut found = Vec::new();
        match optimal_solutions(&network, patchy, Limits::new()) {
            Ok(solutions) => for solution in solutions {
                prop_assert_eq!(solution.verify(&network), Ok(()));
                found.push((solution.states()[0], solution.actions().to_vec()));
            },
            Err(error) => prop_assert_eq!(error, SearchError::NoSolution),
        }
        found.sort();
        prop_assert_eq!(found, expected);
    }
}

fn hardest_eight_puzzle() -> NPuzzle {
    let goal = Goal::BlankLast.board(3, 3).unwrap();
    NPuzzle::new("8 6 7/2 5 4/3 0 1".parse().unwrap(), goal).unwrap()
}

fn fifteen_puzzle(moves: usize) -> NPuzzle {
    let goal = Goal::BlankLast.board(4, 4).unwrap();
    NPuzzle::new(RandomBoards::new(goal.clone(), 3).scrambled(moves), goal).unwrap()
}

#[test]
#[ignore = "slow"]
fn searches_large_enough_to_batch_are_optimal_and_the_same_when_observed() {
    let cases: [(NPuzzle, &dyn SearchStrategy<NPuzzle>); 3] = [
        (fifteen_puzzle(34), &BidirectionalBfs::new()),
        (fifteen_puzzle(34), &BidirectionalAStar::new(Zero, Zero)),
        (fifteen_puzzle(34), &Beam::new(Manhattan, 10_000)),
    ];
    for (puzzle, strategy) in cases {
        let plain = Search::new(&puzzle).run(strategy);
        let mut observed = Search::new(&puzzle).observer(|_| {}).run(strategy);
        observed.stats.elapsed = plain.stats.elapsed;
        assert_eq!(plain, observed);
        assert!(plain.stats.peak_stored > 1 << 17, "{:?}", plain.stats);
        let solution = plain.result.unwrap();
        assert_eq!(solution.verify(&puzzle), Ok(()));
        assert_eq!(solution.cost(), AStar::new(Manhattan).solve(&puzzle).unwrap().cost());
    }
}

#[test]
fn a_stopped_bae_has_a_rising_bound_and_a_closest_path() {
    let puzzle = hardest_eight_puzzle();
    let bounds = [1, 100, 1000].map(|expansions| {
        let search = Search::new(&puzzle).limits(Limits::new().expansions(expansions));
        let report = search.run(BidirectionalAStar::new(Manhattan, Manhattan));
        assert_eq!(report.result, Err(StopReason::Expansions.into()));
        assert_eq!(&report.closest.unwrap().states()[0], puzzle.start());
        report.lower_bound.unwrap()
    });
    assert!(bounds[0] == 21 && bounds[0] < bounds[1] && bounds[1] < bounds[2], "{bounds:?}");
    assert!(bounds[2] <= 31);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn bae_expands_under_half_of_what_a_star_does_on_korfs_boards() {
    let (mut one_way, mut both_ways) = (0, 0);
    for index in [2, 5, 6, 9] {
        let row = &data::table("korf100.tsv")[index - 1];
        let puzzle = row.puzzle(Goal::BlankFirst);
        let a_star = Search::new(&puzzle).run(AStar::new(Manhattan));
        let bae = Search::new(&puzzle).run(BidirectionalAStar::new(Manhattan, Manhattan));
        println!("board {index}: A* {:?}\n  BAE* {:?}", a_star.stats, bae.stats);
        assert_eq!(bae.result.unwrap().cost(), a_star.result.unwrap().cost());
        one_way += a_star.stats.expanded;
        both_ways += bae.stats.expanded;
    }
    assert!(2 * both_ways < one_way, "{both_ways} against {one_way}");
}

#[test]
fn a_reversed_problem_that_does_not_mirror_is_refused() {
    struct Mismatched(Network<u32>, Network<u32>);

    impl Problem for Mismatched {
        type State = u8;
        type Action = usize;
        type Cost = u32;

        fn starts(&self) -> Vec<u8> {
            self.0.starts()
        }
        fn is_goal(&self, node: &u8) -> bool {
            self.0.is_goal(node)
        }
        fn successors(&self, node: &u8, emit: impl FnMut(usize, u8, u32)) {
            self.0.successors(node, emit);
        }
    }

    impl Reversible for Mismatched {
        type Reversed = Network<u32>;

        fn reversed(&self) -> Network<u32> {
            self.1.reversed()
        }
    }

    let fork = Network::new(&[(0, 1, 1), (0, 2, 1)], 3);
    for (other, fault) in [(Network::new(&[(1, 3, 1)], 3), "step"), (Network::new(&[], 2), "goal")]
    {
        let problem = Mismatched(fork.clone(), other);
        let result = BidirectionalBfs::new().solve(&problem);
        assert!(matches!(result, Err(SearchError::Unsupported(why)) if why.contains(fault)));
    }
}

#[test]
fn a_narrow_beam_says_that_it_pruned() {
    let trap = Network::new(&[(0, 1, 1), (0, 2, 5), (2, 3, 1)], 3);
    assert_eq!(Beam::new(Zero, 1).solve(&trap), Err(StopReason::Pruned.into()));
    assert_eq!(Beam::new(Zero, 2).solve(&trap).unwrap().cost(), 6);
    assert!(matches!(Beam::new(Zero, 0).solve(&trap), Err(SearchError::Unsupported(_))));

    // A second way to a state that was kept is no loss.
    let twice = Network::new(&[(0, 1, 1), (0, 1, 2)], 3);
    assert_eq!(Beam::new(Zero, 1).solve(&twice), Err(SearchError::NoSolution));
}

#[test]
fn a_beam_keeps_its_width_of_the_best_at_each_depth() {
    let puzzle = fifteen_puzzle(200);
    let (mut kept, mut dropped) = (vec![Vec::new(); 1000], vec![u32::MAX; 1000]);
    let search = Search::new(&puzzle).observer(|event| match event {
        Event::Placed { g, h, outcome: Outcome::New, .. } => kept[g as usize].push(h.unwrap()),
        Event::Placed { g, h, outcome: Outcome::Dropped, .. } => {
            dropped[g as usize] = dropped[g as usize].min(h.unwrap());
        }
        _ => {}
    });
    search.run(Beam::new(Manhattan, 50)).result.unwrap();
    assert_eq!(kept.iter().map(Vec::len).max(), Some(50));
    assert!(kept.iter().zip(dropped).all(|(kept, dropped)| kept.iter().all(|&h| h <= dropped)));
}

#[test]
fn reachable_is_lazy() {
    let expanded = Cell::new(0);
    let step = |&number: &u64| {
        expanded.set(expanded.get() + 1);
        [((), number + 1, 1_u64)]
    };
    let endless = problem::from_fn(0, step, |_| true);
    assert_eq!(reachable(&endless).nth(10).unwrap().unwrap().state, 10);
    assert_eq!(expanded.get(), 10);
}

#[test]
fn reachable_ends_with_what_went_wrong() {
    fn states<C: Cost>(network: Network<C>) -> Vec<Result<u8, SearchError>> {
        reachable(&network).map(|reached| Ok(reached?.state)).collect()
    }
    let overflowing = Network::new(&[(0, 1, 200_u8), (1, 2, 100), (0, 3, 250)], 0);
    assert_eq!(states(overflowing), [Ok(0), Ok(1), Ok(3), Err(SearchError::CostOverflow)]);
    for bad in [-1.0, f64::NAN] {
        let invalid = Network::new(&[(0, 1, 1.0), (1, 2, bad), (0, 3, 5.0)], 0);
        assert_eq!(states(invalid), [Ok(0), Ok(1), Err(SearchError::InvalidCost)]);
    }
}

#[test]
fn reachable_covers_the_half_of_an_unsolvable_puzzle() {
    let goal = Goal::BlankLast.board(2, 3).unwrap();
    let puzzle = NPuzzle::new("2 1 3/4 5 0".parse().unwrap(), goal).unwrap();
    assert_eq!(Bfs::new().solve(&puzzle), Err(SearchError::NoSolution));
    let depths: Vec<_> = reachable(&puzzle).map(|reached| reached.unwrap().depth).collect();
    assert_eq!((depths.len(), depths.last()), (360, Some(&21)));
}

#[test]
fn optimal_solutions_come_one_at_a_time() {
    // A 40x40 grid has about 10^23 shortest paths, and sums of tenths differ in their last bits.
    let grid = |side: u8| {
        let steps = move |&(x, y): &(u8, u8)| {
            let all = [('x', (x + 1, y), 0.1), ('y', (x, y + 1), 0.7)];
            all.into_iter().filter(move |&(_, (x, y), _)| x.max(y) <= side)
        };
        problem::from_fn((0, 0), steps, move |&place| place == (side, side))
    };
    let first = optimal_solutions(&grid(40), Zero, Limits::new()).unwrap().take(500);
    let distinct: BTreeSet<_> = first.map(|solution| solution.actions().to_vec()).collect();
    assert_eq!(distinct.len(), 500);
    assert_eq!(optimal_solutions(&grid(6), Zero, Limits::new()).unwrap().count(), 924);
}

#[test]
fn a_tangle_of_zero_cost_cycles_does_not_stall_the_enumeration() {
    // The only way in and out of the tangle is node 1, and there are 28! ways through it.
    let tangle = (1..30).flat_map(|from| (1..30).map(move |to| (from, to, 0)));
    let edges: Vec<_> = tangle.chain([(0, 1, 1), (1, 30, 1)]).collect();
    let solutions = optimal_solutions(&Network::new(&edges, 30), Zero, Limits::new()).unwrap();
    assert!(solutions.map(|solution| solution.states().to_vec()).eq([[0, 1, 30]]));
}

#[test]
fn optimal_solutions_obey_limits_and_take_deep_paths() {
    let line = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 300_000);
    let stopped = |limits| optimal_solutions(&line, Zero, limits).err();
    assert_eq!(stopped(Limits::new().expansions(10)), Some(StopReason::Expansions.into()));
    // The nodes and their table take about 7 MB, the edges 5 MB, and replaying them 20 MB.
    assert_eq!(stopped(Limits::new().memory(9 << 20)), Some(StopReason::Memory.into()));
    assert_eq!(stopped(Limits::new().memory(36 << 20)), None);
    let solutions = optimal_solutions(&line, Zero, Limits::new()).unwrap();
    assert!(solutions.map(|solution| solution.cost()).eq([300_000]));
}

#[test]
#[ignore = "slow"]
fn anytime_search_run_to_its_end_expands_little_more_than_a_star() {
    let (mut anytime, mut plain) = (0, 0);
    for moves in [30, 40, 50, 60, 70] {
        let puzzle = fifteen_puzzle(moves);
        let reports = [
            Search::new(&puzzle).run(AnytimeAStar::new(Manhattan)),
            Search::new(&puzzle).run(AStar::new(Manhattan)),
        ];
        (anytime, plain) = (anytime + reports[0].stats.expanded, plain + reports[1].stats.expanded);
        let [found, cheapest] = reports.map(|report| report.result.unwrap().cost());
        assert_eq!(found, cheapest);
    }
    assert!(2 * anytime < 3 * plain, "{anytime} against {plain}");
}

#[test]
fn onward_successors_change_no_result_or_count() {
    for (rows, cols) in [(1, 2), (1, 7), (4, 1), (2, 2), (2, 8), (3, 3), (5, 3), (4, 4), (5, 5)] {
        let goal = Goal::BlankLast.board(rows, cols).unwrap();
        let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).scrambled(40), goal).unwrap();
        let strategies: [&dyn SearchStrategy<NPuzzle>; 2] =
            [&IdaStar::new(Manhattan), &IterativeDeepening::new().max_depth(11)];
        for (expansions, max_cost) in [(u64::MAX, u32::MAX), (1500, u32::MAX), (u64::MAX, 10)] {
            for strategy in strategies {
                let limits = Limits::new().expansions(expansions);
                let search = || Search::new(&puzzle).limits(limits.clone()).max_cost(max_cost);
                // An observer is shown every child, so its search calls `successors`.
                let [quick, plain] = [search(), search().observer(|_| {})].map(|search| {
                    let report = search.run(strategy);
                    let Stats { expanded, generated, peak_open, peak_stored, .. } = report.stats;
                    let counts = [expanded, generated, peak_open, peak_stored];
                    (report.result, report.closest, report.lower_bound, counts)
                });
                assert_eq!(quick, plain);
            }
        }
    }
}
