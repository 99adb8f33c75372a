//! The pocket cube and the pancake puzzle, with move pruning.

use std::array;
use std::collections::HashMap;

use statewalk::{Heuristic, Problem};

fn below(seed: &mut u64, bound: usize) -> usize {
    *seed = seed.wrapping_add(1).wrapping_mul(6_364_136_223_846_793_005);
    (((*seed >> 32) * bound as u64) >> 32) as usize
}

/// The numbers of the corners' permutation and of their twists. Both are zero when it is solved.
pub type Cube = [u16; 2];

/// For each of those numbers, where the nine turns lead, and how many turns it is from zero.
pub struct CubeTables {
    turns: [Vec<[u16; 9]>; 2],
    distances: [Vec<u8>; 2],
}

impl CubeTables {
    /// For a quarter turn of U, R and F, where each corner comes from and how it twists.
    const FACES: [([usize; 8], [u8; 8]); 3] = [
        ([3, 0, 1, 2, 4, 5, 6, 7], [0; 8]),
        ([4, 1, 2, 0, 7, 5, 6, 3], [2, 0, 0, 1, 1, 0, 0, 2]),
        ([1, 5, 2, 3, 0, 4, 6, 7], [1, 2, 0, 0, 2, 1, 0, 0]),
    ];

    pub fn new() -> Self {
        let places = Self::explore(array::from_fn(|corner| corner as u8), |corner, _| corner);
        let twists = Self::explore([0; 8], |twist, more| (twist + more) % 3);
        Self { turns: [places.0, twists.0], distances: [places.1, twists.1] }
    }

    fn explore(solved: [u8; 8], twist: fn(u8, u8) -> u8) -> (Vec<[u16; 9]>, Vec<u8>) {
        let (mut states, mut numbers) = (vec![solved], HashMap::from([(solved, 0)]));
        let (mut turns, mut distances) = (Vec::new(), vec![0]);
        while let Some(&state) = states.get(turns.len()) {
            let distance = distances[turns.len()] + 1;
            turns.push(array::from_fn(|step| {
                let (from, more) = Self::FACES[step / 3];
                let quarter = |old: [u8; 8], _| array::from_fn(|at| twist(old[from[at]], more[at]));
                let child = (0..=step % 3).fold(state, quarter);
                *numbers.entry(child).or_insert_with(|| {
                    states.push(child);
                    distances.push(distance);
                    states.len() as u16 - 1
                })
            }));
        }
        (turns, distances)
    }

    /// `step` is three times the face, plus the quarter turns less one.
    #[inline]
    pub fn turn(&self, [places, twists]: Cube, step: u8) -> Cube {
        let after = |part: usize, number| self.turns[part][usize::from(number)][usize::from(step)];
        [after(0, places), after(1, twists)]
    }

    #[inline]
    pub fn distance(&self, [places, twists]: Cube) -> u32 {
        self.distances[0][usize::from(places)].max(self.distances[1][usize::from(twists)]).into()
    }
}

impl Heuristic<PocketCube<'_>> for CubeTables {
    #[inline]
    fn estimate(&self, _: &PocketCube<'_>, &cube: &Cube) -> u32 {
        self.distance(cube)
    }
}

pub struct PocketCube<'a> {
    tables: &'a CubeTables,
    pub start: Cube,
}

impl<'a> PocketCube<'a> {
    pub fn scrambled(tables: &'a CubeTables, turns: usize, mut seed: u64) -> Self {
        let start = (0..turns).fold([0; 2], |cube, _| tables.turn(cube, below(&mut seed, 9) as u8));
        Self { tables, start }
    }
}

impl Problem for PocketCube<'_> {
    type State = Cube;
    type Action = u8;
    type Cost = u32;

    fn starts(&self) -> Vec<Cube> {
        vec![self.start]
    }

    #[inline]
    fn is_goal(&self, cube: &Cube) -> bool {
        *cube == [0; 2]
    }

    fn successors(&self, cube: &Cube, emit: impl FnMut(u8, Cube, u32)) {
        self.onward_successors(cube, &u8::MAX, emit);
    }

    #[inline]
    fn onward_successors(
        &self,
        &cube: &Cube,
        last: &u8,
        mut emit: impl FnMut(u8, Cube, u32),
    ) -> bool {
        for face in (0..3).filter(|&face| face != last / 3) {
            for step in 3 * face..3 * face + 3 {
                emit(step, self.tables.turn(cube, step), 1);
            }
        }
        true
    }
}

/// A stack of `N - 1` pancakes from the top down, and then the plate. An action flips so many.
pub struct Pancakes<const N: usize>(pub [u8; N]);

impl<const N: usize> Pancakes<N> {
    pub fn shuffled(mut seed: u64) -> Self {
        let mut stack = array::from_fn(|size| size as u8);
        (1..N - 1).for_each(|place| stack.swap(place, below(&mut seed, place + 1)));
        Self(stack)
    }
}

impl<const N: usize> Problem for Pancakes<N> {
    type State = [u8; N];
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> Vec<[u8; N]> {
        vec![self.0]
    }

    #[inline]
    fn is_goal(&self, stack: &[u8; N]) -> bool {
        stack.is_sorted()
    }

    fn successors(&self, stack: &[u8; N], emit: impl FnMut(usize, [u8; N], u32)) {
        self.filtered_successors(stack, &0, |_, _| true, emit);
    }

    #[inline]
    fn filtered_successors(
        &self,
        stack: &[u8; N],
        &last: &usize,
        keep: impl Fn(&usize, u32) -> bool,
        mut emit: impl FnMut(usize, [u8; N], u32),
    ) -> bool {
        for count in 2..N {
            if count != last && keep(&count, 1) {
                let mut child = *stack;
                child[..count].reverse();
                emit(count, child, 1);
            }
        }
        true
    }
}

/// The number of neighbours in a stack whose sizes are not neighbours (Helmert 2010).
#[derive(Clone, Copy)]
pub struct Gaps;

impl Gaps {
    #[inline]
    fn between(above: u8, below: u8) -> u32 {
        u32::from(above.abs_diff(below) > 1)
    }

    /// The gaps after flipping `count` pancakes of a stack that has `gaps`.
    #[inline]
    pub fn after<const N: usize>(stack: &[u8; N], gaps: u32, count: usize) -> u32 {
        gaps + Self::between(stack[0], stack[count]) - Self::between(stack[count - 1], stack[count])
    }
}

impl<const N: usize> Heuristic<Pancakes<N>> for Gaps {
    fn estimate(&self, _: &Pancakes<N>, stack: &[u8; N]) -> u32 {
        stack.windows(2).map(|pair| Self::between(pair[0], pair[1])).sum()
    }

    #[inline]
    fn estimate_step(
        &self,
        _: &Pancakes<N>,
        stack: &[u8; N],
        h: u32,
        &count: &usize,
    ) -> Option<u32> {
        Some(Self::after(stack, h, count))
    }
}
