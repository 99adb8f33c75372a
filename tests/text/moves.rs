//! Reading moves.

use statewalk::npuzzle::{Move, Notation};

use crate::{SOLVED, board};

#[test]
fn a_judges_tile_moves_solve_their_board() {
    let moves = Notation::Tile.parse("R2U2LDLDRURDLULDRULURDLU").unwrap();
    let end = moves.iter().try_fold(board("8 2 0/4 6 1/3 7 5"), |board, &step| board.apply(step));
    assert_eq!(end, Some(board(SOLVED)));
}

#[test]
fn move_strings() {
    use Move::{Down, Left, Right, Up};
    for text in [
        "Up, left2 -> RIGHT down",
        "上左左右下",
        "ULLRD",
        "ul2rd",
        "['U', 'L', 'L', 'R', 'D']",
        "U L2 # then\r\nＲ D01\n",
    ] {
        assert_eq!(Notation::Blank.parse(text), Ok(vec![Up, Left, Left, Right, Down]), "{text:?}");
    }
    assert_eq!(Notation::Blank.parse(""), Ok(vec![]));
    let faults = [
        ("UL\nRXD", "line 2: 'X' in \"RXD\" is no move"),
        ("2R", "'2' in \"2R\" is no move"),
        ("R0", "not from 1 to 254"),
        ("R255", "not from 1 to 254"),
        ("R99999999999999999999999", "not from 1 to 254"),
        (&"R254".repeat(1_100_000), "too many"),
    ];
    for (text, cause) in faults {
        let error = Notation::Blank.parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
