//! Distances in a byte for each state, by Dijkstra's algorithm with a layer for each distance.
//!
//! A layer is a list of states. If the problem has [`Problem::state_at`], a large layer is instead
//! found by scanning the table. If predecessors are known too, a layer that has more states than
//! all later layers together is not expanded. Instead, each later state looks for a predecessor in
//! that layer.

use std::mem;

use super::owners::Owners;
use crate::bits::{mask, ones};
use crate::cost::Cost;
use crate::error::SearchError;
use crate::platform::Block;
use crate::problem::Problem;
use crate::search::Monitor;

/// How many children wait to be looked up together.
const BATCH: usize = 256;
/// A layer's list is replaced by a scan once it takes more than `1 / LIST_SHARE` of the table's
/// memory.
const LIST_SHARE: usize = 16;
const WORD: usize = u64::BITS as usize;

pub(super) struct ByteTable<C> {
    /// For each dense index, a position in `distances`. Costs of any type fit, as long as few
    /// different ones occur.
    pub(super) codes: Block<u8>,
    /// The first is infinity, for the states that were not reached. The others are in the order
    /// they were found.
    pub(super) distances: [C; 256],
}

impl<C: Cost> ByteTable<C> {
    /// `None` if there is no dense index, or there are too many different distances. `opposite` has
    /// the steps of `problem` reversed.
    pub(super) fn fill<P: Problem<Cost = C>>(
        problem: &P,
        opposite: Option<&impl Problem<State = P::State, Cost = C>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<Option<(Self, Owners)>, SearchError> {
        let Some(count) = problem.state_count() else { return Ok(None) };
        let bytes = count.saturating_add(Owners::bytes_for(problem, count));
        monitor.report_memory(bytes)?;
        let mut filler = Filler {
            problem,
            table: Self { codes: Block::zeroed(count)?, distances: [C::INFINITY; 256] },
            owners: Owners::new(problem, count)?,
            layers: vec![Layer { size: count, ..Layer::new(Block::new()) }],
            spare: Block::new(),
            last_code: 0,
            has_stale: false,
            bytes,
        };
        match filler.run(opposite, monitor) {
            Ok(()) => {
                // Every state of an empty layer has found a cheaper path.
                let layers = filler.layers.iter().zip(&mut filler.table.distances);
                layers.filter(|it| it.0.size == 0).for_each(|it| *it.1 = C::INFINITY);
                Ok(Some((filler.table, filler.owners.finish(true))))
            }
            Err(Halt::TooManyDistances) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<C> {
        self.codes.get(index).map(|&code| self.distances[usize::from(code)])
    }
}

/// The states with one distance.
struct Layer<S> {
    /// The states that wait to be expanded. It is empty if they are found by a scan instead.
    list: Block<S>,
    needs_scan: bool,
    /// How many entries have its code.
    size: usize,
}

impl<S> Layer<S> {
    fn new(list: Block<S>) -> Self {
        Self { list, needs_scan: false, size: 0 }
    }
}

struct Filler<'a, P: Problem> {
    problem: &'a P,
    table: ByteTable<P::Cost>,
    owners: Owners,
    /// By code.
    layers: Vec<Layer<P::State>>,
    /// An emptied list, whose memory the next new list reuses.
    spare: Block<P::State>,
    /// The code last given out, which is usually the next one too.
    last_code: u8,
    /// Whether a state has been listed twice, which never happens if all steps cost the same.
    has_stale: bool,
    bytes: usize,
}

enum Halt {
    TooManyDistances,
    Failed(SearchError),
}

impl<E: Into<SearchError>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

type Children<P> = Vec<(<P as Problem>::State, <P as Problem>::Cost)>;

impl<P: Problem> Filler<'_, P> {
    fn run(
        &mut self,
        opposite: Option<&impl Problem<State = P::State, Cost = P::Cost>>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), Halt> {
        let problem = self.problem;
        problem.starts().into_iter().try_for_each(|start| self.offer(start, P::Cost::ZERO))?;
        let mut children = Vec::new();
        while let Some(code) = self.nearest_layer() {
            let g = self.table.distances[code];
            let list = mem::take(&mut self.layers[code].list);
            if !mem::take(&mut self.layers[code].needs_scan) {
                for state in list.iter() {
                    if !self.has_stale || self.code(problem.state_index(state)) == code {
                        self.expand(state, g, &mut children, monitor)?;
                    }
                }
            } else if let Some(opposite) = opposite.filter(|_| self.outnumbers_the_rest(code)) {
                self.scan(
                    |distance| g < distance,
                    monitor,
                    |this, state, monitor| this.pull(opposite, state, code, monitor),
                )?;
            } else {
                self.scan(
                    |distance| distance == g,
                    monitor,
                    |this, state, monitor| this.expand(&state, g, &mut children, monitor),
                )?;
            }
            self.offer_all(&mut children, monitor)?;
            self.recycle(list);
        }
        Ok(())
    }

    #[inline]
    fn code(&self, index: usize) -> usize {
        self.table.codes[index].into()
    }

    fn nearest_layer(&self) -> Option<usize> {
        let Self { layers, table: ByteTable { distances, .. }, .. } = self;
        let waiting =
            (0..layers.len()).filter(|&it| layers[it].needs_scan || !layers[it].list.is_empty());
        waiting.reduce(|best, code| if distances[code] < distances[best] { code } else { best })
    }

    fn outnumbers_the_rest(&self, code: usize) -> bool {
        let distances = &self.table.distances;
        let beyond = self.layers.iter().zip(distances).filter(|it| distances[code] < *it.1);
        beyond.map(|(layer, _)| layer.size).sum::<usize>() < self.layers[code].size
    }

    /// Calls `each` with the states whose distance so far is wanted, in the order of their indices.
    #[inline]
    fn scan<'m>(
        &mut self,
        is_wanted: impl Fn(P::Cost) -> bool,
        monitor: &mut Monitor<'m, P>,
        mut each: impl FnMut(&mut Self, P::State, &mut Monitor<'m, P>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (wanted, count) = (self.table.distances.map(is_wanted), self.table.codes.len());
        let only = Some(wanted.iter().filter(|&&it| it).count()).filter(|&codes| codes == 1);
        let only = only.and_then(|_| wanted.iter().position(|&it| it)).map(|code| code as u8);
        for first in (0..count).step_by(WORD) {
            monitor.check()?;
            let codes = &self.table.codes[first..count.min(first + WORD)];
            // A test for one code takes a few vector instructions, and most words fail it.
            if only.is_some_and(|only| !codes.iter().fold(false, |any, &it| any | (it == only))) {
                continue;
            }
            for place in ones(mask(codes, |&code| wanted[usize::from(code)])) {
                match self.problem.state_at(first + place) {
                    Some(state) if self.problem.state_index(&state) == first + place => {
                        each(self, state, monitor)?;
                    }
                    Some(_) => return Err(wrong_inverse(first + place).into()),
                    None => {}
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(
        &mut self,
        state: &P::State,
        g: P::Cost,
        children: &mut Children<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), Halt> {
        let Self { problem, table, .. } = self;
        monitor.expand(
            *problem,
            state,
            g,
            None,
            #[inline(always)]
            |_, child, g| {
                table.codes.prefetch(problem.state_index(&child));
                children.push((child, g));
            },
        )?;
        if children.len() < BATCH { Ok(()) } else { self.offer_all(children, monitor) }
    }

    /// Offers `state` its cheapest step from the layer `code`.
    #[inline]
    fn pull(
        &mut self,
        opposite: &impl Problem<State = P::State, Cost = P::Cost>,
        state: P::State,
        code: usize,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), Halt> {
        let (mut cheapest, mut shared) = (P::Cost::INFINITY, None);
        let look = |_, parent: P::State, cost| {
            if cost < cheapest {
                let index = self.problem.state_index(&parent);
                if self.table.codes.get(index).is_some_and(|&it| usize::from(it) == code) {
                    cheapest = cost;
                    shared = shared
                        .or((!self.owners.has(self.problem, index, &parent)).then_some(index));
                }
            }
        };
        monitor.backward(|monitor| monitor.expand(opposite, &state, P::Cost::ZERO, None, look))?;
        if let Some(index) = shared {
            return Err(self.owners.fault(index, self.table.codes.len()).into());
        } else if cheapest < P::Cost::INFINITY {
            let g = self.table.distances[code].try_add(cheapest);
            self.offer(state, g.ok_or(SearchError::CostOverflow)?)?;
            monitor.report_memory(self.bytes)?;
        }
        Ok(())
    }

    /// Offers all `children`, and empties the list. Most improve nothing, and the processor cannot
    /// predict which, so they are first filtered without a branch.
    #[inline(never)]
    fn offer_all(
        &mut self,
        children: &mut Children<P>,
        monitor: &mut Monitor<'_, P>,
    ) -> Result<(), Halt> {
        // The size is doubled because each child may also be added to a layer's list.
        monitor.report_memory(self.bytes + 2 * size_of_val(&children[..]))?;
        children.iter().for_each(|child| self.owners.prefetch(self.problem.state_index(&child.0)));
        for children in children.chunks(WORD) {
            let Self { problem, table, owners, .. } = &*self;
            let notable = mask(children, |(state, g)| {
                let index = problem.state_index(state);
                table.get(index).is_none_or(|it| (*g < it) | !owners.has(*problem, index, state))
            });
            for (state, g) in ones(notable).map(|place| children[place].clone()) {
                self.offer(state, g)?;
            }
        }
        children.clear();
        Ok(())
    }

    /// Puts `state` in the layer of `g`, if that is below its distance so far.
    #[inline(always)]
    fn offer(&mut self, state: P::State, g: P::Cost) -> Result<(), Halt> {
        let (index, count) = (self.problem.state_index(&state), self.table.codes.len());
        if index >= count || !self.owners.claim(self.problem, index, &state) {
            return Err(self.owners.fault(index, count).into());
        }
        let old = self.code(index);
        if g >= self.table.distances[old] {
            return Ok(());
        } else if g != self.table.distances[usize::from(self.last_code)] {
            self.last_code = self.find_code(g)?;
        }
        self.table.codes[index] = self.last_code;
        self.has_stale |= old != 0;
        self.layers[old].size -= 1;
        let layer = &mut self.layers[usize::from(self.last_code)];
        layer.size += 1;
        if layer.needs_scan {
            return Ok(());
        }
        let owned = self.problem.heap_bytes(&state);
        self.bytes += owned;
        layer.list.push_counting(state, &mut self.bytes)?;
        let is_long = layer.list.len() * (size_of::<P::State>() + owned) > count / LIST_SHARE;
        if is_long && matches!(self.owners, Owners::Exact) {
            layer.needs_scan = true;
            let list = mem::take(&mut layer.list);
            self.recycle(list);
        }
        Ok(())
    }

    /// The code of the distance `g`. A new distance gets the next free code.
    #[inline(never)]
    fn find_code(&mut self, g: P::Cost) -> Result<u8, Halt> {
        let used = &self.table.distances[..self.layers.len()];
        let code = used.iter().rposition(|&distance| distance == g).unwrap_or(used.len());
        let byte = u8::try_from(code).or(Err(Halt::TooManyDistances))?;
        if code == self.layers.len() {
            self.table.distances[code] = g;
            self.layers.push(Layer::new(mem::take(&mut self.spare)));
        }
        Ok(byte)
    }

    #[inline(never)]
    fn recycle(&mut self, mut list: Block<P::State>) {
        self.bytes -= list.iter().map(|state| self.problem.heap_bytes(state)).sum::<usize>();
        list.clear();
        self.bytes -= mem::replace(&mut self.spare, list).bytes();
    }
}

#[cold]
fn wrong_inverse(index: usize) -> SearchError {
    SearchError::Unsupported(format!("`state_at({index})` gave a state with another `state_index`"))
}
