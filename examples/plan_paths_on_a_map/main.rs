//! Plans several paths on a game map, with `f64` costs, a dense index and one workspace.
//!
//! `cargo run --example plan_paths_on_a_map`

mod map;

use std::error::Error;

use map::{Cell, Map, Octile, Trip};
use statewalk::{AStar, Search, Workspace};

fn main() -> Result<(), Box<dyn Error>> {
    let map: Map = include_str!("courtyard.map").parse()?;
    // A workspace keeps the memory of one search for the next.
    let mut workspace = Workspace::new();

    // The last trip ends in a room with no door.
    for (from, to) in [((1, 1), (38, 10)), ((5, 4), (8, 8)), ((1, 10), (35, 3))] {
        let trip = Trip { map: &map, from, to };
        let report = Search::new(&trip).workspace(&mut workspace).run(AStar::new(Octile));
        print!("{from:?} to {to:?}, {} cells expanded: ", report.stats.expanded);
        match &report.result {
            Ok(path) => println!("length {:.2}", path.cost()),
            Err(error) => println!("{error}, and this comes closest"),
        }
        if let Some(path) = report.result.ok().or(report.closest) {
            draw(&map, path.states());
        }
    }
    Ok(())
}

fn draw(map: &Map, path: &[Cell]) {
    let symbol = |cell| match (path.contains(&cell), map.is_free(cell)) {
        (true, _) => 'o',
        (false, true) => ' ',
        (false, false) => '#',
    };
    for y in 0..map.height {
        println!("{}", String::from_iter((0..map.width).map(|x| symbol((x, y)))));
    }
}
