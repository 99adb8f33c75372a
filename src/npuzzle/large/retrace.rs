//! Solves a large board whose tiles are all near their goals, as after a light scramble.
//!
//! The misplaced tiles lie along the trail that the blank took, so beams in a small window can
//! follow that trail back. Where the trail crosses itself, they may miss a loop. As in Hierholzer's
//! algorithm for Euler tours, each loop is then inserted where the solution passes it.

use std::iter::successors;

use super::attempt::Attempt;
use super::draft::Draft;
use super::permutation::{Permutation, undo};
use super::point::{Field, Point};
use super::share::Share;
use crate::error::StopReason;
use crate::npuzzle::moves::Move;
use crate::npuzzle::split_mix::SplitMix;

/// The side of the window in which a beam works.
const WINDOW: i16 = 32;
/// A beam sees too little this near to its window's edge, so a new window takes over there.
const MARGIN: i16 = 6;
/// A beam searches this deep. Its last `LOOKAHEAD` moves only help to choose the earlier ones.
const DEPTH: usize = 200;
const LOOKAHEAD: usize = 60;
/// A board is lightly scrambled if its misplaced tiles are at most this far from home on average.
const LIGHT_DISTANCE: usize = 3;
/// A board of this many cells or fewer is left to beams over the whole board.
const SMALL_BOARD: usize = 100;
/// An insertion replaces up to this many moves on each side of it.
const OVERLAP: usize = 40;
/// About how many cells an odd cycle is moved at a time.
const HOP: usize = 2;

/// Whether `board` is worth retracing.
pub fn is_light(board: &Permutation) -> bool {
    let size = board.size();
    let misplaced = size.cells().filter(|&cell| board.goals[cell] != cell).count();
    size.area() > SMALL_BOARD
        && size.row.min(size.column) > 1
        && board.distance() as usize <= LIGHT_DISTANCE * misplaced
}

/// A solution of `board`, unless `attempt` runs out of its share first.
pub fn retrace(
    board: &Permutation,
    attempt: Attempt,
    share: &mut Share,
) -> Result<Option<Vec<Move>>, StopReason> {
    let mut retracer =
        Retracer { attempt, distance: board.distance(), numbers: SplitMix(attempt.seed), share };
    let is_reversed = attempt.seed % 2 == 1;
    let mut draft = Draft::new(if is_reversed { board.reversed() } else { board.clone() });
    retracer.follow_trail(&mut draft)?;
    // The many short beams that follow gain less from width than the first ones do.
    retracer.attempt.max_width /= 4;
    loop {
        let before = draft.gap.distance();
        retracer.insert_loops(&mut draft)?;
        // Another pass is worth its time only if this one removed a good part of what was left.
        if 4 * draft.gap.distance() >= 3 * before {
            break;
        }
    }
    // Solving a cycle may leave a swap of two tiles, which is then solved next.
    let mut next = None;
    while let Some(cycle) = draft.gap.cycles().first() {
        if retracer.is_late(&draft) {
            return Ok(None);
        }
        draft.seek(next.unwrap_or(cycle[0]));
        next = retracer.solve_nearest_cycle(&mut draft)?;
    }
    Ok(Some(if is_reversed { undo(draft.into_moves()) } else { draft.into_moves() }))
}

struct Retracer<'a> {
    attempt: Attempt,
    /// The Manhattan distance at the start.
    distance: i32,
    numbers: SplitMix,
    share: &'a mut Share,
}

impl Retracer<'_> {
    /// Whether to give up, so that other methods get the rest of the budget. A draft may use its
    /// share only as fast as it brings the tiles home.
    fn is_late(&self, draft: &Draft) -> bool {
        let done = 1.0 - f64::from(draft.gap.distance()) / f64::from(self.distance);
        // The last tenth of the distance takes about half of the work.
        let allowed = (0.5 * done).max(5.0 * done - 4.0).max(0.1);
        self.share.used() > self.attempt.until * allowed
    }

    /// The settings for one more beam, which has no length to beat.
    fn next_attempt(&mut self) -> Attempt {
        Attempt { known: usize::MAX, seed: self.numbers.below(usize::MAX) as u64, ..self.attempt }
    }

    /// Runs beams around the blank while they make progress, and then takes the blank to its goal.
    fn follow_trail(&mut self, draft: &mut Draft) -> Result<(), StopReason> {
        let whole = draft.gap.size();
        let size = whole.zip(Point::new(WINDOW, WINDOW), i16::min);
        while !self.is_late(draft) {
            let corner = (draft.gap.blank - Point::new(WINDOW / 2, WINDOW / 2))
                .zip(whole - size, |start, last| start.clamp(0, last));
            let (window, before) = (draft.gap.cropped(corner, size), draft.gap.distance());
            if window.distance() == 0 {
                break;
            }
            let path = self.next_attempt().search(&window, usize::MAX, DEPTH, self.share)?;
            let is_outside = |cell| whole.contains(cell) && !size.contains(cell - corner);
            let is_cut_short = path.into_iter().flatten().zip(1..).any(|(step, moves)| {
                draft.play(step);
                moves == DEPTH - LOOKAHEAD
                    || Move::ALL
                        .into_iter()
                        .any(|way| is_outside(draft.gap.blank + Point::from(way) * MARGIN))
            });
            let is_home = !is_cut_short && draft.gap.blank == draft.gap.home();
            if is_home || draft.gap.distance() >= before {
                break;
            }
        }
        while let Some(step) = steps_towards(draft.gap.blank, draft.gap.home())
            .max_by_key(|&step| draft.gap.gain(draft.gap.blank, step))
        {
            draft.play(step);
        }
        Ok(())
    }

    /// Goes through the solution, and tries a detour wherever the blank passes a misplaced tile.
    fn insert_loops(&mut self, draft: &mut Draft) -> Result<(), StopReason> {
        draft.rewind();
        while draft.advance() {
            let gap = &draft.gap;
            let mut around = Point::new(3, 3).cells().map(|at| gap.blank + at - Point::new(1, 1));
            if !around.any(|cell| gap.size().contains(cell) && gap.goals[cell] != cell) {
                continue;
            }
            if self.is_late(draft) {
                break;
            }
            let mut detour = draft.clone();
            detour.erase(self.numbers.below(OVERLAP), self.numbers.below(OVERLAP));
            self.follow_trail(&mut detour)?;
            if estimate(&detour) <= estimate(draft) {
                *draft = detour;
            }
            // Another try at once would see nearly the same tiles.
            (0..OVERLAP / 2).for_each(|_| _ = draft.advance());
        }
        Ok(())
    }

    /// Solves the cycle of misplaced tiles that is nearest to the blank, and leaves the others.
    ///
    /// An odd cycle cannot be solved alone, so it is solved together with the nearest other one.
    /// If that is far away, two tiles on the way there are swapped instead, and this returns the
    /// cell of one of them.
    fn solve_nearest_cycle(&mut self, draft: &mut Draft) -> Result<Option<Point>, StopReason> {
        let (gap, mut cycles) = (&draft.gap, draft.gap.cycles());
        cycles.sort_by_cached_key(|cycle| gap.blank.distance(nearest(cycle, gap.blank)));
        let (mut cells, mut swap) = (cycles.remove(0), None);
        if is_odd(&cells) {
            let partner = cycles.iter().find(|cycle| is_odd(cycle)).expect("the gap is solvable");
            let to = nearest(partner, gap.blank);
            let step = |&cell: &Point| Some(cell + steps_towards(cell, to).next()?);
            let way = Vec::from_iter(successors(Some(nearest(&cells, to)), step).skip(HOP));
            match way.windows(2).skip(1).find(|pair| !pair.contains(&gap.blank)) {
                Some(pair) => swap = Some([pair[0], pair[1]]),
                None => cells.extend(partner),
            }
        }

        let needed = cells.iter().chain(swap.iter().flatten());
        let bound = |pick: fn(i16, i16) -> i16| {
            needed.clone().fold(gap.blank, |bound, &cell| bound.zip(cell, pick))
        };
        let corner = (bound(i16::min) - Point::new(1, 1)).zip(Point::default(), i16::max);
        let size = (bound(i16::max) + Point::new(2, 2)).zip(gap.size(), i16::min) - corner;
        let mut goals = Field::new(size, |cell| cell);
        cells.iter().for_each(|&cell| goals[cell - corner] = gap.goals[cell] - corner);
        let mut part = Permutation { goals, blank: gap.blank - corner };
        if let Some([first, second]) = swap {
            part.swap_goals(first - corner, second - corner);
        }
        let moves = self.next_attempt().run(&part, self.share)?;
        moves.into_iter().flatten().for_each(|step| draft.play(step));
        Ok(swap.map(|[first, _]| first))
    }
}

/// About how many moves `draft` will have when its gap is solved. Odd cycles cost the most, since
/// they must be brought together in pairs.
fn estimate(draft: &Draft) -> usize {
    let overhead = |cycle: &Vec<Point>| if is_odd(cycle) { 40 } else { 6 };
    let overheads: usize = draft.gap.cycles().iter().map(overhead).sum();
    draft.len() + 3 * draft.gap.distance() as usize + overheads
}

/// Whether a cycle is an odd permutation, which it is if it has an even number of tiles.
fn is_odd(cycle: &[Point]) -> bool {
    cycle.len().is_multiple_of(2)
}

fn nearest(cycle: &[Point], to: Point) -> Point {
    *cycle.iter().min_by_key(|cell| cell.distance(to)).expect("a cycle has cells")
}

/// The moves that lead from `from` nearer to `to`, with the longer axis first.
fn steps_towards(from: Point, to: Point) -> impl Iterator<Item = Move> {
    let (ahead, mut steps) = (move |step: Move| (to - from).dot(step.into()), Move::ALL);
    steps.sort_by_key(|&step| -ahead(step));
    steps.into_iter().filter(move |&step| ahead(step) > 0)
}
