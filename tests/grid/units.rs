//! Wide units, clearance and the nearest cells, held to brute force.

use statewalk::grid::{Cell, Grid, Movement};

use crate::Random;

fn cells(width: u32, height: u32) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

#[test]
fn a_wide_unit_stands_where_all_its_cells_are_free() {
    let mut random = Random(41);
    for _ in 0..60 {
        let (mut grid, size) = (random.grid(), 1 + random.below(6));
        random.add_terrain(&mut grid);
        let mut wide = grid.for_unit(size).unwrap();
        for cell in [(); 9].map(|()| random.cell(&grid)) {
            if grid.is_free(cell) { grid.block(cell) } else { grid.unblock(cell) }.unwrap();
            grid.update_for_unit(size, &mut wide, cell).unwrap();
        }
        for (x, y) in cells(grid.width(), grid.height()) {
            let mut under = cells(size, size).map(|(dx, dy)| grid.cost((x + dx, y + dy)));
            assert_eq!(wide.cost((x, y)), under.try_fold(0.0, |most, it| Some(it?.max(most))));
        }
    }
    let grid = Grid::new(4, 4, |_| true).unwrap();
    assert_eq!(grid.for_unit(u32::MAX).unwrap().nearest_free((0, 0)), None);
    assert!(grid.for_unit(0).unwrap_err().to_string().contains("at least 1"));
}

#[test]
fn waypoints_keep_their_clearance() {
    let (mut random, mut shortened) = (Random(42), 0);
    for _ in 0..300 {
        let grid = Grid::new(16, 12, |cell| cell == (0, 0) || random.below(9) > 0).unwrap();
        let Ok(path) = grid.path(random.free_cell(&grid), random.free_cell(&grid)) else {
            continue;
        };
        let clearance = random.pick(&[0.2, 0.5]);
        let points = grid.waypoints_with_clearance(path.states(), clearance).unwrap();
        shortened += u32::from(points.len() == 2 && path.states().len() > 4);
        for (line, part) in points.windows(2).flat_map(|line| (0..=50).map(move |it| (line, it))) {
            let at = |from: u32, to: u32| f64::from(from * (50 - part) + to * part) / 50.0;
            let gap = |at: f64, wall: u32| ((at - f64::from(wall)).abs() - 0.5).max(0.0);
            let (x, y) = (at(line[0].0, line[1].0), at(line[0].1, line[1].1));
            let mut walls = cells(16, 12).filter(|&cell| !grid.is_free(cell));
            assert!(walls.all(|wall| gap(x, wall.0).hypot(gap(y, wall.1)) > clearance - 1e-6));
        }
    }
    assert!(shortened > 20, "{shortened}");
    let grid = Grid::new(3, 1, |_| true).unwrap();
    for clearance in [0.6, f64::INFINITY, -1.0, f64::NAN] {
        assert!(grid.waypoints_with_clearance(&[(0, 0), (1, 0)], clearance).is_err());
    }
}

#[test]
fn the_nearest_free_cell_is_found_from_walls_and_from_outside() {
    let mut random = Random(43);
    for _ in 0..400 {
        let rarity = random.pick(&[2, 50, 900]);
        let grid = Grid::new(37, 21, |_| random.below(rarity) == 0).unwrap();
        let (x, y) = (random.below(60), random.below(30));
        let distance = |it: Cell| it.0.abs_diff(x).pow(2) + it.1.abs_diff(y).pow(2);
        let nearest = grid.nearest_free((x, y));
        assert!(nearest.is_none_or(|cell| grid.is_free(cell)));
        let free = cells(37, 21).filter(|&cell| grid.is_free(cell));
        assert_eq!(nearest.map(distance), free.map(distance).min());
    }
}

#[test]
fn of_equally_near_cells_the_one_with_the_shortest_walk_is_chosen() {
    let mut grid = Grid::from_rows([".....", ".###.", "..#..", "####.", "....."]).unwrap();
    for movement in [Movement::Eight, Movement::Four] {
        grid.set_movement(movement);
        assert_eq!(grid.nearest_reachable((1, 4), (2, 2)), Ok((3, 2)));
    }
}
