//! The connection between processes, which carries only bytes.

use super::exchange::combine;
use super::identity::Identity;
use crate::error::SearchError;
use crate::wire::Wire;

/// A way for the processes of one search, its *ranks*, to exchange bytes.
///
/// ```
/// # #[cfg(feature = "distributed")] {
/// use statewalk::npuzzle::{Manhattan, NPuzzle};
/// use statewalk::partition::{DistributedAStar, Transport};
/// use statewalk::{SearchError, SearchStrategy};
///
/// /// A single rank, whose only message is for itself.
/// struct Alone;
///
/// impl Transport for Alone {
///     fn rank(&self) -> usize {
///         0
///     }
///     fn ranks(&self) -> usize {
///         1
///     }
///     fn exchange(&self, _: &mut [Vec<u8>]) -> Result<(), SearchError> {
///         Ok(())
///     }
/// }
///
/// let puzzle = NPuzzle::new("0 1/3 2".parse()?, "1 2/3 0".parse()?)?;
/// assert_eq!(DistributedAStar::new(&Alone, Manhattan).solve(&puzzle)?.cost(), 2);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Transport {
    /// The number of this rank, from zero.
    fn rank(&self) -> usize;

    /// How many ranks there are. A search refuses more than 65,535.
    fn ranks(&self) -> usize;

    /// Sends `messages[i]` to each rank `i`, and replaces it with the message that rank `i` has for
    /// this one. All ranks call it the same number of times.
    ///
    /// # Errors
    ///
    /// If a rank is lost. Every later call must then fail too.
    fn exchange(&self, messages: &mut [Vec<u8>]) -> Result<(), SearchError>;
}

/// The only rank.
pub(super) struct Alone;

impl Transport for Alone {
    fn rank(&self) -> usize {
        0
    }
    fn ranks(&self) -> usize {
        1
    }
    fn exchange(&self, _: &mut [Vec<u8>]) -> Result<(), SearchError> {
        Ok(())
    }
}

/// Sends `messages[i]` and `own` to each rank `i`, and replaces the messages with those received.
/// Every rank gets the same answer: the statuses merged, or the most severe error.
pub(super) fn exchange<T: Wire>(
    ranks: &dyn Transport,
    messages: &mut [Vec<u8>],
    own: Result<T, SearchError>,
    merge: fn(T, T) -> T,
) -> Result<T, SearchError> {
    // The status follows the message, and its length comes last, in four bytes.
    let mut tail = Vec::new();
    own.is_ok().write(&mut tail);
    match own {
        Ok(status) => status.write(&mut tail),
        Err(error) => error.write(&mut tail),
    }
    (tail.len() as u32).write(&mut tail);
    messages.iter_mut().for_each(|message| message.extend_from_slice(&tail));
    ranks.exchange(messages)?;
    let statuses = messages.iter_mut().map(|it| take_status(it).unwrap_or_else(|| Err(garbled())));
    statuses.reduce(|left, right| combine(left, right, merge)).expect("there is a rank")
}

fn take_status<T: Wire>(message: &mut Vec<u8>) -> Option<Result<T, SearchError>> {
    let (rest, &len) = message.split_last_chunk()?;
    let message_len = rest.len().checked_sub(u32::from_le_bytes(len) as usize)?;
    let bytes = &mut &rest[message_len..];
    let status = if bool::read(bytes)? { Ok(T::read(bytes)?) } else { Err(Wire::read(bytes)?) };
    message.truncate(message_len);
    Some(status)
}

/// An [`exchange`] with no messages.
pub(super) fn agree<T: Wire>(
    ranks: &dyn Transport,
    own: Result<T, SearchError>,
    merge: fn(T, T) -> T,
) -> Result<T, SearchError> {
    exchange(ranks, &mut vec![Vec::new(); ranks.ranks()], own, merge)
}

/// Runs rounds until no rank's `round` returns `true`. It is given the messages that were received,
/// and leaves in their place those to send.
pub(super) fn run_rounds(
    ranks: &dyn Transport,
    messages: &mut [Vec<u8>],
    mut round: impl FnMut(&mut [Vec<u8>]) -> Result<bool, SearchError>,
) -> Result<(), SearchError> {
    loop {
        let is_active = round(messages);
        if !exchange(ranks, messages, is_active, |left, right| left || right)? {
            return Ok(());
        }
    }
}

/// Checks that all ranks have begun the same search, which is `own` on this rank.
pub(super) fn meet(
    ranks: &dyn Transport,
    own: Result<Identity, SearchError>,
) -> Result<Identity, SearchError> {
    if ranks.ranks() > usize::from(u16::MAX) {
        return Err(SearchError::Unsupported("a search can have at most 65,535 ranks".into()));
    }
    let odd_one = |(first, odd): (Identity, Option<Identity>), (other, _)| {
        let odd = odd.or(Some(other).filter(|other| *other != first));
        (first, odd)
    };
    match agree(ranks, own.map(|own| (own, None)), odd_one)? {
        (all, None) => Ok(all),
        (first, Some(odd)) => Err(SearchError::Unsupported(format!(
            "the ranks have different problems: one has {}",
            first.contrast(&odd)
        ))),
    }
}

pub(super) fn garbled() -> SearchError {
    SearchError::Unsupported(
        "a rank sent what this one cannot read; all must run one program".into(),
    )
}
