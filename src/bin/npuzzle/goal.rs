//! The `--goal` and `--size` options.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use statewalk::npuzzle::{Board, Goal, Grouping, NPuzzle, Reading, read_boards, read_puzzles};

use crate::output::tell;
use crate::text::read_within;

const NAMES: [(&str, Goal); 3] =
    [("blank-last", Goal::BlankLast), ("blank-first", Goal::BlankFirst), ("snail", Goal::Snail)];

#[derive(clap::Args)]
pub struct GoalOption {
    /// blank-last, blank-first, snail, a board, or a file that holds one [default: blank-last]
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true)]
    goal: Option<Argument>,
}

#[derive(Clone)]
enum Argument {
    Given(Choice),
    /// It is read later, once the memory limit is known.
    File(PathBuf),
}

/// What `--goal` asks for.
#[derive(Clone)]
pub enum Choice {
    Unset,
    Named(Goal),
    Board(Board),
}

impl FromStr for Argument {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(&(_, goal)) = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self::Given(Choice::Named(goal)));
        }
        let (board, path) = (text.parse::<Board>(), Path::new(text));
        if board.is_err() && path.exists() {
            return Ok(Self::File(path.to_owned()));
        }
        let is_file_name = path
            .extension()
            .is_some_and(|end| end.to_string_lossy().chars().all(char::is_alphabetic));
        ensure!(
            board.is_ok() || text.contains(char::is_numeric) && !is_file_name,
            "there is no such file; write blank-last, blank-first, snail, a file's name, \
             or a board such as '1 2 3/8 0 4/7 6 5'"
        );
        Ok(Self::Given(Choice::Board(board?)))
    }
}

/// A file's only board, or the goal of its start and goal.
fn read_goal(path: &Path, memory: usize) -> Result<Board> {
    let text = read_within(File::open(path)?, memory)?;
    let reading = read_puzzles(&text, Grouping::Single);
    // A lone board that is labelled as the goal is not a puzzle, but it is a valid goal.
    if reading.is_err()
        && let Ok([only]) = read_boards(&text).as_deref()
    {
        return Ok(only.clone());
    }
    let Reading { mut puzzles, notes, .. } = reading?;
    notes.iter().for_each(|note| tell(format_args!("note: in {}, {note}", path.display())));
    let (start, goal) = puzzles.swap_remove(0);
    Ok(goal.unwrap_or(start))
}

impl GoalOption {
    /// The file that the goal came from.
    pub fn path(&self) -> Option<&Path> {
        match &self.goal {
            Some(Argument::File(path)) => Some(path),
            _ => None,
        }
    }

    /// The choice, with its file read within `memory`.
    pub fn read(&self, memory: usize) -> Result<Choice> {
        match &self.goal {
            None => Ok(Choice::Unset),
            Some(Argument::Given(choice)) => Ok(choice.clone()),
            Some(Argument::File(path)) => read_goal(path, memory)
                .map(Choice::Board)
                .with_context(|| format!("--goal {}", path.display())),
        }
    }
}

impl Choice {
    /// The goal for boards of this size.
    fn board(&self, Size { rows, cols }: Size) -> Result<Board> {
        match self {
            Self::Unset => Ok(Goal::default().board(rows, cols)?),
            Self::Named(goal) => Ok(goal.board(rows, cols)?),
            Self::Board(goal) if (goal.rows(), goal.cols()) == (rows, cols) => Ok(goal.clone()),
            Self::Board(goal) => Err(anyhow!(
                "--goal is {}x{}, but the board is {rows}x{cols}",
                goal.rows(),
                goal.cols()
            )),
        }
    }

    /// The goal of a command that reads no board, and so has only `--size` and `--goal` to go by.
    pub fn board_sized(&self, size: Option<Size>) -> Result<Board> {
        match (size, self) {
            (Some(size), _) => self.board(size),
            (None, Self::Board(goal)) => Ok(goal.clone()),
            (None, _) => Err(anyhow!("give the boards' size, as in --size 4 or --size 3x5")),
        }
    }

    /// The goal of `start`: the one `written` beside it, or else this option's.
    pub fn goal_of(&self, start: &Board, written: Option<Board>) -> Result<Board> {
        let size = Size { rows: start.rows(), cols: start.cols() };
        let Some(written) = written else { return self.board(size) };
        ensure!(
            matches!(self, Self::Unset) || self.board(size)? == written,
            "the input has a goal, but --goal names another; leave one of them out"
        );
        Ok(written)
    }
}

/// The names of the goals that `start` can reach.
pub fn reachable_goals(start: &Board) -> Vec<&'static str> {
    let reaches = |goal: Goal| {
        let goal = goal.board(start.rows(), start.cols());
        goal.and_then(|goal| NPuzzle::new(start.clone(), goal))
            .is_ok_and(|puzzle| puzzle.is_solvable())
    };
    NAMES.into_iter().filter(|&(_, goal)| reaches(goal)).map(|(name, _)| name).collect()
}

/// `N` or `RxC`.
#[derive(Clone, Copy)]
pub struct Size {
    rows: usize,
    cols: usize,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), cols.trim().parse()) {
            (Ok(rows), Ok(cols)) => Ok(Self { rows, cols }),
            _ => Err("write a side, as in 4, or rows and columns, as in 3x5"),
        }
    }
}
