//! The open lists, against a sorted set.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use statewalk::SearchError;
use statewalk::open::{BinaryHeap, BucketQueue, DefaultOpenList, OpenList, Queued, RadixHeap};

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
    let mut reused = DefaultOpenList::new();
    for (spread, rises) in (0..70).flat_map(|bits| [(1 << bits, false), (1 << bits, true)]) {
        assert_sorts(&mut reused, spread, rises);
        reused.clear();
        assert_sorts(&mut RadixHeap::new(), spread, rises);
        assert_sorts(&mut BinaryHeap::new(), spread, rises);
        if spread <= 256 && !rises {
            assert_sorts(&mut BucketQueue::new(), spread, rises);
        }
    }
}

#[test]
fn a_bucket_queue_refuses_what_it_cannot_hold() {
    let refusal = BucketQueue::<u32>::new().push(256, Queued { node: 0, h: 0 });
    assert!(matches!(refusal, Err(SearchError::Unsupported(why)) if why.contains("priority 256")));
    assert!(BucketQueue::can_hold(255, 255) && !BucketQueue::can_hold(1.0, 0.0));
}

#[test]
fn memory_is_in_proportion_to_the_entries_and_is_used_again() {
    const ENTRIES: usize = 6000;
    for (lowest, size) in [(0_u128, 4), (1 << 20, 48), (1 << 64, 48)] {
        let mut open = DefaultOpenList::new();
        assert_eq!(open.bytes(), 0);
        for round in 0..6 {
            for node in 0..ENTRIES as u32 {
                open.push(lowest + u128::from(node % 3), Queued { node, h: 0_u128 }).unwrap();
            }
            let most = if round == 0 { 2 } else { 3 } * ENTRIES * size;
            assert!((ENTRIES * size..most).contains(&open.bytes()), "from {lowest}");
            let sorted = open.to_sorted_vec();
            assert_eq!((open.iter().count(), sorted.len()), (ENTRIES, ENTRIES));
            match round % 2 {
                0 => assert!(sorted.iter().all(|&next| open.pop().unwrap().unwrap().1 == next)),
                _ => open.clear(),
            }
            assert_eq!(open.pop(), Ok(None));
        }
    }
}
