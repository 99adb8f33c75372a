//! Each check of the test kit, proven on a subject broken on purpose.

use std::collections::HashSet;
use std::fmt::Debug;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestError, TestRunner};
use statewalk::SearchError::{NoSolution, Unsupported};
use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
use statewalk::testing::{
    AdmissibleEstimates, Checker, Failure, WeightedGraph, boards, graphs, scrambled_puzzles,
    solvable_puzzles, unsolvable_puzzles,
};
use statewalk::{
    AStar, Beam, Bfs, Cost, Heuristic, Monitor, Problem, Reversible, SearchError, SearchResult,
    SearchStrategy, Solution, StopReason, UniformCost,
};

use crate::graph::{Estimates, Graph};
use crate::outside::FromFn;
use crate::properties::seeded;

type Checked = Result<(), Failure<usize>>;

#[track_caller]
fn assert_caught(checked: Checked, at: Option<usize>, words: &str) {
    let failure = checked.unwrap_err();
    assert!(matches!(failure, Failure::Counterexample { state, .. } if state == at), "{failure}");
    assert!(failure.to_string().contains(words), "{failure}");
}

#[track_caller]
fn assert_inconclusive(checked: Checked, words: &str) {
    assert!(
        matches!(&checked, Err(Failure::Inconclusive(why)) if why.contains(words)),
        "{checked:?}"
    );
}

/// Costs 7 by way of states 2 and 1, and 8 by the fewest steps.
fn detour() -> Graph {
    Graph::new([(0, 1, 3), (0, 2, 1), (2, 1, 1), (1, 3, 5)], 3)
}

#[test]
fn an_overestimate_is_caught() {
    let check = |estimates: &[_]| {
        Checker::new(&detour().estimating(estimates.to_vec())).admissible(Estimates)
    };
    assert_eq!(check(&[(0, 7), (1, 5), (2, 6)]), Ok(()));
    assert_caught(check(&[(0, 8)]), Some(0), "the estimate is 8, but a path to a goal costs 7");
    assert_caught(check(&[(0, 8), (1, 6), (2, 7)]), Some(1), "costs 5");
    assert_caught(check(&[(3, 1)]), Some(3), "costs 0");
    assert_caught(check(&[(2, i64::INFINITY)]), Some(2), "costs 6");
    assert_caught(check(&[(2, -1)]), Some(2), "the estimate is -1");

    let hopeless = detour().estimating([(0, 99)]).unsolvable();
    assert_eq!(Checker::new(&hopeless).admissible(Estimates), Ok(()));
}

#[test]
fn an_inconsistency_is_caught() {
    let check = |estimates: &[_]| {
        Checker::new(&detour().estimating(estimates.to_vec())).consistent(Estimates)
    };
    assert_eq!(check(&[(0, 7), (1, 5), (2, 6)]), Ok(()));
    assert_caught(check(&[(2, 2)]), Some(2), "falls from 2 to 0 over a step to 1 that costs 1");
    assert_caught(check(&[(3, 1)]), Some(3), "the estimate at a goal is 1");
    assert_caught(check(&[(0, i64::INFINITY)]), Some(0), "falls");
}

#[test]
fn rounding_noise_is_no_counterexample() {
    let graph = Graph::new([(0, 1, 0.3)], 1).estimating([(0, 0.1 + 0.2)]);
    let checker = Checker::new(&graph);
    assert_eq!((checker.admissible(Estimates), checker.consistent(Estimates)), (Ok(()), Ok(())));
}

/// Right at every state, but takes each step to cost 1. Refuses a graph that has several starts.
struct Hasty;

impl Heuristic<Graph> for Hasty {
    fn estimate(&self, graph: &Graph, state: &usize) -> i64 {
        graph.estimates[*state]
    }
    fn estimate_child(&self, _: &Graph, _: &usize, h: i64, _: &usize, _: &usize) -> i64 {
        h - 1
    }
    fn check(&self, graph: &Graph) -> Result<(), SearchError> {
        if graph.starts.len() > 1 { Err(Unsupported("two starts".into())) } else { Ok(()) }
    }
}

#[test]
fn an_incremental_estimate_that_drifts_is_caught() {
    let check = |last| {
        let graph = Graph::new([(0, 1, 1), (1, 2, last)], 2).informed(|_, cost| cost);
        Checker::new(&graph).incremental(Hasty)
    };
    assert_eq!(check(1), Ok(()));
    assert_caught(check(5), Some(1), "child 2, `estimate_child` gives 4 and `estimate` 0");
}

#[test]
fn a_check_that_can_show_nothing_says_so() {
    let mut chain = Graph::chain(9).estimating([(0, 99)]);
    let checker = |states| Checker::new(&chain).max_states(states);
    assert_inconclusive(checker(9).admissible(Estimates), "no goal is among the 9 states");
    assert_caught(checker(10).admissible(Estimates), Some(0), "99");
    assert_inconclusive(checker(0).consistent(Estimates), "`max_states` is zero");
    assert_inconclusive(checker(0).max_expansions(8).sound(Bfs::new()), "within 8 expansions");
    assert_inconclusive(checker(0).sound(AStar::new(Estimates).weight(-1.0)), "refuses");
    let lazy = FromFn(|_: &Graph, _: &mut Monitor<'_, Graph>| Err(NoSolution));
    assert_inconclusive(checker(0).max_expansions(8).sound(lazy), "uniform-cost search did not");

    chain.starts.push(1);
    assert_inconclusive(Checker::new(&chain).incremental(Hasty), "two starts");
    let negative = Graph::new([(0, 1, 1), (1, 0, -2)], 1);
    assert_caught(Checker::new(&negative).admissible(Estimates), Some(1), "a step costs -2");
}

/// A graph, and what it claims to be its reverse.
struct Mirrored(Graph, Graph);

impl Problem for Mirrored {
    type State = usize;
    type Action = usize;
    type Cost = i64;

    fn starts(&self) -> Vec<usize> {
        self.0.starts()
    }
    fn is_goal(&self, state: &usize) -> bool {
        self.0.is_goal(state)
    }
    fn successors(&self, state: &usize, emit: impl FnMut(usize, usize, i64)) {
        self.0.successors(state, emit);
    }
}

impl Reversible for Mirrored {
    type Reversed = Graph;

    fn reversed(&self) -> Graph {
        self.1.clone()
    }
}

#[test]
fn a_reverse_that_does_not_mirror_is_caught() {
    let check = |edges: &[_], starts: &[_], goal| {
        let mut reverse = Graph::new(edges.to_vec(), 2);
        (reverse.starts, reverse.goals) = (starts.to_vec(), vec![goal]);
        Checker::new(&Mirrored(Graph::chain(2), reverse)).reversed()
    };
    let mirror = [(2, 1, 1), (1, 0, 1), (2, 0, 1)];
    assert_eq!(check(&mirror[..2], &[2], 0), Ok(()));
    assert_caught(check(&mirror[..1], &[2], 0), Some(0), "cannot undo a step to 1 that costs 1");
    assert_caught(check(&[(2, 1, 9), (1, 0, 1)], &[2], 0), Some(1), "cannot undo a step to 2");
    assert_caught(check(&mirror, &[2], 0), Some(2), "only the reversed problem has a step to 0");
    assert_caught(check(&mirror[..2], &[], 0), Some(2), "the goals and");
    assert_caught(check(&mirror[..2], &[2, 7], 0), Some(7), "the goals and");
    assert_caught(check(&mirror[..2], &[2], 1), Some(0), "the starts and");
}

type Run = fn(&Graph, &mut Monitor<'_, Graph>) -> SearchResult<Graph>;

fn search(graph: &Graph, monitor: &mut Monitor<'_, Graph>) -> SearchResult<Graph> {
    UniformCost::new().run(graph, monitor)
}

#[test]
fn false_claims_are_caught_by_every_check() {
    let cases: [(Run, &str); 3] = [
        (|_, _| Ok(Solution::new(0, [(0, 1, 3)])), "does not replay: the last state is not a goal"),
        (|_, _| Ok(Solution::new(0, [(0, 1, 3), (3, 3, 7)])), "the cost at index 1 is wrong"),
        (|_, _| Err(NoSolution), "no solution, but one costs 7"),
    ];
    let graph = detour();
    let checker = Checker::new(&graph);
    for (liar, words) in cases.map(|(run, words)| (FromFn(run), words)) {
        assert_caught(checker.sound(&liar), None, words);
        assert_caught(checker.complete(&liar), None, words);
        assert_caught(checker.optimal(&liar), None, words);
        assert_caught(checker.obeys_limits(&liar), None, words);
    }
}

#[test]
fn giving_up_is_sound_but_not_complete() {
    let graph = Graph::new([(0, 1, 1), (0, 2, 2), (2, 3, 1)], 3);
    let (checker, narrow) = (Checker::new(&graph), Beam::new(Estimates, 1));
    assert_eq!(checker.sound(&narrow), Ok(()));
    assert_caught(checker.complete(&narrow), None, "a solution costs 3, but it says: the search");
    let hopeless = graph.clone().unsolvable();
    assert_caught(Checker::new(&hopeless).complete(&narrow), None, "there is no solution, but");
}

#[test]
fn a_dear_solution_or_a_false_bound_is_caught() {
    let graph = detour();
    let checker = Checker::new(&graph);
    assert_eq!(
        (checker.optimal(UniformCost::new()), checker.complete(Bfs::new())),
        (Ok(()), Ok(()))
    );
    assert_caught(checker.optimal(Bfs::new()), None, "cost is 8, but a solution costs 7");
    let boastful: Run = |graph, monitor| {
        monitor.report_lower_bound(8);
        search(graph, monitor)
    };
    assert_caught(checker.optimal(FromFn(boastful)), None, "lower bound is 8");
}

#[test]
fn a_limit_that_is_not_obeyed_is_caught() {
    fn solve_aside(graph: &Graph) -> SearchResult<Graph> {
        UniformCost::new().solve(graph)
    }
    /// Searches outside the monitor when the search is stopped for the reason at `INDEX`.
    fn ignoring<const INDEX: usize>(
        graph: &Graph,
        monitor: &mut Monitor<'_, Graph>,
    ) -> SearchResult<Graph> {
        use StopReason::*;
        let ignored = [Time, Cancelled, Memory, Expansions, Cost][INDEX];
        let result = search(graph, monitor);
        if result == Err(ignored.into()) { solve_aside(graph) } else { result }
    }

    let cases: [(Run, &str); 9] = [
        (|graph, _| solve_aside(graph), "without expanding through the monitor"),
        (ignoring::<0>, "should have stopped (time limit), but gave Ok(7)"),
        (ignoring::<1>, "should have stopped (cancelled)"),
        (ignoring::<2>, "should have stopped (memory limit)"),
        (ignoring::<3>, "should have stopped (expansion limit)"),
        (ignoring::<4>, "under a cost bound of zero, its solution costs 7"),
        (
            |graph, monitor| search(graph, monitor).or(Err(StopReason::Pruned.into())),
            "but gave Err(Stopped(Pruned))",
        ),
        (
            |graph, monitor| {
                (0..2).try_for_each(|_| monitor.expand(graph, &0, 0, None, |_, _, _| {}))?;
                solve_aside(graph)
            },
            "reports no memory",
        ),
        (
            |graph, monitor| {
                monitor.worker().count(50, 0)?;
                search(graph, monitor)
            },
            "made 50 expansions where 0 were allowed",
        ),
    ];
    let graph = detour();
    let checker = Checker::new(&graph);
    assert_eq!(checker.obeys_limits(FromFn(search)), Ok(()));
    for (run, words) in cases {
        assert_caught(checker.obeys_limits(FromFn(run)), None, words);
    }
}

/// What `values` shrink to, among those that are `is_faulty`.
fn shrunk<T: Debug>(values: impl Strategy<Value = T>, is_faulty: impl Fn(&T) -> bool) -> T {
    let config = ProptestConfig { max_shrink_iters: 100_000, ..seeded(500) };
    let test = |value| if is_faulty(&value) { Err(TestCaseError::fail("")) } else { Ok(()) };
    match TestRunner::new(config).run(&values, test) {
        Err(TestError::Fail(_, value)) => value,
        other => panic!("nothing faulty was drawn: {other:?}"),
    }
}

#[test]
fn boards_and_puzzles_shrink_to_the_simplest() {
    let goals = || boards(2..=6, 2..=6);
    let ordered = Goal::BlankLast.board(2, 2).unwrap();
    let estimate = |puzzle: &NPuzzle| Manhattan.estimate(puzzle, puzzle.start());
    assert_eq!(shrunk(goals(), |_| true), ordered);
    let solved = shrunk(solvable_puzzles(goals()), |_| true);
    assert_eq!((solved.start(), solved.goal()), (&ordered, &ordered));
    let swapped = shrunk(unsolvable_puzzles(goals()), |_| true);
    assert_eq!((swapped.start(), swapped.goal()), (&"2 1/3 0".parse().unwrap(), &ordered));

    let snail = || Just(Goal::Snail.board(5, 5).unwrap());
    assert_eq!(estimate(&shrunk(scrambled_puzzles(snail(), 60), |it| estimate(it) >= 3)), 3);
    assert!(estimate(&shrunk(solvable_puzzles(snail()), |it| estimate(it) >= 3)) <= 8);
}

#[test]
fn graphs_shrink_to_a_few_edges() {
    let graph = shrunk(graphs(10, 50), |graph| Checker::new(graph).optimal(Bfs::new()).is_err());
    assert!(graph.edges().len() <= 4 && graph.cheapest() == Some(0), "{graph:?}");
}

#[test]
fn generators_reach_the_cases_that_matter() {
    fn draw<T: Debug>(values: impl Strategy<Value = T>, count: usize) -> Vec<T> {
        let mut runner = TestRunner::new(seeded(1));
        (0..count).map(|_| values.new_tree(&mut runner).unwrap().current()).collect()
    }

    let graphs = draw(graphs(12, 9), 500);
    let count =
        |is_so: fn(&WeightedGraph) -> bool| graphs.iter().filter(|graph| is_so(graph)).count();
    assert!(count(|graph| graph.cheapest().is_none()) > 50);
    assert!(count(|graph| graph.cheapest() > Some(5)) > 50);
    assert!(count(|graph| Checker::new(graph).consistent(AdmissibleEstimates).is_err()) > 50);

    let goal = || Just(Goal::Snail.board(2, 2).unwrap());
    for puzzles in [draw(solvable_puzzles(goal()), 200), draw(unsolvable_puzzles(goal()), 200)] {
        let starts: HashSet<_> = puzzles.iter().map(NPuzzle::start).collect();
        assert_eq!(starts.len(), 12);
    }
}
