//! The sample by which a saved table is checked against a problem. It is part of the file format.

use rustc_hash::FxHashSet;

use super::owners::Owners;
use crate::bits::mix;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress};
use crate::space::bad_index;
use crate::wire::Wire;

/// The sample has this many steps, or one for every [`ENTRIES_A_STEP`] entries if that is more.
const LEAST_STEPS: usize = 1 << 16;
const ENTRIES_A_STEP: usize = 64;

pub(super) struct Sample {
    /// A hash of the starts and of the steps, which does not depend on their order.
    pub(super) digest: u64,
    /// Whether the table has zero for each start, and no step leads to a distance that is too high.
    pub(super) fits: bool,
    pub(super) owners: Owners,
}

/// Walks depth first from the starts, in an order that only the indices decide.
pub(super) fn sample<P: Problem<Cost: Wire>>(
    problem: &P,
    count: usize,
    distance: impl Fn(usize) -> P::Cost,
) -> Result<Sample, SearchError> {
    let owners = Owners::new(problem, count)?;
    let mut sample = Sample { digest: 0, fits: true, owners };
    let walk = |monitor: &mut Monitor<'_, P>| {
        let (mut stack, mut expanded, mut bytes) = (Vec::new(), FxHashSet::default(), Vec::new());
        let mut steps = Vec::from_iter(problem.starts().into_iter().map(|it| (it, P::Cost::ZERO)));
        let (mut from, mut g, mut taken) = (u64::MAX, P::Cost::ZERO, 0);
        loop {
            taken += steps.len();
            let older = stack.len();
            for (state, cost) in steps.drain(..) {
                let index = problem.state_index(&state);
                if index >= count || !sample.owners.claim(problem, index, &state) {
                    return Err(bad_index(index, count));
                }
                bytes.clear();
                cost.write(&mut bytes);
                let step = mix(mix(mix(from) ^ index as u64) ^ u64::from(crc32fast::hash(&bytes)));
                sample.digest = sample.digest.wrapping_add(step);
                sample.fits &= !g.add_or_bound(cost).is_below(distance(index), u32::MAX);
                stack.push((mix(mix(from) ^ index as u64), index, state));
            }
            stack[older..].sort_unstable_by_key(|entry| entry.0);
            let mut fresh = std::iter::from_fn(|| stack.pop());
            let Some((_, index, state)) = fresh.find(|entry| expanded.insert(entry.1)) else {
                return Ok(true);
            };
            if taken >= LEAST_STEPS.max(count / ENTRIES_A_STEP) {
                return Ok(false);
            }
            (from, g) = (index as u64, distance(index));
            monitor.expand(problem, &state, P::Cost::ZERO, None, |_, child, cost| {
                steps.push((child, cost));
            })?;
        }
    };
    let is_whole = Progress::new(&Limits::new(), P::Cost::INFINITY).run(walk)?;
    Ok(Sample { owners: sample.owners.finish(is_whole), ..sample })
}
