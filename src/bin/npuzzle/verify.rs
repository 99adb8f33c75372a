//! `npuzzle verify`.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use statewalk::npuzzle::{IllegalMove, Move, NPuzzle, read_moved_tiles};

use crate::Exit;
use crate::format::name;
use crate::goal::GoalOption;
use crate::input::Source;
use crate::output::{Output, tell};
use crate::resources::MemoryOption;
use crate::spelling::{Mover, MoverOption};
use crate::text::read_text;

#[derive(clap::Args)]
#[command(override_usage = "npuzzle verify [OPTIONS] <FILE | --board TEXT> [MOVES]")]
pub struct Arguments {
    /// The start and perhaps the goal, or - for standard input
    // With `--board`, this holds the moves. It is not a `PathBuf`, since the moves may be empty and
    // a path may not.
    file: Option<OsString>,
    /// Letters as in R2UL, words, or the numbers of the tiles moved [default: standard input]
    moves: Option<String>,
    /// The text to read instead of a file, such as '1 2 3/4 0 6/7 5 8'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    board: Option<String>,
    #[command(flatten)]
    goal: GoalOption,
    #[command(flatten)]
    notation: MoverOption,
    #[command(flatten)]
    memory: MemoryOption,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { file, moves, board, .. } = arguments;
    let (file, moves) = match (board, file, moves) {
        (None, ..) => (file.clone().map(PathBuf::from), moves.clone()),
        (Some(_), first, None) => (None, first.as_ref().map(|moves| moves.display().to_string())),
        (Some(_), _, Some(_)) => bail!("with --board, give only the moves, as one argument"),
    };
    let source = Source { file, board: board.clone() };
    let text = match moves.as_deref() {
        None if io::stdin().is_terminal() => bail!("give a board and then the moves, such as R2UL"),
        None | Some("-") => {
            ensure!(
                board.is_some() || source.path().is_some(),
                "the board and the moves cannot both come from standard input"
            );
            read_text(io::stdin()).context("cannot read the moves")?
        }
        Some(text) => text.to_owned(),
    };
    let puzzle = source.puzzle(&arguments.goal, arguments.memory.bytes())?;
    let mover = arguments.notation.mover;
    let signs = text.lines().flat_map(|line| line.chars().take_while(|&sign| sign != '#'));
    let are_numbers =
        signs.clone().any(char::is_numeric) && !signs.clone().any(char::is_alphabetic);
    let moves = match are_numbers {
        true => read_moved_tiles(puzzle.start(), &text).map_err(|error| error.to_string()),
        false => Ok(mover.notation().parse(&text).context("the moves")?),
    };

    let verdict = moves.and_then(|moves| replay(&puzzle, &moves, mover));
    let (Ok(message) | Err(message)) = &verdict;
    Output::standard().write(|out| writeln!(out, "{message}"))?;
    if verdict.is_ok() {
        return Ok(Exit::Success);
    }
    let other = if mover == Mover::Blank { Mover::Tile } else { Mover::Blank };
    if other.notation().parse(&text).is_ok_and(|moves| replay(&puzzle, &moves, other).is_ok()) {
        tell(format_args!("note: these letters solve the board with --moves {}", name(other)));
    }
    Ok(Exit::Unsolved)
}

/// Says that the moves solve the puzzle, or why they do not.
fn replay(puzzle: &NPuzzle, moves: &[Move], mover: Mover) -> Result<String, String> {
    let count = format!("{} move{}", moves.len(), if moves.len() == 1 { "" } else { "s" });
    match puzzle.start().apply_all(moves) {
        Ok(end) if end == *puzzle.goal() => Ok(format!("solved in {count}")),
        Ok(end) => Err(format!("not solved: after {count}, the board is not the goal but\n{end}")),
        Err(IllegalMove { index, step, .. }) => {
            let number = index + 1;
            let letter = mover.notation().format(&[step]);
            let cause = match mover {
                Mover::Blank => format!("the blank cannot go {step}"),
                Mover::Tile => format!("no tile can go {}", step.opposite()),
            };
            let before = puzzle.start().apply_all(&moves[..index]).expect("these were legal");
            Err(format!("move {number} ({letter}) is illegal: {cause} on\n{before}"))
        }
    }
}
