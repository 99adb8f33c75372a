//! Distances in a byte for each state, by Dijkstra's algorithm with a bucket for each distance.

use std::mem;

use super::owners::Owners;
use crate::bits::{mask, ones};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::bad_index;

/// How many children wait to be looked up together.
const BATCH: usize = 256;

pub(super) struct ByteTable<C> {
    /// By dense index: a place in `distances`. So costs of any type fit, if few of them occur.
    codes: Block<u8>,
    /// In the order they were met, after infinity for the states that were not.
    distances: [C; 256],
    owners: Owners,
}

impl<C: Cost> ByteTable<C> {
    /// `None` if there is no dense index, or there are too many different distances.
    pub(super) fn fill<P: Problem<Cost = C>>(
        problem: &P,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Self>, SearchError> {
        let Some(count) = problem.state_count() else { return Ok(None) };
        let bytes = count.saturating_add(Owners::bytes_for(count));
        monitor.report_memory(bytes)?;
        let (mut codes, mut queue) = (Block::zeroed(count)?, Queue::new(bytes));
        let mut owners = Owners::new(count)?;
        let claim = |owners: &mut Owners, state: &P::State| match problem.state_index(state) {
            index if index < count && owners.claim(index, state) => Ok(()),
            index => Err(bad_index(index, count)),
        };
        for start in problem.starts() {
            claim(&mut owners, &start)?;
            queue.offer(problem, &mut codes, start, C::ZERO);
        }
        let mut children = Vec::new();
        while let Some(code) = queue.nearest_bucket() {
            let (mut bucket, g) = (mem::take(&mut queue.buckets[code]), queue.distances[code]);
            let mut states = bucket.iter();
            while states.len() > 0 && queue.halt.is_none() {
                while children.len() < BATCH
                    && let Some(state) = states.next()
                {
                    if !queue.has_stale || usize::from(codes[problem.state_index(state)]) == code {
                        monitor.expand(problem, state, g, None, |_, child, g| {
                            let index = problem.state_index(&child);
                            codes.prefetch(index);
                            owners.prefetch(index);
                            children.push((child, g));
                        })?;
                    }
                }
                // Each may be queued too.
                monitor.report_memory(queue.bytes + 2 * size_of_val(&children[..]))?;
                children.iter().try_for_each(|(child, _)| claim(&mut owners, child))?;
                queue.offer_all(problem, &mut codes, &children);
                children.clear();
            }
            queue.bytes -= bucket.iter().map(|state| problem.heap_bytes(state)).sum::<usize>();
            bucket.clear();
            queue.bytes -= mem::replace(&mut queue.spare, bucket).bytes();
        }
        match queue.halt {
            None => Ok(Some(Self { codes, distances: queue.distances, owners: owners.finish() })),
            Some(Halt::TooManyDistances) => Ok(None),
            Some(Halt::Failed(error)) => Err(error),
        }
    }

    #[inline]
    pub(super) fn get<P: Problem>(&self, problem: &P, state: &P::State) -> Option<C> {
        let index = problem.state_index(state);
        let code = self.codes.get(index).filter(|_| self.owners.allows(index, state))?;
        Some(self.distances[usize::from(*code)])
    }

    pub(super) fn bytes(&self) -> usize {
        self.codes.bytes()
    }
}

/// The states that wait to be expanded.
struct Queue<S, C> {
    /// Both by code.
    distances: [C; 256],
    buckets: Vec<Block<S>>,
    /// An emptied bucket, whose memory the next new one takes.
    spare: Block<S>,
    /// The code last given out, which is usually the next one too.
    last_code: u8,
    /// Whether a state has been queued twice, as none is where all steps cost the same.
    has_stale: bool,
    bytes: usize,
    halt: Option<Halt>,
}

enum Halt {
    TooManyDistances,
    Failed(SearchError),
}

impl<S: Clone, C: Cost> Queue<S, C> {
    fn new(bytes: usize) -> Self {
        let (distances, buckets) = ([C::INFINITY; 256], vec![Block::new()]);
        let (spare, last_code, has_stale, halt) = Default::default();
        Self { distances, buckets, spare, last_code, has_stale, bytes, halt }
    }

    fn nearest_bucket(&self) -> Option<usize> {
        let distances = &self.distances;
        let waiting = (0..self.buckets.len()).filter(|&code| !self.buckets[code].is_empty());
        waiting.reduce(|best, code| if distances[code] < distances[best] { code } else { best })
    }

    /// Most children are no gain, and which are cannot be guessed. So they are first told apart
    /// without a branch.
    #[inline(never)]
    fn offer_all(
        &mut self,
        problem: &impl Problem<State = S>,
        codes: &mut [u8],
        children: &[(S, C)],
    ) {
        for children in children.chunks(u64::BITS as usize) {
            let known = |state| self.distances[usize::from(codes[problem.state_index(state)])];
            let gains = mask(children, |(state, g)| *g < known(state));
            for (state, g) in ones(gains).map(|index| children[index].clone()) {
                self.offer(problem, codes, state, g);
            }
        }
    }

    /// Queues `state` if `g` is below its distance so far.
    #[inline]
    fn offer(&mut self, problem: &impl Problem<State = S>, codes: &mut [u8], state: S, g: C) {
        let code = &mut codes[problem.state_index(&state)];
        if g < self.distances[usize::from(*code)]
            && (g == self.distances[usize::from(self.last_code)] || self.find_code(g))
        {
            self.has_stale |= mem::replace(code, self.last_code) != 0;
            self.bytes += problem.heap_bytes(&state);
            let bucket = &mut self.buckets[usize::from(self.last_code)];
            if let Err(reason) = bucket.push_counting(state, &mut self.bytes) {
                self.fail(reason.into());
            }
        }
    }

    /// Sets `last_code` to that of `g`, and returns whether it has or can get one.
    #[inline(never)]
    fn find_code(&mut self, g: C) -> bool {
        let used = &self.distances[..self.buckets.len()];
        let code = used.iter().rposition(|&distance| distance == g).unwrap_or(used.len());
        let Ok(byte) = u8::try_from(code) else {
            self.halt.get_or_insert(Halt::TooManyDistances);
            return false;
        };
        if code == self.buckets.len() {
            self.distances[code] = g;
            self.buckets.push(mem::take(&mut self.spare));
        }
        self.last_code = byte;
        true
    }

    #[cold]
    fn fail(&mut self, error: SearchError) {
        self.halt.get_or_insert(Halt::Failed(error));
    }
}
