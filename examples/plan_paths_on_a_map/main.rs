//! Plans several paths on a game map, while a door closes.
//!
//! `cargo run --example plan_paths_on_a_map`

use std::error::Error;

use statewalk::grid::{Cell, Grid, JumpPointSearch};
use statewalk::{Search, Workspace};

fn main() -> Result<(), Box<dyn Error>> {
    let mut grid: Grid = include_str!("courtyard.map").parse()?;
    // A workspace keeps the memory of one search for the next.
    let mut workspace = Workspace::new();
    let mut travel = |grid: &Grid, from, to| -> Result<(), Box<dyn Error>> {
        let goal = grid.nearest_reachable(from, to)?;
        if goal != to {
            println!("{to:?} cannot be reached, and {goal:?} is nearest");
        }
        let trip = grid.trip(from, goal)?;
        let report = Search::new(&trip).workspace(&mut workspace).run(JumpPointSearch::new());
        let (path, expanded) = (report.result?, report.stats.expanded);
        println!("{from:?} to {goal:?}: length {:.2}, {expanded} cells expanded", path.cost());
        draw(grid, path.states(), &grid.waypoints(path.states())?);
        Ok(())
    };

    travel(&grid, (1, 1), (38, 10))?;
    grid.block((10, 5))?;
    travel(&grid, (1, 1), (38, 10))
}

fn draw(grid: &Grid, path: &[Cell], waypoints: &[Cell]) {
    let symbol = |cell| match grid.is_free(cell) {
        false => '#',
        true if waypoints.contains(&cell) => 'O',
        true if path.contains(&cell) => '.',
        true => ' ',
    };
    for y in 0..grid.height() {
        println!("{}", String::from_iter((0..grid.width()).map(|x| symbol((x, y)))));
    }
}
