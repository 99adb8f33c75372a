//! Which vertices lie on every path to another, by Lengauer and Tarjan's algorithm.

use crate::error::SearchError;

const NONE: u32 = u32::MAX;

/// The dominator tree of a graph whose paths begin at vertex 0.
pub(super) struct Dominators {
    /// Both by vertex: its place in a preorder of the tree, and the size of its subtree.
    places: Vec<u32>,
    sizes: Vec<u32>,
}

impl Dominators {
    /// The most memory that [`new`](Self::new) takes.
    pub(super) fn bytes(vertices: usize, edges: usize) -> usize {
        (14 * vertices + 2 * edges) * size_of::<u32>()
    }

    /// `predecessors` lists the other end of each edge into a vertex. `check` may stop the work.
    pub(super) fn new<I: Iterator<Item = u32>>(
        (len, edges): (usize, usize),
        predecessors: impl Fn(u32) -> I,
        mut check: impl FnMut() -> Result<(), SearchError>,
    ) -> Result<Self, SearchError> {
        let (mut first_out, mut out) = (vec![NONE; len], Vec::with_capacity(edges));
        for to in 0..len as u32 {
            check()?;
            for from in predecessors(to) {
                out.push((to, first_out[from as usize]));
                first_out[from as usize] = out.len() as u32 - 1;
            }
        }

        // Depth-first search numbers the vertices. The arrays after this are by those numbers.
        let mut numbers = vec![NONE; len];
        let (mut vertices, mut parents) = (Vec::with_capacity(len), Vec::with_capacity(len));
        let (mut entered, mut here) = (Some(0), NONE);
        while entered.is_some() || here != NONE {
            check()?;
            if let Some(vertex) = entered.take() {
                numbers[vertex as usize] = vertices.len() as u32;
                vertices.push(vertex);
                parents.push(here);
                here = numbers[vertex as usize];
            }
            let edge = &mut first_out[vertices[here as usize] as usize];
            match out.get(*edge as usize) {
                None => here = parents[here as usize],
                Some(&(to, next)) => {
                    (*edge, entered) = (next, Some(to).filter(|&to| numbers[to as usize] == NONE));
                }
            }
        }

        let count = vertices.len();
        let (mut forest, mut dominators) = (Forest::new(count), vec![0; count]);
        // A list for each vertex, of those whose semidominator it is.
        let (mut first_waiting, mut next_waiting) = (vec![NONE; count], vec![NONE; count]);
        for number in (1..count).rev() {
            check()?;
            let froms = predecessors(vertices[number]).map(|from| numbers[from as usize]);
            for from in froms.filter(|&from| from != NONE) {
                let least = forest.least_above(from as usize);
                forest.semi[number] = forest.semi[number].min(forest.semi[least]);
            }
            let (semi, parent) = (forest.semi[number] as usize, parents[number]);
            (next_waiting[number], first_waiting[semi]) = (first_waiting[semi], number as u32);
            forest.ancestors[number] = parent;
            while first_waiting[parent as usize] != NONE {
                let waiting = first_waiting[parent as usize] as usize;
                first_waiting[parent as usize] = next_waiting[waiting];
                let least = forest.least_above(waiting);
                let is_lower = forest.semi[least] < forest.semi[waiting];
                dominators[waiting] = if is_lower { least as u32 } else { parent };
            }
        }
        for number in 1..count {
            if dominators[number] != forest.semi[number] {
                dominators[number] = dominators[dominators[number] as usize];
            }
        }

        let edges = (1..count).map(|it| (vertices[dominators[it] as usize], vertices[it]));
        Ok(Self::of_tree(len, edges.map(|(parent, child)| (parent as usize, child as usize))))
    }

    /// In `edges`, the edge into a vertex comes before those out of it.
    fn of_tree(len: usize, edges: impl DoubleEndedIterator<Item = (usize, usize)> + Clone) -> Self {
        let (mut places, mut sizes) = (vec![0; len], vec![1; len]);
        for (parent, child) in edges.clone().rev() {
            // Until the next loop, a place counts from that of the parent.
            places[child] = sizes[parent];
            sizes[parent] += sizes[child];
        }
        edges.for_each(|(parent, child)| places[child] += places[parent]);
        Self { places, sizes }
    }

    /// Whether every path to `other` goes through `vertex`. Both must be reachable.
    pub(super) fn dominates(&self, vertex: u32, other: u32) -> bool {
        let offset = self.places[other as usize].wrapping_sub(self.places[vertex as usize]);
        offset < self.sizes[vertex as usize]
    }
}

/// The part of the depth-first tree that has been processed, with compressed paths.
struct Forest {
    semi: Vec<u32>,
    ancestors: Vec<u32>,
    /// The vertex with the least semidominator on the way to each one's ancestor.
    labels: Vec<u32>,
    path: Vec<u32>,
}

impl Forest {
    fn new(len: usize) -> Self {
        let own = Vec::from_iter(0..len as u32);
        Self { semi: own.clone(), ancestors: vec![NONE; len], labels: own, path: Vec::new() }
    }

    /// The vertex with the least semidominator from `vertex` up to, but without, its root.
    fn least_above(&mut self, vertex: usize) -> usize {
        let Self { semi, ancestors, labels, path } = self;
        let mut top = vertex;
        while ancestors.get(ancestors[top] as usize).is_some_and(|&above| above != NONE) {
            path.push(top as u32);
            top = ancestors[top] as usize;
        }
        while let Some(below) = path.pop().map(|below| below as usize) {
            if semi[labels[top] as usize] < semi[labels[below] as usize] {
                labels[below] = labels[top];
            }
            (ancestors[below], top) = (ancestors[top], below);
        }
        labels[vertex] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::mix;

    #[test]
    fn a_vertex_dominates_those_that_cannot_be_reached_without_it() {
        const LEN: u32 = 12;
        for seed in 0..500 {
            let random =
                |index: u32, below| (mix(seed << 16 | u64::from(index)) >> 32) as u32 % below;
            let tree = (1..LEN).map(|to| (to - 1 - random(to, to.min(3)), to));
            let others =
                (0..random(0, 14)).map(|it| (random(100 + it, LEN), random(200 + it, LEN)));
            let edges = Vec::from_iter(tree.chain(others));
            let into = |to| edges.iter().filter(move |edge| edge.1 == to).map(|edge| edge.0);
            let dominators = Dominators::new((LEN as usize, edges.len()), into, || Ok(())).unwrap();
            for vertex in 1..LEN {
                let mut reached = 1_u32;
                for &(from, to) in (0..LEN).flat_map(|_| &edges).filter(|edge| edge.1 != vertex) {
                    reached |= (reached >> from & 1) << to;
                }
                for other in 0..LEN {
                    assert_eq!(dominators.dominates(vertex, other), reached >> other & 1 == 0);
                }
            }
        }
    }
}
