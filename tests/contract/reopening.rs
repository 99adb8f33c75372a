//! What it costs to find cheaper paths to closed states.

use statewalk::grid::{Grid, Octile};
use statewalk::{AStar, Focal, Limits, Search, SearchStrategy};

use crate::graph::{Graph, noise};
use crate::subjects::remembering;

#[test]
fn weighted_and_focal_search_expand_at_most_twice_what_a_star_does_on_a_map() {
    const SIDE: u32 = 96;
    for (walls, dearest) in [(0, 4), (30, 1), (20, 9)] {
        let random = |(x, y): (u32, u32)| noise((y * SIDE + x) as usize);
        let is_free = |(x, y)| x == 0 || y == SIDE - 1 || random((x, y)) % 100 >= walls;
        let mut grid = Grid::new(SIDE, SIDE, is_free).unwrap();
        for cell in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
            grid.set_cost(cell, (1 + random(cell) / 100 % dearest) as f64).unwrap();
        }
        let trip = grid.trip((0, 0), (SIDE - 1, SIDE - 1)).unwrap();
        let plain = Search::new(&trip).run(AStar::new(Octile));
        let (cheapest, most) = (plain.result.unwrap().cost(), 2 * plain.stats.expanded);
        for factor in [1.05, 1.5, 3.0] {
            let strategies: [&dyn SearchStrategy<_>; 2] =
                [&AStar::new(Octile).weight(factor), &Focal::new(Octile, factor)];
            for strategy in strategies {
                let report = Search::new(&trip).run(strategy);
                assert!(report.result.unwrap().cost() <= factor * cheapest);
                assert!(report.stats.expanded <= most, "{factor}: {:?} > {most}", report.stats);
            }
        }
    }
}

#[test]
fn an_inconsistent_heuristic_takes_linear_memory_and_quadratic_work() {
    // Each diamond hides a shortcut behind a high estimate, so plain reopening doubles the work.
    const DIAMONDS: usize = 24;
    let gain = |diamond| 1_i64 << (DIAMONDS - diamond);
    let edges = (0..DIAMONDS).flat_map(|diamond| {
        let first = 2 * diamond;
        [(first, first + 2, 2 + gain(diamond)), (first, first + 1, 1), (first + 1, first + 2, 1)]
    });
    let last = (2 * DIAMONDS, 2 * DIAMONDS + 1, 8 << DIAMONDS);
    let diamonds = Graph::new(edges.chain([last]), last.1)
        .estimating((0..DIAMONDS).map(|diamond| (2 * diamond + 1, 4 * gain(diamond))));

    // In Martelli's graph, every state has a step to each lower one, and detours are cheaper.
    const TOP: usize = 49;
    let step = |from: usize, to: usize| (1 << from) - (2 << to) + (from - to) as i64;
    let edges = (0..=TOP).flat_map(|from| (0..from).map(move |to| (from, to, step(from, to))));
    let mut martelli = Graph::new(edges.chain([(0, TOP + 1, 8 << TOP)]), TOP + 1)
        .estimating((1..TOP).map(|state| (state, (2 << state) + 2 * state as i64)));
    martelli.starts = vec![TOP];

    let is_built_in = |name: &str| !name.starts_with("Batched") && name != "BAE*";
    for subject in remembering().filter(|subject| is_built_in(subject.name) && subject.has_space())
    {
        for graph in [&diamonds, &martelli] {
            let states = graph.len() as u64;
            let report = subject.run_within(graph, Limits::new().expansions(4 * states * states));
            subject.assert_promise(graph, &report);
            assert!(report.stats.peak_stored <= 5 * states, "{:?}", report.stats);
        }
    }
}
