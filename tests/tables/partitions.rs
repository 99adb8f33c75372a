//! Partitions, good and bad.

use statewalk::Limits;
use statewalk::npuzzle::{Goal, Partition, PatternDatabase, TableError};

use crate::random_goal;

fn shapes() -> impl Iterator<Item = (usize, usize)> {
    (1..=25).flat_map(|rows| (1..=25 / rows).map(move |cols| (rows, cols))).skip(1)
}

#[test]
fn defaults_cover_every_shape_and_round_trip_as_text() {
    for (seed, (rows, cols)) in (0..).zip(shapes()) {
        let goal = random_goal(rows, cols, seed);
        for size in 1..=12 {
            let partition = Partition::compact(&goal, size).unwrap();
            let mut tiles: Vec<u16> = partition.groups().flatten().copied().collect();
            tiles.sort_unstable();
            assert!(tiles.into_iter().eq(1..(rows * cols) as u16), "{goal:?}: {partition}");
            assert!(partition.groups().all(|group| group.len() <= size));
            assert_eq!(partition.to_string().parse(), Ok(partition));
        }
    }
}

#[test]
fn standard_tables_stay_below_500_mb() {
    for (seed, (rows, cols)) in (0..).zip(shapes()) {
        let goal = random_goal(rows, cols, seed);
        // The first report comes before any entry is allocated.
        let (mut total, limits) = (0, Limits::new().time(std::time::Duration::ZERO));
        let builder = PatternDatabase::builder(&goal).limits(limits);
        let _ = builder.progress(|progress| total = progress.total).build();
        // The rest is room for the smaller tables that a solver makes on the way.
        assert!((1..440_000_000).contains(&total), "{goal:?} takes {total}");
    }
}

#[test]
fn a_bad_partition_is_refused_with_its_cause() {
    let goal = Goal::BlankLast.board(3, 3).unwrap();
    let build = |text: &str| PatternDatabase::builder(&goal).partition(text.parse()?).build();
    assert!(build(" 1 - 3, 8 / 4-7 ").is_ok());
    for (text, cause) in [
        ("1-4/4-8", "tile 4 appears twice"),
        ("0-4/5-8", "blank"),
        ("1-4/5-7", "tile 8 is in no group"),
        ("4-4", "tile 1 is in no group"),
        ("1-4/5-9", "no tile 9"),
        ("1-65535", "tile 25"),
        ("1-13", "13 tiles is too big"),
        ("1-4//5-8", "\"\" is no tile"),
        ("8-1", "\"8-1\" is no tile"),
        ("1-4/x", "\"x\" is no tile"),
    ] {
        let message = build(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert!(Partition::new([vec![1], vec![]]).is_err());
    assert!(Partition::compact(&goal, 0).is_err());
}

#[test]
fn what_is_too_big_is_refused_before_any_work() {
    let goal = Goal::BlankLast.board(5, 5).unwrap();
    let eights = PatternDatabase::builder(&goal).partition("1-8/9-16/17-24".parse().unwrap());
    let small_limit = PatternDatabase::builder(&goal).limits(Limits::new().memory(50 << 20));
    for builder in [eights, small_limit] {
        let result = builder.progress(|_| panic!("work began")).build();
        assert!(matches!(result, Err(TableError::TooBig { needed, limit, .. }) if needed > limit));
    }
    let goal = Goal::BlankLast.board(2, 13).unwrap();
    assert_eq!(PatternDatabase::builder(&goal).build().unwrap_err(), TableError::TooManyCells(26));
}
