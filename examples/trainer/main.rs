//! Learns the weights of the large boards' beam from its own searches, and prints their file.
//!
//! `cargo run --release --example trainer -- SEED STEPS`
//!
//! A narrow beam solves random boards, and the weights move to favour the nodes that led to the
//! goal. Better weights find shorter solutions, which teach better weights. The result depends on
//! the arguments alone, not on the number of threads.

mod boards;
mod file;
mod gradient;
mod library;

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, thread};

use gradient::{UNIT, learn_from};
use library::{bits, error, npuzzle, platform};
use npuzzle::large::beam::features::{COUNT, STEP, WINDOW};
use npuzzle::large::beam::weights::Weights;
use npuzzle::split_mix::SplitMix;

/// The boards of one step.
const BOARDS: usize = 16;

fn main() -> ExitCode {
    let arguments: Result<Vec<u32>, _> = env::args().skip(1).map(|text| text.parse()).collect();
    let Ok(&[seed, steps]) = arguments.as_deref() else {
        eprintln!("the arguments are two whole numbers, SEED and STEPS");
        return ExitCode::FAILURE;
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(BOARDS);
    print!("{}", file::text(&train(seed, steps, threads), &format!("{seed} {steps}")));
    ExitCode::SUCCESS
}

/// RMSProp, from a Manhattan distance that counts a tile's later steps more.
fn train(seed: u32, steps: u32, threads: usize) -> Vec<i16> {
    /// The first and the last step's size, in units.
    const RATES: (f32, f32) = (0.04, 0.008);
    /// Keeps the many rare features of windows from drifting on noise.
    const DECAY: f32 = 0.01;
    /// Keeps a feature that is seldom seen from taking a whole step each time.
    const DAMPING: f32 = 64.0;
    let mut weights = vec![0.0; COUNT];
    STEP.numbers().for_each(|step| weights[step] = UNIT * (1.0 + 0.5 * step as f32));
    // Single steps are noisy, so the result is a mean that favours late ones.
    let (mut mean, mut squares) = (weights.clone(), vec![0.0; COUNT]);
    let (mut numbers, mut tally) = (SplitMix(seed.into()), Tally::default());
    for step in 1..=steps {
        let seeds = [(); BOARDS].map(|()| numbers.below(usize::MAX) as u64);
        let slope = slope(&Weights::new(rounded(&weights)), &seeds, threads, &mut tally);
        let rate = RATES.0 + (RATES.1 - RATES.0) * step as f32 / steps as f32;
        for (feature, (weight, square)) in weights.iter_mut().zip(&mut squares).enumerate() {
            let slope = slope[feature] as f32;
            *square += (slope * slope - *square) / step.min(50) as f32;
            let decay = if WINDOW.numbers().contains(&feature) { DECAY * *weight } else { 0.0 };
            *weight += rate * (UNIT * slope / (*square + DAMPING).sqrt() - decay);
            mean[feature] += (*weight - mean[feature]) * 6.0 / (step + 5) as f32;
        }
        if step % 200 == 0 {
            let Tally { moves, distance, stuck } = std::mem::take(&mut tally);
            let ratio = moves as f64 / distance as f64;
            eprintln!("step {step}: {ratio:.3} times the Manhattan distance, {stuck} stuck");
        }
    }
    rounded(&mean)
}

/// How some searches went.
#[derive(Default)]
struct Tally {
    moves: usize,
    distance: usize,
    stuck: usize,
}

/// The direction in which the weights should change, from one board for each seed. It is a sum of
/// integers, so it does not matter which thread takes which board.
fn slope(weights: &Weights, seeds: &[u64], threads: usize, tally: &mut Tally) -> Vec<i32> {
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut slope, mut results) = (vec![0; COUNT], Vec::new());
        while let Some(&seed) = seeds.get(next.fetch_add(1, Relaxed)) {
            let numbers = &mut SplitMix(seed);
            let board = boards::random(numbers);
            results.push((board.distance(), learn_from(board, weights, numbers, &mut slope)));
        }
        (slope, results)
    };
    let mut sum = vec![0; COUNT];
    thread::scope(|scope| {
        for thread in (0..threads).map(|_| scope.spawn(work)).collect::<Vec<_>>() {
            let (slope, results) = thread.join().expect("no search panics");
            sum.iter_mut().zip(slope).for_each(|(sum, slope)| *sum += slope);
            for (distance, moves) in results {
                tally.moves += moves.unwrap_or(0);
                tally.distance += moves.map_or(0, |_| distance as usize);
                tally.stuck += usize::from(moves.is_none());
            }
        }
    });
    sum
}

fn rounded(weights: &[f32]) -> Vec<i16> {
    weights.iter().map(|weight| weight.round() as i16).collect()
}

#[test]
#[ignore = "slow"]
fn the_file_holds_the_same_weights_at_any_thread_count() {
    let weights = train(1, 2, 1);
    assert_ne!(weights, train(1, 0, 1));
    assert_eq!(npuzzle::large::beam::weights::parse(&file::text(&train(1, 2, 3), "")), weights);
}
