//! Solves any solvable board without search, by finishing one outer row or column after another.

use super::permutation::{Permutation, append, append_all};
use super::point::{Field, Point};
use crate::npuzzle::moves::Move;

/// How tiles travel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Routes {
    /// Each move is chosen to help the tile that it slides.
    Careful,
    /// Most moves follow a fixed pattern, which makes more of them in far less time.
    Hurried,
}

/// Solves outer rows and columns of a solvable board until `is_enough(size, lines)` returns `true`.
/// `size` is the size of the unsolved part, and `lines` counts the lines that needed moves. `board`
/// is replaced by the unsolved part.
pub fn reduce(
    board: &mut Permutation,
    moves: &mut Vec<Move>,
    routes: Routes,
    mut is_enough: impl FnMut(Point, usize) -> bool,
) {
    let (mut size, home) = (board.size(), board.home());
    let (places, is_fixed) = (board.reversed().goals, Field::new(size, |_| false));
    let mut reducer = Reducer { board, places, is_fixed, routes, moves };
    if size.row == 1 || size.column == 1 {
        return reducer.walk_to(home);
    }
    // The unsolved rectangle closes in on the blank's home, and stays as square as it can.
    let (mut first, mut last, mut lines) = (Point::default(), size - Point::new(1, 1), 0);
    while size.area() > 4 {
        if is_enough(size, lines) {
            *board = board.cropped(first, size);
            return;
        }
        let (along, inward, length) = if size.row >= size.column {
            (Move::Right, Move::Down, size.column)
        } else {
            (Move::Down, Move::Right, size.row)
        };
        let before = reducer.moves.len();
        if (home - first).dot(inward.into()) >= (last - home).dot(inward.into()) {
            reducer.finish_line(first, along, inward, length);
            first = first + inward;
        } else {
            reducer.finish_line(last, along.opposite(), inward.opposite(), length);
            last = last - inward;
        }
        size = size - inward;
        lines += usize::from(reducer.moves.len() != before);
    }
    reducer.finish_square(first, home);
}

struct Reducer<'a> {
    board: &'a mut Permutation,
    /// For each cell, where the tile that belongs on it is.
    places: Field<Point>,
    /// The cells that the blank must keep off.
    is_fixed: Field<bool>,
    routes: Routes,
    moves: &'a mut Vec<Move>,
}

impl Reducer<'_> {
    /// Finishes the `length` cells from `corner`. At least two more lines lie `inward` of them.
    #[inline]
    fn finish_line(&mut self, corner: Point, along: Move, inward: Move, length: i16) {
        let cell = |index| corner + Point::from(along) * index;
        for index in 0..length - 2 {
            self.carry(cell(index), cell(index));
        }
        let (near, far) = (cell(length - 2), cell(length - 1));
        if self.places[near] != near || self.places[far] != far {
            self.finish_pair(near, along, inward);
        }
        self.is_fixed[near] = true;
        self.is_fixed[far] = true;
    }

    /// The last cell of a line is a dead end, so the last two tiles queue up and enter together.
    #[inline]
    fn finish_pair(&mut self, near: Point, along: Move, inward: Move) {
        let far = near + along;
        self.carry(near, far);
        if self.board.blank == near {
            self.slide(inward);
        }
        if self.places[far] == near {
            // The two have changed places. This is the shortest way to change them back.
            self.walk_to(near + inward);
            let (back, out) = (along.opposite(), inward.opposite());
            let exchange = [
                out, along, inward, inward, back, out, along, out, back, inward, inward, along,
                out, back, out, along, inward,
            ];
            return exchange.into_iter().for_each(|step| self.slide(step));
        }
        self.carry(far, far + inward);
        self.walk_to(near);
        self.is_fixed[far + inward] = false;
        self.slide(along);
        self.slide(inward);
    }

    /// In the last 2x2 square, the blank can only go round one way or the other.
    #[inline]
    fn finish_square(&mut self, corner: Point, home: Point) {
        const LAP: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
        const STATES: usize = 12;
        let square = [corner, corner + LAP[0], corner + LAP[0] + LAP[1], corner + LAP[1]];
        let side = square.iter().take_while(|&&cell| cell != self.board.blank).count();
        let mut turns = 0;
        while self.board.blank != home || square.iter().any(|&cell| self.places[cell] != cell) {
            assert!(turns < STATES, "the board is solvable");
            self.slide(LAP[(side + turns) % 4]);
            turns += 1;
        }
        if turns > STATES / 2 {
            // A whole circuit backwards changes nothing, and cancels the moves just made.
            (1..=STATES)
                .for_each(|back| self.slide(LAP[(side + turns + STATES - back) % 4].opposite()));
        }
    }

    /// Brings the tile that belongs on `goal` to `target`, and fixes it there.
    #[inline]
    fn carry(&mut self, goal: Point, target: Point) {
        while self.places[goal] != target {
            let (tile, blank) = (self.places[goal], self.board.blank);
            // Getting round a tile takes the blank two more moves, so a zigzag is cheapest.
            let cost = |step| blank.distance(tile + step) + 2 * i32::from(blank + step == tile);
            let step = self.steps_towards(tile, target).min_by_key(|&step| cost(step));
            let step = step.expect("fixed cells never bar a tile's way");
            self.is_fixed[tile] = true;
            self.walk_to(tile + step);
            self.is_fixed[tile] = false;
            if self.routes == Routes::Careful || !self.hurry(tile, step, target) {
                self.slide(step.opposite());
            }
        }
        self.is_fixed[target] = true;
    }

    /// Takes `tile`, which has the blank `ahead` of it, towards `target` by a zigzag or else in a
    /// straight line. Both stop short, clear of the fixed cells. Returns whether it moved.
    #[inline]
    fn hurry(&mut self, tile: Point, ahead: Move, target: Point) -> bool {
        let (back, spare) = (ahead.opposite(), |step: Move| (target - tile).dot(step.into()) - 1);
        let mut sides = Move::ALL.into_iter().filter(|&side| side != ahead && side != back);
        if spare(ahead) < 1 {
            return false;
        }
        if let Some(side) = sides.clone().find(|&side| spare(side) > 0) {
            let zigzag = [back, side, ahead, side.opposite(), ahead, side];
            return self.repeat(&zigzag, spare(side).min(spare(ahead) - 1));
        }
        let end = tile + Point::from(ahead) * spare(ahead) as i16;
        let side = sides.find(|&side| self.is_free(tile + side) && self.is_free(end + side));
        side.is_some_and(|side| {
            self.repeat(&[back, side, ahead, ahead, side.opposite()], spare(ahead) - 1)
        })
    }

    /// Takes the blank to `target` by a shortest way, choosing one that helps the tiles it slides.
    #[inline]
    fn walk_to(&mut self, target: Point) {
        while self.board.blank != target {
            let blank = self.board.blank;
            let distance = blank.distance(target);
            // Only the last few moves can meet a dead end.
            let step = if distance > 2 {
                self.steps_towards(blank, target).max_by_key(|&step| self.board.gain(blank, step))
            } else {
                None
            };
            match step {
                Some(step) if self.routes == Routes::Hurried => {
                    let run = 1.max((target - blank).dot(step.into()) - 2);
                    let is_clear = self.is_free(blank + Point::from(step) * run as i16);
                    self.repeat(&[step], if is_clear { run } else { 1 });
                }
                Some(step) => self.slide(step),
                None => self.detour_to(target),
            }
        }
    }

    #[inline]
    fn detour_to(&mut self, target: Point) {
        let blank = self.board.blank;
        let mut lengths = (blank.distance(target)..16).step_by(2);
        let found = lengths.find_map(|length| Some((length, self.route(blank, target, length)?)));
        let (length, (_, route)) = found.expect("fixed cells never shut the blank in");
        (0..length).for_each(|index| self.slide(Move::ALL[(route >> (2 * index)) as usize % 4]));
    }

    /// The most helpful route of exactly `length` moves: its gain, and its moves at two bits each.
    fn route(&self, from: Point, target: Point, length: i32) -> Option<(i32, u32)> {
        if length == 0 {
            return Some((0, 0));
        }
        let mut best = None;
        for step in Move::ALL {
            let next = from + step;
            if next.distance(target) < length
                && self.is_free(next)
                && let Some((gain, rest)) = self.route(next, target, length - 1)
            {
                best =
                    best.max(Some((gain + self.board.gain(from, step), rest << 2 | step as u32)));
            }
        }
        best
    }

    fn steps_towards(&self, from: Point, target: Point) -> impl Iterator<Item = Move> {
        Move::ALL.into_iter().filter(move |&step| {
            (target - from).dot(step.into()) > 0 && !self.is_fixed[from + step]
        })
    }

    fn is_free(&self, cell: Point) -> bool {
        self.board.size().contains(cell) && !self.is_fixed[cell]
    }

    /// Makes the moves of `pattern` `times` times, and returns whether `times` is above zero.
    #[inline]
    fn repeat(&mut self, pattern: &[Move], times: i32) -> bool {
        let (steps, size) = (pattern.repeat(times as usize), self.board.size());
        let (goals, places) = (&mut self.board.goals.values[..], &mut self.places.values[..]);
        let mut blank = self.board.blank;
        let home = goals[size.number(blank)];
        for &step in &steps {
            let goal = goals[size.number(blank + step)];
            (goals[size.number(blank)], places[size.number(goal)]) = (goal, blank);
            blank = blank + step;
        }
        (goals[size.number(blank)], places[size.number(home)]) = (home, blank);
        self.board.blank = blank;
        append_all(self.moves, &steps);
        times > 0
    }

    #[inline]
    fn slide(&mut self, step: Move) {
        let from = self.board.blank;
        self.board.slide(step);
        for cell in [from, self.board.blank] {
            self.places[self.board.goals[cell]] = cell;
        }
        append(self.moves, step);
    }
}
