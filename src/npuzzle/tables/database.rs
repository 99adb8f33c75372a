//! Tables as a heuristic.

use std::fmt;

use super::error::TableError;
use super::partition::Partition;
use super::view::{Labels, View};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::npuzzle::board::Board;
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;

/// An additive pattern database: for each group of a [`Partition`], the fewest moves of its own
/// tiles that bring them home, summed.
///
/// It is admissible and consistent, and never below Manhattan distance. `estimate_child` takes two
/// lookups, while `estimate` takes a few for each move that it counts. Clones share the tables.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle, PatternDatabase};
/// use statewalk::{AStar, SearchStrategy};
///
/// let goal = Goal::BlankLast.board(3, 3)?;
/// let tables = PatternDatabase::builder(&goal).partition("1-4/5-8".parse()?).build()?;
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, goal)?;
/// assert_eq!(AStar::new(&tables).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone)]
pub struct PatternDatabase {
    goal: Board,
    labels: Labels,
    view: View,
}

impl PatternDatabase {
    pub(super) fn from_view(goal: &Board, labels: Labels, view: View) -> Self {
        Self { goal: goal.clone(), labels, view }
    }

    /// The same tables, shared and not copied, for a goal that differs only in its labels or by a
    /// rotation or reflection.
    ///
    /// # Errors
    ///
    /// `OtherGoal` for any other goal.
    pub fn for_goal(&self, goal: &Board) -> Result<Self, TableError> {
        let labels = Labels::new(goal).or(Err(TableError::OtherGoal))?;
        let (own, other) = (self.labels.target, labels.target);
        let mut turns = own.shape.symmetries(other.shape);
        let turn = turns.find(|turn| turn.cell(own.blank) == other.blank);
        let turn = turn.ok_or(TableError::OtherGoal)?;
        let groups: Vec<_> = self.view.groups.iter().map(|group| turn.cells(group.tiles)).collect();
        Ok(Self::from_view(goal, labels, View::new(other, &groups, &self.view.tables())))
    }

    /// The goal that it estimates distances to.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// Which tiles share a table.
    pub fn partition(&self) -> Partition {
        Partition::from_cells(&self.goal, &self.view.partition())
    }

    /// The memory that the tables hold.
    pub fn bytes(&self) -> u64 {
        self.view.bytes()
    }

    pub(in crate::npuzzle) fn parts(&self) -> (&Labels, &View) {
        (&self.labels, &self.view)
    }
}

/// A board of another shape, which [`check`](Heuristic::check) refuses, is estimated at zero.
impl Heuristic<NPuzzle> for PatternDatabase {
    fn estimate(&self, _: &NPuzzle, board: &Board) -> u32 {
        if board.shape() != self.goal.shape() {
            return 0;
        }
        self.view.distance(&self.labels.position(board)).unwrap_or(u32::INFINITY)
    }

    fn estimate_child(
        &self,
        _: &NPuzzle,
        parent: &Board,
        parent_estimate: u32,
        _: &Move,
        child: &Board,
    ) -> u32 {
        if parent.shape() != self.goal.shape() || parent_estimate == u32::INFINITY {
            return parent_estimate;
        }
        let cell = child.blank();
        let home = 1 << self.labels.home(parent.tile(cell));
        let group = self.view.groups.iter().find(|group| group.tiles & home != 0);
        if group.is_some_and(|group| group.rises(&self.labels.position(parent), cell)) {
            parent_estimate + 1
        } else {
            parent_estimate.saturating_sub(1)
        }
    }

    fn check(&self, puzzle: &NPuzzle) -> Result<(), SearchError> {
        let (own, other) = (&self.goal, puzzle.goal());
        if own == other {
            return Ok(());
        }
        Err(SearchError::Unsupported(if own.shape() == other.shape() {
            "the tables were built for another goal".to_owned()
        } else {
            let ((rows, cols), (other_rows, other_cols)) = (own.shape(), other.shape());
            format!("the tables were built for {rows}x{cols} boards, not {other_rows}x{other_cols}")
        }))
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

impl fmt::Debug for PatternDatabase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("PatternDatabase");
        fields.field("goal", &self.goal).field("partition", &format_args!("{}", self.partition()));
        fields.finish_non_exhaustive()
    }
}
