//! `npuzzle compare`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use clap::{Parser, ValueEnum, value_parser};
use statewalk::CancelToken;
use statewalk::compare::{self, Comparison};
use statewalk::npuzzle::{NPuzzle, PatternDatabase, RandomBoards, TableError};

use crate::Exit;
use crate::format::name;
use crate::goal::{GoalOption, Size};
use crate::input::{PairsOption, Source};
use crate::output::{OutputOption, save, tell};
use crate::progress::Display;
use crate::resources::Resources;
use crate::signals::cancel_on_signal;
use crate::solver::{make_tables, optimal_solver};
use crate::strategies::{Recipe, Strategy, StrategyName};

const DEFAULT_STRATEGIES: &str = "bfs,dfs,greedy,astar:misplaced,astar:manhattan,\
    astar:linear-conflict,idastar,bidirectional-astar";
/// Blind strategies never finish a 15-puzzle, and would hold up all the rest.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);
/// All boards are in memory at once, so their number and size are limited.
const MAX_TILES: usize = 2_000_000;
const MAX_BOARDS: usize = 100_000;
const MAX_SCRAMBLE: usize = 10_000;
/// Boards and results that take less than this are not counted against the memory limit.
const UNCOUNTED_BYTES: usize = 4 << 20;

#[derive(clap::Args)]
#[command(after_help = "Each run stops after 1s, unless --time-limit says otherwise.")]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    pairs: PairsOption,
    #[command(flatten)]
    goal: GoalOption,
    /// Each is STRATEGY[:HEURISTIC][:OPTION=VALUE], named as for solve, such as
    /// bfs,astar:misplaced,astar:weight=2
    #[arg(long, alias = "strategy", value_name = "LIST", value_delimiter = ',')]
    #[arg(default_value = DEFAULT_STRATEGIES)]
    strategies: Vec<Entrant>,
    /// How to write the table
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write a row for each run, instead of one for each strategy
    #[arg(long)]
    runs: bool,
    /// Draw bar charts for one board, or work against solution length for several
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    output: OutputOption,
    #[command(flatten)]
    random: Random,
    #[command(flatten)]
    resources: Resources,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Random boards, instead of a file")]
#[group(conflicts_with_all = ["file", "board", "pairs"])]
struct Random {
    /// The side, such as 4, or rows and columns, such as 3x5
    #[arg(long)]
    size: Option<Size>,
    /// How many boards [default: 20]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// The same seed gives the same boards [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make this many random moves from the goal; a range, such as 2-40, is spread over the boards
    #[arg(long, value_name = "MOVES", value_parser = parse_range)]
    scramble: Option<(usize, usize)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Csv,
    Json,
}

/// A strategy to compare, and the text that named it.
#[derive(Clone)]
struct Entrant {
    label: String,
    recipe: Recipe,
}

impl FromStr for Entrant {
    type Err = anyhow::Error;

    /// Reads the parts as options of `solve`, so that the two commands know the same names.
    fn from_str(text: &str) -> Result<Self> {
        #[derive(Parser)]
        #[command(no_binary_name = true, disable_help_flag = true)]
        struct Options {
            #[command(flatten)]
            recipe: Recipe,
        }
        let options = text.split(':').map(str::trim).enumerate().map(|(place, part)| match place {
            0 => format!("--strategy={part}"),
            _ if part.contains('=') => format!("--{part}"),
            _ => format!("--heuristic={part}"),
        });
        let Options { recipe } = Options::try_parse_from(options).map_err(|error| {
            let message = error.to_string();
            let cause = message.split("\n\n").next().unwrap_or_default();
            anyhow!("{}", cause.trim_start_matches("error: ").trim_end())
        })?;
        recipe.check()?;
        let strategy = recipe.strategy;
        ensure!(strategy != StrategyName::Auto, "auto is a choice of strategies; try optimal");
        ensure!(
            recipe.heuristic.is_none() || strategy.uses_heuristic(),
            "{} takes no heuristic",
            name(strategy)
        );
        Ok(Self { label: text.trim().to_owned(), recipe })
    }
}

fn parse_range(text: &str) -> Result<(usize, usize)> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let range = least.trim().parse().ok().zip(most.trim().parse().ok());
    let range = range.filter(|(least, most)| least <= most && *most <= MAX_SCRAMBLE);
    range.with_context(|| format!("write a number up to {MAX_SCRAMBLE}, or a range such as 2-40"))
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { source, goal, output, resources, .. } = arguments;
    output
        .check(&[source.path(), goal.path()], &[("--plot", arguments.plot.as_deref(), &["svg"])])?;
    let (puzzles, memory) = puzzles(arguments)?;

    let cancel = cancel_on_signal();
    let display = Display::batch(puzzles.len() * arguments.strategies.len());
    let time = resources.time_limit.unwrap_or(DEFAULT_TIME_LIMIT);
    let (strategies, held) = match strategies(arguments, &puzzles, &cancel, &display) {
        Err(error) if matches!(error.downcast_ref(), Some(TableError::Stopped(_))) => {
            display.count_board(|| tell(format_args!("note: {error}")));
            return Ok(Exit::Stopped);
        }
        strategies => strategies?,
    };
    let limits = resources.limits(&cancel).memory(memory.saturating_sub(held)).time(time);
    let mut comparison = Comparison::new()
        .problems(&puzzles)
        .limits(humantime::format_duration(time).to_string(), limits)
        .progress(|_| display.count_board(|| ()));
    for (entrant, strategy) in arguments.strategies.iter().zip(strategies) {
        comparison = comparison.strategy(&entrant.label, strategy);
    }
    let results = comparison.run();
    drop(display);

    let format = match arguments.format {
        Format::Text => compare::Format::Text,
        Format::Markdown => compare::Format::Markdown,
        Format::Csv => compare::Format::Csv,
        Format::Json => compare::Format::Json,
    };
    let table =
        if arguments.runs { results.run_table(format) } else { results.summary_table(format) };
    let mut output = output.open()?;
    output.write(|out| out.write_all(table.as_bytes()))?;
    output.finish(!cancel.is_cancelled())?;
    if cancel.is_cancelled() {
        tell("note: interrupted; the runs that were left count as stopped");
        return Ok(Exit::Stopped);
    }
    if let Some(path) = &arguments.plot {
        match results.plot() {
            Some(svg) => save(path, &svg)?,
            None => tell("note: no board was solved, so there is nothing to plot"),
        }
    }
    let is_late = |run: &compare::Run| run.reason.is_some() && run.seconds >= time.as_secs_f64();
    if resources.time_limit.is_none() && results.runs.iter().any(is_late) {
        tell("note: runs stop after 1s; --time-limit allows more");
    }
    Ok(Exit::Success)
}

/// The puzzles, and the memory that they and their results leave for a search.
fn puzzles(arguments: &Arguments) -> Result<(Vec<NPuzzle>, usize)> {
    let Arguments { source, pairs, goal, random, resources, .. } = arguments;
    let (boards, memory);
    if let Random { size: None, count: None, seed: None, scramble: None } = random {
        boards = source.starts_and_goals(goal, pairs, resources.memory())?;
        let cells = boards.iter().map(|(start, _)| start.tiles().len()).sum();
        memory = memory_left(arguments, boards.len(), cells)?;
    } else {
        let goal = goal.read(resources.memory())?.board_sized(random.size)?;
        let count = random.count.unwrap_or(20) as usize;
        memory = memory_left(arguments, count, count.saturating_mul(goal.tiles().len()))?;
        let mut random_boards = RandomBoards::new(goal.clone(), random.seed.unwrap_or(1));
        let board = |index: usize| match random.scramble {
            Some((least, most)) => {
                random_boards.scrambled(least + (most - least) * index / (count - 1).max(1))
            }
            None => random_boards.solvable(),
        };
        boards = (0..count).map(board).map(|start| (start, goal.clone())).collect();
    }
    let puzzles = boards.into_iter().map(|(start, goal)| NPuzzle::new(start, goal));
    Ok((puzzles.collect::<Result<_, _>>()?, memory))
}

/// The memory that is left for searching after storing `boards` boards and their results. It must
/// be at least half of the limit.
fn memory_left(arguments: &Arguments, boards: usize, cells: usize) -> Result<usize> {
    ensure!(
        boards <= MAX_BOARDS && cells <= MAX_TILES,
        "compare takes at most {MAX_BOARDS} boards, and {MAX_TILES} cells in all"
    );
    // Measured, and rounded up. A row of a table takes more than its run.
    let (per_cell, per_run) = (16, if arguments.runs { 1600 } else { 400 });
    let per_board = size_of::<NPuzzle>() + 200 + arguments.strategies.len() * per_run;
    let held = (boards * per_board + cells * per_cell).saturating_sub(UNCOUNTED_BYTES);
    let memory = arguments.resources.memory();
    ensure!(
        held <= memory / 2,
        "comparing {boards} boards needs a memory limit of {}; raise --memory-limit, or take fewer",
        ByteSize(2 * held as u64)
    );
    Ok(memory - held)
}

/// Makes each strategy, with its tables if it needs any, and returns the memory that the tables
/// hold.
fn strategies(
    Arguments { strategies, resources, .. }: &Arguments,
    puzzles: &[NPuzzle],
    cancel: &CancelToken,
    display: &Display,
) -> Result<(Vec<Strategy>, usize)> {
    let mut made: Vec<(&Recipe, PatternDatabase)> = Vec::new();
    let mut ready = Vec::new();
    for Entrant { label, recipe } in strategies {
        let shared = made.iter().find(|(other, _)| other.partition == recipe.partition);
        let tables = match (shared, puzzles.first().map(NPuzzle::goal)) {
            _ if !recipe.needs_tables() => None,
            (Some((_, tables)), _) => Some(tables.clone()),
            (None, goal) => {
                let goal = goal.filter(|&goal| puzzles.iter().all(|other| other.goal() == goal));
                let goal = goal
                    .with_context(|| format!("{label} needs boards of one size, with one goal"))?;
                let tables =
                    make_tables(goal, recipe, resources, resources.limits(cancel), display)?;
                made.push((recipe, tables.clone()));
                Some(tables)
            }
        };
        let optimal = optimal_solver(resources, resources.threads(), display);
        ready.push(recipe.make(tables.as_ref(), resources.threads(), &optimal));
    }
    Ok((ready, made.iter().map(|(_, tables)| tables.bytes() as usize).sum()))
}
