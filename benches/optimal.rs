//! Prints the table of `docs/tables.md`, checking every length.
//!
//! `STATEWALK_DATA=... cargo bench --features tables --bench optimal [-- PART...]`, where the parts
//! are `cold`, `15`, `24` and `24-others`.

mod support;

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, thread};

use statewalk::npuzzle::{Goal, NPuzzle, Optimal, PatternDatabase, RandomBoards, TableCache};
use statewalk::{Search, SearchStrategy};
use support::data;

/// Makes this binary the process that is timed from an empty cache.
const COLD_PROCESS: &str = "cold-process";

struct Case {
    puzzle: NPuzzle,
    length: u64,
}

impl Case {
    /// Returns the nodes generated.
    fn solve(&self, solver: &Optimal) -> u64 {
        let report = Search::new(&self.puzzle).run(solver);
        let solution = report.result.expect("a solution");
        solution.verify(&self.puzzle).expect("a valid solution");
        assert_eq!(u64::from(solution.cost()), self.length, "{:?}", self.puzzle);
        report.stats.generated
    }
}

/// The square boards in `column` of the rows whose id is `wanted`.
fn cases(file: &str, column: &str, side: usize, wanted: impl Fn(u64) -> bool) -> Vec<Case> {
    let goal = Goal::BlankFirst.board(side, side).unwrap();
    let case = |row: &data::Row| Case {
        puzzle: NPuzzle::new(row.board(column, side, side), goal.clone()).unwrap(),
        length: row.number("optimal"),
    };
    data::table(file).iter().filter(|row| wanted(row.number("id"))).map(case).collect()
}

fn korf() -> Vec<Case> {
    cases("korf100.tsv", "tiles", 4, |_| true)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
}

fn print_row(work: &str, time: Duration, note: &str) {
    println!("| {work} | {:.3} s | {note} |", time.as_secs_f64());
}

fn solve_all(work: &str, cases: &[Case], solver: &Optimal) -> Duration {
    let (nodes, time) = timed(|| cases.iter().map(|case| case.solve(solver)).sum::<u64>());
    print_row(work, time, &format!("{:.1} M nodes", nodes as f64 / 1e6));
    time
}

/// Builds the standard tables, and returns a solver that uses them on one thread.
fn build(work: &str, case: &Case) -> Optimal {
    let builder = PatternDatabase::builder(case.puzzle.goal()).threads(2);
    let (tables, time) = timed(|| builder.build().expect("tables"));
    print_row(work, time, &format!("{} MB", tables.bytes() / 1_000_000));
    Optimal::new().tables(tables).threads(1)
}

/// As `npuzzle batch` does it: a board for each thread.
fn cold_process(folder: &str) {
    let solver = Optimal::new().threads(1).table_threads(2).cache(TableCache::new(folder));
    let (cases, next) = (korf(), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while let Some(case) = cases.get(next.fetch_add(1, Relaxed)) {
                    case.solve(&solver);
                }
            });
        }
    });
}

fn cold() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    let (status, time) = timed(|| command.arg(COLD_PROCESS).arg(folder.path()).status().unwrap());
    assert!(status.success());
    print_row("Korf's 100 from an empty cache, whole process, two threads", time, "");

    for (side, work) in [(3, "random 8-puzzles"), (4, "15-puzzles scrambled by 30 moves")] {
        let goal = Goal::BlankLast.board(side, side).unwrap();
        let mut boards = RandomBoards::new(goal.clone(), 0);
        let solve = |_| {
            let start = if side == 3 { boards.solvable() } else { boards.scrambled(30) };
            let puzzle = NPuzzle::new(start, goal.clone()).unwrap();
            timed(|| Optimal::new().solve(&puzzle).unwrap()).1
        };
        let slowest = (0..300).map(solve).max().unwrap();
        print_row(&format!("The slowest of 300 {work}, each from nothing"), slowest, "");
    }
}

fn fifteen() {
    let korf = korf();
    let solver = build("Building the 7-8 tables, two threads", &korf[0]);
    solve_all("Korf's 100, tables loaded, one thread", &korf, &solver);
    let hardest = cases("hardest15.tsv", "tiles_goal_blank_first_derived", 4, |_| true);
    solve_all("The 17 boards of 80 moves, tables loaded, one thread", &hardest, &solver);
}

/// These of Korf and Felner's fifty, twice with one solver, which keeps the tables that it makes.
fn twenty_four(ids: &[u64]) {
    let cases = cases("korf_felner50.tsv", "tiles", 5, |id| ids.contains(&id));
    let solver = Optimal::new().threads(2).table_threads(2);
    for tables in ["from nothing", "tables loaded"] {
        solve_all(&format!("24-puzzles {ids:?}, {tables}, two threads"), &cases, &solver);
    }
}

fn main() {
    let arguments = support::process::arguments();
    if let [mode, folder] = &arguments[..]
        && mode == COLD_PROCESS
    {
        return cold_process(folder);
    }
    if env::var_os("STATEWALK_DATA").is_none() {
        return println!("The optimal solver is skipped: it needs `STATEWALK_DATA`");
    }
    println!("| Work | Time | Size |\n|---|---|---|");
    let parts: [(_, fn()); _] = [
        ("cold", cold),
        ("15", fifteen),
        ("24", || twenty_four(&[38, 40, 25, 32, 44, 37])),
        ("24-others", || twenty_four(&[30, 13, 1, 28, 36, 5, 22, 16, 29])),
    ];
    for (name, part) in parts {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            part();
        }
    }
}
