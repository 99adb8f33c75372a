//! No text makes the move reader panic, and what it reads round-trips in each notation.
#![no_main]

use statewalk::npuzzle::{Board, Notation, read_moved_tiles};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let start: Board = "1 2 3/4 0 6/7 5 8".parse().unwrap();
    if let Ok(moves) = read_moved_tiles(&start, &text) {
        let tiles = format!("{:?}", start.moved_tiles(&moves).unwrap());
        assert_eq!(read_moved_tiles(&start, &tiles), Ok(moves));
    }
    let Ok(moves) = Notation::Blank.parse(&text) else { return };
    let opposites = moves.iter().map(|step| step.opposite()).collect();
    assert_eq!(Notation::Tile.parse(&text), Ok(opposites));
    for write in [Notation::format, Notation::format_counts, Notation::format_words] {
        assert_eq!(Notation::Tile.parse(&write(Notation::Tile, &moves)).as_ref(), Ok(&moves));
    }
});
