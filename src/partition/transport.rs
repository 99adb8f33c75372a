//! The post between processes, which carries only bytes.

use super::exchange::{Note, Post};
use super::identity::Identity;
use super::wire::Wire;
use crate::error::SearchError;

/// A way for the processes of one search, its *ranks*, to exchange bytes.
///
/// ```
/// # #[cfg(feature = "distributed")] {
/// use statewalk::npuzzle::{Manhattan, NPuzzle};
/// use statewalk::partition::{DistributedAStar, Transport};
/// use statewalk::{SearchError, SearchStrategy};
///
/// /// A single rank, whose only parcel is for itself.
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

    /// Sends `parcels[i]` to each rank `i`, and replaces it with the parcel that rank `i` has for
    /// this one. All ranks call it the same number of times.
    ///
    /// # Errors
    ///
    /// If a rank is lost. Every later call must then fail too.
    fn exchange(&self, parcels: &mut [Vec<u8>]) -> Result<(), SearchError>;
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

/// A parcel is the mail, then the note, then the note's length in four bytes.
impl<N: Wire> Post<u8, N> for dyn Transport + '_ {
    fn exchange(&self, mail: &mut [Vec<u8>], note: Note<N>) -> Result<Vec<Note<N>>, SearchError> {
        let mut tail = Vec::new();
        note.is_ok().write(&mut tail);
        match note {
            Ok(note) => note.write(&mut tail),
            Err(error) => error.write(&mut tail),
        }
        (tail.len() as u32).write(&mut tail);
        mail.iter_mut().for_each(|parcel| parcel.extend_from_slice(&tail));
        Transport::exchange(self, mail)?;
        mail.iter_mut().map(|parcel| take_note(parcel).ok_or_else(garbled)).collect()
    }
}

fn take_note<N: Wire>(parcel: &mut Vec<u8>) -> Option<Note<N>> {
    let (rest, &len) = parcel.split_last_chunk()?;
    let mail_len = rest.len().checked_sub(u32::from_le_bytes(len) as usize)?;
    let bytes = &mut &rest[mail_len..];
    let note = if bool::read(bytes)? { Ok(N::read(bytes)?) } else { Err(Wire::read(bytes)?) };
    parcel.truncate(mail_len);
    Some(note)
}

/// Agrees on a note with no mail beside it.
pub(super) fn agree<N: Wire>(
    ranks: &dyn Transport,
    note: Note<N>,
    merge: fn(N, N) -> N,
) -> Note<N> {
    ranks.agree(&mut vec![Vec::new(); ranks.ranks()], note, merge)
}

/// Checks that all ranks have begun the same search, which is `own` here.
pub(super) fn meet(ranks: &dyn Transport, own: Note<Identity>) -> Note<Identity> {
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
