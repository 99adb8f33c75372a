//! What each cell costs to cross.

use std::sync::OnceLock;

/// Costs by a cell's index. It takes no memory until one of them is not 1.
#[derive(Clone, Default)]
pub(super) struct Terrain {
    costs: Vec<f64>,
    /// How many costs are not 1.
    uneven: usize,
    /// The least cost and how many cells have it. Found anew when the last of them has risen.
    least: OnceLock<(f64, usize)>,
}

impl Terrain {
    /// `None` if every cost is 1.
    #[inline(always)]
    pub(super) fn costs(&self) -> Option<&[f64]> {
        (self.uneven > 0).then_some(&self.costs)
    }

    #[inline]
    pub(super) fn least(&self) -> f64 {
        let Some(costs) = self.costs() else { return 1.0 };
        let find = || {
            let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
            (least, costs.iter().filter(|&&cost| cost == least).count())
        };
        self.least.get_or_init(find).0
    }

    /// Sets the cost of one of `cells` cells.
    pub(super) fn set(&mut self, index: usize, cells: usize, cost: f64) {
        let old = self.costs.get(index).copied().unwrap_or(1.0);
        if cost == old {
            return;
        }
        self.costs.resize(cells, 1.0);
        self.costs[index] = cost;
        self.uneven = self.uneven + usize::from(old == 1.0) - usize::from(cost == 1.0);
        match self.least.get_mut() {
            Some(lowest) if cost < lowest.0 => *lowest = (cost, 1),
            Some((least, count)) if cost == *least => *count += 1,
            Some((least, 1)) if old == *least => self.least = OnceLock::new(),
            Some((least, count)) if old == *least => *count -= 1,
            _ => {}
        }
    }
}
