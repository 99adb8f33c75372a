//! Brings all the tiles of a big grid near their goals at once.
//!
//! Carrying one tile costs three to five moves a cell, most of them spent going round it. On a
//! shuffled grid, nearly every move can instead slide some tile the right way. So the blank roams,
//! looking a few moves ahead for those that most reduce the sum of squared distances, for as long
//! as that is cheaper than carrying.

use super::budget::Budget;
use super::grid::{Grid, Point, append};
use crate::StopReason;
use crate::npuzzle::Move;
use crate::npuzzle::split_mix::SplitMix;

/// Stirring goes on while a move takes this much off the Manhattan distance, on average.
const WORTHWHILE: f64 = 0.22;
/// Gains are in these parts of a cell, so that a weak pull is not rounded away.
const SCALE: i16 = 16;

/// What sliding a tile gains, for each move by which the blank can come to it.
type Gains = [i16; 4];
const WALL: Gains = [i16::MIN; 4];

/// Stirs `grid`, looking `depth` moves ahead, and adds the moves to `moves`. If it is stopped, the
/// grid and the moves still agree.
pub(super) fn stir(
    grid: &mut Grid,
    moves: &mut Vec<Move>,
    (depth, seed): (u32, u64),
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let size = grid.size();
    if size.row < 2 || size.column < 2 {
        return Ok(());
    }
    let mut stirrer = Stirrer::new(grid.clone(), depth, seed);
    let (mut distance, mut lap) = (grid.distance(), Vec::new());
    loop {
        // About one move for each tile, kept only if it pays.
        while lap.len() < size.area() {
            stirrer.roam(f64::from(distance) / size.area() as f64, &mut lap, budget)?;
        }
        let before = std::mem::replace(&mut distance, stirrer.grid.distance());
        if f64::from(before - distance) < WORTHWHILE * lap.len() as f64 {
            return Ok(());
        }
        grid.clone_from(&stirrer.grid);
        lap.drain(..).for_each(|step| append(moves, step));
    }
}

struct Stirrer {
    grid: Grid,
    /// The grid again, with a wall round it, for looking ahead.
    gains: Vec<Gains>,
    /// How each move changes the blank's place in `gains`.
    offsets: [isize; 4],
    /// What each move gains by going towards the place that the blank drifts to.
    pulls: [i32; 4],
    depth: u32,
    numbers: SplitMix,
    /// The counts of the present look ahead.
    expanded: usize,
    generated: usize,
}

impl Stirrer {
    fn new(grid: Grid, depth: u32, seed: u64) -> Self {
        let walled = grid.size() + Point::new(2, 2);
        let gains = walled.cells().map(|cell| match cell - Point::new(1, 1) {
            cell if grid.size().contains(cell) => {
                Move::ALL.map(|step| SCALE * grid.gain(cell - step, step) as i16)
            }
            _ => WALL,
        });
        let stride = isize::from(walled.column);
        let (gains, offsets) = (gains.collect(), [-stride, -1, 1, stride]);
        Self {
            grid,
            gains,
            offsets,
            pulls: [0; 4],
            depth,
            numbers: SplitMix(seed),
            expanded: 0,
            generated: 0,
        }
    }

    /// Drifts to a tile that is far from its goal. Left alone, the blank would circle in one spot,
    /// so it is pulled the harder the slower it gets on. `spread` is the tiles' mean distance.
    fn roam(
        &mut self,
        spread: f64,
        moves: &mut Vec<Move>,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        const CANDIDATES: usize = 8;
        const FIRST_PULL: f64 = 0.4;
        const PULL_GROWTH: f64 = 0.2;
        /// How many moves of each best route are made.
        const STRIDE: i32 = 2;
        let size = self.grid.size();
        let mut below = |bound: i16| self.numbers.below(bound as usize) as i16;
        let cells = (0..CANDIDATES).map(|_| Point::new(below(size.row), below(size.column)));
        let target =
            cells.max_by_key(|&cell| cell.distance(self.grid.goals[cell])).expect("a cell");
        let mut pull = FIRST_PULL * spread;
        loop {
            let way = target - self.grid.blank;
            let before = self.grid.blank.distance(target);
            let strength = f64::from(SCALE) * pull
                / f64::from(i32::from(way.row.abs().max(way.column.abs())).max(1));
            self.pulls = Move::ALL.map(|step| (strength * f64::from(way.dot(step.into()))) as i32);

            let mut blank = (size + Point::new(2, 2)).number(self.grid.blank + Point::new(1, 1));
            let last = moves.last().copied().unwrap_or(Move::Up);
            let (_, route) = self.best_route(blank, last, self.depth);
            budget.spend(std::mem::take(&mut self.expanded))?;
            budget.count_generated(std::mem::take(&mut self.generated));
            for index in 0..STRIDE {
                let step = Move::ALL[(route >> (2 * index)) as usize % 4];
                blank = self.slide(blank, step);
                self.grid.slide(step);
                moves.push(step);
            }

            let after = self.grid.blank.distance(target);
            if after <= 3 {
                return Ok(());
            }
            let lag = STRIDE - 2 * (before - after);
            pull = (pull + PULL_GROWTH * (spread + 1.0) * f64::from(lag) / f64::from(self.depth))
                .max(0.0);
        }
    }

    /// Slides a tile in `gains`, and returns the blank's new place.
    #[inline(always)]
    fn slide(&mut self, blank: usize, step: Move) -> usize {
        const CHANGES: [Gains; 4] = [
            [-SCALE, 0, 0, SCALE],
            [0, -SCALE, SCALE, 0],
            [0, SCALE, -SCALE, 0],
            [SCALE, 0, 0, -SCALE],
        ];
        let next = blank.wrapping_add_signed(self.offsets[step as usize]);
        let (gains, changes) = (self.gains[next], CHANGES[step as usize]);
        self.gains[blank] = std::array::from_fn(|index| gains[index] + changes[index]);
        next
    }

    /// The worth of the best route of `depth` moves after `last`, and its moves at two bits each.
    /// Leaving out the worst move at each turn loses less than the greater depth gains.
    fn best_route(&mut self, blank: usize, last: Move, depth: u32) -> (i32, u64) {
        let ranked =
            self.best_two(blank, last).into_iter().filter(|&(gain, _)| gain > i32::MIN / 8);
        let routes = ranked.map(|(gain, step)| {
            let tile = self.gains[blank.wrapping_add_signed(self.offsets[step as usize])];
            let next = self.slide(blank, step);
            let (worth, rest) = if depth > 2 {
                self.best_route(next, step, depth - 1)
            } else {
                let [(gain, step), _] = self.best_two(next, step);
                (gain, step as u64)
            };
            self.gains[next] = tile;
            (gain + worth, rest << 2 | step as u64)
        });
        routes.max().expect("every cell has two neighbours")
    }

    #[inline(always)]
    fn best_two(&mut self, blank: usize, last: Move) -> [(i32, Move); 2] {
        use Move::{Down, Left, Right, Up};
        const ONWARD: [[Move; 3]; 4] =
            [[Up, Left, Right], [Up, Left, Down], [Up, Right, Down], [Left, Right, Down]];
        self.expanded += 1;
        // The move rides in the low bits, so that sorting takes no branch.
        let [a, b, c] = ONWARD[last as usize].map(|step| {
            let index = step as usize;
            let gain = self.gains[blank.wrapping_add_signed(self.offsets[index])][index];
            self.generated += usize::from(gain != WALL[0]);
            if gain == WALL[0] {
                i32::MIN
            } else {
                (i32::from(gain) + self.pulls[index]) << 2 | step as i32
            }
        });
        [a.max(b).max(c), a.max(b).min(c).max(a.min(b))]
            .map(|key| (key >> 2, Move::ALL[key as usize % 4]))
    }
}
