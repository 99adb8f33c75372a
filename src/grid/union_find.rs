//! Disjoint sets.

/// Sets of the numbers from zero up, each named by one of its members, its root.
#[derive(Default)]
pub(super) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// A set of its own for each number below `len`.
    pub(super) fn new(len: u32) -> Self {
        Self { parents: (0..len).collect() }
    }

    /// Adds the next number, in a set of its own.
    pub(super) fn add(&mut self) -> u32 {
        let member = self.parents.len() as u32;
        self.parents.push(member);
        member
    }

    pub(super) fn root(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            if parent == member {
                return member;
            }
            // Halves the path.
            self.parents[member as usize] = self.parents[parent as usize];
            member = self.parents[parent as usize];
        }
    }

    /// Merges the set of `other` into that of `member`, whose root stays.
    pub(super) fn join(&mut self, member: u32, other: u32) {
        let (root, other) = (self.root(member), self.root(other));
        self.parents[other as usize] = root;
    }
}
