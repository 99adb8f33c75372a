//! The priority of BAE*, which subtracts costs and so cannot be a cost of the problem's own type.

use crate::Cost;
use crate::cost::saturating_add;

/// An `f64` to sort by, and the exact cost to settle its ties.
///
/// The exact part keeps in order the costs that an `f64` cannot tell apart, such as pairs with one
/// first part. Small whole numbers still get the bucket queue.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Rank<C>(f64, C);

impl<C: Cost> Rank<C> {
    #[inline(always)]
    pub(crate) fn exact(self) -> C {
        self.1
    }

    /// `g + h`, plus the amount by which `behind` underestimates the way back, which costs `g`.
    #[inline(always)]
    pub(crate) fn priority(g: C, h: C, behind: C) -> f64 {
        let near = |cost: C| cost.rounded().approx_f64();
        let error = if behind.improves_on(g) { near(g) - near(behind) } else { 0.0 };
        near(saturating_add(g, h)) + error.max(0.0)
    }

    /// What an open list takes as `g` and `h`, so as to sort by priority, then `g + h`, then `h`.
    #[inline(always)]
    pub(crate) fn parts(g: C, h: C, behind: C) -> (Self, Self) {
        // The bucket queue breaks ties by this, and nothing else needs it.
        let ahead = if h.bucket().is_some() { h.approx_f64() } else { 0.0 };
        (Self(Self::priority(g, h, behind) - ahead, g), Self(ahead, h))
    }

    /// Whether every solution still to be found costs `cost` or more, given the sum of the two
    /// sides' lowest priorities. None costs less than half that sum.
    pub(crate) fn proves(priorities: f64, cost: C) -> bool {
        /// Up to here, an `f64` holds the sums of a few whole numbers exactly.
        const EXACT: f64 = (1_u64 << 50) as f64;
        /// Well above what rounding can add to a priority.
        const MARGIN: f64 = 1e-9;
        let (bound, near) = (priorities / 2.0, cost.approx_f64());
        if cost.bucket().is_some() && near < EXACT {
            bound.ceil() >= near
        } else {
            bound > near * (1.0 + MARGIN)
        }
    }
}

impl<C: Cost> Cost for Rank<C> {
    const ZERO: Self = Self(0.0, C::ZERO);
    const INFINITY: Self = Self(f64::INFINITY, C::INFINITY);

    #[inline(always)]
    fn try_add(self, rhs: Self) -> Option<Self> {
        Some(Self(self.0 + rhs.0, self.1.try_add(rhs.1)?))
    }
    fn approx_f64(self) -> f64 {
        self.0
    }
    #[inline(always)]
    fn rounded(self) -> Self {
        // Whole numbers carry no noise, and rounding large ones would put them out of order.
        if self.1.bucket().is_some() { self } else { Self(self.0.rounded(), self.1.rounded()) }
    }
    #[inline(always)]
    fn bucket(self) -> Option<usize> {
        self.1.bucket().map(|_| self.0 as u32 as usize)
    }
    #[inline(always)]
    fn sort_key(self) -> u64 {
        self.0.sort_key()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_add_up_to_the_priority_and_the_second_breaks_ties_by_the_estimate() {
        let (spent, ahead) = Rank::parts(700_u32, 300, 500);
        assert_eq!((spent.try_add(ahead), ahead.approx_f64()), (Some(Rank(1200.0, 1000)), 300.0));
    }

    #[test]
    fn half_the_priorities_prove_a_whole_cost_and_must_pass_any_other() {
        assert_eq!([12.0, 13.0].map(|sum| Rank::proves(sum, 7_u32)), [false, true]);
        let sums = [2e6, 2e6 + 0.001, 2e6 + 0.1];
        assert_eq!(sums.map(|sum| Rank::proves(sum, 1e6)), [false, false, true]);
        for huge in [1_u64 << 50, 1 << 51] {
            let sums = [2.0 * huge as f64, 2.1 * huge as f64];
            assert_eq!(sums.map(|sum| Rank::proves(sum, huge)), [false, true]);
        }
    }
}
