//! What can be reached, held to a plain flood.

use std::thread;

use statewalk::grid::{Cell, Grid, JumpPointSearch, Octile};
use statewalk::{AStar, Search, SearchError, SearchStrategy};

use crate::{MOVEMENTS, Random};

fn flood(grid: &Grid, start: Cell) -> Vec<Cell> {
    let index = |(x, y): Cell| (y * grid.width() + x) as usize;
    let mut is_seen = vec![false; index((0, grid.height()))];
    is_seen[index(start)] = true;
    let (mut cells, mut done) = (vec![start], 0);
    while let Some(&cell) = cells.get(done) {
        let next = grid.steps(cell).map(|step| step.1);
        cells.extend(next.filter(|&next| !std::mem::replace(&mut is_seen[index(next)], true)));
        done += 1;
    }
    cells
}

fn assert_matches_a_flood(grid: &Grid, start: Cell, targets: &[Cell]) {
    let region = flood(grid, start);
    for &target in targets {
        let distance = |&(x, y): &Cell| x.abs_diff(target.0).pow(2) + y.abs_diff(target.1).pow(2);
        let case = || format!("{start:?} to {target:?} on {grid:?}\n{grid}");
        assert_eq!(grid.is_reachable(start, target), region.contains(&target), "{}", case());
        let nearest = grid.nearest_reachable(start, target).unwrap();
        assert!(region.contains(&nearest), "{}", case());
        assert_eq!(Some(distance(&nearest)), region.iter().map(distance).min(), "{}", case());
    }
}

#[test]
fn reachable_and_nearest_cells_stay_right_through_edits_and_changes_of_movement() {
    let mut random = Random(4);
    for case in 0..80 {
        // Near these shares of walls, regions wind through many chunks.
        let percent = random.pick(&[39, 58]);
        let mut grid = match case % 4 {
            0 => Grid::new(170, 120, |it| it == (0, 0) || random.below(100) >= percent).unwrap(),
            _ => random.grid(),
        };
        for _ in 0..12 {
            let targets = [(); 4].map(|()| random.cell(&grid));
            assert_matches_a_flood(&grid, random.free_cell(&grid), &targets);
            match random.below(4) {
                0 => grid.set_movement(random.pick(&MOVEMENTS)),
                _ => random.edit(&mut grid),
            }
        }
    }
}

#[test]
fn each_edit_around_the_corner_of_four_chunks_is_seen() {
    let mut random = Random(5);
    for movement in MOVEMENTS {
        let mut grid = Grid::new(60, 60, |_| false).unwrap();
        grid.set_movement(movement);
        let cells = Vec::from_iter((54..58).flat_map(|x| (54..58).map(move |y| (x, y))));
        for _ in 0..400 {
            let cell = random.pick(&cells);
            if grid.is_free(cell) { grid.block(cell) } else { grid.unblock(cell) }.unwrap();
            let start = random.pick(&cells);
            if grid.is_free(start) {
                assert_matches_a_flood(&grid, start, &cells);
            }
        }
    }
}

#[test]
fn a_goal_behind_a_closed_door_is_refused_without_an_expansion() {
    let mut grid = Grid::new(200, 200, |(x, y)| x != 100 || y == 7).unwrap();
    assert!(grid.is_reachable((0, 0), (199, 199)));
    grid.block((100, 7)).unwrap();
    let report = Search::new(&grid.trip((0, 0), (199, 199)).unwrap()).run(AStar::new(Octile));
    assert_eq!((report.result, report.stats.expanded), (Err(SearchError::NoSolution), 0));
    assert_eq!(grid.nearest_reachable((0, 0), (199, 199)), Ok((99, 199)));
    // Of a wall's equally near sides, the unit's own is chosen.
    grid.unblock((100, 7)).unwrap();
    assert_eq!(grid.nearest_reachable((150, 50), (100, 50)), Ok((101, 50)));
}

#[test]
fn threads_share_a_grid() {
    let grid = &Grid::new(150, 150, |(x, _)| x != 100).unwrap();
    let length = |x| JumpPointSearch::new().solve(&grid.trip((0, 0), (x, 0)).unwrap()).ok();
    let lengths = thread::scope(|scope| {
        [60, 99, 120].map(|x| scope.spawn(move || length(x))).map(|it| it.join().unwrap())
    });
    assert_eq!(lengths.map(|path| Some(path?.cost())), [Some(60.0), Some(99.0), None]);
}
