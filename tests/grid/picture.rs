//! Pictures of searches.

use statewalk::grid::{Grid, JumpPointSearch, Picture};

#[test]
fn a_picture_has_the_walls_the_expanded_cells_and_the_turns_of_the_path() {
    let grid = Grid::from_rows([".##.", "...."]).unwrap();
    let svg = Picture::of_search(&grid.trip((0, 0), (3, 0)).unwrap(), JumpPointSearch::new());
    let svg = svg.to_string();
    let parts = [
        r#"viewBox="0 0 4 2""#,
        r#"opacity="1" d="M1 0.5h2""#,
        r#"opacity="0.5" d="M0 0.5h1M0 1.5h1M3 1.5h1""#,
        r#"points="0,0 0,1 3,1 3,0""#,
    ];
    assert!(parts.iter().all(|part| svg.contains(part)), "{svg}");
}

#[test]
fn a_trip_without_a_path_still_shows_its_ends_and_its_terrain() {
    let mut grid = Grid::from_rows([".#."]).unwrap();
    grid.set_cost((0, 0), 0.0).unwrap();
    grid.set_cost((2, 0), 2.0).unwrap();
    let picture = Picture::of_search(&grid.trip((0, 0), (2, 0)).unwrap(), JumpPointSearch::new());
    let svg = picture.expanded([(7, 7)]).to_string();
    assert_eq!((svg.matches("<circle").count(), svg.matches("<path").count()), (2, 3), "{svg}");
    assert!(svg.contains(r#""0.6" d="M0 0.5h1""#) && svg.contains(r#""0.3" d="M2 0.5h1""#));
}
