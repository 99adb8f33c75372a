//! Solves one of the two hardest 8-puzzles, and shows what a better heuristic saves.
//!
//! `cargo run --example solve_the_8_puzzle`

use std::error::Error;

use statewalk::npuzzle::{Board, Goal, LinearConflict, Manhattan, Misplaced, NPuzzle, Notation};
use statewalk::{AStar, Bfs, IdaStar, Search, SearchStrategy};

fn main() -> Result<(), Box<dyn Error>> {
    let start: Board = "8 6 7/2 5 4/3 0 1".parse()?;
    let puzzle = NPuzzle::new(start, Goal::BlankLast.board(3, 3)?)?;

    let solution = AStar::new(Manhattan).solve(&puzzle)?;
    println!("{}\n", puzzle.start());
    println!("The blank goes {}.\n", Notation::Blank.format(solution.actions()));

    let strategies: [(&str, &dyn SearchStrategy<NPuzzle>); 5] = [
        ("breadth-first", &Bfs::new()),
        ("A*, misplaced tiles", &AStar::new(Misplaced)),
        ("A*, Manhattan", &AStar::new(Manhattan)),
        ("A*, linear conflict", &AStar::new(LinearConflict)),
        ("IDA*, linear conflict", &IdaStar::new(LinearConflict)),
    ];
    for (name, strategy) in strategies {
        let report = Search::new(&puzzle).run(strategy);
        let (moves, expanded) = (report.result?.cost(), report.stats.expanded);
        println!("{name:<22} {moves} moves, {expanded:>6} states expanded");
    }
    Ok(())
}
