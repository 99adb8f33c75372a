//! A set of tables as seen from one board: which table has each tile, and which way it is turned.

use std::sync::Arc;

use super::error::TableError;
use super::pattern::{MAX_TILES, Pattern};
use super::shape::{Cells, MAX_CELLS, Shape, Symmetry, count_before};
use super::table::{Placement, Table};
use crate::bits::ones;
use crate::npuzzle::board::Board;

/// A goal without its labels, which is all that tables depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub shape: Shape,
    /// The blank's goal cell.
    pub blank: usize,
}

impl Target {
    /// The different patterns among `groups` of goal cells, the largest first.
    pub fn patterns(self, groups: &[Cells]) -> Vec<Pattern> {
        let pattern = |&tiles| Pattern::new(self.shape, tiles, self.blank).0;
        let mut patterns: Vec<_> = groups.iter().map(pattern).collect();
        patterns.sort_by_key(|&pattern| std::cmp::Reverse((pattern.tile_count(), pattern)));
        patterns.dedup();
        patterns
    }

    /// The different partitions that the tables of `groups` serve: itself, and then its images
    /// under the symmetries that keep the blank in place.
    pub fn images(self, groups: &[Cells]) -> Vec<Vec<Cells>> {
        let mut images = vec![groups.to_vec()];
        for turn in self.shape.symmetries(self.shape) {
            let image = Vec::from_iter(groups.iter().map(|&group| turn.cells(group)));
            let is_same = |other: &Vec<Cells>| image.iter().all(|group| other.contains(group));
            if turn.cell(self.blank) == self.blank && !images.iter().any(is_same) {
                images.push(image);
            }
        }
        images
    }
}

/// What a goal adds to its [`Target`]: which tile belongs on which cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Labels {
    pub target: Target,
    /// The goal cell of each tile.
    homes: [u8; MAX_CELLS],
}

impl Labels {
    pub fn new(goal: &Board) -> Result<Self, TableError> {
        let shape = Shape::new(goal.rows(), goal.cols());
        let shape = shape.ok_or(TableError::TooManyCells(goal.rows() * goal.cols()))?;
        let mut homes = [0; MAX_CELLS];
        for (cell, tile) in (0..).zip(goal.tiles()) {
            homes[usize::from(tile)] = cell;
        }
        Ok(Self { target: Target { shape, blank: homes[0].into() }, homes })
    }

    pub fn home(&self, tile: u16) -> usize {
        self.homes[usize::from(tile)].into()
    }

    /// `board` has the goal's shape.
    pub fn position(&self, board: &Board) -> Position {
        let mut cells = [0; MAX_CELLS];
        for (cell, tile) in (0..).zip(board.tiles()) {
            cells[self.home(tile)] = cell;
        }
        Position(cells)
    }
}

/// A board without its labels: for each goal cell, where the tile that belongs there is now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Position([u8; MAX_CELLS]);

impl Position {
    pub fn cell(&self, goal_cell: usize) -> usize {
        self.0[goal_cell].into()
    }
}

/// One group of a partition, with its table.
#[derive(Clone)]
pub(crate) struct Group {
    /// The goal cells of its tiles.
    pub tiles: Cells,
    /// From the board's cells to the table's.
    pub turn: Symmetry,
    pub table: Arc<Table>,
    goal_blank: usize,
}

impl Group {
    pub fn place(&self, position: &Position) -> Placement {
        let mut cells = [0; MAX_TILES];
        for goal_cell in ones(self.tiles) {
            let tile = count_before(self.table.pattern.tiles, 1 << self.turn.cell(goal_cell));
            cells[tile] = self.turn.cell(position.cell(goal_cell));
        }
        self.table.place(&cells[..self.table.pattern.tile_count()], self.blank(position))
    }

    /// The moves that its tiles need, or `None` if they cannot reach their goal.
    pub fn distance(&self, position: &Position) -> Option<u32> {
        self.table.distance(self.place(position), self.blank(position))
    }

    /// The sum of its tiles' Manhattan distances.
    pub fn manhattan(&self, shape: Shape, position: &Position) -> u32 {
        ones(self.tiles).map(|goal| shape.distance(goal, position.cell(goal)) as u32).sum()
    }

    /// Whether the distance rises when the tile on `cell` slides into the blank.
    pub fn rises(&self, position: &Position, cell: usize) -> bool {
        let from = self.turn.cell(cell);
        let mut moved =
            self.table.slide(self.place(position), 1 << from, 1 << self.blank(position));
        self.table.finish_lookup(&mut moved, from)
    }

    fn blank(&self, position: &Position) -> usize {
        self.turn.cell(position.cell(self.goal_blank))
    }
}

/// The groups of one partition, whose distances add up.
#[derive(Clone)]
pub(crate) struct View {
    pub groups: Vec<Group>,
}

impl View {
    /// `tables` has every one of [`Target::patterns`].
    pub fn new(target: Target, groups: &[Cells], tables: &[Arc<Table>]) -> Self {
        let group = |&tiles| {
            let (pattern, turn) = Pattern::new(target.shape, tiles, target.blank);
            let table = tables.iter().find(|table| table.pattern == pattern);
            let table = Arc::clone(table.expect("every pattern has its table"));
            Group { tiles, turn, table, goal_blank: target.blank }
        };
        Self { groups: groups.iter().map(group).collect() }
    }

    /// The goal cells of each group.
    pub fn partition(&self) -> Vec<Cells> {
        self.groups.iter().map(|group| group.tiles).collect()
    }

    /// Each of its tables once.
    pub fn tables(&self) -> Vec<Arc<Table>> {
        let mut tables: Vec<_> = self.groups.iter().map(|group| Arc::clone(&group.table)).collect();
        tables.sort_by_key(|table| table.pattern);
        tables.dedup_by_key(|table| table.pattern);
        tables
    }

    /// The memory that its tables hold.
    pub fn bytes(&self) -> u64 {
        self.tables().iter().map(|table| table.bytes()).sum()
    }

    /// The sum of the groups' distances, or `None` if a group cannot reach its goal.
    pub fn distance(&self, position: &Position) -> Option<u32> {
        self.groups.iter().map(|group| group.distance(position)).sum()
    }
}
