//! The engine: partitions work alone for a round, and then all exchange their mail at once.
//!
//! Each state has one owner, chosen by a hash, so duplicates meet there and nothing is locked. With
//! the mail goes a note of how its sender stands. Every partition sees every note, so all take the
//! same decisions with no leader, and an error in one ends all.

use crate::error::SearchError;

/// How a partition stands after a round, or why it cannot go on.
pub(crate) type Note<N> = Result<N, SearchError>;

/// One partition's connection to all. It carries items of type `T`, and notes of type `N`.
pub(crate) trait Post<T, N> {
    /// Sends `mail[i]` and `note` to each partition `i`, this one included. Puts the items from `i`
    /// in `mail[i]`, and returns the notes in that order. It fails only if a partition is lost.
    fn exchange(&self, mail: &mut [Vec<T>], note: Note<N>) -> Result<Vec<Note<N>>, SearchError>;

    /// Exchanges, and gives every partition the same answer: the notes merged, or the gravest error.
    fn agree(&self, mail: &mut [Vec<T>], note: Note<N>, merge: fn(N, N) -> N) -> Note<N> {
        let both = |left, right| match (left, right) {
            (Ok(left), Ok(right)) => Ok(merge(left, right)),
            (Err(left), Err(right)) if gravity(&right) > gravity(&left) => Err(right),
            (Err(error), _) | (_, Err(error)) => Err(error),
        };
        self.exchange(mail, note)?.into_iter().reduce(both).expect("there is a partition")
    }
}

/// What the partitions tell each other after each round.
pub(super) trait Status: Default {
    fn merge(self, other: Self) -> Self;

    /// Whether, merged over all partitions, it leaves nothing to do.
    fn is_final(&self) -> bool;
}

/// Whether anything was sent.
impl Status for bool {
    fn merge(self, other: Self) -> Self {
        self || other
    }

    fn is_final(&self) -> bool {
        !self
    }
}

/// Runs rounds until the partitions agree that they are done. `round` is given the mail that came
/// and how all stood, and leaves in its place the mail that is to go.
pub(super) fn run_rounds<T, N: Status>(
    post: &(impl Post<T, N> + ?Sized),
    mail: &mut [Vec<T>],
    mut round: impl FnMut(&mut [Vec<T>], &N) -> Note<N>,
) -> Note<N> {
    let mut all = N::default();
    loop {
        let own = round(mail, &all);
        all = post.agree(mail, own, N::merge)?;
        if all.is_final() {
            return Ok(all);
        }
    }
}

/// Which of `count` partitions owns a state, by the upper half of a well-mixed hash.
#[inline(always)]
pub(crate) fn owner(hash: u64, count: usize) -> usize {
    (((hash >> 32) * count as u64) >> 32) as usize
}

fn gravity(error: &SearchError) -> u8 {
    match error {
        SearchError::NoSolution => 0,
        SearchError::CostOverflow => 1,
        SearchError::Stopped(_) => 2,
        SearchError::InvalidCost | SearchError::Unsupported(_) | SearchError::Storage(_) => 3,
    }
}
