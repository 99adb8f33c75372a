//! The search-tree recorder, judged by the DOT that it writes.

use std::collections::{HashMap, HashSet, VecDeque};

use statewalk::heuristic::{self, Zero};
use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
use statewalk::{
    AStar, AnytimeAStar, Beam, Bfs, BidirectionalAStar, BidirectionalBfs, Cost, Dfs, Greedy,
    IdaStar, IterativeDeepening, Monitor, Problem, Search, SearchResult, SearchStrategy,
    SearchTree, Solution, Stats, UniformCost, problem,
};

/// A node of the picture.
#[derive(Debug)]
struct Drawn {
    parent: Option<usize>,
    order: Option<u64>,
    state: String,
    is_marked: bool,
    is_dashed: bool,
}

fn read(dot: &str) -> Vec<Drawn> {
    let (mut nodes, mut places) = (Vec::<Drawn>::new(), HashMap::<_, usize>::new());
    for line in dot.lines().filter(|line| line.contains(" [label=")) {
        let words: Vec<_> = line.split_whitespace().collect();
        if words[1] == "->" {
            nodes[places[words[2]]].parent = Some(places[words[0]]);
            continue;
        }
        let mut label = line.split('"').nth(1).unwrap().split("\\n").peekable();
        let order = label.next_if(|first| first.starts_with('#'));
        places.insert(words[0], nodes.len());
        nodes.push(Drawn {
            parent: None,
            order: order.map(|order| order[1..].parse().unwrap()),
            state: label.next().unwrap().to_owned(),
            is_marked: line.contains("penwidth"),
            is_dashed: line.contains("dashed"),
        });
    }
    nodes
}

/// The picture of a search, the states of its solution and its counts.
fn draw<P: Problem<State: std::fmt::Debug>>(
    problem: &P,
    strategy: impl SearchStrategy<P>,
    max_nodes: usize,
) -> (String, Vec<String>, Stats) {
    let mut tree = SearchTree::new(max_nodes);
    let report = Search::new(problem).observer(|event| tree.record(event)).run(strategy);
    let solution = report.result.unwrap();
    tree.mark(&solution);
    let describe = |state: &P::State| format!("{state:?}");
    let path = solution.states().iter().map(describe).collect();
    (tree.to_dot(describe, |_| String::new()), path, report.stats)
}

/// Breadth-first search that tells the monitor nothing it need not.
struct Terse;

impl<P: Problem> SearchStrategy<P> for Terse {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let start = monitor.starts(problem)?.remove(0);
        let mut seen = HashSet::from([start.clone()]);
        let mut queue = VecDeque::from([(start.clone(), P::Cost::ZERO, Vec::new())]);
        while let Some((state, g, steps)) = queue.pop_front() {
            if problem.is_goal(&state) {
                return Ok(Solution::new(start, steps));
            }
            monitor.expand(problem, &state, g, None, |action, child, g| {
                if seen.insert(child.clone()) {
                    queue.push_back((
                        child.clone(),
                        g,
                        [&steps[..], &[(action, child, g)]].concat(),
                    ));
                }
            })?;
        }
        Err(monitor.exhausted())
    }
}

fn puzzle() -> NPuzzle {
    NPuzzle::new("5 4 3/2 1 0".parse().unwrap(), Goal::BlankLast.board(2, 3).unwrap()).unwrap()
}

#[test]
fn every_strategy_draws_one_tree_with_its_solution_marked() {
    let one_pass: [&dyn SearchStrategy<NPuzzle>; 7] = [
        &Bfs::new(),
        &Dfs::new(),
        &UniformCost::new(),
        &Greedy::new(Manhattan),
        &AStar::new(Manhattan),
        &Beam::new(Manhattan, 4),
        &Terse,
    ];
    let others: [&dyn SearchStrategy<NPuzzle>; 5] = [
        &IdaStar::new(Manhattan),
        &IterativeDeepening::new(),
        &AnytimeAStar::new(Manhattan),
        &BidirectionalBfs::new(),
        &BidirectionalAStar::new(Manhattan, Manhattan),
    ];
    for (index, strategy) in one_pass.iter().chain(&others).enumerate() {
        let (dot, path, stats) = draw(&puzzle(), strategy, 100_000);
        let nodes = read(&dot);
        assert_eq!(nodes.iter().filter(|node| node.parent.is_none()).count(), 1, "{index}");
        let marked: Vec<_> = nodes.iter().filter(|node| node.is_marked).collect();
        assert!(marked.iter().map(|node| &node.state).eq(&path), "{index}");
        for node in nodes.iter().filter(|node| node.order.is_some()) {
            let earlier = node.parent.map_or(Some(0), |parent| nodes[parent].order);
            assert!(earlier.is_some() && earlier < node.order, "{index}: {node:?}");
        }
        if index < one_pass.len() {
            let mut orders: Vec<_> = nodes.iter().filter_map(|node| node.order).collect();
            orders.sort_unstable();
            assert!(orders.into_iter().eq(1..=stats.expanded), "{index}");
            assert!(marked[..path.len() - 1].iter().all(|node| node.order.is_some()), "{index}");
        }
    }
}

#[test]
fn a_reopened_state_is_drawn_once_for_each_path() {
    let edges = [('S', 'A', 3), ('S', 'B', 1), ('B', 'A', 1), ('A', 'G', 5), ('A', 'S', 1)];
    let leaving = |&node: &char| {
        edges.into_iter().filter(move |edge| edge.0 == node).map(|(_, to, cost)| ((), to, cost))
    };
    let graph = problem::from_fn('S', leaving, |&node| node == 'G');
    let estimate = heuristic::from_fn(|_, &node| if node == 'B' { 6 } else { 0 });
    let dot = draw(&graph, AStar::new(estimate), 100).0;
    let nodes = read(&dot);
    let found =
        nodes.iter().map(|node| (&node.state[1..2], node.parent, node.order, node.is_marked));
    let expected = [
        ("S", None, Some(1), true),
        ("A", Some(0), Some(2), false),
        ("B", Some(0), Some(3), true),
        ("G", Some(1), None, false),
        ("A", Some(2), Some(4), true),
        ("G", Some(4), None, true),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert!(dot.contains(r"'B'\ng=1 h=6\nf=7"));
}

#[test]
fn only_the_last_pass_is_kept_and_what_it_dropped_is_dashed() {
    let fork = problem::from_fn(0, |&n| [((), n + 10, 9), ((), n + 1, 1)], |&n| n == 2);
    let nodes = read(&draw(&fork, IdaStar::new(Zero), 100).0);
    let found: Vec<_> =
        nodes.iter().map(|node| (&*node.state, node.order, node.is_dashed)).collect();
    let expected = [
        ("0", Some(1), false),
        ("10", None, true),
        ("1", Some(2), false),
        ("11", None, true),
        ("2", None, false),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_whole_solution_is_marked_whatever_the_limit() {
    for limit in [0, 1, 20] {
        let (puzzle, mut tree) = (puzzle(), SearchTree::new(limit));
        let report = Search::new(&puzzle).observer(|event| tree.record(event)).run(Bfs::new());
        let solution = report.result.unwrap();
        tree.mark_whole(&solution, |_| None);
        let nodes = read(&tree.to_dot(|board| format!("{board:#}"), |_| String::new()));
        let (path, others): (Vec<_>, Vec<_>) = nodes.iter().partition(|node| node.is_marked);
        let states = solution.states().iter().map(|board| format!("{board:#}"));
        assert!(states.eq(path.iter().map(|node| node.state.as_str())));
        assert!(path.windows(2).all(|pair| nodes[pair[1].parent.unwrap()].state == pair[0].state));
        assert!(others.len() <= limit);
    }
}

#[test]
fn the_tree_stops_at_its_limit_and_says_so() {
    let whole = draw(&puzzle(), Bfs::new(), 1000).0;
    assert!(!whole.contains("went on"));
    for limit in [0, 1, 20] {
        let dot = draw(&puzzle(), Bfs::new(), limit).0;
        let nodes = read(&dot);
        assert!(
            dot.contains("went on") && (limit.saturating_sub(2)..=limit).contains(&nodes.len())
        );
        for (node, same) in nodes.iter().zip(read(&whole)) {
            assert_eq!((&node.state, node.order), (&same.state, same.order));
        }
    }
}

#[test]
fn descriptions_stay_text() {
    let mut tree = SearchTree::new(10);
    tree.mark(&Solution::new("\"]; \\N &lt;\r\nnext\0", [("end\\", "", 1)]));
    let dot = tree.to_dot(|state| state.to_string(), |action| action.to_string());
    assert!(dot.contains(r#"[label="\"]; \\N &amp;lt;\nnext \ng=0","#), "{dot}");
    assert!(dot.contains(r#"[label=" end\\","#), "{dot}");
}
