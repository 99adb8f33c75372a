//! Bit operations: a word as a set of small numbers, and a function that mixes bits.

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Sets a bit for each of up to 64 `items` that passes `test`. The items are tested in reverse
/// order. With [`ones`], this filters without a branch on the answer.
#[inline(always)]
pub(crate) fn mask<'a, T>(items: &'a [T], mut test: impl FnMut(&'a T) -> bool) -> u64 {
    items.iter().rev().fold(0, |mask, item| mask << 1 | u64::from(test(item)))
}

/// What SplitMix64 adds to its state for each output.
pub(crate) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// The output of SplitMix64 after `state`. Seeded boards and files on disk depend on it.
#[inline(always)]
pub(crate) fn mix(state: u64) -> u64 {
    let bits = state.wrapping_add(GOLDEN_RATIO);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
