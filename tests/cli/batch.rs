//! `npuzzle batch`.

use serde_json::json;

use crate::{EASY_EIGHT, Folder, HARD_EIGHT, HARD_FIFTEEN, SNAIL_EIGHT, assert_replays, data};

#[test]
fn results_keep_the_input_order_at_any_thread_count() {
    let folder = Folder::new();
    let boards = folder.run("generate --size 3 --count 40 --seed 5").out + "1 2/0 3\n";
    folder.write("in.txt", &boards);
    let alone = folder.run("batch in.txt --strategy astar --threads 1").exits(0);
    for options in
        ["--strategy astar --threads 7", "--threads 3", "--strategy optimal --threads 99"]
    {
        let run = folder.run(&format!("batch in.txt {options}")).exits(0);
        assert_eq!(run.column("index"), json!(Vec::from_iter(1..=41)));
        assert_eq!(run.column("length"), alone.column("length"));
        boards.lines().zip(run.lines()).for_each(|(start, result)| assert_replays(start, &result));
    }
}

#[test]
fn a_failed_board_loses_no_other() {
    let folder = Folder::new();
    folder.write("in.txt", [HARD_FIFTEEN, SNAIL_EIGHT, HARD_EIGHT].join("\n"));
    let line = "batch in.txt --strategy astar --memory-limit 16MiB --threads 2";
    let run = folder.run(line).exits(3).says("1 of 3 stopped").says("--goal snail");
    assert_eq!(run.column("status"), json!(["stopped", "unsolvable", "solved"]));
    assert!(
        run.lines()[0]["peak_bytes"].as_u64().unwrap() <= 8 << 20,
        "two boards share the limit"
    );

    folder.write("in.txt", [SNAIL_EIGHT, EASY_EIGHT].join("\n")).write("out.txt", "old");
    folder.run("batch in.txt --format moves --output out.txt").exits(1);
    assert_eq!(folder.read("out.txt"), "unsolvable\nRDRD\n");
    folder.run("batch in.txt --format text").prints("== board 2 ==").prints("length: 4 (optimal)");
}

#[test]
fn shards_part_the_boards() {
    let folder = Folder::new();
    folder.run("generate --size 2x3 --count 7 --seed 1 --output in.txt").exits(0);
    let shard = |shard: &str| folder.run(&format!("batch in.txt --shard {shard}"));
    let all = shard("1/1").column("moves");
    assert_eq!(shard("1/3").exits(0).column("index"), json!([1, 4, 7]));
    assert_eq!(shard("3/3").exits(0).column("moves"), json!([all[2], all[5]]));
    assert_eq!(shard("8/9").exits(0).out, "");
    for bad in ["0/3", "4/3", "1/0", "2"] {
        shard(bad).refuses("K from 1 to N");
    }
}

#[test]
fn bad_input_is_refused_before_any_result() {
    let folder = Folder::new();
    folder.write("in.txt", "123456708\n1 2/0 3\n");
    folder.run("batch in.txt --goal 123456780").refuses("board 2: --goal is 3x3");
    folder.write("in.txt", "123456708\n123456707\n").run("batch in.txt").refuses("line 2");
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn princeton_files_joined_into_one_get_their_lengths() {
    let mut files = data::table("princeton.tsv");
    files.retain(|file| !file.text("optimal").parse().is_ok_and(|length: u32| length > 40));
    let texts = files.iter().map(|file| data::text(&format!("princeton/{}", file.text("file"))));
    let folder = Folder::new();
    folder.write("in.txt", texts.collect::<Vec<_>>().join("\n"));
    let results = folder.run("batch in.txt --strategy optimal").exits(1).lines();
    assert_eq!(results.len(), files.len());
    for (file, result) in files.iter().zip(results) {
        let found =
            result["length"].as_u64().map_or("unsolvable".into(), |length| length.to_string());
        assert_eq!(found, file.text("optimal"), "{}", file.text("file"));
    }
}
