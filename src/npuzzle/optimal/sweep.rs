//! The inner loop: depth-first search within a bound, hundreds of nodes at a time.
//!
//! One node at a time, the processor would wait for each table entry and then guess wrong whether
//! it prunes. So each stage runs over a whole batch without branching on its data: list the moves,
//! ask for one view's entries, read them and drop the pruned moves, go on to the next view, and
//! only then build the children that are left. The stages are short because the processor overlaps
//! more turns of a short loop.

use super::meter::Meter;
use super::pruning::{Edge, Pruner};
use crate::StopReason;
use crate::npuzzle::tables::{Cells, Grid, Placement, Position, Regions, Table, View};
use crate::platform::{prefetch, with_best_instructions};

/// The most nodes expanded together.
pub(super) const MAX_BATCH: usize = 256;
const MAX_MOVES: usize = 4 * MAX_BATCH;
/// A partition and its mirror image.
const MAX_VIEWS: usize = 2;

/// The cells of one move in each group's own table.
#[derive(Debug, Clone, Copy)]
struct Step<const GROUPS: usize> {
    from: [Cells; GROUPS],
    to: [Cells; GROUPS],
}

/// A view laid out for the inner loop, padded to `GROUPS` groups that no move touches.
struct Lens<'a, const GROUPS: usize> {
    tables: [&'a Table; GROUPS],
    steps: [Step<GROUPS>; Edge::STEPS],
}

impl<'a, const GROUPS: usize> Lens<'a, GROUPS> {
    fn new(grid: Grid, view: &'a View) -> Self {
        let mut steps = [Step { from: [0; GROUPS], to: [0; GROUPS] }; Edge::STEPS];
        for (index, step) in steps.iter_mut().enumerate().take(4 * grid.len()) {
            let Some(tile_cell) = grid.neighbour(index / 4, index % 4) else { continue };
            for (slot, group) in view.groups.iter().enumerate() {
                step.from[slot] = 1 << group.turn.cell(tile_cell);
                step.to[slot] = 1 << group.turn.cell(index / 4);
            }
        }
        let tables = std::array::from_fn(|slot| &*view.groups[slot % view.groups.len()].table);
        Self { tables, steps }
    }
}

/// What all threads of a search read.
pub(super) struct Guide<'a, const GROUPS: usize> {
    lenses: Vec<Lens<'a, GROUPS>>,
    pruner: &'a Pruner,
}

impl<'a, const GROUPS: usize> Guide<'a, GROUPS> {
    pub fn new(grid: Grid, views: &'a [View], pruner: &'a Pruner) -> Self {
        assert!(views.len() <= MAX_VIEWS);
        Self { lenses: views.iter().map(|view| Lens::new(grid, view)).collect(), pruner }
    }

    /// About the memory of `sweepers` sweepers that hold `nodes` nodes in all.
    pub fn bytes(&self, sweepers: usize, nodes: usize) -> usize {
        const MOVE_BYTES: usize = size_of::<(Head, Lookup<'_>, [Change; MAX_VIEWS], u16)>();
        let node = size_of::<Head>() + self.lenses.len() * size_of::<[Placement; GROUPS]>();
        sweepers * MAX_MOVES * MOVE_BYTES + nodes * node
    }
}

/// A node apart from its tiles.
#[derive(Debug, Clone, Copy, Default)]
struct Head {
    /// For each view, how many more moves may raise its estimate within the bound.
    slack: [u32; MAX_VIEWS],
    /// The move that led here.
    edge: Edge,
    /// The parent's index in the level above.
    parent: u32,
}

/// A node from which a sweep can start.
#[derive(Debug, Clone)]
pub(super) struct Root<const GROUPS: usize> {
    /// The directions that lead here from the start.
    pub path: Vec<u8>,
    /// How many moves are left within the bound.
    pub remaining: usize,
    head: Head,
    placements: Vec<[Placement; GROUPS]>,
}

impl<const GROUPS: usize> Root<GROUPS> {
    /// The start of a search within `bound`, which is at least each of the views' `estimates`.
    pub fn new(
        views: &[View],
        position: &Position,
        blank_cell: usize,
        estimates: &[u32],
        bound: u32,
    ) -> Self {
        let mut slack = [0; MAX_VIEWS];
        for (slack, estimate) in slack.iter_mut().zip(estimates) {
            *slack = (bound - estimate) / 2;
        }
        let place = |view: &View| {
            std::array::from_fn(|slot| {
                view.groups.get(slot).map(|group| group.place(position)).unwrap_or_default()
            })
        };
        Self {
            path: Vec::new(),
            remaining: bound as usize,
            head: Head { slack, edge: Edge::start(blank_cell), parent: 0 },
            placements: views.iter().map(place).collect(),
        }
    }
}

/// The children of one batch.
#[derive(Debug, Default)]
struct Level<const GROUPS: usize> {
    heads: Vec<Head>,
    /// For each view in turn, one item for each head.
    placements: Vec<[Placement; GROUPS]>,
    len: usize,
    /// Nodes before this one have been expanded.
    next: usize,
}

/// What a move does in one view.
#[derive(Debug, Clone, Copy, Default)]
struct Change {
    group: u32,
    placement: Placement,
}

/// One move's lookup in one view, which the stages fill in.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    table: &'a Table,
    regions: &'a Regions,
    byte: &'a u8,
    change: Change,
    from: Cells,
    to: Cells,
}

/// One thread's memory for searching.
pub(super) struct Sweeper<'a, const GROUPS: usize> {
    pub guide: &'a Guide<'a, GROUPS>,
    levels: Vec<Level<GROUPS>>,
    moves: Box<[Head; MAX_MOVES]>,
    /// The indices of the moves that no view has pruned yet.
    alive: Box<[u16; MAX_MOVES]>,
    lookups: Box<[Lookup<'a>; MAX_MOVES]>,
    changes: Vec<[Change; MAX_MOVES]>,
    /// The most moves below its root that the last sweep made.
    pub deepest: usize,
}

impl<'a, const GROUPS: usize> Sweeper<'a, GROUPS> {
    pub fn new(guide: &'a Guide<'a, GROUPS>) -> Self {
        let table = guide.lenses[0].tables[0];
        let lookup = Lookup {
            table,
            regions: &[0; 16],
            byte: &0,
            change: Change::default(),
            from: 0,
            to: 0,
        };
        Self {
            guide,
            levels: Vec::new(),
            moves: Box::new([Head::default(); MAX_MOVES]),
            alive: Box::new([0; MAX_MOVES]),
            lookups: Box::new([lookup; MAX_MOVES]),
            changes: vec![[Change::default(); MAX_MOVES]; guide.lenses.len()],
            deepest: 0,
        }
    }

    /// Searches below `root`, `batch` nodes at a time, and returns the directions from the start
    /// to the first goal.
    pub fn sweep(
        &mut self,
        root: &Root<GROUPS>,
        batch: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<u8>>, StopReason> {
        self.plant(root, root.remaining);
        self.deepest = 0;
        let mut depth = 0;
        loop {
            let level = &self.levels[depth];
            let waiting = level.len - level.next;
            if waiting == 0 {
                let Some(above) = depth.checked_sub(1) else { return Ok(None) };
                depth = above;
            } else if depth == root.remaining {
                // With no moves left, only an estimate of zero is within the bound.
                return Ok(Some(self.path(root, depth, level.next)));
            } else {
                // Equal batches, because a small remainder would be as slow as a full one.
                let nodes = meter.grant(waiting.div_ceil(waiting.div_ceil(batch)))?;
                meter.generated += self.expand(depth, nodes);
                depth += 1;
                self.deepest = self.deepest.max(depth);
            }
        }
    }

    /// The children of `root` within the bound.
    pub fn split(
        &mut self,
        root: &Root<GROUPS>,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Root<GROUPS>>, StopReason> {
        self.plant(root, 1);
        let nodes = meter.grant(1)?;
        meter.generated += self.expand(0, nodes);
        let level = &self.levels[1];
        let child = |index| Root {
            path: self.path(root, 1, index),
            remaining: root.remaining - 1,
            head: level.heads[index],
            placements: (0..root.placements.len())
                .map(|view| level.placements[view * level.len + index])
                .collect(),
        };
        Ok((0..level.len).map(child).collect())
    }

    /// Makes `root` the only node, with room for `depth` levels below it.
    fn plant(&mut self, root: &Root<GROUPS>, depth: usize) {
        self.levels.resize_with(self.levels.len().max(depth + 1), Level::default);
        let level = &mut self.levels[0];
        level.heads = vec![root.head];
        level.placements.clone_from(&root.placements);
        (level.len, level.next) = (1, 0);
    }

    fn path(&self, root: &Root<GROUPS>, depth: usize, mut index: usize) -> Vec<u8> {
        let mut path = root.path.clone();
        for level in self.levels[1..=depth].iter().rev() {
            let head = level.heads[index];
            path.push((head.edge.step() % 4) as u8);
            index = head.parent as usize;
        }
        path[root.path.len()..].reverse();
        path
    }

    /// Replaces the level below `depth` with the children of its next `nodes` nodes, and returns
    /// how many moves that took.
    fn expand(&mut self, depth: usize, nodes: usize) -> u64 {
        with_best_instructions(
            #[inline(always)]
            || {
                let generated = self.list_moves(depth, nodes);
                let mut alive = generated;
                for view in 0..self.guide.lenses.len() {
                    self.find_groups(depth, view, alive);
                    self.request(alive);
                    alive = self.prune(view, alive);
                }
                self.build_children(depth, alive);
                generated as u64
            },
        )
    }

    #[inline(always)]
    fn list_moves(&mut self, depth: usize, nodes: usize) -> usize {
        let (level, moves) = (&mut self.levels[depth], &mut *self.moves);
        let pruner = self.guide.pruner;
        let mut count = 0;
        for (parent, head) in (level.next as u32..).zip(&level.heads[level.next..][..nodes]) {
            for &edge in pruner.after(head.edge) {
                moves[count % MAX_MOVES] = Head { slack: head.slack, edge, parent };
                count += usize::from(edge != Edge::NONE);
            }
        }
        level.next += nodes;
        for (index, alive) in (0..).zip(&mut self.alive[..count]) {
            *alive = index;
        }
        count
    }

    /// Finds the group that each live move changes in one view.
    #[inline(always)]
    fn find_groups(&mut self, depth: usize, view: usize, count: usize) {
        let (level, lens) = (&self.levels[depth], &self.guide.lenses[view]);
        let (parents, moves) = (&level.placements[view * level.len..][..level.len], &*self.moves);
        for (&index, lookup) in self.alive[..count].iter().zip(self.lookups.iter_mut()) {
            let head = &moves[usize::from(index) % MAX_MOVES];
            let (placements, step) =
                (&parents[head.parent as usize], &lens.steps[head.edge.step()]);
            let mut group = 0;
            for (other, placement) in placements.iter().enumerate().skip(1) {
                group = std::hint::select_unpredictable(
                    placement.covers(step.from[other]),
                    other,
                    group,
                );
            }
            lookup.table = lens.tables[group];
            lookup.change = Change { group: group as u32, placement: placements[group] };
            (lookup.from, lookup.to) = (step.from[group], step.to[group]);
        }
    }

    /// Makes the moves, and starts fetching their entries.
    #[inline(always)]
    fn request(&mut self, count: usize) {
        let lookups = &mut self.lookups[..count];
        for lookup in &mut *lookups {
            let placement = lookup.table.slide(lookup.change.placement, lookup.from, lookup.to);
            lookup.change.placement = placement;
            lookup.regions = lookup.table.regions(placement);
            prefetch(lookup.regions);
        }
        for lookup in lookups {
            let blank = lookup.from.trailing_zeros() as usize;
            lookup.byte = lookup.table.byte(lookup.change.placement, lookup.regions, blank);
            prefetch(lookup.byte);
        }
    }

    /// Reads the entries, and keeps the moves that stay within the bound.
    #[inline(always)]
    fn prune(&mut self, view: usize, count: usize) -> usize {
        let (moves, changes, alive) = (&mut *self.moves, &mut self.changes[view], &mut *self.alive);
        let mut kept = 0;
        for (slot, lookup) in self.lookups[..count].iter().enumerate() {
            let index = usize::from(alive[slot]) % MAX_MOVES;
            let mut change = lookup.change;
            let rose = change.placement.settle(*lookup.byte);
            changes[index] = change;
            let (slack, overdrawn) =
                moves[index].slack[view % MAX_VIEWS].overflowing_sub(u32::from(rose));
            moves[index].slack[view % MAX_VIEWS] = slack;
            alive[kept % MAX_MOVES] = index as u16;
            kept += usize::from(!overdrawn);
        }
        kept
    }

    #[inline(always)]
    fn build_children(&mut self, depth: usize, count: usize) {
        let [above, below] = &mut self.levels[depth..depth + 2] else { unreachable!() };
        (below.len, below.next) = (count, 0);
        if below.heads.len() < count {
            below.heads.resize(count, Head::default());
            below.placements.resize(count * self.changes.len(), [Placement::default(); GROUPS]);
        }
        let (alive, moves, pruner) = (&self.alive[..count], &*self.moves, self.guide.pruner);
        for (head, &index) in below.heads.iter_mut().zip(alive) {
            *head = moves[usize::from(index) % MAX_MOVES];
            prefetch(pruner.after(head.edge));
        }
        for (view, changes) in self.changes.iter().enumerate() {
            let parents = &above.placements[view * above.len..][..above.len];
            for (child, &index) in below.placements[view * count..].iter_mut().zip(alive) {
                let index = usize::from(index) % MAX_MOVES;
                *child = parents[moves[index].parent as usize];
                child[changes[index].group as usize % GROUPS] = changes[index].placement;
            }
        }
    }
}
