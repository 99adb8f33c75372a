//! `npuzzle generate`.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, ensure};
use clap::value_parser;
use statewalk::npuzzle::RandomBoards;

use crate::Exit;
use crate::goal::{GoalOption, Size};
use crate::output::{OutputOption, tell};
use crate::resources::MemoryOption;
use crate::signals::cancel_on_signal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The side, such as 4, or rows and columns, such as 3x5
    #[arg(long)]
    size: Option<Size>,
    #[command(flatten)]
    goal: GoalOption,
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// The same seed gives the same boards [default: a new one, shown on standard error]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make this many random moves from the goal, instead of choosing among all solvable boards
    #[arg(long, value_name = "MOVES", value_parser = value_parser!(u32).range(..=100_000_000))]
    scramble: Option<u32>,
    /// Choose among the boards that cannot reach the goal
    #[arg(long, conflicts_with = "scramble")]
    unsolvable: bool,
    #[command(flatten)]
    output: OutputOption,
    #[command(flatten)]
    memory: MemoryOption,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let goal = arguments.goal.read(arguments.memory.bytes())?.board_sized(arguments.size)?;
    ensure!(
        !arguments.unsolvable || goal.tiles().len() > 2,
        "every board of two cells is solvable"
    );
    arguments.output.check(&[arguments.goal.path()], &[])?;
    let cancel = cancel_on_signal();
    let mut output = arguments.output.open()?;
    let seed = arguments.seed.unwrap_or_else(|| {
        // Short enough to type.
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        tell(format_args!("note: --seed {seed} gives these boards again"));
        seed
    });
    let mut random = RandomBoards::new(goal, seed);
    let mut boards = (0..arguments.count).map_while(|_| match arguments.scramble {
        _ if cancel.is_cancelled() => None,
        Some(moves) => Some(random.scrambled(moves as usize)),
        None if arguments.unsolvable => random.unsolvable(),
        None => Some(random.solvable()),
    });
    output.write(|out| boards.try_for_each(|board| writeln!(out, "{board:#}")))?;
    if cancel.is_cancelled() {
        output.abandon();
        return Ok(Exit::Stopped);
    }
    output.finish(true)?;
    Ok(Exit::Success)
}
