//! Chooses the items with the most profit that fit in a knapsack.
//!
//! Searches minimise, so leaving an item out costs its profit. The cheapest solution then gives up
//! the least. After the same items have been decided, a state with more room dominates one with less.

use std::hash::Hash;

use statewalk::{AnytimeBeam, Heuristic, Problem, SearchError, SearchStrategy};

/// Something to take or to leave.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// The weight, which must be above zero.
    pub weight: u64,
    /// What taking it earns.
    pub profit: u64,
}

/// A state in which each of the first items has been taken or left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packing {
    /// How many items have been decided.
    pub decided: usize,
    /// The weight that still fits.
    pub room: u64,
}

/// The items, sorted by falling profit per unit of weight, and the capacity.
#[derive(Clone, Debug)]
pub struct Knapsack {
    items: Vec<Item>,
    /// Entry `n` is the total weight and profit of the first `n` items.
    sums: Vec<Item>,
    capacity: u64,
}

impl Knapsack {
    /// A knapsack that holds a weight of `capacity`.
    pub fn new(mut items: Vec<Item>, capacity: u64) -> Self {
        items
            .sort_by(|left, right| (right.profit * left.weight).cmp(&(left.profit * right.weight)));
        let mut sums = vec![Item { weight: 0, profit: 0 }];
        for (index, item) in items.iter().enumerate() {
            let Item { weight, profit } = sums[index];
            sums.push(Item { weight: weight + item.weight, profit: profit + item.profit });
        }
        let capacity = capacity.min(sums[items.len()].weight);
        Self { items, sums, capacity }
    }

    /// The profit of all items together.
    pub fn total_profit(&self) -> u64 {
        self.sums[self.items.len()].profit
    }

    /// The steps from a packing, each with whether it takes the next item and the profit it gives up.
    pub fn steps(&self, packing: &Packing) -> impl Iterator<Item = (bool, Packing, u64)> {
        let (item, decided) = (self.items.get(packing.decided), packing.decided + 1);
        let room = item.and_then(|item| packing.room.checked_sub(item.weight));
        let take = room.map(|room| (true, Packing { decided, room }, 0));
        let leave = item.map(|item| (false, Packing { decided, ..*packing }, item.profit));
        take.into_iter().chain(leave)
    }
}

impl Problem for Knapsack {
    type State = Packing;
    type Action = bool;
    type Cost = u64;

    fn starts(&self) -> Vec<Packing> {
        vec![Packing { decided: 0, room: self.capacity }]
    }

    fn is_goal(&self, packing: &Packing) -> bool {
        packing.decided == self.items.len()
    }

    fn successors(&self, packing: &Packing, mut emit: impl FnMut(bool, Packing, u64)) {
        self.steps(packing).for_each(|(is_taken, next, cost)| emit(is_taken, next, cost));
    }

    fn dominance_key(&self, packing: &Packing) -> Option<impl Hash> {
        Some(packing.decided)
    }

    fn dominates(&self, packing: &Packing, other: &Packing) -> bool {
        packing.room >= other.room
    }
}

/// The profit that would be given up even if an item could be cut to fit (Dantzig's bound).
#[derive(Clone, Copy, Debug)]
pub struct CutToFit;

impl Heuristic<Knapsack> for CutToFit {
    fn estimate(&self, knapsack: &Knapsack, packing: &Packing) -> u64 {
        let Knapsack { items, sums, .. } = knapsack;
        let limit = sums[packing.decided].weight + packing.room;
        let whole = sums.partition_point(|sum| sum.weight <= limit) - 1;
        let room = limit - sums[whole].weight;
        let part = items.get(whole).map_or(0, |item| item.profit * room / item.weight);
        knapsack.total_profit() - sums[whole].profit - part
    }
}

fn main() -> Result<(), SearchError> {
    let items = [(23, 92), (31, 57), (29, 49), (44, 68), (53, 60), (38, 43), (63, 67), (85, 84)];
    let knapsack = Knapsack::new(items.map(|(weight, profit)| Item { weight, profit }).into(), 165);

    let solution = AnytimeBeam::new(CutToFit).solve(&knapsack)?;
    for (item, _) in knapsack.items.iter().zip(solution.actions()).filter(|(_, taken)| **taken) {
        println!("take {item:?}");
    }
    println!("the profit is {}", knapsack.total_profit() - solution.cost());
    Ok(())
}
