//! The parts of a problem that is made of closures.

use std::convert::Infallible;
use std::error::Error;
use std::hash::Hash;
use std::sync::OnceLock;

use crate::error::ProblemError;

/// A successor function, which may be one that can fail.
pub trait StepsFrom<S> {
    type Action;
    type Cost;

    fn emit_all(&self, state: &S, emit: impl FnMut(Self::Action, S, Self::Cost));

    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        None
    }
}

impl<S, A, C, Steps: IntoIterator<Item = (A, S, C)>, F: Fn(&S) -> Steps> StepsFrom<S> for F {
    type Action = A;
    type Cost = C;

    #[inline]
    fn emit_all(&self, state: &S, mut emit: impl FnMut(A, S, C)) {
        for (action, child, cost) in self(state) {
            emit(action, child, cost);
        }
    }
}

/// A successor function that returns a `Result`, with its first error.
#[derive(Clone, Debug)]
pub struct Fallible<F> {
    successors: F,
    failure: OnceLock<ProblemError>,
}

impl<F> Fallible<F> {
    pub(super) fn new(successors: F) -> Self {
        Self { successors, failure: OnceLock::new() }
    }
}

impl<S, A, C, Steps, E, F> StepsFrom<S> for Fallible<F>
where
    F: Fn(&S) -> Result<Steps, E>,
    Steps: IntoIterator<Item = (A, S, C)>,
    E: Into<Box<dyn Error + Send + Sync>>,
{
    type Action = A;
    type Cost = C;

    #[inline]
    fn emit_all(&self, state: &S, mut emit: impl FnMut(A, S, C)) {
        if self.failure.get().is_some() {
            return;
        }
        match (self.successors)(state) {
            Ok(steps) => {
                steps.into_iter().for_each(|(action, child, cost)| emit(action, child, cost))
            }
            Err(error) => _ = self.failure.get_or_init(|| ProblemError::new(error)),
        }
    }

    #[inline]
    fn failure(&self) -> Option<ProblemError> {
        self.failure.get().cloned()
    }
}

/// A part that was not given. It is a type of its own so that the search compiles none of its code.
#[derive(Clone, Copy, Debug)]
pub struct Unset;

pub trait DenseIndex<S> {
    fn count(&self) -> Option<usize> {
        None
    }
    fn of(&self, _: &S) -> usize {
        usize::MAX
    }
}

impl<S> DenseIndex<S> for Unset {}

impl<S, F: Fn(&S) -> usize> DenseIndex<S> for (usize, F) {
    #[inline]
    fn count(&self) -> Option<usize> {
        Some(self.0)
    }
    #[inline]
    fn of(&self, state: &S) -> usize {
        self.1(state)
    }
}

pub trait Owned<S> {
    fn of(&self, _: &S) -> usize {
        0
    }
}

impl<S> Owned<S> for Unset {}

impl<S, F: Fn(&S) -> usize> Owned<S> for (F,) {
    #[inline]
    fn of(&self, state: &S) -> usize {
        self.0(state)
    }
}

pub trait Relation<S> {
    fn key(&self, _: &S) -> Option<impl Hash> {
        None::<Infallible>
    }
    fn holds(&self, _: &S, _: &S) -> bool {
        false
    }
}

impl<S> Relation<S> for Unset {}

impl<S, K: Hash, Key: Fn(&S) -> K, F: Fn(&S, &S) -> bool> Relation<S> for (Key, F) {
    #[inline]
    fn key(&self, state: &S) -> Option<impl Hash> {
        Some(self.0(state))
    }
    #[inline]
    fn holds(&self, state: &S, other: &S) -> bool {
        self.1(state, other)
    }
}
