//! Reading the files of boards in the public data.

use statewalk::npuzzle::{Board, Goal, NPuzzle, read_boards, read_start_and_goal};

use crate::{EIGHT, board, data};

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn forms_give_their_boards_or_name_their_fault() {
    let forms = data::text("forms.jsonl");
    assert_eq!(forms.lines().count(), 60);
    for form in forms.lines() {
        let form: serde_json::Value = serde_json::from_str(form).unwrap();
        let (name, text) = (&form["name"], form["text"].as_str().unwrap());
        let pair = read_start_and_goal(text);
        // The file calls these two errors, and `puzzle_files.jsonl` overrules it.
        if name == "9 as the blank" || name == "size as two numbers" {
            assert_eq!(pair, Ok((board(EIGHT), None)));
            continue;
        }
        let Some(boards) = form["boards"].as_array() else {
            let error = pair.expect_err(text).to_string();
            assert!(error.contains(form["error"].as_str().unwrap()), "{name}: {error}");
            continue;
        };
        let expected: Vec<Board> =
            boards.iter().map(|rows| board(rows.as_str().unwrap())).collect();
        let is_pair =
            expected.len() <= 2 && expected.iter().all(|b| b.cols() == expected[0].cols());
        let read = match is_pair {
            true => pair.map(|(start, goal)| [start].into_iter().chain(goal).collect()),
            false => read_boards(text),
        };
        assert_eq!(read, Ok(expected), "{name}");
    }
}

/// The tiles of a file that is known to be a size and then numbers, with `#` comments.
fn plain_tiles(text: &str) -> Vec<u16> {
    let words = text.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace());
    words.skip(1).map(|word| word.parse().unwrap()).collect()
}

fn check_course_file(text: &str, goal: Goal, is_solvable: bool) {
    let tiles = plain_tiles(text);
    let side = tiles.len().isqrt();
    let start = Board::new(side, side, tiles).unwrap();
    assert_eq!(read_start_and_goal(text), Ok((start.clone(), None)), "{text}");
    let puzzle = NPuzzle::new(start, goal.board(side, side).unwrap()).unwrap();
    assert_eq!(puzzle.is_solvable(), is_solvable, "{text}");
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn princeton_files_are_read() {
    let files = data::table("princeton.tsv");
    assert_eq!(files.len(), 150);
    for file in files {
        let text = data::text(&format!("princeton/{}", file.text("file")));
        check_course_file(&text, Goal::BlankLast, file.text("optimal") != "unsolvable");
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn ecole_42_files_are_read() {
    let files = data::table("ecole42.tsv");
    assert_eq!(files.len(), 28);
    for file in files {
        let text = data::text(&format!("ecole42/{}", file.text("file")));
        let cause = match file.text("reads") {
            "empty" => "no board",
            "one cell" => "two cells",
            _ => {
                check_course_file(&text, Goal::Snail, file.text("solvable") == "yes");
                continue;
            }
        };
        assert!(read_boards(&text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
