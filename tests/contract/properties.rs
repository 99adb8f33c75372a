//! Every strategy on random graphs and puzzles, through the test kit.

use std::collections::HashSet;
use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::npuzzle::{Board, LinearConflict, Manhattan, Misplaced, Move, NPuzzle};
use statewalk::testing::{
    AdmissibleEstimates, Checker, ConsistentEstimates, WeightedGraph, boards, graphs,
    scrambled_puzzles, solvable_puzzles, unsolvable_puzzles,
};
use statewalk::{Beam, Cost, Heuristic, Problem, Reversible};

use crate::graph::{Estimates, Graph};
use crate::subjects::{Promise, Subject, subjects_with};

/// The cheapest cost and the fewest steps, as an oracle has them.
type Best = Option<(f64, usize)>;

fn check_promise<P: Problem<Action: PartialEq, State: Debug>>(
    subject: &Subject<P>,
    problem: &P,
    best: Best,
    is_consistent: bool,
) -> Result<(), TestCaseError> {
    let (checker, name) = (Checker::new(problem), subject.name);
    let named = |failure| TestCaseError::fail(format!("{name}: {failure}"));
    checker.complete(&subject.strategy).map_err(named)?;
    checker.obeys_limits(&subject.strategy).map_err(named)?;
    let solution = subject.strategy.solve(problem).ok();
    prop_assert_eq!(solution.is_some(), best.is_some(), "{}", name);
    let Some((solution, (cheapest, fewest))) = solution.zip(best) else { return Ok(()) };
    let cost = solution.cost().approx_f64();
    let is_kept = match subject.promise {
        Promise::CheapestIfConsistent if !is_consistent => true,
        Promise::Cheapest | Promise::CheapestIfConsistent => {
            checker.optimal(&subject.strategy).map_err(named)?;
            cost == cheapest
        }
        Promise::AtMostTwiceCheapest => cost <= 2.0 * cheapest,
        Promise::FewestSteps => solution.actions().len() == fewest,
        Promise::AnyPath => true,
    };
    prop_assert!(is_kept, "{name} gives {cost}, where the best is {best:?}");
    Ok(())
}

/// `graph` and its estimates in the type that the strategies are already compiled for.
fn plain(graph: &WeightedGraph, heuristic: &dyn Heuristic<WeightedGraph>) -> Graph {
    let (starts, goals) = (graph.starts(), graph.reversed().starts());
    let edges = graph.edges().iter().map(|&(from, to, cost)| (from, to, cost.into()));
    let mut plain = Graph::new(edges, starts.iter().chain(&goals).copied().max().unwrap());
    (plain.starts, plain.goals) = (starts, goals);
    let estimates = (0..plain.len()).map(|state| match heuristic.estimate(graph, &state) {
        u32::INFINITY => (state, i64::INFINITY),
        estimate => (state, estimate.into()),
    });
    plain.estimating(estimates)
}

fn graph_oracle(graph: &Graph) -> Best {
    let distances = graph.distances();
    let is_solvable = graph.goals.iter().any(|&goal| distances[goal].is_some());
    is_solvable.then(|| (graph.cheapest() as f64, graph.fewest_steps()))
}

fn puzzle_oracle(puzzle: &NPuzzle) -> Best {
    let mut layer = vec![puzzle.start().clone()];
    let mut seen: HashSet<Board> = layer.iter().cloned().collect();
    let mut moves = 0;
    while !seen.contains(puzzle.goal()) {
        let children = layer.iter().flat_map(|board| Move::ALL.map(|step| board.apply(step)));
        layer = children.flatten().filter(|child| seen.insert(child.clone())).collect();
        layer.first()?;
        moves += 1;
    }
    Some((moves as f64, moves))
}

const PUZZLE_HEURISTICS: [&dyn Heuristic<NPuzzle>; 3] = [&Misplaced, &Manhattan, &LinearConflict];

fn tiny_goals() -> impl Strategy<Value = Board> {
    prop_oneof![3 => boards(2..=2, 2..=3), 3 => boards(1..=3, 1..=2), 1 => boards(1..=1, 3..=20)]
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::with_cases(cases) }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn strategies_agree_with_an_oracle_on_graphs(
        graph in prop_oneof![graphs(5, 2), graphs(12, 9), graphs(30, 1000)],
    ) {
        for heuristic in [&AdmissibleEstimates as &dyn Heuristic<_>, &ConsistentEstimates] {
            let plain = plain(&graph, heuristic);
            let best = graph_oracle(&plain);
            prop_assert_eq!(graph.cheapest().map(f64::from), best.map(|(cheapest, _)| cheapest));
            for subject in subjects_with(Estimates) {
                check_promise(&subject, &plain, best, plain.is_consistent())?;
            }
            Checker::new(&plain).obeys_limits(Beam::new(Estimates, 2))?;
        }
    }

    #[test]
    fn generated_graphs_are_what_they_claim(graph in graphs(12, 9)) {
        let checker = Checker::new(&graph);
        checker.admissible(AdmissibleEstimates)?;
        checker.admissible(ConsistentEstimates)?;
        checker.consistent(ConsistentEstimates)?;
        checker.reversed()?;
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn strategies_agree_with_an_oracle_on_tiny_puzzles(
        puzzle in prop_oneof![
            4 => solvable_puzzles(tiny_goals()),
            1 => unsolvable_puzzles(tiny_goals()),
        ],
        heuristic in 0..PUZZLE_HEURISTICS.len(),
    ) {
        let best = puzzle_oracle(&puzzle);
        for subject in subjects_with(PUZZLE_HEURISTICS[heuristic]) {
            check_promise(&subject, &puzzle, best, true)?;
        }
    }

    #[test]
    fn strategies_agree_with_an_oracle_on_scrambles_of_every_layout(
        puzzle in scrambled_puzzles(prop_oneof![boards(2..=6, 2..=6), boards(5..=5, 5..=5)], 8),
        heuristic in 0..PUZZLE_HEURISTICS.len(),
    ) {
        let best = puzzle_oracle(&puzzle);
        let subjects = subjects_with(PUZZLE_HEURISTICS[heuristic]);
        // A strategy that takes any path at first can wander such a space for ever.
        for subject in subjects.filter(|it| it.promise != Promise::AnyPath && it.name != "BranchAndBound") {
            check_promise(&subject, &puzzle, best, true)?;
        }
    }
}
