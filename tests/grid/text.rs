//! Reading maps and scenarios.

use statewalk::grid::{Grid, read_scenarios};

use crate::Random;
use statewalk::grid::Movement;

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
const SCENARIOS: &str = "version 1\n7\tmaps/a.map\t4\t2\t0\t1\t3\t0\t3.41421\n";

/// The text as editors and people leave it.
fn variants(text: &str) -> [String; 8] {
    [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("\n{text}\n \n\r\n"),
        text.trim_end().to_owned(),
        text.replace('\n', " \t\n"),
        text.replace('\n', "\r"),
        text.replace('\t', "  "),
        text.replace("type", "Type").replace("version 1", "Version 1.0"),
    ]
}

#[test]
fn untidy_files_read_as_clean_ones() {
    let grid = Grid::from_rows(["...#", "###."]).unwrap();
    let reordered = MAP.replace("height 2\nwidth 4", "width 4\nheight 2");
    for text in [MAP, "...#\n###.\n", &reordered].into_iter().flat_map(variants) {
        assert_eq!(text.parse().as_ref(), Ok(&grid), "{text:?}");
    }
    for text in variants(SCENARIOS) {
        let [it] = &read_scenarios(&text).unwrap()[..] else { panic!("{text:?}") };
        assert_eq!((it.bucket, &*it.map, it.width, it.height), (7, "maps/a.map", 4, 2));
        assert_eq!((it.start, it.goal, it.length), ((0, 1), (3, 0), 3.41421));
    }
    let spaced = read_scenarios(&SCENARIOS.replace("maps/", "my maps/")).unwrap();
    assert_eq!(spaced[0].map, "my maps/a.map");
}

#[test]
fn a_grid_reads_back_what_it_writes() {
    let mut random = Random(8);
    for grid in (0..50).map(|_| random.grid()) {
        assert_eq!(grid.to_string().parse(), Ok(grid));
    }
}

#[test]
fn a_faulty_map_names_its_line_and_cause() {
    let with = |old, new| MAP.replace(old, new);
    let cases = [
        (" \n".into(), "line 1: the map is empty"),
        ("...\n\n..\n".into(), "line 3: this row has 2 cells, but the first row has 3"),
        ("..é\n".into(), "line 1: unknown symbol 'é' in column 3"),
        ("01\n10\n".into(), "for other symbols, use `Grid::from_text`"),
        (" ##\n##\n".into(), "line 2: this row has 2 cells, but the first row has 3; a space is"),
        ("3 4\n...\n...\n".into(), "line 1: \"3 4\" is not the size of the map below it"),
        ("2 2\n0 1\n1 0\n".into(), "could be the size or the first row"),
        ("1,10\n1,1\n1,1,1\n".into(), "line 3: this row has 3 cells"),
        ("1,1,10\n1,1,1\n".into(), "line 1: a cell must be one symbol, but this is \"10\""),
        ("10 1 1\n1 10 1\n".into(), "line 1: a cell must be one symbol, but this is \"10\""),
        ("3 3\n010\n000\n".into(), "line 1: \"3 3\" is not the size of the map below it"),
        ("#  #\n  \n#  #\n".into(), "line 2: this line is blank"),
        ("111\n11\n111\n".into(), "line 2: this row has 2 cells, but the first row has 3"),
        ("##  \n##  \n##   \n".into(), "line 3: this row has 5 cells, but the first row has 4"),
        (".".repeat(32_769), "a map of 32769x1 is past the limit"),
        (".\n".repeat(32_769), "a map of 1x32769 is past the limit"),
        (with("OTW.", "OT"), "line 6: this row has 2 cells, but the header gives a width of 4"),
        (with("OTW.", ""), "line 5: the file ends after 1 rows, but the header's height is 2"),
        (with("height 2", "height 1"), "line 6: there are more rows than the header's height of 1"),
        (with("height 2", "height 4000000000"), "4x4000000000 is past the limit"),
        (with("height 2", "height 0"), "4x0 is past the limit"),
        (with("height 2", "height -2"), "line 2: the height must be a whole number"),
        (with("height 2", "width 2"), "line 3: the header gives the width twice"),
        (with("height 2\n", ""), "line 3: the header gives no height"),
        (with("map\n", ""), "line 4: the header needs `type`, `height`, `width` or `map`"),
        (with("octile", "hex"), "line 1: the type must be `octile`, but is \"hex\""),
        ("type octile\nheight 2".into(), "line 2: the file ends in its header"),
    ];
    for (text, cause) in cases {
        let message = text.parse::<Grid>().expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    for end in 0..MAP.len() - 1 {
        assert!(MAP[..end].parse::<Grid>().is_err(), "cut at {end}");
    }
    assert!(Grid::from_rows([""; 0]).is_err() && Grid::from_rows([""]).is_err());
}

#[test]
fn a_faulty_scenario_names_its_line_and_cause() {
    let with = |old, new| SCENARIOS.replace(old, new);
    let cases = [
        (String::new(), "line 1: a scenario file begins with `version 1`"),
        (with("version 1", "version 2"), "not \"version 2\""),
        (with("\t3.41421", ""), "line 2: a scenario has 9 fields"),
        (with("3.41421", "3,41421"), "line 2: the length must be a number"),
        (with("3.41421", "NaN"), "line 2: the length must be a number"),
        (with("\t0\t1", "\t-1\t1"), "line 2: the start needs a whole number"),
        (with("\t3\t0", "\t4\t0"), "line 2: the goal (4, 0) is outside the 4x2 map"),
        (with("\t4\t2", "\t99999\t2"), "line 2: a map of 99999x2 is past the limit"),
    ];
    for (text, cause) in cases {
        let message = read_scenarios(&text).expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    let scenario = &read_scenarios(SCENARIOS).unwrap()[0];
    let error = |text: &str| scenario.trip(&text.parse().unwrap()).unwrap_err().to_string();
    assert_eq!(
        error(".."),
        "the scenario is for a 4x2 map, but this one is 2x1; the format says to scale the map to the size of the scenario first"
    );
    assert_eq!(error(MAP), "the start (0, 1) is blocked by a wall");
}

#[test]
fn separators_and_size_lines_are_no_cells() {
    assert_eq!("#,,\n,#,\n".parse(), Grid::from_rows(["#..", ".#."]));
    let digits = Grid::from_text("2 3\n010\n000\n", |digit| (digit == '0').then_some(1.0));
    assert_eq!(digits, Grid::from_rows([".#.", "..."]));

    let grid = Grid::from_rows(["..#", "#.."]).unwrap();
    let layouts = [
        "..#\n#..\n",
        "  #\n#  \n",
        ". . #\n# . .\n",
        " . . # \n # . . \n",
        ".,.,#\n#,.,.\n",
        "., ., #,\n#, ., .,\n",
        ",,#\n#,,\n",
        ".,.,#\n#,.,.\n,,\n,,\n",
        "\".\",\".\",\"#\"\n\"#\",\".\",\".\"\n",
        ".;.;#\n#;.;.\n",
        ".\t.\t#\n#\t.\t.\n",
        "\t\t#\n#\t\t\n",
    ];
    for (rows, size) in
        layouts.into_iter().flat_map(|it| ["", "2 3\n", "3,2\n"].map(|size| (it, size)))
    {
        for end in ["\n", "\r\n", "\r"] {
            let text = format!("{size}{rows}").replace('\n', end);
            assert_eq!(text.parse().as_ref(), Ok(&grid), "{text:?}");
        }
    }
}

#[test]
fn mazes_read_as_their_authors_meant() {
    let usual = |text: &str| text.parse::<Grid>();
    let own = |text: &str| Grid::from_text(text, |it| (!"#+-|1".contains(it)).then_some(1.0));
    let boats = |text: &str| Grid::from_text(text, |it| (it == 'W').then_some(1.0));
    let cases = [
        (own("S.#T\n.#..\n....\n"), (0, 0), (3, 0), (4, 3, 7.0)),
        (own("#####\n#A  #\n### #\n#B  #\n#####\n"), (1, 1), (1, 3), (5, 5, 6.0)),
        (usual(" S#G \n ### \n     \n"), (1, 0), (3, 0), (5, 3, 10.0)),
        (usual("3 4\nS..#\n##.#\nG..#\n"), (0, 0), (0, 2), (4, 3, 6.0)),
        (own("3\n0 0 0\n1 1 0\n0 0 0\n"), (0, 0), (0, 2), (3, 3, 6.0)),
        (own("100\n110\n000\n"), (1, 0), (0, 2), (3, 3, 5.0)),
        (usual(" . . #\n . # .\n . . .\n"), (0, 0), (2, 1), (3, 3, 5.0)),
        (own("+--+--+\n|     |\n+--+  +\n|     |\n+--+--+\n"), (1, 1), (1, 3), (7, 5, 8.0)),
        (
            usual("type octile\nheight 3\nwidth 5\nmap\n@E.S@\n@@@.@\nE....\n"),
            (1, 0),
            (0, 2),
            (5, 3, 7.0),
        ),
        (
            boats("type octile\nheight 3\nwidth 4\nmap\nWWWW\nW..W\nW..W\n"),
            (0, 2),
            (3, 2),
            (4, 3, 7.0),
        ),
    ];
    for (grid, start, goal, expected) in cases {
        let mut grid = grid.unwrap();
        grid.set_movement(Movement::Four);
        assert_eq!((grid.width(), grid.height(), grid.path(start, goal).unwrap().cost()), expected);
    }
    assert_eq!(Grid::find_in_text("2 3\n█ é S\nS . .\n", 'S'), Ok(vec![(2, 0), (0, 1)]));
    let error = Grid::from_text("..", |_| Some(-1.0)).unwrap_err();
    assert!(error.to_string().contains("the cost of (0, 0)"), "{error}");
}
