//! Boards as text.

use std::fmt;
use std::str::FromStr;

use super::Board;

/// Why a text is not a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let rows = text.split('/').count();
        let tiles: Result<Vec<u16>, _> = text.split(['/', ' ']).map(str::parse).collect();
        let tiles = tiles.map_err(|error| ParseError(error.to_string()))?;
        Board::new(rows, tiles.len() / rows, tiles).map_err(|error| ParseError(error.to_string()))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self:?}")
    }
}
