//! This must not compile.

use statewalk::{AStar, SearchStrategy, problem};

pub fn search() {
    let line = problem::from_edges(0_u32, |&x| [(x + 1, 1_u32)], |&x| x == 9);
    AStar::new(|x: &u32| x.abs_diff(9)).solve(&line).unwrap();
}
