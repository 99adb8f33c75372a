//! No text makes the move reader panic, and what it reads round-trips in both notations.
#![no_main]

use statewalk::npuzzle::Notation;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Ok(moves) = Notation::Blank.parse(&text) else { return };
    let opposites = moves.iter().map(|step| step.opposite()).collect();
    assert_eq!(Notation::Tile.parse(&text), Ok(opposites));
    assert_eq!(Notation::Tile.parse(&Notation::Tile.format(&moves)), Ok(moves));
});
