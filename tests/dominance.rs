//! Dominance keeps every promise and saves work, and `AnytimeBeam` proves its results.

#[path = "support/data.rs"]
mod data;
#[allow(dead_code, reason = "it is a whole program")]
#[path = "../examples/pack_a_knapsack_for_profit.rs"]
mod knapsack;
#[allow(dead_code, reason = "it is a whole program")]
#[path = "../examples/plan_a_tour_with_time_windows.rs"]
mod tour;
#[path = "support/tours.rs"]
mod tours;

use std::hash::Hash;

use knapsack::{CutToFit, Item, Knapsack};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use statewalk::heuristic::Zero;
use statewalk::testing::{
    AdmissibleEstimates, Checker, Failure, WeightedGraph, as_if_large, graphs,
};
use statewalk::{
    AStar, AStarIdaStar, AnytimeAStar, AnytimeBeam, Beam, Bfs, Dfs, DistanceTable, Event, Focal,
    Greedy, Heuristic, Limits, Problem, Search, SearchError, SearchStrategy, StopReason,
    UniformCost, cheapest_solutions, optimal_solutions, problem, reachable, shortest_paths,
};
use tour::{CheapestEntries, Tour};

/// Shortest paths with a limit on fuel. A state is the place and the fuel that is left.
#[derive(Clone, Debug)]
struct Trip {
    /// Each has its two ends, its cost and the fuel it takes.
    roads: Vec<(u8, u8, u32, u8)>,
    starts: Vec<(u8, u8)>,
    has_dominance: bool,
}

const GOAL: u8 = 9;

impl Trip {
    fn plain(&self) -> Self {
        Self { has_dominance: false, ..self.clone() }
    }
}

impl Problem for Trip {
    type State = (u8, u8);
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> Vec<(u8, u8)> {
        self.starts.clone()
    }
    fn is_goal(&self, &(place, _): &(u8, u8)) -> bool {
        place == GOAL
    }
    fn successors(&self, &(place, fuel): &(u8, u8), mut emit: impl FnMut(usize, (u8, u8), u32)) {
        for (road, &(from, to, cost, used)) in self.roads.iter().enumerate() {
            if from == place && used <= fuel {
                emit(road, (to, fuel - used), cost);
            }
        }
    }
    /// One place has no key, so that both kinds of state meet in a search.
    fn dominance_key(&self, &(place, _): &(u8, u8)) -> Option<impl Hash> {
        Some(place).filter(|_| self.has_dominance && place != 4)
    }
    fn dominates(&self, state: &(u8, u8), other: &(u8, u8)) -> bool {
        assert_eq!(state.0, other.0, "only states with equal keys are compared");
        state.1 >= other.1
    }
}

/// Admissible, and so uneven that it reopens states.
#[derive(Clone, Copy)]
struct Patchy;

impl Heuristic<Trip> for Patchy {
    fn estimate(&self, trip: &Trip, &(place, fuel): &(u8, u8)) -> u32 {
        let roads = trip.roads.iter().filter(|road| road.0 == place);
        let is_shown = place != GOAL && (place + fuel) % 2 == 0;
        roads.map(|road| road.2).min().filter(|_| is_shown).unwrap_or(0)
    }
}

fn trips() -> impl Strategy<Value = Trip> {
    let road = (0..GOAL, 0..5_u8, 0..9_u32, 0..4_u8).prop_map(|(from, ahead, cost, used)| {
        (from, (from + ahead).saturating_sub(2).min(GOAL), cost, used)
    });
    let starts = prop::collection::vec((0..2_u8, 5..16_u8), 1..4);
    (prop::collection::vec(road, 30..90), starts).prop_map(|(roads, starts)| Trip {
        roads,
        starts,
        has_dominance: true,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Promise {
    /// At most this many times the cheapest.
    Cost(u32),
    FewestSteps,
    AnyPath,
}

/// The strategies that prune by dominance.
fn pruning() -> Vec<(&'static str, Promise, Box<dyn SearchStrategy<Trip>>)> {
    use Promise::*;
    vec![
        ("AStar", Cost(1), Box::new(AStar::new(Patchy))),
        ("UniformCost", Cost(1), Box::new(UniformCost::new())),
        ("AnytimeAStar", Cost(1), Box::new(AnytimeAStar::new(Patchy))),
        ("AnytimeBeam", Cost(1), Box::new(AnytimeBeam::new(Patchy))),
        ("AStarIdaStar", Cost(1), Box::new(AStarIdaStar::new(Patchy).max_stored(40))),
        ("weighted AStar", Cost(2), Box::new(AStar::new(Patchy).weight(2.0))),
        ("Focal", Cost(2), Box::new(Focal::new(Patchy, 2.0))),
        ("Bfs", FewestSteps, Box::new(Bfs::new())),
        ("Beam", FewestSteps, Box::new(Beam::new(Patchy, usize::MAX))),
        ("Greedy", AnyPath, Box::new(Greedy::new(Patchy))),
        ("lazy Greedy", AnyPath, Box::new(Greedy::new(Patchy).lazy())),
        ("Fringe", Cost(1), Box::new(statewalk::Fringe::new(Patchy))),
        ("Dfs", AnyPath, Box::new(Dfs::new())),
        #[cfg(feature = "parallel")]
        ("ParallelAStar", Cost(1), Box::new(statewalk::ParallelAStar::new(Patchy).threads(2))),
        #[cfg(feature = "parallel")]
        ("ParallelBfs", FewestSteps, Box::new(statewalk::ParallelBfs::new().threads(2))),
        #[cfg(feature = "parallel")]
        ("threaded AnytimeBeam", Cost(1), Box::new(AnytimeBeam::new(Patchy).threads(3))),
    ]
}

fn check<S: Strategy>(inputs: S, test: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    TestRunner::deterministic().run(&inputs, test).unwrap();
}

#[test]
fn every_strategy_keeps_its_promise_and_a_true_lower_bound() {
    check(trips(), |trip| {
        Checker::new(&trip).dominance()?;
        let cheapest = UniformCost::new().solve(&trip.plain()).map(|it| it.cost());
        let fewest = Bfs::new().solve(&trip.plain()).map(|it| it.actions().len());
        for (name, promise, strategy) in pruning() {
            for limits in [Limits::new(), as_if_large(Limits::new())] {
                let report = Search::new(&trip).limits(limits).run(&strategy);
                prop_assert_eq!(report.result.as_ref().err(), cheapest.as_ref().err(), "{}", name);
                let (Ok(solution), &Ok(cheapest)) = (report.result, &cheapest) else { continue };
                prop_assert_eq!(solution.verify(&trip), Ok(()), "{}", name);
                prop_assert!(report.lower_bound <= Some(cheapest), "{}", name);
                let is_kept = match promise {
                    Promise::Cost(factor) => solution.cost() <= factor * cheapest,
                    Promise::FewestSteps => Ok(solution.actions().len()) == fewest,
                    Promise::AnyPath => true,
                };
                prop_assert!(is_kept, "{}: {:?}", name, solution);
            }
        }
        Ok(())
    });
}

#[test]
fn an_observer_changes_nothing() {
    check(trips(), |trip| {
        for (name, _, strategy) in pruning() {
            let [plain, observed] = [Search::new(&trip), Search::new(&trip).observer(|_| {})]
                .map(|search| search.run(&strategy))
                .map(|it| (it.result, it.stats.expanded, it.stats.estimated, it.stats.peak_bytes));
            prop_assert_eq!(plain, observed, "{}", name);
        }
        Ok(())
    });
}

#[test]
fn every_strategy_expands_less() {
    // Of the roads between two places, the first is the best in every way. None leads to the goal.
    let roads = (0..8)
        .flat_map(|from| (0..9).map(move |worse| (from, from + 1, 1 + u32::from(worse), worse)));
    let trip = Trip { roads: roads.collect(), starts: vec![(0, 200)], has_dominance: true };
    for (name, _, strategy) in pruning().into_iter().filter(|it| it.0 != "AStarIdaStar") {
        let [pruned, plain] = [&trip, &trip.plain()]
            .map(|trip| Search::new(trip).limits(as_if_large(Limits::new())).run(&strategy));
        assert_eq!(pruned.result, Err(SearchError::NoSolution), "{name}");
        assert!(3 * pruned.stats.expanded < plain.stats.expanded, "{name}: {:?}", pruned.stats);
    }
}

#[test]
fn a_star_does_not_expand_an_open_node_that_a_later_one_dominates() {
    let roads = vec![(0, 1, 5, 3), (0, 1, 5, 2), (0, 1, 4, 1)];
    let trip = Trip { roads, starts: vec![(0, 9)], has_dominance: true };
    assert_eq!(Search::new(&trip).run(AStar::new(Patchy)).stats.expanded, 2);
}

#[test]
fn a_depth_bound_loses_no_solution() {
    check(trips(), |trip| {
        let Ok(shortest) = Bfs::new().solve(&trip.plain()) else { return Ok(()) };
        let steps = shortest.actions().len();
        let cost = |trip| AStar::new(Patchy).max_depth(steps).solve(trip).map(|it| it.cost());
        let plain = trip.plain();
        prop_assert_eq!(cost(&trip), cost(&plain));
        prop_assert!(Dfs::new().max_depth(steps).solve(&trip).is_ok());
        prop_assert!(Bfs::new().max_depth(steps).solve(&trip).is_ok());
        Ok(())
    });
}

#[test]
fn queries_lose_no_state_and_no_solution() {
    let roads = vec![(0, 1, 1, 0), (0, 1, 1, 1), (0, 1, 2, 2), (1, 2, 1, 0), (2, GOAL, 1, 0)];
    let trip = Trip { roads, starts: vec![(0, 5)], has_dominance: true };
    assert_eq!(reachable(&trip).count(), 10);
    assert_eq!(cheapest_solutions(&trip, Zero, Limits::new()).count(), 3);
    assert_eq!(optimal_solutions(&trip, Zero, Limits::new()).unwrap().total(), Ok(2));
    assert_eq!(shortest_paths(&trip).cost_to(&(2, 3)), Ok(3));
    let table = DistanceTable::from_starts(&trip, Limits::new()).unwrap();
    assert_eq!(table.distance(&(2, 3)), 3);
}

#[test]
fn symmetric_states_are_stored_once_and_the_moves_replay() {
    let add =
        |&(left, right): &(u8, u8)| [('l', (left + 1, right), 1), ('r', (left, right + 1), 1)];
    let sorted = |&(left, right): &(u8, u8)| (left.min(right), left.max(right));
    let piles = problem::from_fn((0, 0), add, |piles| sorted(piles) == (9, 20));
    let plain = Search::new(&piles).run(Bfs::new());
    let reduced = piles.with_dominance(sorted, |_, _| true);
    let report = Search::new(&reduced).run(Bfs::new());
    assert!(report.stats.peak_stored < plain.stats.peak_stored * 6 / 10);
    let solution = report.result.unwrap();
    assert_eq!((solution.cost(), solution.verify(&reduced)), (29, Ok(())));
}

#[test]
fn states_that_dominate_each_other_in_turn_end_a_search() {
    let turn = |&side: &u8| [((side + 1) % 3, 0), ((side + 2) % 3, 0)];
    let ring = problem::from_edges(0, turn, |_| false)
        .with_dominance(|_| (), |&side, &other| side == (other + 1) % 3);
    let report =
        Search::new(&ring).limits(Limits::new().expansions(99)).run(AnytimeBeam::new(Zero));
    assert_eq!(report.result, Err(SearchError::NoSolution));
}

#[test]
fn the_kit_finds_a_dominance_that_needs_more_cost_or_more_steps() {
    // State 1 finishes in one step at a cost of 2, and state 2 in two steps at a cost of 1.
    let edges = [(0, 1, 1), (0, 2, 1), (1, 9, 2), (2, 3, 0), (3, 9, 1), (0, 4, 1), (4, 9, 1)];
    let checked = |pair: (u8, u8), most| {
        let steps =
            |&state: &u8| edges.iter().filter(move |it| it.0 == state).map(|it| (it.1, it.2));
        let claim = problem::from_edges(0, steps, |&state| state == 9)
            .with_dominance(|_| (), |&state, &other| (state, other) == pair);
        Checker::new(&claim).max_states(most).dominance()
    };
    assert_eq!((checked((4, 1), 9), checked((4, 2), 9)), (Ok(()), Ok(())));
    for pair in [(1, 2), (2, 1), (2, 4), (3, 9)] {
        assert!(matches!(checked(pair, 9), Err(Failure::Counterexample { .. })), "{pair:?}");
    }
    assert!(matches!(checked((4, 1), 3), Err(Failure::Inconclusive(_))));
}

#[test]
fn anytime_beam_passes_the_kit_on_graphs_with_cycles() {
    check(graphs(30, 9), |graph: WeightedGraph| {
        let (checker, beam) = (Checker::new(&graph), AnytimeBeam::new(AdmissibleEstimates));
        checker.optimal(&beam)?;
        checker.obeys_limits(&beam)?;
        Ok(())
    });
}

#[test]
fn a_stopped_anytime_beam_has_a_true_bound_and_real_paths() {
    check((trips(), 1..150_u64), |(trip, most)| {
        let Ok(cheapest) = UniformCost::new().solve(&trip.plain()) else { return Ok(()) };
        for (_, _, beam) in pruning().into_iter().filter(|it| it.0.ends_with("AnytimeBeam")) {
            let report =
                Search::new(&trip).limits(as_if_large(Limits::new().expansions(most))).run(beam);
            prop_assert!(
                report.lower_bound <= Some(cheapest.cost()) && report.stats.expanded <= most
            );
            if let Ok(solution) = report.result {
                prop_assert_eq!(solution.verify(&trip), Ok(()));
                prop_assert!(report.stopped.is_some() || solution.cost() == cheapest.cost());
            }
        }
        Ok(())
    });
}

/// A knapsack whose bound is weak, because profits follow weights closely.
fn hard_knapsack(count: u64) -> Knapsack {
    let weights = (1..=count).map(|item| 10 + item * item * 7919 % 191);
    let items = weights.clone().map(|weight| Item { weight, profit: weight + 20 });
    Knapsack::new(items.collect(), weights.sum::<u64>() / 2)
}

#[test]
fn anytime_beam_reports_better_solutions_and_keeps_few_layers() {
    // A road of 1,000 stretches and 32 lanes, with uneven costs for moving ahead or aside.
    let steps = |&(stretch, lane): &(u32, u32)| {
        [31, 32, 33].map(|aside| {
            let noise = ((stretch * 32 + lane) * 3 + aside).wrapping_mul(0x9e37_79b9);
            ((stretch + 1, (lane + aside) % 32), noise.wrapping_mul(noise) >> 26)
        })
    };
    let (road, mut costs) =
        (problem::from_edges((0, 0), steps, |state| state.0 == 1000), Vec::new());
    let search = Search::new(&road).observer(|event| {
        if let Event::Incumbent { solution, .. } = event {
            assert_eq!(solution.verify(&road), Ok(()));
            costs.push(solution.cost());
        }
    });
    let beam = search.run(AnytimeBeam::new(Zero));
    let all = Search::new(&road).run(UniformCost::new());
    let cheapest = Some(all.result.unwrap().cost());
    assert!(costs.len() > 1 && costs.is_sorted_by(|earlier, later| earlier > later), "{costs:?}");
    assert_eq!((costs.pop(), beam.lower_bound, beam.stopped), (cheapest, cheapest, None));
    assert!(5 * beam.stats.peak_stored < all.stats.peak_stored, "{:?}", beam.stats);
}

#[test]
fn anytime_beam_frees_a_node_once_its_state_has_a_cheaper_path() {
    let noise = |at: u32, hop: u32| (at * 5 + hop).wrapping_mul(0x9e37_79b9) >> 29;
    let hops = |&at: &u32| (1..=5).map(move |hop| (at + hop, 10 * hop + noise(at, hop)));
    let line = statewalk::problem::from_edges(0, hops, |&at| at >= 1000);
    let report = Search::new(&line).run(AnytimeBeam::new(Zero));
    assert_eq!(report.result.unwrap().cost(), UniformCost::new().solve(&line).unwrap().cost());
    assert!(4 * report.stats.peak_stored < report.stats.expanded, "{:?}", report.stats);
}

#[test]
fn a_large_front_takes_few_comparisons_for_each_child() {
    // More room always costs more, so no state dominates another.
    let (calls, sizes) = (std::cell::Cell::new(0), || (0..2000).map(|it| it * 7 % 2000));
    let steps =
        |&(depth, _): &(u8, u32)| sizes().filter(move |_| depth == 0).map(|it| ((1, it), it));
    let fan = statewalk::problem::from_edges((0, 0), steps, |_| false).with_dominance(
        |state| state.0,
        |state, other| (calls.set(calls.get() + 1), state.1 >= other.1).1,
    );
    assert_eq!(Search::new(&fan).run(UniformCost::new()).stats.expanded, 2001);
    assert!(calls.get() < 30 * 2000, "{calls:?}");
}

#[test]
fn anytime_beam_gives_its_best_solution_at_a_memory_limit() {
    let (knapsack, bytes) = (hard_knapsack(60), 50_000);
    let search = Search::new(&knapsack).limits(Limits::new().memory(bytes));
    let report = search.run(AnytimeBeam::new(Zero));
    assert_eq!(report.stopped, Some(StopReason::Memory));
    assert_eq!(report.result.unwrap().verify(&knapsack), Ok(()));
    assert!(report.stats.peak_bytes <= bytes as u64);
}

#[cfg(feature = "parallel")]
#[test]
fn threads_keep_the_paths_that_cross_between_them() {
    let knapsack = hard_knapsack(20);
    let search = Search::new(&knapsack).limits(as_if_large(Limits::new()));
    let solution = search.run(AnytimeBeam::new(Zero).threads(3)).result.unwrap();
    let cheapest = AStar::new(CutToFit).solve(&knapsack).unwrap().cost();
    assert_eq!((solution.cost(), solution.verify(&knapsack)), (cheapest, Ok(())));
}

#[test]
fn the_examples_pass_the_kit() {
    let knapsack = hard_knapsack(9);
    let checker = Checker::new(&knapsack);
    assert_eq!(checker.dominance().and(checker.admissible(CutToFit)), Ok(()));
    assert_eq!(checker.optimal(AnytimeBeam::new(CutToFit)), Ok(()));

    let travel =
        Vec::from_iter((0..7).map(|from| (0..7).map(|to| (from * 5 + to * to) % 11).collect()));
    let windows = [(0, 60), (5, 20), (0, 40), (15, 30), (0, 25), (20, 50), (10, 45)];
    let tour = Tour::new(&travel, &windows);
    let checker = Checker::new(&tour);
    assert_eq!(checker.dominance().and(checker.admissible(CheapestEntries)), Ok(()));
    assert_eq!(checker.optimal(AnytimeBeam::new(CheapestEntries)), Ok(()));
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn all_published_tours_have_their_optima() {
    let mut count = 0;
    for (name, tour, optimum) in tours::published() {
        let strategies: [&dyn SearchStrategy<Tour>; 2] =
            [&AStar::new(CheapestEntries), &AnytimeBeam::new(CheapestEntries)];
        for strategy in strategies {
            let report = Search::new(&tour).run(strategy);
            let solution = report.result.unwrap();
            assert_eq!((solution.cost(), report.lower_bound), (optimum, Some(optimum)), "{name}");
            assert_eq!(solution.verify(&tour), Ok(()), "{name}");
        }
        count += 1;
    }
    assert_eq!(count, 27);
}
