//! Comparisons: their figures, and their tables.

use serde_json::{Value, json};
use statewalk::compare::{Comparison, Format, Results, Status};
use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
use statewalk::{
    AStar, AnytimeAStar, Bfs, CancelToken, Limits, Monitor, Problem, Search, SearchError,
    SearchResult, SearchStrategy, UniformCost,
};

/// Count up to a number, by ones that cost 1 or threes that cost 10.
struct CountTo(u32);

impl Problem for CountTo {
    type State = u32;
    type Action = u32;
    type Cost = u32;

    fn starts(&self) -> Vec<u32> {
        vec![0]
    }
    fn is_goal(&self, number: &u32) -> bool {
        *number == self.0
    }
    fn successors(&self, number: &u32, mut emit: impl FnMut(u32, u32, u32)) {
        for (step, cost) in [(1, 1), (3, 10)].into_iter().filter(|(step, _)| number + step < 100) {
            emit(step, number + step, cost);
        }
    }
}

/// An outside strategy that gives one error.
struct Refusing(SearchError);

impl<P: Problem> SearchStrategy<P> for Refusing {
    fn run(&self, _: &P, _: &mut Monitor<'_, P>) -> SearchResult<P> {
        Err(self.0.clone())
    }
}

fn two_strategies(problems: &[CountTo]) -> Comparison<'_, CountTo> {
    let comparison = Comparison::new().strategy("BFS", Bfs::new());
    comparison.strategy("UCS", UniformCost::new()).problems(problems)
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn figures_are_those_of_the_searches() {
    let problems = [CountTo(3), CountTo(9), CountTo(500)];
    let results = two_strategies(&problems).run();
    let stats = problems.each_ref().map(|problem| Search::new(problem).run(Bfs::new()).stats);

    let bfs = &results.summaries[0];
    assert_eq!(
        (bfs.problems, bfs.solved, bfs.unsolvable, bfs.stopped, bfs.failed),
        (3, 2, 1, 0, 0)
    );
    assert_eq!((bfs.cost, bfs.cost_ratio), (Some(20.0), Some(20.0 / 6.0)));
    assert_eq!(bfs.expanded, Some(stats.iter().map(|run| run.expanded as f64).sum::<f64>() / 3.0));
    assert_eq!(
        bfs.generated,
        Some(stats.iter().map(|run| run.generated as f64).sum::<f64>() / 3.0)
    );
    assert_eq!(bfs.peak_bytes, stats.iter().map(|run| run.peak_bytes).max());
    assert_eq!(results.summaries[1].cost_ratio, Some(1.0));

    let order: Vec<_> =
        results.runs.iter().map(|run| run.problem.clone() + &run.strategy).collect();
    assert_eq!(order, ["1BFS", "1UCS", "2BFS", "2UCS", "3BFS", "3UCS"]);
    let first = &results.runs[0];
    assert_eq!((first.length, first.cost, first.best_cost), (Some(1), Some(10.0), Some(3.0)));
    assert!((first.branching.unwrap() - 2.0).abs() < 1e-9);
}

#[test]
fn a_stopped_run_shows_and_leaves_its_row_without_means() {
    let problems = [CountTo(3), CountTo(90)];
    let comparison = two_strategies(&problems).limits("tight", Limits::new().expansions(10));
    let results = comparison.limits("loose", Limits::new()).run();
    let rows: Vec<_> = results.summaries.iter().map(|row| (&*row.limits, row.stopped)).collect();
    assert_eq!(rows, [("tight", 1), ("loose", 0), ("tight", 1), ("loose", 0)]);

    let row = &parse(&results.summary_table(Format::Json))[2];
    for mean in
        ["cost", "cost_ratio", "expanded", "generated", "peak_bytes", "seconds", "branching"]
    {
        assert_eq!(row.get(mean), Some(&Value::Null), "{mean}");
    }
    assert!(results.summary_table(Format::Csv).contains("\nUCS,tight,2,1,0,1,0,,,,,,,,,\n"));
    let text = results.summary_table(Format::Text);
    let words: Vec<_> = text.lines().nth(3).unwrap().split_whitespace().take(8).collect();
    assert_eq!(words[..7], ["UCS", "tight", "2", "1", "1", "-", "-"]);
    assert!(words[7].starts_with('>') && text.ends_with("did not finish.\n"), "{text}");

    let run = &results.runs[4];
    assert_eq!((run.status, run.reason.as_deref()), (Status::Stopped, Some("expansion limit")));
    assert_eq!((run.expanded, run.cost, run.best_cost), (10, None, Some(90.0)));
}

#[test]
fn an_anytime_search_that_was_cut_short_has_a_cost_and_no_means_of_work() {
    let goal = Goal::BlankLast.board(3, 3).unwrap();
    let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse().unwrap(), goal).unwrap();
    let results = Comparison::new()
        .strategy("anytime", AnytimeAStar::new(Manhattan))
        .strategy("A*", AStar::new(Manhattan))
        .problem("hardest", &puzzle)
        .limits("", Limits::new().expansions(2000))
        .run();
    let anytime = &results.summaries[0];
    assert_eq!((anytime.solved, anytime.stopped, anytime.expanded), (1, 1, None));
    assert!(anytime.cost >= Some(31.0));
}

#[test]
fn failures_and_false_claims_get_no_means() {
    let problems = [CountTo(3)];
    let results = two_strategies(&problems)
        .strategy("broken", Refusing(SearchError::Unsupported("no such tables".into())))
        .strategy("wrong", Refusing(SearchError::NoSolution))
        .run();
    let [.., broken, wrong] = &results.summaries[..] else { panic!() };
    assert_eq!((broken.failed, broken.stopped, broken.expanded), (1, 0, None));
    assert_eq!((wrong.unsolvable, wrong.expanded), (1, None));
    assert!(results.run_table(Format::Text).contains("no such tables"));
}

#[test]
fn the_progress_hook_sees_each_run_and_can_cancel_the_rest() {
    let (problems, token) = ([CountTo(3), CountTo(9)], CancelToken::new());
    let mut seen = Vec::new();
    let results = two_strategies(&problems)
        .limits("", Limits::new().cancel(token.clone()))
        .progress(|progress| {
            seen.push((progress.done, progress.total));
            token.cancel();
        })
        .run();
    assert_eq!(seen, [(1, 4), (2, 4), (3, 4), (4, 4)]);
    let statuses: Vec<_> = results.runs.iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Solved, Status::Stopped, Status::Stopped, Status::Stopped]);
}

#[test]
fn nothing_to_compare_and_nothing_to_pay_give_clean_tables() {
    let free = two_strategies(&[CountTo(0)]).run();
    assert_eq!((free.summaries[0].cost_ratio, free.summaries[0].branching), (Some(1.0), None));
    let empty = Comparison::new().problem("alone", &CountTo(1)).run();
    assert_eq!(parse(&empty.summary_table(Format::Json)), json!([]));
    for results in [free, empty, two_strategies(&[]).run()] {
        for format in [Format::Text, Format::Markdown, Format::Csv, Format::Json] {
            let tables = results.summary_table(format) + &results.run_table(format);
            assert!(!tables.contains("NaN") && !tables.contains("inf"), "{tables}");
        }
    }
}

fn labelled(label: &str) -> Results {
    Comparison::new().strategy(label, Bfs::new()).problem("p", &CountTo(3)).run()
}

#[test]
fn labels_stay_text() {
    let label = "=A*, \"b\"|<i>\\\n\u{1b}é";
    let results = labelled(label);
    assert_eq!(parse(&results.summary_table(Format::Json))[0]["strategy"], label);
    assert!(
        results.summary_table(Format::Csv).contains("\n\"'=A*, \"\"b\"\"|<i>\\\n\u{1b}é\",,1,")
    );
    assert!(results.summary_table(Format::Markdown).contains(r#"| =A\*, "b"\|\<i\>\\  é |"#));
    for formula in ["+1", "-1", "@sum", " =1", "＝1", "＋1", "－1", "\u{3000}＠sum"] {
        assert!(labelled(formula).run_table(Format::Csv).contains(&format!("p,'{formula},")));
    }
    for results in [results, labelled(&"long".repeat(20_000))] {
        let text = results.summary_table(Format::Text);
        let widths: Vec<_> = text.lines().map(|line| line.chars().count()).collect();
        assert_eq!(widths, [widths[0]; 2]);
    }
}

#[test]
fn markdown_has_a_rule_that_aligns_the_numbers() {
    let table = labelled("BFS").summary_table(Format::Markdown);
    let starts: Vec<_> = table.lines().map(|line| &line[..50]).collect();
    let expected = [
        "| strategy | problems | solved |  cost | vs best |",
        "| -------- | -------: | -----: | ----: | ------: |",
        "| BFS      |        1 |      1 | 10.00 |   1.000 |",
    ];
    assert_eq!(starts, expected);
}

#[cfg(feature = "plot")]
#[test]
fn plots_need_no_font() {
    // The tests turn on one of plotters' font features, as any other crate in a program may.
    assert!(plotters::style::IntoFont::into_font(("sans-serif", 20)).box_size("Time").is_err());
    let count_to = |end| statewalk::problem::from_fn(0, |&n| [((), n + 1, 1)], move |&n| n == end);
    let problems = [count_to(2), count_to(5)];
    for problems in [&problems[..1], &problems] {
        let svg = Comparison::new().strategy("BFS", Bfs::new()).problems(problems).run().plot();
        assert!(svg.is_some_and(|svg| svg.contains("\nNodes expanded\n")));
    }
}

#[cfg(feature = "plot")]
#[test]
fn plots_take_any_costs_and_labels() {
    let bars = labelled("<b>&\u{1b}").plot().unwrap();
    for text in ["&lt;b&gt;&amp; \n", "Solution cost", "\n10.00\n", "Peak nodes stored"] {
        assert!(bars.contains(text), "{text}");
    }
    for step in [0.0, 1e-300, 0.25, 1e300] {
        let count_to =
            |end| statewalk::problem::from_fn(0, move |&n| [((), n + 1, step)], move |&n| n == end);
        let problems = [count_to(2), count_to(5)];
        for problems in [&problems[..1], &problems] {
            let svg = Comparison::new().strategy("BFS", Bfs::new()).problems(problems).run().plot();
            assert!(svg.is_some_and(|svg| svg.contains("ost") && !svg.contains("NaN")), "{step}");
        }
    }
    assert_eq!(two_strategies(&[]).run().plot(), None);
}

#[cfg(feature = "serde")]
#[test]
fn serde_gives_what_the_json_tables_do() {
    /// Rounds the numbers, since `3` and `3.0` are different values to `serde_json`.
    fn rounded(rows: &Value) -> Vec<(String, String)> {
        let fields = rows.as_array().unwrap().iter().flat_map(|row| row.as_object().unwrap());
        let show = |value: &Value| value.as_f64().map_or(value.to_string(), |x| format!("{x:.9e}"));
        fields.map(|(key, value)| (key.clone(), show(value))).collect()
    }
    let problems = [CountTo(3), CountTo(60)];
    let results = two_strategies(&problems).limits("some", Limits::new().expansions(58)).run();
    let whole = serde_json::to_value(&results).unwrap();
    assert_eq!(rounded(&whole["summaries"]), rounded(&parse(&results.summary_table(Format::Json))));
    assert_eq!(rounded(&whole["runs"]), rounded(&parse(&results.run_table(Format::Json))));
}
