//! What an observer is told.

use std::collections::HashMap;

use statewalk::{
    AStar, AnytimeAStar, Event, IdaStar, Limits, Outcome, Reversible, Search, SearchStrategy,
};

use crate::graph::{Estimates, Graph};
use crate::subjects::{Family, Subject, subjects};

fn transcript(graph: &Graph, strategy: impl SearchStrategy<Graph>) -> Vec<String> {
    let mut lines = Vec::new();
    let search = Search::new(graph).observer(|event| {
        lines.push(match event {
            Event::Started { state, h, .. } => format!("start {state} {h:?}"),
            Event::Expanded { state, g, h, .. } => format!("expand {state} {g} {h:?}"),
            Event::Placed { parent, state, g, h, outcome, .. } => {
                format!("{outcome:?} {parent}>{state} {g} {h:?}")
            }
            Event::Iteration { number, bound, .. } => format!("pass {number} {bound:?}"),
            Event::LowerBound { bound, .. } => format!("at least {bound}"),
            _ => return,
        });
    });
    search.run(strategy).result.unwrap();
    lines
}

#[test]
fn a_star_tells_every_outcome() {
    let edges = [(0, 1, 3), (0, 2, 1), (0, 4, 1), (2, 1, 1), (2, 0, 1), (1, 3, 5)];
    let graph = Graph::new(edges, 3).estimating([(2, 6), (4, i64::MAX)]);
    let expected = [
        "start 0 Some(0)",
        "expand 0 0 Some(0)",
        "New 0>1 3 Some(0)",
        "New 0>2 1 Some(6)",
        "Dropped 0>4 1 Some(9223372036854775807)",
        "expand 1 3 Some(0)",
        "New 1>3 8 Some(0)",
        "expand 2 1 Some(6)",
        "Reopened 2>1 2 Some(0)",
        "Duplicate 2>0 2 Some(0)",
        "expand 1 2 Some(0)",
        "Improved 1>3 7 Some(0)",
        "at least 7",
    ];
    assert_eq!(transcript(&graph, AStar::new(Estimates)), expected);
}

#[test]
fn ida_star_tells_each_pass_and_its_bound() {
    let graph = Graph::new([(0, 1, 2), (1, 0, 2), (1, 2, 3)], 2).estimating([(0, 2)]);
    let expected = [
        "start 0 Some(2)",
        "at least 2",
        "pass 1 Some(2)",
        "expand 0 0 Some(2)",
        "New 0>1 2 Some(0)",
        "expand 1 2 Some(0)",
        "Duplicate 1>0 4 Some(2)",
        "Dropped 1>2 5 Some(0)",
        "at least 5",
        "pass 2 Some(5)",
        "expand 0 0 Some(2)",
        "New 0>1 2 Some(0)",
        "expand 1 2 Some(0)",
        "Duplicate 1>0 4 Some(2)",
        "New 1>2 5 Some(0)",
    ];
    assert_eq!(transcript(&graph, IdaStar::new(Estimates)), expected);
}

/// Holds each event to the graph, and their numbers to the counters.
pub fn assert_events_are_true(subject: &Subject<Graph>, graph: &Graph) {
    assert_events_are_true_within(subject, graph, None);
}

/// Under `limits` that cut batches short, nodes leave OPEN before their events say so.
pub fn assert_events_are_true_within(
    subject: &Subject<Graph>,
    graph: &Graph,
    limits: Option<Limits>,
) {
    let has_whole_batches = limits.is_none();
    let shown = |state: usize| subject.is_informed.then(|| graph.estimates[state]);
    let (mut expanded, mut generated, mut reopened, mut passes) = (0, 0, 0, 0);
    let (mut starts, mut lower_bound, reversed) = (Vec::new(), None, graph.reversed());
    // The costs that each state has been expanded at, and the children not yet placed.
    let mut expanded_at = HashMap::<usize, Vec<i64>>::new();
    let mut unplaced = HashMap::<(usize, i64), usize>::new();
    let (mut open, mut most_open, mut stored) = (0, 0, 0);
    let search = Search::new(graph).limits(limits.unwrap_or_default());
    let search = search.observer(|event| match event {
        Event::Started { state, h, .. } => {
            assert_eq!(h, shown(*state));
            (open, stored) = (open + 1, stored + 1);
            starts.push(*state);
        }
        Event::Expanded { state, backward: true, .. } => {
            assert_eq!(subject.family, Family::TwoSided);
            (expanded, generated) = (expanded + 1, generated + reversed.degree(*state) as u64);
        }
        Event::Expanded { state, g, h, .. } => {
            assert_eq!(h, shown(*state));
            expanded_at.entry(*state).or_default().push(g);
            (expanded, open) = (expanded + 1, open - 1);
        }
        Event::Generated { parent, action, state, g, .. } => {
            let (from, to, cost) = graph.edge(*action);
            assert_eq!((from, to), (*parent, *state));
            assert_eq!(expanded_at[parent].last(), Some(&(g - cost)));
            *unplaced.entry((*action, g)).or_default() += 1;
            generated += 1;
        }
        Event::Placed { parent, action, state, g, h, outcome, .. } => {
            let (from, to, _) = graph.edge(*action);
            let expected = shown(*state).filter(|_| subject.name != "lazy Greedy");
            assert_eq!((from, to, h), (*parent, *state, expected));
            let waiting = unplaced.get_mut(&(*action, g)).expect("generated first");
            *waiting = waiting.checked_sub(1).expect("placed once");
            reopened += u64::from(outcome == Outcome::Reopened);
            if matches!(outcome, Outcome::New | Outcome::Reopened) {
                (open, stored) = (open + 1, stored + 1);
                most_open = most_open.max(open);
            }
        }
        Event::Iteration { number, .. } => {
            passes += 1;
            assert_eq!(number, passes);
        }
        Event::LowerBound { bound, .. } => assert!(lower_bound.replace(bound) < Some(bound)),
        _ => assert!(subject.is_anytime()),
    });
    let report = search.run(&subject.strategy);
    let stats = report.stats;
    assert_eq!((expanded, generated), (stats.expanded, stats.generated));
    assert_eq!((reopened, passes), (stats.reopened, stats.iterations));
    assert_eq!(lower_bound, report.lower_bound);
    // A beam counts only one depth as open.
    if subject.family == Family::Graph && subject.name != "unbounded Beam" && has_whole_batches {
        assert_eq!((most_open, stored), (stats.peak_open as i64, stats.peak_stored));
    }
    starts.dedup();
    assert_eq!(starts, graph.starts);
    // Some strategies end at a goal, before they have placed its siblings.
    if report.result.is_err() {
        assert!(unplaced.values().all(|&waiting| waiting == 0));
    }
}

#[test]
fn events_agree_with_the_problem_and_the_counters() {
    let erratic = Graph::random(300, 9).erratic();
    for graph in [Graph::grid(8), erratic.clone().unsolvable(), erratic] {
        subjects().for_each(|subject| assert_events_are_true(&subject, &graph));
    }
}

#[test]
fn an_anytime_search_tells_each_better_solution() {
    let edges = [(0, 3, 20), (0, 1, 1), (1, 3, 14), (0, 2, 1), (2, 3, 11)];
    let graph = Graph::new(edges, 3).estimating([(1, 5), (2, 11)]);
    let mut found = Vec::new();
    let search = Search::new(&graph).observer(|event| {
        if let Event::Incumbent { solution, lower_bound, .. } = event {
            assert_eq!(solution.verify(&graph), Ok(()));
            found.push((solution.cost(), lower_bound));
        }
    });
    assert_eq!(search.run(AnytimeAStar::new(Estimates)).result.unwrap().cost(), 12);
    assert_eq!(found, [(20, Some(6)), (15, Some(12)), (12, Some(12))]);
}
