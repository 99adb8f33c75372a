//! `npuzzle solve`: strategies, formats, goals and limits.

use serde_json::json;

use crate::{EASY_EIGHT, Folder, HARD_EIGHT, HARD_FIFTEEN, SNAIL_EIGHT, assert_replays, data, run};

#[test]
fn the_example_boards_are_solved() {
    let boards = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/boards");
    run(&format!("solve '{boards}/eight.txt'")).exits(0).prints("length: 31 (optimal)");
    run(&format!("solve '{boards}/start-and-goal.txt'")).exits(0).prints("length: 4 (optimal)");
}

#[test]
fn text_shows_each_step_and_a_summary() {
    let text = run("solve --board '1 2 3/0 4 5' --strategy astar --heuristic misplaced").exits(0);
    let expected = "\
        step 0: start, g=0 h=2 f=2\n1 2 3\n0 4 5\n\n\
        step 1: blank right, g=1 h=1 f=2\n1 2 3\n4 0 5\n\n\
        step 2: blank right, g=2 h=0 f=2\n1 2 3\n4 5 0\n\n\
        moves: RR\nlength: 2 (optimal)\nstrategy: astar with misplaced\nexpanded: 2\ngenerated: 5\n";
    assert!(text.out.starts_with(expected), "{}", text.out);
    assert_eq!(text.prints("\ntime: ").err, "");
    run("solve --board '1 2 3/0 4 5' --moves tile")
        .prints("step 2: tile 5 left")
        .prints("moves: LL");
}

#[test]
fn a_long_solution_is_shown_as_moves_only() {
    let text = run(&format!("solve --board '{HARD_EIGHT}' --strategy dfs")).exits(0);
    assert!(text.out.starts_with("moves: "));
    text.prints("(not proven optimal)");
}

#[test]
fn moves_format_is_only_letters() {
    let moves = |options: &str| run(&format!("solve --format moves {options}")).exits(0).out;
    assert_eq!(moves(&format!("--board '{EASY_EIGHT}'")), "RDRD\n");
    assert_eq!(moves(&format!("--board '{EASY_EIGHT}' --moves tile")), "LULU\n");
    assert_eq!(moves("--board 123456780"), "\n");
}

#[test]
fn every_strategy_solves_with_every_heuristic() {
    const START: &str = "4 1 2/5 8 7/0 6 3";
    let folder = Folder::new();
    let solve = |options: &str| {
        let result =
            folder.run(&format!("solve --board '{START}' --format json {options}")).exits(0).json();
        assert_replays(START, &result);
        result
    };
    let shortest = solve("--strategy bfs")["length"].clone();
    let check = |options: &str, is_optimal: bool| {
        let result = solve(options);
        assert!(result["optimal"] == true || !is_optimal, "{options}: {result}");
        assert!(result["optimal"] == false || result["length"] == shortest, "{options}: {result}");
    };
    for strategy in ["auto", "optimal", "uniform-cost", "iterative-deepening", "bidirectional-bfs"]
    {
        check(&format!("--strategy {strategy}"), true);
    }
    check("--strategy optimal --partition 1-4/5-8", true);
    check("--strategy astar-idastar --memory-limit 100KiB", true);
    for strategy in ["rbfs", "fringe", "branch-and-bound --max-depth 31"] {
        check(&format!("--strategy {strategy}"), true);
    }
    check("--strategy focal --weight 1", true);
    check("--strategy focal --weight 9", false);
    check("--strategy dfs", false);
    check("--strategy astar --weight 9", false);
    for heuristic in ["misplaced", "manhattan", "linear-conflict", "pattern-database"] {
        for strategy in ["astar", "idastar", "bidirectional-astar", "anytime-astar"] {
            check(&format!("--strategy {strategy} --heuristic {heuristic}"), true);
        }
        for strategy in ["greedy", "beam"] {
            check(&format!("--strategy {strategy} --heuristic {heuristic}"), false);
        }
    }
}

#[test]
fn settings_reach_the_strategy() {
    let expanded = |options: &str| {
        let line = format!("solve --board '{HARD_EIGHT}' --format json --strategy {options}");
        run(&line).json()["expanded"].as_u64().unwrap()
    };
    let heuristics = ["pattern-database", "linear-conflict", "manhattan", "misplaced"];
    let counts = heuristics.map(|heuristic| expanded(&format!("astar --heuristic {heuristic}")));
    assert!(counts.is_sorted_by(|fewer, more| fewer < more), "{counts:?}");
    run("solve --board 123456708 --heuristic misplaced").exits(0).says("add --strategy astar");
    assert!(expanded("astar --weight 3") < expanded("astar"));
    assert!(expanded("beam --beam-width 50") < expanded("beam"));
}

#[test]
fn judges_samples_work_as_typed() {
    let length = |options: &str| {
        run(&format!("solve --format json {options}")).exits(0).json()["length"].clone()
    };
    assert_eq!(length("--board '2  3  4  1  5  x  7  6  8'"), 19);
    assert_eq!(length("--board 283104765 --goal 123804765"), 4);
    assert_eq!(length("--board [[4,1,2],[5,0,3]]"), 5);
    assert_eq!(length("--board '-1 1/3 2'"), 2);
}

#[test]
fn an_unsolvable_board_names_the_goal_it_can_reach() {
    let line = format!("solve --board '{SNAIL_EIGHT}'");
    run(&line).exits(1).prints("unsolvable").says("--goal snail");
    let result = run(&format!("{line} --format json")).exits(1).json();
    let fields =
        ["status", "length", "moves", "optimal", "solvable_for"].map(|field| &result[field]);
    assert_eq!(json!(fields), json!(["unsolvable", null, null, false, ["snail"]]));
    run(&format!("{line} --goal snail")).exits(0).prints("length: 4 (optimal)");
}

#[test]
fn limits_stop_a_search_with_counts_and_advice() {
    let cases = [
        ("idastar --time-limit 100ms", "time", "--time-limit"),
        ("optimal --time-limit 0.1", "time", "--strategy auto"),
        ("bfs --memory-limit 8MiB", "memory", "idastar"),
        ("dfs --max-depth 9", "depth", "--max-depth"),
    ];
    for (options, reason, advice) in cases {
        let line = format!("solve --board '{HARD_FIFTEEN}' --format json --strategy {options}");
        let result = run(&line).exits(3).says(advice).json();
        assert_eq!(json!([result["status"], result["reason"]]), json!(["stopped", reason]));
        assert!(result["expanded"].as_u64() > Some(0), "{result}");
        assert!(result["lower_bound"].as_u64() <= Some(80), "{result}");
    }
}

#[test]
fn auto_answers_when_there_is_no_time_for_a_proof() {
    let random = |size: &str| run(&format!("generate --seed 1 --size {size}")).out;
    for start in [HARD_FIFTEEN.to_owned(), random("2x8"), random("6"), random("40x30")] {
        let line = format!("solve --board '{start}' --format json --time-limit 50ms");
        let result = run(&line).exits(0).json();
        assert_replays(&start, &result);
        assert_eq!(result["optimal"], false);
        assert!(result["lower_bound"].as_u64().unwrap() < result["length"].as_u64().unwrap());
    }
}

#[test]
fn auto_proves_a_light_scramble_of_a_large_board() {
    let start = run("generate --size 12 --scramble 20 --seed 1").out;
    let result =
        run(&format!("solve --board '{start}' --format json --time-limit 1h")).exits(0).json();
    assert_replays(&start, &result);
    assert_eq!(result["optimal"], true);
}

#[test]
fn auto_uses_tables_on_a_scrambled_24_puzzle() {
    let start = run("generate --size 5 --scramble 60 --seed 1").out;
    let solve = |strategy: &str| {
        let options = format!("--format json --threads 1 --time-limit 1h --strategy {strategy}");
        let result = run(&format!("solve --board '{start}' {options}")).exits(0).json();
        json!([result["optimal"], result["moves"], result["expanded"]])
    };
    assert_eq!(solve("auto"), solve("optimal"));
}

#[test]
fn bad_usage_names_its_cause() {
    let cases = [
        ("--goal snial", "write blank-last, blank-first, snail"),
        ("--goal '1 2/3 0'", "--goal is 2x2, but the board is 3x3"),
        ("--goal 123456788", "no blank"),
        ("--strategy a-star", "astar"),
        ("--time-limit soon", "such as 500ms"),
        ("--time-limit=-1", "such as 500ms"),
        ("--memory-limit 512", "add a unit"),
        ("--threads 0", "--threads"),
        ("--strategy focal --weight 0.5", "--weight must be a number from 1 up"),
        ("--weight 2", "--weight needs --strategy astar or anytime-astar"),
        ("--strategy astar --weight nan", "--weight must be"),
        ("--strategy greedy --max-depth 3", "--max-depth needs"),
        ("--partition 1-8", "--partition needs"),
        ("--strategy optimal --partition 1-7", "tile 8 is in no group"),
        ("file.txt", "cannot be used with"),
    ];
    for (options, cause) in cases {
        run(&format!("solve --board '{EASY_EIGHT}' {options}")).refuses(cause);
    }
    run("solve --board 283104765/123804765 --goal blank-last").refuses("--goal names another");
    run("solve --board 283104765/123804765 --goal snail").exits(0);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn ecole_42_files_get_their_answers() {
    let folder = Folder::new();
    for file in data::table("ecole42.tsv") {
        let path = data::path("ecole42").canonicalize().unwrap().join(file.text("file"));
        let time = if file.text("optimal").is_empty() { "--time-limit 100ms" } else { "" };
        let run = folder.run(&format!("solve '{}' --goal snail {time}", path.display()));
        match (file.text("solvable"), file.text("optimal")) {
            ("yes", "") => run.exits(0),
            ("yes", length) => run.exits(0).prints(&format!("length: {length} (optimal)")),
            ("no", _) => run.exits(1),
            _ => run.exits(2),
        };
    }
}
