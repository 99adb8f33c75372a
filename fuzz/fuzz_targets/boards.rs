//! No text makes the board reader panic, its entry points agree, and what it reads round-trips.
#![no_main]

use std::collections::HashSet;

use statewalk::npuzzle::{Board, Grouping, read_boards, read_puzzles, read_start_and_goal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let boards = read_boards(&text).unwrap_or_default();
    assert_eq!(text.parse::<Board>().ok().as_ref(), boards.first().filter(|_| boards.len() == 1));
    if let Ok((start, goal)) = read_start_and_goal(&text) {
        let mut pair: Vec<Board> = [start].into_iter().chain(goal).collect();
        if pair != boards {
            pair.reverse();
        }
        assert_eq!(pair, boards);
    }
    for grouping in [Grouping::Batch, Grouping::Pairs] {
        // No board is lost, and none is made up.
        let Ok(reading) = read_puzzles(&text, grouping) else { continue };
        let used = reading.puzzles.iter().flat_map(|(start, goal)| [start].into_iter().chain(goal));
        assert_eq!(used.collect::<HashSet<_>>(), boards.iter().collect());
    }
    for board in &boards {
        assert_eq!(format!("{board}").parse().as_ref(), Ok(board));
        assert_eq!(format!("{board:#}").parse().as_ref(), Ok(board));
    }
});
