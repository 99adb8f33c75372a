//! A beam search on a grid of up to 255 cells, one layer at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::budget::Budget;
use super::features::Weights;
use super::grid::Grid;
use super::scorer::{Goals, Scorer};
use crate::StopReason;
use crate::npuzzle::Move;
use crate::npuzzle::split_mix::SplitMix;

/// How many nodes go through each pass together, and between two looks at the budget.
const BATCH: usize = 256;
/// How many children's scores are enough to tell where to cut a layer off.
const SAMPLE: usize = 2048;
/// Slots in the table of states seen, for each node of a layer.
const SLOTS: usize = 8;
/// The score of a child that cannot reach the goal within the bound.
const HOPELESS: i32 = i32::MAX;

#[derive(Clone)]
pub(super) struct Node<const N: usize> {
    pub(super) goals: Goals<N>,
    hash: u64,
    /// Less the start's score. Lower is better.
    pub(super) score: i32,
    /// The Manhattan distance.
    pub(super) distance: i16,
    blank: u8,
    /// A bit for each move to try.
    moves: u8,
}

/// A node that may not be worth making.
#[derive(Clone, Copy)]
struct Child {
    hash: u64,
    score: i32,
    parent: u32,
    distance: i16,
    blank: u8,
    step: Move,
}

impl Child {
    const NONE: Self = Self { hash: 0, score: 0, parent: 0, distance: 0, blank: 0, step: Move::Up };
}

pub(super) struct Beam<'a, const N: usize> {
    scorer: Scorer<'a, N>,
    /// A state's hash is the sum of the products of a key for each tile and one for its cell.
    keys: [[u64; N]; 2],
    pub(super) layer: Vec<Node<N>>,
    spare: Vec<Node<N>>,
    children: Vec<Child>,
    /// Parts of the hashes of states met lately. A mistake here can only lose a state.
    seen: Vec<u32>,
    /// For each node of each past layer, a bit for each child that was kept. Layers keep their
    /// parents' order, so this is enough to trace a path back.
    history: Vec<Vec<u8>>,
    history_bytes: usize,
}

impl<'a, const N: usize> Beam<'a, N> {
    pub(super) const FIXED_BYTES: usize = Weights::BYTES + Scorer::<N>::BYTES;
    /// For each node of the width, besides one byte a layer.
    pub(super) const NODE_BYTES: usize =
        2 * size_of::<Node<N>>() + 3 * size_of::<Child>() + SLOTS * size_of::<u32>();

    /// A beam that will be at most `max_width` wide. Seed 0 takes the weights as they are.
    pub(super) fn new(grid: &Grid, weights: &'a Weights, max_width: usize, seed: u64) -> Self {
        let mut scorer = Scorer::new(grid, weights);
        let mut numbers = SplitMix(seed);
        if seed != 0 {
            scorer.jitter(|| numbers.below(5) as i16 - 2);
        }
        let size = grid.size();
        let mut goals = [0; N];
        size.cells()
            .zip(&mut goals)
            .for_each(|(cell, goal)| *goal = size.number(grid.goals[cell]) as u8);
        let blank = size.number(grid.blank) as u8;
        let (distance, moves) = (grid.distance() as i16, scorer.legal_moves(blank));
        let mut layer = Vec::with_capacity(max_width);
        layer.push(Node { goals, hash: 1, score: 0, distance, blank, moves });
        Self {
            scorer,
            keys: [(); 2].map(|()| [(); N].map(|()| numbers.below(usize::MAX) as u64)),
            layer,
            spare: Vec::with_capacity(max_width),
            children: Vec::with_capacity(3 * max_width + 1),
            seen: vec![0; SLOTS * max_width],
            history: Vec::new(),
            history_bytes: 0,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.history.len()
    }

    /// Replaces the layer with about the best `width` of its children, of those that could reach
    /// the goal in `bound` moves in all. Returns a solution if a child is the goal.
    pub(super) fn advance(
        &mut self,
        width: usize,
        bound: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Move>>, StopReason> {
        let max_distance = (bound - self.depth() - 1).min(i16::MAX as usize) as i16;
        self.children.clear();
        for first in (0..self.layer.len()).step_by(BATCH) {
            let last = self.layer.len().min(first + BATCH);
            budget.spend(last - first)?;
            let known = self.children.len();
            self.expand(first..last, max_distance);
            let children = &self.children[known..];
            budget.count_generated(children.len());
            if let Some(goal) = children.iter().find(|child| child.distance == 0) {
                return Ok(Some([self.path_to(goal.parent as usize), vec![goal.step]].concat()));
            }
        }
        self.select(width, budget)?;
        let bytes = Self::FIXED_BYTES + Self::NODE_BYTES * self.layer.len() + self.history_bytes;
        budget.count_held(self.layer.len(), bytes);
        Ok(None)
    }

    /// Adds the children of a batch of nodes. Scoring one is a long chain of loads, so the work is
    /// cut into passes with no unpredictable branch, in which many such chains overlap.
    fn expand(&mut self, parents: Range<usize>, max_distance: i16) {
        let mut tries = [(0, Move::Up); 4 * BATCH];
        let mut count = 0;
        for (node, parent) in self.layer[parents.clone()].iter().zip(parents) {
            for step in Move::ALL {
                tries[count % tries.len()] = (parent as u32, step);
                count += usize::from(node.moves >> step as u8 & 1);
            }
        }

        let [tile_keys, cell_keys] = &self.keys;
        let (mut conflicting, mut conflict_count) = ([0_u16; 4 * BATCH], 0);
        let known = self.children.len();
        self.children.resize(known + count, Child::NONE);
        let children = &mut self.children[known..];
        for (index, (child, &(parent, step))) in children.iter_mut().zip(&tries).enumerate() {
            let node = &self.layer[parent as usize];
            let change = self.scorer.change(&node.goals, node.blank, step);
            let (to, from) = (usize::from(node.blank) % N, usize::from(change.blank) % N);
            let key = tile_keys[usize::from(node.goals[from]) % N];
            let shift = key.wrapping_mul(cell_keys[to].wrapping_sub(cell_keys[from]));
            let distance = node.distance + change.distance;
            let is_viable = distance <= max_distance;
            let score = select_unpredictable(is_viable, node.score + change.score, HOPELESS);
            let hash = node.hash.wrapping_add(shift);
            *child = Child { hash, score, parent, distance, blank: change.blank, step };
            conflicting[conflict_count % conflicting.len()] = index as u16;
            conflict_count += usize::from(change.has_conflicts & is_viable);
        }

        for &index in &conflicting[..conflict_count] {
            let child = &mut children[usize::from(index)];
            let node = &self.layer[child.parent as usize];
            child.score += self.scorer.conflicts(&node.goals, node.blank, child.blank, child.step);
        }
    }

    /// Makes the next layer from the best children that have not been seen.
    fn select(&mut self, width: usize, budget: &mut Budget) -> Result<(), StopReason> {
        let worst = self.worst_score_to_keep(width).min(HOPELESS - 1);
        let mut kept = vec![0_u8; self.layer.len()];
        self.spare.clear();
        for batch in self.children.chunks_mut(BATCH) {
            budget.spend(0)?;
            let count = retain(batch, |child| child.score <= worst);
            let slots = self.seen.len() as u64;
            let count = retain(&mut batch[..count], |child| {
                let slot = ((child.hash >> 32) * slots) >> 32;
                let mark = (child.hash >> 8) as u32;
                std::mem::replace(&mut self.seen[slot as usize], mark) != mark
            });
            let batch = &batch[..count.min(width - self.spare.len())];
            // Patching the copies in a pass of their own keeps each copy one block move.
            let made = self.spare.len();
            self.spare.extend(batch.iter().map(|child| self.layer[child.parent as usize].clone()));
            for (node, child) in self.spare[made..].iter_mut().zip(batch) {
                kept[child.parent as usize] |= 1 << child.step as u8;
                node.goals.swap(usize::from(node.blank) % N, usize::from(child.blank) % N);
                node.moves =
                    self.scorer.legal_moves(child.blank) & !(1 << child.step.opposite() as u8);
                (node.hash, node.score) = (child.hash, child.score);
                (node.distance, node.blank) = (child.distance, child.blank);
            }
        }
        std::mem::swap(&mut self.layer, &mut self.spare);
        self.history_bytes += kept.len();
        self.history.push(kept);
        Ok(())
    }

    fn worst_score_to_keep(&self, width: usize) -> i32 {
        if self.children.len() <= width {
            return HOPELESS;
        }
        let sample = self.children.iter().step_by(self.children.len().div_ceil(SAMPLE));
        let mut scores: Vec<i32> = sample.map(|child| child.score).collect();
        let rank = (width - 1) * scores.len() / self.children.len();
        *scores.select_nth_unstable(rank).1
    }

    /// The moves to a node of the layer.
    pub(super) fn path_to(&self, mut node: usize) -> Vec<Move> {
        let mut moves = Vec::with_capacity(self.depth());
        for layer in self.history.iter().rev() {
            let (parent, step) = nth_child(layer, node);
            moves.push(step);
            node = parent;
        }
        moves.reverse();
        moves
    }
}

/// The parent and the move of a layer's node `index`, given the children `kept` of each parent.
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

/// Moves the children that pass `test` to the front, in order, and counts them. It never branches
/// on the answer, which cannot be predicted.
#[inline(always)]
fn retain(children: &mut [Child], mut test: impl FnMut(&Child) -> bool) -> usize {
    let mut count = 0;
    for index in 0..children.len() {
        let child = children[index];
        children[count] = child;
        count += usize::from(test(&child));
    }
    count
}
