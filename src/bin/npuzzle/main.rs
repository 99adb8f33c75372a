//! `npuzzle`: solves, generates and checks sliding puzzles.

mod advice;
mod animation;
mod answer;
mod batch;
mod compare;
mod count;
mod destination;
mod format;
mod generate;
mod goal;
mod input;
mod iterations;
mod machine;
mod options;
mod output;
mod progress;
mod resources;
mod shortest;
mod signals;
mod solve;
mod solver;
mod spelling;
mod strategies;
mod strip;
mod tables;
mod text;
mod trace;
mod unsolvable;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Solves sliding puzzles of any size, for any goal.
#[derive(Parser)]
#[command(name = "npuzzle", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  npuzzle solve --board '8 6 7/2 5 4/3 0 1'

Exit codes: 0 solved, 1 unsolvable, 2 bad input or usage, 3 stopped without a solution.";

#[derive(Subcommand)]
enum Command {
    /// Solve one board
    Solve(solve::Arguments),
    /// Solve every board of a file, and print a result for each
    Batch(batch::Arguments),
    /// Run several strategies on the same boards, and print a table
    Compare(compare::Arguments),
    /// Count the boards at each distance from the goal, by a search on disk
    Count(count::Arguments),
    /// Write random boards, one to a line
    Generate(generate::Arguments),
    /// Check that a string of moves solves a board
    Verify(verify::Arguments),
    /// Build, list or remove the optimal solver's tables
    Tables(tables::Arguments),
}

/// The exit codes. A batch gives the highest of its boards'.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// The board is unsolvable, or the moves do not solve it.
    Unsolved = 1,
    BadInput = 2,
    Stopped = 3,
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Solve(arguments) => solve::run(arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Batch(arguments) => batch::run(arguments),
        Command::Count(arguments) => count::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Tables(arguments) => tables::run(&arguments),
    };
    let exit = result.unwrap_or_else(|error| {
        output::tell(format_args!("error: {error:#}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
