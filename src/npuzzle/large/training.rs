//! Learns `weights.txt` from the beam's own searches of seeded random boards.
//!
//! A narrow beam solves a board. In each layer, the node that turned out to lead to the goal
//! should have had the best score: the loss is the cross-entropy of that node under a softmax of
//! the layer's scores. Better weights find shorter solutions, which teach better weights.
//!
//! `STATEWALK_TRAIN=1 cargo test --release --lib training -- --nocapture` rewrites the file.

use super::beam::{Beam, Node};
use super::budget::Budget;
use super::features::{self, BLANK, WALL, WINDOWS, Weights};
use super::grid::{Field, Grid, Point};
use crate::Limits;
use crate::npuzzle::Move;
use crate::npuzzle::random::SplitMix;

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
    let side = [5, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 9][below(12) as usize];
    let size =
        if below(6) == 0 { Point::new(2 + below(9), 4 + below(9)) } else { Point::new(side, side) };
    let home = if below(3) == 0 {
        Point::new(below(size.row), below(size.column))
    } else {
        Point::default()
    };
    let mut grid = Grid::solved_by(size, home, &[]);
    for _ in 0..size.area() << (3 + below(6)) {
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
    const RIVALS: usize = 2;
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
        rivals.push([(); RIVALS].map(|()| draw(&beam.layer, numbers).clone()));
    };
    for (&step, rivals) in moves.iter().zip(&rivals) {
        grid.slide(step);
        for_each_feature(&grid, |feature| slope[feature] -= 1.0);
        for rival in rivals {
            for_each_feature(&grid_of(rival, &grid), |feature| {
                slope[feature] += 1.0 / RIVALS as f32
            });
        }
    }
    moves.len()
}

struct Trainer {
    weights: Vec<f32>,
    /// The running mean square of each weight's slope, which scales its steps.
    squares: Vec<f32>,
    numbers: SplitMix,
}

impl Trainer {
    /// Starts from Manhattan distance: the first features are the steps that tiles have to make.
    fn new() -> Self {
        let squares = vec![0.0; WINDOWS.feature_count];
        let mut weights = squares.clone();
        weights[..10].fill(UNIT);
        Self { weights, squares, numbers: SplitMix(1) }
    }

    fn rounded(&self) -> Vec<i16> {
        self.weights.iter().map(|weight| weight.round() as i16).collect()
    }

    /// One step of descent. Returns the solutions' length as a multiple of Manhattan distance.
    fn step(&mut self, boards: usize, width: usize, rate: f32) -> f64 {
        let weights = Weights::new(self.rounded());
        let mut slope = vec![0.0; self.weights.len()];
        let (mut length, mut distance) = (0, 0);
        for _ in 0..boards {
            let grid = random_grid(&mut self.numbers);
            distance += grid.distance();
            let learn = if grid.size().area() < 64 { learn_from::<64> } else { learn_from::<128> };
            length += learn(grid, &weights, width, &mut self.numbers, &mut slope);
        }
        for ((weight, square), slope) in self.weights.iter_mut().zip(&mut self.squares).zip(slope) {
            *square += (slope * slope - *square) * 0.05;
            *weight += rate * UNIT * slope / (*square + 16.0).sqrt();
        }
        length as f64 / f64::from(distance)
    }
}

/// The schedule: steps, boards a step, width, and the first and last learning rates.
const STAGES: [(usize, usize, usize, [f32; 2]); 2] =
    [(300, 32, 64, [0.05, 0.01]), (1000, 32, 64, [0.03, 0.004])];

#[test]
fn training_improves_on_manhattan_distance() {
    let mut trainer = Trainer::new();
    if std::env::var_os("STATEWALK_TRAIN").is_some() {
        for (steps, boards, width, [first, last]) in STAGES {
            for step in 0..steps {
                let rate = first + (last - first) * step as f32 / steps as f32;
                println!("{:.3}", trainer.step(boards, width, rate));
            }
        }
        let words: Vec<String> = trainer.rounded().iter().map(i16::to_string).collect();
        let text: String = words.chunks(32).map(|line| line.join(" ") + "\n").collect();
        std::fs::write("src/npuzzle/large/weights.txt", text).unwrap();
    } else {
        trainer.weights = features::TRAINED.features.iter().map(|&weight| weight.into()).collect();
    }
    trainer.numbers = SplitMix(0);
    let mut untrained = Trainer { numbers: SplitMix(0), ..Trainer::new() };
    let (before, after) = (untrained.step(12, 64, 0.0), trainer.step(12, 64, 0.0));
    assert!(after < 0.8 * before, "from {before} to {after}");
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
