//! The public data sets, found through `STATEWALK_DATA`.
#![allow(dead_code, reason = "each test or benchmark uses only part of this")]

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use statewalk::npuzzle::{Board, Goal, NPuzzle};

/// Where a data file is.
pub fn path(name: &str) -> PathBuf {
    let folder = env::var_os("STATEWALK_DATA").expect("set STATEWALK_DATA to the data folder");
    PathBuf::from(folder).join(name)
}

/// A data file's text.
pub fn text(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"))
}

/// A row of a table, by column name.
pub struct Row(HashMap<String, String>);

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn number(&self, column: &str) -> u64 {
        self.text(column).parse().expect("a number")
    }

    /// The board whose tiles are in `column`.
    pub fn board(&self, column: &str, rows: usize, cols: usize) -> Board {
        let tiles = self.text(column).split(' ').map(|tile| tile.parse::<u16>().expect("a tile"));
        Board::new(rows, cols, tiles).expect("a board")
    }

    /// The puzzle of taking the square board in the `tiles` column to `goal`.
    pub fn puzzle(&self, goal: Goal) -> NPuzzle {
        let side = self.text("tiles").split(' ').count().isqrt();
        NPuzzle::new(self.board("tiles", side, side), goal.board(side, side).unwrap()).unwrap()
    }
}

/// The rows of a tab-separated file with a header.
pub fn table(name: &str) -> Vec<Row> {
    let text = text(name);
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().expect("a header");
    lines.map(|cells| Row(header.clone().zip(cells).collect())).collect()
}
