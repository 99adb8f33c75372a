//! Seeded random boards.

use super::board::Board;
use super::moves::Move;
use super::solvability::is_solvable;
use super::split_mix::SplitMix;

/// A source of random boards for one goal. A seed gives the same boards on every platform.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle, RandomBoards};
///
/// let goal = Goal::BlankLast.board(4, 4)?;
/// let mut boards = RandomBoards::new(goal.clone(), 42);
/// assert!(NPuzzle::new(boards.solvable(), goal.clone())?.is_solvable());
/// assert!(NPuzzle::new(boards.scrambled(20), goal.clone())?.is_solvable());
/// assert!(!NPuzzle::new(boards.unsolvable().unwrap(), goal)?.is_solvable());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RandomBoards {
    goal: Board,
    numbers: SplitMix,
}

impl RandomBoards {
    /// Boards for `goal`, decided by `seed`.
    pub fn new(goal: Board, seed: u64) -> Self {
        Self { goal, numbers: SplitMix(seed) }
    }

    /// A board that can reach the goal, each with the same chance.
    #[inline]
    pub fn solvable(&mut self) -> Board {
        let (rows, cols) = self.goal.shape();
        if rows > 1 && cols > 1 {
            return self.shuffled(true);
        }
        let mut tiles: Vec<u16> = self.goal.tiles().filter(|&tile| tile != 0).collect();
        tiles.insert(self.numbers.below(rows * cols), 0);
        Board::from_permutation(rows, cols, tiles)
    }

    /// A board that cannot reach the goal, each with the same chance. Returns `None` for a board of
    /// two cells, which is always solvable.
    #[inline]
    pub fn unsolvable(&mut self) -> Option<Board> {
        (self.goal.rows() * self.goal.cols() > 2).then(|| self.shuffled(false))
    }

    /// The board after `moves` random moves from the goal, so at most that many solve it. No move
    /// undoes the last unless it is the only one.
    #[inline]
    pub fn scrambled(&mut self, moves: usize) -> Board {
        let (rows, cols) = self.goal.shape();
        let mut tiles: Vec<u16> = self.goal.tiles().collect();
        let mut blank = self.goal.blank();
        let mut previous = blank;
        let mut onward = Vec::new();
        for _ in 0..moves {
            onward.clear();
            onward.extend(Move::ALL.iter().filter_map(|step| step.target(blank, rows, cols)));
            onward.retain(|&cell| cell != previous);
            let next = onward.get(self.numbers.below(onward.len())).copied().unwrap_or(previous);
            tiles.swap(blank, next);
            (previous, blank) = (blank, next);
        }
        Board::from_permutation(rows, cols, tiles)
    }

    /// Shuffles until the board's solvability matches `solvable`. Callers ensure that at least half
    /// of all boards match.
    #[inline]
    fn shuffled(&mut self, solvable: bool) -> Board {
        let mut tiles: Vec<u16> = self.goal.tiles().collect();
        loop {
            for last in (1..tiles.len()).rev() {
                tiles.swap(last, self.numbers.below(last + 1));
            }
            let board = Board::from_permutation(self.goal.rows(), self.goal.cols(), tiles.clone());
            if is_solvable(&board, &self.goal) == solvable {
                return board;
            }
        }
    }
}
