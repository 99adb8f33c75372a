//! What each cell costs to cross, and where that cost changes.

use std::sync::OnceLock;

use super::bitmap::Bitmap;
use super::cell::{Cell, Direction};
use super::map::Grid;
use super::movement::Neighbourhood;

/// The heuristics treat up to this many cheap cells individually, and at most one in this many of
/// the map's cells.
const FEW_CHEAP_CELLS: usize = 64;
/// Below this cost, rounding can make a longer step tie with a shorter one, so none may be pruned.
const LEAST_PRUNED_COST: f64 = 1e-3;

/// The costs of the cells. They take no memory until one is set to a value other than 1. A wall
/// keeps its cost, which has no effect until the wall is unblocked.
#[derive(Clone, Default)]
pub(super) struct Terrain {
    /// The cost of each cell, row by row.
    pub(super) costs: Vec<f64>,
    /// How many free cells have a cost other than 1.
    uneven: usize,
    /// The free cells with a free neighbour of another cost, by rows and by columns. Jumps end there.
    pub(super) borders: Option<Box<[Bitmap; 2]>>,
    /// Computed when it is first needed. Edits update it, or discard it if that would need a scan
    /// of the map.
    cheapest: OnceLock<Cheapest>,
}

/// The lowest costs among the free cells.
#[derive(Clone)]
pub(super) struct Cheapest {
    /// No cell costs less than this, except the few in `cells`.
    pub(super) floor: f64,
    pub(super) cells: Vec<(Cell, f64)>,
    at_floor: usize,
}

impl Terrain {
    /// `None` if every free cell costs 1.
    #[inline(always)]
    pub(super) fn costs(&self) -> Option<&[f64]> {
        (self.uneven > 0).then_some(&self.costs)
    }
}

impl Grid {
    pub(super) fn store_cost(&mut self, cell: Cell, cost: f64) {
        let (index, (width, height)) = (self.index(cell), (self.width(), self.height()));
        if self.terrain.borders.is_none() && cost != 1.0 {
            self.terrain.costs = vec![1.0; self.cell_count()];
            let borders = [Bitmap::new(width, height), Bitmap::new(height, width)];
            self.terrain.borders = Some(borders.into());
        }
        if let Some(stored) = self.terrain.costs.get_mut(index) {
            *stored = cost;
        }
    }

    /// Records a change in the cost of `cell`. `None` stands for a wall.
    #[inline]
    pub(super) fn update_terrain(&mut self, cell: Cell, old: Option<f64>, new: Option<f64>) {
        let Some(mut borders) = self.terrain.borders.take() else { return };
        let (few, terrain) = (self.few_cheap_cells(), &mut self.terrain);
        let is_uneven = |cost: Option<f64>| usize::from(cost.is_some_and(|cost| cost != 1.0));
        terrain.uneven = terrain.uneven + is_uneven(new) - is_uneven(old);
        if let Some(Cheapest { floor, cells, at_floor }) = terrain.cheapest.get_mut() {
            cells.retain(|cheap| cheap.0 != cell);
            cells.extend(new.filter(|cost| cost < floor).map(|cost| (cell, cost)));
            *at_floor += usize::from(new == Some(*floor));
            *at_floor -= usize::from(old == Some(*floor));
            if cells.len() > few || cells.len() + *at_floor <= few {
                terrain.cheapest.take();
            }
        }
        for (x, y) in self.block_around(cell) {
            let is_border =
                self.is_free((x, y)) && self.alike((x, y)).0 != self.rows.around((x, y)).0;
            borders[0].set((x, y), is_border);
            borders[1].set((y, x), is_border);
        }
        self.terrain.borders = Some(borders);
    }

    #[inline(always)]
    pub(super) fn is_border(&self, cell: Cell) -> bool {
        self.terrain.borders.as_ref().is_some_and(|borders| borders[0].is_free(cell))
    }

    /// The surroundings of a free cell, as if every neighbour of another cost were a wall.
    #[inline]
    pub(super) fn alike(&self, cell: Cell) -> Neighbourhood {
        let (costs, index) = (&self.terrain.costs, self.index(cell));
        let (own, mut alike) = (costs[index], 1 << 4);
        for (dx, dy) in Direction::ALL.map(Direction::offset) {
            let next = index.wrapping_add_signed(dy as isize * self.width() as isize + dx as isize);
            alike |= u16::from(costs.get(next) == Some(&own)) << (4 + 3 * dy + dx);
        }
        Neighbourhood(if own < LEAST_PRUNED_COST { 0 } else { alike & self.rows.around(cell).0 })
    }

    #[inline]
    pub(super) fn cheapest(&self) -> &Cheapest {
        static EVEN: Cheapest = Cheapest { floor: 1.0, cells: Vec::new(), at_floor: 0 };
        if self.terrain.uneven == 0 {
            return &EVEN;
        }
        self.terrain.cheapest.get_or_init(|| {
            let costs = || self.cells().filter_map(|cell| Some((cell, self.cost(cell)?)));
            let (few, mut lowest) = (self.few_cheap_cells(), Vec::<(Cell, f64)>::new());
            for (cell, cost) in costs() {
                if lowest.get(few).is_none_or(|highest| cost < highest.1) {
                    lowest.truncate(few);
                    lowest.insert(lowest.partition_point(|it| it.1 <= cost), (cell, cost));
                }
            }
            let floor = lowest.last().map_or(1.0, |highest| highest.1);
            lowest.retain(|cheap| cheap.1 < floor);
            Cheapest { floor, cells: lowest, at_floor: costs().filter(|it| it.1 == floor).count() }
        })
    }

    fn few_cheap_cells(&self) -> usize {
        FEW_CHEAP_CELLS.min(self.cell_count() / FEW_CHEAP_CELLS)
    }
}
