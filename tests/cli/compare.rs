//! `npuzzle compare`.

use serde_json::json;

use crate::{EASY_EIGHT, Folder, HARD_EIGHT, HARD_FIFTEEN, SNAIL_EIGHT, run};

#[test]
fn a_file_gives_a_row_for_each_strategy() {
    let folder = Folder::new();
    folder.write("boards.txt", [EASY_EIGHT, HARD_EIGHT, SNAIL_EIGHT].join("\n"));
    let line =
        "compare boards.txt --time-limit 1m --strategies astar:linear-conflict,bfs:max-depth=5";
    let rows = folder.run(&format!("{line} --format json")).exits(0).table();
    assert_eq!(rows.column("strategy"), json!(["astar:linear-conflict", "bfs:max-depth=5"]));
    assert_eq!(rows.column("solved"), json!([2, 1]));
    assert_eq!(rows.column("unsolvable"), json!([1, 1]));
    assert_eq!(rows.column("stopped"), json!([0, 1]));
    assert_eq!(rows.column("cost"), json!([17.5, null]));

    folder.run(line).prints("vs best").prints("only a floor");
    folder.run(&format!("{line} --format markdown")).prints("| astar:linear-conflict |");
    let runs = folder.run(&format!("{line} --format csv --runs"));
    assert_eq!(
        runs.prints("\n2,bfs:max-depth=5,1m,stopped,depth bound,,,31,").out.lines().count(),
        7
    );
}

#[test]
fn counts_are_those_of_solve() {
    let board = format!("--board '{HARD_EIGHT}' --format json --time-limit 1m");
    let cases = [
        ("astar:misplaced:weight=2", "astar --heuristic misplaced --weight 2"),
        ("beam:beam-width=7", "beam --beam-width 7"),
        ("idastar:pattern-database", "idastar --heuristic pattern-database"),
        ("optimal", "optimal"),
    ];
    for (entrant, options) in cases {
        let compared = run(&format!("compare {board} --threads 1 --strategies {entrant}")).table();
        let solved = run(&format!("solve {board} --threads 1 --strategy {options}")).json();
        assert_eq!(compared.json()["expanded"], solved["expanded"], "{entrant}");
    }
}

#[test]
fn random_boards_are_those_of_generate() {
    let folder = Folder::new();
    let boards = "--size 2x4 --goal snail --count 6 --seed 9";
    folder.run(&format!("generate {boards} -o boards.txt")).exits(0);
    let expanded = |source: &str| {
        let line =
            format!("compare {source} --strategies astar --runs --format json --time-limit 1m");
        folder.run(&line).exits(0).table().column("expanded")
    };
    assert_eq!(expanded(boards), expanded("boards.txt --goal snail"));
    let spread =
        run("compare --size 4 --count 3 --scramble 0-4 --strategies bfs --runs --format json");
    assert_eq!(spread.table().column("length"), json!([0, 2, 4]));
}

#[test]
fn a_run_stops_by_default_and_there_is_then_nothing_to_plot() {
    let folder = Folder::new();
    let line = format!("compare --board '{HARD_FIFTEEN}' --strategies idastar --plot p.svg --runs");
    folder.run(&line).exits(0).prints("time limit").says("--time-limit").says("nothing to plot");
    assert!(!folder.path("p.svg").exists());
}

#[test]
fn the_plot_has_a_mean_or_a_cross_for_each_length() {
    let folder = Folder::new();
    let boards = "--size 4 --count 4 --scramble 0-6 --time-limit 1m";
    folder
        .run(&format!("compare {boards} --strategies astar,bfs:max-depth=5 --plot p.svg"))
        .exits(0);
    let plot = folder.read("p.svg");
    // Four lengths and three, on two charts, and one in the legend for each strategy.
    assert_eq!(plot.matches("<circle").count(), (4 + 3) * 2 + 2);
    for text in ["Nodes expanded", "Time", "bfs:max-depth=5", "some runs stopped", "\n100\n"] {
        assert!(plot.contains(text), "{text}");
    }
    folder.run("compare --board '1 2/3 0' --plot p.svg").exits(0);
    assert!(!folder.read("p.svg").contains("stopped"));
}

#[test]
fn bad_requests_are_refused_before_any_search() {
    let folder = Folder::new();
    folder.write("boards.svg", format!("{EASY_EIGHT}\n{HARD_FIFTEEN}"));
    let cases = [
        ("--size 3 --strategies a*", "possible values: auto"),
        ("--size 3 --strategies astar,", "a value is required"),
        ("--size 3 --strategies astar:euclid", "possible values: misplaced"),
        ("--size 3 --strategies bfs:manhattan", "bfs takes no heuristic"),
        ("--size 3 --strategies bfs:weight=2", "--weight needs"),
        ("--size 3 --strategies auto", "try optimal"),
        ("--size 3 --scramble 9-2", "a range such as"),
        ("--size 3 --count 100001", "at most 100000 boards"),
        ("--size 255 --count 1000", "cells in all"),
        ("--size 3 --plot plot.png", "writes a .svg file"),
        ("--size 3 --plot missing/plot.svg", "cannot write"),
        ("--size 3 --plot same.svg -o ./same.svg", "overwrite the file of --output"),
        ("--count 3", "--size"),
        ("boards.svg --seed 3", "cannot be used with"),
        ("boards.svg --plot boards.svg", "overwrite the input file"),
        ("boards.svg --strategies astar:pattern-database", "boards of one size"),
    ];
    for (options, message) in cases {
        folder.run(&format!("compare {options}")).refuses(message);
    }
}

impl crate::Run {
    /// Turns a JSON array into one object a line.
    fn table(self) -> Self {
        let rows: Vec<serde_json::Value> = serde_json::from_str(&self.out).expect(&self.err);
        Self { out: rows.iter().map(|row| format!("{row}\n")).collect(), ..self }
    }
}
