//! Input and output files.

use std::fs;

use crate::{EASY_EIGHT, Folder, SNAIL_EIGHT};

#[test]
fn files_are_read_as_windows_saves_them() {
    let text = "目标：\r\n1,2,3\r\n8,,4\r\n7,6,5\r\n初始：\r\n2,8,3\r\n1,,4\r\n7,6,5\r\n";
    let marked = format!("\u{feff}{text}");
    let files: [Vec<u8>; 5] = [
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        b"Pr\xfcfung\r\n283104765 # caf\xe9\r\n123804765".into(),
    ];
    let folder = Folder::new();
    for bytes in files {
        folder.write("in.csv", bytes);
        assert_eq!(folder.run("solve in.csv --format moves").exits(0).out, "ULDR\n");
    }
    for line in ["solve - --format moves", "solve --format moves"] {
        assert_eq!(folder.pipe("in.csv", line).exits(0).out, "ULDR\n");
    }
}

#[test]
fn unreadable_files_are_refused_by_name() {
    let folder = Folder::new();
    folder.run("solve missing.txt").refuses("cannot read missing.txt");
    folder.run("solve .").refuses("cannot read .");
    folder.run("solve").refuses("standard input: no board");
    let files: [(&[u8], &str); 4] = [
        (b"1 2 3\n4 0 6\n7 5 5", "in.txt: line 3: tile 5 is repeated"),
        (b"123456780\n123456708\n123456078", "`npuzzle batch`"),
        (b"1\0 \x002\0\n\x003\0 \x000\0", "UTF-8"),
        // The goal and then the start, labelled in GBK.
        (b"\xc4\xbf\xb1\xea:123804765\n\xb3\xf5\xca\xbc:283104765", "UTF-8"),
    ];
    for (bytes, cause) in files {
        folder.write("in.txt", bytes).run("solve in.txt").refuses(cause);
    }
    fs::File::create(folder.path("in.txt")).unwrap().set_len((64 << 20) + 1).unwrap();
    folder.run("solve in.txt").refuses("64 MiB");
}

#[test]
fn only_a_solution_replaces_the_output_file() {
    let folder = Folder::new();
    let solve =
        |options: &str| folder.run(&format!("solve --output out.txt --format moves {options}"));
    folder.write("out.txt", "old");
    solve("--board '1 2/3 3'").exits(2);
    solve(&format!("--board '{SNAIL_EIGHT}'")).exits(1).prints("unsolvable").says("left as it was");
    solve(&format!("--board '{EASY_EIGHT}' --strategy bfs --max-depth 1"))
        .exits(3)
        .prints("stopped");
    assert_eq!(folder.read("out.txt"), "old");

    assert_eq!(solve(&format!("--board '{EASY_EIGHT}'")).exits(0).out, "");
    assert_eq!(folder.read("out.txt"), "RDRD\n");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1, "a temporary file is left");

    fs::remove_file(folder.path("out.txt")).unwrap();
    solve(&format!("--board '{SNAIL_EIGHT}'")).exits(1);
    assert_eq!(folder.read("out.txt"), "unsolvable\n");
}

#[test]
fn a_bad_output_path_is_refused_before_the_search() {
    let folder = Folder::new();
    folder.write("in.txt", crate::HARD_FIFTEEN);
    for command in ["solve", "batch"] {
        let run = |path: &str| {
            folder.run(&format!("{command} in.txt --strategy idastar --output {path}"))
        };
        run("missing/out.txt").refuses("cannot write missing/out.txt");
        run("missing/").refuses("cannot write missing/");
        run(".").refuses("cannot write .");
        run("./in.txt").refuses("would overwrite the input");
        #[cfg(unix)]
        folder.pipe("in.txt", &format!("{command} -o in.txt")).refuses("would overwrite the input");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn links_permissions_and_devices_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let solve =
        |path: &str| folder.run(&format!("solve --board '{EASY_EIGHT}' --format moves -o {path}"));
    folder.write("real.txt", "old");
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", folder.path("link.txt")).unwrap();
    solve("link.txt").exits(0);
    assert_eq!(folder.read("real.txt"), "RDRD\n");
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);

    symlink("new.txt", folder.path("dangling.txt")).unwrap();
    solve("dangling.txt").exits(0);
    assert!(folder.path("dangling.txt").is_symlink() && folder.read("new.txt") == "RDRD\n");
    symlink("loop", folder.path("loop")).unwrap();
    solve("loop").refuses("symbolic links");
    solve("/dev/full").refuses("No space left");
}

#[test]
#[cfg(target_os = "linux")]
fn a_log_that_a_stream_appends_to_is_kept() {
    let cases = [
        ("-o /dev/stdout >>log", "R\n"),
        ("-o /dev/fd/1 >>log", "R\n"),
        ("-o /dev/stderr 2>>log", "R\n"),
        ("-o /dev/fd/7 7>>log", "R\n"),
        ("-o /proc/self/fd/7 7>>log", "R\n"),
        ("-o log >>log", "R\n"),
        ("--svg /dev/stdout >>log", "R\n<svg"),
        ("--tree /dev/stdout >>log", "R\ndigraph"),
    ];
    let folder = Folder::new();
    for (options, added) in cases {
        folder.write("log", "old\n");
        folder.shell(&format!("npuzzle solve --board 123456708 --format moves {options}")).exits(0);
        assert!(folder.read("log").starts_with(&format!("old\n{added}")), "{options}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_renamed_over_is_written_in_place() {
    let folder = Folder::new();
    if folder.shell("unshare -rm true").code != Some(0) {
        return eprintln!("skipped: this system allows no mount namespace");
    }
    folder.write("host.txt", "old and longer").write("out.txt", "");
    let script = "mount --bind host.txt out.txt && npuzzle solve --board 123456708 --format moves -o out.txt";
    folder.shell(&format!("unshare -rm sh -c '{script}'")).exits(0);
    assert_eq!(folder.read("host.txt"), "R\n");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "a temporary file is left");
}
