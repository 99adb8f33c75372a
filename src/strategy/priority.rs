//! The priorities of weighted A* and BAE*, which need arithmetic that [`Cost`] does not offer.

use crate::cost::Cost;

/// An `f64` to sort by, and an exact cost to break its ties.
///
/// The exact part keeps in order the costs that an `f64` cannot tell apart, such as pairs with the
/// same first part. It is zero if the `f64` is enough. Ties then go to the estimate, and whole
/// numbers can use the bucket queue.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Priority<C>(f64, C);

/// Whole numbers below this, and their sums, are exact in an `f64`.
const EXACT: u64 = 1 << 30;

impl<C: Cost> Priority<C> {
    #[inline]
    fn new(value: f64, f: C, exact: impl FnOnce() -> C) -> Self {
        Self(
            value,
            if f.bucket().is_some_and(|whole| (whole as u64) < EXACT) { C::ZERO } else { exact() },
        )
    }

    /// `g + weight * h`.
    #[inline]
    pub(super) fn weighted(g: C, h: C, weight: f64) -> Self {
        let Some(f) = g.try_add(h) else {
            return Self(g.approx_f64() + weight * h.approx_f64(), g.add_or_bound(h));
        };
        // Any exact part from `g + h` to `g + weight * h` keeps the promise of weighted A*.
        let exact = || (1..weight.min(8.0) as u8).fold(f, |sum, _| sum.try_add(h).unwrap_or(sum));
        Self::new(f.approx_f64() + (weight - 1.0) * h.approx_f64(), f, exact)
    }

    /// `g + h`, plus the amount by which `behind` underestimates the way back, which costs `g`.
    #[inline]
    pub(super) fn with_error(g: C, h: C, behind: C) -> Self {
        let (f, error) = (g.add_or_bound(h), g.approx_f64() - behind.approx_f64());
        Self::new(f.approx_f64() + error.max(0.0), f, || f)
    }

    /// The higher of `g + h` and `2 * g`, which keeps a search from going past the middle.
    #[inline]
    pub(super) fn to_the_middle(g: C, h: C) -> Self {
        let f = g.add_or_bound(h);
        Self::new(f.approx_f64().max(2.0 * g.approx_f64()), f, || f)
    }

    /// Whether a lower bound that was worked out from priorities is at least `cost`.
    pub(super) fn proves(bound: f64, cost: C) -> bool {
        /// Well above what rounding can add to a priority.
        const MARGIN: f64 = 1e-9;
        match cost.bucket() {
            Some(whole) if (whole as u64) < EXACT => bound >= whole as f64,
            _ => bound > cost.approx_f64() * (1.0 + MARGIN),
        }
    }
}

impl<C: Cost> Cost for Priority<C> {
    const ZERO: Self = Self(0.0, C::ZERO);
    const INFINITY: Self = Self(f64::INFINITY, C::INFINITY);

    fn try_add(self, rhs: Self) -> Option<Self> {
        Some(Self(self.0.try_add(rhs.0)?, self.1.try_add(rhs.1)?))
    }
    #[inline]
    fn approx_f64(self) -> f64 {
        self.0
    }
    #[inline]
    fn bucket(self) -> Option<usize> {
        let whole = self.0 as u32;
        (self.1.bucket() == Some(0) && f64::from(whole) == self.0).then_some(whole as usize)
    }
    /// Coarser than the order, which a calendar queue allows.
    #[inline]
    fn sort_key(self) -> u64 {
        self.0.sort_key()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exact_part_is_there_only_where_an_f64_cannot_tell_costs_apart() {
        assert_eq!(Priority::with_error(700_u32, 300, 500), Priority(1200.0, 0));
        assert_eq!(Priority::weighted(7_u32, 3, 1.5), Priority(11.5, 0));
        assert_eq!(Priority::weighted((0_u8, 7_u8), (0, 3), 2.5), Priority(0.0, (0, 13)));
        assert_eq!(Priority::weighted((0_u8, 7_u8), (0, 200), 2.0), Priority(0.0, (0, 207)));
        assert_eq!(Priority::weighted(1_u64 << 60, 1, 2.0).1, (1 << 60) + 2);
    }

    #[test]
    fn a_bound_proves_a_small_whole_cost_and_must_pass_any_other() {
        assert_eq!([13.0, 14.0].map(|sum| Priority::proves(sum / 2.0, 7_u32)), [false, true]);
        let sums = [2e6, 2e6 + 0.001, 2e6 + 0.1];
        assert_eq!(sums.map(|sum| Priority::proves(sum / 2.0, 1e6)), [false, false, true]);
        for huge in [1_u64 << 30, 1 << 51] {
            let sums = [2.0 * huge as f64, 2.1 * huge as f64];
            assert_eq!(sums.map(|sum| Priority::proves(sum / 2.0, huge)), [false, true]);
        }
    }
}
