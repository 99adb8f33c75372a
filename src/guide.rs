//! The manual of the library. If you are new to it, start with the [`tutorial`].
//!
//! | Page | What it covers |
//! |---|---|
//! | [`tutorial`] | One problem, from a search in one call to a property test |
//! | [`choosing_a_strategy`] | What each strategy guarantees and stores, including beams, RBFS, fringe search, and branch and bound |
//! | [`writing_your_own`] | Problems, heuristics, lazy evaluation, distance tables and strategies |
//! | [`recipes`] | Existing graphs, maximising, several objectives, dominance, symmetry and move pruning |
//! | [`running_a_search`] | Limits, pausing, repeated searches and supported platforms |
//! | [`results`] | Errors, floats, counters and events |
//! | [`more_answers`] | Many targets, the k cheapest solutions, all the cheapest, landmarks and replanning (D* Lite) |
//! | [`maps`] | Paths on grids, jump point search, searching over several frames, and replanning after edits |
//! | [`scaling`] | Searching with threads, on disk and across machines |
//! | [`comparing`], [`watching`] | Tables of results; events and search trees |
//! | [`testing`] | Property tests for your own code |
//! | [`tables`], [`large_boards`], [`input`] | Solving sliding puzzles optimally or at any size, and reading them from text |
//! | [`file_formats`] | The serde forms, and the files of tables and of searches on disk |
//!
//! # In the repository
//!
//! These parts of the manual are only in the crate's source.
//!
//! | Path | What it covers |
//! |---|---|
//! | `examples/` | Whole programs. Run one with `cargo run --all-features --example NAME` |
//! | `docs/npuzzle.md`, `docs/npuzzle-compare.md`, `docs/npuzzle-watch.md` | The `npuzzle` command |
//! | `docs/performance.md` | Measurements, the benchmark machine and the benchmark data |
//! | `docs/architecture.md`, `docs/methods.md` | How the engine and the built-in solvers work |

/// Makes a module of a Markdown page. The page defines its link labels as files, and these
/// definitions take precedence because they come first.
macro_rules! page {
    ($module:ident, $file:literal $(, $feature:literal)*) => {
        $(#[cfg(any(not(doctest), feature = $feature))])*
        /// [bidirectional]: crate::guide::choosing_a_strategy#searching-from-both-ends
        /// [choosing-a-strategy]: crate::guide::choosing_a_strategy
        /// [dense-index]: crate::guide::running_a_search#a-dense-index
        /// [disk-format]: crate::guide::file_formats#layers-on-disk-version-1
        /// [distance-format]: crate::guide::file_formats#distance-tables-version-1
        /// [distance-table]: crate::guide::writing_your_own#a-pattern-database-for-any-problem
        /// [dominance]: crate::guide::recipes#dominance
        /// [events]: crate::guide::results#events
        /// [examples]: crate::guide#in-the-repository
        /// [expensive]: crate::guide::writing_your_own#an-expensive-heuristic
        /// [failing-successors]: crate::guide::writing_your_own#a-successor-function-that-can-fail
        /// [file-formats]: crate::guide::file_formats
        /// [filtered]: crate::guide::recipes#cutting-off-a-child-before-it-is-built
        /// [landmarks]: crate::guide::more_answers#many-queries-between-any-two-states
        /// [large-boards]: crate::guide::large_boards
        /// [limits]: crate::guide::running_a_search#limits
        /// [maps]: crate::guide::maps
        /// [methods]: crate::guide#in-the-repository
        /// [more-answers]: crate::guide::more_answers
        /// [move-pruning]: crate::guide::recipes#move-pruning
        /// [npuzzle]: crate::guide#in-the-repository
        /// [npuzzle-compare]: crate::guide#in-the-repository
        /// [npuzzle-watch]: crate::guide#in-the-repository
        /// [onward]: crate::guide::recipes#move-pruning-in-depth-first-search
        /// [pausing]: crate::guide::running_a_search#pausing
        /// [performance]: crate::guide#in-the-repository
        /// [query-speed]: crate::guide#in-the-repository
        /// [recipes]: crate::guide::recipes
        /// [replanning]: crate::guide::more_answers#planning-again-after-a-change
        /// [results]: crate::guide::results
        /// [scaling]: crate::guide::scaling
        /// [symmetry]: crate::guide::recipes#symmetry
        /// [table-format]: crate::guide::file_formats#pattern-tables-version-1
        /// [tables]: crate::guide::tables
        /// [testing]: crate::guide::testing
        /// [workspace]: crate::guide::running_a_search#a-workspace
        ///
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $module {}
    };
}

// A page that names a feature has examples that are tested only with that feature.
page!(tutorial, "tutorial.md", "proptest");
page!(choosing_a_strategy, "choosing-a-strategy.md");
page!(writing_your_own, "writing-your-own.md");
page!(recipes, "recipes.md");
page!(running_a_search, "running-a-search.md");
page!(results, "results.md");
page!(more_answers, "more-answers.md");
page!(maps, "maps.md");
page!(scaling, "scaling.md", "parallel", "disk");
page!(comparing, "comparing.md");
page!(watching, "watching.md");
page!(testing, "testing.md", "proptest");
page!(tables, "tables.md", "tables");
page!(large_boards, "large-boards.md");
page!(input, "input.md");
page!(file_formats, "file-formats.md");

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
