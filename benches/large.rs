//! The lengths that `Shortener` reaches on two threads, beside published ones.
//!
//! `cargo bench --bench large -- [BOARDS [SIDE[/MOVES][:SECONDS]...]]`, by default 10 boards each
//! of `5 6 7 100 100/1000 200/3000`. Sides 5 to 7 take the first boards of DeepCubeA's sets if
//! `STATEWALK_DATA` is set. The rest are seeded random boards, or with `/MOVES` are scrambled by
//! that many moves. `:SECONDS` sets the time for shortening each.

#[path = "../tests/support/data.rs"]
mod data;

use std::time::{Duration, Instant};

use statewalk::npuzzle::{
    Goal, Manhattan, Move, NPuzzle, RandomBoards, Shortener, construct_solution,
};
use statewalk::{Heuristic, Limits};

const USAGE: &str = "the arguments are [BOARDS [SIDE[/MOVES][:SECONDS]...]]";

/// Each puzzle with its published or known length, and what that length is.
fn puzzles(
    side: usize,
    scramble: Option<usize>,
    count: usize,
) -> (Vec<(NPuzzle, u64)>, Option<&'static str>) {
    if scramble.is_some()
        || !(5..=7).contains(&side)
        || std::env::var_os("STATEWALK_DATA").is_none()
    {
        let goal = Goal::BlankLast.board(side, side).expect("a side from 2 to 255");
        let mut boards = RandomBoards::new(goal.clone(), 1);
        let starts = (0..count).map(|_| match scramble {
            Some(moves) => boards.scrambled(moves),
            None => boards.solvable(),
        });
        let puzzles = starts.map(|start| NPuzzle::new(start, goal.clone()).unwrap());
        let moves = scramble.unwrap_or(0) as u64;
        return (puzzles.map(|puzzle| (puzzle, moves)).collect(), scramble.map(|_| "the scramble"));
    }
    let (column, name) =
        if side == 5 { ("optimal", "optimal") } else { ("deepcubea_length", "DeepCubeA") };
    let table = data::table(&format!("large/deepcubea_{}.tsv", side * side - 1));
    let rows = table.iter().take(count);
    (rows.map(|row| (row.puzzle(Goal::BlankLast), row.number(column))).collect(), Some(name))
}

fn checked_length(puzzle: &NPuzzle, moves: &[Move]) -> f64 {
    assert!(puzzle.start().apply_all(moves).as_ref() == Ok(puzzle.goal()), "a wrong solution");
    moves.len() as f64
}

fn print_row(side: usize, scramble: Option<usize>, count: usize, time: Duration) {
    let (puzzles, published_name) = puzzles(side, scramble, count);
    let shortener = Shortener::new().threads(2).limits(Limits::new().time(time));
    let (mut sums, mut longest) = ([0.0; 6], 0);
    for (puzzle, published) in &puzzles {
        let began = Instant::now();
        let first = construct_solution(puzzle).expect("a solvable board");
        let first_time = began.elapsed();
        let best = shortener.solve(puzzle).expect("a solvable board");
        let figures = [
            checked_length(puzzle, &first),
            first_time.as_secs_f64(),
            checked_length(puzzle, &best.moves),
            best.stats.elapsed.as_secs_f64(),
            Manhattan.estimate(puzzle, puzzle.start()).into(),
            *published as f64,
        ];
        longest = best.moves.len().max(longest);
        sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure);
    }
    let count = puzzles.len();
    let [first, first_time, best, time, distance, published] = sums.map(|sum| sum / count as f64);
    let comparison = published_name.map_or(String::new(), |name| {
        format!("{published:.2} ({name}), {:+.2}%", 100.0 * (best / published - 1.0))
    });
    println!(
        "| {side}x{side} | {count} | {first:.0} in {first_time:.3} s | {best:.2} in {time:.2} s \
         | {longest} | {:.3} | {comparison} |",
        best / distance
    );
}

fn main() {
    // Cargo adds `--bench`.
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let count = arguments.next().map_or(10, |count| count.parse().expect(USAGE));
    let mut sizes: Vec<String> = arguments.collect();
    if sizes.is_empty() {
        sizes = ["5", "6", "7", "100", "100/1000", "200/3000"].map(String::from).into();
    }
    println!("| Size | Boards | First solution | Shortened | Longest | Over Manhattan | Known |");
    println!("|---|---|---|---|---|---|---|");
    for size in &sizes {
        let (side, seconds) =
            size.split_once(':').unwrap_or((size, if size == "5" { "1" } else { "5" }));
        let time = Duration::from_secs_f64(seconds.parse().expect(USAGE));
        let mut numbers = side.split('/').map(|number| number.parse().expect(USAGE));
        print_row(numbers.next().expect(USAGE), numbers.next(), count, time);
    }
}
