//! The inner loop: depth-first search within a bound, hundreds of nodes at a time.
//!
//! With one node at a time, the processor would wait for each table entry and then often mispredict
//! whether it prunes the node. So each stage of [`DepthFirst::expand`] runs over a whole batch
//! without branching on its data. The stages are short because the processor overlaps more
//! iterations of a short loop.

use super::node::{Context, PuzzleNode, Slide, VIEWS};
use super::pruning::Edge;
use crate::error::StopReason;
use crate::npuzzle::tables::{Cells, Placement, Regions, Table};
use crate::platform::{prefetch, with_best_instructions};
use crate::search::Worker;

/// The most nodes expanded together.
pub(super) const MAX_BATCH: usize = 256;
const MAX_MOVES: usize = 4 * MAX_BATCH;

/// The directions of the blank from the start.
pub(super) type Path = Vec<u8>;

/// A node from which a search can start.
#[derive(Debug, Clone)]
pub(super) struct Subtree<const GROUPS: usize> {
    pub root: PuzzleNode<GROUPS>,
    pub path: Path,
    /// How many moves are left within the bound.
    pub remaining: usize,
}

/// The children of one batch.
#[derive(Debug, Default)]
struct Layer<const GROUPS: usize> {
    /// Only the first `len` nodes are in use. The rest are kept, so that a batch need not
    /// initialise any.
    nodes: Vec<PuzzleNode<GROUPS>>,
    len: usize,
    /// The nodes whose children are the next layer. Those before them are finished.
    batch: std::ops::Range<usize>,
}

/// A move from a node of the batch.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(8))]
struct Move {
    edge: Edge,
    parent: u8,
    /// The goal cell of the tile that slides.
    tile: u8,
    /// The child's slack in the views that have been looked up, and the parent's slack in the rest.
    slack: [u8; VIEWS],
}

/// One move's lookup in one view, which the stages fill in.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    table: &'a Table,
    regions: &'a Regions,
    byte: &'a u8,
    placement: Placement,
    from: Cells,
    to: Cells,
}

/// One thread's memory for searching.
pub(super) struct DepthFirst<'a, const GROUPS: usize> {
    layers: Vec<Layer<GROUPS>>,
    /// For each node of the batch.
    tight_tiles: Box<[Cells; MAX_BATCH]>,
    /// The moves that have not been pruned.
    moves: Box<[Move; MAX_MOVES]>,
    /// For each of those moves and each view, the new placement of the group that has the tile.
    placements: Box<[[Placement; VIEWS]; MAX_MOVES]>,
    lookups: Box<[Lookup<'a>; MAX_MOVES]>,
    /// The most moves below its root that the last search made.
    pub deepest: usize,
}

impl<'a, const GROUPS: usize> DepthFirst<'a, GROUPS> {
    /// Its approximate memory, without the nodes.
    pub const BYTES: usize = MAX_MOVES * size_of::<(Move, [Placement; VIEWS], Lookup<'_>)>();

    pub fn new(context: &Context<'a, GROUPS>) -> Self {
        let (table, placement) = (context.tables[0], Placement::default());
        let lookup = Lookup { table, regions: &[0; 16], byte: &0, placement, from: 0, to: 0 };
        Self {
            layers: Vec::new(),
            tight_tiles: Box::new([0; MAX_BATCH]),
            moves: Box::new([Move::default(); MAX_MOVES]),
            placements: Box::new([[placement; VIEWS]; MAX_MOVES]),
            lookups: Box::new([lookup; MAX_MOVES]),
            deepest: 0,
        }
    }

    /// Searches `subtree`, `batch` nodes at a time and while `goes_on`, for a path to the goal.
    pub fn search(
        &mut self,
        context: &Context<'a, GROUPS>,
        subtree: &Subtree<GROUPS>,
        batch: usize,
        worker: &mut Worker,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Path>, StopReason> {
        self.begin(subtree.root, subtree.remaining);
        let mut depth = 0;
        while goes_on() {
            let layer = &self.layers[depth];
            let waiting = layer.len - layer.batch.end;
            if waiting == 0 {
                let Some(above) = depth.checked_sub(1) else { break };
                depth = above;
            } else if depth == subtree.remaining {
                // With no moves left, only an estimate of zero is within the bound.
                return Ok(Some(self.path(subtree, depth, 0)));
            } else {
                // Equal batches, because a small remainder would be as slow as a full one.
                let nodes = worker.claim(waiting.div_ceil(waiting.div_ceil(batch)))?;
                worker.count_generated(self.expand(context, depth, nodes));
                depth += 1;
                self.deepest = self.deepest.max(depth);
            }
        }
        Ok(None)
    }

    /// The subtrees of the children of `subtree`'s root that are within the bound.
    pub fn split(
        &mut self,
        context: &Context<'a, GROUPS>,
        subtree: &Subtree<GROUPS>,
        worker: &mut Worker,
    ) -> Result<Vec<Subtree<GROUPS>>, StopReason> {
        self.begin(subtree.root, 1);
        let nodes = worker.claim(1)?;
        worker.count_generated(self.expand(context, 0, nodes));
        let child = |index| Subtree {
            root: self.layers[1].nodes[index],
            path: self.path(subtree, 1, index),
            remaining: subtree.remaining - 1,
        };
        Ok((0..self.layers[1].len).map(child).collect())
    }

    /// Makes `root` the only node, with room for `depth` layers below it.
    fn begin(&mut self, root: PuzzleNode<GROUPS>, depth: usize) {
        self.layers.resize_with(self.layers.len().max(depth + 1), Layer::default);
        self.layers[0] = Layer { nodes: vec![root], len: 1, batch: 0..0 };
        self.deepest = 0;
    }

    fn path(&self, subtree: &Subtree<GROUPS>, depth: usize, mut index: usize) -> Path {
        let mut path = subtree.path.clone();
        for pair in self.layers[..=depth].windows(2).rev() {
            let node = &pair[1].nodes[index];
            path.push((node.edge.step() % 4) as u8);
            index = pair[0].batch.start + usize::from(node.parent);
        }
        path[subtree.path.len()..].reverse();
        path
    }

    /// Replaces the layer below `depth` with the children of its next `nodes` nodes that are
    /// within the bound, and returns how many moves it tried.
    fn expand(&mut self, context: &Context<'a, GROUPS>, depth: usize, nodes: usize) -> usize {
        let batch = &mut self.layers[depth].batch;
        *batch = batch.end..batch.end + nodes;
        with_best_instructions(
            #[inline(always)]
            || {
                let generated = self.list_moves(context, depth);
                let mut alive = self.prune_by_manhattan(context, depth, generated);
                for view in 0..context.views.min(VIEWS) {
                    self.fetch_entries(context, depth, view, alive);
                    alive = self.prune_by_entries(view, alive);
                }
                self.build_children(context, depth, alive);
                generated
            },
        )
    }

    /// Lists the moves that the automaton allows.
    #[inline(always)]
    fn list_moves(&mut self, context: &Context<'a, GROUPS>, depth: usize) -> usize {
        let (moves, mut count) = (&mut *self.moves, 0);
        for (parent, node) in self.layers[depth].parents().iter().enumerate() {
            self.tight_tiles[parent % MAX_BATCH] = context.tight_tiles(node);
            for &edge in context.pruner.after(node.edge) {
                moves[count % MAX_MOVES] =
                    Move { edge, parent: parent as u8, tile: 0, slack: node.slack };
                count += usize::from(edge != Edge::NONE);
            }
        }
        count
    }

    /// Drops the moves that are known to exceed the bound without a lookup.
    #[inline(always)]
    fn prune_by_manhattan(
        &mut self,
        context: &Context<'a, GROUPS>,
        depth: usize,
        count: usize,
    ) -> usize {
        let parents = self.layers[depth].parents();
        let (moves, tight_tiles, mut kept) = (&mut *self.moves, &*self.tight_tiles, 0);
        for index in 0..count.min(MAX_MOVES) {
            let (next, parent) = (moves[index], usize::from(moves[index].parent));
            let step = context.steps[next.edge.step()];
            let tile = parents[parent].tiles[usize::from(step.from)];
            moves[kept % MAX_MOVES] = Move { tile, ..next };
            kept +=
                usize::from((step.away & tight_tiles[parent]).wrapping_shr(tile.into()) & 1 == 0);
        }
        kept
    }

    /// Makes each move in one view, and starts fetching its entry.
    #[inline(always)]
    fn fetch_entries(
        &mut self,
        context: &Context<'a, GROUPS>,
        depth: usize,
        view: usize,
        count: usize,
    ) {
        let parents = self.layers[depth].parents();
        let lookups = &mut self.lookups[..count];
        for (next, lookup) in self.moves.iter().zip(&mut *lookups) {
            let group = context.group(view, next.tile);
            let Slide { from, to } = context.slides[next.edge.step()][group];
            (lookup.table, lookup.from, lookup.to) = (context.tables[group], from, to);
            lookup.placement = parents[usize::from(next.parent)].placements[group];
        }
        for lookup in &mut *lookups {
            lookup.placement = lookup.table.slide(lookup.placement, lookup.from, lookup.to);
            lookup.regions = lookup.table.regions(lookup.placement);
            prefetch(lookup.regions);
        }
        for lookup in lookups {
            let blank = lookup.from.trailing_zeros() as usize;
            lookup.byte = lookup.table.byte(lookup.placement, lookup.regions, blank);
            prefetch(lookup.byte);
        }
    }

    /// Reads the entries, and keeps the moves that stay within the bound.
    #[inline(always)]
    fn prune_by_entries(&mut self, view: usize, count: usize) -> usize {
        let (moves, placements, mut kept) = (&mut *self.moves, &mut *self.placements, 0);
        for (index, lookup) in self.lookups[..count].iter().enumerate() {
            let (mut placement, slack, at) =
                (lookup.placement, moves[index].slack[view], kept % MAX_MOVES);
            let rose = u8::from(placement.apply_entry(*lookup.byte));
            (moves[at], placements[at]) = (moves[index], placements[index]);
            (moves[at].slack[view], placements[at][view]) = (slack.wrapping_sub(rose), placement);
            kept += usize::from(slack >= rose);
        }
        kept
    }

    #[inline(always)]
    fn build_children(&mut self, context: &Context<'a, GROUPS>, depth: usize, count: usize) {
        let [above, below] = &mut self.layers[depth..depth + 2] else { unreachable!() };
        let parents = above.parents();
        (below.len, below.batch) = (count, 0..0);
        below.nodes.resize(count.max(below.nodes.len()), parents[0]);
        let moves = self.moves[..count].iter().zip(&*self.placements);
        for (child, (next, placements)) in below.nodes.iter_mut().zip(moves) {
            let (parent, step) = (&parents[usize::from(next.parent)], next.edge.step());
            let away = context.steps[step].away.wrapping_shr(next.tile.into()) as u8 & 1;
            *child = *parent;
            (child.parent, child.edge, child.slack) = (next.parent, next.edge, next.slack);
            child.tiles[step / 4] = next.tile;
            for (view, &placement) in placements.iter().enumerate().take(context.views) {
                let (group, rose) =
                    (context.group(view, next.tile), parent.slack[view] - next.slack[view]);
                child.placements[group] = placement;
                child.excess[group] = parent.excess[group] + rose - away;
            }
            prefetch(context.pruner.after(next.edge));
        }
    }
}

impl<const GROUPS: usize> Layer<GROUPS> {
    #[inline(always)]
    fn parents(&self) -> &[PuzzleNode<GROUPS>] {
        &self.nodes[self.batch.clone()]
    }
}
