//! States as bytes, and the hash of those bytes.

use crate::bits::mix;
use crate::error::SearchError;
use crate::problem::Problem;

/// A problem whose states can be written as bytes, to go into files or to other machines.
///
/// Searches compare the bytes, so equal states must give the same ones. Fewer bytes are faster, and
/// there is a fast path for exactly eight.
///
/// ```
/// use statewalk::{Encode, Problem};
///
/// /// The hours of a clock, in steps of five.
/// struct Clock;
///
/// impl Problem for Clock {
///     // ...
/// #   type State = u16;
/// #   type Action = ();
/// #   type Cost = u32;
/// #   fn starts(&self) -> Vec<u16> { vec![0] }
/// #   fn is_goal(&self, &hour: &u16) -> bool { hour == 1 }
/// #   fn successors(&self, hour: &u16, mut emit: impl FnMut((), u16, u32)) { emit((), (hour + 5) % 12, 1) }
/// }
///
/// impl Encode for Clock {
///     fn name(&self) -> String {
///         "a clock of 12 hours".into()
///     }
///     fn encoded_len(&self) -> usize {
///         2
///     }
///     fn encode(&self, hour: &u16, bytes: &mut [u8]) {
///         bytes.copy_from_slice(&hour.to_le_bytes());
///     }
///     fn decode(&self, bytes: &[u8]) -> u16 {
///         u16::from_le_bytes([bytes[0], bytes[1]])
///     }
/// }
///
/// assert_eq!(Clock.decode(&[7, 0]), 7);
/// ```
pub trait Encode: Problem {
    /// A name that distinguishes this problem from others with the same starts, such as its size or
    /// its map. A search refuses the files of a problem with another name, and shows both names.
    fn name(&self) -> String;

    /// How many bytes every state takes: at least one. Pad the shorter ones.
    fn encoded_len(&self) -> usize;

    /// Writes `state` into `bytes`, which has that length and is all zeros.
    fn encode(&self, state: &Self::State, bytes: &mut [u8]);

    /// The state that [`encode`](Self::encode) wrote as `bytes`. Searches check a sample, and end
    /// with [`Unsupported`](SearchError::Unsupported) if they get a different state.
    fn decode(&self, bytes: &[u8]) -> Self::State;
}

/// Writes `state` over whatever `record` held.
#[inline(always)]
pub(super) fn encode<P: Encode>(problem: &P, state: &P::State, record: &mut [u8]) {
    match <&mut [u8; 8]>::try_from(&mut *record) {
        Ok(word) => *word = [0; 8],
        Err(_) => record.fill(0),
    }
    problem.encode(state, record);
}

pub(super) fn encoded<P: Encode>(problem: &P, state: &P::State) -> Vec<u8> {
    let mut record = vec![0; problem.encoded_len()];
    problem.encode(state, &mut record);
    record
}

/// Appends `record` to `records`. A copy of eight bytes is inlined, where others call `memcpy`.
#[inline(always)]
pub(super) fn push(records: &mut Vec<u8>, record: &[u8]) {
    match <&[u8; 8]>::try_from(record) {
        Ok(word) => records.extend_from_slice(word),
        Err(_) => records.extend_from_slice(record),
    }
}

/// A hash that is the same in every process and release. It is part of the file format.
#[inline(always)]
pub(super) fn stable_hash(bytes: &[u8]) -> u64 {
    if let Ok(word) = bytes.try_into() {
        return mix(u64::from_le_bytes(word));
    }
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(0, |hash, &word| mix(hash ^ u64::from_le_bytes(word)));
    if rest.is_empty() { hash } else { mix(hash ^ word(rest)) }
}

#[cold]
pub(super) fn lossy() -> SearchError {
    SearchError::Unsupported("`decode` does not give back the state that `encode` wrote".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_split_mix_over_padded_words() {
        const FIRST_OUTPUT_FROM_ZERO: u64 = 0xe220_a839_7b1d_cdaf;
        assert_eq!([&[0; 8][..], &[0; 3]].map(stable_hash), [FIRST_OUTPUT_FROM_ZERO; 2]);
        assert_eq!(stable_hash(&[1, 2]), mix(0x0201));
        assert_eq!(stable_hash(&[0, 0, 0, 0, 0, 0, 0, 0, 5]), mix(FIRST_OUTPUT_FROM_ZERO ^ 5));
    }
}
