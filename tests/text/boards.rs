//! Reading and writing boards.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statewalk::npuzzle::{
    Board, Goal, Grouping, Move, Notation, read_boards, read_moved_tiles, read_puzzles,
    read_start_and_goal,
};

use crate::{EIGHT, SOLVED, board};

const WIDE: &str = "1 2 3 4 5 6 7 8/9 10 11 12 13 14 0 15";

#[test]
fn every_form_gives_the_clean_board() {
    let forms = [
        "1 2 3\r\n4 0 6\r\n7 5 8\r\n\u{1a}",
        "1 2 3\r4 0 6\r7 5 8",
        "1\t2\t3\n4\t\t6\n7\t5\t8",
        "1,\t2,\t3\n4,\t,\t6\n7,\t5,\t8",
        "1\u{a0}2\u{a0}3\n4 _ 6\n7 5 8",
        "1 2 3 | 4 * 6 | 7 5 8",
        "1;2;3;4;X;6;7;5;8",
        "1,2,3;4,,6;7,5,8",
        "1,2,3,4,,6,7,5,8",
        "3,,\n1,2,3\n\n4,,6\n7,5,8\n,,",
        "1.0,2.0,3.0\n4.0,,6.0\n7.0,5.0,8.0",
        "1E+00,2E+00,3E+00\n4E+00,0E+00,6E+00\n7E+00,5E+00,8E+00",
        "2026-01-31\nDue: 12/25/2026\n7: 123/406/758",
        "V1,V2,V3\n1,2,3\n4,\"\",6\n7,5,8",
        "[1][2][3]\n[4][ ][6]\n[7][5][8]",
        "┌─┬─┬─┐\n│1│2│3│\n├─┼─┼─┤\n│4│ │6│\n├─┼─┼─┤\n│7│5│8│\n└─┴─┴─┘",
        "((1, 2, 3), (4, −1, 6), (7, 5, 8))",
        "[['1', '2', '3'], ['4', ' ', '6'], ['7', '5', '8']]",
        "array([[1, 2, 3],\n       [4, 0, 6],\n       [7, 5, 8]], dtype=uint8)",
        "int board[3][3] = {{1, 2, 3}, {4, 0, 6}, {7, 5, 8}};",
        "let tiles = vec![1, 2, 3, 4, 0, 6, 7, 5, 8];",
        "{\"id\": 7, \"tiles\": [1, 2, 3, 4, 0, 6, 7, 5, 8], \"moves\": 2}",
        "```text\n1 2 3\n4 . 6\n7 5 8\n```",
        "1、2、3\n4、0、6\n7、5、8",
        "123 4x6 758",
        "3\n123\n406\n758",
        "1234x6758",
        "123 4b6 758",
        "1234B6758",
        "1 2 3\n4 B 6\n7 5 8",
        "1\n2\n3\n4\nb\n6\n7\n5\n8",
        // Letters that are neither a blank nor a board.
        "B\n(b)\n1 b) warm-up\nPart B\nB: 123406758",
        "a,b,c\n1,2,3\n4,,6\n7,5,8",
        "A,B,C,D,E,F,G,H,I\n1,2,3,4,0,6,7,5,8",
        "A bad idea.\nFig. B\nThe quick brown fox jumps over the lazy dog.\n123406758",
        "3 x 3\n1 2 3\n4 0 6\n7 5 8",
        "Size: 3×3\n1\n2\n3\n4\n-\n6\n7\n5\n8",
        "=== Puzzle 1 (3x3) ===\nRow 1: 1 2 3\nRow 2: 4 0 6\nRow 3: 7 5 8\nTime: 0.5 s",
        "1. Start: 1 2 3 4 0 6 7 5 8\nGoal reached in 2 moves",
        "Pr\u{fffd}fung\n1 2 3\n4 0 6\n7 5 8",
        // Remarks.
        "1 2 3 top row\n4 0 6 <- the blank\n7 5 8 (2 moves to go)",
        "{1, 2, 3}, // 1st row\n{4, 0, 6}, /* middle */\n{7, 5, 8}",
        "1,2,3,first try\n4,,6,\n7,5,8,第三行",
        "123406758 - an easy one",
        "1 2 3第一行\n4 0 6\n7 5 8（最后）",
        "1. 2. 3. top\n4. 0. 6.\n7. 5. 8. the last row",
        "1. 8 puzzle example\n123406758",
        "8 puzzle, part 2\n8 - puzzle\n1) 8 puzzle example\n1/5/26 my lab notes\n123406758",
        // Everyday words that label nothing.
        "Final exam\nSource: textbook\nSolved: no\n123406758\nEND",
        // The number of cells as the blank.
        "1 2 3\n4 9 6\n7 5 8",
        "1,2,3,4,9,6,7,5,8,",
        "3\n1\n2\n3\n4\n9\n6\n7\n5\n8",
        // A gap.
        "1 2 3\n4   6\n7 5 8",
        "Start: 1  2  3\n       4     6\n       7  5  8",
        "| 1 2 3 |\n| 4   6 |\n| 7 5 8 |",
        // Two numbers as the size.
        "3 3\n1 2 3\n4   6\n7 5 8",
        "3,3,\n1,2,3\n4,,6\n7,5,8",
        "3 3\nStart:\n1 2 3 4 0 6 7 5 8",
        // A number after the board.
        "1 2 3\n4 0 6\n7 5 8\n9",
        "123406758\n\n0",
        // Dashes.
        "2026-01-31\nLab 2-1\n1-2-3\n4-x-6\n7-5-8 (the last row)",
        "Start: 1–2–3–4–0–6–7–5–8",
        "1 - 2 - 3\n4 - 0 - 6\n7 - 5 - 8",
        "123-406-758",
        "Date: 12-25-26\n123\n4-6\n758",
    ];
    for text in forms {
        assert_eq!(text.parse(), Ok(board(EIGHT)), "{text:?}");
        assert_eq!(read_start_and_goal(text), Ok((board(EIGHT), None)), "{text:?}");
    }
}

#[test]
fn shapes_and_batches() {
    let pretty = serde_json::json!([[1, 2, 3, 4, 5, 6, 7, 8], [9, 10, 11, 12, 13, 14, 0, 15]]);
    let cases: &[(&str, &[&str])] = &[
        (&format!("{pretty:#}"), &[WIDE]),
        ("2x8: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15", &[WIDE]),
        ("2x3\n145\n678", &["2 0 3/1 4 5/6 7 8"]),
        ("Start: 7 8 6/\n1 2 3/\n4 5 0", &["7 8 6/1 2 3/4 5 0"]),
        ("1,2,3,4,5,6,7,8,", &[SOLVED]),
        ("1,2,3\n4,5,6\n7,8,", &[SOLVED]),
        ("1,2,3\n4,,6\n7,5,8\n1,2,3\n4,5,6\n7,8,0", &[EIGHT, SOLVED]),
        ("1,2,3,4,,6,7,5,8\n1,2,3,4,5,6,7,8,", &[EIGHT, SOLVED]),
        ("1,2,3\n4,,6\n7,5,8\n,,\n1,,\n3,2,", &[EIGHT, "1 0/3 2"]),
        ("1 2 3\n4 5 0\n\n1 2 3\n4 0 6\n7 5 8", &["1 2 3/4 5 0", EIGHT]),
        ("3\n1 2 3\n4 0 6\n7 5 8\n2\n1 0\n3 2", &[EIGHT, "1 0/3 2"]),
        ("2\n3\n1 2 3\n4 0 6\n7 5 8\n2\n1 0\n3 2", &[EIGHT, "1 0/3 2"]),
        ("2\n123406758\n123/456/780", &[EIGHT, SOLVED]),
        ("Goal: 123456780\nStart: 123406758", &[SOLVED, EIGHT]),
        ("1 2 3\n4 9 6\n7 5 8\n1 2 3\n4 5 6\n7 8 9", &[EIGHT, SOLVED]),
        ("1 2 3\n4   6\n7 5 8\n1 2 3\n4 5 6\n7 8  ", &[EIGHT, SOLVED]),
        ("    1  2  3\n 4  5  6  7\n 8  9 10 11", &["0 1 2 3/4 5 6 7/8 9 10 11"]),
        ("2 3\n1 2 3\n4 5 0\n3 3\n123406758", &["1 2 3/4 5 0", EIGHT]),
        ("2 2\n1 2\n0 3", &["1 2/0 3"]),
        ("3 2\n0 1\n4 5\n2 3", &["0 1/4 5/2 3"]),
        ("3 2\n0 1\n4 5\n2 3\n0 1\n4 5", &["3 2/0 1/4 5", "2 3/0 1/4 5"]),
        ("1 0\n2 3\n1 2 3\n4 5 0", &["1 0/2 3", "1 2 3/4 5 0"]),
        ("1 2 3\n4 5 0\n21", &["1 2 3/4 5 0"]),
        ("1-2\n3-0", &["1 2/3 0"]),
    ];
    for (text, boards) in cases {
        let expected = boards.iter().map(|rows| board(rows)).collect();
        assert_eq!(read_boards(text), Ok(expected), "{text:?}");
    }
}

#[test]
fn labels_give_the_order() {
    let texts = [
        "123406758\n123456780",
        "123406758\ngoal: 123456780",
        "Target state\n123456780\nInitial state\n123406758",
        "This is the goal to reach\n123456780\nAnd here is where we start\n123406758",
        "目標：123456780\n初始：123406758",
        "goal([1,2,3,4,5,6,7,8,0])\nstart([1,2,3,4,0,6,7,5,8])",
        "{\"goal\": [[1,2,3],[4,5,6],[7,8,0]], \"start\": [[1,2,3],[4,0,6],[7,5,8]]}",
        "Sg\n123456780\nS0\n123406758",
        "S_g = 123456780\nS_0 = 123406758",
        "endState = 123456780\nbeginState = 123406758",
        "FINALBOARD: 123456780\nINIT_BOARD: 123406758",
        "Solved\n123456780\nUnsolved\n123406758",
        "The final arrangement\n123456780\nThe source arrangement\n123406758",
        "最终状态\n123456780\n起始状态\n123406758",
        "终止状态\n123456780\n初始状态\n123406758",
        "结束：123456780\n开始：123406758",
        "3 1 2 3 4 0 6 7 5 8 1 2 3 4 5 6 7 8 0",
        "3x3 123406758 123456780",
        "123456780 (goal)\n123406758 (start)",
        "1 2 3\n4 5 6 <- target\n7 8 0\n1 2 3\n4 0 6 <- start\n7 5 8",
        "Final exam\n123406758\n123456780",
        "Final exam\n123406758\nGoal: 123456780",
        "Legend: 123406758\nResource: 123456780",
        "Goal:\n3\n1 2 3\n4 5 6\n7 8 0\nStart:\n3\n1 2 3\n4 0 6\n7 5 8",
    ];
    for text in texts {
        assert_eq!(read_start_and_goal(text), Ok((board(EIGHT), Some(board(SOLVED)))), "{text:?}");
    }
}

/// Reads a text in which `A`, `B` and `G` stand for boards, and writes the puzzles and notes so too.
fn puzzles(text: &str, grouping: Grouping) -> String {
    let boards = [("A", "123406758"), ("B", "123450786"), ("G", "123456780")];
    let text = boards.iter().fold(text.to_owned(), |text, (name, tiles)| text.replace(name, tiles));
    let name = |found: &Board| {
        boards.iter().find(|(_, tiles)| tiles.parse().as_ref() == Ok(found)).unwrap().0
    };
    match read_puzzles(&text, grouping) {
        Ok(reading) => {
            let puzzles = reading.puzzles.iter();
            let puzzles =
                puzzles.map(|(start, goal)| [name(start), goal.as_ref().map_or("", name)].concat());
            let notes = reading.notes.iter().map(|note| format!("({note})"));
            puzzles.chain(notes).collect::<Vec<_>>().join(" ")
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn starts_get_their_goals_and_each_guess_gets_a_note() {
    use Grouping::{Batch, Pairs, Single};
    let in_order =
        "(the first board (line 2) is taken as the start, and the second (line 3) as the goal)";
    let cases = [
        (Single, "start: A\nG", "AG"),
        (Single, "mine\nA\nyours: G", &format!("AG {in_order}")),
        (Single, "2\nA\nB", &format!("AB {in_order} (the 2 on line 1 may count two cases)")),
        (Single, "A\n4", "A (the number on line 2 follows the last board, and is skipped)"),
        (Batch, "2\nA\nB", "A B"),
        (Batch, "A\nB", "A B (every board is taken as a start)"),
        (Batch, "start: A\nstart: B", "A B"),
        (Batch, "begin\nA\nend\nbegin\nB\nend\nbegin\nA\nend", "A B A"),
        (Batch, "A\nend: G", "AG"),
        (Batch, "A\nSg\nG", "AG"),
        (Single, "s_g\nG\ns_0\nA", "AG"),
        (Batch, "A\nThe goal state\nG", "AG"),
        (Batch, "Puzzle 1\nA\ngoal 1\nG\nPuzzle 2\nB\ngoal 2\nA", "AG BA"),
        (Batch, "A\nfinal\nG\nB\nfinal\nA", "AG BA"),
        (Batch, "start 1\nA\ngoal 1\nG\ngoal 2\nA\nstart 2\nB", "AG BA"),
        (Batch, "2\nA\nG\nB\nA", "AG BA"),
        (Batch, "1\nA\nG", "AG"),
        (Single, "3 A G", "AG"),
        (Batch, "3 A G", "AG"),
        (Batch, "2\n3 A G\n3,B,A", "AG BA"),
        (Batch, "A\n结束状态\nG", "AG"),
        (Batch, "3\nA\nG\nB\nG\nA\nB", "A G B G A B (every board is taken as a start)"),
        (Pairs, "3\nA\nG\nB\nG\nA\nB", "AG BG AB"),
        (
            Batch,
            "A\nB\ngoal: G",
            "AG BG (the board on line 3 is taken as the goal of all the others)",
        ),
        (
            Batch,
            "goal: G\nstarts:\nA\nB",
            "AG BG (the board on line 1 is taken as the goal of all the others)",
        ),
    ];
    for (grouping, text, expected) in cases {
        assert_eq!(puzzles(text, grouping), expected, "{text:?}");
    }
    let doubts = [
        (Batch, "A\ngoal reached in 2 moves\nB\nA", "A B A (line 2 may label a goal"),
        (Batch, "starts:\nA\nB\ngoals:\nG\nG", "line 4: it is not clear whose goal"),
        (Batch, "A\ngoal: G\nB\nB\nA\ngoal: G", "line 3: the boards are starts and goals in turn"),
        (Batch, "A\nend\nB\nend\nA\nend", "A B A (line 2 may label a goal"),
        (Batch, "A\nno. 1 \u{fffd}\u{fffd}\nG", "A G (line 2 may label a goal"),
        (Batch, "A\nĿ\u{fffd}\u{fffd}״̬\nG", "line 2: the line cannot be read"),
        (Batch, "A\nG \u{fffd}l\u{fffd}A", "line 2: the line cannot be read"),
        (Single, "Sg\nG\nA", "line 1: the goal seems to come first"),
        (Batch, "goal: G\nA", "line 1: the goal seems to come first"),
        (Batch, "goal: G", "line 1: the only board is labelled as the goal"),
        (Pairs, "A\nG\nB", "line 3: the boards are starts and goals in turn"),
        (Pairs, "A\n1 2/3 0", "line 2: the goal is 2x2"),
    ];
    for (grouping, text, expected) in doubts {
        let found = puzzles(text, grouping);
        assert!(found.starts_with(expected), "{text:?}: {found}");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        // Without its last row, each of these is a valid 2x3 board.
        ("1 2 3\n4 5 0\n7 8 g", 3, "stray word \"g\""),
        ("1 2 3\n4 5 0\n7 8 b", 3, "second blank"),
        ("1 2 3\n4 5 0\n7.8.6", 3, "stray word"),
        ("1,2,3\n4,5,0\n#REF!,8,6", 3, "spreadsheet error #REF!"),
        ("1,2,3\n4,5,0\nNaN,NaN,6", 3, "stray word \"NaN\""),
        ("1 2 3\n4 5 0\nthe last row is 7 8 6", 3, "may be a row"),
        ("Initial state is 6 7 8\n1 2 3\n4 0 5", 1, "may be a row"),
        ("(1) (2) (3)\n(4) (0) (5)\n(6) (7) (8) my last row here", 3, "may be a row"),
        ("1 2 3\n4 5 0\n7/8/6 my last row", 3, "may be a row"),
        ("1 2 3\n4 5 0\n786 my last row", 3, "may be a row"),
        ("123456708\nGoal state is snail", 2, "no board follows the goal label"),
        ("S0: 123456708\nSg: snail", 2, "no board follows the goal label"),
        ("1 2 3\n4 5 0\n7 8", 3, "short row"),
        ("1 2 3\n4 5 0\n7", 3, "short row"),
        ("1 2 3\n4 5 0\n786", 3, "short row"),
        ("1 2 3\n4 5 0\n7 8 6 9", 3, "long row"),
        ("3\n1 2 3\n4 5 0", 1, "neither the size nor the number"),
        ("1 2 3\r\n4 6\r\n7 5 8", 2, "blank is left out, write 0"),
        ("1 2 3\r4  6\r7 5 8", 2, "short row"),
        ("1 2 3\n4   6\n7 0 8", 2, "short row"),
        ("1 2 3\n4 5 0\n7 8 and six", 3, "short row"),
        ("1 2 3\n4 5 0\n7 8 6x is wrong", 3, "stray word"),
        ("123406758 becomes 123456780", 1, "stray word"),
        ("15 16 homework sheet\n1 2 3\n4 5 0", 1, "if line 1 is a title, start it with #"),
        ("1 2\n3 0\n5", 3, "short row"),
        ("123406758\n12345678", 2, "short row"),
        ("1 2 3\n4 9 6\n7 5 5", 3, "tile 5 is repeated"),
        ("1 1 2\n2 3 3\n4 4 0", 1, "tile 1 is repeated"),
        ("1-2-3\n4-0-6\n7-5-5", 3, "tile 5 is repeated"),
        ("1 2 3\n4 5 5\n7 - 8", 2, "tile 5 is repeated"),
        ("final: 123456780\n123406758", 1, "goal seems to come first"),
        ("final_state = 123456780", 1, "only board is labelled as the goal"),
        ("1 2 3 4 5 6 7 8", 1, "no blank; write 0"),
        ("1,2,3\n4,5,6\n7,8", 3, "short row"),
        ("|1|2|3|\n|4|5|6|\n|7|8|", 3, "short row"),
        ("1,2,3\n4,,6\n7,,8", 3, "second blank"),
        ("1 2 3 4\n5 6 0 8\n9 10 0 11\n13 14 15 12", 3, "second blank, and 7 is missing"),
        ("1 2 3\n\n4 0 6\n\n7 5 5", 5, "tile 5 is repeated"),
        ("1 2 3\n4 0 6\n7 5 8\n\n1 2 3\n4 9 6\n7 5 8", 6, "no blank"),
        ("1 2 3\n4 0 6\n7 5 8\n1 2 3\n4 5 0", 4, "boards of one height"),
        ("1 2\n0 65539", 2, "tile 65539 is too large"),
        ("1234567891011121314150", 1, "put spaces between the tiles"),
        ("1. 123406758\n2. 123456780", 1, "end it with a colon"),
        ("1230", 1, "put spaces between the tiles"),
        ("1\x002\0 \0", 1, "UTF-8"),
        ("4 4\n1 2 3\n4 0 6\n7 5 8", 2, "the size says 4x4"),
        ("1 2\n3 3\n5 0", 2, "tile 3 is repeated"),
        ("2 3\n1 1\n5 0", 2, "tile 1 is repeated"),
        ("300x300\n1 0", 1, "at most 255"),
        ("3x3 1 2 3 4 0 6 7 5 8", 1, "a line of its own"),
        ("123406758\n2x3", 2, "no board follows the size"),
        ("123406758\nGoal: 12345678", 2, "put spaces between the tiles"),
        ("123406758\ngoal snail", 2, "no board follows the goal label"),
        ("Goal: snail\nStart: 123406758", 1, "no board follows the goal label"),
        ("Goal: 123456780", 1, "only board is labelled as the goal"),
        ("Start: 123406758\nStart: 123456780", 2, "same label"),
        ("123456780\nStart: 123406758", 1, "goal seems to come first"),
        ("\u{fffd}: 123456780\n\u{fffd}: 123406758", 1, "UTF-8"),
        ("no. \u{fffd}: 123456780\nno. \u{fffd}: 123406758", 2, "UTF-8"),
        ("8\n-1\n1 2 3\n4 0 6\n7 5 8", 1, "to skip lines 1 to 2, start each with #"),
        ("8\n5\n1 2 3\n4 0 6\n7 5 8", 1, "to skip lines 1 to 2, start each with #"),
        ("8\n5\n7\n123406758", 1, "to skip lines 1 to 3, start each with #"),
        ("8\n1 2 3\n4 0 6\n7 5 8", 1, "to skip line 1, start it with #"),
        ("3 1 2 3 4 0 6 7 5 8 1 2 3 4 5 6 7 7 0", 1, "tile 7 is repeated"),
        ("123406758\n1 2/3 0", 2, "the goal is 2x2, but the start is 3x3"),
        ("123406758\n123456780\n123456708", 3, "found 3 boards"),
    ];
    for (text, line, cause) in cases {
        let error = read_start_and_goal(text).expect_err(text);
        assert!(error.to_string().contains(cause), "{text:?}: {error}");
        assert_eq!(error.line(), Some(line), "{text:?}: {error}");
    }
    let error = "123406758\n123456780".parse::<Board>().unwrap_err();
    assert_eq!(error.to_string(), "line 2: expected one board, but found 2 boards");
}

#[test]
fn a_board_in_letters_is_never_skipped() {
    let boards = [
        "ABCDEF.HIJGLMNKO",
        "4 ABCDEFGHIJ.LMNKO",
        "4: ABCDEFGHIJ.LMNKO",
        "ABCDEF.HIJGLMNKO: 4",
        "The next board is abcdef_hijglmnko",
        "ABCDEF.HIJGLMNKK",
        "ABCDEF HIJGLMNKO",
        "ABCD/EF.H/IJGL/MNKO",
        "Second board\nABCD\nEF.H\nIJGL\nMNKO",
        "A B C\nD _ F\nG E H",
        "A,B,C\nD,,F\nG,E,H",
        "[[A, B, C], [D, 0, F], [G, E, H]]",
        "ABCDEFGHIJKLMNOPQRS.UVWXT",
        "123456789ABCDE0F",
        "AB.C",
    ];
    for board in boards {
        let error = read_boards(&format!("123406758\n{board}\n123456780")).expect_err(board);
        assert!(error.to_string().contains("in letters"), "{board:?}: {error}");
    }
}

#[test]
#[ignore = "slow"]
fn limits_are_exact() {
    for (rows, cols) in [(255, 255), (255, 3), (1, 255), (255, 1), (1, 2), (2, 1)] {
        let board = Goal::Snail.board(rows, cols).unwrap();
        assert_eq!(board.to_string().parse(), Ok(board));
    }
    let cause = |text: String| read_boards(&text).unwrap_err().to_string();
    let column = (0..256).map(|row| format!("{} {}\n", 2 * row, 2 * row + 1));
    assert!(cause(column.collect()).contains("256x2 is too large"));
    assert!(cause("1 ".repeat(1 << 20)).contains("the row is too long"));
    assert!(cause(" ".repeat((64 << 20) + 1)).contains("64 MiB"));
}

/// Quadratic work on any of these would take hours, so the test need not watch a clock.
#[test]
#[ignore = "slow"]
fn long_texts_are_read_in_linear_time() {
    const COPIES: usize = 40_000;
    let boards = ["1 2/3 0/", "1,2\n\n3,\n\n", "123\n456\n780\n", "2\n1 2\n3 0\n", "a:1 2 3 0;"];
    for unit in boards {
        let boards = read_boards(&unit.repeat(COPIES)).map(|boards| boards.len());
        assert_eq!(boards, Ok(COPIES), "{unit:?}");
    }
    for unit in ["[", "a(", ":", "1\n", "1\n\n", "0 1\n", "start=", "120\n", "9", "x ", "2x2\n"] {
        assert!(read_boards(&unit.repeat(5 * COPIES)).is_err(), "{unit:?}");
    }
}

fn board_of(rows: usize, cols: usize) -> impl Strategy<Value = Board> {
    let tiles: Vec<u16> = (0..(rows * cols) as u16).collect();
    Just(tiles).prop_shuffle().prop_map(move |tiles| Board::new(rows, cols, tiles).unwrap())
}

/// Tall boards have rows such as `120 345 678`, which look like a 3x3 board.
fn any_board() -> impl Strategy<Value = Board> {
    let shape = prop_oneof![9 => (1..7usize, 1..7usize), 1 => (100..=255usize, 1..4usize)];
    let shape = shape.prop_filter("one cell", |&shape| shape != (1, 1));
    shape.prop_flat_map(|(rows, cols)| board_of(rows, cols))
}

fn batch() -> impl Strategy<Value = Vec<Board>> {
    (2..6usize, 2..6usize)
        .prop_flat_map(|(rows, cols)| prop::collection::vec(board_of(rows, cols), 1..4))
}

/// Pieces that the reader treats specially, so that random texts get past its first checks.
fn any_text() -> impl Strategy<Value = String> {
    let pieces = "0|1|2|3|4|-1|x|120|2x3|2x2|7.|123456780|65536|1 2|3 0| |\t|\n|\n\n|\r|,|;|/|[|]|(|:|#|goal|start|end|-|3 3|//|é|１|R|u2";
    let pieces: Vec<&str> = pieces.split('|').chain(["|"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn boards_round_trip(board in any_board()) {
        prop_assert_eq!(format!("{board}").parse(), Ok(board.clone()));
        prop_assert_eq!(format!("{board:#}").parse(), Ok(board));
    }

    #[test]
    fn batches_are_read_in_every_style(
        boards in batch(),
        (between, blank) in prop::sample::select(vec![
            (" ", "0"), ("  ", "x"), (" ", "-"), (", ", "-1"), (",", ""), (";", ""), ("\t", ""), (" | ", " "),
        ]),
        margin in any::<bool>(),
        row_end in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n", " # note\n", "\n-----\n"]),
        board_end in prop::sample::select(vec!["", "\n", "Case 7\n"]),
    ) {
        let margin = if margin { between } else { "" };
        let mut text = String::new();
        for board in &boards {
            let name = |tile: u16| if tile == 0 { blank.to_owned() } else { tile.to_string() };
            for row in board.tiles().map(name).collect::<Vec<_>>().chunks(board.cols()) {
                text += &format!("{margin}{}{margin}{row_end}", row.join(between));
            }
            text += board_end;
        }
        prop_assert_eq!(read_boards(&text), Ok(boards), "{:?}", text);
    }

    #[test]
    fn one_wrong_tile_is_never_read(
        boards in batch(),
        place in any::<prop::sample::Index>(),
        typo in prop::sample::select(vec!["", "0", "1", "2", "5", "99", "o", "1O", "3.5", "-2", "1 1"]),
    ) {
        let mut tiles: Vec<String> = boards.iter().flat_map(Board::tiles).map(|tile| tile.to_string()).collect();
        let place = place.index(tiles.len());
        prop_assume!(tiles[place] != typo);
        tiles[place] = typo.to_owned();
        let text: String = tiles.chunks(boards[0].cols()).map(|row| row.join(" ") + "\n").collect();
        prop_assert!(read_boards(&text).is_err(), "{:?}", text);
    }

    #[test]
    fn moves_round_trip(moves in prop::collection::vec(prop::sample::select(Move::ALL.to_vec()), 0..30)) {
        for notation in [Notation::Blank, Notation::Tile] {
            for write in [Notation::format, Notation::format_counts, Notation::format_words] {
                prop_assert_eq!(notation.parse(&write(notation, &moves)), Ok(moves.clone()));
            }
        }
        let start = Goal::Snail.board(9, 9).unwrap();
        if let Ok(tiles) = start.moved_tiles(&moves) {
            prop_assert_eq!(read_moved_tiles(&start, &format!("{tiles:?}")), Ok(moves));
        }
    }

    #[test]
    fn any_text_gets_boards_or_a_line_that_exists(text in prop_oneof![9 => any_text(), 1 => any::<String>()]) {
        let lines = text.split(['\n', '\r']).count();
        let errors = [read_boards(&text).err(), read_start_and_goal(&text).err(), read_puzzles(&text, Grouping::Batch).err(), Notation::Blank.parse(&text).err()];
        for line in errors.iter().flatten().filter_map(|error| error.line()) {
            prop_assert!((1..=lines).contains(&line));
        }
    }
}
