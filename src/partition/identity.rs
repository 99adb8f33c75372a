//! Telling one problem from another, which a folder and every process of a search must agree on.

use rustc_hash::FxHashSet;

use super::encode::{Encode, encode, lossy, stable_hash};
use super::wire::Wire;
use crate::cost::Cost;
use crate::error::SearchError;

/// The states near the starts stand for the rules: the whole layers that first hold this many.
const SAMPLE: usize = 64;

#[derive(Clone, PartialEq)]
pub(super) struct Identity {
    /// The problem's name and the search's settings, in words.
    pub(super) name: String,
    /// Of the starts and the states near them.
    pub(super) fingerprint: u64,
}

impl Identity {
    /// Also checks, on the sample, what a search must take on trust elsewhere.
    pub(super) fn of<P: Encode>(
        problem: &P,
        settings: &str,
        is_undirected: bool,
    ) -> Result<Self, SearchError> {
        let mut record = vec![0; problem.encoded_len()];
        if record.is_empty() {
            return Err(SearchError::Unsupported("`encoded_len` must be at least 1".into()));
        }
        let (mut seen, mut layer) = (FxHashSet::default(), problem.starts());
        let mut fingerprint = record.len() as u64;
        loop {
            layer.retain(|state| seen.insert(state.clone()));
            // A sum does not depend on the order of successors.
            fingerprint = stable_hash(&fingerprint.to_le_bytes());
            for state in &layer {
                encode(problem, state, &mut record);
                if problem.decode(&record) != *state {
                    return Err(lossy());
                }
                fingerprint = fingerprint.wrapping_add(stable_hash(&record));
            }
            if layer.is_empty() || seen.len() >= SAMPLE {
                return Ok(Self { name: format!("{} ({settings})", problem.name()), fingerprint });
            }
            let mut next = Vec::new();
            for state in &layer {
                let children = children(problem, state);
                let leads_back = |child| self::children(problem, child).contains(state);
                if is_undirected && !children.iter().take(SAMPLE).all(leads_back) {
                    let reason = "the search is `undirected`, but a step cannot be undone";
                    return Err(SearchError::Unsupported(reason.into()));
                }
                next.extend(children);
            }
            layer = next;
        }
    }

    /// How `other` differs, as the end of a sentence.
    pub(super) fn contrast(&self, other: &Self) -> String {
        match self.name == other.name {
            true => format!("{} with other starts or steps", other.name),
            false => format!("{}, not {}", other.name, self.name),
        }
    }
}

pub(super) fn children<P: Encode>(problem: &P, state: &P::State) -> Vec<P::State> {
    let mut children = Vec::new();
    problem.successors(state, |_, child, cost| {
        children.extend((!cost.is_impassable()).then_some(child));
    });
    children
}

impl Wire for Identity {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.name.write(bytes);
        self.fingerprint.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Wire::read(bytes).map(|(name, fingerprint)| Self { name, fingerprint })
    }
}
