//! What a step or a path costs.

use std::fmt::Debug;
use std::time::Duration;

/// The cost of a step or a path.
///
/// Shipped for every integer type, `f32`, `f64`, [`Duration`], and pairs and triples of costs,
/// which add part by part and compare by their first part first.
///
/// # Floats
///
/// Two sums of the same steps can differ in their last bits, so float costs that agree to about
/// one part in 10¹¹ (`f64`) or 10⁵ (`f32`) count as equal. A search that is optimal for integers
/// can lose that share of the cost at each step of its path, and no more. In a tuple, such noise in
/// a float part now and then decides before the later parts do, so put exact parts first. Subnormal
/// floats have too few bits for that tolerance, and may be taken out of order.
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

    /// The nearest `f64`, for weights and reports.
    fn approx_f64(self) -> f64;

    /// Whether this is neither negative nor NaN.
    #[inline]
    fn is_valid(self) -> bool {
        self >= Self::ZERO
    }

    /// Whether a step of this cost is no step at all, like a closed road: a float's infinity, alone
    /// or in a tuple. An integer's `MAX` is a step whose cost overflows.
    #[inline]
    fn is_impassable(self) -> bool {
        self.approx_f64() == f64::INFINITY
    }

    /// Whether this is lower than `other` by more than rounding noise.
    #[inline]
    fn improves_on(self, other: Self) -> bool {
        self < other
    }

    /// This cost with its rounding noise taken off, so that queues see ties as ties.
    #[inline]
    fn rounded(self) -> Self {
        self
    }

    /// This cost exactly, if it is a whole number. Small ones get the fastest queue.
    #[inline]
    fn bucket(self) -> Option<usize> {
        None
    }

    /// A number in the same order as [`rounded`](Self::rounded) costs, ties included, which lets a
    /// queue skip most comparisons. `u64::MAX` means that this cost, and all above it, have none.
    #[inline]
    fn sort_key(self) -> u64 {
        u64::MAX
    }
}

/// `g + h`, or a lower bound on it if that overflows: such a state sorts late, and its path is
/// dropped only when its own cost overflows.
#[inline(always)]
pub(crate) fn saturating_add<C: Cost>(left: C, right: C) -> C {
    #[cold]
    fn overflowed<C: Cost>(left: C, right: C) -> C {
        // A tuple whose later part overflows may still be cheap by its first.
        match left.approx_f64() + right.approx_f64() < C::INFINITY.approx_f64() {
            true if left < right => right,
            true => left,
            false => C::INFINITY,
        }
    }
    left.try_add(right).unwrap_or_else(|| overflowed(left, right))
}

/// The lower of two costs, or the first if they differ only by rounding noise.
#[inline(always)]
pub(crate) fn lower<C: Cost>(left: C, right: C) -> C {
    if right.improves_on(left) { right } else { left }
}

/// Whether two costs are valid and equal but for rounding noise.
pub(crate) fn agree<C: Cost>(left: C, right: C) -> bool {
    left.is_valid() && right.is_valid() && !left.improves_on(right) && !right.improves_on(left)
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
            fn approx_f64(self) -> f64 {
                self as f64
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
            fn approx_f64(self) -> f64 {
                self.into()
            }
            #[inline]
            fn improves_on(self, other: Self) -> bool {
                const NOISE: $float = <$float>::EPSILON * (1 << $noisy_bits) as $float;
                self < other * (1.0 - NOISE)
            }
            // Rounding keeps the order transitive, which comparing within an epsilon would not.
            // It is no coarser than `improves_on`, so no cost improves on one that it ties with.
            #[inline]
            fn rounded(self) -> Self {
                let bits = self.to_bits().wrapping_add(1 << ($noisy_bits - 1));
                Self::from_bits(bits >> $noisy_bits << $noisy_bits)
            }
            #[inline]
            fn sort_key(self) -> u64 {
                // `abs` gives -0.0 the key of 0.0.
                u64::from(self.abs().rounded().to_bits() >> $noisy_bits)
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
    /// In seconds.
    #[inline]
    fn approx_f64(self) -> f64 {
        self.as_secs_f64()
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
            /// Of the first part.
            #[inline]
            fn approx_f64(self) -> f64 {
                self.0.approx_f64()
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
            fn improves_on(self, other: Self) -> bool {
                $(
                    if self.$index.improves_on(other.$index) {
                        return true;
                    }
                    if other.$index.improves_on(self.$index) {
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
