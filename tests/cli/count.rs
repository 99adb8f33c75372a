use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::{Folder, HARD_EIGHT, data, run};

#[test]
fn every_depth_is_printed() {
    run("count --size 2")
        .exits(0)
        .prints("depth 0: 1\ndepth 1: 2\n")
        .prints("depth 6: 1\ntotal: 12\n");
    let from_centre = run("count --size 3 --goal snail --max-depth 3 --format json").exits(0);
    assert_eq!(from_centre.column("depth"), json!([0, 1, 2, 3]));
    assert_eq!(from_centre.column("states"), json!([1, 4, 8, 8]));
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_folder_is_in_the_cache_and_is_removed_even_after_a_kill() {
    let folder = Folder::new();
    let folders = || fs::read_dir(folder.path(".cache")).unwrap().count();
    let mut first = folder.command("count --size 4").spawn().unwrap();
    let mut lines = BufReader::new(first.stdout.take().unwrap()).lines();
    assert_eq!(lines.nth(12).unwrap().unwrap(), "depth 12: 7808");
    let while_running = (folder.run("count --size 2").code, folders());
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(while_running, (Some(0), 1));
    folder.run("count --size 2").exits(0);
    assert_eq!(folders(), 0);
}

#[test]
fn a_killed_count_resumes_and_its_folder_serves_no_other() {
    let (folder, line) = (Folder::new(), "count --size 2x5 --work-dir work --format json");
    // Beyond the depth that it is killed at, so that it cannot be done by then.
    let mut first = folder.command("count --size 4 --work-dir big").spawn().unwrap();
    let mut lines = BufReader::new(first.stdout.take().unwrap()).lines();
    assert_eq!(lines.nth(12).unwrap().unwrap(), "depth 12: 7808");
    folder.run("count --size 4 --work-dir big").refuses("in use");
    first.kill().and_then(|()| first.wait()).unwrap();
    let resumed = folder.run("count --size 4 --work-dir big --max-depth 16").exits(0);
    resumed.prints("depth 0: 1\n").prints("depth 16: 119000\n");

    folder.run(&format!("{line} --max-depth 3")).exits(0);
    folder.run("count --size 5x2 --work-dir work").refuses("another problem: the 2x5 puzzle");
    folder.run(&format!("{line} --time-limit 0")).exits(3).says("time limit");
    folder
        .write("file", "")
        .run("count --size 2 --work-dir file")
        .refuses("cannot make the folder");
    folder.run("count").refuses("--size");
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn counts_equal_the_published_ones() {
    let cases = [("2x3", 99), ("2x4", 99), ("2x5", 99), ("3x4", 22), ("4x4", 17), ("5x5", 12)];
    for (size, depth) in cases {
        let rows = data::table("depth_counts.tsv").into_iter();
        let rows =
            rows.filter(|row| row.text("rows_x_cols") == size && row.number("depth") <= depth);
        let line =
            format!("count --size {size} --max-depth {depth} --memory-limit 1MiB --format json");
        let expected = Vec::from_iter(rows.map(|row| row.number("states")));
        assert_eq!(run(&line).exits(0).column("states"), json!(expected), "{size}");
    }
}

#[test]
fn the_threaded_strategies_solve_and_compare() {
    for strategy in ["parallel-bfs", "parallel-astar", "parallel-idastar"] {
        let line = format!("solve --board '{HARD_EIGHT}' --strategy {strategy} --threads 3");
        run(&line).exits(0).prints("length: 31 (optimal)");
        run(&format!("{line} --order RDLU")).refuses("order");
    }
    let line =
        format!("compare --board '{HARD_EIGHT}' --strategies parallel-astar:linear-conflict");
    run(&line).exits(0).prints("parallel-astar");
}
