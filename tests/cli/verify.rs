//! `npuzzle verify`.

use crate::{EASY_EIGHT, Folder, HARD_EIGHT, run};

#[test]
fn tile_moves_are_read_when_asked_and_suggested_when_not() {
    let line = "verify --board '8 2 0/4 6 1/3 7 5' R2U2LDLDRURDLULDRULURDLU";
    run(&format!("{line} --moves tile")).exits(0).prints("solved in 24 moves");
    run(line).exits(1).prints("move 1 (R) is illegal").says("--moves tile");
}

#[test]
fn the_first_fault_is_named() {
    let verify = |moves: &str| run(&format!("verify --board '{EASY_EIGHT}' {moves}"));
    let illegal = verify("R2DRL").exits(1).out;
    assert_eq!(
        illegal,
        "move 4 (R) is illegal: the blank cannot go right on\n1 3 5\n4 2 0\n7 8 6\n"
    );
    verify("D --moves tile").exits(1).prints("move 1 (D) is illegal: no tile can go down");
    verify("RDR").exits(1).prints("not solved: after 3 moves");
    verify("''").exits(1).prints("after 0 moves");
    verify("RDX").refuses("'X'");
    verify("RD RD").refuses("as one argument");
}

#[test]
fn what_solve_writes_verifies() {
    let folder = Folder::new();
    folder.write("in.txt", format!("{HARD_EIGHT}\n{EASY_EIGHT}"));
    folder.run("solve in.txt --strategy dfs --format moves -o moves.txt").exits(0);
    folder.pipe("moves.txt", "verify in.txt").exits(0);
    folder.pipe("moves.txt", "verify in.txt -").exits(0);
    folder.pipe("moves.txt", "verify - -").refuses("both come from standard input");
}
