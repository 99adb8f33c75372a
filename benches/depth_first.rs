//! IDA* beside recursions written by hand, as a Markdown table.
//!
//! `cargo bench --bench depth_first`. Both sides share their moves and estimates, and must agree on
//! every cost. `docs/performance.md` has the method.

#[path = "../tests/support/twisty.rs"]
mod twisty;

use std::hint::black_box;
use std::time::{Duration, Instant};

use statewalk::{Heuristic, IdaStar, SearchStrategy};
use twisty::{Cube, CubeTables, Gaps, Pancakes, PocketCube};

const ROUNDS: usize = 7;

fn turn(tables: &CubeTables, cube: Cube, left: u32, last_face: u8) -> bool {
    let h = tables.distance(cube);
    if h == 0 || h > left {
        return h == 0;
    }
    (0..3).filter(|&face| face != last_face).any(|face| {
        (3 * face..3 * face + 3).any(|step| turn(tables, tables.turn(cube, step), left - 1, face))
    })
}

/// Flips in place, and only if the estimate after the flip is within the bound.
fn flip<const N: usize>(stack: &mut [u8; N], h: u32, left: u32, last: usize) -> bool {
    if h == 0 {
        return true;
    }
    for count in 2..N {
        let child_h = Gaps::after(stack, h, count);
        if count != last && child_h < left {
            stack[..count].reverse();
            let is_found = flip(stack, child_h, left - 1, count);
            stack[..count].reverse();
            if is_found {
                return true;
            }
        }
    }
    false
}

/// Prints each side's best time for `problems`. The sides take turns, so that both meet the same load.
fn row<P>(title: &str, problems: &[P], ours: impl Fn(&P) -> u32, by_hand: impl Fn(&P) -> u32) {
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        let sides: [&dyn Fn(&P) -> u32; 2] = [&ours, &by_hand];
        let costs = [0, 1].map(|side| {
            let began = Instant::now();
            let costs = Vec::from_iter(black_box(problems).iter().map(sides[side]));
            best[side] = best[side].min(began.elapsed());
            costs
        });
        assert_eq!(costs[0], costs[1]);
    }
    let [ours, by_hand] = best;
    println!("| {title} | {ours:.1?} | {by_hand:.1?} | {:.2} |", by_hand.div_duration_f64(ours));
}

fn main() {
    println!("| Work | `IdaStar` | By hand | Share of its speed |\n|---|---|---|---|");
    let tables = CubeTables::new();
    row(
        "1,000 random pocket cubes",
        &Vec::from_iter((0..1000).map(|seed| PocketCube::scrambled(&tables, 200, seed))),
        |cube| IdaStar::new(&tables).solve(cube).unwrap().cost(),
        |cube| (0..).find(|&bound| turn(&tables, cube.start, bound, u8::MAX)).unwrap(),
    );
    row(
        "20 random stacks of 40 pancakes",
        &Vec::from_iter((0..20).map(Pancakes::<41>::shuffled)),
        |pancakes| IdaStar::new(Gaps).solve(pancakes).unwrap().cost(),
        |pancakes| {
            let (mut stack, h) = (pancakes.0, Gaps.estimate(pancakes, &pancakes.0));
            (h..).find(|&bound| flip(&mut stack, h, bound, 0)).unwrap()
        },
    );
}
