//! What a lab report or a judge asks for beyond one solution.

use serde_json::json;

use crate::{EASY_EIGHT, Folder, HARD_EIGHT, HARD_FIFTEEN, run};

#[test]
fn peaks_are_in_the_summary_and_in_json() {
    let line = "solve --board '0 1/3 2' --strategy astar";
    let optimal = run("solve --board 123456708 --format json");
    assert_eq!(optimal.lines()[0]["peak_open"], 0);
    run(line).prints("peak open: 2\npeak stored: 4\n");
    let result = run(&format!("{line} --format json")).json();
    assert_eq!([&result["peak_open"], &result["peak_stored"]], [2, 4]);
    run("compare --board '0 1/3 2' --strategies astar --format json")
        .prints(r#""peak_open":2,"peak_stored":4"#);
}

#[test]
fn the_order_of_moves_reaches_the_search_and_its_trace() {
    // Half way round a 2x2 board, either way is as short.
    let line = "solve --board '0 3/2 1' --format moves";
    for strategy in ["auto", "bfs", "dfs", "iterative-deepening", "idastar"] {
        let moves =
            |options: &str| run(&format!("{line} --strategy {strategy} {options}")).exits(0).out;
        assert_eq!(moves("--order RDLU"), "RDLURD\n", "{strategy}");
        assert_eq!(moves("--order DRUL"), "DRULDR\n", "{strategy}");
        assert_eq!(moves("--order ULRD --moves tile"), "ULDRUL\n", "{strategy}");
    }
    run("solve --board '0 3/2 1' --strategy bfs --order DRUL --trace")
        .prints("n2    2 3/0 1  g=1  D from n1");
    run(&format!("{line} --order RRLU")).refuses("each of U, L, R and D once");
    run(&format!("{line} --order RDLU --strategy optimal")).refuses("its own order");
}

#[test]
fn the_first_shortest_solution_is_the_first_of_them_all() {
    run("solve --board 015432786 --solutions first").prints("moves: RDRULDRD\n");
    for options in ["", "--moves tile", "--strategy bfs", "--heuristic pattern-database"] {
        let line = format!("solve --board '{HARD_EIGHT}' --format moves {options} --solutions");
        let [first, all, count] =
            ["first", "all", "count"].map(|which| run(&format!("{line} {which}")).exits(0).out);
        let all: Vec<&str> = all.lines().collect();
        assert_eq!((all[0], all.len(), &*count), (first.trim(), 40, "40\n"), "{options}");
        assert!(all.is_sorted_by(|earlier, later| earlier < later), "{options}");
    }
    let line = "--board '0 3/2 1' --solutions all";
    run(&format!("solve {line}")).prints("shortest solutions: 2\n  DRULDR\n  RDLURD\n");
    run(&format!("batch {line} --order RULD --format moves")).prints("RDLURD, DRULDR\n");
    let result = run(&format!("batch {line}")).json();
    assert_eq!(
        json!([result["solution_count"], result["solutions"]]),
        json!([2, ["DRULDR", "RDLURD"]])
    );
    run(&format!("solve {line} --strategy greedy")).refuses("--solutions needs");
    run(&format!("solve --board '{HARD_FIFTEEN}' --solutions count --time-limit 20ms")).exits(3);
}

#[test]
fn moves_are_written_in_each_style_and_verify_reads_them() {
    let board = "--board '0 1 2/4 5 3/7 8 6'";
    let cases = [
        ("counts", "blank", "R2D2"),
        ("counts", "tile", "L2U2"),
        ("words", "blank", "right right down down"),
        ("numbers", "blank", "1 2 3 6"),
    ];
    for (style, mover, moves) in cases {
        let line = format!("solve {board} --style {style} --moves {mover} --format json");
        assert_eq!(run(&line).json()["moves"], moves);
        run(&format!("verify {board} --moves {mover} '{moves}'")).exits(0).prints("in 4 moves");
    }
    run(&format!("verify {board} '1 3'")).exits(1).prints("move 2 is illegal");
}

#[test]
fn an_unsolvable_board_shows_the_working() {
    run("solve --board '2 8 3/1 0 4/7 6 5'").exits(1).prints(
        "start: inversions 1+6+1+0+0+2+1+0 = 11, blank in row 2 from the top\n\
         goal: inversions 0, blank in row 3 from the top\nwhy: the width is odd",
    );
    let line = "solve --board '1 2 3 4/5 6 7 0/8 9 10 11/12 13 14 15' --goal blank-first";
    run(line).exits(1).prints("the start has 0+2 = 2 (even), and the goal 0+1 = 1 (odd)");
    let result = run(&format!("{line} --format json")).json();
    assert_eq!(result["inversions"], json!({"start": 0, "goal": 0}));
    assert_eq!(result["blank_row"], json!({"start": 2, "goal": 1}));
    run("solve --board '1x3/2 1 0'").exits(1).prints("cannot pass each other");
}

#[test]
fn a_deepening_trace_has_each_bound_and_adds_up_to_the_counts() {
    let cases = [
        (HARD_EIGHT, "idastar", vec![21, 23, 25, 27, 29, 31]),
        (EASY_EIGHT, "iterative-deepening", vec![1, 2, 3, 4]),
    ];
    for (board, strategy, bounds) in cases {
        let line = format!("solve --board '{board}' --strategy {strategy}");
        let trace = run(&format!("{line} --trace")).exits(0).out.replace(',', "");
        let rows = trace.lines().skip(1).take_while(|row| !row.is_empty());
        let column = |place| {
            rows.clone()
                .map(move |row| row.split_whitespace().nth(place).unwrap().parse::<u64>().unwrap())
        };
        assert_eq!(column(1).collect::<Vec<_>>(), bounds);
        let result = run(&format!("{line} --format json")).json();
        assert_eq!(
            [&result["expanded"], &result["generated"]],
            [column(2).sum::<u64>(), column(3).sum()]
        );
    }
}

#[test]
fn a_star_keeps_to_a_depth_and_so_does_its_trace() {
    let line = format!("solve --board '{EASY_EIGHT}' --strategy astar --trace --max-depth");
    run(&format!("{line} 4")).exits(0).prints("length: 4 (optimal)");
    run(&format!("{line} 3")).exits(3).prints("expanded: 0\n").says("raise --max-depth");
    let hard = "solve --board 867254301 --strategy astar --trace --max-depth 21";
    run(hard).exits(3).prints("ends without the goal").says("raise --max-depth");
}

#[test]
fn the_strip_has_each_board_of_the_solution() {
    let folder = Folder::new();
    folder.run("solve --board '0 1/3 2' --strip s.svg --moves tile").exits(0);
    let svg = folder.read("s.svg");
    let texts: Vec<_> = svg.split("</text>").filter_map(|text| text.rsplit('>').next()).collect();
    assert_eq!(texts.join(" ").trim(), "1 3 2 start 1 3 2 1: tile 1 left 1 2 3 2: tile 2 up");
    folder
        .run(&format!("solve --board '{HARD_EIGHT}' --strategy dfs --strip s.svg"))
        .says("stops at 500");
}

#[test]
fn one_board_gives_bars() {
    let folder = Folder::new();
    let line =
        format!("compare --board '{EASY_EIGHT}' --strategies astar,bfs:max-depth=2 --plot p.svg");
    folder.run(&line).exits(0);
    let plot = folder.read("p.svg");
    // The sheet, and two bars in each of four charts.
    assert_eq!(plot.matches("<rect").count(), 1 + 2 * 4);
    for text in ["Solution length", "\n4\n", "\n&gt;", "hollow"] {
        assert!(plot.contains(text), "{text}");
    }
}
