//! The `--goal` and `--size` options.

use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use statewalk::npuzzle::{Board, Goal, NPuzzle};

const NAMES: [(&str, Goal); 3] =
    [("blank-last", Goal::BlankLast), ("blank-first", Goal::BlankFirst), ("snail", Goal::Snail)];

#[derive(clap::Args)]
pub struct GoalOption {
    /// blank-last, blank-first, snail, or a board [default: blank-last]
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true)]
    goal: Option<Choice>,
}

#[derive(Clone)]
enum Choice {
    Named(Goal),
    Board(Board),
}

impl FromStr for Choice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(&(_, goal)) = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self::Named(goal));
        }
        ensure!(
            text.contains(char::is_numeric),
            "write blank-last, blank-first, snail, or a board such as '1 2 3/8 0 4/7 6 5'"
        );
        Ok(Self::Board(text.parse()?))
    }
}

impl GoalOption {
    pub fn is_given(&self) -> bool {
        self.goal.is_some()
    }

    /// The goal for boards of this size.
    pub fn board(&self, Size { rows, cols }: Size) -> Result<Board> {
        match &self.goal {
            None => Ok(Goal::default().board(rows, cols)?),
            Some(Choice::Named(goal)) => Ok(goal.board(rows, cols)?),
            Some(Choice::Board(goal)) if (goal.rows(), goal.cols()) == (rows, cols) => {
                Ok(goal.clone())
            }
            Some(Choice::Board(goal)) => Err(anyhow!(
                "--goal is {}x{}, but the board is {rows}x{cols}",
                goal.rows(),
                goal.cols()
            )),
        }
    }

    /// The goal of a command that reads no board, and so has only `--size` and `--goal` to go by.
    pub fn board_sized(&self, size: Option<Size>) -> Result<Board> {
        match (size, &self.goal) {
            (Some(size), _) => self.board(size),
            (None, Some(Choice::Board(goal))) => Ok(goal.clone()),
            (None, _) => Err(anyhow!("give the boards' size, as in --size 4 or --size 3x5")),
        }
    }

    pub fn puzzle(&self, start: Board) -> Result<NPuzzle> {
        let goal = self.board(Size::of(&start))?;
        Ok(NPuzzle::new(start, goal)?)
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Size {
    rows: usize,
    cols: usize,
}

impl Size {
    pub fn of(board: &Board) -> Self {
        Self { rows: board.rows(), cols: board.cols() }
    }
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
