//! Tables on disk: whatever befalls the files, the answers stay right.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use statewalk::npuzzle::{
    Board, Goal, Optimal, PatternDatabase, RandomBoards, TableCache, TableError,
};
use statewalk::{Heuristic, SearchStrategy};
use tempfile::tempdir;

use crate::{board, middling_puzzle, puzzle, tables};

/// Three different tables, the largest of 200 kB.
const PARTITION: &str = "1-5/6-9/10-13/14,15";

fn goal() -> Board {
    Goal::BlankFirst.board(4, 4).unwrap()
}

fn build_in(folder: &Path) -> Result<PatternDatabase, TableError> {
    let cache = TableCache::new(folder);
    PatternDatabase::builder(&goal()).partition(PARTITION.parse()?).cache(cache).build()
}

/// Loads or builds in `folder`, and compares with tables that never saw a disk.
fn assert_right_in(folder: &Path) {
    static CLEAN: std::sync::LazyLock<PatternDatabase> =
        std::sync::LazyLock::new(|| tables(&goal(), PARTITION));
    let (cached, problem) = (build_in(folder).unwrap(), puzzle(&goal(), &goal()));
    let mut boards = RandomBoards::new(goal(), 5);
    for board in std::iter::repeat_with(|| boards.solvable()).take(200) {
        assert_eq!(cached.estimate(&problem, &board), CLEAN.estimate(&problem, &board));
    }
}

fn assert_solves_with(folder: &Path) {
    let solver = Optimal::new().cache(TableCache::new(folder));
    assert_eq!(solver.solve(&middling_puzzle()).unwrap().cost(), 55);
}

fn names(folder: &Path) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

/// Dates every file in 1970, and returns a check that none has been written since.
fn watch(folder: &Path) -> impl Fn() -> bool {
    let cache = TableCache::new(folder);
    for file in cache.list().unwrap() {
        let file = fs::File::options().write(true).open(file.path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let is_old =
        |path: &Path| path.metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH;
    move || cache.list().unwrap().iter().all(|file| is_old(&file.path))
}

#[test]
fn saved_tables_are_loaded_and_not_built_again() {
    let root = tempdir().unwrap();
    let folder = root.path().join("not/yet");
    assert_eq!(TableCache::new(&folder).list(), Ok(Vec::new()));
    assert_right_in(&folder);
    assert_eq!(names(&folder).len(), 4);
    let untouched = watch(&folder);
    assert_right_in(&folder);
    assert!(untouched());
}

#[test]
fn symmetric_and_relabelled_goals_share_files() {
    let folder = tempdir().unwrap();
    let build = |goal| {
        PatternDatabase::builder(&board(goal))
            .cache(TableCache::new(folder.path()))
            .build()
            .unwrap()
    };
    build("0 1 2 3/4 5 6 7");
    let untouched = watch(folder.path());
    for goal in ["1 2 3 4/5 6 7 0", "7 0/2 1/4 3/5 6"] {
        build(goal);
    }
    assert!(untouched());
    build("1 0 2 3/4 5 6 7");
    assert!(!untouched());
}

#[test]
fn the_solver_saves_only_what_is_worth_it() {
    let folder = tempdir().unwrap();
    let easy = puzzle(&board("8 6 7/2 5 4/3 0 1"), &board("1 2 3/4 5 6/7 8 0"));
    Optimal::new().cache(TableCache::new(folder.path())).solve(&easy).unwrap();
    assert!(names(folder.path()).is_empty());
    assert_solves_with(folder.path());
    assert!(!names(folder.path()).is_empty());
}

/// The format is public: a change to these bytes needs a new version.
#[test]
fn the_format_is_stable() {
    let folder = tempdir().unwrap();
    let goal = board("0 1 2/3 4 5/6 7 8");
    PatternDatabase::builder(&goal).cache(TableCache::new(folder.path())).build().unwrap();
    let bytes = fs::read(folder.path().join("3x3-00000ff-0000100-v1.statewalk")).unwrap();
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    assert_eq!(&bytes[..8], b"STWKPDB\n");
    assert_eq!(words[2..9], [1, 3, 3, 0xff, 0x100, 9 * 5040, 0]);
    assert_eq!(words[words.len() - 2..], [31, 3_999_502_440]);
}

#[test]
fn a_truncated_corrupt_or_foreign_file_is_rebuilt() {
    let folder = tempdir().unwrap();
    build_in(folder.path()).unwrap();
    let mut files = TableCache::new(folder.path()).list().unwrap();
    files.sort_by_key(|file| file.bytes);
    // Two tables of four tiles: as long as each other, and each with a sound checksum.
    let (path, other) = (&files[1].path, fs::read(&files[2].path).unwrap());
    let sound = fs::read(path).unwrap();
    let len = sound.len();
    assert_eq!(other.len(), len);

    let cut = [0, 7, 36, len / 2, len - 1].map(|end| sound[..end].to_vec());
    let flipped = [0, 8, 12, 20, 24, 28, 36, len / 2, len - 8, len - 1].map(|index| {
        let mut bytes = sound.clone();
        bytes[index] ^= 1;
        bytes
    });
    let foreign = [other, vec![0xff; len], b"notes".to_vec(), [&sound[..], b"\n"].concat()];
    for damaged in cut.into_iter().chain(flipped).chain(foreign) {
        fs::write(path, damaged).unwrap();
        assert_right_in(folder.path());
        assert!(fs::read(path).unwrap() == sound);
    }
}

#[test]
fn a_folder_that_cannot_be_made_fails_a_build_but_not_a_search() {
    let root = tempdir().unwrap();
    fs::write(root.path().join("file"), "mine").unwrap();
    let folder = root.path().join("file/cache");
    assert!(matches!(build_in(&folder), Err(TableError::Io { path, .. }) if path == folder));
    assert_solves_with(&folder);
}

#[test]
fn clear_removes_only_its_own_files() {
    let folder = tempdir().unwrap();
    build_in(folder.path()).unwrap();
    let own = names(folder.path());
    let mut kept = vec![format!("{}.bak", own[0]), format!("old-{}", own[0])];
    kept.extend(["a.statewalk", "film.mp4.part", "notes.txt"].map(String::from));
    for name in &kept {
        fs::write(folder.path().join(name), "mine").unwrap();
    }
    kept.push(own[0].replace("v1", "v7"));
    fs::create_dir(folder.path().join(&kept[5])).unwrap();
    fs::write(folder.path().join(own[0].replace("v1", "v2")), "newer").unwrap();

    assert_eq!(TableCache::new(folder.path()).clear().unwrap().len(), own.len() + 1);
    kept.sort();
    assert_eq!(names(folder.path()), kept);
}

/// Trouble that takes a second process, which runs one test of this binary.
#[cfg(unix)]
mod processes {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Command, Stdio};

    use super::*;

    const FOLDER: &str = "STATEWALK_TEST_FOLDER";
    /// With a limit on the size of files, a longer write kills the process.
    const DIES_WRITING: &str = "ulimit -c 0; ulimit -f 40;";
    /// With that signal ignored, the write fails as it does on a full disk.
    const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 40;";

    fn in_given_folder(test: fn(&Path)) {
        let own = tempdir().unwrap();
        test(std::env::var_os(FOLDER).as_deref().map_or(own.path(), Path::new));
    }

    #[test]
    fn build() {
        in_given_folder(assert_right_in);
    }

    #[test]
    fn solve() {
        in_given_folder(assert_solves_with);
    }

    fn spawn(setup: &str, test: &str, folder: &Path) -> Child {
        let script = format!("{setup} exec \"$0\" --exact cache::processes::{test}");
        let mut command = Command::new("sh");
        command.arg("-c").arg(script).arg(std::env::current_exe().unwrap());
        command.env(FOLDER, folder).env("TMPDIR", folder.parent().unwrap());
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn output(child: Child) -> String {
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    }

    #[test]
    fn a_full_disk_fails_a_build_but_not_a_search_and_leaves_nothing() {
        let folder = tempdir().unwrap();
        assert!(output(spawn(FULL_DISK, "build", folder.path())).contains("FileTooLarge"));
        assert!(names(folder.path()).is_empty());
        assert!(output(spawn(FULL_DISK, "solve", folder.path())).contains("1 passed"));
        assert!(names(folder.path()).iter().all(|name| !name.ends_with(".part")));
    }

    #[test]
    fn a_kill_while_writing_leaves_a_file_that_is_never_loaded() {
        let root = tempdir().unwrap();
        let folder = root.path().join("cache");
        assert_eq!(spawn(DIES_WRITING, "build", &folder).wait().unwrap().code(), None);
        let cache = TableCache::new(&folder);
        let [left] = &cache.list().unwrap()[..] else { panic!("{:?}", names(&folder)) };
        assert!(left.description.contains("unfinished") && left.bytes > 0);
        assert_right_in(&folder);
        cache.clear().unwrap();
        assert!(names(&folder).is_empty());
    }

    #[test]
    fn several_processes_build_at_once() {
        let folder = tempdir().unwrap();
        for child in [(); 4].map(|()| spawn("", "build", folder.path())) {
            assert!(output(child).contains("1 passed"));
        }
        let untouched = watch(folder.path());
        assert_right_in(folder.path());
        assert!(untouched() && names(folder.path()).len() == 4);
    }

    #[test]
    fn a_read_only_folder_is_still_read() {
        let folder = tempdir().unwrap();
        build_in(folder.path()).unwrap();
        let set_mode =
            |mode| fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
        let untouched = watch(folder.path());
        set_mode(0o555);
        assert_right_in(folder.path());
        assert!(untouched());
        assert_solves_with(folder.path());
        // Permissions do not bind the superuser.
        let writable = fs::write(folder.path().join("probe"), "").is_ok();
        assert_eq!(build_in(&folder.path().join("inner")).is_ok(), writable);
        set_mode(0o755);
    }
}
