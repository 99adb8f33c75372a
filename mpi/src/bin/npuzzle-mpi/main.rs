//! `npuzzle-mpi`: counts and solves sliding puzzles on all the ranks of an MPI job.

mod count;
// This file and `signals.rs` are links to those of `npuzzle`, so both programs behave alike.
#[allow(dead_code, reason = "this program starts no threads")]
mod machine;
mod options;
mod signals;
mod solve;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use statewalk_mpi::{Cluster, Transport};

/// Counts and solves sliding puzzles on all the ranks of an MPI job.
#[derive(Parser)]
#[command(name = "npuzzle-mpi", version, after_help = AFTER_HELP)]
enum Command {
    /// Count the boards at each distance from the goal
    Count(count::Arguments),
    /// Find a shortest solution of one board
    Solve(solve::Arguments),
}

const AFTER_HELP: &str = "\
Example:
  mpirun -n 4 npuzzle-mpi count --size 3x4

Exit codes: 0 done, 1 unsolvable, 2 bad input or usage, 3 stopped.";

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    Unsolvable = 1,
    BadInput = 2,
    Stopped = 3,
}

/// All ranks get the same results and errors, so only the first prints them.
fn print(cluster: &Cluster, line: impl Display) -> Result<()> {
    if cluster.rank() == 0 {
        writeln!(io::stdout(), "{line}").context("cannot write to standard output")?;
    }
    Ok(())
}

fn tell(cluster: &Cluster, line: impl Display) {
    if cluster.rank() == 0 {
        let _ = writeln!(io::stderr(), "{line}");
    }
}

fn main() -> ExitCode {
    let cluster = match Cluster::join() {
        Ok(cluster) => cluster,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            return ExitCode::from(Exit::BadInput as u8);
        }
    };
    let result = match Command::try_parse() {
        Ok(Command::Count(arguments)) => count::run(&arguments, &cluster),
        Ok(Command::Solve(arguments)) => solve::run(&arguments, &cluster),
        Err(usage) => {
            let _ = (cluster.rank() == 0).then(|| usage.print());
            Ok(if usage.use_stderr() { Exit::BadInput } else { Exit::Success })
        }
    };
    let exit = result.unwrap_or_else(|error| {
        tell(&cluster, format_args!("error: {error:#}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
