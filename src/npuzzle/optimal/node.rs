//! A node of the search, and the tables laid out for moving from one to the next.
//!
//! The groups of both views are numbered together. `GROUPS` is at least their number, and is a
//! constant so that a node is one short block of memory.

use std::array;

use super::pruning::{Edge, Pruner};
use super::table_set::TableSet;
use crate::bits::ones;
use crate::npuzzle::tables::{Cells, MAX_CELLS, Placement, Position, Table, Target, View};

/// How many views a search looks up. A third costs as much as it saves.
pub(super) const VIEWS: usize = 2;
/// The indices of those views in a [`TableSet`].
pub(super) type Pair = [usize; VIEWS];
/// [`MAX_CELLS`] rounded up, so that an index needs only a mask.
const CELLS: usize = 32;

#[derive(Debug, Clone, Copy)]
pub(super) struct PuzzleNode<const GROUPS: usize> {
    pub placements: [Placement; GROUPS],
    /// For each group, half of the difference between its distance and its Manhattan distance.
    pub excess: [u8; GROUPS],
    /// The goal cell of the tile on each cell. The blank's cell holds anything.
    pub tiles: [u8; MAX_CELLS],
    /// For each view, how many more moves may raise its estimate within the bound.
    pub slack: [u8; VIEWS],
    /// The parent's index in its batch.
    pub parent: u8,
    /// The move that led here.
    pub edge: Edge,
}

impl<const GROUPS: usize> PuzzleNode<GROUPS> {
    /// The start node and the lowest bound that admits it. Returns `None` if a group cannot reach
    /// its goal.
    fn start(target: Target, views: &[&View], position: &Position) -> Option<(Self, u32)> {
        let mut node = Self {
            placements: [Placement::default(); GROUPS],
            excess: [0; GROUPS],
            tiles: [0; MAX_CELLS],
            slack: [0; VIEWS],
            parent: 0,
            edge: Edge::start(position.cell(target.blank)),
        };
        (0..target.shape.len()).for_each(|goal| node.tiles[position.cell(goal)] = goal as u8);
        let (mut estimates, mut number) = (Vec::new(), 0);
        for view in views {
            let mut estimate = 0;
            for group in &view.groups {
                let distance = group.distance(position)?;
                let excess = (distance - group.manhattan(target.shape, position)) / 2;
                (node.placements[number], node.excess[number]) =
                    (group.place(position), excess as u8);
                (estimate, number) = (estimate + distance, number + 1);
            }
            estimates.push(estimate);
        }
        let bound = estimates.iter().copied().max()?;
        node.slack = array::from_fn(|view| ((bound - estimates[view % estimates.len()]) / 2) as u8);
        Some((node, bound))
    }
}

/// One move of the blank from one cell.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Step {
    /// The goal cells that the sliding tile gets farther from.
    pub away: Cells,
    /// The cell that it leaves.
    pub from: u8,
}

/// The same move, rotated or reflected to match one group's table.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Slide {
    pub from: Cells,
    pub to: Cells,
}

/// A board and a pair of views as flat arrays, which all the threads of a search read.
pub(super) struct Context<'a, const GROUPS: usize> {
    start: PuzzleNode<GROUPS>,
    /// The estimate of the start.
    pub estimate: u32,
    pub views: usize,
    pub pruner: &'a Pruner,
    pub steps: [Step; Edge::STEPS],
    pub slides: [[Slide; GROUPS]; Edge::STEPS],
    /// By view and goal cell, a tile's group.
    groups: [[u8; CELLS]; VIEWS],
    pub tables: [&'a Table; GROUPS],
    /// By view, the goal cells of each group. Those of the other view's groups are empty.
    tiles: [[Cells; GROUPS]; VIEWS],
}

impl<'a, const GROUPS: usize> Context<'a, GROUPS> {
    /// Returns `None` if a group cannot reach its goal. If `set` has only one view, the second
    /// index of `pair` is ignored.
    pub fn new(target: Target, set: &'a TableSet, pair: Pair, start: &Position) -> Option<Self> {
        let shape = target.shape;
        let views = Vec::from_iter(pair.iter().filter_map(|&view| set.views.get(view)));
        let (start, estimate) = PuzzleNode::start(target, &views, start)?;
        let mut context = Self {
            start,
            estimate,
            views: views.len(),
            pruner: &set.pruner,
            steps: [Step::default(); Edge::STEPS],
            slides: [[Slide::default(); GROUPS]; Edge::STEPS],
            groups: [[0; CELLS]; VIEWS],
            tables: [&set.views[0].groups[0].table; GROUPS],
            tiles: [[0; GROUPS]; VIEWS],
        };
        let views = views.into_iter().enumerate();
        let groups = views.flat_map(|(at, view)| view.groups.iter().map(move |group| (at, group)));
        for (number, (view, group)) in groups.clone().enumerate() {
            (context.tables[number], context.tiles[view][number]) = (&group.table, group.tiles);
            ones(group.tiles).for_each(|goal| context.groups[view][goal] = number as u8);
        }
        for step in 0..4 * shape.len() {
            let to = step / 4;
            let Some(from) = shape.neighbour(to, step % 4) else { continue };
            let is_away = |&goal: &usize| shape.distance(to, goal) > shape.distance(from, goal);
            let away = (0..shape.len()).filter(is_away).map(|goal| 1 << goal).sum();
            context.steps[step] = Step { away, from: from as u8 };
            for (slide, (_, group)) in context.slides[step].iter_mut().zip(groups.clone()) {
                *slide = Slide { from: 1 << group.turn.cell(from), to: 1 << group.turn.cell(to) };
            }
        }
        Some(context)
    }

    /// The start, if it is within `bound`.
    pub fn start(&self, bound: u32) -> Option<PuzzleNode<GROUPS>> {
        let room = (bound.checked_sub(self.estimate)? / 2) as u8;
        Some(PuzzleNode { slack: self.start.slack.map(|slack| slack + room), ..self.start })
    }

    #[inline(always)]
    pub fn group(&self, view: usize, tile: u8) -> usize {
        usize::from(self.groups[view][usize::from(tile) % CELLS]) % GROUPS
    }

    /// The tiles that cannot move away from their goals within the bound. A group's distance is
    /// never below its Manhattan distance, so where the two are equal, they rise together.
    #[inline(always)]
    pub fn tight_tiles(&self, node: &PuzzleNode<GROUPS>) -> Cells {
        let all_if = |is_true: bool| Cells::from(is_true).wrapping_neg();
        let [first, second] = node.slack.map(|slack| all_if(slack == 0));
        let tight = |group: usize| {
            let tiles = self.tiles[0][group] & first | self.tiles[1][group] & second;
            tiles & all_if(node.excess[group] == 0)
        };
        (0..GROUPS).fold(0, |tiles, group| tiles | tight(group))
    }
}
