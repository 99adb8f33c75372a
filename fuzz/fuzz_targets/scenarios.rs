//! No text makes the scenario reader panic, and what it reads lies on its map and round-trips.
#![no_main]

use statewalk::grid::{Scenario, read_scenarios};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(scenarios) = read_scenarios(&String::from_utf8_lossy(bytes)) else { return };
    let mut text = String::from("version 1\n");
    for Scenario { bucket, map, width, height, start, goal, length, .. } in &scenarios {
        assert!([start, goal].iter().all(|(x, y)| x < width && y < height));
        assert!(length.is_finite() && *length >= 0.0);
        let ends = format!("{}\t{}\t{}\t{}", start.0, start.1, goal.0, goal.1);
        text += &format!("{bucket}\t{map}\t{width}\t{height}\t{ends}\t{length}\n");
    }
    assert_eq!(read_scenarios(&text), Ok(scenarios));
});
