//! Where puzzles come from.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use statewalk::npuzzle::{Board, Grouping, NPuzzle, Note, Reading, read_boards, read_puzzles};

use crate::goal::GoalOption;
use crate::output::tell;
use crate::text::read_within;

#[derive(Clone, clap::Args)]
pub struct Source {
    /// The file to read, or - for standard input
    #[arg(conflicts_with = "board")]
    pub file: Option<PathBuf>,
    /// The text to read instead of a file, such as '1 2 3/4 0 6/7 5 8'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub board: Option<String>,
}

#[derive(clap::Args)]
pub struct PairsOption {
    /// Take the boards as starts and goals in turn, though no label or count says so
    #[arg(long)]
    pairs: bool,
}

impl Source {
    /// The file, unless the text comes from elsewhere.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != Path::new("-"))
    }

    /// The one start, with the goal that the text gives or else the one that `option` names.
    pub fn puzzle(&self, option: &GoalOption, memory: usize) -> Result<NPuzzle> {
        let option = option.read(memory)?;
        let (start, goal) = self.read(Grouping::Single, memory)?.swap_remove(0);
        let goal = option.goal_of(&start, goal)?;
        Ok(NPuzzle::new(start, goal)?)
    }

    /// Every start with its goal, if they can be read within `memory`.
    pub fn starts_and_goals(
        &self,
        option: &GoalOption,
        &PairsOption { pairs }: &PairsOption,
        memory: usize,
    ) -> Result<Vec<(Board, Board)>> {
        let option = option.read(memory)?;
        let puzzles = self.read(if pairs { Grouping::Pairs } else { Grouping::Batch }, memory)?;
        let with_goals = puzzles.into_iter().enumerate().map(|(place, (start, goal))| {
            let goal =
                option.goal_of(&start, goal).with_context(|| format!("board {}", place + 1))?;
            Ok((start, goal))
        });
        with_goals.collect()
    }

    /// Reads the puzzles, and tells the user what was assumed.
    fn read(&self, grouping: Grouping, memory: usize) -> Result<Vec<(Board, Option<Board>)>> {
        let (name, text) = self.text(memory)?;
        let reading = read_puzzles(&text, grouping).map_err(|error| {
            let are_many = || read_boards(&text).is_ok_and(|boards| boards.len() > 2);
            match grouping == Grouping::Single && are_many() {
                true => anyhow!("{error}; `npuzzle batch` solves many"),
                false => error.into(),
            }
        });
        let Reading { puzzles, notes, .. } = reading.context(name)?;
        for note in notes {
            let hint = match note {
                Note::MayBeTwoPuzzles { .. } => ", which is how `npuzzle batch` would take them",
                Note::MayBePairs { .. } => "; --pairs takes them as starts and goals in turn",
                _ => "",
            };
            tell(format_args!("note: {note}{hint}"));
        }
        Ok(puzzles)
    }

    /// What to call the text, and the text.
    fn text(&self, memory: usize) -> Result<(String, String)> {
        if let Some(text) = &self.board {
            return Ok(("--board".to_owned(), text.clone()));
        }
        if self.file.is_none() && io::stdin().is_terminal() {
            bail!(
                "no board given; name a file, or - to type one, or use --board '1 2 3/4 0 6/7 5 8'"
            );
        }
        let name = self.path().map_or("standard input".into(), Path::to_string_lossy);
        let text = match self.path() {
            Some(path) => {
                File::open(path).map_err(Into::into).and_then(|file| read_within(file, memory))
            }
            None => read_within(io::stdin(), memory),
        };
        let text = text.with_context(|| format!("cannot read {name}"))?;
        Ok((name.into_owned(), text))
    }
}
