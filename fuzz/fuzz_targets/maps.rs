//! No text makes the map reader panic. What it reads round-trips, survives an editor, and gives jump
//! point search the lengths that uniform-cost search finds.
#![no_main]

use statewalk::grid::{Grid, JumpPointSearch};
use statewalk::{SearchStrategy, UniformCost};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let _ = Grid::from_rows(text.split('\n'));
    let grid = text.parse::<Grid>();
    let edited = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    assert_eq!(edited.parse::<Grid>().ok().as_ref(), grid.as_ref().ok());
    let Ok(grid) = grid else { return };
    assert_eq!(grid.to_string().parse().as_ref(), Ok(&grid));

    let Ok(trip) = grid.trip((0, 0), (grid.width() - 1, grid.height() - 1)) else { return };
    match (JumpPointSearch::new().solve(&trip), UniformCost::new().solve(&trip)) {
        (Ok(path), Ok(cheapest)) => {
            assert_eq!(path.verify(&trip), Ok(()));
            assert!((path.cost() - cheapest.cost()).abs() < 1e-6);
        }
        (found, expected) => assert_eq!(found, expected),
    }
});
