//! Distance tables that are built by scanning, serve other costs, and are saved and loaded.

use proptest::prelude::*;
use statewalk::SearchError::Unsupported;
use statewalk::{
    AStar, Cost, DistanceTable, Heuristic, Limits, Problem, Reversible, SearchStrategy, problem,
};

use crate::network::{NODES, Network, networks};

/// A graph whose nodes can be found from their indices, of which it has `count`.
#[derive(Clone)]
struct Inverted {
    graph: Network<u32>,
    count: usize,
    index: fn(u8) -> usize,
}

impl Problem for Inverted {
    type State = u8;
    type Action = usize;
    type Cost = u32;

    fn starts(&self) -> Vec<u8> {
        self.graph.starts()
    }
    fn is_goal(&self, node: &u8) -> bool {
        self.graph.is_goal(node)
    }
    fn successors(&self, node: &u8, emit: impl FnMut(usize, u8, u32)) {
        self.graph.successors(node, emit);
    }
    fn state_count(&self) -> Option<usize> {
        Some(self.count)
    }
    fn state_index(&self, &node: &u8) -> usize {
        (self.index)(node)
    }
    fn state_at(&self, index: usize) -> Option<u8> {
        u8::try_from(index).ok()
    }
}

impl Reversible for Inverted {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        Self { graph: self.graph.reversed(), ..*self }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// With few indices every layer is scanned for, and with more only the large ones.
    #[test]
    fn scanning_in_either_direction_gives_the_exact_distances(network in networks(2), count in 14..40_usize) {
        let graph = network.with_costs(|cost| cost.0);
        let (exact, problem) = (graph.exact_heuristic(), Inverted { graph, count, index: usize::from });
        let both_ways = DistanceTable::to_goals(&problem, Limits::new())?;
        let one_way = DistanceTable::from_starts(problem.reversed(), Limits::new())?;
        for node in 0..NODES {
            prop_assert_eq!([both_ways.distance(&node), one_way.distance(&node)], [exact.estimate(&problem.graph, &node); 2]);
        }
    }
}

#[test]
fn a_layer_that_outnumbers_the_rest_is_not_expanded() {
    let star = (1..200).map(|node| (node, 0, 1)).chain([(200, 7, 1)]);
    let graph = Network::new(&Vec::from_iter(star), 0);
    let problem = Inverted { graph, count: 201, index: usize::from };
    let table = DistanceTable::to_goals(&problem, Limits::new().expansions(3)).unwrap();
    assert_eq!([0, 199, 200].map(|node| table.distance(&node)), [0, 1, 2]);
}

#[test]
fn an_inverse_shows_a_shared_index_and_a_state_outside_the_space() {
    let table = |last, index| {
        let problem = Inverted { graph: crate::chain(last), count: 5, index };
        DistanceTable::from_starts(problem, Limits::new())
    };
    let wraps: fn(u8) -> usize = |node| usize::from(node % 5);
    assert!(
        matches!(table(5, wraps), Err(Unsupported(why)) if why.contains("two different states"))
    );
    let table = table(4, wraps).unwrap();
    assert_eq!([4, 9].map(|node| table.distance(&node)), [4, u32::INFINITY]);
}

/// A line of places, whose step out of `toll` costs `dear` and whose others cost `step`.
fn line<C: Cost>(
    len: usize,
    step: C,
    (toll, dear): (usize, C),
) -> impl Problem<State = usize, Cost = C> {
    let next =
        move |&at: &usize| (at + 1 < len).then_some((at + 1, if at == toll { dear } else { step }));
    problem::from_edges(0, next, |_| false).with_index(len + 1, |&at| at % 1000)
}

#[test]
fn a_table_serves_any_costs_that_can_hold_its_distances() {
    let table = DistanceTable::from_starts(line(201, 1_u8, (0, 1)), Limits::new()).unwrap();
    let h = table.heuristic(|&at: &usize| at);
    let back = |&at: &usize| at.checked_sub(1).map(|at| (at, 1000_u32));
    let wide = problem::from_edges(200, back, |&at| at == 0);
    assert_eq!([200, 201].map(|at| h.estimate(&wide, &at)), [200, u32::INFINITY]);
    assert_eq!(AStar::new(&h).solve(&wide).unwrap().cost(), 200_000);
    assert_eq!(
        [200, 201].map(|at| h.estimate(&line(1, 1.0, (0, 1.0)), &at)),
        [200.0, f64::INFINITY]
    );
    let narrow = AStar::new(&h).solve(&line(3, 1_i8, (0, 1))).err();
    assert!(matches!(narrow, Some(Unsupported(why)) if why.contains("distance 200")));

    // The first path to node 2 costs 300, but its distance is 2.
    let lists = [vec![(2_usize, 300_u32), (1, 1)], vec![(2, 1)], vec![]];
    let graph = problem::from_adjacency(&lists, 0, 2).unwrap();
    let table = DistanceTable::from_starts(graph, Limits::new()).unwrap();
    assert_eq!(table.heuristic(|_| 0).check(&line(3, 1_i8, (0, 1))), Ok(()));
}

#[test]
fn a_table_overflows_only_if_a_distance_does() {
    let ring =
        |size: usize| problem::from_edges(0, move |&at| [((at + 1) % size, 130_u8)], |_| false);
    let indexed = |size| ring(size).with_index(size, |&at| at);
    let limits = Limits::new;
    assert_eq!(DistanceTable::from_starts(ring(2), limits()).unwrap().distance(&1), 130);
    assert_eq!(DistanceTable::from_starts(indexed(2), limits()).unwrap().distance(&1), 130);
    let overflow = Some(statewalk::SearchError::CostOverflow);
    assert_eq!(DistanceTable::from_starts(ring(3), limits()).err(), overflow);
    assert_eq!(DistanceTable::from_starts(indexed(3), limits()).err(), overflow);
}

#[cfg(feature = "tables")]
mod files {
    use std::cell::Cell;
    use std::fs;
    use std::path::Path;

    use statewalk::SearchError::Storage;
    use statewalk::Wire;

    use super::*;

    fn save(path: &Path, problem: impl Problem<Cost: Wire>) {
        DistanceTable::from_starts(problem, Limits::new()).unwrap().save(path).unwrap();
    }

    #[track_caller]
    fn assert_refused(path: &Path, problem: impl Problem<Cost: Wire>, words: &str) {
        let loaded = DistanceTable::load(path, problem);
        assert!(matches!(&loaded, Err(Storage(why)) if why.contains(words)), "{loaded:?}");
    }

    #[test]
    fn tables_of_bytes_and_of_nodes_come_back_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("line");
        for len in [1, 255, 256, 900] {
            let problem = || line(len, (0.5_f32, 2_u16), (0, (0.5, 2)));
            save(&path, problem());
            let table = DistanceTable::load(&path, problem()).unwrap();
            assert!((0..len).all(|at| table.distance(&at) == (at as f32 / 2.0, 2 * at as u16)));
            assert_eq!([len, 1000].map(|at| table.distance(&at)), [Cost::INFINITY; 2]);

            let first = fs::read(&path).unwrap();
            table.save(&path).unwrap();
            assert_eq!(fs::read(&path).unwrap(), first);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    /// The file of a line of three places with costs of `u8`, in version 1 of the format.
    fn version_1() -> Vec<u8> {
        let sizes = [4, 0xb860_3135_79ce_2634, 256, 4].map(u64::to_le_bytes);
        let mut costs = [255; 256];
        costs[1..4].copy_from_slice(&[0, 1, 8]);
        let codes = [1, 2, 3, 0];
        [
            &b"STWKDST\n\x01\0\0\0"[..],
            sizes.as_flattened(),
            &costs,
            &codes,
            &0xc67b_a9d6_u32.to_le_bytes(),
        ]
        .concat()
    }

    #[test]
    fn version_1_loads_and_any_damage_is_refused() {
        let (file, problem) = (tempfile::NamedTempFile::new().unwrap(), || line(3, 1_u8, (1, 7)));
        let (path, whole) = (file.path(), version_1());
        fs::write(path, &whole).unwrap();
        let table = DistanceTable::load(path, problem()).unwrap();
        assert_eq!([0, 1, 2, 3].map(|at| table.distance(&at)), [0, 1, 8, u8::INFINITY]);

        for place in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[place] ^= 0x82;
            fs::write(path, flipped).unwrap();
            let words = match place {
                0..8 => "another kind of file",
                8..12 => "format version",
                _ => "damaged",
            };
            assert_refused(path, problem(), words);
            fs::write(path, &whole[..place]).unwrap();
            assert_refused(path, problem(), if place < 8 { words } else { "damaged" });
        }
        fs::write(path, [&whole[..], b"\n"].concat()).unwrap();
        assert_refused(path, problem(), "damaged");

        let mut too_far = whole[..whole.len() - 4].to_vec();
        too_far[44 + 3] = 9;
        too_far.extend(crc32fast::hash(&too_far).to_le_bytes());
        fs::write(path, too_far).unwrap();
        assert_refused(path, problem(), "do not fit");
    }

    #[test]
    fn a_table_of_another_problem_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("line");
        save(path, line(900, 2_u32, (0, 2)));
        assert_refused(path, line(900, 2_u32, (898, 1)), "other starts, steps or costs");
        assert_refused(path, line(900, 2_u32, (898, 3)), "other starts, steps or costs");
        assert_refused(path, line(901, 2_u32, (0, 2)), "901 entries");
        assert_refused(path, line(900, 2_u64, (0, 2)), "another type of cost");
        assert_refused(path, line(900, 2_f32, (0, 2.0)), "cannot load");
        assert_refused(folder.path(), line(900, 2_u32, (0, 2)), "not a file");

        let graph = Inverted { graph: crate::chain(5), count: 6, index: usize::from };
        DistanceTable::to_goals(&graph, Limits::new()).unwrap().save(path).unwrap();
        assert_refused(path, &graph, "reversed problem");
        assert_eq!(DistanceTable::load(path, graph.reversed()).unwrap().distance(&1), 4);
    }

    #[test]
    fn a_large_table_is_checked_by_a_sample_in_which_the_order_of_steps_plays_no_part() {
        const BITS: usize = 21;
        let calls = &Cell::new(0);
        let hypercube = |first: usize, deep_cost: u8| {
            let steps = move |&at: &usize| {
                calls.set(calls.get() + 1);
                let cost = if at.count_ones() == 10 { deep_cost } else { 1 };
                (first..first + 16).map(move |bit| (at ^ 1 << (bit % 16), cost))
            };
            problem::from_edges(0, steps, |_| false).with_index(1 << BITS, |&at| at)
        };
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("hypercube");
        save(path, hypercube(0, 1));
        calls.set(0);
        let table = DistanceTable::load(path, hypercube(5, 1)).unwrap();
        assert_eq!((table.distance(&0xf0ff), table.bytes(), calls.get()), (12, 1 << BITS, 8192));
        assert_refused(path, hypercube(0, 2), "other starts, steps or costs");
    }

    #[test]
    fn one_changed_step_is_noticed_in_a_small_table_and_a_changed_region_in_a_large_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("star");
        // Every start has a step to the state after the last start.
        let star = |toll: u8| {
            let steps = move |&at: &usize| [(70_000, if at == 31_234 { toll } else { 9 })];
            let star = problem::from_edges(0, steps, |_| false).with_starts(0..70_000);
            star.with_index(70_001, |&at| at)
        };
        save(path, star(9));
        assert_refused(path, star(1), "other starts, steps or costs");

        /// A binary tree whose steps cost 1, except that those out of a thousand of its leaves cost this.
        struct Tree(u8);
        impl Problem for Tree {
            type State = usize;
            type Action = ();
            type Cost = u8;

            fn starts(&self) -> Vec<usize> {
                vec![1]
            }
            fn is_goal(&self, _: &usize) -> bool {
                false
            }
            fn successors(&self, &at: &usize, mut emit: impl FnMut((), usize, u8)) {
                let cost = if (1_090_000..1_091_000).contains(&at) { self.0 } else { 1 };
                [2 * at, 2 * at + 1].into_iter().for_each(|to| emit((), to.min(1_099_999), cost));
            }
            fn state_count(&self) -> Option<usize> {
                Some(1_100_000)
            }
            fn state_index(&self, &at: &usize) -> usize {
                at
            }
            fn state_at(&self, index: usize) -> Option<usize> {
                Some(index)
            }
        }
        save(path, Tree(1));
        assert!(DistanceTable::load(path, Tree(1)).is_ok());
        assert_refused(path, Tree(2), "other starts, steps or costs");
    }

    #[test]
    fn a_save_that_fails_names_the_cause_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let inner = folder.path().join("inner");
        fs::create_dir(&inner).unwrap();
        let table = DistanceTable::from_starts(line(3, 1_u8, (0, 1)), Limits::new()).unwrap();
        for path in [inner.clone(), inner.join("missing/table")] {
            assert!(matches!(table.save(path), Err(Storage(why)) if why.contains("inner")));
        }
        let hashed = DistanceTable::from_starts(crate::chain(3), Limits::new()).unwrap();
        assert!(
            matches!(hashed.save(inner.join("table")), Err(Unsupported(why)) if why.contains("dense index"))
        );
        assert_eq!([folder.path(), &inner].map(|it| fs::read_dir(it).unwrap().count()), [1, 0]);
    }
}
