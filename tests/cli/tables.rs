//! `npuzzle tables`.

use std::fs;

use crate::{Folder, HARD_EIGHT, run};

#[test]
fn tables_are_built_listed_used_and_cleared() {
    let folder = Folder::new();
    let run = |line: &str| folder.run(&format!("{line} --cache-dir cache")).exits(0);
    run("tables list").prints("0 tables");
    run("tables build --size 3 --partition 1-3/4-8").prints("1-3/4-8");
    let listed = run("tables list").prints("3x3, 5 tiles").prints("2 tables").out;

    let solve = format!("solve --board '{HARD_EIGHT}' --strategy optimal --partition 1-3/4-8");
    run(&solve).prints("length: 31 (optimal)");
    assert_eq!(run("tables list").out, listed);
    for file in fs::read_dir(folder.path("cache")).unwrap() {
        fs::write(file.unwrap().path(), "damaged").unwrap();
    }
    run(&solve).prints("length: 31 (optimal)");

    folder.write("cache/notes.txt", "mine");
    run("tables clear").prints("removed 2 tables");
    assert_eq!(fs::read_dir(folder.path("cache")).unwrap().count(), 1);
    assert_eq!(folder.read("cache/notes.txt"), "mine");
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_folder_is_the_users_cache_and_private() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.run("tables build --size 2x3").exits(0);
    assert_eq!(fs::read_dir(folder.path(".cache/statewalk")).unwrap().count(), 1);
    let mode = fs::metadata(folder.path(".cache/statewalk")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);
}

#[test]
fn an_unusable_folder_fails_a_build_but_no_search() {
    let folder = Folder::new();
    folder.write("file", "");
    folder.run("tables build --size 3 --cache-dir file/cache").refuses("cannot use file/cache");
    for options in ["optimal", "astar --heuristic pattern-database"] {
        let line =
            format!("solve --board '{HARD_EIGHT}' --cache-dir file/cache --strategy {options}");
        folder.run(&line).exits(0).prints("length: 31");
    }
}

#[test]
fn tables_beyond_the_limits_are_refused_or_stopped() {
    run("tables build --size 6").refuses("up to 25 cells");
    run("tables build --size 5 --partition 1-12/13-24").refuses("over the memory limit");
    run("tables build --size 4 --memory-limit 10MB").refuses("over the memory limit");
    run("tables build --size 4 --time-limit 1ms").exits(3).says("time limit");
}
