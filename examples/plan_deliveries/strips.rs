//! A planning task in STRIPS form, as a search problem.

use statewalk::Problem;

/// The number of a statement about the world, such as "truck 2 is in town 5".
pub type Fact = usize;

/// The facts that are true, as one bit each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Facts(Box<[u64]>);

impl Facts {
    pub fn contains(&self, fact: Fact) -> bool {
        self.0[fact / 64] >> (fact % 64) & 1 == 1
    }

    pub fn contains_all(&self, facts: &[Fact]) -> bool {
        facts.iter().all(|&fact| self.contains(fact))
    }

    /// These facts without `deletes` and with `adds`.
    fn changed(mut self, deletes: &[Fact], adds: &[Fact]) -> Self {
        deletes.iter().for_each(|fact| self.0[fact / 64] &= !(1 << (fact % 64)));
        adds.iter().for_each(|fact| self.0[fact / 64] |= 1 << (fact % 64));
        self
    }
}

/// An action, which applies where all its preconditions hold. Each costs 1.
pub struct Operator {
    pub name: String,
    pub preconditions: Vec<Fact>,
    pub adds: Vec<Fact>,
    pub deletes: Vec<Fact>,
}

pub struct Task {
    pub fact_count: usize,
    pub operators: Vec<Operator>,
    pub start: Vec<Fact>,
    pub goal: Vec<Fact>,
}

impl Problem for Task {
    type State = Facts;
    /// An index into `operators`.
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> Vec<Facts> {
        vec![Facts(vec![0; self.fact_count.div_ceil(64)].into()).changed(&[], &self.start)]
    }

    fn is_goal(&self, state: &Facts) -> bool {
        state.contains_all(&self.goal)
    }

    fn successors(&self, state: &Facts, mut emit: impl FnMut(usize, Facts, u32)) {
        for (index, operator) in self.operators.iter().enumerate() {
            if state.contains_all(&operator.preconditions) {
                emit(index, state.clone().changed(&operator.deletes, &operator.adds), 1);
            }
        }
    }

    fn heap_bytes(&self, state: &Facts) -> usize {
        size_of_val(&*state.0)
    }
}
