//! A puzzle whose moves come in a chosen order.

use super::board::Board;
use super::moves::Move;
use super::puzzle::NPuzzle;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::{Problem, Reversible};

/// An [`NPuzzle`] whose successors come in a chosen order, as an exercise or an online contest may
/// ask.
///
/// [`Bfs`](crate::Bfs), [`IterativeDeepening`](crate::IterativeDeepening) and
/// [`IdaStar`](crate::IdaStar) find the shortest solution that is first in that order. With
/// `DLRU`, it is the alphabetically first:
///
/// ```
/// use statewalk::npuzzle::{Manhattan, NPuzzle, Notation, OrderedPuzzle};
/// use statewalk::{IdaStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("015432786".parse()?, "123456780".parse()?)?;
/// let ordered = OrderedPuzzle::new(puzzle, &Notation::Blank.parse("DLRU")?);
/// let solution = IdaStar::new(OrderedPuzzle::heuristic(Manhattan)).solve(&ordered)?;
/// assert_eq!(Notation::Blank.format(solution.actions()), "RDRULDRD");
/// assert_eq!(solution.states().last(), Some(ordered.puzzle().goal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OrderedPuzzle {
    puzzle: NPuzzle,
    order: [Move; 4],
}

impl OrderedPuzzle {
    /// Tries the moves in `order`, and then any that it leaves out.
    #[inline]
    pub fn new(puzzle: NPuzzle, order: &[Move]) -> Self {
        let mut all = Move::ALL;
        all.sort_by_key(|step| order.iter().take_while(|&listed| listed != step).count());
        Self { puzzle, order: all }
    }

    /// The puzzle itself.
    pub fn puzzle(&self) -> &NPuzzle {
        &self.puzzle
    }

    /// Lets a heuristic for [`NPuzzle`] guide this problem.
    pub fn heuristic(heuristic: impl Heuristic<NPuzzle> + Clone) -> impl Heuristic<Self> + Clone {
        InAnyOrder(heuristic)
    }
}

impl Problem for OrderedPuzzle {
    type State = Board;
    type Action = Move;
    type Cost = u32;

    fn starts(&self) -> Vec<Board> {
        self.puzzle.starts()
    }

    #[inline]
    fn is_goal(&self, board: &Board) -> bool {
        self.puzzle.is_goal(board)
    }

    #[inline]
    fn successors(&self, board: &Board, mut emit: impl FnMut(Move, Board, u32)) {
        for step in self.order {
            if let Some(child) = board.apply(step) {
                emit(step, child, 1);
            }
        }
    }

    fn is_known_unsolvable(&self) -> bool {
        self.puzzle.is_known_unsolvable()
    }

    #[inline]
    fn heap_bytes(&self, board: &Board) -> usize {
        self.puzzle.heap_bytes(board)
    }
}

impl Reversible for OrderedPuzzle {
    type Reversed = Self;

    #[inline]
    fn reversed(&self) -> Self {
        Self { puzzle: self.puzzle.reversed(), order: self.order }
    }
}

#[derive(Clone)]
struct InAnyOrder<H>(H);

impl<H: Heuristic<NPuzzle>> Heuristic<OrderedPuzzle> for InAnyOrder<H> {
    fn estimate(&self, ordered: &OrderedPuzzle, board: &Board) -> u32 {
        self.0.estimate(&ordered.puzzle, board)
    }

    #[inline]
    fn estimate_child(
        &self,
        ordered: &OrderedPuzzle,
        parent: &Board,
        parent_estimate: u32,
        step: &Move,
        child: &Board,
    ) -> u32 {
        self.0.estimate_child(&ordered.puzzle, parent, parent_estimate, step, child)
    }

    fn estimate_and_prefer(
        &self,
        ordered: &OrderedPuzzle,
        state: &Board,
        preferred: &mut Vec<Move>,
    ) -> u32 {
        self.0.estimate_and_prefer(&ordered.puzzle, state, preferred)
    }

    fn estimate_batch(&self, ordered: &OrderedPuzzle, states: &[&Board], estimates: &mut [u32]) {
        self.0.estimate_batch(&ordered.puzzle, states, estimates);
    }

    #[inline]
    fn batch_size(&self) -> usize {
        self.0.batch_size()
    }

    #[inline]
    fn is_expensive(&self) -> bool {
        self.0.is_expensive()
    }

    fn check(&self, ordered: &OrderedPuzzle) -> Result<(), SearchError> {
        self.0.check(&ordered.puzzle)
    }

    fn is_consistent(&self) -> bool {
        self.0.is_consistent()
    }
}
