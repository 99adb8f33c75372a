//! Which tiles share a table.

use std::fmt;
use std::str::FromStr;

use super::error::TableError;
use super::groups::{compact_groups, largest_group};
use super::pattern::MAX_TILES;
use super::shape::{Cells, MAX_CELLS};
use super::view::Labels;
use crate::bits::ones;
use crate::npuzzle::board::Board;

/// A division of the tiles into groups, each of which gets a table.
///
/// As text, slashes separate groups and commas separate tiles or ranges of them.
///
/// ```
/// use statewalk::npuzzle::{Goal, Partition};
///
/// let halves = Partition::new([1..=7, 8..=15])?;
/// assert_eq!(halves, "1-7/8-15".parse()?);
/// assert_eq!(halves, Partition::standard(&Goal::BlankFirst.board(4, 4)?)?);
/// assert_eq!(Partition::new([vec![1, 2, 3, 5], vec![4]])?.to_string(), "1-3,5/4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partition {
    /// Sorted, both within and among the groups.
    groups: Vec<Vec<u16>>,
}

impl Partition {
    /// The partition with these groups of tiles, in any order.
    ///
    /// # Errors
    ///
    /// `InvalidPartition` if a group is empty or has over 12 tiles, or if a tile is repeated or
    /// is not from 1 to 24.
    pub fn new(
        groups: impl IntoIterator<Item = impl IntoIterator<Item = u16>>,
    ) -> Result<Self, TableError> {
        let mut seen = [false; MAX_CELLS];
        let mut admit = |tile: u16| match seen.get_mut(usize::from(tile)) {
            _ if tile == 0 => Err(invalid("0 is the blank, which is in no group")),
            None => Err(invalid(format!("tile {tile} is beyond the largest board with tables"))),
            Some(true) => Err(invalid(format!("tile {tile} appears twice"))),
            Some(seen) => {
                *seen = true;
                Ok(tile)
            }
        };
        let mut sorted = Vec::new();
        for group in groups {
            let mut tiles = group.into_iter().map(&mut admit).collect::<Result<Vec<_>, _>>()?;
            match tiles.len() {
                0 => return Err(invalid("a group is empty")),
                1..=MAX_TILES => tiles.sort_unstable(),
                len => {
                    return Err(invalid(format!(
                        "a group of {len} tiles is too big for memory; the most is {MAX_TILES}"
                    )));
                }
            }
            sorted.push(tiles);
        }
        sorted.sort_unstable();
        Ok(Self { groups: sorted })
    }

    /// The strongest default for `goal`: 7 and 8 tiles on the 15-puzzle, and four groups of 6 on
    /// the 24-puzzle. Its tables are below 500 MB for every shape.
    ///
    /// # Errors
    ///
    /// `TooManyCells` beyond 25 cells.
    pub fn standard(goal: &Board) -> Result<Self, TableError> {
        Self::compact(goal, largest_group(Labels::new(goal)?.target.shape))
    }

    /// Groups of at most `max_tiles` tiles that lie close together in `goal`.
    ///
    /// # Errors
    ///
    /// `TooManyCells` beyond 25 cells; `InvalidPartition` unless `max_tiles` is from 1 to 12.
    pub fn compact(goal: &Board, max_tiles: usize) -> Result<Self, TableError> {
        if !(1..=MAX_TILES).contains(&max_tiles) {
            return Err(invalid(format!("a group has 1 to {MAX_TILES} tiles, not {max_tiles}")));
        }
        Ok(Self::from_cells(goal, &compact_groups(Labels::new(goal)?.target, max_tiles)))
    }

    /// The tiles of each group.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[u16]> {
        self.groups.iter().map(Vec::as_slice)
    }

    pub(super) fn from_cells(goal: &Board, groups: &[Cells]) -> Self {
        Self::new(groups.iter().map(|&group| ones(group).map(|cell| goal.tile(cell))))
            .expect("the groups divide the goal's tiles")
    }

    /// The goal cells of each group.
    pub(super) fn cells(&self, labels: &Labels) -> Result<Vec<Cells>, TableError> {
        let end = labels.target.shape.len() as u16;
        let tiles = self.groups.concat();
        if let Some(tile) = tiles.iter().find(|&&tile| tile >= end) {
            return Err(invalid(format!("the board has no tile {tile}")));
        }
        if let Some(tile) = (1..end).find(|tile| !tiles.contains(tile)) {
            return Err(invalid(format!("tile {tile} is in no group; {FORM}")));
        }
        let cells = |group: &[u16]| group.iter().map(|&tile| 1 << labels.home(tile)).sum();
        Ok(self.groups().map(cells).collect())
    }
}

const FORM: &str = "list the tiles of each group, as in 1-3,5/4,6-8";

fn invalid(reason: impl Into<String>) -> TableError {
    TableError::InvalidPartition(reason.into())
}

impl FromStr for Partition {
    type Err = TableError;

    fn from_str(text: &str) -> Result<Self, TableError> {
        let range = |item: &str| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            match (first.trim().parse::<u16>(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
                _ => Err(invalid(format!("{:?} is no tile or range; {FORM}", item.trim()))),
            }
        };
        let group = |group: &str| group.split(',').map(range).collect::<Result<Vec<_>, _>>();
        let groups = text.split('/').map(group).collect::<Result<Vec<_>, _>>()?;
        Self::new(groups.into_iter().map(|ranges| ranges.into_iter().flatten()))
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |run: &[u16]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let group = |tiles: &[u16]| {
            tiles.chunk_by(|tile, next| tile + 1 == *next).map(range).collect::<Vec<_>>().join(",")
        };
        formatter.pad(&self.groups().map(group).collect::<Vec<_>>().join("/"))
    }
}
