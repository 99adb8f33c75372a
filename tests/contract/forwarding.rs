//! References, boxes and `Arc`s forward every method, and closures stand in for types.

use std::sync::Arc;

use statewalk::SearchError::Unsupported;
use statewalk::heuristic::{self, Consistent, Expensive, Max, Sum, Zero};
use statewalk::{
    AStar, Heuristic, Monitor, Problem, Reversible, Search, SearchError, SearchResult,
    SearchStrategy, problem,
};

use crate::graph::{Estimates, Graph, assert_same};

/// Answers each method in a way that its default would not.
struct Marked;

impl Heuristic<Graph> for Marked {
    fn estimate(&self, _: &Graph, _: &usize) -> i64 {
        7
    }
    fn estimate_child(
        &self,
        _: &Graph,
        parent: &usize,
        h: i64,
        step: &usize,
        child: &usize,
    ) -> i64 {
        (1000 * parent + 10 * step + child) as i64 + 100 * h
    }
    fn estimate_and_prefer(&self, _: &Graph, state: &usize, preferred: &mut Vec<usize>) -> i64 {
        preferred.push(*state);
        8
    }
    fn estimate_batch(&self, _: &Graph, _: &[&usize], estimates: &mut [i64]) {
        estimates.fill(9);
    }
    fn batch_size(&self) -> usize {
        5
    }
    fn is_expensive(&self) -> bool {
        false
    }
    fn check(&self, _: &Graph) -> Result<(), SearchError> {
        Err(Unsupported("check".into()))
    }
}

impl SearchStrategy<Graph> for Marked {
    fn run(&self, _: &Graph, _: &mut Monitor<'_, Graph>) -> SearchResult<Graph> {
        Err(Unsupported("run".into()))
    }
    fn solve(&self, _: &Graph) -> SearchResult<Graph> {
        Err(Unsupported("solve".into()))
    }
}

#[test]
fn problems_are_forwarded() {
    fn assert_forwards(problem: impl Reversible<State = usize, Action = usize, Cost = i64>) {
        let mut steps = Vec::new();
        problem.successors(&1, |action, state, cost| steps.push((action, state, cost)));
        assert_eq!((problem.starts(), steps), (vec![0], vec![(1, 2, 1)]));
        assert!(problem.is_goal(&3) && !problem.is_goal(&2) && problem.is_known_unsolvable());
        assert_eq!((problem.state_count(), problem.state_index(&2)), (Some(4), 2));
        assert_eq!((problem.heap_bytes(&0), problem.reversed().starts()), (5, vec![3]));
    }

    let mut graph = Graph::chain(3).dense();
    (graph.heap_bytes, graph.is_known_unsolvable) = (5, true);
    assert_forwards(&graph);
    assert_forwards(Box::new(graph.clone()));
    assert_forwards(Arc::new(graph));
}

#[test]
fn dominance_is_forwarded_but_not_reversed() {
    fn assert_forwards(problem: impl Reversible<State = u8>) {
        assert!(problem.dominance_key(&0).is_some());
        assert!(problem.dominates(&2, &1) && !problem.dominates(&1, &2));
        assert!(problem.reversed().dominance_key(&0).is_none());
    }

    let steps = |&state: &u8| [(state ^ 1, 1)];
    let plain = problem::from_edges(0, steps, |_| false);
    // A key without a size is what keeps the code for dominance out of a program.
    assert_eq!(size_of_val(&Box::new(&plain).dominance_key(&0)), 0);
    assert_eq!(size_of_val(&Graph::chain(1).dominance_key(&0)), 0);

    let problem = plain.with_dominance(|_| (), |state, other| state > other);
    let problem = problem.with_starts([0]).with_index(2, |&state| state.into());
    let problem = problem.with_heap_bytes(|_| 0).with_reverse([1], steps);
    assert_forwards(&problem);
    assert_forwards(Box::new(&problem));
    assert_forwards(Arc::new(problem));
}

#[test]
fn heuristics_are_forwarded_sized_or_not() {
    fn assert_forwards(heuristic: impl Heuristic<Graph>, is_expensive: bool) {
        assert_eq!(heuristic.estimate_child(&Graph::chain(1), &1, 2, &3, &4), 1234);
        assert_forwards_to_part(heuristic, is_expensive);
    }

    fn assert_forwards_to_part(heuristic: impl Heuristic<Graph>, is_expensive: bool) {
        let (graph, mut preferred, mut estimates) = (Graph::chain(1), Vec::new(), [0; 2]);
        assert_eq!(heuristic.estimate(&graph, &0), 7);
        assert_eq!(heuristic.estimate_and_prefer(&graph, &1, &mut preferred), 8);
        heuristic.estimate_batch(&graph, &[&0, &1], &mut estimates);
        assert_eq!((preferred, estimates), (vec![1], [9, 9]));
        assert_eq!((heuristic.batch_size(), heuristic.is_expensive()), (5, is_expensive));
        assert_eq!(heuristic.check(&graph), Err(Unsupported("check".into())));
    }

    assert_forwards(&Marked as &dyn Heuristic<Graph>, false);
    assert_forwards(Box::new(Marked) as Box<dyn Heuristic<Graph>>, false);
    assert_forwards(Arc::new(Marked) as Arc<dyn Heuristic<Graph>>, false);
    assert_forwards(Consistent(Marked), false);
    assert_forwards(Consistent(Box::new(Expensive(Marked))), true);
    assert_forwards_to_part(Max(Marked, Zero), false);
    assert_forwards_to_part(Max(Expensive(Zero), Marked), true);
    assert_forwards_to_part(Sum(Zero, Marked), false);
    assert_forwards_to_part(Sum(Marked, Expensive(Zero)), true);
}

#[test]
fn strategies_are_forwarded_sized_or_not() {
    fn assert_forwards(strategy: impl SearchStrategy<Graph>) {
        let graph = Graph::chain(1);
        assert_eq!(strategy.solve(&graph), Err(Unsupported("solve".into())));
        assert_eq!(Search::new(&graph).run(strategy).result, Err(Unsupported("run".into())));
    }

    assert_forwards(&Marked as &dyn SearchStrategy<Graph>);
    assert_forwards(Box::new(Marked) as Box<dyn SearchStrategy<Graph>>);
    assert_forwards(Arc::new(Marked) as Arc<dyn SearchStrategy<Graph>>);
}

#[test]
fn closures_search_as_the_types_they_stand_for() {
    let graph = Graph::random(300, 9).erratic();
    let steps = |state: &usize| {
        let mut steps = Vec::new();
        graph.successors(state, |action, child, cost| steps.push((action, child, cost)));
        steps
    };
    let problem = problem::from_fn(0, steps, |state| graph.is_goal(state));
    let heuristic = heuristic::from_fn(|_, state: &usize| graph.estimates[*state]);
    let expected = Search::new(&graph).run(AStar::new(Estimates));
    assert_same(&Search::new(&problem).run(AStar::new(heuristic)), &expected);

    // The state's type follows from the problem's.
    let inferred = heuristic::from_fn(|graph: &Graph, state| graph.estimates[*state]);
    assert_eq!(inferred.estimate(&graph, &5), graph.estimates[5]);
    assert_eq!((problem.heap_bytes(&0), problem.state_count()), (0, None));
    assert!(!problem.is_known_unsolvable());
}

#[test]
fn max_takes_the_larger_estimate_and_hides_no_fault() {
    let graph = Graph::chain(3).estimating([(0, 9), (1, 2), (2, -1)]);
    for (state, larger) in [(0, 9), (1, 7), (2, -1)] {
        assert_eq!(Max(Estimates, Marked).estimate(&graph, &state), larger);
        assert_eq!(Max(Marked, Estimates).estimate(&graph, &state), larger);
    }
    // Neither part is handed the other's value as its own.
    assert_eq!(Max(Marked, Zero).estimate_child(&graph, &0, 9, &0, &1), 7);
    assert!(Max(Marked, Zero).check(&graph).is_err() && Max(Zero, Marked).check(&graph).is_err());

    let floats = graph.map(|cost| cost as f64).estimating([(0, f64::NAN)]);
    assert!(Max(Zero, Estimates).estimate(&floats, &0).is_nan());
    assert!(Max(Estimates, Zero).estimate(&floats, &0).is_nan());
}
