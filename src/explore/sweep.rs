//! Dijkstra's algorithm over a whole dense index. It keeps only distances, and no nodes.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::{array, mem};

use crate::cost::Cost;
use crate::error::{SearchError, StopReason};
use crate::problem::Problem;
use crate::search::Monitor;
use crate::space::bad_index;

const RING: u64 = u64::BITS as u64;

/// The buffer and the settings that successive sweeps share.
pub(crate) struct Sweep {
    /// By dense index. A state that was not reached has an infinite distance.
    pub(crate) distances: Vec<f64>,
    /// The least cost of a step, or zero to learn it from the first sweep. States whose distances differ by less
    /// cannot improve each other, so they share an unsorted bucket (Dinitz, 1978). A wrong value
    /// costs only time.
    pub(crate) least_step: f64,
    /// The memory that the caller holds.
    pub(crate) other_bytes: usize,
}

impl Sweep {
    pub(crate) fn new(least_step: f64) -> Self {
        Self { distances: Vec::new(), least_step, other_bytes: 0 }
    }

    /// Finds the distances from `sources`, and calls `visit(state, index, distance)` for each.
    pub(crate) fn run<P: Problem>(
        &mut self,
        problem: &P,
        sources: Vec<P::State>,
        monitor: &mut Monitor<'_, P>,
        mut visit: impl FnMut(&P::State, usize, f64),
    ) -> Result<(), SearchError> {
        let count = problem.state_count().unwrap_or(0);
        let bytes = count.saturating_mul(size_of::<f64>()).saturating_add(self.other_bytes);
        monitor.report_memory(bytes)?;
        refill(&mut self.distances, count, f64::INFINITY)?;
        let (distances, mut queue) = (&mut self.distances[..], Queue::new(self.least_step));
        let (mut batch, mut least_step, mut stray) = (Vec::new(), f64::INFINITY, None);
        for state in sources {
            let index = problem.state_index(&state);
            *distances.get_mut(index).ok_or_else(|| bad_index(index, count))? = 0.0;
            queue.push(Entry { distance: 0.0, state, arrival: None });
        }
        while queue.take_nearest(&mut batch) {
            monitor.report_memory(bytes + queue.len * size_of::<Entry<P::State, P::Action>>())?;
            for Entry { distance, state, arrival } in batch.drain(..) {
                let index = problem.state_index(&state);
                if distance > distances[index] {
                    continue;
                }
                visit(&state, index, distance);
                monitor.allow_expansion()?;
                monitor.generate(
                    problem,
                    (&state, P::Cost::ZERO),
                    arrival.as_ref(),
                    #[inline(always)]
                    |action, state, step| {
                        let (step, index) = (step.approx_f64(), problem.state_index(&state));
                        let distance = distance + step;
                        match distances.get_mut(index) {
                            Some(known) if distance < *known => {
                                (*known, least_step) = (distance, least_step.min(step));
                                queue.push(Entry { distance, state, arrival: Some(action) });
                            }
                            Some(_) => {}
                            None => stray = Some(index),
                        }
                    },
                )?;
            }
        }
        if !self.least_step.is_normal() {
            self.least_step = least_step;
        }
        stray.map_or(Ok(()), |index| Err(bad_index(index, count)))
    }
}

/// Makes `items` hold `count` copies of `value`, unless the system refuses the memory.
pub(super) fn refill<T: Clone>(
    items: &mut Vec<T>,
    count: usize,
    value: T,
) -> Result<(), StopReason> {
    items.clear();
    items.try_reserve_exact(count).map_err(|_| StopReason::Memory)?;
    items.resize(count, value);
    Ok(())
}

/// A ring of buckets for the distances just ahead, and a heap for all others.
struct Queue<S, A> {
    ring: [Vec<Entry<S, A>>; RING as usize],
    /// A bit for each bucket of the ring that has entries.
    occupied: u64,
    heap: BinaryHeap<Entry<S, A>>,
    buckets_per_cost: f64,
    current: u64,
    len: usize,
}

impl<S, A> Queue<S, A> {
    fn new(width: f64) -> Self {
        let buckets_per_cost = if width.is_normal() { width.recip() } else { 0.0 };
        let (ring, heap) = (array::from_fn(|_| Vec::new()), BinaryHeap::new());
        Self { ring, occupied: 0, heap, buckets_per_cost, current: 0, len: 0 }
    }

    #[inline]
    fn bucket(&self, entry: &Entry<S, A>) -> u64 {
        (entry.distance * self.buckets_per_cost) as i64 as u64
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry<S, A>) {
        let bucket = self.bucket(&entry);
        self.len += 1;
        if (1..RING).contains(&bucket.wrapping_sub(self.current)) {
            self.occupied |= 1 << (bucket % RING);
            self.ring[(bucket % RING) as usize].push(entry);
        } else {
            self.heap.push(entry);
        }
    }

    /// Moves the nearest entries to the empty `batch`, and returns whether there were any.
    fn take_nearest(&mut self, batch: &mut Vec<Entry<S, A>>) -> bool {
        let ahead = self.occupied.rotate_right((self.current % RING) as u32).trailing_zeros();
        let in_ring = if self.occupied == 0 { u64::MAX } else { self.current + u64::from(ahead) };
        let in_heap = self.heap.peek().map_or(u64::MAX, |entry| self.bucket(entry));
        self.current = in_ring.min(in_heap);
        if in_ring <= in_heap {
            self.occupied &= !(1 << (in_ring % RING));
            mem::swap(batch, &mut self.ring[(in_ring % RING) as usize]);
        } else {
            batch.extend(self.heap.pop());
        }
        self.len -= batch.len();
        !batch.is_empty()
    }
}

/// The nearest entry is the greatest, as the standard heap expects.
struct Entry<S, A> {
    distance: f64,
    state: S,
    arrival: Option<A>,
}

impl<S, A> Ord for Entry<S, A> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.distance.total_cmp(&self.distance)
    }
}

impl<S, A> PartialOrd for Entry<S, A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S, A> PartialEq for Entry<S, A> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<S, A> Eq for Entry<S, A> {}
