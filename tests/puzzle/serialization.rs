//! The `serde` forms, which files written today rely on.

use std::fmt::Debug;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use statewalk::npuzzle::{Board, Goal, Manhattan, Move, RandomBoards};
use statewalk::{AStar, Search, SearchStrategy, Solution, Stats};

use crate::{SHAPES, board, puzzle};

#[track_caller]
fn assert_form<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, form: Value) {
    assert_eq!(serde_json::to_value(&value).unwrap(), form);
    assert_eq!(serde_json::from_str::<T>(&form.to_string()).unwrap(), value);
}

#[track_caller]
fn assert_refused<T: DeserializeOwned + Debug>(form: Value, words: &str) {
    let message = serde_json::from_value::<T>(form).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn boards_of_every_layout_have_one_form() {
    assert_form(board("4 1 2/5 0 3"), json!({"rows": 2, "cols": 3, "tiles": [4, 1, 2, 5, 0, 3]}));
    for (rows, cols) in SHAPES {
        let board = RandomBoards::new(Goal::Snail.board(rows, cols).unwrap(), 1).solvable();
        let form = json!({"rows": rows, "cols": cols, "tiles": Vec::from_iter(board.tiles())});
        assert_form(board, form);
    }
}

#[test]
fn reading_a_board_validates_it() {
    let form = |rows: u64, tiles: &[i32]| json!({"rows": rows, "cols": 2, "tiles": tiles});
    assert_refused::<Board>(form(2, &[0, 1, 1, 3]), "tile 1 appears more than once");
    assert_refused::<Board>(form(2, &[0, 1, 2, 9]), "tile 9 is out of range");
    assert_refused::<Board>(form(2, &[0, 1, 2, -3]), "-3");
    assert_refused::<Board>(form(3, &[0, 1, 2, 3]), "6 cells but only 4 tiles");
    assert_refused::<Board>(form(0, &[]), "not 0x2");
    assert_refused::<Board>(form(u64::MAX, &[0, 1]), "at most 255");
    assert_refused::<Board>(json!({"tiles": [0, 1]}), "missing field `rows`");
    assert_refused::<Board>(json!("1 2/3 0"), "rows, cols and tiles");
}

#[test]
fn moves_are_their_names() {
    assert_form(Move::ALL, json!(["up", "left", "right", "down"]));
    assert_refused::<Move>(json!("U"), "`up`, `left`, `right`, `down`");
}

#[test]
fn a_solution_is_its_states_actions_and_costs() {
    let trip = Solution::new(0, [('a', 1, 2.5), ('b', 2, 2.5)]);
    assert_form(trip, json!({"states": [0, 1, 2], "actions": ["a", "b"], "costs": [2.5, 2.5]}));
    let stay = Solution::<_, char, u8>::new(7, []);
    assert_form(stay, json!({"states": [7], "actions": [], "costs": []}));

    let puzzle = puzzle(&board("4 1 2/5 0 3"), &board("1 2 3/4 5 0"));
    let text = serde_json::to_string(&AStar::new(Manhattan).solve(&puzzle).unwrap()).unwrap();
    let solution: Solution<Board, Move, u32> = serde_json::from_str(&text).unwrap();
    assert_eq!((solution.cost(), solution.verify(&puzzle)), (5, Ok(())));
}

#[test]
fn reading_a_solution_validates_it() {
    let cases: [(usize, usize, &[i8], &str); 7] = [
        (0, 0, &[], "0 states, 0 actions and 0 costs"),
        (3, 1, &[1], "3 states, 1 actions and 1 costs"),
        (3, 2, &[1], "3 states, 2 actions and 1 costs"),
        (2, 1, &[1, 2], "2 states, 1 actions and 2 costs"),
        (2, 1, &[-1], "from 0 to -1, as it does at index 0"),
        (3, 2, &[5, 4], "from 5 to 4, as it does at index 1"),
        (3, 2, &[5, i8::MAX], "from 5 to 127"),
    ];
    for (states, actions, costs, words) in cases {
        let form = json!({"states": vec![0; states], "actions": vec![0; actions], "costs": costs});
        assert_refused::<Solution<u8, u8, i8>>(form, words);
    }
    // JSON has no infinity, but this is one as an `f32`.
    let form = json!({"states": [0, 1], "actions": [0], "costs": [[1.0, 1e300]]});
    assert_refused::<Solution<u8, u8, (f32, f32)>>(form, "to (1.0, inf)");
}

#[test]
fn statistics_are_their_fields() {
    let puzzle = puzzle(&board("1 2/0 3"), &board("1 2/3 0"));
    let mut stats = Search::new(&puzzle).run(AStar::new(Manhattan)).stats;
    (stats.peak_bytes, stats.elapsed) = (99, Duration::from_millis(1500));
    let form = json!({
        "v2": i64::MAX, "expanded": 1, "generated": 2, "estimated": 3, "reopened": 0, "iterations": 0,
        "peak_open": 2, "peak_stored": 3, "peak_bytes": 99,
        "elapsed": {"secs": 1, "nanos": 500_000_000}, "setup": {"secs": 0, "nanos": 0},
    });
    assert_form(stats, form);

    // Counters may be added, so versions on either side can read each other's.
    let other: Stats = serde_json::from_value(json!({"expanded": 4, "newer": 5})).unwrap();
    assert_eq!((other.expanded, other.generated), (4, 0));
}

#[test]
fn released_statistics_read_without_field_names() {
    // Version 0.2.0 wrote these bytes for a `Stats`, the same again and the number 42. Reading one
    // value too many would take it from the next item.
    let released =
        [1, 200, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1, 200, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 42];
    let mut stats: Stats = serde_json::from_value(json!({
        "expanded": 1, "generated": 200, "reopened": 3, "iterations": 4,
        "peak_open": 5, "peak_stored": 6, "peak_bytes": 7,
        "elapsed": {"secs": 8, "nanos": 9}, "setup": {"secs": 10, "nanos": 11},
    }))
    .unwrap();
    assert_eq!((stats.generated, stats.estimated, stats.setup), (200, 0, Duration::new(10, 11)));
    assert_eq!(postcard::from_bytes(&released), Ok((stats, stats, 42_u8)));

    stats.estimated = 77;
    let current = [&[255; 8][..], &[127], &released[..12], &[77]].concat();
    assert_eq!(postcard::to_allocvec(&stats).unwrap(), current);
    assert_eq!(postcard::from_bytes(&current.repeat(2)), Ok((stats, stats)));
    assert!(postcard::from_bytes::<Stats>(&current[..current.len() - 1]).is_err());
}
