//! The FF heuristic (Hoffmann and Nebel, 2001).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use statewalk::{Cost, Heuristic};

use super::strips::{Facts, Task};

/// The length of a *relaxed plan*, which reaches the goal if operators delete nothing. It may
/// overestimate. It prefers the operators of that plan that apply in the current state.
pub struct Ff {
    /// For each fact, the operators that have it as a precondition.
    needed_by: Vec<Vec<usize>>,
}

impl Ff {
    pub fn new(task: &Task) -> Self {
        let mut needed_by = vec![Vec::new(); task.fact_count];
        for (index, operator) in task.operators.iter().enumerate() {
            operator.preconditions.iter().for_each(|&fact| needed_by[fact].push(index));
        }
        Self { needed_by }
    }

    /// For each false fact that can be reached, the operator that adds it most cheaply. An operator
    /// costs 1 more than the sum of its preconditions.
    fn supporters(&self, task: &Task, state: &Facts) -> Vec<Option<usize>> {
        let mut costs = vec![u32::INFINITY; task.fact_count];
        let (mut supporters, mut queue) = (vec![None; task.fact_count], BinaryHeap::new());
        for fact in (0..task.fact_count).filter(|&fact| state.contains(fact)) {
            costs[fact] = 0;
            queue.push(Reverse((0, fact)));
        }
        // Each operator's number of unmet preconditions, and its cost so far.
        let mut progress =
            Vec::from_iter(task.operators.iter().map(|it| (it.preconditions.len(), 1)));
        let mut ready = Vec::from_iter((0..progress.len()).filter(|&index| progress[index].0 == 0));
        loop {
            for index in ready.drain(..) {
                let cost = progress[index].1;
                for &fact in &task.operators[index].adds {
                    if cost < costs[fact] {
                        (costs[fact], supporters[fact]) = (cost, Some(index));
                        queue.push(Reverse((cost, fact)));
                    }
                }
            }
            let Some(Reverse((cost, fact))) = queue.pop() else { return supporters };
            if cost == costs[fact] {
                for &index in &self.needed_by[fact] {
                    let (unmet, sum) = &mut progress[index];
                    (*unmet, *sum) = (*unmet - 1, sum.saturating_add(cost).min(u32::INFINITY - 1));
                    ready.extend((*unmet == 0).then_some(index));
                }
            }
        }
    }
}

impl Heuristic<Task> for Ff {
    fn estimate(&self, task: &Task, state: &Facts) -> u32 {
        self.estimate_and_prefer(task, state, &mut Vec::new())
    }

    fn estimate_and_prefer(&self, task: &Task, state: &Facts, preferred: &mut Vec<usize>) -> u32 {
        let supporters = self.supporters(task, state);
        let (mut is_planned, mut length) = (vec![false; task.operators.len()], 0);
        let mut wanted = task.goal.clone();
        while let Some(fact) = wanted.pop() {
            match supporters[fact] {
                None if state.contains(fact) => {}
                None => return u32::INFINITY,
                Some(index) if mem::replace(&mut is_planned[index], true) => {}
                Some(index) => {
                    let preconditions = &task.operators[index].preconditions;
                    if state.contains_all(preconditions) {
                        preferred.push(index);
                    }
                    wanted.extend(preconditions);
                    length += 1;
                }
            }
        }
        length
    }

    fn is_expensive(&self) -> bool {
        true
    }
}
