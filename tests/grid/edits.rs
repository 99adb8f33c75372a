//! Every kind of query after random edits, held to a plain Dijkstra.

use std::thread;

use pathfinding::prelude::dijkstra_all;
use statewalk::grid::{Cell, Grid, Manhattan, Movement, Navigator, Octile, Path, PathSearch};
use statewalk::{Budget, Heuristic, Limits, SearchError, StopReason};

use crate::{MOVEMENTS, Random, is_close};

const COSTS: [&[f64]; 5] =
    [&[1.0], &[1.0, 2.0, 4.0], &[0.25, 1.0, 1.3, 9.0], &[0.0, 1.0, 2.0], &[1.0, 3.0, 1e9]];

/// The cost from each cell to `goal`, summed in whole numbers.
fn dijkstra(grid: &Grid, goal: Cell) -> impl Fn(Cell) -> Option<f64> + use<> {
    let steps =
        |&cell: &Cell| grid.steps(cell).map(|(_, next, cost)| (next, (cost * 1e15) as u128));
    let costs = dijkstra_all(&goal, steps);
    move |cell| if cell == goal { Some(0.0) } else { Some(costs.get(&cell)?.1 as f64 / 1e15) }
}

#[track_caller]
fn assert_cheapest(
    grid: &Grid,
    ends: (Cell, Cell),
    found: Result<Path, SearchError>,
    cost: Option<f64>,
) {
    let Some(cost) = cost else { return assert_eq!(found, Err(SearchError::NoSolution)) };
    let path = found.unwrap();
    path.verify(&grid.trip(ends.0, ends.1).unwrap()).unwrap();
    assert!(is_close(path.cost(), cost), "{} for {cost}, {ends:?} on {grid:?}", path.cost());
}

impl Random {
    /// Gives a small rectangle one of `costs`.
    fn paint(&mut self, grid: &mut Grid, costs: &[f64]) {
        let ((left, top), cost, side) =
            (self.cell(grid), self.pick(costs), self.pick(&[1, 1, 4, 15]));
        for y in top..grid.height().min(top + 1 + self.below(side)) {
            (left..grid.width().min(left + side))
                .for_each(|x| grid.set_cost((x, y), cost).unwrap());
        }
    }

    fn world(&mut self, case: usize) -> (Grid, &'static [f64]) {
        let (mut grid, costs) = (self.grid(), self.pick(&COSTS));
        if case.is_multiple_of(2) {
            grid.set_movement(self.pick(&MOVEMENTS));
        }
        (0..self.pick(&[0, 3, 60])).for_each(|_| self.paint(&mut grid, costs));
        (grid, costs)
    }

    fn change(&mut self, grid: &mut Grid, costs: &[f64]) {
        match self.below(21) {
            0 => grid.set_movement(self.pick(&MOVEMENTS)),
            1..=10 => self.edit(grid),
            _ => self.paint(grid, costs),
        }
    }
}

#[test]
fn every_query_agrees_with_dijkstra_after_edits() {
    let (mut random, mut prepared) = (Random(22), 0);
    for case in 0..100 {
        let (mut grid, costs) = random.world(case);
        let goal = random.free_cell(&grid);
        let mut navigator = Navigator::new(goal);
        for round in 0..8 {
            if round % 4 == 1 {
                grid.prepare(Limits::new()).unwrap();
            }
            (0..random.below(3)).for_each(|_| random.change(&mut grid, costs));
            grid.unblock(goal).unwrap();
            prepared += u32::from(grid.is_prepared());
            let (cost, all) = (dijkstra(&grid, goal), grid.distances_to(goal).unwrap());
            for start in [(); 4].map(|()| random.free_cell(&grid)) {
                let ends = (start, goal);
                assert_cheapest(&grid, ends, grid.path(start, goal), cost(start));
                assert_cheapest(&grid, ends, navigator.path_from(&grid, start), cost(start));
                let distance = all[(start.1 * grid.width() + start.0) as usize];
                assert!(cost(start).map_or(distance.is_infinite(), |it| is_close(distance, it)));
            }
            // A search that is left half done must not spoil the next.
            _ = navigator.advance(&grid, random.free_cell(&grid), Budget::Expansions(9));
        }
    }
    assert!((200..650).contains(&prepared), "{prepared}");
}

#[test]
fn a_robot_takes_only_cheapest_steps_while_the_map_changes() {
    let (mut random, mut steps) = (Random(23), 0);
    for case in 0..60 {
        let (mut grid, costs) = random.world(case);
        let (mut here, goal) = (random.free_cell(&grid), random.free_cell(&grid));
        let mut navigator = Navigator::new(goal);
        for _ in 0..20 {
            random.change(&mut grid, costs);
            [here, goal].into_iter().for_each(|cell| grid.unblock(cell).unwrap());
            let cost = dijkstra(&grid, goal);
            while navigator.advance(&grid, here, Budget::Expansions(50)) == Ok(false) {}
            let expanded = navigator.expanded();
            match navigator.next_step(&grid, here) {
                Ok(Some(next)) => {
                    let step = grid.steps(here).find(|step| step.1 == next).unwrap();
                    assert!(is_close(step.2 + cost(next).unwrap(), cost(here).unwrap()));
                    assert_eq!(navigator.expanded(), expanded);
                    (here, steps) = (next, steps + 1);
                }
                Ok(None) => assert_eq!(here, goal),
                Err(error) => assert_eq!((error, cost(here)), (SearchError::NoSolution, None)),
            }
        }
    }
    assert!(steps > 300, "{steps}");
}

#[test]
fn a_navigator_repairs_little_and_begins_again_when_it_has_lost_track() {
    let mut grid = Grid::new(100, 100, |(x, y)| x != 50 || y == 99).unwrap();
    let mut navigator = Navigator::new((99, 0));
    let path = navigator.path_from(&grid, (0, 0)).unwrap();
    let first = navigator.expanded();
    grid.block(path.states()[2]).unwrap();
    assert!(!navigator.path_from(&grid, (0, 0)).unwrap().states().contains(&path.states()[2]));
    assert!(navigator.expanded() - first < first / 10, "{first}, then {}", navigator.expanded());

    let mut other = grid.clone();
    other.unblock((50, 0)).unwrap();
    other.unblock(path.states()[2]).unwrap();
    assert_eq!(navigator.path_from(&other, (0, 0)).unwrap().cost(), 99.0);
    other.block((50, 0)).unwrap();
    (0..5000).for_each(|edit| other.set_cost((0, 99), f64::from(2 + edit % 2)).unwrap());
    assert!(is_close(navigator.path_from(&other, (0, 0)).unwrap().cost(), path.cost()));
    let error = navigator.next_step(&other, (50, 0)).unwrap_err();
    assert_eq!(error.to_string(), "the start (50, 0) is blocked by a wall");
}

#[test]
fn a_paused_search_gives_a_path_that_is_valid_after_the_edits() {
    let (mut random, mut pauses) = (Random(24), 0);
    for case in 0..300 {
        let (mut grid, costs) = random.world(case);
        let (start, goal) = (random.free_cell(&grid), random.free_cell(&grid));
        let (mut search, is_edited) = (PathSearch::new(start, goal), case % 3 > 0);
        let found = loop {
            match search.advance(&grid, Budget::Expansions(12)).transpose() {
                Some(found) => break found,
                None if is_edited => random.change(&mut grid, costs),
                None => {}
            }
            [start, goal].into_iter().for_each(|cell| grid.unblock(cell).unwrap());
            pauses += 1;
        };
        let cost = dijkstra(&grid, goal)(start);
        let cost = found.as_ref().ok().filter(|_| is_edited).map(Path::cost).or(cost);
        assert_cheapest(&grid, (start, goal), found, cost);
    }
    assert!(pauses > 500, "{pauses}");
}

#[test]
fn a_paused_search_is_served_in_a_crowd_and_avoids_new_fire() {
    let mut random = Random(26);
    let mut grid = Grid::new(200, 200, |(x, y)| x == y || random.below(9) > 0).unwrap();
    let (mut search, mut crowd) = (PathSearch::new((0, 0), (199, 150)), Vec::new());
    grid.unblock((199, 150)).unwrap();
    let cheapest = grid.path((0, 0), (199, 150)).unwrap().cost();
    // In every frame, 3% of the cells are blocked anew, which breaks any path that takes two frames.
    let path = (0..200).find_map(|_| {
        crowd.drain(..).for_each(|cell| grid.unblock(cell).unwrap());
        crowd.extend([(); 1200].map(|()| (3 + random.below(194), random.below(200))));
        crowd.retain(|&cell| grid.is_free(cell));
        crowd.iter().for_each(|&cell| grid.block(cell).unwrap());
        search.advance(&grid, Budget::Expansions(100)).unwrap()
    });
    let path = path.expect("a path");
    assert_eq!(path.verify(&grid.trip((0, 0), (199, 150)).unwrap()), Ok(()));
    assert!(path.cost() < 1.2 * cheapest);

    let (mut grid, mut search) =
        (Grid::new(5, 3, |_| true).unwrap(), PathSearch::new((0, 1), (4, 1)));
    assert_eq!(search.advance(&grid, Budget::Expansions(1)), Ok(None));
    grid.set_cost((2, 1), 1e9).unwrap();
    assert!(search.advance(&grid, Budget::Expansions(99)).unwrap().unwrap().cost() < 5.0);
}

#[test]
fn estimates_stay_consistent_around_cheap_cells() {
    let mut random = Random(25);
    for movement in MOVEMENTS {
        let mut grid = Grid::new(30, 20, |cell| cell == (0, 0) || random.below(9) > 0).unwrap();
        grid.set_movement(movement);
        for _ in 0..60 {
            grid.set_cost(random.cell(&grid), random.pick(&[0.0, 0.5, 1.0, 3.0])).unwrap();
            let goals = [random.free_cell(&grid), random.free_cell(&grid)];
            let trip = grid.trip_to_any((0, 0), goals).unwrap();
            let is_four = movement == Movement::Four;
            let h = |cell| {
                if is_four {
                    Manhattan.estimate(&trip, &cell)
                } else {
                    Octile.estimate(&trip, &cell)
                }
            };
            assert_eq!(h(goals[0]), 0.0);
            for cell in (0..600).map(|index| (index % 30, index / 30)) {
                assert!(grid.steps(cell).all(|(_, next, cost)| h(cell) <= cost + h(next) + 1e-9));
            }
        }
    }
}

#[test]
fn a_little_terrain_adds_little_work() {
    let work = |grid: &Grid| {
        let mut search = PathSearch::new((0, 0), (199, 0));
        assert!(search.advance(grid, Budget::Expansions(u64::MAX)).unwrap().is_some());
        search.stats().expanded
    };
    let plain = Grid::new(200, 200, |(x, y)| x != 100 || y == 199).unwrap();
    let mut grid = plain.clone();
    grid.set_cost((100, 5), 0.0).unwrap();
    grid.set_cost((20, 20), 5.0).unwrap();
    grid.set_cost((20, 20), 1.0).unwrap();
    assert_eq!((&grid, work(&grid)), (&plain, work(&plain)));

    grid.set_cost((20, 20), 5.0).unwrap();
    grid.set_cost((150, 90), 0.0).unwrap();
    assert!(work(&grid) < work(&plain) + 200, "{}", work(&grid));
    assert!(Octile.estimate(&grid.trip((0, 0), (199, 0)).unwrap(), &(0, 0)) > 196.0);
}

#[test]
fn preparing_obeys_limits_and_lasts_while_no_cell_is_cheaper() {
    let mut grid = Grid::new(40, 40, |(x, y)| x != 20 || y == 39).unwrap();
    assert_eq!(grid.prepare(Limits::new().memory(9999)), Err(StopReason::Memory.into()));
    assert_eq!(grid.prepare(Limits::new().expansions(99)), Err(StopReason::Expansions.into()));
    assert!(!grid.is_prepared());
    grid.prepare(Limits::new().memory(40 * 40 * 40)).unwrap();
    grid.block((20, 39)).unwrap();
    grid.unblock((20, 39)).unwrap();
    assert!(grid.is_prepared());
    grid.unblock((20, 0)).unwrap();
    assert!(!grid.is_prepared());
    grid.block((20, 0)).unwrap();
    assert!(grid.is_prepared());

    let grid = &grid;
    let cost = |x| grid.path((0, 39), (x, 39)).unwrap().cost();
    let costs = thread::scope(|scope| {
        [9, 39].map(|x| scope.spawn(move || cost(x))).map(|it| it.join().unwrap())
    });
    assert_eq!(costs, [9.0, 39.0]);
}
