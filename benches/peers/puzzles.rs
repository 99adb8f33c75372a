//! The sliding-puzzle workloads.

use std::cell::Cell;
use std::hint::black_box;

use statewalk::npuzzle::{Goal, Manhattan, NPuzzle, RandomBoards};
use statewalk::{AStar, Bfs, IdaStar, Problem, Search, SearchStrategy, heuristic};

use crate::support::packed::{Packed, PackedManhattan, pack};
use crate::support::{REFERENCE_BOARDS, korf};
use crate::write_your_own_a_star::{BatchedAStar, TextbookAStar};
use crate::{Run, Side};

/// Solves Korf's boards with the given numbers, checking each length.
fn solve_korf(numbers: &[u64], length: impl Fn(&NPuzzle, &Packed) -> u32 + 'static) -> Run {
    let boards: Vec<_> =
        korf(numbers).into_iter().map(|board| (Packed::new(&board.0), board)).collect();
    Box::new(move || {
        let solve = |(packed, (puzzle, optimal)): &(Packed, (NPuzzle, u32))| {
            assert_eq!(length(puzzle, packed), *optimal);
            f64::from(*optimal)
        };
        boards.iter().map(solve).collect()
    })
}

pub fn a_star(side: Side) -> Run {
    solve_korf(&REFERENCE_BOARDS, move |puzzle, packed| match side {
        Side::Statewalk => AStar::new(Manhattan).solve(puzzle).unwrap().cost(),
        _ => packed.peer_a_star(),
    })
}

fn beside_a_star(side: Side, strategy: impl SearchStrategy<NPuzzle> + 'static) -> Run {
    match side {
        Side::Statewalk => {
            solve_korf(&REFERENCE_BOARDS, move |it, _| strategy.solve(it).unwrap().cost())
        }
        _ => a_star(Side::Statewalk),
    }
}

pub fn textbook(side: Side) -> Run {
    beside_a_star(side, TextbookAStar(Manhattan))
}

pub fn batched(side: Side) -> Run {
    beside_a_star(side, BatchedAStar(Manhattan))
}

pub fn ida_star(side: Side) -> Run {
    solve_korf(&REFERENCE_BOARDS, move |puzzle, packed| match side {
        Side::Statewalk => IdaStar::new(Manhattan).solve(puzzle).unwrap().cost(),
        _ => packed.peer_ida_star(),
    })
}

fn solve_packed(side: Side, packed: &Packed) -> u32 {
    match side {
        Side::Statewalk => AStar::new(PackedManhattan).solve(packed).unwrap().cost(),
        _ => packed.peer_a_star(),
    }
}

pub fn own_state(side: Side) -> Run {
    solve_korf(&REFERENCE_BOARDS, move |_, packed| solve_packed(side, packed))
}

/// Searches for a goal that is no board. The "cost" is the number of states expanded.
pub fn whole_space(side: Side) -> Run {
    let board = Goal::BlankLast.board(2, 5).unwrap();
    let mut packed = Packed::new(&NPuzzle::new(board.clone(), board).unwrap());
    packed.goal = black_box(0);
    Box::new(move || {
        let expanded = Cell::new(0);
        if side == Side::Statewalk {
            expanded.set(Search::new(&packed).run(Bfs::new()).stats.expanded);
        } else {
            let successors = |&state: &u64| {
                expanded.set(expanded.get() + 1);
                packed.moves(state)
            };
            let is_goal = |&state: &u64| state == packed.goal;
            assert!(pathfinding::prelude::bfs(&packed.start, successors, is_goal).is_none());
        }
        assert_eq!(expanded.get(), 1_814_400);
        vec![expanded.get() as f64]
    })
}

/// 8-puzzles of 1 to 20 moves that take under 100 expansions, each solved many times over.
pub fn tiny(side: Side) -> Run {
    let goal = Goal::BlankLast.board(3, 3).unwrap();
    let mut packed = Packed::new(&NPuzzle::new(goal.clone(), goal.clone()).unwrap());
    let mut boards = RandomBoards::new(goal, 1);
    let mut starts: Vec<u64> =
        (0..20_000).map(|index| pack(&boards.scrambled(1 + index % 20))).collect();
    starts.retain(|&start| {
        packed.start = start;
        Search::new(&packed).run(AStar::new(PackedManhattan)).stats.expanded < 100
    });
    Box::new(move || {
        let mut solve = |&start: &u64| {
            packed.start = start;
            f64::from(solve_packed(side, &packed))
        };
        (0..20).map(|_| starts.iter().map(&mut solve).sum()).collect()
    })
}

/// The 15-puzzle as most people first write it, with a vector for a state.
struct Listed {
    start: Vec<u8>,
    goal: Vec<u8>,
    distances: [[u8; 16]; 16],
}

impl Listed {
    fn new(puzzle: &NPuzzle) -> Self {
        let [start, goal] = [puzzle.start(), puzzle.goal()]
            .map(|board| board.tiles().map(|tile| tile as u8).collect::<Vec<u8>>());
        let mut distances = [[0; 16]; 16];
        for (home, &tile) in (0_u8..).zip(&goal).filter(|(_, tile)| **tile != 0) {
            for (cell, distance) in (0_u8..).zip(&mut distances[usize::from(tile)]) {
                *distance = (home / 4).abs_diff(cell / 4) + (home % 4).abs_diff(cell % 4);
            }
        }
        Self { start, goal, distances }
    }

    fn moves(tiles: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<> {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        let legal = [(blank >= 4, -4), (blank % 4 > 0, -1), (blank % 4 < 3, 1), (blank < 12, 4)];
        let moved = |(is_legal, offset): (bool, isize)| {
            is_legal.then(|| {
                let mut next = tiles.to_vec();
                next.swap(blank, blank.wrapping_add_signed(offset));
                next
            })
        };
        legal.map(moved).into_iter().flatten()
    }

    fn manhattan(&self, tiles: &[u8]) -> u32 {
        let cells = tiles.iter().enumerate();
        cells.map(|(cell, &tile)| u32::from(self.distances[usize::from(tile)][cell])).sum()
    }
}

impl Problem for Listed {
    type State = Vec<u8>;
    type Action = ();
    type Cost = u32;

    fn starts(&self) -> Vec<Vec<u8>> {
        vec![self.start.clone()]
    }

    fn is_goal(&self, tiles: &Vec<u8>) -> bool {
        *tiles == self.goal
    }

    #[inline]
    fn successors(&self, tiles: &Vec<u8>, mut emit: impl FnMut((), Vec<u8>, u32)) {
        for next in Self::moves(tiles) {
            emit((), next, 1);
        }
    }

    fn heap_bytes(&self, tiles: &Vec<u8>) -> usize {
        tiles.capacity()
    }
}

pub fn heap_states(side: Side) -> Run {
    solve_korf(&[6, 9], move |puzzle, _| {
        let listed = Listed::new(puzzle);
        if side == Side::Statewalk {
            let manhattan = heuristic::from_fn(|listed: &Listed, tiles| listed.manhattan(tiles));
            return AStar::new(manhattan).solve(&listed).unwrap().cost();
        }
        let found = pathfinding::prelude::astar(
            &listed.start,
            |tiles| Listed::moves(tiles).map(|next| (next, 1)),
            |tiles| listed.manhattan(tiles),
            |tiles| *tiles == listed.goal,
        );
        found.unwrap().1
    })
}
