//! An automaton that prunes each string of moves for which an earlier string has the same effect
//! (Taylor and Korf, 1993).
//!
//! Of all the strings that lead from one board to another, call the shortest, and among those the
//! first in dictionary order, *least*. Every part of a least string is least, so refusing strings
//! with a part that is not least keeps one optimal solution of every board. Strings are compared
//! from each cell of the real shape, so a replacement never leaves the board.

use rustc_hash::FxHashSet;

use crate::error::StopReason;
use crate::npuzzle::tables::Shape;
use crate::search::Worker;

/// How many strings are handled between two checks of the limits.
const CHECK_EVERY: usize = 4096;

/// A move of the blank, and the automaton's state after it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Edge(u32);

impl Edge {
    /// One more than the largest [`Edge::step`].
    pub const STEPS: usize = 128;
    /// Fills the row of a state with fewer than four moves. No move leads to a start state.
    pub const NONE: Self = Self(0);

    fn new(state: usize, step: usize) -> Self {
        Self((state * Self::STEPS + step) as u32)
    }

    /// Stands before the first move of a search with the blank on `cell`.
    pub fn start(cell: usize) -> Self {
        Self::new(cell, 0)
    }

    /// Four times the cell that the blank leaves, plus its direction.
    #[inline(always)]
    pub fn step(self) -> usize {
        self.0 as usize % Self::STEPS
    }
}

/// The moves allowed in each state. A state implies the blank's cell.
#[derive(Debug)]
pub(super) struct Pruner {
    rows: Vec<Row>,
}

#[derive(Debug, Clone, Copy)]
#[repr(align(16))]
struct Row([Edge; 4]);

impl Pruner {
    /// Refuses every string with a part of at most `length` moves that is not least.
    pub fn new(shape: Shape, length: usize, worker: &mut Worker) -> Result<Self, StopReason> {
        let mut forest = Forest::grow(shape, length, worker)?;
        let states = forest.number_states(worker)?;
        let row = |&index: &usize| {
            let string = forest.strings[index];
            let mut row = Row([Edge::NONE; 4]);
            let children =
                (0..4).filter_map(|direction| Some((direction, string.child(direction)?)));
            for (edge, (direction, child)) in row.0.iter_mut().zip(children) {
                *edge = Edge::new(forest.state(child), 4 * usize::from(string.blank) + direction);
            }
            row
        };
        Ok(Self { rows: states.iter().map(row).collect() })
    }

    /// About how many least strings [`Pruner::new`] lists, at about 40 bytes each.
    pub fn strings(shape: Shape, length: usize) -> u64 {
        let branching: f64 = [1.0, 1.5, 1.9, 2.15, 2.4][shape.upright().cols - 1];
        (2.0 * branching.powi(length as i32)) as u64 * shape.len() as u64
    }

    /// The moves that may follow `last`, and then [`Edge::NONE`].
    #[inline(always)]
    pub fn after(&self, last: Edge) -> &[Edge; 4] {
        &self.rows[last.0 as usize / Edge::STEPS].0
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(self.rows.as_slice()) as u64
    }
}

/// A least string from some cell.
#[derive(Clone, Copy)]
struct LeastString {
    first_child: u32,
    /// This string without its first move.
    suffix: u32,
    /// Its number as a state of the automaton, if it begins a refused string.
    state: Option<std::num::NonZeroU32>,
    /// Where it leaves the blank.
    blank: u8,
    /// The moves that extend it to a least string, a bit each.
    directions: u8,
    /// Whether one more move can make it a refused string, while the same move is allowed after its
    /// suffix.
    refuses: bool,
}

impl LeastString {
    fn new(blank: usize, suffix: usize) -> Self {
        let (blank, suffix) = (blank as u8, suffix as u32);
        Self { first_child: 0, suffix, state: None, blank, directions: 0, refuses: false }
    }

    fn child(self, direction: usize) -> Option<usize> {
        let earlier = (self.directions & ((1 << direction) - 1)).count_ones();
        (self.directions >> direction & 1 == 1).then_some((self.first_child + earlier) as usize)
    }
}

/// The least strings from every cell, shortest first, starting with the empty ones.
struct Forest {
    strings: Vec<LeastString>,
    roots: usize,
}

impl Forest {
    fn grow(shape: Shape, length: usize, worker: &mut Worker) -> Result<Self, StopReason> {
        let roots = shape.len();
        let mut strings: Vec<_> = (0..roots).map(|cell| LeastString::new(cell, cell)).collect();
        // For each start cell, the boards that the strings of the last two lengths lead to, in
        // the strings' order and five bits to a cell.
        let labelled: u128 = (0..roots).map(|cell| (cell as u128 + 1) << (5 * cell)).sum();
        let start = |cell: usize| [Vec::new(), vec![labelled & !(31 << (5 * cell))]];
        let mut boards: Vec<[Vec<u128>; 2]> = (0..roots).map(start).collect();
        let mut seen = FxHashSet::default();
        let mut index = 0;
        for _ in 0..length {
            for [older, newer] in &mut boards {
                // By parity, only strings as long or two moves shorter can lead to the same board.
                seen.clear();
                seen.extend(older.drain(..));
                std::mem::swap(older, newer);
                for &board in &*older {
                    if index % CHECK_EVERY == 0 {
                        worker.check()?;
                    }
                    let mut string = strings[index];
                    string.first_child = strings.len() as u32;
                    let blank = usize::from(string.blank);
                    for direction in 0..4 {
                        let Some(cell) = shape.neighbour(blank, direction) else { continue };
                        let suffix = strings[string.suffix as usize].child(direction);
                        let Some(suffix) = (if index < roots { Some(cell) } else { suffix }) else {
                            continue;
                        };
                        let tile = board >> (5 * cell) & 31;
                        let moved = board ^ tile << (5 * cell) ^ tile << (5 * blank);
                        if seen.insert(moved) {
                            newer.push(moved);
                            strings.push(LeastString::new(cell, suffix));
                            string.directions |= 1 << direction;
                        } else {
                            string.refuses = true;
                        }
                    }
                    strings[index] = string;
                    index += 1;
                }
            }
        }
        Ok(Self { strings, roots })
    }

    /// Numbers the strings that the automaton must remember, and lists them.
    fn number_states(&mut self, worker: &mut Worker) -> Result<Vec<usize>, StopReason> {
        for index in (0..self.strings.len()).rev() {
            if index % CHECK_EVERY == 0 {
                worker.check()?;
            }
            let string = self.strings[index];
            let mut children = (0..4).filter_map(|direction| string.child(direction));
            let needed =
                string.refuses || children.any(|child| self.strings[child].state.is_some());
            self.strings[index].state =
                (needed || index < self.roots).then_some(std::num::NonZeroU32::MIN);
        }
        let mut states = Vec::new();
        for (index, string) in self.strings.iter_mut().enumerate() {
            if let Some(state) = &mut string.state {
                *state = state.saturating_add(states.len() as u32);
                states.push(index);
            }
        }
        Ok(states)
    }

    /// The state of the longest suffix of a string that has one.
    fn state(&self, mut index: usize) -> usize {
        loop {
            match self.strings[index].state {
                Some(state) => return state.get() as usize - 1,
                None => index = self.strings[index].suffix as usize,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::search::Limits;

    /// For each board within `depth` moves of one with the blank on `cell`, the length of the
    /// shortest allowed string that leads there; and the number of allowed strings.
    fn explore(
        shape: Shape,
        cell: usize,
        pruner: &Pruner,
        depth: usize,
    ) -> (HashMap<Vec<usize>, usize>, usize) {
        let mut layer = vec![((0..shape.len()).collect::<Vec<_>>(), Edge::start(cell))];
        let (mut distances, mut strings) = (HashMap::new(), 0);
        for distance in 0..=depth {
            let mut next = Vec::new();
            for (board, last) in layer {
                for edge in pruner.after(last).iter().filter(|&&edge| edge != Edge::NONE) {
                    let (blank, mut moved) = (edge.step() / 4, board.clone());
                    assert_eq!(board[blank], cell, "the state knows where the blank is");
                    moved.swap(blank, shape.neighbour(blank, edge.step() % 4).unwrap());
                    next.push((moved, *edge));
                }
                distances.entry(board).or_insert(distance);
                strings += 1;
            }
            layer = next;
        }
        (distances, strings)
    }

    /// Plain breadth-first search.
    fn distances(shape: Shape, cell: usize, depth: usize) -> HashMap<Vec<usize>, usize> {
        let mut layer = vec![((0..shape.len()).collect::<Vec<_>>(), cell)];
        let mut distances = HashMap::from([(layer[0].0.clone(), 0)]);
        for distance in 1..=depth {
            for (board, blank) in std::mem::take(&mut layer) {
                for to in (0..4).filter_map(|direction| shape.neighbour(blank, direction)) {
                    let mut moved = board.clone();
                    moved.swap(blank, to);
                    if *distances.entry(moved.clone()).or_insert(usize::MAX) == usize::MAX {
                        distances.insert(moved.clone(), distance);
                        layer.push((moved, to));
                    }
                }
            }
        }
        distances
    }

    #[test]
    fn every_board_keeps_a_shortest_path_from_every_cell() {
        let cases = [
            (1, 5, 12, 6),
            (2, 2, 12, 14),
            (2, 3, 12, 22),
            (5, 2, 12, 15),
            (2, 6, 8, 13),
            (3, 3, 12, 15),
            (3, 4, 8, 11),
            (5, 5, 6, 7),
        ];
        for (rows, cols, length, depth) in cases {
            let shape = Shape::new(rows, cols).unwrap();
            let pruner = Pruner::new(shape, length, &mut Worker::alone(&Limits::new())).unwrap();
            for cell in 0..shape.len() {
                let (allowed, _) = explore(shape, cell, &pruner, depth);
                assert!(allowed == distances(shape, cell, depth), "{rows}x{cols} from {cell}");
            }
        }
    }

    #[test]
    fn within_its_length_each_board_has_one_path() {
        let shape = Shape::new(4, 4).unwrap();
        let pruner = Pruner::new(shape, 10, &mut Worker::alone(&Limits::new())).unwrap();
        for cell in [0, 1, 5] {
            let (boards, strings) = explore(shape, cell, &pruner, 10);
            assert_eq!(strings, boards.len());
        }
    }
}
