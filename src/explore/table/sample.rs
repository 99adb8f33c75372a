//! The steps by which a saved table is checked against a problem. Their choice is part of the file
//! format.

use std::collections::VecDeque;

use super::owners::Owners;
use crate::bits::mix;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::{Limits, Monitor, Progress};
use crate::wire::Wire;

/// Up to this many entries, every step is checked.
const CHECKED_WHOLE: usize = 1 << 20;
/// In a larger table, each of the three parts of the sample has one step for this many entries.
const ENTRIES_A_STEP: usize = 128;
const LEAST_STEPS: usize = 1 << 16;
/// The index that the starts count as coming from.
const OUTSIDE: u64 = u64::MAX;

pub(super) struct Sample {
    /// A hash of the starts and of the steps, in which their order plays no part.
    pub(super) digest: u64,
    /// Whether the table has zero for each start, and no step leads to a distance that is too high.
    pub(super) fits: bool,
    pub(super) owners: Owners,
}

/// The key of a step, and the index and the state that it leads to.
type Keyed<P> = (u64, usize, <P as Problem>::State);

struct Sampler<'a, P: Problem, F> {
    problem: &'a P,
    count: usize,
    distance: F,
    sample: Sample,
    /// The steps to check next, and the states that the last ones led to, sorted by key.
    steps: Vec<(P::State, P::Cost)>,
    children: Vec<Keyed<P>>,
    /// The last cost with its checksum. Most steps cost the same as the one before.
    last_cost: Option<(P::Cost, u32)>,
}

/// Checks the steps near the starts, those of one deep walk, and those of states all over the table.
/// Only the indices decide their order.
pub(super) fn sample<P: Problem<Cost: Wire>>(
    problem: &P,
    count: usize,
    distance: impl Fn(usize) -> P::Cost,
) -> Result<Sample, SearchError> {
    let sample = Sample { digest: 0, fits: true, owners: Owners::new(problem, count)? };
    let steps = Vec::from_iter(problem.starts().into_iter().map(|it| (it, P::Cost::ZERO)));
    let (children, last_cost) = Default::default();
    let mut sampler = Sampler { problem, count, distance, sample, steps, children, last_cost };
    let part = match count {
        ..=CHECKED_WHOLE => usize::MAX / 2,
        _ => LEAST_STEPS.max(count / ENTRIES_A_STEP),
    };
    let is_whole = Progress::new(&Limits::new(), P::Cost::INFINITY).run(|monitor| {
        let is_whole = sampler.walk(part, monitor)?;
        if !is_whole {
            sampler.probe(part, monitor)?;
        }
        Ok(is_whole)
    })?;
    Ok(Sample { owners: sampler.sample.owners.finish(is_whole), ..sampler.sample })
}

impl<P: Problem<Cost: Wire>, F: Fn(usize) -> P::Cost> Sampler<'_, P, F> {
    /// Takes `part` steps breadth first, and as many depth first. Returns whether that was all.
    fn walk(&mut self, part: usize, monitor: &mut Monitor<'_, P>) -> Result<bool, SearchError> {
        let (mut waiting, mut taken) = (VecDeque::new(), 0);
        let mut seen = Block::<u64>::zeroed(self.count.div_ceil(64))?;
        self.check_steps(OUTSIDE, P::Cost::ZERO)?;
        while taken < 2 * part {
            for (_, index, state) in self.children.drain(..) {
                if seen[index / 64] >> (index % 64) & 1 == 0 {
                    seen[index / 64] |= 1 << (index % 64);
                    waiting.push_back((index, state));
                }
            }
            let next = if taken < part { waiting.pop_front() } else { waiting.pop_back() };
            let Some((index, state)) = next else { return Ok(true) };
            taken += self.expand(index, &state, monitor)?;
        }
        Ok(false)
    }

    /// Takes about `part` steps out of scattered states, if the problem has `state_at`.
    fn probe(&mut self, part: usize, monitor: &mut Monitor<'_, P>) -> Result<(), SearchError> {
        let mut taken = 0;
        while taken < part {
            let index = (mix(taken as u64) % self.count as u64) as usize;
            let state = self.problem.state_at(index);
            taken += match state.filter(|_| (self.distance)(index) < P::Cost::INFINITY) {
                Some(state) => self.expand(index, &state, monitor)?.max(1),
                None => 1,
            };
        }
        Ok(())
    }

    /// Checks the steps out of a state, and returns their number.
    fn expand(
        &mut self,
        index: usize,
        state: &P::State,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<usize, SearchError> {
        let each = |_, child, cost| self.steps.push((child, cost));
        monitor.expand(self.problem, state, P::Cost::ZERO, None, each)?;
        self.check_steps(index as u64, (self.distance)(index))?;
        Ok(self.children.len())
    }

    /// Checks `steps`, which leave the index `from` at the distance `g`, and makes them the `children`.
    fn check_steps(&mut self, from: u64, g: P::Cost) -> Result<(), SearchError> {
        let Self { problem, count, distance, sample, steps, children, last_cost } = self;
        children.clear();
        for (state, cost) in steps.drain(..) {
            let index = problem.state_index(&state);
            if index >= *count || !sample.owners.claim(*problem, index, &state) {
                return Err(sample.owners.fault(index, *count));
            }
            last_cost.take_if(|last| last.0 != cost);
            let (_, checksum) = *last_cost.get_or_insert_with(|| {
                let mut bytes = Vec::new();
                cost.write(&mut bytes);
                (cost, crc32fast::hash(&bytes))
            });
            let key = mix(mix(from) ^ index as u64);
            sample.digest = sample.digest.wrapping_add(mix(key ^ u64::from(checksum)));
            sample.fits &= !g.add_or_bound(cost).is_below(distance(index), u32::MAX);
            children.push((key, index, state));
        }
        children.sort_unstable_by_key(|child| child.0);
        Ok(())
    }
}
