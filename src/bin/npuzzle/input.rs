//! Where boards and moves come from.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use statewalk::npuzzle::{Board, NPuzzle, read_boards, read_start_and_goal};

use crate::goal::GoalOption;

const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, clap::Args)]
pub struct Source {
    /// The file to read, or - for standard input
    #[arg(conflicts_with = "board")]
    pub file: Option<PathBuf>,
    /// The text to read instead of a file, such as '1 2 3/4 0 6/7 5 8'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub board: Option<String>,
}

impl Source {
    /// The file, unless the text comes from elsewhere.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != Path::new("-"))
    }

    pub fn boards(&self) -> Result<Vec<Board>> {
        self.parse(read_boards)
    }

    /// The start, with the goal that follows it or else the one that `option` names.
    pub fn puzzle(&self, option: &GoalOption) -> Result<NPuzzle> {
        let (start, goal) = self.parse(|text| {
            read_start_and_goal(text).map_err(|error| match read_boards(text) {
                Ok(boards) if boards.len() > 2 => {
                    anyhow::anyhow!("{error}; `npuzzle batch` solves many")
                }
                _ => error.into(),
            })
        })?;
        let Some(goal) = goal else { return option.puzzle(start) };
        let puzzle = NPuzzle::new(start.clone(), goal)?;
        ensure!(
            !option.is_given() || option.puzzle(start)? == puzzle,
            "the second board is the goal, but --goal names another; leave one of them out"
        );
        Ok(puzzle)
    }

    fn parse<T, E: Into<anyhow::Error>>(
        &self,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        if let Some(text) = &self.board {
            return parse(text).map_err(E::into).context("--board");
        }
        if self.file.is_none() && io::stdin().is_terminal() {
            bail!(
                "no board given; name a file, or - to type one, or use --board '1 2 3/4 0 6/7 5 8'"
            );
        }
        let name = self.path().map_or("standard input".into(), Path::to_string_lossy);
        let text = match self.path() {
            Some(path) => File::open(path).map_err(Into::into).and_then(read_text),
            None => read_text(io::stdin()),
        };
        let text = text.with_context(|| format!("cannot read {name}"))?;
        parse(&text).map_err(E::into).context(name.into_owned())
    }
}

/// Bytes that are not UTF-8 become replacement characters, which are harmless in a title or a
/// comment and reported anywhere else.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "it is larger than the limit of 64 MiB");
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
