//! Recognising a problem, so that a folder and all ranks of a search are known to have the same one.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::encode::{Encode, encode, encoded, lossy, stable_hash};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::wire::Wire;

/// The fingerprint covers whole layers from the starts, until they hold this many states.
const SAMPLE: usize = 64;

#[derive(Clone, PartialEq)]
pub(super) struct Identity {
    /// The problem's name and the search's settings, in words.
    pub(super) name: String,
    /// A hash of the starts and the states near them.
    pub(super) fingerprint: u64,
}

impl Identity {
    /// Also checks that the sampled states can be decoded and, if `is_undirected`, that their steps
    /// can be undone.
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
        let (mut fingerprint, mut depth) = (record.len() as u64, 0);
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
                if is_undirected && let Some(error) = one_way_step(problem, state, depth, SAMPLE) {
                    return Err(error);
                }
                next.extend(children(problem, state));
            }
            (layer, depth) = (next, depth + 1);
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

pub(super) fn children<P: Encode>(problem: &P, state: &P::State) -> SmallVec<[P::State; 4]> {
    let mut children = SmallVec::new();
    problem.successors(state, |_, child, cost| {
        if !cost.is_impassable() {
            children.push(child);
        }
    });
    children
}

/// Whether a search can step from one state to the other.
pub(super) fn has_step<P: Encode>(problem: &P, from: &P::State, to: &P::State) -> bool {
    let mut is_found = false;
    problem.successors(from, |_, child, cost| {
        is_found |= child == *to && !cost.is_impassable() && P::Cost::ZERO.try_add(cost).is_some();
    });
    is_found
}

/// The error for a step that cannot be undone, if there is one among the first `most` from `state`.
pub(super) fn one_way_step<P: Encode>(
    problem: &P,
    state: &P::State,
    depth: usize,
    most: usize,
) -> Option<SearchError> {
    let leads_back = |child: &P::State| {
        let mut is_found = false;
        problem
            .successors(child, |_, back, cost| is_found |= back == *state && !cost.is_impassable());
        is_found
    };
    let children = children(problem, state);
    let child = children.iter().take(most).find(|child| !leads_back(child))?;
    let [from, to] = [state, child].map(|state| encoded(problem, state));
    Some(SearchError::Unsupported(format!(
        "the search is `undirected`, but the step from the state encoded as {from:?}, \
         at depth {depth}, to the state encoded as {to:?} cannot be undone"
    )))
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
