//! Trips, their heuristics and jump point search.

use std::f64::consts::SQRT_2;

use statewalk::compare::Comparison;
use statewalk::grid::{Cell, Direction, Grid, JumpPointSearch, Manhattan, Movement, Octile, Trip};
use statewalk::heuristic::Zero;
use statewalk::{
    AStar, BidirectionalAStar, Heuristic, Limits, Search, SearchError, SearchStrategy, StopReason,
    UniformCost, Workspace,
};

use crate::{MOVEMENTS, Random, is_close};

#[test]
fn jump_point_search_and_a_star_agree_with_uniform_cost_search_before_and_after_edits() {
    let (mut random, mut workspace, mut solved) = (Random(1), Workspace::new(), 0);
    for _ in 0..600 {
        let mut grid = random.grid();
        for _ in 0..6 {
            let goals =
                Vec::from_iter((0..random.pick(&[1, 1, 4])).map(|_| random.free_cell(&grid)));
            let trip = grid.trip_to_any(random.free_cell(&grid), goals).unwrap();
            let trip =
                if random.below(4) == 0 { statewalk::Reversible::reversed(&trip) } else { trip };
            let report = Search::new(&trip).workspace(&mut workspace).run(JumpPointSearch::new());
            match (report.result, UniformCost::new().solve(&trip)) {
                (Ok(path), Ok(cheapest)) => {
                    assert_eq!(path.verify(&trip), Ok(()), "{trip:?}\n{grid}");
                    assert!(is_close(path.cost(), cheapest.cost()), "{trip:?}\n{grid}");
                    assert!(is_close(report.lower_bound.unwrap(), path.cost()));
                    let canonical = AStar::new(Octile).solve(&trip).unwrap();
                    assert!(is_close(canonical.cost(), cheapest.cost()), "{trip:?}\n{grid}");
                    solved += 1;
                }
                (found, expected) => assert_eq!(found, expected),
            }
            random.edit(&mut grid);
        }
    }
    assert!(solved > 2000, "{solved}");
}

/// Admissible, but far from consistent.
struct Patchy;

impl Heuristic<Trip<'_>> for Patchy {
    fn estimate(&self, trip: &Trip<'_>, cell: &Cell) -> f64 {
        Octile.estimate(trip, cell) * f64::from((cell.0 * 7 + cell.1 * 13) % 5) / 4.0
    }
}

#[test]
fn canonical_paths_keep_a_star_optimal_when_it_reopens_cells() {
    let (mut random, mut reopened) = (Random(9), 0);
    for _ in 0..500 {
        let grid = random.grid();
        let trip = grid.trip(random.free_cell(&grid), random.free_cell(&grid)).unwrap();
        let Ok(cheapest) = UniformCost::new().solve(&trip) else { continue };
        let report = Search::new(&trip).run(AStar::new(Patchy));
        assert!(is_close(report.result.unwrap().cost(), cheapest.cost()), "{trip:?}\n{grid}");
        reopened += report.stats.reopened;
    }
    assert!(reopened > 100, "{reopened}");
}

#[test]
fn a_star_generates_about_one_child_a_cell_whether_or_not_it_is_observed() {
    let grid = Grid::new(30, 30, |(x, y)| x != 15 || y == 29).unwrap();
    let trip = grid.trip((0, 0), (29, 0)).unwrap();
    let alone = Search::new(&&trip).run(AStar::new(Zero)).stats;
    let observed = Search::new(&&trip).observer(|_| {}).run(AStar::new(Zero)).stats;
    assert_eq!((alone.expanded, alone.generated), (observed.expanded, observed.generated));
    assert!(alone.expanded > 800 && alone.generated < 1000, "{alone:?}");
}

#[test]
fn units_that_share_a_search_get_their_own_cheapest_paths() {
    let mut random = Random(10);
    for case in 0..120 {
        let mut grid = random.grid();
        grid.set_movement(MOVEMENTS[case % 4]);
        if case % 3 == 0 {
            random.add_terrain(&mut grid);
        }
        let goals = [random.free_cell(&grid), random.free_cell(&grid)];
        let mut routes = grid.routes_to_any(goals).unwrap();
        for _ in 0..5 {
            let (start, before) = (random.free_cell(&grid), routes.stats().expanded);
            let trip = grid.trip_to_any(start, goals).unwrap();
            let Ok(cheapest) = UniformCost::new().solve(&trip) else {
                assert_eq!(routes.path_from(start), Err(SearchError::NoSolution));
                assert_eq!(routes.stats().expanded, before);
                continue;
            };
            let path = routes.path_from(start).unwrap();
            assert_eq!(path.verify(&trip), Ok(()));
            assert!(is_close(path.cost(), cheapest.cost()));
            assert!(is_close(routes.cost_from(start).unwrap(), cheapest.cost()));
        }
        assert!(routes.stats().expanded <= (grid.width() * grid.height()).into());
    }
}

#[test]
fn a_shared_search_obeys_limits_and_refuses_a_unit_in_a_wall() {
    let grid = Grid::from_rows([".....#."]).unwrap();
    let mut routes = grid.routes_to((0, 0)).unwrap().limits(Limits::new().expansions(2));
    assert_eq!(routes.cost_from((4, 0)), Err(StopReason::Expansions.into()));
    assert_eq!(routes.cost_from((1, 0)), Ok(1.0));
    let error = routes.cost_from((5, 0)).unwrap_err();
    assert_eq!(error.to_string(), "the start (5, 0) is blocked by a wall");
    // Whether a trip's own goal can be reached is nothing to `shortest_paths`.
    let mut paths = statewalk::shortest_paths(grid.trip((0, 0), (6, 0)).unwrap());
    assert_eq!(paths.cost_to(&(4, 0)), Ok(4.0));
    assert_eq!(paths.cost_to(&(u32::MAX, u32::MAX)), Err(SearchError::NoSolution));
}

#[test]
fn each_movement_takes_the_corners_that_it_allows() {
    let lengths = |rows| {
        MOVEMENTS.map(|movement| {
            let mut grid = Grid::from_rows(rows).unwrap();
            grid.set_movement(movement);
            AStar::new(Octile).solve(&grid.trip((0, 0), (1, 1)).unwrap()).ok().map(|it| it.cost())
        })
    };
    let (round, across) = (Some(2.0), Some(SQRT_2));
    assert_eq!(lengths(["..", ".."]), [round, across, across, across]);
    assert_eq!(lengths([".#", ".."]), [round, round, across, across]);
    assert_eq!(lengths([".#", "#."]), [None, None, None, across]);
}

#[test]
fn a_wall_or_a_cell_off_the_map_has_no_steps() {
    let grid = Grid::from_rows([".#", ".."]).unwrap();
    assert_eq!(Vec::from_iter(grid.steps((0, 0))), [(Direction::South, (0, 1), 1.0)]);
    for cell in [(1, 0), (2, 0), (0, 2), (u32::MAX, u32::MAX)] {
        assert_eq!((grid.steps(cell).count(), grid.cost(cell)), (0, None));
    }
}

#[cfg(feature = "proptest")]
#[test]
fn trips_pass_the_test_kit_under_every_movement_and_terrain() {
    let mut random = Random(2);
    for case in 0..80 {
        let mut grid = Grid::new(11, 9, |cell| cell == (0, 0) || random.below(5) > 0).unwrap();
        grid.set_movement(MOVEMENTS[case % 4]);
        if case % 8 >= 4 {
            random.add_terrain(&mut grid);
        }
        let goals = [random.free_cell(&grid), random.free_cell(&grid)];
        let trip = grid.trip_to_any(random.free_cell(&grid), goals).unwrap();
        let checker = statewalk::testing::Checker::new(&trip);
        let optimal = |strategy: &dyn SearchStrategy<_>| checker.optimal(strategy).unwrap();
        checker.reversed().unwrap();
        checker.consistent(Octile).unwrap();
        optimal(&AStar::new(Octile));
        optimal(&BidirectionalAStar::new(Octile, Octile));
        match case % 8 {
            0 | 4 => checker.consistent(Manhattan).unwrap(),
            1 | 5 => {
                optimal(&JumpPointSearch::new());
                checker.obeys_limits(JumpPointSearch::new()).unwrap();
            }
            _ => {}
        }
    }
}

#[test]
fn estimates_follow_the_cheapest_terrain_as_it_falls_and_rises() {
    let (mut random, mut grid) = (Random(3), Grid::new(3, 1, |_| true).unwrap());
    for _ in 0..300 {
        grid.set_cost(random.cell(&grid), random.pick(&[0.0, 0.5, 1.0, 1.0, 4.0])).unwrap();
        let costs = [0, 1, 2].map(|x| grid.cost((x, 0)).unwrap());
        let trip = grid.trip((0, 0), (2, 0)).unwrap();
        assert_eq!(Octile.estimate(&trip, &(0, 0)), 2.0 * costs.into_iter().fold(9.0, f64::min));
        let length = AStar::new(Octile).solve(&trip).unwrap().cost();
        assert_eq!(length, costs[0] / 2.0 + costs[1] + costs[2] / 2.0);
        assert_eq!(JumpPointSearch::new().solve(&trip).unwrap().cost(), length);
    }
}

#[test]
fn what_cannot_serve_a_grid_names_what_can() {
    let refusal = |result| match result {
        Err(SearchError::Unsupported(reason)) => reason,
        other => panic!("{other:?}"),
    };
    let jump = |grid: &Grid| JumpPointSearch::new().solve(&grid.trip((0, 0), (1, 1)).unwrap());
    let mut grid = Grid::new(2, 2, |_| true).unwrap();
    let trip = grid.trip((0, 0), (1, 1)).unwrap();
    assert!(refusal(AStar::new(Manhattan).solve(&trip)).contains("use `Octile`"));
    grid.set_movement(Movement::CutCorners);
    assert!(refusal(jump(&grid)).ends_with("cut corners; use `AStar::new(Octile)`"));
    grid.set_movement(Movement::Four);
    assert!(refusal(jump(&grid)).ends_with("four neighbours; use `AStar::new(Manhattan)`"));
}

#[test]
fn jump_point_search_leaves_out_a_closest_path_that_would_break_the_memory_limit() {
    // One jump crosses the corridor to the corner at its end.
    const LENGTH: u32 = 30_000;
    let is_free = |(x, y)| y == 0 || x == LENGTH - 1;
    let grid = Grid::new(LENGTH, 2, is_free).unwrap();
    let trip = grid.trip((0, 0), (LENGTH - 1, 1)).unwrap();
    let closest = |bytes| {
        let limits = Limits::new().memory(bytes).expansions(1);
        Search::new(&trip).limits(limits).run(JumpPointSearch::new()).closest
    };
    assert_eq!(closest(100_000), None);
    assert_eq!(closest(10_000_000).unwrap().actions().len() as u32, LENGTH - 1);
}

#[test]
fn a_stopped_jump_point_search_gives_every_step_of_its_closest_path() {
    let grid = Grid::new(40, 9, |(x, y)| x % 10 != 5 || y == x / 10 % 2 * 8).unwrap();
    let trip = grid.trip((0, 4), (39, 4)).unwrap();
    let report = Search::new(&trip).limits(Limits::new().expansions(3)).run(JumpPointSearch::new());
    assert_eq!(report.stopped, Some(StopReason::Expansions));
    let closest = report.closest.unwrap();
    let end = *closest.states().last().unwrap();
    assert!(end.0 > 10 && closest.verify(&grid.trip((0, 4), end).unwrap()).is_ok());

    let cost = JumpPointSearch::new().solve(&trip).unwrap().cost();
    let within = |bound| Search::new(&trip).max_cost(bound).run(JumpPointSearch::new());
    assert!(within(cost).result.is_ok());
    let short = within(cost - 0.1);
    assert_eq!(short.stopped, Some(StopReason::Cost));
    assert!(short.lower_bound.unwrap() <= cost + 1e-9);
}

#[test]
fn strategies_can_be_compared_on_a_trip() {
    let grid = Grid::new(30, 30, |(x, y)| x != 15 || y == 29).unwrap();
    let trip = grid.trip((0, 0), (29, 0)).unwrap();
    let comparison = Comparison::new().problem("round a wall", &trip);
    let comparison = comparison.strategy("A*", AStar::new(Octile));
    let results = comparison.strategy("JPS", JumpPointSearch::new()).run();
    assert!(results.summaries.iter().all(|it| is_close(it.cost_ratio.unwrap(), 1.0)));
    assert!(results.runs[1].expanded * 20 < results.runs[0].expanded);
}

#[test]
fn a_bad_request_names_its_cause() {
    let mut grid = Grid::from_rows([".#"]).unwrap();
    let errors = [
        (grid.trip((2, 0), (0, 0)).err(), "the start (2, 0) is outside the 2x1 map"),
        (grid.trip((0, 0), (0, 1)).err(), "the goal (0, 1) is outside the 2x1 map"),
        (grid.trip((1, 0), (0, 0)).err(), "the start (1, 0) is blocked by a wall"),
        (grid.trip_to_any((0, 0), [(0, 0), (1, 0)]).err(), "the goal (1, 0) is blocked"),
        (grid.trip_to_any((0, 0), []).err(), "at least one goal"),
        (grid.nearest_reachable((1, 0), (0, 0)).err(), "the start (1, 0) is blocked"),
        (grid.nearest_reachable((0, 0), (9, 0)).err(), "the goal (9, 0) is outside"),
        (grid.routes_to((1, 0)).err(), "the goal (1, 0) is blocked"),
        (grid.routes_to_any([]).err(), "at least one goal"),
        (grid.block((2, 0)).err(), "the cell (2, 0) is outside"),
        (grid.set_cost((0, 1), 2.0).err(), "the cell (0, 1) is outside"),
        (grid.set_cost((0, 0), -1.0).err(), "from 0 to 1e9, but is -1"),
        (grid.set_cost((0, 0), f64::NAN).err(), "but is NaN"),
        (grid.set_cost((0, 0), f64::INFINITY).err(), "block a cell"),
        (Grid::new(0, 5, |_| unreachable!()).err(), "0x5 is past the limit"),
        (Grid::new(u32::MAX, u32::MAX, |_| unreachable!()).err(), "from 1 to 32768"),
    ];
    for (error, cause) in errors {
        let message = error.expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(grid, Grid::from_rows([".#"]).unwrap());
}

#[test]
fn the_longest_sides_can_be_crossed() {
    for (width, height) in [(Grid::MAX_SIDE, 2), (2, Grid::MAX_SIDE)] {
        let grid = Grid::new(width, height, |_| true).unwrap();
        let trip = grid.trip((width - 1, height - 1), (0, 0)).unwrap();
        let path = JumpPointSearch::new().solve(&trip).unwrap();
        assert!(is_close(path.cost(), 32_766.0 + SQRT_2) && path.verify(&trip).is_ok());
    }
}
