//! Seeded maps, and trips across them.

use statewalk::grid::{Cell, Direction, Grid};

use crate::support::Numbers;

/// Square rooms whose walls are `pitch` apart. Four walls in five have a door.
pub fn rooms(side: u32, pitch: u32) -> Grid {
    let mut numbers = Numbers(1);
    let mut grid = Grid::new(side, side, |(x, y)| x % pitch > 0 && y % pitch > 0).unwrap();
    for wall in (pitch..side - 1).step_by(pitch as usize) {
        for room in (0..side - 1).step_by(pitch as usize) {
            let mut door = || (numbers.below(5) > 0).then(|| room + 1 + numbers.below(pitch - 1));
            let doors = [door().map(|y| (wall, y)), door().map(|x| (x, wall))];
            doors.into_iter().flatten().for_each(|cell| grid.unblock(cell).unwrap());
        }
    }
    grid
}

/// A maze without loops, dug depth first, with corridors `width` cells wide.
pub fn maze(side: u32, width: u32) -> Grid {
    let (mut numbers, pitch) = (Numbers(2), width + 1);
    let (mut grid, mut stack) = (Grid::new(side, side, |_| false).unwrap(), vec![(0_u32, 0_u32)]);
    while let Some(&(x, y)) = stack.last() {
        let ways = Direction::ALL.into_iter().step_by(2).filter_map(|direction| {
            let (dx, dy) = direction.offset();
            let along = |from: u32, way| from.checked_add_signed(way * pitch as i32);
            let next = (along(x, dx)?, along(y, dy)?);
            (next.0.max(next.1) + width <= side && !grid.is_free(next)).then_some(next)
        });
        let ways = Vec::from_iter(ways);
        let Some(&next) = ways.get(numbers.below(ways.len() as u32) as usize) else {
            stack.pop();
            continue;
        };
        for row in y.min(next.1)..y.max(next.1) + width {
            let columns = x.min(next.0)..x.max(next.0) + width;
            columns.for_each(|column| grid.unblock((column, row)).unwrap());
        }
        stack.push(next);
    }
    grid
}

/// A quarter of the cells are walls.
pub fn scattered(side: u32) -> Grid {
    let mut numbers = Numbers(3);
    Grid::new(side, side, |_| numbers.below(4) > 0).unwrap()
}

/// Pairs of cells that a path joins.
pub fn trips(grid: &Grid, count: usize) -> Vec<(Cell, Cell)> {
    let mut numbers = Numbers(4);
    let mut cell = || (numbers.below(grid.width()), numbers.below(grid.height()));
    let pairs = std::iter::repeat_with(|| (cell(), cell()));
    pairs.filter(|&(start, goal)| grid.is_reachable(start, goal)).take(count).collect()
}
