//! Distances in a byte for each state, by Dijkstra's algorithm with a bucket for each distance.

use std::mem;

use crate::cost::{Cost, agree};
use crate::error::SearchError;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::Monitor;
use crate::store::bad_index;

pub(super) struct ByteTable<C> {
    /// By dense index: a place in `distances`. So costs of any type fit, if few of them occur.
    codes: Block<u8>,
    /// In the order they were met, after infinity for the states that were not.
    distances: [C; 256],
}

impl<C: Cost> ByteTable<C> {
    /// `None` if there is no dense index, or there are too many different distances.
    pub(super) fn fill<P: Problem<Cost = C>>(
        problem: &P,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<Self>, SearchError> {
        let Some(count) = problem.state_count() else { return Ok(None) };
        monitor.report_memory(count)?;
        let table = Self { codes: Block::zeroed(count)?, distances: [C::INFINITY; 256] };
        let mut fill =
            Fill { table, buckets: vec![Block::new()], last_code: 0, bytes: count, halt: None };
        problem.starts().into_iter().for_each(|start| fill.offer(problem, start, C::ZERO));

        while let Some(code) = fill.nearest_bucket() {
            let (bucket, g) = (mem::take(&mut fill.buckets[code]), fill.table.distances[code]);
            for state in bucket.iter() {
                if fill.halt.is_some() {
                    break;
                }
                // A state that a cheaper path has reached since is in an earlier bucket too.
                if usize::from(fill.table.codes[problem.state_index(state)]) == code {
                    monitor.report_memory(fill.bytes)?;
                    monitor.expand(
                        problem,
                        state,
                        g,
                        None,
                        #[inline(always)]
                        |_, child, g| fill.offer(problem, child, g),
                    )?;
                }
            }
            let owned = bucket.iter().map(|state| problem.heap_bytes(state));
            fill.bytes -= bucket.bytes() + owned.sum::<usize>();
        }
        match fill.halt {
            None => Ok(Some(fill.table)),
            Some(Halt::TooManyDistances) => Ok(None),
            Some(Halt::Failed(error)) => Err(error),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<C> {
        self.codes.get(index).map(|&code| self.distances[usize::from(code)])
    }

    pub(super) fn bytes(&self) -> usize {
        self.codes.bytes()
    }
}

struct Fill<S, C> {
    table: ByteTable<C>,
    /// By code: the states that wait to be expanded.
    buckets: Vec<Block<S>>,
    /// The code last given out, which is usually the next one too.
    last_code: u8,
    bytes: usize,
    halt: Option<Halt>,
}

enum Halt {
    TooManyDistances,
    Failed(SearchError),
}

impl<S, C: Cost> Fill<S, C> {
    fn nearest_bucket(&self) -> Option<usize> {
        let distances = &self.table.distances;
        let waiting = (0..self.buckets.len()).filter(|&code| !self.buckets[code].is_empty());
        waiting.reduce(|best, code| if distances[code] < distances[best] { code } else { best })
    }

    /// Queues `state` if `g` is below its distance so far.
    #[inline(always)]
    fn offer(&mut self, problem: &impl Problem<State = S>, state: S, g: C) {
        let index = problem.state_index(&state);
        let Some(known) = self.table.get(index) else {
            return self.fail(bad_index(index, self.table.codes.len()));
        };
        if g.improves_on(known)
            && (g == self.table.distances[usize::from(self.last_code)] || self.find_code(g))
        {
            self.table.codes[index] = self.last_code;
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
        let used = &self.table.distances[..self.buckets.len()];
        let code = used.iter().rposition(|&distance| agree(distance, g)).unwrap_or(used.len());
        let Ok(byte) = u8::try_from(code) else {
            self.halt.get_or_insert(Halt::TooManyDistances);
            return false;
        };
        if code == self.buckets.len() {
            self.table.distances[code] = g;
            self.buckets.push(Block::new());
        }
        self.last_code = byte;
        true
    }

    #[cold]
    fn fail(&mut self, error: SearchError) {
        self.halt.get_or_insert(Halt::Failed(error));
    }
}
