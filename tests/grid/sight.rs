//! Lines of sight and waypoints.

use statewalk::grid::{Cell, Grid, GridError, Movement, Octile};
use statewalk::{AStar, SearchStrategy};

use crate::{MOVEMENTS, Random};

/// Whether the line between two centres touches the square of a cell, if only at a corner.
fn touches(from: Cell, to: Cell, cell: Cell) -> bool {
    let relative = |(x, y): Cell| (x as i32 - from.0 as i32, y as i32 - from.1 as i32);
    let ((dx, dy), (x, y)) = (relative(to), relative(cell));
    let is_between = x * (dx - x) >= 0 && y * (dy - y) >= 0;
    is_between && 2 * (dx * y - dy * x).abs() <= dx.abs() + dy.abs()
}

#[test]
fn a_line_is_clear_exactly_if_it_touches_no_wall() {
    let mut random = Random(6);
    for _ in 0..300 {
        let grid = Grid::new(12, 12, |_| random.below(12) > 0).unwrap();
        let cells = (0..144).map(|index| (index % 12, index / 12));
        for _ in 0..20 {
            let (from, to) = (random.cell(&grid), random.cell(&grid));
            let is_clear = cells.clone().all(|it| grid.is_free(it) || !touches(from, to, it));
            assert_eq!(grid.has_line_of_sight(from, to), is_clear, "{from:?} {to:?}\n{grid}");
        }
        assert!(!grid.has_line_of_sight((0, 0), (u32::MAX, 3)));
    }
}

#[test]
fn a_line_through_a_corner_follows_the_corner_rule() {
    let sees = |rows| {
        MOVEMENTS.map(|movement| {
            let mut grid = Grid::from_rows(rows).unwrap();
            grid.set_movement(movement);
            grid.has_line_of_sight((0, 0), (3, 1))
        })
    };
    assert_eq!(sees(["....", "...."]), [true; 4]);
    assert_eq!(sees(["..#.", "...."]), [false, false, true, true]);
    assert_eq!(sees(["..#.", ".#.."]), [false, false, false, true]);
}

#[test]
fn waypoints_see_the_next_and_not_the_one_after() {
    let mut random = Random(7);
    for _ in 0..400 {
        let mut grid = random.grid();
        grid.set_movement(random.pick(&MOVEMENTS));
        let (start, goal) = (random.free_cell(&grid), random.free_cell(&grid));
        let Ok(path) = AStar::new(Octile).solve(&grid.trip(start, goal).unwrap()) else { continue };
        let points = grid.waypoints(path.states()).unwrap();
        assert_eq!((points.first(), points.last()), (Some(&start), Some(&goal)));
        assert!(points.windows(2).all(|pair| grid.has_line_of_sight(pair[0], pair[1])));
        assert!(points.windows(3).all(|three| !grid.has_line_of_sight(three[0], three[2])));
        assert_eq!(grid.waypoints(&points), Ok(points));
    }
}

#[test]
fn waypoints_of_a_long_path_see_the_next_and_not_the_one_after() {
    let mut random = Random(8);
    let mut grid = Grid::new(1500, 20, |(x, _)| x % 1499 == 0 || random.below(12) > 0).unwrap();
    grid.set_movement(Movement::Four);
    let path = AStar::new(Octile).solve(&grid.trip((0, 0), (1499, 19)).unwrap()).unwrap();
    let points = grid.waypoints(path.states()).unwrap();
    assert!(points.len() > 64, "{}", points.len());
    assert_eq!((points[0], points[points.len() - 1]), ((0, 0), (1499, 19)));
    assert!(points.windows(2).all(|pair| grid.has_line_of_sight(pair[0], pair[1])));
    assert!(points.windows(3).all(|three| !grid.has_line_of_sight(three[0], three[2])));
}

#[test]
fn a_long_zigzag_becomes_one_line() {
    let grid = Grid::new(30_001, 7, |_| true).unwrap();
    let column = |x| (0..7).map(move |y| (x, if x % 2 == 0 { y } else { 6 - y }));
    let zigzag = Vec::from_iter((0..=30_000).flat_map(column));
    assert_eq!(grid.waypoints(&zigzag), Ok(vec![(0, 0), (30_000, 6)]));
}

#[test]
fn waypoints_keep_a_detour_round_a_swamp_but_not_round_a_puddle() {
    let mut grid = Grid::new(5, 3, |_| true).unwrap();
    grid.set_movement(Movement::Four);
    let detour = [(0, 0), (2, 2), (4, 0)];
    // The line costs 3 and the cost of the middle cell, and the detour 5.66.
    for (cost, count) in [(2.6, 2), (2.7, 3)] {
        grid.set_cost((2, 0), cost).unwrap();
        assert_eq!(grid.waypoints(&detour).unwrap().len(), count);
    }
}

#[test]
fn a_path_that_an_edit_has_cut_has_no_waypoints() {
    let grid = Grid::from_rows([".#."]).unwrap();
    assert_eq!(grid.waypoints(&[]), Ok(vec![]));
    assert!(matches!(grid.waypoints(&[(0, 0), (1, 0), (2, 0)]), Err(GridError::Blocked { .. })));
    assert!(matches!(grid.waypoints(&[(0, 0), (2, 0)]), Err(GridError::Obstructed { .. })));
    assert!(matches!(grid.waypoints(&[(3, 0)]), Err(GridError::Outside { .. })));
}
