//! Which steps a cell's surroundings allow.

use super::cell::{Direction, Directions};

/// Which neighbours a step may go to. A diagonal step is √2 long, and passes between two cells.
///
/// ```
/// use statewalk::grid::{Grid, Movement};
///
/// let mut grid = Grid::from_rows([".#", "#."])?;
/// assert!(!grid.is_reachable((0, 0), (1, 1)));
/// grid.set_movement(Movement::Squeeze);
/// assert!(grid.is_reachable((0, 0), (1, 1)));
/// # Ok::<(), statewalk::grid::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Movement {
    /// Four neighbours: no diagonal steps.
    Four,
    /// Eight neighbours. Both cells beside a diagonal step must be free, as on Moving AI maps.
    #[default]
    Eight,
    /// Eight neighbours. One cell beside a diagonal step must be free.
    CutCorners,
    /// Eight neighbours. A diagonal step may pass between two walls.
    Squeeze,
}

impl Movement {
    /// The steps out of the centre cell of `around`.
    #[inline(always)]
    pub(super) fn exits(self, around: Neighbourhood) -> Directions {
        static EXITS: [[Directions; Neighbourhood::COUNT]; 4] = {
            use Movement::*;
            [Four.table(), Eight.table(), CutCorners.table(), Squeeze.table()]
        };
        EXITS[self as usize][around.index()]
    }

    const fn table(self) -> [Directions; Neighbourhood::COUNT] {
        let mut table = [Directions::NONE; Neighbourhood::COUNT];
        let mut case = 0;
        while case < 8 * table.len() {
            let (around, direction) = (case / 8, Direction::ALL[case % 8]);
            let is_allowed = self.allows(Neighbourhood(around as u16), direction);
            table[around] = table[around].with(direction, is_allowed);
            case += 1;
        }
        table
    }

    const fn allows(self, around: Neighbourhood, direction: Direction) -> bool {
        let (dx, dy) = direction.offset();
        let (one_side, other_side) = (around.is_free((dx, 0)), around.is_free((0, dy)));
        let can_pass = match self {
            Self::Four => !direction.is_diagonal(),
            Self::Eight => one_side && other_side,
            Self::CutCorners => one_side || other_side,
            Self::Squeeze => true,
        };
        can_pass && around.is_free((0, 0)) && around.is_free((dx, dy))
    }
}

/// A cell and the eight around it, row by row, with a bit for each that is free.
#[derive(Clone, Copy)]
pub(super) struct Neighbourhood(pub(super) u16);

impl Neighbourhood {
    pub(super) const COUNT: usize = 1 << 9;

    #[inline(always)]
    pub(super) const fn is_free(self, (dx, dy): (i32, i32)) -> bool {
        self.0 >> (4 + 3 * dy + dx) & 1 == 1
    }

    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }
}
