//! Starts and goals, as each command takes them from a text.

use serde_json::{Value, json};
use statewalk::npuzzle::{Board, Notation};

use crate::{EASY_EIGHT, Folder, data, run};

#[test]
fn every_command_honours_labels() {
    let folder = Folder::new();
    folder.write("in.txt", "Sg:\n1 2 3\n8 0 4\n7 6 5\nS0:\n2 8 3\n1 0 4\n7 6 5\n");
    for command in ["solve", "batch"] {
        let solved = folder.run(&format!("{command} in.txt --format moves")).exits(0);
        assert_eq!([solved.out, solved.err], ["ULDR\n", ""]);
        folder.run(&format!("{command} in.txt --goal blank-last")).refuses("--goal names another");
    }
    folder.run("verify in.txt ULDR").exits(0);
    folder.run("compare in.txt --strategies bfs --format csv").prints("\nbfs,1s,1,1,0,0,0,4,");
}

#[test]
fn unlabelled_boards_get_a_note_on_how_they_were_taken() {
    let folder = Folder::new();
    folder
        .write("two.txt", "123456708\n123456078\n")
        .write("count.txt", "2\n123456708\n123456078\n");
    folder.run("solve two.txt").says("(line 1) is taken as the start").prints("moves: L\n");
    folder.run("solve count.txt").says("`npuzzle batch` would take them");
    assert_eq!(folder.run("batch two.txt").says("--pairs").column("moves"), json!(["R", "RR"]));
    assert_eq!(folder.run("batch two.txt --pairs").column("moves"), json!(["L"]));
    folder
        .run("compare two.txt --pairs --strategies bfs --format csv")
        .prints("\nbfs,1s,1,1,0,0,0,1,");
}

#[test]
fn each_pair_gets_the_tables_of_its_own_goal() {
    let line = "batch --board '2\n123456708\n123456780\n283104765\n123804765'";
    for options in ["", "--strategy astar --heuristic pattern-database"] {
        assert_eq!(
            run(&format!("{line} {options}")).exits(0).column("moves"),
            json!(["R", "ULDR"])
        );
    }
}

#[test]
fn the_goal_may_be_a_file_which_is_never_overwritten() {
    let folder = Folder::new();
    let line = "solve --board 283104765 --format moves --goal goal1.txt";
    folder.run(line).refuses("no such file");
    for text in ["Goal:\n1 2 3\n8 0 4\n7 6 5\n", "goal: 123804765\nstart: 123456780"] {
        assert_eq!(folder.write("goal1.txt", text).run(line).exits(0).out, "ULDR\n");
    }
    for line in [line, "generate --goal goal1.txt"] {
        folder.run(&format!("{line} -o goal1.txt")).refuses("overwrite the input");
    }
    folder.write("goal1.txt", "1 2\n2 0").run(line).refuses("line 2: tile 2 is repeated");
}

#[test]
fn a_batch_that_the_memory_limit_cannot_hold_is_refused() {
    let folder = Folder::new();
    folder.write("in.txt", format!("{EASY_EIGHT}\n").repeat(20_000));
    for command in ["batch", "compare"] {
        folder.run(&format!("{command} in.txt --memory-limit 4MiB")).refuses("split the file");
    }
    folder.run("compare in.txt --memory-limit 20MiB").refuses("20000 boards needs a memory limit");
    folder.run("batch in.txt --memory-limit 20MiB --shard 1/10000").exits(0);
}

#[test]
fn goal_files_and_the_board_of_verify_are_read_within_the_memory_limit() {
    let folder = Folder::new();
    folder.write("long.txt", "# a remark\n".repeat(20_000) + "123456780");
    let lines = [
        "solve --board 123456708 --goal long.txt",
        "batch --board 123456708 --goal long.txt",
        "compare --board 123456708 --strategies bfs --goal long.txt",
        "compare --count 1 --scramble 2 --strategies bfs --goal long.txt",
        "generate --goal long.txt",
        "tables build --goal long.txt",
        "verify --board 123456708 R --goal long.txt",
        "verify long.txt LR",
    ];
    for line in lines {
        folder.run(&format!("{line} --memory-limit 4MiB")).refuses("raise --memory-limit");
        folder.run(&format!("{line} --memory-limit 50MiB")).exits(0);
    }
}

#[test]
fn typed_forms_are_solved_or_refused_with_their_cause() {
    let folder = Folder::new();
    for text in ["3 1 2 3 4 0 6 7 5 8 1 2 3 4 5 6 7 8 0\n", "123 4b6 758\n"] {
        for line in ["solve in.txt --format moves", "batch in.txt --format moves"] {
            let solved = folder.write("in.txt", text).run(line).exits(0);
            assert_eq!([solved.out, solved.err], ["DR\n", ""]);
        }
    }
    let files: [(&[u8], &str); 6] = [
        (b"8\n-1\n1 2 3\n4 0 6\n7 5 8\n", "lines 1 to 2, start each with #"),
        (b"4 ABCDEFGHIJ.LMNKO\n", "letters"),
        (b"3: 1234.6758\n4: ABCDEFGHIJ.LMNKO\n3: 413.26758\n", "line 2: this looks like a board in letters"),
        // 初始状态 and 目标状态 in GBK, above the boards and beside them, and then in Big5.
        (b"\xb3\xf5\xca\xbc\xd7\xb4\xcc\xac\n283104765\n\xc4\xbf\xb1\xea\xd7\xb4\xcc\xac\n123804765", "UTF-8"),
        (b"\xb3\xf5\xca\xbc\xa3\xba283104765\n\xc4\xbf\xb1\xea\xa3\xba123804765", "UTF-8"),
        (b"283104765\n\xa5\xd8\xbc\xd0\xaa\xac\xba\x41\n123804765", "UTF-8"),
    ];
    for (bytes, cause) in files {
        for line in ["solve in.txt", "batch in.txt"] {
            folder.write("in.txt", bytes).run(line).refuses(cause);
        }
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn puzzle_files_are_solved_from_their_starts_to_their_goals() {
    let folder = Folder::new();
    for case in data::text("puzzle_files.jsonl").lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        let text = |field: &str| case[field].as_str().unwrap_or_default();
        let run = |options: &str| {
            folder
                .write("in.txt", text("text"))
                .run(&format!("{} in.txt --format json {options}", text("command")))
        };
        let Some(puzzles) = case["puzzles"].as_array() else {
            run("").refuses(text("error"));
            continue;
        };
        let results: Vec<Value> = match text("command") {
            "compare" => {
                serde_json::from_str(&run("--runs --strategies astar").exits(0).out).unwrap()
            }
            _ => run("").exits(0).says(text("note")).lines(),
        };
        assert_eq!(results.len(), puzzles.len(), "{case}");
        for (result, puzzle) in results.iter().zip(puzzles) {
            let [start, goal] =
                [0, 1].map(|end| puzzle[end].as_str().unwrap().parse::<Board>().unwrap());
            let clean =
                folder.run(&format!("solve --board '{start:#}' --goal '{goal:#}' --format json"));
            assert_eq!(result["length"], clean.json()["length"], "{case}");
            if let Some(moves) = result["moves"].as_str() {
                assert_eq!(
                    start.apply_all(&Notation::Blank.parse(moves).unwrap()),
                    Ok(goal),
                    "{case}"
                );
            }
        }
    }
}
