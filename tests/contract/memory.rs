//! What `peak_bytes`, and so a memory limit, counts.

use std::cell::Cell;

use statewalk::{
    AStar, Beam, Bfs, BidirectionalBfs, Budget, CancelToken, Dfs, IdaStar, Limits, Search,
    SearchError, SearchStrategy, StopReason, UniformCost, Workspace, problem,
};

use crate::graph::{Estimates, Graph};
use crate::subjects::{Family, subjects};

/// So much for each state that all else is lost in rounding. It is only claimed, never allocated.
const OWNED: usize = 1 << 24;

fn peak_bytes(graph: &Graph, strategy: impl SearchStrategy<Graph>) -> usize {
    Search::new(graph).run(strategy).stats.peak_bytes as usize
}

#[test]
fn what_a_stored_state_owns_counts_once() {
    let mut graph = Graph::chain(20);
    graph.heap_bytes = OWNED;
    for subject in subjects().filter(|it| matches!(it.family, Family::Graph | Family::TwoSided)) {
        // Some strategies end at the goal without counting again.
        let stats = subject.run_within(&graph, Limits::new().expansions(10)).stats;
        assert_eq!(stats.peak_bytes / OWNED as u64, stats.peak_stored);
    }
}

#[test]
fn deepening_counts_its_path_and_its_copy_of_the_closest() {
    let mut graph = Graph::chain(100).informed(|_, cost| cost);
    let stats = Search::new(&graph).run(IdaStar::new(Estimates)).stats;
    assert_eq!((stats.peak_open, stats.peak_stored), (1, 101));
    // The path has 101 nodes and frames, the closest so far 100 nodes, and the overflow room for 4.
    let (node, frame) = (5 * size_of::<usize>(), 5 * size_of::<usize>());
    assert_eq!(stats.peak_bytes as usize, (101 + 100 + 4) * node + 101 * frame);
    graph.heap_bytes = OWNED;
    assert_eq!(peak_bytes(&graph, IdaStar::new(Estimates)) / OWNED, 101 + 100);
}

#[test]
fn deepening_counts_a_node_that_takes_the_place_of_one_cut_before() {
    // The fan is wide enough that later children are cut as they come. The last of it leads to the
    // goal's parent, and to a dear state that leaves an empty place on the stack.
    const WIDTH: usize = 1100;
    let (parent, dear, goal) = (WIDTH + 1, WIDTH + 2, WIDTH + 3);
    let fan = (1..=WIDTH).map(|state| (0, state, 1));
    let beyond = [(WIDTH, parent, 1), (WIDTH, dear, 9), (parent, goal, 1)];
    let report = Search::new(&Graph::new(fan.chain(beyond), goal)).run(IdaStar::new(Estimates));
    assert_eq!(report.stats.peak_stored as usize, 1 + WIDTH + 2);
}

#[test]
fn deepening_refuses_free_cycles_in_a_space_too_big_for_its_table() {
    // A tree on a stem. Each of its states leads back, at no cost, to its grandparent.
    const TREE: usize = 1 << 16;
    // Only the deep stem turns the search to its table, which then has room for just the path.
    for stem in [1, 1100] {
        let up_stem = (0..=stem).map(|state| (state, state + 1));
        let up_tree = (2..TREE).map(|node| (stem + node / 2, stem + node));
        let back = (2..TREE).map(|node| (stem + node, stem + node / 4));
        let edges = up_stem.chain(up_tree).chain(back).map(|(from, to)| (from, to, 0));
        let graph = Graph::new(edges, stem + TREE);

        let limits = Limits::new().memory(1 << 20).expansions(2 * TREE as u64);
        let report = Search::new(&graph).limits(limits).run(IdaStar::new(Estimates));
        assert_eq!(report.result.err(), Some(SearchError::NoSolution));
        assert_eq!(report.stats.expanded as usize, stem + TREE);
    }
}

#[test]
fn a_dense_index_counts_four_bytes_a_state_once_the_search_is_long() {
    for subject in subjects().filter(|it| it.has_space() && it.family != Family::TwoSided) {
        let mebibytes = [9, 3000].map(|steps| {
            let mut graph = Graph::chain(steps);
            graph.index = Some((1 << 18, |state| state));
            subject.run(&graph).stats.peak_bytes >> 20
        });
        assert_eq!(mebibytes, [0, 1]);
    }
}

#[test]
fn the_stack_and_the_queue_count() {
    const WIDTH: usize = 3800;
    let fan = Graph::new((1..=WIDTH).map(|state| (0, state, 1)), 0).unsolvable();
    // Breadth-first search holds the same nodes and nothing else. The others add an id for each.
    let nodes = peak_bytes(&fan, Bfs::new());
    let ids = |bytes: usize| (bytes - nodes) / (WIDTH * size_of::<u32>());
    let stack = ids(peak_bytes(&fan, Dfs::new()));
    assert!((1..=4).contains(&stack), "a small array grows fourfold, but this is {stack}");
    assert_eq!(ids(peak_bytes(&fan, Dfs::new().max_depth(1))), 2 * stack);
    // An entry of the open list has an estimate too.
    assert!((4..=16).contains(&ids(peak_bytes(&fan, UniformCost::new()))));
}

#[test]
fn a_beam_counts_the_children_that_it_does_not_keep() {
    const WIDTH: usize = 3800;
    let mut fan = Graph::new((1..=WIDTH).map(|state| (0, state, 1)), 0).unsolvable();
    // A child is its parent, action, state, cost and key, and a mark; the ranking holds its id.
    // Its estimate and its hash, with its id again, are kept to find duplicates.
    let child = size_of::<[u64; 8]>() + 2 * size_of::<u32>();
    let bytes = peak_bytes(&fan, Beam::new(Estimates, 1));
    assert!((child..2 * child).contains(&(bytes / WIDTH)), "{bytes}");
    fan.heap_bytes = OWNED / 64;
    assert_eq!((peak_bytes(&fan, Beam::new(Estimates, 1)) - bytes) / fan.heap_bytes, WIDTH + 1);
}

#[test]
fn the_children_of_a_very_wide_expansion_count() {
    const WIDTH: usize = 1 << 15;
    let parallel = Graph::new([(0, 1, 1)].repeat(WIDTH), 2);
    // A child is its parent, action, state, cost, key and its parent's estimate.
    let child = 6 * size_of::<u64>();
    let room = child..2 * child;
    assert!(room.contains(&(peak_bytes(&parallel, Bfs::new()) / WIDTH)));
    assert!(room.contains(&(peak_bytes(&parallel, Dfs::new()) / WIDTH)));
    assert!(room.contains(&(peak_bytes(&parallel, UniformCost::new()) / WIDTH)));
}

#[test]
fn a_workspace_is_kept_while_it_fills_at_most_half_the_limit() {
    let mut workspace = Workspace::new();
    let mut run = |steps, bytes| {
        let graph = Graph::chain(steps);
        let search = Search::new(&graph).limits(Limits::new().memory(bytes));
        search.workspace(&mut workspace).run(Bfs::new()).stats.peak_bytes as usize
    };
    let [small, _, kept] = [5, 1000, 5].map(|steps| run(steps, usize::MAX));
    assert!(kept > 4 * small);
    assert_eq!([run(5, 2 * kept), run(5, 2 * (kept - small))], [kept, small]);
}

#[test]
fn a_batch_does_not_hold_the_children_of_many_wide_expansions() {
    // Beyond a fan wide enough for batches, each state has as many children again.
    const WIDTH: u64 = 40_000;
    let generated = Cell::new(0);
    let steps = |&state: &u64| {
        generated.set(generated.get() + WIDTH);
        (1..=WIDTH).map(move |child| ((), state * WIDTH + child, 1_u32))
    };
    let wide = problem::from_fn(0, steps, |_| false);
    let strategies: [&dyn SearchStrategy<_>; 2] = [&Bfs::new(), &UniformCost::new()];
    for strategy in strategies {
        let report = Search::new(&wide).limits(Limits::new().memory(6 << 20)).run(strategy);
        assert_eq!(report.stopped, Some(StopReason::Memory));
        assert!((2..6).contains(&(generated.take() / WIDTH)), "{:?}", report.stats);
    }
}

#[test]
fn the_closest_path_is_left_out_where_it_would_break_the_limit() {
    let graph = Graph::chain(100_000).informed(|_, cost| cost);
    let closest = |limits| Search::new(&graph).limits(limits).run(AStar::new(Estimates)).closest;
    assert_eq!(closest(Limits::new().memory(2 << 20)), None);
    assert!(closest(Limits::new().memory(20_000)).is_some());
    let roomy = closest(Limits::new().memory(20 << 20).expansions(50_000));
    assert_eq!(roomy.unwrap().actions().len(), 50_000);
}

#[test]
fn every_search_that_keeps_its_states_leaves_them_room_in_a_workspace() {
    let (large, small) = (Graph::chain(5000), Graph::chain(3));
    for subject in subjects().filter(|it| it.has_space()) {
        let mut workspace = Workspace::new();
        let mut run =
            |graph| Search::new(graph).workspace(&mut workspace).run(&subject.strategy).stats;
        let (first, second) = (run(&large), run(&small));
        // The nodes stay, but the hash index and the open list do not.
        assert!(second.peak_bytes > first.peak_bytes / 4 && second.peak_stored < 9);
    }
}

#[test]
fn what_lies_unused_in_a_workspace_stops_no_search() {
    let (graph, mut workspace) = (Graph::chain(3000), Workspace::new());
    let limits = Limits::new().memory(peak_bytes(&graph, Bfs::new()));
    // This leaves a backward half, which the next search has no use for.
    let small = Graph::chain(100);
    assert!(
        Search::new(&small).workspace(&mut workspace).run(BidirectionalBfs::new()).result.is_ok()
    );
    let report = Search::new(&graph).limits(limits).workspace(&mut workspace).run(Bfs::new());
    assert_eq!(report.result.map(|solution| solution.cost()), Ok(3000));
}

#[test]
fn a_search_stopped_while_its_index_grew_still_finds_its_states() {
    let (graph, token) = (Graph::chain(1000), CancelToken::new());
    let trigger = token.clone();
    // The first index is full at 160 states.
    let graph = graph.hooked(move |state| {
        (state == 159).then(|| trigger.cancel());
        true
    });
    let mut search = Bfs::new().start(graph).limits(Limits::new().cancel(token));
    assert!(search.advance(Budget::Expansions(1000)).is_some_and(|it| it.stopped.is_some()));
    assert_eq!(search.path_to(&100).map(|path| path.cost()), Some(100));
}
