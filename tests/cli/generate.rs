//! `npuzzle generate`.

use serde_json::json;

use crate::{Folder, run};

#[test]
fn batch_reads_what_generate_writes() {
    let folder = Folder::new();
    for size in ["3", "2x4", "1x5", "4x1"] {
        for (kind, status) in
            [("", "solved"), ("--scramble 6", "solved"), ("--unsolvable", "unsolvable")]
        {
            folder
                .run(&format!(
                    "generate --size {size} --goal snail --count 5 --seed 2 {kind} -o in.txt"
                ))
                .exits(0);
            let results = folder.run("batch in.txt --goal snail");
            assert_eq!(results.column("status"), json!(vec![status; 5]), "{size} {kind}");
            let is_short = |result: &serde_json::Value| result["length"].as_u64() <= Some(6);
            assert!(kind != "--scramble 6" || results.lines().iter().all(is_short));
        }
    }
}

#[test]
fn a_seed_gives_the_same_boards_again() {
    let first = run("generate --size 4 --count 3").exits(0);
    let seed = first.err.split(' ').nth(2).unwrap();
    assert_eq!(run(&format!("generate --size 4 --count 3 --seed {seed}")).out, first.out);
    assert_ne!(run(&format!("generate --size 4 --count 3 --seed 1{seed}")).out, first.out);
}

#[test]
fn a_goal_board_gives_the_size() {
    assert_eq!(run("generate --goal '3 0 1/2 5 4' --scramble 0").out, "3 0 1/2 5 4\n");
}

#[test]
fn impossible_requests_are_refused() {
    run("generate").refuses("--size");
    run("generate --size 256").refuses("at most 255");
    run("generate --size 1").refuses("at least 2 cells");
    run("generate --size big").refuses("as in 3x5");
    run("generate --size 4 --goal 123456780").refuses("--goal is 3x3");
    run("generate --size 1x2 --unsolvable").refuses("two cells");
    run("generate --size 3 --unsolvable --scramble 3").refuses("cannot be used with");
}
