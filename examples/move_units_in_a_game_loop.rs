//! A game loop: units get their paths within a budget for each frame, while a door opens and closes.

use std::collections::VecDeque;
use std::error::Error;
use std::time::{Duration, Instant};

use statewalk::grid::{Cell, Grid, Navigator, PathSearch};
use statewalk::{Budget, Limits};

const PLANNING_TIME: Duration = Duration::from_millis(2);
const DOOR: Cell = (64, 20);

struct Unit {
    cell: Cell,
    goal: Cell,
    /// The cells still to visit. It is empty while the unit waits for a path.
    path: VecDeque<Cell>,
}

fn main() -> Result<(), Box<dyn Error>> {
    // A wall with a door and a gap, and a strip of mud.
    let mut grid = Grid::new(128, 128, |(x, y)| x != 64 || y == 20 || y == 100)?;
    (0..90).try_for_each(|y| grid.set_cost((30, y), 4.0))?;
    grid.prepare(Limits::new())?; // with the door open

    let unit = |y| Unit { cell: (0, y), goal: (127, 127 - y), path: VecDeque::new() };
    let mut units = Vec::from_iter((0..100).map(unit));
    let order = |(number, unit): (usize, &Unit)| (number, PathSearch::new(unit.cell, unit.goal));
    let mut waiting = VecDeque::from_iter(units.iter().enumerate().map(order));
    // A robot always takes a cheapest step on the map as it is.
    let (mut robot, mut navigator) = ((0, 110), Navigator::new((127, 0)));

    let mut frame = 0;
    while units.iter().any(|unit| unit.cell != unit.goal) || robot != (127, 0) {
        frame += 1;
        if frame == 40 {
            grid.block(DOOR)?;
        } else if frame == 90 {
            grid.unblock(DOOR)?;
        }

        // Searches run one after another, so only one of them holds memory.
        let began = Instant::now();
        while let Some(left) = PLANNING_TIME.checked_sub(began.elapsed())
            && let Some((number, search)) = waiting.front_mut()
            && let Some(path) = search.advance(&grid, Budget::Time(left))?
        {
            units[*number].path = path.into_states().into_iter().skip(1).collect();
            waiting.pop_front();
        }
        if navigator.advance(&grid, robot, Budget::Expansions(2000))? {
            robot = navigator.next_step(&grid, robot)?.unwrap_or(robot);
        }

        for (number, unit) in units.iter_mut().enumerate() {
            let Some(next) = unit.path.pop_front() else { continue };
            if grid.steps(unit.cell).any(|(_, cell, _)| cell == next) {
                unit.cell = next;
            } else {
                unit.path.clear();
                waiting.push_back(order((number, unit)));
            }
        }
    }
    println!("{} units and the robot arrived after {frame} frames", units.len());
    Ok(())
}
