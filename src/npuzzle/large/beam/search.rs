//! A beam search, one layer at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cells::{Cell, Strides, Way, walled};
use super::features::Geometry;
use super::scorer::Scorer;
use super::weights::Weights;
use crate::bits::{mask, ones};
use crate::error::StopReason;
use crate::npuzzle::large::permutation::Permutation;
use crate::npuzzle::large::point::Point;
use crate::npuzzle::moves::Move;
use crate::npuzzle::split_mix::SplitMix;
use crate::platform::prefetch;

/// How many nodes go through each pass together. A word holds one bit for each.
const BATCH: usize = 64;
/// How many nodes' children are enough to tell where to cut a layer off.
const SAMPLE: usize = 1024;
/// Slots in the table of states seen, for each node of a layer.
const SLOTS: usize = 8;
/// A beam whose best score has not fallen for this many layers is stuck.
const PATIENCE: usize = 80;
/// The most cells, with walls, of a board that is loaded whole before it is needed.
const SMALL_BOARD: usize = 128;
const CACHE_LINE: usize = 64;
/// The score of a child that does not exist, or cannot reach the goal within the bound.
const HOPELESS: i32 = i32::MAX;

/// A callback that receives the numbers of nodes about to be expanded and of children generated. An
/// error from it ends the search.
pub type Spend<'a> = &'a mut dyn FnMut(usize, usize) -> Result<(), StopReason>;

/// A node without its board.
#[derive(Clone, Copy)]
pub struct BeamNode {
    hash: u64,
    /// The score minus that of the start. Lower is better.
    pub score: i32,
    /// The Manhattan distance.
    distance: i32,
    blank: u16,
    /// A bit for each move to try.
    moves: u8,
}

pub struct Beam<'a> {
    strides: Strides,
    scorer: Scorer<'a>,
    /// A state's hash is the sum, over its tiles, of the cell's key times the way.
    keys: Vec<u64>,
    pub layer: Vec<BeamNode>,
    /// The boards of the layer.
    pub boards: Vec<Cell>,
    next: (Vec<BeamNode>, Vec<Cell>),
    /// For each node and move, the child's score. Only the best children are then built.
    children: Vec<[i32; 4]>,
    /// Parts of the hashes of states met lately. A mistake here can only lose a state.
    seen: Vec<u32>,
    /// For each node of each past layer, a bit for each child that was kept. Layers keep their
    /// parents' order, so this is enough to trace a path back.
    history: Vec<Vec<u8>>,
    /// The lowest score so far, with its depth and its index in that layer.
    best: (i32, usize, usize),
}

impl<'a> Beam<'a> {
    /// About the memory of a beam of `width` that makes `depth` layers.
    pub fn bytes(size: Point, width: usize, depth: usize) -> usize {
        let node = size_of::<BeamNode>() + size_of::<Cell>() * Strides::new(size).board;
        let each = 2 * node + size_of::<[i32; 4]>() + SLOTS * size_of::<u32>() + depth;
        Weights::BYTES + Scorer::bytes(size) + width * each + depth * size_of::<Vec<u8>>()
    }

    /// A beam that will be at most `max_width` wide. Seed 0 takes the weights as they are.
    #[inline]
    pub fn new(
        board: &Permutation,
        weights: &'a Weights,
        max_width: usize,
        seed: u64,
    ) -> Result<Self, StopReason> {
        let (strides, mut numbers) = (Strides::new(board.size()), SplitMix(seed));
        let noise = || if seed == 0 { 0 } else { numbers.below(5) as i16 - 2 };
        let scorer =
            Scorer::new(Geometry { size: board.size(), home: board.home() }, weights, noise);
        let cells = strides.start(max_width);
        let mut beam = Self {
            strides,
            scorer,
            keys: (0..strides.board).map(|_| numbers.below(usize::MAX) as u64).collect(),
            layer: with_capacity(max_width)?,
            boards: with_capacity(cells)?,
            next: (with_capacity(max_width)?, with_capacity(cells)?),
            children: with_capacity(max_width)?,
            seen: with_capacity(SLOTS * max_width)?,
            history: Vec::new(),
            best: (0, 0, 0),
        };
        beam.boards.resize(strides.start(0), Cell::WALL);
        beam.next.1.extend(&beam.boards);
        beam.boards.extend(walled(board));
        let (blank, distance) = (strides.shift(0, board.blank), board.distance());
        let moves = beam.scorer.legal_moves(blank);
        beam.layer.push(BeamNode { hash: 1, score: 0, distance, blank: blank as u16, moves });
        Ok(beam)
    }

    pub fn depth(&self) -> usize {
        self.history.len()
    }

    pub fn is_stuck(&self) -> bool {
        self.layer.is_empty() || self.depth() > self.best.1 + PATIENCE
    }

    /// The moves to the node with the lowest score so far.
    #[inline]
    pub fn best_path(&self) -> Vec<Move> {
        self.path_to(self.best.1, self.best.2)
    }

    /// Replaces the layer with about the best `width` of its children, of those that could reach
    /// the goal in `bound` moves in all. Returns a solution if a child is the goal.
    #[inline]
    pub fn advance(
        &mut self,
        width: usize,
        bound: usize,
        spend: Spend<'_>,
    ) -> Result<Option<Vec<Move>>, StopReason> {
        let max_distance = (bound - self.depth() - 1).min(i32::MAX as usize) as i32;
        self.children.clear();
        for batch in batches(self.layer.len(), BATCH) {
            let moves = self.layer[batch.clone()].iter().map(|node| node.moves.count_ones());
            spend(batch.len(), moves.sum::<u32>() as usize)?;
            if let Some((parent, step)) = self.expand(batch, max_distance) {
                return Ok(Some([self.path_to(self.depth(), parent), vec![step]].concat()));
            }
        }
        self.select(width, spend)?;
        Ok(None)
    }

    /// Scores the children of a batch of nodes. Returns the node and move that reach the goal.
    #[inline]
    fn expand(&mut self, batch: Range<usize>, max_distance: i32) -> Option<(usize, Move)> {
        self.children.resize(batch.end, [HOPELESS; 4]);
        self.score::<0>(batch.clone(), max_distance)
            .or_else(|| self.score::<1>(batch.clone(), max_distance))
            .or_else(|| self.score::<2>(batch.clone(), max_distance))
            .or_else(|| self.score::<3>(batch, max_distance))
    }

    /// [`expand`](Self::expand) for one move. A score is a long chain of loads, so the work is cut
    /// into short passes with no unpredictable branch, in which many such chains overlap.
    #[inline(never)]
    fn score<const STEP: usize>(
        &mut self,
        batch: Range<usize>,
        max_distance: i32,
    ) -> Option<(usize, Move)> {
        self.prefetch_quarter_batch(batch.end + STEP * BATCH / 4);
        let (step, strides, scorer) = (Move::ALL[STEP], self.strides, &self.scorer);
        let (nodes, children) = (&self.layer[batch.clone()], &mut self.children[batch.clone()]);
        let boards = &self.boards[..];
        let blank = |index: usize| usize::from(nodes[index].blank);
        let at = |index: usize| strides.start(batch.start + index) + blank(index);

        let (mut viable, mut changes_class, mut changes_line) = (0, 0, 0);
        for index in ones(mask(nodes, |node| node.moves >> STEP & 1 == 1)) {
            let tile = boards[strides.shift(at(index), step)];
            let [before, after] = tile.way.lengths(step);
            let distance = nodes[index].distance + after - before;
            if distance == 0 {
                return Some((batch.start + index, step));
            }
            let score = nodes[index].score + scorer.tile(blank(index), tile, step);
            children[index][STEP] = select_unpredictable(distance <= max_distance, score, HOPELESS);
            viable |= u64::from(distance <= max_distance) << index;
            changes_class |= u64::from(before + after <= 3) << index;
            changes_line |= u64::from(before + after == 1) << index;
        }
        for index in ones(viable) {
            children[index][STEP] += scorer.windows(boards, at(index), step);
        }
        for index in ones(viable & changes_class) {
            children[index][STEP] += scorer.dual(boards, at(index), blank(index), step);
        }
        for index in ones(viable & changes_line) {
            children[index][STEP] += scorer.conflicts(boards, at(index), blank(index), step);
        }
        None
    }

    /// Makes the next layer from the best children that have not been seen.
    #[inline]
    fn select(&mut self, width: usize, spend: Spend<'_>) -> Result<(), StopReason> {
        let (strides, worst) = (self.strides, self.worst_score_to_keep(width));
        // It grows with the layer, so that a wide beam does not begin with a long pause.
        let slots = self.seen.capacity().min(4 * SLOTS * self.layer.len()).max(self.seen.len());
        self.seen.resize(slots, 0);
        let mut kept = with_capacity(self.layer.len())?;
        kept.resize(self.layer.len(), 0_u8);
        self.next.0.clear();
        self.next.1.truncate(strides.start(0));
        let mut chosen = [(self.layer[0], 0, Move::Up); BATCH];
        for parents in batches(self.layer.len(), BATCH / 4) {
            spend(0, 0)?;
            self.prefetch_quarter_batch(parents.end);
            let good = mask(self.children[parents.clone()].as_flattened(), |&score| score <= worst);
            let chosen = &mut chosen[..good.count_ones() as usize];
            for (index, place) in ones(good).zip(&mut *chosen) {
                let (parent, step) = (parents.start + index / 4, Move::ALL[index % 4]);
                *place = (self.child(parent, step), parent, step);
            }
            let unseen = mask(chosen, |(BeamNode { hash, .. }, ..)| {
                let (slot, mark) = (((hash >> 32) * slots as u64) >> 32, (hash >> 8) as u32);
                std::mem::replace(&mut self.seen[slot as usize], mark) != mark
            });
            let (layer, boards) = &mut self.next;
            for index in ones(unseen).take(width - layer.len()) {
                let ((child, parent, step), made) = (chosen[index], boards.len());
                boards.extend_from_slice(&self.boards[strides.start(parent)..][..strides.board]);
                self.scorer.slide(&mut boards[made..], self.layer[parent].blank.into(), step);
                kept[parent] |= 1 << step as u8;
                if child.score < self.best.0 {
                    self.best = (child.score, self.history.len() + 1, layer.len());
                }
                layer.push(child);
            }
        }
        std::mem::swap(&mut self.layer, &mut self.next.0);
        std::mem::swap(&mut self.boards, &mut self.next.1);
        self.history.push(kept);
        Ok(())
    }

    /// Starts loading the boards from node `first` on, which in a wide layer are beyond the cache.
    /// Large boards are not prefetched, since only a small part of each is read.
    #[inline(always)]
    fn prefetch_quarter_batch(&self, first: usize) {
        if self.strides.board <= SMALL_BOARD {
            let cells = self.boards.iter().skip(self.strides.start(first));
            let cells = cells.take(BATCH / 4 * self.strides.board);
            cells.step_by(CACHE_LINE / size_of::<Cell>()).for_each(prefetch);
        }
    }

    #[inline(always)]
    fn child(&self, parent: usize, step: Move) -> BeamNode {
        let node = &self.layer[parent];
        let (to, from) = (usize::from(node.blank), self.strides.shift(node.blank.into(), step));
        let way = self.boards[self.strides.start(parent) + from].way;
        let key = |cell: usize, way: Way| self.keys[cell].wrapping_mul(way.index() as u64);
        let [before, after] = way.lengths(step);
        BeamNode {
            hash: node.hash.wrapping_sub(key(from, way)).wrapping_add(key(to, way.after(step))),
            score: self.children[parent][step as usize],
            distance: node.distance + after - before,
            blank: from as u16,
            moves: self.scorer.legal_moves(from) & !(1 << step.opposite() as u8),
        }
    }

    #[inline]
    fn worst_score_to_keep(&self, width: usize) -> i32 {
        let parents = self.children.len();
        let sample = self.children.iter().step_by(parents.div_ceil(SAMPLE));
        let mut scores: Vec<[i32; 4]> = sample.copied().collect();
        let index = (width.min(4 * parents) - 1) * scores.len() / parents;
        (HOPELESS - 1).min(*scores.as_flattened_mut().select_nth_unstable(index).1)
    }

    /// The moves to a node of the layer at `depth`.
    #[inline]
    fn path_to(&self, depth: usize, mut node: usize) -> Vec<Move> {
        let mut moves = Vec::with_capacity(depth);
        for layer in self.history[..depth].iter().rev() {
            let (parent, step) = nth_child(layer, node);
            moves.push(step);
            node = parent;
        }
        moves.reverse();
        moves
    }
}

fn batches(len: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(size).map(move |first| first..len.min(first + size))
}

/// An empty vector, unless the system refuses the memory.
fn with_capacity<T>(capacity: usize) -> Result<Vec<T>, StopReason> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).or(Err(StopReason::Memory))?;
    Ok(items)
}

/// The parent and the move of a layer's node `index`, given the children `kept` of each parent.
#[inline]
fn nth_child(kept: &[u8], mut index: usize) -> (usize, Move) {
    let mut parent = 0;
    // Counting eight parents at a time spares most of the scan.
    for &word in kept.as_chunks::<8>().0 {
        let Some(rest) = index.checked_sub(u64::from_ne_bytes(word).count_ones() as usize) else {
            break;
        };
        (parent, index) = (parent + 8, rest);
    }
    let mut children = (parent..kept.len()).flat_map(|parent| {
        let steps = Move::ALL.into_iter().filter(move |&step| kept[parent] >> step as u8 & 1 == 1);
        steps.map(move |step| (parent, step))
    });
    children.nth(index).expect("every node has a parent")
}
