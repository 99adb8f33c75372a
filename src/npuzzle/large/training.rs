//! Learns `weights.txt` from the beam's own searches of seeded random boards.
//!
//! A narrow beam solves a board. In each layer, the node that turned out to lead to the goal
//! should have had the best score: the loss is the cross-entropy of that node under a softmax of
//! the layer's scores. Better weights find shorter solutions, which teach better weights.
//!
//! `STATEWALK_TRAIN=STEPS cargo test --release --lib training` trains the weights further and
//! rewrites the file. If the file is empty, it starts from Manhattan distance.

use super::beam::{Beam, Node};
use super::budget::Budget;
use super::features::{self, BLANK, WALL, WINDOWS, Weights};
use super::grid::{Field, Grid, Point};
use crate::Limits;
use crate::npuzzle::Move;
use crate::npuzzle::split_mix::SplitMix;

/// The difference in score that makes a node e times less likely to lead to the goal.
const UNIT: f32 = 64.0;

/// Every feature of a grid, once for each time that it occurs.
fn for_each_feature(grid: &Grid, mut each: impl FnMut(usize)) {
    let (size, home, margin) = (grid.size(), grid.home(), Point::new(1, 1));
    let classes = Field::new(size + margin * 2, |cell| match cell - margin {
        cell if !size.contains(cell) => WALL,
        cell if cell == grid.blank => BLANK,
        cell => features::class_of(grid.goals[cell] - cell),
    });
    for corner in (size + margin).cells() {
        let cells = [corner, corner + Move::Right, corner + Move::Down, corner + margin];
        WINDOWS.features(cells.map(|cell| classes[cell])).for_each(&mut each);
    }
    for cell in size.cells() {
        features::of_tile(size, home, cell, grid.goals[cell], &mut each);
        for along in [Move::Right, Move::Down].map(Point::from) {
            let is_on_line =
                |cell| cell != grid.blank && (grid.goals[cell] - cell).dot(along.transposed()) == 0;
            let later = (1..).map(|gap| (gap, cell + along * gap));
            let later = later.take_while(|&(_, other)| is_on_line(cell) && size.contains(other));
            for (gap, other) in later.filter(|&(_, other)| is_on_line(other)) {
                let goal_gap = (grid.goals[other] - grid.goals[cell]).dot(along) as i16;
                features::of_conflict(gap, goal_gap).into_iter().for_each(&mut each);
            }
        }
    }
}

fn grid_of<const N: usize>(node: &Node<N>, start: &Grid) -> Grid {
    let size = start.size();
    let point =
        |number: u8| Point::new(i16::from(number) / size.column, i16::from(number) % size.column);
    let goals = Field::new(size, |cell| point(node.goals[size.number(cell)]));
    let blank = size.cells().find(|&cell| goals[cell] == start.home()).expect("a blank");
    Grid { goals, blank }
}

/// Mostly squares of middling size with the blank's home in a corner, scrambled more or less.
fn random_grid(numbers: &mut SplitMix) -> Grid {
    let mut below = |bound: i16| numbers.below(bound as usize) as i16;
    let side = [5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7, 8][below(16) as usize];
    let size = if below(16) == 0 {
        Point::new(2 + below(9), 4 + below(9))
    } else {
        Point::new(side, side)
    };
    let home = if below(4) == 0 {
        Point::new(below(size.row), below(size.column))
    } else {
        Point::default()
    };
    let mut grid = Grid::solved_by(size, home, &[]);
    for _ in 0..size.area() << (3 + below(5)) {
        let step = Move::ALL[below(4) as usize];
        if size.contains(grid.blank + step) {
            grid.slide(step);
        }
    }
    grid
}

/// A node drawn from the softmax of a layer's scores.
fn draw<'a, const N: usize>(layer: &'a [Node<N>], numbers: &mut SplitMix) -> &'a Node<N> {
    let best = layer.iter().map(|node| node.score).min().expect("a node");
    let sums = layer.iter().scan(0.0, |sum, node| {
        *sum += ((best - node.score) as f32 / UNIT).exp();
        Some(*sum)
    });
    let sums: Vec<f32> = sums.collect();
    let drawn = sums[sums.len() - 1] * numbers.below(1 << 20) as f32 / (1 << 20) as f32;
    &layer[sums.partition_point(|&sum| sum < drawn)]
}

/// Solves `grid` and adds to `slope` the way the weights should go. Returns the solution's length,
/// or the length at which the beam gave up.
fn learn_from<const N: usize>(
    mut grid: Grid,
    weights: &Weights,
    width: usize,
    numbers: &mut SplitMix,
    slope: &mut [f32],
) -> usize {
    let bound = 2 * grid.distance() as usize + 60;
    let mut beam = Beam::<N>::new(&grid, weights, width, 0);
    let mut budget = Budget::new(&Limits::new());
    let mut rivals = Vec::new();
    let moves = loop {
        match beam.advance(width, bound, &mut budget) {
            Ok(Some(moves)) => break moves,
            Ok(None) if !beam.layer.is_empty() => {}
            _ => return bound,
        }
        rivals.push(draw(&beam.layer, numbers).clone());
    };
    for (&step, rival) in moves.iter().zip(&rivals) {
        grid.slide(step);
        for_each_feature(&grid, |feature| slope[feature] -= 1.0);
        for_each_feature(&grid_of(rival, &grid), |feature| slope[feature] += 1.0);
    }
    moves.len()
}

/// Weights that score a board by its Manhattan distance.
fn manhattan() -> Vec<f32> {
    let weight = |feature| if feature < features::STEP.end() { UNIT } else { 0.0 };
    (0..WINDOWS.feature_count).map(weight).collect()
}

fn rounded(weights: &[f32]) -> Vec<i16> {
    weights.iter().map(|weight| weight.round() as i16).collect()
}

/// Solves a batch of boards. Returns the total length, and the way the weights should go.
fn solve_batch(weights: &Weights, numbers: &mut SplitMix) -> (usize, Vec<f32>) {
    const BOARDS: usize = 32;
    const WIDTH: usize = 64;
    let mut slope = vec![0.0; WINDOWS.feature_count];
    let grids: Vec<Grid> = (0..BOARDS).map(|_| random_grid(numbers)).collect();
    let lengths = grids.into_iter().map(|grid| {
        let learn = if grid.size().area() < 64 { learn_from::<64> } else { learn_from::<128> };
        learn(grid, weights, WIDTH, numbers, &mut slope)
    });
    (lengths.sum(), slope)
}

/// RMSProp. Single steps are noisy, so it returns a mean of the weights that favours late steps.
fn train(mut weights: Vec<f32>, steps: u32) -> Vec<f32> {
    const RATE: f32 = 0.015;
    /// Keeps the many rare features of windows from drifting on noise.
    const DECAY: f32 = 0.002;
    let (mut mean, mut squares) = (weights.clone(), vec![0.0; weights.len()]);
    let mut numbers = SplitMix(steps.into());
    for step in 1..=steps {
        let (_, slope) = solve_batch(&Weights::new(rounded(&weights)), &mut numbers);
        for (feature, (weight, square)) in weights.iter_mut().zip(&mut squares).enumerate() {
            *square += (slope[feature].powi(2) - *square) / step.min(50) as f32;
            let change = RATE * UNIT * slope[feature] / (*square + 64.0).sqrt();
            let is_window = feature >= features::FIRST_OF_WINDOWS;
            *weight += if is_window { change - DECAY * *weight } else { 3.0 * change };
            mean[feature] += (*weight - mean[feature]) * 2.0 / (step + 1) as f32;
        }
    }
    mean
}

#[test]
fn trained_weights_beat_manhattan_distance() {
    const FILE: &str = "src/npuzzle/large/weights.txt";
    let text = std::fs::read_to_string(FILE).unwrap();
    let mut weights: Vec<f32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    if let Ok(steps) = std::env::var("STATEWALK_TRAIN") {
        weights =
            train(if weights.is_empty() { manhattan() } else { weights }, steps.parse().unwrap());
        let words: Vec<String> = rounded(&weights).iter().map(i16::to_string).collect();
        let lines: Vec<String> = words.chunks(32).map(|line| line.join(" ") + "\n").collect();
        std::fs::write(FILE, lines.concat()).unwrap();
    }
    let length = |weights: &[f32]| solve_batch(&Weights::new(rounded(weights)), &mut SplitMix(0)).0;
    let (plain, trained) = (length(&manhattan()), length(&weights));
    assert!(10 * trained < 8 * plain, "{trained} against {plain}");
}

#[test]
fn incremental_scores_are_sums_of_features() {
    let weights = &*features::TRAINED;
    let score = |grid: &Grid| {
        let mut score = 0;
        for_each_feature(grid, |feature| score += i32::from(weights.features[feature]));
        score
    };
    let mut numbers = SplitMix(2);
    for grid in (0..60).map(|_| random_grid(&mut numbers)) {
        let mut beam = Beam::<256>::new(&grid, weights, 4, 0);
        let mut budget = Budget::new(&Limits::new());
        while beam.depth() < 40 && beam.advance(4, 1000, &mut budget) == Ok(None) {
            for node in &beam.layer {
                let reached = grid_of(node, &grid);
                assert_eq!(node.score, score(&reached) - score(&grid));
                assert_eq!(i32::from(node.distance), reached.distance());
            }
        }
    }
}
