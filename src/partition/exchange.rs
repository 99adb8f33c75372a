//! What all searches over partitions have in common.
//!
//! Each state has one owner, chosen by a hash, so duplicates meet there. Partitions work alone for
//! a round, and then exchange their messages all at once. Their statuses are merged at the same
//! time, so all partitions make the same decisions, and an error in any of them stops them all.

use crate::error::SearchError;

/// Which of `count` partitions owns a state, by the upper half of a well-mixed hash.
#[inline]
pub(crate) fn owner(hash: u64, count: usize) -> usize {
    (((hash >> 32) * count as u64) >> 32) as usize
}

/// The results of two partitions as one: their values merged, or the more severe error.
#[inline]
pub(crate) fn combine<T>(
    left: Result<T, SearchError>,
    right: Result<T, SearchError>,
    merge: impl FnOnce(T, T) -> T,
) -> Result<T, SearchError> {
    match (left, right) {
        (Ok(left), Ok(right)) => Ok(merge(left, right)),
        (Err(left), Err(right)) if severity(&right) > severity(&left) => Err(right),
        (Err(error), _) | (_, Err(error)) => Err(error),
    }
}

fn severity(error: &SearchError) -> u8 {
    match error {
        SearchError::NoSolution => 0,
        SearchError::CostOverflow => 1,
        SearchError::Stopped(_) => 2,
        SearchError::InvalidCost | SearchError::Unsupported(_) | SearchError::Storage(_) => 3,
        SearchError::Failed(_) => 4,
    }
}
