//! The open list, against a sorted set.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use statewalk::open::{DefaultOpenList, OpenList, Queued};

use crate::graph::noise;

/// Pushes priorities up to `spread` above a floor that `rises` or not, and pops ties now and then.
fn assert_sorts(open: &mut impl OpenList<u128, Priority = u128>, spread: u128, rises: bool) {
    let (mut model, mut floor) = (BTreeSet::new(), 0);
    let wide = |seed| ((noise(seed) as u128) << 62 ^ noise(seed + 1) as u128) % spread;
    for node in 0..1500 {
        let seed = 4 * node as usize;
        if node < 900 && !noise(seed).is_multiple_of(4) {
            let (priority, h) = (floor + wide(seed + 1), noise(seed + 3) as u128 % 4);
            open.push(priority, Queued { node, h }).unwrap();
            model.insert((priority, h, Reverse(node)));
            continue;
        }
        let entry = |(priority, h, Reverse(node))| (priority, Queued { node, h });
        let next = model.pop_first().map(entry);
        assert_eq!(open.pop(), Ok(next));
        let Some((priority, _)) = next else { continue };
        let tie =
            model.first().copied().filter(|it| it.0 == priority).inspect(|it| _ = model.remove(it));
        assert_eq!(open.pop_tie(priority), tie.map(|it| entry(it).1));
        floor = if rises { priority } else { 0 };
    }
    assert!(model.is_empty());
}

#[test]
fn entries_leave_in_the_order_of_a_sorted_set() {
    // Narrow spreads stay in the buckets, and wide ones go to the calendar.
    for (spread, rises) in (0..70).flat_map(|bits| [(1 << bits, false), (1 << bits, true)]) {
        assert_sorts(&mut DefaultOpenList::new(), spread, rises);
    }
}

/// Thousands of entries make the list resize its calendar, and move ties, in several parts. Entries
/// are pushed between those parts, and every third one may be dropped.
#[test]
fn a_long_list_stays_in_order_while_it_prepares() {
    let steps: [fn(usize) -> usize; 5] = [
        |seed| noise(seed) % 1_000_000,
        |_| 1_000_000_000,
        |seed| 1 << (noise(seed) % 30),
        |seed| noise(seed) % (1 << (10 + seed / 4000 % 3 * 10)),
        |seed| if seed % 50 == 0 { 1 << 30 } else { noise(seed) % 40 },
    ];
    let is_live = |node: u32| !node.is_multiple_of(3);
    for step in steps {
        let (mut open, mut model) = (DefaultOpenList::new(), BTreeSet::new());
        let (mut floor, mut node) = (0, 0);
        while node < 40_000 || !model.is_empty() {
            for _ in 0..3.min(40_000 - node) {
                let priority = floor + step(node as usize) as u64;
                open.push(priority, Queued { node, h: 0_u64 }).unwrap();
                model.extend(is_live(node).then_some((priority, Reverse(node))));
                node += 1;
            }
            if open.prepare(is_live).unwrap() {
                continue;
            }
            let (priority, next) = open.pop().unwrap().expect("a live entry is left");
            if is_live(next.node) {
                assert_eq!(model.pop_first(), Some((priority, Reverse(next.node))));
                floor = priority;
            }
        }
    }
}

#[test]
fn a_tie_is_found_between_two_parts_of_preparing() {
    let mut open = DefaultOpenList::new();
    for node in 0..400 {
        open.push(f64::from(1 + node / 4), Queued { node, h: 0.0 }).unwrap();
    }
    for popped in 0..400 {
        let (priority, next) = open.pop().unwrap().unwrap();
        if popped % 4 < 3 {
            open.prepare(|_| true).unwrap();
            let tie = open.pop_tie(priority).unwrap();
            assert_eq!(tie.node, next.node - 1);
            open.push(priority, tie).unwrap();
        }
    }
}

#[test]
fn memory_is_in_proportion_to_the_entries_and_is_used_again() {
    const ENTRIES: usize = 6000;
    for lowest in [0_u128, 1 << 20, 1 << 64] {
        let mut open = DefaultOpenList::new();
        assert_eq!(open.bytes(), 0);
        for _ in 0..6 {
            for node in 0..ENTRIES as u32 {
                open.push(lowest + u128::from(node % 3), Queued { node, h: 0_u128 }).unwrap();
            }
            let size = size_of::<(u128, Queued<u128>)>();
            assert!((ENTRIES * size / 2..ENTRIES * size * 3).contains(&open.bytes()), "{lowest}");
            let mut listed = 0;
            assert!(open.for_each(&mut |_| listed += 1));
            let popped = std::iter::from_fn(|| open.pop().unwrap()).count();
            assert_eq!((listed, popped), (ENTRIES, ENTRIES));
        }
    }
}
