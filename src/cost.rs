//! What a step or a path costs: the [`Cost`] trait, and [`min`] and [`max`] for any cost.

use std::fmt::Debug;
use std::time::Duration;

/// The cost of a step or a path.
///
/// It is implemented for every integer type, `f32`, `f64`, [`Duration`], and pairs and triples of
/// costs, which add part by part and compare lexicographically.
///
/// # Floats
///
/// A search tracks which of its sums were rounded. While all are exact, it compares costs exactly,
/// as it does integers. After that, costs tie if rounding can explain their difference, so
/// `0.1 + 0.2` ties with `0.3`. A solution can then cost more than the optimum by a few units in
/// the last place for each of its steps.
///
/// # A cost of your own
///
/// Four items are required. The other methods have defaults that suit any exact type.
///
/// ```
/// use statewalk::Cost;
///
/// #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
/// struct Cents(u64);
///
/// impl Cost for Cents {
///     const ZERO: Self = Cents(0);
///     const INFINITY: Self = Cents(u64::MAX);
///
///     fn try_add(self, rhs: Self) -> Option<Self> {
///         self.0.try_add(rhs.0).map(Cents)
///     }
///     fn approx_f64(self) -> f64 {
///         self.0 as f64
///     }
/// }
///
/// assert_eq!(Cents(2).try_add(Cents(3)), Some(Cents(5)));
/// assert_eq!(Cents(2).try_add(Cents::INFINITY), None);
/// ```
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of a path with no steps.
    const ZERO: Self;
    /// Above every real cost: `MAX` for integers. As an estimate, it marks a dead end.
    const INFINITY: Self;

    /// The sum, or `None` if it is at or above [`INFINITY`](Self::INFINITY).
    fn try_add(self, rhs: Self) -> Option<Self>;

    /// The difference `self - rhs`, or `None` if that is not a valid cost.
    /// [`INFINITY`](Self::INFINITY) minus a finite cost is still infinite, so a dead end remains a
    /// dead end.
    ///
    /// The default can only subtract zero or an equal cost. Override it for a cost of your own.
    ///
    /// ```
    /// use statewalk::Cost;
    ///
    /// assert_eq!([5.try_sub(3), 3.try_sub(5)], [Some(2), None]);
    /// assert_eq!((5, 2.5).try_sub((3, 1.0)), Some((2, 1.5)));
    /// ```
    fn try_sub(self, rhs: Self) -> Option<Self> {
        difference(self, rhs, || (rhs == Self::ZERO).then_some(self))
    }

    /// The nearest `f64`, for weights and reports.
    fn approx_f64(self) -> f64;

    /// A cost whose [`approx_f64`](Self::approx_f64) is close to `value`, and not above it. `value` is
    /// finite and not negative. Only [`Landmarks`](crate::Landmarks) needs this, and the default is `None`.
    #[inline]
    fn at_most(value: f64) -> Option<Self> {
        let _ = value;
        None
    }

    /// Whether this is neither negative nor NaN.
    #[inline]
    fn is_valid(self) -> bool {
        self >= Self::ZERO
    }

    /// Whether a step of this cost cannot be taken, like a closed road. That is true of a float's
    /// infinity, alone or in a tuple. An integer's `MAX` is treated as an overflow instead.
    #[inline]
    fn is_impassable(self) -> bool {
        self.approx_f64() == f64::INFINITY
    }

    /// The sum or, if that overflows, a cost that is no higher than the true sum.
    #[inline]
    fn add_or_bound(self, rhs: Self) -> Self {
        self.try_add(rhs).unwrap_or_else(|| {
            // A tuple can overflow in a later part while its first part is still low.
            match self.approx_f64() + rhs.approx_f64() < Self::INFINITY.approx_f64() {
                true => max(self, rhs),
                false => Self::INFINITY,
            }
        })
    }

    /// Whether `self + rhs` needs no rounding. A type that can round must return `false` for two
    /// [`INFINITY`](Self::INFINITY)s.
    #[inline]
    fn adds_exactly(self, rhs: Self) -> bool {
        let _ = rhs;
        true
    }

    /// Whether this is lower than `other` by more than the rounding of one sum can explain.
    #[inline]
    fn improves_on(self, other: Self) -> bool {
        self < other
    }

    /// Whether this is lower than `other` by more than the rounding of `sums` sums can explain.
    #[inline]
    fn is_below(self, other: Self, sums: u32) -> bool {
        let _ = sums;
        self.improves_on(other)
    }

    /// This cost with its lowest bits rounded away, because rounding errors change those bits.
    /// Searches order tuples by it once a sum has been rounded, so that the later parts can break
    /// ties.
    #[inline]
    fn rounded(self) -> Self {
        self
    }

    /// This cost as a `usize`, if it is a whole number. Such costs get the fastest queue.
    #[inline]
    fn bucket(self) -> Option<usize> {
        None
    }

    /// A number that never falls as the cost rises, which lets a queue skip most comparisons.
    /// `u64::MAX` means that this cost and all higher ones have no key.
    #[inline]
    fn sort_key(self) -> u64 {
        u64::MAX
    }
}

/// The lower of two costs. Floats and tuples of them have no [`Ord::min`].
///
/// ```
/// assert_eq!(statewalk::cost::min((1.5, 9), (1.5, 2)), (1.5, 2));
/// ```
#[inline]
pub fn min<C: Cost>(left: C, right: C) -> C {
    if right < left { right } else { left }
}

/// The higher of two costs.
///
/// ```
/// assert_eq!(statewalk::cost::max((1.5, 9), (1.5, 2)), (1.5, 9));
/// ```
#[inline]
pub fn max<C: Cost>(left: C, right: C) -> C {
    if right > left { right } else { left }
}

/// Whether two costs are valid, and equal apart from the rounding of `sums` sums.
pub(crate) fn agree<C: Cost>(left: C, right: C, sums: u32) -> bool {
    let are_valid = left.is_valid() && right.is_valid();
    are_valid && !left.is_below(right, sums) && !right.is_below(left, sums)
}

/// Whether a cost is known to be a single number, because it has a sort key. Tuples have none.
#[inline]
pub(crate) fn is_scalar<C: Cost>() -> bool {
    C::ZERO.sort_key() != u64::MAX
}

/// Whether a path of cost `new` should replace one of cost `old`, after `sums` rounded sums.
///
/// A tolerance here would add up along a path, so single numbers get none. A tuple needs it, or a
/// rounding error in its first part would decide before the later parts could.
#[inline]
pub(crate) fn is_cheaper<C: Cost>(new: C, old: C, sums: u32) -> bool {
    if is_scalar::<C>() { new < old } else { new.is_below(old, sums) }
}

/// `left`, unless `right` [is cheaper](is_cheaper).
#[inline]
pub(crate) fn cheaper<C: Cost>(left: C, right: C, sums: u32) -> C {
    if is_cheaper(right, left, sums) { right } else { left }
}

/// The cost of the best solution so far, which another must beat by more than rounding errors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Incumbent<C> {
    /// `None` until there is a solution.
    pub(crate) cost: Option<C>,
    pub(crate) rounded_sums: u32,
}

impl<C: Cost> Incumbent<C> {
    pub(crate) const NONE: Self = Self { cost: None, rounded_sums: 0 };

    #[inline]
    pub(crate) fn is_beaten_by(self, cost: C) -> bool {
        self.cost.is_none_or(|best| cost.is_below(best, self.rounded_sums))
    }
}

/// The cases of [`Cost::try_sub`] that are the same for every type. `subtract` handles the rest.
#[inline]
fn difference<C: Cost>(left: C, right: C, subtract: impl FnOnce() -> Option<C>) -> Option<C> {
    if !(right.is_valid() && right <= left && right < C::INFINITY) {
        None
    } else if left >= C::INFINITY {
        Some(C::INFINITY)
    } else if left == right {
        Some(C::ZERO)
    } else {
        subtract()
    }
}

macro_rules! integer_costs {
    ($($integer:ty)*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;
            const INFINITY: Self = Self::MAX;

            #[inline]
            fn try_add(self, rhs: Self) -> Option<Self> {
                Some(self.saturating_add(rhs)).filter(|&sum| sum < Self::MAX)
            }
            #[inline]
            fn add_or_bound(self, rhs: Self) -> Self {
                self.saturating_add(rhs)
            }
            #[inline]
            fn try_sub(self, rhs: Self) -> Option<Self> {
                difference(self, rhs, || self.checked_sub(rhs))
            }
            #[inline]
            fn approx_f64(self) -> f64 {
                self as f64
            }
            #[inline]
            fn at_most(value: f64) -> Option<Self> {
                Some((value as Self).min(Self::MAX - 1))
            }
            #[inline]
            fn bucket(self) -> Option<usize> {
                usize::try_from(self).ok()
            }
            #[inline]
            fn sort_key(self) -> u64 {
                u64::try_from(self).unwrap_or(u64::MAX)
            }
        }
    )*};
}

integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float_cost {
    ($float:ty, noisy_bits: $noisy_bits:literal) => {
        impl Cost for $float {
            const ZERO: Self = 0.0;
            const INFINITY: Self = <$float>::INFINITY;

            #[inline]
            fn try_add(self, rhs: Self) -> Option<Self> {
                Some(self + rhs).filter(|&sum| sum < <$float>::INFINITY)
            }
            #[inline]
            fn try_sub(self, rhs: Self) -> Option<Self> {
                difference(self, rhs, || Some(self - rhs))
            }
            #[inline]
            fn approx_f64(self) -> f64 {
                self.into()
            }
            #[inline]
            fn at_most(value: f64) -> Option<Self> {
                let nearest = value as Self;
                Some(if f64::from(nearest) > value { nearest.next_down() } else { nearest })
            }
            #[inline]
            fn add_or_bound(self, rhs: Self) -> Self {
                self + rhs
            }
            #[inline]
            fn adds_exactly(self, rhs: Self) -> bool {
                // Subtracting the larger term is exact, so it shows any rounding.
                let sum = self + rhs;
                (sum - self == rhs) & (sum - rhs == self)
            }
            #[inline]
            fn improves_on(self, other: Self) -> bool {
                self.is_below(other, 1)
            }
            // The errors of a long path mostly cancel, so the tolerance has an upper limit.
            #[inline]
            fn is_below(self, other: Self, sums: u32) -> bool {
                let sums = sums.min(1 << ($noisy_bits - 1)) as $float;
                self < other * (1.0 - 2.0 * <$float>::EPSILON * sums)
            }
            // Rounding keeps the order transitive, which comparing within an epsilon would not.
            #[inline]
            fn rounded(self) -> Self {
                let bits = self.to_bits().wrapping_add(1 << ($noisy_bits - 1));
                let rounded = Self::from_bits(bits >> $noisy_bits << $noisy_bits);
                if self.is_normal() && rounded.is_finite() { rounded } else { self }
            }
            #[inline]
            fn sort_key(self) -> u64 {
                // `abs` gives -0.0 the key of 0.0.
                u64::from(self.abs().to_bits() >> $noisy_bits)
            }
        }
    };
}

float_cost!(f32, noisy_bits: 6);
float_cost!(f64, noisy_bits: 15);

impl Cost for Duration {
    const ZERO: Self = Duration::ZERO;
    const INFINITY: Self = Duration::MAX;

    #[inline]
    fn try_add(self, rhs: Self) -> Option<Self> {
        self.checked_add(rhs).filter(|&sum| sum < Duration::MAX)
    }
    #[inline]
    fn try_sub(self, rhs: Self) -> Option<Self> {
        difference(self, rhs, || self.checked_sub(rhs))
    }
    /// In seconds.
    #[inline]
    fn approx_f64(self) -> f64 {
        self.as_secs_f64()
    }
    #[inline]
    fn at_most(value: f64) -> Option<Self> {
        Some(Duration::from_nanos((value * 1e9) as u64))
    }
    #[inline]
    fn sort_key(self) -> u64 {
        self.as_nanos().sort_key()
    }
}

macro_rules! tuple_cost {
    ($($part:ident $index:tt),*) => {
        impl<$($part: Cost),*> Cost for ($($part,)*) {
            const ZERO: Self = ($($part::ZERO,)*);
            const INFINITY: Self = ($($part::INFINITY,)*);

            #[inline]
            fn try_add(self, rhs: Self) -> Option<Self> {
                Some(($(self.$index.try_add(rhs.$index)?,)*))
            }
            #[inline]
            fn try_sub(self, rhs: Self) -> Option<Self> {
                Some(($(self.$index.try_sub(rhs.$index)?,)*))
            }
            /// Of the first part.
            #[inline]
            fn approx_f64(self) -> f64 {
                self.0.approx_f64()
            }
            #[inline]
            fn at_most(value: f64) -> Option<Self> {
                let mut cost = Self::ZERO;
                cost.0 = Cost::at_most(value)?;
                Some(cost)
            }
            #[inline]
            fn is_valid(self) -> bool {
                $(self.$index.is_valid())&&*
            }
            #[inline]
            fn is_impassable(self) -> bool {
                $(self.$index.is_impassable())||*
            }
            #[inline]
            fn add_or_bound(self, rhs: Self) -> Self {
                ($(self.$index.add_or_bound(rhs.$index),)*)
            }
            #[inline]
            fn adds_exactly(self, rhs: Self) -> bool {
                $(self.$index.adds_exactly(rhs.$index))&&*
            }
            #[inline]
            fn improves_on(self, other: Self) -> bool {
                self.is_below(other, 1)
            }
            #[inline]
            fn is_below(self, other: Self, sums: u32) -> bool {
                $(
                    if self.$index.is_below(other.$index, sums) {
                        return true;
                    }
                    if other.$index.is_below(self.$index, sums) {
                        return false;
                    }
                )*
                false
            }
            #[inline]
            fn rounded(self) -> Self {
                ($(self.$index.rounded(),)*)
            }
        }
    };
}

tuple_cost!(A 0, B 1);
tuple_cost!(A 0, B 1, C 2);
